"""What a character would have done before each event of recorded sessions."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from offbook.character import listening
from offbook.character.blackboard import SceneState
from offbook.character.contest import Claim
from offbook.character.decisions import Decision, Proposal
from offbook.character.recognition import Recognition, recognise
from offbook.character.sources.recorded import recorded_answer
from offbook.character.stage import SPEECHLESS, Stage
from offbook.collective.retrieval import Need
from offbook.collective.traces import Source
from offbook.errors import OffbookError
from offbook.events import WORLD, Event, Kind, Session, with_effects
from offbook.story.story import Story


class Prediction(Struct, frozen=True):
    session: str
    index: int  # of the event that was predicted
    actual: Event
    predicted: Event
    source: Source | None


def predict(
    story: Story, sessions: Iterable[Session], role: str, kind: Kind | None = None
) -> Iterator[Prediction]:
    """Yield one prediction for each say or act row of a role, made from earlier rows only.

    With `kind`, only rows of that kind are predicted, and only that kind is considered.
    """
    role = WORLD if role.casefold() == WORLD else story.role(role)
    need, player = Need(role, kind), story.default_role
    if kind == "act" and all(each.role != role for each in story.built.memory.lexicon.commands):
        cause = f"{role} never acts in the logs that this story learned from"
        raise OffbookError("no-acts", cause, "Leave out --kind act, or choose another role.")
    for session in sessions:
        # The log is the world here, as an engine would be.
        stage = story.stage(SceneState(seed=0, player=None, engine=True), [role])
        known = None
        for index, (event, changes) in enumerate(with_effects(session.events), -1):
            if event and event.role == role and kind in (None, event.kind):
                answer = None if kind == "act" else _recorded_answer(stage, role, known)
                board = stage.boards[role]
                choice = answer or _first_choice(stage.character.decide(board, need), need)
                assert choice.event
                yield Prediction(session.id, index, event, choice.event, choice.source)
            is_typed = event and event.kind == "say" and event.role == player != role
            known = _as_typed(stage, event) if event and is_typed else None
            rows = [event, *changes] if event else changes
            stage.observe(rows, reading=known.reading if known else None)


def _as_typed(stage: Stage, line: Event) -> Recognition | None:
    """Read the player's line as play would. One that play would refuse is read as a log's."""
    try:
        utterance = listening.hear(stage, line.text or "", ())
    except OffbookError:
        return None
    stage.state.conversation.hear(utterance)
    return recognise(stage, line.role or "", utterance)


def _recorded_answer(stage: Stage, role: str, known: Recognition | None) -> Proposal | None:
    answers = recorded_answer(stage, [role], frozenset(), 1, known) if known else ()
    return next((each.propose() for each in answers if each.claim == Claim.EARNED), None)


def _first_choice(decision: Decision, need: Need) -> Proposal:
    """Waiting is no answer here, so if the critics veto everything, the best line stands."""
    only_acts = all(each.event and each.event.verb for each in decision.candidates)
    for proposal in [decision.chosen, *decision.candidates]:
        event = proposal and proposal.event
        is_own = event and event.role == need.role and need.kind in (None, event.kind)
        if not proposal or not event or not is_own or proposal.lack:
            continue
        if event.text or (event.verb and (need.kind or proposal is decision.chosen or only_acts)):
            return proposal
    return Proposal.say(decision.role, SPEECHLESS)
