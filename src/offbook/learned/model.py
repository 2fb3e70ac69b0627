"""What characters have learned, beyond the model of moves, as a built story holds it."""

from collections.abc import Sequence

from msgspec import Struct

from offbook.arrays import Ints
from offbook.moves.model import MoveModel
from offbook.moves.move import Move
from offbook.moves.network import Network

FEW_GAMES = 20  # with fewer, a forecast is too weak to answer any line that is not a recorded one
AN_ACT, OWN_LINE = "an act", "a line of their own"


class Template(Struct, frozen=True, array_like=True):
    """A recorded line that may be said, with slots: `One {thing}, that is {price} coins`."""

    id: str
    role: str
    kind: str
    text: str
    uses: int
    things: dict[str, str]  # what it was said about, and how that was worded
    also: list[str]  # other things that it names in so many words
    after: list[float] | None = None  # if its number varies: the amounts that it answered


class Exchange(Struct, frozen=True, array_like=True):
    """A recorded line, and the cue that it answered."""

    role: str  # who gave the cue
    cue: str
    step: int  # of the answer


class Usual(Struct, frozen=True, array_like=True):
    """A role's commonest way to take a stance on a thing."""

    kind: str
    wording: list[str]


class Timing(Struct, frozen=True, array_like=True):
    """The shares of a move's uses that came at each stage of an errand for its thing."""

    waiting: float  # asked or accepted
    open: float  # the same, or under way; for an act, only if it was the next step
    delivered: float  # by the last act


class Customs(Struct, frozen=True):
    """What nearly all players did, by which the critics judge. Keys are moves' names."""

    routines: dict[str, list[Move]]  # the acts that bring a thing which only comes on request
    # A line said before an errand's work began: whether it set terms, as "what size?" does.
    terms: dict[str, bool]
    implies: dict[str, str]  # a kind of line: the thing that it asks for, without naming it
    timings: dict[str, Timing]
    prompts: dict[str, list[str]]  # a move with any thing: each `prompt_of` it that was usual
    densest: dict[str, int]  # times in a dozen moves
    needs: dict[str, list[list[str]]]  # an act or a thing: the milestones before it
    follows: dict[str, list[str]]  # a move: those that have come next
    novelty: dict[str, float]  # and the chance that any other would
    addressees: dict[str, str]  # a role and a thing: whom it is talked about with
    copies: dict[str, dict[str, str]]  # an act: each effect that repeats another variable


def prompt_of(move: Move, last: Move, manner: Sequence[str]) -> str:
    """Return the sort of move that came just before one. `manner` is that of the last line."""
    if last.verb:
        return AN_ACT
    return OWN_LINE if last.role == move.role or not manner else manner[0]


class Repertory(Struct, frozen=True):
    about: dict[str, dict[str, int]]  # a kind of line: how often it named each thing, or none
    wants: dict[str, list[str]]  # the variables that a question asks for, or that an act needs
    reranker: Network
    customs: Customs
    templates: list[Template]
    valued: list[str]  # variables whose values differ from one use of an act to the next
    step_outcome: Ints  # for each recorded step
    step_template: Ints
    usual: dict[str, Usual]  # by role and stance: "guest wanted"
    exchanges: list[Exchange] = []

    def wares(self, moves: MoveModel) -> set[str]:
        """The things that are made or fetched on request, unlike the scene's fixtures."""
        return {*self.customs.routines} - {*moves.language.binding.fixtures}
