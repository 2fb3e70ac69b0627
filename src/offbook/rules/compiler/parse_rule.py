"""`defrule`, from forms to the shared language of conditions and effects."""

from collections.abc import Iterator, Sequence
from functools import reduce

from offbook.errors import suggest, unknown
from offbook.facts.language import (
    OPERANDS,
    And,
    Assert,
    Assign,
    Call,
    Condition,
    Effect,
    Lookup,
    Not,
    Or,
    Pattern,
    Retract,
    Term,
    Test,
    Variable,
)
from offbook.rules.book import END, START, TESTED, Rule, Timeout
from offbook.rules.compiler.declarations import Declarations
from offbook.rules.compiler.parse_example import EXAMPLE_KEYWORDS, parse_examples
from offbook.rules.compiler.parse_template import TemplateParser, variable
from offbook.rules.compiler.reader import MAX_ITEMS, MAX_NESTING, Form
from offbook.rules.line import is_fact
from offbook.rules.template import Absent, Retracting, Spanned, Template, variables, walk

MAX_CALLS = 60  # in one value, which the evaluator walks by recursion

_RULE = "(defrule greet (template (hello *)) => (assert (DAGreet)))"
_OPERATORS = {sign: sign for sign in OPERANDS if sign != "random"} | {
    "=": "==",
    "eq": "==",
    "<>": "!=",
    "neq": "!=",
}
_CHAINED = ("+", "-", "*", "/", "min", "max")
_ACTIONS = ("assert", "retract", "undefrule", "set")
_JESS_CALLS = ("printout", "call", "bind", "foreach", "modify", "if")


