"""spaCy's parse of a sentence, as a logical form."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from offbook.lore.build.english import PRONOUNS, dictionary_lemmas, verb_lemmas, words
from offbook.lore.build.model import parser
from offbook.lore.build.nouns import is_place_name, noun_class
from offbook.lore.build.relations import relate
from offbook.lore.build.repairs import repair
from offbook.lore.build.reparsing import best_parse, unparsed
from offbook.lore.build.source import Passage, speech_marks
from offbook.lore.build.tree import Node, Referent

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_CLOSES = re.compile(r"[,.;:!?)%]|'(?:s|d|m|ll|re|ve)|n't")
_BRACKETS = re.compile(r"(?<=\S )\([^()]*\)")
_YEAR = re.compile(r"(?:1\d|20)\d\ds?|BCE?|AD")
_ENTITIES = {
    **dict.fromkeys(["GPE", "LOC", "FAC"], "place"),
    **dict.fromkeys(["DATE", "TIME"], "time"),
    **dict.fromkeys(["ORG", "NORP"], "group"),
    **dict.fromkeys(["EVENT", "WORK_OF_ART", "LAW", "PRODUCT", "LANGUAGE"], "thing"),
}
_CONTRACTED = {"n't": "not", "ca": "can", "wo": "will", "sha": "shall", "'ll": "will"}
_CONTRACTED |= {"'m": "am", "'re": "are", "'ve": "have"}

Names = Mapping[str, Referent]  # each way to name one of the cast


def logical_forms(passages: Iterable[Passage], names: Names) -> Iterator[Node]:
    """Yield each passage's tree."""
    prepared = (_prepare(passage, names) for passage in passages)
    for doc, (passage, spans) in parser().pipe(prepared, as_tuples=True, batch_size=64):
        doc = best_parse(doc)
        speech = speech_marks(passage.text, passage.quoted)
        nodes = [_node(token, passage, spans, names, speech) for token in doc]
        for token in doc:
            if token.head.i != token.i:
                nodes[token.head.i].children.append(nodes[token.i])
        root, *brackets = (nodes[part.root.i] for part in doc.sents)
        for aside in brackets:
            _attach(aside, root)
        _apply_marks(nodes, passage, spans, names)
        repair(root)
        relate(root)
        yield root


def _attach(aside: Node, root: Node) -> None:
    """Hang what stood in brackets on the phrase that ends just before it."""
    before = (node for node in root.walk() if node.word < aside.start)
    host = max(before, key=lambda node: node.word, default=root)
    relative = host.is_noun and any(child.lemma in ("who", "which") for child in aside.children)
    aside.relation = "relcl" if relative else "appos"
    aside.features |= {"Aside", "Bracketed"}
    host.children = host.plus(aside).children


Spans = list[tuple[int, int]]


def _prepare(passage: Passage, names: Names) -> tuple["Doc", tuple[Passage, Spans]]:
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
    said = [
        ("Mary" if names[text[a:b]].kind == "female" else "John") if a in named else text[a:b]
        for a, b in spans
    ]
    # It takes odd spacing, as in `Tom 's goat , too`, for a sign of odd grammar.
    spaces = [
        text[end : end + 1] == " " and not _CLOSES.fullmatch(following)
        for (_, end), following in zip(spans, [*said[1:], "."], strict=True)
    ]
    speech = speech_marks(text, passage.quoted)
    for number, (start, _) in enumerate(spans):
        if start in speech:
            closes = speech.index(start) % 2
            spaces[max(number - closes, 0)] = False
    return unparsed(said, spaces, starts), (passage, spans)


def _node(token: "Token", passage: Passage, spans: Spans, names: Names, speech: list[int]) -> Node:
    start, end = spans[token.i]
    text = passage.text[start:end]
    word = sum(other < start for other, _ in spans)
    node = Node(text, token.lemma_.lower(), token.tag_, token.dep_, word, word)
    node.glued = start > 0 and passage.text[start - 1] != " "
    features = {"Quoted"} if bisect_right(speech, start) % 2 else set()
    if referent := names.get(text):
        node.referent, node.lemma, node.tag = referent, referent.role, "NNP"
        node.text = referent.name if text.startswith("The ") else text
        features |= {"Person", "Name"}
    elif token.tag_ == "PRP" and token.is_title and token.i and _names_someone(token.nbor(-1)):
        node.tag = "NNP"  # "Charles I"
        features |= {"Person", "Name"}
    else:
        features |= _features(token)
        _spell_out(node)
        opens = all(not before.is_alpha for before in token.doc[: token.i])
        opens = opens or (token.doc[token.i - 1].text == '"' and node.tag[:2] in ("DT", "PR", "IN"))
        if (
            opens
            and text != "I"
            and not node.tag.startswith("NNP")
            and text[1:] == text[1:].lower()
        ):
            proper = token.ent_type_ in ("NORP", "LANGUAGE", "GPE", "PERSON")
            following = token.doc[token.i + 1 : token.i + 2].text
            proper = proper or (token.lower_ in words("title") and following.istitle())
            node.text = node.text if proper else node.text.lower()
    node.features = frozenset(features)
    return node


