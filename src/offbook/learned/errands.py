"""The ledger of errands: how far each request has come, read off the thread."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from offbook.moves.move import Move
from offbook.moves.thread import Mention, Thread

PATIENCE = 40  # moves after which an errand that nobody has furthered is let go

Status = Literal["asked", "accepted", "under way", "delivered", "cancelled"]
Routines = Mapping[str, Sequence[Move]]


class Errand(NamedTuple):
    request: Mention
    status: Status
    steps: Sequence[Move]  # that are still to come
    is_held: bool = False  # until the asker has met some terms, such as a price

    @property
    def thing(self) -> str:
        return self.request.thing

    @property
    def is_waiting(self) -> bool:
        return self.status in ("asked", "accepted")

    def __str__(self) -> str:
        return f"{self.thing}: {self.status}"


class Ledger:
    """A scene's errands, the oldest first."""

    def __init__(self, thread: Thread, routines: Routines, terms: Mapping[str, bool] = {}) -> None:
        self._thread = thread
        self.errands = [
            _errand(each, routines[each.thing], thread, terms)
            for each in thread.mentions
            if each.status != "mention" and each.thing in routines
        ]
        self.open = [each for each in self.errands if each.steps]

    def stages(self, move: Move) -> tuple[bool, bool, bool]:
        """Return which of a `Timing`'s stages a move would come at."""
        own = [each for each in self.open if move.thing in ("", each.thing)]
        if move.verb:
            is_next = any(each.steps[0].choice == move.choice for each in self.open)
            return is_next and any(each.is_waiting for each in own), is_next, False
        last = self._thread.acts[-1].thing if self._thread.acts else ""
        is_delivered = move.thing in ("", last) and any(
            each.thing == last and each.status == "delivered" for each in self.errands
        )
        return any(each.is_waiting for each in own), bool(own), is_delivered

    def owes(self, move: Move) -> bool:
        """Whether a move is an errand's next step, or a first word to somebody else's request."""
        for errand in self.open:
            request = errand.request
            if move.verb and move.choice == errand.steps[0].choice and not errand.is_held:
                return True
            is_answer = request.is_answered or request.role != move.role
            is_haggling = errand.is_held and errand.status == "accepted"
            if move.kind and move.thing == errand.thing and is_answer and not is_haggling:
                return move.general not in request.done
        return False

    def latest(self, thing: str) -> Errand | None:
        own = [each for each in self.errands if thing in ("", each.thing)]
        return max(own, key=lambda each: each.request.last, default=None)


def timed_as(move: Move) -> str:
    """Return the name under which a move's timing holds for every thing that has a routine."""
    return f"{move.general} *"


def _errand(
    request: Mention, routine: Sequence[Move], thread: Thread, terms: Mapping[str, bool]
) -> Errand:
    done = 0
    for number, step in enumerate(routine, 1):
        is_own = step.thing == request.thing
        if (
            step.general in request.done
            if is_own
            else thread.last_at.get(step.name, 0) > request.at
        ):
            done = number
    if done == len(routine):
        return Errand(request, "delivered", ())
    if request.status == "refused" or thread.moves - request.last > PATIENCE:
        return Errand(request, "cancelled", ())
    # Whoever only names their own next act, as in "shall I close the order?", has no errand yet.
    is_accepted = request.is_answered and request.role != routine[0].role
    # If two things were asked for at once, the terms that were met were the other's.
    others = (x for x in thread.mentions if x.at == request.at and x.acts and x is not request)
    is_accepted &= not terms or all(each.last < request.last for each in others)
    status: Status = "under way" if done else "accepted" if is_accepted else "asked"
    # Where players set terms, work begins only after a line with which they went ahead.
    answers = (x.general for x in reversed(thread.recent) if x.kind and x.role != request.role)
    is_held = bool(terms) and not done and (status == "asked" or terms.get(next(answers, ""), True))
    return Errand(request, status, routine[done:], is_held)
