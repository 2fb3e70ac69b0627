"""Three games, with the character's lines approved: which typed lines get the recorded answers.

Usage: python benchmarks/few_games.py [fit|held] [--words] [--show]

The games and lines are model-written. The scale for cues was fitted to `fit`.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import offbook
from offbook import Event
from offbook.authoring.listing import lines_in_logs
from offbook.build.decisions import decide_lines
from offbook.censor.censor import Decision
from offbook.logs.write import write_log

GAMES = Path(__file__).with_name("exchanges")


def story_of(game, folder, encoder=True):
    rows = [
        Event(session=str(number // 3), kind="say", role=game[role], text=each[key])
        for number, each in enumerate(game["exchanges"])
        for role, key in (("player", "cue"), ("character", "answer"))
    ]
    (folder / "logs").mkdir()
    write_log(folder / "logs/playtests.jsonl", rows)
    (folder / "offbook.toml").write_text(f"encoder = {str(encoder).lower()}\n")
    role = game["character"].casefold()
    lines = [line for line in lines_in_logs(folder, str) if line.role == role]
    approvals = {line.id: Decision(approve=True) for line in lines}
    decide_lines(folder, approvals, {x.id: x.text for x in lines}, {x.id: x.kin for x in lines})
    return offbook.load(folder)


def verdicts(game, story):
    """Yield each line's group, its text, and whether its reply was right, wrong or none."""
    answers = {each["answer"] for each in game["exchanges"]}
    lines = [("own questions", each["cue"], each["answer"]) for each in game["exchanges"]]
    lines += [
        ("rewordings", x, each["answer"]) for each in game["exchanges"] for x in each["rewordings"]
    ]
    lines += [(group, text, None) for group in ("unrelated", "near") for text in game[group]]
    for group, text, right in lines:
        said = answers & {event.text for event in story.start().say(text).events}
        yield group, text, "none" if not said else "right" if said == {right} else "wrong"


def main():
    counts = {}
    for path in sorted((GAMES / ("fit" if "fit" in sys.argv else "held")).glob("*.json")):
        game = json.loads(path.read_text("utf-8"))
        with TemporaryDirectory() as folder:
            story = story_of(game, Path(folder), "--words" not in sys.argv)
        for group, text, verdict in verdicts(game, story):
            counts.setdefault(group, Counter())[verdict] += 1
            if "--show" in sys.argv and verdict != ("none" if group in game else "right"):
                print(path.stem, group, verdict, text, sep=" | ")
    for group, seen in counts.items():
        print(f"{group}: of {seen.total()}, {seen['right']} right and {seen['wrong']} wrong")


if __name__ == "__main__":
    main()
