"""Tree regular expressions, in the paper's notation: `{*0 Lemma "be" Futr Tobj {*1}}`.

The same notation extracts subtrees and constructs new trees from them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product

from offbook.errors import OffbookError, Place
from offbook.lore.build.tree import STEP, Node, made

MAX_LENGTH = 500
MAX_WAYS = 200  # at one node, where each child of a pattern multiplies them
_PART = re.compile(r'[{}]|\*\d+|Lemma\s+"[^"]*"|"[^"]*"|-?[A-Z][\w|]*|\S')

Captures = dict[str, Node]


@dataclass
class Trex:
    capture: str = ""
    text: str = ""  # the words of a new node
    lemmas: list[str] = field(default_factory=list)
    features: list[list[str]] = field(default_factory=list)  # each a choice: `Past|Pres`
    absent: list[str] = field(default_factory=list)  # features and relations
    children: list[tuple[list[str], "Trex"]] = field(default_factory=list)

    def captures(self) -> set[str]:
        inner = {name for _, child in self.children for name in child.captures()}
        return inner | {self.capture} - {""}


def parse_trex(text: str, place: Place) -> Trex:
    """Read the notation, or raise `bad-pattern`."""
    parts = _PART.findall(text)[::-1]
    try:
        if len(text) > MAX_LENGTH:
            raise ValueError(f"it is over {MAX_LENGTH} characters long")
        trex = _read(parts)
        if parts:
            raise ValueError(f"{parts[-1]} follows the last brace")
    except (ValueError, IndexError) as error:
        why = "a brace is not closed" if isinstance(error, IndexError) else error
        repair = 'Write it like: {*0 Clause -Neg Locn {*1 Lemma "in|at"}}'
        raise OffbookError(
            "bad-pattern", f"cannot read the pattern: {why}", repair, place
        ) from None
    return trex


def _read(parts: list[str]) -> Trex:
    if (part := parts.pop()) != "{":
        raise ValueError(f"{part} stands where a brace should open")
    trex = Trex()
    while (part := parts.pop()) != "}":
        if len(part) < 2:
            raise ValueError(f"{part} means nothing here")
        if part[0] == "*":
            trex.capture = part
        elif part[0] == '"':
            trex.text = part[1:-1]
        elif part[-1] == '"':
            trex.lemmas = part.split('"')[1].split("|")
        elif part[0] == "-":
            trex.absent += part[1:].split("|")
        elif parts[-1] == "{":
            trex.children.append((part.split("|"), _read(parts)))
        else:
            trex.features.append(part.split("|"))
    return trex


def extract(trex: Trex, node: Node) -> Iterator[Captures]:
    """Yield each way in which a pattern matches at `node`. A tag counts as a feature."""
    if trex.lemmas and node.lemma not in trex.lemmas:
        return
    if not all(node.has(*choice) or node.tag in choice for choice in trex.features):
        return
    if node.has(*trex.absent) or node.tag in trex.absent or node.one(*trex.absent):
        return
    ways = [
        [found for child in node.all(*relations) for found in extract(inner, child)]
        for relations, inner in trex.children
    ]
    for way in islice(product(*ways), MAX_WAYS):
        captures = {name: captured for found in way for name, captured in found.items()}
        yield captures | {trex.capture: node} if trex.capture else captures


def construct(trex: Trex, captures: Captures) -> Node:
    """Build a tree. A child takes the place of the captured child in the same relation."""
    base = captures.get(trex.capture) or made(trex.text, "", 0)
    features = base.features.difference(trex.absent).union(*trex.features)
    node = base.without(*trex.absent).but(features=features)
    for relations, inner in trex.children:
        child = construct(inner, captures)
        old = next((c for c in node.all(*relations) if c in captures.values()), None)
        if not inner.capture:
            child = child.moved(old.start - STEP if old else node.order + 1000)
        child.relation = old.relation if old else relations[0]
        node.children = [c for c in node.children if c is not old]
        node = node.plus(child)
    return node
