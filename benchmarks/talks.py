"""Labelled talks: how many lines with an answer get it, and how many of all replies are wrong.

Usage: python benchmarks/talks.py [FOLDER...] [--words] [--judge] [--no-lore]
       [--examples N] [--key] [--show wrong missed]

The stories and lines are model-written and model-labelled. The contest's weights were fitted to
talks/fit and talks/prose, and never to talks/held, which is the default.
"""

import argparse
import json
import re
import shutil
import time
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from msgspec.structs import replace

import offbook
from offbook.authoring.marking import verdict
from offbook.build.folder import without_encoder
from offbook.drama.script import TESTIMONY_ACTS
from offbook.hearing.teach.examples import read_examples
from offbook.loading import opened
from offbook.lore.ask.reply import UNSURE_ID
from offbook.lore.testimony import PUT

TALKS = Path(__file__).with_name("talks")
VERDICTS = ("right", "missed", "passed", "wrong")


def folders(*groups):
    """Return the stories of some groups that have lore of their own."""
    return [each.parent for group in groups for each in sorted(TALKS.glob(f"{group}/*/lore"))]


def story_of(folder, by_words=False, judge=False, built=None, has_lore=True):
    if (bundled := folder / "bundled.txt").exists():
        return offbook.load(bundled.read_text().strip())
    built = built or without_encoder(folder, lambda _: None)
    built = replace(built, settings=replace(built.settings, judge=judge))
    built = built if has_lore else replace(built, lore=None)
    return opened(built.by_words() if by_words else built)


def examples_of(folder):
    """Return the examples of each of a story's taught acts."""
    found = defaultdict(list)
    for sample in filter(lambda each: each.act, read_examples(folder / "examples.csv")):
        found[sample.act].append(sample.text)
    return found


def with_headings(folder, count, into):
    """Return a copy of a story whose reactions are headed by a few examples, and not by acts."""
    copy = shutil.copytree(folder, into / folder.name, ignore=shutil.ignore_patterns("*.csv"))
    headings = {
        act: " or ".join(f"“{text}”" for text in texts[:count])
        for act, texts in examples_of(folder).items()
    }
    for path in copy.glob("beats/*.beats"):
        lines = path.read_text("utf-8").splitlines()
        worded = (
            re.sub(r"\w+", lambda word: headings.get(word[0], word[0]), x) if x[:3] == "on " else x
            for x in lines
        )
        path.write_text("\n".join(worded), "utf-8")
    return copy


def scenes(folder, name="talks"):
    """Return the steps of each of a story's talks."""
    path = folder / f"{name}.jsonl"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [json.loads(line)["steps"] for line in lines]


def play(story, talks):
    """Yield each labelled step, its turn, and the seconds that the turn took."""
    for steps in talks:
        scene = story.start(seed=1)
        for step in steps:
            if "set" in step:
                scene.set(*step["set"])
                continue
            if "choose" in step:
                scene.choose(step["choose"], step.get("to"))
                continue
            if "put" in step:
                scene.choose(PUT + story.lore.id_of(step["put"]), step["to"])
                continue
            start = time.perf_counter()
            turn = scene.say(step["say"], to=step.get("to"))
            if "right" in step:
                yield step, turn, time.perf_counter() - start


def label(sentence):
    return f"{Path(sentence.file).stem}:{sentence.line}"


def given(turn, is_bundled):
    """Return what a turn gave, as the labels name it."""
    if is_bundled:
        return {f"+{event.object}" for event in turn.events if event.verb == "appear"}
    told = {label(reply.answer) for reply in turn.replies if reply.answer}
    return told | {f"!{signal.name}" for signal in turn.signals}


def scripted(story, turn):
    """Return the first reaction or beat that answered a line, by the line of its heading."""
    book = story.start().stage.book
    has_lore = any(reply.answer for reply in turn.replies)
    for cue in (x.chosen.cue for x in turn.why if x.chosen and x.chosen.cue and x.move):
        if cue.node.id not in book.nodes:  # it is from a lore file
            continue
        routine = book.reaction_of(cue.node) or book.root(cue.node)
        stimuli = {name for each in getattr(routine, "triggers", ()) for name in each.stimuli}
        # What the script adds after lore's answer is no second answer.
        is_afterword = has_lore and (not stimuli or stimuli <= TESTIMONY_ACTS.keys())
        if not getattr(routine, "fallback", False) and not is_afterword:
            return {label(routine)}
    return set()


