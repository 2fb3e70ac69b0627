"""quests.toml: the token graph, places, events, endings and manners."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

from msgspec import Struct

from offbook.errors import OffbookError, Place, unknown
from offbook.facts.language import (
    ALWAYS,
    And,
    Assert,
    Assign,
    Call,
    Effect,
    Lookup,
    Not,
    Or,
    Pattern,
    Retract,
    Test,
)
from offbook.facts.parse import Scope, parse_condition, parse_effect
from offbook.facts.store import STORY
from offbook.files import find, read_text, read_toml
from offbook.lore.build.names import Gazetteer, Kind
from offbook.lore.build.patterns import WrittenPattern
from offbook.lore.build.source import Section
from offbook.lore.model import Ending, Incident, Location, Lore, Manner, Rule
from offbook.lore.simulator import rules
from offbook.lore.testimony import PROMPTS, check_slots

BOUND = ("speaker", "player")


class _Rule(Struct, frozen=True, forbid_unknown_fields=True):
    needs: tuple[str, ...] = ()
    when: str = ""
    gives: tuple[str, ...] = ()
    then: tuple[str, ...] = ()


class _Place(_Rule, frozen=True):
    name: str = ""
    text: str = ""
    people: tuple[str, ...] = ()


class _Event(_Rule, frozen=True):
    label: str = ""
    text: str = ""
    at: str = ""
    once: bool = True


class _Ending(Struct, frozen=True, forbid_unknown_fields=True):
    needs: tuple[str, ...] = ()
    when: str = ""
    text: str = ""


class _Manner(Struct, frozen=True, forbid_unknown_fields=True):
    say: tuple[str, ...]
    who: tuple[str, ...] = ()
    when: str = ""


class _File(Struct, frozen=True, forbid_unknown_fields=True):
    opening: str = ""
    start: str = ""
    setup: tuple[str, ...] = ()
    answers: Literal["short", "full"] = "short"
    menu: bool = True
    names: dict[str, Kind] = {}
    tokens: dict[str, _Rule] = {}
    places: dict[str, _Place] = {}
    events: dict[str, _Event] = {}
    endings: dict[str, _Ending] = {}
    manners: tuple[_Manner, ...] = ()
    patterns: dict[str, WrittenPattern] = {}
    prompts: dict[str, str] = {}


class Quests:
    """A quests file, which need not exist, with its parts in the form that `Lore` holds."""

    def __init__(self, path: Path | None, file: str, cast: Collection[str], scope: Scope) -> None:
        self._scope = scope
        self.written = read_toml(path, _File) if path else _File()
        self._text, self._file, self._cast = read_text(path) if path else "", file, cast

    def place(self, needle: str) -> Place:
        return find(Path(self._file), self._text, needle)

    def tokens(self) -> dict[str, Rule]:
        return {
            name: self._rule("tokens", name, rule) for name, rule in self.written.tokens.items()
        }

    def places(self) -> dict[str, Location]:
        return {
            at: Location(
                p.name or at, _prose(p.text), self._roles(p.people), self._rule("places", at, p)
            )
            for at, p in self.written.places.items()
        }

    def events(self) -> dict[str, Incident]:
        return {
            name: Incident(
                e.label, _prose(e.text), self._at(e.at), e.once, self._rule("events", name, e)
            )
            for name, e in self.written.events.items()
        }

    def endings(self) -> dict[str, Ending]:
        for name, ending in self.written.endings.items():
            if not ending.needs and not ending.when:
                cause = f'the ending "{name}" would hold from the start'
                raise OffbookError(
                    "bad-ending", cause, "Give it `needs` or `when`.", self.place(name)
                )
        return {
            name: Ending(_prose(e.text), self._rule("endings", name, _Rule(e.needs, e.when)))
            for name, e in self.written.endings.items()
        }

    def manners(self) -> Iterator[Manner]:
        for manner in self.written.manners:
            for say in manner.say or ("",):
                if not re.search(r"\{(short|full)\}", say):
                    cause, repair = "a manner leaves the answer out", "Put {short} or {full} in it."
                    raise OffbookError("bad-manner", cause, repair, self.place(say or "say"))
            when = self._rule("", manner.when, _Rule(when=manner.when)).when
            yield Manner(self._roles(manner.who), when, manner.say)

    def names(self, sections: Sequence[Section]) -> dict[str, str]:
        """Return the kinds that the author gave to names, each of which must be in the lore."""
        texts = [each.heading for each in sections]
        texts += [passage.text for each in sections for _, passage in each.passages]
        gave: dict[str, str] = {}
        for name, kind in self.written.names.items():
            bare = re.sub(r"^[Tt]he | of .*", "", name)
            if not bare[:1].isupper() or not any(
                re.search(rf"\b{re.escape(bare)}\b", x) for x in texts
            ):
                raise unknown("name", name, Gazetteer(sections, {}).kinds, self.place(name))
            gave[bare] = kind
        return gave

    def prompts(self) -> dict[str, str]:
        for name, text in self.written.prompts.items():
            if name not in PROMPTS:
                raise unknown("prompt", name, PROMPTS, self.place(name))
            try:
                check_slots(name, text, PROMPTS[name])
            except ValueError as error:
                repair = f"Write it like: {PROMPTS[name].text}"
                raise OffbookError("bad-slot", str(error), repair, self.place(text)) from None
        return self.written.prompts

    def opening(self) -> str:
        return _prose(self.written.opening)

    def start(self) -> str:
        return self._at(self.written.start) or next(iter(self.written.places), "")

    def effects(self, texts: Iterable[str]) -> tuple[Effect, ...]:
        return tuple(parse_effect(text, self.place(text), BOUND, self._scope) for text in texts)

    @cached_property
    def _headers(self) -> dict[str, Place]:
        lines = enumerate(self._text.split("\n"), 1)
        return {x.strip("[] "): Place(self._file, n, source=x) for n, x in lines if x[:1] == "["}

    def _rule(self, table: str, name: str, rule: _Rule) -> Rule:
        text = rule.when
        when = parse_condition(text, self.place(text), BOUND, self._scope) if text else ALWAYS
        source = self._headers.get(f"{table}.{name}") or self.place(name)
        gates = (self._below(source, text),) if text else ()
        return Rule(rule.needs, when, rule.gives, self.effects(rule.then), source, gates)

    def _below(self, header: Place, needle: str) -> Place:
        """Return the first line from a table's header on that holds some text."""
        lines = [*enumerate(self._text.split("\n"), 1)][max(header.line - 1, 0) :]
        return next((Place(self._file, n, source=x) for n, x in lines if needle in x), header)

    def _at(self, place: str) -> str:
        if place and place not in self.written.places:
            raise unknown("place", place, self.written.places, self.place(place))
        return place

    def _roles(self, names: Iterable[str]) -> tuple[str, ...]:
        for name in names:
            if name.lower() not in self._cast:
                raise unknown("role", name, self._cast, self.place(name))
        return tuple(name.lower() for name in names)


