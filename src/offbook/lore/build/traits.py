"""What the ranker sees of a pair: short phrases such as `thin splits an idiom`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from offbook.lore.build.english import PRONOUNS, words
from offbook.lore.build.generator import phrase
from offbook.lore.build.nouns import is_only_person
from offbook.lore.build.tree import KINDS, Node, Pair, lemmas, length
from offbook.lore.deixis import SLOT
from offbook.words.tokens import plain_words

_WORD_CLASSES = ("pointing", "stranded", "sequel", "vague", "part_of", "time_adverb", "idiom")
_VERB_CLASSES = ("incomplete", "light", "motion", "placing", "report")
_COMPLEMENTS = ("Tobj", "Pred", "Oprd", "Xcomp", "Ccomp", "Tind", "Agent", "Locn", "Prep")
_REFERRING = {"Guessed", "Close", "Distant", "Faint", "Loose", "Stray", "Unclear", "Dummy"}
_REFERRING |= {"Negative", "Quoted", "Verbatim", "Excerpt"}
_TOPICAL = ("about", "happened")  # openers whose question is not made from a clause
_SPEAKERS = ("first", "second", "we")
_NOUN_ROLES = ("Tsub", "Tobj", "Pobj")


def traits(pair: Pair) -> list[str]:
    """Return all that the ranker sees of a pair. Each trait begins with a doubt's code."""
    found = {"parse": _shape, "thin": _substance, "pointing": _reference, "long": _size}
    return sorted({f"{code} {trait}" for code, of in found.items() for trait in of(pair)})


def is_plain(clause: Node) -> bool:
    """Most faults need room, so a short main clause is safe whatever the pattern."""
    return length(clause) <= 10 and clause.has("Main") and not clause.has("Unsound")


def _shape(pair: Pair) -> Iterator[str]:
    """How the clause was parsed, and where the question tore it."""
    clause, question, answer = pair.clause, pair.question, pair.answer
    style = "whole" if pair.is_whole else "part"
    yield f"pattern {pair.pattern}"
    yield from (f"{style} of {each}" for each in clause.features & {"Unsound", "Reparsed"})
    if pair.is_whole:
        yield f"whole opens {answer.in_order()[0].tag}"
        yield f"whole finite {answer.is_finite and bool(answer.one('Tsub', 'Expl'))}"
    if pair.pattern in _TOPICAL:
        yield from _described(pair.pattern, question)
        yield f"{pair.pattern} with " + " ".join(sorted({c.relation for c in question.children}))
        yield f"{pair.pattern} {question.relation}, finite {answer.operator.tag}"
        return
    yield from (f"plain {is_plain(clause)}", f"{pair.pattern} plain {is_plain(clause)}")
    yield from (f"clause {each}" for each in clause.features - {"Note"})
    yield "verb " + " ".join(node.tag for node in (*clause.all("Aux"), clause))
    roles = [child.relation for child in question.children]
    yield from (f"has {role}" for role in roles)
    yield from (f"two {role}" for role, count in Counter(roles).items() if count > 1)
    said = length(question) + length(answer) * (not pair.is_whole) - 2  # less "what did"
    yield f"left out {_bucket(length(clause) - said)}"
    yield from (f"without {c.relation}" for c in clause.children if c.relation not in roles)
    if any(child.has("SetOff") for child in question.children):
        yield "keeps what was set off"
    yield from (f"tags {a.tag[:2]} {b.tag[:2]}" for a, b in pairwise(question.in_order()))
    loose = question.pruned(lambda node: node.relation in ("Relcl", "Ccomp", "Time", "Conditn"))
    if any(node.word >= 0 and node.tag[:1] == "W" for node in loose.walk()):
        yield "keeps a relative word"
    yield f"ends {question.in_order()[-1].tag}"
    for tree in (question, *[answer] * (not pair.is_whole)):
        for node in (each for each in tree.walk() if not each.has("Verbatim")):
            yield from (f"arc {node.tag[:2]} {child.relation}" for child in node.children)
            if node.relation == "Prep" and not node.children:
                yield "bare preposition"
    if subject := clause.one("Tsub"):
        yield from _described("subject", subject)
        yield f"agreement {subject.tag} {clause.operator.tag}"
        yield f"inverted {subject.order > clause.operator.order}"
    if not pair.is_whole:
        yield from _described("answer", answer)
    yield from _gap(pair)


