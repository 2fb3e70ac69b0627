"""The second half of learning: fitting each part of a story to the counts and their sample."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from offbook.build.counts import Counts, count
from offbook.censor.censor import Censor, Decision
from offbook.collective.learn import fit_memory, fit_vocabulary
from offbook.collective.memory import CollectiveMemory
from offbook.collective.traces import Traces
from offbook.errors import OffbookError
from offbook.events import Session
from offbook.learned.model import Repertory
from offbook.learned.recall import withheld_steps
from offbook.logs.folders import Paths
from offbook.logs.mapping import Columns
from offbook.logs.read import log_files, read_sessions
from offbook.norms.lexicon import Action
from offbook.rules.book import RuleBook
from offbook.story.built import BuiltStory, Learned, Lines
from offbook.story.meaning import encoded
from offbook.story.settings import Settings
from offbook.words.abuse import is_abusive
from offbook.words.encoder import packed_by, shared_encoder
from offbook.words.hub import encoder_for
from offbook.words.privacy import Privacy
from offbook.world.learn import fit_world

Progress = Callable[[str], None]  # told what is being done, as that changes


def learn_logs(
    logs: Paths, settings: Settings, scheduler: str | None, progress: Progress
) -> BuiltStory:
    """Return the story that logs alone give. A cluster counts them; the fit is done here."""
    if scheduler:
        counts = _count_on(scheduler, log_files(logs), settings.columns, progress)
    else:
        counts = count(read_sessions(logs, settings.columns, progress), progress)
    if not counts.sessions:
        cause = "the logs hold no say or act row that a person played"
        repair = "Rows marked `generated` are not learned from. Give logs of people."
        raise OffbookError("nothing-to-learn", cause, repair)
    story = fit(counts, settings, progress)
    if not story.repertory or not (encoder := encoder_for(settings.encoder)):
        return story
    progress("Encoding the story")
    return encoded(replace(story, encoder=encoder), packed_by(shared_encoder(encoder)))


def _count_on(scheduler: str, files: list[Path], columns: Columns, progress: Progress) -> Counts:
    from offbook.build.cluster import spread

    counts = Counts()

    def work() -> Callable[[Iterable[Session]], Counts]:
        # Told which ranks are out already, later shards count less and send less back.
        return partial(_count_shard, counts.tally_below, counts.sample_below)

    for _, shard in spread(work, files, columns, scheduler, progress):
        counts.update(shard)
    return counts


def _count_shard(tally_below: int, sample_below: int, sessions: Iterable[Session]) -> Counts:
    return count(sessions, lambda _: None, Counts(tally_below, sample_below))


def censor_for(
    counts: Counts, settings: Settings, decisions: Mapping[str, Decision], names: Sequence[str]
) -> Censor:
    """`names` are those that the story's author has written, which are nobody's secret."""
    privacy = Privacy(None if settings.trust_logs else counts.usage(), counts.sample, names)
    texts = {row.text for each in counts.sample for row in each.events if row.text}
    barred = {*filter(is_abusive, texts)}
    if counts.sample and any(each.ban for each in decisions.values()):
        barred |= _banned(counts.sample, Censor(privacy.barring(barred), decisions), settings)
    return Censor(privacy.barring(barred), decisions, settings.approved_only)


def _banned(sample: Sequence[Session], censor: Censor, settings: Settings) -> set[str]:
    """Return the banned lines as they were typed. Only their slots can tell which those are."""
    from offbook.censor.slotting import forms_of, slotting_of
    from offbook.moves.learn.language import read_games

    vocabulary, as_typed = fit_vocabulary(sample, censor.privacy), settings.method != "thread"
    language, games = read_games(sample, vocabulary, censor.privacy, settings.kinds)
    lines, censor = (
        forms_of(games, as_typed),
        censor.knowing(slotting_of(games, language), as_typed),
    )
    rulings = {form: censor.ruling(form) for form in {form for form, _ in lines}}
    return {line.text for form, line in lines if (found := rulings[form]) and found.decision.ban}


def fit(
    counts: Counts,
    settings: Settings,
    progress: Progress,
    rules: RuleBook | None = None,
    decisions: Mapping[str, Decision] | None = None,
    names: Sequence[str] = (),
) -> BuiltStory:
    """Return the story that logs give. The counts' private parts go no further than this."""
    censor = censor_for(counts, settings, decisions or {}, names)
    progress("Learning the world")
    deeds, sample = counts.deeds(), counts.sample
    actions: Counter[Action] = Counter()
    for action, uses in deeds.actions.items():
        actions[action.masked(censor.privacy)] += uses
    world = fit_world(actions, deeds.world, sample, censor.privacy)
    vocabulary = fit_vocabulary(sample, censor.privacy)
    norms, repertory, weights = None, None, list[float]()
    if sample:
        from offbook.build.play import fit_play

        norms, repertory, weights, censor = fit_play(sample, vocabulary, censor, settings, progress)
    progress("Learning phrases and plans")
    memory = fit_memory(sample, weights, deeds.trigrams.fit(), vocabulary, censor)
    learned = Learned(
        counts.sessions,
        len(sample),
        counts.generated_rows,
        len(actions),
        _tally(memory, repertory),
        counts.sessions - deeds.sessions,
    )
    rules = rules or RuleBook()
    return BuiltStory(settings, world, memory, learned, rules, norms, repertory=repertory)


def _tally(memory: CollectiveMemory, repertory: Repertory | None) -> dict[str, Lines]:
    traces = Traces(memory.traces, memory.lexicon)
    withheld = withheld_steps(traces, repertory)
    tally = {}
    for role, number in traces.roles.items():
        own = traces.is_say & (traces.recorded.role == number)
        if own.any():
            tally[role] = Lines(int(own.sum()), int((own & withheld).sum()))
    return tally
