"""The `[norms]` table of offbook.toml."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_ORDER = 6

Method = Literal["structure", "ngrams"]
Order = Annotated[int, Meta(ge=1, le=MAX_ORDER)]
Share = Annotated[float, Meta(ge=0, le=1)]


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    """How n-gram models make one likelihood. The defaults are the paper's."""

    act_order: Order = 4
    word_order: Order = 2
    mix: Share = 0.25  # the weight of acts; words have the rest
    interleaved: bool = False  # one model of all roles, in place of the mean over roles


class NormSettings(Recipe, frozen=True):
    """What an author may set. `calibrate` prints values for the method, recipe and threshold."""

    method: Method = "structure"
    threshold: Share | None = None  # off script below this; by default, set from the logs
    count: Literal["games", "tokens"] = "games"
    clusters: dict[str, list[str]] = {}  # a name, and exactly the objects that it stands for
    names: dict[str, str] = {}  # an object, and a name for the learned cluster that holds it
