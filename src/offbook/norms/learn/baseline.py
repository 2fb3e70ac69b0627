"""Fitting the paper's n-gram models."""

from collections.abc import Sequence

from offbook.norms.baseline import EVERYONE, LINE_END, Streams
from offbook.norms.learn.katz import fit_katz
from offbook.norms.model import Baseline
from offbook.norms.ngrams import MARKERS
from offbook.norms.settings import NormSettings
from offbook.words.privacy import QUORUM, Privacy

_NOT_WORDS = frozenset([*MARKERS, LINE_END])


def fit_baseline(
    games: Sequence[tuple[Streams, Streams]],
    privacy: Privacy,
    settings: NormSettings,
    act_order: int,
    word_order: int,
) -> Baseline:
    """Return models of each game's acts and words, for each role and interleaved."""

    def allows(tokens: Sequence[str]) -> bool:
        return not _NOT_WORDS.isdisjoint(tokens) or privacy.allows_tokens(tokens)

    by_game = settings.count == "games"
    return Baseline(
        {
            role: fit_katz(sentences, act_order, by_game=by_game)
            for role, sentences in _by_role([acts for acts, _ in games]).items()
        },
        {
            # Long phrases that few games hold would be most of the story's size.
            role: fit_katz(sentences, word_order, by_game=by_game, allows=allows, least=QUORUM)
            for role, sentences in _by_role([words for _, words in games]).items()
        },
    )


def _by_role(games: Sequence[Streams]) -> dict[str, list[list[str]]]:
    roles = sorted({EVERYONE}.union(*games))
    return {role: [game[role] for game in games if role in game] for role in roles}
