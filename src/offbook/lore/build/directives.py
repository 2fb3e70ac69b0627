"""The `@` lines of a lore file. One that might not hold where its author meant is refused."""

import re
from difflib import get_close_matches

from offbook.errors import OffbookError, Place, unknown

OF_TOPICS = ("knows", "needs", "when", "then")
WORDED = ("says", "refuse", "admits")  # these hold lines in the script's notation
# Each of these, with an example. It belongs to the sentence above it, or else to its heading.
OF_SENTENCES = {
    "says": "Bees, dear. #smile",
    "question": "What do you keep?",
    "ask": "do you have a hobby? | any animals?",
    "refuse": "I won't discuss that.",
    "lie": "I was in bed.",
    "breaks": "ticket",
    "until": "speaker.trust > 1",
    "admits": "Very well.",
    "claim": "tom_alibi",
    "contradicts": "tom_alibi",
    "put": "Ann saw you there",
    "answers": "ticket",
    "from": "ann",
}
DIRECTIVES = (*OF_TOPICS, *OF_SENTENCES)

Directive = tuple[str, str, Place]  # its name, its value and its line

_DIRECTIVE = re.compile(r"[*_`]*@([^\s:]*)[\s:]*(.*)")
_NAMES = "|".join(OF_TOPICS)
_MISWRITTEN = re.compile(
    rf"[@＠] ?(?:{_NAMES})(?![^\W_]|\.\w)|^[*_`]*(?:[#!$:](?:needs|knows)\b|(?:needs|knows)[*_]*:)",
    re.I,
)
_AT_WORD = re.compile(r"(?<![^\W_])@([^\W\d_]+)")
_LINK_TARGET = re.compile(r"\]\([^()]*\)")
_LIKE_A_GATE = (*OF_TOPICS, "if", "unless", "until", "requires", "gate", "secret", "locked")


def directive_in(line: str, place: Place) -> Directive | None:
    """Return the directive that a line is, or None if it is prose."""
    if written := _DIRECTIVE.fullmatch(line):
        # A gate in bold or in a list is a gate all the same.
        marks = line[: line.index("@")] and "*_`"
        name, value = written[1].lower().strip(marks), written[2].strip(marks).strip()
        if name in DIRECTIVES:
            if not value and name != "refuse":
                repair = "Write it like: @knows mara, @needs key or @when speaker.trust > 1"
                if name in OF_SENTENCES:
                    repair = f"Write it like: @{name} {OF_SENTENCES[name]}"
                raise OffbookError("bad-directive", f"nothing follows @{name}", repair, place)
            if name in OF_SENTENCES:
                _refuse_strays(value, place)
            return name, value, place
        # A misspelled or invented gate must not pass as prose, which would leave its secret open.
        if name[:1].isalpha():
            raise unknown("directive", name, DIRECTIVES, place)
    _refuse_strays(line, place)
    return None


def listed(value: str) -> list[str]:
    return [name for name in re.split(r"[\s,]+", value) if name and name != "and"]


def _refuse_strays(line: str, place: Place) -> None:
    words = _LINK_TARGET.sub("", line) if "@" in line else line
    if _MISWRITTEN.search(words) or any(map(_is_like_a_gate, _AT_WORD.findall(words))):
        cause = "this looks like a gate, but only a line that begins with its @ is one"
        repair = "Give it a line of its own, under the heading that it is for: @needs key"
        raise OffbookError("bad-directive", cause, repair, place)
    for name in (x for x in map(str.lower, _AT_WORD.findall(words)) if x in OF_SENTENCES):
        cause = f"only a line that begins with @{name} is a directive"
        repair = "Give it a line of its own, under the sentence that it is for."
        raise OffbookError("bad-directive", cause, repair, place)


def between_topics(directive: Directive) -> OffbookError:
    name, _, place = directive
    cause = f"this @{name} stands above a heading, and would not hold for what is under it"
    repair = "Move it to just under the heading that it is for."
    return OffbookError("bad-directive", cause, repair, place)


def knows_again(directive: Directive) -> OffbookError:
    cause = "a second @knows under one heading would also hold for the sentences above it"
    return OffbookError("bad-directive", cause, "Put a heading above it.", directive[2])


def _is_like_a_gate(word: str) -> bool:
    return len(word) < 12 and bool(get_close_matches(word.lower(), _LIKE_A_GATE, 1, 0.8))
