"""Lore: which sentences a line may be asking for, and how each would be told."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from offbook.character.contest import REACT, SURE, Bid, Candidate, Claim
from offbook.character.decisions import Proposal
from offbook.character.sources.asking_back import AskingBack, asks_back, picked
from offbook.character.sources.cued import Asking
from offbook.character.sources.spoken import Spoken
from offbook.character.stage import Stage
from offbook.character.testifying import testify
from offbook.events import Event
from offbook.hearing.evidence import Evidence, scale
from offbook.hearing.hearer import says_no_more
from offbook.hearing.likeness import SURELY
from offbook.hearing.utterance import Part, Utterance
from offbook.lore.ask.evidence import Focus, Search
from offbook.lore.ask.informants import Asked, Informants
from offbook.lore.ask.reply import UNKNOWN_ID, VERDICTS, Reply, has_verdict
from offbook.lore.ask.shelf import Fact, Shelf
from offbook.lore.ask.terms import is_topical
from offbook.lore.talk import MenuItem

ANSWER = "answer_from_lore"

_SETTLED = 0.66  # lower, and too many a Yes or No is wrong; higher, and few questions get one
_NEAR = 0.03  # the chance at which a sentence's question is offered, or it becomes the topic
_OFFERS = 3
_TERMS = 8  # of the last questions, that the talk remembers
_IN_IT = 0.5  # the least odds of a fact that plainly holds what is sought
_UNDER_EXAMPLE = 1.5  # by which other sentences trail one that the line is a written way to ask for
_OF_WORDS = 0.4  # the weight of a sentence's own words, beside the ways to ask for it
_PLAINLY = 3.0  # odds above which those words are enough
_AGAIN = 8.0  # the odds that "say that again" is after the fact just told


def shelves(stage: Stage, people: Sequence[str]) -> dict[str, Shelf | None]:
    """Return what each of those who have lore may tell now."""
    lore, state, hushed = stage.company.lore, stage.state, stage.company.discretion.hushed
    return {
        who: lore.shelf(Asked(state.facts, state.talk, who), hushed(who, state.facts, state.talk))
        for who in people
        if lore and who in lore.lore.cast
    }


@dataclass
class Inquiry:
    """One line, put to those whose `shelves` are given. The first is the one who is asked."""

    stage: Stage
    lore: Informants
    utterance: Utterance
    shelves: Mapping[str, Shelf | None]

    def bids(
        self, ordered: frozenset[int], cued: Mapping[int, Mapping[Asking, float]]
    ) -> list[Bid[Fact]]:
        """`ordered` are the parts that ask for a thing which the story can serve.

        `cued` has the odds that each part means the same as an author's ways to ask.
        """
        found: dict[tuple[int, str], Bid[Fact]] = {}
        focus = self.stage.state.conversation.focus
        for number, part in enumerate(self.utterance.parts):
            is_social = part.mood in ("formula", "call") or says_no_more(part)
            if number in ordered or is_social:
                continue
            asked = cued.get(number, {})
            for who, shelf in self.shelves.items():
                for bid in self._bids(number, part, who, shelf, focus, asked) if shelf else ():
                    # A fact that several know is told by the first of them, by its likeliest line.
                    rival = found.setdefault((number, bid.meaning.sentence.id), bid)
                    if rival.meaning.who == who and bid.odds > rival.odds:
                        found[number, bid.meaning.sentence.id] = bid
            focus = self._moved_on(focus, part, [b for b in found.values() if b.part == number])
        return list(found.values())

    def candidates(self, bids: Sequence[Bid[Fact]]) -> list[Candidate]:
        found = list(self._exact())
        for number, part in enumerate(self.utterance.parts):
            best = self._best(bids, number)
            is_open = part.mood == "asks" and part.sought not in ("", "whether") and part.stems
            if is_open and (options := asks_back(best, partial(self._option, part))):
                found.append(self._question_back(number, options, best[0].chance + best[1].chance))
            for bid in best:
                wording = partial(self._told, part, bid)
                claim, key = Claim.of(bid.chance), bid.meaning.sentence.id
                found.append(self._spoken(claim, bid.chance, number, wording, key))
        return [*found, *self._unknown()]

    @property
    def question(self) -> int | None:
        """The first part of the line that asks anything."""
        return next((n for n, part in enumerate(self.utterance.parts) if part.mood == "asks"), None)

    def no_answer(self, bids: Sequence[Bid[Fact]], number: int | None) -> Reply | None:
        """Return "I don't know" to a part of the line, with the nearest questions."""
        if number is None:
            return None
        best, part = self._best(bids, number), self.utterance.parts[number]
        who = best[0].meaning.who if best else next(iter(self.shelves))
        near, shelf = [bid.meaning.at for bid in best if bid.meaning.who == who], self.shelves[who]
        offers = self.lore.offers(self._asked(who), shelf, near) if shelf else []
        text, score = self.lore.unknown(self._asked(who), part.words), best[0].chance if best else 0
        return Reply(who, " ".join(part.words), text, None, round(score, 3), tuple(offers))

    def follow(self, bids: Sequence[Bid[Fact]]) -> None:
        """Note what the line was about, for the next one to lean on. Call it before any answer."""
        talk = self.stage.state.conversation
        asking = [
            n for n, part in enumerate(self.utterance.parts) if any(b.part == n for b in bids)
        ]
        if not asking:
            return
        part, best = self.utterance.parts[asking[-1]], self._best(bids, asking[-1])
        terms = self._topical(part)
        earlier = talk.terms if part.leans or not terms else ()
        talk.terms = [*dict.fromkeys([*terms, *earlier])][:_TERMS]
        if best and (best[0].chance >= SURE / 3 or talk.fact_age > 1 or talk.fact_chance < 1):
            talk.touch_on(best[0].meaning.sentence.id, best[0].meaning.who, best[0].chance)

    def _moved_on(self, focus: Focus, part: Part, bids: Sequence[Bid[Fact]]) -> Focus:
        """Return what the next part of the line leans on: "who did it, and why?"."""
        best = max(bids, key=lambda bid: bid.odds, default=None)
        if not best or best.odds < 0:
            return focus
        id_ = best.meaning.sentence.id
        return Focus(id_, 1, 0, self._topical(part), [*focus.told, id_])

    def _topical(self, part: Part) -> list[str]:
        return [*filter(is_topical, self.lore.terms.of(part.words))]

    def _bids(
        self,
        number: int,
        part: Part,
        who: str,
        shelf: Shelf,
        focus: Focus,
        cued: Mapping[Asking, float],
    ) -> Iterator[Bid[Fact]]:
        if part.sought == "again":
            at = shelf.places.get(focus.sentence)
            if at is not None and focus.chance == 1 and not focus.age:
                yield Bid(number, Fact(who, shelf, at), _AGAIN)
            return
        evidence = Search(
            shelf, part, self.lore.terms.of(part.words, you=who), who, focus
        ).evidence()
        has_meaning = bool(shelf.vectors and part.meaning)
        weighed = scale("lore", has_meaning).weigh([*evidence.values()], part).tolist()
        rows = sorted(zip(evidence.items(), weighed, strict=True), key=lambda row: -row[1][0])
        telling = (at for (at, own), _ in rows if _has_topic(own))
        on_topic = next(telling, None) if _names_topic(part) else None
        asked = {at: odds for (teller, at), odds in cued.items() if teller == who}
        surest = max(cued.values(), default=0)
        ceiling = surest - _UNDER_EXAMPLE if surest > 0 else math.inf
        for at in asked.keys() - evidence.keys():
            yield Bid(number, Fact(who, shelf, at), _with_cue(asked[at], -math.inf))
        for (at, own), (odds, yes, no) in rows:
            is_just_told = own["no terms"] and own.get("at +0") == 1
            if is_just_told and part.sought in ("more", "next"):
                continue
            if at == on_topic or (is_just_told and own["holds it at +0"]):
                odds = max(odds, _IN_IT)
            # An author who has written how a sentence is asked for is trusted, but for follow-ups.
            if at in shelf.asks and part.stems:
                odds = _with_cue(asked.get(at, -SURELY), odds)
            else:
                odds = max(odds, asked[at]) if at in asked else min(odds, ceiling)
            lead, verdict = max((yes, "yes"), (no, "no"))
            certainty = (
                bears_out(own, verdict) * math.exp(lead) / (1 + math.exp(yes) + math.exp(no))
            )
            yield Bid(number, Fact(who, shelf, at, verdict, certainty), odds, own)

    def _best(self, bids: Sequence[Bid[Fact]], part: int) -> list[Bid[Fact]]:
        near = (bid for bid in bids if bid.part == part and bid.chance >= _NEAR)
        return sorted(near, key=lambda bid: -bid.chance)[:_OFFERS]

    def _exact(self) -> Iterator[Candidate]:
        """Yield the answer to a question of the menu that was typed, or picked when asked back."""
        state = self.stage.state
        lines = [
            (0, item.to, item.id) for item in picked(self.utterance, state.conversation.options)
        ]
        for number, part in enumerate(self.utterance.parts):
            for who, shelf in self.shelves.items():
                if line := shelf and self.lore.on_menu(self._asked(who), shelf, part):
                    lines.append((number, who, line.id))
        for number, who, id_ in lines:
            shelf = self.shelves.get(who)
            if shelf and any(line.id == id_ for own in shelf.lines.values() for line in own):
                answer = self.lore.answer(state.facts, state.talk, who, id_)
                key = self.lore.sentence_of(answer).id
                yield self._spoken(
                    Claim.OUTRIGHT, 1, number, partial(testify, self.stage, answer, 1), key
                )

    def _told(self, part: Part, bid: Bid[Fact]) -> Proposal:
        who, shelf, at, verdict, certainty = bid.meaning
        answer = self.lore.tell(self._asked(who), shelf, at, part)
        told = testify(self.stage, answer, bid.chance, is_asked=part.sought != "again")
        assert told.answer and told.event
        # Gossip and a refusal settle nothing, and a voice is the author's to the letter.
        is_plain = not (told.cue or told.answer.source or shelf.is_refusal(at))
        if is_plain and settles(certainty, bid.chance) and not has_verdict(answer.full):
            text = f"{VERDICTS[verdict]} {answer.text}"
            event, answer = replace(told.event, text=text), replace(told.answer, text=text)
            return replace(told, event=event, answer=answer)
        return told

    def _option(self, part: Part, fact: Fact) -> MenuItem | None:
        state = self.stage.state
        if not (id_ := self.lore.nearest_line(self._asked(fact.who), fact.shelf, fact.at, part)):
            return None
        question = self.lore.answer(state.facts, state.talk, fact.who, id_).question
        return MenuItem(id_, question, fact.who, "near", 0)

    def _question_back(self, number: int, options: list[MenuItem], chance: float) -> Candidate:
        wording = self.lore.voice(options[0].to).unsure
        return AskingBack(
            source="ask_back", claim=Claim.EARNED, chance=chance, parts=frozenset([number]),
            stage=self.stage, options=options, wordings=wording,
        )  # fmt: skip

    def _unknown(self) -> Iterator[Candidate]:
        if (number := self.question) is None:
            return
        who, words = next(iter(self.shelves)), self.utterance.parts[number].words
        claim = Claim.UNKNOWN if self.lore.voice(who).unknown else Claim.STOCK_UNKNOWN

        def wording() -> Proposal:
            text = self.lore.unknown(self._asked(who), words)
            return Proposal(Event(kind="say", role=who, text=text, line_id=UNKNOWN_ID))

        unknown = self._spoken(claim, 0, number, wording, UNKNOWN_ID)
        unknown.joins = REACT  # "hello, where is the mill?" needs more than a hello
        yield unknown

    def _asked(self, who: str) -> Asked:
        return Asked(self.stage.state.facts, self.stage.state.talk, who)

    def _spoken(
        self, claim: Claim, chance: float, part: int, wording: Callable[[], Proposal], key: str
    ) -> Candidate:
        parts, stage = frozenset([part]), self.stage
        return Spoken(
            source=ANSWER,
            claim=claim,
            chance=chance,
            parts=parts,
            key=key,
            stage=stage,
            wording=wording,
        )


def pool(bids: Sequence[Bid[object]]) -> None:
    """Running prose spreads a fact over sentences, so the best of a paragraph bids for them all."""
    best: dict[tuple[int, str, int], Bid[object]] = {}
    for bid in sorted(bids, key=lambda each: -each.chance):
        if isinstance(bid.meaning, Fact):
            paragraph = bid.part, bid.meaning.sentence.file, bid.meaning.sentence.line
            if (leader := best.setdefault(paragraph, bid)) is not bid:
                leader.chance, bid.chance = leader.chance + bid.chance, 0


def _with_cue(cued: float, by_words: float) -> float:
    """Return the odds of a sentence, from those of the ways to ask for it and of its own words."""
    if by_words > _PLAINLY:
        return max(cued + _OF_WORDS * (_PLAINLY + 1), by_words - _PLAINLY)
    return cued + _OF_WORDS * (max(by_words, -_PLAINLY) + 1)


def _names_topic(part: Part) -> bool:
    """Whether it asks no more than "tell me about the mill" does."""
    return part.mood == "asks" and part.parse.form(part.core[0] - 1) == "about"


def _has_topic(evidence: Evidence) -> bool:
    return bool(evidence["every word"]) and not evidence["not of the hearer"]


def is_polar(evidence: Evidence) -> bool:
    is_open = not evidence.get("seeks whether") and not evidence.get("seeks ")
    return bool(evidence.get("it asks")) and not is_open


def bears_out(evidence: Evidence, verdict: str) -> bool:
    """Whether a sentence could settle a question so, however likely the scale finds it."""
    if not is_polar(evidence) or evidence["intricate"] or evidence["in another order"]:
        return False
    # "The river is deep" does not say that it is not cold.
    return verdict == "yes" or bool(evidence["denies something"] or evidence["another number"])


def settles(certainty: float, chance: float) -> bool:
    """Whether to say Yes or No. Before the wrong fact, it would mislead more than that alone."""
    return certainty * math.sqrt(chance) >= _SETTLED