def _gap(pair: Pair) -> Iterator[str]:
    """Where the answer was taken from, and what asks for it."""
    question, answer = pair.question, pair.answer
    parents = {child: node for node in question.walk() for child in node.children}
    if not (wh := next((node for node in parents if node.has("Wh")), None)):
        return
    path = [wh]
    while path[-1] in parents:
        path.append(parents[path[-1]])
    yield "gap in " + " ".join(node.relation for node in path)
    others = (child for child in question.children if child is not path[-2])
    yield from (f"{wh.text} beside {child.relation}" for child in others)
    if pair.clause.has("Neg", "Denies"):
        yield f"gap in {path[-2].relation} of a denial"
    if wh.relation == "Pobj":
        yield f"{path[1].lemma} {wh.text}"
        yield f"{path[1].lemma} after {path[2].lemma if path[2:] else ''}"
        yield f"preposition fronted {path[1].order < question.operator.order}"
        yield f"preposition at {_bucket(abs(path[1].word - pair.clause.word))}"
    if {"from", "to"} <= {node.lemma for node in pair.clause.children}:
        yield f"from and to, gap in {path[-2].relation}"
    if predicate := question.one("Pred"):
        article = predicate.one("Det")
        opening = article.lemma if article else predicate.tag
        yield f"{wh.text} in {path[-2].relation} beside {opening}"
    if not pair.is_whole:
        kinds = answer.features & KINDS - {"Male", "Female"}
        yield f"{wh.text} {wh.relation} of {path[1].lemma}"
        yield f"{wh.text} for {answer.lemma}"
        is_sure = answer.has("Listed", "Pron") or not answer.has("Name", "Person")
        is_guess = not (is_sure or is_only_person(answer.lemma)) or bool(answer.one("Conj"))
        has_more = bool(answer.one("Prep", "Appos"))
        yield f"{wh.text} {wh.relation}, guessed {is_guess}, with more {has_more}"
        yield from (f"{wh.text} for {kind}, guessed {is_guess}" for kind in kinds or [answer.tag])


def _described(role: str, said: Node) -> Iterator[str]:
    yield f"{role} {said.tag}"
    yield f"{role} opens {said.in_order()[0].tag}"
    yield from (
        f"{role} is {each}"
        for each in said.features - {"Midtext", "Note", "Open", "Pron", "Unnamed"}
    )


def _substance(pair: Pair) -> Iterator[str]:
    """Whether the question is a whole thought, and the answer tells anything."""
    question, core = pair.question, pair.answer.one("Pobj") or pair.answer
    asked, told = lemmas(question.walk()), lemmas(pair.answer.walk())
    asked += ("she",) * any(node.has("Open") and node.has("Person") for node in question.walk())
    if pair.pattern not in _TOPICAL:
        whole = bool(question.one(*_COMPLEMENTS))
        defines = question.lemma == "be" and pair.answer.relation == "Pred"  # "What is Veldra?"
        yield "defines" if defines else f"asks with {min(len(asked), 4)}, complement {whole}"
        yield f"verb {question.lemma}"
        yield f"{pair.pattern} asks with {min(len(asked), 3)}, complement {whole}"
        if question.lemma in ("be", "have", "do"):
            yield f"{pair.pattern} verb {question.lemma}"
        for name in (x for x in _VERB_CLASSES if question.lemma in words(x) and not defines):
            yield f"{name} verb, complement {whole}"
    if pair.answer.word >= 0:
        is_naming = pair.answer.has("Name") and pair.answer.relation in ("Pred", "Oprd")
        known = lemmas(n for n in question.walk() if not n.has("Pron")) if is_naming else asked
        yield f"tells {min(len({*told} - {*known}), 3)}, whole {pair.is_whole}"
    if pair.answer.word >= 0 and not pair.is_whole:
        yield from [f"answer opens {pair.answer.in_order()[0].lemma}"] * (not core.has("Open"))
        yield f"answer is bare {core.tag[:3] * (not core.children)}"
        yield from (f"answer is {name}" for name in _WORD_CLASSES if core.lemma in words(name))
        yield from _emptiness(pair, core)


