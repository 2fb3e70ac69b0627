"""Features that depend on a node's neighbours, for the patterns and the parse checks to test."""

from itertools import pairwise

from offbook.lore.build.clauses import FINITE
from offbook.lore.build.english import words
from offbook.lore.build.relations import subordinator
from offbook.lore.build.tree import Node


def annotate(root: Node) -> None:
    """Add features throughout a sentence, in place."""
    ordered = root.in_order()
    set_off = {b for a, b in pairwise(ordered) if a.text in (",", "(", "-", "—", "--")}
    speech = {node for node in ordered if node.has("Quoted") and node.is_content}
    asks = any(node.text == "?" for node in ordered)
    if any(map(_hides_a_condition, ordered)) or _opens_with_a_condition(root):
        for node in ordered:
            node.features |= {"Shaky"}
    for before, hyphen, after in zip(ordered, ordered[1:], ordered[2:], strict=False):
        if hyphen.text == "-" and hyphen.glued and after.glued:
            before.features |= {"Halved"}
            after.features |= {"Halved"}
    for parent in ordered:
        for child in parent.children:
            first = next((node for node in child.in_order() if node.relation != "Punct"), child)
            tests = _position(parent, child, first in set_off) | _role(parent, child)
            if child.relation == "Ccomp":
                part = speech != {node for node in child.walk() if node.is_content}
                tests |= {"Excerpt": child.has("Quoted") and part, "Asks": asks}
            child.features |= {feature for feature, passed in tests.items() if passed}


def _hides_a_condition(node: Node) -> bool:
    """Whether the parse has an `if` where it will not be kept as a condition."""
    loose = node.relation in ("Root", "ROOT", "Conj", "RunOn", "Dep")
    return loose and node.is_verb and subordinator(node) in ("if", "unless")


def _opens_with_a_condition(root: Node) -> bool:
    """`Should he fail, …`, with no condition in the parse."""
    first = next((n for n in root.in_order() if n.relation not in ("Punct", "Cc")), root)
    kept = any(node.relation == "Conditn" for node in root.walk())
    return first.text in ("should", "had", "were", "if", "unless") and not kept


def _position(parent: Node, child: Node, set_off: bool) -> dict[str, bool]:
    subject = parent.one("Tsub") if parent.is_verb else None
    complements = parent.all("Tobj", "Pred", "Prep", "Locn")
    return {
        "Aside": set_off and child.relation in ("Relcl", "Acl", "Appos"),
        "SetOff": set_off and not child.has("Quoted") and child.order > parent.order,
        "Fronted": subject is not None and child.order < subject.order and child.relation != "Adv",
        "Outer": set_off or any(parent.order < other.order < child.order for other in complements),
    }


def _role(parent: Node, child: Node) -> dict[str, bool]:
    bare = child.tag == "NN" and not child.children
    sole = parent.all("Attrib") == [child]
    return {
        "Subject": child.relation == "Conj"
        and (parent.relation == "Tsub" or parent.has("Subject")),
        "Telling": sole
        and parent.lemma not in words("vague")
        and child.tag == "JJ"
        and child.lemma not in words("stock"),
        # A bare noun after a preposition is mostly an idiom: "by chance", "in vain", "with joy".
        "Adrift": bare and (parent.lemma == "by" or child.has("Midtext")),
        "Origin": parent.lemma == "from" and child.has("Place"),
    }


def open_up(clause: Node) -> Node:
    """Mark what a question can reach into (`Inner`), or ask for whole (`Action`, `Content`)."""
    children = [_open(clause, child) for child in clause.children]
    denies = any(node.has("Negative") for c in children if c.relation != "Neg" for node in c.walk())
    return clause.but(children=children).marked(*["Denies"] * denies)


def _open(clause: Node, child: Node) -> Node:
    island = child.one("Conj") or any(node.tag[:1] == "W" for node in child.children)
    if child.relation == "Xcomp" and child.is_verb and not child.one("Tsub"):
        acts = (
            not {child.lemma, clause.lemma} & {"be", "have", "seem", "appear"}
            and not child.one("Neg")
            and len(child.all("Aux")) < 2
        )
        return open_up(child).marked(*["Action"] * acts, *["Inner"] * (not island))
    if child.relation == "Purpose" and subordinator(child) == "to" and not island:
        return child.marked(*["Inner"] * (not clause.has("Midtext")))
    if child.relation in ("Pred", "Tobj") and not island:  # "able to swim", "leave to go"
        to_do = [
            c
            for c in child.all("Xcomp", "Acl")
            if subordinator(c) == "to" and not c.one("Tsub", "Conj")
        ]
        return child.swapped(to_do[0], to_do[0].marked("Inner")) if to_do else child
    gerund = (
        child.one("Pobj") if child.lemma in ("in", "of", "for", "from", "on", "about") else None
    )
    if (
        gerund
        and gerund.tag == "VBG"
        and not gerund.one("Tsub", "Conj")
        and not child.has("Fronted", "SetOff")
    ):
        return child.swapped(gerund, gerund.marked("Inner"))  # "succeeded in mending the roof"
    if child.relation != "Ccomp":
        return child
    reports = clause.lemma in words("report")
    if child.has("Quoted") and not clause.has("Quoted"):
        return _verbatim(child).marked(*["Content"] * reports)
    if child.operator.tag in FINITE:
        takes = reports or clause.lemma in words("factive") | words("attitude")
        if not takes or clause.one("Pred", "Xcomp"):
            return child
        # "What does Mara fear that Wren took?" keeps the fear a fear.
        bridge = clause.lemma in words("bridge") and subordinator(child) in ("", "that")
        return child.marked("Content", *["Inner", "Embedded"] * (bridge and not island))
    # "She wants Tom to mend the roof": a clause with no tense of its own.
    small = child.is_verb and child.one("Tsub") and not island and not child.one("Mark")
    return open_up(child).marked("Inner", "Small") if small else child


def _verbatim(node: Node) -> Node:
    children = [_verbatim(child) for child in node.children if child.text != '"']
    return node.but(children=children).marked("Verbatim")
