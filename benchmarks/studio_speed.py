"""How quickly the studio answers in Chromium, from a cold cache.

Its tabs are timed on STAR's dialogues, and an edit on made-up lore of two sizes.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx
from corpora import arguments
from lore_speed import SENTENCES, write_story
from playwright.sync_api import sync_playwright

from offbook.lore.build.model import model_folder

EDITS = {"lore/mara.md": "\nWren sold {} hats.", "beats/a.beats": "on Thank\n    Mara: Line {}.\n"}
# Each waits for something that the tab before it lacks.
TABS = {"Sessions": ".event", "Conversations": ".card", "Network": ".graph", "Lines": ".uses"}


@contextmanager
def studio(page, write):
    """Open the studio on the story that `write` puts in a folder. Give that, and the address."""
    with TemporaryDirectory() as scratch:
        (story := Path(scratch, "story")).mkdir()
        write(story)
        argv = [sys.executable, "-m", "offbook", "studio", story, "--port", "0"]
        env = {"OFFBOOK_CACHE": f"{scratch}/cache", "OFFBOOK_SPACY_MODEL": str(model_folder())}
        with subprocess.Popen(
            argv, env=os.environ | env, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                page.goto(address := re.search(r"http\S+", process.stdout.readline())[0])
                yield story, address
            finally:
                process.send_signal(signal.SIGINT)


@contextmanager
def stalls(address):
    """Ask the studio for a small file all the while, and gather how long each answer takes."""
    waits, done = [], threading.Event()

    def ask():
        with httpx.Client(timeout=60) as client:
            while not done.wait(0.05):
                waits.append(client.get(f"{address}static/studio.js").elapsed.total_seconds())

    (thread := threading.Thread(target=ask)).start()
    try:
        yield waits
    finally:
        done.set()
        thread.join()


def timed(page, click, shown):
    start = perf_counter()
    page.click(click)
    page.wait_for_selector(shown)
    return perf_counter() - start


def tabs(page, log):
    def write(story):
        (story / "logs").mkdir()
        shutil.copy(log, story / "logs")

    with studio(page, write) as (_, address), stalls(address) as waits:
        learning = timed(page, "nav >> text=Play", ".prompt")
        print(f"{page.inner_text('.summary')}: playable after {learning:.1f} s")
        for visit in ("first", "next"):
            for name, shown in TABS.items():
                took = timed(page, f'nav >> text="{name}"', shown)
                print(f"{name}, {visit} visit: {took:.2f} s")
        print(f"wait for the studio, all the while: median {1000 * median(waits):.0f} ms")
        print(f"wait for the studio, all the while: longest {1000 * max(waits):.0f} ms")


def edits(page, sentences):
    """Time each edit from the saving of a file until Play says that the story has changed."""

    def write(story):
        write_story(story, sentences)
        (story / "beats").mkdir()
        (story / "beats/a.beats").write_text("on Greet\n    Mara: Good day.\n")

    with studio(page, write) as (story, _):
        timed(page, "nav >> text=Play", ".prompt")
        taken = 0
        for file, line in EDITS.items():
            times = []
            for number in range(5):
                page.click("text=Wait")  # so that each change gets a divider of its own
                page.wait_for_timeout(3000)
                with (story / file).open("a") as opened:
                    opened.write(line.format(number))
                start = perf_counter()
                page.wait_for_function(f"document.querySelectorAll('.divider').length > {taken}")
                times.append(perf_counter() - start)
                taken += 1
            print(f"{sentences} sentences, an edit to {file}: median {median(times):.2f} s")


def main():
    parser = arguments(__doc__)
    parser.add_argument("--split", default="train", choices=["train", "dev"])
    given = parser.parse_args()
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(1_800_000)
        tabs(page, given.data / "star" / f"{given.split}.jsonl.gz")
        for sentences in (SENTENCES // 10, SENTENCES):
            edits(page, sentences)


if __name__ == "__main__":
    main()
