"""Second opinions: a sentence whose parse is no sentence is parsed again in plainer words."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from offbook.lore.build.english import verb_lemmas, words
from offbook.lore.build.model import parser

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_NOUNS = {"NN": "house", "NNS": "houses", "NNP": "John", "JJ": "big"}
_VERBS = {"VB": "take", "VBP": "take", "VBZ": "takes", "VBD": "took", "VBN": "taken"}
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_MAX_TRIES = 8
_SHORT = 20


def unparsed(said: list[str], spaces: list[bool], starts: set[int]) -> "Doc":
    """Return words for the parser, which must begin a sentence at `starts` and nowhere else."""
    from spacy.tokens import Doc

    return Doc(parser().vocab, said, spaces, sent_starts=[n in starts for n in range(len(said))])


def best_parse(doc: "Doc") -> "Doc":
    """Return a parse or, if it is faulty, a sound one of the same sentence in plainer words."""
    if _is_sound(doc, doc):
        return doc
    spaces, starts = [bool(t.whitespace_) for t in doc], {part.start for part in doc.sents}
    # One try in many passes by luck, so in a long sentence two must find the same main verb.
    needed = 1 if len(doc) <= _SHORT else 2
    sound: dict[int, list[Doc]] = {}
    for changes in islice(filter(None, _plainer(doc)), _MAX_TRIES):
        plainer = unparsed([changes.get(t.i, t.text) for t in doc], spaces, starts)
        again = parser()(plainer, disable=["ner", "lemmatizer"])  # only its structure is used
        if _is_sound(again, doc):
            agreeing = sound.setdefault(next(again.sents).root.i, [])
            agreeing.append(again)
            if len(agreeing) == needed:
                return _merged(doc, agreeing[0])
    return doc


def trust(first: "Doc", best: "Doc") -> set[str]:
    """Return the features that say how far a sentence's parse can be trusted."""
    return {"Reparsed"} if best is not first else set() if _is_sound(best, best) else {"Unsound"}


def _plainer(doc: "Doc") -> Iterator[dict[int, str]]:
    """Yield sets of words to swap for everyday ones, by their places."""
    nouns = {t.i: _NOUNS[t.tag_] for t in doc if t.tag_ in _NOUNS and not t.is_stop}
    verbs = {t.i: _VERBS[t.tag_] for t in doc if t.tag_ in _VERBS and _is_plain_verb(t)}
    for token in doc[1:]:  # a verb that was read as something else, as in "The roof leaks"
        lemmas = verb_lemmas(token.text) if token.is_lower and not token.is_stop else ()
        inflected = lemmas and token.text not in lemmas and not token.text.endswith("ing")
        after_noun = token.nbor(-1).pos_ in ("NOUN", "PROPN", "PRON")
        if inflected and after_noun and token.tag_ not in _FINITE and not has_main_verb(doc):
            yield {token.i: "takes" if token.text.endswith("s") else "took"}
    yield from (nouns, verbs, nouns | verbs)


def _is_plain_verb(token: "Token") -> bool:
    return token.pos_ == "VERB" and not token.is_stop and not takes_clause(token.lemma_)


def takes_clause(lemma: str) -> bool:
    return any(lemma in words(name) for name in ("report", "attitude", "factive", "finding"))


def has_main_verb(doc: "Doc") -> bool:
    root = next(doc.sents).root
    return _is_finite(root) and any(child.dep_ in _SUBJECTS for child in root.children)


def _is_finite(verb: "Token") -> bool:
    helpers = [child for child in verb.children if child.dep_ in ("aux", "auxpass")]
    return verb.pos_ in ("VERB", "AUX") and [*helpers, verb][0].tag_ in _FINITE


def _is_sound(parse: "Doc", original: "Doc") -> bool:
    main = next(parse.sents)
    subordinate = any(child.dep_ == "mark" for child in main.root.children)
    faulty = any(_is_faulty(token, original[token.i]) for token in main)
    return has_main_verb(parse) and not subordinate and not faulty


def _is_faulty(token: "Token", written: "Token") -> bool:
    """Whether a word has a part, or dependents, that English does not allow it."""
    roles = [child.dep_ for child in token.children]
    subjects = sum(role in _SUBJECTS for role in roles)
    if max(subjects, roles.count("dobj"), roles.count("ccomp")) > 1:
        return True
    if token.pos_ == "VERB" and not verb_lemmas(written.text):
        return True
    if token.dep_ in ("ccomp", "advcl", "acl"):
        return _is_finite(token) and not subjects
    if token.dep_ == "prep":
        return not roles and token.head.dep_ != "relcl"
    if token.dep_ in ("aux", "auxpass"):
        return token.is_alpha and not written.is_stop
    return token.dep_ == "dep" and token.is_alpha


def _merged(doc: "Doc", plain: "Doc") -> "Doc":
    """Return the author's words with the structure of the plainer ones."""
    from spacy.tokens import Doc, Span

    def tag(own: "Token", other: "Token") -> str:
        return own.tag_ if own.tag_[:2] == other.tag_[:2] == "NN" else other.tag_

    def lemma(own: "Token", other: "Token") -> str:
        now_verb = other.pos_ == "VERB" and own.pos_ != "VERB"
        return [*(verb_lemmas(own.text) if now_verb else ()), own.lemma_][0]

    merged = Doc(
        doc.vocab,
        [token.text for token in doc],
        tags=list(map(tag, doc, plain)),
        lemmas=list(map(lemma, doc, plain)),
        heads=[token.head.i for token in plain],
        deps=[token.dep_ for token in plain],
    )
    merged.set_ents([Span(merged, e.start, e.end, e.label) for e in doc.ents])
    return merged
