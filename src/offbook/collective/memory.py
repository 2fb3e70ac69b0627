"""Collective memory (§5), as a built story holds it."""

from msgspec import Struct

from offbook.collective.dialogues import DialogueLibrary
from offbook.collective.traces import RecordedTraces
from offbook.collective.trigrams import TrigramDatabase
from offbook.norms.lexicon import ActionLexicon


class CollectiveMemory(Struct, frozen=True):
    lexicon: ActionLexicon
    traces: RecordedTraces
    trigrams: TrigramDatabase
    vocabulary: dict[str, int]
    libraries: list[DialogueLibrary]
