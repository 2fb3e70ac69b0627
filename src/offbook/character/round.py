"""One call of a scene: the answer to the player, then the script, then whoever else would move."""

from collections.abc import Iterator, Sequence

from offbook.character.contest import REACT, UNWRITTEN, Candidate, Outcome
from offbook.character.performer import Performer
from offbook.character.sources import reactions
from offbook.character.sources.asking_back import AskingBack
from offbook.character.sources.spoken import Spoken
from offbook.character.stage import Stage
from offbook.drama.progress import Stimulus
from offbook.drama.reactions import Offer
from offbook.drama.script import DID, OFF_SCRIPT
from offbook.facts.arithmetic import is_true
from offbook.facts.store import STORY
from offbook.world.base import ENDED

MAX_MOVES = 12  # unwritten ones in one call; characters go on at the next


class Round(Performer):
    """Call one of `answer`, `fall_silent` and `bark` if there is cause, and then `play_on`."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._state = stage.state
        self._has_spoken = self._has_moved = False

    def answer(self, candidates: Sequence[Candidate]) -> Outcome:
        """Hold the contest for the answer to the player. Nobody answers while an act is pending."""
        if self._state.pending:
            return Outcome([], [], [])
        outcome = self.settle(candidates)
        winners = [winner for winner, _ in outcome.winners]
        if all(each.key != REACT and each.source != "choose" for each in winners):
            self.director.pass_turn()
        while self.stage.testimony and not self.is_stopped:
            offers = self.director.notice(self.stage.testimony.pop(0))
            for _, said in self.settle(reactions.candidates(self, offers)).winners:
                self.finish(self.stage.book.reaction_of(said.cue.node) if said.cue else None)
        self._has_moved = is_moving = any(each.key == UNWRITTEN for each in winners)
        is_spoken = any(isinstance(each, Spoken | AskingBack) for each in winners)
        # Recorded play has lost, so it must not give its own answer after the winner's.
        self._has_spoken = not is_moving and (is_spoken or self.has_written)
        return outcome

    def fall_silent(self) -> None:
        """Let the script answer a silence, if the player's turn has run out."""
        director = self.director
        if self._state.pending or not director.is_silent(self.stage.company.patience):
            return
        if not self._react(director.silence()):
            director.pass_turn()

    def bark(self, happening: Stimulus, to: str | None = None) -> None:
        if not self.is_stopped:
            self._react(self.director.notice(happening, to))

    def play_on(self, due: Sequence[str] = ()) -> None:
        """Play until all wait. One of `due` must move, unless the script has."""
        stage = self.stage
        for left in range(MAX_MOVES - self._has_moved, 0, -1):
            self._play_script()
            if self.is_stopped:
                break
            if self._is_players_turn():
                stage.hold()
                decision = None if self.director.stack.pause else stage.chase(self.why)
            else:
                decision = None if due else stage.hurry(left, self.why)
                decision = decision or self.unwritten(() if self.has_written else due)
                decision = decision or stage.chase(self.why)
            if not decision:
                break
            due = ()
            stage.enact(decision)
        else:
            self._play_script()
        self._close()

    def _react(self, offers: Sequence[Offer]) -> bool:
        return bool(offers and self.settle(reactions.candidates(self, offers)).winners)

    def _play_script(self) -> None:
        lore = self.stage.company.lore
        while not self.is_stopped:
            if cue := self.director.next_cue():
                self.play(cue)
            elif self.director.owes_answer:
                is_answered = self._react(self.director.next_thing())
                if not is_answered and not self._state.progress.unanswered:
                    self.director.pass_turn()
            elif lore and lore.settle(self._state.facts, self._state.talk):
                continue
            elif happening := next(self._happenings(), None):
                self.bark(happening)
            else:
                break
        if is_true(self._state.facts.get(STORY, ENDED)):
            self.stage.end()

    def _happenings(self) -> Iterator[Stimulus]:
        news = self.stage.news
        while news and self.director.steps_left:
            act = news.pop(0)
            if act is None:
                yield OFF_SCRIPT, ()
            else:
                yield DID, tuple(part for part in act.command if part)

    def _is_players_turn(self) -> bool:
        """Whether recorded play would only talk over lore's answer or the script's."""
        last = self._state.last
        is_wordless = bool(last and last.kind == "say" and last.role == self._state.player)
        is_waiting = is_wordless or bool(self.director.stack.pause)
        return self._has_spoken or (self.has_written and is_waiting)

    def _close(self) -> None:
        stage, director = self.stage, self.director
        director.close()
        stage.news.clear()
        stage.testimony.clear()
        # Whoever leaves a question open is the one whom the player answers.
        talk, floor = self._state.conversation, self._state.progress.floor
        if talk.addressee and self.has_written and director.stack.pause and self._has_asked():
            talk.addressee = floor
        if stage.book.beats:
            rules = stage.company.hearer.understander
            beat = director.stack.beat.id if director.stack.beat else None
            beat = beat if beat in rules.book.beats else None
            if beat != self._state.rules.beat:
                rules.switch(self._state.rules, beat)

    def _has_asked(self) -> bool:
        last = self._state.last
        return bool(last and last.role != self._state.player and "?" in (last.text or ""))
