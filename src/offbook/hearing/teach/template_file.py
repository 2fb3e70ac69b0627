"""rules/taught.rules, which `teach` and the author both write in.

A learned rule is named for a digest of its own text. So one that the author has changed is known
for theirs, with no record kept elsewhere.
"""

import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from textwrap import wrap
from typing import NamedTuple

from offbook.hearing.taught.model import TaughtAct
from offbook.hearing.teach.mining import GUARDS, Mined, Phrase
from offbook.rules.compiler.reader import Form, Source, read_forms

TEMPLATES = "rules/taught.rules"

_HEADER = """\
; Templates learned from examples.csv, each with its precision on those examples.
; As they stand, they only add weight to their act. Change one and it is a written rule, which
; wins. `offbook teach` keeps what you change or add, and does not bring back what you delete.
"""
_PREFIX = "taught-"
_OFFERED = "; offered: "
_NOTE = re.compile(r"precision \d+%: \d+ of \d+ examples")
_OPERATORS = ("tand", "tor", "toc", "tnot")


class Offer(NamedTuple):
    """A learned rule, as text."""

    act: str
    template: str
    effect: str
    right: int
    matched: int

    @property
    def name(self) -> str:
        return _name(f"(template {self.template}) => {self.effect}")

    def __str__(self) -> str:
        note = f"precision {self.right / self.matched:.0%}: {self.right} of {self.matched} examples"
        return f'(defrule {self.name} "{note}"\n  (template {self.template})\n  => {self.effect})'


def offer(mined: Mined, act: TaughtAct, members: int) -> Offer:
    """Word a template as a rule that also captures the act's arguments."""
    variables = [
        f"?{name[1:]}{at + 1 if act.lists.count(name) > 1 else ''}" if name else '""'
        for at, name in enumerate(act.lists)
    ]
    free = [(name, variable) for name, variable in zip(act.lists, variables, strict=True) if name]
    parts = [_phrase(phrase, free) for phrase in mined.phrases]
    parts += [f"[{variable}:{name}]" for name, variable in free]
    parts += [f"(tnot ({' | '.join(GUARDS)}))"] if mined.guarded else []
    template = f"({'tand' if len(parts) > 1 else 'toc'} {' '.join(parts)})"
    effect = f"(assert ({' '.join([_symbol(act.name), *variables])}))"
    right = (mined.matches & members).bit_count()
    return Offer(act.name, template, effect, right, mined.matches.bit_count())


def split(text: str) -> tuple[str, set[str]]:
    """Return the file less the rules that are as `teach` wrote them, and those rules' names.

    What is left keeps its line numbers.
    """
    learned = [form for form in read_forms(Source(TEMPLATES, text)) if _is_learned(form)]
    return _without(text, learned), {form.items[1].text for form in learned}


def rewritten(text: str, offers: Sequence[Offer]) -> str:
    """Return the file with new learned rules in place of the old, and all the author's text."""
    own, intact = split(text)
    lines = own.split("\n")
    offered = [line.removeprefix(_OFFERED) for line in lines if line.startswith(_OFFERED)]
    retired = {_PREFIX + digest for line in offered for digest in line.split()} - intact
    ours = (_OFFERED, *_HEADER.splitlines())
    own = "\n".join(line for line in lines if not line.startswith(ours))
    forms = read_forms(Source(TEMPLATES, own))
    used = {name for form in forms if form.head != "defact" for name in _names(form)}
    bare = [form for form in forms if form.head == "defact" and len(form.items) == 2]
    stale = [form for form in bare if form.items[1].text not in used]
    declared = {form.items[1].text for form in bare} & used
    blocks = [_HEADER.strip(), re.sub(r"\n{3,}", "\n\n", _without(own, stale)).strip()]
    fresh = [each for each in offers if each.name not in retired]
    for each in fresh:
        if each.act not in declared:
            declared.add(each.act)
            blocks.append(f"(defact {_symbol(each.act)})")
        blocks.append(str(each))
    names = sorted(retired.union(each.name for each in fresh))
    digests = " ".join(name.removeprefix(_PREFIX) for name in names)
    blocks.append("\n".join(_OFFERED + line for line in wrap(digests, 89)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _phrase(phrase: Phrase, free: list[tuple[str, str]]) -> str:
    """Word a phrase, taking from `free` the variable of each list in it."""
    words = []
    for word in phrase:
        if capture := next((pair for pair in free if pair[0] == word), None):
            free.remove(capture)
            words.append(f"{capture[1]}:{word}")
        else:
            plain = word[0] == "@" or (word.isalnum() and word not in _OPERATORS)
            words.append(word if plain else f'"{word}"')
    return words[0] if len(words) == 1 else f"({' '.join(words)})"


def _symbol(act: str) -> str:
    if re.fullmatch(r"[^\W\d][\w.-]*", act):
        return act
    return '"' + re.sub(r'["\\]', r"\\\g<0>", act) + '"'


def _name(body: str) -> str:
    return _PREFIX + blake2b(body.encode(), digest_size=5).hexdigest()


def _is_learned(form: Form) -> bool:
    if form.head != "defrule" or len(form.items) < 4 or not _NOTE.fullmatch(form.items[2].text):
        return False
    body = form.source.text[form.items[3].start : form.end - 1]
    return form.items[1].text == _name(" ".join(body.split()))


def _names(form: Form) -> list[str]:
    return [form.text, *(name for item in form.items for name in _names(item))]


def _without(text: str, forms: Iterable[Form]) -> str:
    kept, done = [], 0
    for form in forms:
        kept += [text[done : form.start], "\n" * text.count("\n", form.start, form.end)]
        done = form.end
    return "".join([*kept, text[done:]])
