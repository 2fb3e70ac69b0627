"""What stands in a beat or a reaction: lines, directions, pauses, choices and instructions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import regex
from msgspec.structs import replace

from offbook.drama.compiler import wording
from offbook.drama.compiler.declarations import DECLARATION
from offbook.drama.compiler.ids import Ids
from offbook.drama.compiler.names import OTHER, Names
from offbook.drama.compiler.reader import NAME, Row, read_number
from offbook.drama.script import (
    ANYTHING,
    SPEAKER,
    Block,
    Change,
    Deed,
    Fork,
    Line,
    Order,
    Pause,
    Reaction,
    Send,
    Statement,
    Step,
    Variant,
)
from offbook.facts.language import ALWAYS

MAX_SPEECH = 20_000  # characters in a line with all that goes on below it

STEP = re.compile(rf"[-–]\s*({NAME}):?")
REACTION = re.compile(r"""on\s+((?:"[^"]*"|“[^”]*”|[^:"“])++|[^:]+):?""")
CHANGE = re.compile(r"~\s*(.*)")

PAUSE = re.compile(r"(?:\.\.\.|…)\s*(\S*)")
CHOICE = re.compile(r"\*\s*(.*)")
BRANCH = re.compile(r"(?:(?P<else>else\s+)?if\s+(?P<test>.+?)|(?P<last>else)|(?P<once>once)):?")
ORDER = re.compile(rf"(->|do(?=\s)|skip(?=\s)|reveal(?=\s))\s*({NAME})(?:\s+({NAME})|\s*\((.*)\))?")
SEND = re.compile(rf"!\s*({NAME})\s*(?:\((.*)\))?")
# In `re`, \w stops at a vowel sign, which names in many scripts have.
DEED = regex.compile(r"(\w[\w .'’-]*?):?\s+/(\w+)(?:\s+(\w+))?(?:\s+(\w+))?")
SPEECH = regex.compile(r"(?P<who>\w[\w .'’-]{0,40}?)\s*(?:\((?P<how>[^()]*)\))?\s*:(?P<words>.*)")

_GATES = ("if", "once")
_ORDERS = ("sequence", "cycle")
_FORMS = "Write a line as `Name: words`, a stage direction as `(words)`, and a pause as `...`"


class Statements:
    def __init__(self, names: Names, ids: Ids, player: str) -> None:
        self._names, self._mistakes = names, names.mistakes
        self._ids = ids
        self._player = player
        self._prompt = ""  # the id of the last line: what a pause is waiting on

    def routine(self, rows: Sequence[Row]) -> tuple[Statement, ...]:
        self._prompt = ""
        return self._body(rows)

    def reactions(self, rows: Iterable[Row], in_pause: bool = False) -> tuple[Reaction, ...]:
        found = []
        for row in rows:
            with self._mistakes.noting():
                found.append(self._reaction(row, in_pause))
        return tuple(found)

    def _reaction(self, row: Row, in_pause: bool) -> Reaction:
        """Parse an `on` line or a choice, with all that is under it."""
        choice, prompt = CHOICE.fullmatch(row.text), self._prompt
        options = ("on", "priority") if choice else ("priority", "cooldown", "fallback")
        with self._mistakes.noting():
            row.expect((*_GATES, *options), has_rows=True)
        heading = row.options.get("on", "") if choice else row.text[2:].strip().removesuffix(":")
        head = self.head(row, self._ids.of(row, prompt if choice else ""))
        headings = [(heading, row)] * bool(heading) + [(x.text[2:].strip(), x) for x in row.more]
        triggers = [x for text, own in headings for x in self._names.triggers(text, own.at(text))]
        is_other = OTHER in re.findall(NAME, heading) and any(
            ANYTHING in t.stimuli for t in triggers
        )
        text = choice and wording.parts(choice[1], row, self._names)
        body = self._body(row.rows) if in_pause else self.routine(row.rows)
        self._prompt = prompt
        return Reaction(
            **head,
            body=body,
            heading=row.text if choice else f"on {heading}",
            triggers=tuple(sorted(triggers, key=lambda trigger: -trigger.detail)),
            text=Variant(head["id"], text, tuple(row.tags)) if text else None,
            priority=row.number("priority") or 0,
            cooldown=row.number("cooldown") or 0,
            fallback=is_other or "fallback" in row.options,
        )

    def head(self, row: Row, id: str) -> dict[str, Any]:
        """Return the fields that every node has."""
        test = row.options.get("if")
        return {
            "id": id,
            "file": row.place.file,
            "line": row.place.line,
            "when": ALWAYS if test is None else self._names.condition(test, row.at(test)),
            "once": "once" in row.options,
        }

    def _body(self, rows: Sequence[Row]) -> tuple[Statement, ...]:
        body: list[Statement] = []
        for row in rows:
            with self._mistakes.noting():
                self._add(row, body)
        return tuple(body)

    def _add(self, row: Row, body: list[Statement]) -> None:
        """A choice joins the pause before it, and an `else` its `if`."""
        last = body[-1] if body else None
        if CHOICE.fullmatch(row.text):
            if not isinstance(last, Pause):
                body.append(last := Pause(id=self._pause_id(row), **_place(row)))
            body[-1] = replace(last, reactions=(*last.reactions, self._reaction(row, True)))
        elif not (branch := BRANCH.fullmatch(row.text)):
            body.append(self._statement(row))
        elif not (branch["else"] or branch["last"]):
            first = self._branch(row, branch)
            name = self._ids.derived(row, "fork", first.id)
            body.append(Fork(id=name, **_place(row), branches=(first,)))
        elif isinstance(last, Fork):
            body[-1] = replace(last, branches=(*last.branches, self._branch(row, branch)))
        else:
            cause = "this `else` follows no `if` or `once`"
            raise row.error("stray-else", cause, "Line it up with its `if`.")

    def _branch(self, row: Row, branch: re.Match[str]) -> Block:
        row.expect(("once",), has_rows=True)
        if not row.rows:
            cause = "nothing is indented under this"
            self._mistakes.add(row.error("empty-block", cause, "Indent its lines."))
        head, test = self.head(row, self._ids.of(row)), branch["test"]
        head["when"] = self._names.condition(test, row.at(test)) if test else ALWAYS
        head["once"] |= bool(branch["once"])
        return Block(**head, body=self._body(row.rows))

    def _statement(self, row: Row) -> Statement:
        text = row.text
        if pause := PAUSE.fullmatch(text):
            return self._pause(row, pause[1])
        if step := STEP.fullmatch(text):
            row.expect(("if",), has_rows=True)
            return Step(**self.head(row, self._ids.claim(step[1], row)), body=self._body(row.rows))
        if REACTION.fullmatch(text):
            cause = "a reaction cannot stand here"
            repair = "Put it at the margin for the whole beat, or indent it under a `...`"
            raise row.error("misplaced-reaction", cause, repair)
        if text.startswith("("):
            return self.line(row, "", text)
        if not DEED.fullmatch(text) and (speech := SPEECH.fullmatch(text)):
            row.tags[:0] = filter(None, map(str.strip, (speech["how"] or "").split(",")))
            return self.line(row, self._speaker(speech["who"], row), speech["words"])
        row.expect(_GATES)
        return self._instruction(row, self.head(row, self._ids.of(row, self._prompt)))

    def _instruction(self, row: Row, head: dict[str, Any]) -> Statement:
        names, text = self._names, row.text
        if change := CHANGE.fullmatch(text):
            return Change(**head, effect=names.effect(change[1], row.at(change[1])))
        if send := SEND.fullmatch(text):
            args = send[2] or ""
            return Send(**head, name=send[1], args=names.arguments(args, row.at(args)))
        if deed := DEED.fullmatch(text):
            who, verb, object_, target = deed.groups("")
            speaker = self._speaker(who, row)
            return Deed(
                **head, speaker=speaker, verb=verb.casefold(), object=object_, target=target
            )
        match (order := ORDER.fullmatch(text)) and order.groups(""):
            case ("->", "end" | "END", ending, ""):
                return Order(**head, verb="end", name=ending)
            case ("->", "next", "", ""):
                return Order(**head, verb="next")
            case ("->" | "do" as sign, name, "", args):
                values = names.arguments(args, row.at(args))
                return Order(**head, verb="do" if sign == "do" else "go", name=name, args=values)
            case ("skip" | "reveal" as verb, name, "", ""):
                return Order(**head, verb=verb, name=name)
        raise row.error("bad-line", "cannot read this line", _FORMS)

    def _pause(self, row: Row, seconds: str) -> Pause:
        row.expect(("if",), has_rows=True)
        head = self.head(row, self._ids.claim(row.id, row) if row.id else self._pause_id(row))
        for inner in row.rows:
            if not REACTION.fullmatch(inner.text) and not CHOICE.fullmatch(inner.text):
                cause = "only reactions and choices stand under a pause"
                raise inner.error("bad-indent", cause, "Line it up with the `...`")
        reactions = self.reactions(row.rows, in_pause=True)
        patience = read_number(seconds, row.at(seconds)) if seconds else 0
        return Pause(**head, seconds=max(patience, 0), reactions=reactions)

    def _pause_id(self, row: Row) -> str:
        return self._ids.derived(row, "pause", self._prompt)

    def _speaker(self, name: str, row: Row) -> str:
        who = self._names.character(name, row.at(name))
        if who == self._player:
            cause = f"{name} is the player, and a script cannot speak for them"
            raise row.error("player-line", cause, "Offer it as a choice: * words")
        return who

    def line(self, row: Row, speaker: str, text: str) -> Line:
        """Parse a line or a direction. A row under it goes on with it, or after `|`, varies it."""
        row.expect((*_GATES, *_ORDERS), has_rows=True)
        sources = [(text, row)]
        for more in row.rows:
            more.expect(())
            if more.text.startswith("|"):
                sources.append((more.text[1:], more))
            elif self._starts_statement(more.text):
                cause = "this is indented under a line, as if it were more of its words"
                raise more.error("bad-indent", cause, "Line it up with the line above.")
            else:
                words, first = sources.pop()
                if len(words) > MAX_SPEECH:
                    cause = f"the speech goes on for over {MAX_SPEECH:,} characters"
                    raise more.error("too-long", cause, "Give the speaker's name again.")
                first.tags += more.tags
                sources.append((f"{words} {more.text}", first))
        self._prompt = name = self._ids.of(row, self._prompt)
        variants: list[Variant] = []
        for words, source in sources:
            own = self._ids.claim(source.id, source) if source.id and source is not row else ""
            tags = tuple(dict.fromkeys([*row.tags, *source.tags]))
            for each in wording.variants(words):
                id_ = (own or self._ids.digest(speaker, each)) if variants else name
                each = each if speaker else _unbracketed(each, source)
                variants.append(Variant(id_, wording.parts(each, source, self._names), tags))
                own = ""
        order: Any = next((each for each in _ORDERS if each in row.options), "shuffle")
        return Line(**self.head(row, name), speaker=speaker, variants=tuple(variants), order=order)

    def _starts_statement(self, text: str) -> bool:
        speech = SPEECH.fullmatch(text)
        is_speech = bool(speech and self._names.is_character(speech["who"]))
        return is_speech or text.startswith(("~", "->", "* ", "! ", "(")) or text in ("...", "…")


def speakers(rows: Sequence[Row]) -> Iterator[str]:
    """Yield the name before each spoken line."""
    for row in rows:
        is_heading = REACTION.fullmatch(row.text) or BRANCH.fullmatch(row.text)
        speech = None if is_heading or DECLARATION.match(row.text) else SPEECH.fullmatch(row.text)
        if speech and speech["who"].casefold() != SPEAKER:
            yield speech["who"]
        elif not speech and not row.text.startswith("("):
            yield from speakers(row.rows)


def _place(row: Row) -> dict[str, Any]:
    return {"file": row.place.file, "line": row.place.line}


def _unbracketed(text: str, row: Row) -> str:
    if not (text.startswith("(") and text.endswith(")")):
        repair = "Write it like: (She sits.) or (She sits.) | (She stands.)"
        raise row.error("unclosed", "a stage direction must be in round brackets", repair)
    return text[1:-1].strip()
