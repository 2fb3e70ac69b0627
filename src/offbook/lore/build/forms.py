"""spaCy's parse of a sentence, as a logical form."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from offbook.lore.build.english import PRONOUNS, dictionary_lemmas, verb_lemmas, words
from offbook.lore.build.model import parser
from offbook.lore.build.nouns import is_place_name, noun_class
from offbook.lore.build.preparing import Names, Spans, opens_with_name, prepare, with_subject
from offbook.lore.build.relations import relate
from offbook.lore.build.repairs import repair
from offbook.lore.build.reparsing import best_parse, has_main_verb, trust
from offbook.lore.build.source import Passage, speech_marks
from offbook.lore.build.tree import Node, Referent

if TYPE_CHECKING:
    from spacy.tokens import Token

_HOURS = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_WHEN = re.compile(  # a preposition, and a number that is a year or an hour after it
    r"\w+ (?:(?:1\d|20)\d\ds?|bce?|ad|\d\d?:\d\d)|(?:in|since|until) \d{3,4}"
    rf"|(?:at|around|until|till|before|after|past) (?:{_HOURS})"
)
_ENTITIES = {
    **dict.fromkeys(["GPE", "LOC", "FAC"], "place"),
    **dict.fromkeys(["DATE", "TIME"], "time"),
    **dict.fromkeys(["ORG", "NORP"], "group"),
    **dict.fromkeys(["WORK_OF_ART", "LAW", "PRODUCT", "LANGUAGE"], "thing"),
    "EVENT": "event",
}
_CONTRACTED = {"n't": "not", "nt": "not", "ca": "can", "wo": "will", "sha": "shall", "'ll": "will"}
_CONTRACTED |= {"'m": "am", "'re": "are", "'ve": "have"}


def logical_forms(passages: Iterable[Passage], names: Names) -> Iterator[Node]:
    """Yield each passage's tree."""
    prepared = (prepare(passage, names) for passage in passages)
    for first, (passage, spans) in parser().pipe(prepared, as_tuples=True, batch_size=64):
        if completed := with_subject(passage, first):
            again, (_, new_spans) = prepare(completed, names)
            if has_main_verb(again := parser()(again)):
                first, passage, spans = again, completed, new_spans
        doc = best_parse(first)
        speech = speech_marks(passage.text, passage.quoted)
        nodes = [_node(token, passage, spans, names, speech) for token in doc]
        for token in doc:
            if token.head.i != token.i:
                nodes[token.head.i].children.append(nodes[token.i])
        doubts = trust(first, doc)
        for node in nodes:
            node.features |= doubts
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


def _node(token: "Token", passage: Passage, spans: Spans, names: Names, speech: list[int]) -> Node:
    start, end = spans[token.i]
    text = passage.text[start:end]
    word = sum(other < start for other, _ in spans)
    node = Node(text, token.lemma_.lower(), token.tag_, token.dep_, word, word)
    node.glued = start > 0 and passage.text[start - 1] != " "
    features = {"Quoted"} if bisect_right(speech, start) % 2 else set[str]()
    if referent := names.get(text):
        node.referent, node.lemma, node.tag = referent, referent.role, "NNP"
        node.text = referent.name if text.startswith("The ") else text
        features |= {"Person", "Name", "Listed"}
    elif token.tag_ == "PRP" and token.is_title and token.i and _names_someone(token.nbor(-1)):
        node.tag = "NNP"  # "Charles I"
        features |= {"Person", "Name"}
    else:
        kind = next((m.label for m in passage.names if m.start <= start < m.end), "")
        opens_name = not start and opens_with_name(passage) and token.tag_[:2] == "NN"
        is_adjective = token.text == text and token.tag_[:2] != "NN" and token.dep_ == "amod"
        if opens_name or (kind and not is_adjective):
            node.tag = node.tag if node.tag == "NNPS" or not text[0].isupper() else "NNP"
            node.lemma = node.lemma if token.text == text else text.lower()
        elif token.text != text and text[0] == "'":
            node.text, node.glued = token.text, False
        features |= _features(token, node.tag, kind if node.tag.startswith("NNP") else "")
        _spell_out(node)
        opens = all(not before.is_alpha for before in token.doc[: token.i])
        opens = opens or (token.doc[token.i - 1].text == '"' and node.tag[:2] in ("DT", "PR", "IN"))
        if text == "The" and opens:
            node.text = "the"
        elif (
            opens
            and not opens_with_name(passage)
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


def _features(token: "Token", tag: str, named_kind: str) -> set[str]:
    features = {"Plur"} if token.tag_ in ("NNS", "NNPS") else set()
    if named_kind:
        is_person = named_kind in ("male", "female")
        return features | {"Name", "Listed", named_kind.title(), *["Person"] * is_person}
    lemma = token.lemma_.lower()
    if token.tag_.startswith("PRP") and (pronoun := PRONOUNS.get(token.lower_)):
        features |= {"Pron"} if pronoun.kind == "thing" else {"Pron", "Person"}
        return features | ({"Plur"} if pronoun.kind in ("we", "plural") else set())
    if token.lower_ in words("negative"):
        features.add("Negative")
    if token.lower_ in ("nobody", "none"):
        features.add("Person")
    when = f"{token.head.lower_} {token.lower_}"
    if (token.dep_ == "pobj" and _WHEN.fullmatch(when)) or (
        token.tag_ == "CD" and token.ent_type_ in ("DATE", "TIME")
    ):
        return features | {"Time"}
    if not token.tag_.startswith("NN"):
        return features
    kind = noun_class(lemma)
    if tag.startswith("NNP"):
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
    if common == "person" and determined and token.ent_type_ == "ORG" and token.n_lefts > 1:
        return "group"  # "the Coast Guard"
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
    if (
        token.ent_type_ in _ENTITIES
        and (determined or token.ent_type_ != "ORG")
        and not _acts(token)
    ):
        return _ENTITIES[token.ent_type_]
    # Of the names that the model cannot place, those that act are mostly people.
    if token.ent_type_ == "PERSON" or (
        not determined and not token.n_lefts and token.dep_ == "nsubj"
    ):
        return "person"
    return _ENTITIES.get(token.ent_type_, "unknown")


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
