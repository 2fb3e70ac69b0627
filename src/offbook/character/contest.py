"""The contest for a reply: one scale of chances, one pass of the critics, one choice."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

from offbook.character.decisions import Decision, Proposal, Veto
from offbook.hearing.evidence import Evidence
from offbook.hearing.likeness import chances

T = TypeVar("T", covariant=True)

# The chance that a reply needs. A wrong reply costs more than a missed one, but lines that are
# declined are seldom rephrased, so the bar is where two of three doubtful replies are still right.
SURE = 0.42

REACT, UNWRITTEN = "react", "unwritten"  # the keys of all reactions, and of all learned moves


@dataclass
class Bid(Generic[T]):
    """One thing that a part of a line may mean: an act, or a question that a sentence answers."""

    part: int
    meaning: T
    odds: float  # their log, against "none of these"
    evidence: Evidence = field(default_factory=dict, repr=False)
    chance: float = 0


def share_out(bids: Sequence[Bid[object]], parts: int) -> list[float]:
    """Turn the odds of each part's bids into chances, and return what each part has left over."""
    left = []
    for part in range(parts):
        own = [bid for bid in bids if bid.part == part]
        for bid, chance in zip(own, chances([bid.odds for bid in own]), strict=True):
            bid.chance = chance
        left.append(max(1 - sum(bid.chance for bid in own), 0))
    return left


class Claim(IntEnum):
    """On what footing a candidate stands. A higher one wins, whatever the chances."""

    NONE = 0  # it is too unlikely, and is only shown in `why`
    STOCK = 1  # "Sorry?"
    STOCK_UNKNOWN = 2  # "I don't know."
    OTHER = 3  # the author's `on other`
    UNKNOWN = 4  # a character's own `unknown` line
    FALLBACK = 5
    STANDBY = 6  # it would suit many lines, so it takes any that nothing else has earned
    EARNED = 7
    OUTRIGHT = 8  # an exact choice, one of the author's own templates, or a `[priority]`

    @classmethod
    def of(cls, chance: float, otherwise: "Claim | None" = None) -> "Claim":
        return cls.EARNED if chance >= SURE else otherwise or cls.NONE


@dataclass(kw_only=True, eq=False)
class Candidate(ABC):
    """A reply from any source."""

    source: str  # its name in `why`
    claim: Claim
    chance: float  # that it is what the player meant
    parts: frozenset[int]  # of the line, which it answers
    key: str = ""  # no two winners share one; by default it is the source
    joins: str = ""  # the key of a winner beside which it may be said, even if it earned nothing
    where: str = ""
    is_criticised: bool = True  # false if it has no line to judge, or has faced the critics already

    @abstractmethod
    def propose(self) -> Proposal | None:
        """Return the first thing that it would say or do, or None if it has nothing after all."""

    def sketch(self) -> Proposal | None:
        """Return the same for `why` to show, at less cost and with no effect on anyone's plans."""
        return self.propose()

    @abstractmethod
    def perform(self, proposal: Proposal, decision: Decision) -> Decision | None:
        """Carry it out, and return the record of that for `why`."""


class Outcome(NamedTuple):
    winners: list[tuple[Candidate, Proposal]]
    vetoed: list[tuple[Candidate, Veto]]
    losers: list[Candidate]  # the best first


def choose(
    candidates: Iterable[Candidate], criticise: Callable[[Proposal], Veto | None]
) -> Outcome:
    """Pick the best candidate that no critic vetoes for each part of a line.

    Only a reply that has earned its place is added to another. Of equals, the first given wins.
    """
    outcome = Outcome([], [], [])
    answered: set[int] = set()
    keys: set[str] = set()
    for each in sorted(candidates, key=_rank, reverse=True):
        least = Claim.STOCK if keys <= {each.joins} else Claim.EARNED
        key = each.key or each.source
        if each.claim < least or answered & each.parts or key in keys:
            outcome.losers.append(each)
        elif proposal := each.propose():
            if veto := each.is_criticised and criticise(proposal):
                outcome.vetoed.append((each, veto))
            else:
                outcome.winners.append((each, proposal))
                answered |= each.parts
                keys.add(key)
    return outcome


def _rank(candidate: Candidate) -> tuple[Claim, float]:
    by_chance = candidate.claim in (Claim.EARNED, Claim.NONE)
    return candidate.claim, candidate.chance if by_chance else 0
