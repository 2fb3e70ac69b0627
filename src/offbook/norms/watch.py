"""All that the norms remember of a scene."""

from msgspec import Struct

from offbook.norms.baseline import Tallies
from offbook.norms.model import Check


class Finding(Struct, frozen=True, omit_defaults=True):
    """What one check makes of one event. Steps go by their lasting names."""

    check: Check
    size: float
    index: int  # of the event, among the say and act rows
    step: str = ""
    others: tuple[str, ...] = ()  # the steps that were expected
    times: int = 0
    norm: float = 0.0  # the share of sessions, or the count, that the event is set against


class Watch(Struct, omit_defaults=True):
    """A scene so far. Its size is bounded, and it can be resumed under norms learned later."""

    events: int = 0
    ended: bool = False
    counts: dict[str, int] = {}  # by step
    recent: list[str] = []  # the last few steps
    terms: list[str] = []  # of the last line
    earlier_terms: list[str] = []  # of the line before it
    digests: list[int] = []  # of the last few events
    loops: dict[int, tuple[int, float]] = {}  # by length: events that kept to it, and their cost
    strain: float = 0.0  # how badly the steps have fitted their places, in all
    jolt: Finding | None = None  # the step that fitted worst
    lines: int = 0
    strange_lines: int = 0
    strangeness: float = 0.0
    rarities: dict[str, Finding] = {}  # the rarest few acts, by name
    worst: dict[Check, Finding] = {}
    tallies: Tallies | None = None  # only under the method "ngrams"
