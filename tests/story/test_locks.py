"""Commands that change one story at once lose none of each other's work."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import offbook
from offbook.authoring.ratings import own_ratings, rate
from offbook.authoring.upkeep import add_logs
from offbook.build.decisions import read_decisions, record_decision
from offbook.censor.censor import Decision
from offbook.logs.read import read_sessions
from offbook.lore.build import assemble

BAN = Decision(ban=True)
HOLD = """
import sys, filelock
from offbook.locks import locked
sys.platform = sys.argv[2]
with locked(sys.argv[1]):
    print(flush=True)
    input()"""


def at_once(work, count=8):
    gate = threading.Barrier(count)
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(lambda number: (gate.wait(), work(number)), range(count)))


def test_reviews(tmp_path):
    at_once(lambda number: record_decision(tmp_path, f"{number:012}", BAN))
    assert len(read_decisions(tmp_path)) == 8


def test_ratings(tmp_path):
    at_once(lambda number: rate(tmp_path, str(number), 7))
    assert len(own_ratings(tmp_path)) == 8


def test_adds_of_files_with_one_name_to_a_new_story(tmp_path):
    for number in range(8):
        (path := tmp_path / str(number) / "a.csv").parent.mkdir()
        path.write_text(f"session,kind,role,text\n1,say,a,line {number}\n")
    at_once(lambda number: add_logs(tmp_path / "story", [tmp_path / str(number) / "a.csv"]))
    assert len([*read_sessions([tmp_path / "story/logs"])]) == 8


def test_a_ban_that_comes_as_a_build_writes_the_lock(tmp_path, monkeypatch):
    (tmp_path / "lore").mkdir()
    (tmp_path / "lore/ann.md").write_text("I sold the ring in Bristol.\n")
    (tmp_path / "offbook.toml").write_text("encoder = false\n")
    banning = threading.Thread(target=record_decision, args=(tmp_path, "0" * 12, BAN))

    def write_late(*arguments, write=assemble.refresh_lock):
        banning.start()
        banning.join(0.5)
        write(*arguments)

    monkeypatch.setattr(assemble, "refresh_lock", write_late)
    offbook.load(tmp_path)
    banning.join()
    assert read_decisions(tmp_path) == {"0" * 12: BAN}
    assert "Bristol" in (tmp_path / "lines.lock").read_text()


@pytest.mark.parametrize("platform", [sys.platform, "win32"], ids=["own lock", "lock file"])
def test_another_process_is_waited_for_until_it_is_killed(tmp_path, monkeypatch, platform):
    import filelock  # noqa: F401  it picks its own kind of lock, by the real platform

    command = [sys.executable, "-c", HOLD, tmp_path, platform]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        monkeypatch.setattr(sys, "platform", platform)
        banning = threading.Thread(target=record_decision, args=(tmp_path, "0" * 12, BAN))
        banning.start()
        banning.join(0.5)
        assert not read_decisions(tmp_path)
        holder.kill()
    banning.join()
    assert read_decisions(tmp_path) and [x.name for x in tmp_path.iterdir()] == ["lines.lock"]
