"""Grammatical dependencies to the labelled relations that tree patterns match."""

from offbook.lore.build.adjuncts import adverbial, prepositional
from offbook.lore.build.english import words
from offbook.lore.build.tree import Node

_RELATIONS = {
    dependency: relation
    for relation, dependencies in {
        "Tsub": "nsubj nsubjpass csubj csubjpass",
        "Tobj": "dobj",
        "Tind": "dative",
        "Pred": "attr acomp",
        "Aux": "aux auxpass",
        "Pobj": "pobj pcomp",
        "Count": "nummod",
        "Attrib": "amod",
        "Compound": "compound nmod",
        "Cc": "cc preconj",
        "Discourse": "intj",
        "Dep": "dep meta parataxis",
    }.items()
    for dependency in dependencies.split()
}
_SUBORDINATORS = {
    word: relation
    for relation, subordinators in {
        "Conditn": "if unless provided providing whether lest should had were whenever",
        "Cause": "because for",
        "Time": "when after before while once",
        "Until": "until till",
        "Concess": "although though whereas",
    }.items()
    for word in subordinators.split()
}


def relate(head: Node) -> None:
    """Label the relations below `head`, in place."""
    if head.one("auxpass"):
        head.features |= {"Pass"}
    for child in head.children:
        relate(child)
    for child in head.children:
        child.relation = _relation(head, child)
    for mark in head.all("Mark"):
        if mark.lemma == "for" and head.operator.tag != "TO":
            mark.text = "because"  # "for" cannot open an answer
    _lift(head)
    _pair_phrases(head)
    if head.lemma in words("partitive") or head.tag == "CD":  # "a number of guests" are people
        head.features |= {"Person" for noun in _of_chain(head) if noun.has("Person")}
    if head.is_noun and not head.has("Thing", "Place", "Event"):
        head.features |= {"Person" for other in head.all("Conj") if other.has("Person")}
    if head.is_noun and head.one("Conj") and any(cc.lemma == "and" for cc in head.walk()):
        head.features |= {"Plur"}


def subordinator(clause: Node) -> str:
    """Return the word that ties a clause to its parent: `because`, `when`, `to`."""
    openers = [c for c in clause.children if c.relation == "Mark" or c.tag in ("WRB", "TO")]
    first = min(clause.walk(), key=lambda node: (node.relation == "Punct", node.order))
    inverted = first.relation == "Aux" and clause.one("Tsub")
    if marks := [opener.lemma for opener in openers]:
        return "as if" if marks[0] == "as" and marks[1:2] in (["if"], ["though"]) else marks[0]
    return first.text.lower() if inverted else ""


def _lift(head: Node) -> None:
    """Give the verb what the parser hung lower: `keeps bees behind the inn`, `be OK if …`."""
    if head.lemma in words("placing") and head.is_verb and not head.one("Locn"):
        for thing in [node for whole in head.all("Tobj") for node in _of_chain(whole)]:
            for phrase in thing.all("Prep")[-1:]:
                if prepositional(head, phrase) == "Locn":
                    thing.children.remove(phrase)
                    head.children.append(phrase.but(relation="Locn"))
    if head.is_verb and head.lemma not in ("be", "have", *words("report")):
        _lift_setting(head)
    for child in head.all("Pred", "Xcomp") if head.is_verb else ():
        head.children += child.all("Conditn")
        child.children = child.without("Conditn").children


def _lift_setting(verb: Node) -> None:
    """Who `held talks in Oslo in 1993` did so there and then. Who `recalled` them did not."""
    if verb.lemma in words("regarding"):
        return
    objects = [*verb.all("Tobj"), *(n for c in verb.all("Prep", "Locn") for n in c.all("Pobj"))]
    for noun in [node for whole in objects for node in _of_chain(whole)]:
        for phrase in noun.all("Prep")[-1:]:
            thing = phrase.one("Pobj")
            if not thing or phrase.lemma not in ("in", "on", "at", "during") or noun.one("Conj"):
                continue
            relation = prepositional(verb, phrase)
            setting = relation == "Time" or (relation == "Locn" and noun.has("Event"))
            last = max(noun.children, key=lambda child: child.order) is phrase
            if setting and last and not verb.one(relation):
                noun.children.remove(phrase)
                verb.children.append(phrase.but(relation=relation))


