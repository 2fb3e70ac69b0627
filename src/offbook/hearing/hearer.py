"""Reading a line into an `Utterance`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from offbook.facts.store import Atom, FactStore
from offbook.hearing.dealings import dealt
from offbook.hearing.parts import parts_of
from offbook.hearing.sites import Counter
from offbook.hearing.taught.listener import Listener
from offbook.hearing.utterance import Part, Utterance
from offbook.rules.book import REFER_TO, STANCE_ACTS, STANDARD_FILE
from offbook.rules.line import bits
from offbook.rules.state import State
from offbook.rules.understander import Understander, check_length
from offbook.rules.understanding import Act, Understanding
from offbook.syntax.calling import cast_phrases
from offbook.syntax.parse import Parse
from offbook.syntax.references import references
from offbook.syntax.stances import Mention, mentions_of, settled
from offbook.words.encoder import Encoder
from offbook.words.phrases import Phrases
from offbook.words.spelling import Speller
from offbook.words.tokens import plain_words

# These say what form a line has, or what it names, and not what it is for.
FORMAL_ACTS = frozenset(["DAAsk", "DARequest", "DAAskAbout", *REFER_TO])
_MOODS = {"DAAsk": "asks", "DARequest": "requests"}


class Earshot(NamedTuple):
    """What hearing a line needs to know of the scene. Hearing moves `state` and `facts` on."""

    present: Collection[str] = ()
    speller: Speller | None = None  # one that also knows the words of the lore that is open
    served: Sequence[Atom] = ()
    topics: Sequence[Atom] = ()
    state: State | None = None
    facts: FactStore | None = None
    counter: Counter | None = None  # if the script deals in things


class Hearer:
    """Holds nothing of any scene, so all scenes can share one."""

    def __init__(
        self,
        understander: Understander,
        listener: Listener | None,
        encoder: Encoder | None,
        cast: Mapping[str, str],
        learned_names: Mapping[str, str],
        cues: Iterable[str] = (),
        aliases: Iterable[tuple[str, str]] = (),
    ) -> None:
        """`cast` gives each character's name, and `learned_names` each phrase's thing.

        Spelling is mended toward the words of those, and of `cues`.
        """
        self.understander = understander
        self.listener = listener
        self.encoder = encoder
        self._learned_things = {*learned_names.values()}
        names = {who: [name] for who, name in cast.items()}
        for member in understander.book.cast:
            names.setdefault(member.name.casefold(), []).extend(member.aliases)
        self._cast = cast_phrases(names, aliases)
        things = [*learned_names.items(), *understander.things()]
        self.things = {thing for _, thing in things}
        self._things: Phrases[Atom] = Phrases(things)
        phrases: Iterable[str] = (*cast.values(), *learned_names, *cues)
        known = [word for phrase in phrases for word in plain_words(phrase)]
        known += listener.taught.templates.vocabulary if listener else ()
        self.speller = understander.speller.preferring(known)

    def parse(self, text: str, speller: Speller | None = None) -> Parse:
        check_length(text)
        return Parse(text, (speller or self.speller).mend, self._cast)

    def hear(self, text: str, earshot: Earshot) -> Utterance:
        """Return a line as its sources of replies see it. Taught acts are left to the contest."""
        parse = self.parse(text, earshot.speller)
        # In "thanks, Ann. Tom, where were you?", the player has turned to Tom.
        called = next((who for *_, who in parse.calls[::-1] if who in earshot.present), None)
        parts = parts_of(parse, self.encoder)
        mentions = mentions_of(parse, list(self._things.find(parse.words)))
        done, learned = None, self._learned_things
        if counter := earshot.counter:
            counter = counter._replace(topics=[x for x in counter.topics if x not in learned])
            done = dealt(parts, [x for x in mentions if x.thing not in learned], counter)
            mentions = [x for x in mentions if x.thing in learned]
        mentions = settled(mentions)
        if (not done or learned) and all(each.stance != "wanted" for each in mentions):
            topics = [*earshot.topics, *(each.thing for each in mentions)]
            named = {each.thing for each in mentions if each.stance == "declined"}
            meant = references(parse, [*earshot.served, *topics[len(earshot.topics) :]], topics)
            meant = [x for x in meant if x.thing not in named and (not done or x.thing in learned)]
            mentions = settled([*mentions, *meant])
        mentions += done.mentions if done else ()
        heard = self.understander.understand(text, earshot.state, earshot.facts, parse, mentions)
        _place_acts(heard, parts, mentions)
        return Utterance(parse, called, parts, _as_ruled(mentions, heard), heard, done)

    def things_in(self, text: str) -> list[Atom]:
        """Return the things that one of the story's own lines names."""
        return list(self._things.named_in(text))

    def understand(self, text: str, state: State | None = None) -> Understanding:
        """Return the acts of a line that has no scene: the written ones, and then the taught."""
        if not self.listener:
            return self.understander.understand(text, state)
        utterance = self.hear(text, Earshot(state=state))
        heard = utterance.understanding
        if is_settled(utterance.parts):
            return heard
        guess = self.listener.hear(utterance.parse, state.beat if state else None)
        return replace(self.with_acts(heard, [*heard.acts, *guess.acts]), guess=guess)

    def with_acts(self, heard: Understanding, acts: Iterable[Act]) -> Understanding:
        """Return an understanding with other acts, by priority. A written act's arguments stand."""
        written, priorities = {act.act for act in heard.acts}, self.understander.book.acts
        kept = [act for act in dict.fromkeys(acts) if act in heard.acts or act.act not in written]
        return replace(heard, acts=sorted(kept, key=lambda act: -priorities.get(act.act, 0)))


