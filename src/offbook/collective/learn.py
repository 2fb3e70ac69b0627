"""Fitting collective memory to a sample of sessions. Nothing that privacy withholds goes in."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from offbook.arrays import Ints, Numbering, floats, ints
from offbook.censor.censor import Censor, line_id
from offbook.collective.dialogues import ANYWHERE, DialogueLibrary, widening
from offbook.collective.history import NO_ACTION
from offbook.collective.matching import Utterances, word_numbers
from offbook.collective.memory import CollectiveMemory
from offbook.collective.phrases import mine_phrases, scaled_threshold, substrings
from offbook.collective.standins import with_stand_ins
from offbook.collective.traces import NONE, RecordedTraces, Traces
from offbook.collective.trigrams import TrigramDatabase
from offbook.events import Command, Session
from offbook.moves.slots import escape, fill, slots_of
from offbook.norms.lexicon import ActionLexicon, Observation, observations
from offbook.words.markers import END, START, UNKNOWN
from offbook.words.privacy import Privacy

_USUAL_GAP = 3.0  # seconds between rows that have no times


class _Utterance(NamedTuple):
    """A distinct line, less its private words."""

    role: str
    words: tuple[str, ...]


def fit_vocabulary(sample: Sequence[Session], privacy: Privacy) -> dict[str, int]:
    texts = {row.text or "" for session in sample for row in session.events if row.kind == "say"}
    # Sorted, so that the order of the vocabulary spells out nobody's line.
    words = sorted({UNKNOWN}.union(*(_masked(text, privacy) for text in texts)))
    return {word: number for number, word in enumerate(words)}


def _masked(text: str, privacy: Privacy) -> tuple[str, ...]:
    return tuple(privacy.mask(text, UNKNOWN)) or (UNKNOWN,)


def fit_memory(
    sample: Sequence[Session],
    weights: Sequence[float],
    trigrams: TrigramDatabase,
    vocabulary: dict[str, int],
    censor: Censor,
) -> CollectiveMemory:
    privacy = censor.privacy
    steps: list[Observation | None] = [None]
    starts = []
    for session in sample:
        starts.append(len(steps))
        for each in observations(session):
            steps.append(each._replace(action=each.action and each.action.masked(privacy)))
        steps.append(None)
    lexicon = ActionLexicon.of(Counter(each.action for each in steps if each and each.action))
    names = [privacy.session_name(session.id) for session in sample]
    recorded = _record(steps, names, ints(starts), lexicon, censor)
    traces = Traces(recorded, lexicon)

    masked = cache(lambda text: _masked(text, privacy))
    said = {
        step: _Utterance(each.event.role or "", masked(each.event.text or ""))
        for step, each in enumerate(steps)
        if each and not each.action
    }
    libraries = _Librarian(traces, said, vocabulary, privacy).libraries()
    recorded = replace(recorded, weight=floats([*weights, 1])[traces.session])
    if said:
        everything = next(each for each in libraries if each.context == ANYWHERE)
        numbered = {step: word_numbers(each.words, vocabulary) for step, each in said.items()}
        recorded = with_stand_ins(Traces(recorded, lexicon), everything, numbered)
    return CollectiveMemory(lexicon, recorded, trigrams, vocabulary, libraries)


def _record(
    steps: Sequence[Observation | None],
    sessions: list[str],
    starts: Ints,
    lexicon: ActionLexicon,
    censor: Censor,
) -> RecordedTraces:
    events = [each and each.event for each in steps]
    speakers = Counter(event.role or "" for event in events if event)
    roles = {role: number for number, (role, _) in enumerate(speakers.most_common())}
    actions = {action: index for index, action in enumerate(lexicon)}
    lines: Numbering[tuple[str, str]] = Numbering()

    @cache
    def number(role: str, text: str) -> int:
        wording = censor.wording(role, escape(text))
        is_whole = wording and not slots_of(wording)
        return lines[line_id(role, escape(text)), fill(wording, {})] if is_whole else NONE

    line = ints(
        number(each.role or "", each.text or "") if each and each.kind == "say" else NONE
        for each in events
    )
    times = np.array([each.time if each else None for each in events], np.float64)
    return RecordedTraces(
        sessions,
        starts,
        list(roles),
        lines=[text for _, text in lines],
        line_ids=[id_ for id_, _ in lines],
        role=ints(roles[each.role or ""] if each else NONE for each in events),
        to=ints(roles.get(each.to or "", NONE) if each else NONE for each in events),
        action=ints(actions[each.action] if each and each.action else NONE for each in steps),
        line=line,
        source=ints(range(len(steps))),
        gap=floats(np.nan_to_num(np.diff(times, prepend=np.nan), nan=_USUAL_GAP).clip(0, 3600)),
        weight=floats([1] * len(steps)),
    )


class _Librarian:
    """Builds the dialogue libraries, doing each distinct utterance's share of the work once."""

    def __init__(
        self,
        traces: Traces,
        said: Mapping[int, _Utterance],
        vocabulary: Mapping[str, int],
        privacy: Privacy,
    ) -> None:
        self.traces = traces
        self.said = said
        self.threshold = scaled_threshold(len(traces.recorded.sessions))
        self.runs = cache(substrings)
        self.numbers = cache(lambda words: word_numbers(words, vocabulary))
        self.allowed = cache(
            lambda run: privacy.allows_tokens([w for w in run.split(" ") if w not in (START, END)])
        )

    def libraries(self) -> list[DialogueLibrary]:
        traces = self.traces
        commands = [*traces.lexicon.commands, NO_ACTION]
        contexts = [widening(command) for command in commands]
        preceding = traces.command[traces.last_act].tolist()
        steps: dict[Command, list[int]] = defaultdict(list)
        for step in self.said:
            for context in contexts[preceding[step]]:
                steps[context].append(step)
        # A context that holds nothing more than a wider one needs no library of its own.
        same = {
            narrow
            for chain in contexts
            for narrow, wide in pairwise(chain)
            if len(steps.get(narrow, ())) == len(steps.get(wide, ()))
        }
        return [self.library(each, found) for each, found in steps.items() if each not in same]

    def library(self, context: Command, steps: list[int]) -> DialogueLibrary:
        by_role: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for role, words in map(self.said.__getitem__, steps):
            by_role[role][words] += 1
        distinct = [(role, words) for role, counts in by_role.items() for words in counts]
        rows = {utterance: row for row, utterance in enumerate(distinct)}
        at = ints(steps)
        opened = np.maximum(self.traces.last_act[at] + 1, self._starts(at))
        return DialogueLibrary(
            context,
            at,
            depth=(at - opened).astype(np.int32),
            rows=ints(rows[self.said[step]] for step in steps),
            by_role={role: self.utterances(counts) for role, counts in by_role.items()},
        )

    def utterances(self, counts: Counter[tuple[str, ...]]) -> Utterances:
        tree: Counter[str] = Counter()
        for words in counts.elements():
            tree.update(self.runs(words))
        phrases = mine_phrases(tree, self.threshold, self.allowed)
        signatures = [phrases.signature(self.runs(words)) for words in counts]
        return Utterances.of(phrases, signatures, [self.numbers(words) for words in counts])

    def _starts(self, steps: Ints) -> Ints:
        return self.traces.recorded.starts[self.traces.session[steps]]
