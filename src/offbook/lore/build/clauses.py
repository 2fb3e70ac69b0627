"""The statements in a sentence: each clause that the author asserts, made able to stand alone.

A clause that is only supposed, wished, asked or denied yields nothing by itself. One that is
someone's claim carries its `Source`, and one under a condition carries its `Conditn`.
"""

from collections.abc import Iterator

from offbook.lore.build.english import PRONOUNS, conjugate, words
from offbook.lore.build.modifiers import finite, glossed, said_of
from offbook.lore.build.referents import definite
from offbook.lore.build.relations import subordinator
from offbook.lore.build.tree import Node, made

_LOOSE = ("Cc", "Mark", "Punct", "Discourse", "RunOn", "Remark")
_REACH = 12  # a second verb further off than this is often joined wrongly
_FIRST = -9.0


def statements(root: Node) -> Iterator[Node]:
    """Yield the clauses of a sentence, each with the feature `Clause` and its tense."""
    spoken = [node for node in root.walk() if node.text == "?" and not node.has("Quoted")]
    if root.is_verb and not spoken:
        yield from _assert(root, [])


def _assert(verb: Node, scope: list[Node]) -> Iterator[Node]:
    """Yield a clause and those within it. `scope` holds the conditions and sources over it."""
    for remark in verb.all("Remark"):  # "The bell, he said, was gone"
        speaker = remark.one("Tsub")
        if not speaker or remark.one("Neg") or not (source := _source(speaker)):
            return
        scope = [*scope, source]
    for earlier in verb.all("RunOn"):
        yield from _assert(earlier, scope)
    subject = verb.one("Tsub", "Expl")
    conjuncts = [child for child in verb.all("Conj") if child.is_verb]
    if conjuncts and any(cc.lemma in ("or", "nor", "either", "neither") for cc in verb.all("Cc")):
        return
    clause = _stand_alone(verb, conjuncts, scope).plus(*_reason(verb))
    scope = clause.all("Conditn", "Source")
    # In a tale, it is seldom clear where a claim that is not in quotation marks ends.
    drifts = clause.one("Source") and verb.has("Midtext") and not verb.has("Quoted")
    if drifts and (verb.relation != "Ccomp" or conjuncts):
        clause = clause.marked("Drifts")
    if subject and subject.tag != "WDT" and verb.is_finite:
        yield clause
        yield from _within(clause, scope)
    for conjunct in conjuncts:
        if subject or conjunct.one("Tsub"):
            yield from _assert(_share(verb, conjunct), scope)


def _reason(verb: Node) -> list[Node]:
    """Return the first half of `I could not reach, so I stood on a pot` as the second's cause."""
    follows = any(c.lemma == "so" and c.order < verb.order for c in verb.all(*_LOOSE))
    if not follows or verb.one("Cause") or len(earlier := verb.all("RunOn")) != 1:
        return []
    cause = earlier[0].without(*_LOOSE)
    because = made("because", "Mark", cause.start - 0.5, "IN")
    return (
        []
        if cause.one("Conj", "RunOn")
        else [cause.plus(because).but(relation="Cause").marked("Fronted", "Told")]
    )


def _stand_alone(verb: Node, conjuncts: list[Node], scope: list[Node]) -> Node:
    children = [
        child
        for child in verb.children
        if child not in conjuncts
        and not _is_loose(child, verb)
        and not (child.tag == "WRB" and child.lemma in ("when", "where"))
    ]
    operator = verb.operator
    features = {"Clause", "Past" if operator.tag == "VBD" else "Pres"}
    if operator.tag == "MD":
        features = {"Clause", "Modal", *["Futr"] * (operator.text in ("will", "shall"))}
    if verb.one("Neg"):
        features.add("Neg")
    if subordinator(verb) == "with":
        features.add("Shaky")
    modifiers = [*verb.all("Adv", "Manner"), *(n for s in verb.all("Tsub") for n in s.walk())]
    if any(node.lemma in words("hedge") for node in modifiers):
        features.add("Hedged")
    if any(0 < other.word - verb.word <= 2 and other.one("Tobj") for other in conjuncts):
        features.add("Shaky")  # in "buys and sells horses", the object is the other verb's too
    clause = verb.but(children=children, relation="Root").marked(*features)
    return clause.plus(*(node for node in scope if node not in children))


