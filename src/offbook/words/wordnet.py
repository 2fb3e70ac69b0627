"""Term expansion through WordNet. Only building needs it: a built story holds the results."""

from collections.abc import Iterable
from functools import cache

from msgspec import Struct

from offbook.words.morphology import PartOfSpeech, read_extract

MAX_DEPTH = 9


class Synset(Struct, frozen=True, array_like=True, gc=False):
    words: tuple[str, ...]
    # Hyponyms of a noun or verb, what an adjective is similar to, what an adverb derives from.
    links: tuple[int, ...] = ()


class WordNet(Struct, frozen=True):
    synsets: list[Synset]
    index: dict[PartOfSpeech, dict[str, tuple[int, ...]]]

    def senses(self, lemma: str, part: PartOfSpeech) -> tuple[int, ...]:
        """Return a lower-case lemma's synsets, commonest first."""
        return self.index[part].get(lemma, ())

    def expand(self, senses: Iterable[int]) -> list[str]:
        """Return the words of these synsets and of those within `MAX_DEPTH`, nearest first."""
        words = (word for at in self.below(senses) for word in self.synsets[at].words)
        return list(dict.fromkeys(words))

    def below(self, senses: Iterable[int]) -> list[int]:
        """Return these synsets and those within `MAX_DEPTH` links, nearest first."""
        level = list(senses)
        reached = dict.fromkeys(level)
        for _ in range(MAX_DEPTH):
            linked = (link for synset in level for link in self.synsets[synset].links)
            level = [link for link in dict.fromkeys(linked) if link not in reached]
            reached.update(dict.fromkeys(level))
        return list(reached)


@cache
def wordnet() -> WordNet:
    return read_extract("synsets", WordNet)
