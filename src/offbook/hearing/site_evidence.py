"""The evidence at each site: its grammar, the words around it, its meaning."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

import numpy as np

from offbook.arrays import Floats
from offbook.hearing.evidence import Evidence, of_part
from offbook.hearing.sites import Counter, Site
from offbook.hearing.utterance import Part
from offbook.syntax.grammar import DETERMINERS
from offbook.syntax.parse import Parse
from offbook.syntax.purposes import purpose_of
from offbook.syntax.references import references
from offbook.syntax.stances import Mention, corrects, withdraws
from offbook.words.encoder import WIDTH, unit
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.morphology import morphology
from offbook.words.numbers import find_numbers
from offbook.words.stems import stem

ANY_THING = "item"  # stands for each name, so that what is said of a thing counts, and not which
_NEAR = 6  # words


def evidence(
    found: Sequence[Site], mentions: Sequence[Mention], counter: Counter
) -> tuple[list[Evidence], Floats]:
    """Return what is around each site, and the meanings of its part and of its own place."""
    rows, meanings = [], []
    for site in found:
        words, at = _masked(site, mentions)
        cues = [*_grammar(site, counter), *_around(site, words, at)]
        own = dict.fromkeys([*cues, *(f"{site.kind}: {each}" for each in ["", *cues])], 1.0)
        rows.append(of_part(site.part) | own)
        meanings.append(_meaning(site.part, words, at))
    return rows, np.array(meanings)


def _masked(site: Site, mentions: Sequence[Mention]) -> tuple[list[str], int | None]:
    """Return a part's words with one word for every thing, and where the site is among them."""
    parse, at = site.part.parse, None
    words: list[str] = []
    starts = {each.start for each in mentions}
    inside = {n for each in mentions for n in range(each.start, each.end)}
    for position in site.part.positions:
        if position == site.at:
            at = len(words)
        if position in starts:
            words.append(ANY_THING)
        elif position not in inside:
            words += parse.forms[position].replace(ANY_THING, "thing").split()
        words += [parse.marks[position]] if parse.marks[position] else []
    return words, at


def _grammar(site: Site, counter: Counter) -> Iterator[str]:
    parse, mention = site.part.parse, site.mention
    clause = parse.clause_at(mention.end - 1 if site.at is None else site.at)
    purpose = purpose_of(parse, clause, () if mention.is_implied else range(*mention[3:5]))
    yield from (f"ruled {mention.stance}", f"in {purpose}", f"{mention.stance} in {purpose}")
    yield from (f"clause {clause.mood}", f"last {counter.dealing}")
    if len(site.part.positions) < _NEAR:  # so short a line leans on the one before
        yield f"short, and last {counter.dealing}"
    yield f"count {'one' if mention.count == 1 else 'few' if mention.count < 7 else 'many'}"
    flags = {
        "corrects": corrects(parse),
        "withdraws": withdraws(parse),
        "was ordered": mention.thing in counter.served,
        "was just ordered": mention.thing in counter.served[-1:] and not counter.age,
        "is in mind": mention.thing in counter.topics,
        "after an order": bool(counter.served) and counter.served[-1] in counter.topics,
        "long ago": counter.age > 1,
        "acted out": "*" in parse.text,
        "names money": any(sign in parse.text for sign in "$£€¥"),
        "has a unit": not parse.words[mention.start].isdigit() and site.kind == "number",
        "names something else": _names_another(parse, site.part),
        "denied": any(clause.start <= each.at < mention.start for each in parse.negations),
    }
    yield from (name for name, holds in flags.items() if holds)
    if site.kind == "reference":
        yield from (
            f"refers {x.stance}" for x in references(parse, counter.served, [mention.thing])
        )


def _names_another(parse: Parse, part: Part) -> bool:
    """Whether a part has a noun that the story does not know: "I'll take a horse"."""
    return any(
        parse.form(at - 1) in DETERMINERS
        and parse.form(at) not in FUNCTION_WORDS
        and bool(morphology().stems(parse.form(at), "N"))
        for at in part.positions
    )


def _around(site: Site, words: Sequence[str], at: int | None) -> Iterator[str]:
    plain = ["<", *("0" if [*find_numbers([x])] and x != "one" else stem(x) for x in words), ">"]
    yield from (f"word {word}" for word in plain)
    yield f"length {min(len(words), _NEAR)}"
    yield from (f"pair {first} {second}" for first, second in pairwise(plain))
    if at is None:
        return
    before, after = plain[: at + 1], plain[at + 2 :]
    yield from (f"after {' '.join(before[-size:])}" for size in (1, 2))
    yield from (f"before {' '.join(after[:size])}" for size in (1, 2))
    for name, side in (("lead", before[::-1]), ("tail", after)):
        for word in takewhile(lambda word: word not in (".", "?"), side[:_NEAR]):
            name = f"far {name[-4:]}" if word == "," else name  # past a comma, it bears less
            yield f"{name} {word}"


def _meaning(part: Part, words: Sequence[str], at: int | None) -> Floats:
    if not part.encoder:
        return np.zeros(0, np.float32)
    meaning = part.encoder.encode(" ".join(words))
    place = np.zeros(WIDTH, np.float32)
    if at is not None:
        earlier = words[:at].count(words[at])
        own = [n for n, word in enumerate(meaning.words) if word == words[at]]
        place = unit(meaning.states[own[earlier]]) if earlier < len(own) else place
    return np.concatenate([meaning.vector, place])
