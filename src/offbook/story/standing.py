"""A scene as it stands: all that can be read of it, in its locale."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from offbook.character.blackboard import SceneState
from offbook.character.round import Round
from offbook.character.stage import Stage
from offbook.drama.memory import StoryMemory
from offbook.drama.script import Reaction
from offbook.events import Event
from offbook.facts.arithmetic import atom
from offbook.facts.store import STORY, TYPE, Atom, FactStore
from offbook.lore.talk import Claim, View
from offbook.norms.typicality import Verdict
from offbook.story.calls import variable_named
from offbook.story.formats import saves
from offbook.story.locales.phrasebook import Phrasebook


class Standing:
    """The half of `Scene` that changes nothing."""

    def __init__(self, stage: Stage, phrasebooks: Mapping[str, Phrasebook]) -> None:
        self._stage = stage
        self._state = stage.state
        self._runtime = stage.company.lore
        self._phrasebooks = phrasebooks
        self._phrasebook = phrasebooks.get(stage.state.locale)

    @property
    def state(self) -> SceneState:
        """All that has changed in the scene. A server stores it apart from the log."""
        return self._state

    @property
    def stage(self) -> Stage:
        return self._stage

    @property
    def locale(self) -> str:
        """The locale that turns are shown in, or "" for the story's own words."""
        return self._state.locale

    @property
    def names(self) -> dict[str, str]:
        """What players see each of the cast called."""
        book, parts = self._phrasebook, self._stage.book.cast.parts
        return {who: book.word(part.name) if book else part.name for who, part in parts.items()}

    def translated(self, text: str, line_id: str | None = None) -> str:
        """Return the story's title or narration, or with its id a line of `log`, in the locale."""
        book = self._phrasebook
        return book.line(line_id or "", text, self._state) if book else text

    @property
    def player(self) -> str:
        return self._state.player or ""

    @property
    def ended(self) -> bool:
        return self._state.ended

    @property
    def log(self) -> list[Event]:
        """Every row so far, in the story's own words. Characters' rows are marked `generated`."""
        return list(self._state.log)

    @property
    def facts(self) -> FactStore:
        return self._state.facts

    @property
    def memory(self) -> StoryMemory:
        """The conversations, who knows what, and how each character feels about the player."""
        return StoryMemory(self._state.facts)

    @property
    def claims(self) -> list[Claim]:
        """Who has told the player what, and from whom they had it: the stuff of a notebook."""
        runtime = self._runtime
        claims = runtime.notebook(self.facts, self._state.talk) if runtime else []
        return [replace(x, text=self.translated(x.text, x.line_id)) for x in claims]

    @property
    def present(self) -> list[str]:
        """The characters who can hear the player."""
        return self._stage.present()

    @property
    def beat(self) -> str | None:
        """The name of the beat that is playing."""
        beat = Round(self._stage).director.stack.beat
        return beat.id if beat else None

    @property
    def scene(self) -> str:
        """The name of the script's scene that the player is in, or "" for its main line."""
        return self._state.progress.scene

    def get(self, variable: str, id: str = STORY) -> Atom:
        """Return a variable, named as for `set`. One that is not set is empty text."""
        return atom(str(self.facts.get(*variable_named(self._stage, id, variable))))

    @property
    def is_mid_speech(self) -> bool:
        """Whether the script has more to say without the player, and goes on at the next call."""
        state = self._state
        is_running = bool(state.progress.stack) and not state.ended and not state.pending
        return is_running and not Round(self._stage).director.stack.pause

    @property
    def patience(self) -> float:
        """How many seconds of silence the characters now allow."""
        return Round(self._stage).director.patience(self._stage.company.patience)

    @property
    def verdict(self) -> Verdict | None:
        """How typical the scene has been so far, if the story has learned from logs."""
        norms = self._stage.company.norms
        return norms.verdict(self._state.watch) if norms else None

    @property
    def view(self) -> View | None:
        """The player's place, who is there, and the ways on, if the story has lore."""
        runtime, book = self._runtime, self._phrasebook
        view = runtime.look(self.facts, self._state.talk) if runtime else None
        return book.view(view, self._state) if book and view else view

    @property
    def verbs(self) -> list[str]:
        """The verbs that the player can use."""
        return list(self._stage.world.verbs(self.player))

    def look(self) -> dict[str, dict[str, Atom]]:
        """Return the state of each object and role."""
        roles = (self.player, *self.present, *self._stage.partners(self.player))
        things = self.facts.things.items()
        return {name: dict(state) for name, state in things if TYPE in state or name in roles}

    def reactions(self) -> tuple[Sequence[Reaction], Sequence[Reaction]]:
        """Return the written reactions of this pause, and then all others that are listening."""
        director = Round(self._stage).director
        pause, beat = director.stack.pause, director.stack.beat
        book = self._stage.book
        beats = {each.id: each for each in (beat, book.beats.get(self.scene)) if each}
        others = (*(x for each in beats.values() for x in each.reactions), *book.script.reactions)
        return pause.reactions if pause else (), others

    def save(self) -> str:
        """Return all that has changed in the scene, as JSON text."""
        return saves.dump(self._state)
