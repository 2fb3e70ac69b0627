"""Where characters meet: it shows each row to all, gives the floor, and carries out moves."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any

from msgspec.structs import replace

from offbook.character.blackboard import PUZZLED, Blackboard, Mind, Percept, SceneState, forecast_of
from offbook.character.company import Company
from offbook.character.decisions import Decision
from offbook.character.errands import further_errand
from offbook.character.goals import Goal
from offbook.collective.retrieval import Need
from offbook.drama.memory import StoryMemory
from offbook.drama.progress import Stimulus
from offbook.drama.promptbook import PromptBook
from offbook.drama.script import ASK_AGAIN, DID, OFF_SCRIPT
from offbook.events import WORLD, Event, Signal, with_effects
from offbook.facts.arithmetic import is_true
from offbook.facts.store import STORY, FactStore
from offbook.learned.typed import FAMILIAR
from offbook.lore.talk import Answer
from offbook.moves.reading import Reading
from offbook.moves.thread import Thread
from offbook.norms.lexicon import Action, effects_of
from offbook.world.base import ENDED, Refusal

SPEECHLESS = "…"  # said when an answer is due and nothing else may be said or done


class Stage:
    """The log names characters. Recorded play and the world know only the parts that they play."""

    def __init__(
        self, state: SceneState, people: Sequence[str], company: Company, book: PromptBook
    ) -> None:
        self.state = state
        self.company = company
        self.book = book
        self.character, self.recall, self.world = company.character, company.recall, company.world
        self.signals: list[Signal] = []  # raised since the last turn
        # Acts that the script has yet to hear of. None is going off it.
        self.news: list[Event | None] = []
        self.testimony: list[Stimulus] = []  # and the same, of what a character has just been asked
        self._shared: dict[str, Any] = {}
        self._people = [who for who in people if who != WORLD]
        self.boards = {
            part: self._board(part, state.minds.setdefault(part, Mind()))
            for part in map(self.part, people)
        }

    def start_over(self) -> None:
        """Forget a call that failed, whose changes to the state have been taken back."""
        self.signals, self.news, self.testimony = [], [], []
        self._shared.clear()
        for part, board in self.boards.items():
            board.mind, board.percept, board.need = self.state.minds[part], None, Need()

    def part(self, who: str) -> str:
        """Return a character's role if recorded play or the world has it, or else the character."""
        role = self.book.cast.role(who)
        return role if role != who and role in self.company.parts else who

    def who(self, part: str) -> str:
        """Return who has a part now: of those who share it, whom the player last talked with."""
        if not (members := self.book.cast.shared.get(part)):
            return part
        here = [who for who in (self.state.progress.floor, *self.present()) if who in members]
        return (here or members)[0]

    def board_of(self, who: str) -> Blackboard:
        """Return a view for judging one character's written line, which nobody requires of it."""
        return self._board(who, self.state.minds.get(self.part(who)) or Mind())

    def nearby(self) -> list[str]:
        return self.company.discretion.nearby(self._people, self.state.facts, self.state.talk)

    def present(self) -> list[str]:
        """Return the characters who can hear the player."""
        memory = StoryMemory(self.state.facts)
        return [who for who in self.nearby() if not memory.is_away(who)]

    def observe(
        self, rows: Iterable[Event], is_scripted: bool = False, reading: Reading | None = None
    ) -> None:
        """The external sensors: put rows on the blackboard, and show each to every character.

        A scripted line is the author's: it breaks no norm, and asks for nothing that it names.
        A typed line comes alone, with the `reading` that was made of it as it was heard.
        """
        state = self.state
        for logged, changes in with_effects(rows):
            if event := logged and self._as_parts(logged):
                self._follow(event, changes, is_scripted, reading)
            elif state.last:
                state.thread.add_state(changes)
            if event or changes:
                self._shared.clear()
            for row in (logged, *changes) if logged else changes:
                state.log.append(row)
                state.facts.observe(row)
            state.has_state |= bool(changes)
            if not event:
                continue
            state.last = event
            effects = effects_of(event, changes) if event.kind == "act" else ()
            if event.kind == "act":
                state.history.add_act(event.command, effects)
                self.news += [logged] if DID in self.book.stimuli else []
            else:
                state.history.add_utterance(event)
            for board in self.boards.values():
                self.character.observe(board, Percept(event, effects))
        if is_true(state.facts.get(STORY, ENDED)) and not is_scripted:
            self.end()

    def end(self) -> None:
        if not self.state.ended:
            self.state.ended = True
            self._watch(None)

    def happen(
        self,
        rows: Iterable[Event],
        generated: bool = False,
        is_scripted: bool = False,
        reading: Reading | None = None,
    ) -> None:
        """Observe rows that happen now."""
        timed = [replace(row, time=self.state.time, generated=generated) for row in rows]
        self.observe(timed, is_scripted, reading)

    def say(self, line: Event, is_scripted: bool) -> None:
        """Have a line said that the story chose. All who hear a secret in it now know it."""
        state = self.state
        for secret in self.company.discretion.secrets.named_in(line.text or ""):
            StoryMemory(state.facts).tell(secret, [state.talk.player, *self.present()])
        if line.role not in (state.player, WORLD) and line.to in (None, state.player):
            state.conversation.name(self.company.hearer.things_in(line.text or ""))
        if line.role == WORLD and is_scripted:  # a stage direction, which characters do not hear
            state.log.append(replace(line, time=state.time, generated=True))
        else:
            self.happen([line], line.role != state.player, is_scripted)

    def speak(self, line: Event, answer: Answer | None = None) -> None:
        """Have a character answer the player with a line that is in no script or log."""
        state, lore = self.state, self.company.lore
        if answer and lore:
            lore.commit(state.facts, state.talk, answer, {*self._people} - {*self.present()})
            if answer.is_repeat and lore.has_testimony:
                self.testimony.append((ASK_AGAIN, (lore.claims.name(lore.number_of(answer)),)))
            state.conversation.tell(lore.sentence_of(answer).id, answer.speaker)
        self.say(line, is_scripted=True)
        state.progress.floor = line.role or ""

    @contextmanager
    def recorded_play(self, is_heard: bool) -> Iterator[None]:
        """Within this, characters draw on recorded play only if `is_heard`."""
        self._shared[PUZZLED] = not is_heard
        try:
            yield
        finally:
            del self._shared[PUZZLED]

    def hold(self) -> None:
        """Have every character wait, as if it had just decided to."""
        for board in self.boards.values():
            board.mind.waiting_since = self.state.time

    def perform(
        self, act: Event, recorded: Action | None = None, values: Sequence[Event] = ()
    ) -> str:
        """Carry out a resolved act in the story's world, and return any narration."""
        outcome = self.world.perform(act, self.state.facts, recorded)
        given = {(row.id, row.variable) for row in values}
        rows = [row for row in outcome.rows if (row.id, row.variable) not in given]
        done = replace(act, role=self.who(act.role or "")) if self.book.cast.shared else act
        self.happen([done, *values, *rows], generated=act.role != self.state.player)
        if outcome.ends:
            self.end()
        return outcome.note

    def fail(self, act: Event, reason: str) -> None:
        """Tell a character that its act did not happen."""
        if board := self.boards.get(self.part(act.role or "")):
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

    def hurry(self, moves: int, why: list[Decision]) -> Decision | None:
        """Return an errand's next step, if the moves that a turn has left would only just do."""
        board = next(iter(self.boards.values()), None)
        errands = board.ledger.open if board and self.character.duties else []
        steps = sum(step.role != WORLD for each in errands for step in each.steps)
        return self.chase(why, [further_errand]) if steps >= moves else None

    def chase(self, why: list[Decision], duties: Sequence[Goal] = ()) -> Decision | None:
        """Return a move for an errand that would be left undone."""
        boards = [
            self.boards[part] for part in map(self.part, self.present()) if part in self.boards
        ]
        if not self.character.duties or not boards or not boards[0].ledger.open:
            return None
        for duty, board in product(duties or self.character.duties, boards):
            if (decision := self._decide(board, Need(), why, duty)).move:
                return decision
        return None

    def expired(self) -> list[str]:
        """Run the sensors as time passes, and return the characters that raised an alarm."""
        return [role for role, board in self.boards.items() if self.character.sense(board)]

    def partners(self, role: str) -> list[str]:
        """Return the characters by how much they have to do with a role, the closest first."""
        people = [part for part in dict.fromkeys(map(self.part, self.present())) if part != role]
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
        if chosen.takes_up:
            state.thread.take_up(chosen.takes_up)
        if chosen.gives_up:
            chosen.gives_up.status = "refused"
        if state.reserved is not None:
            drawn = (row.session for row in (chosen.plan, chosen.source) if row)
            state.reserved.update(dict.fromkeys(drawn, decision.role))
        step = self.boards[decision.role].step if move.kind == "act" else None
        planned = None if step is None else self.recall.traces.action(step)
        is_excuse = bool(chosen.gives_up)
        self.carry_out(
            replace(move, role=self.who(decision.role)), is_excuse, chosen.action or planned
        )

    def carry_out(self, move: Event, is_scripted: bool, recorded: Action | None = None) -> None:
        state = self.state
        if move.kind == "say":
            self.say(move, is_scripted)
            return
        act = self._as_parts(move)
        if act is not move:
            state.progress.floor = move.role or ""
        resolved = self.world.resolve(act, state.facts)
        if state.engine:
            known = not isinstance(resolved, Refusal) and resolved.id in state.facts.things
            wanted = resolved if known and isinstance(resolved, Event) else act
            state.pending = replace(wanted, role=move.role)
        elif isinstance(resolved, Refusal):
            self.fail(act, resolved.reason)
        else:
            self.perform(resolved, recorded)

    def _board(self, role: str, mind: Mind) -> Blackboard:
        patience = self.company.patience
        return Blackboard(role, mind, self.state, self.recall, self.world, patience, self._shared)

    def _as_parts(self, event: Event) -> Event:
        if not self.book.cast.shared:
            return event
        role, to = (who and self.part(who) for who in (event.role, event.to))
        return event if (role, to) == (event.role, event.to) else replace(event, role=role, to=to)

    def _follow(
        self, event: Event, changes: Sequence[Event], is_scripted: bool, reading: Reading | None
    ) -> None:
        """Keep the thread and the score, if the story has learned from play."""
        state, thread, follower = self.state, self.state.thread, self.recall.follower
        if not follower:
            return
        if event.kind == "say" and not reading:
            read = self._as_written if is_scripted else follower.read
            reading = read(thread, state.facts, event.role or "", event.text or "")
        if not is_scripted:
            self._watch(event, reading)
        if reading and reading.is_aside:
            thread.add_state(changes)
        elif reading and is_scripted:
            thread.follow(event, changes, reading._replace(things=[], corrects=False))
        else:
            thread.follow(event, changes, reading)

    def _as_written(self, thread: Thread, facts: FactStore, role: str, text: str) -> Reading:
        """Read an author's line. A reply to a move stands for the line that the forecast had."""
        follower = self.recall.follower
        assert follower
        bound = follower.bind(thread, facts, role, follower.reader.binder.names.hear(text))
        reading = follower.reader.interpret(role, bound, thread.prompt)
        if follower.reader.familiarity(role, bound, None)[0] >= FAMILIAR:
            return reading
        is_reply = bool(thread.recent) and thread.recent[-1].role == self.state.player != role
        forecast = forecast_of(self.state, follower, self._shared) if is_reply else None
        if not forecast or not (move := follower.likeliest_line(forecast, role)):
            return reading._replace(is_aside=True)
        # It may be a mere deflection, so it cannot stand for agreeing to an errand's terms.
        agrees = self.recall.policy and self.recall.policy.customs.terms.get(move.general) is False
        return reading._replace(move=move, wording=[], topic=[], is_aside=bool(agrees))

    def _watch(self, event: Event | None, reading: Reading | None = None) -> None:
        """Keep the scene's score. None is the end. Going off script is a fact and a signal."""
        state, norms = self.state, self.company.norms
        if not norms or state.player is None:
            return
        odds = forecast_of(state, norms.follower, self._shared).odds
        norms.observe(state.watch, event, reading, odds)
        is_off = norms.typicality(state.watch) < norms.threshold
        if is_off and not state.facts.get(STORY, OFF_SCRIPT):
            reasons = norms.verdict(state.watch).reasons
            self.signals.append(Signal(OFF_SCRIPT, tuple(each.text for each in reasons)))
            self.news.append(None)
        state.facts.set(STORY, OFF_SCRIPT, "true" if is_off else "")

    def _decide(
        self, board: Blackboard, need: Need, why: list[Decision], duty: Goal | None = None
    ) -> Decision:
        decision = self.character.decide(board, need, duty)
        if decision.attempts:
            why.append(decision)
        return decision
