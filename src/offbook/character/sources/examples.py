"""Reactions that are headed by lines which a player might type."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from offbook.character.contest import Bid
from offbook.character.headings import PLAIN_SLOTS, Group, InScope, Slots
from offbook.character.sources.dealings import act_of
from offbook.character.stage import Stage
from offbook.drama.director import Director
from offbook.drama.examples import SLOT, filled, slots_in, wordings
from offbook.drama.promptbook import PromptBook
from offbook.drama.script import Reaction
from offbook.facts.store import Arguments
from offbook.hearing.likeness import SURELY, Meanings, odds_of
from offbook.hearing.parts import whole_of
from offbook.hearing.utterance import Part, Utterance
from offbook.rules.understanding import Act
from offbook.syntax.parse import Parse
from offbook.words.numbers import find_numbers
from offbook.words.tokens import as_typed, tokenize

_POINTING = frozenset(["it", "this", "that", "them", "these", "those", "one"])
_SUREST = 0.99
_OVER_STANDARD = 1.5  # by which a likely example leads a standard act


class Meant(NamedTuple):
    """An example, once for each thing that fills its slot."""

    acts: list[Act]


class _Reading(NamedTuple):
    """A part of a line as examples with certain slots see it."""

    part: Part
    is_named: bool  # or else its thing is "it"
    arguments: list[Arguments]


def bids(
    stage: Stage, director: Director, utterance: Utterance, cued: Collection[int] = ()
) -> list[Bid[Meant]]:
    """Return a bid for each of the likeliest examples that would be answered now.

    In the `cued` parts, examples with no slot but a name have been weighed against lore already.
    """
    if not stage.book.examples:
        return []
    heard = stage.company.headings.at(director)
    found: list[Bid[Meant]] = []
    for number, part in enumerate(utterance.parts):
        best: dict[str, Bid[Meant]] = {}
        kinds = [x for x in heard.groups if not (number in cued and x in PLAIN_SLOTS)]
        weighed = _weighed(stage, director, utterance, part, heard, kinds)
        for acts, odds in () if part.is_claimed else weighed:
            name = acts[0].act
            is_better = name not in best or odds > best[name].odds
            if is_better and odds > -SURELY / 2 and director.would_answer((name, acts[0].args)):
                best[name] = Bid(number, Meant(acts), odds)
        found += best.values()
    return found


def prefer(examples: Sequence[Bid[Meant]], standard: Sequence[Bid[object]]) -> None:
    """An author who writes `on "thanks for the map"` means it to come before `on Thank`."""
    for example in (each for each in examples if each.odds > 0):
        for bid in (each for each in standard if each.part == example.part):
            bid.odds = min(bid.odds, example.odds - _OVER_STANDARD)


def _weighed(
    stage: Stage,
    director: Director,
    utterance: Utterance,
    part: Part,
    heard: InScope,
    kinds: Sequence[Slots],
) -> Iterator[tuple[list[Act], float]]:
    for slots in kinds:
        groups = heard.groups[slots]
        if "words" in slots:
            names = (name for group in groups for name in group.examples)
            yield from (([act], SURELY) for x in names if (act := _captured(x, part, utterance)))
        elif reading := _reading(stage, utterance, part, slots):
            meanings = heard.meanings(slots, reading.is_named)
            for name, odds in _likeliest(director, reading, groups, meanings):
                if "thing" not in slots and _is_of_another(stage, utterance, part, name):
                    continue
                is_general = not slots and not stage.company.hearer.things_in(name)
                odds -= _dealing(stage, utterance, part, is_general) if odds < SURELY else 0
                yield [Act(name, each) for each in reading.arguments], odds


def _likeliest(
    director: Director, reading: _Reading, groups: Sequence[Group], meanings: Meanings
) -> list[tuple[str, float]]:
    """Return the nearest examples, with their odds. A closed reaction must not outshine them."""
    cues, found = meanings.cues, odds_of(reading.part, meanings)
    names = {n: groups[n].examples[[x is cue for x in cues[n]].index(True)] for n, cue, _ in found}
    best, _, top = max(found, key=lambda each: each[2])
    if top <= 0 or director.would_answer((names[best], reading.arguments[0])):
        return [(names[number], odds) for number, _, odds in found]
    others = [number for number in names if number != best]
    found = odds_of(reading.part, Meanings([cues[number] for number in others]))
    return [(names[others[at]], odds) for at, _, odds in found]


def _reading(
    stage: Stage, utterance: Utterance, part: Part, slots: Sequence[str]
) -> _Reading | None:
    """Put one word for whatever fills each slot, or return None if nothing does."""
    if not slots:
        return _Reading(part, True, [()])
    parse, talk = utterance.parse, stage.state.conversation
    things = [x for x in utterance.mentions if not x.is_implied and x.start in part.positions]
    spans: dict[str, list[tuple[int, int, Arguments]]] = {
        "thing": [(x.start, x.end, (x.thing, x.count)) for x in things if x.count > 0],
        "character": [(a, b, (who,)) for a, b, who in parse.names if a in part.positions],
        "number": [
            (a, b, (n,)) for a, b, n in find_numbers(parse.words) if a in part.positions and n >= 0
        ],
    }
    words = wordings(is_named=bool(things))
    if not things and len(talk.topics) == 1 and not _POINTING.isdisjoint(part.words):
        spans["thing"] = [(0, 0, (talk.topics[0], 1))]
    if not all(spans[slot] for slot in slots):
        return None
    said = [
        parse.words[at] + parse.marks[at] if at in part.positions else ""
        for at in range(len(parse))
    ]
    for slot in slots:
        for start, end, _ in (each for each in spans[slot] if each[1]):
            said[start:end] = [words[slot] + parse.marks[end - 1]] + [""] * (end - start - 1)
    others = tuple(arg for slot in slots if slot != "thing" for arg in spans[slot][-1][2])
    arguments = [(*own, *others) for *_, own in spans["thing"]] if "thing" in slots else [others]
    return _Reading(whole_of(Parse(" ".join(said)), part.encoder), bool(things), arguments)


def _is_of_another(stage: Stage, utterance: Utterance, part: Part, example: str) -> bool:
    """Meaning hardly tells "how much is the rope?" from "how much is the lamp?"."""
    own = {x.thing for x in utterance.mentions if not x.is_implied and x.start in part.positions}
    theirs = stage.company.hearer.things_in(SLOT.sub("", example))
    return bool(own and theirs) and own.isdisjoint(theirs)


def _dealing(stage: Stage, utterance: Utterance, part: Part, is_general: bool) -> float:
    """An example must beat what a line plainly does with a thing. It may be about none itself."""
    own = (each for each in utterance.mentions if each.start in part.positions)
    heeded = (each for each in own if act_of(each, stage.company.unruled))
    chances = []
    for each in heeded:
        # Nearly any line about a thing asks about it or shows it, so those say less.
        is_vague = each.stance in ("asked", "shown") and (each.is_implied or not is_general)
        chances.append(each.chance / (1 + is_vague))
    offers = utterance.dealt.offers if utterance.dealt else ()
    chances += [each.chance for each in offers if each.start in part.positions]
    return math.log(1 / (1 - min(max(chances, default=0), _SUREST)))


def _captured(example: str, part: Part, utterance: Utterance) -> Act | None:
    """`{words}` may be anything, so the words around it must be typed as they are written."""
    before, _, after = map(tokenize, example.partition("{words}"))
    parse = utterance.parse
    typed = [*map(parse.as_typed, part.positions)]
    end = len(typed) - (typed[-1] == "please" and "please" not in after) - len(after)
    for at in range(end - len(before) if before else min(end, 1)):
        start = at + len(before)
        if typed[at:start] == before and typed[end : end + len(after)] == after:
            is_denied = any(each.at in part.positions[:at] for each in parse.negations)
            words = as_typed(" ".join(typed[start:end]), parse.text)
            return None if is_denied else Act(example, (words,))
    return None


def texts_of(book: PromptBook, people: Sequence[str] = ()) -> Iterator[str]:
    """Yield what building encodes for a script, so that play need not.

    `people` are the names that stand in `{character}` when examples are weighed against lore.
    """
    for reaction in (each for each in book.nodes.values() if isinstance(each, Reaction)):
        if reaction.text and all(isinstance(part, str) for part in reaction.text.parts):
            yield str(reaction.text)
        for name in (each for each in reaction.examples if "words" not in slots_in(each)):
            yield from (filled(name, wordings(is_named)) for is_named in (True, False))
            if slots_in(name) in PLAIN_SLOTS:
                yield from (filled(name, {"character": who}) for who in people)
            yield book.first_words(reaction)
