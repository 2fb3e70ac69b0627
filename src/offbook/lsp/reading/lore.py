"""The names in a lore file: in its directives and its marks, and never in its sentences."""

import re

from offbook.errors import OffbookError, Place
from offbook.lore.build.directives import WORDED, directive_in
from offbook.lore.build.notes import notes_in
from offbook.lore.build.source import BULLET, ESCAPED, HEADING, LABEL, LINK, topic_id
from offbook.lsp.excerpt import Excerpt
from offbook.lsp.mentions import Declared, Mention, Reading, Slot
from offbook.lsp.reading.expressions import Expressions

_CHARACTER = Slot(("character",), ("character",), True)
_TOKEN = Slot(("token", "thing", "token"), ("token",))  # a thing is a token too, if lore needs it
_CLAIM = Slot(("thing", "token", "topic", "claim"), ("claim", "thing", "token"))
_LISTS = {"needs": _TOKEN, "knows": _CHARACTER, "from": _CHARACTER}
_LISTS |= dict.fromkeys(("breaks", "contradicts", "answers"), _CLAIM)
_LINKING = ("and", "or", "on", "with", "by", "everyone", "nobody")
_ALL_BUT_BREAKS = re.compile(r".+")


def read_lore(text: Excerpt, found: Reading, stem: str, declared: Declared) -> None:
    found.mentions.append(Mention(stem.lower(), 0, 0, _CHARACTER, "sets"))
    try:
        text = _without_notes(text.sub(ESCAPED, lambda escape: escape[1])).composed()
    except OffbookError:
        found.doubt(text)
        return
    expressions = Expressions(found, declared)
    for line in map(Excerpt.strip, text.lines()):
        if heading := HEADING.fullmatch(line.text):
            topic = topic_id(stem, heading[2] or "")
            found.mentions.append(Mention(topic, *line.span, Slot.of("topic"), "declares"))
        elif line.text.startswith("|"):
            _wording(line, expressions)
        else:
            bullet = BULLET.match(line.text)
            _directive(line[bullet.end() if bullet else 0 :], found, expressions)
    for link in LINK.finditer(text.text):
        target = text.group(link, 2).strip()
        for label in LABEL.finditer(target.text) if target.text.startswith((*"#~@=",)) else ():
            if name := target.group(label, 1):
                if name.text[0] == "@":
                    found.add(name[1:], _CHARACTER)
                else:
                    found.add(name[1:], Slot.of("token"), "sets")


def _without_notes(text: Excerpt) -> Excerpt:
    pieces, done = [], 0
    for start, end, _ in notes_in(text.text, ""):
        pieces += [text[done:start], text[start:end].sub(_ALL_BUT_BREAKS)]
        done = end
    return Excerpt.joined([*pieces, text[done:]]) if pieces else text


def _directive(line: Excerpt, found: Reading, expressions: Expressions) -> None:
    try:
        if not (directive := directive_in(line.text, Place(""))):
            return
    except OffbookError:
        found.doubt(line)
        return
    name, written, _ = directive
    value = line[line.text.rindex(written) :][: len(written)]
    if name in ("when", "until"):
        expressions.condition(value)
    elif name == "then":
        expressions.effect(value)
    elif name == "claim":
        found.add(value, Slot.of("claim"), "declares")
    elif name in WORDED:
        _wording(value, expressions)
    elif name in _LISTS:
        for each in value.all(r"[^\s,#]+"):
            if each.text not in _LINKING:
                found.add(each, _LISTS[name])


def _wording(text: Excerpt, expressions: Expressions) -> None:
    expressions.wording(text)
    for option in re.finditer(r"\[if ([^\[\]]*)\]", text.text):
        expressions.condition(text.group(option, 1))
