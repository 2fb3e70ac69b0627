"""The statements in a sentence: each clause that the author asserts, made able to stand alone.

A clause that is only supposed, wished, asked or denied yields nothing by itself. One that is
someone's claim carries its `Source`, and one under a condition carries its `Conditn`.
"""

from collections.abc import Iterator

from offbook.lore.build.english import conjugate, words
from offbook.lore.build.pronouns import definite
from offbook.lore.build.relations import subordinator
from offbook.lore.build.tree import Node, made

FINITE = ("VBD", "VBZ", "VBP", "MD")
_LOOSE = ("Cc", "Mark", "Punct", "Discourse", "RunOn")
_RELATIVE = ("WP", "WDT")
_REACH = 12  # in running prose, a second verb further off than this is often joined wrongly
_FIRST, _LAST = -9.0, 9000.0


def statements(root: Node) -> Iterator[Node]:
    """Yield the clauses of a sentence, each with the feature `Clause` and its tense."""
    spoken = [node for node in root.walk() if node.text == "?" and not node.has("Quoted")]
    if root.is_verb and not spoken:
        yield from _assert(root, [])


def _assert(verb: Node, scope: list[Node]) -> Iterator[Node]:
    """Yield a clause and those within it. `scope` holds the conditions and sources over it."""
    for earlier in verb.all("RunOn"):
        yield from _assert(earlier, scope)
    subject = verb.one("Tsub", "Expl")
    conjuncts = [child for child in verb.all("Conj") if child.is_verb]
    if conjuncts and any(cc.lemma in ("or", "nor", "either", "neither") for cc in verb.all("Cc")):
        return
    clause = _stand_alone(verb, conjuncts, scope)
    scope = clause.all("Conditn", "Source")
    # In a tale, it is seldom clear where a claim that is not in quotation marks ends.
    drifts = clause.one("Source") and verb.has("Midtext") and not verb.has("Quoted")
    if drifts and (verb.relation != "Ccomp" or conjuncts):
        clause = clause.marked("Shaky")
    if subject and verb.operator.tag in FINITE:
        yield clause
        yield from _within(clause, scope)
    for conjunct in conjuncts:
        if subject or conjunct.one("Tsub"):
            yield from _assert(_share(verb, conjunct), scope)


