"""The state of the talk: who is addressed, what about, and what has been left open."""

from collections.abc import Sequence

from msgspec import Struct

from offbook.facts.store import Atom
from offbook.hearing.dealings import OFFERED
from offbook.hearing.sites import Counter
from offbook.hearing.utterance import Utterance
from offbook.lore.ask.evidence import Focus
from offbook.lore.talk import MenuItem

_TOLD = 30  # sentences that are remembered as told
_SERVED = 4
_LASTS = 2  # lines of the player's, for which "that" can mean a thing


class Conversation(Struct):
    addressee: str = ""  # until the player turns to another
    terms: list[str] = []  # of the player's last question
    fact: str = ""  # the sentence of lore last told, or else the nearest to that question
    fact_chance: float = 0.0  # that the player has it in mind: 1 if it was told
    fact_age: int = 0  # lines of the player's since
    teller: str = ""
    told: list[str] = []
    things: list[Atom] = []  # those last named, by anyone
    things_age: int = 0
    served: list[Atom] = []  # what the player has asked for, the latest last
    counts: dict[str, int | float] = {}  # of the things that the player last named
    dealing: str = ""  # what the player last did with a thing, or that they offered a sum
    options: list[MenuItem] = []  # the questions that a character has asked the player to pick from

    @property
    def focus(self) -> Focus:
        return Focus(self.fact, self.fact_chance, self.fact_age, self.terms, self.told)

    @property
    def topics(self) -> Sequence[Atom]:
        """The things that "that" may mean."""
        return self.things if self.things_age < _LASTS else ()

    @property
    def counter(self) -> Counter:
        return Counter(self.things, self.things_age, self.served, self.counts, self.dealing)

    def hear(self, utterance: Utterance) -> None:
        """Move on by one line of the player's. An open question outlasts only "say that again"."""
        mentions = utterance.mentions
        if all(part.sought != "again" for part in utterance.parts):
            self.options = []
        self.fact_age += 1
        self.things_age += 1
        self.name([each.thing for each in mentions if each.stance != "declined"])
        if dealt := utterance.dealt:
            self.counts = {str(each.thing): each.count for each in dealt.mentions} or self.counts
            done = [each.stance for each in dealt.mentions if each.stance != "named"]
            self.dealing = OFFERED if dealt.offer else next(reversed(done), self.dealing)
            self.things_age *= not dealt.offer  # haggling keeps a thing in mind
        decided = [each.thing for each in mentions if each.stance in ("wanted", "declined")]
        wanted = [each.thing for each in mentions if each.stance == "wanted"]
        self.served = [*(each for each in self.served if each not in decided), *wanted][-_SERVED:]

    def name(self, things: Sequence[Atom]) -> None:
        if things:
            self.things, self.things_age = list(things), 0

    def touch_on(self, sentence: str, teller: str, chance: float) -> None:
        self.fact, self.teller, self.fact_chance, self.fact_age = sentence, teller, chance, 0

    def tell(self, sentence: str, teller: str) -> None:
        self.touch_on(sentence, teller, 1.0)
        self.told = [*(each for each in self.told if each != sentence), sentence][-_TOLD:]
