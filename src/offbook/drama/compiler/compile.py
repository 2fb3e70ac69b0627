"""From .beats files to a script."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2s
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from offbook.drama.cast import Cast
from offbook.drama.compiler.ids import Ids, every_row
from offbook.drama.compiler.names import Names
from offbook.drama.compiler.reader import Row, read_number, read_rows
from offbook.drama.compiler.statements import CHANGE, NAME, REACTION, STEP, Statements
from offbook.drama.memory import KNOWS
from offbook.drama.script import (
    ANYTHING,
    Beat,
    Change,
    Line,
    Order,
    Reaction,
    Script,
    Secret,
    Step,
    walk,
)
from offbook.errors import OffbookError, Place, unknown
from offbook.facts.language import ALWAYS, Assert, Assign, Pattern
from offbook.words.tokens import plain_words

ANYTIME = "anytime"  # the heading of what belongs to no beat
STANDARD_FILE = "<standard>"

_DEFLECTION = """\
on other
    Speaker: Hm. | I'm not sure I follow. | Sorry? | If you say so.
        | I don't know what to say to that.
"""
_HEADING = re.compile(r"==+\s*(.*?)\s*=*")
_DECLARATION = re.compile(r"(arc|feel|event|secret)\s+(.+)")
_RESERVED = ("end", "END", "next")


class _Section(NamedTuple):
    name: str
    heading: Row
    rows: list[Row]


class Compiler:
    """Compiles each file's text into `script`, or raises `OffbookError` for the first mistake.

    `acts` are the discourse acts that the rules can give, with their priorities.
    """

    def __init__(
        self,
        files: Mapping[str, str],
        cast: Cast,
        player: str,
        acts: Mapping[str, int],
        former_names: Mapping[str, Sequence[str]],
    ) -> None:
        anytime, sections = _sections(files)
        events = [name for row, text in _declared(anytime, "event") for name in _names(text, row)]
        rows = [*anytime, *(row for section in sections for row in section.rows)]
        steps = [step[1] for row in every_row(rows) if (step := STEP.fullmatch(row.text))]
        self._names = Names(cast, acts, events, {*steps, *(each.name for each in sections)})
        self._cast, self._former_names = cast, former_names
        self.ids = Ids()
        self._statements = Statements(self._names, self.ids, player)
        beats = [self._beat(section) for section in sections]
        self.ids.enter("", anytime)
        secrets = [self._secret(row, text) for row, text in _declared(anytime, "secret")]
        script = Script(
            player=player if files else "",
            beats=tuple(beats),
            reactions=self._global_reactions(anytime),
            setup=(*self._setup(anytime), *self._knowledge(secrets)),
            secrets=tuple(secrets),
            arc=tuple(
                read_number(word, row.at(word))
                for row, text in _declared(anytime, "arc")
                for word in text.replace(",", " ").split()
            ),
            feelings=dict(self._feelings(anytime)),
            events=tuple(events),
            priorities=dict(acts),
        )
        script = _linked(script)
        edition = blake2s(msgspec.json.encode(script), digest_size=8).hexdigest()
        self.script = replace(script, edition=edition)

    def unwritten_ids(self) -> list[tuple[Place, str]]:
        """Return the id of each line, choice and reaction that does not have one written."""
        made = self.ids.made
        nodes = [node for node in self.script.nodes() if isinstance(node, Line | Reaction)]
        return [(made[node.id], node.id) for node in nodes if node.id in made]

    def _beat(self, section: _Section) -> Beat:
        name, heading, rows = section
        heading.expect(("if", "priority", "tension", "repeats", "interrupts"))
        # Its lines keep the ids that they had under its first name.
        self.ids.enter([*self._former_names.get(name, ()), name][0], rows)
        head, parse = (
            self._statements.head(heading, self.ids.claim(name, heading)),
            self._statements,
        )
        for row in rows:
            if _DECLARATION.fullmatch(row.text):
                cause = f"`{row.text.split()[0]}` holds for the whole story, and not for one beat"
                raise row.error("misplaced", cause, "Move it above the first beat.")
        return Beat(
            **head,
            body=parse.routine([row for row in rows if not REACTION.fullmatch(row.text)]),
            reactions=tuple(parse.reaction(row) for row in rows if REACTION.fullmatch(row.text)),
            priority=heading.number("priority") or 0,
            tension=heading.number("tension"),
            repeats="repeats" in heading.options,
            interrupts="interrupts" in heading.options,
        )

    def _global_reactions(self, rows: Sequence[Row]) -> tuple[Reaction, ...]:
        reactions = []
        for row in rows:
            if REACTION.fullmatch(row.text):
                reactions.append(self._statements.reaction(row))
            elif not _DECLARATION.fullmatch(row.text) and not CHANGE.fullmatch(row.text):
                repair = "Start a beat above it with `== name`, or a reaction with `on Greet`."
                raise row.error("outside-beat", "this line is in no beat or reaction", repair)
        if not any(t.stimuli == (ANYTHING,) for each in reactions for t in each.triggers):
            reactions += map(self._statements.reaction, read_rows(STANDARD_FILE, _DEFLECTION))
        return tuple(reactions)

    def _setup(self, rows: Sequence[Row]) -> Iterator[Change]:
        for row in rows:
            if change := CHANGE.fullmatch(row.text):
                row.expect(())
                effect = self._names.effect(change[1], row.at(change[1]))
                # By what it sets, so that a new starting value does not reset a saved scene.
                what = effect.place if isinstance(effect, Assign) else effect
                name = self.ids.derived(row, "setup", msgspec.json.encode(what).decode())
                yield Change(**self._statements.head(row, name), effect=effect)

    def _knowledge(self, secrets: Sequence[Secret]) -> Iterator[Change]:
        for secret in secrets:
            for who in secret.knowers:
                effect = Assert(Pattern(KNOWS, (who, secret.id)))
                name = self.ids.digest(KNOWS, who, secret.id)
                yield Change(id=name, file=secret.file, line=secret.line, effect=effect)

    def _secret(self, row: Row, text: str) -> Secret:
        row.expect(("until", "known to"))
        name, _, words = map(str.strip, text.partition(":"))
        phrases = tuple(each.strip() for each in words.split(",") if plain_words(each))
        if not re.fullmatch(NAME, name) or not phrases:
            repair = "Write it like: secret heir: the duke's son, Aldous [until trust > 2]"
            raise row.error("bad-secret", "a secret needs a name and some words", repair)
        named = [each.strip() for each in row.options.get("known to", "").split(",")]
        knowers = [self._names.character(each, row.at(each)) for each in named if each]
        until = row.options.get("until")
        return Secret(
            **self._statements.head(row, name),
            phrases=phrases,
            knowers=tuple(who for each in knowers for who in self._cast.shared.get(each, [each])),
            until=None if until is None else self._names.condition(until, row.at(until)),
        )

    def _feelings(self, rows: Sequence[Row]) -> Iterator[tuple[str, float]]:
        for row, text in _declared(rows, "feel"):
            for item in text.split(","):
                act, _, amount = " ".join(item.split()).partition(" ")
                if act not in self._names.stimuli:
                    raise unknown("act", act, self._names.stimuli, row.at(act))
                change = read_number(amount.strip(), row.at(item.strip()))
                yield from ((name, change) for name in self._names.spellings(act))


def _sections(files: Mapping[str, str]) -> tuple[list[Row], list[_Section]]:
    anytime: list[Row] = []
    sections = []
    for file, text in files.items():
        rows = anytime
        for row in read_rows(file, text):
            if not (heading := _HEADING.fullmatch(row.text)):
                rows.append(row)
                continue
            if not re.fullmatch(NAME, name := heading[1]) or name in _RESERVED:
                repair = "Use letters, digits and _, like `== last_orders`."
                raise row.error("bad-name", f'"{name}" cannot be the name of a beat', repair)
            # A beat's lines may stand at the margin, or be indented under its heading.
            inner, row.rows = row.rows, []
            rows = anytime if name == ANYTIME else []
            rows += inner
            if name != ANYTIME:
                sections.append(_Section(name, row, rows))
    return anytime, sections


def _declared(rows: Sequence[Row], keyword: str) -> Iterator[tuple[Row, str]]:
    for row in rows:
        if (found := _DECLARATION.fullmatch(row.text)) and found[1] == keyword:
            if keyword != "secret":
                row.expect(())
            yield row, found[2]


def _names(text: str, row: Row) -> list[str]:
    names = text.replace(",", " ").split()
    if bad := [name for name in names if not re.fullmatch(NAME, name)]:
        raise row.error("bad-name", f'"{bad[0]}" cannot be a name', "Use letters, digits and _.")
    return names


def _linked(script: Script) -> Script:
    """Check every name that an order gives, and mark the beats that wait to be called."""
    secrets = Counter(secret.id for secret in script.secrets)
    for secret in script.secrets:
        if secrets[secret.id] > 1:
            cause = f'there are two secrets named "{secret.id}"'
            raise OffbookError("duplicate-name", cause, "Join their words.", secret.place)
    parts = {node.id for node in script.nodes() if isinstance(node, Beat | Step)}
    places = {node.id for beat in script.beats for node in walk(beat)} & parts
    orders = [node for node in script.nodes() if isinstance(node, Order)]
    for order in orders:
        if order.verb == "reveal" and order.name not in secrets:
            raise unknown("secret", order.name, secrets, order.place)
        if order.verb == "go" and order.name in parts - places:
            cause = f'"{order.name}" is a step of a reaction, and not of a beat'
            raise OffbookError("bad-divert", cause, f"Write: do {order.name}", order.place)
        if order.verb in ("go", "do", "skip") and order.name not in parts:
            raise unknown("beat or step", order.name, [*parts, "end", "next"], order.place)
    called = {order.name for order in orders if order.verb in ("go", "do")}
    beats = [
        replace(beat, on_call=bool(number) and beat.id in called and not _is_managed(beat))
        for number, beat in enumerate(script.beats)
    ]
    return replace(script, beats=tuple(beats))


def _is_managed(beat: Beat) -> bool:
    return beat.when != ALWAYS or beat.tension is not None or beat.interrupts