def _is_loose(child: Node, verb: Node) -> bool:
    """Whether a word only ties a clause to others. In `never seen again`, it is what is denied."""
    limits = child.lemma in ("again", "yet") and child.relation == "Discourse" and verb.one("Neg")
    if child.relation == "Adv" and any(child.order < mark.order for mark in verb.all("Mark")):
        return True  # "largely because"
    kept = child.order > verb.order and (child.text == "," or limits)
    return child.relation in _LOOSE and not kept


def _share(verb: Node, conjunct: Node) -> Node:
    """Give the second verb of `she will come and stay` the subject and auxiliaries of the first."""
    conjunct = conjunct.marked("Coord", *verb.features & {"Main"})
    subject = verb.one("Tsub")
    if conjunct.one("Tsub", "Expl") or not subject:
        return conjunct
    shared = [subject.moved(conjunct.start - 0.9)]
    if not conjunct.one("Aux"):
        if verb.one("Aux") and conjunct.tag == verb.tag:
            contrast = any(cc.lemma == "but" for cc in verb.all("Cc"))
            helpers = verb.all("Aux") if contrast else verb.all("Aux", "Neg")
            shared += [node.moved(conjunct.start - 0.5 + n / 20) for n, node in enumerate(helpers)]
            conjunct = conjunct.marked(*verb.features & {"Pass"})
            if verb.one("Neg"):  # the denial may or may not reach this far
                conjunct = conjunct.marked("Unasserted")
            if verb.has("Pass") and conjunct.one("Tobj"):
                conjunct = conjunct.marked("Shaky")
        elif conjunct.tag == "VBN" and verb.tag == "VBD" and conjunct.one("Tobj"):
            conjunct = conjunct.but(tag="VBD", text=conjugate(conjunct.lemma, True, 3))
        elif conjunct.tag != verb.operator.tag:
            conjunct = conjunct.marked("Unasserted" if verb.one("Aux", "Neg") else "Shaky")
    # Another verb in between may be the one that it is really joined to.
    between = [n for c in verb.children if c is not conjunct for n in c.walk()]
    if any(verb.order < n.order < conjunct.order and n.one("Tsub") for n in between):
        conjunct = conjunct.marked("Shaky")
    if conjunct.word - verb.word > _REACH or verb.has("Relative", "Reduced"):
        conjunct = conjunct.marked("Far")
    return conjunct.plus(*shared).marked(*verb.features & {"Shaky", "Unasserted"})


def _within(clause: Node, scope: list[Node]) -> Iterator[Node]:
    denied = clause.has("Neg") or any(
        node.has("Negative")
        for child in clause.all("Tsub", "Tobj", "Pred")
        for node in child.walk()
    )
    real = not denied and not clause.has("Modal", "Hedged")
    subject = clause.one("Tsub")
    for child in clause.children:
        gerund = child.one("Pobj") if child.lemma in words("then_doing") else None
        if child.relation in ("Conditn", "Source") or child.has("Told"):
            continue
        if child.relation == "Ccomp" and child.is_finite:
            if real and subject and child.is_verb:
                yield from _reported(clause, subject, child, scope)
        elif child.is_verb and child.is_finite:
            if _is_presupposed(child, clause, denied, real):
                soon = subordinator(child) == "as"  # "as soon as"
                yield from _assert(child.without("Adv") if soon else child, scope)
        elif real and (scene := _absolute(child)):
            yield from _assert(finite(*scene, clause), scope)
        elif real and subject and child.relation == "Partcp" and _is_action(child):
            yield from _assert(finite(child, subject, clause), scope)
        elif real and subject and gerund and gerund.operator.tag == "VBG":
            # Whoever is "warned by ringing a bell" does not ring it.
            if not clause.has("Pass") or child.lemma != "by":
                yield from _assert(finite(gerund, subject, clause), scope)
        else:
            exists = real and clause.lemma not in words("wishing")
            same = glossed(clause, child) if real else None
            yield from _in_nouns(child, clause, scope, exists, same=same)


