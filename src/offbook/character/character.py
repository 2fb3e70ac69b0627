"""One character's loop (§3): sense, propose, criticise, choose."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from offbook.character.blackboard import PUZZLED, Alarm, Blackboard, Percept
from offbook.character.critics import CRITICS, Critic
from offbook.character.decisions import Attempt, Decision, Proposal, Veto
from offbook.character.goals import GOALS, Goal
from offbook.character.ranked import voiced
from offbook.character.sensors import LOOKAHEAD, SENSORS, Sensor
from offbook.collective.retrieval import Need

Proposer = Callable[[Blackboard], Iterable[Proposal] | None]

_OURS = frozenset(sensor.__name__ for sensor in (*SENSORS, *LOOKAHEAD))


@dataclass(frozen=True)
class Character:
    """How characters think. All that one remembers is on the blackboard that it is given."""

    sensors: tuple[Sensor, ...] = SENSORS
    proposers: tuple[Proposer, ...] = ()  # asked before the goals
    critics: tuple[Critic, ...] = CRITICS
    goals: tuple[Goal, ...] = GOALS
    duties: tuple[Goal, ...] = ()  # pursued when nobody else would move

    def observe(self, board: Blackboard, percept: Percept) -> None:
        """Take in a row, and move along the plan if the row is what it had next."""
        mind, step = board.mind, board.step
        mind.waiting_since = mind.awaits = None
        mind.failed = [*mind.failed, percept.event.command] if percept.failure else []
        board.percept = percept._replace(planned=step)
        self.sense(board)
        board.percept = None
        if mind.plan and step is not None and not percept.failure:
            mind.plan = mind.plan._replace(index=mind.plan.index + 1)
            _raise_alarms(LOOKAHEAD, board)

    def sense(self, board: Blackboard) -> bool:
        """Run the sensors, and return whether any called for a new plan."""
        return _raise_alarms(self.sensors, board)

    def decide(self, board: Blackboard, need: Need, duty: Goal | None = None) -> Decision:
        """Adopt the best candidate that no critic vetoes, from the first goal that has one."""
        board.need = need
        attempts, chosen = [], None
        pools = ((_name(duty), *pool) for pool in duty(board)) if duty else self._pools(board)
        for goal, where, candidates in pools:
            chosen, vetoes = self._first_survivor(candidates, board)
            attempts.append(Attempt(goal, where, candidates, vetoes))
            if chosen:
                break
        mind = board.mind
        decision = Decision(board.role, mind.alarms, attempts, chosen)
        if duty and not chosen:
            return decision
        mind.alarms = []
        mind.plan = chosen.plan if chosen else None
        mind.awaits = chosen.awaited if chosen else None
        if not decision.move and mind.waiting_since is None:
            mind.waiting_since = board.scene.time
        return decision

    def first_thought(self, board: Blackboard, need: Need) -> Proposal | None:
        """Return the first candidate, before any critic has seen it, without adopting it."""
        board.need = need
        return next((voiced(pool[0], board) for _, _, pool in self._pools(board) if pool), None)

    def criticise(self, candidate: Proposal, board: Blackboard) -> Veto | None:
        """Return the first critic's veto, if any has one."""
        for critic in self.critics:
            if reason := critic(candidate, board):
                return Veto(candidate, _name(critic), reason)
        return None

    def _pools(self, board: Blackboard) -> Iterator[tuple[str, str, list[Proposal]]]:
        for proposer in self.proposers:
            if candidates := sorted(proposer(board) or (), key=lambda each: -each.score):
                yield _name(proposer), "", candidates
        for goal in () if board.shared.get(PUZZLED) else self.goals:
            for where, candidates in goal(board):
                yield _name(goal), where, candidates

    def _first_survivor(
        self, candidates: list[Proposal], board: Blackboard
    ) -> tuple[Proposal | None, list[Veto]]:
        vetoes: list[Veto] = []
        for rank, outline in enumerate(candidates):
            candidates[rank] = candidate = voiced(outline, board)
            if not (veto := self.criticise(candidate, board)):
                return candidate, vetoes
            vetoes.append(veto)
        return None, vetoes


def _raise_alarms(sensors: Iterable[Sensor], board: Blackboard) -> bool:
    raised = {_name(sensor): reason for sensor in sensors if (reason := sensor(board))}
    if raised:
        mind = board.mind
        mind.alarms = [alarm for alarm in mind.alarms if alarm.sensor not in raised]
        mind.alarms += [Alarm(*each) for each in raised.items()]
        mind.plan = None
        # The default method follows no recorded plan: all that it has under way is its errands.
        if board.recall.policy and not _OURS.issuperset(raised):
            board.scene.thread.drop_errands()
            board.shared.pop("ledger", None)
    return bool(raised)


def _name(part: object) -> str:
    return getattr(part, "__name__", type(part).__name__)
