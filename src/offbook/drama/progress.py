"""How far a scene has come in its script. With the facts, it is all that changes."""

from copy import copy

from msgspec import Struct
from msgspec.structs import replace

from offbook.facts.store import Arguments, Atom

Stimulus = tuple[str, Arguments]


class Mark(Struct, frozen=True, array_like=True, gc=False):
    """One entry of an outline."""

    id: str
    kind: str
    depth: int


class Frame(Struct, omit_defaults=True):
    """A beat, a step or a reaction that is being played."""

    routine: str
    at: str  # what plays next, or "" at the end
    outline: tuple[Mark, ...]  # the routine as it was written, to find the place after an edit
    bindings: dict[str, Atom] = {}
    aside: bool = False  # something else has been talked about since it last played
    interrupted: bool = False  # another beat has played since


class Use(Struct, frozen=True, array_like=True, gc=False):
    """How often something has been played."""

    times: int = 0
    time: float = 0.0  # of the last
    variants: tuple[str, ...] = ()  # said since all were last fresh, the latest last


class Progress(Struct, omit_defaults=True):
    edition: str = ""  # of the script
    stack: list[Frame] = []  # what is playing is last, above all that it has interrupted
    uses: dict[str, Use] = {}
    set_up: list[str] = []  # the script's opening effects that have been applied
    arc: int = 0  # how many beats with a tension have begun
    floor: str = ""  # the character who was last addressed, or who last spoke
    quiet_since: float = 0.0
    scene: str = ""
    left: dict[str, list[Frame]] = {}  # the stack of each scene that was left before its end
    # The rest of a line that named several things, to answer once the stack is no deeper than this.
    unanswered: tuple[Stimulus, ...] = ()
    depth: int = 0

    def fork(self) -> "Progress":
        """Return a copy that can be played on without changing this one."""
        stack = [*map(copy, self.stack)]
        return replace(self, stack=stack, uses=dict(self.uses), left=dict(self.left))