def _stand_alone(verb: Node, conjuncts: list[Node], scope: list[Node]) -> Node:
    children = [
        child
        for child in verb.children
        if child not in conjuncts
        and child.relation not in _LOOSE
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
        features.add("Sharing")  # in "buys and sells horses", the object is the other verb's too
    clause = verb.but(children=children, relation="Root").marked(*features)
    return clause.plus(*(node for node in scope if node not in children))


def _share(verb: Node, conjunct: Node) -> Node:
    """Give the second verb of `she will come and stay` the subject and auxiliaries of the first."""
    conjunct = conjunct.marked("Coord")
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
            if verb.one("Neg") or (verb.has("Pass") and conjunct.one("Tobj")):
                conjunct = conjunct.marked("Shaky")
        elif conjunct.tag == "VBN" and verb.tag == "VBD" and conjunct.one("Tobj"):
            conjunct = conjunct.but(tag="VBD", text=conjugate(conjunct.lemma, True, 3))
        elif conjunct.tag != verb.operator.tag:
            conjunct = conjunct.marked("Shaky")
    # Another verb in between may be the one that it is really joined to.
    between = [n for c in verb.children if c is not conjunct for n in c.walk()]
    if any(verb.order < n.order < conjunct.order and n.one("Tsub") for n in between):
        conjunct = conjunct.marked("Shaky")
    far = conjunct.word - verb.word > _REACH or conjunct.start < conjunct.order - 2
    if conjunct.has("Midtext") and (far or verb.has("Relative", "Reduced")):
        conjunct = conjunct.marked("Shaky")
    return conjunct.plus(*shared).marked(*verb.features & {"Shaky"})


def _within(clause: Node, scope: list[Node]) -> Iterator[Node]:
    denied = clause.has("Neg") or any(
        node.has("Negative")
        for child in clause.all("Tsub", "Tobj", "Pred")
        for node in child.walk()
    )
    real = not denied and not clause.has("Modal", "Hedged")
    subject = clause.one("Tsub")
    for child in clause.children:
        opener = subordinator(child) if child.is_verb else ""
        gerund = child.one("Pobj") if child.lemma in ("by", "after", "while", "upon") else None
        if child.relation in ("Conditn", "Source"):
            continue
        if child.relation in ("Cause", "Concess", "Since") and opener:
            aside = opener == "as" and child.operator.tag != "VBD"  # "as you know"
            if not aside and not (denied and child.relation == "Cause" and not clause.has("Past")):
                yield from _assert(child, scope)
        elif child.relation == "Time" and opener in ("when", "after", "while", "as"):
            if real and clause.has("Past"):
                yield from _assert(child.without("Adv") if opener == "as" else child, scope)
        elif child.relation == "Advcl" and opener in ("so", "where") and real and not scope:
            yield from _assert(child, scope)
        elif child.relation == "Ccomp" and child.operator.tag in FINITE:
            if real and subject and child.is_verb:
                yield from _reported(clause, subject, child, scope)
        elif (
            real
            and subject
            and child.relation == "Partcp"
            and (child.tag == "VBG" or child.one("Aux", "Agent", "Locn", "Time"))
        ):
            yield from _assert(_finite(child, subject, clause), scope)
        elif (
            real and subject and gerund and gerund.operator.tag == "VBG" and not clause.has("Pass")
        ):
            yield from _assert(_finite(gerund, subject, clause), scope)
        else:
            wished = clause.lemma in ("want", "need", "seek", "wish", "look", "hope", "imagine")
            yield from _in_nouns(child, clause, scope, real and not wished)


def _reported(clause: Node, subject: Node, content: Node, scope: list[Node]) -> Iterator[Node]:
    asks = any(
        node.tag[:1] == "W" or node.lemma in ("if", "whether")
        for node in content.all("Mark", "Adv", "Tsub", "Tobj", "Pred")
    ) or any(node.text == "?" for node in clause.walk())
    if asks or clause.has("Pass") or clause.one("Source") or subject.has("Dummy"):
        return
    found = clause.lemma in ("find", "see") and content.operator.tag in FINITE
    if (found or clause.lemma in words("factive")) and subordinator(content) == "that":
        yield from _assert(content, scope)
    elif clause.lemma in words("report"):
        claimant = subject.without("Relcl", "Appos", "Acl", "Punct").but(relation="Pobj")
        source = made("according to", "Source", _FIRST).plus(claimant.moved(_FIRST))
        source = source.pruned(lambda node: node.has("Aside"))
        if not subject.has("Negative") and not any(n.has("Negative") for n in subject.children):
            yield from _assert(content, [*scope, source])


def _in_nouns(
    node: Node, clause: Node, scope: list[Node], real: bool, of: bool = False
) -> Iterator[Node]:
    """Yield what relative clauses, participles and appositions say of the nouns in a phrase."""
    real = real and not node.is_verb
    if node.is_noun:
        head = node.without("Relcl", "Acl", "Appos", "Punct", "Conj", "Cc", "Case")
        if node.one("Conj") and node.tag in ("NN", "NNP"):
            head = head.but(features=head.features - {"Plur"})
        article = node.one("Det")
        known = node.has("Name") or node.one("Poss") or (article and article.lemma == "the")
        general = any(n.has("Negative") or n.lemma in ("any", "every", "each") for n in head.walk())
        # "People who pay get in" does not say that people pay.
        generic = not node.one("Det", "Poss", "Count") and not known and not clause.has("Past")
        if (real or (known and not clause.has("Modal"))) and not general:
            for child in node.all("Relcl", "Acl", "Appos"):
                if generic and child.relation == "Relcl" and not child.has("Aside"):
                    continue
                if said := _about(definite(head), child, clause):
                    # In "the son of a poor family, who …", either noun may be the one meant.
                    unsure = of or node.one("Conj", "Predet") or node.relation == "Conj"
                    unsure = unsure or any(n.tag in ("JJS", "RBS") for n in head.walk())
                    yield from _assert(said.marked(*["Shaky"] * bool(unsure)), scope)
    for child in node.children:
        if not child.one("Tsub") and child.relation not in ("Relcl", "Acl"):
            rival = node.has("Person") and child.lemma == "of"
            yield from _in_nouns(child, clause, scope, real, rival or (of and node.lemma == "of"))


def _about(head: Node, modifier: Node, clause: Node) -> Node | None:
    if modifier.relation == "Appos":
        return _apposition(head, modifier, clause)
    if modifier.relation == "Acl":
        participle = modifier.tag in ("VBG", "VBN") and not modifier.one("Tsub", "Aux", "Mark")
        return _finite(modifier, head, clause) if participle and not clause.has("Modal") else None
    modifier = modifier.marked("Relative")
    if modifier.lemma == "be" and head.relation != "Tsub" and modifier.has("Aside"):
        modifier = modifier.marked(*["Shaky"] * (not head.has("Name", "Person")))
    for phrase in modifier.all("Prep", "Locn", "Agent"):
        gap = phrase.one("Pobj")
        if gap and gap.tag in _RELATIVE:  # "the inn at which she stayed"
            filled = phrase.swapped(gap, head.but(relation="Pobj").moved(gap.order))
            return modifier.swapped(phrase, filled.moved(_LAST))
    for gap in modifier.all("Tsub", "Tobj"):
        if gap.tag in _RELATIVE or gap.lemma == "that":
            order = gap.order if gap.relation == "Tsub" else modifier.order
            filler = head.but(relation=gap.relation).moved(order)
            return modifier.swapped(gap, filler.marked(*["Person"] * (gap.tag == "WP")))
    if any(child.lemma == "when" for child in modifier.children) and head.has("Time"):
        return modifier
    if any(child.lemma == "where" for child in modifier.children) and not head.has("Place"):
        return modifier if modifier.has("Aside") and not modifier.has("Midtext") else None
    if any(child.lemma == "where" for child in modifier.children):
        return modifier.plus(made("at", "Locn", _LAST).plus(head.but(relation="Pobj").moved(_LAST)))
    return None


def _apposition(head: Node, other: Node, clause: Node) -> Node | None:
    other = other.without("Punct", "Relcl", "Appos")
    name, description = (head, other) if head.has("Name") else (other, head)
    if not name.has("Name") or description.has("Name") or not description.one("Det", "Poss"):
        return None
    if other.one("Conj") or name.has("Plur") != description.has("Plur"):
        return None
    past = clause.has("Past") and not name.referent
    be = conjugate("be", past, 3, name.has("Plur"))
    subject = name.but(relation="Tsub").moved(0).marked(*description.features & {"Person"})
    description = description.but(features=description.features - {"Aside"})
    subject = subject.but(features=subject.features - {"Aside"})
    verb = made(be, "Root", 1, "VBD" if past else "VBZ", "be").marked("Appos")
    return verb.plus(subject, description.but(relation="Pred").moved(2))


def _finite(participle: Node, subject: Node, clause: Node) -> Node:
    """Make a statement of `eating a berry` or `made of gold`, in the tense of `clause`."""
    past, plural = clause.has("Past"), subject.has("Plur")
    tag = "VBD" if past else "VBP" if plural else "VBZ"
    if participle.one("Tsub", "Neg"):
        return participle
    if helper := participle.one("Aux"):  # "having finished", "being made"
        finite = helper.but(text=conjugate(helper.lemma, past, 3, plural), tag=tag)
        whole = participle.swapped(helper, finite) if helper.tag == "VBG" else participle
        return whole.plus(subject.but(relation="Tsub").moved(participle.start - 0.9)).marked(
            "Reduced"
        )
    start = participle.start
    verb = participle.plus(subject.but(relation="Tsub").moved(start - 0.9)).marked("Reduced")
    if participle.tag == "VBN":
        be = made(conjugate("be", past, 3, plural), "Aux", start - 0.1, tag, "be")
        return verb.plus(be).marked("Pass")
    return verb.but(text=conjugate(verb.lemma, past, 3, plural), tag=tag)
