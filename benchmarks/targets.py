"""`pack --for`: the restaurant's size on each target, and its web page in Chromium.

The page is served from this machine, and can reach no other. It needs Linux, npm and `chromium`.
"""

import json
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from corpora import arguments
from playwright.sync_api import sync_playwright

import offbook
from offbook.pack.folder import pack_for
from offbook.pack.targets import TARGETS, host
from offbook.story.protocol.connection import Connection

sys.path.append(str(Path(__file__).parents[1]))
from tests.shipping.hosting import NO_NETWORK, READY, hosted, with_the_module
from tests.shipping.remote import Remote, started

TALKS = Path(__file__).with_name("talks")
WATCH = """() => {
    window.longest = 0;
    const note = (list) => list.getEntries().forEach((x) => {
        longest = Math.max(longest, x.duration);
    });
    new PerformanceObserver(note).observe({ type: "longtask" });
}"""
# Gives the time from the press of Enter to the frame with the reply, once the game is saved too.
TYPE = """async (line) => {
    const change = (id, options) => new Promise((done) => {
        const watcher = new MutationObserver(() => done(watcher.disconnect()));
        watcher.observe(document.getElementById(id), options);
    });
    const idle = async () => {
        while (game.ariaBusy === "true") await change("game", { attributes: true });
    };
    text.value = line;
    const began = performance.now();
    talk.requestSubmit();
    await change("lines", { childList: true });
    await new Promise(requestAnimationFrame);
    const time = performance.now() - began;
    await idle();
    if (talk.hidden) again.click();
    await idle();
    return time;
}"""


def talks():
    paths = sorted(TALKS.glob("*/restaurant/talks.jsonl"))
    rows = [json.loads(row) for path in paths for row in path.read_text("utf-8").splitlines()]
    return [[step["say"] for step in row["steps"] if "say" in step] for row in rows]


def sizes(story, work):
    plain = offbook.Story(story.built.by_words())
    for target in TARGETS:
        found = []
        for name, each in (("meaning", story), ("words", plain)):
            folder = pack_for(each, work / name, target).parent
            zipped = Path(shutil.make_archive(work / "zipped", "zip", folder)).stat().st_size
            whole = sum(x.stat().st_size for x in folder.rglob("*") if x.is_file())
            found.append(f"by {name} {whole / 1e6:.0f} MB, zipped {zipped / 1e6:.1f} MB")
        print(f"{target.name}: {'; '.join(found)}", flush=True)


def agreement(story, send):
    """Each line is said from Python's own save, so that one difference does not count again."""
    here, there, same, count = Connection(story), Remote(story, send), 0, 0
    for seed, talk in enumerate(talks()):
        here.call(json.dumps({"start": {"seed": seed}}))
        for line in talk:
            there.resume(here.first.save())
            same += there.say(line).events == here.call(json.dumps({"say": line})).events
            count += 1
    return f"{same} of {count} replies are Python's"


def worker_clock():
    """Return a function that gives the worker's CPU seconds, to which other work adds little."""
    tasks = (
        x for p in psutil.Process().children(True) for x in Path(f"/proc/{p.pid}").glob("task/*")
    )
    worker = next(x for x in tasks if (x / "comm").read_text().startswith("DedicatedWorker"))
    return lambda: int((worker / "schedstat").read_text().split()[0]) / 1e9


def show(what, pairs, unit):
    for label, times in zip(("by the clock", "the worker's CPU"), np.transpose(pairs), strict=True):
        median, high, worst = np.percentile(times, [50, 99, 100]).round(1)
        print(f"web, {what}, {label}: median {median}, 99% {high}, worst {worst} {unit}")


def in_chromium(story, pack):
    with sync_playwright() as driver, hosted(pack) as address:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=NO_NETWORK)
        starts, turns = [], []
        for _ in range(7):
            with browser.new_page() as page:  # with nothing in its cache
                began = time.perf_counter()
                page.goto(address)
                page.wait_for_selector(READY)
                starts.append((time.perf_counter() - began, worker_clock()()))
        show("ready", starts, "s")
        with browser.new_page() as page:
            page.goto(f"{address}?seed=0")
            page.wait_for_selector(READY)
            page.evaluate(WATCH)
            used = worker_clock()
            for line in [line for talk in talks() for line in talk][:500]:
                before = used()
                turns.append((page.evaluate(TYPE, line), 1000 * (used() - before)))
            longest = page.evaluate("longest")
        show(f"{len(turns)} typed lines in one game", turns, "ms")
        print(f"web, the page's longest task over 50 ms: {longest or 'none'}")
        with browser.new_page() as page:
            print(f"web: {agreement(story, with_the_module(page, address))}")


def main(work):
    story = offbook.load("restaurant")
    sizes(story, work)
    with started(work / "meaning" / host().name / host().program) as send:
        print(f"{host().name}: {agreement(story, send)}")
    in_chromium(story, work / "meaning" / "web")


if __name__ == "__main__":
    arguments(__doc__).parse_args()
    with TemporaryDirectory() as folder:
        main(Path(folder))
