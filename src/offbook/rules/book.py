"""Compiled rules: plain data, which a built story holds as JSON."""

from typing import Literal

from msgspec import Struct

from offbook.errors import Diagnostic, Place
from offbook.facts.language import ALWAYS, Condition, Effect
from offbook.facts.store import Arguments
from offbook.rules.line import WordList
from offbook.rules.template import Spanned, Template, walk
from offbook.syntax.stances import Stance

START, END = "?startpos", "?endpos"
TESTED = "template "  # with its text after it, the variable for a template under `not` or `or`

# Facts that the engine asserts for each utterance.
SENTENCE, NUM_WORDS, QUESTION, ANAPHORA = "SENTENCE", "_NUM_WORDS", "QUESTION", "anaphora"
# These need the line parsed.
POLARITY, ASIDE, MOOD, MENTION = PARSED = "_POLARITY", "_ASIDE", "_MOOD", "_MENTION"
# With their arity.
GIVEN_FACTS = {
    SENTENCE: 1,
    NUM_WORDS: 1,
    QUESTION: 0,
    ANAPHORA: 2,
    POLARITY: 2,
    ASIDE: 2,
    MOOD: 1,
    MENTION: 3,
}

STANDARD_FILE = "<standard>"  # where the standard library's rules say that they are from
REFER_TO = ("DAReferTo", "ReferTo")  # the facts that pronouns follow
STANCE_ACTS: dict[str, Stance] = {
    "DAWant": "wanted",
    "DADecline": "declined",
    "DAAskAbout": "asked",
}

Fact = tuple[str, Arguments]


class Character(Struct, frozen=True):
    """A member of the cast. The first of each pronoun is whom it means by default."""

    name: str
    pronoun: Literal["he", "she", "they", ""] = ""
    aliases: tuple[str, ...] = ()


class Timeout(Struct, frozen=True):
    """How long a rule outlives its beat, or for a global rule, the start of the scene."""

    amount: float
    unit: Literal["utterances", "seconds"]


class Example(Struct, frozen=True, omit_defaults=True):
    """A line on which a rule must fire, or must not."""

    text: str
    place: Place
    fires: bool = True
    expected: tuple[Fact, ...] = ()
    given: tuple[Fact, ...] = ()


class Rule(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    file: str
    line: int
    salience: int = 0
    timeout: Timeout | None = None
    beats: tuple[str, ...] = ()  # none, for a global rule
    templates: tuple[Template, ...] = ()
    written: tuple[str, ...] = ()  # the templates as their author wrote them
    # Templates under `not` or `or`, by the variable through which the condition tests each.
    tested: dict[str, Template] = {}
    condition: Condition = ALWAYS
    effects: tuple[Effect, ...] = ()
    undefines: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    detailed: bool = False  # whether it captures or retracts words
    spanning: bool = False  # whether it uses ?startpos or ?endpos
    reads: tuple[str, ...] = ()  # the facts and variables whose change may make it fire
    negates: bool = False  # whether a new fact may stop it from holding
    # It cannot fire without a word, list or fact from each of these.
    needs: tuple[tuple[str, ...], ...] = ()

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)


class RuleBook(Struct, frozen=True):
    rules: tuple[Rule, ...] = ()  # in the order that they fire
    beats: tuple[str, ...] = ()
    acts: dict[str, int] = {}  # every discourse act, with its priority
    parameters: dict[str, list[str]] = {}  # of the acts that declare any
    lasting: tuple[str, ...] = ()
    spans: dict[str, int] = {}  # for facts that templates match, where the span's arguments start
    lists: dict[str, WordList] = {}
    vocabulary: tuple[str, ...] = ()  # what spelling is repaired toward, likeliest first
    cast: tuple[Character, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()

    def __post_init__(self) -> None:
        # msgspec reports this as a ValidationError, like any other damage to a built story.
        names = {rule.name for rule in self.rules}
        if not all(names.issuperset(rule.undefines) for rule in self.rules):
            raise ValueError("a rule undefines one that does not exist")


def spanned(rule: Rule, negated: bool = True) -> list[Spanned]:
    """Return a rule's lists and `{fact}`s, those that it only tests for if `negated`."""
    templates = (*rule.templates, *rule.tested.values()) if negated else rule.templates
    nodes = [node for template in templates for node in walk(template, negated)]
    return [node for node in nodes if isinstance(node, Spanned)]


def show(fact: Fact) -> str:
    """Return a fact as it would be written in a rule."""
    name, args = fact
    shown = [f'"{arg}"' if len(str(arg).split()) != 1 else str(arg) for arg in args]
    return f"({' '.join([name, *shown])})"
