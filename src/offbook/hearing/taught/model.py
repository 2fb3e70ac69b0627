"""What examples taught: plain data, which a built story holds."""

from msgspec import Struct

from offbook.arrays import Floats, Ints
from offbook.rules.book import RuleBook

VOTE = 0.1  # what an act's score gains when one of its learned templates matches


class Sample(Struct, frozen=True, array_like=True, gc=False):
    """One row of the examples."""

    text: str
    act: str  # empty if it is off topic
    line: int = 0
    beats: tuple[str, ...] = ()


class TaughtAct(Struct, frozen=True, omit_defaults=True):
    name: str
    lists: tuple[str, ...] = ()  # the word list that fills each argument
    beats: tuple[str, ...] = ()  # none, if it is heard everywhere
    denies: tuple[str, ...] = ()  # the words that its examples negate
    negative: float = 0  # the share of its examples that negate something


class Weights(Struct, frozen=True):
    """A linear model, with one column an act."""

    terms: Floats
    meaning: Floats | None  # for the encoder's vector
    bias: Floats


class Taught(Struct, frozen=True):
    acts: tuple[TaughtAct, ...]
    templates: RuleBook  # the learned ones, with the story's word lists
    terms: tuple[str, ...]
    rarity: Floats  # of each term, and last of any other
    weights: Weights
    threshold: float
    samples: tuple[Sample, ...]
    stand_ins: dict[str, str] = {}  # for each word list, its commonest entry in the examples
    vectors: Ints | None = None  # of the samples, packed


def bearing(book: RuleBook) -> RuleBook:
    """Return all of a book that learning depends on: its own lists and its acts' parameters."""
    own = (name for name in book.lists if name.startswith("@") and not name.startswith("@std-"))
    lists = {name: book.lists[name] for name in own}
    return RuleBook(parameters=book.parameters, lists=lists)
