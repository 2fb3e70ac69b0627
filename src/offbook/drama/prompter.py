"""Runs a script up to its next line."""

from collections.abc import Sequence

from msgspec import Struct

from offbook.drama import manager
from offbook.drama.memory import ENDING, StoryMemory
from offbook.drama.progress import Frame, Progress, Use
from offbook.drama.promptbook import PromptBook
from offbook.drama.script import (
    PLAYER,
    RESUME,
    SPEAKER,
    Beat,
    Change,
    Deed,
    Fork,
    Line,
    Node,
    Order,
    Pause,
    Reaction,
    Send,
    Step,
    Value,
    Variant,
    stimulus,
)
from offbook.drama.stack import Stack
from offbook.drama.wording import worded
from offbook.events import WORLD, Event, Signal
from offbook.facts.arithmetic import is_true
from offbook.facts.evaluate import Bindings, apply, holds, stir, value_of
from offbook.facts.language import ALWAYS
from offbook.facts.store import STORY, Atom, Draft, FactStore
from offbook.world.base import ENDED

MAX_STEPS = 500  # in one call; a script that never pauses goes on at the next

_UNUSED = Use()


class Cue(Struct, frozen=True):
    """A written line or act that is due."""

    event: Event
    node: Line | Deed
    key: str  # under which its use is recorded
    facts: FactStore  # as they stand when it is said
    tags: tuple[str, ...] = ()


class Setting(Struct, frozen=True):
    """What a script needs to know of the scene during one call."""

    seed: int
    player: str
    time: float
    nearby: Sequence[str]  # the characters in the player's place, some of whom may be `away`


