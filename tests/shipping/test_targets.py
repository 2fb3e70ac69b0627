"""Packs for desktops. What cannot run here is read as its system's loader would read it."""

import hashlib
import json
import os
import re
import struct
import subprocess
from pathlib import Path

import pefile
import pytest
from elftools.elf.elffile import ELFFile
from macholib.MachO import MachO

import offbook
from offbook import OffbookError
from offbook.pack import folder
from offbook.pack.targets import host, target
from tests.shipping.remote import faults, started, with_story, zipped_megabytes

MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # for one processor, and for several
ELF, PE = b"\x7fELF", b"MZ"
OF_LINUX = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|util|pthread|gcc_s|stdc\+\+))\.so\.\d")
OF_WINDOWS = re.compile(
    r"(api-ms-win-.*|kernel32|user32|advapi32|ws2_32|version|bcrypt|dbghelp|dxgi|setupapi|shlwapi)"
    r"\.dll"
)


def binaries(pack, magic):
    """Return the compiled files, which must all be of one format."""
    found = []
    for path in filter(Path.is_file, pack.rglob("*")):
        with path.open("rb") as file:
            head = file.read(4)
        if head.startswith((*MACH_O, ELF, PE)) or path.suffix in (".so", ".dylib", ".dll", ".pyd"):
            assert head.startswith(magic), path
            found.append(path)
    assert len(found) > 20
    return found


def test_this_machines_pack_plays_the_transcript_and_touches_nothing(
    packed_for, restaurant, tmp_path
):
    pack = packed_for(host().name)
    before = sorted(pack.rglob("*"))
    (tmp_path / "numpy.py").write_text("raise SystemExit('the wrong Python')")
    (link := tmp_path / "link").symlink_to(pack / host().program)
    misleading = dict.fromkeys(("PYTHONHOME", "PYTHONPATH", "HOME"), str(tmp_path))
    with started(link, env=misleading, cwd=tmp_path) as send:
        assert faults("restaurant", restaurant, send) == []
    assert sorted(pack.rglob("*")) == before
    assert sorted(os.listdir(tmp_path)) == ["link", "numpy.py"]  # noqa: PTH208


def test_options_reach_the_player_and_not_python(packed_for, ferry, tmp_path):
    program = with_story(packed_for(host().name), ferry, tmp_path / "ferry") / host().program
    done = subprocess.run([program, "--locale", "fr"], input=b"", capture_output=True)
    assert json.loads(done.stdout)["events"][0]["text"] == "C'est 3 sous."
    done = subprocess.run([program, "--as", "Zoë"], input=b"", capture_output=True, env={})
    assert 'no role named "Zoë"' in json.loads(done.stdout)["error"]["message"]
    (program.parent / "_internal" / host().library).unlink()
    done = subprocess.run([program], capture_output=True)
    assert (done.returncode, b"Ship the whole folder" in done.stderr) == (1, True)


def test_a_pack_holds_only_what_plays_with_its_notices(packed_for, root):
    pack = packed_for("linux")
    assert {each.name for each in pack.iterdir()} == {"offbook", "_internal", "LICENSES.txt"}
    (ours,) = pack.glob("_internal/lib/python*/offbook")
    assert not {"build", "cli", "logs", "authoring"} & {each.name for each in ours.rglob("*")}
    assert not list(pack.rglob("*.py"))
    assert not any(os.fsencode(root) in each.read_bytes() for each in ours.rglob("*.*"))
    text = (pack / "LICENSES.txt").read_text(encoding="utf-8")
    owed = ["PYTHON SOFTWARE FOUNDATION", "Jean-loup Gailly", "OpenBLAS", "Secret Labs", "MiniLM"]
    assert [each for each in [*owed, "Jim Crist-Harif", "Microsoft"] if each not in text] == []
    assert zipped_megabytes(pack) <= 60  # it is the largest


@pytest.mark.parametrize(("name", "machine"), [("linux", "x64"), ("linux-arm64", "AArch64")])
def test_for_linux_all_is_of_one_processor_and_runs_on_the_oldest(packed_for, name, machine):
    files = binaries(packed_for(name), ELF)
    oldest = tuple(map(int, re.findall(r"\d+", target(name).oldest)))
    for path in files:
        with path.open("rb") as file:
            elf = ELFFile(file)
            assert elf.get_machine_arch() == machine
            (dynamic,) = elf.iter_segments("PT_DYNAMIC")
            needed = {tag.needed for tag in dynamic.iter_tags("DT_NEEDED")}
        assert [x for x in needed - {x.name for x in files} if not OF_LINUX.fullmatch(x)] == []
        for minor in re.findall(rb"\0GLIBC_2\.(\d+)", path.read_bytes()):
            assert (2, int(minor)) <= oldest, path


def test_for_windows_there_is_no_console_and_nothing_to_install(packed_for):
    pack = packed_for("windows")
    files = binaries(pack, PE)
    for path in files:
        with pefile.PE(path, fast_load=True) as pe:
            pe.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]])
            assert pefile.MACHINE_TYPE[pe.FILE_HEADER.Machine] == "IMAGE_FILE_MACHINE_AMD64"
            assert pe.OPTIONAL_HEADER.MajorSubsystemVersion <= 10
            needed = {x.dll.decode().lower() for x in getattr(pe, "DIRECTORY_ENTRY_IMPORT", ())}
        needed -= {each.name.lower() for each in files}
        assert [each for each in needed if not OF_WINDOWS.fullmatch(each)] == [], path
    with pefile.PE(pack / "offbook.exe", fast_load=True) as pe:
        assert pefile.SUBSYSTEM_TYPE[pe.OPTIONAL_HEADER.Subsystem] == "IMAGE_SUBSYSTEM_WINDOWS_GUI"
    # Windows' paths end at 260 characters, and a game's own folder needs most of them.
    assert max(len(str(each.relative_to(pack))) for each in pack.rglob("*")) < 100


