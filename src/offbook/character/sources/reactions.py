"""A script's reactions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from offbook.character.contest import REACT, Candidate, Claim
from offbook.character.decisions import Decision, Proposal
from offbook.character.performer import Performer
from offbook.character.sources.acts import Heard
from offbook.drama.reactions import PAUSE, Offer, rehearse
from offbook.drama.script import ANYTHING, Deed, Order, Pause, Step, walk
from offbook.hearing.hearer import FORMAL_ACTS
from offbook.rules.book import STANDARD_FILE
from offbook.rules.understanding import Act

_COURTESIES = frozenset(["DAGreet", "DAThank", "DAApologise"])
_OF_ANY_PART = FORMAL_ACTS - {"DAAskAbout"}
_HOSTILITIES = frozenset(["DAInsult", "DAThreaten"])


@dataclass(kw_only=True, eq=False)
class Reacting(Candidate):
    performer: Performer
    offer: Offer
    lead_in: Offer | None = None  # the answer to "hello, …", which is said first

    def propose(self) -> Proposal:
        cue = rehearse(self.performer.director, self.offer)
        self.is_criticised = bool(cue)
        return Proposal(cue.event if cue else None, self.chance, cue=cue)

    def perform(self, proposal: Proposal, decision: Decision) -> Decision | None:
        director = self.performer.director
        director.take(self.offer)
        if self.lead_in:
            self._lead_in(self.lead_in)
        if not proposal.cue:
            return None
        cue = director.next_cue()
        # The lead-in may have changed what was rehearsed.
        if self.lead_in and (cue and cue.event) != proposal.event:
            if cue:
                self.performer.play(cue)
            return None
        assert cue, "a rehearsal is played exactly as the performance is"
        self.performer.perform(cue)
        return decision

    def _lead_in(self, offer: Offer) -> None:
        self.performer.director.take(replace(offer, is_turn=False))
        self.performer.finish(offer.reaction)


def candidates(
    performer: Performer,
    offers: Sequence[Offer],
    heard: Mapping[Act, Heard] | None = None,
    left: Sequence[float] = (1,),
) -> list[Candidate]:
    """Return a candidate for each offer. With nothing `heard`, the script's own order decides."""
    every = frozenset(range(len(left)))
    found: list[Reacting] = []
    floor = Heard(Claim.NONE, 0, every)
    for offer in reversed(offers):
        own = _standing(
            offer, heard or {}, Heard(Claim.of(min(left), Claim.STANDBY), min(left), every)
        )
        # Among reactions the script's order holds, so each is as strong as any that it outranks.
        is_vague = offer.trigger and all(
            name in ("DAAsk", "DARequest") for name in offer.trigger.stimuli
        )
        if not offer.reaction.fallback and not (
            is_vague and not offer.scope and floor.claim == Claim.EARNED
        ):
            floor = own = max(own, floor, key=lambda each: each[:2])
        found.append(
            Reacting(
                source="deflect" if offer.reaction.fallback else REACT,
                claim=own.claim,
                chance=own.chance,
                parts=own.parts,
                key=REACT,
                where=offer.reaction.heading,
                performer=performer,
                offer=offer,
            )
        )
    return _with_lead_in(found[::-1], heard or {})


def _with_lead_in(ranked: Sequence[Reacting], heard: Mapping[Act, Heard]) -> list[Candidate]:
    """Answer both parts of "hello, have you a room?", whichever the script ranks first."""
    if not any(_is_courtesy(each.offer) for each in ranked):
        return [*ranked]
    earned = [x for x in ranked if _own_parts(x.offer, heard) and not x.offer.reaction.fallback]
    for lead in (each for each in (*ranked[:1], *earned) if _is_courtesy(each.offer)):
        courtesy = _own_parts(lead.offer, heard)
        main = next((x for x in earned if not _own_parts(x.offer, heard) & courtesy), None)
        if main and (ranked[0] is lead or (ranked[0] is main and not _is_hostile(main.offer))):
            main.lead_in, main.parts = lead.offer, _own_parts(main.offer, heard) | courtesy
            main.claim, main.chance = max((main.claim, main.chance), (lead.claim, lead.chance))
            return [main, *(other for other in ranked if other is not main)]
    return [*ranked]


def _is_courtesy(offer: Offer) -> bool:
    """Whether it only answers a greeting or the like, and leaves the script where it was."""
    reaction = offer.reaction
    if not offer.trigger or offer.scope == PAUSE or reaction.priority or reaction.fallback:
        return False
    return _COURTESIES.issuperset(offer.trigger.stimuli) and not any(
        isinstance(node, Order | Pause | Step | Deed) for node in walk(reaction)
    )


def _is_hostile(offer: Offer) -> bool:
    return bool(offer.trigger and not _HOSTILITIES.isdisjoint(offer.trigger.stimuli))


def _own_parts(offer: Offer, heard: Mapping[Act, Heard]) -> frozenset[int]:
    """Return the parts in which an act that sets a reaction off has earned its place."""
    names = [x for x in offer.trigger.stimuli if x not in _OF_ANY_PART] if offer.trigger else []
    earned = (each for _, each in _acts_named(names, heard) if each.claim >= Claim.EARNED)
    return frozenset(part for each in earned for part in each.parts)


def _standing(offer: Offer, heard: Mapping[Act, Heard], vague: Heard) -> Heard:
    """Return the claim of the acts that set a reaction off, or else that of one for any line."""
    reaction = offer.reaction
    names = offer.trigger.stimuli if offer.trigger else ()
    acts = list(_acts_named(names, heard))
    telling = [each for name, each in acts if name not in FORMAL_ACTS] or [e for _, e in acts]
    own = max(telling, key=lambda each: each[:2], default=vague)
    if reaction.fallback and (acts or ANYTHING not in names):
        return own._replace(claim=Claim.FALLBACK)
    if reaction.fallback:
        return own._replace(claim=Claim.STOCK if reaction.file == STANDARD_FILE else Claim.OTHER)
    return Heard(Claim.OUTRIGHT, 1, vague.parts) if reaction.priority > 0 else own


def _acts_named(names: Sequence[str], heard: Mapping[Act, Heard]) -> Iterator[tuple[str, Heard]]:
    return ((act.act, each) for act, each in heard.items() if act.act in names)
