"""The paper's evaluation (§9): BLEU of characters, of people, and of a random baseline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from statistics import fmean, pstdev

from msgspec import Struct

from offbook.errors import OffbookError
from offbook.events import Event, Session
from offbook.words.tokens import plain_words

ACTS = 20  # a game is judged up to this act
ORDER = 3
_FRAGMENT = 3  # events that the random baseline copies at a time

Symbol = str | tuple[str, ...]  # a word, or an act's role, verb and object type


def symbols(events: Iterable[Event]) -> list[Symbol]:
    """Return a game, up to its 20th act, as one sentence of words and acts."""
    sentence: list[Symbol] = []
    acts = 0
    for event in events:
        if event.kind == "say":
            sentence += plain_words(event.text or "")
        elif event.kind == "act":
            sentence.append(event.command[:3])
            if (acts := acts + 1) == ACTS:
                break
    return sentence


class References:
    """People's games, against which another is scored."""

    def __init__(self, sentences: Iterable[Sequence[Symbol]], order: int = ORDER) -> None:
        self._order = order
        self._most: Counter[tuple[Symbol, ...]] = Counter()
        for sentence in sentences:
            for gram, count in self._grams(sentence).items():
                self._most[gram] = max(self._most[gram], count)

    def bleu(self, sentence: Sequence[Symbol]) -> float:
        """Return n-gram precision, each n-gram counted at most as often as in one reference."""
        grams = self._grams(sentence)
        return (grams & self._most).total() / max(grams.total(), 1)

    def _grams(self, sentence: Sequence[Symbol]) -> Counter[tuple[Symbol, ...]]:
        return Counter(zip(*(sentence[start:] for start in range(self._order)), strict=False))


class Scores(Struct, frozen=True):
    """How one kind of player did."""

    players: str
    games: int
    bleu: float
    deviation: float
    words: float  # a game, on average
    acts: float
    novel: int  # games unlike each of the others, and unlike every recorded game
    scores: list[float]  # sorted


def evaluate(
    characters: Iterable[Session],
    people: Sequence[Session],
    references: Sequence[Session],
    seed: int = 0,
) -> list[Scores]:
    """Score characters' games, people's, and as many stitched at random from people's."""
    played, recorded, held_out = (
        [symbols(session.events) for session in sessions]
        for sessions in (characters, people, references)
    )
    stitched = [symbols(game) for game in _stitched(people, len(played), Random(seed))]
    against = References(held_out)
    seen = Counter(map(tuple, [*played, *recorded, *held_out, *stitched]))

    def score(players: str, games: list[list[Symbol]]) -> Scores:
        scores = sorted(map(against.bleu, games))
        words = fmean(sum(isinstance(each, str) for each in game) for game in games)
        acts = fmean(map(len, games)) - words
        novel = sum(seen[tuple(game)] == 1 for game in games)
        return Scores(
            players, len(games), fmean(scores), pstdev(scores), words, acts, novel, scores
        )

    return [score("characters", played), score("people", recorded), score("random", stitched)]


def _stitched(people: Sequence[Session], games: int, chance: Random) -> Iterator[list[Event]]:
    traces = [[row for row in each.events if row.kind != "state"] for each in people]
    traces = [trace for trace in traces if trace]
    # Where acts are few or none, length is the only thing that can end a game.
    longest = max(map(len, traces), default=0)
    for _ in range(games):
        game: list[Event] = []
        while len(game) < longest and sum(row.kind == "act" for row in game) < ACTS:
            trace = chance.choice(traces)
            start = chance.randrange(len(trace))
            game += trace[start : start + _FRAGMENT]
        yield game


def set_aside(sessions: Sequence[Session]) -> tuple[list[Session], list[Session]]:
    """Split sessions into people to score and references: no game is its own reference."""
    if len(sessions) < 2:
        cause = "one session cannot be both scored and a reference"
        raise OffbookError(
            "too-few-sessions", cause, "Give more logs, or name others with --people."
        )
    return list(sessions[::5]), [each for number, each in enumerate(sessions) if number % 5]
