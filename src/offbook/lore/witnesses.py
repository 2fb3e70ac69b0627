"""Characters who testify: the scene keeps what they claim, and the player can put it to them."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from offbook.facts.evaluate import holds
from offbook.facts.store import Draft, FactStore
from offbook.lore.ask.reply import QUOTED
from offbook.lore.model import WRITTEN, Lore
from offbook.lore.runtime import LoreRuntime, names_in, objects_in
from offbook.lore.talk import Answer, Claim, Said, Talk
from offbook.lore.testimony import BROKEN, CLAIMED, CONFRONTED, EXPOSED, HEARD_FROM


class Challenge(NamedTuple):
    """What comes of putting a claim or a piece of evidence to someone."""

    to: str
    what: str
    exposes: tuple[str, ...]  # their claims that it contradicts
    breaks: tuple[str, ...]  # and their lies that give way to it
    facts: FactStore  # as they stand afterwards
    admits: tuple[str, ...] = ()  # the keys of what they say first
    answer: Answer | None = None


class Witnesses(LoreRuntime):
    """Besides those of `LoreRuntime`, only `confront` and `settle` change a scene."""

    def __init__(self, lore: Lore) -> None:
        super().__init__(lore)
        self.has_testimony = lore.has_testimony
        self._waiting = [(name, lie) for name, lie in lore.lies.items() if lie.until]

    def number_of(self, answer: Answer) -> int:
        """Return the number of the sentence that an answer tells."""
        if answer.id in self._ranker.numbers:
            return self._ranker.lines[self._ranker.numbers[answer.id]].sentence
        return self.claims.numbers[answer.id.removesuffix(QUOTED)]

    def source(self, facts: FactStore, answer: Answer) -> str:
        """Return whom its speaker had an answer from, if it is gossip."""
        number, who = self.number_of(answer), answer.speaker
        topic = self.lore.sentences[number].topic
        if topic in self._known(facts, who):
            return self.claims.source(number, who)
        heard = (x for x in facts.relations.get(HEARD_FROM, ()) if len(x) == 3)
        tellers = [str(x[2]) for x in heard if x[:2] == (who, self.claims.name(number))]
        # An older save does not say who was overheard.
        tellers += self.lore.topics[topic].knowers
        return next((each for each in tellers if each != who and each in self.lore.cast), "")

    def is_repeat(self, talk: Talk, answer: Answer) -> bool:
        """Whether its speaker has told the player all of an answer before."""
        number = self.number_of(answer)
        id_, is_whole = self.lore.sentences[number].id, self.claims.voice(number, answer.speaker)
        own = (x for x in talk.claims if (x.sentence, x.speaker) == (id_, answer.speaker))
        return any(is_whole or self._is_whole(x.line) or answer.id in talk.asked for x in own)

    def commit(
        self, facts: FactStore, talk: Talk, answer: Answer, absent: Collection[str] = ()
    ) -> None:
        """Record an answer and its claim. A whole sentence counts as each of its open lines."""
        number, who = self.number_of(answer), answer.speaker
        source = self.source(facts, answer)
        if answer.id in self._ranker.numbers:
            super().commit(facts, talk, answer, absent)
        else:
            self._commit_whole(facts, talk, answer, number, absent)
        if self.claims.is_refusal(number):
            return
        self._claim(facts, talk, Said(self.lore.sentences[number].id, who, source, answer.id))
        for other in self.claims.told_with(number, who):
            self._commit_whole(facts, talk, answer, other, absent)
            id_ = self.lore.sentences[other].id
            self._claim(facts, talk, Said(id_, who, source, id_ + QUOTED))

    def settle(self, facts: FactStore, talk: Talk) -> bool:
        """Break each lie whose condition holds, for good. Return whether any broke."""
        has_broken = False
        for name, lie in self._waiting:
            if lie.until and (name,) not in facts.relations.get(BROKEN, ()):
                liars = self.lore.topics[self.lore.sentences[lie.sentence].topic].knowers
                cases = ({"player": talk.player, "speaker": who} for who in liars or [""])
                if any(holds(lie.until, facts, each) for each in cases):
                    has_broken = facts.add(BROKEN, name)
        return has_broken

    def notebook(self, facts: FactStore, talk: Talk) -> list[Claim]:
        """Return all that the player has been told, in the order that they first heard it."""
        broken, found = names_in(facts, BROKEN), []
        pairs = [each for each in facts.relations.get(EXPOSED, ()) if len(each) == 2]
        for said, number in self._heard(talk):
            testimony = self.lore.sentences[number].testimony
            text, line_id = self.claims.words(number, said.line, said.speaker, talk.player)
            against = tuple(self.id_of(str(b)) for a, b in pairs if a == testimony.claim)
            name = testimony.claim if testimony.claim != said.sentence else ""
            found.append(
                Claim(
                    said.sentence, said.speaker, text, line_id, said.source, against,
                    testimony.lie in broken, name,
                )
            )  # fmt: skip
        return found

    def id_of(self, what: str) -> str:
        """Return the id that players see for a claim. Its name might tell them that it is a lie."""
        number = self.claims.named.get(what)
        return what if number is None else self.lore.sentences[number].id

    def at_hand(self, facts: FactStore, talk: Talk, to: str) -> dict[str, Said | None]:
        """Return what can be put to someone: the evidence held, and the claims heard, by whom."""
        if not self.has_testimony or to not in self.present(facts, talk):
            return {}
        held, broken = self.held(facts), names_in(facts, BROKEN)
        found: dict[str, Said | None] = {x: None for x in self.lore.evidence if x in held}
        cast = [*self.lore.cast]
        for said, number in sorted(
            self._heard(talk), key=lambda x: (x[1], cast.index(x[0].speaker))
        ):
            name, testimony = self.claims.name(number), self.lore.sentences[number].testimony
            stands = testimony.is_listed and testimony.lie not in broken
            # Their own words are worth putting to them only against others of their own.
            if stands and (said.speaker != to or self._exposed(facts, to, name)):
                found.setdefault(name, said)
        return found

    def challenge(self, facts: FactStore, talk: Talk, to: str, what: str) -> Challenge:
        """Return what would come of putting something to someone. Changes nothing."""
        lies, breaks = self.lore.lies, self._broken_by(facts, talk, to, what)
        exposes = self._exposed(facts, to, what)
        challenge = Challenge(to, what, exposes, breaks, after := Draft.of(facts))
        self.confront(after, talk, challenge)
        fallen = [lies[x] for x in names_in(after, BROKEN) - names_in(facts, BROKEN) if x in lies]
        fallen.sort(key=lambda lie: lie.sentence)
        # A lie that was never told needs no owning up to.
        told = _claimed(facts, to)
        admits = tuple(
            x.admits for x in fallen if x.admits and self.claims.name(x.sentence) in told
        )
        replies = [*(n for lie in fallen for n in lie.covers), *self.claims.replies.get(what, ())]
        return challenge._replace(admits=admits, answer=self.first_of(after, talk, to, replies))

    def is_telling(self, facts: FactStore, talk: Talk, to: str, what: str) -> bool:
        """Whether putting something would break a lie, or expose what is not yet exposed."""
        exposed = facts.relations.get(EXPOSED, ())
        is_new = any((claim, what) not in exposed for claim in self._exposed(facts, to, what))
        return is_new or bool(self._broken_by(facts, talk, to, what))

    def confront(self, facts: FactStore, talk: Talk, challenge: Challenge) -> None:
        """Record that something was put to someone, but not their answer."""
        facts.add(CONFRONTED, challenge.to, challenge.what)
        for claim in challenge.exposes:
            facts.add(EXPOSED, claim, challenge.what)
            facts.add(EXPOSED, challenge.what, claim)
        for lie in challenge.breaks:
            facts.add(BROKEN, lie)
        self.settle(facts, talk)

    def first_of(
        self, facts: FactStore, talk: Talk, to: str, numbers: Iterable[int]
    ) -> Answer | None:
        """Return the first of some sentences that someone may tell now, as fully as they can."""
        for number in (each for each in numbers if self._is_open(facts, talk, to, each)):
            sentence = self.lore.sentences[number]
            if line := self.claims.fullest(number, to):
                if self._open_bins(facts, talk, to)[self._ranker.numbers[line.id]]:
                    answer = self._answer(facts, talk, to, line)
                    return replace(answer, text=self.worded(facts, talk, to, line.id, answer.full))
            elif self.lore.is_quotable(number, to) and self.locked(facts, talk).isdisjoint(
                sentence.hints
            ):
                text, plain = (
                    self.worded(facts, talk, to, sentence.id, sentence.text),
                    sentence.text,
                )
                id_ = sentence.id + QUOTED
                return Answer(id_, to, "", text, plain, plain, (), sentence.file, sentence.line)
        return None

    def _is_open(self, facts: FactStore, talk: Talk, to: str, number: int) -> bool:
        topic = self.lore.sentences[number].topic
        rule, held = self.lore.topics[topic].rule, self.held(facts)
        return topic in self._known(facts, to) and self._can(rule, facts, talk, held, to)

    def _broken_by(self, facts: FactStore, talk: Talk, to: str, what: str) -> tuple[str, ...]:
        lies = (each for each in self.lore.lies.items() if what in each[1].breaks)
        return tuple(name for name, lie in lies if self._is_open(facts, talk, to, lie.sentence))

    def _exposed(self, facts: FactStore, to: str, what: str) -> tuple[str, ...]:
        """Return the claims that someone stands by, and that something contradicts."""
        told, broken = _claimed(facts, to), names_in(facts, BROKEN)
        own = (each for each in self.claims.against.get(what, ()) if each in told)
        sentences, named = self.lore.sentences, self.claims.named
        return tuple(
            x for x in own if x in named and sentences[named[x]].testimony.lie not in broken
        )

    def _heard(self, talk: Talk) -> Iterator[tuple[Said, int]]:
        """Yield the claims whose sentence and speaker are still in the story."""
        for said in talk.claims:
            number = self.claims.numbers.get(said.sentence)
            if number is not None and said.speaker in self.lore.cast:
                yield said, number

    def _is_whole(self, line_id: str) -> bool:
        number = self._ranker.numbers.get(line_id)
        return number is None or self._ranker.lines[number].kind == WRITTEN

    def _claim(self, facts: FactStore, talk: Talk, said: Said) -> None:
        """One who tells more of a sentence has made one claim, and the fuller telling is kept."""
        testimony = self.lore.sentences[self.claims.numbers[said.sentence]].testimony
        for name in filter(None, (testimony.claim, testimony.lie)):
            facts.add(CLAIMED, said.speaker, name)
            if said.source:
                facts.add(HEARD_FROM, said.speaker, name, said.source)
        for at, earlier in enumerate(talk.claims):
            if (earlier.sentence, earlier.speaker) == (said.sentence, said.speaker):
                talk.claims[at] = max(earlier, said, key=lambda each: self._extent(each.line))
                return
        talk.claims.append(said)

    def _extent(self, line_id: str) -> tuple[bool, int]:
        if self._is_whole(line_id):
            return True, 0
        return False, self._ranker.lines[self._ranker.numbers[line_id]].covers.bit_count()

    def _commit_whole(
        self, facts: FactStore, talk: Talk, answer: Answer, number: int, absent: Collection[str]
    ) -> None:
        enabled = self._open_bins(facts, talk, answer.speaker)
        for line in self.claims.lines.get(number, ()):
            if enabled[self._ranker.numbers[line.id]]:
                super().commit(facts, talk, replace(answer, id=line.id), absent)
        self._tell(self.lore.topics[self.lore.sentences[number].topic], facts, talk, answer.speaker)


def _claimed(facts: FactStore, who: str) -> set[str]:
    return {*objects_in(facts, CLAIMED, who)}
