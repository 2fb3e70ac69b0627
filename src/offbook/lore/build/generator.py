"""Trees to English, in the author's words: inversion, do-support, agreement and deixis.

What comes out is a wording (see `offbook.lore.deixis`), with slots wherever it names the cast.
"""

import re
from collections.abc import Iterable

from offbook.lore.build.english import FIRST, PRONOUNS, SECOND, Pronoun, conjugate, words
from offbook.lore.build.tree import Node, Referent, made
from offbook.lore.deixis import PLAYER, slot

_FRONT, _BACK = -5.0, 5000.0
_STRANDED_REACH = 6
_PAUSES = (",", "--", "—", ";", ":")
_ADJUNCTS = {"Time", "Locn", "Prep", "Cause", "Purpose", "Means", "Conditn", "Duration", "Until"}
_ADJUNCTS |= {"Concess", "Since", "Advcl", "Partcp", "Manner", "Npadv", "Adv", "Ccomp", "Frequency"}


def question(clause: Node) -> Node:
    """Return a clause with its `Wh` phrase at the front, and subject and auxiliary inverted."""
    clause = _canonical(clause)
    fronted = next((n for n in clause.walk() if n.has("Front")), None)
    fronted = fronted or _wh_phrase(clause)
    subject = clause.one("Expl") or clause.one("Tsub")
    if fronted and fronted is subject:
        return _agree_with_wh(clause) if fronted.has("Wh") else clause
    if fronted:
        clause = clause.swapped(fronted, fronted.moved(_FRONT))
    inner = next((n for n in clause.walk() if n.relation == "Ccomp" and n.has("Inner")), None)
    if inner and any(subject.has("Wh") for subject in inner.all("Tsub")) and not inner.has("Small"):
        clause = clause.swapped(inner, _agree_with_wh(inner.without("Mark")))
    operator = clause.operator
    if operator is not clause and operator.lemma in ("become", "get"):  # "did he become known"
        clause = clause.swapped(operator, operator.but(text=operator.lemma, tag="VB"))
        return clause.plus(_do(operator).but(order=_FRONT + 1))
    if operator is not clause or clause.lemma == "be":
        return clause.swapped(operator, operator.but(order=_FRONT + 1))
    return clause.but(text=clause.lemma, tag="VB").plus(_do(clause).but(order=_FRONT + 1))


def statement(clause: Node) -> Node:
    """Return a clause in plain order, subject first."""
    return _canonical(clause)


def echo(clause: Node, subject: Node) -> str:
    """Return a subject as a whole answer: a name stands alone, but `I` needs its `did`."""
    cast = subject.referent and subject.referent.role
    if not (cast or subject.has("Open")) or subject.one("Conj"):
        return phrase(subject)
    operator = clause.operator
    if operator is clause and clause.lemma != "be":
        operator = _do(clause)
    if not subject.referent:
        return f"{subject.text} {operator.text}{' not' * clause.has('Neg')}"
    first, second, _ = _verb_forms(operator, subject)
    i, you, name = _forms(subject, subject.referent, named=False)
    negation = ("not" if first == "can" else " not") * clause.has("Neg")
    return slot(subject.referent.role, f"{i} {first}{negation}", f"{you} {second}{negation}", name)


def phrase(tree: Node, named: Iterable[str] = ()) -> str:
    """Return a tree's words. A pronoun stays one once its referent has been `named`."""
    texts = {node: node.text for node in tree.walk()}
    names, before_it = set(named), set[str]()
    for node in tree.in_order():
        if node.has("Verbatim"):
            continue
        if referent := node.referent:
            is_named = referent.name in names or set(referent.lemmas or [""]) <= before_it
            forms = _forms(node, referent, is_named)
            texts[node] = slot(referent.role, *forms) if referent.role else forms[2]
            texts |= dict.fromkeys(node.all("Case"), "")
            names.add(referent.name)
        names.add(node.alias)
        before_it |= {node.lemma} if node.has("Name") else set()
        if subject := node.one("Tsub"):
            texts |= _agreement(node, subject)
    spoken = [node for node in tree.in_order() if texts[node]]
    items = {each.start for node in tree.walk() for each in node.all("Conj") if node.is_noun}
    said, last = "", None
    for before, node, after in zip([None, *spoken], spoken, [*spoken[1:], None], strict=False):
        follows = before is not None and before.word == node.word - 1
        precedes = after is not None and after.word == node.word + 1
        # The author's comma stays only between the words that it stood between, or in a list.
        parts = precedes and after is not None and (follows or after.order in items)
        if node.word < 0 or node.text not in _PAUSES or parts:
            is_glued = (node.glued and follows and before is last) or node.tag == "POS"
            said, last = said + " " * (not is_glued) + texts[node], node
    return _tidy(said)


def _wh_phrase(clause: Node) -> Node | None:
    """Return the `Wh` word, with its preposition if that would be lost where it stood."""
    wh = next((node for node in clause.walk() if node.has("Wh")), None)
    above = next((node for node in clause.walk() if wh in node.all("Pobj")), None)
    if above is None:
        return wh
    verb = next(node for node in clause.walk() if above in node.children)
    if not verb.is_verb:  # "out of what"
        return wh
    others = [
        node.order for node in verb.children if node.relation != "Punct" and node is not above
    ]
    amid = any(verb.order < n < above.order for n in others) and max(others) > above.order
    far = above.has("Fronted", "SetOff") or above.word - verb.word > _STRANDED_REACH
    # "Whom was he shot by across the border?" is hard to read.
    clashes = above.lemma not in ("as", "like") and any(
        node.order > above.order for node in verb.all("Prep", "Locn", "Agent", "Tobj")
    )
    return above if amid or far or clashes or above.lemma in words("unstranded") else wh


