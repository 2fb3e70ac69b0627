import json
import os
import signal
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from subprocess import PIPE

import msgspec
import pytest
from PyInstaller.archive.readers import CArchiveReader

from offbook import OffbookError
from offbook.pack import folder
from offbook.pack.notices import UNKNOWN, frozen_runtime, notices
from offbook.story.protocol.connection import Connection

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def play(program, *options, calls=()):
    lines = "".join(f"{call}\n" for call in calls).encode()
    done = subprocess.run([program, *options], input=lines, capture_output=True, env={}, timeout=60)
    return done, done.stdout.splitlines()


def test_with_no_arguments_or_environment_it_plays_as_python_does(packed, restaurant):
    calls = [
        '{"say": "a beer, plese", "why": true}',
        '{"say": "what is in the soup?"}',
        "not json",
        '{"act": {"verb": "sit", "object": "Chair"}}',
        '{"wait": 30}',
        '{"look": true}',
        json.dumps({"load": restaurant.start(seed=3).save()}),
    ]
    line = Connection(restaurant)
    done, replies = play(packed, calls=calls)
    assert replies == [msgspec.json.encode(a) for a in (line.opening, *map(line.call, calls))]
    assert (done.returncode, done.stderr) == (0, b"")


def test_options_choose_the_first_scene_and_a_bad_one_is_the_only_reply(packed_ferry):
    _, (opening,) = play(packed_ferry, "--locale=fr", "--seed=-3")
    assert json.loads(opening)["events"][0]["text"] == "C'est 3 sous."
    done, (reply,) = play(packed_ferry, "--as", "nobody", calls=['{"wait": 1}'])
    assert (done.returncode, json.loads(reply)["error"]["code"]) == (1, "unknown-role")


def test_it_holds_only_what_plays(packed):
    top = {each.name for each in packed.parent.iterdir()}
    assert top == {packed.name, "_internal", "LICENSES.txt"}
    modules = CArchiveReader(str(packed)).open_embedded_archive("PYZ.pyz").toc
    outside = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names
    assert outside == {"msgspec", "numpy", "offbook", "onnxruntime", "regex"}
    listing = [
        sys.executable,
        "-c",
        "import sys, offbook.story.protocol.connection, offbook.story.warming; print(*sys.modules)",
    ]
    playing = subprocess.check_output(listing, text=True).split()
    assert [name for name in modules if name.startswith("offbook") and name not in playing] == []
    assert not list(packed.parent.rglob("*.dist-info"))  # which can name the packer's folders
    data = [each.name for each in (packed.parent / "_internal" / "offbook").rglob("*.*")]
    assert {name.partition(".")[2] for name in data} == {"json.gz", "json"}


def test_it_carries_its_notices(packed):
    text = (packed.parent / "LICENSES.txt").read_text(encoding="utf-8")
    owed = ["PYTHON SOFTWARE FOUNDATION", "Mersenne Twister", "NumPy Developers", "OpenBLAS"]
    owed += ["Princeton", "Jim Crist-Harif", "Secret Labs", "MIT License"]
    assert [each for each in owed if each not in text] == []
    assert not list(packed.parent.rglob("*readline*"))


def test_a_library_from_elsewhere_is_named_and_the_encoder_is_credited():
    known = [Path("/usr/lib/libexpat.so.1"), Path("/p/lib-dynload/math.so"), Path("python3.dll")]
    assert UNKNOWN not in frozen_runtime(known, [])
    runtime = frozen_runtime([Path("/opt/libmkl.so")], [])
    text = notices([distribution("onnxruntime")], runtime, with_encoder=True)
    assert "libmkl.so" in text.split(UNKNOWN)[-1]
    assert all(each in text for each in ("MiniLM", "Microsoft", "Apache License"))


@on_linux
def test_it_loads_nothing_of_the_machines_python(packed):
    with subprocess.Popen([packed], stdin=PIPE, stdout=PIPE, env={}) as program:
        program.stdout.readline()
        maps = Path(f"/proc/{program.pid}/maps").read_text(encoding="utf-8").splitlines()
    loaded = {Path(line[line.index("/") :]) for line in maps if "/" in line}
    outside = [str(each) for each in loaded if not each.is_relative_to(packed.parent)]
    assert any("libc" in each for each in outside)
    assert [each for each in outside if "python" in each] == []


def test_it_exits_quietly_when_nobody_reads(packed):
    with subprocess.Popen([packed], stdin=PIPE, stdout=PIPE, stderr=PIPE) as program:
        program.stdout.close()
        assert (program.wait(60), program.stderr.read()) == (0, b"")


@pytest.mark.skipif(os.name != "posix", reason="Windows gives an orphan no new parent")
def test_it_exits_when_the_game_is_killed_though_its_input_stays_open(packed_ferry):
    game = "import subprocess, sys; subprocess.run(sys.argv[1])"
    command = [sys.executable, "-c", game, packed_ferry]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE) as running:
        running.stdout.readline()
        running.send_signal(signal.SIGKILL)
        # Its output ends only when it has exited.
        subprocess.run(["cat"], stdin=running.stdout, timeout=20, check=True)


@pytest.fixture
def frozen_already(packed_ferry, monkeypatch):
    """Spare a test the seconds that PyInstaller takes."""
    monkeypatch.setattr(folder, "_freeze", lambda *_: packed_ferry.parent)
    return packed_ferry


def earlier_pack(path):
    (path / "_internal").mkdir(parents=True)
    files = ["_internal/story.offbook", "_internal/stale.so", "offbook", "offbook.meta"]
    for name in files:
        (path / name).write_text("old")
    return {path / name for name in files}


def test_packing_again_replaces_only_what_packing_wrote(frozen_already, restaurant, tmp_path):
    earlier_pack(out := tmp_path / "out")
    _, (opening,) = play(folder.pack(restaurant, out))
    assert json.loads(opening)["about"]["player"] == "customer"
    assert (out / "offbook.meta").read_text() == "old"
    assert not (out / "_internal" / "stale.so").exists()


def test_a_program_that_does_not_play_replaces_nothing(frozen_already, ferry, tmp_path):
    files = earlier_pack(out := tmp_path / "out")
    (frozen_already.parent / "_internal/offbook/words/data/morphology.json.gz").unlink()
    with pytest.raises(OffbookError, match="does not play"):
        folder.pack(ferry, out)
    assert {each for each in out.rglob("*") if each.is_file()} == files
    assert {each.read_text() for each in files} == {"old"}
    assert not list(tmp_path.glob(".offbook-*"))


@pytest.mark.parametrize("name", ["game", "game/offbook"])
def test_someone_elses_folder_or_file_is_refused(run, tmp_path, name):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "offbook").write_text("mine")
    done = run("pack", "dinner", "-o", tmp_path / name)
    assert (done.returncode, "would-overwrite" in done.stderr) == (1, True)
    assert (tmp_path / "game" / "offbook").read_text() == "mine"
