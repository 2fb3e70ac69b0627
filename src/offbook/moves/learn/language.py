"""Learning to read lines: their things and values, their kinds, and which of them ask."""

from collections.abc import Iterator, Mapping, Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from offbook.events import Session
from offbook.moves.binding import Binder
from offbook.moves.learn.games import Game, game_of
from offbook.moves.learn.kinds import fit_kinds
from offbook.moves.learn.lines import Line, LineMaker, Lines
from offbook.moves.learn.names import fit_names
from offbook.moves.learn.recordings import SOON, Recording, starters_of
from offbook.moves.learn.values import fit_binding, fit_value_cues
from offbook.moves.learn.wording import allows_term
from offbook.moves.model import Language
from offbook.moves.move import Move
from offbook.moves.reading import Reader, asking_cues
from offbook.words.privacy import Privacy


def read_games(
    sample: Sequence[Session],
    vocabulary: Mapping[str, int],
    privacy: Privacy,
    labels: Mapping[str, Sequence[str]],
) -> tuple[Language, list[Game]]:
    """Learn to read a sample's lines, and read them. `labels` are the author's names for kinds."""
    recordings = [*map(Recording.of, sample)]
    language, lines = fit_language(recordings, vocabulary, privacy, labels)
    reader = Reader(language)
    return language, [game_of(reader, *each) for each in zip(recordings, lines, strict=True)]


def fit_language(
    recordings: Sequence[Recording],
    vocabulary: Mapping[str, int],
    privacy: Privacy,
    labels: Mapping[str, Sequence[str]],
) -> tuple[Language, Lines]:
    """`labels` are the author's names for kinds, each with example lines."""
    binding = fit_binding(recordings, *fit_names(recordings, privacy), privacy)
    maker = LineMaker(Binder(binding), vocabulary)
    lines = list(map(maker.lines, recordings))
    examples = ((text, label) for label, texts in labels.items() for text in texts)
    labelled = {maker.line("", text, lambda _: {}, {}).terms: label for text, label in examples}
    kinds, moves = fit_kinds(recordings, lines, labelled, privacy)
    asking = _fit_asking(recordings, lines, binding.fixtures, privacy)
    cues = fit_value_cues(recordings, moves, binding.spoken, privacy)
    return Language([*vocabulary], binding, kinds, asking, cues), lines


def _started(
    recording: Recording, lines: Sequence[Line | None], index: int, starters: Mapping[str, str]
) -> Iterator[str]:
    """Yield the things on which work starts because of a line, and not because of a later one.

    To ask a price is no order, and nor is to give it, however often an order follows.
    """
    role = recording.rows[index].event.role
    named: set[tuple[str | None, str]] = set()
    soon = slice(index + 1, index + 1 + SOON)
    for row, line in zip(recording.rows[soon], lines[soon], strict=True):
        if line:
            named.update((line.role, each.thing) for each in line.bound.things)
        elif (act := Move.of_act(row.event)).general == starters[act.thing]:
            later = {who for who, thing in named if thing == act.thing}
            if role not in later and not (later and role == act.role):
                yield act.thing


def _fit_asking(
    recordings: Sequence[Recording], lines: Lines, fixtures: Sequence[str], privacy: Privacy
) -> dict[str, float]:
    """Weigh the words of a line that names a thing by whether work on that thing then starts."""
    starters = starters_of(recordings)
    examples, asked = [], []
    for recording, found in zip(recordings, lines, strict=True):
        for index, line in enumerate(found):
            if not line or not line.bound.things:
                continue
            started = {*_started(recording, found, index, starters)}
            things = {each.thing: each for each in line.bound.things if not each.is_refused}
            for thing, named in sorted(things.items()):
                asker, *cues = asking_cues(line.role, line.wording, named, fixtures)
                allowed = (cue for cue in cues if allows_term(cue[len(asker) + 2 :], privacy))
                examples.append(dict.fromkeys([asker, *allowed], 1))
                asked.append(thing in started)
    if len(set(asked)) < 2:  # all ask, or none does
        return {next(iter(each)): 0.0 for each in examples if asked[0]}
    table = DictVectorizer()
    model = LogisticRegression(fit_intercept=False, max_iter=300)
    weights = model.fit(table.fit_transform(examples), asked).coef_[0].round(3).tolist()
    return dict(zip(table.feature_names_, weights, strict=True))