def key(story):
    """Yield each label of a story, with the words that it stands for."""
    lore, book = story.built.lore, story.start().stage.book
    for number, sentence in enumerate(lore.sentences if lore else ()):
        kind = lore.topics[sentence.topic].kind
        notes = filter(None, [kind, sentence.testimony.claim])
        yield (
            label(sentence),
            " ".join([lore.sentences[lore.subject(number)].text, *map("[{}]".format, notes)]),
        )
    for node in book.nodes.values():
        if node.id in book.beats or not getattr(node, "fallback", True):
            yield label(node), getattr(node, "heading", f"== {node.id}")


def acts_only(step):
    """Return a step's labels for a story with no lore, where only a reaction can be right."""
    groups = ([x for x in group.split("|") if x.startswith("!")] for group in step["right"])
    return step | {"right": ["|".join(group) for group in groups if group]}


def summary(counts):
    lines = sum(counts[each] for each in VERDICTS)
    return (
        f"{lines:5} lines  answered {counts['right'] / max(counts['answerable'], 1):6.1%}"
        f"  wrong {counts['wrong'] / lines:6.1%}  asked back {counts['asked back'] / lines:5.1%}"
        f"  yes or no {counts['plain']}/{counts['polar']}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--words", action="store_true", help="with no encoder")
    parser.add_argument("--judge", action="store_true")
    parser.add_argument("--no-lore", action="store_true", help="with acts alone")
    parser.add_argument("--examples", type=int, help="so many at the head of each reaction")
    parser.add_argument("--key", action="store_true", help="print the labels, and score nothing")
    parser.add_argument("--show", nargs="*", default=(), choices=VERDICTS)
    options = parser.parse_args()
    if options.key:
        for folder in options.folders:
            print(*(f"{name:14}{words}" for name, words in key(story_of(folder))), sep="\n")
        return
    # `run.py` gives every benchmark the folder of corpora, which this one does not need.
    chosen = [each for each in options.folders if (each / "talks.jsonl").exists()]
    counts, times = defaultdict(Counter), []
    copies = TemporaryDirectory()
    for folder in chosen or folders("held"):
        if options.examples:
            folder = with_headings(folder, options.examples, Path(copies.name))
        story = story_of(folder, options.words, options.judge, has_lore=not options.no_lore)
        for step, turn, seconds in play(story, scenes(folder)):
            step = acts_only(step) if options.no_lore else step
            said = [event for event in turn.events if event.kind == "say"]
            opening = re.match(r"(yes|no)[,.!]", said[0].text.lower()) if said else None
            is_learned = (folder / "bundled.txt").exists() and bool(story.built.learned.sessions)
            found = given(turn, is_learned)
            if (folder / "bundled.txt").exists() and not is_learned:
                found |= scripted(story, turn)
            marks = [verdict(step, found, opening and opening[1])]
            if marks[0] in options.show:
                print(f"{marks[0]:6} > {step['say']}  {step['right']}", *said, sep="\n    ")
            marks += ["answerable"] * bool(step["right"])
            marks += ["asked back"] * any(event.line_id == UNSURE_ID for event in said)
            if "polarity" in step and marks[0] == "right":
                marks += ["polar", *["plain"] * bool(opening)]
            for kind in (step["kind"], "all"):
                counts[kind].update(marks)
            times.append(seconds * 1000)
    for kind in sorted(counts, key=lambda each: (each == "all", each)):
        print(f"{kind:13}{summary(counts[kind])}")
    print(
        "a typed line: {:.1f} ms, and {:.1f} ms at the 99th percentile".format(
            *np.percentile(times, [50, 99])
        )
    )


if __name__ == "__main__":
    main()
