"""A player who deletes their games leaves no words in the database, its files or the characters."""

import os
import secrets
import time
import zlib
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest
import sqlalchemy as sa

import offbook
from benchmarks.serving import served
from offbook.server import tables
from offbook.server.database import Database
from tests.server.clients import AUTHOR, Person, command, ok, paired, refused, start

LINE = "ask for Quill by the zebra crossing"
INN = 'player = "guest"\ntrust_logs = true\ncast = { guest = {}, host = {} }\n'


@pytest.fixture
def url(url):
    """In PostgreSQL, a database of its own: a reader holds back deleted rows in every schema."""
    if url.startswith("sqlite"):
        yield url
        return
    shared, name = sa.make_url(os.environ["OFFBOOK_TEST_POSTGRES"]), f"test_{secrets.token_hex(6)}"
    engine = sa.create_engine(shared, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield shared.set(database=name).render_as_string(False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def inn(tmp_path):
    (folder := tmp_path / "inn").mkdir()
    (folder / "offbook.toml").write_text(INN)
    return folder


def play(client):
    """Record a game, and return the host, who typed the line."""
    guest, host = paired(Person(client), Person(client), "guest")
    guest.move(say="any rooms?")
    host.move(say=LINE)
    host.finish()
    return host


def ask_alone(client):
    (guest := Person(client).join(alone=True)).move(say="any rooms?")
    return guest


def on_disk(url):
    """Return the bytes of the database's files, as somebody with the disk would find them."""
    if url.startswith("sqlite"):
        path = Path(sa.make_url(url).database)
        return path.read_bytes() + Path(f"{path}-wal").read_bytes()
    with closing(Database(url)) as database, database.reading() as connection:
        connection.exec_driver_sql("CHECKPOINT")
        files = """SELECT pg_read_binary_file(pg_relation_filepath(oid)) FROM pg_class
            WHERE oid >= 16384 AND relkind IN ('r', 't', 'i')"""
        return b"".join(connection.exec_driver_sql(files).scalars())


def stored(database):
    with database.reading() as connection:
        states = connection.scalars(sa.select(tables.scenes.c.state)).all()
        calls = connection.execute(tables.calls.select()).all()
    return str([calls, *map(zlib.decompress, states)]).lower()


@contextmanager
def another_reader(url):
    with closing(Database(url)) as database, database.reading() as connection:
        is_sqlite = url.startswith("sqlite")
        repeatable = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        connection.exec_driver_sql("BEGIN" if is_sqlite else repeatable)
        connection.execute(tables.calls.select()).all()
        yield


def soon(condition):
    until = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < until
        time.sleep(0.2)


def test_the_databases_files_keep_nothing(serve, url, inn):
    client = serve(offbook.load(inn))
    host = play(client)
    ask_alone(client)  # a row that lives on keeps its page from being cut off
    assert b"zebra" in on_disk(url)
    assert ok(host.send("DELETE", "profile")) == 1
    assert b"zebra" not in on_disk(url) and b"any rooms?" in on_disk(url)


def test_while_another_program_reads_it_says_so_and_finishes_afterwards(serve, url, inn):
    host = play(serve(offbook.load(inn)))
    with another_reader(url):
        answer = host.send("DELETE", "profile")
        assert refused(answer) == (409, "not-all-deleted") and "sqlite" not in answer.text
        assert host.profile["games"] == 0
    soon(lambda: b"zebra" not in on_disk(url))


def test_the_command_fails_while_another_program_reads_and_works_when_run_again(serve, url, inn):
    player = play(serve(offbook.load(inn))).profile["player"]
    arguments = "forget", inn, "--player", player, "--database", url
    with another_reader(url), pytest.raises(offbook.OffbookError, match="files still hold"):
        command(*arguments)
    command(*arguments)
    assert b"zebra" not in on_disk(url)


@pytest.mark.parametrize("has_folder", [True, False], ids=["folder", "built story"])
def test_other_scenes_lose_what_a_character_repeated_and_play_on(serve, url, inn, has_folder):
    client = serve(offbook.load(inn), folder=inn if has_folder else None)
    host = play(client)
    command("recordings", inn, "--database", url, "-o", inn / "logs/a.jsonl")
    client.server.story = offbook.load(inn)
    guest, path = ask_alone(client), start(client)
    call = {"say": "any rooms?", "key": "1", "why": True}
    assert LINE in client.post(path, json=call, headers=AUTHOR).text and LINE in guest.heard
    assert ok(host.send("DELETE", "profile")) == 1
    assert "zebra" not in stored(client.server.database) and b"zebra" not in on_disk(url)
    assert "zebra" not in client.get(f"{path}/log").text
    assert "zebra" not in str(ok(client.post(path, json=call, headers=AUTHOR)))
    guest.cursor = ""
    assert {*guest.heard} == {"any rooms?", "…"}
    guest.move(say="thanks")
    ok(client.post(path, json={"say": "thanks"}))


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("asker", ["player", "command"])
def test_a_running_server_stops_saying_their_lines(serve, url, inn, asker):
    host = play(serve(offbook.load(inn)))
    command("recordings", inn, "--database", url, "-o", inn / "logs/a.jsonl")
    with served(inn, url) as (_, port), httpx.Client(base_url=f"http://127.0.0.1:{port}") as client:
        client.timeout, host.client = 60, client

        def says_it():
            return LINE in client.post(start(client), json={"say": "any rooms?"}).text

        assert says_it()
        if asker == "player":
            ok(host.send("DELETE", "profile"))
            assert not says_it()
        else:
            command("forget", inn, "--player", host.profile["player"], "--database", url)
            soon(lambda: not says_it())


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_a_mistake_in_the_settings_neither_stops_a_player_nor_reaches_them(serve, url, inn):
    host = play(client := serve(offbook.load(inn), folder=inn))
    command("recordings", inn, "--database", url, "-o", log := inn / "logs/a.jsonl")
    (inn / "offbook.toml").write_text(INN + "murderer = the vicar\n")
    assert ok(host.send("DELETE", "profile")) == 1
    assert not log.exists() and not client.server.recordings.games()
