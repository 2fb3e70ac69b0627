"""A killed command or a full disk never damages a file."""

import itertools
import os
import re
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import offbook
from offbook import OffbookError
from offbook.authoring import upkeep
from offbook.files import write_files
from offbook.lore.build import lock

resource = pytest.importorskip("resource")

BEATS = "== first\nAda: Hello.\n"


def with_room_for(size, *arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    argv = [sys.executable, "-B", "-m", "offbook", *map(str, arguments)]
    return subprocess.run(argv, preexec_fn=limit, capture_output=True, text=True, timeout=120)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def story(tmp_path):
    write_files({tmp_path / "beats/a.beats": BEATS.encode()})
    return tmp_path


def test_a_build_that_fills_the_disk_leaves_the_old_story(story):
    offbook.load(story).write(story / "a.offbook")
    before = contents(story)
    result = with_room_for(1000, "build", story, "-o", story / "a.offbook")
    assert "error[unwritable]" in result.stderr
    assert contents(story) == before


def test_of_several_files_none_changes_if_one_does_not_fit(story):
    lines = "".join(f"Ada: Line {n}.\n" for n in range(200))
    write_files({story / "beats/b.beats": f"== second\n{lines}".encode()})
    offbook.load(story)
    before = contents(story)
    assert "error[unwritable]" in with_room_for(1000, "ids", story).stderr
    assert contents(story) == before


def test_a_kill_in_mid_write_leaves_the_file_and_the_story_whole(story):
    script = """if True:
        import os, sys, pathlib, offbook.files
        with offbook.files.replacing(pathlib.Path(sys.argv[1])) as scratch:
            scratch.write_text("== first\\nAda: Half a li")
            os.kill(os.getpid(), 9)
    """
    path = story / "beats/a.beats"
    assert subprocess.call([sys.executable, "-c", script, path]) == -signal.SIGKILL
    assert path.read_text() == BEATS
    assert len(list(story.rglob("a.beats"))) == 2
    assert offbook.load(story).start().opening.events[0].text == "Hello."


def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_files({link: b"new"})
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o600)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_files({pipe: b"new"})
        assert (reader.read(), pipe.is_fifo()) == (b"new", True)


def test_a_folder_is_not_replaced(story):
    with pytest.raises(OffbookError, match="unwritable"):
        write_files({story / "beats": b"new"})
    assert (story / "beats/a.beats").read_text() == BEATS


@pytest.fixture
def hold(monkeypatch):
    """Refuse to replace a file, as Windows does. test_windows.py has the real thing."""
    replace = os.replace

    def refuse(is_held):
        def unless_held(source, target):
            if is_held(Path(target)):
                raise PermissionError(13, "Access is denied")
            replace(source, target)

        monkeypatch.setattr(os, "replace", unless_held)

    return refuse


def test_if_one_of_several_files_is_held_the_others_are_put_back(story, hold):
    (story / "beats/a.beats").chmod(0o640)
    (story / "held").write_text("old")
    before, status = contents(story), (story / "beats/a.beats").stat()
    hold(lambda path: path.name == "held")
    names = ["new", "beats/a.beats", "held", "beats/a.beats", "last"]
    for order in (names, names[::-1]):
        with pytest.raises(OffbookError, match="held: error"):
            write_files({story / name: b"new" for name in order})
        assert contents(story) == before
    after = (story / "beats/a.beats").stat()
    assert (after.st_mode, after.st_mtime_ns) == (status.st_mode, status.st_mtime_ns)


def test_what_cannot_be_put_back_is_kept_and_named(story, hold):
    path, calls = story / "beats/a.beats", itertools.count()
    hold(lambda _: next(calls) > 0)
    with pytest.raises(OffbookError, match="could not be undone") as raised:
        write_files({story / "other": b"new", path: b"new"})
    kept = re.search(f"move (.*) to {path}", str(raised.value))[1]
    assert Path(kept).read_text() == BEATS


def test_a_game_that_has_grown_is_not_added_while_its_old_log_is_held(tmp_path, hold):
    rows = "session,kind,role,text,player\n1,say,a,hi,p\n2,say,a,yo,q\n"
    (tmp_path / "old.csv").write_text(rows)
    (tmp_path / "new.csv").write_text(f"{rows}2,say,a,bye,q\n")
    upkeep.add_logs(story := tmp_path / "story", [tmp_path / "old.csv"])
    before = contents(story)
    hold(lambda path: path.name == "old.csv")
    with pytest.raises(OffbookError, match=r"old\.csv: error"):
        upkeep.add_logs(story, [tmp_path / "new.csv"])
    assert contents(story) == before


def test_a_story_plays_while_its_lock_is_held_and_its_ids_hold_afterwards(story, hold):
    write_files({story / "lore/ada.md": b"Ada keeps bees in her garden."})
    hold(lambda path: path.name == "lines.lock")
    with pytest.warns(UserWarning, match="ids of new lines are not recorded"):
        ids = {line.id for line in offbook.load(story).built.lore.lines}
    hold(lambda _: False)
    offbook.load(story)
    assert ids
    assert ids <= {entry.id for entry in lock.read_lock(story / "lines.lock").entries}
