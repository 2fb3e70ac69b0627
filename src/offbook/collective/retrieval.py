"""Retrieving candidate plans (§7.1): dialogue instances by what was said, traces by what was done.

Each retrieval yields shortlists from narrow contexts to wide ones. A caller stops at the first
that gives it a plan, so 40 logs play as 5,000 do, only less exactly.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from offbook.arrays import Flags, Floats, Ints, positions_by
from offbook.collective.dialogues import ANYWHERE, DialogueLibrary, widening
from offbook.collective.history import ACTS, NO_ACTION, UTTERANCES, History
from offbook.collective.matching import word_numbers
from offbook.collective.memory import CollectiveMemory
from offbook.collective.phrases import substrings
from offbook.collective.situation import Situations
from offbook.collective.traces import NONE, Traces
from offbook.events import Command, Event, Kind
from offbook.words.markers import UNKNOWN
from offbook.words.tokens import tokenize

SHORTLIST = 64
POOL = 512  # of the steps that follow an action, how many are scored

GOOD_MATCH = 0.55  # below this similarity, a wider library is asked first
NEARLY_AS_GOOD = 0.6  # of the best similarity
FAR_PENALTY = 2.0
SAME_WORDS = 2.5
SAME_PROMPT = 0.6
SAME_CONTEXT = 0.5
SAME_HISTORY = 0.5
SAME_LAST_DIALOGUE = 1.0
TRUST = 0.3  # times the log of a step's weight


class Need(NamedTuple):
    """Who must move next, and how. None leaves it open."""

    role: str | None = None
    kind: Kind | None = None


class Shortlist(NamedTuple):
    """Steps that could come next, with scores."""

    where: str
    steps: Ints
    scores: Floats
    aligned: int = 0  # how many of the last acts a plan must share with the scene


class _Likeness(NamedTuple):
    """One value for each distinct utterance of a library, and a last one for no utterance."""

    similarity: Floats
    shares_cluster: Flags


class _Shelf(NamedTuple):
    """The places in a library where one role speaks and what follows meets a need."""

    at: Ints
    rows: Ints
    prompts: Ints
    contexts: Ints
    trust: Floats


class Retriever:
    """Searches one collective memory. Its caches never change a result."""

    def __init__(self, memory: CollectiveMemory) -> None:
        self.traces = traces = Traces(memory.traces, memory.lexicon)
        self._vocabulary = memory.vocabulary
        self._libraries = {library.context: library for library in memory.libraries}
        self._situations = Situations(traces)
        self._trust = TRUST * np.log(memory.traces.weight)
        self._noise = np.random.default_rng(0).random(2 * len(traces)) / 1000
        self._after = positions_by(np.roll(np.where(traces.is_say, NONE - 1, traces.command), 1))
        self._likeness = lru_cache(4 * UTTERANCES)(self._compare)
        self._shelf = lru_cache(1024)(self._make_shelf)
        self._following = lru_cache(4096)(self._steps_following)
        self._meeting = lru_cache(None)(self._steps_meeting)

    def dialogues(self, history: History, need: Need, turn_seed: int) -> Iterator[Shortlist]:
        """Yield what followed the utterances that best match the last one (§7.1.1)."""
        last = history.dialogue[-1]
        weak = []
        for library in self._libraries_for(history.context):
            shelf = self._shelf(library.context, last.role, need)
            if not len(shelf.at):
                continue
            similarity = self._like(library, last).similarity[shelf.rows]
            if library.context != ANYWHERE and similarity.max() < GOOD_MATCH:
                weak.append((library, shelf, similarity))
            else:
                yield from self._best_replies(library, shelf, similarity, history, turn_seed)
        for library, shelf, similarity in weak:
            yield from self._best_replies(library, shelf, similarity, history, turn_seed)

    def traces_after(self, history: History, need: Need, turn_seed: int) -> Iterator[Shortlist]:
        """Yield what followed the last act in action traces (§7.1.2)."""
        last = history.last_act
        if history.dialogue and 0 < history.since <= ACTS:
            steps = self._after_like_dialogues(history)
            steps = steps[self._meeting(need)[steps]]
            yield from self._rank(
                "after the same dialogue", steps, history, turn_seed, history.since
            )
        for context in widening(last):
            aligned = int(context == last != NO_ACTION)
            steps = self._following(context, need)
            yield from self._rank(_describe(context), steps, history, turn_seed, aligned)

    def conclusions(self, history: History, role: str, turn_seed: int) -> Iterator[Shortlist]:
        """Yield a role's acts that ended dialogues like this one, and then any of its acts."""
        need = Need(role, "act")
        for library in self._libraries_for(history.context):
            steps = library.steps[self._meeting(need)[library.steps + 1]] + 1
            yield from self._rank(_describe(library.context), steps, history, turn_seed)
        yield from self.traces_after(history, need, turn_seed)

    def openings(self, history: History, role: str, turn_seed: int) -> Iterator[Shortlist]:
        """Yield a role's lines that began dialogues after the last act, and then any line."""
        usable = self._meeting(Need(role, "say"))
        for library in self._libraries_for(history.last_act):
            steps = library.steps[usable[library.steps] & (library.depth == 0)]
            yield from self._rank(_describe(library.context), steps, history, turn_seed)
        yield from self._rank(_describe(ANYWHERE), np.flatnonzero(usable), history, turn_seed)

    def closest(self, steps: Ints, history: History, turn_seed: int) -> list[int]:
        """Return the steps whose past is most like the scene's, the closest first."""
        for found in self._rank("", steps, history, turn_seed):
            ordered: list[int] = found.steps[np.argsort(-found.scores, kind="stable")].tolist()
            return ordered
        return []

    def _after_like_dialogues(self, history: History) -> Ints:
        """Return the steps as far past a dialogue as the scene is, with the same acts around it."""
        traces = self.traces
        conclusions = self._following(history.acts[-history.since], Need()) - 1
        conclusions = conclusions[traces.is_say[conclusions - 1]]
        contexts = traces.command[traces.last_act[conclusions]]
        steps: Ints = conclusions[contexts == traces.number(history.context)] + history.since
        return steps.clip(max=len(traces) - 1)

    def _best_replies(
        self,
        library: DialogueLibrary,
        shelf: _Shelf,
        similarity: Floats,
        history: History,
        turn_seed: int,
    ) -> Iterator[Shortlist]:
        earlier = [self._like(library, event) for event in history.dialogue[:-1]]
        scores = SAME_WORDS * similarity
        if earlier:
            scores += SAME_PROMPT * earlier[-1].similarity[shelf.prompts]
        if not scores.any():
            return
        if not earlier:
            scores += SAME_PROMPT * (shelf.prompts == NONE)
        if library.context != history.context:
            scores += SAME_CONTEXT * (shelf.contexts == self.traces.number(history.context))
        if (closest := similarity.max()) >= GOOD_MATCH:
            # As in the paper, history and context only choose among the best matches.
            scores -= FAR_PENALTY * (similarity < NEARLY_AS_GOOD * closest)
        best, scores = self._best(scores + shelf.trust, turn_seed)
        at = shelf.at[best]
        if earlier:
            shared = np.logical_or.reduce([each.shares_cluster for each in earlier])
            lengths = np.maximum(library.depth[at].clip(max=UTTERANCES - 1), len(earlier))
            scores += SAME_HISTORY * history_scores(library, at, shared) / lengths
        steps = library.steps[at] + 1
        scores += self._situations.agreement(steps, history)
        yield Shortlist(_describe(library.context), steps, scores)

    def _rank(
        self, where: str, steps: Ints, history: History, turn_seed: int, aligned: int = 0
    ) -> Iterator[Shortlist]:
        if not len(steps):
            return
        stride = -(-len(steps) // POOL)
        steps = steps[turn_seed % stride :: stride]
        scores: Floats = self._situations.agreement(steps, history) + self._trust[steps]
        if history.dialogue and (library := next(self._libraries_for(history.context), None)):
            said = self.traces.last_say[steps]
            at = library.steps.searchsorted(said).clip(max=len(library.steps) - 1)
            rows = np.where(library.steps[at] == said, library.rows[at], NONE)
            scores += (
                SAME_LAST_DIALOGUE * self._like(library, history.dialogue[-1]).similarity[rows]
            )
        best, scores = self._best(scores, turn_seed)
        yield Shortlist(where, steps[best], scores, aligned)

    def _best(self, scores: Floats, turn_seed: int) -> tuple[Ints, Floats]:
        """Return where the best scores are, and what they are. Luck breaks the ties."""
        start = turn_seed % len(self.traces)
        scores = scores + self._noise[start : start + len(scores)]
        cut = max(len(scores) - SHORTLIST, 0)
        best = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
        return best, scores[best]

    def _libraries_for(self, context: Command) -> Iterator[DialogueLibrary]:
        return (self._libraries[each] for each in widening(context) if each in self._libraries)

    def _like(self, library: DialogueLibrary, event: Event) -> _Likeness:
        return self._likeness(library.context, event.role or "", event.text or "")

    def _compare(self, context: Command, role: str, text: str) -> _Likeness:
        library, vocabulary = self._libraries[context], self._vocabulary
        size = library.first_row(None) + 1
        likeness = _Likeness(np.zeros(size), np.zeros(size, np.bool_))
        if utterances := library.by_role.get(role):
            words = [word if word in vocabulary else UNKNOWN for word in tokenize(text)] or [
                UNKNOWN
            ]
            signature = utterances.phrases.signature(substrings(words))
            match = utterances.match(signature, word_numbers(words, vocabulary))
            first = library.first_row(role)
            likeness.similarity[first : first + len(utterances)] = match.similarity
            likeness.shares_cluster[first : first + len(utterances)] = match.clusters
        return likeness

    def _make_shelf(self, context: Command, speaker: str, need: Need) -> _Shelf:
        library, traces = self._libraries[context], self.traces
        speaks = traces.recorded.role[library.steps] == traces.roles.get(speaker)
        at = np.flatnonzero(speaks & self._meeting(need)[library.steps + 1])
        prompts = np.where(library.depth[at] > 0, library.rows[at - 1], NONE)
        steps = library.steps[at]
        contexts = traces.command[traces.last_act[steps]]
        rows = library.rows[at].astype(np.intp)
        return _Shelf(at, rows, prompts.astype(np.intp), contexts, self._trust[steps + 1])

    def _steps_following(self, context: Command, need: Need) -> Ints:
        """Return the steps that come straight after an action, or after any with its verb."""
        traces = self.traces
        if context == ANYWHERE:
            return np.flatnonzero(self._meeting(need))
        numbers = [traces.number(context)]
        if context.object == "*":
            numbers = [
                number for each, number in traces.commands.items() if each[:2] == context[:2]
            ]
        found = [
            self._after[number] for number in numbers if number in self._after and number >= NONE
        ]
        steps: Ints = np.concatenate([np.zeros(0, np.intp), *found])
        return steps.compress(self._meeting(need)[steps])

    def _steps_meeting(self, need: Need) -> Flags:
        """Return whether each step meets a need."""
        traces = self.traces
        meets = np.arange(len(traces)) > 0
        if need.role:
            meets &= traces.recorded.role == traces.roles.get(need.role)
            meets &= traces.is_act | (traces.recorded.line != NONE)
        if need.kind:
            meets &= traces.is_act if need.kind == "act" else traces.is_say
        return meets


def history_scores(library: DialogueLibrary, at: Ints, shares_cluster: Flags) -> Ints:
    """Count the utterances before each match that share a phrase cluster with the dialogue."""
    back = np.arange(1, UTTERANCES)
    earlier = library.rows.take(at[:, None] - back, mode="clip")
    counts: Ints = (shares_cluster[earlier] & (back <= library.depth[at, None])).sum(axis=1)
    return counts


def _describe(context: Command) -> str:
    if context == ANYWHERE:
        return "anywhere"
    return "before any act" if context == NO_ACTION else f"after {context}"
