"""Godot's own exporters, with stand-ins for its templates and for the packs' programs."""

import struct
import zipfile

import pytest

from tests.shipping.godot import Godot

PRESET = """\
[preset.0]
name="Game"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/architecture="{processor}"
custom_template/release="{template}"
custom_template/debug="{template}"
application/modify_resources=false
application/bundle_identifier="org.example.game"
debug/export_console_wrapper=0
{more}
"""
TARGETS = ["windows-x86_64", "macos-arm64", "macos-x86_64", "linux-x86_64", "linux-arm64"]
ELF = b"\x7fELF".ljust(18, b"\0") + struct.pack("<H", 0x3E) + bytes(44)
PE = b"MZ".ljust(0x3C, b"\0") + struct.pack("<I4sH", 0x40, b"PE\0\0", 0x8664) + bytes(64)
GAMES = {"Linux": "game.x86_64", "Windows Desktop": "game.exe", "macOS": "game.app"}


@pytest.fixture(scope="module")
def godot(tool, tmp_path_factory):
    godot = Godot(tool("godot"), tmp_path_factory.mktemp("godot"))
    with (godot.project / "project.godot").open("a") as settings:  # as a Mac on Arm needs
        settings.write("textures/vram_compression/import_etc2_astc=true\n")
    return godot


@pytest.fixture
def export(godot, tmp_path):
    """Export a project that has these packs. Return how it went, and what of them was shipped."""

    def run(targets, platform, processor="x86_64", more=""):
        packs, out, template = tmp_path / "packs", tmp_path / "out", tmp_path / "template"
        for target in targets:
            (packs / target / "_internal").mkdir(parents=True)
            (packs / target / "_internal" / "secret.json").write_text('"the butler"')
            (packs / target / f"offbook{'.exe' * target.startswith('win')}").write_bytes(ELF)
        (godot.project / "offbook").unlink(missing_ok=True)
        if targets:
            (godot.project / "offbook").symlink_to(packs)
        _write_template(template, platform)
        preset = PRESET.format(platform=platform, processor=processor, template=template, more=more)
        (godot.project / "export_presets.cfg").write_text(preset)
        out.mkdir()
        done = godot("--export-release", "Game", out / GAMES[platform])
        (data,) = out.rglob("*.pck")
        assert b"the butler" not in data.read_bytes()
        shipped = [each.parents[1] for each in out.rglob("secret.json")]
        assert all([*each.glob("offbook*")] for each in shipped)
        assert all(len([*each.glob("_internal/*")]) == 1 for each in shipped)
        return done, sorted(each.relative_to(out).as_posix() for each in shipped)

    return run


def _write_template(path, platform):
    if platform != "macOS":
        path.write_bytes(ELF if platform == "Linux" else PE)
        return
    with zipfile.ZipFile(path, "w") as app:
        app.writestr("macos_template.app/Contents/Info.plist", "<plist/>")
        for processor in ("universal", "arm64"):
            app.writestr(f"macos_template.app/Contents/MacOS/godot_macos_release.{processor}", ELF)


APP = "game.app/Contents/Resources/offbook/"


@pytest.mark.parametrize(
    ("targets", "platform", "processor", "expected"),
    [
        (TARGETS, "Windows Desktop", "x86_64", ["offbook/windows-x86_64"]),
        (TARGETS, "macOS", "universal", [APP + "macos-arm64", APP + "macos-x86_64"]),
        (["", "linux-arm64"], "Linux", "x86_64", ["offbook"]),
    ],
)
def test_only_the_right_target_is_shipped(export, targets, platform, processor, expected):
    done, shipped = export(targets, platform, processor)
    assert (done.returncode, shipped) == (0, expected)


@pytest.mark.parametrize(
    ("targets", "platform", "processor", "wanted"),
    [
        ([""], "Windows Desktop", "x86_64", "windows-x86_64"),
        (["macos-arm64"], "macOS", "universal", "macos-x86_64"),
    ],
)
def test_without_it_the_export_fails_with_the_command(export, targets, platform, processor, wanted):
    done, _ = export(targets, platform, processor)
    assert done.returncode == 1
    assert f'/offbook" --for {wanted}' in done.stderr


def test_a_game_that_uses_only_a_server_needs_no_pack(export):
    done, shipped = export([], "Linux", more='offbook/folder=""')
    assert (done.returncode, shipped) == (0, [])
