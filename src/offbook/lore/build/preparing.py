"""A sentence made ready for the parser: given its subject, and with plain words for odd ones."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from offbook.lore.build.english import verb_lemmas, words
from offbook.lore.build.model import parser
from offbook.lore.build.nouns import is_common_word
from offbook.lore.build.reparsing import has_main_verb, takes_clause, unparsed
from offbook.lore.build.source import Mark, Passage, speech_marks
from offbook.lore.build.tree import Referent
from offbook.words.stems import singulars, stem

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CLOSES = re.compile(r"[,.;:!?)%]|'(?:s|d|m|ll|re|ve)|n't")
_BRACKETS = re.compile(r"(?<=\S )\([^()]*\)")
_NEXT_VERB = re.compile(r" (?:(?:not|never|just|already|always|only|all|\w+ly) )*(\w+)")
_PARTICIPLE_WITH_CLAUSE = re.compile(r"\w+ing (?:[A-Z]\w+ )+(?:is|was|has|had|would|\w+ed) .*,")
_ABSTRACT = re.compile(r"(?:ion|ism|phy|ogy|ness|ment|ity)$")
_ALSO_PARTICIPLES = ("better", "come", "become", "run", "put", "set", "cut", "hit", "shut", "hurt")
_ADVERB = re.compile(r"^(?:last|once|also|still) ")
_STAND_INS = {"female": "Mary", "place": "London", "thing": "Titanic", "group": "Congress"}

Names = Mapping[str, Referent]  # each way to name one of the cast
Spans = list[tuple[int, int]]  # where each of the parser's words stands in the author's sentence


def with_subject(passage: Passage, doc: "Doc") -> Passage | None:
    """Return `Lies south of here` or `A dark forest` as said of its heading."""
    topic = passage.topic
    if not topic or passage.quoted or passage.text[-1] in '?!:"' or not _is_fragment(doc):
        return None
    # "Mirewood" and "The old mill" can be a sentence's subject. "History" and "Crew" cannot.
    is_name = any(mark.label for mark in topic.names)
    if not is_name and not topic.text.startswith("The ") and is_common_word(topic.text.lower()):
        return None
    is_plural = not is_name and len(singulars(topic.text.lower().split()[-1])) > 1
    if (link := _link(passage.text, is_plural)) is None:
        return None
    text = f"{topic.text} {link}{passage.text[0].lower()}{passage.text[1:]}"
    by = len(text) - len(passage.text)
    marks, named = (
        tuple(Mark(mark.start + by, mark.end + by, mark.label) for mark in each)
        for each in (passage.marks, passage.names)
    )
    return replace(passage, text=text, marks=marks, names=topic.names + named)


def _is_fragment(doc: "Doc") -> bool:
    """The parser reads `A cloak woven of light` as something that a cloak did."""
    root = next(doc.sents).root
    roles = {child.dep_ for child in root.children}
    is_participle = "agent" in roles or root.lower_ in words("made")
    describes = doc[0].lower_ in ("a", "an") and roles.isdisjoint(("aux", "auxpass", "dobj"))
    return not has_main_verb(doc) or (describes and is_participle)


def _link(fragment: str, is_plural: bool) -> str | None:
    """Return what must stand between a subject and a fragment, if they can be joined."""
    word, following, *_ = [*_ADVERB.sub("", fragment.lower()).split(), "", ""]
    if word in ("a", "an"):
        return None if is_plural else "is "
    if not verb_lemmas(word) or word in verb_lemmas(word) or word.endswith("ing"):
        return None
    if word.endswith("s"):
        return None if is_plural else ""
    is_passive = word in words("made") or following in ("by", "as", "for")
    return ("were " if is_plural else "was ") if is_passive else ""


def prepare(passage: Passage, names: Names) -> tuple["Doc", tuple[Passage, Spans]]:
    """Tokenize, with an everyday name standing in for each of the cast: `Wren` misleads it."""
    text = passage.text
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    named = dict(found.span() for found in re.finditer(rf"(?<![\w-])(?:{choices})(?![\w-])", text))
    spans: Spans = []
    for token in parser().make_doc(text):
        if not token.is_space and (not spans or token.idx >= spans[-1][1]):
            spans.append((token.idx, named.get(token.idx, token.idx + len(token))))
    # Brackets mislead it too, so each pair goes after the sentence, to be parsed by itself.
    brackets = [found.span() for found in _BRACKETS.finditer(text)]
    part = {span: next((a for a, b in brackets if a <= span[0] < b), -1) for span in spans}
    spans.sort(key=part.__getitem__)
    starts = {n for n, span in enumerate(spans) if not n or part[span] != part[spans[n - 1]]}
    said = [_for_parser(passage, *span, names if span[0] in named else {}) for span in spans]
    # It takes odd spacing, as in `Tom 's goat , too`, for a sign of odd grammar.
    spaces = [
        (text[end : end + 1] == " " and not _CLOSES.fullmatch(following))
        or (text[end : end + 1] == "'" and following.isalpha())
        for (_, end), following in zip(spans, [*said[1:], "."], strict=True)
    ]
    speech = speech_marks(text, passage.quoted)
    for number, (start, _) in enumerate(spans):
        if start in speech:
            closes = speech.index(start) % 2
            spaces[max(number - closes, 0)] = False
    return unparsed(said, spaces, starts), (passage, spans)


def _for_parser(passage: Passage, start: int, end: int, cast: Names) -> str:
    """Return a word as the parser is least likely to mistake it."""
    word, rest = passage.text[start:end], passage.text[end:]
    if word in cast:
        return "Mary" if cast[word].kind == "female" else "John"
    kind = next((m.label for m in passage.names if (m.start, m.end) == (start, end)), "")
    if not start and kind and is_common_word(word.lower()):  # "Dash provides bread"
        return _STAND_INS.get(kind, "John")
    if not start and not opens_with_name(passage) and rest[1:2].islower():
        # The parser takes "Orcs" or "Photography" for a name. "Bill" may well be one.
        plain = word.lower()
        if is_common_word(plain) and (singulars(plain)[1:] or _ABSTRACT.search(plain)):
            return plain
    if word in ("'d", "'s") and (following := _NEXT_VERB.match(rest)):
        if following[1] in ("been", "got"):
            return "had" if word == "'d" else "has"
        if word == "'d":
            return "would" if _is_infinitive(following[1]) else "had"
    if not start and _PARTICIPLE_WITH_CLAUSE.match(passage.text):
        verb = stem(word.lower())
        if takes_clause(verb):  # "Learning Tomas was a spy" says so, and "Fearing …" does not
            return "Because" if verb in words("factive") else "If"
    return word


def opens_with_name(passage: Passage) -> bool:
    return any(mark.start == 0 for mark in passage.names)


def _is_infinitive(word: str) -> bool:
    return word == "rather" or (verb_lemmas(word) == (word,) and word not in _ALSO_PARTICIPLES)
