"""From .beats files to a script."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import blake2s
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from offbook.drama.cast import Cast
from offbook.drama.compiler.declarations import (
    DECLARATION,
    PARAMETERS,
    Declarations,
    declared,
    parameters_in,
)
from offbook.drama.compiler.ids import Ids
from offbook.drama.compiler.links import linked
from offbook.drama.compiler.names import Names
from offbook.drama.compiler.reader import NAME, Row, every_row, read_number, read_rows
from offbook.drama.compiler.statements import CHANGE, REACTION, STEP, Statements
from offbook.drama.compiler.voices import voice
from offbook.drama.memory import KNOWS, THING
from offbook.drama.script import (
    ANYTHING,
    SPEAKER,
    Beat,
    Change,
    Line,
    Reaction,
    Script,
    Secret,
)
from offbook.errors import Mistakes, OffbookError, Place, unknown
from offbook.facts.language import Assert, Assign, Effect, Lookup, Pattern
from offbook.lore.testimony import Written
from offbook.words.tokens import plain_words

T = TypeVar("T")

ANYTIME = "anytime"  # the heading of what belongs to no beat
STANDARD_FILE = "<standard>"

_DEFLECTION = """\
on other
    Speaker: Hm. | I'm not sure I follow. | Sorry? | If you say so.
        | I don't know what to say to that.
