"""The written form of conditions and effects, and what to say when it is miswritten."""

from functools import cache, lru_cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from msgspec.structs import replace

from offbook.errors import OffbookError, Place

MAX_LENGTH = 1000
MAX_NESTING = 40

_GRAMMAR = r"""
?condition: disjunction | disjunction _IF disjunction _ELSE condition -> either
?disjunction: conjunction | conjunction (_OR conjunction)+ -> any_of
?conjunction: negation | negation (_AND negation)+ -> all_of
?negation: "not" negation -> negate | sum | sum COMPARE sum -> operation

arguments: (condition ("," condition)*)?
effect: "assert" call -> assert_fact | "retract" call -> retract_fact
      | place "=" condition -> assign | place UPDATE condition -> update

?sum: product | sum ADD product -> operation
?product: signed | product MULTIPLY signed -> operation
?signed: value | ADD signed
?value: NUMBER -> number | TEXT -> text | "true" -> true | "false" -> false
      | place | FREE -> variable | call | "(" condition ")" -> brackets
call: NAME "(" (condition ("," condition)*)? ")"
?place: NAME -> name | owner "." NAME -> lookup
?owner: NAME -> name | FREE -> variable | owner "." NAME -> lookup

_OR.2: /or\b/
_AND.2: /and\b/
_IF.2: /if\b/
_ELSE.2: /else\b/
COMPARE: "==" | "!=" | "<=" | ">=" | "<" | ">"
UPDATE.2: "+=" | "-=" | "*=" | "/="
ADD: "+" | "-"
MULTIPLY: "*" | "/" | "%"
NAME: /[^\W\d]\w*/
FREE: /\?\w+/
NUMBER: /\d{1,18}(\.\d+)?|\.\d+/
TEXT: /'[^']*'|"[^"]*"|‘[^’]*’|“[^”]*”/
%ignore /\s+/
"""

EXAMPLES = {
    "condition": "object.bites > 0 and not paid(actor)",
    "arguments": 'fare * 2, "pence"',
    "effect": "object.on = 'Table', trust += 1 or assert paid(actor)",
}
# Signs that other languages have.
_INSTEAD = {
    "&&": "Write `and`.",
    "&": "Write `and`.",
    "||": "Write `or`.",
    "!": "Write `not`.",
    "++": "Write it like: trust += 1",
    "--": "Write it like: trust -= 1",
    "=>": "Write >=.",
    "=<": "Write <=.",
    "<>": "Write !=.",
    "==": "To set a variable, write one =.",
    "=": "To compare, write ==.",
    "**": "Write it like: pow(2, 3)",
    "^": "Write it like: pow(2, 3)",
    "$": "Leave it out: a variable is a plain name.",
    "?": "To choose a value, write it like: 5 if friend else 8",
    "×": "Write *.",
    "÷": "Write /.",
    **dict.fromkeys("–—−", "Write a plain hyphen."),
    **dict.fromkeys("\"'“‘", "Close the quotation."),
}


def tree_of(text: str, start: str, place: Place) -> Tree[Token]:
    """Parse a "condition", which may also be a value, an "effect" or "arguments"."""
    if len(text) > MAX_LENGTH:
        cause = f"the {start} is over {MAX_LENGTH} characters long"
        raise OffbookError("too-long", cause, "Split it in two.", place)
    try:
        tree = _parsed(text, start)
    except UnexpectedInput as error:
        raise _explained(error, text, start, place) from None
    if _depth(tree) > MAX_NESTING:
        cause = f"the {start} nests over {MAX_NESTING} deep"
        raise OffbookError("too-deep", cause, "Split it in two.", place)
    return tree


def within(place: Place, at: int, width: int) -> Place:
    """Return the place of a piece of the text that is at `place`."""
    return replace(place, column=place.column + at, width=width) if place.column else place


def _explained(error: UnexpectedInput, text: str, start: str, place: Place) -> OffbookError:
    repair = f"Write it like: {EXAMPLES[start]}"
    at = error.pos_in_stream or 0
    if isinstance(error, UnexpectedCharacters):
        sign = error.char
    else:
        assert isinstance(error, UnexpectedToken)
        sign = str(error.token)
    is_cut_short = not sign
    for known in _INSTEAD:
        # The parser may have taken the first half of a sign for another.
        begin = text.find(known, max(at + 1 - len(known), 0), at + len(known))
        if begin >= 0 and not (is_cut_short and known.strip("=") == ""):
            at, sign, repair, is_cut_short = begin, known, _INSTEAD[known], False
            break
    if not text.strip():
        trouble = "it is empty"
    elif is_cut_short and text.count("(") > text.count(")"):
        at, trouble, repair = text.find("("), 'a "(" is not closed', 'Add a ")".'
    elif is_cut_short:
        trouble = f'something is missing after "{text[at:].strip()}"'
    else:
        trouble = f"`{sign}` cannot stand there"
    cause = f"cannot read the {start} {text!r}: {trouble}"
    return OffbookError(
        "bad-effect" if start == "effect" else "bad-condition",
        cause,
        repair,
        within(place, at, max(len(sign), 1)),
    )


def _depth(tree: Tree[Token]) -> int:
    depth, level = 0, [tree]
    while level := [x for node in level for x in node.children if isinstance(x, Tree)]:
        depth += 1
    return depth


@lru_cache(4096)
def _parsed(text: str, start: str) -> Tree[Token]:
    return _parser().parse(text, start=start)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start=[*EXAMPLES], parser="lalr")
