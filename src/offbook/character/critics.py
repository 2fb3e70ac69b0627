"""The critics (§7.2). Each returns its reason to veto a proposal, or None."""

from collections.abc import Callable

from offbook.character.blackboard import Blackboard
from offbook.character.decisions import Proposal
from offbook.events import Event
from offbook.world.base import Refusal

Critic = Callable[[Proposal, Blackboard], str | None]


def required_role(proposal: Proposal, board: Blackboard) -> str | None:
    """The goal needs this character to move, and the plan would have it wait."""
    need, event = board.need, proposal.event
    if need.role and (not event or event.role != need.role):
        return f"{need.role} must move next"
    if need.kind and event and event.kind != need.kind:
        return f"the next move must be of the kind {need.kind}"
    if event and event.role == board.role and event.kind == "say" and event.text is None:
        return f"{board.role} has no line that may be said"
    return None


def history_mismatch(proposal: Proposal, board: Blackboard) -> str | None:
    """The acts since the last dialogue are not those that lead up to the plan."""
    traces = board.recall.traces
    step = traces.step(proposal.plan) if proposal.plan and proposal.aligned else None
    if step is None:
        return None
    recorded = traces.acts_before(step, proposal.aligned)
    if recorded == board.scene.history.acts[-proposal.aligned :]:
        return None
    return f"it followed {', '.join(map(str, recorded)) or 'no act'}"


def unlikely_next_action(proposal: Proposal, board: Blackboard) -> str | None:
    """Few players did this recorded act after the role's last two."""
    return unlikeliness(proposal.event, board) if proposal.event and proposal.plan else None


def unmet_precondition(proposal: Proposal, board: Blackboard) -> str | None:
    """The act is impossible in the world as the character believes it to be."""
    event = proposal.event
    if not event or event.kind != "act":
        return None
    if event.command in board.mind.failed:
        return "it has just failed"
    if not board.knows_state:
        return None
    resolved = board.world.resolve(event, board.facts)
    return resolved.reason if isinstance(resolved, Refusal) else None


CRITICS = (required_role, history_mismatch, unlikely_next_action, unmet_precondition)


def unlikeliness(event: Event, board: Blackboard) -> str | None:
    """Return why an act is unlikely next, or None if it is not, or is no act."""
    previous = board.scene.history.by_role.get(event.role or "", [])
    if event.kind != "act" or board.recall.trigrams.likelihood(event.command, previous):
        return None
    after = " then ".join(" ".join(command[1:3]).strip() for command in previous)
    return f"at most 1% of players did this {f'after {after}' if after else 'first'}"
