"""`uv run` finds a wheel of everything, on each system that authors have."""

import subprocess
import tomllib

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.utils import parse_wheel_filename


def linux(processor):
    kinds = ["1", "2010", "2014", *(f"_2_{minor}" for minor in range(5, 29))]
    return [f"manylinux{kind}_{processor}" for kind in kinds]


# Each has its `sys.platform`, processor and kernel, and the platforms of the wheels that it takes.
SYSTEMS = {
    "Windows": ("win32", "AMD64", "10", ["win_amd64"]),
    "Windows on Arm": ("win32", "ARM64", "11", ["win_arm64"]),
    "macOS 13 on Intel": ("darwin", "x86_64", "22.6.0", [*tags.mac_platforms((13, 0), "x86_64")]),
    "macOS 15 on Intel": ("darwin", "x86_64", "24.1.0", [*tags.mac_platforms((15, 0), "x86_64")]),
    "macOS 13": ("darwin", "arm64", "22.6.0", [*tags.mac_platforms((13, 0), "arm64")]),
    "macOS 14": ("darwin", "arm64", "23.0.0", [*tags.mac_platforms((14, 0), "arm64")]),
    "Linux": ("linux", "x86_64", "6.1.0", linux("x86_64")),
    "Linux on Arm": ("linux", "aarch64", "6.1.0", linux("aarch64")),
}


@pytest.fixture(scope="module")
def locked(tool, root):
    """What uv would install, the development group included."""
    command = [tool("uv"), "export", "--quiet", "--format=pylock.toml", "--no-emit-project"]
    return tomllib.loads(subprocess.check_output(command, cwd=root, text=True))["packages"]


def has_wheel(package, usable):
    names = (
        each.get("name") or each["url"].rpartition("/")[2] for each in package.get("wheels", ())
    )
    return any(parse_wheel_filename(name)[3] & usable for name in names)


@pytest.mark.parametrize("system", SYSTEMS)
def test_nothing_is_missing_or_has_to_be_compiled(locked, system):
    name, machine, release, platforms = SYSTEMS[system]
    for minor in range(12 if system == "Windows on Arm" else 11, 15):
        usable = {*tags.cpython_tags((3, minor), [f"cp3{minor}"], platforms)}
        usable |= {*tags.compatible_tags((3, minor), f"cp3{minor}", platforms)}
        there = {
            "sys_platform": name,
            "os_name": "nt" if name == "win32" else "posix",
            "platform_machine": machine,
            "platform_release": release,
            "python_version": f"3.{minor}",
            "python_full_version": f"3.{minor}.0",
        }
        wanted = [x for x in locked if "marker" not in x or Marker(x["marker"]).evaluate(there)]
        assert [x["name"] for x in wanted if not has_wheel(x, usable)] == [], minor
        is_too_new = minor == 14 and ("Intel" in system or "13" in system)
        assert [x["name"] for x in wanted].count("onnxruntime") == (not is_too_new), minor
