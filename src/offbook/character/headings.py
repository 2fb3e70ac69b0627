"""The examples that head a script's reactions, made ready to be searched."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from offbook.drama.director import Director
from offbook.drama.examples import filled, slots_in, wordings
from offbook.drama.promptbook import PromptBook
from offbook.drama.reactions import in_scope
from offbook.drama.script import Reaction
from offbook.hearing.cue import Cue
from offbook.hearing.cues import Cues
from offbook.hearing.likeness import Meanings

Slots = tuple[str, ...]
PLAIN_SLOTS: list[Slots] = [(), ("character",)]


class Group(NamedTuple):
    """A reaction's examples that have the same slots."""

    reaction: str
    examples: list[str]
    answer: str


class InScope:
    def __init__(self, reactions: Sequence[Reaction], book: PromptBook, cues: Cues) -> None:
        self._cues, self.meanings, self.naming = cues, cache(self._meanings), cache(self._naming)
        self.groups: dict[Slots, list[Group]] = {}
        for reaction in reactions:
            for slots in dict.fromkeys(map(slots_in, reaction.examples)):
                own = [each for each in reaction.examples if slots_in(each) == slots]
                group = Group(reaction.id, own, book.first_words(reaction))
                self.groups.setdefault(slots, []).append(group)

    def _meanings(self, slots: Slots, is_named: bool) -> Meanings:
        cue, words = self._cues.cue, wordings(is_named)
        return Meanings(
            [[cue(filled(x, words), answer) for x in own] for _, own, answer in self.groups[slots]]
        )

    def _naming(self, name: str) -> dict[str, dict[str, Cue]]:
        """Return each reaction's examples that need no more than a character's name, as cues."""
        found: dict[str, dict[str, Cue]] = {}
        for slots in PLAIN_SLOTS if name else [()]:
            for reaction, own, answer in self.groups.get(slots, ()):
                cues = {x: self._cues.cue(filled(x, {"character": name}), answer) for x in own}
                found.setdefault(reaction, {}).update(cues)
        return found


class Headings:
    def __init__(self, book: PromptBook, cues: Cues) -> None:
        self._book, self._cues = book, cues
        everywhere = (x for name in book.examples for x in book.global_reactions.get(name, ()))
        self._everywhere = sorted(
            {x.id: x for x in everywhere}.values(), key=lambda x: book.order[x.id]
        )
        self._with = lru_cache(32)(self._with_local)

    def at(self, director: Director) -> InScope:
        local = (each for _, each in in_scope(director, ()) if each.examples and not each.text)
        return self._with(tuple(each.id for each in local))

    def _with_local(self, ids: tuple[str, ...]) -> InScope:
        local = [node for id_ in ids if isinstance(node := self._book.nodes[id_], Reaction)]
        return InScope([*local, *self._everywhere], self._book, self._cues)
