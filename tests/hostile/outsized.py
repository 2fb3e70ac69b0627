"""Outsized stories, with what each must come to. As a script, it tries them all under caps."""

import io
import json
import signal
import struct
import sys
import zipfile
from pathlib import Path

import numpy as np

import offbook
from offbook.loading import locate
from offbook.lore.build.source import sections

PLAYS = "plays"
GO = "(defrule go (template (go)) => (assert (DAGo)))"
FACTS = "".join(f"~ assert p({n})\n" for n in range(30))


def numbered(pattern, count):
    return "".join(pattern.format(n) for n in range(count))


def folder(files):
    def attempt(root):
        for name, text in files.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        offbook.load(root).write(root / "a.offbook")
        offbook.load(root / "a.offbook").start().say("go?")

    return attempt


def rules(text):
    return folder({"rules/a.rules": text})


def beats(text):
    return folder({"rules/a.rules": GO, "beats/a.beats": text})


def settings(text):
    return folder({"offbook.toml": text})


def lore(text):
    return lambda root: sections(text, "a.md")


def save(make):
    def attempt(root):
        (path := root / "a.beats").write_text("== a\nA: hi")
        offbook.load(path).resume(make())

    return attempt


def huge_file(root):
    with (root / "a.rules").open("wb") as file:
        file.truncate(2**32)
    offbook.load(root / "a.rules")


def archive(change, method=zipfile.ZIP_DEFLATED, patch=lambda content: content):
    def attempt(root):
        with zipfile.ZipFile(locate("dinner")) as source:
            members = {name: source.read(name) for name in source.namelist()}
        with zipfile.ZipFile(packed := io.BytesIO(), "w", method, compresslevel=1) as target:
            for name, content in (members | change(members)).items():
                with target.open(name, "w") as member:
                    for piece in content if isinstance(content, list) else [content]:
                        member.write(piece)
        (root / "a.offbook").write_bytes(patch(packed.getvalue()))
        offbook.load(root / "a.offbook").start()

    return attempt


def swollen(megabytes):
    return lambda members: {"story.json": [members["story.json"], *[b" " * 2**20] * megabytes]}


def understated(content):
    at = content.rindex(b"story.json") - 46 + 24  # the size that the listing gives
    return content[:at] + struct.pack("<I", 1000) + content[at + 4 :]


def lying_array(members):
    header = {"descr": "<i4", "fortran_order": False, "shape": (2**40,)}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    return {"int32.npy": file.getvalue()}


def deep_condition(members):
    deep = b'["Not",' * 600 + b'["And",[]]' + b"]" * 600
    story = members["story.json"].replace(b'"Beat",', b'"Beat","when":' + deep + b",", 1)
    return {"story.json": story}


