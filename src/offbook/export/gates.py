"""Tokens, places, events and endings, by the same rules as `LoreRuntime` plays them."""

from collections.abc import Iterable

from offbook.errors import OffbookError
from offbook.export.facts import Facts, text
from offbook.export.program import (
    Expression,
    Set,
    Statement,
    all_of,
    any_of,
    not_,
    op,
    when,
)
from offbook.facts.store import STORY
from offbook.lore.model import Incident, Lore, Rule
from offbook.world.base import PLACE

_CHAINED = 100


class Gates:
    def __init__(self, lore: Lore, facts: Facts) -> None:
        self.facts = facts
        self._lore = lore
        self._chained = 0
        self._homes = {role: at for at, place in lore.places.items() for role in place.people}

    def has(self, token: str) -> Expression:
        return self.facts.flag("has", token)

    def is_open(self, token: str) -> Expression:
        """Whether a token is held, or could be."""
        return any_of([self.has(token), self._allows(self._lore.tokens[token])])

    def can(self, rule: Rule, speaker: str = "") -> Expression:
        return all_of([self._allows(rule, speaker), *map(self.is_open, rule.gives)])

    def is_at(self, place: str) -> Expression:
        return op("==", self.facts.value(STORY, PLACE), text(place))

    def is_present(self, role: str) -> Expression:
        if not self._lore.places:
            return True
        home = self.is_at(self._homes[role]) if role in self._homes else True
        if not self.facts.is_assigned(role, PLACE):
            return home
        at, here = self.facts.value(role, PLACE), self.facts.value(STORY, PLACE)
        return any_of([op("==", at, here), all_of([op("==", at, ""), home])])

    def can_happen(self, name: str, event: Incident) -> Expression:
        is_spent = event.once and self.facts.flag("happened", name)
        return all_of([not event.at or self.is_at(event.at), not_(is_spent), self.can(event.rule)])

    def homes(self) -> list[Statement]:
        return [Set(self.facts.value(role, PLACE), text(at)) for role, at in self._homes.items()]

    def arrive(self, place: str) -> list[Statement]:
        rule, visited = self._lore.places[place].rule, self.facts.flag("visited", place)
        return [
            Set(self.facts.value(STORY, PLACE), text(place)),
            *when(not_(visited), Set(visited, True), *self.fire(rule)),
            *self.grant(rule.gives),
        ]

    def fire(self, rule: Rule, speaker: str = "") -> list[Statement]:
        return [*self.grant(rule.gives), *self.facts.effects(rule.then, speaker, rule.source)]

    def grant(self, tokens: Iterable[str], within: tuple[str, ...] = ()) -> list[Statement]:
        """Return what gives tokens, and all that those give, written out: Yarn has no calls."""
        statements: list[Statement] = []
        self._chained = self._chained + 1 if within else 0
        if self._chained > _CHAINED:
            cause = f'the token "{within[0]}" gives over {_CHAINED} others in turn'
            source = self._lore.tokens[within[0]].source
            raise OffbookError("too-large", cause, "Shorten the chain to export it.", source)
        for token in (each for each in tokens if each not in within):
            held, rule = self.facts.flag("has", token), self._lore.tokens[token]
            follows = self.grant(rule.gives, (*within, token))
            follows += self.facts.effects(rule.then, "", rule.source)
            statements += when(not_(held) if follows else True, Set(held, True), *follows)
        return statements

    def _allows(self, rule: Rule, speaker: str = "") -> Expression:
        return all_of(
            [*map(self.has, rule.needs), self.facts.test(rule.when, speaker, rule.source)]
        )
