"""A story: immutable, and shared by any number of scenes."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from offbook.character import coherence, errands, ranked
from offbook.character.blackboard import SceneState
from offbook.character.character import Character, Proposer
from offbook.character.company import Company
from offbook.character.critics import Critic
from offbook.character.headings import Headings
from offbook.character.judge import Judge
from offbook.character.lore_menu import Questions
from offbook.character.sensors import Sensor
from offbook.character.stage import Stage
from offbook.character.written import Discretion
from offbook.drama.promptbook import PromptBook
from offbook.drama.script import DEALINGS, OFFER_AMOUNT, UNRULED_ACTS, Script
from offbook.drama.secrets import Secrets
from offbook.errors import OffbookError, unknown
from offbook.events import WORLD
from offbook.facts.evaluate import LUCKS
from offbook.facts.language import LUCK
from offbook.facts.names import draws
from offbook.facts.store import STORY
from offbook.hearing import dealings
from offbook.hearing.acts import Acts
from offbook.hearing.cues import Cues
from offbook.hearing.hearer import Hearer
from offbook.hearing.taught.listener import Listener
from offbook.learned.recall import Recall
from offbook.lore.ask.informants import Informants
from offbook.lore.ask.reply import Reply
from offbook.lore.simulator import rules
from offbook.norms.typicality import NormScorer
from offbook.rules.book import STANCE_ACTS
from offbook.rules.understander import Understander
from offbook.rules.understanding import Understanding
from offbook.story.asking import lone_question
from offbook.story.built import BuiltStory
from offbook.story.formats import saves
from offbook.story.formats.archive import write_story
from offbook.story.locales.model import nearest_locale
from offbook.story.locales.phrasebook import Phrasebook
from offbook.story.renames import Names
from offbook.story.scene import Scene
from offbook.story.settings import Method
from offbook.words.encoder import shared_encoder
from offbook.world.learned import LearnedWorld


class Story:
    """Get one from `offbook.load` or `offbook.learn`."""

    def __init__(
        self, built: BuiltStory, method: Method | None = None, judge: Judge | None = None
    ) -> None:
        self.built = built
        self.settings = built.settings
        self.roles = built.roles
        self.judge = NormScorer(built.norms) if built.norms else None
        repertory = built.repertory if (method or built.settings.method) == "thread" else None
        follower = self.judge.follower if self.judge else None
        self.encoder = shared_encoder(built.encoder) if built.encoder else None
        cues = Cues(built.cues, self.encoder)
        self._recall = Recall(built.memory, follower, repertory, cues)
        if built.has_meaning and not self.encoder:
            raise ValueError("it was built with an encoder that is not there")
        self.lore = None
        if built.lore:
            if not built.lore_index:
                raise ValueError("its lore has no index")
            self.lore = Informants(built.lore, built.lore_index)
        self.cast = built.cast(self.default_role)
        names = {who: part.name for who, part in self.cast.parts.items()}
        listener = Listener(built.taught, self.encoder) if built.taught else None
        things = self._recall.policy.names if self._recall.policy else {}
        self._book = PromptBook(built.script, self.cast)
        said = [each.cue for each in repertory.exchanges] if repertory else []
        said += [*sorted(self._book.examples), *[dealings.VOCABULARY] * bool(built.script.things)]
        aliases = [(x, who) for who, each in self.settings.cast.items() for x in each.aliases]
        understander = Understander(built.rules)
        self.hearer = Hearer(understander, listener, self.encoder, names, things, said, aliases)
        self.phrasebooks = {
            name: Phrasebook(locale, names.values()) for name, locale in built.locales.items()
        }
        discretion = Discretion(Secrets(built.script.secrets, self.cast.called()), self.lore)
        character = _learned(built) if self._recall.policy else Character()
        heeded = {*self._book.stimuli, *built.script.feelings}
        is_weighed = built.lore or built.taught or built.act_vectors is not None
        judges = (discretion.absent, discretion.keeps_secret, *character.critics)
        self._company = Company(
            replace(character, critics=judges),
            self._recall,
            self.hearer,
            Acts(heeded, listener, built.act_examples, built.act_vectors) if is_weighed else None,
            self.judge,
            self.lore,
            Questions(self.lore) if self.lore else None,
            discretion,
            built.world,
            frozenset(built.parts),
            built.memory.vocabulary,
            self.settings.patience,
            cues,
            Headings(self._book, cues),
            *_unruled(built, heeded),
            judge,
        )

    @property
    def default_role(self) -> str:
        """The settings' `player`, or else the role that most often opens a recorded session."""
        openers = [role for role in self._recall.turns.followers(None) if role in self.roles]
        tellers = self.built.lore.cast if self.built.lore else ()
        others = [role for role in self.roles if role not in tellers]
        return self.settings.player or next(iter([*openers, *others]), "player")

    @cached_property
    def names(self) -> Names:
        return Names(self.built)

    @cached_property
    def _draws(self) -> bool:
        lore = self.built.lore
        gated = lore and (lore.setup, lore.manners, [*rules(lore)])
        return draws((self.built.script, self.built.declared_world, gated))

    @property
    def scenes(self) -> list[str]:
        """The scenes that a game can `enter`."""
        return list(self._book.scenes)

    @property
    def locales(self) -> list[str]:
        """The locales that the story has been translated into."""
        return list(self.built.locales)

    @property
    def plays_world(self) -> bool:
        """Whether a character brings about the world's acts, as one known from logs needs."""
        return isinstance(self.built.world, LearnedWorld) and WORLD in self._recall.traces.roles

    def role(self, name: str) -> str:
        """Return the role of this name, in any letter case, or raise with the nearest."""
        role = self.cast.find(name.strip())
        if role is None:
            raise unknown("role", name, self.roles)
        return role

    def understand(self, text: str) -> Understanding:
        """Return the discourse acts of one line, taken by itself."""
        return self.hearer.understand(text)

    def ask(self, question: str, to: str | None = None, has: Iterable[str] = ()) -> Reply:
        """Return lore's reply to one question, put at the start by a player who `has` some tokens.

        It goes to one character, or else to whoever can answer best.
        """
        stage = self.stage(SceneState(0, self.default_role, False))
        return lone_question(stage, question, self.role(to) if to else None, has)

    def start(
        self,
        player: str | None = None,
        seed: int = 0,
        *,
        engine: bool = False,
        locale: str | None = None,
    ) -> Scene:
        """Open a scene in which characters take every role but `player`.

        With `engine`, the game owns the world: it carries out each act and reports back.
        """
        if not isinstance(seed, int):
            raise OffbookError("bad-call", f"the seed {seed!r} is not a whole number", "Try 7.")
        state = SceneState(seed, self.role(player or self.default_role), engine)
        state.names = self.names.by_kind
        state.locale = nearest_locale(locale or "", self.locales)
        script = self.built.script
        if script.player not in ("", state.player) and not (self.built.parts or self.lore):
            cause = f"this story is written to be played as {script.player}"
            raise OffbookError("wrong-role", cause, f"Play as {script.player}.")
        return Scene(self.stage(state), True, self.phrasebooks)

    def resume(self, save: str | bytes, *, locale: str | None = None) -> Scene:
        """Go on from `Scene.save`, exactly as the saved scene would have.

        If the story has been edited since, the opening turn's `gone` says what has been lost.
        The scene keeps the locale that it was saved in, unless another is given.
        """
        state = saves.restore(save)
        gone = self.names.carry_over(state)
        if state.player is None:
            raise OffbookError("damaged-save", "the save names no player", "Load another save.")
        self.role(state.player)
        if locale is not None:
            state.locale = nearest_locale(locale, self.locales)
        return Scene(self.stage(state), False, self.phrasebooks, gone)

    def extend(
        self,
        *,
        sensors: Iterable[Sensor] = (),
        proposers: Iterable[Proposer] = (),
        critics: Iterable[Critic] = (),
    ) -> "Story":
        """Return a story whose characters also use these. This one is left as it is."""
        extended, own = copy(self), self._company.character
        character = replace(
            own,
            sensors=(*own.sensors, *sensors),
            proposers=(*own.proposers, *proposers),
            critics=(*own.critics, *critics),
        )
        extended._company = self._company._replace(character=character)
        return extended

    def write(self, path: str | Path) -> None:
        """Write the story as one self-contained file."""
        write_story(Path(path), self.built)

    def stage(self, state: SceneState, roles: Iterable[str] | None = None) -> Stage:
        """Put characters in `roles`, or else in every role that the player does not have."""
        if roles is None:
            roles = [role for role in self.roles if role != state.player]
            if self.plays_world and not state.engine:
                roles.append(WORLD)
        script, book = self.built.script, self._book
        if self._draws and state.facts.get(STORY, LUCK) == "":
            state.facts.set(STORY, LUCK, state.seed % LUCKS)
        if script.player not in ("", state.player):
            # Its lines are for another player, but its secrets are kept from any.
            book = PromptBook(
                Script(
                    setup=script.setup,
                    events=script.events,
                    things=script.things,
                    voices=script.voices,
                ),
                self.cast,
            )
        return Stage(state, list(roles), self._company, book)


def _unruled(built: BuiltStory, heeded: set[str]) -> tuple[set[str], bool]:
    """Return the acts that are found without rules, and whether any is about things or sums."""
    unruled = heeded & UNRULED_ACTS.keys() - built.rules.acts.keys()
    deals = bool(built.script.things) or not unruled.isdisjoint([*DEALINGS.values(), OFFER_AMOUNT])
    return unruled | heeded & STANCE_ACTS.keys() if deals else unruled, deals


def _learned(built: BuiltStory) -> Character:
    """Return a character that chooses by the learned ranking, and runs errands."""
    cast = built.settings.cast
    wordings = {each.role or who: each.cannot for who, each in cast.items() if each.cannot}
    urgent = errands.Excuses(wordings).decline_errand, errands.clear_the_way
    return Character(
        critics=coherence.CRITICS,
        goals=(*urgent, *ranked.GOALS),
        duties=(*urgent, errands.take_up_errand, errands.further_errand),
    )