def _canonical(clause: Node) -> Node:
    """Put the subject before the verb, and what came before the subject at the end."""
    subject = clause.one("Expl") or clause.one("Tsub")
    if subject and subject.order > clause.operator.order:
        old, subject = subject, subject.moved(clause.operator.order - 0.5)
        clause = clause.swapped(old, subject)
    children = []
    for child in clause.children:
        early = subject is not None and child.order < subject.start
        if child.relation == "Source":
            child = child.plus(made(",", "Punct", _BACK)).moved(_FRONT - 1)
        elif early and child.relation in ("Adv", "Frequency") and not child.children:
            child = child.moved(clause.order - 0.01 if clause.lemma != "be" else clause.order)
        elif early and child.relation in _ADJUNCTS:
            child = child.moved(_BACK + child.order)
        children.append(child)
    return clause.but(children=children)


def _do(verb: Node) -> Node:
    text = {"VBD": "did", "VBZ": "does"}.get(verb.tag, "do")
    return made(text, "Aux", verb.order, verb.tag, "do")


def _agree_with_wh(clause: Node) -> Node:
    """`Who keeps goats?`, even if the answer is `they` or `I`."""
    operator, predicate = clause.operator, clause.one("Pred")
    if operator.tag == "MD" or (operator.tag == "VBD" and operator.lemma != "be"):
        return clause
    plural = bool(predicate and predicate.has("Plur")) and operator.text in ("are", "were")
    text = conjugate(operator.lemma, operator.tag == "VBD", 3, plural)
    return clause.swapped(operator, operator.but(text=text))


def _agreement(verb: Node, subject: Node) -> dict[Node, str]:
    """Return the finite verbs that must change with the person of their subject."""
    if not subject.referent or subject.one("Conj"):
        return {}
    role, operator = subject.referent.role, verb.operator
    forms = _verb_forms(operator, subject)
    texts = {operator: slot(role, *forms) if role else forms[2]}
    for conjunct in verb.all("Conj"):
        if conjunct.is_verb and not conjunct.one("Tsub"):
            texts |= _agreement(conjunct, subject)
    return texts


def _verb_forms(verb: Node, subject: Node) -> tuple[str, str, str]:
    past = verb.tag == "VBD"
    if subject.has("Plur") or not (verb.tag in ("VBZ", "VBP") or (past and verb.lemma == "be")):
        return verb.text, verb.text, verb.text
    third = 2 if subject.referent and subject.referent.role == PLAYER else 3
    first, second, other = (conjugate(verb.lemma, past, person) for person in (1, 2, third))
    return first, second, other


def _forms(node: Node, referent: Referent, named: bool) -> tuple[str, str, str]:
    """Return what a mention is when it means the speaker, the hearer, and someone else."""
    word = node.text.lower()
    pronoun = PRONOUNS.get(word) if node.has("Pron") else None
    leads = node.relation == "Tsub" or node.has("Subject")
    case = "subject" if leads and not node.has("Governed") else "object"
    if word.endswith(("self", "selves")):
        case = "reflexive"
    elif node.relation == "Poss":
        case = "independent" if node.has("Alone") else "possessive"
    elif pronoun and word == pronoun.independent != pronoun.object:
        case = "independent"

    def form(of: Pronoun) -> str:
        return str(getattr(of, case))

    if pronoun and pronoun.kind == "we":
        return form(pronoun), form(SECOND), form(PRONOUNS["they"])
    if referent.role == PLAYER:
        return form(FIRST), form(SECOND), form(SECOND)
    own = {"male": "he", "female": "she", "plural": "they"}.get(referent.kind)
    third = pronoun if pronoun and pronoun.kind != "first" else PRONOUNS.get(own or "")
    if pronoun and (named or case == "reflexive") and (third or case == "reflexive"):
        return form(FIRST), form(SECOND), form(third or PRONOUNS["they"])
    name = referent.name if pronoun else node.text
    if case in ("possessive", "independent"):
        name += (
            "'" if name.endswith("s") and (referent.kind == "plural" or " of " in name) else "'s"
        )
    return form(FIRST), form(SECOND), name


def _tidy(text: str) -> str:
    """Clear away the punctuation that moved or dropped words have left behind."""
    text = re.sub(r"\bcan not\b(?! only)", "cannot", text)
    if text.count('"') % 2:
        text = text.replace('"', "")
    text = re.sub(r"(?<=\w)[.,]'(?!\w)", "'", text)
    if text.count("(") != text.count(")"):
        text = re.sub(r"[()]", "", text)
    text = re.sub(r'" *([^"]*?)[ ,]*"', r'"\1"', text)
    text = re.sub(r"\s+([,;:.!?)%])", r"\1", text).replace("( ", "(").replace("$ ", "$")
    text = re.sub(r"[,;:](?:\s*[,;:])+", ",", text)
    return re.sub(r"(?<![A-Z])[\s,;:.!?—–-]+$|^[\s,;:.!?—–-]+", "", " ".join(text.split()))
