"""Parse checks: reasons to hold a line back from players."""

from collections.abc import Iterator
from itertools import pairwise

from offbook.lore.build.clauses import FINITE
from offbook.lore.build.english import verb_lemmas, words
from offbook.lore.build.pronouns import fits
from offbook.lore.build.tree import Node, lemmas

MAX_QUESTION = 28
MAX_ANSWER = 50
_PLAIN = 15  # the most words in a question or an answer drawn from running prose

_COMPLEMENTS = ("Tobj", "Pred", "Oprd", "Xcomp", "Ccomp", "Tind", "Agent", "Locn", "Prep")
_FOLLOWS = {"have": ("VBN",), "be": ("VBN", "VBG"), "get": ("VBN",)}


def doubts(clause: Node, question: Node, answer: Node) -> tuple[str, ...]:
    """Return the codes of what may be wrong with a pair, as `offbook.lore.doubts` explains them."""
    nodes = [*question.walk(), *answer.walk()]
    own = [node for node in nodes if not node.has("Verbatim")]
    asked, said = (sum(n.relation != "Punct" for n in t.walk()) for t in (question, answer))
    checks = {
        "parse": any(_clause_faults(clause))
        or (clause.has("Midtext") and any(_prose_faults(clause, question, answer)))
        or any(_phrase_faults(question, own)),
        "speech": any(_speech_faults(clause, question, nodes)),
        "supposed": _is_supposed(clause),
        "pronoun": any(node.has("Unclear") and not _is_bound(node, own) for node in own),
        "pointing": any(map(_points, own)),
        "long": asked > MAX_QUESTION or said > MAX_ANSWER,
        "thin": any(_question_gaps(question)) or any(_answer_gaps(question, answer)),
    }
    return tuple(code for code, failed in checks.items() if failed)


def _clause_faults(clause: Node) -> Iterator[object]:
    """Yield the results of tests, each true if the clause is not shaped like an English one."""
    subject = clause.one("Expl") or clause.one("Tsub") or clause
    yield clause.has("Shaky", "Sharing")
    yield subject.relation == "Expl" and clause.lemma != "be"
    yield any(len(clause.all(relation)) > 1 for relation in ("Tsub", "Tobj", "Pred", "Ccomp"))
    yield subject.tag in ("JJ", "IN", "RB", "VB", "VBD", "VBZ") and not subject.one("Prep", "Det")
    yield clause.tag != "MD" and not verb_lemmas(clause.text) and not clause.one("Aux")
    # "Never had he seen", "then came the king", "the tea you may drink".
    yield subject.order > clause.operator.order and clause.lemma not in words("report")
    yield any(child.order < subject.order for child in clause.all("Tobj", "Pred", "Xcomp", "Neg"))
    for helper, verb in pairwise([*clause.all("Aux"), clause]):
        yield verb.tag not in _FOLLOWS.get(helper.lemma, ("VB",))
    singular = subject.tag in ("NN", "NNP") and not subject.has("Plur", "Group")
    yield subject.lemma in words("place_adverb")
    yield (
        (clause.operator.tag == "VBP" or clause.operator.text == "were")
        and singular
        and not subject.one("Prep")
    )


