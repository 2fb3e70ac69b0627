"""One call of a scene, as its script sees it: what happened, what answers it, what comes next."""

from collections.abc import Iterable, Sequence

from offbook.drama import reactions
from offbook.drama.prompter import Prompter
from offbook.drama.reactions import PAUSE, Offer, Stimulus
from offbook.drama.script import ANYTHING, SILENCE, Reaction, stimulus
from offbook.facts.evaluate import apply
from offbook.rules.book import REFER_TO
from offbook.rules.understanding import Act

_STIMULUS = stimulus("")


class Director(Prompter):
    """Tell it what happened, `take` one of the offers or `pass_turn`, then play each cue."""

    topics: Sequence[str] = ()  # raised by the player in this call

    @property
    def whereabouts(self) -> str:
        """Name the beat or reaction that is playing."""
        stack = self.progress.stack
        routine = self.book.nodes[stack[-1].routine] if stack else None
        return routine.heading if isinstance(routine, Reaction) else routine.id if routine else ""

    def set_up(self) -> None:
        """Apply the script's opening effects: in a resumed scene, only those added since."""
        done = self.progress.set_up
        for change in self.book.script.setup:
            if change.id not in done:
                apply([change.effect], self.facts, self.bindings())
                done.append(change.id)
        if not self.memory.turn:
            self.memory.next_turn()

    def hear(
        self, acts: Iterable[Act], felt: Iterable[Act], addressee: str | None, called: str | None
    ) -> list[Offer]:
        """Take in the player's line, and return the reactions to its `acts`.

        Only those that are `felt` move a feeling. `called` is the addressee, if newly turned to.
        """
        cast, feelings = self.book.cast, self.book.script.feelings
        self.progress.floor = addressee or self.progress.floor
        heard: list[Stimulus] = []
        for act in acts:
            args = tuple(cast.find(arg) or arg for arg in act.args)
            # Calling somebody by name is not talking about them.
            if act.act not in REFER_TO or args[:1] != (called,):
                heard.append((act.act, args))
        self.topics = [str(args[0]) for name, args in heard if name in REFER_TO and args]
        speaker = self.speaker
        for name in {act.act.removeprefix("DA"): act.act for act in felt}.values():
            if name in feelings and speaker:
                self.memory.move_feeling(speaker, feelings[name])
        return self._turn([*heard, (ANYTHING, ())], addressee)

    def hear_question(self, addressee: str) -> list[Offer]:
        """Take in a question from the menu. Only a deflection stands by, in case of a veto."""
        return [
            offer for offer in self.hear((), (), addressee, addressee) if offer.reaction.fallback
        ]

    def patience(self, usual: float) -> float:
        return (self.stack.pause.seconds if self.stack.pause else 0) or usual

    def is_silent(self, patience: float) -> bool:
        """Whether the player has let their turn go by."""
        # Sums of frame times fall a hair short of the whole that they stand for.
        return self.setting.time - self.progress.quiet_since >= self.patience(patience) - 1e-6

    def silence(self) -> list[Offer]:
        return self._turn([(SILENCE, ())], None)

    def notice(self, happening: Stimulus, to: str | None = None) -> list[Offer]:
        """Take in something that happened in the game, and return the barks on it."""
        self.progress.floor = to or self.progress.floor
        names = reactions.publish([happening], self.facts)
        return reactions.offers(self, names, is_turn=False, addressee=to)

    def choices(self) -> list[Offer]:
        """Return the written choices that are open, in the order written."""
        stack = self.progress.stack
        open_ = reactions.choices(self)
        return [Offer(choice, PAUSE, self.bindings(stack[-1]), True) for choice in open_]

    def choose(self, choice: Offer) -> None:
        self._start_turn()
        self.take(choice)

    def take(self, offer: Offer) -> None:
        reactions.take(self, offer)

    def pass_turn(self) -> None:
        """Go on although no reaction has answered the player."""
        reactions.pass_turn(self)

    def close(self) -> None:
        """End the call. Only now are its topics raised, so a reaction can tell a first mention."""
        for topic in self.topics:
            self.memory.raise_topic(topic)
        if beat := self.stack.beat:
            self.memory.bring_up(beat.id)
        for name in [name for name in self.facts.relations if name.startswith(_STIMULUS)]:
            del self.facts.relations[name]

    def _turn(self, stimuli: Iterable[Stimulus], addressee: str | None) -> list[Offer]:
        self._start_turn()
        names = reactions.publish(stimuli, self.facts)
        return reactions.offers(self, names, is_turn=True, addressee=addressee)

    def _start_turn(self) -> None:
        self.memory.next_turn()
        self.progress.quiet_since = self.setting.time
