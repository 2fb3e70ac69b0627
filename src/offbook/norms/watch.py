"""All that the norms remember of a scene."""

from msgspec import Struct

from offbook.norms.baseline import Tallies
from offbook.norms.model import Check, Finding


class Watch(Struct, omit_defaults=True):
    """A scene so far. Its size is bounded, and it can be resumed under norms learned later."""

    events: int = 0
    ended: bool = False
    counts: dict[str, int] = {}  # by step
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