def check_names(lore: Lore, quests: Quests) -> None:
    """Refuse any rule that names a token, topic, place, event or role that does not exist."""
    topics = {topic.name for topic in lore.topics}
    known = {"token": lore.tokens, "topic": topics, "role": lore.cast, "event": lore.events}
    known["place"] = lore.places
    others = [Rule(then=lore.setup), *(Rule(when=manner.when) for manner in lore.manners)]
    others += [Rule(when=lie.until, source=lie.place) for lie in lore.lies.values() if lie.until]
    for rule in [*rules(lore), *others]:
        named = [("token", token) for token in (*rule.needs, *rule.gives)]
        for what, name in [*named, *_names((rule.when, *rule.then))]:
            if isinstance(name, str) and name not in known[what]:
                in_lore = rule.source and rule.source.file.endswith(".md")
                raise unknown(
                    what, name, known[what], rule.source if in_lore else quests.place(name)
                )


_ARGUMENTS = {
    "has": ("token",),
    "knows": ("role", "topic"),
    "told": ("topic",),
    "visited": ("place",),
    "happened": ("event",),
}


def _names(parts: Iterable[object]) -> Iterator[tuple[str, object]]:
    for part in parts:
        match part:
            case Pattern(name, args):
                yield from zip(_ARGUMENTS.get(name, ()), args, strict=False)
            case And(inner) | Or(inner):
                yield from _names(inner)
            case Not(one) | Assert(one) | Retract(one) | Test(one):
                yield from _names([one])
            case Assign(place, value):
                yield from _names([place, value])
            case Call(_, operands):
                yield from _names(operands)
            case Lookup(thing, "trust" | "mood") if thing != STORY:
                yield "role", thing


def _prose(text: str) -> str:
    return " ".join(text.split())
