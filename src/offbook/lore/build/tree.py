"""The logical form: a tree of lemmas, labelled relations and features."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import Struct

STEP = 1e-4  # in `order`, between the words of a phrase that has been moved
# The features that say what sort of thing a noun is.
KINDS = frozenset(
    ("Person", "Male", "Female", "Animal", "Group", "Place", "Thing", "Event", "Unknown")
)


class Referent(Struct, frozen=True, array_like=True):
    """Someone or something that a pronoun can stand for."""

    name: str  # empty for an earlier pronoun that was itself unclear
    kind: str  # male, female, person, name, animal, group, thing or plural
    role: str = ""
    lemmas: tuple[str, ...] = ()
    tokens: tuple[str, ...] = ()


@dataclass(slots=True, eq=False)
class Node:
    """One word and all that depends on it. Copies of a node share its `word`."""

    text: str
    lemma: str
    tag: str  # Penn Treebank
    relation: str  # to its parent
    order: float  # where it is said, among the other nodes
    word: int = -1  # its place in the author's sentence, or -1 if the generator made it
    glued: bool = False  # no space came before it
    features: frozenset[str] = frozenset()
    children: list["Node"] = field(default_factory=list)
    referent: Referent | None = None
    alias: str = ""  # the name by which a later pronoun knows it
    marks: tuple[tuple[str, int], ...] = ()  # token labels, each with the mark that it came from

    def has(self, *features: str) -> bool:
        """Return whether it has any of the features."""
        return not self.features.isdisjoint(features)

    def all(self, *relations: str) -> list["Node"]:
        return [child for child in self.children if child.relation in relations]

    def one(self, *relations: str) -> "Node | None":
        return next((child for child in self.children if child.relation in relations), None)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def in_order(self) -> list["Node"]:
        return sorted(self.walk(), key=lambda node: node.order)

    @property
    def start(self) -> float:
        return min(node.order for node in self.walk())

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB") or self.tag == "MD"

    @property
    def is_finite(self) -> bool:
        """Whether it heads a clause with a tense of its own."""
        return self.operator.tag in ("VBD", "VBZ", "VBP", "MD")

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN") or self.tag == "PRP"

    @property
    def is_content(self) -> bool:
        """Whether it carries meaning of its own, unlike `the`, `was` or `of`."""
        content = self.tag.startswith(("NN", "VB", "JJ", "RB", "CD")) or bool(self.referent)
        return content and self.relation not in ("Aux", "Neg") and self.lemma != "be"

    @property
    def operator(self) -> "Node":
        """The word of a clause that carries its tense: the first auxiliary, or else the verb."""
        return self.one("Aux") or self

    def but(self, **changes: Any) -> "Node":
        return replace(self, **changes)

    def marked(self, *features: str) -> "Node":
        return self.but(features=self.features.union(features))

    def plus(self, *children: "Node") -> "Node":
        return self.but(children=sorted([*self.children, *children], key=lambda c: c.order))

    def without(self, *relations: str) -> "Node":
        return self.but(children=[c for c in self.children if c.relation not in relations])

    def pruned(self, unwanted: Callable[["Node"], bool]) -> "Node":
        """Return a copy without the unwanted nodes, at any depth."""
        return self.but(children=[c.pruned(unwanted) for c in self.children if not unwanted(c)])

    def swapped(self, old: "Node", new: "Node") -> "Node":
        """Return a copy with `new` in the place of `old`."""
        return (
            new if self is old else self.but(children=[c.swapped(old, new) for c in self.children])
        )

    def moved(self, order: float) -> "Node":
        """Return a copy whose words are all said just after `order`, in their own sequence."""
        places = {id(node): order + rank * STEP for rank, node in enumerate(self.in_order(), 1)}

        def move(node: Node) -> Node:
            return node.but(order=places[id(node)], children=[move(c) for c in node.children])

        return move(self)


class Pair:
    """A question and its answer as trees, with the clause that they were made from."""

    def __init__(
        self, pattern: str, clause: Node, question: Node, answer: Node, is_whole: bool = False
    ) -> None:
        self.pattern, self.clause, self.question, self.answer = pattern, clause, question, answer
        self.is_whole = is_whole  # the answer is the author's whole sentence
        # A quotation is given as it stands, so how it was parsed does not matter.
        self.own = [n for n in (*question.walk(), *answer.walk()) if not n.has("Verbatim")]


def length(tree: Node) -> int:
    """Return how many words a tree has."""
    return sum(node.relation not in ("Punct", "Piece", "Case") for node in tree.walk())


def made(text: str, relation: str, order: float, tag: str = "", lemma: str = "") -> Node:
    """Return a word that the author did not write."""
    return Node(text, lemma or text, tag, relation, order)


def lemmas(nodes: Iterable[Node]) -> tuple[str, ...]:
    """Return the content words of some nodes, with each pronoun as what it stands for."""
    found: list[str] = []
    for node in nodes:
        if node.referent:
            found += [node.referent.role] if node.referent.role else node.referent.lemmas
        elif node.is_content:
            found.append(node.lemma)
    return tuple(dict.fromkeys(found))
