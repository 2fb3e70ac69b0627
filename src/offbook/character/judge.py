"""A second reading of the best few bids, by a language model. It moves their odds, and no more.

Bids come from open shelves, and the rest of a prompt has been said aloud, so it sees no secret.
"""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from offbook.arrays import Floats
from offbook.character.blackboard import SceneState
from offbook.character.contest import Bid, share_out
from offbook.hearing.acts import ActOdds
from offbook.hearing.utterance import Part, Utterance
from offbook.lore.ask.shelf import Fact

DOUBTFUL = 0.025, 0.98  # outside these chances, a second reading would change nothing
MOST = 4  # bids of a line that are read
_BUDGET = 850  # characters in all of a line's prompts, which bounds the cost of a turn
_LONGEST = 160  # characters of what was typed or said before


class Judge:
    def __init__(self, read: Callable[[Sequence[str]], Floats]) -> None:
        """`read` gives the model's state after each of some prompts."""
        self._read = read

    def reconsider(
        self, bids: Sequence[Bid[object]], utterance: Utterance, state: SceneState
    ) -> None:
        share_out(bids, len(utterance.parts))
        doubtful = (bid for bid in bids if bid.evidence and DOUBTFUL[0] < bid.chance < DOUBTFUL[1])
        asked: list[tuple[Bid[object], str]] = []
        for bid in sorted(doubtful, key=lambda bid: -bid.chance)[:MOST]:
            text = prompt(bid, utterance, state)
            if text and (not asked or len(text) + sum(len(each) for _, each in asked) <= _BUDGET):
                asked.append((bid, text))
        states = self._read([text for _, text in asked]) if asked else ()
        for (bid, _), found in zip(asked, states, strict=True):
            weights = _heads()["lore" if isinstance(bid.meaning, Fact) else "acts"]
            bid.odds = float(np.array([*found, bid.odds, 1]) @ weights)


def prompt(bid: Bid[object], utterance: Utterance, state: SceneState) -> str:
    """Return what the model is asked about a bid, or nothing if it cannot be asked."""
    part, meaning = utterance.parts[bid.part], bid.meaning
    if isinstance(meaning, ActOdds):
        example = meaning.examples.nearest(part)
        return example and f'Do "{_typed(part)}" and "{example}" mean the same thing?'
    assert isinstance(meaning, Fact)
    shelf, at = meaning.shelf, meaning.at
    before = shelf.before(at) if shelf.traits(at).leans else None
    told = [each for each in (before, at) if each is not None]
    if any(map(shelf.is_refusal, told)):
        return ""
    reply = " ".join(map(shelf.text, told))
    context = _context(utterance, bid.part, state) if part.leans or len(part.stems) < 2 else ""
    lead = context and f"Context: {context[-_LONGEST:]}\n"
    return f"{lead}Question: {_typed(part)}\nReply: {reply}\nDoes the reply answer the question?"


def _context(utterance: Utterance, number: int, state: SceneState) -> str:
    """Return what a part follows: the part before, the fact just told, or the last question."""
    if number and utterance.parts[number - 1].mood == "asks":
        return _typed(utterance.parts[number - 1])
    was_told = state.conversation.fact_chance == 1 and not state.conversation.fact_age
    said = (row for row in reversed(state.log) if row.kind == "say")
    return next((row.text or "" for row in said if (row.role != state.player) == was_told), "")


def _typed(part: Part) -> str:
    words = " ".join(part.parse.forms[at] for at in part.positions)
    return words[-_LONGEST:] + ("?" if part.mood == "asks" else ".")


@cache
def _heads() -> dict[str, Floats]:
    """Return the weights of a state, the odds so far and 1, as scripts/fit_judge.py wrote them."""
    text = files("offbook.hearing").joinpath("scales", "judge.json").read_bytes()
    stored = msgspec.json.decode(text, type=dict[str, list[float]])
    return {name: np.array(weights, np.float32) for name, weights in stored.items()}
