"""Why a line meant what it did: the words that matched, and the chain of rules to each act."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from msgspec import Struct

from offbook.facts.arithmetic import equal
from offbook.facts.language import Variable
from offbook.rules.book import TESTED, Fact, show, spanned
from offbook.rules.line import Line, bits, fact_symbol, is_fact
from offbook.rules.memory import Firing
from offbook.words.readings import spell_out

_MAX_INDENT = 20
_MAX_TEMPLATE = 80  # characters shown; the rule's place leads to the rest


class Step(Struct, frozen=True, omit_defaults=True):
    """One firing of a rule."""

    rule: str
    place: str
    templates: tuple[str, ...] = ()
    words: str = ""  # those that the templates matched
    retracted_words: str = ""
    premises: tuple[str, ...] = ()
    asserted: tuple[str, ...] = ()
    retracted: tuple[str, ...] = ()
    undefined: tuple[str, ...] = ()


class Neighbour(Struct, frozen=True):
    """An example that is like the line."""

    text: str
    act: str
    line: int
    likeness: float  # 1 for the same words


class Likeness(Struct, frozen=True):
    """The taught act that fits a line best, and whether it fits well enough."""

    act: str
    accepted: bool
    score: float
    threshold: float
    nearest: tuple[Neighbour, ...]
    templates: tuple[str, ...] = ()  # the learned ones that matched
    note: str = ""

    def __str__(self) -> str:
        head = f"{self.act}\n  taught" if self.accepted else f"declined {self.act}"
        lines = [f"{head}: it scores {self.score}, and needs {self.threshold}"]
        lines += [self.note] if self.note else []
        lines += [f"matched {template}" for template in self.templates]
        lines += [
            f'like "{each.text}" ({each.act or "off topic"}, line {each.line}): {each.likeness}'
            for each in self.nearest
        ]
        return "\n    ".join(lines)


class Why(Struct, frozen=True):
    """As text, a tree for each act, and then the rules that fired and led to none."""

    words: str = ""
    repairs: dict[str, str] = {}
    acts: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    taught: tuple[Likeness, ...] = ()

    def __str__(self) -> str:
        lines = [f"words: {self.words}"]
        lines += [f'spelling: "{typed}" read as "{word}"' for typed, word in self.repairs.items()]
        told: set[int] = set()
        taught = [each.act for each in self.taught if each.accepted]
        for act in self.acts:
            lines += () if act in taught else self._tree(act, 0, told)
        lines += map(str, self.taught)
        if rest := [step for number, step in enumerate(self.steps) if number not in told]:
            lines.append("also fired:")
        for step in rest:
            effects = [*step.asserted, *(f"retracts {fact}" for fact in step.retracted)]
            effects += [f"undefines {name}" for name in step.undefined]
            lines += _describe(step, "  ", " => " + ", ".join(effects) if effects else "")
        return "\n".join(lines if self.steps or taught else [*lines, "no rule fired"])

    def _tree(self, fact: str, depth: int, told: set[int]) -> Iterator[str]:
        indent = "    " * depth
        sources = [number for number, step in enumerate(self.steps) if fact in step.asserted]
        if not sources or (depth and told.issuperset(sources)) or depth > _MAX_INDENT:
            yield f"{indent}{fact} {'is explained elsewhere' if sources else 'was given'}"
            return
        yield indent + fact
        told.update(sources)
        for number in sources:
            yield from _describe(self.steps[number], indent + "  ")
            for premise in self.steps[number].premises:
                yield from self._tree(premise, depth + 1, told)


def explain(
    line: Line, firings: Sequence[Firing], acts: Sequence[Fact], taught: tuple[Likeness, ...] = ()
) -> Why:
    slots = line.slots
    repairs = {typed: slot for typed, slot in zip(line.typed, slots, strict=True) if typed != slot}
    steps = tuple(
        Step(
            rule=firing.rule.name,
            place=str(firing.rule.place),
            templates=(*firing.rule.written, *_tests_passed(firing)),
            words=_quote(words := firing.words(), slots),
            retracted_words=_quote(firing.way.retracted if firing.way else 0, slots),
            premises=tuple(
                map(show, [*_facts_matched(firing, words, firings[:at]), *firing.premises])
            ),
            asserted=tuple(map(show, firing.asserted)),
            retracted=tuple(map(show, firing.retracted)),
            undefined=firing.rule.undefines,
        )
        for at, firing in enumerate(firings)
    )
    return Why(spell_out(slots), repairs, tuple(map(show, acts)), steps, taught)


def _tests_passed(firing: Firing) -> list[str]:
    return [name.removeprefix(TESTED) for name in firing.rule.tested if firing.bindings[name]]


def _facts_matched(firing: Firing, words: int, earlier: Sequence[Firing]) -> Iterator[Fact]:
    """Yield the facts that a firing's templates matched as `{fact}`."""
    nodes = [node for node in spanned(firing.rule, negated=False) if is_fact(node.name)]
    for source in earlier if nodes else ():
        for name, args in source.asserted:
            wanted = [
                [firing.bindings.get(a.name, "") if isinstance(a, Variable) else a for a in n.args]
                for n in nodes
                if n.name == fact_symbol(name)
            ]
            fits = (all(any(equal(v, arg) for arg in args) for v in values) for values in wanted)
            if any(fits) and not source.words() & ~words:
                yield name, args


def _quote(words: int, slots: Sequence[str]) -> str:
    quoted: list[str] = []
    for at in bits(words):
        quoted += ["…", slots[at]] if quoted and not words >> at - 1 & 1 else [slots[at]]
    return spell_out(quoted)


def _describe(step: Step, indent: str, effects: str = "") -> Iterator[str]:
    yield f"{indent}rule {step.rule} ({step.place}){effects}"
    if step.templates:
        found = f'"{step.words}" matched' if step.words else "the line matched"
        templates = (shorten(text, _MAX_TEMPLATE, placeholder=" …") for text in step.templates)
        yield f"{indent}  {found} {' and '.join(templates)}"
    if step.retracted_words:
        yield f'{indent}  retracted "{step.retracted_words}"'
