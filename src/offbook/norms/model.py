"""What is learned about a game's norms: plain data, with no private text and no players' ids."""

from typing import Literal, NamedTuple

from msgspec import Struct

from offbook.arrays import Floats, Ints
from offbook.events import Command
from offbook.moves.model import MoveModel
from offbook.norms.lexicon import ActionLexicon
from offbook.norms.ngrams import Katz
from offbook.norms.settings import NormSettings

Check = Literal["rare", "missing", "scenario", "count", "loop", "talk", "early", "step", "ending"]


class Step(NamedTuple):
    """A node of the network: an act, or a kind of line."""

    role: str
    verb: str = ""
    object: str = ""
    target: str = ""
    line: str = ""  # the name of its kind

    @property
    def name(self) -> str:
        """A name that any norms can read, even those learned later from other logs."""
        return "\t".join(self)

    @classmethod
    def named(cls, name: str) -> "Step":
        return cls(*name.split("\t", len(cls._fields) - 1))

    def __str__(self) -> str:
        if self.verb:
            return str(Command(*self[:4]))
        return f"{self.role}: {self.line}"


class Cluster(Struct, frozen=True):
    """Objects that afford the same interactions, the most used first."""

    name: str
    objects: list[str]
    affordances: list[str]


class Repertoire(Struct, frozen=True):
    """The steps that players take."""

    steps: list[Step]
    general: list[int]  # for each step, the step with its objects' clusters in their place
    clusters: list[Cluster]


class Rule(Struct, frozen=True, array_like=True):
    """A step that is expected, and the share of sessions that bear it out."""

    step: int
    share: float


class Structure(Struct, frozen=True):
    """The larger shape of a session. Lists run over steps, and rules come in their usual order."""

    sessions: int
    reached: list[int]  # how many sessions take the step
    usual: list[int]  # how many times they take it, at most, as a rule
    repeats: list[float]  # the share of those times that copy one of the last few events
    length: int  # of the middle session
    milestones: list[Rule]  # what nearly every session reaches
    brings: list[list[Rule]]  # the further milestones of a scenario that holds the step
    needs: list[list[Rule]]  # what comes before the step: the partial order
    rarity: dict[str, float]  # of each common word and pair of words, from 0 to 1
    usual_rarity: float  # few lines are rarer than this
    usual_strangeness: float  # the mean over lines


class Finding(Struct, frozen=True, omit_defaults=True):
    """What one check makes of one event. Steps go by their lasting names."""

    check: Check
    size: float
    index: int  # of the event, among the say and act rows
    step: str = ""
    others: tuple[str, ...] = ()  # the steps that were expected
    times: int = 0
    norm: float = 0.0  # the share of sessions, or the count, that the event is set against


class Scale(Struct, frozen=True):
    """How one check's findings run in sessions that were not fitted."""

    allowed: float  # a finding of this size is no surprise
    spread: float


class Baseline(Struct, frozen=True):
    """The paper's n-gram models by role. The role "" is all of them, interleaved."""

    acts: dict[str, Katz]
    words: dict[str, Katz]


class Traces(Struct, frozen=True):
    """The sampled sessions as bare steps, end to end, from which the graph is drawn."""

    steps: Ints
    lengths: Ints
    typicality: Floats  # each by models that were not fitted to it


class Trial(Struct, frozen=True, array_like=True):
    """How a sampled session fared under models that were not fitted to it."""

    typicality: float
    likelihood: float
    findings: list[Finding]  # the weightiest, if it is near to being off script


class Growth(Struct, frozen=True):
    """The size of each lexicon after so many sessions (Figure 9)."""

    sessions: list[int]
    actions: list[int]
    clustered_actions: list[int]
    words: list[int]


class Norms(Struct, frozen=True):
    """A Plan Network."""

    settings: NormSettings
    trusted: bool  # learned with the privacy rule lifted
    moves: MoveModel
    repertoire: Repertoire
    structure: Structure
    scales: dict[Check, Scale]
    oddness: list[float]  # evenly spaced quantiles, over sessions that were not fitted
    baseline: Baseline
    thresholds: dict[str, float]  # by method
    traces: Traces
    actions: ActionLexicon  # the commonest clustered actions
    growth: Growth
    trials: dict[str, Trial] = {}  # by `digest_of` each sampled session
