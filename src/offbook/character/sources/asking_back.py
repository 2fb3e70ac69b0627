"""Asking which of two questions was meant, and hearing the answer."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from offbook.character.contest import SURE, Bid, Candidate
from offbook.character.decisions import Decision, Proposal
from offbook.character.stage import Stage
from offbook.events import Event
from offbook.hearing.utterance import Utterance
from offbook.lore.ask.reply import UNSURE, UNSURE_ID
from offbook.lore.talk import MenuItem
from offbook.words.stems import content
from offbook.words.tokens import tokenize

T = TypeVar("T")

_CLOSE = 0.5  # the runner-up's share of the leader's chance
_EITHER = 0.58  # the chance that one of the two is meant
_PICKS = (
    re.compile(r"\b(first|former|1|1st)\b"),
    re.compile(r"\b(second|latter|last|other|2|2nd)\b"),
)
_SHORT = 6  # words: a longer line is a new one, and no pick


@dataclass(kw_only=True, eq=False)
class AskingBack(Candidate):
    stage: Stage
    options: list[MenuItem]
    wordings: Sequence[str]  # the speaker's own

    def propose(self) -> Proposal:
        wordings = self.wordings or [UNSURE]
        wording = wordings[self.stage.state.turn_seed % len(wordings)]
        first, second = self.options
        text = wording.replace("{first}", first.text).replace("{second}", second.text)
        return Proposal(Event(kind="say", role=first.to, text=text, line_id=UNSURE_ID), self.chance)

    def perform(self, proposal: Proposal, decision: Decision) -> Decision:
        assert proposal.event
        self.stage.speak(proposal.event)
        self.stage.state.conversation.options = self.options
        return decision


def asks_back(best: Sequence[Bid[T]], option: Callable[[T], MenuItem | None]) -> list[MenuItem]:
    """Return two questions to pick from, if neither of the best two bids is clearly the one."""
    if len(best) < 2 or best[0].chance + best[1].chance < _EITHER:
        return []
    if best[0].chance >= SURE and best[1].chance < _CLOSE * best[0].chance:
        return []
    first, second = (option(bid.meaning) for bid in best[:2])
    return [first, second] if first and second and first.text != second.text else []


def picked(utterance: Utterance, options: Sequence[MenuItem]) -> Sequence[MenuItem]:
    """Return the option that a line takes: by "yes", by its place, or by a word of its own."""
    parse = utterance.parse
    if not options or len(parse) > _SHORT:
        return ()
    is_denied = any(each.head for each in parse.negations if each.reach > each.at + 1)
    text, stems = parse.between(0, len(parse)), {*content(parse.words)} - {"one", "mean", "not"}
    by_place = [each for each, pick in zip(options, _PICKS, strict=True) if pick.search(text)]
    by_word = [each for each in options if stems and stems <= {*content(tokenize(each.text))}]
    if len(found := by_word if len(by_word) == 1 else by_place) == 1:
        return [each for each in options if (each in found) != is_denied]
    return options[:1] if parse.verdict and not is_denied and len(parse) <= _SHORT // 2 else ()
