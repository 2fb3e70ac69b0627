"""Claims on a saved scene."""

from offbook.character.blackboard import SceneState
from offbook.collective.history import ACTS
from offbook.moves.thread import Thread
from offbook.norms.watch import Watch
from offbook.story.formats.validation.claims import MAX_COUNT, TINY, Claims, counts
from offbook.story.formats.validation.norms import of_findings


def of_scene(state: SceneState) -> Claims:
    progress, history, rules = state.progress, state.history, state.rules
    clocks = [state.time, rules.seconds, progress.quiet_since]
    yield "times", counts([*clocks, *(use.time for use in progress.uses.values())])
    plays = [progress.arc, rules.utterances, *(use.times for use in progress.uses.values())]
    yield "counts", counts([*plays, history.since])
    yield "acts", len(history.acts) >= min(history.since, ACTS)
    talk = state.conversation
    yield "topics", counts([talk.fact_age, talk.things_age]) and 0 <= talk.fact_chance <= 1
    yield "topics", len(talk.options) in (0, 2)
    yield from _of_thread(state.thread)
    yield from _of_watch(state.watch)


def _of_thread(thread: Thread) -> Claims:
    yield "moves", counts([thread.moves]) and all(thread.by_role.values())
    yield "acts", all(move.general in thread.last_at for move in thread.acts)
    yield "acts", all(move.thing in thread.touched for move in thread.acts if move.thing)
    yield "amounts", all(each and counts(each) for each in thread.amounts.values())
    yield "amounts", thread.amount_at != thread.moves or bool(thread.amounts)


def _of_watch(watch: Watch) -> Claims:
    sizes = [watch.events, watch.lines, watch.strange_lines, watch.strain, watch.strangeness]
    yield "counts", counts([*sizes, *watch.counts.values()])
    yield "loops", all(counts([length, *loop]) and length for length, loop in watch.loops.items())
    yield "steps", not watch.jolt or watch.strain >= TINY
    yield "steps", watch.events > 0 or not watch.jolt
    yield from of_findings(
        filter(None, [watch.jolt, *watch.worst.values(), *watch.rarities.values()])
    )
    yield "findings", all(name == each.step for name, each in watch.rarities.items())
    if tallies := watch.tallies:
        for tally in (*tallies.acts.values(), *tallies.words.values()):
            yield "likelihoods", counts([tally.tokens], 1) and -MAX_COUNT <= tally.log <= 1