def _is_presupposed(inner: Node, clause: Node, denied: bool, real: bool) -> bool:
    """Whether whoever asserts a clause also takes this subordinate one to be so."""
    opener, past = subordinator(inner), inner.operator.tag == "VBD"
    apart = inner.has("SetOff", "Fronted")
    if clause.one("Conditn"):  # it may or may not hang on the condition
        return False
    if inner.relation == "Cause":
        return bool(opener) and (not denied or apart or clause.has("Past"))
    if inner.relation in ("Concess", "Since"):
        stated = inner.one("Tobj", "Pred")  # not "as you know"
        return opener != "as" or past or bool(stated)
    if inner.relation in ("Time", "Until"):
        happened = past and clause.has("Past") and (apart or not denied) and opener != "before"
        # "When it rains, it pours" tells of no rain, but this "while" means "whereas".
        return happened or (opener == "while" and apart and not clause.has("Modal"))
    if opener == "that" and clause.lemma in words("report") | words("attitude"):
        return False  # it is what is said, whatever the parser made of it
    return inner.relation in ("Advcl", "Locn") and opener in ("so", "where", "that") and real


def _absolute(phrase: Node) -> tuple[Node, Node] | None:
    """Return the participle and the subject of `…, with the dog leading the way`."""
    verb = phrase.one("Pobj") if phrase.lemma == "with" else None
    subject = verb.one("Tsub") if verb and verb.operator.tag == "VBG" else None
    return (verb.without("Tsub"), subject) if verb and subject else None


def _is_action(participle: Node) -> bool:
    """Whether a participle tells of an event, unlike `tired` or `generally speaking`."""
    if participle.lemma in ("result", "mean", "include"):  # said of the whole clause
        return False
    if participle.lemma in words("hedging_participle"):
        return participle.lemma == "speak" and bool(participle.one("Locn", "Prep"))
    return participle.tag == "VBG" or bool(participle.one("Aux", "Agent", "Locn", "Time", "Prep"))


def _reported(clause: Node, subject: Node, content: Node, scope: list[Node]) -> Iterator[Node]:
    asks = any(
        node.tag[:1] == "W" or node.lemma in ("if", "whether")
        for node in content.all("Mark", "Adv", "Tsub", "Tobj", "Pred")
    ) or any(node.text == "?" for node in clause.walk())
    if asks or clause.has("Pass") or clause.one("Source") or subject.has("Dummy"):
        return
    known = clause.lemma in ("find", "see", *words("factive"))
    if known and subordinator(content) == "that":
        yield from _assert(content, scope)
    elif clause.lemma in words("report") | words("finding") and (source := _source(subject)):
        yield from _assert(content, [*scope, source])


def _source(claimant: Node) -> Node | None:
    """Return `according to` someone, unless it is nobody."""
    if any(node.has("Negative") for node in (claimant, *claimant.children)):
        return None
    claimant = claimant.without("Relcl", "Appos", "Acl", "Punct").but(relation="Pobj")
    if claimant.has("Pron"):
        claimant.text = PRONOUNS[claimant.text.lower()].object
    source = made("according to", "Source", _FIRST).plus(claimant.moved(_FIRST))
    return source.pruned(lambda node: node.has("Aside"))


def _in_nouns(
    node: Node,
    clause: Node,
    scope: list[Node],
    real: bool,
    is_nested: bool = False,
    same: Node | None = None,
) -> Iterator[Node]:
    """Yield what relative clauses, participles and appositions say of the nouns in a phrase.

    `same` is a better way to name the phrase: the Elsa of `Elsa is a baker who sells pies`.
    """
    real = real and not node.is_verb
    for content in node.all("Acl", "Relcl") if real and node.lemma in words("claim") else ():
        if subordinator(content) == "that" and (source := _source(definite(node))):
            yield from _assert(content, [*scope, source])  # "the rumour that the bell is gone"
    for said in said_of(node, clause, real, same) if node.is_noun else ():
        # In "the son of a poor family, who …", either noun may be the one meant.
        rival = is_nested or node.one("Conj", "Predet") or node.relation == "Conj"
        best = any(child.tag in ("JJS", "RBS") for child in node.children)
        # A participle that follows with no comma keeps to the nearest noun, at least in a note.
        near = said.has("Reduced") and not said.has("Aside") and not node.one("Conj")
        # "The tallest man who came" need not be the tallest man.
        doubts = ["Rival"] * bool(rival and not near) + ["Unasserted"] * best
        yield from _assert(said.marked(*doubts), scope)
    for child in node.children:
        if not child.is_finite and child.relation != "Relcl":
            nested = (node.is_noun and child.relation == "Prep") or (
                is_nested and node.relation == "Prep"
            )
            yield from _in_nouns(child, clause, scope, real, nested, glossed(node, child))
