"""Signs that the parser misread a sentence, or that a question has torn it in the wrong place."""

from itertools import pairwise

from offbook.lore.build.doubts.pair import Check, Pair
from offbook.lore.build.english import verb_lemmas, words
from offbook.lore.build.tree import Node

_FOLLOWS = {"have": ("VBN",), "be": ("VBN", "VBG"), "get": ("VBN",)}
_FAR = 4  # words between a verb and a preposition that may well belong to something else


def _unsure_clause(pair: Pair) -> bool:
    """The clause was put together from parts that may not belong together."""
    return pair.clause.has("Shaky")


def _doubled_role(pair: Pair) -> bool:
    return any(len(pair.clause.all(role)) > 1 for role in ("Tsub", "Tobj", "Pred", "Ccomp"))


def _odd_subject(pair: Pair) -> bool:
    """`There lived a king`, `by the inn ran a brook`, or a subject that is no noun."""
    subject = pair.subject
    if subject.in_order()[0].has("AfterPreposition") and not pair.clause.has("Relative", "Reduced"):
        return True
    if subject.relation == "Expl":
        return pair.clause.lemma != "be"
    nounless = subject.tag in ("JJ", "IN", "RB", "VB", "VBD", "VBZ")
    return (nounless and not subject.one("Prep", "Det")) or subject.lemma in words("place_adverb")


def _odd_verb(pair: Pair) -> bool:
    """A verb that the dictionary lacks, or in the wrong form for its auxiliary: `has go`."""
    clause = pair.clause
    if not clause.one("Aux"):
        return clause.tag != "MD" and not verb_lemmas(clause.text)
    chain = pairwise([*clause.all("Aux"), clause])
    return any(verb.tag not in _FOLLOWS.get(helper.lemma, ("VB",)) for helper, verb in chain)


def _odd_order(pair: Pair) -> bool:
    """`Never had he seen`, `then came the king`, `the tea you may drink`."""
    clause, subject = pair.clause, pair.subject
    inverted = subject.order > clause.operator.order and clause.lemma not in words("report")
    early = (child.order < subject.order for child in clause.all("Tobj", "Pred", "Xcomp", "Neg"))
    return inverted or any(early)


def _disagreement(pair: Pair) -> bool:
    """`The king were`: the real subject is something else."""
    subject, verb = pair.subject, pair.clause.operator
    singular = (
        subject.tag in ("NN", "NNP") or subject.text in ("he", "she", "it")
    ) and not subject.has("Plur", "Group")
    counted = subject.one("Prep", "Count") or subject.lemma in words("partitive")
    return singular and not counted and (verb.tag == "VBP" or verb.text == "were")


def _stray_phrase(pair: Pair) -> bool:
    """The question holds something that has no place in its clause."""
    question = pair.question
    complements = question.all("Tobj", "Pred", "Oprd", "Npadv", "Xcomp")
    return (
        bool(question.one("Conj", "Appos", "Acl", "Relcl"))
        or any(child.has("Name") for child in question.all("Npadv"))
        or any(node.text in ("...", "[") for node in pair.asked)
        or any(child.word >= 0 and child.tag[:1] == "W" for child in question.children)
        or any(child.has("SetOff") for child in complements)
        or any(node.relation in ("Dep", "RunOn") and node.is_content for node in pair.own)
    )


def _lost_partner(pair: Pair) -> bool:
    """A preposition or an `and` with nothing after it."""
    for node in pair.own:
        gapped = node.relation == "Relcl"  # "the house that she lives in"
        phrases = [] if gapped else node.all("Prep", "Agent", "Adv", "Locn")
        if any(_is_bare(p) and (p.tag == "IN" or p.relation == "Prep") for p in phrases):
            return True
        if node.one("Cc") and (not node.one("Conj") or _last_word(node).relation == "Cc"):
            return True
    return pair.answer.tag == "IN" and not pair.answer.children


def _last_word(phrase: Node) -> Node:
    return [node for node in phrase.in_order() if node.relation != "Punct"][-1]


def _is_bare(node: Node) -> bool:
    return all(child.relation == "Punct" for child in node.children)


def _clause_for_noun(pair: Pair) -> bool:
    """`With the king was a dog`, read as if `with` governed the whole clause."""
    for node in pair.own:
        asks = any(n.tag[:1] == "W" or n.lemma == "whether" for n in node.walk())
        if node.relation == "Pobj" and node.is_finite and not asks:
            return True
        if node.is_noun and any(other.is_finite for other in node.all("Conj")):
            return True
    return False


