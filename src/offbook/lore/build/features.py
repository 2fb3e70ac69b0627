"""Features that depend on a node's neighbours, for the patterns and the parse checks to test."""

from itertools import pairwise

from offbook.lore.build.english import words
from offbook.lore.build.relations import subordinator
from offbook.lore.build.tree import Node

_BREAKS = (",", "(", "-", "—", "--", ":", ";")


def annotate(root: Node) -> None:
    """Add features throughout a sentence, in place."""
    ordered = root.in_order()
    set_off = {b for a, b in pairwise(ordered) if a.text in _BREAKS and a.relation != "Piece"}
    speech = {node for node in ordered if node.has("Quoted") and node.is_content}
    asks = any(node.text == "?" for node in ordered)
    if any(map(_hides_a_condition, ordered)) or _opens_with_a_condition(root):
        for node in ordered:
            node.features |= {"Shaky"}
    for parent in ordered:
        for child in parent.children:
            first = next((node for node in child.in_order() if node.relation != "Punct"), child)
            child.features |= _passed(_position(parent, child, first in set_off))
            tests = _role(parent, child)
            if child.relation == "Ccomp":
                part = speech != {node for node in child.walk() if node.is_content}
                tests |= {"Excerpt": child.has("Quoted") and part, "Asks": asks}
            child.features |= _passed(tests)


def _passed(tests: dict[str, bool]) -> set[str]:
    return {feature for feature, passed in tests.items() if passed}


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
        "Aside": set_off and not parent.is_verb and _is_comment(child),
        "SetOff": set_off and not child.has("Quoted") and child.order > parent.order,
        "Fronted": subject is not None and child.order < subject.order and child.relation != "Adv",
        "Outer": set_off or any(parent.order < other.order < child.order for other in complements),
    }


def _is_comment(child: Node) -> bool:
    """Whether a phrase, if set off, only adds to what a noun already names."""
    examples = child.lemma == "include" or any(node.lemma == "such" for node in child.children)
    return examples or child.relation in ("Relcl", "Acl", "Appos")


def _role(parent: Node, child: Node) -> dict[str, bool]:
    bare = child.tag == "NN" and not child.children
    sole = parent.all("Attrib") == [child]
    return {
        "Subject": child.relation == "Conj"
        and (parent.relation == "Tsub" or parent.has("Subject")),
        "Governed": child.relation == "Tsub" and not parent.is_finite,  # "allow us to go"
        "Telling": sole
        and parent.lemma not in words("vague")
        and child.tag == "JJ"
        and child.lemma not in words("stock"),
        "Reason": child.relation == "Since" and _gives_a_reason(child),
        "Meanwhile": child.relation == "Since" and _gives_a_time(child),
        # A bare noun after a preposition is mostly an idiom: "by chance", "in vain", "with joy".
        "Adrift": bare and (parent.lemma == "by" or child.has("Midtext")),
        "Origin": parent.lemma == "from" and child.has("Place"),
    }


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


def readings(clause: Node) -> list[Node]:
    """Return a clause, and for `wants to buy a ship and sail it`, each of the two wishes alone."""
    found = [clause]
    for verb in () if clause.has("Neg", "Hedged") else clause.all("Xcomp", "Purpose"):
        second, joiner = verb.one("Conj"), verb.one("Cc")
        if not second or not joiner or joiner.lemma != "and" or second.tag != verb.tag:
            continue
        if verb.relation == "Xcomp" and clause.lemma not in words("aiming"):
            continue
        if verb.one("Neg") or second.one("Tsub") or not verb.one("Tobj", "Prep", "Locn"):
            continue
        helpers = [] if second.one("Aux") else verb.all("Aux")
        other = second.but(relation=verb.relation).without("Conj", "Cc").plus(*helpers)
        found += [clause.swapped(verb, one) for one in (verb.without("Conj", "Cc"), other)]
    return found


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
    quoted = all(node.has("Quoted") for node in child.walk() if node.is_content)
    if quoted and not clause.has("Quoted"):
        return _verbatim(child).marked(*["Content"] * reports)
    if child.is_finite:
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