def _of_chain(noun: Node) -> list[Node]:
    """Return `hives` and `bees` for `hives of bees`."""
    inner = [n for of in noun.all("Prep") if of.lemma == "of" for n in of.all("Pobj")]
    return [noun, *(node for other in inner for node in _of_chain(other))]


def _pair_phrases(verb: Node) -> None:
    """In `sleeps in the barn or in the loft`, join the second phrase to the first, not the verb."""
    for second in [c for c in verb.all("Conj") if c.tag == "IN"] if verb.is_verb else ():
        firsts = [
            c for c in verb.children if c.tag == "IN" and c.one("Pobj") and c.order < second.order
        ]
        if firsts:
            moved = [c for c in verb.children if firsts[-1].order < c.order <= second.order]
            firsts[-1].children += moved
            verb.children = [child for child in verb.children if child not in moved]


def _relation(head: Node, child: Node) -> str:
    dependency = child.relation
    marked_for = (
        dependency == "ccomp" and subordinator(child) == "for" and child.operator.tag != "TO"
    )
    if dependency == "parataxis" and child.lemma in words("report") and child.one("Tsub"):
        return "Remark"
    if head.is_verb and dependency == "advcl" and child.text == "following":
        return "Time"
    if marked_for or dependency == "advcl" or (dependency == "prep" and child.lemma == "provide"):
        return _clausal(head, child)
    if head.is_verb and dependency == "prep":
        return prepositional(head, child)
    if head.is_verb and dependency in ("advmod", "npadvmod"):
        return adverbial(child)
    commas = [c.order for c in head.children if c.text == ","]
    if dependency == "xcomp" and child.tag == "VBG" and child.start - 1 in commas:
        return "Partcp"
    if dependency == "ccomp" and subordinator(child) == "that" and _is_result(head):
        return "Advcl"  # "burned so fiercely that …"
    if dependency == "ccomp" and _runs_on(head, child):
        return "RunOn"
    return _RELATIONS.get(dependency, dependency.title())


def _runs_on(head: Node, clause: Node) -> bool:
    """Whether a clause is just the first of two that a comma or a semicolon joins."""
    subject = head.one("Tsub", "nsubj", "nsubjpass", "expl", "Expl")
    if not subject or clause.order > subject.order or clause.has("Quoted") > head.has("Quoted"):
        return False
    semicolon = any(
        c.text in (";", ":") and clause.order < c.order < head.order for c in head.children
    )
    return (
        semicolon or head.has("Quoted") > clause.has("Quoted") or head.lemma not in words("report")
    )


def _is_result(head: Node) -> bool:
    return any(
        n.lemma in ("so", "such")
        for c in head.children
        for n in c.children
        if c.order > head.order and not c.is_verb
    )


def _clausal(head: Node, clause: Node) -> str:
    opener = subordinator(clause)
    if opener == "to":
        if head.lemma in words("urging") and clause.order > head.order:
            return "Xcomp"  # "invited her to stay" says what, not why
        predicate = head.lemma in ("be", "seem", "have") or not head.is_verb
        return "Advcl" if predicate else "Purpose"
    so_that = opener == "so" and any(mark.lemma == "that" for mark in clause.all("Mark"))
    if so_that and any(node.tag == "MD" for node in clause.all("Aux")):
        return "Purpose"
    if opener == "as" and any(n.lemma in ("soon", "long") for n in clause.all("Adv")):
        return "Time" if any(n.lemma == "soon" for n in clause.children) else "Conditn"
    if opener == "for" and clause.operator.tag == "TO":
        return "Advcl"
    if opener == "wherever" or (opener == "where" and head.lemma in words("placing")):
        return "Locn"
    if opener in ("as", "since"):
        return "Since"
    if clause.lemma in ("provide", "suppose", "assume") and not clause.one("Tsub"):
        return "Conditn"
    if not opener and clause.tag in ("VBG", "VBN") and not clause.one("Tsub"):
        return "Partcp"
    return _SUBORDINATORS.get(opener, "Advcl")
