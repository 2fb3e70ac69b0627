"""Relative clauses, participles and appositions, each rebuilt as a clause that can stand alone."""

from collections.abc import Iterator

from offbook.lore.build.english import conjugate, words
from offbook.lore.build.referents import definite, name_of
from offbook.lore.build.tree import KINDS, Node, made

_RELATIVE = ("WP", "WDT")
_LAST = 9000.0


def glossed(head: Node, phrase: Node) -> Node | None:
    """Return the name, if any, that a predicate or an apposition describes."""
    is_predicate = phrase.relation == "Pred" and head.lemma == "be"
    named = head.one("Tsub") if is_predicate else head if phrase.relation == "Appos" else None
    if not named or phrase.has("Name") or phrase.one("Conj") or not named.is_noun:
        return None
    articles = [[det.lemma for det in each.all("Det")] for each in (named, phrase)]
    is_known = (
        named.has("Name") or named.referent or articles in ([["the"], ["a"]], [["the"], ["an"]])
    )
    is_known = is_known and phrase.lemma not in words("vague")
    bare = named.without("Relcl", "Acl", "Appos", "Punct", "Case")
    return bare if is_known and named.has("Plur") == phrase.has("Plur") else None


def _gives_examples(phrase: Node) -> bool:
    return phrase.lemma == "include" or any(node.lemma == "such" for node in phrase.children)


def said_of(noun: Node, clause: Node, real: bool, same: Node | None) -> Iterator[Node]:
    """Yield a noun's modifiers as clauses, if it names something that the author takes to exist."""
    examples = [child for child in noun.all("Prep") if _gives_examples(child)]
    head = noun.without("Relcl", "Acl", "Appos", "Punct", "Conj", "Cc", "Case")
    head = head.but(features=head.features - {"Aside", "SetOff"})
    if noun.one("Conj") and noun.tag in ("NN", "NNP"):
        head = head.but(features=head.features - {"Plur"})
    if any(n.has("Negative") or n.lemma in ("any", "every", "each") for n in head.walk()):
        return
    article = noun.one("Det")
    known = noun.has("Name") or noun.one("Poss") or (article and article.lemma == "the")
    # "People who pay get in" does not say that people pay.
    generic = not noun.one("Det", "Poss", "Count") and not known and not clause.has("Past")
    for modifier in [*noun.all("Relcl", "Acl", "Appos"), *examples]:
        aside = modifier.has("Aside")
        exists = real or (known and (aside or not clause.has("Modal")))
        narrows = generic and not aside and modifier.relation == "Relcl"
        names = modifier.relation == "Appos" or modifier.lemma in ("name", "call")
        better = None if names else same or name_of(noun)
        if exists and not narrows and (said := _about(better or definite(head), modifier, clause)):
            yield said.marked(*["Restricts"] * (not better and not aside and not names))


def _about(head: Node, modifier: Node, clause: Node) -> Node | None:
    """Return what a modifier says of its noun, within `clause`."""
    if modifier.relation == "Appos":
        return _apposition(head, modifier, clause)
    if modifier.relation == "Relcl":
        return _relative(head, modifier.marked("Relative"))
    if modifier.relation == "Prep":
        return _examples(head, modifier, clause)
    participle = modifier.tag in ("VBG", "VBN") and not modifier.one("Tsub", "Mark")
    if not participle or any(helper.tag != "VBG" for helper in modifier.all("Aux")):
        return None
    return None if clause.has("Modal") else finite(modifier, head, clause)


def finite(participle: Node, subject: Node, clause: Node) -> Node:
    """Make a statement of `eating a berry` or `made of gold`, in the tense of `clause`."""
    if participle.one("Tsub", "Neg"):
        return participle
    dated = participle.tag == "VBN" and bool(participle.one("Time"))  # "built in 1911"
    is_over = clause.has("Past") or (clause.tag == "VBN" and clause.operator.lemma == "have")
    verb = _tensed(participle, is_over or dated, subject.has("Plur"))
    return verb.plus(subject.but(relation="Tsub").moved(participle.start - 0.9)).marked("Reduced")


def _tensed(participle: Node, past: bool, plural: bool) -> Node:
    def tensed(verb: Node) -> Node:
        tag = "VBD" if past else "VBP" if plural else "VBZ"
        return verb.but(text=conjugate(verb.lemma, past, 3, plural), tag=tag)

    if helper := participle.one("Aux"):  # "having finished", "being made"
        return participle.swapped(helper, tensed(helper)) if helper.tag == "VBG" else participle
    if participle.tag == "VBN":
        return participle.plus(tensed(made("be", "Aux", participle.start - 0.1))).marked("Pass")
    children = [
        _tensed(child, past, plural) if (child.relation, child.tag) == ("Conj", "VBG") else child
        for child in participle.children
    ]
    return tensed(participle.but(children=children))


