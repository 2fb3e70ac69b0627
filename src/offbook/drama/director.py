"""One call of a scene, as its script sees it: what happened, what answers it, what comes next."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from offbook.drama import reactions
from offbook.drama.memory import THINGS_LEFT
from offbook.drama.progress import Stimulus
from offbook.drama.prompter import Prompter
from offbook.drama.reactions import PAUSE, Offer
from offbook.drama.script import (
    ANYTHING,
    INTRODUCE,
    OFFER_AMOUNT,
    SILENCE,
    Reaction,
    is_example,
    stimulus,
)
from offbook.facts.arithmetic import equal
from offbook.facts.evaluate import apply, stir, value_of
from offbook.facts.language import patterns
from offbook.facts.store import STORY, Arguments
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
        self,
        text: str,
        acts: Iterable[Act],
        felt: Iterable[Act],
        addressee: str | None,
        called: str | None,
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
        offers = self._turn([*heard, (ANYTHING, (" ".join(text.split()),))], addressee)
        if len(dealt := [*filter(self._is_separate, heard)]) < 2:
            return offers
        best = {each: own[0].reaction for each in dealt if (own := self.would_answer(each))}
        dealt = [*best]
        # They are answered in the order of the line, since "no rope, two ropes" depends on it.
        rests = [(each, self._passed_over(each, best)) for each in offers]
        return [replace(each, rest=rest) for each, rest in rests if not rest or rest[0] != dealt[0]]

    def would_answer(self, heard: Stimulus) -> list[Offer]:
        """Return the reactions that one stimulus would set off, by itself. Changes nothing."""
        trial = self.fork()
        return reactions.offers(trial, reactions.publish([heard], trial.facts), is_turn=True)

    def next_thing(self) -> list[Offer]:
        """Return the reactions to the next of the things that a line named."""
        heard, *rest = self.progress.unanswered
        self.progress.unanswered = tuple(rest)
        self.facts.set(STORY, THINGS_LEFT, len(rest) or "")
        offers = reactions.offers(self, reactions.publish([heard], self.facts), is_turn=True)
        return [replace(each, rest=tuple(rest)) for each in offers]

    def hear_question(self, addressee: str) -> list[Offer]:
        """Take in a question from the menu. Only a deflection stands by, in case of a veto."""
        return [
            offer
            for offer in self.hear("", (), (), addressee, addressee)
            if offer.reaction.fallback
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
        stir(self.facts)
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
        stir(self.facts)

    def _is_separate(self, heard: Stimulus) -> bool:
        """Whether an act gets a reaction of its own, beside the others in its line."""
        name, args = heard
        is_on_thing = bool(args) and args[0] in self.book.things and name not in REFER_TO
        return is_on_thing or name in (INTRODUCE, OFFER_AMOUNT) or is_example(name)

    def _passed_over(self, offer: Offer, best: Mapping[Stimulus, Reaction]) -> tuple[Stimulus, ...]:
        """Return those of a line's separate acts that a reaction does not answer."""
        asked = [*patterns(offer.trigger.condition, negated=False)] if offer.trigger else []

        def is_answered(name: str, args: Arguments) -> bool:
            for pattern in asked:
                own = [value_of(arg, self.facts, offer.bindings) for arg in pattern.args]
                # A bare `on Decline` must not take a thing that has a reaction of its own.
                is_its = own or best[name, args] is offer.reaction
                if pattern.name == stimulus(name) and is_its and all(map(equal, own, args)):
                    return True
            return False

        rest = tuple(each for each in best if not is_answered(*each))
        return rest if len(rest) < len(best) else ()
