import asyncio
import os
import shutil
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from benchmarks.serving import served, survive_kills
from offbook import OffbookError
from offbook.server import tables
from offbook.server.database import Database
from offbook.server.location import default_database, default_file
from tests.server.clients import AUTHOR, Person, ok, refused, start, typed

FIXTURE = Path(__file__).parents[1] / "fixtures" / "server-v1.sqlite"


def test_migrations_give_the_tables(url):
    with closing(Database(url)) as database, database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_database_of_the_first_format_goes_on(url, serve, tmp_path):
    shutil.copy(FIXTURE, tmp_path / "old.sqlite")
    with closing(Database(f"sqlite:///{tmp_path}/old.sqlite")) as old, old.reading() as source:
        with closing(Database(url)) as new, new.writing() as target:
            for table in tables.metadata.sorted_tables:
                if rows := source.execute(table.select()).mappings().all():
                    target.execute(table.insert(), [*map(dict, rows)])
        path = "/scenes/" + source.scalar(sa.text("SELECT id FROM scenes WHERE NOT is_game"))
    client = serve()
    retried = ok(client.post(path, json={"say": "a beer, please", "key": "first"}))
    assert "Beer" in [row.get("object") for row in retried["events"]]
    ok(client.post(path, json={"say": "thanks"}))
    assert typed(client, path) == ["a beer, please", "thanks"]
    (game,) = ok(client.get("/games", headers=AUTHOR))
    assert game["is_complete"] and game["is_paired"]
    returning = Person(client)
    returning.key = "the key of the fixture's customer"
    assert returning.profile["ratings"] == {"humour": 5}


def test_a_newer_database_is_left_alone(url):
    with closing(Database(url)) as database, database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(OffbookError, match="newer-database"):
        Database(url)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("play.sqlite", "not a database's URL"),
        ("sqlite://", "only a SQLite file"),
        ("mysql://localhost/x", "only a SQLite file"),
        ("sqlite:///{}/notes.txt/play.sqlite", "cannot make the database's folder"),
        ("sqlite:///{}/notes.txt", "not a database"),
        ("postgresql://me:hunter2@/x?host={}", "cannot open"),
    ],
)
def test_a_bad_url_names_its_cause(given, expected, tmp_path):
    (tmp_path / "notes.txt").write_text("not a database " * 99)
    with pytest.raises(OffbookError, match=expected) as caught:
        Database(given.format(tmp_path))
    assert "hunter2" not in str(caught.value)


def test_a_missing_folder_is_made(tmp_path):
    Database(f"sqlite:///{tmp_path}/new/data/play.sqlite").close()
    assert (tmp_path / "new/data/play.sqlite").exists()


def test_only_a_folder_keeps_its_database_beside_it(tmp_path):
    (folder := tmp_path / "100%25 a?story").mkdir()
    (single := tmp_path / "one.rules").touch()
    for story in (folder, single, "dinner"):
        Database(default_database(story)).close()
        assert default_file(story).exists()
    assert sorted(tmp_path.iterdir()) == [folder, single]
    assert (folder / ".offbook" / ".gitignore").read_text() == "*\n"


def test_no_answered_call_is_lost_or_doubled_by_a_kill(url):
    tally = asyncio.run(survive_kills(url, kills=2, callers=4))
    assert tally["answered"] >= 8
    assert tally["lost"] == tally["applied twice"] == tally["scenes that differ from a replay"] == 0


def check_a_full_disk(client, fill, free):
    path, answered = start(client), []
    fill()
    for number in range(200):
        call = {"say": f"hello {number}", "key": str(number)}
        if (response := client.post(path, json=call)).status_code != 200:
            break
        answered.append(call["say"])
    assert refused(response) == refused(client.get("/health")) == (507, "disk-full")
    assert typed(client, path) == answered
    free()
    ok(client.get("/health"))
    ok(client.post(path, json=call))
    assert typed(client, path) == [*answered, call["say"]]


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_a_file_that_cannot_grow_loses_nothing(url):
    import resource

    with served("restaurant", url) as (process, port):

        def limit(size):
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client:
            check_a_full_disk(client, lambda: limit(300_000), lambda: limit(resource.RLIM_INFINITY))


@pytest.mark.parametrize("url", ["postgres"], indirect=True)
def test_postgresql_saying_that_its_disk_is_full_loses_nothing(serve):
    client = serve()

    def execute(statement):
        with client.server.database.writing() as connection:
            connection.exec_driver_sql(statement)

    fill = """
        CREATE FUNCTION no_room() RETURNS trigger AS 'BEGIN RAISE disk_full; END' LANGUAGE plpgsql;
        CREATE TRIGGER no_room BEFORE INSERT OR UPDATE ON scenes EXECUTE FUNCTION no_room()"""
    check_a_full_disk(
        client, lambda: execute(fill), lambda: execute("DROP FUNCTION no_room CASCADE")
    )


@pytest.mark.parametrize("url", ["postgres"], indirect=True)
def test_the_first_call_after_postgresql_has_ended_every_connection_is_answered(
    serve, url, monkeypatch
):
    monkeypatch.setenv("PGAPPNAME", name := f"test-{os.getpid()}")
    path = start(client := serve())
    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        end = """SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity
            WHERE application_name = :name AND pid <> pg_backend_pid()"""  # as a restart does
        assert connection.scalar(sa.text(end), {"name": name})
    ok(client.post(path, json={"say": "hello"}))
    assert typed(client, path) == ["hello"]


def test_sqlite_asks_macos_to_empty_the_drives_cache(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/a.sqlite")) as database, database.reading() as own:
        assert own.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
