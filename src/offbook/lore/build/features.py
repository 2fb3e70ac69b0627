"""Features that depend on a node's neighbours, for the patterns and the ranker to test."""

import re
from itertools import pairwise

from offbook.lore.build.english import words
from offbook.lore.build.relations import subordinator
from offbook.lore.build.tree import KINDS, Node

_AGE = re.compile(r"\d\d?|(?!one$)[a-z]+")
_BREAKS = (",", "(", "-", "—", "--", ":", ";")


def annotate(root: Node) -> None:
    """Add features throughout a sentence, in place."""
    ordered = root.in_order()
    set_off = {b for a, b in pairwise(ordered) if a.text in _BREAKS and a.relation != "Piece"}
    speech = {node for node in ordered if node.has("Quoted") and node.is_content}
    asks = any(node.text == "?" for node in ordered)
    hidden = any(_hides_a_condition(node) or _takes_back(node) for node in ordered)
    if hidden or _opens_with_a_condition(root):
        for node in ordered:
            node.features |= {"Unasserted"}
    root.features |= {"Main", *["Asks"] * asks}
    for before, node in pairwise(ordered):
        if before.text == ",":
            node.features |= {"AfterComma"}
    for parent in root.walk():
        _take_kind(parent)
        for child in parent.children:
            first = next((node for node in child.in_order() if node.relation != "Punct"), child)
            child.features |= _passed(_position(parent, child, first in set_off))
            tests = _role(parent, child)
            if (
                parent.lemma == "have"
                and child.relation == "Tobj"
                and not child.has("Name", "Pron")
            ):
                child.features -= {"Person"}  # nobody asks "Whom do you have?"
            if child.relation == "Ccomp":
                part = speech != {node for node in child.walk() if node.is_content}
                tests |= {"Excerpt": child.has("Quoted") and part, "Asks": asks}
            child.features |= _passed(tests)


def _take_kind(verb: Node) -> None:
    """In `Vaulking is a sport`, a name of no known kind is of the predicate's."""
    name, noun = verb.one("Tsub"), verb.one("Pred")
    if verb.lemma != "be" or not name or not noun or verb.one("Neg") or noun.has("Name"):
        return
    if name.has("Name") and not name.has("Listed", "Male", "Female") and noun.has(*KINDS):
        name.features = name.features - KINDS | noun.features & KINDS


def _passed(tests: dict[str, bool]) -> set[str]:
    return {feature for feature, passed in tests.items() if passed}


def _hides_a_condition(node: Node) -> bool:
    """Whether the parse has an `if` where it will not be kept as a condition."""
    loose = node.relation in ("Root", "ROOT", "Conj", "RunOn", "Dep")
    return loose and node.is_verb and subordinator(node) in ("if", "unless")


def _takes_back(node: Node) -> bool:
    """`(allegedly)`, `(or so he claims)`: a bracket that no line may drop, and none can keep."""
    doubting = words("hedge") | words("negative") | words("report") | {"if", "unless"}
    said = node.walk() if node.has("Bracketed") else ()
    return any(word.lemma in doubting and not word.is_noun for word in said)


def _opens_with_a_condition(root: Node) -> bool:
    """`Should he fail, …`, with no condition in the parse."""
    first = next((n for n in root.in_order() if n.relation not in ("Punct", "Cc")), root)
    kept = any(node.relation == "Conditn" for node in root.walk())
    return first.text in ("should", "had", "were", "if", "unless") and not kept


def _position(parent: Node, child: Node, set_off: bool) -> dict[str, bool]:
    subject = parent.one("Tsub") if parent.is_verb else None
    complements = parent.all("Tobj", "Pred", "Prep", "Locn")
    return {
        "Aside": set_off and not parent.is_verb and _is_comment(parent, child),
        "SetOff": set_off and not child.has("Quoted") and child.order > parent.order,
        "Fronted": subject is not None and child.order < subject.order and child.relation != "Adv",
        "Outer": set_off or any(parent.order < other.order < child.order for other in complements),
    }


def _is_comment(noun: Node, child: Node) -> bool:
    """Whether a phrase, if set off, only adds to what a noun already names."""
    examples = child.lemma == "include" or any(node.lemma == "such" for node in child.children)
    trails = child.relation == "Attrib" and child.order > noun.order  # "the man, full of wonder,"
    return examples or trails or child.relation in ("Relcl", "Acl", "Appos")


def _role(parent: Node, child: Node) -> dict[str, bool]:
    bare = child.tag == "NN" and not child.children
    sole = parent.all("Attrib") == [child]
    return {
        "Subject": child.relation == "Conj"
        and (parent.relation == "Tsub" or parent.has("Subject")),
        "Governed": child.relation == "Tsub" and not parent.is_finite,  # "allow us to go"
        "Actor": child.relation == "Tsub" and _is_actor(child, parent),
        "Telling": sole
        and parent.lemma not in words("vague")
        and child.tag == "JJ"
        and child.lemma not in words("stock"),
        "Reason": child.relation == "Since" and _gives_a_reason(child),
        "Meanwhile": child.relation == "Since" and _gives_a_time(child),
        # A bare noun after a preposition is mostly an idiom: "by chance", "in vain", "with joy".
        "Adrift": bare and parent.lemma in ("by", "in"),
        "Age": child.relation == "Pred" and _is_age(child),
        "Origin": parent.has("Whence") and child.has("Place"),
        "Whence": child.lemma == "from" and parent.lemma not in words("parting"),
    }


def _is_age(predicate: Node) -> bool:
    """`Seventeen`, `forty years old`."""
    years = predicate.lemma == "old" and any(node.tag == "CD" for node in predicate.walk())
    number = predicate.tag == "CD" and not predicate.one("Prep") and _AGE.fullmatch(predicate.text)
    return years or bool(number)


def _is_actor(subject: Node, verb: Node) -> bool:
    """Whether what is no person is asked for with `who`: `France refused`, or a tale's fox."""
    if subject.has("Group"):
        return not verb.has("Pass") and verb.lemma not in ("be", "include", "consist")
    if subject.has("Animal"):
        return subject.has("Name") or (subject.has("Midtext") and not subject.has("Plur"))
    if verb.lemma in words("human") and not verb.has("Pass") and not subject.is_noun:
        return True  # "many believe"
    wills = verb.lemma in words("report") | words("aiming") | words("governing")
    return wills and subject.has("Name") and subject.has("Place") and not verb.has("Pass")


def _gives_a_reason(clause: Node) -> bool:
    """`As` and `since` mean `because` before a state: `as he was poor`, but `as he rode home`."""
    state = (
        clause.lemma in ("be", "have", "know") or clause.one("Neg") or clause.operator.tag == "MD"
    )
    whole = clause.one("Tsub") and clause.one("Tobj", "Pred", "Prep", "Xcomp")
    return bool(state and whole and clause.has("SetOff", "Fronted"))


def _gives_a_time(clause: Node) -> bool:
    acts = clause.tag == "VBD" and clause.one("Tobj", "Locn", "Prt") and not clause.one("Aux")
    return bool(acts) and subordinator(clause) == "as" and clause.lemma not in ("be", "have", "do")
