"""The model of moves, as a built story holds it."""

import numpy as np
from msgspec import Struct

from offbook.arrays import Floats, Ints, floats
from offbook.moves.amounts import Cut
from offbook.moves.move import Move
from offbook.moves.network import Network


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
    words: list[str]  # those that the story keeps
    binding: Binding
    kinds: dict[str, RoleKinds]
    asking: dict[str, float]  # weights that tell a request from a remark
    cues: dict[str, dict[str, float]]  # a word or a question: which variable's value follows


class MoveModel(Struct, frozen=True):
    """How to read an event as a move, and which move comes next."""

    language: Language
    cuts: list[Cut]
    outcomes: list[Move]  # that the forecast tells apart
    forecaster: Network
    base_rates: Floats  # of each outcome


def base_rates(made: Ints, outcomes: int) -> Floats:
    """Return how often each outcome was made, smoothed. A negative number is no outcome."""
    uses = np.bincount(made[made >= 0], minlength=outcomes) + 1
    return floats(uses / uses.sum())
