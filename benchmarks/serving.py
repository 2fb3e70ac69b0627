"""A real `offbook serve` process, a light client for it, and the test of killing it."""

import asyncio
import os
import secrets
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from random import Random
from tempfile import TemporaryDirectory

import msgspec
import sqlalchemy as sa

import offbook
from offbook.story.protocol.messages import Call
from offbook.story.protocol.replies import perform

LINES = ["hello", "a table for one", "a beer, please", "the steak", "thanks", "the bill, please"]


@contextmanager
def empty_database(kind, folder):
    """Give the URL of a new SQLite file, or of a new schema in $OFFBOOK_TEST_POSTGRES."""
    name = f"test_{secrets.token_hex(6)}"
    if kind == "sqlite":
        yield f"sqlite:///{folder}/{name}.sqlite"
        return
    url = sa.make_url(os.environ["OFFBOOK_TEST_POSTGRES"])
    engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {name}")
        try:
            yield url.update_query_dict({"options": f"-csearch_path={name}"}).render_as_string(
                False
            )
        finally:
            connection.exec_driver_sql(f"DROP SCHEMA {name} CASCADE")


def databases():
    """Yield the name and URL of an empty database of each kind."""
    for kind in ("sqlite", "postgres"):
        if kind == "postgres" and not os.environ.get("OFFBOOK_TEST_POSTGRES"):
            print("postgres: NOT RUN. First `source .ci/setup/postgres.sh`.")
            continue
        with TemporaryDirectory() as folder, empty_database(kind, folder) as url:
            yield kind, url


@contextmanager
def served(story, url, workers=1, **options):
    """Give a server's process and port. It is ended with SIGKILL."""
    command = [sys.executable, "-m", "offbook", "serve", story, "--port", "0", "--database", url]
    command += ["--trust-local", "--workers", str(workers)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process, int(process.stdout.readline().rpartition(":")[2].strip("/\n"))
        finally:
            process.kill()


class Line:
    """One kept-alive HTTP connection. A client library would cost as much as the server does."""

    @classmethod
    async def to(cls, port):
        line = cls()
        line.reader, line.writer = await asyncio.open_connection("127.0.0.1", port)
        return line

    async def ask(self, path, value=None, method=None):
        """POST a value, or GET. Return the JSON text of a 200, and raise on any other status."""
        body = b"" if value is None else msgspec.json.encode(value)
        head = f"{method or ('POST' if body else 'GET')} {path} HTTP/1.1\r\nhost: localhost\r\n"
        self.writer.write(f"{head}content-length: {len(body)}\r\n\r\n".encode() + body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        reply = await self.reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(reply)
        return reply

    async def json(self, path, value=None):
        return msgspec.json.decode(await self.ask(path, value))

    def close(self):
        self.writer.close()


class _Caller:
    """Says numbered lines, one scene after another, and sends again whatever got no answer."""

    def __init__(self, seed, tally):
        self.seed, self.tally = seed, tally
        self.scenes = {}  # id: the replies so far

    async def work(self, port, is_last):
        line = await Line.to(port)
        try:
            if self.scenes:
                await self._look_back(line)
                await self._say(line)
            while not is_last:
                if not self.scenes or len(self.scenes[self.id]) >= 30:
                    self.id = (await line.json("/scenes", {"seed": self.seed}))["id"]
                    self.scenes[self.id] = []
                await self._say(line)
        except (OSError, asyncio.IncompleteReadError):
            if is_last:
                raise
        finally:
            line.close()

    async def audit(self, port, story):
        """Compare each scene with the same calls made in this process, with no interruption."""
        line = await Line.to(port)
        for id_, replies in self.scenes.items():
            scene = story.start(seed=self.seed)
            calls = [Call(say=_text(n)) for n in range(len(replies))]
            expected = [msgspec.json.encode(perform(story, scene, c)[1]) for c in calls]
            rows = await line.json(f"/scenes/{id_}/log")
            said, wanted = Counter(_typed(rows)), Counter(call.say for call in calls)
            self.tally["lost"] += (wanted - said).total()
            self.tally["applied twice"] += (said - wanted).total()
            is_same = [r | {"session": 0} for r in rows] == [
                r.row() | {"session": 0} for r in scene.log
            ]
            self.tally["scenes that differ from a replay"] += not is_same or replies != expected
        line.close()

    async def _look_back(self, line):
        stored = len(_typed(await line.json(f"/scenes/{self.id}/log")))
        self.tally["stored but not yet answered"] += stored > len(self.scenes[self.id])

    async def _say(self, line):
        replies = self.scenes[self.id]
        call = {"say": _text(len(replies)), "key": str(len(replies))}
        replies.append(await line.ask(f"/scenes/{self.id}", call))
        self.tally["answered"] += 1


def _text(number):
    return f"{LINES[number % len(LINES)]} {number}"


def _typed(rows):
    return [row["text"] for row in rows if row["kind"] == "say" and not row.get("generated")]


async def survive_kills(url, kills, callers=16):
    """Kill a server under load so many times, and return counts of what became of the calls."""
    tally, chance, story = Counter(), Random(1), offbook.load("restaurant")
    crowd = [_Caller(seed, tally) for seed in range(callers)]
    for _ in range(kills):
        with served("restaurant", url) as (process, port):
            working = asyncio.gather(*(caller.work(port, False) for caller in crowd))
            enough = tally["answered"] + chance.randint(callers, 5 * callers)
            while tally["answered"] < enough and not working.done():
                await asyncio.sleep(0.002)
            await asyncio.sleep(chance.uniform(0, 0.03))
            process.kill()
            await working
    with served("restaurant", url) as (_, port):
        for caller in crowd:
            await caller.work(port, True)
            await caller.audit(port, story)
    return tally
