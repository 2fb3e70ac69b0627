"""Random plays of each example, with real people's lines as input: crashes, stalls and leaks.

Half the plays only type real lines. In the rest, `check`'s random player also chooses, waits, acts
and provokes reactions, which takes it deeper.

A stall is a line that gets no answer from characters who are there, a script that is left in
mid-speech, or a play of `dinner` that does not end. Leaks are judged apart from the engine's own
matching: by plain search of each reply for the words of whatever was locked both before and after.
"""

import csv
import json
import re
from collections import Counter
from random import Random

from corpora import data_folder, sessions
from msgspec import to_builtins

import offbook
from offbook.authoring.playtest import RandomPlayer
from offbook.facts.evaluate import holds
from offbook.story.protocol.replies import reply

PLAYS = 1000
TURNS = {"dinner": 200, "restaurant": 30, "village": 200}


def real_lines(data):
    lines = [
        event.text
        for corpus in ("star", "teach", "casino")
        for session in sessions(data, corpus, "dev")
        for event in session.events
        if event.text
    ]
    with (data / "clinc" / "dev.csv").open(encoding="utf-8") as file:
        lines += [row["text"] for row in csv.DictReader(file)]
    return [line for line in lines if len(line) <= 1000]


def locked_words(story, scene):
    words = set()
    for secret in story.built.script.secrets:
        is_open = secret.until and holds(secret.until, scene.facts, {"player": scene.player})
        if not is_open and not scene.memory.knows(scene.player, secret.id):
            words.update(secret.phrases)
    if lore := story.built.lore:
        held = story.lore.held(scene.facts)
        for token, marked in lore.token_words.items():
            if token not in held and not held.issuperset(lore.tokens[token].needs):
                words.update(each for each in marked if not story.cast.find(each))
    return words


def shown(turn):
    sent = to_builtins(reply(turn))
    sent.pop("acts", None)  # the player's own words
    return json.dumps(sent, ensure_ascii=False)


def play(name, lines):
    story, tally = offbook.load(name), Counter()
    player = RandomPlayer(story, lines=lines)
    random = Random(0)

    def typing(scene, turns):
        yield scene.opening
        for _ in range(min(turns, 60)):
            if not scene.ended:
                yield scene.say(random.choice(lines))

    for seed in range(PLAYS):
        scene = story.start(seed=seed)
        locked = locked_words(story, scene)
        try:
            for turn in (player.play if seed % 2 else typing)(scene, TURNS[name]):
                before, locked, text = locked, locked_words(story, scene), shown(turn)
                found = [
                    w for w in before & locked if re.search(rf"\b{re.escape(w)}\b", text, re.I)
                ]
                if found:
                    print(f"  seed {seed} leaked {found}: {text[:300]}")
                heard = turn.understanding and scene.present
                is_mute = heard and not turn.ended and not turn.events
                tally.update(turns=1, lines=bool(turn.understanding), leaks=len(found))
                tally.update(stalls=bool(is_mute) + scene.is_mid_speech)
        except Exception as error:
            print(f"  seed {seed} crashed: {error!r}")
            tally["crashes"] += 1
        tally["stalls"] += name == "dinner" and not scene.ended
        tally[f"ending {turn.ending or 'of the world'}"] += scene.ended
    counts = {"crashes": 0, "stalls": 0, "leaks": 0} | dict(sorted((+tally).items()))
    print(f"{name}, {PLAYS} plays: {counts}", flush=True)


if __name__ == "__main__":
    lines = real_lines(data_folder(__doc__))
    for name in TURNS:
        play(name, lines)
