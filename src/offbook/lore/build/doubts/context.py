"""Signs that a line leans on something outside itself: a speaker, an antecedent, a moment."""

from offbook.lore.build.doubts.pair import Pair
from offbook.lore.build.english import words
from offbook.lore.build.pronouns import fits
from offbook.lore.build.tree import Node

_NOUN_ROLES = ("Tsub", "Tobj", "Pobj")


def unowned_speech(pair: Pair) -> bool:
    """Someone's words would be given as the character's own."""
    if pair.clause.has("Quoted") and not pair.clause.one("Source"):
        return True
    if any(node.has("Asks") and node.has("Verbatim") for node in pair.asked):
        return True
    return any(
        node.one("Tsub") and not node.has("Content", "Embedded") for node in _quoted_within(pair)
    )


def turn_of_dialogue(pair: Pair) -> bool:
    """A quotation that leans on the speeches around it: `"But that is mine"`."""
    if _quoted_within(pair) or any(node.has("Quoted") and node.has("Pron") for node in pair.own):
        return True
    speech = [node for node in pair.nodes if node.has("Verbatim")]
    exclaimed = bool(speech) and not any(node.one("Tsub") for node in speech)
    return exclaimed or any(
        node.has("Excerpt", "Pron")
        or node.text.lower() in words("pointing") | words("stranded")
        or (node.relation in ("Discourse", "Cc") and node.has("Fronted"))
        for node in speech
    )


def _quoted_within(pair: Pair) -> list[Node]:
    """Return the quoted words that a line runs in with the narrator's."""
    framed = pair.question.has("Quoted") or pair.clause.one("Source")
    return [] if framed else [node for node in pair.own if node.has("Quoted")]


def imagined(pair: Pair) -> bool:
    """In a narrative, a `would` with no condition in sight is someone's thought."""
    clause = pair.clause
    return clause.operator.text in ("would", "might", "should") and not clause.one("Conditn")


def unclear_pronoun(pair: Pair) -> bool:
    return any(node.has("Unclear") and not _is_bound(node, pair.own) for node in pair.own)


def _is_bound(pronoun: Node, nodes: list[Node]) -> bool:
    """Whether the pair has an earlier noun for the pronoun, and so reads as the author's did."""
    if pronoun.has("Quoted", "Midtext"):  # where it may well mean someone from further back
        return False
    nouns = (n for n in nodes if n.relation in _NOUN_ROLES and n.tag.startswith("NN"))
    mentions = [*nouns, *(n for n in nodes if n.alias or n.referent)]
    earlier = (n for n in mentions if 0 <= n.word < pronoun.word)
    return any(fits(pronoun, n) and (n.relation == "Tsub" or not n.has("Animal")) for n in earlier)


def pointing_word(pair: Pair) -> bool:
    """`This parish` in a note by itself is the speaker's own. In running prose it points back."""
    return any(map(_points, pair.own))


def _points(node: Node) -> bool:
    word = node.text.lower()
    if word in ("before", "after"):  # "the day before"
        return not node.one("Pobj") and node.relation != "Mark"
    if word in ("so", "as"):  # "so angry", "just as strong"
        return node.relation not in ("Mark", "Prep", "Since")
    if word in ("above", "below", "beyond", "behind", "beneath", "beside"):
        return not node.one("Pobj")
    if node.lemma in words("part_of") and node.relation == "Pobj":  # "at the top"
        return not node.one("Prep", "Poss", "Compound")
    if word == "to":  # "to-night"
        return node.relation == "Piece"
    if word == "that" and node.relation == "Pobj":
        return True
    if word in words("pointing"):
        joins = node.relation in ("Mark", "Expl") or node.tag in ("WDT", "IN")
        return not joins and not node.one("Prep", "Relcl") and not node.one("Pobj")
    return word in words("stranded") or word in words("sequel")


def missing_noun(pair: Pair) -> bool:
    """`In her own`, `than the first`, `swallowed a little`: the noun was said earlier."""
    return any(
        node.relation in _NOUN_ROLES
        and node.word >= 0
        and (node.tag[:2] in ("JJ", "RB", "DT", "CD") or node.lemma in words("vague"))
        and not node.has("Time")
        and not node.one("Prep", "Relcl")
        for node in pair.own
    )


def unseen_rival(pair: Pair) -> bool:
    """`Which moon rose?` and `Who was older?` suppose others, of whom the line knows nothing."""
    if pair.wh and pair.wh.text == "which":
        return True
    compares = any(node.tag in ("JJR", "RBR") for node in pair.own)
    return compares and not any(node.lemma == "than" for node in pair.own)
