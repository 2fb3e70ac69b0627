"""Fit the scales for cues and choices to the model-labelled lines of benchmarks/.

Usage: uv run --group fit python scripts/fit_cues.py DATA

The scale for choices is also fitted to half of CLINC150's intents.
"""

import json
import re
import sys
from collections import Counter
from random import Random

import jax
import jax.numpy as jnp
import numpy as np
import optax
from fit_contest import merged
from fit_linear import ROOT, store

from offbook.hearing.choices import choice_evidence
from offbook.hearing.cues import Cues
from offbook.hearing.evidence import Layers, forward, table
from offbook.hearing.likeness import Meanings, evidence, meanings_of
from offbook.hearing.parts import parts_of, whole_of
from offbook.hearing.utterance import main_part
from offbook.syntax.parse import Parse
from offbook.words.encoder import shared_encoder
from offbook.words.hub import fetch_encoder

sys.path.append(str(ROOT / "benchmarks"))
import choices
import dealings
import talks
from corpora import data_folder

HIDDEN, PROBES, MEMBERS = 32, 8, 6
STEPS, BATCH, RATE, DECAY, DROPOUT = 3000, 128, 6e-3, 0.5, 0.4
MEANING = 3  # the weight of a unit vector, beside evidence whose spread is 1
RARE = 20  # evidence that fewer rows have is left out
LONE = 0.2  # of menus are also shown with only their first choice
MORE = 0.2  # of choices are given an example
LEADS = ("", "", "ok", "fine,", "well,", "hmm", "right,", "so", "alright then,", "look,", "i guess")
TAILS = ("", "", "then", "please", "now", "mate", "i guess", "ok", "for me", "my friend", "already")
DETERMINERS = ("the", "that", "this", "a", "an", "your", "my")
DONE = ("Very well.", "There.", "Careful, now.", "That did it.", "As you wish.", "Nothing happens.")
ELSEWHERE = 4
PLAIN_MENUS = 6000
MENU = 5  # cues of one game that make a menu


def games(kind):
    paths = sorted(ROOT.glob(f"benchmarks/{kind}/fit/*.json"))
    return [json.loads(path.read_text("utf-8")) for path in paths]


def action_menus(chance):
    """Yield each with some lines that were meant for its game's others.

    Labellers word a choice with plain verbs and a miss with odd ones, which would be learned.
    """
    for game in games(choices.ACTIONS):
        for menu in game["menus"]:
            others = (x for other in game["menus"] if other is not menu for x in other["choices"])
            typed = [text for each in others for text in each["typed"]]
            yield menu | {"none": [*menu["none"], *chance.sample(typed, ELSEWHERE)]}


def echoed(text, chance):
    """Return a cue nearly in its own words, as players often type it and labellers seldom do."""
    words = text.lower().strip(".!?").split()
    if len(words) > 3 and chance.random() < 0.3:
        words = [word for word in words if word not in (*DETERMINERS, "i'll", "please")]
    elif chance.random() < 0.5:
        words = [chance.choice(DETERMINERS[:3]) if x in DETERMINERS else x for x in words]
    line = f"{chance.choice(LEADS)} {' '.join(words)} {chance.choice(TAILS)}".strip()
    return line + "?" * (text.endswith("?") and chance.random() < 0.5)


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
        echoes = [(echoed(texts[0], chance), n) for n, (texts, _) in enumerate(meanings)]
        yield meanings, [*lines, *echoes[:3]]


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


def shopped(setting, chance):
    """Return the same for a shop, where few of the lines about its wares ask what they are."""
    steps = [step for scene in setting["scenes"] for step in scene if step["acts"]]
    lines = [(x["say"], 0) for x in steps if x["acts"] == ["wares"]]
    lines += [
        (x["say"], None) for x in steps if "wares" not in x["acts"] and chance.random() < 0.15
    ]
    return [(chance.sample(dealings.WARES, chance.randint(1, 3)), "Have a look.")], lines


def acted(menu, strays, chance):
    """Return the same for a menu of actions, as if each headed a reaction.

    With no menu in view, most lines mean none of them.
    """
    texts = [each["text"] for each in menu["choices"]]
    echo = chance.randrange(len(texts))
    lines = [
        (x, n) for x, n in choices.typed(menu) if chance.random() < (0.5 if n is not None else 0.7)
    ]
    lines += [(echoed(texts[echo], chance), echo), *((x, None) for x in chance.sample(strays, 3))]
    return [([text], chance.choice(DONE)) for text in texts], lines


def cue_examples(cues, encoder):
    """Yield each line, the evidence for the nearest meanings, and the number of its own."""
    chance = Random(0)
    written = [each for game in games("exchanges") for each in variants(game, chance)]
    played = [talked(folder, chance) for folder in talks.folders("fit")]
    sold = [shopped(each, chance) for each in dealings.settings("fit")]
    strays = [text for _, lines in played for text, right in lines if right is None]
    done = [acted(menu, strays, chance) for menu in action_menus(chance)]
    for meanings, lines in (*written, *played, *sold, *done):
        groups = Meanings([[cues.cue(x, answer) for x in texts] for texts, answer in meanings])
        for text, right in lines:
            if parts := parts_of(Parse(text), encoder):
                yield (part := main_part(parts)), evidence(part, groups), right


