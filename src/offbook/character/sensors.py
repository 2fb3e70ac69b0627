"""The internal sensors (§6). Each returns a reason to drop the current plan, or None.

They run after each row, with `board.percept` set, and when time passes, without it.
"""

from collections.abc import Callable

from offbook.character.blackboard import Blackboard, Percept
from offbook.character.critics import unlikeliness
from offbook.events import Event

Sensor = Callable[[Blackboard], str | None]


def broken_expectation(board: Blackboard) -> str | None:
    """The event is of the expected kind, but is not the plan's next one."""
    percept, planned = board.percept, _planned(board)
    if not percept or not planned or percept.failure or planned.kind != percept.event.kind:
        return None
    event = percept.event
    if event.command != planned.command:
        return f"expected {_describe(planned)}, but got {_describe(event)}"
    if event.role == board.role:
        return "said another line than planned" if event.text != planned.text else None
    return _surprising_effects(board, percept)


def expired_expectation(board: Blackboard) -> str | None:
    since = board.mind.waiting_since
    if since is not None and board.scene.time - since >= board.patience:
        return f"nothing has happened for {board.scene.time - since:g} seconds"
    return None


def failed_action_execution(board: Blackboard) -> str | None:
    """The character's own act failed, changed nothing, or changed things in another way."""
    percept, planned = board.percept, _planned(board)
    if not percept or percept.event.role != board.role:
        return None
    if percept.failure:
        return f"{percept.event} failed: {percept.failure}"
    if planned and planned.command == percept.event.command:
        return _surprising_effects(board, percept)
    return None


def interruption(board: Blackboard) -> str | None:
    """An act came where a line was expected, a line where an act was, or either after the end."""
    percept, planned = board.percept, _planned(board)
    if not percept or percept.planned is None or (planned and planned.kind == percept.event.kind):
        return None
    expected = _describe(planned) if planned else "the end"
    return f"expected {expected}, but got {_describe(percept.event)}"


def unlikely_next_action(board: Blackboard) -> str | None:
    """The act that the character plans next completes a trigram that the database lacks."""
    step = board.step
    event = None if step is None else board.recall.traces.event(step)
    return unlikeliness(event, board) if event and event.role == board.role else None


# The first four judge what was just seen; the last judges the plan once it has moved on.
SENSORS = (broken_expectation, expired_expectation, failed_action_execution, interruption)
LOOKAHEAD = (unlikely_next_action,)


def _planned(board: Blackboard) -> Event | None:
    step = board.percept.planned if board.percept else None
    return None if step is None else board.recall.traces.event(step)


def _describe(event: Event) -> str:
    return str(event) if event.kind == "act" else f"a line from {event.role}"


def _surprising_effects(board: Blackboard, percept: Percept) -> str | None:
    action = None if percept.planned is None else board.recall.traces.action(percept.planned)
    if not action or not action.effects or not board.knows_state:
        return None
    if not percept.effects:
        return f"{percept.event} changed nothing"
    expected = {effect[:2]: effect.value for effect in action.effects}
    for effect in percept.effects:
        if expected.get(effect[:2], effect.value) != effect.value:
            return f"{percept.event} gave {effect}, not {expected[effect[:2]] or 'nothing'}"
    return None
