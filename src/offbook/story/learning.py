"""The second half of learning: fitting each part of a story to the counts and their sample."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from offbook.memory.censor import Censor, Decision
from offbook.memory.collective import CollectiveMemory
from offbook.memory.learn import fit_memory, fit_vocabulary
from offbook.memory.traces import NONE, Traces
from offbook.norms.learn import fit_norms
from offbook.norms.lexicon import Action
from offbook.norms.model import Norms
from offbook.rules.book import RuleBook
from offbook.rules.understander import Understander
from offbook.story.built import BuiltStory, Learned, Lines
from offbook.story.counts import Counts
from offbook.story.settings import Settings
from offbook.words.privacy import Privacy
from offbook.world.learn import fit_world

Progress = Callable[[str], None]  # told what is being done, as that changes


def censor_for(counts: Counts, settings: Settings, decisions: Mapping[str, Decision]) -> Censor:
    privacy = Privacy(None if settings.trust_logs else counts.usage)
    return Censor(privacy, decisions, settings.approved_only)


def fit(
    counts: Counts,
    settings: Settings,
    progress: Progress,
    rules: RuleBook | None = None,
    decisions: Mapping[str, Decision] | None = None,
) -> BuiltStory:
    """Return the story that logs give. The counts' private parts go no further than this."""
    rules = rules or RuleBook()
    censor = censor_for(counts, settings, decisions or {})
    progress("Learning the world")
    actions: Counter[Action] = Counter()
    for action, uses in counts.actions.items():
        actions[action.masked(censor.privacy)] += uses
    world = fit_world(actions, counts.world, counts.sample, censor.privacy)
    progress("Learning the norms")
    norms, weights = (
        fit_norms(counts.sample, censor.privacy, settings.norms) if counts.sample else (None, [])
    )
    memory = _remember(counts, weights, norms, censor, settings, rules, progress)
    learned = Learned(
        counts.sessions, len(counts.sample), counts.generated_rows, len(actions), _tally(memory)
    )
    return BuiltStory(settings, world, memory, learned, rules, norms)


def _remember(
    counts: Counts,
    weights: list[float],
    norms: Norms | None,
    censor: Censor,
    settings: Settings,
    rules: RuleBook,
    progress: Progress,
) -> CollectiveMemory:
    sample, thread = counts.sample, None
    vocabulary = fit_vocabulary(sample, censor.privacy)
    if settings.method == "thread" and norms:
        from offbook.memory.thread.learn.fit import fit_thread

        evidence = Understander(rules).evidence
        thread, banned = fit_thread(
            sample, weights, norms, vocabulary, censor, settings.kinds, evidence, progress
        )
        censor = dataclasses.replace(censor, banned=banned)
    progress("Learning phrases and plans")
    memory = fit_memory(sample, weights, counts.trigrams.fit(), vocabulary, censor)
    return replace(memory, thread=thread)


def _tally(memory: CollectiveMemory) -> dict[str, Lines]:
    traces = Traces(memory.traces, memory.lexicon)
    withheld = traces.is_withheld
    if memory.thread:
        withheld &= memory.thread.step_template == NONE
    tally = {}
    for role, number in traces.roles.items():
        own = traces.is_say & (traces.recorded.role == number)
        if own.any():
            tally[role] = Lines(int(own.sum()), int((own & withheld).sum()))
    return tally
