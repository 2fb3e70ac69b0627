"""Why a play stopped short: following what it wants back to the one gate that is shut."""

from collections.abc import Iterator
from typing import NamedTuple

from offbook.errors import Place
from offbook.facts.evaluate import holds
from offbook.facts.language import ALWAYS, And, Condition, Or, Pattern
from offbook.facts.names import names_read, names_set, parts_of
from offbook.lore.model import Rule
from offbook.lore.runtime import names_in
from offbook.lore.simulator import Play, Scripted
from offbook.lore.testimony import BROKEN, CLAIMED, CONFRONTED, EXPOSED
from offbook.lore.witnesses import Witnesses


class Blame(NamedTuple):
    """What is shut, where it is written, and how to open it."""

    why: str
    repair: str
    place: Place | None
    token: str = ""  # the nearest that waits for it
    is_cycle: bool = False


Want = tuple[str, str | int]  # a kind of thing, and which one
Found = Blame | None  # none, if nothing stands in the way

_DEEPEST = 100  # gates behind gates, which keeps a long chain within Python's stack


class Inquest:
    """One finished play. Each method returns what first stands in the way of something."""

    def __init__(self, runtime: Witnesses, play: Play, script: list[Scripted]) -> None:
        self._runtime, self._lore, self._play, self._script = runtime, runtime.lore, play, script
        self._held = runtime.held(play.facts)
        self._path: list[Want] = []
        self._done: dict[Want, Found] = {}

    def token(self, name: str) -> Found:
        return None if name in self._held else self._visit(("token", name))

    def lie(self, name: str) -> Found:
        is_broken = name in names_in(self._play.facts, BROKEN)
        return None if is_broken or name not in self._lore.lies else self._visit(("lie", name))

    def rule(self, rule: Rule, speakers: tuple[str, ...] = ("",)) -> Found:
        if found := _first(map(self.token, rule.needs)):
            return found
        parts = rule.when.conditions if isinstance(rule.when, And) else (rule.when,)
        for number, part in enumerate(parts):
            place = rule.gates[min(number, len(rule.gates) - 1)] if rule.gates else rule.source
            if found := self._condition(part, place, speakers):
                return found
        return _first(map(self._lock, rule.gives))

    def _lock(self, token: str) -> Found:
        """Return what keeps a token locked, whatever would give it."""
        return None if token in self._held else self._visit(("lock", token))

    def _locked(self, token: str) -> Found:
        rule = self._lore.tokens[token]
        return self.rule(Rule(rule.needs, rule.when, source=rule.source, gates=rule.gates))

    def _visit(self, want: Want) -> Found:
        kind, name = want
        if want in self._done:
            return self._done[want]
        if want in self._path:
            return self._cycle(want)
        if len(self._path) > _DEEPEST:
            return None
        self._path.append(want)
        ways = {"token": self._token, "lie": self._lie, "place": self._place, "event": self._event}
        ways["lock"] = self._locked
        found = self._sentence(name) if isinstance(name, int) else ways[kind](name)
        if found and kind == "token" and not found.token:
            found = found._replace(token=str(name))
        self._done[self._path.pop()] = found
        return found

    def _cycle(self, want: Want) -> Blame:
        loop = self._path[self._path.index(want) :]
        names = [str(name) for kind, name in loop if kind in ("token", "lie")] or [str(want[1])]
        first = min(names)  # so that a loop is the same blame from wherever it is entered
        lie, token = self._lore.lies.get(first), self._lore.tokens.get(first)
        place = lie.place if lie else token.source if token else None
        why = f"the way to {' and '.join(sorted(names))} goes round in a circle"
        return Blame(why, "Open one of the gates on that way by other means.", place, is_cycle=True)

    def _token(self, name: str) -> Found:
        lore, rule = self._lore, self._lore.tokens[name]
        if found := self._lock(name):
            return found
        ways: list[Found] = []
        for line in (x for x in lore.lines if x.shown and name in x.gives):
            ways.append(
                self._visit(("sentence", line.sentence))
                or _first(map(self.token, line.needs))
                or _first(map(self._lock, (*line.gives, *line.hints)))
            )
        ways += [
            self._visit(("place", at)) for at, x in lore.places.items() if name in x.rule.gives
        ]
        ways += [self._visit(("event", e)) for e, x in lore.events.items() if name in x.rule.gives]
        ways += [self.token(other) for other, x in lore.tokens.items() if name in x.gives]
        ways += self._setters(Pattern("has", (name,)))
        why = f"no answer on offer, place or event gives {name}"
        repair = "Mark it in words that can be an answer, or give it from a place or an event."
        if ways:
            why, repair = "no play is offered what gives it", "Give it another source."
        return _best(ways) or Blame(why, repair, rule.source)

    def _lie(self, name: str) -> Found:
        lie = self._lore.lies[name]
        topic = self._lore.topics[self._lore.sentences[lie.sentence].topic]
        ways = [self._visit(("sentence", lie.sentence)) or self._at_hand(x) for x in lie.breaks]
        ways += [self._condition(lie.until, lie.place, topic.knowers)] if lie.until else []
        ways += self._setters(Pattern(BROKEN, (name,)))
        repair = "Under it, name the evidence or claim with @breaks, or a condition with @until."
        return _best(ways) or Blame("nothing breaks this lie", repair, lie.place)

    def _at_hand(self, what: str) -> Found:
        if what in self._lore.tokens:
            return self.token(what)
        claims, number = self._runtime.claims, self._runtime.claims.named.get(what)
        said = self._play.facts.relations.get(CLAIMED, ())
        if number is None:
            return None
        sentence = self._lore.sentences[number]
        if sentence.testimony.lie in names_in(self._play.facts, BROKEN):
            why = f"the claim {what} is withdrawn before it has been put"
            return Blame(why, "Give what waits for it another way to open.", sentence.place)
        if any(each[1:] == (what,) for each in said):
            return None
        if found := self._visit(("sentence", number)):
            return found
        if not (lines := claims.lines.get(number)):
            why = f"the claim {what} has no question in the menu"
            return Blame(why, "Give it a @question.", sentence.place)
        return _best([_first(map(self.token, (*x.needs, *x.gives, *x.hints))) for x in lines])

    def _sentence(self, number: int) -> Found:
        lore, facts = self._lore, self._play.facts
        sentence = lore.sentences[number]
        topic = lore.topics[sentence.topic]
        knows = [x for x in facts.relations.get("knows", ()) if x[1:] == (topic.name,)]
        knowers = tuple(str(x[0]) for x in knows if x[0] != self._play.talk.player)
        if not knowers:
            teachers = self._setters(Pattern("knows", ("", topic.name)))
            repair = "Name someone after @knows, or have an effect teach it."
            return _best(teachers) or Blame("nobody knows this", repair, sentence.place)
        if found := self.rule(topic.rule, knowers):
            return found
        homes = [str(facts.get(who, "place")) for who in knowers]
        if all(at in lore.places for at in homes):
            ways = [self._visit(("place", at)) for at in homes]
            return _best(ways) if all(ways) else None
        return None

    def _place(self, at: str) -> Found:
        is_visited = at in names_in(self._play.facts, "visited")
        return None if is_visited else self.rule(self._lore.places[at].rule)

    def _event(self, name: str) -> Found:
        event = self._lore.events[name]
        return (self._visit(("place", event.at)) if event.at else None) or self.rule(event.rule)

    def _condition(self, test: Condition, place: Place | None, speakers: tuple[str, ...]) -> Found:
        play, lore = self._play, self._lore
        cases = ({"player": play.talk.player, "speaker": who} for who in speakers or ("",))
        if test == ALWAYS or any(holds(test, play.facts, each) for each in cases):
            return None
        found: Found = None
        match test:
            case And(parts):
                found = _first(self._condition(part, place, speakers) for part in parts)
            case Or(parts):
                found = _best([self._condition(part, place, speakers) for part in parts])
            case Pattern("has", (str(token),)) if token in lore.tokens:
                found = self.token(token)
            case Pattern("visited", (str(at),)) if at in lore.places:
                found = self._visit(("place", at))
            case Pattern("happened", (str(event),)) if event in lore.events:
                found = self._visit(("event", event))
            case Pattern("told", (str(topic),)):
                found = _best([*self._telling(topic)])
            case Pattern(name, (str(lie),)) if name == BROKEN:
                found = self.lie(lie)
            case Pattern(name, args) if name in (CLAIMED, CONFRONTED, EXPOSED):
                found = _first(self._at_hand(x) for x in args if isinstance(x, str))
            case _:
                found = _best(self._setters(test))
        repair = "Loosen it, or add an effect that makes it hold."
        return found or Blame("this condition does not hold", repair, place)

    def _telling(self, topic: str) -> Iterator[Found]:
        for number, sentence in enumerate(self._lore.sentences):
            if (own := self._lore.topics[sentence.topic]).name == topic and not own.kind:
                yield self._visit(("sentence", number))

    def _setters(self, test: Condition) -> list[Found]:
        """Return what stands in the way of each effect that might make a condition hold."""
        lore, read = self._lore, names_read(test)
        wanted = test.args[-1:] if isinstance(test, Pattern) else ()

        def sets(effects: object) -> bool:
            facts = [x for x in parts_of(effects) if isinstance(x, Pattern)]
            is_fixed = bool(wanted) and isinstance(wanted[0], str)
            return bool(read & names_set(effects)) and (
                not is_fixed or any(x.args[-1:] == wanted for x in facts)
            )

        ways = [self.token(name) for name, rule in lore.tokens.items() if sets(rule.then)]
        ways += [self._visit(("place", at)) for at, x in lore.places.items() if sets(x.rule.then)]
        ways += [self._visit(("event", e)) for e, x in lore.events.items() if sets(x.rule.then)]
        for topic in dict.fromkeys(x.name for x in lore.topics if sets(x.rule.then)):
            ways += self._telling(topic)
        ways += [self._condition(x.when, x.place, ("",)) for x in self._script if sets(x.effect)]
        # What could only come later is no reason for this to be shut.
        return [each for each in ways if not (each and each.is_cycle and not wanted)]


def _first(found: Iterator[Found]) -> Found:
    return next(filter(None, found), None)


def _best(ways: list[Found]) -> Found:
    """Of several ways that are all shut, one that waits for itself is the least worth naming."""
    return min(filter(None, ways), key=lambda each: each.is_cycle, default=None)
