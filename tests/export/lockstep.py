"""A random player who plays an export in its own runtime and the story in Offbook, side by side."""

import json
import os
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from random import Random

from offbook.export.program import paragraphs

HERE = Path(__file__).parent
INSTALL = "npm install --prefix tests/export"


def is_installed():
    return bool(shutil.which("node")) and (HERE / "node_modules" / "inkjs").is_dir()


@contextmanager
def runtime(path):
    """Play an export from a host that does nothing else."""
    name, host = path.stem, path.with_stem("host")
    if path.suffix == ".ink":
        host.write_text(f"INCLUDE {path.name}\n-> {name}_Start ->\n-> END\n")
    else:
        host.write_text(f"title: Start\n---\n<<jump {name}_Start>>\n===\n")
    with project(host, path) as step:
        yield step


@contextmanager
def project(*paths):
    """Yield a function from an option's number, or "restart", to what is said and offered next."""
    argv = ["node", *map(os.fspath, [HERE / "player.js", *paths])]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, encoding="utf-8", **pipes) as node:

        def step(choice):
            print(choice, file=node.stdin, flush=True)
            reply = node.stdout.readline()
            assert reply, "the runtime failed"
            return json.loads(reply)

        yield step


def play(story, step, seed, steps):
    """Return how many menus were compared, and the ending if one came. Any difference fails."""
    random, scene, tried = Random(seed), story.start(seed=seed), Counter()
    there, said, to = step("restart"), _said(scene, scene.opening), None
    for number in range(steps):
        assert there["lines"] == said, (there, said)
        if scene.ended:
            assert not there["options"]
            return number, scene.still().ending
        to = to if to in scene.present else None
        moves = _questions(scene, to) if to else _hub(story, scene)
        assert there["options"] == [text for text, *_ in moves], (there, moves)
        # Someone who leans to the top of a menu and to what is untried finishes much sooner.
        keys = [(text, to, len(scene.facts.relations.get("has", ()))) for text, *_ in moves]
        weights = [
            weight / (1 + tried[key]) ** 2 for (*_, weight), key in zip(moves, keys, strict=True)
        ]
        choice = random.choices(range(len(moves)), weights)[0]
        tried[keys[choice]] += 1
        _, call, argument, _ = moves[choice]
        there, said = step(choice), []
        if call == "quit":
            assert not there["options"]
            return number + 1, ""
        if call == "talk":
            to = argument
        else:
            turn = scene.go(argument) if call == "go" else scene.choose(argument, to)
            said = _said(scene, turn)
    return steps, ""


def _questions(scene, to):
    is_confronting = bool(scene.state.talk.confronting)
    menu = scene.still().menu if is_confronting else scene.address(to).menu
    asked = [item for item in menu if item.bin != "action"]
    moves = [(_plain(x.text), "choose", x.id, 30 if x.bin == "goal" else 1) for x in asked]
    return moves if is_confronting else [*moves, ("Leave", "talk", None, 6)]


def _hub(story, scene):
    view, lore = scene.view, story.built.lore
    knowers = {role for topic in lore.topics for role in topic.knowers}
    people = [who for who in view.people if who in knowers]
    moves = [(f"Talk to {lore.cast[who]}", "talk", who, 8) for who in people]
    moves += [(_plain(each.text), "choose", f"event:{each.id}", 8) for each in view.actions]
    moves += [(_plain(f"Go to {way.text}"), "go", way.id, 1) for way in view.ways]
    return moves if lore.endings else [*moves, ("Leave", "quit", None, 0.01)]


def _said(scene, turn):
    lines = [f"{scene.names[e.role]}: {_plain(e.text)}" for e in turn.events if e.kind == "say"]
    return [*lines, *paragraphs(turn.note)]


def _plain(text):
    return " ".join(text.split())
