"""Mending the parser's commonest mistakes, before its dependencies become relations."""

from collections.abc import Iterator
from itertools import pairwise

from offbook.lore.build.english import verb_lemmas
from offbook.lore.build.tree import Node

_ADRIFT = ("npadvmod", "nsubj", "nsubjpass", "nmod", "dep", "advmod", "amod", "intj", "compound")


def repair(root: Node) -> None:
    """Mend a sentence in place."""
    nodes = root.in_order()
    for pieces in _hyphenated(nodes):
        _join_pieces(root, pieces)
    _join_quotation_marks(root, nodes)
    for first, second in reversed(list(pairwise(nodes))):
        if _is_name(first) and _is_name(second):
            _join_name(root, first, second)
    _rejoin_conjunctions(root, nodes)
    for node in nodes:
        _mend_tag(node)
        _mend_roles(node)
        _mend_list(node)
        _mend_cast(node)


def _hyphenated(nodes: list[Node]) -> Iterator[list[Node]]:
    """Yield the pieces of each word like `son-in-law`, and of each range like `6 -- 24`."""
    pieces: list[Node] = []
    for before, dash, after in zip(nodes, nodes[1:], nodes[2:], strict=False):
        word = dash.text == "-" and dash.glued and after.glued and before.text[-1].isalnum()
        span = dash.text in ("--", "–") and before.text.isdigit() and after.text.isdigit()
        if not word and not span:
            continue
        if pieces and pieces[-1] is not before:
            yield pieces
            pieces = []
        pieces += [dash, after] if pieces else [before, dash, after]
    if pieces:
        yield pieces


def _join_pieces(root: Node, pieces: list[Node]) -> None:
    """Hang a word's pieces on the highest of them, so that no question can part them."""
    depths = dict(_depths(root, 0))
    is_range = pieces[0].text.isdigit() and pieces[-1].text.isdigit()
    head = pieces[0] if is_range else min(reversed(pieces[::2]), key=depths.__getitem__)
    head = min((piece for piece in pieces if head in piece.walk()), key=depths.__getitem__)
    if head in pieces[1::2]:  # a dash cannot stand for the whole
        return
    for piece in pieces:
        if piece is not head:
            _detach(root, piece)
            head.children += piece.children
            piece.relation, piece.children = "piece", []
            head.children.append(piece)
    head.children.sort(key=lambda child: child.order)


def _join_quotation_marks(root: Node, nodes: list[Node]) -> None:
    """Hang the marks round a name or a term on it. Such words are nobody's speech."""
    marks = [n for n in nodes if n.text in ('"', "'")]
    for opens, closes in pairwise(marks):
        inside = nodes[opens.word + 1 : closes.word]
        head = next((n for n in inside if {*inside} <= {*n.walk(), nodes[closes.word - 1]}), None)
        is_span = bool(inside) and opens.text == closes.text and not opens.has("Named")
        if (
            not is_span
            or not head
            or not inside[0].has("Quoted")
            or opens.children
            or closes.children
        ):
            continue
        if any(n.is_finite or n.text in (",", "!", "?") for n in inside) or head is root:
            continue
        for mark in (opens, closes):
            _detach(root, mark)
            mark.relation, mark.tag = "piece", "''"
        head.children = head.plus(opens, closes).children
        for node in (opens, *inside, closes):
            node.features = node.features - {"Quoted"} | {"Named"}


def _rejoin_conjunctions(root: Node, nodes: list[Node]) -> None:
    """Move an `and` that joins clauses off the noun before it, so that no question ends in it."""
    subjects = {n for node in nodes for s in node.all("nsubj", "nsubjpass") for n in s.walk()}
    for loose, following in pairwise(nodes):
        noun = next((n for n in nodes if loose in n.all("cc") and not n.is_verb), root)
        begins_clause = following.is_verb or (following in subjects and noun not in subjects)
        if noun is not root and begins_clause and following not in noun.walk():
            noun.children.remove(loose)
            root.children = root.plus(loose).children


def _mend_cast(name: Node) -> None:
    """`Brother Odo` is all one mention, so that it does not become `Brother I`."""
    if name.referent and name.has("Name"):
        titles = [c for c in name.all("compound") if c.has("Person") and c.text.istitle()]
        if titles and titles[-1].word == name.word - 1 and not titles[-1].referent:
            name.text = f"{titles[-1].text} {name.text}"
            name.children.remove(titles[-1])


def _join_name(root: Node, first: Node, second: Node) -> None:
    """Keep `Little Boy Blue` whole where the parser has given each word to the verb."""
    parents = {child: node for node in root.walk() for child in node.children}
    head = second
    while head.relation == "compound":
        head = parents[head]
    siblings = parents.get(first) is parents.get(head)
    if siblings and first.relation in _ADRIFT and head.relation.startswith("nsubj"):
        _detach(root, first)
        first.relation = "compound"
        head.children.insert(0, first)
        head.features |= first.features & {"Person", "Male", "Female"}


def _is_name(node: Node) -> bool:
    """A word that is capitalised only for opening its sentence has lost its capital by now."""
    return node.text[:1].isupper() and not node.has("Pron", "Time")


def _mend_tag(verb: Node) -> None:
    """Tell a past from a participle, and a present from an infinitive, by the verb's company."""
    helpers = verb.all("aux", "auxpass")
    regular = verb.text.endswith("ed") and verb_lemmas(verb.text)
    if verb.tag == "VBP" and verb.text == "got" and not helpers:
        verb.tag = "VBD"
    elif helpers:
        if verb.tag == "VBD" and helpers[-1].lemma in ("have", *["be"] * bool(regular)):
            verb.tag = "VBN"
    elif verb.relation in ("ROOT", "advcl", "relcl") and (subject := verb.one("nsubj")):
        absolute = any(mark.lemma in ("with", "lest") for mark in verb.all("mark"))
        if verb.tag == "VB" and subject.has("Plur") and not absolute:
            verb.tag = "VBP"
        elif verb.tag == "VBN" and regular and verb.one("dobj") and not absolute:
            verb.tag = "VBD"


def _mend_roles(verb: Node) -> None:
    """Read `sailed, landed and left` as a list, and a second object after a comma as a gloss."""
    commas = {child.order + 1 for child in verb.children if child.text == ","}
    for child in verb.children if verb.is_verb else ():
        if child.order < verb.order or child.start not in commas:
            continue
        listed = child.tag == verb.tag and child.one("conj") and not child.one("nsubj")
        if child.relation in ("dep", "advcl") and listed and child.start == child.order:
            child.relation = "conj"
        elif child.relation == "dobj" and child is not verb.one("dobj"):
            child.relation = "dep"


def _mend_list(first: Node) -> None:
    """Read `Ann, Tom and Joe` as three, where the parser has Tom as another name for Ann."""
    for second in first.all("appos"):
        goes_on = second.one("conj") or any(c.order > second.order for c in first.all("conj"))
        articles = [[det.lemma for det in each.all("det", "poss")] for each in (first, second)]
        if goes_on and first.tag == second.tag == "NNP" and articles[0] == articles[1]:
            second.relation = "conj"


def _depths(node: Node, depth: int) -> Iterator[tuple[Node, int]]:
    yield node, depth
    for child in node.children:
        yield from _depths(child, depth + 1)


def _detach(root: Node, node: Node) -> None:
    next(parent for parent in root.walk() if node in parent.children).children.remove(node)