def _split_name(pair: Pair) -> bool:
    """A line has one capitalised word without the one next to it."""
    said = {node.word for node in pair.nodes}
    return any(
        (node.has("NameGoesOn") and node.word + 1 not in said)
        or (node.has("NameBegun") and node.word - 1 not in said)
        for node in pair.own
    )


def _participle(pair: Pair) -> bool:
    """`Turning round, …`: a tale often leaves it open who turns."""
    clause = pair.clause
    # "The women, frightened at the noise, ran": no comma parts a subject from its own verb.
    glossed = any(node.has("SetOff") for node in pair.subject.walk())
    parted = clause.has("AfterComma") and not clause.has("Coord", "Relative") and not glossed
    return clause.has("Reduced") or parted


def _nounless_role(pair: Pair) -> bool:
    subject, answer = pair.subject, pair.answer
    bare_number = subject.tag == "CD" and not subject.children
    odd_answer = answer.relation in ("Oprd", "Pred", "Tobj") and not answer.is_noun
    return subject.tag[:2] in ("JJ", "DT") or subject.tag == "VBG" or bare_number or odd_answer


def _loose_attachment(pair: Pair) -> bool:
    """A phrase of a sort that the parser hangs on whatever is near."""
    named = [*pair.subject.walk(), *pair.answer.walk()]
    return (
        bool(pair.question.one("Advcl", "Partcp", "Since", "Npadv", "Dep"))
        or any(child.one("Conj") for child in pair.clause.all("Prep", "Locn", "Ccomp"))
        or any(node.relation in ("Appos", "Npadv") for node in named)
        or (pair.asks_for("Tobj") and any(p.lemma != "of" for p in pair.answer.all("Prep")))
        or any(node.tag == "WP$" or (node.text, node.tag) == ("'", "''") for node in pair.asked)
    )


def _odd_grammar(pair: Pair) -> bool:
    """`He knew not`, `found lying there his mother`, or a passive with an object."""
    clause, thing = pair.clause, pair.clause.one("Tobj")
    if thing and any(clause.order < c.order < thing.order for c in clause.all("Xcomp", "Prep")):
        return True
    if clause.one("Pred") and pair.question.one("Ccomp"):  # "the fear is great that he will go"
        return True
    late = clause.lemma != "be" and any(neg.order > clause.order for neg in clause.all("Neg"))
    return late or (clause.has("Pass") and bool(clause.one("Tobj", "Tind")))


def _unknown_name(pair: Pair) -> bool:
    """Nothing says whether the name is a who, a what or a where."""
    return pair.answer.has("Unknown") and pair.asks_for("Tobj", "Pobj")


def _misread_adjunct(pair: Pair) -> bool:
    """An `if` that means `whether`, a `before` that means `in front of`, and the like."""
    clause, answer = pair.clause, pair.answer
    if clause.has("Past") and (pair.question.one("Conditn") or answer.relation == "Conditn"):
        return True
    return {
        "Purpose": clause.has("Relative"),
        "Manner": clause.has("Pass") and not clause.one("Agent"),
        "Time": answer.lemma == "before" and not answer.is_verb,
    }.get(answer.relation, False)


def _misread_preposition(pair: Pair) -> bool:
    """`What did he leave with? Great joy.` Such a phrase tells how or where, not what."""
    clause, preposition = pair.clause, pair.preposition
    if not preposition:
        return False
    company = pair.answer.has("Person") or clause.one("Tobj")
    manner = preposition.lemma in ("in", "by", "as", "like") or (
        preposition.lemma == "with" and not company
    )
    manner = manner or (preposition.lemma in ("at", "on") and bool(clause.one("Tobj", "Adv")))
    followed = any(other.order > preposition.order for other in pair.question.all("Prep", "Agent"))
    return (manner and not clause.has("Pass")) or followed or preposition.word - clause.word > _FAR


ANYWHERE: list[Check] = [
    _unsure_clause,
    _doubled_role,
    _odd_subject,
    _odd_verb,
    _odd_order,
    _disagreement,
    _stray_phrase,
    _lost_partner,
    _clause_for_noun,
]
IN_PROSE: list[Check] = [
    _split_name,
    _participle,
    _nounless_role,
    _loose_attachment,
    _odd_grammar,
    _unknown_name,
    _misread_adjunct,
    _misread_preposition,
]
