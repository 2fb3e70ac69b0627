"""All that an interrogation has written lines for, weighed together: asking, putting, reacting."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from offbook.character.contest import Bid
from offbook.character.sources import confronting
from offbook.character.sources.confronting import Put
from offbook.character.sources.examples import Meant, bids
from offbook.character.stage import Stage
from offbook.drama.director import Director
from offbook.drama.examples import slots_in
from offbook.hearing.cue import Cue
from offbook.hearing.hearer import says_no_more
from offbook.hearing.likeness import Meanings, likeness, odds_of
from offbook.hearing.parts import whole_of
from offbook.hearing.utterance import Part, Utterance
from offbook.lore.ask.shelf import Shelf
from offbook.rules.understanding import Act
from offbook.syntax.parse import Parse

T = TypeVar("T", bound=Hashable)

_HALF = 4  # words, below which half of a line says too little by itself


class Asking(NamedTuple):
    who: str
    at: int  # on their shelf


class Reacting(NamedTuple):
    reaction: str
    who: str  # that fills `{character}`


Meaning = Asking | Put | Reacting


class Cued(NamedTuple):
    asks: dict[int, dict[Asking, float]]  # by part
    puts: list[Bid[Put]]
    examples: list[Bid[Meant]]


def weigh(
    stage: Stage,
    director: Director | None,
    utterance: Utterance,
    shelves: Mapping[str, Shelf | None],
) -> Cued:
    """With no director, only the ways to ask are weighed."""
    lore, found = stage.company.lore, Cued({}, [], [])
    if not lore or not lore.has_testimony or not shelves:
        return found._replace(examples=bids(stage, director, utterance) if director else [])
    to, weighed = next(iter(shelves)), set[int]()
    for number, part in enumerate(utterance.parts):
        if part.is_claimed or part.mood == "call":
            continue
        worded = {}
        if director and part.meaning:
            worded = _examples(stage, director, part)
            weighed.add(number)
        shared: dict[Meaning, list[Cue]] = {
            meaning: [*names.values()] for meaning, names in worded.items()
        }
        is_social = part.mood == "formula" or says_no_more(part)
        if director and not is_social:
            shared |= dict(confronting.cues(stage, to))
        odds: dict[Meaning, float] = {}
        rivals = shared
        # Everyone has an answer to "where were you?", so the first listener who has one takes it.
        for who, shelf in shelves.items():
            rivals = dict(shared)
            rivals.update(_asks(stage, who, shelf) if shelf and not is_social else ())
            odds = together(part, rivals) | odds
            if max(odds.values(), default=0) > 0:
                break
        for kind, clauses in _halves(part):
            for meaning, own in together(clauses, rivals).items():
                if isinstance(meaning, kind):
                    odds[meaning] = max(own, odds.get(meaning, own))
        found.asks[number] = {x: own for x, own in odds.items() if isinstance(x, Asking)}
        found.puts.extend(Bid(number, x, own) for x, own in odds.items() if isinstance(x, Put))
        for meaning, own in odds.items():
            if director and isinstance(meaning, Reacting):
                line, cues = Cue(part, part.meaning and part.meaning.vector), worded[meaning]
                name = max(cues, key=lambda each: likeness(line, cues[each]))
                args = (meaning.who,) if slots_in(name) else ()
                if director.would_answer((name, args)):
                    found.examples.append(Bid(number, Meant([Act(name, args)]), own))
    if director:
        found.examples.extend(bids(stage, director, utterance, weighed))
        found.puts.extend(confronting.named(stage, utterance, to))
    return found


def together(part: Part, meanings: Mapping[T, Sequence[Cue]]) -> dict[T, float]:
    """Return the log odds of the likeliest of some meanings, each of which has its cues."""
    keys, groups = [*meanings], [*meanings.values()]
    return {keys[number]: odds for number, _, odds in odds_of(part, Meanings(groups))}


def _halves(part: Part) -> Iterator[tuple[type, Part]]:
    """Yield the statement and the question of "Ann saw you there. Where were you?" by themselves.

    Each comes with the kind of meaning that it may have.
    """
    parse = part.parse
    own = [each for each in parse.clauses if each.start in part.positions]
    halves = {
        kind: " ".join(parse.between(x.start, x.end) for x in own if x.mood == mood)
        for kind, mood in ((Put, "states"), (Asking, "asks"))
    }
    if all(halves.values()) and part.encoder:
        for kind, text in halves.items():
            if len(text.split()) >= _HALF:
                yield kind, whole_of(Parse(text), part.encoder)


def _asks(stage: Stage, who: str, shelf: Shelf) -> Iterator[tuple[Asking, list[Cue]]]:
    for at, lines in shelf.asks.items():
        answer = shelf.text(at)
        yield Asking(who, at), [stage.company.cues.cue(line, answer) for line in lines]


def _examples(stage: Stage, director: Director, part: Part) -> dict[Reacting, dict[str, Cue]]:
    """Return the reactions that are listening, with each example that needs no more than a name."""
    who = next((name for at, _, name in reversed(part.parse.names) if at in part.positions), "")
    worded = stage.company.headings.at(director).naming(who and stage.book.cast.name(who))
    return {Reacting(reaction, who): cues for reaction, cues in worded.items()}
