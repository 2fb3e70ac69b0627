"""What a character knows as it decides (§3). Sensors, proposers and critics all read it."""

from dataclasses import dataclass
from typing import Any, NamedTuple
from zlib import crc32

from msgspec import Struct, field

from offbook.character.conversation import Conversation
from offbook.collective.history import History
from offbook.collective.retrieval import Need
from offbook.collective.traces import Source
from offbook.drama.progress import Progress
from offbook.events import Command, Event
from offbook.facts.store import FactStore
from offbook.learned.errands import Ledger
from offbook.learned.policy import Policy
from offbook.learned.recall import Recall
from offbook.lore.talk import Talk
from offbook.moves.follower import Follower, Forecast
from offbook.moves.thread import Thread
from offbook.norms.lexicon import Assignment
from offbook.norms.watch import Watch
from offbook.rules.state import State
from offbook.world.base import World

PUZZLED = "puzzled"  # in `shared`: recorded play is to keep quiet


class Alarm(Struct, frozen=True, array_like=True):
    """A sensor's call for a new plan."""

    sensor: str
    reason: str


class Mind(Struct):
    """One character's share of a scene's state."""

    plan: Source | None = None  # the recorded row to do or expect next
    alarms: list[Alarm] = []  # raised since the last decision
    failed: list[Command] = []  # own acts that have failed since anything last happened
    awaits: str | None = None  # the role that it expects to move, or "" for the end
    waiting_since: float | None = None  # set once it has decided to wait


class SceneState(Struct):
    """All that changes in a scene. It names things by lasting id, never by index."""

    seed: int
    player: str | None
    engine: bool = False  # a game engine carries out the acts
    has_state: bool = False  # some row has given the state of a thing
    time: float = 0.0
    ended: bool = False
    log: list[Event] = []
    last: Event | None = None  # the last say or act row
    history: History = field(default_factory=History)
    rules: State = field(default_factory=State)
    watch: Watch = field(default_factory=Watch)  # how typical the scene has been
    progress: Progress = field(default_factory=Progress)  # through the script
    talk: Talk = field(default_factory=Talk)
    addressed: str = ""  # the character whose menu is shown
    conversation: Conversation = field(default_factory=Conversation)
    thread: Thread = field(default_factory=Thread)
    facts: FactStore = field(default_factory=FactStore)
    minds: dict[str, Mind] = {}
    reserved: dict[str, str] | None = None  # in self-play: the role that drew on each session
    pending: Event | None = None  # the act that the engine has yet to report on
    locale: str = ""  # that turns are shown in; nothing else here depends on it
    names: dict[str, list[str]] | None = None  # the story's, by kind: to tell what an edit took

    @property
    def turn_seed(self) -> int:
        """A number that the seed and the point in the scene fix."""
        return crc32(b"%d %d" % (self.seed, len(self.log)))


def forecast_of(scene: SceneState, follower: Follower, shared: dict[str, Any]) -> Forecast:
    """Return the scene's forecast, which its norms and characters share until the next row."""
    if "forecast" not in shared:
        shared["forecast"] = follower.forecast(scene.thread, scene.facts)
    forecast: Forecast = shared["forecast"]
    return forecast


class Percept(NamedTuple):
    """What the external sensors took in: a row, and what the plan had in its place."""

    event: Event
    effects: tuple[Assignment, ...] = ()
    failure: str = ""  # why an act did not happen
    planned: int | None = None  # a step


@dataclass(slots=True)
class Blackboard:
    """One character's view of a scene."""

    role: str
    mind: Mind
    scene: SceneState
    recall: Recall
    world: World
    patience: float  # seconds before an expectation expires
    shared: dict[str, Any]  # work that the scene's characters share until the next row
    percept: Percept | None = None  # set while sensors run on a new row
    need: Need = Need()  # noqa: RUF009

    @property
    def log(self) -> list[Event]:
        """The interaction history: every row of the scene so far."""
        return self.scene.log

    @property
    def facts(self) -> FactStore:
        return self.scene.facts

    @property
    def policy(self) -> Policy:
        """The models that keep the thread, in a story that plays by them."""
        assert self.recall.policy
        return self.recall.policy

    @property
    def forecast(self) -> Forecast:
        return forecast_of(self.scene, self.policy.follower, self.shared)

    @property
    def ledger(self) -> Ledger:
        """The scene's errands."""
        if "ledger" not in self.shared:
            customs = self.policy.customs
            self.shared["ledger"] = Ledger(self.scene.thread, customs.routines, customs.terms)
        ledger: Ledger = self.shared["ledger"]
        return ledger

    @property
    def heard(self) -> Event | None:
        """The last event, if it is a line that someone else said to this character or to all."""
        last = self.scene.last
        if last and last.kind == "say" and last.role != self.role and last.to in (None, self.role):
            return last
        return None

    @property
    def step(self) -> int | None:
        """The next step of the current plan."""
        return self.recall.traces.step(self.mind.plan) if self.mind.plan else None

    @property
    def turn_seed(self) -> int:
        """A number that the seed, the role and the point in the scene fix."""
        return crc32(self.role.encode(), self.scene.turn_seed)

    @property
    def knows_state(self) -> bool:
        """False while an engine has said nothing of its state: then any act may be possible."""
        return not self.scene.engine or self.scene.has_state

    @property
    def whim(self) -> int:
        """The same; but 0 for seed 0, with which a character always takes its first choice."""
        return self.turn_seed if self.scene.seed else 0

    def is_reserved(self, step: int) -> bool:
        """Whether another character has drawn on the recorded game behind a step (§9)."""
        reserved, traces = self.scene.reserved, self.recall.traces
        if not reserved:
            return False
        rows = (traces.row(step), traces.source(step))
        return any(reserved.get(row.session, self.role) != self.role for row in rows)
