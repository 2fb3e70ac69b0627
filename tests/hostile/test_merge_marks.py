import pytest

import offbook
from offbook.authoring.source import Source
from offbook.authoring.transcripts import read_transcript
from offbook.logs.read import read_sessions
from offbook.studio.drafts import Drafts

FILES = {
    "offbook.toml": ("", 'title = "Inn"\n'),
    "world.toml": ("", "# a world\n"),
    "beats/a.beats": ("== door\n", "Ann: Hello.\n"),
    "beats.lock": ("", "format = 1\n"),
    "rules/a.rules": ("", "(include standard)\n"),
    "lore/ann.md": ("", "Ann keeps bees.\n"),
    "lines.lock": ("", "format = 1\n"),
    "examples.csv": ("text,act\n", "a beer please,Order\n"),
    "locales/fr.csv": ('id,translation\na,"Un\n', 'deux"\n'),
    "locales/fr.po": ("", 'msgid ""\nmsgstr ""\n'),
    "logs/a.csv": ("session,role,text\n", "1,ann,hello\n"),
    "logs/a.jsonl": ("", '{"session": "1", "role": "ann", "text": "hello"}\n'),
    "logs/a.txt": ("Ann: hi\nBo: hi\nAnn: well\nBo: yes\n", "Ann: hello\n"),
}


def clashing(side):
    return f"<<<<<<< HEAD\n{side}=======\n{side}>>>>>>> theirs\n"


@pytest.mark.parametrize("name", FILES)
def test_merge_marks_in_any_file_are_named(tmp_path, name):
    above, side = FILES[name]
    files = {"offbook.toml": "encoder = false", "beats/a.beats": "== door\nAnn: Hello.\n"}
    files |= {"lore/ann.md": "Ann keeps bees."} if name == "lines.lock" else {}
    for each, text in (files | {name: above + clashing(side)}).items():
        (tmp_path / each).parent.mkdir(exist_ok=True)
        (tmp_path / each).write_text(text)
    with pytest.raises(offbook.OffbookError, match=r"merge-marks.*<<<<<<<") as caught:
        offbook.load(tmp_path)
    place = caught.value.diagnostic.place
    assert (place.file, place.line) == (str(tmp_path / name), above.count("\n") + 1)


def test_one_mark_that_was_left_behind_is_named(tmp_path):
    (path := tmp_path / "a.transcript").write_text("> hello\nAnn: Hello.\n>>>>>>> theirs\n")
    with pytest.raises(offbook.OffbookError, match=r":3: error\[merge-marks\]"):
        read_transcript(path)


def test_a_players_line_may_look_like_a_mark(tmp_path):
    (path := tmp_path / "a.csv").write_text('session,role,text\n1,ann,"look\n<<<<<<< HEAD\n"\n')
    assert "<<<<<<< HEAD" in next(read_sessions(path)).events[0].text


def test_the_studio_opens_a_file_with_marks_to_be_mended(tmp_path):
    (path := tmp_path / "a.beats").write_text(text := clashing("Ann: Hello.\n"))
    assert Drafts(Source.of(path)).current("a.beats").text == text