def _prose_faults(clause: Node, question: Node, answer: Node) -> Iterator[object]:
    """Yield tests of what the parser gets right in a plain note, but often wrong in a tale."""
    subject = clause.one("Tsub") or clause
    yield clause.has("Reduced")
    yield sum(1 for _ in question.walk()) > _PLAIN or sum(1 for _ in answer.walk()) > _PLAIN
    yield subject.tag[:2] in ("JJ", "DT")
    yield answer.relation in ("Oprd", "Pred", "Tobj") and not answer.is_noun
    yield any(child.one("Conj") for child in clause.all("Prep", "Locn", "Ccomp"))
    yield any(node.relation in ("Appos", "Npadv") for node in [*subject.walk(), *answer.walk()])
    yield any(neg.order > clause.order for neg in clause.all("Neg")) and clause.lemma != "be"
    yield question.one("Conditn") and clause.has("Past")
    yield answer.relation == "Conditn" and clause.has("Past")
    yield answer.relation == "Purpose" and clause.has("Relative")
    yield answer.relation == "Manner" and clause.has("Pass") and not clause.one("Agent")
    yield answer.relation == "Time" and answer.lemma == "before" and not answer.is_verb
    yield subject.tag == "VBG" or (subject.tag == "CD" and not subject.children)
    yield question.one("Advcl", "Partcp", "Since", "Npadv", "Dep")
    yield any(
        not other.one("Det", "Poss") and not other.has("Name") for other in subject.all("Appos")
    )
    stranded = [c for c in question.all("Prep", "Agent") if any(n.has("Wh") for n in c.children)]
    yield stranded and stranded[0].lemma in ("in", "by", "as", "like") and not clause.has("Pass")
    yield stranded and stranded[0].word - clause.word > 4
    yield (
        stranded
        and stranded[0].lemma == "with"
        and not clause.one("Tobj")
        and not clause.has("Pass")
        and not answer.has("Person")
    )
    yield stranded and any(c.order > stranded[0].order for c in question.all("Prep", "Agent"))
    yield any(
        node.one("Cc") and not node.one("Conj") for node in [*question.walk(), *answer.walk()]
    )
    yield clause.has("Pass") and clause.one("Tobj", "Tind")
    yield any(
        node.tag == "WP$" or node.text == "'" for node in question.walk() if node.tag != "POS"
    )


def _phrase_faults(question: Node, nodes: list[Node]) -> Iterator[object]:
    yield question.one("Conj", "Appos", "Acl", "Relcl")

    yield any(node.text in (";", ":", "...", "[") for node in question.walk())
    yield any(child.word >= 0 and child.tag[:1] == "W" for child in question.children)
    yield any(c.has("SetOff") for c in question.all("Tobj", "Pred", "Oprd", "Npadv", "Xcomp"))
    for node in nodes:
        yield node.relation in ("Dep", "RunOn") and node.is_content
        # A preposition or an "and" with nothing after it has lost its partner to another word.
        yield node.tag == "IN" and node.relation in ("Prep", "Agent", "Adv") and not node.children
        yield node.has("Halved") and not any(
            abs(n.word - node.word) == 1 and n.text == "-" for n in nodes
        )
        yield node.relation == "Pobj" and node.operator.tag in FINITE and not _has_wh(node)
        yield node.is_noun and any(other.operator.tag in FINITE for other in node.all("Conj"))


def _speech_faults(clause: Node, question: Node, nodes: list[Node]) -> Iterator[object]:
    yield clause.has("Quoted") and not clause.one("Source")
    yield any(node.has("Asks") and node.has("Verbatim") for node in question.walk())
    for node in nodes:
        if not node.has("Verbatim"):
            spoken = node.has("Quoted") and not question.has("Quoted")
            yield spoken and (node.one("Tsub") or node.has("Midtext"))
        elif node.has("Midtext"):  # one turn of a dialogue, which leans on the others
            yield node.has("Excerpt", "Pron") or node.text.lower() in words("pointing")
            yield node.relation in ("Discourse", "Cc") and node.has("Fronted")


def _is_supposed(clause: Node) -> bool:
    """In a narrative, a `would` with no condition in sight is imagined, or someone's thought."""
    imagined = clause.operator.text in ("would", "might", "should") and clause.has("Midtext")
    return imagined and not clause.one("Conditn")


def _question_gaps(question: Node) -> Iterator[object]:
    """Yield the results of tests, each true if the question is not a whole thought."""
    wh = next((node for node in question.walk() if node.has("Wh")), None)
    for verb in (node for node in question.walk() if node.is_verb and node.relation != "Aux"):
        if (
            verb.word >= 0
            and not verb.has("Pass", "Verbatim")
            and verb.relation in ("Root", "Xcomp", "Ccomp")
        ):
            particle = verb.one("Prt", "Adv") and verb.lemma in words("motion") - {"take", "put"}
            yield verb.lemma in words("incomplete") and not verb.one(*_COMPLEMENTS) and not particle
            yield verb.lemma in ("spend", "put", "take", "give") and not verb.one(
                "Tobj", "Ccomp", "Prt"
            )
            yield verb.lemma in words("putting") and not verb.one("Locn", "Prep", "Prt", "Adv")
    yield (
        question.lemma in ("go", "come")
        and question.has("Midtext")
        and not question.one(*_COMPLEMENTS)
    )
    yield (
        any(node.has("Dummy") for node in question.children)
        and not question.one("Pred")
        and question.lemma not in ("rain", "snow")
    )
    if not wh and question.has("Midtext"):
        yield sum(node.is_content and node.tag[:2] != "RB" for node in question.walk()) < 3
    if wh:
        ways = [c for c in question.all("Locn", "Prep") if c.lemma in words("directional")]
        yield wh.relation == "Locn" and ways and question.has("Midtext")
        yield wh.relation == "Purpose" and question.has("Reduced")
        cast = [node for node in question.walk() if node.referent and node.referent.role]
        yield wh.relation == "Tsub" and any(node.text.endswith("self") for node in cast)
        yield question.lemma == "be" and wh.relation == "Pobj" and not question.one("Pred")
        told = sum(node.is_content or node.has("Open") for node in question.walk())
        yield (
            told < 2
            and question.has("Midtext")
            and (question.lemma != "be" or wh.relation == "Tsub")
        )


