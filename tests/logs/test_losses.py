"""No reader takes a scrap of a file for the whole."""

import json

import pytest

from offbook import OffbookError
from offbook.logs.read import read_sessions

TALK = [("jane", "hello"), ("omar", "good evening"), ("jane", "note: a table"), ("omar", "here")]


def laid_out(form, talk=TALK):
    return "".join(form.format(who=who, text=text) for who, text in talk)


def chat(*messages):
    return json.dumps({"messages": list(messages)})


HELLO = {"role": "user", "content": "hello"}
LOSSES = {
    "copied.txt": laid_out("{who} — Today at 11:00 PM\n{text}\n"),
    "whatsapp.txt": "Chat: inn\n" + laid_out("13/03/2026, 23:00 - {who}: {text}\n"),
    "dashes.txt": laid_out("{who} - hello\n") * 3 + "Note: the end\n",
    "system.jsonl": chat(*[HELLO, {"role": "system", "content": "which town?"}] * 3),
    "parts.jsonl": chat(HELLO, *[{"role": "host", "content": [{"body": "hi"}]}] * 3),
    "beside.csv": "session,kind,role,text,message\n1,say,a,hi,\n1,say,b,,hello\n1,say,a,,bye\n",
}


@pytest.mark.parametrize("name", LOSSES)
def test_a_file_that_would_be_mostly_lost_is_refused(tmp_path, name):
    (tmp_path / name).write_text(LOSSES[name], encoding="utf-8")
    with pytest.raises(OffbookError) as raised:
        list(read_sessions(tmp_path / name))
    assert raised.value.code == "mostly-unread"


def test_an_export_beside_other_logs_is_not_taken_for_notes(tmp_path, run):
    (tmp_path / "a.csv").write_text("session,role,text\n1,a,hi\n")
    (tmp_path / "export.txt").write_text(LOSSES["whatsapp.txt"])
    done = run("learn", tmp_path, "-o", tmp_path / "story.offbook")
    assert done.returncode
    assert "export.txt:2" in done.stderr.replace("\n", "")


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("title.txt", "Playtest 3\nMarch\nRoom 2\nguest: hi\nhost: hello\n", 2),
        ("speech.txt", "guest: hi\nhost: we have\nsoup\nstew\nale\nwine\ntea\nmilk\n", 2),
        ("times.txt", "[23:00] guest: hi\n[23:01] host: we open\n[23:05] guest: good\n", 3),
        ("prompt.jsonl", chat(*[{"role": "system", "content": "Be kind."}] * 3, HELLO), 1),
    ],
)
def test_titles_long_speeches_and_prompts_are_no_loss(tmp_path, name, text, rows):
    (tmp_path / name).write_text(text)
    assert [len(each.events) for each in read_sessions(tmp_path / name)] == [rows]
