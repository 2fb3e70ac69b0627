"""How far into a statement a question can reach, while keeping the frame around what it asks."""

from collections.abc import Iterator

from offbook.lore.build.english import words
from offbook.lore.build.relations import subordinator
from offbook.lore.build.tree import Node, made

_LAST = 20000.0
_LONGEST_LIST = 5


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


def list_parts(question: Node, answer: Node) -> Iterator[tuple[Node, Node]]:
    """Yield `What does she sell besides eggs and milk?` with `Honey`, for each part of a list."""
    items, joiners = [answer], list[Node]()
    for item in items:  # it grows as it is walked
        items += item.all("Conj")
        joiners += item.all("Cc")
    nouns = 1 < len(items) <= _LONGEST_LIST and all(item.is_noun for item in items)
    nouns = nouns and all(child.lemma != "both" for child in answer.children)
    is_list = nouns and {joiner.lemma for joiner in joiners} == {"and"}
    if not is_list or question.has("Neg", "Denies") or answer.relation not in ("Tobj", "Pobj"):
        return
    if any(node.order > items[-1].order for node in answer.without("Conj", "Punct").walk()):
        return  # "maps and charts of the coast"
    items = [item.without("Conj", "Cc", "Punct") for item in items]
    for item in items:
        *firsts, last = [other.but(relation="Pobj") for other in items if other is not item]
        said = [node for other in firsts for node in (other, made(",", "Punct", 0, ","))][:-1]
        said += [*[made("and", "Cc", 0, "CC")] * bool(firsts), last]
        others = (node.moved(_LAST + n) for n, node in enumerate(said))
        rest = made("besides", "Besides", _LAST, "IN").plus(*others)
        yield question.plus(rest), item.but(relation=answer.relation)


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
    if _is_island(child):
        return child
    if child.relation == "Purpose":
        if order := child.one("Pobj"):  # "in order to swim"
            return child.swapped(order, _open_infinitive(order))
        return open_up(child).marked("Inner") if subordinator(child) == "to" else child
    governed = child.lemma in ("in", "of", "for", "from", "on", "about", "with", "to", "at")
    if child.relation == "Prep" and governed and not child.has("Fronted", "SetOff"):
        gerund = child.one("Pobj")  # "succeeded in mending the roof"
        if gerund and gerund.tag == "VBG" and not gerund.one("Tsub", "Conj"):
            return child.swapped(gerund, open_up(gerund).marked("Inner"))
        if gerund and gerund.is_noun:
            return child.swapped(gerund, _open_infinitive(gerund))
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
    """Reach into `able to swim`, `leave to go` or `a way of opening the door`."""
    gerunds = [n for each in head.all("Prep") for n in each.all("Pobj") if n.tag == "VBG"]
    for verb in [*head.all("Xcomp", "Acl", "Relcl"), *gerunds]:
        if (verb in gerunds or subordinator(verb) == "to") and not verb.one("Tsub", "Conj"):
            return head.swapped(verb, verb.marked("Inner"))
    return head


def _is_quotation_mark(node: Node) -> bool:
    return node.text in ('"', "'") and node.tag != "POS"


def _verbatim(node: Node) -> Node:
    children = [_verbatim(child) for child in node.children if not _is_quotation_mark(child)]
    return node.but(children=children).marked("Verbatim")