def _answer_gaps(question: Node, answer: Node) -> Iterator[object]:
    if answer.word < 0:
        return
    core = answer.one("Pobj") or answer
    qualified = core.one("Prep", "Relcl", "Acl", "Attrib", "Count", "Compound")
    yield core.has("Pron") and not core.referent and not (core.has("Open") and core.has("Person"))
    yield core.text.endswith(("self", "selves")) or core.tag[:1] == "W" or core.lemma == "often"
    yield core.lemma in words("vague") | words("pointing") and not qualified
    yield core.lemma in ("time", "moment", "while", "bit", "day") and not qualified
    yield (
        answer.is_verb
        and answer.lemma in (*words("incomplete"), "would", "will", "could")
        and not answer.one(*_COMPLEMENTS, "Adv", "Prt")
    )
    yield answer.relation == "Pobj" and answer.lemma in words("idiom") and not qualified
    yield answer.relation == "Tobj" and answer.lemma == "time"
    if answer.relation == "Tobj" and question.lemma in words("light"):
        yield answer.lemma in words("idiom") or answer.has("Time")
        yield answer.tag == "NN" and not answer.children and question.lemma in ("take", "make")
    yield not any(character.isalnum() for node in answer.walk() for character in node.text)
    told = set(lemmas(answer.walk()))
    # "Who said that she left?" gives nothing away, but "Who likes Mara's goat? Mara." does.
    yield told and told <= set(
        lemmas(
            n
            for n in question.walk()
            if not n.has("Pron") or question.one("Source") or answer.relation != "Tsub"
        )
    )


def _points(node: Node) -> bool:
    """`This parish` in a note by itself is the speaker's own. In running prose it points back."""
    word = node.text.lower()
    if word in words("stranded") or (word == "that" and node.relation == "Pobj"):
        return node.has("Midtext")
    if word in ("before", "after") and not node.one("Pobj") and node.relation != "Mark":
        return node.has("Midtext")  # "the day before"
    if node.has("Halved") and word == "to":  # "to-night"
        return node.has("Midtext")
    if word in ("so", "as") and node.relation == "Advmod":
        return node.has("Midtext")  # "so angry", "just as strong"
    if word in words("sequel"):
        return node.has("Midtext") and node.relation in (
            "Det",
            "Attrib",
            "Adv",
            "Pobj",
            "Tsub",
            "Advmod",
            "Count",
            "Quantmod",
        )
    if (
        word not in words("pointing")
        or node.relation in ("Mark", "Expl")
        or node.tag in ("WDT", "IN")
    ):
        return False
    if node.one("Prep", "Relcl") or (word == "such" and node.relation != "Predet"):
        return False
    return node.has("Midtext")


def _has_wh(clause: Node) -> bool:
    return any(node.tag[:1] == "W" or node.lemma == "whether" for node in clause.walk())


def _is_bound(pronoun: Node, nodes: list[Node]) -> bool:
    """Whether the pair has an earlier noun for the pronoun, and so reads as the author's did."""
    if pronoun.has("Quoted", "Midtext"):  # where it may well mean someone from further back
        return False
    earlier = (n for n in nodes if (n.alias or n.referent) and 0 <= n.word < pronoun.word)
    return any(fits(pronoun, n) and (n.relation == "Tsub" or not n.has("Animal")) for n in earlier)