"""
HEADING = re.compile(r"==+\s*(.*?)\s*=*")
TITLE = re.compile(rf"({NAME})\s*(?:{PARAMETERS})?")
_RESERVED = ("end", "END", "next")
_OF_BEAT = ("if", "priority", "tension", "repeats", "interrupts")


class _Section(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    scene: str
    heading: Row
    rows: list[Row]


class Compiler:
    """Compiles each file's text into `script`, or raises `OffbookError` with all their mistakes.

    `acts` are the discourse acts that the rules can give, with their priorities. `wordings` are
    the lines that stand in lore files.
    """

    def __init__(
        self,
        files: Mapping[str, str],
        cast: Cast,
        player: str,
        acts: Mapping[str, int],
        former_names: Mapping[str, Sequence[str]],
        wordings: Mapping[str, Sequence[Written]],
    ) -> None:
        self._mistakes = mistakes = Mistakes()
        anytime, sections = _sections(files, mistakes)
        self._anytime, self._cast, self._former_names = anytime, cast, former_names
        events = [name for names in self._each("event", _names) for name in names]
        rows = [*anytime, *(row for section in sections for row in section.rows)]
        steps = [step[1] for row in every_row(rows) if (step := STEP.fullmatch(row.text))]
        parts, self._declared = {*steps, *(x.name for x in sections)}, Declarations(rows, mistakes)
        self._names = Names(cast, acts, events, parts, self._declared.scope(), mistakes)
        self.ids = Ids()
        self._statements = Statements(self._names, self.ids, player)
        beats = []
        for section in sections:
            with mistakes.noting():
                beats.append(self._beat(section))
        self._names.parameters = ()
        self.ids.enter("", anytime)
        secrets = self._each("secret", self._secret)
        script = Script(
            player=player if files else "",
            beats=tuple(beats),
            reactions=self._global_reactions(any(beat.cast for beat in beats)),
            setup=(*self._things(events), *self._setup(), *self._knowledge(secrets)),
            secrets=tuple(secrets),
            arc=tuple(tension for each in self._each("arc", _tensions) for tension in each),
            feelings={act: by for each in self._each("feel", self._feelings) for act, by in each},
            events=tuple(events),
            priorities=dict(acts),
            things=tuple(self._declared.things.values()),
        )
        self._each("function", self._try_function)
        voices = (
            voice(key, own, self._statements, self.ids, mistakes) for key, own in wordings.items()
        )
        script = replace(script, voices=tuple(voices))
        script = linked(script, parts, mistakes)
        mistakes.check()
        edition = blake2s(msgspec.json.encode(script), digest_size=8).hexdigest()
        self.script = replace(script, edition=edition)

    def unwritten_ids(self) -> list[tuple[Place, str]]:
        """Return the id of each line, choice and reaction that does not have one written."""
        made = self.ids.made
        nodes = [node for node in self.script.nodes() if isinstance(node, Line | Reaction)]
        return [(made[node.id], node.id) for node in nodes if node.id in made]

    def _each(self, keyword: str, read: Callable[[Row, str], T]) -> list[T]:
        found = []
        for row, text in declared(self._anytime, keyword):
            with self._mistakes.noting():
                options = ("until", "known to") if keyword == "secret" else ()
                row.expect(options, has_rows=keyword == "function")
                found.append(read(row, text))
        return found

    def _beat(self, section: _Section) -> Beat:
        name, parameters, scene, heading, rows = section
        with self._mistakes.noting():
            heading.expect(("scene", "with") if "scene" in heading.options else _OF_BEAT)
        # Its lines keep the ids that they had under its first name.
        self.ids.enter([*self._former_names.get(name, ()), name][0], rows)
        parse, self._names.parameters = self._statements, parameters
        head = parse.head(heading, self.ids.claim(name, heading))
        for row in (row for row in rows if DECLARATION.fullmatch(row.text)):
            cause = f"`{row.text.split()[0]}` holds for the whole story, and not for one beat"
            self._mistakes.add(row.error("misplaced", cause, "Move it above the first beat."))
        rows = [row for row in rows if not DECLARATION.fullmatch(row.text)]
        return Beat(
            **head,
            body=parse.routine([row for row in rows if not REACTION.fullmatch(row.text)]),
            reactions=parse.reactions(row for row in rows if REACTION.fullmatch(row.text)),
            priority=heading.number("priority") or 0,
            tension=heading.number("tension"),
            repeats="repeats" in heading.options or bool(parameters),
            interrupts="interrupts" in heading.options,
            parameters=parameters,
            scene=scene,
            cast=self._people(heading, "with"),
        )

    def _people(self, row: Row, option: str) -> tuple[str, ...]:
        named = [each.strip() for each in row.options.get(option, "").split(",")]
        found = [self._names.character(each, row.at(each)) for each in named if each]
        return tuple(who for each in found for who in self._cast.shared.get(each, [each]))

    def _global_reactions(self, has_casts: bool) -> tuple[Reaction, ...]:
        is_stray = False
        for row in self._anytime:
            was_stray = is_stray
            is_stray = not any(each.fullmatch(row.text) for each in (REACTION, DECLARATION, CHANGE))
            if is_stray and not was_stray:  # a run of them is one mistake
                repair = "Start a beat above it with `== name`, or a reaction with `on Greet`."
                cause = "this line is in no beat or reaction"
                self._mistakes.add(row.error("outside-beat", cause, repair))
        parse = self._statements.reactions
        reactions = parse(row for row in self._anytime if REACTION.fullmatch(row.text))
        has_own = any(t.stimuli == (ANYTHING,) for each in reactions for t in each.triggers)
        if not has_own or has_casts:  # whoever says the author's own may be in another scene
            reactions += parse(read_rows(STANDARD_FILE, _DEFLECTION, self._mistakes))
        return reactions

    def _things(self, events: Sequence[str]) -> Iterator[Change]:
        for name, thing in self._declared.things.items():
            if name in events or self._names.is_character(name):
                cause = f'"{name}" is also the name of a character or an event'
                repair = "Rename one of them."
                self._mistakes.add(OffbookError("duplicate-name", cause, repair, thing.place))
            fact, id_ = Assert(Pattern(THING, (name,))), self.ids.digest(THING, name)
            yield Change(id=id_, file=thing.file, line=thing.line, effect=fact)
        for name, variable, text, row in self._declared.values:
            value = self._names.value(text, row.at(text))
            yield self._first(row, Assign(Lookup(name, variable), value))

    def _setup(self) -> Iterator[Change]:
        for row in self._anytime:
            if change := CHANGE.fullmatch(row.text):
                with self._mistakes.noting():
                    row.expect(())
                    yield self._first(row, self._names.effect(change[1], row.at(change[1])))

    def _first(self, row: Row, effect: Effect) -> Change:
        # By what it sets, so that a new starting value does not reset a saved scene.
        what = effect.place if isinstance(effect, Assign) else effect
        name = self.ids.derived(row, "setup", msgspec.json.encode(what).decode())
        return Change(**self._statements.head(row, name), effect=effect)

    def _try_function(self, row: Row, text: str) -> None:
        """Find the mistakes in a function that nothing calls yet."""
        if function := self._declared.functions.get(name := text.partition("(")[0].strip()):
            anything = ", ".join([SPEAKER] * len(function.parameters))
            self._names.value(f"{name}({anything})", row.at(""))

    def _knowledge(self, secrets: Sequence[Secret]) -> Iterator[Change]:
        for secret in secrets:
            for who in secret.knowers:
                effect = Assert(Pattern(KNOWS, (who, secret.id)))
                name = self.ids.digest(KNOWS, who, secret.id)
                yield Change(id=name, file=secret.file, line=secret.line, effect=effect)

    def _secret(self, row: Row, text: str) -> Secret:
        name, _, words = map(str.strip, text.partition(":"))
        phrases = tuple(each.strip() for each in words.split(",") if plain_words(each))
        if not re.fullmatch(NAME, name) or not phrases:
            repair = "Write it like: secret heir: the duke's son, Aldous [until trust > 2]"
            raise row.error("bad-secret", "a secret needs a name and some words", repair)
        until = row.options.get("until")
        return Secret(
            **self._statements.head(row, name),
            phrases=phrases,
            knowers=self._people(row, "known to"),
            until=None if until is None else self._names.condition(until, row.at(until)),
        )

    def _feelings(self, row: Row, text: str) -> list[tuple[str, float]]:
        found = []
        for item in text.split(","):
            act, _, amount = " ".join(item.split()).partition(" ")
            if act not in self._names.stimuli:
                raise unknown("act", act, self._names.stimuli, row.at(act))
            change = read_number(amount.strip(), row.at(item.strip()))
            found += [(name, change) for name in self._names.spellings(act)]
        return found


def _sections(files: Mapping[str, str], mistakes: Mistakes) -> tuple[list[Row], list[_Section]]:
    anytime: list[Row] = []
    sections = []
    for file, text in files.items():
        rows, scene = anytime, ""
        for row in read_rows(file, text, mistakes):
            if not (heading := HEADING.fullmatch(row.text)):
                rows.append(row)
                continue
            # A beat's lines may stand at the margin, or be indented under its heading.
            inner, row.rows = row.rows, []
            rows = anytime if heading[1] == ANYTIME else []
            rows += inner
            with mistakes.noting():
                if heading[1] != ANYTIME:
                    name, parameters = _title(heading[1], row, mistakes)
                    scene = name if "scene" in row.options else scene
                    sections.append(_Section(name, parameters, scene, row, rows))
    return anytime, sections


def _title(text: str, row: Row, mistakes: Mistakes) -> tuple[str, tuple[str, ...]]:
    if "?" in text and TITLE.fullmatch(plain := text.replace("?", "")):
        repair = f"Write `== {plain}`. Only what a reaction captures starts with ?."
        mistakes.add(row.error("bad-name", "a beat's parameters have no ?", repair))
        text = plain  # so that calls to it are no further mistakes
    if not (title := TITLE.fullmatch(text)) or title[1] in _RESERVED:
        repair = "Use letters, digits and _, like `== last_orders` or `== toast(who)`."
        raise row.error("bad-name", f'"{text}" cannot be the name of a beat', repair)
    if title[2] and "scene" in row.options:
        repair = "Set a variable before the game enters it."
        raise row.error("bad-name", "a scene cannot take parameters", repair)
    return title[1], parameters_in(title[2] or "", row)


def _names(row: Row, text: str) -> list[str]:
    names = text.replace(",", " ").split()
    if bad := [name for name in names if not re.fullmatch(NAME, name)]:
        raise row.error("bad-name", f'"{bad[0]}" cannot be a name', "Use letters, digits and _.")
    return names


def _tensions(row: Row, text: str) -> list[float]:
    return [read_number(word, row.at(word)) for word in text.replace(",", " ").split()]
