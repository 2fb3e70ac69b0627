import shutil

import pytest

from offbook.loading import EXAMPLES

SCRIPT = "beats/door.beats"
GOOD = "== door\nAda: Hello.\n...\n-> end\n"


def errors_in(editor, name, code):
    found = editor.marks(name, lambda found: code in dict(found))
    return [each for each in found if each[0] != "no-reaction"]


def test_all_of_an_unsaved_scripts_mistakes_are_marked_and_then_cleared(editor):
    editor.write({SCRIPT: GOOD})
    editor.type(SCRIPT, "== door\r\nAda: 🍺 cafe\u0301 [if a && b]\r\non Agre\r\n    -> dor\r\n")
    assert editor.marks(SCRIPT) == [
        ("bad-condition", "&&"),
        ("unknown-act", "Agre"),
        ("unknown-beat-or-step", "-> dor"),
    ]
    assert 'Did you mean "door"?' in editor.published[editor.folder / SCRIPT].diagnostics[2].message
    editor.type(SCRIPT, GOOD)
    assert {code for code, _ in editor.marks(SCRIPT)} <= {"no-reaction"}


def test_checks_warnings_come_from_reading_and_then_from_play(editor):
    editor.type(SCRIPT, f"{GOOD}== attic [if luck > 1]\nAda: Dusty.\n")
    heading = "== attic [if luck > 1]"
    found = errors_in(editor, SCRIPT, "never-reached")
    assert found == [("never-set", heading), ("never-reached", heading)]
    assert {x.severity for x in editor.published[editor.folder / SCRIPT].diagnostics} == {2}


@pytest.mark.parametrize(
    ("name", "old", "new", "mark"),
    [
        ("rules/market.rules", "?what:@smelly", "@smely", ("unknown-word-list", "@smely")),
        ("lore/hilda.md", "@needs key", "@needs kye", ("unknown-token", "@needs kye")),
        ("quests.toml", '["key"]', '["kye"]', ("unknown-token", "kye")),
        ("offbook.toml", "player =", "playr =", ("bad-setting", "playr")),
    ],
)
def test_each_kind_of_file_is_checked_and_nothing_is_written(market, name, old, new, mark):
    def files():
        return {path: path.stat().st_mtime_ns for path in market.folder.rglob("*")}

    before = files()
    market.type(name, market.text(name).replace(old, new))
    assert market.marks(name) == [mark]
    market.close(name)
    market.type(name)
    assert mark not in market.marks(name, lambda found: mark not in found)
    assert files() == before


def test_a_world_is_checked(editor):
    editor.type("world.toml", '[verbs.take]\nwhen = "1 +* 2"\n[verbs.drop]\nobjects = ["Ky"]\n')
    assert editor.marks("world.toml") == [("bad-condition", "*"), ("unknown-type", "Ky")]


def test_a_change_on_disk_marks_a_file_that_is_not_open(editor):
    editor.write({SCRIPT: GOOD, "beats/more.beats": "on Greet\n    -> door\n"})
    editor.type(SCRIPT)
    editor.marks(SCRIPT)
    editor.write({"beats/more.beats": "on Greet\n    -> gate\n"})
    assert editor.marks("beats/more.beats", bool) == [("unknown-beat-or-step", "-> gate")]
    editor.close(SCRIPT)
    assert editor.marks("beats/more.beats", lambda found: not found) == []


def test_a_script_is_a_story_by_itself(editor):
    editor.write({"other.beats": "== gate\n"})
    editor.type("door.beats", "== door\nAda: Hello.\n-> gate\n")
    assert editor.marks("door.beats") == [("unknown-beat-or-step", "-> gate")]


def test_rules_may_include_a_file_from_outside_the_story(editor):
    editor.write({"../shared.rules": "(defrule a (template (toc ale)) => (assert (DAThirst)))"})
    editor.write({"rules/own.rules": '(include "../../shared.rules")'})
    editor.type(SCRIPT, "on Thirst\n    Ada: Here.\non Thirsty\n    Ada: There.\n")
    assert editor.marks(SCRIPT) == [("unknown-act", "Thirsty")]
    assert editor.definitions(SCRIPT, "on Th‸irst") == [("shared.rules", 1, "DAThirst")]


def test_a_story_with_logs_is_checked_against_their_roles(editor):
    shutil.copytree(EXAMPLES / "starter", editor.folder, dirs_exist_ok=True)
    editor.type(SCRIPT, "== attic\nNobody: Dusty.\n")
    assert editor.marks(SCRIPT) == [("unknown-character", "Nobody")]


def test_a_long_script_is_checked_and_followed(editor):
    beats = (f"== b{n}\nAda: Line {n}.\n...\n-> b{n + 1}\n" for n in range(1500))
    editor.type(SCRIPT, "".join(beats))
    assert editor.definitions(SCRIPT, "-> b7‸\n") == [("door.beats", 29, "b7")]
    assert editor.marks(SCRIPT) == [("unknown-beat-or-step", "-> b1500")]


def test_other_files_are_left_alone(editor):
    editor.type("README.md", "@needs nothing")
    assert editor.definitions("README.md", "noth‸ing") == []