def _emptiness(pair: Pair, core: Node) -> Iterator[str]:
    """Answers that are right, and still leave the player no wiser."""
    question, role = pair.question, pair.answer.relation
    articles = [article.text for article in core.all("Det")]
    if core.text.endswith(("self", "selves")):
        yield "answer is reflexive"
    if pair.clause.has("Restricts") and articles == ["the"]:  # "What was used? The materials."
        yield f"answer needs its clause in {role}"
    if question.lemma in words("light") and core.lemma in words("idiom"):
        yield "splits an idiom"
    if core.tag == "NN" and not core.children:
        yield f"bare noun in {role}"
    if role == "Manner":
        yield f"manner before verb {pair.answer.word < question.word}"
    if core.referent and core.referent.role:
        own = [n for n in question.walk() if n.referent and n.referent.role == core.referent.role]
        yield f"cast in {role}, negative {pair.clause.has('Neg')}"
        yield from (f"cast asked with own {n.relation} {n.text.endswith('self')}" for n in own)
    if core.has("Negative") or any(child.has("Negative") for child in core.children):
        yield f"negative answer in {role}"


def _reference(pair: Pair) -> Iterator[str]:
    """Words that may lean on something outside the pair."""
    asked = {*pair.question.walk()}
    if (core := pair.answer.one("Pobj") or pair.answer).has("Pron") and not core.referent:
        yield f"answer is {PRONOUNS[core.text.lower()].kind}"
        yield "answer is a pronoun"
    for side, tree in (("question", pair.question), ("answer", pair.answer)):
        said = plain_words(SLOT.sub("", phrase(tree)))  # with names for the pronouns that have one
        third = [w for w in said if w in PRONOUNS and PRONOUNS[w].kind not in _SPEAKERS]
        yield from (f"{side} says {word}, whole {pair.is_whole}" for word in third)
    for node in (n for tree in (pair.question, pair.answer) for n in tree.walk() if n.word >= 0):
        word = node.text.lower()
        side = "question" if node in asked else "whole" if pair.is_whole else "answer"
        yield from node.features & _REFERRING
        if node.has("Pron") and not (node.referent and node.referent.role):
            state = " ".join(sorted(node.features & _REFERRING | node.features & {"Open"}))
            yield f"{PRONOUNS[word].kind} {state}"
            yield f"{side} {state}, running {node.has('Midtext')}"
        if word in words("pointing") and node.tag in ("DT", "RB"):
            yield f"{side} points with {node.relation}"
            yield f"points with {word} {node.relation}, running {node.has('Midtext')}"
        if node.is_noun and not node.has("Name") and [c.lemma for c in node.children] == ["the"]:
            yield f"{side} has a bare definite {node.relation}, person {node.has('Person')}"
        yield from (
            f"{name} word"
            for name in _WORD_CLASSES
            if word in words(name) and node.relation not in ("Expl", "Mark") and node.tag != "WDT"
        )
        if node.has("Open"):  # a story may never name its "she", so that alone tells nothing
            yield from ["open it or they"] * (not node.has("Person") or node.has("Plur"))
            yield from ["open him or her"] * (node.relation != "Tsub")
        elif node.has("Pron") and not (node.referent and node.referent.role):
            yield f"pronoun {PRONOUNS[word].kind}"
        elif node.tag[:2] in ("DT", "RB", "MD", "UH", "CC", "WR") or not word[:1].isalnum():
            yield f"word {word}"
        if node.relation in _NOUN_ROLES and not node.has("Time") and _lacks_noun(node):
            yield f"no noun in {node.relation}"
            yield "no noun"
        if node.tag in ("JJR", "RBR"):
            yield f"compares {any(each.lemma == 'than' for each in pair.own)}"
        if len(word) > 3 and node.text.isupper():
            yield "capitals"


def _lacks_noun(head: Node) -> bool:
    """`The second`, `this`, `one`: the noun was said earlier."""
    nounless = head.tag[:2] in ("JJ", "RB", "DT", "CD") or head.lemma in words("vague")
    return nounless and not head.one("Prep", "Relcl")


def _size(pair: Pair) -> Iterator[str]:
    sizes: Iterable[tuple[str, Node]] = {
        "question": pair.question,
        "whole" if pair.is_whole else "answer": pair.answer,
        "whole clause" if pair.is_whole else "clause": pair.clause,
    }.items()
    for side, tree in sizes:
        yield from (f"{side} over {n}" for n in (4, 7, 10, 14, 19, 26, 36) if length(tree) > n)
    yield f"clause at word {_bucket(pair.clause.word)}"


def _bucket(number: int) -> int:
    return max(number, 0).bit_length()
