"""What every scene of a story shares, and none changes."""

from collections.abc import Collection
from typing import NamedTuple

from offbook.character.character import Character
from offbook.character.lore import Questions
from offbook.character.written import Discretion
from offbook.lore.ask.informants import Informants
from offbook.memory.recall import Recall
from offbook.norms.typicality import NormScorer
from offbook.rules.understander import Understander
from offbook.world.base import World


class Company(NamedTuple):
    character: Character
    recall: Recall
    understander: Understander
    judge: NormScorer | None
    lore: Informants | None
    questions: Questions | None
    discretion: Discretion
    world: World
    parts: Collection[str]  # the roles that recorded play or the world has
    vocabulary: Collection[str]  # of recorded play
    patience: float  # seconds that a character waits
