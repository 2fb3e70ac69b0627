"""CPU time of a menu and of a first build with 5,000 sentences, and of `check` with 200 tokens.

The lore is made up from a seed. One character knows all of it, which is the worst case.
"""

import os
import random
import statistics
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import offbook
from offbook.facts.store import FactStore
from offbook.lore.build.model import model_folder, parser
from offbook.lore.check import check_lore
from offbook.lore.runtime import LoreRuntime
from offbook.lore.talk import Talk

SENTENCES, TOKENS = 5000, 200
CAST = ["mara", "osric", "wren", "bram", "edda"]
PEOPLE = ["Osric", "Wren", "I", "The miller", "The old priest", "A tall stranger", "The queen"]
VERBS = ["found", "hid", "sold", "mended", "bought", "dropped", "painted", "buried"]
KINDS = "red green blue black white golden broken tiny heavy ancient".split()  # noqa: SIM905
THINGS = (  # noqa: SIM905
    "key ring sword lantern book coat rope basket knife cup "
    "drum flute shield helmet mirror candle ladder saddle bottle hammer"
).split()
PLACES = ["in the mill", "behind the inn", "near the river", "in the forest", "at the market"]
ENDS = ["", " on Monday", " because the roof leaked", " to please the duke", " last winter"]


def write_story(root, sentences=SENTENCES):
    """One sentence in 25 has a token."""
    chance = random.Random(0)
    wordings = list(product(PEOPLE, VERBS, THINGS, PLACES, ENDS))
    plain = [f"{who} {did} the {thing} {at}{end}." for who, did, thing, at, end in wordings]
    secrets = [f"{kind} {thing}" for kind, thing in product(KINDS, THINGS)][: sentences // 25]
    lines = [f"Bram found [the {secret}](#t{n}) in the barn." for n, secret in enumerate(secrets)]
    lines += chance.sample(plain, sentences - len(secrets))
    chance.shuffle(lines)
    sections = [f"# Part {n}\n\n" + "\n".join(lines[n : n + 25]) for n in range(0, sentences, 25)]
    (root / "lore").mkdir()
    (root / "lore/mara.md").write_text("\n\n".join(sections))
    graph = "".join(f't{n} = {{ needs = ["t{n - 1}"] }}\n' for n in range(1, len(secrets)))
    (root / "quests.toml").write_text(f"[tokens]\nt0 = {{}}\n{graph}")
    cast = "".join(f"[cast.{role}]\n" for role in CAST)
    (root / "offbook.toml").write_text('player = "visitor"\n' + cast)


def timed(function, *args):
    start = process_time()
    return function(*args), process_time() - start


def main(root):
    write_story(root)
    parser()
    story, seconds = timed(offbook.load, root)
    lore = story.built.lore
    print(f"first build: {len(lore.sentences)} sentences, {len(lore.lines)} pairs, {seconds:.1f} s")
    village, facts, talk = LoreRuntime(lore), FactStore(), Talk()
    village.open(facts, talk)
    times = []
    for _ in range(1000):
        menu, seconds = timed(village.menu, facts, talk, "mara")
        times.append(seconds * 1000)
        village.commit(facts, talk, village.answer(facts, talk, "mara", menu[0].id))
    median, tail = statistics.median(times), sorted(times)[989]
    print(f"menu over 1,000 turns: median {median:.2f} ms, 99th percentile {tail:.2f} ms")
    found, seconds = timed(check_lore, lore)
    errors = sum(diagnostic.severity == "error" for diagnostic in found)
    print(f"check of a chain of {TOKENS} tokens: {seconds:.2f} s, {errors} errors")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["OFFBOOK_SPACY_MODEL"] = str(model_folder())
        os.environ["OFFBOOK_CACHE"] = str(Path(folder, "cache"))
        main(Path(folder))
