"""Conversations as chat programs keep them: JSON lists of `messages`."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from offbook.errors import OffbookError, Place
from offbook.logs.mapping import MESSAGES, guess
from offbook.logs.nested import only_item

Cells = dict[str, Any]

CONVERSATIONS = "JSON messages"

_NOT_PLAY = ("system", "developer", "tool", "function")  # prompts and results, which nobody said
_PROMPTS = _NOT_PLAY[:2]
_VISITORS = ("user", "human")
_INHERITED = ("player", "generated")
_KEPT = ("time", "role", "to", "line_id", *_INHERITED)


class Losses:
    """Counts the messages that give no row, so that a file is never read as a scrap of itself."""

    def __init__(self) -> None:
        self._kept = self._empty = self._prompts = 0
        self._first: Place | None = None
        self._playing: object = None  # the session whose talk has begun

    def note(self, message: Cells, session: object, is_kept: bool, place: Place) -> None:
        role = _role(message)
        if is_kept:
            self._kept, self._playing = self._kept + 1, session
        elif role not in _NOT_PLAY:
            self._empty, self._first = self._empty + 1, self._first or place
        elif role in _PROMPTS and session == self._playing:  # a real prompt comes before the talk
            self._prompts, self._first = self._prompts + 1, self._first or place

    def check(self) -> None:
        total = self._kept + self._empty + self._prompts
        if self._empty > self._kept:
            cause = f"{self._empty:,} of {total:,} messages have no words that can be read"
            repair = 'Put the words in "content", or say which key holds them: --column text=KEY'
            raise OffbookError("mostly-unread", cause, repair, self._first)
        if self._prompts > 1 and 2 * self._prompts > self._kept:
            cause = (
                f"{self._prompts:,} of {total:,} messages would be left out as prompts, "
                'because their role is "system" or "developer"'
            )
            repair = "If somebody said them, give that role another name. If not, remove them."
            raise OffbookError("mostly-unread", cause, repair, self._first)


def is_chat(keys: Collection[str]) -> bool:
    """Whether an object is a conversation, or one message of the file's only conversation."""
    return "kind" not in keys and (MESSAGES in keys or ("role" in keys and "content" in keys))


def is_named(cells: Cells) -> bool:
    """Whether an object that `is_chat` says which session it belongs to."""
    return bool(_name(cells, "session", "conversation_id", *(["id"] if MESSAGES in cells else [])))


def check_listed(cells: Cells, place: Place) -> None:
    """Refuse an object with no session that seems to list its messages under another name."""
    if is_chat(cells) or "role" in cells:
        return
    for key, cell in cells.items():
        if isinstance(cell, list) and cell and isinstance(cell[0], dict):
            own = _with_text(cells)
            if guess("text", own, {}) or (len(cell) == 1 and guess("role", own, {})):
                return  # it is one message, with a list of its pictures or the like
            cause = f'the object has no "session", and no list "{MESSAGES}"'
            repair = f'If "{key[:60]}" lists who said what, pass --column {MESSAGES}={key[:60]}'
            raise OffbookError("missing-column", cause, repair, place)


def rows_of(
    cells: Cells,
    file: str,
    number: int,
    renamed: Callable[[Cells, Place], Cells],
    place: Place,
    losses: Losses,
) -> Iterator[Cells]:
    """Yield the log's rows for an object that `is_chat`.

    A conversation with no id is named after its file and its `number` there, if it has company.
    """

    def counted(message: Cells, common: Cells) -> list[Cells]:
        rows = list(_rows(message, common))
        losses.note(message, common["session"], bool(rows), place)
        return rows

    if MESSAGES not in cells:
        yield from counted(cells, {"session": _name(cells, "session", "conversation_id") or file})
        return
    name = _name(cells, "session", "conversation_id", "id")
    name = name or (f"{file}:{number}" if number else file)
    common = {"session": name} | {key: cells[key] for key in _INHERITED if key in cells}
    messages = cells[MESSAGES]
    if not isinstance(messages, list) or not all(isinstance(each, dict) for each in messages):
        repair = 'Write it like [{"role": "guest", "content": "hi"}].'
        raise OffbookError("bad-messages", '"messages" is not a list of objects', repair, place)
    messages = [renamed(each, place) for each in messages]
    visitors = {_role(each) for each in messages if each.get("text", each.get("content"))}
    visitors &= {*_VISITORS}
    for message in messages:
        if message.keys().isdisjoint(("text", "content", "tool_calls")):
            cause = f'a message has no "content", only: {", ".join(message)[:100]}'
            key = guess("text", [*message][:100], {}) or "KEY"
            repair = f"Say which key holds its words: --column text={key}"
            raise OffbookError("bad-messages", cause, repair, place)
        for row in counted(message, common):
            # The conversation's id is its user's. Whoever answers may be the same for every user.
            is_answer = visitors and row["kind"] == "say" and _role(message) not in visitors
            yield row | {"player": message.get("player")} if is_answer else row


def _with_text(cells: Cells) -> list[str]:
    own = (key for key in cells if not isinstance(cells.get(key.partition(".")[0]), list))
    return [key for key in own if isinstance(cells[key], str)][:100]


def _role(message: Cells) -> str:
    return str(message.get("role")).strip().casefold()


def _name(cells: Cells, *keys: str) -> Any:
    values = (only_item(cells.get(key)) for key in keys)
    return next((str(value) for value in values if value not in (None, "")), None)


def _rows(message: Cells, common: Cells) -> Iterator[Cells]:
    if _role(message) in _NOT_PLAY:
        return
    row = common | {key: message[key] for key in _KEPT if key in message}
    text = message.get("text", message.get("content"))
    if isinstance(text, list):  # parts, of which pictures and the like have no text
        parts = (part.get("text") if isinstance(part, dict) else part for part in text)
        text = "\n".join(part for part in parts if isinstance(part, str))
    if text not in (None, ""):
        yield row | {"kind": "say", "text": text}
    calls = message.get("tool_calls")
    for call in calls if isinstance(calls, list) else ():
        if isinstance(call, dict) and isinstance(function := call.get("function", call), dict):
            yield row | {"kind": "act", "verb": "call", "object": function.get("name")}
