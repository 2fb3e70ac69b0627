"""Playing the labelled talks, to gather the bids that the scales are fitted to."""

import math
import sys
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from offbook.drama.script import Send, walk
from offbook.hearing.acts import standard_examples
from offbook.hearing.teach.learn import learn
from offbook.lore.ask.shelf import Fact
from offbook.story.formats.archive import read_story
from offbook.story.story import Story

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "benchmarks"))
import talks  # noqa: E402

WIDTHS = {"lore": 12, "acts": 7}  # bids of a part that are kept
SHARES = 0.15, 0.3, 0.5  # of its lore, with one of which each story is played again
TAUGHT = 0.6  # of its taught acts, that it keeps then
REPEATED = 0.2  # of the questions, in that second play


class Case(NamedTuple):
    """One part of a labelled line."""

    story: int
    line: int
    step: dict
    meaning: np.ndarray
    bids: dict  # for each scale, its bids' evidence, and what each would give
    right: set  # empty if this part has no answer


def signals_by_act(story):
    found = {}
    for reaction in story.built.script.reactions:
        signals = {f"!{node.name}" for node in walk(reaction) if isinstance(node, Send)}
        for name in (name for trigger in reaction.triggers for name in trigger.stimuli):
            found.setdefault(name, set()).update(signals)
    return found


def thinned(story, share, seed):
    """Return a story with only a share of its lore, as a small one has or a locked one shows."""
    built, chance = story.built, Random(seed)
    kept = [chance.random() < share for _ in built.lore.sentences]
    tellings = [
        each if kept[each.sentence] else replace(each, quotable=False, line="")
        for each in built.lore_index.tellings
    ]
    return Story(replace(built, lore_index=replace(built.lore_index, tellings=tellings)))


def untaught(story, seed):
    """Return a story that lacks some of its taught acts: its author did not foresee those lines."""
    built, chance = story.built, Random(seed)
    if not built.taught:
        return story
    names = [act.name for act in built.taught.acts]
    kept = {"", *chance.sample(names, math.ceil(TAUGHT * len(names)))}
    samples = [each for each in built.taught.samples if each.act in kept]
    taught = learn(samples, built.rules, story.encoder, lambda _: None).taught
    return Story(replace(built, taught=taught))


def with_repeats(scenes, seed):
    """Return talks in which some questions are put twice, as players do and labellers do not."""
    chance, kinds = Random(seed), ("direct", "paraphrase", "yesno", "typo", "unanswerable")

    def times(step):
        return 1 + (step.get("kind") in kinds and chance.random() < REPEATED)

    return [[step for step in steps for _ in range(times(step))] for steps in scenes]


def strays(others, count, seed):
    """Return some of the scenes of other stories, in which nothing has an answer."""
    chosen = Random(seed).sample([steps for scenes in others for steps in scenes], count)
    return [[step | {"right": [], "kind": "offtopic"} for step in steps] for steps in chosen]


def steps_of(story, scenes):
    """Yield each step that can be scored, less the answers that the story does not have."""
    lore, tellings = story.built.lore, story.built.lore_index.tellings
    told = {talks.label(lore.sentences[t.sentence]) for t in tellings if t.quotable or t.line}
    lost, signals = {*map(talks.label, lore.sentences)} - told, signals_by_act(story)
    taught = {act.name for act in story.built.taught.acts} if story.built.taught else set()
    heard = taught | {act for _, act in standard_examples()}
    gone = lost | set().union(*signals.values()).difference(
        *(signals.get(act, ()) for act in heard)
    )
    for step, turn, _ in talks.play(story, scenes):
        groups = ("|".join(sorted({*each.split("|")} - gone)) for each in step["right"])
        # With less lore, what a follow-up follows may never have been said.
        if len(lost) < len(told) / 10 or step["kind"] != "followup":
            yield step | {"right": [*filter(None, groups)]}, turn


def cases_of(story, scenes, number):
    signals = signals_by_act(story)

    def gives(bid):
        if isinstance(bid.meaning, Fact):
            return {talks.label(bid.meaning.sentence)}
        return signals.get(bid.meaning.act.act, set())

    for line, (step, turn) in enumerate(steps_of(story, scenes)):
        parts, groups = turn.utterance.parts, [{*each.split("|")} for each in step["right"]]
        rights = [set() for _ in parts]
        for group in groups if parts else ():
            # A label does not say which part it is for, so it goes to the one likeliest to mean it.
            chances = [
                sum(bid.chance for bid in turn.bids if bid.part == part and gives(bid) & group)
                / (100 if rights[part] else 1)
                for part in range(len(parts))
            ]
            rights[int(np.argmax(chances))] |= group
        for at, part in enumerate(parts):
            own = sorted(
                (b for b in turn.bids if b.part == at and b.evidence), key=lambda b: -b.odds
            )
            bids = {
                name: [
                    (bid.evidence, gives(bid))
                    for bid in own
                    if isinstance(bid.meaning, Fact) == (name == "lore")
                ][:width]
                for name, width in WIDTHS.items()
            }
            meaning = part.meaning.vector if part.meaning else np.zeros(0, np.float32)
            yield Case(number, line, step, meaning, bids, rights[at])


def played(variant, built_in, judge=None):
    """Return the cases, and the set that each is from: "talks", "again", "blind" or "prose"."""
    cases, sets, folders = [], [], talks.folders("fit", "prose")
    tales = {each: talks.scenes(each) for each in folders if each.name.startswith("long-")}
    for number, folder in enumerate(folders):
        built = built_in and read_story(built_in / f"{folder.name}.offbook")
        story = Story(talks.story_of(folder, variant == "words", built=built).built, judge=judge)
        scenes = talks.scenes(folder)
        if folder in tales:  # their labels name paragraphs, which cannot be thinned
            others = [own for other, own in tales.items() if other != folder]
            again = story, [*scenes, *strays(others, len(scenes), number)]
        else:
            again = (
                untaught(thinned(story, SHARES[number % len(SHARES)], number), number),
                with_repeats(scenes, number),
            )
        blind = talks.scenes(folder, "blind")
        groups = {"talks": (story, scenes), "again": again, "blind": (story, blind)}
        for group, (each, steps) in groups.items():
            own = [*cases_of(each, steps, number)]
            cases += own
            sets += [group if folder.parent.name == "fit" else "prose"] * len(own)
    return cases, np.array(sets)
