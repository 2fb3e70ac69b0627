"""Finding templates: for each act, a few phrases that cover its examples and little else.

A set of examples is the bits of an integer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from offbook.hearing.taught.features import Entry, replaced
from offbook.rules.index import as_set
from offbook.rules.line import Line, bits
from offbook.words.function_words import FUNCTION_WORDS

GUARDS = ("not", "never", "no")
MIN_PRECISION = 0.9
_MAX_WORDS = 3
_PAIRED = 25  # an act's commonest phrases, which are also tried two at a time
_MAX_TEMPLATES = 8  # for one act: more would not be read

Phrase = tuple[str, ...]


class Mined(NamedTuple):
    act: str
    phrases: tuple[Phrase, ...]  # all must occur
    guarded: bool  # and none of `GUARDS`
    matches: int


def phrases_of(line: Line, found: Sequence[Entry]) -> list[Phrase]:
    """Return a line's short runs of words: with word lists for their entries, and without."""
    general = replaced(line.slots, [(span, name) for name, span in found])
    runs = (
        tuple(words[at : at + size])
        for size in range(1, _MAX_WORDS + 1)
        for words in (general, replaced(line.slots, ()))
        for at in range(len(words) - size + 1)
    )
    return [run for run in dict.fromkeys(runs) if not any(word[0] == "'" for word in run)]


class Miner:
    def __init__(self, phrases: Sequence[Sequence[Phrase]], acts: Sequence[str]) -> None:
        self._phrases = phrases
        where: dict[Phrase, list[int]] = defaultdict(list)
        members: dict[str, list[int]] = defaultdict(list)
        for number, (own, act) in enumerate(zip(phrases, acts, strict=True)):
            members[act].append(number)
            for phrase in own:
                where[phrase].append(number)
        self._where = {phrase: as_set(found) for phrase, found in where.items() if len(found) > 1}
        self.members = {act: as_set(found) for act, found in members.items() if act}
        self._negated = as_set(number for word in GUARDS for number in where.get((word,), ()))

    def mine(self, seen: int) -> Iterator[Mined]:
        """Yield each act's templates, the widest first, judged on the `seen` examples alone."""
        for act, members in self.members.items():
            left = own = members & seen
            precise = [
                each
                for each in self._candidates(act, own)
                if (each.matches & own).bit_count()
                >= MIN_PRECISION * (each.matches & seen).bit_count()
            ]
            for _ in range(_MAX_TEMPLATES):
                gains = [(each.matches & left).bit_count() for each in precise]
                if max(gains, default=0) < 2:
                    break
                best = precise[gains.index(max(gains))]  # of equals, the simplest
                yield best
                left &= ~best.matches

    def _candidates(self, act: str, own: int) -> Iterator[Mined]:
        counts = Counter(phrase for number in bits(own) for phrase in self._phrases[number])
        common = [phrase for phrase, count in counts.items() if count > 1]
        common.sort(key=lambda phrase: (len(phrase), not phrase[0].startswith("@")))
        paired = sorted(common, key=lambda phrase: -counts[phrase])[:_PAIRED]
        for phrases in (*zip(common), *combinations(paired, 2)):
            words = [word for phrase in phrases for word in phrase]
            # "the" and "can you" may be precise on a few examples, but not on what players type.
            bare = FUNCTION_WORDS.issuperset(words) and (len(phrases) > 1 or len(words) < 3)
            if not bare and len(set(words)) == len(words):
                matches = self._where[phrases[0]] & self._where[phrases[-1]]
                guarded = not matches & own & self._negated
                yield Mined(act, phrases, guarded, matches & ~self._negated if guarded else matches)
