"""The words that give a token away."""

from offbook.lore.model import Lore
from offbook.words.giveaways import Giveaways


def token_giveaways(lore: Lore) -> Giveaways:
    """A name of the cast is no secret in itself."""
    people = {name.casefold() for name in (*lore.cast, *lore.cast.values())}
    phrases = {
        token: [each for each in marked if each.casefold() not in people]
        for token, marked in lore.token_words.items()
    }
    return Giveaways(phrases, lore.token_heads, people)
