"""Proposals, vetoes, and the record of each decision that becomes `why`."""

from collections.abc import Iterator

from msgspec import Struct

from offbook.character.blackboard import Alarm
from offbook.collective.traces import Source
from offbook.drama.manager import Selection
from offbook.drama.prompter import Cue
from offbook.events import Event
from offbook.learned.voice import WITHHELD
from offbook.lore.talk import Answer
from offbook.moves.move import Move
from offbook.moves.thread import Mention
from offbook.norms.lexicon import Action


class Proposal(Struct, frozen=True):
    """Something to do next. Another role's event is an expectation; no event is a plain wait."""

    event: Event | None = None
    score: float = 0
    source: Source | None = None  # the recorded row that the line or act comes from
    plan: Source | None = None  # the recorded row whose session to follow from here
    aligned: int = 0  # how many of the scene's last acts that plan must share
    action: Action | None = None  # the effects to imitate, if not those of the plan's act
    awaits: str | None = None  # for a plain wait: the role expected to move, or "" for the end
    cue: Cue | None = None  # set if it is written in the script
    answer: Answer | None = None  # set if it is lore's
    leads: "tuple[Proposal, ...]" = ()  # lines to say first, such as where gossip is from
    move: Move | None = None  # set by the learned ranking, as are the rest
    confidence: float = 1  # the move's probability, if this role moves
    lack: str = ""  # why no recorded line or act could be found for the move
    is_last_resort: bool = False
    takes_up: Mention | None = None  # an older request, which the move answers
    gives_up: Mention | None = None

    @classmethod
    def say(cls, role: str, text: str, to: str | None = None) -> "Proposal":
        return cls(Event(kind="say", role=role, text=text, to=to))

    @classmethod
    def act(
        cls, role: str, verb: str, object: str | None = None, target: str | None = None
    ) -> "Proposal":
        return cls(Event(kind="act", role=role, verb=verb, object=object, target=target))

    @property
    def awaited(self) -> str | None:
        """Who moves next if this is adopted; "" if it is the end."""
        return self.event.role if self.event else "" if self.plan else self.awaits

    def __str__(self) -> str:
        event = self.event
        if not event:
            what = "the end" if self.awaited == "" else f"a move by {self.awaits or 'anyone'}"
        elif event.kind == "say" and event.text is None:
            what = str(self.move or f"{event.role} speaks")
        else:
            what = " ".join(str(event).split())
        source = self.cue.node.place if self.cue else self.source
        return f"{what}  [{source}]" if source else what


class Veto(Struct, frozen=True):
    proposal: Proposal
    critic: str
    reason: str


class Attempt(Struct, frozen=True):
    """One goal's candidates from one context, best first. Critics stop at the first survivor."""

    goal: str
    where: str
    candidates: list[Proposal]
    vetoes: list[Veto]

    def lines(self, chosen: Proposal | None, label: str = "goal") -> Iterator[str]:
        yield f"  {label} {self.goal}" + (f" ({self.where})" if self.where else "")
        vetoes = {id(veto.proposal): veto for veto in self.vetoes}
        for candidate in self.candidates:
            veto = vetoes.get(id(candidate))
            mark = "chosen" if candidate is chosen else "vetoed" if veto else ""
            yield f"    {mark:6} {candidate.score:4.2f}  {candidate}"
            if veto:
                yield f"                 {veto.critic}: {veto.reason}"
            elif candidate.lack:
                yield f"                 {candidate.lack}"


class Decision(Struct, frozen=True):
    """Why one character did, or did not do, one thing."""

    role: str
    alarms: list[Alarm]
    attempts: list[Attempt]
    chosen: Proposal | None
    outranked: list[Attempt] = []  # what the other sources had, each scored by its chance
    selections: list[Selection] = []  # the beats that the drama manager picked on the way
    chance: float | None = None  # in a contest: that this is what the player meant

    @property
    def move(self) -> Event | None:
        """The line or act to carry out, or None if the character waits."""
        event = self.chosen.event if self.chosen else None
        return event if event and event.role == self.role else None

    @property
    def goal(self) -> str | None:
        return self.attempts[-1].goal if self.chosen else None

    @property
    def source(self) -> Source | None:
        return self.chosen.source if self.chosen else None

    @property
    def candidates(self) -> list[Proposal]:
        return [candidate for attempt in self.attempts for candidate in attempt.candidates]

    @property
    def vetoes(self) -> list[Veto]:
        return [veto for attempt in self.attempts for veto in attempt.vetoes]

    @property
    def is_idle(self) -> bool:
        """Whether it makes no move, and had no written one to make."""
        return not self.move and not any(each.cue for each in self.candidates)

    @property
    def headline(self) -> str:
        if self.move:
            return " ".join(str(self.move).split())
        return f"{self.role} waits" + (f", expecting {self.chosen}" if self.chosen else "")

    def __str__(self) -> str:
        lines = [*map(str, self.selections), self.headline]
        lines += [] if self.chance is None else [f"  chance {self.chance:.2f}"]
        lines += [f"  sensor {alarm.sensor}: {alarm.reason}" for alarm in self.alarms]
        lines += [line for attempt in self.attempts for line in attempt.lines(self.chosen)]
        lines += [line for rival in self.outranked for line in rival.lines(None, "outranked")]
        return "\n".join(lines)


class Why(tuple[Decision, ...]):
    """A turn's decisions, in order. Print it to read them."""

    @property
    def is_withheld(self) -> bool:
        """Whether the first reply fell short of a recorded one that is withheld."""
        for decision in self:
            is_stopgap = not decision.chance or decision.goal == "deflect" or not decision.chosen
            attempts = [*decision.attempts, *decision.outranked * is_stopgap]
            if any(each.lack == WITHHELD for x in attempts for each in x.candidates[:1]):
                return True
            if decision.move:
                break
        return False

    def __str__(self) -> str:
        # Once somebody has moved, a line is enough for each bystander.
        moved = any(decision.move for decision in self)
        told = (each.headline if moved and each.is_idle else str(each) for each in self)
        return "\n".join(told) or "No character had anything to decide."