def _relative(head: Node, relative: Node) -> Node | None:
    if relative.lemma == "be" and head.relation != "Tsub" and relative.has("Aside"):
        # "Which was a pity" is about all that went before.
        relative = relative.marked(*["Shaky"] * (not head.has("Name", "Person")))
    for phrase in relative.all("Prep", "Locn", "Agent"):
        gap = phrase.one("Pobj")
        if gap and gap.tag in _RELATIVE:  # "the inn at which she stayed"
            filled = phrase.swapped(gap, head.but(relation="Pobj").moved(gap.order))
            return relative.swapped(phrase, filled.moved(_LAST))
    for gap in relative.all("Tsub", "Tobj"):
        if gap.tag in _RELATIVE or gap.lemma == "that":
            order = gap.order if gap.relation == "Tsub" else relative.order
            filler = head.but(relation=gap.relation).moved(order)
            return relative.swapped(gap, filler.marked(*["Person"] * (gap.tag == "WP")))
        whose = gap.one("Poss")
        if whose and whose.tag == "WP$" and gap.relation == "Tsub" and not head.one("Prep"):
            owner = head.plus(made("'s", "Case", _LAST, "POS")).but(relation="Poss")
            return relative.swapped(whose, owner.moved(whose.order))
    openers = {child.lemma for child in relative.children if child.tag[:1] == "W"}
    if "where" in openers:
        return _where(head, relative)
    if openers:
        return relative if openers == {"when"} and head.has("Time") else None
    return _bare_relative(head, relative)


def _where(head: Node, relative: Node) -> Node | None:
    if head.has("Place") and head.lemma != "place":
        place = head.but(relation="Pobj").moved(_LAST)
        at = "in" if head.has("Name") else "at"
        return relative.plus(made(at, "Locn", _LAST, "IN").plus(place))
    return relative if relative.has("Aside") else None


def _bare_relative(head: Node, relative: Node) -> Node | None:
    """`The men he met`, `the house she lives in`. In `the day he left`, nothing is missing."""
    circumstance = head.has("Time") or head.lemma in words("circumstance")
    if circumstance or relative.has("Aside") or not relative.one("Tsub"):
        return None
    for phrase in relative.all("Prep"):
        if not phrase.children:
            filled = phrase.plus(head.but(relation="Pobj").moved(phrase.order))
            return relative.swapped(phrase, filled)
    if relative.one("Tobj", "Pred", "Xcomp", "Ccomp", "Conj") or relative.has("Pass"):
        return None
    filler = head.but(relation="Tobj").moved(relative.order)
    return None if relative.lemma == "be" else relative.plus(filler).marked("Reduced")


def _examples(head: Node, including: Node, clause: Node) -> Node | None:
    """`The gifts, including a ring` says that the gifts include a ring."""
    examples = including.one("Pobj")
    if not examples or not head.has("Plur") or head.one("Count") or examples.is_verb:
        return None
    verb = including.but(children=[examples.but(relation="Tobj")], tag="VBG", lemma="include")
    return finite(verb, head.without("Prep"), clause)


def _apposition(head: Node, other: Node, clause: Node) -> Node | None:
    aims = [each for each in other.all("Relcl") if each.operator.tag == "TO"]  # "the first to go"
    other = other.without("Punct", "Relcl", "Appos").plus(*aims)
    name, description = (head, other) if head.has("Name") else (other, head)
    if not name.has("Name") or description.has("Name") or not description.one("Det", "Poss"):
        return None
    if (
        other.one("Conj")
        or any(c.lemma != "of" for c in name.all("Prep"))
        or name.has("Plur") != description.has("Plur")
    ):
        return None
    past = clause.has("Past") and not name.referent
    be = conjugate("be", past, 3, name.has("Plur"))
    kinds = (name if name.has("Listed") else description).features & KINDS
    subject = name.but(relation="Tsub", features=name.features - KINDS | kinds).moved(0)
    description = description.but(features=description.features - {"Aside"})
    if [child.lemma for child in description.children] == ["the"] and not other.has("Aside"):
        article = (
            "An" if description.text[0] in "aeiou" else "A"
        )  # "the novelist Ruth" is one of many
        description = description.but(children=[description.children[0].marked(article)])
    subject = subject.but(features=subject.features - {"Aside"})
    verb = made(be, "Root", 1, "VBD" if past else "VBZ", "be").marked("Appos")
    return verb.plus(subject, description.but(relation="Pred").moved(2))
