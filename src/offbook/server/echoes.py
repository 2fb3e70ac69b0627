"""Blanking a forgotten player's words in other stored scenes, where a character repeated them."""

import re
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import msgspec
import sqlalchemy as sa

from offbook.authoring.own_words import OwnWords
from offbook.character.stage import SPEECHLESS
from offbook.errors import OffbookError
from offbook.events import Event
from offbook.server.database import Conflict, Database
from offbook.server.tables import calls, scenes
from offbook.server.view import Aside

_ROWS = msgspec.json.Decoder(list[Event])
_TRIES = 20  # against calls to the same scene
_WORDING = re.compile(r"(.*\t|[^:]*: |)(.*)", re.S)  # a step's or a move's name ends in its words


def stored_rows(database: Database, which: sa.ColumnElement[bool]) -> Iterator[tuple[str, Event]]:
    """Yield each row of some scenes with its scene's id, even those that a load has replaced."""
    query = sa.select(calls.c.scene, calls.c.rows).join(scenes)
    with database.reading() as connection:
        found = connection.execution_options(yield_per=1000).execute(
            query.where(which, calls.c.rows.is_not(None))
        )
        for scene, rows in found:
            yield from ((scene, row) for row in _ROWS.decode(rows))


def blank_echoes(database: Database, words: OwnWords) -> None:
    """Change the rows, the state and the kept replies of each scene that has the words."""
    eraser = _Eraser(words)
    found = {scene for scene, row in stored_rows(database, sa.true()) if eraser.is_echo(row)}
    with database.reading() as connection:
        # A scene also notes the lines that it expected, and `why` lists those that lost.
        streaming = connection.execution_options(yield_per=1000)
        for id_, state in streaming.execute(sa.select(scenes.c.id, scenes.c.state)):
            if state and id_ not in found and eraser.state(state) != state:
                found.add(id_)
        for id_, reply in streaming.execute(sa.select(calls.c.scene, calls.c.reply)):
            if reply and b'"why":' in reply and eraser.json(reply) != reply:
                found.add(id_)
    for id_ in sorted(found):
        for tries in reversed(range(_TRIES)):
            try:
                _blank(database, id_, eraser)
                break
            except Conflict:
                if not tries:
                    raise OffbookError("busy", "a scene that repeats the words is in use") from None


def _blank(database: Database, id_: str, eraser: "_Eraser") -> None:
    """This counts as a call, so any server that holds the scene in memory reads it again."""
    with database.writing() as connection:
        if not (scene := connection.execute(scenes.select().where(scenes.c.id == id_)).first()):
            return
        number, own = scene.number + 1, calls.c.scene == id_
        aside = msgspec.json.encode(Aside("", "")) if scene.is_game else None
        connection.execute(calls.insert().values(scene=id_, number=number, first=0, reply=aside))
        has_echo = False
        for call in connection.execute(calls.select().where(own)).all():
            rows, reply = (each and eraser.json(each) for each in (call.rows, call.reply))
            has_echo |= rows != call.rows
            if (rows, reply) != (call.rows, call.reply):
                same = calls.update().where(own, calls.c.number == call.number)
                connection.execute(same.values(rows=rows, reply=reply))
        changed = {"number": number, "state": eraser.state(scene.state, has_echo)}
        connection.execute(scenes.update().where(scenes.c.id == id_).values(changed))


class _Eraser:
    """It works on JSON, so a save of any format stays in that format."""

    def __init__(self, words: OwnWords) -> None:
        self._words, self._texts = words, words.texts
        self._are_in = cache(words.are_in)
        self._lines: set[str] = set()  # the ids of echoes, which a reply may hold in translation

    def is_echo(self, row: Event) -> bool:
        if (is_echo := self._words.is_echo(row)) and row.line_id:
            self._lines.add(row.line_id)
        return is_echo

    def json(self, text: bytes) -> bytes:
        """Return some rows or a reply; the same bytes if they have none of the words."""
        return _changed(text, self._without)

    def state(self, packed: bytes, has_echo: bool = False) -> bytes:
        text = zlib.decompress(packed)
        after = _changed(text, lambda save: self._save(save, has_echo))
        return packed if after == text else zlib.compress(after, 1)

    def _without(self, value: Any) -> Any:
        if isinstance(value, list):
            return [*map(self._without, value)]
        if not isinstance(value, dict):
            return value
        if value.get("kind") == "say" and value.get("generated") is True:
            row = msgspec.convert(value, Event)
            is_echo = row.line_id in self._lines or self._words.is_echo(row)
            return value | {"text": SPEECHLESS} if is_echo else value
        after = {key: self._without(each) for key, each in value.items()}
        if "events" in value and isinstance(save := value.get("save"), str):
            after["save"] = _changed(save.encode(), lambda each: self._save(each, False)).decode()
        why = value.get("why") if "events" in value else None
        if why and (after != value or any(text in why for text in self._texts)):
            after["why"] = ""
        return after

    def _save(self, save: dict[str, Any], has_echo: bool) -> dict[str, Any]:
        scene = self._without(save["scene"])
        has_echo |= scene != save["scene"]
        for part in {"watch", "thread"} & scene.keys():
            scene[part] = self._unnamed(scene[part])
        if has_echo:  # the last lines are also kept as loose words
            watch, thread = scene.get("watch", {}), scene.get("thread", {})
            watch.update(terms=[], earlier_terms=[])
            said = thread.get("said", {}).items()
            thread.update(topic=[], said={role: [at, [], []] for role, (at, *_) in said})
            for mention in thread.get("mentions", ()):
                mention["wording"] = []
        return save | {"scene": scene}

    def _unnamed(self, value: Any) -> Any:
        """Steps and moves are named for the lines that they stand for."""
        if isinstance(value, list):
            return [*map(self._unnamed, value)]
        if isinstance(value, dict):
            return {self._unnamed(key): self._unnamed(each) for key, each in value.items()}
        if isinstance(value, str) and (name := _WORDING.fullmatch(value)):
            is_wording = name[1].endswith("\t\t") or " " in name[2]  # and not a role or a verb
            return name[1] + SPEECHLESS if is_wording and self._are_in(name[2]) else value
        return value


def _changed(text: bytes, change: Callable[[Any], Any]) -> bytes:
    after = change(before := msgspec.json.decode(text))
    return text if after == before else msgspec.json.encode(after)
