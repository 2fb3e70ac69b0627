"""Every command, API call and route on small, usual and ten-times-usual inputs, with peak memory.

Commands are timed by the clock in a new process, from an empty cache. `sized.py` has the inputs.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlsplit

from corpora import arguments, sessions
from sized import SIZES, write, write_inputs

import offbook
from offbook.lore.build.model import model_folder
from offbook.server.access import Access
from offbook.server.app import Server

LOGS = "learned/logs/games.jsonl"
COMMANDS = {
    "--help": "--help",
    "new": "new fresh",
    "learn": f"learn {LOGS} -o learned.offbook",
    "build, rules": "build rules -o rules.offbook",
    "build, lore": "build lore -o lore.offbook",
    "build, lore again": "build lore -o lore.offbook",
    "build, beats": "build beats -o beats.offbook",
    "teach": "teach examples.csv -o taught",
    "build, examples": "build taught -o taught.offbook",
    "play --json": "play learned.offbook --as commander --json < calls.jsonl",
    "predict": "predict learned.offbook held_out.jsonl --role driver --json",
    "selfplay": "selfplay learned.offbook -n 10 -o played.jsonl",
    "evaluate": f"evaluate learned.offbook {LOGS} -n 10",
    "score": f"score learned.offbook {LOGS} --json",
    "graph": "graph learned.offbook --role driver -o graph.svg",
    "report": f"report learned.offbook {LOGS} -o report.html",
    "calibrate": f"calibrate learned.offbook ratings.csv {LOGS}",
    "review": "review learned.offbook --json",
    "misses": f"misses taught.offbook {LOGS} --role commander",
    "understand, rules": "understand rules.offbook --json < lines.txt",
    "understand, examples": "understand taught.offbook --json < lines.txt",
    "sample": "sample rules r0",
    "expand": "expand drink:N",
    "questions": "questions lore --json",
    "ask": "ask lore.offbook --json < lines.txt",
    "check, rules": "check rules",
    "check, lore": "check lore",
    "check, beats": "check beats",
    "ids": "ids beats",
    "test": "test beats",
    "add": f"add added {LOGS}",
    "forget": "forget added --player p0",
    "recordings": "recordings added",
    "export, csv": "export learned.offbook --to csv -o lines.csv",
    "export, po": "export lore.offbook --to po -o lines.po",
    "export, ink": "export lore.offbook --to ink -o story.ink",
    "export, yarn": "export lore.offbook --to yarn -o story.yarn",
    "pack": "pack learned.offbook -o packed",
}


# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status)
"""


def run_command(command, root):
    """Return its seconds and its peak megabytes."""
    words, _, source = command.partition(" < ")
    argv = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "offbook", *words.split()]
    typed = (root / source).read_bytes() if source else b""
    done = subprocess.run(argv, cwd=root, input=typed, capture_output=True)
    if done.returncode and not command.startswith("check"):  # which fails if it finds anything
        sys.exit(f"offbook {command} failed:\n{done.stderr.decode()}")
    return map(float, done.stdout.split())


class Timings(defaultdict):
    def __init__(self):
        super().__init__(list)

    def __call__(self, name, call, *given):
        started = perf_counter()
        result = call(*given)
        self[name].append((perf_counter() - started) * 1000)
        return result


def time_routes(timed, root, games):
    """Call the server over one connection, which stores each call in SQLite."""
    story, url = offbook.load(root / "learned.offbook"), f"sqlite:///{root}/play.sqlite"
    server = Server(story, url, Access(trust_local=True))
    with server.running() as link, closing(HTTPConnection(urlsplit(link).netloc)) as line:

        def ask(method, path, body=None):
            line.request(method, path, body and json.dumps(body).encode())
            reply = line.getresponse()
            assert reply.status == 200, reply.read()
            return json.load(reply)

        for seed, lines in enumerate(games):
            start = {"player": "commander", "seed": seed}
            scene = f"/scenes/{timed('POST /scenes', ask, 'POST', '/scenes', start)['id']}"
            for text in lines:
                timed("POST /scenes/ID", ask, "POST", scene, {"say": text})
            timed("GET /scenes/ID/log", ask, "GET", f"{scene}/log")
            timed("DELETE /scenes/ID", ask, "DELETE", scene)
            timed("GET /health", ask, "GET", "/health")


def time_calls(timed, root, games):
    for source in ("learned", "rules", "lore", "beats", "taught"):
        story = timed(f"load, {source}", offbook.load, root / f"{source}.offbook")
        for seed, lines in enumerate(games):
            role = "commander" if source == "learned" else None
            scene = timed(f"start, {source}", story.start, role, seed)
            for line in lines:
                if not scene.ended:
                    turn = timed(f"say, {source}", scene.say, line)
                if turn.menu and not scene.ended:
                    turn = timed(f"choose, {source}", scene.choose, turn.menu[0].id)
            timed(f"wait, {source}", scene.wait, 5)
            timed(f"resume, {source}", story.resume, timed(f"save, {source}", scene.save))
            if source in ("rules", "taught"):
                timed(f"understand, {source}", story.understand, lines[-1])
            if source == "lore":
                timed("ask", story.ask, f"who {lines[-1]}?")


def show(heading, rows, sizes):
    print(f"\n| {heading} | {' | '.join(f'{size:g}×' for size in sizes)} | growth |")
    for name, cells in rows.items():
        growth = f"{cells[-1][0] / cells[-2][0]:.1f}×" if len(cells) > 1 else ""
        print(f"| {name} | {' | '.join(text for _, text in cells)} | {growth} |", flush=True)


def main(folder):
    parser = arguments(__doc__)
    parser.add_argument("--sizes", nargs="+", type=float, default=SIZES)
    given = parser.parse_args()
    data = given.data.resolve()
    os.environ["OFFBOOK_SPACY_MODEL"] = str(model_folder())
    commands, calls = defaultdict(list), defaultdict(list)
    held_out = sessions(data, "teach", "dev")[:40]
    games = [[e.text for e in each.events if e.role == "commander" and e.text] for each in held_out]
    for size in given.sizes:
        root = Path(folder, str(size))
        os.environ["OFFBOOK_CACHE"] = str(root / "cache")
        write_inputs(data, root, size)
        lines = (root / "lines.txt").read_text("utf-8").split("\n")
        write(root / "calls.jsonl", "\n".join(json.dumps({"say": line}) for line in lines))
        for name, command in COMMANDS.items():
            seconds, megabytes = run_command(command, root)
            commands[name].append((seconds, f"{seconds:.2f} s, {megabytes:.0f} MB"))
        time_calls(timed := Timings(), root, games)
        time_routes(timed, root, games)
        for name, times in timed.items():
            calls[name].append((median(times), f"{median(times):.3f}"))
    show("Command", commands, given.sizes)
    show("Call, median ms", calls, given.sizes)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(scratch)
