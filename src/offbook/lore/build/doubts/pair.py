"""What a check looks at."""

from collections.abc import Callable

from offbook.lore.build.tree import Node

COMPLEMENTS = ("Tobj", "Pred", "Oprd", "Xcomp", "Ccomp", "Tind", "Agent", "Locn", "Prep")


class Pair:
    """A question and its answer as trees, with the whole clause that they were made from."""

    def __init__(self, clause: Node, question: Node, answer: Node) -> None:
        self.clause, self.question, self.answer = clause, question, answer
        self.subject = clause.one("Expl") or clause.one("Tsub") or clause
        self.asked = list(question.walk())
        self.nodes = [*self.asked, *answer.walk()]
        # A quotation is given as it stands, so how it was parsed does not matter.
        self.own = [node for node in self.nodes if not node.has("Verbatim")]
        self.wh = next((node for node in self.asked if node.has("Wh")), None)
        self.preposition = next(
            (node for node in self.asked if self.wh in node.all("Pobj")),
            None,
        )

    def asks_for(self, *relations: str) -> bool:
        return self.wh is not None and self.wh.relation in relations


Check = Callable[[Pair], bool]


def length(tree: Node) -> int:
    """Return how many words a tree has."""
    return sum(node.relation not in ("Punct", "Piece", "Case") for node in tree.walk())