def commands(header, *names):
    return [
        (fields, rest) for kind, fields, rest in header.commands if kind.get_cmd_name() in names
    ]


def paths_in(header, *names):
    return [rest.rstrip(b"\0").decode() for _, rest in commands(header, *names)]


def has_sound_signature(content, at):
    """Whether each page of a file has the hash that its signature gives."""
    (directory,) = struct.unpack_from(">I", content, at + 16)
    at += directory
    hashes, _, _, pages, end, size, _, _, shift = struct.unpack_from(">5I4B", content, at + 16)
    algorithm = {20: hashlib.sha1, 32: hashlib.sha256}[size]
    found = (content[n << shift : min((n + 1) << shift, end)] for n in range(pages))
    return content.startswith(b"".join(algorithm(page).digest() for page in found), at + hashes)


@pytest.mark.parametrize(("name", "cpu"), [("macos", 0x100000C), ("macos-x86_64", 0x1000007)])
def test_for_macos_all_loads_on_the_oldest_and_can_be_signed(packed_for, root, name, cpu):
    pack, versions = packed_for(name), set()
    files = binaries(pack, MACH_O)
    for path in files:
        (header,) = [each for each in MachO(str(path)).headers if each.header.cputype == cpu]
        ((built, _),) = commands(header, "LC_BUILD_VERSION", "LC_VERSION_MIN_MACOSX")
        versions.add(getattr(built, "minos", None) or built.version)
        for library in paths_in(header, "LC_LOAD_DYLIB", "LC_REEXPORT_DYLIB"):
            places = [
                library,
                *(library.replace("@rpath", x) for x in paths_in(header, "LC_RPATH")),
            ]
            found = {Path(x.replace("@loader_path", str(path.parent))).resolve() for x in places}
            assert library.startswith(("/usr/lib/", "/System/")) or found & {*files}, path
        if signatures := commands(header, "LC_CODE_SIGNATURE"):
            content = path.read_bytes()[header.offset :]
            assert has_sound_signature(content, signatures[0][0].dataoff), path
        else:  # Apple silicon runs nothing unsigned. Elsewhere, codesign needs room for a command.
            assert name == "macos-x86_64"
            assert header.low_offset - header.total_size >= 16, path
    newest = max(versions)
    assert f"macOS {newest >> 16}.{newest >> 8 & 255}".removesuffix(".0") == target(name).oldest
    assert (pack / "_internal" / target(name).library) in files
    assert target(name).library.encode() in (pack / "offbook").read_bytes()
    assert not any(each.is_symlink() for each in pack.rglob("*"))
    manual = (root / "docs/shipping.md").read_text("utf-8")
    patterns = re.findall(r"-name '?([\w*.]+)", manual)
    assert [x for x in files if not any(map(x.match, patterns))] == []


@pytest.fixture
def assembled_already(monkeypatch):
    """Spare a test the seconds that a real pack takes."""

    def assemble(story, target, folder, work):
        story.write(folder / "_internal" / "story.offbook")
        (folder / "LICENSES.txt").touch()
        (folder / target.program).write_text(story.settings.title)

    monkeypatch.setattr(folder.desktop, "assemble", assemble)
    monkeypatch.setattr(folder, "_try", lambda *_: None)


def test_targets_sit_side_by_side_and_one_left_behind_is_named(
    assembled_already, ferry_folder, tmp_path, capsys
):
    from offbook.cli.pack import pack

    pack("dinner", tmp_path, ["windows", "macos", "MacOS-arm64", "linux-arm64"])
    assert "warning" not in capsys.readouterr().err
    (tmp_path / "macos-arm64" / "offbook.meta").touch()
    pack(str(ferry_folder), tmp_path, ["macos", "linux-arm64"])
    assert re.findall(r"warning: .*/(\S+) holds", capsys.readouterr().err) == ["windows-x86_64"]
    assert {str(x.relative_to(tmp_path)): x.read_text() for x in tmp_path.glob("*/offbook*")} == {
        "windows-x86_64/offbook.exe": offbook.load("dinner").settings.title,
        "macos-arm64/offbook": "The ferry",
        "macos-arm64/offbook.meta": "",
        "linux-arm64/offbook": "The ferry",
    }


def test_someone_elses_folder_and_a_misspelt_target_are_refused(ferry, tmp_path):
    (tmp_path / "web").mkdir()
    (tmp_path / "web" / "index.html").write_text("mine")
    with pytest.raises(OffbookError, match="would-overwrite"):
        folder.pack_for(ferry, tmp_path, target("web"))
    with pytest.raises(OffbookError, match='Did you mean "windows"'):
        target("windos")


def test_a_python_that_cannot_be_had_is_named_and_nothing_is_left(ferry, tmp_path, monkeypatch):
    (tmp_path / "mirror").mkdir()
    monkeypatch.setenv("OFFBOOK_CONDA_MIRROR", str(tmp_path / "mirror"))
    monkeypatch.setattr("offbook.conda._PATIENCE", 1)
    with pytest.raises(OffbookError, match=r"(?s)Python for windows-x86_64.*OFFBOOK_CONDA_MIRROR"):
        folder.pack_for(ferry, tmp_path / "out", target("windows"))
    assert list((tmp_path / "out").iterdir()) == []
