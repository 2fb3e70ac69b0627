"""`add` and `forget` with other people's logs, and when they are stopped midway."""

import json
import signal
import subprocess
import sys

import pytest

import offbook
from offbook.authoring import story_logs
from offbook.authoring.forgetting import forget_everywhere
from offbook.authoring.listing import lines_in_logs
from offbook.authoring.upkeep import add_logs
from offbook.build.decisions import record_decision
from offbook.censor.censor import Decision
from offbook.errors import OffbookError
from offbook.logs.read import read_sessions

THEIRS = 'Playtest\r\nchat;who;said;user;notes\r\n1;a;"two\r\nlines";p;x\r\n2;a;yo;q;y\r\n'
COLUMNS = {"session": "chat", "role": "who", "text": "said", "player": "user"}
CHATS = [{"player": p, "messages": [{"role": "a", "content": f"I am {p}"}] * 2} for p in "pqp"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "story" / "logs").mkdir(parents=True)
    return tmp_path / "story"


def written(path, text):
    path.write_bytes(text.encode())
    return path


def lines(folder):
    return [row.text for each in read_sessions([folder / "logs"]) for row in each.events]


def forget_player(folder, player):
    (done := forget_everywhere(folder, player)).check()
    return done.sessions


def log(player, rows=1):
    return "session,kind,role,text,player\n" + f"1,say,a,I am {player},{player}\n" * rows


def test_a_log_added_with_a_mapping_is_readable_without_it(folder, tmp_path):
    source = written(tmp_path / "theirs.csv", THEIRS)
    assert add_logs(folder, [source], COLUMNS) == {folder / "logs" / "theirs.jsonl": 2}
    assert add_logs(folder, [source], COLUMNS) == {}
    assert lines(folder) == ["two\nlines", "yo"]


def test_a_story_with_a_mapping_keeps_logs_as_they_are(folder, tmp_path):
    written(
        folder / "offbook.toml",
        "[columns]\n" + "".join(f'{k} = "{v}"\n' for k, v in COLUMNS.items()),
    )
    [copy] = add_logs(folder, [written(tmp_path / "theirs.csv", THEIRS)])
    assert copy.read_bytes() == THEIRS.encode()
    assert offbook.load(folder).built.learned.sessions == 2
    assert forget_player(folder, "p") == 1
    assert copy.read_bytes() == b"Playtest\r\nchat;who;said;user;notes\r\n2;a;yo;q;y\r\n"


def test_a_mapping_written_backwards_is_refused_at_its_line(folder):
    written(folder / "offbook.toml", '[columns]\nspeaker = "role"\n')
    with pytest.raises(OffbookError, match=r"offbook\.toml:2.*goes first"):
        offbook.load(folder)


def test_a_short_transcript_is_not_taken_for_notes_once_added(folder, tmp_path):
    sources = [written(tmp_path / ".p.csv", log("p")), written(tmp_path / "b.txt", "a: hi")]
    add_logs(folder, sources)
    assert add_logs(folder, sources) == {}
    assert lines(folder) == ["hi", "I am p"]


@pytest.mark.parametrize("name", ["chats.json", "chats.jsonl"])
def test_forgetting_a_players_conversations(folder, tmp_path, name):
    text = (
        json.dumps(CHATS, indent=1) if name == "chats.json" else "\n".join(map(json.dumps, CHATS))
    )
    written(folder / "logs" / name, text)
    assert forget_player(folder, "p") == 2
    assert lines(folder) == ["I am q"] * 2
    assert add_logs(folder, [written(tmp_path / name, text)]) == {}


def test_a_transcript_under_another_name_is_still_one_person(folder, tmp_path):
    secret = json.dumps({"messages": [{"role": "a", "content": "I am Zanzibar"}]})
    copies = [written(tmp_path / f"{month}.jsonl", secret) for month in ("jan", "feb", "mar")]
    assert offbook.learn(copies, method="paper").built.learned.withheld == 1
    assert list(add_logs(folder, copies).values()) == [1]


def test_one_bad_log_adds_nothing(folder, tmp_path):
    sources = [written(tmp_path / "a.csv", log("p")), written(tmp_path / "b.csv", log("q") + "x")]
    with pytest.raises(OffbookError):
        add_logs(folder, sources)
    assert not [*(folder / "logs").iterdir()]


def test_a_log_that_grows_meanwhile_loses_no_row(folder, monkeypatch):
    path = written(folder / "logs" / "a.csv", log("p") + "2,say,a,hi,q\n")

    def copy_and_record(*arguments, copy=story_logs.copy_without):
        copy(*arguments)
        written(path, path.read_text() + "3,say,a,new,r\n")

    monkeypatch.setattr(story_logs, "copy_without", copy_and_record)
    with pytest.raises(OffbookError, match="log-changed"):
        forget_player(folder, "p")
    assert lines(folder) == ["I am p", "hi", "new"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("mishap", ["SIG_IGN", "SIG_DFL"], ids=["full disk", "killed"])
def test_a_forget_that_is_stopped_harms_nothing_and_finishes_when_run_again(folder, mishap):
    written(folder / "logs" / "a.csv", log("Zanzibar"))
    other = log("q", 400) + "2,say,a,hi,Zanzibar\n"
    written(folder / "logs" / "b.csv", other)
    line = next(each for each in lines_in_logs(folder, str) if "Zanzibar" in each.text)
    record_decision(folder, line.id, Decision(approve=True).upon(line.text))
    assert "Zanzibar" in (folder / "lines.lock").read_text()
    script = f"""
import resource, signal, offbook.cli
signal.signal(signal.SIGXFSZ, signal.{mishap})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))
offbook.cli.main()"""
    command = [sys.executable, "-B", "-c", script, "forget", folder, "--player", "Zanzibar"]
    stopped = subprocess.run(command, capture_output=True, text=True)
    assert "unwritable" in stopped.stderr or stopped.returncode == -signal.SIGXFSZ
    assert not (folder / "logs" / "a.csv").exists()
    assert (folder / "logs" / "b.csv").read_text() == other
    assert forget_player(folder, "Zanzibar") == 1
    assert lines(folder) == ["I am q"] * 400
    assert sorted(path.name for path in folder.rglob(".*")) == []
    assert not any("Zanzibar" in path.read_text() for path in folder.rglob("*.*"))


def test_a_new_notice_for_playtesters_learns_nothing_again(folder):
    written(folder / "logs" / "a.csv", log("p"))
    steps = []
    for settings in ("", '[recording]\nnotice = "For our demo."'):
        written(folder / "offbook.toml", settings)
        story = offbook.load(folder, progress=steps.append)
    assert (steps.count("Reading logs"), story.settings.recording.notice) == (1, "For our demo.")
