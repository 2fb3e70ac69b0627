"""A ban or a rewording covers a line's twins."""

import json
import re

import pytest

import offbook
from offbook.censor.censor import line_id
from tests.story.test_privacy import stored
from tests.story.test_review import command

HELP = ["how can I help", "How can I help?", "HOW can i help!!", "How, can I help…"]
NEAR = "how can I help you"
GREETINGS = [["a: hello", f"b: {line}", "a: bye"] for line in [HELP[0], *HELP, NEAR]] * 3
DISHES = ["Soup", "Stew", "Pie"]
TALK = [[f"a: {dish} please", f"b: here is your {dish.lower()}"] for dish in DISHES] * 4
SERVED = [
    [f"a: {dish} please", f"b serve {dish}", f"b: Here is your {dish.lower()}."] for dish in DISHES
] * 4


def listed(folder, *options):
    rows = command("review", folder, "--json", "--role", "b", *options).splitlines()
    return [json.loads(row) for row in rows]


def sayable(folder, word):
    built = offbook.load(folder).built
    memory, templates = built.memory, built.repertory.templates if built.repertory else []
    lines = {*(each.text for each in templates), *memory.traces.lines}
    return {line for line in lines if word in line.lower()}


@pytest.fixture
def add(write_games, tmp_path):
    def add(games, method="thread"):
        log = write_games(games, f"{len([*tmp_path.iterdir()])}.jsonl")
        command("add", tmp_path / "story", log)
        (tmp_path / "story" / "offbook.toml").write_text(f'method = "{method}"')
        return tmp_path / "story"

    return add


@pytest.mark.parametrize("method", ["thread", "paper"])
def test_a_ban_covers_any_punctuation_and_case(add, method):
    folder = add(GREETINGS, method)
    command("review", folder, "--ban", line_id("b", HELP[1]))
    add([["a: hi", "b: how can I help...?"]] * 3, method)
    assert sayable(folder, "help") == {NEAR}
    command("review", folder, "--reset", line_id("b", HELP[0]))
    assert "How can I help?" in sayable(folder, "help")


def test_a_rewording_covers_them_too(add):
    folder = add(GREETINGS)
    command("review", folder, "--reword", line_id("b", HELP[0]), "Need help?")
    assert sayable(folder, "help") == {"Need help?", NEAR}


def test_twins_are_one_line_and_near_ones_are_offered(add):
    folder = add(GREETINGS)
    first, second = listed(folder)
    assert (first["text"], first["uses"], {*first["twins"]}) == (HELP[0], 15, {*HELP[1:]})
    assert listed(folder, "--near", first["id"]) == [second]
    assert second["id"] in command("review", folder, "--ban", first["id"])


def test_asking_goes_on_to_the_near_lines(add):
    folder = add([*GREETINGS, *[["a: hi", "b: sit down"]] * 6])
    command("review", folder, "-i", "--role", "b", typed="b\nb\nq\n")
    assert (sayable(folder, "help"), sayable(folder, "sit")) == (set(), {"sit down"})


@pytest.mark.parametrize("is_old_lock", [False, True])
def test_a_ban_holds_when_more_logs_give_the_line_a_slot(add, is_old_lock):
    folder, id_ = add(TALK), line_id("b", "here is your soup")
    if is_old_lock:
        (folder / "lines.lock").write_text(f"format = 1\n[learned.{id_}]\nban = true\n")
    else:
        command("review", folder, "--ban", id_)
    assert sayable(folder, "here") == {"here is your stew", "here is your pie"}
    add(SERVED)
    assert sayable(folder, "here") == set()


def test_a_ban_holds_when_the_line_loses_its_slot(add):
    folder = add(SERVED)
    (line,) = listed(folder)
    assert line["text"] == "Here is your {thing}."
    command("review", folder, "--ban", line["id"])
    next((folder / "logs").iterdir()).unlink()
    add(TALK)
    assert sayable(folder, "here") == set()


def test_a_rewording_keeps_its_slot_for_twins(add):
    folder = add([*SERVED, *([*game[:2], game[2].replace(".", "!")] for game in SERVED)])
    command("review", folder, "--reword", listed(folder)[0]["id"], "One {thing}, here.")
    assert sayable(folder, "here") == {"One {thing}, here."}


def test_an_earlier_approval_of_a_twin_keeps_its_force(add):
    folder = add(GREETINGS)
    banned, approved = (line_id("b", each) for each in HELP[:2])
    lock = f"format = 1\n[learned.{banned}]\nban = true\n[learned.{approved}]\napprove = true\n"
    (folder / "lines.lock").write_text(lock)
    assert sayable(folder, "help") == {HELP[1], NEAR}


def test_a_ban_is_for_one_role_and_quotes_nothing(add):
    folder = add([["a: good day", "b: Good day!"]] * 3)
    command("review", folder, "--ban", line_id("b", "Good day!"))
    assert sayable(folder, "good") == {"good day"}
    assert "good" not in (folder / "lines.lock").read_text().lower()


@pytest.mark.parametrize("method", ["thread", "paper"])
def test_a_banned_line_is_in_no_built_story_and_no_export(add, method, tmp_path):
    line = "the king is not really dead"
    games = [["a: any news", f"b: {each}"] for each in (line, f"{line}!", "it may rain")] * 3
    folder = add(games, method)
    command("review", folder, "--ban", line_id("b", line))
    command("export", folder, "--to", "csv", "-o", sheet := tmp_path / "lines.csv")
    content = (
        stored(offbook.Story(offbook.load(folder).built.by_words()), tmp_path).decode(
            errors="ignore"
        )
        + sheet.read_text()
    )
    assert "it may rain" in content
    assert not re.search(r"\b(king|really dead)\b", content)
