"""The chance that a pair is good: grammatical, clear by itself, and rightly answered.

The patterns generate widely, and a logistic regression over each pair's traits ranks what they
give, after Heilman and Smith (2010). scripts/fit_ranker.py fits ranker.json, which holds
the bias, each trait's weight and, for each doubt, what its traits add to a usual good pair.
"""

import json
import math
from functools import cache
from importlib.resources import files

from offbook.lore.build.traits import traits
from offbook.lore.build.tree import Pair
from offbook.lore.doubts import RANKED


def rate(pair: Pair) -> tuple[float, str]:
    """Return a pair's chance, and the code in `offbook.lore.doubts` that tells most against it."""
    weights = _weights()
    totals = dict.fromkeys(RANKED, 0.0)
    for trait in traits(pair):
        totals[trait.partition(" ")[0]] += weights.get(trait, 0)
    if _points_as_written(pair):
        totals["pointing"] = max(totals["pointing"], weights["pointing"])
    odds = math.exp(weights["bias"] + sum(totals.values()))
    return round(odds / (1 + odds), 3), min(totals, key=lambda code: totals[code] - weights[code])


def _points_as_written(pair: Pair) -> bool:
    """Whether a pair's `she` or `this` means as much as it did where the author wrote it.

    A note has no neighbours to lean on, and a story may never name its `she`.
    """
    if any(node.has("Guessed", "Loose") for node in pair.own):
        return False
    unresolved = [node for node in pair.own if node.has("Open")]
    is_unnamed = bool(unresolved) and all(node.has("Unnamed") for node in unresolved)
    return pair.clause.has("Note") or is_unnamed


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(files(__package__).joinpath("ranker.json").read_text("utf-8")))
