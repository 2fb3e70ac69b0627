import json
import shlex
import shutil

import duckdb
import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

import offbook
from offbook.cli import application
from offbook.logs.read import read_sessions
from offbook.logs.write import write_log

GAMES = (
    [["a: hello", "b: good day"]] * 4
    + [["a: hello"]] * 2
    + [["a: bye", "b: you stupid idiot"]] * 5
    + [["a: hello", "a: who is it", "b: it is Zanzibar"]]
)


def command(*arguments, typed=None):
    result = CliRunner().invoke(
        application(arguments[0]), list(map(str, arguments)), input=typed, catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.stdout


def listed(folder, *options):
    return {
        row["text"]: row
        for row in map(json.loads, command("review", folder, "--json", *options).splitlines())
    }


def sayable(folder):
    built = offbook.load(folder).built
    return {*(each.text for each in built.repertory.templates), *built.memory.traces.lines}


@pytest.fixture
def folder(write_games, tmp_path):
    command("add", tmp_path / "story", write_games(GAMES))
    return tmp_path / "story"


def test_abuse_and_rare_lines_are_withheld_and_listed_only_on_request(folder):
    assert list(listed(folder)) == ["hello", "bye", "good day"]
    assert sayable(folder) == {"hello", "bye", "good day"}
    withheld = listed(folder, "--withheld", "--role", "b")
    assert [(text, row["status"]) for text, row in withheld.items()] == [
        ("you stupid idiot", "abuse"),
        ("it is Zanzibar", "rare"),
    ]


def test_decisions_last_across_relearning(folder, write_games):
    ids = {text: row["id"] for text, row in (listed(folder) | listed(folder, "--withheld")).items()}
    (folder / "lines.lock").write_text("format = 1\n# my own note\n")
    command("review", folder, "--approve", ids["it is Zanzibar"], "--ban", ids["bye"])
    command("review", folder, "--reword", ids["good day"], "Hm.")
    command("review", folder, "--reword", ids["good day"], 'Well "met"!')
    command("add", folder, write_games([["a: bye", "b: Good  Day"]] * 3, "more.csv"))
    assert sayable(folder) == {"hello", 'Well "met"!', "it is Zanzibar"}
    assert "# my own note" in (folder / "lines.lock").read_text()
    command("review", folder, "--reset", ids["bye"])
    assert listed(folder)["bye"]["status"] == "said"


def test_approved_only(folder):
    (folder / "offbook.toml").write_text("approved_only = true")
    command("review", folder, "-i", "--role", "b", typed="a\n")
    assert sayable(folder) == {"good day"}


def test_a_rewording_cannot_have_a_slot_that_the_line_lacks(folder):
    with pytest.raises(offbook.OffbookError, match='no slot named "price"'):
        command("review", folder, "--reword", listed(folder)["hello"]["id"], "{price}!")


def test_a_rewording_does_not_lift_a_ban(folder):
    id_ = listed(folder)["bye"]["id"]
    with pytest.raises(offbook.OffbookError, match="two decisions"):
        command("review", folder, "--ban", id_, "--reword", id_, "Farewell.")
    command("review", folder, "--ban", id_)
    with pytest.raises(offbook.OffbookError, match="banned-line"):
        command("review", folder, "--reword", id_, "Farewell.")
    assert listed(folder)["bye"]["status"] == "banned"


@pytest.mark.parametrize("option", ["--reset", "--approve", "--ban"])
def test_a_rewording_that_goes_is_printed_with_the_way_back(folder, option):
    id_, say = listed(folder)["bye"]["id"], "Don't [be] a stranger" + ", now" * 30
    command("review", folder, "--reword", id_, say)
    way = command("review", folder, option, id_).partition("back: ")[2].splitlines()[0]
    command("review", folder, "--reset", id_)
    command("review", folder, *shlex.split(way))
    assert listed(folder)["bye"]["says"] == say


def test_a_refused_rewording_is_asked_for_again(folder):
    said = command("review", folder, "-i", "--role", "b", typed="r\nHi {nam}\nr\nHi there\n")
    assert "[Hi {nam}]" in said
    assert listed(folder)["good day"]["says"] == "Hi there"


def test_an_author_labels_and_merges_kinds(folder):
    (folder / "offbook.toml").write_text('[kinds]\ncourtesy = ["hello", "bye"]')
    assert {row["kind"] for row in listed(folder, "--role", "a").values()} == {"courtesy"}


def test_written_rules_count_as_evidence(write_games, tmp_path):
    games = [["a: howdy", "b: welcome"], ["a: farewell", "b: come again"]] * 6
    command("add", tmp_path / "story", write_games(games))
    (tmp_path / "story" / "rules").mkdir()
    (tmp_path / "story" / "rules" / "a.rules").write_text(
        "(defrule hi (template (howdy | ahoy)) => (assert (DAHi)))"
        "(defrule bye (template (farewell | adieu)) => (assert (DABye)))"
    )
    story = offbook.load(tmp_path / "story")
    assert [story.start("a").say(line).events[0].text for line in ("ahoy", "adieu")] == [
        "welcome",
        "come again",
    ]


def test_the_same_log_is_added_once(folder, tmp_path):
    shutil.copy(tmp_path / "games.jsonl", tmp_path / "copy.jsonl")
    assert "already" in command("add", folder, tmp_path / "copy.jsonl")


@pytest.mark.parametrize("name", ["log.jsonl.gz", "log.csv", "log.parquet"])
def test_forgetting_a_player_removes_their_sessions_and_nothing_else(write_games, tmp_path, name):
    sessions = list(read_sessions([write_games([["a: two\nlines", "b: sure"]] * 3)]))
    rows = [
        replace(row, player=f"{row.role}-{each.id}") for each in sessions for row in each.events
    ]
    log = tmp_path / "story" / "logs" / name
    write_log(log, rows)
    assert "sure" in sayable(tmp_path / "story")
    assert "Removed 1 sessions" in command("forget", tmp_path / "story", "--player", "a-g1")
    assert [row for each in read_sessions([log]) for row in each.events] == rows[:2] + rows[4:]
    assert not sayable(tmp_path / "story")


def test_forgetting_keeps_columns_that_offbook_does_not_read(tmp_path):
    (logs := tmp_path / "logs").mkdir()
    rows = "('1', 'say', 'a', 'hi', 'p', 7), ('2', 'say', 'a', 'yo', 'q', 8)"
    table = f"FROM (VALUES {rows}) t(session, kind, role, text, player, build)"
    duckdb.sql(table).write_parquet(str(logs / "log.parquet"))
    command("forget", tmp_path, "--player", "p")
    assert duckdb.read_parquet(str(logs / "log.parquet")).fetchall() == [
        ("2", "say", "a", "yo", "q", 8)
    ]


def test_a_growing_log_adds_only_its_new_sessions(write_games, tmp_path):
    for size in (10, 12, 14):
        command("add", tmp_path / "story", write_games([*GAMES[-1:], *GAMES[:1] * (size - 1)]))
    assert offbook.load(tmp_path / "story").built.learned.sessions == 14


def test_a_forgotten_player_stays_out_of_the_logs_and_the_lock(write_games, tmp_path):
    sessions = read_sessions([write_games([*GAMES[-1:], *GAMES[:3]])])
    write_log(
        tmp_path / "log.csv",
        [replace(row, player=each.id) for each in sessions for row in each.events],
    )
    folder = tmp_path / "story"
    command("add", folder, tmp_path / "log.csv")
    command("review", folder, "--approve", listed(folder, "--withheld")["it is Zanzibar"]["id"])
    command("forget", folder, "--player", "g0")
    command("add", folder, tmp_path / "log.csv")
    assert not any("Zanzibar" in each.read_text() for each in folder.rglob("*.*"))
