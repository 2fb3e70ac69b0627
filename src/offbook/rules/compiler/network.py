"""What is worked out across rules: their order, the expressions they share, and their needs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet

from msgspec.structs import replace

from offbook.facts.language import And, Assert, Condition, Or, Pattern
from offbook.rules.book import Rule
from offbook.rules.index import NEEDS
from offbook.rules.line import WordList, fact_symbol, is_fact
from offbook.rules.template import (
    Absent,
    Choice,
    Group,
    Occurs,
    Series,
    Shared,
    Spanned,
    Template,
    Word,
    Wrapper,
    walk,
)
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.readings import FILLER

Need = frozenset[str]


def asserted(rule: Rule) -> list[Pattern]:
    return [effect.fact for effect in rule.effects if isinstance(effect, Assert)]


def in_firing_order(rules: Sequence[Rule]) -> list[Rule]:
    """Order by salience and then as written, but with each rule after those that feed it.

    Otherwise `(not (iNegative))` would depend on which of two rules happened to be written first.
    """
    feeding: dict[tuple[int, str], list[Rule]] = defaultdict(list)
    for rule in rules:
        for fact in asserted(rule):
            feeding[rule.salience, fact.name].append(rule)

    def feeders(rule: Rule) -> Iterator[Rule]:
        for name in rule.reads:
            yield from feeding.pop((rule.salience, name), ())

    ordered: list[Rule] = []
    seen: set[str] = set()
    stack: list[tuple[Rule | None, Iterator[Rule]]] = [
        (None, iter(sorted(rules, key=lambda rule: -rule.salience)))
    ]
    while stack:
        if (first := next(stack[-1][1], None)) is None:
            if done := stack.pop()[0]:
                ordered.append(done)
        elif first.name not in seen:
            seen.add(first.name)
            stack.append((first, feeders(first)))
    return ordered


def share(rules: Sequence[Rule]) -> Callable[[Template], Template]:
    """Return a function that marks the sub-expressions that these rules hold more than once."""
    uses: Counter[Template] = Counter()
    stack = [template for rule in rules for template in (*rule.templates, *rule.tested.values())]
    while stack:
        if parts := (node := stack.pop()).children():
            uses[node] += 1
            if uses[node] == 1:
                stack += parts
    shared: dict[Template, Template] = {}

    def mark(node: Template) -> Template:
        if not node.children():
            return node
        if node in shared:
            return shared[node]
        marked = node
        if isinstance(node, Wrapper):
            marked = replace(node, part=mark(node.part))
        elif isinstance(node, Group):
            marked = replace(node, parts=tuple(map(mark, node.parts)))
        if uses[node] > 1:
            reads_facts = any(isinstance(n, Spanned) and is_fact(n.name) for n in walk(node))
            marked = shared[node] = Shared(marked, len(shared), reads_facts)
        return marked

    return mark


class Needs:
    """Finds the rarest words, lists and facts that a rule cannot fire without."""

    def __init__(
        self, written: Mapping[str, int], lists: Mapping[str, WordList], passing: AbstractSet[str]
    ) -> None:
        self._passing = passing
        # Words that many templates use are taken to be common in what players type, too.
        self._commonness = {
            word: count + 50 * (word in FUNCTION_WORDS) for word, count in written.items()
        } | {name: len(entries) for name, entries in lists.items()}

    def of(self, rule: Rule) -> tuple[tuple[str, ...], ...]:
        needs = [need for template in rule.templates for need in self._template(template)]
        needs += self._condition(rule.condition)
        return tuple([tuple(sorted(need)) for need in self._rarest(needs)])

    def _template(self, node: Template) -> list[Need]:
        match node:
            case Word(symbol) | Spanned(symbol):
                return [] if symbol == FILLER else [frozenset([symbol])]
            case Series(parts) | Occurs(parts):
                return [need for part in parts for need in self._template(part)]
            case Choice(parts):
                return self._either([self._template(part) for part in parts])
            case Absent():
                return []
        return [need for part in node.children() for need in self._template(part)]

    def _condition(self, condition: Condition) -> list[Need]:
        match condition:
            case Pattern(name) if name in self._passing:
                return [frozenset([fact_symbol(name)])]
            case And(conditions):
                return [need for inner in conditions for need in self._condition(inner)]
            case Or(conditions):
                return self._either([self._condition(inner) for inner in conditions])
        return []

    def _either(self, options: Sequence[list[Need]]) -> list[Need]:
        """Whichever option holds meets its own first need, and its own second, and so on."""
        if not all(options):
            return []
        ranked = [self._rarest(needs) for needs in options]
        return [
            frozenset().union(*(needs[rank % len(needs)] for needs in ranked))
            for rank in range(max(map(len, ranked)))
        ]

    def _rarest(self, needs: list[Need]) -> list[Need]:
        return sorted(dict.fromkeys(needs), key=self._cost)[:NEEDS]

    def _cost(self, need: Need) -> int:
        return sum([self._commonness.get(symbol, 1) for symbol in need])
