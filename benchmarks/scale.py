"""Time and peak memory of `learn` and `score` on many simulated sessions, and on a cluster.

Each session is a STAR dialogue played again in new words: its names and values are new, and its
user's lines have typos, made-up words and words from other lines. They all go in one file,
interleaved, with rows out of order.
"""

import filecmp
import gc
import math
import os
import pickle
import random
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from corpora import arguments, sessions
from msgspec.structs import replace

from offbook.build import counts
from offbook.logs.formats import chunks
from offbook.logs.read import read_sessions
from offbook.logs.write import write_log

AT_ONCE = 200  # sessions that are played side by side
CHANGED = 0.12  # of a user's words
NEW_VALUES = 0.3  # of the values that a session's user typed
COUNTED = 10_000  # sessions on which counting is timed alone
ENVIRONMENT = dict(os.environ)  # a local cluster sets malloc options here, which slow the fit


def made_up(chance):
    return "".join(chance.choices(ascii_lowercase, k=chance.randint(4, 9)))


def reworded(text, words, chance):
    def vary(word):
        if chance.random() > CHANGED:
            return word
        at = chance.randrange(len(word))
        typo = word[:at] + chance.choice(ascii_lowercase) + word[at + 1 :]
        return chance.choice([typo, made_up(chance), f"{chance.choice(words)} {word}"])

    return " ".join(map(vary, text.split()))


def replayed(session, name, words, chance):
    typed = " ".join(row.text for row in session.events if row.text and row.role == "user")
    values = sorted({row.value for row in session.events if row.value and row.value in typed})
    new = {
        value: str(chance.randrange(10**6)) if value.isdigit() else made_up(chance).title()
        for value in values
        if chance.random() < NEW_VALUES
    }
    old = re.compile(rf"\b({'|'.join(map(re.escape, new))})\b")
    for number, row in enumerate(session.events):
        text = old.sub(lambda found: new[found[0]], row.text) if row.text and new else row.text
        if text and row.role == "user":
            text = reworded(text, words, chance)
        # No two rows tie, so that their times alone give their order.
        at = round((row.time or 0) + number / 1000, 3)
        yield replace(row, session=name, time=at, text=text, value=new.get(row.value, row.value))


def simulated(real, count):
    chance = random.Random(0)
    words = [w for each in real for row in each.events if row.text for w in row.text.split()]
    for start in range(0, count, AT_ONCE):
        numbers = range(start, min(start + AT_ONCE, count))
        rows = [
            row for n in numbers for row in replayed(chance.choice(real), f"s{n}", words, chance)
        ]
        chance.shuffle(rows)
        yield from rows


def measure(label, output, *command):
    """Run a command of Offbook's, print what it took, and return its seconds of CPU."""
    start = time.perf_counter()
    with output.open("wb") as file:
        process = subprocess.Popen(
            [sys.executable, "-m", "offbook", *command], stdout=file, env=ENVIRONMENT
        )
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    cpu, peak = used.ru_utime + used.ru_stime, used.ru_maxrss / 2**20  # Linux counts in KB
    took = time.perf_counter() - start
    print(f"{label}: {took:.0f} s, {cpu:.0f} s of CPU, peak {peak:.2f} GB", flush=True)
    return cpu


@contextmanager
def cluster(workers):
    from distributed import LocalCluster

    with LocalCluster(n_workers=workers, threads_per_worker=1, dashboard_address=None) as local:
        yield local.scheduler_address


def extrapolate(log, count, learning, scoring):
    """Print the inputs of the formulas in docs/scale.md, and what they give for ten million."""
    gc.disable()  # as `learn` does
    start = time.process_time()
    some = [each for n, each in enumerate(read_sessions([log])) if n < COUNTED]
    read = (time.process_time() - start) / count
    start = time.process_time()
    counted = counts.count(some, lambda _: None)
    tally = (time.process_time() - start) / len(some)
    start = time.process_time()
    counts.Counts().update(pickle.loads(pickle.dumps(counted)))
    merge = (time.process_time() - start) / len(some)
    fill = counts.MEMORY / counted.size * len(some)  # too few, since new words grow rarer
    fit, judge = learning - count * (read + tally), scoring / count - read
    size = sum(map(len, chunks(log))) / count
    print(
        f"a session: r {read * 1e3:.2f} ms, c {tally * 1e3:.2f} ms, m {merge * 1e3:.2f} ms,", end=""
    )
    print(f" s {judge * 1e3:.2f} ms, b {size:,.0f} bytes; K {fill:,.0f} or more; F {fit:.0f} s")
    n, w = 10**7, 32
    c = fill * (1 + math.log(n / fill))
    for label, seconds in {
        "learn, one process": n * read + c * tally + fit,
        f"learn, {w} workers": (2 * n * read + c * tally) / w + c * merge + fit,
        "score, one process": n * (read + judge),
        f"score, {w} workers": n * (2 * read + judge) / w,
    }.items():
        print(f"ten million, on paper: {label}: {seconds / 60:.0f} minutes")
    print(f"ten million, on paper: {n * size / 1e9:.0f} GB of logs")


def main():
    parser = arguments(__doc__)
    parser.add_argument("--sessions", type=int, default=100_000)
    parser.add_argument("--method", default="thread")
    parser.add_argument("--workers", type=int, default=2, help="0 leaves out the cluster")
    options = parser.parse_args()
    real = sessions(options.data, "star", "train")
    with TemporaryDirectory() as scratch:
        log, story, again = (Path(scratch, n) for n in ("log.jsonl.gz", "a.offbook", "b.offbook"))
        said, scores, rescores = (Path(scratch, name) for name in ("said", "scores", "rescores"))
        learn, took = ("learn", log, "--method", options.method, "-o"), []
        for count in (options.sessions // 10, options.sessions):
            write_log(log, simulated(real, count))
            took.append(measure(f"learn {count:,} simulated sessions", said, *learn, story))
        print(*said.read_text().splitlines()[1:-1], sep="\n")
        print(f"ten times the logs: {took[1] / took[0]:.1f} times the CPU")
        score = ("score", story, log, "--json")
        scoring = measure("score them", scores, *score)
        if options.workers:
            with cluster(options.workers) as address:
                on = f"on {options.workers} workers (CPU and peak are the client's)"
                measure(f"learn {on}", said, *learn, again, "--scheduler", address)
                measure(f"score {on}", rescores, *score, "--scheduler", address)
            print("the cluster's story is the same bytes:", filecmp.cmp(story, again, False))
            print("the cluster's scores are the same:", filecmp.cmp(scores, rescores, False))
        extrapolate(log, options.sessions, took[1], scoring)


if __name__ == "__main__":
    main()
