"""The state of the talk: who is addressed, what about, and what has been left open."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from offbook.facts.store import Atom
from offbook.hearing.sites import IN_MIND, OFFERED, Counter, Recent
from offbook.hearing.utterance import Utterance
from offbook.lore.ask.evidence import Focus
from offbook.lore.talk import MenuItem
from offbook.syntax.stances import Mention

_TOLD = 30  # sentences that are remembered as told
_SERVED = 4
_RECENT = 5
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
    recent: list[Recent] = []  # what the player has lately done with a script's things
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
        return Counter(self.things, self.things_age, self.served, self.recent, self.dealing)

    def hear(self, utterance: Utterance) -> None:
        """Move on by one line of the player's. An open question outlasts only "say that again"."""
        mentions = utterance.mentions
        if all(part.sought != "again" for part in utterance.parts):
            self.options = []
        self.fact_age += 1
        self.things_age += 1
        self.recent = [replace(x, age=x.age + 1) for x in self.recent if x.age + 1 < IN_MIND]
        self.name([each.thing for each in mentions if each.stance != "declined"])
        if dealt := utterance.dealt:
            self._remember(dealt.mentions)
            done = [each.stance for each in dealt.mentions if each.stance != "named"]
            self.dealing = OFFERED if dealt.offers else next(reversed(done), self.dealing)
            self.things_age *= not dealt.offers  # haggling keeps a thing in mind
        decided = [each.thing for each in mentions if each.stance in ("wanted", "declined")]
        wanted = [each.thing for each in mentions if each.stance == "wanted"]
        self.served = [*(each for each in self.served if each not in decided), *wanted][-_SERVED:]

    def name(self, things: Sequence[Atom]) -> None:
        """Replies that go through the player's things one by one leave them all as the topic."""
        just_dealt = {each.thing for each in self.recent if not each.age}
        if things and not just_dealt.intersection(self.things).issuperset(things):
            self.things, self.things_age = list(things), 0

    def _remember(self, mentions: Sequence[Mention]) -> None:
        recent = {each.thing: each for each in self.recent}
        for each in mentions:
            earlier = recent.pop(each.thing, None)
            is_idle = each.stance in ("named", "asked") and each.count == 1
            count = earlier.count if earlier and is_idle else each.count
            recent[each.thing] = Recent(each.thing, each.stance, count)
        self.recent = [*recent.values()][-_RECENT:]

    def touch_on(self, sentence: str, teller: str, chance: float) -> None:
        self.fact, self.teller, self.fact_chance, self.fact_age = sentence, teller, chance, 0

    def tell(self, sentence: str, teller: str) -> None:
        self.touch_on(sentence, teller, 1.0)
        self.told = [*(each for each in self.told if each != sentence), sentence][-_TOLD:]
