"""The packed restaurant: its size, its start, play where there is no Python, and calls from C#.

Play with no Python needs Linux and root, for chroot. C# needs `dotnet`, and Mono `mono`.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import arguments
from msgspec import to_builtins

import offbook
from offbook.loading import locate
from offbook.pack.folder import pack
from offbook.story.protocol.connection import Connection

CHECKS = Path(__file__).parents[1] / "tests" / "shipping" / "csharp"
ORDER = b'{"say": "a beer, please"}\n'


def start(program, call):
    """Return the seconds from launch to the opening, and to a call's reply, and that reply."""
    began = time.perf_counter()
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={}) as run:
        run.stdout.readline()
        opened = time.perf_counter()
        run.stdin.write(call)
        run.stdin.flush()
        reply = run.stdout.readline()
        assert b'"generated":true' in reply, reply
        return opened - began, time.perf_counter() - began, reply


def in_a_bare_root(program, root):
    """Play under a root that holds the pack, and the C libraries that it links to."""
    shutil.copytree(program.parent, root / "game")
    listed = subprocess.run(["ldd", program, *program.parent.rglob("*.so*")], capture_output=True)
    linked = set(map(Path, re.findall(r"(/\S+) \(0x", listed.stdout.decode())))
    libraries = [each for each in linked if not each.is_relative_to(program.parent)]
    for library in libraries:
        (copy := root / library.relative_to("/")).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, copy)
    # The bootloader finds itself through this link, and there is no /proc to give it.
    (root / "proc/self").mkdir(parents=True)
    (root / "proc/self/exe").symlink_to("/game/offbook")
    command = [shutil.which("chroot"), root, "/game/offbook"]
    done = subprocess.run(command, input=ORDER, capture_output=True, env={})
    outcome = "yes" if b"Beer" in done.stdout.split(b"\n", 1)[-1] else f"NO: {done.stderr}"
    return f"{outcome}; beside it only {', '.join(sorted(each.name for each in libraries))}"


def from_csharp(program, built):
    command = ["dotnet", "build", CHECKS, "-c", "Release", "--artifacts-path", built]
    subprocess.run([*command, "--disable-build-servers"], capture_output=True, check=True)
    for runtime in filter(shutil.which, ("dotnet", "mono")):
        print(f"round trips from C# on {runtime}, 1,000 of each:", flush=True)
        subprocess.run(
            [runtime, built / "bin/Checks/release/Checks.dll", program.parent], check=True
        )


def sizes(program):
    zipped = Path(shutil.make_archive(f"{program.parent}-zipped", "zip", program.parent))
    size = sum(each.stat().st_size for each in program.parent.rglob("*"))
    return f"{size / 1e6:.1f} MB, zipped {zipped.stat().st_size / 1e6:.1f} MB"


def with_the_encoder(work):
    folder = shutil.copytree(locate("village").parent, work / "village")
    settings = folder / "offbook.toml"
    rest = re.sub(r"(?m)^encoder.*", "", settings.read_text(encoding="utf-8"))
    settings.write_text(f"encoder = true\n{rest}", encoding="utf-8")
    story, question = offbook.load(folder), b'{"say": "why is everyone so upset?"}\n'
    program = pack(story, work / "packed-village")
    opened, _, reply = start(program, question)
    is_same = json.loads(reply)["events"] == to_builtins(Connection(story).call(question).events)
    print(f"village with the encoder: {sizes(program)}; opens in {opened:.3f} s")
    print(f"  answers as Python does: {'yes' if is_same else 'NO'}")


def main(work):
    began = time.perf_counter()
    program = pack(offbook.load("restaurant"), work / "packed")
    print(f"packing: {time.perf_counter() - began:.1f} s")
    print(f"size: {sizes(program)}")
    starts = zip(*(start(program, ORDER)[:2] for _ in range(11)), strict=True)
    for label, times in zip(("the opening", "the first line's reply"), starts, strict=True):
        print(
            f"launch to {label}: median {statistics.median(times):.3f} s, worst {max(times):.3f} s"
        )
    can_chroot = sys.platform == "linux" and os.geteuid() == 0
    bare = in_a_bare_root(program, work / "root") if can_chroot else "not run"
    print(f"plays with no Python: {bare}")
    if shutil.which("dotnet"):
        from_csharp(program, work / "built")
    else:
        print("round trips from C#: not run, for want of dotnet")
    with_the_encoder(work)


if __name__ == "__main__":
    arguments(__doc__).parse_args()
    with TemporaryDirectory() as folder:
        main(Path(folder).resolve())