def is_settled(parts: Sequence[Part]) -> bool:
    """Whether rules have had the last word, so that examples need not be consulted.

    One of the story's own rules settles a line. The standard library settles only one whose every
    word it has read: it finds the greeting in "hi, a beer", but not the order.
    """
    return any(part.is_claimed for part in parts) or all(map(is_read, parts))


def is_read(part: Part) -> bool:
    return sum(share for act, share in part.acts.items() if act.act not in FORMAL_ACTS) >= 1


def says_no_more(part: Part) -> bool:
    """Whether rules have read all of it, and it is after nothing: "hello", but not "what?"."""
    return is_read(part) and not part.sought


def _place_acts(heard: Understanding, parts: Sequence[Part], mentions: Sequence[Mention]) -> None:
    """Give each part the acts whose rules matched its words. One that matched none is in all."""
    spans = {each.thing: {*range(each.start, each.end)} for each in mentions}
    for firing in heard.firings:
        acts = [act for fact in firing.asserted if (act := Act(*fact)) in heard.acts]
        is_own = firing.rule.file != STANDARD_FILE
        for act in acts:
            if act.act in STANCE_ACTS and not is_own:
                read, weight = spans.get(act.args[0], set()), 0
            elif act.act in _MOODS and not is_own:
                read, weight = {p.positions[0] for p in parts if p.mood == _MOODS[act.act]}, 0
            else:
                read, weight = {firing.line.position(at) - 1 for at in bits(firing.words())}, 1
            for part in [each for each in parts if read.intersection(each.positions)] or parts:
                share = weight * len(read.intersection(part.positions)) / len(part.positions)
                part.acts[act] = max(share, part.acts.get(act, 0))
                part.is_claimed |= is_own and act.act not in REFER_TO


def _as_ruled(mentions: Sequence[Mention], heard: Understanding) -> list[Mention]:
    """Return the mentions with the stances that rules asserted, less those they retracted."""
    found = {str(each.thing).casefold(): each for each in mentions}
    for firing in heard.firings:
        for name, args in firing.asserted:
            if name not in STANCE_ACTS or not args:
                continue
            key, stands = str(args[0]).casefold(), Act(name, args) in heard.acts
            mention = found.get(key, Mention(args[0], "named"))
            if stands and firing.rule.file != STANDARD_FILE:
                count = args[1] if args[1:] and not isinstance(args[1], str) else mention.count
                found[key] = mention._replace(stance=STANCE_ACTS[name], count=count, is_ruled=True)
            elif not stands and not mention.is_ruled:
                found[key] = mention._replace(stance="named", is_ruled=True)
    return list(found.values())
