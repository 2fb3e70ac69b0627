"""Putting a claim or a piece of evidence to a character, by typing it or from the menu."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from offbook.character.contest import Bid, Candidate, Claim
from offbook.character.decisions import Decision, Proposal
from offbook.character.sources.spoken import Spoken
from offbook.character.stage import Stage
from offbook.character.testifying import recite, remark, testify
from offbook.drama.director import Director
from offbook.drama.progress import Stimulus
from offbook.drama.script import EXPOSE, PUT, SHOW
from offbook.events import Event
from offbook.hearing.cue import Cue
from offbook.hearing.likeness import SURELY
from offbook.hearing.utterance import Utterance
from offbook.lore.ask.shelf import Fact
from offbook.lore.talk import Said
from offbook.lore.testimony import UNMOVED
from offbook.lore.witnesses import Challenge

CONFRONT = "confront"

# The odds of a line that names a piece of evidence. It may be asking something else about it, which
# lore or a reaction should answer, unless it is the very thing that its hearer cannot explain.
_NAMED, _DAMNING = 1.0, 4.0
_OVER_LORE = 1.5  # by which a likely challenge leads the sentence that it is a challenge to


class Put(NamedTuple):
    to: str
    what: str


def cues(stage: Stage, to: str) -> Iterator[tuple[Put, list[Cue]]]:
    """Yield the claims at hand, and any evidence that is no thing, with lines that put each."""
    for what, said in _at_hand(stage, to).items():
        if said or what not in stage.book.things:
            yield Put(to, what), [*map(stage.company.cues.cue, _ways_to_put(stage, to, what, said))]


def named(stage: Stage, utterance: Utterance, to: str) -> Iterator[Bid[Put]]:
    """Yield a bid for each piece of evidence at hand that a line names, or holds up as "this"."""
    lore, state, at_hand = stage.company.lore, stage.state, _at_hand(stage, to)
    for each in utterance.mentions:
        is_meant = not each.is_implied or each.stance in ("shown", "given")
        if lore and each.thing in at_hand and is_meant and each.stance != "declined":
            challenge = lore.challenge(state.facts, state.talk, to, what := str(each.thing))
            odds = _DAMNING if challenge.breaks or challenge.exposes else _NAMED
            yield Bid(utterance.part_at(each.start), Put(to, what), odds)


def _at_hand(stage: Stage, to: str) -> dict[str, Said | None]:
    lore = stage.company.lore
    return lore.at_hand(stage.state.facts, stage.state.talk, to) if lore else {}


def prefer(stage: Stage, puts: Sequence[Bid[Put]], others: Sequence[Bid[object]]) -> None:
    """A challenge such as "Ann saw you at the pier" is much like the alibi that it breaks."""
    lore, state = stage.company.lore, stage.state
    for put in (each for each in puts if each.odds > 0):
        assert lore
        challenge = lore.challenge(state.facts, state.talk, *put.meaning)
        reply = challenge.answer and lore.sentence_of(challenge.answer)
        # In "Ann saw you there, so where were you?", it is the challenge that gets the answer.
        is_surest = put.odds > _OVER_LORE or all(
            x.odds <= put.odds + _OVER_LORE for x in others if x.part == put.part
        )
        for bid in (each for each in others if each.part == put.part and each is not put):
            if is_surest and (challenge.breaks or challenge.exposes):
                bid.odds = min(bid.odds, put.odds - _OVER_LORE)
            elif isinstance(bid.meaning, Fact) and bid.meaning.sentence is reply:
                put.odds, bid.odds = max(put.odds, bid.odds), -SURELY  # they are one reply


def _ways_to_put(stage: Stage, to: str, what: str, said: Said | None) -> list[str]:
    lore = stage.company.lore
    assert lore
    if said:
        number = lore.claims.named[what]
        return [*lore.claims.ways_to_put(number, said.speaker, to, stage.state.talk.player)]
    name = lore.lore.evidence[what]
    return [prompt(stage, what, said), f"what about this {name}?", f"I found the {name}"]


def prompt(stage: Stage, what: str, said: Said | None) -> str:
    """Return the player's line that puts something to someone, as the menu words it."""
    lore = stage.company.lore
    assert lore
    if not said:
        thing = stage.book.things.get(what)
        return lore.lore.prompt("evidence", thing=thing.name if thing else lore.lore.evidence[what])
    number, player = lore.claims.named[what], stage.state.talk.player
    text, _ = lore.claims.words(number, said.line, said.speaker, player)
    return lore.lore.prompt("claim", name=stage.book.cast.name(said.speaker), claim=text)


