"""Who can come to tell each line of lore: by knowing it, being told it, or overhearing it."""

from offbook.facts.language import Assert, Assign, Term
from offbook.facts.names import parts_of
from offbook.lore.model import Lore


class Tellers:
    """What the story's own effects allow. A game can move and teach characters beyond this."""

    def __init__(self, lore: Lore, player: str, effects: object) -> None:
        """`effects` is any value that holds the effects of the rest of the story."""
        self._cast = [role for role in lore.cast if role != player]
        self._lore = lore
        self._knowers = {topic.name: set(topic.knowers) for topic in lore.topics}
        homes = {role: {at} for at, place in lore.places.items() for role in place.people}
        self._haunts = {role: homes.get(role, {*lore.places}) for role in self._cast}
        rules = (lore.setup, lore.topics, lore.tokens, lore.places, lore.events)
        for part in parts_of((rules, effects)):
            if isinstance(part, Assert) and part.fact.name == "knows" and len(part.fact.args) == 2:
                who, what = part.fact.args
                for topic in _any_of(what, [*self._knowers]):
                    self._knowers[topic].update(_any_of(who, self._cast))
            elif isinstance(part, Assign) and part.place.variable == "place":
                for role in _any_of(part.place.thing, self._cast):
                    self._haunts[role].update(_any_of(part.value, [*lore.places]))

    def knowers(self, topic: int) -> list[str]:
        """Return those who know a topic, or may be taught it."""
        return [role for role in self._cast if role in self._knowers[self._lore.topics[topic].name]]

    def of(self, topic: int) -> list[str]:
        """Return a topic's knowers, and then those who may overhear a line of it."""
        found = self.knowers(topic)
        for teller in found:  # it grows: what was overheard can be overheard in turn
            found += [role for role in self.bystanders(teller) if role not in found]
        return found

    def bystanders(self, role: str) -> list[str]:
        haunts = self._haunts
        return [other for other in self._cast if other != role and haunts[other] & haunts[role]]


def _any_of(term: Term, names: list[str]) -> list[str]:
    """Return the names that a term could stand for."""
    return [name for name in names if name == term or not isinstance(term, str | int | float)]
