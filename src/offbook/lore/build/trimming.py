"""Shortening a clause to what a question needs, without making it say more than it did."""

from enum import IntEnum

from offbook.lore.build.english import words
from offbook.lore.build.relations import subordinator
from offbook.lore.build.tree import Node, length

_OPTIONAL = ("Cause", "Purpose", "Means", "Concess", "Since", "Partcp", "Advcl")
_SEPARABLE = ("Cause", "Concess", "Since", "Partcp")
_STRAY = ("Conj", "Appos", "Acl", "Relcl", "Dep", "RunOn")
_SHORT_CLAUSE = 10


class Cut(IntEnum):
    """How much goes."""

    ASIDES = -1  # only asides, and long or marked clauses
    CLAUSES = 0  # asides, subordinate clauses, and what stood before the subject
    PHRASES = 1  # also times, outer phrases, and what describes a noun at length
    INNER = 2  # also the like within infinitives and reported clauses


def trim(clause: Node, kept: set[int], cut: Cut) -> Node:
    """Drop what a true statement is still true without, but none of the `kept` words."""

    def needed(tree: Node) -> bool:
        return any(node.has("Wh") or node.word in kept for node in tree.walk())

    clause = clause.pruned(lambda node: _is_aside(node) and not needed(node))
    if not _entails_parts(clause):
        # Here an adjunct may be just what is denied, unless a comma or its place sets it apart.
        apart = [c for c in clause.all(*_SEPARABLE, *_STRAY) if c.has("SetOff", "Fronted")]
        apart += [c for c in clause.all("Time") if c.has("SetOff") and subordinator(c) == "while"]
        return clause.but(children=[c for c in clause.children if c not in apart or needed(c)])
    children = []
    for child in clause.children:
        if not needed(child) and _is_spare(child, clause, cut):
            continue
        if cut is Cut.INNER and _keeps_parts(clause, child):
            child = trim(child, kept, cut)
        elif cut > Cut.CLAUSES and not needed(child):
            child = _core(child, clause)
        children.append(child)
    trimmed = clause.but(children=children)
    return trimmed.without("Cc") if clause.one("Conj") and not trimmed.one("Conj") else trimmed


def short_answer(answer: Node, clause: Node, limit: int) -> Node:
    """Return an answer without its asides and, if over `limit` words, without its descriptions."""
    answer = answer.pruned(_is_aside)
    if sum(1 for _ in answer.walk()) > limit and _entails_parts(clause):
        return _core(answer, clause)
    return answer


def _entails_parts(clause: Node) -> bool:
    """`He left on Monday` says that he left. `He did not leave on Monday` says no such thing."""
    supposed = clause.has("Modal") and not clause.has("Futr")
    return not supposed and not clause.has("Neg", "Denies", "Hedged") and not clause.one("Neg")


def _keeps_parts(clause: Node, child: Node) -> bool:
    """To say `he left on Monday` is to say that he left. To deny it, or refuse to, is not."""
    if child.has("Verbatim") or not child.is_verb:
        return False
    if child.relation == "Ccomp" and child.is_finite:
        plain = child.operator.tag != "MD" or child.operator.text in ("will", "would")
        denies = any(node.has("Negative") for node in child.walk())
        return clause.lemma in words("report") | words("factive") and plain and not denies
    inner = child.relation in ("Xcomp", "Ccomp")
    return child.relation == "Purpose" or (inner and clause.lemma in words("aiming"))


def _is_aside(node: Node) -> bool:
    return node.has("Aside") and not node.has("Verbatim")


def _is_spare(child: Node, clause: Node, cut: Cut) -> bool:
    if cut is Cut.ASIDES and child.relation not in _STRAY and length(child) <= _SHORT_CLAUSE:
        is_risky = any(node.marks or node.has("Unclear") for node in child.walk())
        return is_risky and _is_spare(child, clause, Cut.CLAUSES)
    if _completes(child, clause):
        return False
    lean = cut > Cut.CLAUSES and clause.lemma not in words("motion") | words("placing")
    if child.relation in ("Time", "Until", "Duration"):
        relative = child.lemma in words("time_adverb") and not child.children  # later than what?
        return (
            lean or relative or any(n.is_verb or n.marks or n.has("Unclear") for n in child.walk())
        )
    if child.relation in ("Prep", "Npadv", "Locn", "Manner", "Adv"):
        return (
            child.has("Fronted")
            or (lean and child.has("Outer"))
            or (cut > 0 and child.has("SetOff"))
        )
    if child.relation in _STRAY:
        return child.has("SetOff") or (cut > 0 and child.has("Outer"))
    return child.relation in _OPTIONAL


def _completes(phrase: Node, clause: Node) -> bool:
    """`Legal only aboard ships`, `accused him of lying`, `from bad to worse`: it is the point."""
    if phrase.relation in ("Prep", "Locn", "Time") and any(
        c.lemma == "only" for c in phrase.children
    ):
        return True
    if phrase.relation not in ("Prep", "Locn") or phrase.has("Fronted", "SetOff"):
        return False
    is_range = phrase.lemma == "to" and any(each.lemma == "from" for each in clause.children)
    return is_range or phrase.lemma in ("of", "as")


def _core(phrase: Node, clause: Node) -> Node:
    """Return `the men` for `the men who came`. `Every man who came` cannot lose its clause."""
    if phrase.tag in ("IN", "TO"):
        inner = [_core(c, clause) if c.relation == "Pobj" else c for c in phrase.children]
        return phrase.but(children=inner)
    if (
        not phrase.is_noun
        or phrase.lemma in words("vague")
        or phrase.lemma[:3] == "any"
        or phrase.one("Predet")
    ):
        return phrase
    article = phrase.one("Det")
    if article and article.lemma not in ("a", "an", "the", "this", "these", "some"):
        return phrase
    # "A man who loses a limb" is any such man, unless the sentence tells of the past.
    definite = article and article.lemma not in ("a", "an")
    particular = definite or phrase.has("Name") or phrase.one("Poss", "Count") or clause.has("Past")
    if not particular or any(node.tag == "JJS" or node.lemma == "only" for node in phrase.walk()):
        return phrase
    # In "ordered the flag lowered", the participle is the point.
    causes = phrase.relation == "Tobj" and clause.lemma in words("causing")
    spare = phrase.all("Relcl") if causes else phrase.all("Relcl", "Acl")
    spare = [c for c in spare if c.operator.tag != "TO" and not c.one("Mark")]  # "plans to go"
    left = [child for child in phrase.children if child not in spare]
    inner = [_core(c, clause) if c.relation == "Prep" else c for c in left]
    return phrase.but(children=inner)
