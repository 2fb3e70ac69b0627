"""The words that give a token away."""

from functools import lru_cache

from offbook.lore.model import Lore
from offbook.words.giveaways import REMEMBERED, Giveaways

_ByToken = tuple[tuple[str, tuple[str, ...]], ...]


def token_giveaways(lore: Lore, kept: int = REMEMBERED) -> Giveaways:
    """A name of the cast is no secret in itself."""
    people = frozenset(name.casefold() for name in (*lore.cast, *lore.cast.values()))
    phrases = tuple(
        (token, tuple(each for each in marked if each.casefold() not in people))
        for token, marked in lore.token_words.items()
    )
    return _giveaways(phrases, tuple(lore.token_heads.items()), people, kept)


@lru_cache(2)
def _giveaways(phrases: _ByToken, heads: _ByToken, people: frozenset[str], kept: int) -> Giveaways:
    """Most edits leave the tokens as they were, and then no old line need be searched again."""
    return Giveaways(dict(phrases), dict(heads), people, kept)
