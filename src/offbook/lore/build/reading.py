"""Reading a file's sentences in order, and remembering the result so that a rebuild is quick."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import msgspec
from msgspec import Struct

from offbook.errors import OffbookError
from offbook.files import cache_folder, replacing
from offbook.lore.build.candidates import Candidate, candidates
from offbook.lore.build.forms import logical_forms
from offbook.lore.build.model import model_folder
from offbook.lore.build.patterns import Pattern
from offbook.lore.build.preparing import Names
from offbook.lore.build.pronouns import Context, resolve
from offbook.lore.build.source import Passage
from offbook.lore.build.tree import Node, Referent, lemmas
from offbook.words.stems import singulars


class Reading(Struct, frozen=True, array_like=True, gc=False):
    """All that one sentence yields."""

    candidates: tuple[Candidate, ...] = ()
    edges: tuple[tuple[str, str], ...] = ()  # the lemmas that a relation joins, for TextRank
    phrases: tuple[tuple[str, tuple[str, ...]], ...] = ()  # tokens, with the lemmas they mark
    open_pronouns: tuple[str, ...] = ()
    after: Context = Context()
    heads: tuple[tuple[str, str], ...] = ()  # tokens, with the noun that their words are about


Turn = tuple[Passage, Referent | None, bool]  # a sentence, who "I" is, whether it opens a section
_Memory = dict[bytes, dict[bytes, Reading]]  # by sentence, then by what came before it


def read(path: Path, turns: Sequence[Turn], names: Names, patterns: list[Pattern]) -> list[Reading]:
    """Return each sentence's reading. Only those that changed, and their neighbours, are parsed."""
    encode = msgspec.msgpack.encode
    store = cache_folder() / "readings" / _digest(str(path.resolve()).encode()).hex()
    stamp = _digest(_generator_stamp() + encode((names, patterns)))
    old: _Memory = _recall(store, stamp)
    new: _Memory = {}
    keys = [encode(passage) for passage, _, _ in turns]
    unseen = [turn[0] for turn, key in zip(turns, keys, strict=True) if key not in old]
    parses = logical_forms(unseen, names)
    readings, context, changed = [], Context(), False
    are_notes = notes([passage for passage, _, _ in turns])
    for (passage, owner, opens_section), key, is_note in zip(turns, keys, are_notes, strict=True):
        context = Context() if opens_section else carried(context, passage)
        setting = encode((context, owner, is_note))
        reading = old.get(key, {}).get(setting)
        if reading is None:
            root = next(logical_forms([passage], names) if key in old else parses)
            reading, changed = _read(root, passage, context, owner, is_note, patterns), True
        new.setdefault(key, {})[setting] = reading
        readings.append(reading)
        context = reading.after
    if changed:
        # The cache only saves time, so a build goes on without one.
        with suppress(OffbookError), replacing(store) as scratch:
            scratch.write_bytes(stamp + encode(new))
    return readings


def notes(passages: Sequence[Passage]) -> list[bool]:
    """Return whether each sentence is a note: a paragraph by itself, not amid longer ones."""
    single = [a.opens and b.opens for a, b in pairwise([*passages, Passage("")])]
    return [
        own and any(single[max(n - 1, 0) : n] + single[n + 1 : n + 2] or [True])
        for n, own in enumerate(single)
    ]


def carried(context: Context, passage: Passage) -> Context:
    """One-sentence paragraphs are separate notes: only the cast carries from one to the next."""
    if not passage.opens:
        return context
    if context.running or not passage.alone:  # a new paragraph is likely to have a new subject
        return Context(
            tuple((who, weight / 2) for who, weight in context.salient), context.running, True
        )
    people = [
        each for each in context.salient if each[0].kind in ("male", "female", "person", "name")
    ]
    return Context(tuple(people) if all(who.role for who, _ in people) else (), begun=True)


def resolved(
    root: Node, passage: Passage, context: Context, owner: Referent | None, is_note: bool
) -> Context:
    """Resolve a sentence's pronouns in place, and return what it leaves for the next."""
    after = resolve(root, context, owner, _referent(passage.topic), running=not passage.alone)
    is_midtext = after.running and (context.running or not passage.opens)
    for node in root.walk():
        node.features |= {*["Midtext"] * is_midtext, *["Note"] * is_note}
    return after


def _referent(heading: Passage | None) -> Referent | None:
    """Return what a heading names. If its kind is unknown, a pronoun needs a mention of it too."""
    if not heading:
        return None
    name, said = re.sub("^The ", "the ", heading.text), heading.text.lower().split(" of ")[0]
    kind = heading.names[0].label.replace("place", "thing") if heading.names else ""
    last = said.split()[-1]
    return Referent(name, kind, "", (last if kind else singulars(last)[-1],))


def _read(
    root: Node,
    passage: Passage,
    context: Context,
    owner: Referent | None,
    is_note: bool,
    patterns: list[Pattern],
) -> Reading:
    after = resolved(root, passage, context, owner, is_note)
    marked: dict[tuple[str, int], list[Node]] = {}
    for node in root.in_order():
        for mark in node.marks:
            marked.setdefault(mark, []).append(node)
    # A name of the cast is no secret in itself, so a token on one holds in its sentence only.
    phrases = tuple(
        (label[1:], lemmas(nodes))
        for (label, _), nodes in marked.items()
        if label[0] == "#"
        and any(n.is_content and not (n.referent and n.referent.role) for n in nodes)
    )
    loose = tuple(dict.fromkeys(node.text for node in root.in_order() if node.has("Open")))
    heads = tuple(
        (label[1:], head.text)
        for (label, _), nodes in marked.items()
        if label[0] == "#" and (head := _head(nodes))
    )
    return Reading(
        tuple(candidates(root, patterns)), tuple(_edges(root, ())), phrases, loose, after, heads
    )


def _head(nodes: Sequence[Node]) -> Node | None:
    """Return the noun that all the other marked words depend on: the mill of "at the old mill"."""
    content = [node for node in nodes if node.is_content]
    for node in content:
        if all(other in node.walk() for other in content):
            is_cast = node.referent and node.referent.role
            return node if node.tag.startswith("NN") and not is_cast else None
    return None


def _edges(node: Node, above: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    own = lemmas([node])[-1:]
    if own and above and own != above:
        yield above[0], own[0]
    for child in node.children:
        yield from _edges(child, own or above)
        above = above or lemmas([child])[-1:]  # "is" joins its subject to its predicate


def _recall(store: Path, stamp: bytes) -> _Memory:
    with suppress(OSError, msgspec.DecodeError):
        if (stored := store.read_bytes()).startswith(stamp):
            return msgspec.msgpack.decode(stored[len(stamp) :], type=_Memory)
    return {}


@cache
def _generator_stamp() -> bytes:
    """Return a digest of all that a reading depends on, so that no upgrade meets a stale one."""
    here = Path(__file__).parent
    sources = [
        *sorted(here.rglob("*.py")),
        here / "english.toml",
        here / "ranker.json",
        *model_folder().glob("meta.json"),
    ]
    versions = (version("spacy") + version("lemminflect")).encode()
    return _digest(versions + b"".join(source.read_bytes() for source in sources))


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()