def menus(data):
    """Yield each menu's choices, with their examples, and the lines with what they mean."""
    chance = Random(0)
    spoken = [menu for game in games("choices") for menu in game["menus"]]
    for menu in (*spoken, *action_menus(chance)):
        options, lines = [], [(x, None) for x in menu["none"]]
        for number, each in enumerate(menu["choices"]):
            typed = chance.sample(each["typed"], len(each["typed"]))
            more = int(chance.random() < MORE)
            options.append([each["text"], *typed[:more]])
            lines += [(x, number) for x in (*typed[more:], echoed(options[-1][-1], chance))]
        yield options, lines
        if chance.random() < LONE:
            yield options[:1], [(x, 0 if n == 0 else None) for x, n in lines]
    for game in games("exchanges"):
        *_, (meanings, lines) = variants(game, chance)
        yield [texts for texts, _ in meanings], lines
    yield from plain_menus(data, chance)


def plain_menus(data, chance):
    """Yield menus of unlike options in people's words, from the intents that are not held back."""
    groups = [*choices.intents(data, "train", is_held=False).values()]
    for _ in range(PLAIN_MENUS):
        drawn = [chance.sample(texts, 2) for texts in chance.sample(groups, MENU + 1)]
        right = chance.randrange(MENU)
        yield [[x] for x, _ in drawn[:MENU]], [(drawn[right][1], right), (drawn[MENU][1], None)]


def choice_examples(cues, encoder, data):
    for options, lines in menus(data):
        groups = [[*map(cues.cue, texts)] for texts in options]
        for text, right in lines:
            if (line := whole_of(Parse(text), encoder)).positions:
                yield line, choice_evidence(line, groups), right


def arrays_of(examples):
    """Return the names of the evidence, and arrays with a row for each line."""
    used = Counter(
        k for _, found, _ in examples for x in found for k in x.evidence if x.evidence[k]
    )
    columns = {name: n for n, name in enumerate(sorted(k for k in used if used[k] >= RARE))}
    size = (len(examples), max(len(found) for _, found, _ in examples))
    rows, present = np.zeros((*size, len(columns)), "f4"), np.zeros(size, bool)
    meanings = np.zeros((*size, meanings_of(*examples[0][:2]).shape[-1]), "f4")
    truths = np.zeros(len(examples), int)  # 0 is "none of these"
    for at, (part, found, right) in enumerate(examples):
        rows[at, : len(found)] = table([each.evidence for each in found], columns)
        meanings[at, : len(found)], present[at, : len(found)] = meanings_of(part, found), True
        truths[at] = next((n for n, each in enumerate(found, 1) if each.number == right), 0)
    return [*columns], rows, meanings, present, truths


def fit(name, examples):
    names, rows, meanings, present, truths = arrays_of([*examples])
    mean, spread = rows[present].mean(0), np.maximum(rows[present].std(0), 0.15)
    optimiser = optax.adamw(optax.cosine_decay_schedule(RATE, STEPS), weight_decay=DECAY)

    def loss(layers, rows, meanings, present, truths):
        odds = jnp.where(present, forward(layers, rows, meanings)[..., 0], -30)
        odds = jnp.pad(odds, ((0, 0), (1, 0)))
        return optax.softmax_cross_entropy_with_integer_labels(odds, truths).mean()

    @jax.jit
    def step(layers, moments, *batch):
        updates, moments = optimiser.update(jax.grad(loss)(layers, *batch), moments, layers)
        return optax.apply_updates(layers, updates), moments

    def member(chance):
        width = meanings.shape[2]
        shapes = [(len(names), HIDDEN), (width, PROBES), (PROBES, HIDDEN), (HIDDEN,), (HIDDEN, 1)]
        layers = Layers(*(chance.normal(0, 0.1, shape).astype("f4") for shape in shapes))
        moments = optimiser.init(layers)
        for at in chance.integers(0, len(truths), (STEPS, BATCH)):
            kept = (chance.random((BATCH, 1, width), "f4") > DROPOUT) * np.float32(
                MEANING / (1 - DROPOUT)
            )
            batch = (rows[at] - mean) / spread, meanings[at] * kept, present[at], truths[at]
            layers, moments = step(layers, moments, *batch)
        return layers._replace(probes=layers.probes * MEANING)

    members = [member(np.random.default_rng(seed)) for seed in range(MEMBERS)]
    store(name, names, merged(members, mean, spread))


def main(data):
    for variant, encoder in (("meaning", shared_encoder(fetch_encoder())), ("words", None)):
        cues = Cues(None, encoder)
        fit(f"cues-{variant}", cue_examples(cues, encoder))
        fit(f"choices-{variant}", choice_examples(cues, encoder, data))


if __name__ == "__main__":
    main(data_folder(__doc__))
