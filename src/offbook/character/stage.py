"""Where characters meet: it shows each row to all, gives the floor, and carries out moves."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from offbook.character.blackboard import Blackboard, Mind, Percept, SceneState
from offbook.character.character import Character
from offbook.character.decisions import Decision
from offbook.events import WORLD, Event, Signal, with_effects
from offbook.facts.evaluate import is_true
from offbook.facts.store import STORY
from offbook.lore.play import Village
from offbook.memory.recall import Recall
from offbook.memory.retrieval import Need
from offbook.norms.lexicon import Action, effects_of
from offbook.norms.typicality import Judge
from offbook.rules.understander import Understander
from offbook.rules.understanding import Understanding
from offbook.world.base import ENDED, Refusal, World

OFF_SCRIPT = "off_script"
SPEECHLESS = "…"  # said when an answer is due and nothing else may be said or done


class Stage:
    def __init__(
        self,
        state: SceneState,
        roles: Iterable[str],
        character: Character,
        recall: Recall,
        understander: Understander,
        judge: Judge | None,
        village: Village | None,
        world: World,
        patience: float,
    ) -> None:
        self.state = state
        self.character = character
        self.recall = recall
        self.understander = understander
        self.judge = judge
        self.village = village
        self.signals: list[Signal] = []  # raised since the last turn
        self.world = world
        self._shared: dict[str, Any] = {}
        self.boards = {
            role: Blackboard(
                role,
                state.minds.setdefault(role, Mind()),
                state,
                recall,
                world,
                patience,
                self._shared,
            )
            for role in roles
        }

    def observe(self, rows: Iterable[Event]) -> None:
        """The external sensors: put rows on the blackboard, and show each to every character."""
        state = self.state
        self._shared.clear()
        for event, changes in with_effects(rows):
            if keeper := self.recall.keeper:
                acts = self.understander.evidence(event.text) if event and event.text else ()
                keeper.follow(state.thread, state.facts, event, changes, not state.last, acts)
            for row in (event, *changes) if event else changes:
                state.log.append(row)
                state.facts.observe(row)
            state.has_state |= bool(changes)
            if not event:
                continue
            state.last = event
            effects = effects_of(event, changes) if event.kind == "act" else ()
            if event.kind == "act":
                state.history.add_act(event.command, effects)
            else:
                state.history.add_utterance(event)
            self._watch(event)
            for board in self.boards.values():
                self.character.observe(board, Percept(event, effects))
        if is_true(state.facts.get(STORY, ENDED)):
            self.end()

    def end(self) -> None:
        if not self.state.ended:
            self.state.ended = True
            self._watch(None)

    def hear(self, line: Event) -> Understanding:
        """Observe the player's line, with its discourse acts in the facts. It may be refused."""
        state = self.state
        heard = self.understander.understand(line.text or "", state.rules, state.facts)
        self.happen([line])
        return heard

    def happen(self, rows: Iterable[Event], generated: bool = False) -> None:
        """Observe rows that happen now."""
        time = self.state.time
        self.observe([replace(row, time=time, generated=generated) for row in rows])

    def perform(
        self, act: Event, recorded: Action | None = None, values: Sequence[Event] = ()
    ) -> str:
        """Carry out a resolved act in the story's world, and return any narration."""
        outcome = self.world.perform(act, self.state.facts, recorded)
        given = {(row.id, row.variable) for row in values}
        rows = [row for row in outcome.rows if (row.id, row.variable) not in given]
        self.happen([act, *values, *rows], generated=act.role != self.state.player)
        if outcome.ends:
            self.end()
        return outcome.note

    def fail(self, act: Event, reason: str) -> None:
        """Tell a character that its act did not happen."""
        if board := self.boards.get(act.role or ""):
            self.character.observe(board, Percept(act, failure=reason))

    def offer_floor(self, why: list[Decision]) -> Decision | None:
        """Let each character that is not already waiting decide, until one moves."""
        last = self.state.last
        likely = self.recall.turns.followers(last)
        order = [*([last.to] if last and last.to else []), *likely, *self.boards]
        for role in dict.fromkeys(order):
            board = self.boards.get(role)
            if board and board.mind.waiting_since is None:
                decision = self._decide(board, Need(), why)
                if decision.move:
                    return decision
        return None

    def press(self, roles: Iterable[str], why: list[Decision]) -> Decision | None:
        """Require a move of the first of these characters that has one."""
        for role in roles:
            decision = self._decide(self.boards[role], Need(role), why)
            if decision.move:
                return decision
        return None

    def expired(self) -> list[str]:
        """Run the sensors as time passes, and return the characters that raised an alarm."""
        return [role for role, board in self.boards.items() if self.character.sense(board)]

    def partners(self, role: str) -> list[str]:
        """Return the characters by how much they have to do with a role, the closest first."""
        people = [other for other in self.boards if other not in (WORLD, role)]
        if village := self.village:
            here = village.present(self.state.facts, self.state.talk)
            people = [other for other in people if other in here or other not in village.lore.cast]
        return sorted(people, key=lambda other: -self.recall.turns.exchanges(role, other))

    def awaited(self) -> list[str]:
        """Return whom the characters wait for, the most awaited first. "" is the end."""
        roles = (board.mind.awaits for board in self.boards.values())
        return [role for role, _ in Counter(roles).most_common() if role is not None]

    def enact(self, decision: Decision) -> None:
        """The actuator: carry out a character's move, or hand an act to the engine."""
        state, move, chosen = self.state, decision.move, decision.chosen
        if not move or not chosen:
            return
        if state.reserved is not None:
            drawn = (row.session for row in (chosen.plan, chosen.source) if row)
            state.reserved.update(dict.fromkeys(drawn, decision.role))
        if move.kind == "say":
            if self.village and state.answer and move.line_id == state.answer.id:
                self.village.commit(state.facts, state.talk, state.answer)
            state.answer = None
            self.happen([move], generated=True)
            return
        resolved = self.world.resolve(move, state.facts)
        if state.engine:
            known = not isinstance(resolved, Refusal) and resolved.id in state.facts.things
            state.pending = resolved if known and isinstance(resolved, Event) else move
        elif isinstance(resolved, Refusal):
            self.fail(move, resolved.reason)
        else:
            step = self.boards[decision.role].step
            planned = None if step is None else self.recall.traces.action(step)
            self.perform(resolved, chosen.action or planned)

    def _watch(self, event: Event | None) -> None:
        """Keep the scene's score. None is the end. Going off script is a fact and a signal."""
        state, judge = self.state, self.judge
        if not judge or state.player is None:
            return
        if event:
            judge.observe(state.watch, event)
        else:
            judge.end(state.watch)
        verdict = judge.verdict(state.watch)
        if verdict.off_script and not state.facts.get(STORY, OFF_SCRIPT):
            self.signals.append(Signal(OFF_SCRIPT, tuple(each.text for each in verdict.reasons)))
        state.facts.set(STORY, OFF_SCRIPT, "true" if verdict.off_script else "")

    def _decide(self, board: Blackboard, need: Need, why: list[Decision]) -> Decision:
        decision = self.character.decide(board, need)
        if decision.attempts:
            why.append(decision)
        return decision
