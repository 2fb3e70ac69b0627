"""The evidence at each site: its grammar, the words around it, its meaning and its history."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats
from offbook.hearing.evidence import Evidence, of_part
from offbook.hearing.sites import Counter, Site, other_nouns
from offbook.syntax.grammar import DETERMINERS, is_verb
from offbook.syntax.parse import Parse
from offbook.syntax.purposes import purpose_of
from offbook.syntax.references import references
from offbook.syntax.stances import Mention, corrects, withdraws
from offbook.words.chat import in_full
from offbook.words.encoder import WIDTH, Meaning, unit
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.numbers import find_numbers
from offbook.words.stems import singulars, stem

ANY_THING = "item"  # stands for each name, so that what is said of a thing counts, and not which
_NEAR = 6  # words


class _Masked(NamedTuple):
    """A line with one word for every thing, and its marks as words."""

    words: list[str]
    sources: list[int]  # where in the line each comes from


def evidence(
    found: Sequence[Site], mentions: Sequence[Mention], counter: Counter
) -> tuple[list[Evidence], Floats]:
    """Return what is around each site, and the meanings of the line, its clause and its place."""
    if not found:
        return [], np.zeros((0, 0), np.float32)
    line, encoder = _masked(found[0].part.parse, mentions), found[0].part.encoder
    meaning = encoder.encode(" ".join(line.words)) if encoder else None
    rows, meanings = [], []
    for site in found:
        cues = [*_grammar(site, mentions, counter), *_around(site, line)]
        cues += _history(site, counter) if site.kind != "number" else ()
        role = _role(site, mentions, counter)
        own = dict.fromkeys([*cues, *(f"{role}: {each}" for each in ["", *cues])], 1.0)
        rows.append(of_part(site.part) | own)
        meanings.append(_meaning(site, line, meaning) if meaning else np.zeros(0, np.float32))
    return rows, np.array(meanings)


def _role(site: Site, mentions: Sequence[Mention], counter: Counter) -> str:
    """The same words say different things of the latest topic and of an earlier one."""
    if site.kind != "reference":
        return site.kind
    if mentions:
        return "beside a name"
    return "topic" if site.mention.thing in counter.in_view[-1:] else "earlier"


def _masked(parse: Parse, mentions: Sequence[Mention]) -> _Masked:
    line = _Masked([], [])
    starts = {each.start: each for each in mentions}
    inside = {n for each in mentions for n in range(each.start, each.end)}
    called = {n for each in parse.calls for n in range(each.start, each.end)} - inside
    for at in (each for each in range(len(parse)) if each not in called):
        words = " ".join(in_full([parse.forms[at]])).replace(ANY_THING, "thing").split()
        words = [ANY_THING] if at in starts else [] if at in inside else words
        words += [parse.marks[at]] if parse.marks[at] else []
        line.words.extend(words)
        line.sources.extend([at] * len(words))
    return line


def _grammar(site: Site, mentions: Sequence[Mention], counter: Counter) -> Iterator[str]:
    parse, mention = site.part.parse, site.mention
    clause = parse.clause_at(site.part.core[-1] if site.at is None else site.at)
    purpose = purpose_of(parse, clause, () if mention.is_implied else range(*mention[3:5]))
    yield from (f"ruled {mention.stance}", f"in {purpose}", f"{mention.stance} in {purpose}")
    yield from (f"clause {clause.mood}", f"last {counter.dealing}")
    if len(parse) < _NEAR:  # so short a line leans on the one before
        yield f"short, and last {counter.dealing}"
    yield f"count {'one' if mention.count == 1 else 'few' if mention.count < 7 else 'many'}"
    for other in (each for each in mentions if each.thing != mention.thing):
        yield f"{'an earlier' if other.start < mention.start else 'a later'} is {other.stance}"
        yield f"another was {'' if other.thing in counter.served else 'not '}ordered"
    yield from _naming(parse, mention) if site.kind == "name" else ()
    flags = {
        "corrects": corrects(parse),
        "withdraws": withdraws(parse),
        "acted out": "*" in parse.text,
        "names money": any(sign in parse.text for sign in "$£€¥"),
        "has a unit": not parse.words[mention.start].isdigit() and site.kind == "number",
        "names something else": bool(other_nouns(site.part, DETERMINERS)),
        "denied": any(clause.start <= each.at < mention.start for each in parse.negations),
        "named twice": sum(each.thing == mention.thing for each in mentions) > 1,
        "counts a name": any(x.count == mention.count > 1 and x is not mention for x in mentions),
        "has no word": site.at is None,
    }
    yield from (name for name, holds in flags.items() if holds)
    if site.kind == "reference":
        meant = references(parse, counter.served, counter.in_view)
        yield from (f"refers {x.stance}" for x in meant if x.thing == mention.thing)


def _naming(parse: Parse, mention: Mention) -> Iterator[str]:
    """A mended word, or the end of a long name, may be no name at all: "a can of oil"."""
    words, name = parse.words[mention.start : mention.end], str(mention.thing).split("_")
    typed = [parse.as_typed(at) for at in range(mention.start, mention.end)]
    is_end = len(words) < len(name) and stem(words[-1]) == stem(name[-1])
    way = "mended" if typed != words else "by its end" if is_end else "in full"
    yield from (f"named {way}", f"named {way}, before {parse.form(mention.end)}")
    if len(singulars(words[-1])) > 1:
        yield "plural"
    if len(words) == 1 and (typed[0] in FUNCTION_WORDS or is_verb(typed[0])):
        yield f"may be a verb, after {parse.form(mention.start - 1)}"


def _history(site: Site, counter: Counter) -> Iterator[str]:
    thing, topics, parse = site.mention.thing, counter.in_view, site.part.parse
    place = "no"
    if thing in topics:
        place = "first" if thing == topics[0] else "last" if thing == topics[-1] else "middle"
        place = "only" if len(topics) == 1 else place
    yield from (f"{place} topic", f"topics {min(len(topics), 3)}", f"{min(counter.age, 3)} ago")
    state = "new"
    if last := counter.last(thing):
        state = f"was {last.stance}"
        yield f"{state} {min(last.age, 3)} ago"
        yield f"rank {len(counter.recent) - counter.recent.index(last)}"
        yield f"{state}, {'several' if last.count > 1 else 'one'}"
        values = [value for *_, value in find_numbers(parse.words)]
        yield from (f"{state}, and {np.sign(x - last.count):+.0f} now" for x in values[-1:])
    yield from (state, f"{state}, {place} topic")
    if thing in counter.served:
        yield "ordered last" if thing == counter.served[-1] else "ordered earlier"
    if site.kind == "reference":
        word = "none" if site.at is None else parse.form(site.at)
        yield from (f"{word} for {each}" for each in (f"{place} topic", state))
        yield from (f"{place} topic, and {x}" for x in parse.forms if x in FUNCTION_WORDS)
        name = str(thing).split("_")
        if any(len(x) > 2 and own.startswith(stem(x)) for x in parse.words for own in name):
            yield "part of its name"


def _around(site: Site, line: _Masked) -> Iterator[str]:
    words = ["0" if [*find_numbers([x])] and x != "one" else stem(x) for x in line.words]
    plain, clause = ["<", *words, ">"], _clause(site)
    yield from (f"word {word}" for word in words)
    yield from (f"own {x}" for x, at in zip(words, line.sources, strict=True) if at in clause)
    yield f"length {min(len(words), _NEAR)}"
    yield from (f"pair {first} {second}" for first, second in pairwise(plain))
    if site.at not in line.sources:
        return
    at = line.sources.index(site.at)
    before, after = plain[: at + 1], plain[at + 2 :]
    yield from (f"after {' '.join(before[-size:])}" for size in (1, 2))
    yield from (f"before {' '.join(after[:size])}" for size in (1, 2))
    for name, side in (("lead", before[::-1]), ("tail", after)):
        for word in takewhile(lambda word: word not in (".", "?"), side[:_NEAR]):
            name = f"far {name[-4:]}" if word == "," else name  # past a comma, it bears less
            yield f"{name} {word}"


def _clause(site: Site) -> Sequence[int]:
    if site.at is None:
        return site.part.positions
    clause = site.part.parse.clause_at(site.at)
    return range(clause.start, clause.end)


def _meaning(site: Site, line: _Masked, meaning: Meaning) -> Floats:
    sources, number = [], 0
    for word in meaning.words:  # the encoder's words are ours, or pieces of them
        ahead = (n for n in range(number, len(line.words)) if word in line.words[n])
        number = next(ahead, number)
        sources.append(line.sources[number])
        number += word == line.words[number] == ANY_THING and number + 1 < len(line.words)
    spans = (_clause(site), [site.at])
    pooled = (meaning.states[[at in span for at in sources]].sum(0) for span in spans)
    return np.concatenate([meaning.vector, *(unit(each.reshape(WIDTH)) for each in pooled)])
