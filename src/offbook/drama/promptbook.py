"""A script, indexed for playing. It holds nothing of any scene."""

from collections.abc import Iterator
from itertools import pairwise

from offbook.drama.cast import Cast
from offbook.drama.progress import Frame, Mark
from offbook.drama.script import (
    EXAMPLE_PRIORITY,
    SAYS,
    UNRULED_ACTS,
    Beat,
    Block,
    Fork,
    Line,
    Node,
    Pause,
    Reaction,
    Script,
    Step,
    is_example,
    stimulus,
    walk,
)
from offbook.facts.language import Pattern, patterns
from offbook.facts.store import Atom
from offbook.words.phrases import Phrases


class PromptBook:
    def __init__(self, script: Script, cast: Cast) -> None:
        self.script = script
        self.cast = cast
        self.nodes = {node.id: node for node in script.nodes()}
        if len(self.nodes) != sum(1 for _ in script.nodes()):  # only in a damaged file
            raise ValueError("two parts of the script have one id")
        self.beats = {beat.id: beat for beat in script.beats}
        self.things = {thing.id: thing for thing in script.things}
        self.voices = {voice.id: voice for voice in script.voices}
        self.scenes = [beat.id for beat in script.beats if beat.scene == beat.id]
        self.has_parameters = any(beat.parameters for beat in script.beats)
        self.interrupters = [beat for beat in script.beats if beat.interrupts]
        self.parents: dict[str, Node] = {}
        self._next: dict[str, str] = {}
        self.answers: set[str] = set()  # all that is within a pause's reactions
        for node in self.nodes.values():
            for child in node.children:
                self.parents[child.id] = node
                if isinstance(node, Pause) or node.id in self.answers:
                    self.answers.add(child.id)
            if not isinstance(node, Fork | Pause):  # whose children are alternatives
                ids = [child.id for child in node.children]
                self._next.update(pairwise(ids))
        self.outlines = {
            node.id: tuple(_marks(node, 0))
            for node in self.nodes.values()
            if isinstance(node, Beat | Step | Reaction)
        }
        self.global_reactions: dict[str, list[Reaction]] = {}
        for reaction in script.reactions:
            for name in {name for each in reaction.triggers for name in each.stimuli}:
                self.global_reactions.setdefault(name, []).append(reaction)
        self.stimuli = {
            name
            for node in self.nodes.values()
            if isinstance(node, Reaction)
            for trigger in node.triggers
            for name in trigger.stimuli
        }
        self.examples = {*filter(is_example, self.stimuli)}
        said = (part for part in self._asked() if part.name == stimulus(SAYS))
        phrases = (arg for part in said for arg in part.args[:1] if isinstance(arg, Atom))
        self.passwords = Phrases((str(each), each) for each in phrases)
        self.order = {name: number for number, name in enumerate(self.nodes)}

    def _asked(self) -> Iterator[Pattern]:
        for node in self.nodes.values() if SAYS in self.stimuli else ():
            for trigger in node.triggers if isinstance(node, Reaction) else ():
                yield from patterns(trigger.condition)

    def first_words(self, reaction: Reaction) -> str:
        """Return the plain words of a reaction's first line, which hint at what it answers."""
        line = next((node for node in walk(reaction) if isinstance(node, Line)), None)
        return " ".join(x for x in line.variants[0].parts if isinstance(x, str)) if line else ""

    def priority(self, name: str) -> int:
        usual = EXAMPLE_PRIORITY if is_example(name) else UNRULED_ACTS.get(name, -1000)
        return self.script.priorities.get(name, usual)

    def frame(self, routine: Block) -> Frame:
        """Return a frame at the start of a beat, a step or a reaction."""
        return Frame(routine.id, self.inside(routine, routine.id), self.outlines[routine.id])

    def inside(self, block: Node, routine: str) -> str:
        """Return what plays first on entering a block."""
        return block.children[0].id if block.children else self.after(block.id, routine)

    def after(self, node: str, routine: str) -> str:
        """Return what plays once a node has, or "" at the end of the routine."""
        while node != routine and node in self.parents:
            if node in self._next:
                return self._next[node]
            node = self.parents[node].id
        return ""

    def root(self, node: Node) -> Node:
        while node.id in self.parents:
            node = self.parents[node.id]
        return node

    def reaction_of(self, node: Node) -> Reaction | None:
        """Return the innermost reaction that holds a node."""
        while node.id in self.parents and not isinstance(node, Reaction):
            node = self.parents[node.id]
        return node if isinstance(node, Reaction) else None

    def steps(self, beat: Beat) -> list[str]:
        return [mark.id for mark in self.outlines[beat.id] if mark.kind == Step.__name__]


def _marks(node: Node, depth: int) -> Iterator[Mark]:
    yield Mark(node.id, type(node).__name__, depth)
    for child in node.children:
        yield from _marks(child, depth + 1)
