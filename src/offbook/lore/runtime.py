"""Playing lore: places, events, menus and answers, over a scene's facts.

The facts are `has(token)`, `knows(role, topic)`, `told(topic)`, `visited(place)` and
`happened(event)`; the story's `place` is where the player is, and `role.place` where others are.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from offbook.errors import OffbookError, unknown
from offbook.facts.evaluate import apply, holds
from offbook.facts.language import ALWAYS
from offbook.facts.store import STORY, FactStore
from offbook.lore.claims import Claims
from offbook.lore.deixis import answered, asked
from offbook.lore.manners import in_manner, manner_for, manners_of
from offbook.lore.model import WRITTEN, Line, Lore, Rule, Topic
from offbook.lore.ranking import Bin, Ranker, duplicates
from offbook.lore.talk import Answer, MenuItem, Option, Talk, View, recent_of
from offbook.lore.testimony import HEARD_FROM

MENU_SIZE = 6


class LoreRuntime:
    """Plays one `Lore` for any number of scenes.

    Only `open`, `go`, `trigger` and `commit` change the facts and the talk that they are given.
    """

    def __init__(self, lore: Lore) -> None:
        self.lore = lore
        self._ranker = Ranker(lore)
        self.claims = Claims(lore)
        numbered = list(enumerate(lore.topics))
        self._topics: dict[str, list[int]] = defaultdict(list)  # the parts of each
        for number, topic in numbered:
            self._topics[topic.name].append(number)
        written = [(n, x) for n, x in enumerate(self._ranker.lines) if x.kind == WRITTEN]
        self._of_others = {
            role: [n for n, line in written if not self.claims.may_ask(line, role)]
            for role in lore.cast
        }
        self._gated = [(n, t.rule) for n, t in numbered if t.rule.needs or t.rule.when != ALWAYS]
        self._eventful = [(n, t.name) for n, t in numbered if t.rule.then]
        self._homes = {role: at for at, place in lore.places.items() for role in place.people}

    def open(self, facts: FactStore, talk: Talk) -> str:
        """Set a new scene up, and return its opening words."""
        for topic in self.lore.topics:
            facts.add("topic", topic.name)
            for role in topic.knowers:
                facts.add("knows", role, topic.name)
        for role, home in self._homes.items():
            facts.set(role, "place", home)
        apply(self.lore.setup, facts, {"player": talk.player})
        if self.lore.start:
            self._arrive(facts, talk, self.lore.start)
        return self.lore.opening

    def held(self, facts: FactStore) -> set[str]:
        """Return the player's tokens."""
        return names_in(facts, "has")

    def goals(self, facts: FactStore, talk: Talk) -> list[str]:
        """Return the tokens of the graph that the player lacks, and whose preconditions are met."""
        return self._frontier(facts, talk, self.held(facts))[0]

    def locked(self, facts: FactStore, talk: Talk) -> set[str]:
        """Return the tokens that the player lacks, and cannot win yet."""
        return self._frontier(facts, talk, self.held(facts))[1]

    def place(self, facts: FactStore) -> str:
        """Return where the player is: the start, if their place is gone from the story."""
        at = str(facts.get(STORY, "place"))
        return at if at in self.lore.places else self.lore.start

    def present(self, facts: FactStore, talk: Talk) -> list[str]:
        """Return who is here. Someone whom no place lists is wherever the player is."""
        here = self.place(facts)
        return [
            role
            for role in self.lore.cast
            if role != talk.player
            and (not here or (facts.get(role, "place") or self._homes.get(role, here)) == here)
        ]

    def look(self, facts: FactStore, talk: Talk) -> View:
        here, held = self.place(facts), self.held(facts)
        ways = tuple(
            Option(at, place.name)
            for at, place in self.lore.places.items()
            if at != here and self._can(place.rule, facts, talk, held)
        )
        labels = ((name, self.lore.events[name].label) for name in self.events(facts, talk))
        actions = tuple(Option(name, label) for name, label in labels if label)
        place = self.lore.places.get(here)
        name, text = (place.name, place.text) if place else ("", "")
        return View(here, name, text, tuple(self.present(facts, talk)), ways, actions)

    def go(self, facts: FactStore, talk: Talk, place: str) -> View:
        """Go to a place, by id or by name. One that is not open is refused as unknown."""
        view = self.look(facts, talk)
        ways = [*view.ways, *[Option(view.place, view.name)] * bool(view.place)]
        wanted = place.strip().casefold()
        way = next((w for w in ways if wanted in (w.id.casefold(), w.text.casefold())), None)
        if way is None:
            raise unknown("place", place, [way.id for way in ways])
        self._arrive(facts, talk, way.id)
        return self.look(facts, talk)

    def events(self, facts: FactStore, talk: Talk) -> list[str]:
        """Return the events that can happen here and now."""
        here, held, past = self.place(facts), self.held(facts), names_in(facts, "happened")
        return [
            name
            for name, event in self.lore.events.items()
            if event.at in ("", here)
            and not (event.once and name in past)
            and self._can(event.rule, facts, talk, held)
        ]

    def trigger(self, facts: FactStore, talk: Talk, event: str) -> str:
        """Bring an event about, and return its words. One that cannot happen is unknown."""
        if event not in (possible := self.events(facts, talk)):
            raise unknown("event", event, possible)
        facts.add("happened", event)
        self._fire(self.lore.events[event].rule, facts, talk)
        return self.lore.events[event].text

    def ending(self, facts: FactStore, talk: Talk) -> str | None:
        """Return the name of the first ending that holds, if the story has ended."""
        held = self.held(facts)
        endings = self.lore.endings.items()
        return next((name for name, end in endings if self._can(end.rule, facts, talk, held)), None)

    def menu(
        self, facts: FactStore, talk: Talk, to: str, size: int | None = MENU_SIZE
    ) -> list[MenuItem]:
        """Return the best questions for someone who is here, without duplicates."""
        if to not in self.lore.cast:
            raise unknown("character", to, self.present(facts, talk))
        return list(islice(self._items(talk, to, self._bins(facts, talk, to)), size))

    def answer(self, facts: FactStore, talk: Talk, to: str, line_id: str) -> Answer:
        """Return someone's answer to a question, changing nothing.

        Every id that they cannot be asked now gets the same refusal, whether or not it exists.
        """
        number = self._ranker.numbers.get(line_id)
        if number is None or not self._bins(facts, talk, to)[number]:
            repair = "Choose one of the ids in the menu."
            raise OffbookError("not-on-offer", "that question is not on offer", repair)
        return self._answer(facts, talk, to, self._ranker.lines[number])

    def _answer(self, facts: FactStore, talk: Talk, to: str, line: Line) -> Answer:
        held, texts = self.held(facts), (line.answer, line.full)
        short, full = (answered(text, to, talk.player) for text in texts)
        text = in_manner(self._manner(facts, talk, to, line.id), short, full)
        gives = tuple(token for token in line.gives if token not in held)
        source, question = self.lore.sentences[line.sentence], asked(line.question, to, talk.player)
        return Answer(line.id, to, question, text, short, full, gives, source.file, source.line)

    def worded(self, facts: FactStore, talk: Talk, to: str, key: str, text: str) -> str:
        """Return a statement in someone's present manner, the same each time for one `key`."""
        return in_manner(self._manner(facts, talk, to, key), text)

    def commit(
        self, facts: FactStore, talk: Talk, answer: Answer, absent: Collection[str] = ()
    ) -> None:
        """Record that an answer was spoken: the player gets its tokens, and bystanders learn it.

        The `absent` are in the player's place, but out of earshot.
        """
        line = self._ranker.lines[self._ranker.numbers[answer.id]]
        topic = self.lore.topics[self.lore.sentences[line.sentence].topic]
        if line.id not in talk.asked:
            talk.asked.append(line.id)
        talk.recent = recent_of([*talk.recent, *line.about, *line.tells])
        for role in self.present(facts, talk) if self.lore.places else ():
            knows = (role, topic.name) in facts.relations.get("knows", ())
            if role != answer.speaker and role not in absent and not knows:
                for each in self.claims.overheard(line, answer.speaker):
                    facts.add("overheard", role, each.id)
                    facts.add(HEARD_FROM, role, self.claims.name(each.sentence), answer.speaker)
        self._grant(line.gives, facts, talk)
        self._tell(topic, facts, talk, answer.speaker)

    def _tell(self, topic: Topic, facts: FactStore, talk: Talk, speaker: str) -> None:
        """A lie or a refusal does not tell the topic that it stands in for."""
        if not topic.kind and facts.add("told", topic.name):
            self._fire(topic.rule, facts, talk, speaker)

    def _items(self, talk: Talk, to: str, bins: NDArray[np.int8]) -> Iterator[MenuItem]:
        offered: dict[int | str, list[Line]] = defaultdict(list)
        for line, bin_, rank in self._ranker.ranked(to, bins, talk.recent):
            rivals = offered[line.sentence], offered[line.question]
            if not any(duplicates(line, better) for lines in rivals for better in lines):
                for lines in rivals:
                    lines.append(line)
                text = asked(line.question, to, talk.player)
                yield MenuItem(line.id, text, to, bin_.label, round(rank, 3))

    def _bins(self, facts: FactStore, talk: Talk, to: str) -> NDArray[np.int8]:
        if to not in self.present(facts, talk) or self.ending(facts, talk):
            return np.full(len(self._ranker.lines), Bin.DISABLED, dtype=np.int8)
        return self._open_bins(facts, talk, to)

    def _open_bins(self, facts: FactStore, talk: Talk, to: str) -> NDArray[np.int8]:
        """Return the bins for an answer that is under way, even if its cause ends the story."""
        held, told = self.held(facts), names_in(facts, "told")
        goals, locked = self._frontier(facts, talk, held)
        known, shut, eventful = np.zeros((3, len(self.lore.topics)), dtype=np.bool_)
        known[self._known(facts, to)] = True
        shut[[n for n, rule in self._gated if not self._can(rule, facts, talk, held, to)]] = True
        eventful[[n for n, topic in self._eventful if topic not in told]] = True
        bins = self._ranker.bins(
            held=held,
            goals=set(goals),
            locked=locked,
            known=known,
            allowed=~shut,
            eventful=eventful,
            overheard=list(objects_in(facts, "overheard", to)),
            asked=talk.asked,
        )
        bins[self._of_others[to]] = Bin.DISABLED
        return bins

    def _known(self, facts: FactStore, role: str) -> list[int]:
        # A topic written since the scene was saved is known by those who would start with it.
        added = self._topics.keys() - names_in(facts, "topic")
        known = [t for t in added if role in self.lore.topics[self._topics[t][0]].knowers]
        known += objects_in(facts, "knows", role)
        return [number for topic in known for number in self._topics.get(topic, ())]

    def _frontier(self, facts: FactStore, talk: Talk, held: set[str]) -> tuple[list[str], set[str]]:
        """Return the goals, and the tokens that are locked."""
        lacking = [(token, rule) for token, rule in self.lore.tokens.items() if token not in held]
        locked = {token for token, rule in lacking if not self._allows(rule, facts, talk, held)}
        return [token for token, _ in lacking if token not in locked], locked

    def _allows(
        self, rule: Rule, facts: FactStore, talk: Talk, held: set[str], to: str = ""
    ) -> bool:
        if not held.issuperset(rule.needs):
            return False
        return rule.when == ALWAYS or holds(
            rule.when, facts, {"player": talk.player, "speaker": to}
        )

    def _can(self, rule: Rule, facts: FactStore, talk: Talk, held: set[str], to: str = "") -> bool:
        """Whether a rule allows something that would give no locked token."""
        return self._allows(rule, facts, talk, held, to) and all(
            token in held or self._allows(self.lore.tokens[token], facts, talk, held)
            for token in rule.gives
        )

    def _arrive(self, facts: FactStore, talk: Talk, place: str) -> None:
        facts.set(STORY, "place", place)
        rule = self.lore.places[place].rule
        if facts.add("visited", place):
            self._fire(rule, facts, talk)
        else:
            self._grant(rule.gives, facts, talk)  # it may have gained a token since a save

    def _fire(self, rule: Rule, facts: FactStore, talk: Talk, speaker: str = "") -> None:
        self._grant(rule.gives, facts, talk)
        apply(rule.then, facts, {"player": talk.player, "speaker": speaker})

    def _grant(self, tokens: Iterable[str], facts: FactStore, talk: Talk) -> None:
        """A token's effects follow all that it gives. A stack, since a chain can be any length."""
        waiting = [(token, False) for token in reversed([*tokens])]
        while waiting:
            token, has_given = waiting.pop()
            rule = self.lore.tokens[token]
            if has_given:
                apply(rule.then, facts, {"player": talk.player, "speaker": ""})
            elif facts.add("has", token):
                waiting += [(token, True), *((each, False) for each in reversed(rule.gives))]

    def _manner(self, facts: FactStore, talk: Talk, to: str, key: str) -> str:
        bindings = {"player": talk.player, "speaker": to}
        manner = next(m for m in manners_of(self.lore, to) if holds(m.when, facts, bindings))
        return manner_for(manner.say, key)


def names_in(facts: FactStore, relation: str) -> set[str]:
    return {str(args[0]) for args in facts.relations.get(relation, ()) if len(args) == 1}


def objects_in(facts: FactStore, relation: str, subject: str) -> Iterator[str]:
    return (str(a[1]) for a in facts.relations.get(relation, ()) if len(a) == 2 and a[0] == subject)
