"""Interaction candidates: the question-and-answer pairs of one sentence, with their tokens."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from offbook.lore.build import generator
from offbook.lore.build.clauses import statements
from offbook.lore.build.doubts import doubts
from offbook.lore.build.doubts.pair import Pair, length
from offbook.lore.build.features import annotate
from offbook.lore.build.patterns import Pattern
from offbook.lore.build.reach import open_up, single_aims
from offbook.lore.build.tree import Node, lemmas
from offbook.lore.build.trex import Captures, construct, extract
from offbook.lore.build.trimming import Cut, short_answer, trim

MAX_WORDS = 150  # a longer sentence gives no questions
_SHORT_ANSWER = 10
_SHORT_QUESTION = 14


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
    for clause, focus in _foci(root):
        for pattern in patterns:
            for captures in extract(pattern.match, focus):
                pair = _candidate(clause, focus, pattern, captures)
                found.setdefault((pair.question, pair.answer), pair)
    return list(found.values())


def _foci(root: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each statement with each verb in it that a question can be about."""
    for said in statements(root):
        whole = open_up(said)
        yield whole, whole
        for clause in (whole, *map(open_up, single_aims(said))):
            yield from ((clause, node) for node in clause.walk() if node.has("Inner"))


def _candidate(clause: Node, focus: Node, pattern: Pattern, captures: Captures) -> Candidate:
    kept = {node.word for node in captures.values() if node is not focus} | {focus.word}
    asked = clause.swapped(focus, construct(pattern.question, captures))
    answer = short_answer(construct(pattern.answer, captures), clause, _SHORT_ANSWER)
    cut, question, faults = _best_question(clause, asked, answer, kept)
    whole = generator.statement(trim(clause, kept | {node.word for node in answer.walk()}, cut))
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
        faults,
        tuple(sorted(needs)),
        tuple(sorted(_tokens([*question.walk(), *whole.walk(), *told]) - needs)),
        lemmas(question.in_order()),
        lemmas(told),
        lemmas(whole.walk()),
        _bits(whole.walk()),
        _bits(told),
    )


def _best_question(
    clause: Node, asked: Node, answer: Node, kept: set[int]
) -> tuple[Cut, Node, tuple[str, ...]]:
    """Return the fullest wording that is sound and short, or else the shortest that is sound."""
    tried = []
    # In running prose, a question cut to the bone could be about any part of the tale.
    for cut in [Cut.CLAUSES] if clause.has("Midtext") else Cut:
        question = generator.question(trim(asked, kept, cut))
        faults = doubts(Pair(clause, question, answer))
        tried.append((cut, question, faults))
        if not faults and length(question) <= _SHORT_QUESTION:
            break
    return next((wording for wording in reversed(tried) if not wording[2]), tried[0])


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
