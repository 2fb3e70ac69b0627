"""A line, read once."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from offbook.rules.understanding import Act, Understanding
from offbook.syntax.asides import Aside
from offbook.syntax.clauses import Mood
from offbook.syntax.grammar import THIRD_PERSON
from offbook.syntax.parse import Parse
from offbook.syntax.questions import Sought
from offbook.syntax.stances import Mention
from offbook.words.chat import in_full
from offbook.words.encoder import Encoder, Meaning
from offbook.words.stems import content

# Lore is written by its teller, so to them "your goat" is "my goat".
_TURNED = {"you": "I", "your": "my", "yours": "mine", "yourself": "myself"}
_PRONOUNS = THIRD_PERSON | {"it", "its"}


@dataclass
class Part:
    """As much of a line as gets one reply: a question, a request, a remark or a greeting."""

    parse: Parse
    positions: list[int]  # of its words, less any name that is called
    core: list[int]  # the same, less any "well" or "can you tell me"
    mood: Mood
    sought: Sought
    asides: frozenset[Aside]
    encoder: Encoder | None
    # The acts that rules found in it, and the share of its words that each accounts for.
    acts: dict[Act, float] = field(default_factory=dict)
    is_claimed: bool = False  # one of the story's own rules gave it an act

    @cached_property
    def text(self) -> str:
        """All its words, mended and in full."""
        return " ".join(in_full(self.parse.words[at] for at in self.positions))

    @cached_property
    def words(self) -> list[str]:
        """The forms of its core."""
        return " ".join(self.parse.forms[at] for at in self.core).split()

    @cached_property
    def stems(self) -> list[str]:
        """The stems of those of its words that are more than grammar."""
        return content(self.words)

    @property
    def is_negated(self) -> bool:
        return any(each.at in self.core for each in self.parse.negations)

    @cached_property
    def leans(self) -> bool:
        """Whether it leans on what was said before, by a pronoun or by an opening "and"."""
        opening = self.parse.between(self.positions[0], self.positions[0] + 2)
        is_joined = opening.startswith(("and ", "so ", "then ", "but ", "what about", "how about"))
        is_pointing = self.words[-1] in ("that", "this", "there", "then", "those", "one", "so")
        return is_joined or is_pointing or not _PRONOUNS.isdisjoint(self.words)

    @cached_property
    def meaning(self) -> Meaning | None:
        """The meaning of all its words."""
        return self.encoder.encode(self.text) if self.encoder else None

    @cached_property
    def turned_meaning(self) -> Meaning | None:
        """The meaning of its core, put as its hearer would put it."""
        turned = " ".join(_TURNED.get(word, word) for word in self.words)
        if not self.encoder or turned == self.text:
            return self.meaning
        return self.encoder.encode(turned + ("?" if self.mood == "asks" else "."))


class Dealt(NamedTuple):
    """What a line does with a script's things."""

    mentions: list[Mention]  # in the order of the line. A thing that is recounted is in it twice
    offer: Mention | None  # its `count` is the sum, and its `thing` is empty if none is in mind


@dataclass
class Utterance:
    parse: Parse
    called: str | None  # whom it calls by name
    parts: list[Part]
    mentions: list[Mention]  # one for each thing
    understanding: Understanding  # what the rules make of it
    dealt: Dealt | None = None

    @property
    def text(self) -> str:
        return self.parse.text

    def part_at(self, position: int) -> int:
        """Return the number of the part that holds a word."""
        return next((n for n, part in enumerate(self.parts) if position in part.positions), 0)
