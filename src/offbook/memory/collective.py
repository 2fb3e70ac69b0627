"""Collective memory (§5), as a built story holds it."""

from msgspec import Struct

from offbook.memory.dialogues import DialogueLibrary
from offbook.memory.thread.model import ThreadModel
from offbook.memory.traces import RecordedTraces
from offbook.memory.trigrams import TrigramDatabase
from offbook.norms.lexicon import ActionLexicon


class CollectiveMemory(Struct, frozen=True):
    lexicon: ActionLexicon
    traces: RecordedTraces
    trigrams: TrigramDatabase
    vocabulary: dict[str, int]
    libraries: list[DialogueLibrary]
    thread: ThreadModel | None = None
