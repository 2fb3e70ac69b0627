"""Fit the scales for cues and choices to the model-labelled lines of benchmarks/.

Usage: python scripts/fit_cues.py
"""

import json
import re
import sys
import warnings
from random import Random

import numpy as np
from fit_linear import ROOT, write_network
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from offbook.hearing.choices import choice_evidence
from offbook.hearing.cues import Cues
from offbook.hearing.likeness import main_part, shortlist
from offbook.hearing.parts import parts_of, whole_of
from offbook.syntax.parse import Parse
from offbook.words.encoder import shared_encoder
from offbook.words.hub import fetch_encoder

sys.path.append(str(ROOT / "benchmarks"))
import talks

DRAWS = 3  # of each game's cues. Their near misses teach more than the talks' stray lines do
HIDDEN, MEMBERS = 16, 3
LONE = 0.3  # of menus are also shown with only their first choice
LEADS = ("", "", "ok", "fine,", "well,", "hmm", "right,", "so", "alright then,", "look,", "i guess")
TAILS = ("", "", "then", "please", "now", "mate", "i guess", "ok", "for me", "my friend", "already")
IDLE = ("the", "a", "an", "your", "my", "i'll", "please")
PLAIN_MENUS = 700
MENU = 5  # cues of one game that make a menu


def games(kind):
    paths = sorted(ROOT.glob(f"benchmarks/{kind}/fit/*.json"))
    return [json.loads(path.read_text("utf-8")) for path in paths]


def echoed(text, chance):
    """Return a choice nearly in its own words, as players often type it and labellers seldom do."""
    words = text.lower().strip(".!").split()
    if len(words) > 3 and chance.random() < 0.4:
        words = [word for word in words if word not in IDLE]
    return f"{chance.choice(LEADS)} {' '.join(words)} {chance.choice(TAILS)}".strip()


def variants(game, chance):
    """Yield a game as written, and with some of its cues left out and others given more examples.

    Each is a list of meanings, with their examples and answer, and the lines with what they mean.
    """
    strays = [(text, None) for text in (*game["unrelated"], *game["near"])]
    for kept in (len(game["exchanges"]), MENU):
        meanings, lines = [], [*strays]
        for number, each in enumerate(chance.sample(game["exchanges"], len(game["exchanges"]))):
            typed = chance.sample(each["rewordings"], len(each["rewordings"]))
            more = chance.randrange(3) if kept == MENU else 0
            meanings += [([each["cue"], *typed[:more]], each["answer"])] * (number < kept)
            lines += [(x, number) for x in typed[more:]] if number < kept else [(typed[0], None)]
        yield meanings, lines


def talked(folder, chance):
    """Return the same for a labelled story, whose lines stray as strangers' do."""
    script = "\n".join(path.read_text("utf-8") for path in folder.glob("beats/*.beats"))
    reactions = re.findall(r"(?m)^on (\w+)\n\s+! (\w+)\n.*?: (.*)", script)
    examples, meanings, numbers = talks.examples_of(folder), [], {}
    for act, signal, answer in (each for each in reactions if each[0] in examples):
        numbers[f"!{signal}"] = len(meanings)
        meanings.append((chance.sample(examples[act], chance.randint(1, 3)), answer))
    lines = []
    for step in (
        x for name in ("talks", "blind") for own in talks.scenes(folder, name) for x in own
    ):
        fair = {*"|".join(step.get("right", ())).split("|"), *step.get("also", ())} & {*numbers}
        if len(step.get("right", "..")) < 2 and fair.isdisjoint(step.get("also", ())):
            lines.append((step["say"], numbers[min(fair)] if fair else None))
    return meanings, lines


def cue_examples(cues, encoder):
    chance = Random(0)
    written = [each for game in games("exchanges") * DRAWS for each in variants(game, chance)]
    played = [talked(folder, chance) for folder in talks.folders("fit")]
    for meanings, lines in (*written, *played):
        groups = [[cues.cue(text, answer) for text in texts] for texts, answer in meanings]
        for text, right in lines:
            parts = parts_of(Parse(text), encoder)
            numbers, found = shortlist(main_part(parts), groups) if parts else ((), ())
            yield from ((row, n == right) for n, (_, row) in zip(numbers, found, strict=True))


def menus():
    """Yield each menu's choices, with their examples, and the lines with what they mean."""
    chance = Random(0)
    for menu in (menu for game in games("choices") for menu in game["menus"]):
        lines = [(x, n) for n, each in enumerate(menu["choices"]) for x in each["typed"]]
        lines += [(echoed(each["text"], chance), n) for n, each in enumerate(menu["choices"])]
        yield [[x["text"]] for x in menu["choices"]], [*lines, *((x, None) for x in menu["none"])]
        if chance.random() < LONE:
            others = [*lines, *((x, None) for x in menu["none"])]
            yield [[menu["choices"][0]["text"]]], [(x, 0 if n == 0 else None) for x, n in others]
    for game in games("exchanges"):
        *_, (meanings, lines) = variants(game, chance)
        yield [texts for texts, _ in meanings], lines
    yield from plain_menus(chance)


def plain_menus(chance):
    """Yield menus of unlike options, with one example of a taught act for each."""
    groups = [x for folder in talks.folders("fit") for x in talks.examples_of(folder).values()]
    for _ in range(PLAIN_MENUS):
        drawn = [chance.sample(texts, 2) for texts in chance.sample(groups, MENU + 2)]
        lines = [(typed, n if n < MENU else None) for n, (_, typed) in enumerate(drawn)]
        yield [[option] for option, _ in drawn[:MENU]], lines[MENU - 3 :]


def choice_examples(cues, encoder):
    for choices, lines in menus():
        groups = [[*map(cues.cue, texts)] for texts in choices]
        for text, right in lines:
            if (line := whole_of(Parse(text), encoder)).positions:
                found = choice_evidence(line, groups)
                yield from ((row, number == right) for number, (_, row) in enumerate(found))


def fit(name, examples):
    """Write one network that gives the mean of several."""
    rows, truths = zip(*examples, strict=True)
    vectoriser, scaler = DictVectorizer(sparse=False), StandardScaler()
    inputs = vectoriser.fit_transform({k: float(v) for k, v in row.items()} for row in rows)
    scaler.scale_ = np.maximum(scaler.fit(inputs).scale_, 0.1)
    members = [
        MLPClassifier((HIDDEN,), alpha=1, max_iter=60, random_state=seed) for seed in range(MEMBERS)
    ]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        members = [each.fit(scaler.transform(inputs), truths) for each in members]
    weights = np.hstack([each.coefs_[0] for each in members]) / scaler.scale_[:, None]
    biases = np.hstack([each.intercepts_[0] for each in members]) - scaler.mean_ @ weights
    outputs = np.vstack([each.coefs_[1] for each in members]) / MEMBERS
    shift = np.mean([each.intercepts_[1] for each in members], axis=0)
    write_network(name, vectoriser.feature_names_, weights, biases, outputs, shift)


if __name__ == "__main__":
    for variant, encoder in (("meaning", shared_encoder(fetch_encoder())), ("words", None)):
        cues = Cues(None, encoder)
        fit(f"cues-{variant}", cue_examples(cues, encoder))
        fit(f"choices-{variant}", choice_examples(cues, encoder))
