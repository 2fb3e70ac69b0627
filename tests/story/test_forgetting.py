"""`forget` takes a player's words from every file of a story, or says where they are left."""

import json

import pytest

import offbook
from offbook import OffbookError
from offbook.logs.read import read_sessions
from offbook.logs.write import write_log
from tests.server.clients import command

HEADER = "session,kind,role,text,player,generated\n"
JANE = "1,say,guest,any rooms?,bob,\n1,say,host,ask for Quill by the zebra crossing,jane,\n"
OTHERS = "2,say,guest,any rooms?,ann,\n2,say,host,only the attic,tom,\n"
ECHO = "3,say,guest,hello?,ann,\n3,say,host,ask for Quill by the zebra crossing,,true\n"
SETTINGS = 'player = "guest"\ntrust_logs = true\n'


@pytest.fixture
def story(tmp_path):
    (folder := tmp_path / "inn" / "logs").mkdir(parents=True)
    (folder / "a.csv").write_text(HEADER + JANE + OTHERS)
    (folder.parent / "offbook.toml").write_text(SETTINGS)
    return folder.parent


def holding(folder, word):
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.name for path in files if word.encode() in path.read_bytes())


def forget(story, player="jane"):
    return command("forget", story, "--player", player)


def test_translations_lose_their_lines_and_keep_all_others(story):
    for name in ("fr.csv", "de.po"):
        command("export", story, "--to", name[3:], "-o", story / "locales" / name)
    sheet = story / "locales/fr.csv"
    kept = [line for line in sheet.read_bytes().splitlines() if b"zebra" not in line]
    assert b'of the kind ""ask for quill' in sheet.read_bytes()  # the context of "only the attic"
    assert holding(story, "zebra") == ["a.csv", "de.po", "fr.csv"]
    forget(story)
    assert holding(story, "zebra") == []
    assert holding(story, "only the attic") == ["a.csv", "de.po", "fr.csv"]
    assert [line for line in sheet.read_bytes().splitlines() if b"attic" not in line] == kept
    assert offbook.load(story).locales == ["de", "fr"]


def test_a_translation_that_cannot_be_read_is_named(story):
    command("export", story, "--to", "csv", "-o", sheet := story / "locales/fr.csv")
    sheet.write_bytes(sheet.read_bytes() + b'"\xff')
    with pytest.raises(OffbookError, match=r"(?s)not-all-deleted.*fr\.csv.*on these lines"):
        forget(story)
    assert holding(story, "zebra") == ["fr.csv"]


@pytest.mark.parametrize("name", ["b.csv", "b.jsonl.gz", "b.parquet"])
def test_a_character_who_repeated_them_in_another_game_loses_that_line(story, name):
    (source := story.parent / "b.csv").write_text(
        HEADER + ECHO + "3,say,host,only the attic,,true\n"
    )
    write_log(story / "logs" / name, next(read_sessions([source])).events)
    assert "Removed 1" in forget(story)
    (left,) = read_sessions([story / "logs" / name])
    assert [row.text for row in left.events] == ["hello?", "only the attic"]


def test_a_line_that_somebody_else_typed_too_stays(story):
    (story / "logs/b.csv").write_text(text := HEADER + ECHO + JANE.replace("jane", "tom"))
    forget(story)
    assert (story / "logs/b.csv").read_text() == text


def test_an_id_is_the_same_in_any_case(story):
    (story / "logs/b.csv").write_text(HEADER + JANE.replace("jane", "JANE"))
    assert "Removed 2" in forget(story, "Jane")
    assert holding(story, "zebra") == []


@pytest.mark.parametrize("rest", ["", OTHERS], ids=["only theirs", "with others"])
def test_a_linked_log_outside_the_story_is_left_as_it_is_and_named(story, tmp_path, rest):
    (outside := tmp_path / "archive.csv").write_text(text := HEADER + JANE + rest)
    (story / "logs/b.csv").symlink_to(outside)
    assert "archive.csv" in forget(story).replace("\n", "")
    assert outside.read_text() == text
    assert holding(story, "zebra") == []
    assert len([*read_sessions([story / "logs"])]) == 1 + bool(rest)


def test_a_linked_folder_outside_the_story_is_left_as_it_is_and_named(story, tmp_path):
    (outside := tmp_path / "archive").mkdir()
    (outside / "b.csv").write_text(HEADER + JANE)
    (story / "logs/old").symlink_to(outside)
    with pytest.raises(OffbookError, match=r"(?s)not-all-deleted.*b\.csv"):
        forget(story)
    assert (outside / "b.csv").read_text() == HEADER + JANE
    assert (story / "logs/a.csv").read_text() == HEADER + OTHERS


@pytest.mark.parametrize("mistake", ["titel = 3", "title = = ["])
def test_a_mistake_in_the_settings_stops_nothing(story, mistake):
    (story / "offbook.toml").write_text(f'{mistake}\n[columns]\nplayer = "who"\n')
    (story / "logs/a.csv").write_text(HEADER.replace("player", "who") + JANE + OTHERS)
    assert "Removed 1" in forget(story)
    assert holding(story, "zebra") == [] and holding(story, "attic") == ["a.csv"]


def test_a_broken_log_holds_up_no_other_and_is_named_if_it_may_be_theirs(story):
    (story / "logs/0.jsonl").write_text(json.dumps({"player": "jane"})[:-1])
    (story / "logs/1.jsonl").write_text("{")
    with pytest.raises(OffbookError, match=r"(?s)not-all-deleted.*0\.jsonl") as raised:
        forget(story)
    assert "1.jsonl" not in str(raised.value)
    assert holding(story, "zebra") == []


def test_backups_and_exports_in_the_folder_are_named(story):
    (story / "logs/a.csv.bak").write_text(HEADER + JANE)
    (story / "others.csv").write_text(HEADER + OTHERS)
    command("export", story, "--to", "csv", "-o", story / "voice.csv")
    said = "".join(forget(story).split())
    assert "a.csv.bak" in said and "voice.csv" in said and "others.csv" not in said
