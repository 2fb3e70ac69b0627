"""What holds a pair back however well it reads: it might tell the player something untrue."""

from offbook.lore.build.pronouns import fits
from offbook.lore.build.tree import Node, Pair


def guards(pair: Pair) -> tuple[str, ...]:
    """Return the codes, as in `offbook.lore.doubts`, of the guards that a pair fails."""
    failed = {
        "speech": _is_unowned_speech(pair),
        "supposed": pair.clause.has("Unasserted") and not pair.is_whole,
        "pronoun": any(n.has("Unclear") and not is_bound(n, pair.own) for n in pair.own),
    }
    return tuple(code for code, fails in failed.items() if fails)


def _is_unowned_speech(pair: Pair) -> bool:
    """Whether someone's words would be given as the character's own."""
    if pair.clause.has("Quoted"):
        return not pair.clause.one("Source")
    if any(node.has("Asks") and node.has("Verbatim") for node in pair.question.walk()):
        return True
    return not pair.clause.one("Source") and any(
        node.has("Quoted") and node.one("Tsub") and not node.has("Content", "Embedded")
        for node in pair.own
    )


def is_bound(pronoun: Node, nodes: list[Node]) -> bool:
    """Whether the pair has an earlier noun for the pronoun, and so reads as the author's did."""
    earlier = (n for n in nodes if 0 <= n.word < pronoun.word and (n.alias or n.referent))
    is_object = pronoun.relation not in ("Poss", "Tsub")  # in "men fear them", it is not the men
    nouns = (noun for noun in earlier if not is_object or noun.relation != "Tsub")
    return not pronoun.has("Quoted") and any(fits(pronoun, noun) for noun in nouns)
