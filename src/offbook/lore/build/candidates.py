"""Interaction candidates: the question-and-answer pairs of one sentence, with their tokens."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from offbook.lore.build import generator
from offbook.lore.build.clauses import FINITE, statements
from offbook.lore.build.doubts import doubts
from offbook.lore.build.english import words
from offbook.lore.build.patterns import Pattern
from offbook.lore.build.relations import subordinator
from offbook.lore.build.tree import Node, Referent
from offbook.lore.build.trex import Captures, construct, extract

MAX_WORDS = 150  # a longer sentence gives no questions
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
    _annotate(root)
    found: dict[tuple[str, str], Candidate] = {}
    for clause in statements(root):
        clause = _open_up(clause)
        for focus in [node for node in clause.walk() if node is clause or node.has("Inner")]:
            for pattern in patterns:
                for captures in extract(pattern.match, focus):
                    pair = _candidate(clause, focus, pattern, captures)
                    found.setdefault((pair.question, pair.answer), pair)
    return list(found.values())


def lemmas(nodes: Iterable[Node]) -> tuple[str, ...]:
    """Return the content words of some nodes, with each pronoun as what it stands for."""
    found: list[str] = []
    for node in nodes:
        if node.referent:
            found += [node.referent.role] if node.referent.role else node.referent.lemmas
        elif node.is_content:
            found.append(node.lemma)
    return tuple(dict.fromkeys(found))


def _annotate(root: Node) -> None:
    """Add, in place, the features that depend on a node's neighbours."""
    ordered = root.in_order()
    after_comma = {b for a, b in zip(ordered, ordered[1:], strict=False) if a.text in ",(-—--"}
    for node in ordered:
        for child in node.children:
            first = next((n for n in child.in_order() if n.relation != "Punct"), child)
            aside = child.relation in ("Relcl", "Acl", "Appos") and first in after_comma
            child.features |= {"Aside"} if aside else set()
            if child.relation == "Conj" and (node.relation == "Tsub" or node.has("Subject")):
                child.features |= {"Subject"}
            if child.relation == "Attrib" and child.tag == "JJ" and len(node.all("Attrib")) == 1:
                common = ("old", "young", "little", "poor", "good", "great", "whole", "dear", "own")
                child.features |= set() if child.lemma in common else {"Telling"}
            # A bare noun after a preposition is mostly an idiom: "in vain", "with joy".
            bare = child.tag == "NN" and not child.children
            if (
                child.relation == "Pobj"
                and node.lemma in ("in", "at", "on", "for", "with")
                and bare
            ):
                child.features |= {"Adrift"}
            if node.is_verb and (subject := node.one("Tsub")) and child.order < subject.order:
                child.features |= {"Fronted"}
        if node.has("Time"):
            for article in node.all("Det"):
                article.features |= {"Anchored"} if article.lemma == "this" else set()


def _open_up(clause: Node) -> Node:
    """Mark what a question can reach into or ask for whole."""
    children = []
    for child in clause.children:
        if child.relation == "Xcomp" and child.is_verb and not child.one("Tsub"):
            acts = (
                child.lemma not in ("be", "have") and not child.one("Neg") and clause.lemma != "be"
            )
            whole = child.one("Conj") or any(n.tag[:1] == "W" for n in child.children)
            child = _open_up(child).marked(*["Action"] * acts)
            child = child if whole else child.marked("Inner")
        elif child.relation == "Ccomp" and child.has("Quoted") and not clause.has("Quoted"):
            child = _verbatim(child).marked(*["Content"] * (clause.lemma in words("report")))
        elif child.relation == "Ccomp" and child.operator.tag in FINITE:
            stated = clause.lemma in words("report") or subordinator(child) == "that"
            child = child.marked(*["Content"] * (stated and not clause.one("Pred", "Xcomp")))
        children.append(child)
    denies = any(node.has("Negative") for c in children if c.relation != "Neg" for node in c.walk())
    return clause.but(children=children).marked(*["Denies"] * denies)


def _verbatim(node: Node) -> Node:
    children = [_verbatim(child) for child in node.children if child.text != '"']
    marked = node.marked("Verbatim") if node.has("Quoted") else node.marked("Excerpt")
    return marked.but(children=children)


def _candidate(clause: Node, focus: Node, pattern: Pattern, captures: Captures) -> Candidate:
    kept = {node.word for node in captures.values()}
    whole = generator.statement(_trim(clause, kept))
    asked = _trim(clause.swapped(focus, construct(pattern.question, captures)), kept)
    question = generator.question(asked)
    answer = _trim(construct(pattern.answer, captures), kept, top=False)
    full = _quote(whole)
    if answer.word < 0:
        short, full = answer.text, f"{answer.text}, {full}"
    elif answer.relation == "Tsub" and focus is clause:
        short = generator.echo(clause, answer)
    else:
        short = _quote(answer.marked("Alone"), _named(question))
    needs = _tokens(question.walk())
    told = [*answer.walk()] if answer.word >= 0 else [*whole.walk()]
    return Candidate(
        pattern.name,
        pattern.kind,
        pattern.weight,
        f"{generator.phrase(question)}?",
        _stop(short),
        _stop(full),
        doubts(clause, question, answer),
        tuple(sorted(needs)),
        tuple(sorted(_tokens([*question.walk(), *whole.walk(), *told]) - needs)),
        lemmas(question.in_order()),
        lemmas(told),
        lemmas(whole.walk()),
        _bits(whole.walk()),
        _bits(told),
    )


def _trim(tree: Node, kept: set[int], top: bool = True) -> Node:
    """Drop asides, and those adjuncts that a true statement is still true without."""
    tree = tree.pruned(lambda node: node.has("Aside") and not node.has("Verbatim"))
    for node in tree.walk():
        if node.is_noun and not node.one("Conj") and len(node.all("Attrib")) < 2:
            node.children = [c for c in node.children if c.text not in (",", "(", ")", "--")]
    if not top or tree.has("Neg", "Denies", "Modal", "Hedged"):
        return tree
    return tree.but(children=[child for child in tree.children if not _is_spare(child, kept)])


def _is_spare(child: Node, kept: set[int]) -> bool:
    if child.has("Wh") or any(node.word in kept for node in child.walk() if node.word >= 0):
        return False
    if child.relation in ("Time", "Until"):
        return any(node.is_verb or node.marks or node.has("Unclear") for node in child.walk())
    opens = child.relation in ("Prep", "Npadv") and child.has("Fronted")
    return opens or child.relation in _OPTIONAL


def _quote(tree: Node, named: frozenset[Referent] = frozenset()) -> str:
    """Return a tree's words, with quotation marks round any that are given verbatim."""
    speech = next((node for node in tree.walk() if node.has("Verbatim")), None)
    if speech is None:
        return generator.phrase(tree, named)
    said = generator.phrase(speech.pruned(lambda node: node.text == '"'))
    quoted = speech.but(text=f'"{said[:1].upper()}{said[1:]}"', children=[], referent=None)
    return generator.phrase(tree.swapped(speech, quoted), named)


def _stop(text: str) -> str:
    return text if text.endswith(".") else f"{text}."


def _named(question: Node) -> frozenset[Referent]:
    return frozenset(node.referent for node in question.walk() if node.referent)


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
