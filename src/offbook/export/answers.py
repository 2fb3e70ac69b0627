"""What a character says in answer, and what follows from it, as `Witnesses` plays them."""

from collections.abc import Iterator, Sequence

from offbook.drama import script
from offbook.export.gates import Gates
from offbook.export.program import (
    Expression,
    Say,
    Set,
    Statement,
    Var,
    all_of,
    any_of,
    by_number,
    first_of,
    not_,
    op,
    when,
)
from offbook.export.ranking import Ranking
from offbook.lore.ask.reply import QUOTED
from offbook.lore.claims import Claims
from offbook.lore.deixis import answered
from offbook.lore.manners import in_manner, manner_for, manners_of
from offbook.lore.model import WRITTEN, Line, Lore
from offbook.lore.tellers import Tellers
from offbook.lore.testimony import AGAIN, CLAIMED, HEARD_FROM, HEARSAY, REMARKS, filled
from offbook.story.story import Story

Case = tuple[Expression, Sequence[Statement]]


class Answers:
    def __init__(
        self, story: Story, lore: Lore, gates: Gates, ranking: Ranking, tellers: Tellers
    ) -> None:
        self._story, self._lore, self._player = story, lore, story.default_role
        self._gates, self._facts, self._ranking, self._tellers = (
            gates,
            gates.facts,
            ranking,
            tellers,
        )
        self._voices = {voice.id: voice for voice in story.built.script.voices}
        self._has_testimony = lore.has_testimony
        self.claims = Claims(lore)

    def answer(
        self, role: str, number: int, line: Line | None, in_full: bool = False
    ) -> Iterator[Statement]:
        """Yield the telling of a sentence: by one of its lines, or else in its own words."""
        lore, claims = self._lore, self.claims
        sentence, voice = lore.sentences[number], claims.voice(number, role)
        spoken = self.recited(voice, role)
        lines = self._voices[voice].body if voice else ()
        if not any(getattr(each, "order", "") == "sequence" for each in lines):
            yield from when(self._is_repeat(role, number, line), *self.remark(AGAIN, role))
        yield from () if spoken else self._hearsay(role, number)
        texts = (line.full if in_full else line.answer, line.full) if line else (sentence.text,) * 2
        short, full = (answered(x, role, self._player) if line else x for x in texts)
        id_, name = line.id if line else sentence.id + QUOTED, lore.cast[role]
        plain = [
            (
                self._facts.test(manner.when, role, None),
                manner_for(manner.say, id_.removesuffix(QUOTED)),
            )
            for manner in manners_of(lore, role)
        ]
        tags = sentence.testimony.tags
        said = [(test, [Say(name, in_manner(say, short, full), id_, tags)]) for test, say in plain]
        yield from first_of([*self.recited(voice, role, tags), *said])
        yield from self._told(role, number, line)
        told = [line] if line else [*claims.lines.get(number, ())]
        for other in claims.told_with(number, role):
            yield from self._told(role, other, None)
            told += claims.lines.get(other, ())
        yield from self._ranking.asked(told)

    def recited(self, voice: str, role: str, tags: Sequence[str] = ()) -> list[Case]:
        """Return the lines of one of lore's wordings, each with the test of whether it is said."""
        cases: list[Case] = []
        for line in self._voices[voice].body if voice else ():
            assert isinstance(line, script.Line)
            if any(not isinstance(part, str) for each in line.variants for part in each.parts):
                self._facts.note("A line with a value in it", line.place, "it is never said")
                continue
            name = self._lore.cast[role]
            says = [Say(name, str(x), x.id, (*tags, *x.tags)) for x in line.variants]
            test, body = (
                self._facts.test(line.when, role, line.place),
                self._in_turn(says, line.order),
            )
            if line.once:
                used = self._facts.var(False, "used", line.id)
                test, body = all_of([test, not_(used)]), [*body, Set(used, True)]
            cases.append((test, body))
        return cases

    def remark(self, name: str, role: str, **values: str) -> list[Statement]:
        assert self._story.lore
        wordings = self._story.lore.voice(role).remarks.get(name) or [REMARKS[name].text]
        speaker = self._lore.cast[role]
        return self._in_turn([Say(speaker, filled(x, **values), name) for x in wordings], key=role)

    def wordings(self, role: str, number: int) -> list[str]:
        """Return the plain words in which someone may have told a sentence, the fullest last."""
        own = (x for x in self.claims.lines.get(number, ()) if self.claims.may_ask(x, role))
        ids = [x.id for x in sorted(own, key=lambda x: (x.kind == WRITTEN, x.covers.bit_count()))]
        ids += [] if self.claims.fullest(number, role) else [""]
        texts = [self.claims.words(number, id_, role, self._player)[0] for id_ in ids]
        return [*dict.fromkeys(texts[::-1])][::-1]

    def extent(self, role: str, number: int) -> Var:
        """Return the variable that says which of those `wordings` they have used, from 1."""
        return self._facts.var(0, "said", role, self._lore.sentences[number].id)

    def _in_turn(self, says: Sequence[Say], order: str = "cycle", key: str = "") -> list[Statement]:
        """Variants go round in the order written. A sequence stays on its last."""
        if len(says) == 1:
            return [*says]
        turn, last = self._facts.var(0, "variant", says[0].line_id, key), len(says) - 1
        after = [*range(1, last + 1), last if order == "sequence" else 0]
        return by_number(turn, {n: [say, Set(turn, after[n])] for n, say in enumerate(says)})

    def _notices(self, role: str) -> bool:
        lore = self._story.lore
        return self._has_testimony or bool(lore and AGAIN in lore.voice(role).remarks)

    def _is_repeat(self, role: str, number: int, line: Line | None) -> Expression:
        if not self._notices(role) or self.claims.is_refusal(number):
            return False
        has_said = op(">", self.extent(role, number), 0)
        if self.claims.voice(number, role):
            return has_said
        if not line:
            return self._quoted(role, number)
        own = (x for x in self.claims.lines[number] if self.claims.may_ask(x, role))
        alike = (x for x in own if x is line or x.kind == WRITTEN)
        return all_of([has_said, any_of(self._facts.flag("asked", x.id) for x in alike)])

    def _quoted(self, role: str, number: int) -> Var:
        return self._facts.var(False, "quoted", role, self._lore.sentences[number].id)

    def _hearsay(self, role: str, number: int) -> list[Statement]:
        lore, facts = self._lore, self._facts
        topic, name = lore.sentences[number].topic, self.claims.name(number)

        def lead(source: str) -> list[Statement]:
            return self.remark(HEARSAY, role, source=lore.cast[source])

        knows = facts.knows(role, lore.topics[topic].name)
        source = self.claims.source(number, role)
        cases: list[Case] = [(knows, lead(source))] if source else []
        for other in self._tellers.of(topic) if knows is not True else ():
            if role in self._tellers.bystanders(other):
                has_heard = all_of([not_(knows), facts.flag(HEARD_FROM, role, name, other)])
                cases.append((has_heard, lead(other)))
        return first_of(cases)

    def _told(self, role: str, number: int, line: Line | None) -> Iterator[Statement]:
        """With no line, a sentence counts as each of its lines."""
        lore, facts, gates, claims = self._lore, self._facts, self._gates, self.claims
        sentence = lore.sentences[number]
        topic, own = lore.topics[sentence.topic], [line] if line else claims.lines.get(number, [])
        heard = dict.fromkeys(x for each in own for x in claims.overheard(each, role))
        for other in self._tellers.bystanders(role) if heard else ():
            hears = all_of([gates.is_present(other), not_(facts.knows(other, topic.name))])
            if hears is not False:
                flags = [facts.flag("overheard", other, each.id) for each in heard]
                flags += [
                    facts.flag(HEARD_FROM, other, claims.name(x.sentence), role) for x in heard
                ]
                yield from when(hears, *(Set(flag, True) for flag in dict.fromkeys(flags)))
        yield from gates.grant(line.gives if line else ())
        if not topic.kind:
            told, follows = facts.flag("told", topic.name), gates.fire(topic.rule, role)
            yield from when(not_(told) if follows else True, Set(told, True), *follows)
        for name in filter(None, dict.fromkeys([sentence.testimony.claim, sentence.testimony.lie])):
            yield Set(facts.flag(CLAIMED, role, name), True)
            if source := claims.source(number, role):
                yield Set(facts.flag(HEARD_FROM, role, name, source), True)
        if self._notices(role) and not claims.is_refusal(number):
            yield from () if line else [Set(self._quoted(role, number), True)]
            wordings = self.wordings(role, number)
            text, _ = claims.words(number, line.id if line else "", role, self._player)
            rank = wordings.index(text) + 1 if text in wordings else len(wordings)
            extent = self.extent(role, number)
            yield from when(op("<", extent, rank), Set(extent, rank))
