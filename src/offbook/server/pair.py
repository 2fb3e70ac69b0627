"""A scene with two seats, each of which a person or a character may hold from move to move.

One person in the first seat plays the story as it is written. Otherwise the script and the lore
keep quiet, since they are addressed to that one player, and characters do as recorded players did.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from msgspec.structs import replace

from offbook.character.blackboard import SceneState
from offbook.character.decisions import Decision
from offbook.character.round import MAX_MOVES
from offbook.character.stage import SPEECHLESS, Stage
from offbook.errors import OffbookError
from offbook.events import WORLD, Event
from offbook.story.calls import named, value_rows, wanted_act
from offbook.story.protocol import audience
from offbook.story.protocol.messages import Call, Deed
from offbook.story.protocol.replies import perform
from offbook.story.scene import Scene
from offbook.story.story import Story
from offbook.world.base import Refusal
from offbook.world.declared import DeclaredWorld


def seats(story: Story) -> list[str]:
    """Return the roles that people get: those of the settings, or the player and a partner."""
    settings = story.settings.recording
    for role in settings.goals:
        story.role(role)
    if roles := [*dict.fromkeys(map(story.role, settings.roles))]:
        return sorted(roles, key=lambda role: role != story.default_role)
    scene = story.start()
    return [scene.player, *map(scene.stage.who, scene.stage.partners(scene.player)[:1])]


def goal(story: Story, role: str) -> str:
    """Return what a person in this role is told. The vaguer it is, the more a log can teach."""
    goals = {story.role(name): text for name, text in story.settings.recording.goals.items()}
    return goals.get(role, "Play the part as you would in real life.")


def opening(
    story: Story, roles: Sequence[str], people: Mapping[str, str], seed: int
) -> tuple[SceneState, str]:
    """Return a new game's state, and its opening words."""
    if [*people] == roles[:1]:
        scene = story.start(roles[0], seed)
        return scene.state, scene.opening.note
    stage = story.stage(SceneState(seed, roles[0]))
    stage.happen(stage.world.opening(Random(seed)))
    Scene(stage, is_new=False)  # which sets up the lore and the secrets, and plays nothing
    return stage.state, ""


class Pair:
    """`roles` are the seats, and `people` gives the anonymous id of each who is in one now."""

    def __init__(
        self, story: Story, state: SceneState, roles: Sequence[str], people: Mapping[str, str]
    ) -> None:
        self._story, self._state, self._people = story, state, people
        # Secrets are judged for the first seat, whoever moves.
        state.player = state.talk.player = roles[0]
        characters = [role for role in story.roles if role not in people]
        self.stage: Stage = story.stage(state, characters + [WORLD] * story.plays_world)
        parts = (self.stage.part(role) for role in roles if role not in people)
        self._stand_ins = [part for part in parts if part in self.stage.boards]
        is_written = [*people] == roles[:1] and not self._takes_over(roles[1:])
        self.scene = Scene(self.stage, False, story.phrasebooks) if is_written else None

    def _takes_over(self, seats: Sequence[str]) -> bool:
        """Whether recorded play can go on from a partner, where a script would start afresh."""
        has_moved = any(row.player and row.role in seats for row in self._state.log)
        return has_moved and all(part in self.stage.recall.traces.roles for part in self._stand_ins)

    def move(self, role: str, call: Call, time: float) -> str:
        """Take a person's call, let the characters answer, and return words for that person."""
        audience.check_call(self.stage, call)
        if call.kind not in ("say", "act", *(("choose", "go") if self.scene else ())):
            raise OffbookError("not-on-offer", "that is not on offer", "Say or do something.")
        return self._played(time, lambda: self._move(role, call))

    def tick(self, time: float) -> str:
        """Let the clock reach `time`, so that a character who has waited long enough moves on."""
        return self._played(time, self._tick)

    def _played(self, time: float, play: Callable[[], str]) -> str:
        state = self._state
        first = len(state.log)
        state.time = state.rules.seconds = max(state.time, time)
        try:
            note = "" if state.ended else play()
        except OffbookError as error:
            raise audience.discreet(error) from None
        state.log[first:] = [
            row if row.generated else replace(row, player=self._people.get(row.role or ""))
            for row in state.log[first:]
        ]
        return note

    def _move(self, role: str, call: Call) -> str:
        if self.scene:
            _, reply = perform(self._story, self.scene, call)
            return reply.note or audience.Sight(self.stage, role).refusal(reply.refused)
        self._state.player = role  # whose rows are not `generated`
        return self._act(role, call.act) if call.act else self._say(role, call.say or "", call.to)

    def _say(self, role: str, text: str, to: str | None) -> str:
        stage = self.stage
        here = [who for who in (*stage.present(), *self._people) if who != role]
        called = (who for _, _, who in stage.company.hearer.parse(text).calls if who in here)
        to = named("role", to, here) if to else next(called, None)
        stage.happen([Event(kind="say", role=role, text=text, to=to)])
        due = [stage.part(to)] if to and to not in self._people else self._stand_ins
        if not self._play_on(due) and due:
            stage.say(Event(kind="say", role=stage.who(due[0]), text=SPEECHLESS), is_scripted=True)
        return ""

    def _act(self, role: str, act: Deed) -> str:
        stage = self.stage
        if act.values and isinstance(stage.world, DeclaredWorld):
            raise audience.not_for_players("give values to that")
        wanted = wanted_act(stage, act.verb, act.object, act.target, act.id)
        resolved = stage.world.resolve(wanted, self._state.facts)
        if isinstance(resolved, Refusal):
            return audience.Sight(stage, role).refusal(resolved.reason)
        note = stage.perform(resolved, values=value_rows(resolved, act.values))
        self._play_on([])
        return note

    def _tick(self) -> str:
        if self.scene:
            return self.scene.wait(0).note
        last = self._state.last
        self._state.player = next(iter(self._people))
        expired = self.stage.expired()
        is_owed = bool(last and last.kind == "say" and last.role in self._people)
        self._play_on([role for role in self._stand_ins if is_owed or role in expired])
        if expired:
            self.stage.hold()
        return ""

    def _play_on(self, due: Sequence[str]) -> bool:
        """Play until all wait, requiring a move of one of `due`. Return whether any moved."""
        stage, first = self.stage, len(self._state.log)
        why: list[Decision] = []
        for _ in range(MAX_MOVES):
            if self._state.ended or not (move := stage.press(due, why) or stage.offer_floor(why)):
                break
            due = []
            stage.enact(move)
        return len(self._state.log) > first