class Prompter:
    """Lasts one call."""

    def __init__(
        self,
        book: PromptBook,
        progress: Progress,
        facts: FactStore,
        setting: Setting,
        signals: list[Signal],
    ) -> None:
        self.book = book
        self.progress = progress
        self.facts = facts
        self.memory = StoryMemory(facts)
        self.setting = setting
        self.signals = signals
        self.selections: list[manager.Selection] = []
        self.stack = Stack(book, progress, self.memory)
        self.steps_left = MAX_STEPS

    def fork(self) -> "Prompter":
        """Return a prompter for a rehearsal, which leaves the scene as it is."""
        fork = Prompter(self.book, self.progress.fork(), Draft.of(self.facts), self.setting, [])
        fork.steps_left = self.steps_left
        fork.stack.begun = self.stack.begun.copy()
        return fork

    @property
    def present(self) -> list[str]:
        return [who for who in self.setting.nearby if not self.memory.is_away(who)]

    @property
    def speaker(self) -> str:
        """The character whom the player is talking to."""
        floor = self.progress.floor
        if floor in self.setting.nearby and not self.memory.is_away(floor):
            return floor
        return next(iter(self.present), floor)

    @property
    def owes_answer(self) -> bool:
        """Whether the next of the things that a line named is due its reaction."""
        return bool(self.progress.unanswered) and len(self.progress.stack) <= self.progress.depth

    def bindings(self, frame: Frame | None = None) -> dict[str, Atom]:
        """Return what `player`, `speaker`, each shared role and each `?variable` stand for."""
        speaker = str(frame.bindings.get(SPEAKER, "") if frame else "") or self.speaker
        bound: dict[str, Atom] = {PLAYER: self.setting.player, SPEAKER: speaker}
        for role, members in self.book.cast.shared.items():
            here = [who for who in (speaker, *self.present) if who in members]
            bound[role] = (here or members)[0]
        if self.book.has_parameters and (beat := self.stack.beat):
            given = next(x.bindings for x in self.progress.stack if x.routine == beat.id)
            bound |= {name: given.get(name, "") for name in beat.parameters}
        return bound | frame.bindings if frame else bound

    def key(self, node: Node, bindings: Bindings) -> str:
        """Return where a node's use is recorded: apart, for each who shares a role."""
        cast, speaker = self.book.cast, str(bindings[SPEAKER])
        return f"{node.id} {speaker}" if cast.role(speaker) in cast.shared else node.id

    def use(self, key: str) -> Use:
        return self.progress.uses.get(key, _UNUSED)

    def record(self, key: str, variants: tuple[str, ...] = ()) -> None:
        self.progress.uses[key] = Use(self.use(key).times + 1, self.setting.time, variants)

    def allows(self, node: Node, bindings: Bindings) -> bool:
        cooldown = node.cooldown if isinstance(node, Reaction) else 0
        if node.once or cooldown:
            use = self.use(self.key(node, bindings))
            if use.times and (node.once or self.setting.time - use.time < cooldown):
                return False
        return node.when == ALWAYS or holds(node.when, self.facts, bindings)

    def wording(self, variant: Variant, bindings: Bindings) -> str:
        return worded(variant.parts, self.book, self.facts, bindings)

    def reminder(self, reactions: Sequence[Reaction], frame: Frame) -> Reaction | None:
        """Return the `on resume` among these that can play."""
        self.facts.relations[stimulus(RESUME)] = [()]
        bindings = self.bindings(frame)
        found = [
            reaction
            for reaction in reactions
            for trigger in reaction.triggers
            if RESUME in trigger.stimuli
            and self.allows(reaction, bindings)
            and holds(trigger.condition, self.facts, bindings)
        ]
        del self.facts.relations[stimulus(RESUME)]
        return found[0] if found else None

    def next_cue(self) -> Cue | None:
        """Play on to the next line or act. None means that it is the player's turn."""
        stack = self.progress.stack
        while self.steps_left and not is_true(self.facts.get(STORY, ENDED)):
            self.steps_left -= 1
            if self.owes_answer:
                return None
            if not stack:
                if not self._pick(self.book.script.beats):
                    return None
            elif self._is_interrupted(frame := stack[-1]) or self._resumes(frame):
                continue
            elif not frame.at:
                self.stack.leave()
            else:
                node, bindings = self.book.nodes[frame.at], self.bindings(frame)
                is_due = self.allows(node, bindings)
                if is_due and isinstance(node, Pause):
                    return None
                frame.at = self.book.after(node.id, frame.routine)
                stir(self.facts)
                if not is_due:
                    continue
                if not isinstance(node, Line | Deed):
                    self._run(node, frame, bindings)
                elif (cue := self._cue(node, bindings)).event.text != "" or not _is_conditional(
                    node
                ):
                    return cue
        return None

    def recite(self, voice: str, who: str) -> Cue | None:
        """Return one of lore's wordings as someone would say it now, if any of its lines can be."""
        block, bindings = self.book.voices.get(voice), self.bindings() | {SPEAKER: who}
        lines = (x for x in (block.body if block else ()) if isinstance(x, Line))
        cues = (self._cue(line, bindings) for line in lines if self.allows(line, bindings))
        return next((cue for cue in cues if cue.event.text), None)

    def spoken(self, cue: Cue) -> None:
        """Record that a cue was carried out."""
        node, said = cue.node, self.use(cue.key).variants
        self.progress.quiet_since = self.setting.time
        if node.speaker:
            self.progress.floor = cue.event.role or ""
        if isinstance(node, Line) and len(node.variants) > 1:
            fresh = any(variant.id not in said for variant in node.variants)
            self.record(cue.key, (*(said if fresh else ()), cue.event.line_id or ""))
        elif node.once:
            self.record(cue.key)

    def _cue(self, node: Line | Deed, bindings: Bindings) -> Cue:
        who = str(bindings.get(node.speaker, node.speaker)) if node.speaker else WORLD
        key = self.key(node, {SPEAKER: who} if node.speaker else bindings)
        if isinstance(node, Deed):
            object_, target = node.object or None, node.target or None
            act = Event(kind="act", role=who, verb=node.verb, object=object_, target=target)
            return Cue(act, node, key, self.facts)
        use = self.use(key)
        fresh = [variant for variant in node.variants if variant.id not in use.variants]
        if node.order == "shuffle":
            fresh = fresh or [v for v in node.variants if v.id != use.variants[-1]]
        else:
            count = len(node.variants)
            at = use.times % count if node.order == "cycle" else min(use.times, count - 1)
            fresh = [node.variants[at]]
        fresh = fresh or [*node.variants]
        variant = fresh[manager.turn_seed(self.setting.seed, key, use.times) % len(fresh)]
        line = Event(kind="say", role=who, text=self.wording(variant, bindings), line_id=variant.id)
        return Cue(line, node, key, self.facts, variant.tags)

    def _run(self, node: Node, frame: Frame, bindings: Bindings) -> None:
        if node.once:
            self.record(self.key(node, bindings))
        match node:
            case Change():
                apply([node.effect], self.facts, bindings)
            case Send():
                args = tuple(value_of(arg, self.facts, bindings) for arg in node.args)
                self.signals.append(Signal(node.name, args))
            case Step() if self.facts.add("done", node.id):
                self.memory.visit(node.id)
                frame.at = self.book.inside(node, frame.routine)
            case Fork():
                if branch := next((b for b in node.branches if self.allows(b, bindings)), None):
                    self._run(branch, frame, bindings)
                    frame.at = self.book.inside(branch, frame.routine)
            case Order():
                self._obey(node, frame, bindings)

    def _obey(self, order: Order, frame: Frame, bindings: Bindings) -> None:
        named = self.book.nodes.get(order.name)
        args = tuple(value_of(arg, self.facts, bindings) for arg in order.args)
        match order.verb, named:
            case "reveal", _:
                self.memory.tell(order.name, [self.setting.player, *self.present])
            case "skip", _:
                self.facts.add("done", order.name)
            case "do", Beat() as called if self.stack.free([called]):
                self.stack.begin(called, args)
            case "do", Step() as step if self.allows(step, bindings):
                if self.facts.add("done", step.id):
                    self.memory.visit(step.id)
                    self.stack.call(step, frame.bindings)
            case "go", Beat() | Step() as target if isinstance(self.book.root(target), Beat):
                self.stack.go(target, args)
            case "next", _:
                self.stack.finish_beat()
            case "end", _:
                self.facts.set(
                    STORY, ENDING, order.name or (beat.id if (beat := self.stack.beat) else "end")
                )
                self.facts.set(STORY, ENDED, "true")
                self.stack.finish_beat()

    def _pick(self, beats: Sequence[Beat], interrupted: str = "") -> bool:
        bindings = self.bindings()
        ready = [
            beat
            for beat in self.stack.free(beats)
            if not beat.on_call
            and beat.scene == self.progress.scene
            and beat.id not in self.stack.begun  # or one that never pauses would go round
            and self.allows(beat, bindings)
        ]
        arc, played = self.book.script.arc, self.progress.arc
        if selection := manager.select(ready, arc, played, self.setting.seed, interrupted):
            self.selections.append(selection)
            self.stack.begin(selection.beat)
        return bool(selection)

    def _is_interrupted(self, frame: Frame) -> bool:
        """Start a beat that interrupts, unless the player is being answered."""
        book = self.book
        if not book.interrupters or not (beat := self.stack.beat):
            return False
        is_answering = frame.routine != beat.id or frame.at in book.answers
        if is_answering and not self.stack.pause:
            return False
        urgent = [b for b in book.interrupters if not beat.interrupts or b.priority > beat.priority]
        return self._pick(urgent, beat.id)

    def _resumes(self, frame: Frame) -> bool:
        """Start the reaction that picks a conversation up again, if one is due."""
        if not frame.aside and not frame.interrupted:
            return False
        pause, beat = self.stack.pause, self.stack.beat
        reactions = [*(pause.reactions if pause else ())]
        if frame.interrupted and beat:
            self.memory.put(beat.id, "playing")
            reactions += beat.reactions if frame.at else ()
        reaction = self.reminder(reactions, frame)
        frame.aside, frame.interrupted = frame.aside and bool(pause) and not reaction, False
        if reaction:
            self.record(self.key(reaction, self.bindings(frame)))
            self.stack.call(reaction, frame.bindings)
        return bool(reaction)


def _is_conditional(node: Line | Deed) -> bool:
    """A line that is all under a condition may come to nothing, and is then not said."""
    parts = (
        (part for each in node.variants for part in each.parts) if isinstance(node, Line) else ()
    )
    return any(isinstance(part, Value) and part.options for part in parts)
