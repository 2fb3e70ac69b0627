"""A built story: all that playing needs, as plain data."""

from msgspec import Struct
from msgspec.structs import replace

from offbook.arrays import Ints
from offbook.collective.memory import CollectiveMemory
from offbook.drama.cast import Cast, Part
from offbook.drama.script import DEALINGS, OFFER_AMOUNT, Reaction, Script, is_example
from offbook.events import WORLD
from offbook.hearing.cues import CueVectors
from offbook.hearing.taught.model import Taught
from offbook.learned.model import Repertory
from offbook.lore.ask.model import LoreIndex
from offbook.lore.model import Lore
from offbook.norms.model import Norms
from offbook.rules.book import RuleBook
from offbook.story.locales.model import Locale
from offbook.story.settings import Member, Settings
from offbook.words.encoder import EncoderFiles
from offbook.world.declared import DeclaredWorld
from offbook.world.learned import LearnedWorld


class Lines(Struct, frozen=True):
    """How many lines one role typed, and how many of them the privacy rule withholds."""

    typed: int
    withheld: int


class Learned(Struct, frozen=True):
    """What went into a story's memory."""

    sessions: int
    remembered: int  # the sample that plans are drawn from
    generated_rows: int  # left out
    actions: int
    lines: dict[str, Lines]
    untallied: int = 0  # sessions left out of the tallies, which would have outgrown memory

    @property
    def withheld(self) -> float:
        """The share of all lines that the privacy rule withholds."""
        typed = sum(each.typed for each in self.lines.values())
        return sum(each.withheld for each in self.lines.values()) / max(typed, 1)


class BuiltStory(Struct, frozen=True):
    settings: Settings
    world: DeclaredWorld | LearnedWorld
    memory: CollectiveMemory
    learned: Learned
    rules: RuleBook
    norms: Norms | None = None
    lore: Lore | None = None
    script: Script = Script()
    taught: Taught | None = None
    lore_index: LoreIndex | None = None
    encoder: EncoderFiles | None = None
    locales: dict[str, Locale] = {}
    # If it matches by meaning: examples of the standard acts and of each role's recorded lines,
    # each with its act, and their vectors.
    act_examples: tuple[tuple[str, str], ...] = ()
    act_vectors: Ints | None = None
    cues: CueVectors | None = None
    repertory: Repertory | None = None  # of learned characters, unless they follow the paper
    taught_by_words: Taught | None = None  # to fall back on, if it does not hold its encoder

    @property
    def parts(self) -> list[str]:
        """The roles of recorded play and of the world, the busiest first."""
        declared = self.declared_world.roles if self.declared_world else []
        return [*self.memory.traces.roles, *declared]

    @property
    def roles(self) -> list[str]:
        """Everyone who can be played, the busiest first. Those who share a role stand for it."""
        cast = self.settings.cast
        shared = {member.role for member in cast.values()} - {*cast}
        roles = [*self.parts, *cast, *(self.lore.cast if self.lore else ())]
        return [role for role in dict.fromkeys(roles) if role != WORLD and role not in shared]

    @property
    def wares(self) -> set[str]:
        """The things that are made or fetched on request, unlike the scene's fixtures."""
        if not self.repertory or not self.norms:
            return set()
        return self.repertory.wares(self.norms.moves)

    @property
    def effects(self) -> object:
        """The parts besides lore that hold effects, for `facts.names` to search."""
        return self.script, self.rules.rules, self.declared_world

    @property
    def declared_world(self) -> DeclaredWorld | None:
        return self.world if isinstance(self.world, DeclaredWorld) else None

    @property
    def needs_meaning(self) -> bool:
        """Whether more than its choices would be matched by meaning."""
        script = self.script
        reactions = [node for node in script.nodes() if isinstance(node, Reaction)]
        heeded = {name for each in reactions for x in each.triggers for name in x.stimuli}
        deals = heeded & {*DEALINGS.values(), OFFER_AMOUNT} - self.rules.acts.keys()
        is_written = deals or script.things or any(map(is_example, heeded))
        return bool(
            is_written or self.lore or self.taught or self.repertory or self.settings.encoder
        )

    @property
    def has_meaning(self) -> bool:
        """Whether it was built to match by meaning, and so needs the encoder."""
        return self.act_vectors is not None or self.cues is not None

    def by_words(self) -> "BuiltStory":
        """Return the story as it plays with no encoder."""
        index = self.lore_index and replace(self.lore_index, vectors=None)
        taught = self.taught_by_words or self.taught
        return replace(
            self, lore_index=index, taught=taught, encoder=None, act_vectors=None, cues=None
        )

    def cast(self, player: str) -> Cast:
        members = {role: self.settings.cast.get(role, Member()) for role in (*self.roles, player)}
        return Cast(
            {
                role: Part(member.name or role.replace("_", " ").title(), member.role or role)
                for role, member in members.items()
            }
        )
