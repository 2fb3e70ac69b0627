"""What every scene of a story shares, and none changes."""

from collections.abc import Collection
from typing import NamedTuple

from offbook.character.character import Character
from offbook.character.judge import Judge
from offbook.character.lore_menu import Questions
from offbook.character.written import Discretion
from offbook.hearing.acts import Acts
from offbook.hearing.cues import Cues
from offbook.hearing.hearer import Hearer
from offbook.learned.recall import Recall
from offbook.lore.ask.informants import Informants
from offbook.norms.typicality import NormScorer
from offbook.world.base import World


class Company(NamedTuple):
    character: Character
    recall: Recall
    hearer: Hearer
    acts: Acts | None  # none, if the story has no lore or examples to weigh an act against
    norms: NormScorer | None
    lore: Informants | None
    questions: Questions | None
    discretion: Discretion
    world: World
    parts: Collection[str]  # the roles that recorded play or the world has
    vocabulary: Collection[str]  # of recorded play
    patience: float  # seconds that a character waits
    cues: Cues
    unruled: Collection[str]  # the acts that the script heeds, and that are found without rules
    deals: bool  # whether some of those are about things or sums
    judge: Judge | None = None
