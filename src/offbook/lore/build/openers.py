"""General questions, which lead to a sentence without giving any of it away.

"When did you marry Edmund in Monte Carlo?" assumes two details. "Whom did you marry?" and "What can
you tell me about Edmund?" assume none, and the whole sentence answers them.
"""

from itertools import takewhile

from offbook.lore.build.english import words
from offbook.lore.build.generator import phrase
from offbook.lore.build.guards import is_bound
from offbook.lore.build.referents import name_of
from offbook.lore.build.tree import Node, length
from offbook.lore.deixis import PLAYER, slot

_FRAME = ("Tsub", "Expl", "Aux", "Neg", "Prt", "Punct", "Source", "Adv", "Det")
_GUESSES = {"Guessed", "Close", "Distant", "Faint", "Loose"}
_LONGEST_SETTING = 6
_NAMING = ("Det", "Poss", "Compound", "Attrib", "Piece", "Count", "Conj", "Cc", "Punct", "Case")


def details(question: Node) -> int:
    """Return how many phrases a question takes for granted, beyond who does what."""
    if question.has("YNQ"):
        return 0 if question.has("Denies") else len(question.children)
    return sum(
        details(child) if _asks(child) else child.relation not in _FRAME and not _is_held(child)
        for child in question.children
    )


def _is_held(phrase: Node) -> bool:
    """A question waits for its tokens, so a phrase with one is known to the player by then."""
    return any(label[0] == "#" for node in phrase.walk() for label, _ in node.marks)


def lean(question: Node) -> Node | None:
    """Return a question without its details, if it has some and its verb can do without them."""
    needed = (*_FRAME, "Tobj", "Tind", "Pred", "Oprd", "Xcomp", "Ccomp", "Conditn")
    bare = question.but(children=[c for c in question.children if _asks(c) or c.relation in needed])
    is_general = not details(bare) and not any(map(_asks, question.all("Tsub")))
    return bare if is_general and details(question) else None


def _asks(phrase: Node) -> bool:
    return any(node.has("Wh") for node in phrase.walk())


def whole(root: Node) -> Node | None:
    """Return a statement in the author's words, less any that tie it to the one before."""
    if not root.is_verb or root.has("Asks") or any(node.has("Quoted") for node in root.walk()):
        return None
    if root.in_order()[-1].text == ":":  # it only leads into a list or a speech
        return None
    loose = root.all("Cc", "Discourse", "Punct")
    ties = [*takewhile(lambda node: node in loose, root.in_order())]
    said = root.but(children=[child for child in root.children if child not in ties])
    return _unguessed(said, [*said.walk()])


def _unguessed(node: Node, sentence: list[Node]) -> Node:
    """Leave a pronoun as it was written, if we only guessed and the sentence explains it."""
    own = node.but(children=[_unguessed(child, sentence) for child in node.children])
    is_guess = node.has("Guessed") and node.referent and not node.referent.role
    if is_guess and is_bound(node, sentence):
        return own.but(referent=None, features=node.features - _GUESSES)
    return own


def topic(root: Node) -> Node | None:
    """Return what a sentence is about: its subject or, if that will not do, its object."""
    objects = [n for each in root.all("Prep", "Agent", "Locn") for n in each.all("Pobj")]
    objects = [noun for noun in objects if noun.has("Person", "Name")]
    nouns = [*root.all("Tsub", "Tobj", "Tind"), *objects]
    named = [noun for noun in nouns if noun.is_noun and _is_known(noun, noun.relation == "Tsub")]
    others = [noun for noun in named if noun.lemma not in ("i", "we")]
    # What someone did one evening is no answer to "What can you tell me about yourself?".
    is_lasting = (
        root.tag in ("VBP", "VBZ") and not root.one("Ccomp", "Neg")
    ) or root.lemma == "bear"
    selves = [noun for noun in named if noun.lemma == "i" and is_lasting]
    if not (noun := next(iter(others or selves), None)):
        return None
    if name := name_of(noun):
        return name.but(relation="Pobj").marked(noun.relation)
    kept = [c for c in noun.children if c.relation in _NAMING or c.lemma == "of"]
    if not noun.one("Det", "Poss") and not noun.has(
        "Name"
    ):  # not all ships, but "ships with sails"
        kept += [each for each in noun.all("Prep", "Acl", "Relcl") if each not in kept]
    bare = noun.but(children=kept, relation="Pobj").marked(noun.relation)
    return bare.pruned(lambda node: node.has("Aside"))


def _is_known(noun: Node, is_subject: bool) -> bool:
    """Whether a player could bring a thing up unprompted: `the mill`, but not `a limp`."""
    if noun.has("Pron"):
        return bool(noun.referent and noun.referent.role != PLAYER)
    if noun.has("Time") or noun.lemma in words("vague") | words("anyone") | {
        "name",
        "people",
    } | words("idiom") | words("part_of"):
        return False
    articles = [article.lemma for article in noun.all("Det")]
    generic = is_subject and not articles and not noun.one("Count") and not noun.has("Negative")
    return generic or noun.has("Name") or bool(noun.one("Poss")) or articles == ["the"]


def about(noun: Node) -> str:
    """Return the most general question of all."""
    said = phrase(noun)
    if (who := noun.referent) and who.role and not noun.children:
        said = slot(who.role, "myself", "yourself", who.name)
    return f"what can you tell me about {said}"


def setting(root: Node) -> Node | None:
    """Return the time or place of an event, if a player could name it: `on Friday`."""
    if root.operator.tag != "VBD" or root.lemma in ("be", "have") or root.one("Neg"):
        return None
    named = [each for each in root.all("Locn") if any(n.has("Name") for n in each.all("Pobj"))]
    for each in (*root.all("Time"), *named):
        is_fixed = each.lemma in ("in", "at", "on", "during", "after", "when") or each.is_noun
        is_plain = not any(node.is_verb or node.lemma in ("a", "an") for node in each.walk())
        if is_fixed and is_plain and each.children and length(each) <= _LONGEST_SETTING:
            return each
    return None


def happened(scene: Node) -> str:
    return f"what happened {phrase(scene)}"
