"""All the names in a story, and what each of them means."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from offbook.build.sources import STANDARD_RULES
from offbook.character.lore_menu import FACTS
from offbook.drama import memory
from offbook.drama.compiler.names import OTHER
from offbook.drama.script import BUILT_IN, TESTIMONY_ACTS, UNRULED_ACTS
from offbook.facts import parse
from offbook.facts.store import TYPE
from offbook.files import read_text
from offbook.hearing.teach.template_file import TEMPLATES
from offbook.lore.testimony import CLAIM_FACTS
from offbook.lsp.mentions import Declared, Kind, Mention, Reading
from offbook.lsp.reading import Reader, read
from offbook.rules.book import GIVEN_FACTS, STANDARD_FILE
from offbook.rules.compiler.sources import STANDARD
from offbook.world.base import ENDED, PLACE

# The variables that the engine keeps: the story's own, and those that follow a dot.
OF_STORY = (memory.TURN, memory.ENDING, memory.THINGS_LEFT, ENDED, PLACE)
OF_THINGS = (memory.FEELING, memory.AWAY, "ago", "name", "plural", PLACE, TYPE)

GIVEN: Mapping[Kind, tuple[str, ...]] = {
    "act": tuple(act.removeprefix("DA") for act in (*UNRULED_ACTS, *TESTIMONY_ACTS)),
    "exit": ("end", "END", "next"),
    "fact": (*memory.STATES, memory.THING, *FACTS, *CLAIM_FACTS, *GIVEN_FACTS),
    "function": tuple(parse.BUILT_IN),
    "list": ("character", "thing", "number"),
    "stimulus": (*BUILT_IN, OTHER),
    "variable": (*OF_STORY, *OF_THINGS, memory.CAME_UP),
}


class Symbol(NamedTuple):
    kind: Kind
    name: str
    scope: tuple[str, int] = ("", 0)  # of a parameter: where its beat or function is


class Use(NamedTuple):
    file: str
    mention: Mention
    symbol: Symbol


class Index:
    def __init__(self, texts: Mapping[str, str], reader: Reader) -> None:
        """`texts` are all the story's files, by their names within it."""
        self.texts, self.declared, self.reader = dict(texts), reader.declared(texts), reader
        self.readings = {x: reader.read(x, text, self.declared) for x, text in texts.items()}
        has_rules = any(x.lower().endswith(".rules") and x != TEMPLATES for x in texts)
        if not has_rules or any(STANDARD in x.includes for x in self.readings.values()):
            self.texts[STANDARD_FILE], self.readings[STANDARD_FILE] = library()
        # A name that is only used is not known: it may be a slip.
        self.known: dict[Kind, dict[str, None]] = defaultdict(dict)
        for reading in self.readings.values():
            for mention in (x for x in reading.mentions if x.role != "uses"):
                self.known[mention.slot.tries[-1]][mention.name] = None
        for kind, names in GIVEN.items():
            self.known[kind] |= dict.fromkeys(names)
        self._in_any_case = {
            (kind, name.casefold()): name
            for kind in ("thing", "character")
            for name in reversed(self.known[kind])
        }
        self.uses = [
            Use(file, mention, self._meaning(file, mention))
            for file, reading in self.readings.items()
            for mention in reading.mentions
        ]

    def at(self, file: str, offset: int) -> Use | None:
        near = (x for x in self.uses if x.mention.start <= offset <= x.mention.end)
        return next((x for x in near if x.file == file and x.mention.start < x.mention.end), None)

    def uses_of(self, symbol: Symbol) -> list[Use]:
        return [use for use in self.uses if use.symbol == symbol]

    def definitions(self, use: Use) -> list[Use]:
        """Return where something is declared, or else each place that gives it a value."""
        found = [x for x in self.uses_of(use.symbol) if x.mention.role != "uses"]
        found = [x for x in found if x.mention.owner == use.mention.owner] or found
        found = [x for x in found if x.mention.role == "declares"] or found
        return found[:1] if use.symbol.kind in ("character", "act") else found

    def _meaning(self, file: str, mention: Mention) -> Symbol:
        name, slot = mention.name, mention.slot
        if slot.tries == ("parameter",):
            return Symbol("parameter", name, (file, mention.parameters.at))
        for kind in slot.tries:
            if kind == "character" or (slot.any_case and name not in self.known[kind]):
                if meant := self._in_any_case.get((kind, name.casefold())):
                    return Symbol(kind, meant)
            elif name in self.known[kind]:
                return Symbol(kind, name)
        return Symbol(slot.tries[-1], name)


@cache
def library() -> tuple[str, Reading]:
    text = read_text(STANDARD_RULES)
    return text, read(STANDARD_RULES.name, text, Declared())