LOOP = "(defrule a => (n 0)) (defrule b ?f <- (n ?n) => (retract ?f) (n (+ ?n 1)) "
CASES = {
    "a file of 4 GB": (huge_file, "too-large"),
    "rules: deep brackets": (rules("(" * 100_000), "too-deep"),
    "rules: a long name": (rules("(deflist a <" + "x" * 200_000 + ")"), "too-long"),
    "rules: a long sum": (
        rules("(defrule a (test " + "(+ " * 30 + "1" + " 1 1 1 1)" * 30 + ") => (DAGo))"),
        "too-long",
    ),
    "rules: wide and deep": (
        rules("(defrule a " + ("(and " + "(QUESTION) " * 39) * 38 + ")" * 38 + " => (DAGo))"),
        PLAYS,
    ),
    "rules: choices that multiply": (
        rules("(defrule a " + "(or (test 1) (test 1)) " * 60 + "(test 0) => (DAGo))"),
        PLAYS,
    ),
    "rules: a loop that piles up facts": (
        rules(LOOP + numbered("(m ?n {})", 200) + ")"),
        "never-settles",
    ),
    "rules: a list of like phrases": (
        rules("(deflist a " + numbered('"the w{}" ', 20_000) + ")"),
        PLAYS,
    ),
    "beats: deep blocks": (
        beats("== a\n" + "".join(" " * n + "once\n" for n in range(500))),
        "too-deep",
    ),
    "beats: a deep condition": (beats("== a\nA: hi [if " + "not " * 200 + "x]"), "too-deep"),
    "beats: an endless speech": (beats("== a\nA: hi\n" + "    more words\n" * 9000), "too-long"),
    "beats: a join of twelve facts": (
        beats(FACTS + "== a\nA: hi [if " + numbered("p(?v{}) and ", 12) + "0]"),
        "never-settles",
    ),
    "beats: a loop with no pause": (beats("== a\n~ x = x * x + 2\nA: {x}\n-> a"), PLAYS),
    "beats: many like pauses": (beats("== a\nA: hi\n" + "...\n" * 6000), PLAYS),
    "beats: a huge number": (beats("== a [priority 1e999]\nA: hi"), "bad-number"),
    "lore: a long file": (lore("Word. " * 1_000_000), "too-long"),
    "lore: piled accents": (lore("a" + "\u0301\u0323" * 200_000), "too-long"),
    "lore: underscores and dots": (lore(("a" + "_" * 1900 + "a" + "." * 90 + " A ") * 300), PLAYS),
    "lore: notes that never close": (lore("a (TODO ~b [[NB: ![c ^[d (Note: \n" * 2000), PLAYS),
    "lore: many notes": (lore("A b. <!-- c --> ~~d~~ (TODO: e) " * 10_000), PLAYS),
    "lore: many headings": (lore("# a\n" + "## b\n" * 30_000), PLAYS),
    "lore: many directives": (lore("# a\n" + "@needs x\n" * 9000 + "## b\n" * 9000), "too-long"),
    "toml: deep lists": (settings("a = " + "[" * 100_000), "too-deep"),
    "toml: a long key": (settings("a." * 50_000 + "a = 1"), "too-deep"),
    "toml: a huge number": (settings("patience = " + "9" * 5000), "bad-number"),
    "toml: not a number": (folder({"world.toml": "roles.a = {x = nan}"}), "bad-number"),
    "toml: infinity": (settings("patience = 1e999"), "bad-number"),
    "save: deep": (save(lambda: '{"offbook_save":1,"scene":' + "[" * 10**6), "damaged-save"),
    "save: huge": (save(lambda: b" " * 2**27), "too-large"),
    "zip: it swells": (archive(swollen(100)), "too-large"),
    "zip: it swells, and denies it": (archive(swollen(300), patch=understated), "damaged-story"),
    "zip: packed with no bound": (archive(lambda _: {}, zipfile.ZIP_BZIP2), "damaged-story"),
    "zip: an array that lies": (archive(lying_array), "damaged-story"),
    "zip: many members": (
        archive(lambda _: {f"{n}.npy": b"" for n in range(5000)}, zipfile.ZIP_STORED),
        "damaged-story",
    ),
    "zip: a path above it": (archive(lambda _: {"../x.npy": b""}), "damaged-story"),
    "zip: a path from the root": (archive(lambda _: {"C:\\x": b""}), "damaged-story"),
    "zip: deep JSON": (archive(deep_condition), "damaged-story"),
    "zip: packed again on a Mac": (archive(lambda _: {"__MACOSX/._int32.npy": b"\0"}), PLAYS),
}


def _out_of_time(*_):
    raise TimeoutError


def main(root):
    import resource

    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**28,) * 2)
    signal.signal(signal.SIGPROF, _out_of_time)
    results = {}
    for number, (name, (attempt, _)) in enumerate(CASES.items()):
        (own := root / str(number)).mkdir()
        signal.setitimer(signal.ITIMER_PROF, 5)
        try:
            attempt(own)
            results[name] = PLAYS
        except offbook.OffbookError as error:
            was_capped = isinstance(error.__context__, MemoryError | TimeoutError)
            results[name] = "capped" if was_capped else error.code
        except Exception as error:
            results[name] = repr(error)
    print(json.dumps({name: [results[name], CASES[name][1]] for name in CASES}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