class RuleParser:
    """Reads one rule. Templates bind their variables first, and then the conditions in order."""

    def __init__(self, form: Form, declared: Declarations, templates: TemplateParser) -> None:
        self._form = form
        self._declared = declared
        self._templates = templates
        self._bound: set[str] = set()
        self._addresses: dict[str, Pattern] = {}
        self._tested: dict[str, Template] = {}
        self._reads: dict[str, None] = {}
        self._in_effects = self._spanning = self._detailed = self._negates = False
        self._salience = self._calls = 0
        self._timeout: Timeout | None = None
        self.undefines: list[Form] = []

    def parse(self, beats: tuple[str, ...]) -> Rule:
        name, body = self._form.named(_RULE)
        left, right = self._sides(name, body)
        written = [form for form in left if form.head == "template"]
        templates = tuple([self._templates.parse(form) for form in written])
        self._bind(templates, written)
        for form in left:
            if form.head == "declare":
                self._declare(form)
        rest = [form for form in left if form.head not in ("template", "declare")]
        conditions = self._conditions([form for form in rest if not _is_example(form)])
        self._in_effects = True
        effects = [e for form in right if not _is_example(form) for e in self._effects(form)]
        return Rule(
            name=name.text,
            file=self._form.source.name,
            line=self._form.line,
            salience=self._salience,
            timeout=self._timeout,
            beats=beats,
            templates=templates,
            written=tuple(map(_text, written)),
            tested=self._tested,
            condition=And(conditions),
            effects=tuple(effects),
            undefines=tuple([form.text for form in self.undefines]),
            examples=tuple(parse_examples(filter(_is_example, [*rest, *right]), self._declared)),
            detailed=self._detailed,
            spanning=self._spanning and bool(templates),
            reads=tuple(self._reads),
            negates=self._negates,
        )

    def _sides(self, name: Form, body: Sequence[Form]) -> tuple[Sequence[Form], Sequence[Form]]:
        arrow = next((at for at, form in enumerate(body) if form.is_name("=>")), None)
        if arrow is None:
            repair = 'Put "=>" before its effects, and close the brackets of each condition.'
            raise name.error("missing-arrow", f'the rule "{name.text}" has no "=>"', repair)
        if arrow > MAX_ITEMS:
            cause = f"the rule has over {MAX_ITEMS} conditions"
            raise name.error("too-long", cause, "Split it in two.")
        has_docstring = body[0].kind == "string"
        return body[has_docstring:arrow], body[arrow + 1 :]

    def _declare(self, form: Form) -> None:
        for setting in form.items[1:]:
            if setting.head == "salience":
                self._salience = self._declared.integer(setting, "(salience 80)")
            elif setting.head == "timeout":
                match [self._declared.atom(item) for item in setting.items[1:]]:
                    case [int(n)] | [int(n), "utterance" | "utterances"] if n > 0:
                        self._timeout = Timeout(n, "utterances")
                    case [int(amount) | float(amount), "second" | "seconds"] if amount > 0:
                        self._timeout = Timeout(amount, "seconds")
                    case _:
                        raise setting.misshapen("(timeout 2 utterances) or (timeout 30 seconds)")
            else:
                named = setting.head or setting.text
                raise unknown("declaration", named, ["salience", "timeout"], setting.place)

    def _bind(self, templates: Sequence[Template], written: Sequence[Form]) -> None:
        for template, form in zip(templates, written, strict=True):
            for node in walk(template, negated=False):
                if isinstance(node, Absent):
                    self._only_test(node.part, form)
                elif isinstance(node, Spanned) and is_fact(node.name):
                    self._reads[node.name[1:-1]] = None
                if (names := variables(node)) or isinstance(node, Retracting):
                    self._bound.update(names)
                    self._detailed = True
            self._bound.update((START, END))

    def _only_test(self, template: Template, form: Form) -> None:
        """Take in a template that is asked only whether it matches."""
        for node in walk(template):
            if isinstance(node, Retracting) or any(" " not in name for name in variables(node)):
                cause = "nothing can be captured or retracted under tnot, not or or"
                raise form.error(
                    "bad-template", cause, 'Use "?" for the variable, or drop the "-".'
                )
            if isinstance(node, Spanned) and is_fact(node.name):
                self._reads[node.name[1:-1]] = None
                self._negates = True

    def _conditions(self, forms: Sequence[Form]) -> tuple[Condition, ...]:
        conditions, address = [], None
        for form, following in zip(forms, [*forms[1:], None], strict=False):
            if following and following.is_name("<-") and form.text.startswith("?"):
                address = form.text
            elif not (address and form.is_name("<-")):
                conditions.append(condition := self._condition(form))
                if address and isinstance(condition, Pattern):
                    self._addresses[address] = condition
                address = None
        return tuple(conditions)

    def _condition(self, form: Form) -> Condition:
        head, items = form.head, form.items[1:]
        if len(items) > MAX_NESTING:
            raise form.error("too-long", f"this has over {MAX_NESTING} parts", "Split it in two.")
        if head == "template":
            self._tested[name := TESTED + _text(form)] = template = self._templates.parse(form)
            self._only_test(template, form)
            return Test(Variable(name))
        if head == "test" and items:
            return And(tuple(map(self._test, items)))
        if head in ("not", "exists") and items:
            outside, self._negates = set(self._bound), True
            inner = Not(And(self._conditions(items)))
            self._bound = outside
            return inner if head == "not" else Not(inner)
        if head == "and" and items:
            return And(self._conditions(items))
        if head == "or" and items:
            return Or(tuple(map(self._condition, items)))
        pattern = self._pattern(form, binds=True)
        self._reads[pattern.name] = None
        return pattern

    def _test(self, form: Form) -> Condition:
        if form.head in ("and", "or", "not") and 1 < len(form.items) <= MAX_NESTING:
            tests = tuple(map(self._test, form.items[1:]))
            if form.head == "or":
                return Or(tests)
            return And(tests) if form.head == "and" else Not(And(tests))
        return Test(self._term(form))

    def _effects(self, form: Form) -> Iterator[Effect]:
        head, items = form.head, form.items[1:]
        if head in ("assert", "retract", "undefrule") and not items:
            raise form.misshapen("(assert (fact)), (retract (fact)) or (undefrule name)")
        if head == "assert":
            yield from (Assert(self._pattern(item)) for item in items)
        elif head == "retract":
            for item in items:
                outside = set(self._bound)
                yield Retract(self._addresses.get(item.text) or self._pattern(item, binds=True))
                self._bound = outside
        elif head == "undefrule":
            self.undefines += items
        elif head == "set":
            place = self._term(items[0]) if len(items) == 2 else None
            if not isinstance(place, Lookup):
                raise form.misshapen("(set story.trust (+ story.trust 1))")
            yield Assign(place, self._term(items[1]))
        elif head in _JESS_CALLS or any(item.head not in ("", *_OPERATORS) for item in items):
            if head.startswith("def"):
                cause = "this rule is not closed before the next definition"
                raise self._form.error("unclosed", cause, 'Add a ")" at its end.')
            raise unknown("action", head, _ACTIONS, form.items[0].place)
        else:
            yield Assert(self._pattern(form))

    def _pattern(self, form: Form, binds: bool = False) -> Pattern:
        # A name in quotes may hold anything, as that of a taught act may.
        quoted = form.text == "(" and form.items and form.items[0].kind == "string"
        name = form.items[0].text if quoted else form.head
        if not name or form.head.startswith("?"):
            raise form.error(
                "bad-fact", "expected a fact here", "Write it like: (likes Grace ?what)"
            )
        items = form.items[1:]
        if any(item.head not in ("", *_OPERATORS) for item in items):
            known = ["template", "declare", "test", "not", "or", "and", "exists", "assert"]
            cause = f'"{form.head}" is read as a fact, which cannot hold another'
            raise form.items[0].error("bad-fact", cause, suggest(form.head, known))
        parameters = self._declared.parameters.get(name)
        if parameters and len(parameters) != len(items):
            cause = f"{name} takes {len(parameters)} arguments, not {len(items)}"
            raise form.error("wrong-arguments", cause, f"Write ({name} {' '.join(parameters)}).")
        return Pattern(name, tuple([self._term(item, binds) for item in items]))

    def _term(self, form: Form, binds: bool = False) -> Term:
        self._calls = 0
        return self._operand(form, binds)

    def _operand(self, form: Form, binds: bool = False) -> Term:
        if form.head:
            if form.head not in _OPERATORS:
                raise unknown("function", form.head, _OPERATORS, form.items[0].place)
            sign, count = _OPERATORS[form.head], len(form.items) - 1
            fewest = 1 if sign == "round" else OPERANDS[sign]
            if not fewest <= count <= (MAX_NESTING // 4 if sign in _CHAINED else OPERANDS[sign]):
                raise form.misshapen(f"({form.head} ?count{' 2' * (fewest - 1)})")
            self._calls += max(count - 1, 1)
            if self._calls > MAX_CALLS:
                cause = f"this holds over {MAX_CALLS} sums and comparisons"
                raise form.error("too-long", cause, "Split it in two.")
            operands = [*map(self._operand, form.items[1:])]
            if count == 1:
                return Call(sign, (*operands, 0)[: OPERANDS[sign]])
            return reduce(lambda a, b: Call(sign, (a, b)), operands)
        if form.kind != "name":
            return self._declared.atom(form)
        if form.text.startswith(("~", "$?")) or (form.text.startswith("?") and "&" in form.text):
            repair = "Use a plain ?variable, and then (test (neq ?variable value))."
            raise form.error("bad-value", "a field cannot hold a constraint", repair)
        owner, *names = form.text.split(".", MAX_NESTING)
        if not names or not all(map(str.isidentifier, [owner.removeprefix("?"), *names])):
            if form.text.startswith("?"):
                return self._variable(variable(form), form, binds)
            return self._declared.atom(form)
        if not self._in_effects:
            self._reads.update(dict.fromkeys(names))
        term: Term = self._variable(Variable(owner), form, False) if owner[0] == "?" else owner
        return reduce(Lookup, names, term)

    def _variable(self, found: Variable, form: Form, binds: bool) -> Variable:
        if found.name in self._bound:
            self._spanning |= found.name in (START, END)
        elif binds:
            self._bound.add(found.name)
        else:
            known = [name for name in self._bound if " " not in name]
            cause = f"{form.text} is not bound by a template or an earlier fact"
            raise form.error("unknown-variable", cause, suggest(found.name, known))
        return found


def _text(template: Form) -> str:
    return template.written.partition("template")[2][:-1].strip()


def _is_example(form: Form) -> bool:
    return form.head in EXAMPLE_KEYWORDS and len(form.items) > 1 and form.items[1].kind == "string"
