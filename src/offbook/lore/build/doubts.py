"""Parse checks: reasons to hold a line back from players, each with a way to reword."""

from collections.abc import Iterator
from itertools import pairwise

from offbook.lore.build.english import verb_lemmas, words
from offbook.lore.build.pronouns import fits
from offbook.lore.build.tree import Node

MAX_QUESTION = 22
MAX_ANSWER = 40

_COMPLEMENTS = ("Tobj", "Pred", "Oprd", "Xcomp", "Ccomp", "Tind", "Agent")
_SUBJECT_TAGS = ("NN", "NNS", "NNP", "NNPS", "PRP", "CD", "VBG")


def doubts(clause: Node, question: Node, answer: Node) -> tuple[str, ...]:
    """Return the codes of what may be wrong with a pair, as `offbook.lore.doubts` explains them."""
    found = [
        *_of_clause(clause),
        *_of_question(question, answer),
        *_of_references(question, answer),
    ]
    return tuple(dict.fromkeys(found))


def _of_clause(clause: Node) -> Iterator[str]:
    subject = clause.one("Expl") or clause.one("Tsub")
    if clause.has("Quoted") and not clause.one("Source"):
        yield "speech"
    if clause.has("Shaky", "Sharing") or not subject:
        yield "parse"
        return
    if clause.one("Dep", "Conj", "Appos") or len(clause.all("Tsub")) > 1:
        yield "parse"
    if any(len(clause.all(relation)) > 1 for relation in ("Tobj", "Pred", "Ccomp")):
        yield "parse"
    if subject.relation == "Tsub" and subject.tag not in _SUBJECT_TAGS and not subject.one("Prep"):
        yield "parse"
    if clause.tag != "MD" and not verb_lemmas(clause.text) and not clause.one("Aux"):
        yield "parse"
    if subject.order > clause.operator.order and clause.lemma not in words("report"):
        yield "parse"  # "never had he seen", "then came the king"
    if any(child.order < subject.order for child in clause.all("Tobj", "Pred", "Xcomp", "Neg")):
        yield "parse"
    if not _tense_is_sound(clause, subject):
        yield "parse"
    # A past "would" with no condition in sight is imagined, or someone's thought.
    if clause.operator.text in ("would", "might", "should") and not clause.one("Conditn", "Source"):
        yield "supposed"
    if clause.one("Advcl") and clause.has("Modal", "Neg"):
        yield "supposed"


def _tense_is_sound(clause: Node, subject: Node) -> bool:
    helpers = clause.all("Aux")
    follows = {"have": ("VBN",), "be": ("VBN", "VBG"), "get": ("VBN",), "to": ("VB",)}
    for helper, verb in pairwise([*helpers, clause]):
        if verb.tag not in follows.get(helper.lemma, ("VB",)):
            return False
    if clause.operator.tag == "VBP" and subject.relation == "Tsub":
        return subject.has("Plur", "Pron", "Group") or not subject.is_noun
    return True


def _of_question(question: Node, answer: Node) -> Iterator[str]:
    asked = [node for node in question.walk() if node.relation != "Punct"]
    said = [node for node in answer.walk() if node.relation != "Punct"]
    if len(asked) > MAX_QUESTION or len(said) > MAX_ANSWER:
        yield "long"
    plain = [node for node in [*asked, *said] if not node.has("Verbatim")]
    if any(node.relation in ("Dep", "RunOn") or node.tag in ("XX", "FW", "UH") for node in plain):
        yield "parse"
    if any(node.text in (";", ":", "--", "—", "...", "[") for node in question.walk()):
        yield "parse"
    if any(child.word >= 0 and child.tag[:1] == "W" for child in question.children):
        yield "parse"
    for node in plain:
        # A preposition with nothing after it has lost its object to another word.
        if node.tag == "IN" and node.relation in ("Prep", "Agent") and not node.children:
            yield "parse"
        if node.one("Cc") and not node.one("Conj"):
            yield "parse"
    if any(n.has("Quoted") != question.has("Quoted") and n.one("Tsub") for n in plain):
        yield "speech"
    if any(node.has("Excerpt") for node in said):
        yield "speech"
    if _is_thin(question, answer):
        yield "thin"


def _is_thin(question: Node, answer: Node) -> bool:
    """Whether the question names too little to be asked, or the answer too little to be told."""
    wh = next((node for node in question.walk() if node.has("Wh")), None)
    rest = [c for c in question.children if c.relation not in ("Tsub", "Aux", "Neg", "Source")]
    if question.lemma in words("incomplete") and not question.has("Pass"):
        needed = [
            c for c in rest if c.relation not in ("Time", "Manner", "Cause", "Purpose", "Adv")
        ]
        if not needed or (
            question.lemma in ("be", "have") and not question.one(*_COMPLEMENTS, "Locn", "Prep")
        ):
            return True
    if wh and sum(node.is_content or node.has("Open") for node in question.walk()) < 2:
        return question.lemma != "be" or wh.relation == "Tsub"
    if not wh:
        return False
    if answer.has("Pron") and (not answer.referent or answer.text.endswith(("self", "selves"))):
        return True
    if answer.lemma in words("vague") and not answer.one("Prep", "Relcl"):
        return True
    if (
        wh.relation == "Tobj"
        and question.lemma in words("light")
        and answer.lemma in words("idiom")
    ):
        return True
    told = {node.lemma for node in answer.walk() if node.is_content}
    return bool(told) and told <= {node.lemma for node in question.walk()}


def _of_references(question: Node, answer: Node) -> Iterator[str]:
    nodes = [*question.walk(), *answer.walk()]
    subject = question.one("Tsub")
    for node in nodes:
        if node.has("Verbatim"):
            continue
        if node.has("Unclear") and not _is_bound(node, subject, question):
            yield "pronoun"
        points = node.text.lower() in words("pointing") and node.relation not in ("Mark", "Expl")
        relative = node.tag in ("WDT", "IN") or (node.lemma == "such" and node.relation != "Predet")
        if points and not relative and not node.one("Prep") and not node.has("Anchored"):
            yield "pointing"


def _is_bound(pronoun: Node, subject: Node | None, question: Node) -> bool:
    """Whether a reader takes the pronoun for the question's subject, as in the author's sentence."""
    if pronoun.has("Quoted") or not subject or subject.has("Pron", "Wh"):
        return False
    return pronoun.relation == "Poss" and subject.word < pronoun.word and fits(pronoun, subject)
