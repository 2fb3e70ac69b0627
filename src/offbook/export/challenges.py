"""Putting claims and evidence to a character, as `Witnesses` plays it."""

from collections.abc import Callable, Iterator

from offbook.export.answers import Answers, Case
from offbook.export.gates import Gates
from offbook.export.program import (
    Expression,
    Jump,
    Menu,
    Option,
    Say,
    Set,
    Statement,
    Var,
    all_of,
    any_of,
    first_of,
    not_,
    op,
    when,
)
from offbook.export.ranking import REMEMBER
from offbook.lore.model import Lore
from offbook.lore.tellers import Tellers
from offbook.lore.testimony import BACK, BROKEN, CLAIMED, CONFRONTED, EXPOSED, PUT, UNMOVED
from offbook.story.story import Story


class Challenges:
    def __init__(
        self,
        story: Story,
        lore: Lore,
        gates: Gates,
        answers: Answers,
        tellers: Tellers,
        node: Callable[..., str],
    ) -> None:
        self._story, self._lore, self._gates, self._facts = story, lore, gates, gates.facts
        self._answers, self._claims, self._tellers = answers, answers.claims, tellers
        self._node, self._player = node, story.cast.name(story.default_role)

    def settled(self) -> Iterator[Statement]:
        """Yield what breaks each lie whose condition holds."""
        lore = self._lore
        for name, lie in lore.lies.items():
            if lie.until:
                liars = lore.topics[lore.sentences[lie.sentence].topic].knowers or ("",)
                holds = any_of(self._facts.test(lie.until, who, lie.place) for who in liars)
                yield from when(holds, Set(self._facts.flag(BROKEN, name), True))

    def opener(self, role: str) -> list[Option]:
        """Return the option that lists what can be put to someone, if anything ever can."""
        tests = [test for *_, test in self._at_hand(role)]
        text = self._lore.prompt("confront", name=self._lore.cast[role]) if tests else ""
        return [Option(text, self._node("Confront", role), any_of(tests))] if tests else []

    def nodes(self, role: str, back: str) -> Iterator[tuple[str, list[Statement]]]:
        options, replies = [], dict[int, None]()
        for number, (what, id_, text, test) in enumerate(self._at_hand(role)):
            node = self._node("Put", role, str(number))
            options.append(Option(text, node, test, self._player))
            yield node, [Say(self._player, text, PUT + id_), Jump(self._node("Face", role, what))]
        for what in dict.fromkeys(what for what, *_ in self._at_hand(role)):
            yield self._node("Face", role, what), [*self._faced(role, what, replies)]
        for number in replies:
            line = self._claims.fullest(number, role)
            told = self._answers.answer(role, number, line, in_full=True)
            yield self._tell(role, number), [*told, Jump(REMEMBER)]
        if options:
            leave = Option(self._lore.prompt(BACK), back)
            yield self._node("Confront", role), [Menu([*options, leave])]

    def _at_hand(self, role: str) -> Iterator[tuple[str, str, str, Expression]]:
        """Yield each claim or piece of evidence, with its id, its words and when it can be put."""
        lore, things = self._lore, {x.id: x.name for x in self._story.built.script.things}
        for token, name in lore.evidence.items():
            text = lore.prompt("evidence", thing=things.get(token, name))
            yield token, token, text, self._gates.has(token)
        for what, number in self._claims.named.items():
            sentence, earlier = lore.sentences[number], list[Expression]()
            tellers = self._tellers.of(sentence.topic) if sentence.testimony.is_listed else []
            for teller in sorted(tellers, key=[*lore.cast].index):
                stands = (
                    any_of(x for _, x in self._standing(role, what)) if teller == role else True
                )
                extent, wordings = (
                    self._answers.extent(teller, number),
                    self._answers.wordings(teller, number),
                )
                for rank, words in enumerate(wordings if stands is not False else (), 1):
                    tests = [
                        op("==", extent, rank),
                        self._holds(number),
                        stands,
                        *map(not_, earlier),
                    ]
                    text = lore.prompt("claim", name=lore.cast[teller], claim=words)
                    yield what, sentence.id, text, all_of(tests)
                earlier.append(all_of([op(">", extent, 0), stands]))

    def _faced(self, role: str, what: str, replies: dict[int, None]) -> Iterator[Statement]:
        lore, flag = self._lore, self._facts.flag
        yield Set(flag(CONFRONTED, role, what), True)
        standing = []
        for name, test in self._standing(role, what):
            standing.append(
                (self._claims.named[name], is_exposed := self._scratch("exposes", name))
            )
            exposes = Set(flag(EXPOSED, name, what), True), Set(flag(EXPOSED, what, name), True)
            yield from (Set(is_exposed, test), *when(is_exposed, *exposes))
        lies = {name: lie for name, lie in lore.lies.items() if what in lie.breaks or lie.until}
        fell: dict[str, Expression] = {}
        for name in lies:
            yield Set(held := self._scratch("held", name), not_(flag(BROKEN, name)))
            fell[name] = all_of([held, flag(BROKEN, name)])
        for name, lie in lies.items():  # all are tested before any breaks, and opens the next
            if what in lie.breaks:
                yield Set(self._scratch("breaks", name), self._is_open(role, lie.sentence))
        for name in (name for name, lie in lies.items() if what in lie.breaks):
            yield from when(self._scratch("breaks", name), Set(flag(BROKEN, name), True))
        yield from self.settled()
        admits: list[Expression] = []
        for name, lie in lies.items():
            if said := first_of(self._answers.recited(lie.admits, role)):
                admits.append(all_of([fell[name], flag(CLAIMED, role, name)]))
                yield from when(admits[-1], *said)
        due = [(n, fell[name]) for name, lie in lies.items() for n in lie.covers]
        due += [(number, True) for number in self._claims.replies.get(what, ())]
        due += [(n, all_of([test, not_(any_of(admits))])) for n, test in standing]
        cases: list[Case] = []
        for number, test in due:
            if (test := all_of([test, self._can_tell(role, number)])) is not False:
                replies[number] = None
                cases.append((test, [Jump(self._tell(role, number))]))
        yield from first_of([*cases, (not_(any_of(admits)), self._answers.remark(UNMOVED, role))])
        yield Jump(REMEMBER)

    def _standing(self, role: str, what: str) -> list[tuple[str, Expression]]:
        """Return the claims that something contradicts, each with whether someone stands by it."""
        named, lore = self._claims.named, self._lore
        return [
            (name, all_of([self._facts.flag(CLAIMED, role, name), self._holds(named[name])]))
            for name in self._claims.against.get(what, ())
            if name in named and role in self._tellers.of(lore.sentences[named[name]].topic)
        ]

    def _holds(self, number: int) -> Expression:
        lie = self._lore.sentences[number].testimony.lie
        return not_(self._facts.flag(BROKEN, lie)) if lie else True

    def _is_open(self, role: str, number: int) -> Expression:
        topic = self._lore.topics[self._lore.sentences[number].topic]
        knows = self._facts.knows(role, topic.name)
        return knows is not False and all_of([knows, self._gates.can(topic.rule, role)])

    def _can_tell(self, role: str, number: int) -> Expression:
        gates, hints = self._gates, self._lore.sentences[number].hints
        if line := self._claims.fullest(number, role):
            tests = [*map(gates.has, line.needs), *map(gates.is_open, (*line.gives, *line.hints))]
        else:
            tests = [self._lore.is_quotable(number, role), *map(gates.is_open, hints)]
        return all_of([self._is_open(role, number), *tests])

    def _tell(self, role: str, number: int) -> str:
        return self._node("Tell", role, self._lore.sentences[number].id)

    def _scratch(self, *parts: str) -> Var:
        return self._facts.var(False, "put", *parts)