def _names_someone(token: "Token") -> bool:
    """Whether a word is a name or a title, and not the end of a phrase like `On Monday`."""
    named = token.tag_ == "NNP" or (token.is_title and token.lower_ in words("title"))
    return named and token.dep_ != "pobj" and noun_class(token.lower_) != "time"


def _spell_out(node: Node) -> None:
    """Undo contractions, which cannot move, and take the dictionary's word on a verb's lemma."""
    spelled = _CONTRACTED.get(node.text.lower()) if node.is_verb or node.tag == "RB" else None
    if node.text == "'s" and node.is_verb:
        spelled = "has" if node.relation == "aux" and node.lemma == "have" else "is"
    if spelled:
        node.text, node.glued = spelled, False
    if node.tag.startswith("VB") and (known := verb_lemmas(node.text)):
        changed = node.tag in ("VBD", "VBN") and node.lemma == node.text
        if node.lemma not in known or changed:
            node.lemma = next((lemma for lemma in known if lemma != node.text), known[0])


def _features(token: "Token") -> set[str]:
    features = {"Plur"} if token.tag_ in ("NNS", "NNPS") else set()
    lemma = token.lemma_.lower()
    if token.tag_.startswith("PRP") and (pronoun := PRONOUNS.get(token.lower_)):
        features |= {"Pron"} if pronoun.kind == "thing" else {"Pron", "Person"}
        return features | ({"Plur"} if pronoun.kind in ("we", "plural") else set())
    if token.lower_ in words("negative"):
        features.add("Negative")
    if token.lower_ in ("nobody", "none"):
        features.add("Person")
    year = token.dep_ == "pobj" and _YEAR.fullmatch(token.text)
    if year or (token.tag_ == "CD" and token.ent_type_ in ("DATE", "TIME")):
        return features | {"Time"}
    if not token.tag_.startswith("NN"):
        return features
    kind = noun_class(lemma)
    if token.tag_.startswith("NNP"):
        features.add("Name")
        kind = _named_class(token, kind)
    elif token.ent_type_ in ("DATE", "TIME") and kind in ("thing", "event"):
        kind = "time"
    return features | {kind.title()} | ({"Person"} if kind in ("male", "female") else set())


def _named_class(token: "Token", common: str) -> str:
    """Return the class of a proper noun, given that of the same word as a common one."""
    determined = any(left.dep_ in ("det", "poss") for left in token.lefts)
    if common in ("male", "female") or (common == "time" and token.ent_type_ != "PERSON"):
        return common  # "King Olaf", "Monday"
    if common == "person" and token.ent_type_ in ("", "PERSON"):
        return common
    if is_place_name(token.text):
        return "place"
    if (
        common in ("place", "group")
        and (determined or token.n_lefts)
        and token.ent_type_ != "PERSON"
    ):
        return common  # "Kunlun Mountain"
    if (
        determined
        and "NOUN" in dictionary_lemmas(token.text)
        and (token.ent_type_ != "ORG" or any(left.dep_ == "poss" for left in token.lefts))
    ):
        return common  # "his Royal Mantle"
    # The model guesses wildly at names that it has never met. Those that act are mostly people.
    located = token.dep_ == "pobj" and token.head.lower_ in ("in", "at", "near", "into")
    if not determined and not located and (token.is_oov or not token.ent_type_ or _acts(token)):
        return "unknown" if token.dep_ in ("pobj", "dobj") and not token.is_oov else "person"
    return _ENTITIES.get(token.ent_type_, "person" if token.ent_type_ else "unknown")


def _acts(name: "Token") -> bool:
    """Whether a one-word name is the subject of something that only people do."""
    return (
        name.dep_ == "nsubj"
        and name.head.lemma_ in words("report") | words("factive")
        and not name.n_lefts
    )


def _apply_marks(nodes: list[Node], passage: Passage, spans: Spans, names: Names) -> None:
    roles = {referent.role: referent for referent in names.values()}
    for number, mark in enumerate(passage.marks):
        inside = [
            n for n, (a, b) in zip(nodes, spans, strict=True) if a < mark.end and b > mark.start
        ]
        if mark.label[0] in "#~":
            for node in [node for node in inside if node.is_content] or inside:
                node.marks += ((mark.label, number),)
            continue
        head = max(inside, key=lambda node: sum(1 for _ in node.walk()))
        if not head.has("Pron"):
            head.text = passage.text[mark.start : mark.end]
            head.text = re.sub(r"^(The|An?|My|Our|That|This)\b", lambda m: m[0].lower(), head.text)
            head.children = [child for child in head.children if child not in inside]
        name = mark.label[1:].strip()
        if mark.label[0] == "@":
            head.referent = roles[name.lower()]
            head.features |= {"Person", "Name"}
        else:
            pronoun = PRONOUNS.get(head.text.lower())
            lemmas = tuple(t.lemma_.lower() for t in parser()(name) if not t.is_stop)
            head.referent = Referent(name, pronoun.kind if pronoun else "thing", "", lemmas)
