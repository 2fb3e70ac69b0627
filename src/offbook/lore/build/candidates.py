"""Interaction candidates: the question-and-answer pairs of one sentence, with their tokens."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from offbook.lore.build import generator, openers
from offbook.lore.build.clauses import statements
from offbook.lore.build.features import annotate
from offbook.lore.build.guards import guards
from offbook.lore.build.patterns import Pattern
from offbook.lore.build.ranker import rate
from offbook.lore.build.reach import list_parts, open_up, single_aims
from offbook.lore.build.referents import indefinite
from offbook.lore.build.tree import Node, Pair, lemmas, length
from offbook.lore.build.trex import Captures, construct, extract
from offbook.lore.build.trimming import Cut, short_answer, trim
from offbook.lore.model import OPENER

MAX_WORDS = 150  # a longer sentence gives no questions
# The chance of being good that a pair needs to be shown. Running prose gives many to choose from.
GOOD, GOOD_IF_SHORT = 0.9, 0.75
GOOD_IN_NOTE = 0.45  # a sentence that stands by itself was written to be asked about
# Less will do for all that a sentence has, and less still for a token, which a story may need.
GOOD_IF_ONLY, GOOD_FOR_TOKEN = 0.6, 0.3
_SHORT_SENTENCE = 12
_OPENER_WEIGHT = 0.5
_SHORT_ANSWER = 10
_SHORT_QUESTION, _NEARLY = 14, 0.1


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
    chance: float
    is_general: bool  # its question gives no detail away


Wordings = list[tuple[Pair, Candidate]]  # of one question, the fullest first


def candidates(root: Node, patterns: Sequence[Pattern]) -> list[Candidate]:
    """Return a sentence's pairs, with doubts on those to hold back, and any opener it needs."""
    found: dict[tuple[str, str], tuple[Pair, Candidate]] = {}
    for pair, each in map(_chosen, generate(root, patterns)):
        found.setdefault((each.question, each.answer), (pair, each))
    specific = [(pair, each) for pair, each in found.values() if not pair.is_whole]
    kept, general = [], dict[int, bool]()  # whether each main clause has a general question
    usual = _bar(root, [each for _, each in found.values()])
    for pair, each in specific:
        bar = usual
        if each.gives:  # the best way to win a token is kept
            ways = (x.chance for _, x in specific if x.gives == each.gives and not x.doubts)
            bar = min(bar, max([GOOD_FOR_TOKEN, *ways]))
        if not each.doubts and each.chance < bar:
            each = replace(each, doubts=(rate(pair)[1],))
        if not each.doubts and pair.clause.has("Main"):
            general[pair.clause.word] = each.is_general or general.get(pair.clause.word, False)
        kept.append(each)
    if general and all(general.values()):
        return kept
    wholes = [each for pair, each in found.values() if pair.is_whole and not each.doubts]
    return kept + sorted((x for x in wholes if x.chance >= GOOD_IF_ONLY), key=_merit)[-1:]


def _bar(root: Node, pairs: Sequence[Candidate]) -> float:
    """Return the chance that a sentence's pairs need. It is lowered to let the best one through."""
    if root.has("Note"):
        return GOOD_IN_NOTE
    best = max([GOOD_IF_ONLY, *(each.chance for each in pairs if not each.doubts)])
    return min(best, GOOD_IF_SHORT if length(root) <= _SHORT_SENTENCE else GOOD)


def _chosen(wordings: Wordings) -> tuple[Pair, Candidate]:
    """Return the fullest wording that is short and nearly as good as the best, or else the best."""
    best = max(wordings, key=lambda wording: (not wording[1].doubts, wording[1].chance))
    for pair, each in wordings:
        is_good = each.doubts == best[1].doubts and each.chance >= best[1].chance - _NEARLY
        if is_good and length(pair.question) <= _SHORT_QUESTION:
            return pair, each
    return best


def _merit(opener: Candidate) -> tuple[bool, float]:
    """A good question with a verb of its own comes before `What can you tell me about …?`."""
    return opener.pattern == "lean" and opener.chance >= GOOD_IF_SHORT, opener.chance


