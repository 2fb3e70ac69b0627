"""The Windows pack, and the commands on Windows' own Python, under Wine."""

import json
import shutil
import subprocess
from pathlib import Path
from subprocess import DEVNULL, PIPE

import pytest

import offbook
from offbook import conda
from offbook.pack.targets import PYTHON
from offbook.words.hub import ENCODER, fetch
from tests.shipping.remote import faults, started, with_story

QUIET = {"stdin": DEVNULL, "stdout": DEVNULL, "stderr": DEVNULL}
LIBRARIES = "ucrt vc14_runtime libffi libzlib bzip2 liblzma libexpat libmpdec libsqlite openssl"
# Libraries that are written in Rust need this function, which Wine 8 has under its older name.
RANDOM_NUMBERS = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def on_z(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="session")
def wine(tool, once, root):
    """Return a function that gives the command and the environment to run a Windows program."""
    program, server = tool("wine64"), tool("wineserver")

    def environment(home):
        return {
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(home / "prefix"),
            "WINEDEBUG": "-all",
            # Wine's own C library lacks functions that NumPy uses. There is no screen.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,explorer.exe,winedbg.exe=d",
            "PYTHONPATH": on_z(root / "src"),
            "PYTHONPYCACHEPREFIX": on_z(home / "bytecode"),
            "OFFBOOK_ENCODER": on_z(fetch(ENCODER)[1].parent),
            "OMP_NUM_THREADS": "1",
        }

    def install(home):
        python, packages = home / "python", home / "packages"
        spec = f"python {PYTHON}.* *_cp{PYTHON.replace('.', '')}"
        for name in conda.fetch("win-64", [spec], packages, LIBRARIES.split(), {"__win": "10"}):
            shutil.copytree(packages / name, python, dirs_exist_ok=True)
        for library in python.glob("Library/bin/*.dll"):
            library.replace(python / library.name)
        (python / "DLLs/_wmi.pyd").unlink()  # which crashes Wine 8
        target = ["--python-platform=windows", f"--python-version={PYTHON}", "--only-binary=:all:"]
        into = ["--target", python / "Lib/site-packages", "-r", "pyproject.toml"]
        subprocess.run([tool("uv"), "pip", "install", "-q", *target, *into], cwd=root, check=True)
        subprocess.run([program, "winecfg", "-v", "win10"], env=environment(home), **QUIET)
        system = home / "prefix/drive_c/windows/system32"
        (python / "ucrtbase.dll").replace(system / "ucrtbase.dll")
        (home / "random.def").write_text(RANDOM_NUMBERS)
        link = [tool("ld"), "-mi386pep", "--shared", "--entry=0", home / "random.def"]
        subprocess.run([*link, "-o", system / "bcryptprimitives.dll"], check=True)

    home = once("wine", install)

    def command(path=home / "python/python.exe"):
        # Wine's services start first, and last, or they would hold the program's pipes open.
        if subprocess.run([server, "-p10"], env=environment(home), **QUIET).returncode == 0:
            subprocess.run([program, "cmd", "/c", "exit"], env=environment(home), **QUIET)
        return [program, path], environment(home)

    return command


@pytest.fixture
def python(wine, tmp_path):
    """Run Windows' Python in `tmp_path`, and return its status and all that it wrote."""

    def run(*arguments):
        command, environment = wine()
        streams = {"input": b"", "stdout": PIPE, "stderr": subprocess.STDOUT}
        command = [*command, "-Xutf8", *arguments]
        done = subprocess.run(command, env=environment, cwd=tmp_path, timeout=300, **streams)
        return done.returncode, done.stdout.decode(errors="replace")

    return run


@pytest.mark.parametrize("name", ["restaurant", "dinner", "village"])
def test_the_pack_plays_the_transcripts(wine, packed_for, tmp_path, name):
    story = offbook.load(name)
    assert story.encoder or name == "dinner"
    pack = with_story(packed_for("windows"), story, tmp_path / "é 語 game")
    command, environment = wine(pack / "offbook.exe")
    with started(*command, "--seed", "3", env=environment, stderr=PIPE) as send:
        assert faults(name, story, send) == []


def test_an_author_makes_checks_and_builds_a_story(python, tmp_path):
    name = "$OS %OS% tale"  # Typer would put "Windows_NT" for each
    # One process for all, since Wine takes ten seconds to import scikit-learn.
    script = """if True:
        import sys, offbook.cli
        for command in ("new", "ids", "check", "build -o a.offbook"):
            sys.argv[1:-1] = command.split()
            try:
                offbook.cli.main()
            except SystemExit as end:
                assert not end.code, command"""
    status, said = python("-c", script, name)
    assert status == 0, said
    assert "#id:" in (tmp_path / name / "beats/story.beats").read_text("utf-8")
    assert offbook.load(tmp_path / "a.offbook").encoder
    assert not list(tmp_path.rglob(".offbook-*"))


def test_files_that_are_held_or_read_only_and_wildcards(python, tmp_path):
    status, said = python(on_z(Path(__file__).with_name("on_windows.py")))
    assert status == 0, said
    found = json.loads((tmp_path / "found.json").read_text())
    assert "b.beats: error[unwritable]: cannot write the file, which another" in found.pop("held")
    assert "b.beats: error[unwritable]: cannot write the file, which is read" in found.pop("locked")
    assert "another program has open, so the ids of new lines" in found.pop("lock")
    assert found == {
        "stamped while held": [],
        "stamped while locked": [],
        "stamped after a scan": ["a.beats", "b.beats", "c.beats", "d.beats"],
        "private folders": 0,
        "added": ["[1].csv", "[2].csv"],
    }
    assert not list(tmp_path.rglob(".offbook-*"))
