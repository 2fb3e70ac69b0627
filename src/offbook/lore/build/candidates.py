"""Interaction candidates: the question-and-answer pairs of one sentence, with their tokens."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from offbook.lore.build import generator
from offbook.lore.build.clauses import statements
from offbook.lore.build.doubts import doubts
from offbook.lore.build.english import words
from offbook.lore.build.features import annotate, open_up
from offbook.lore.build.patterns import Pattern
from offbook.lore.build.tree import Node, lemmas
from offbook.lore.build.trex import Captures, construct, extract

MAX_WORDS = 150  # a longer sentence gives no questions
_SHORT_ANSWER = 10
_OPTIONAL = ("Cause", "Purpose", "Means", "Concess", "Since", "Partcp", "Time", "Until", "Advcl")


class Candidate(Struct, frozen=True, array_like=True, gc=False):
    """A pair before it has an id. See `offbook.lore.model.Line` for the fields."""

    pattern: str
    kind: str
    weight: float
    question: str
    answer: str
    full: str
    doubts: tuple[str, ...]
    needs: tuple[str, ...]
    gives: tuple[str, ...]
    asks: tuple[str, ...]  # the lemmas of the question
    tells: tuple[str, ...]  # the lemmas of the answer
    says: tuple[str, ...]  # and of the full answer
    covers: int
    news: int


def candidates(root: Node, patterns: Sequence[Pattern]) -> list[Candidate]:
    """Return every pair that the patterns find in a sentence whose pronouns are resolved."""
    if sum(1 for _ in root.walk()) > MAX_WORDS:
        return []
    annotate(root)
    found: dict[tuple[str, str], Candidate] = {}
    for clause in statements(root):
        clause = open_up(clause)
        for focus in [node for node in clause.walk() if node is clause or node.has("Inner")]:
            for pattern in patterns:
                for captures in extract(pattern.match, focus):
                    pair = _candidate(clause, focus, pattern, captures, lean=False)
                    if pair.doubts and not clause.has("Midtext"):  # there, a bare pair is too vague
                        leaner = _candidate(clause, focus, pattern, captures, lean=True)
                        pair = pair if leaner.doubts else leaner
                    found.setdefault((pair.question, pair.answer), pair)
    return list(found.values())


def _candidate(
    clause: Node, focus: Node, pattern: Pattern, captures: Captures, lean: bool
) -> Candidate:
    kept = {node.word for node in captures.values() if node is not focus} | {focus.word}
    asked = clause.swapped(focus, construct(pattern.question, captures))
    question = generator.question(_trim(asked, kept, lean))
    answer = _without_asides(construct(pattern.answer, captures))
    if sum(1 for _ in answer.walk()) > _SHORT_ANSWER and not clause.has(
        "Neg", "Denies", "Modal", "Midtext"
    ):
        answer = _core(answer)
    answered = {node.word for node in answer.walk()}
    whole = generator.statement(_trim(clause, kept | answered, lean))
    full, known = _words(whole), _names(question)
    if answer.word < 0:
        short, full = answer.text, f"{answer.text}, {full}"
    elif answer.relation == "Tsub" and focus is clause:
        short = generator.echo(clause, answer)
    else:
        short = _words(answer.marked("Alone"), known)
    needs = _tokens(question.walk())
    told = [*answer.walk()] if answer.word >= 0 else [*whole.walk()]
    return Candidate(
        pattern.name,
        pattern.kind,
        pattern.weight,
        # "Who has lost his hat?" must not name its own answer.
        _stop(_words(question, _names(answer)[:1] if answer.relation == "Tsub" else []), "?"),
        _stop(short, "."),
        _stop(full, "."),
        doubts(clause, question, answer),
        tuple(sorted(needs)),
        tuple(sorted(_tokens([*question.walk(), *whole.walk(), *told]) - needs)),
        lemmas(question.in_order()),
        lemmas(told),
        lemmas(whole.walk()),
        _bits(whole.walk()),
        _bits(told),
    )


def _trim(clause: Node, kept: set[int], lean: bool) -> Node:
    """Drop adjuncts that a true statement is still true without; if `lean`, all that can go."""
    clause = _without_asides(clause)
    if clause.has("Neg", "Denies", "Hedged") or (clause.has("Modal") and not clause.has("Futr")):
        # Here an adjunct may be just what is denied, unless a comma or its place sets it apart.
        apart = [
            c
            for c in clause.all("Cause", "Concess", "Since", "Partcp")
            if c.has("SetOff", "Fronted")
        ]
        spare = [c for c in apart if not any(n.has("Wh") or n.word in kept for n in c.walk())]
        return clause.but(children=[child for child in clause.children if child not in spare])
    children = []
    for child in clause.children:
        if any(node.has("Wh") or node.word in kept for node in child.walk()):
            children.append(child)
        elif not _is_spare(child, lean and clause.lemma not in words("motion") | words("placing")):
            children.append(_core(child) if lean else child)
    return clause.but(children=children)


def _without_asides(tree: Node) -> Node:
    tree = tree.pruned(lambda node: node.has("Aside") and not node.has("Verbatim"))
    for node in tree.walk():
        if node.is_noun and not node.one("Conj") and len(node.all("Attrib")) < 2:
            node.children = [c for c in node.children if c.text not in (",", "(", ")", "--")]
    return tree


def _core(phrase: Node) -> Node:
    """Return `the men` for `the men who came`. `Every man who came` cannot lose its clause."""
    article = phrase.one("Det")
    if (
        phrase.is_noun
        and article
        and article.lemma in ("a", "an", "the")
        and not phrase.one("Predet")
    ):
        return phrase.without("Relcl", "Acl") if phrase.lemma not in words("vague") else phrase
    return phrase


def _is_spare(child: Node, lean: bool) -> bool:
    if child.relation in ("Time", "Until", "Duration"):
        return lean or any(n.is_verb or n.marks or n.has("Unclear") for n in child.walk())
    if child.relation in ("Prep", "Npadv", "Locn", "Manner", "Adv"):
        return child.has("Fronted") or (lean and child.has("Outer"))
    if child.relation == "Dep":
        return child.has("SetOff") and not child.has("Midtext")
    return child.relation in _OPTIONAL


def _words(tree: Node, named: Iterable[str] = ()) -> str:
    """Return a tree's words, with quotation marks round any that are given verbatim."""
    speech = next((node for node in tree.walk() if node.has("Verbatim")), None)
    if speech is None:
        return generator.phrase(tree, named)
    said = generator.phrase(speech) + "?" * speech.has("Asks")
    quoted = speech.but(text=f'"{said[:1].upper()}{said[1:]}"', children=[], glued=False)
    return generator.phrase(tree.swapped(speech, quoted), named)


def _stop(text: str, mark: str) -> str:
    if mark == "." and text.endswith('"'):
        return text if text.endswith('?"') else f'{text[:-1]}."'
    return text if text.endswith(mark) else text + mark


def _names(tree: Node) -> list[str]:
    return [node.referent.name if node.referent else node.alias for node in tree.walk()]


def _tokens(nodes: Iterable[Node]) -> set[str]:
    """Return the tokens on any of the nodes, and on the tuples of which both ends are there."""
    found: set[str] = set()
    ends: dict[str, set[int]] = defaultdict(set)
    for node in nodes:
        found.update(node.referent.tokens if node.referent else ())
        for label, mark in node.marks:
            ends[label].add(mark)
    return found | {label[1:] for label, marks in ends.items() if label[0] == "#" or len(marks) > 1}


def _bits(nodes: Iterable[Node]) -> int:
    """Return a set of words as one number, small enough for any reader of JSON."""
    return sum({1 << node.word % 52 for node in nodes if node.word >= 0 and node.is_content})
