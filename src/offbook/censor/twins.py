"""Twins: recorded lines that are the same words, in any punctuation, with or without slots."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, zip_longest
from typing import NamedTuple

from offbook.moves.slots import literal_parts, slots_of
from offbook.words.tokens import folded, tokenize

NUMBER = "0"  # among a slot's fillers, it stands for any number
_TELLING = 3  # words: so many tell a line whatever its slots are called, and wherever they stand
_LONGEST_FILLER = 8  # words
_NEAR = 0.7

Fillers = Mapping[str, Set[str]]  # for each slot, the `filler_key` of all that it has held


class Form(NamedTuple):
    """One way that a role's line is written. Braces that are no slot are doubled."""

    role: str
    template: str


@lru_cache(65_536)
def pieces_of(template: str) -> tuple[str, ...]:
    """Return a template's words, and its slots in braces."""
    slots = ([f"{{{slot}}}"] for slot in slots_of(template))
    words = (map(_plain, tokenize(part)) for part in literal_parts(template))
    pairs = zip_longest(words, slots, fillvalue=())
    return tuple(piece for pair in pairs for piece in chain(*pair))


def _plain(word: str) -> str:
    return "a" if word == "an" else folded(word)


def filler_key(value: str) -> str:
    key = "".join(map(_plain, tokenize(value)))
    return NUMBER if key.isdigit() else key


def exact_words(template: str) -> str:
    """Return what is left of a line without its punctuation, case and spacing."""
    return "".join(pieces_of(template)) or "".join(template.split())


def wording_of(template: str) -> str:
    """Return what twins share, as far as one line alone can tell."""
    words = [piece for piece in pieces_of(template) if piece[0] != "{"]
    return "".join(words) if len(words) >= _TELLING else exact_words(template)


def nearness(one: str, other: str) -> float:
    """Return how alike two lines' words are, up to 1, or 0 if they are not near."""
    short, long = sorted((pieces_of(one), pieces_of(other)), key=len)
    if not short or 2 * len({*short} & {*long}) < len({*short}):
        return 0
    ratio = SequenceMatcher(None, short, long, autojunk=False).ratio()
    is_within = len(short) >= _TELLING and f" {' '.join(short)} " in f" {' '.join(long)} "
    return ratio if ratio >= _NEAR or is_within else 0


def filled_as(template: str, line: str) -> dict[str, str]:
    """Return the words of a line that stand where a template has slots, if it fits."""
    wanted, words = pieces_of(template), pieces_of(line)
    found: dict[str, str] = {}
    matcher = SequenceMatcher(None, wanted, words, autojunk=False)
    for change, start, end, first, last in matcher.get_opcodes():
        if change == "replace" and end - start == 1 and wanted[start][0] == "{":
            found[wanted[start][1:-1]] = " ".join(words[first:last])
    return found


class _Node:
    """A place in a tree of templates, which share their openings."""

    def __init__(self) -> None:
        self.words: dict[str, _Node] = defaultdict(_Node)
        self.slots: dict[str, _Node] = defaultdict(_Node)
        self.ends: Form | None = None


class Twins:
    """Sorts lines into families. Lines of the same `wording_of` are one from the start."""

    def __init__(self) -> None:
        self._parents: dict[Form, Form] = {}

    def family(self, form: Form) -> Form:
        """Return a value that a line shares with all its twins, and with no other."""
        node = Form(form.role, wording_of(form.template))
        while (parent := self._parents.get(node, node)) != node:
            self._parents[node] = self._parents.get(parent, parent)
            node = parent
        return node

    def join(self, one: Form, other: Form) -> None:
        first, second = sorted((self.family(one), self.family(other)))
        self._parents[second] = first

    def join_filled(self, slotted: Iterable[Form], lines: Iterable[Form], fillers: Fillers) -> None:
        """Join each line to the templates that would come to its words, once filled in."""
        trees: dict[str, _Node] = defaultdict(_Node)
        for form in slotted:
            node, pieces = trees[form.role], pieces_of(form.template)
            for piece in pieces:
                node = node.slots[piece[1:-1]] if piece[0] == "{" else node.words[piece]
            if any(piece[0] != "{" for piece in pieces):  # slots alone would fit too much
                node.ends = form
        for line in lines:
            for form in _fitting(trees[line.role], pieces_of(line.template), fillers):
                self.join(line, form)


def _fitting(tree: _Node, words: tuple[str, ...], fillers: Fillers) -> Iterator[Form]:
    todo, seen = [(tree, 0)], set()
    while todo:
        if (state := todo.pop()) in seen:
            continue
        seen.add(state)
        node, at = state
        if at == len(words):
            yield from filter(None, [node.ends])
            continue
        if words[at] in node.words:
            todo.append((node.words[words[at]], at + 1))
        for end in range(at + 1, min(at + _LONGEST_FILLER, len(words)) + 1) if node.slots else ():
            key = "".join(words[at:end])
            key = NUMBER if key.isdigit() else key
            todo += [(to, end) for slot, to in node.slots.items() if key in fillers.get(slot, ())]