def generate(root: Node, patterns: Sequence[Pattern]) -> Iterator[Wordings]:
    """Yield every pair of a sentence whose pronouns are resolved, with doubts only from guards."""
    is_title = length(root) > 2 and all(
        node.text[1:] == node.text[1:].upper() for node in root.walk()
    )
    if is_title or sum(1 for _ in root.walk()) > MAX_WORDS:
        return
    annotate(root)
    sentence = openers.whole(root)
    for clause, focus in _foci(root):
        for pattern in patterns:
            for captures in extract(pattern.match, focus):
                wordings = [*_wordings(clause, focus, pattern, captures)]
                yield wordings
                question, answer = wordings[0][0].question, wordings[0][0].answer
                for rest, item in list_parts(question, answer):
                    part = Pair("besides", clause, rest, item)
                    statement = trim(clause, {node.word for node in part.own}, Cut.CLAUSES)
                    yield [(part, _candidate(part, pattern, statement))]
                if sentence and clause.word == root.word and (bare := openers.lean(question)):
                    yield [_opener(Pair("lean", clause, bare, sentence, True), _words(bare))]
    if sentence and (topic := openers.topic(root)):
        yield [_opener(Pair("about", root, topic, sentence, True), openers.about(topic))]
    if sentence and (scene := openers.setting(root)):
        yield [_opener(Pair("happened", root, scene, sentence, True), openers.happened(scene))]


def _foci(root: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each statement with each verb in it that a question can be about."""
    for said in statements(root):
        whole = open_up(said)
        yield whole, whole
        for clause in (whole, *map(open_up, single_aims(said))):
            yield from ((clause, node) for node in clause.walk() if node.has("Inner"))


def _wordings(
    clause: Node, focus: Node, pattern: Pattern, captures: Captures
) -> Iterator[tuple[Pair, Candidate]]:
    kept = {node.word for node in captures.values() if node is not focus} | {focus.word}
    asked = clause.swapped(focus, construct(pattern.question, captures))
    answer = indefinite(short_answer(construct(pattern.answer, captures), clause, _SHORT_ANSWER))
    # "Who died?" could be asked of any moment in a tale, so it is also tried with all its clauses.
    is_thin = (
        length(trim(asked, kept, Cut.CLAUSES).without("Aux", "Prt")) < 3 and clause.lemma != "be"
    )
    size = 0
    for cut in [*Cut][not is_thin :]:
        trimmed = trim(asked, kept, cut)
        if size != (size := length(trimmed)):
            pair = Pair(pattern.name, clause, generator.question(trimmed), answer)
            statement = trim(clause, kept | {node.word for node in answer.walk()}, cut)
            yield pair, _candidate(pair, pattern, statement, echoes=focus is clause)


def _candidate(pair: Pair, pattern: Pattern, statement: Node, echoes: bool = False) -> Candidate:
    question, answer, whole = pair.question, pair.answer, generator.statement(statement)
    full = _words(whole)
    is_yes_or_no = answer.word < 0 and not answer.children
    if is_yes_or_no:
        short, full = answer.text, f"{answer.text}, {full}"
    elif answer.relation == "Tsub" and echoes:
        short = generator.echo(pair.clause, answer)
    else:
        short = _words(answer.marked("Alone"), _names(question))
    needs = _tokens(question.walk())
    told = [*(whole if is_yes_or_no else answer).walk()]
    return Candidate(
        pair.pattern,
        pattern.kind,
        pattern.weight,
        # "Who has lost his hat?" must not name its own answer.
        _stop(_words(question, _names(answer)[:1] if answer.relation == "Tsub" else []), "?"),
        _stop(short, "."),
        _stop(full, "."),
        guards(pair),
        tuple(sorted(needs)),
        tuple(sorted(_tokens([*question.walk(), *whole.walk(), *told]) - needs)),
        lemmas(question.in_order()),
        lemmas(told),
        lemmas(whole.walk()),
        _bits(whole.walk()),
        _bits(told),
        1.0 if pattern.is_own else rate(pair)[0],  # the ranker knows only the shipped patterns
        not openers.details(question),
    )


def _opener(pair: Pair, question: str) -> tuple[Pair, Candidate]:
    nodes, needs = [*pair.answer.walk()], _tokens(pair.question.walk())
    said, told = _stop(generator.phrase(pair.answer), "."), lemmas(nodes)
    return pair, Candidate(
        pair.pattern,
        OPENER,
        _OPENER_WEIGHT,
        _stop(question, "?"),
        said,
        said,
        guards(pair),
        tuple(sorted(needs)),
        tuple(sorted(_tokens(nodes) - needs)),
        asks=lemmas(pair.question.in_order()),
        tells=told,
        says=told,
        covers=_bits(nodes),
        news=_bits(nodes),
        chance=rate(pair)[0],
        is_general=True,
    )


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
