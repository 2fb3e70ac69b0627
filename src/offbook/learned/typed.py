"""Reading the player's line as a move, and telling how like the recorded ones it is."""

from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from offbook.facts.store import FactStore
from offbook.hearing.utterance import Utterance
from offbook.learned.model import Repertory
from offbook.moves.binding import NUMBER
from offbook.moves.follower import Follower
from offbook.moves.move import Move
from offbook.moves.names import Heard, Named
from offbook.moves.reading import Reading
from offbook.moves.slots import fill, slots_of
from offbook.moves.thread import Thread
from offbook.syntax.parse import Parse
from offbook.syntax.stances import STANCE_CHANCE, Mention, Thing, corrects
from offbook.words.function_words import word_set

FAMILIAR = 0.95

_COMMONEST = 300  # lines, which rules can read within a turn
_NEARLY = 0.85  # is familiar enough, if players said such lines of that very thing
_LATELY = 8  # moves
_ITS_OWN = word_set("my that this")
_ANEW = word_set("another more again second extra also too")


class Typed(NamedTuple):
    reading: Reading
    familiarity: float  # from 0 to 1
    likest: str  # the kind that has the most of its words
    takes_stance: bool = False  # on a thing that comes on request
    is_idle: bool = False  # it only talks about such a thing


class TypedLines:
    def __init__(self, follower: Follower, model: Repertory) -> None:
        self._follower, self._usual = follower, model.usual
        self._templates, self._about = model.templates, model.about
        self._implies = model.customs.implies
        self._wares = model.wares(follower.model)
        names = follower.model.language.binding.names
        self._things = {thing.casefold(): thing for thing in names.values()}
        self._worded: dict[str, set[str]] = defaultdict(set)
        self._offers: dict[str, list[str]] = defaultdict(list)  # kinds, the commonest line's first
        bargainers = {cut.role for cut in follower.model.cuts}
        for each in model.templates:
            self._worded[each.role].add(each.kind)
            if each.after is not None and each.role in bargainers:
                self._offers[each.role].append(each.kind)

    def commonest(self, role: str) -> list[str]:
        """Return a role's recorded lines that have no slot, the commonest first."""
        own = (x.text for x in self._templates if x.role == role and not slots_of(x.text))
        return [fill(text, {}) for text in islice(own, _COMMONEST)]

    def is_ware(self, thing: Thing) -> bool:
        return self._things.get(str(thing).casefold()) in self._wares

    def with_request(self, reading: Reading) -> Reading:
        """Let a kind of line ask for what it always led to: "I'd like to pay", for the bill."""
        if reading.asked or not (thing := self._implies.get(reading.move.general)):
            return reading
        return reading._replace(things=[Named(thing, 0, 0)], asked=[thing])

    def read(self, thread: Thread, facts: FactStore, role: str, utterance: Utterance) -> Typed:
        """A line like the recorded ones means what they did.

        In any other, stances decide, and an order or a refusal is put in recorded players' words.
        """
        reader, bind = self._follower.reader, self._follower.bind
        mentions = [
            each._replace(thing=self._things[key])
            for each in utterance.mentions
            if (key := str(each.thing).casefold()) in self._things
        ]
        mentions = [
            each._replace(stance="named") if _amends(each, utterance.parse, thread) else each
            for each in mentions
        ]
        heard = Heard.of(utterance.parse, utterance.parts, mentions)
        bound = bind(thread, facts, role, heard)
        wares = [each for each in mentions if each.thing in self._wares]
        familiarity, kind = reader.familiarity(role, bound, self._worded[role])
        is_said_of_it = self._about.get(f"{role}: {kind}", {}).get(bound.thing)
        if bound.thing and is_said_of_it and kind in self._worded[role] and familiarity >= _NEARLY:
            familiarity = max(familiarity, FAMILIAR)
        if familiarity >= FAMILIAR and len(wares) < 2 and not any(m.is_ruled for m in wares):
            return Typed(reader.interpret(role, bound, thread.prompt), familiarity, kind)
        if idle := {each.thing for each in wares if each.stance in ("asked", "named")}:
            meant = [each for each in heard.things if each.thing not in idle]
            bound = bind(thread, facts, role, heard._replace(things=meant))
        reading = reader.interpret(role, bound, thread.prompt)
        wanted = [str(each.thing) for each in wares if each.stance == "wanted"]
        stance = "wanted" if wanted else "declined" if len(wares) > len(idle) else ""
        reading = reading._replace(asked=wanted) if stance else reading
        if not wares and (offer := self._as_offer(reading)):
            return Typed(offer, familiarity, offer.move.kind)
        if not (usual := self._usual.get(f"{role} {stance}")):
            return Typed(reading, familiarity, kind, bool(stance), bool(idle) and not stance)
        move = Move(role, kind=usual.kind, thing=next(iter(wanted), ""))
        reading = reading._replace(move=move, wording=usual.wording, topic=[])
        return Typed(reading, STANCE_CHANCE, kind, True)

    def _as_offer(self, reading: Reading) -> Reading | None:
        """Where amounts decide the answer, a line that has one is of a kind that has one."""
        role, kinds = reading.move.role, self._offers[reading.move.role]
        if reading.amount is None or reading.told or not kinds or reading.move.kind in kinds:
            return None
        move = Move(role, kind=kinds[0])
        return reading._replace(move=move, wording=[f"{{{NUMBER}}}"], topic=[])


def _amends(mention: Mention, parse: Parse, thread: Thread) -> bool:
    """Whether it is about a thing that has just been brought: "no, make that latte a decaf"."""
    touched = thread.touched.get(str(mention.thing))
    if mention.stance != "wanted" or mention.is_ruled or mention.is_implied or not touched:
        return False
    if thread.moves - touched[1] > _LATELY or not _ANEW.isdisjoint(parse.forms):
        return False
    is_its_own = parse.form(mention.start - 1) in _ITS_OWN
    is_added_to = parse.between(mention.start - 2, mention.start) in ("to the", "in the", "on the")
    return is_its_own or is_added_to or parse.verdict is False or corrects(parse)
