"""Examples and counter-examples beside a rule."""

from collections.abc import Iterable, Iterator

from offbook.errors import Place
from offbook.rules.book import Example, Fact
from offbook.rules.compiler.declarations import Declarations
from offbook.rules.compiler.reader import Form

EXAMPLE_KEYWORDS = ("example", "examples", "counterexample", "counterexamples")

_EXAMPLE = '(example "two ales" (DAOrder 2 ale) (given (open bar)))'


def parse_examples(forms: Iterable[Form], declared: Declarations) -> Iterator[Example]:
    """Yield one example for each string. The facts beside the strings apply to them all."""
    for form in forms:
        groups = [item for item in form.items[1:] if item.kind != "string"]
        expected = tuple(_fact(item, declared) for item in groups if item.head != "given")
        givens = [fact for item in groups if item.head == "given" for fact in item.items[1:]]
        given = tuple(_fact(fact, declared) for fact in givens)
        for item in form.items[1:]:
            if item.kind == "string":
                place = Place(item.source.name, item.line)
                yield Example(item.text, place, form.head.startswith("example"), expected, given)


def _fact(form: Form, declared: Declarations) -> Fact:
    if not form.head:
        raise form.misshapen(_EXAMPLE)
    return form.head, tuple(map(declared.atom, form.items[1:]))
