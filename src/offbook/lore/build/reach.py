"""How far into a statement a question can reach, while keeping the frame around what it asks."""

from offbook.lore.build.english import words
from offbook.lore.build.relations import subordinator
from offbook.lore.build.tree import Node


def single_aims(clause: Node) -> list[Node]:
    """Return `wants to buy a ship and sail it` as each of its two wishes alone."""
    found = []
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
        acts = _is_action(clause, child)
        return open_up(child).marked(*["Action"] * acts, *["Inner"] * (not island))
    if child.relation == "Purpose" and subordinator(child) == "to" and not island:
        return child if clause.has("Midtext") else open_up(child).marked("Inner")
    order = child.one("Pobj") if child.relation == "Purpose" else None  # "in order to swim"
    if order and not clause.has("Midtext"):
        return child.swapped(order, _open_infinitive(order))
    if child.relation in ("Pred", "Tobj") and not island:
        return _open_infinitive(child)
    gerund = child.one("Pobj") if child.relation == "Prep" else None
    if (
        gerund
        and gerund.tag == "VBG"
        and child.lemma in ("in", "of", "for", "from", "on", "about", "with", "to", "at")
        and not gerund.one("Tsub", "Conj")
        and not child.has("Fronted", "SetOff", "Midtext")
    ):
        return child.swapped(
            gerund, open_up(gerund).marked("Inner")
        )  # "succeeded in mending the roof"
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
    return (
        open_up(child).marked("Inner", "Small", *["Action"] * _is_action(clause, child))
        if small
        else child
    )


def _is_action(clause: Node, verb: Node) -> bool:
    """Whether `to do what` can stand for an infinitive."""
    state = {verb.lemma, clause.lemma} & {"be", "have", "seem", "appear"}
    asks = any(node.tag[:1] == "W" for node in verb.children)  # "knows how to swim"
    return not state and not asks and not verb.one("Neg") and len(verb.all("Aux")) < 2


def _open_infinitive(head: Node) -> Node:
    """Reach into `able to swim` or `leave to go`."""
    for verb in head.all("Xcomp", "Acl"):
        if subordinator(verb) == "to" and not verb.one("Tsub", "Conj"):
            return head.swapped(verb, verb.marked("Inner"))
    return head


def _is_quotation_mark(node: Node) -> bool:
    return node.text in ('"', "'") and node.tag != "POS"


def _verbatim(node: Node) -> Node:
    children = [_verbatim(child) for child in node.children if not _is_quotation_mark(child)]
    return node.but(children=children).marked("Verbatim")
