"""What is learned about keeping the thread, as a built story holds it."""

from msgspec import Struct

from offbook.arrays import Floats, Ints
from offbook.memory.thread.moves import Move
from offbook.memory.thread.network import Network


class Value(Struct, frozen=True, array_like=True):
    """A value that enough players met, and the variables that have held it."""

    text: str
    variables: list[str]


class Binding(Struct, frozen=True):
    """Which words stand for which things and values."""

    names: dict[str, str]  # phrase: thing
    fixtures: list[str]  # things that are part of a wording, and never a slot: "5 coins"
    values: list[Value]
    frames: list[str]  # where a role's line holds a variable's value: see `slots.frames`
    spoken: list[str]  # variables whose values come from what was said


class RoleKinds(Struct, frozen=True):
    """One role's speech acts. A line joins the nearest group of wordings, and has its kind."""

    terms: dict[str, int]
    centroids: Floats  # terms by groups
    kinds: list[str]  # of each group


class Language(Struct, frozen=True):
    binding: Binding
    kinds: dict[str, RoleKinds]
    asking: dict[str, float]  # weights that tell a request from a remark
    cues: dict[str, dict[str, float]]  # a word or a question: which variable's value follows


class Template(Struct, frozen=True, array_like=True):
    """A recorded line that may be said, with slots: `One {thing}, that is {price} coins`."""

    id: str
    role: str
    kind: str
    text: str
    uses: int
    things: dict[str, str]  # what it was said about, and how that was worded
    also: list[str]  # other things that it names in so many words


class Customs(Struct, frozen=True):
    """What nearly all players did, by which the critics judge. Keys are moves' names."""

    # For a move that is only made on request: the fewest and most acts on the thing before it.
    stages: dict[str, tuple[int, int] | None]
    promises: list[str]  # the kinds of line that answer a request without naming its thing
    meanwhile: list[str]  # all kinds that are said while a request waits
    announces: dict[str, str]  # a line: the act that its speaker does next
    acknowledged: list[str]  # other things that the answer to a request mostly names
    handovers: list[str]  # the kinds of line that name the thing that was just acted on
    consents: dict[str, list[str]]  # a question: the acts that follow a yes, and seldom a no
    most: dict[str, int]  # times in a session
    densest: dict[str, int]  # times in a dozen moves
    needs: dict[str, list[list[str]]]  # an act or a thing: the milestones before it
    follows: dict[str, list[str]]  # a common move: the kinds of line that have come next
    served: list[str]  # the things that only come when asked for
    addressees: dict[str, str]  # a role and a thing: whom it is talked about with
    copies: dict[str, dict[str, str]]  # an act: each effect that repeats another variable


class ThreadModel(Struct, frozen=True):
    language: Language
    outcomes: list[Move]
    about: dict[str, dict[str, int]]  # a kind of line: how often it named each thing, or none
    wants: dict[str, list[str]]  # the variables that a question asks for, or that an act needs
    forecaster: Network
    reranker: Network
    customs: Customs
    templates: list[Template]
    valued: list[str]  # variables whose values differ from one use of an act to the next
    step_outcome: Ints  # for each recorded step
    step_template: Ints

    @property
    def wares(self) -> set[str]:
        """The things that are made or fetched on request, unlike the scene's fixtures."""
        return {*self.customs.served} - {*self.language.binding.fixtures}