@dataclass(kw_only=True, eq=False)
class Confronting(Spoken):
    challenge: Challenge
    stimuli: list[Stimulus]  # for the script, once lore has had its say

    def perform(self, proposal: Proposal, decision: Decision) -> Decision:
        lore, state = self.stage.company.lore, self.stage.state
        assert lore and proposal.event
        lore.confront(state.facts, state.talk, self.challenge)
        self.stage.testimony += self.stimuli
        state.progress.floor = self.challenge.to
        is_left_to_the_script = proposal.event.role != self.challenge.to
        return decision if is_left_to_the_script else super().perform(proposal, decision)


def candidates(stage: Stage, director: Director, puts: Sequence[Bid[Put]]) -> Iterator[Candidate]:
    for bid in sorted(puts, key=lambda each: -each.chance)[:2]:
        yield candidate(stage, director, bid.meaning, Claim.of(bid.chance), bid.chance, bid.part)


def candidate(
    stage: Stage, director: Director, put: Put, claim: Claim, chance: float, part: int = 0
) -> Candidate:
    """The reply is lore's if it has one. Else it is the script's, or else a stock line."""
    lore, state, (to, what) = stage.company.lore, stage.state, put
    assert lore
    challenge = lore.challenge(state.facts, state.talk, to, what)
    after = challenge.facts
    trial = Director(stage.book, state.progress.fork(), after, director.setting, [])
    trial.progress.floor = to
    exposed: list[Stimulus] = [(EXPOSE, (each, what)) for each in challenge.exposes]
    others: list[Stimulus] = [(PUT, (what,)), *[(SHOW, (what, 1))] * (what in stage.book.things)]
    stimuli = [each for each in exposed if trial.would_answer(each)]
    answer = challenge.answer
    if not answer and not challenge.admits and not stimuli:
        stimuli = [each for each in others if trial.would_answer(each)][:1]
        standing = (lore.claims.named[each] for each in challenge.exposes)
        answer = None if stimuli else lore.first_of(after, state.talk, to, standing)
    if answer and stage.company.discretion.objection_to_lore(answer.id, to, after, state.talk):
        answer = None

    def wording() -> Proposal:
        cues = filter(None, (recite(stage, each, to, after) for each in challenge.admits))
        said = [Proposal(cue.event, chance, cue=cue) for cue in cues]
        if answer:
            told = testify(stage, answer, chance, after)
            return replace(told, leads=(*said, *told.leads))
        if said:
            return replace(said[-1], leads=tuple(said[:-1]))
        if stimuli:  # `why` shows what the line was taken for
            text = prompt(stage, what, _at_hand(stage, to).get(what))
            return Proposal(Event(kind="say", role=state.player, text=text), chance)
        return remark(stage, UNMOVED, to)

    is_idle = not (answer or stimuli or challenge.breaks or challenge.exposes)
    return Confronting(
        source=CONFRONT,
        claim=min(claim, Claim.FALLBACK) if is_idle and claim < Claim.OUTRIGHT else claim,
        chance=chance,
        parts=frozenset([part]),
        key=lore.sentence_of(answer).id if answer else CONFRONT,
        is_criticised=bool(answer),
        stage=stage,
        wording=wording,
        challenge=challenge,
        stimuli=stimuli,
    )
