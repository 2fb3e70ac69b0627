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
    if child.relation == "Ccomp":
        return _open_content(clause, child)
    if child.relation == "Xcomp" and child.is_verb and not child.one("Tsub"):
        acts = _is_action(clause, child)
        return open_up(child).marked(*["Action"] * acts, *["Inner"] * (not _is_island(child)))
    if child.relation in ("Pred", "Tobj") and not _is_island(child):
        return _open_infinitive(child)
    if clause.has("Midtext") or _is_island(child):
        return child  # in a tale, the phrases below are too often hung on the wrong verb
    if child.relation == "Purpose":
        if order := child.one("Pobj"):  # "in order to swim"
            return child.swapped(order, _open_infinitive(order))
        return open_up(child).marked("Inner") if subordinator(child) == "to" else child
    governed = child.lemma in ("in", "of", "for", "from", "on", "about", "with", "to", "at")
    if child.relation == "Prep" and governed and not child.has("Fronted", "SetOff"):
        gerund = child.one("Pobj")  # "succeeded in mending the roof"
        if gerund and gerund.tag == "VBG" and not gerund.one("Tsub", "Conj"):
            return child.swapped(gerund, open_up(gerund).marked("Inner"))
    return child


def _open_content(clause: Node, content: Node) -> Node:
    """Mark what is said, feared or wanted."""
    reports, island = clause.lemma in words("report"), _is_island(content)
    quoted = all(node.has("Quoted") for node in content.walk() if node.is_content)
    if quoted and not clause.has("Quoted"):
        return _verbatim(content).marked(*["Content"] * reports)
    if content.is_finite:
        takes = reports or clause.lemma in words("factive") | words("attitude")
        if not takes or clause.one("Pred", "Xcomp"):
            return content
        # "What does Mara fear that Wren took?" keeps the fear a fear.
        bridge = clause.lemma in words("bridge") and subordinator(content) in ("", "that")
        return content.marked("Content", *["Inner", "Embedded"] * (bridge and not island))
    if island or not content.is_verb or not content.one("Tsub") or content.one("Mark"):
        return content
    # "She wants Tom to mend the roof": a clause with no tense of its own.
    return open_up(content).marked("Inner", "Small", *["Action"] * _is_action(clause, content))


def _is_island(phrase: Node) -> bool:
    """English cannot ask from within one half of an `and`, or from within another question."""
    return bool(phrase.one("Conj")) or any(node.tag[:1] == "W" for node in phrase.children)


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
