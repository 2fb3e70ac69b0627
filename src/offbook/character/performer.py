"""Carrying out one call's moves, and keeping the record of why."""

from collections.abc import Sequence

from msgspec.structs import replace

from offbook.character.contest import REACT, UNWRITTEN, Candidate, Claim, Outcome, choose
from offbook.character.decisions import Attempt, Decision, Proposal, Veto
from offbook.character.stage import Stage
from offbook.drama.director import Director
from offbook.drama.prompter import Cue, Setting
from offbook.drama.script import Reaction
from offbook.events import WORLD

_RUNNERS_UP = 3  # of each source, that `why` shows below the winner


class Performer:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        state = stage.state
        setting = Setting(state.seed, state.player or "", state.time, stage.nearby())
        self.director = Director(stage.book, state.progress, state.facts, setting, stage.signals)
        self.why: list[Decision] = []
        self.tags: dict[str, tuple[str, ...]] = {}  # by line id
        self.has_written = False

    def settle(self, candidates: Sequence[Candidate]) -> Outcome:
        """Hold a contest, and carry out its winners: a reaction, then lines, then recorded play."""
        outcome = choose(candidates, self.veto)
        lost = [Attempt(c.source, c.where, [veto.proposal], [veto]) for c, veto in outcome.vetoed]
        shown = self._shown(outcome) if outcome.winners else {}
        winners = sorted(
            outcome.winners,
            key=lambda each: (
                each[0].key != REACT,
                each[0].key == UNWRITTEN,
                min(each[0].parts, default=0),
            ),
        )
        for number, (winner, proposal) in enumerate(winners):
            if self.is_stopped:
                break
            own = [each for each in lost if each.goal == winner.source]
            proposals = [*(p for each in own for p in each.candidates), proposal]
            proposals += shown.pop(winner.source, Attempt("", "", [], [])).candidates
            attempt = Attempt(
                winner.source, winner.where, proposals, [v for a in own for v in a.vetoes]
            )
            attempts = [*(each for each in lost if each not in own), attempt]
            role = (proposal.event and proposal.event.role) or ""
            is_last = number == len(winners) - 1
            decision = Decision(
                role, [], attempts, proposal, [*shown.values()] * is_last, chance=winner.chance
            )
            for lead in proposal.leads:
                assert lead.event
                self._note(lead)
                self.stage.say(lead.event, is_scripted=True)
            if winner.key != REACT:
                self._note(proposal)
            if done := winner.perform(proposal, decision):
                self.record(done)
            lost = []
            if winner.key == REACT and not is_last and proposal.cue:
                self.finish(self.stage.book.reaction_of(proposal.cue.node))
        for attempt in lost:
            event = attempt.candidates[0].event
            self.record(Decision((event and event.role) or "", [], [attempt], None))
        return outcome

    def play(self, cue: Cue) -> None:
        """Carry out the script's next line or act, unless a critic vetoes it."""
        proposal = Proposal(cue.event, 1, cue=cue)
        vetoes = [veto] if (veto := self.veto(proposal)) else []
        attempt = Attempt("play_script", self.director.whereabouts, [proposal], vetoes)
        self.record(Decision(cue.event.role or "", [], [attempt], None if vetoes else proposal))
        if not vetoes:
            self.perform(cue)

    def perform(self, cue: Cue) -> None:
        self.has_written = True
        self.director.spoken(cue)
        if cue.tags:
            self.tags[cue.event.line_id or ""] = cue.tags
        self.stage.carry_out(cue.event, is_scripted=True)

    def finish(self, reaction: Reaction | None) -> None:
        """Play the rest of a reaction, but not what the script has next."""
        while reaction and not self.is_stopped:
            ahead = self.director.fork().next_cue()
            if not ahead or self.stage.book.reaction_of(ahead.node) is not reaction:
                return
            cue = self.director.next_cue()
            assert cue
            self.play(cue)

    def unwritten(self, due: Sequence[str]) -> Decision | None:
        """Return the next move from recorded play, or from a program's proposers."""
        stage = self.stage
        decision = stage.offer_floor(self.why) if len(due) != 1 else None
        if due and not decision:
            awaited = [role for role in stage.awaited() if role and role in due]
            decision = stage.press(dict.fromkeys([*awaited, *due]), self.why)
        return decision

    def veto(self, proposal: Proposal) -> Veto | None:
        stage, event = self.stage, proposal.event
        who = event.role or WORLD if event else WORLD
        judged = proposal
        if event and event.kind == "act":  # the world knows roles, and not who shares them
            who = stage.part(who)
            judged = replace(proposal, event=replace(event, role=who))
        veto = stage.character.criticise(judged, stage.board_of(who))
        return replace(veto, proposal=proposal) if veto else None

    def record(self, decision: Decision) -> None:
        selections, self.director.selections = self.director.selections, []
        self.why.append(replace(decision, selections=selections) if selections else decision)

    @property
    def is_stopped(self) -> bool:
        return self.stage.state.ended or bool(self.stage.state.pending)

    def _note(self, proposal: Proposal) -> None:
        """Keep the tags of a line from a lore file, and which of its wordings was used."""
        lore, cue, tags = self.stage.company.lore, proposal.cue, tuple[str, ...]()
        if lore and proposal.answer:
            tags = lore.sentence_of(proposal.answer).testimony.tags
        if cue:
            self.director.spoken(cue)
        if (tags := (*tags, *(cue.tags if cue else ()))) and proposal.event:
            self.tags[proposal.event.line_id or ""] = tuple(dict.fromkeys(tags))

    def _shown(self, outcome: Outcome) -> dict[str, Attempt]:
        """Return the best losers of each source. Deflections lose to anything, so go unsaid."""
        shown: dict[str, Attempt] = {}
        sources = {winner.source for winner, _ in outcome.winners}
        for loser in outcome.losers:
            if Claim.NONE < loser.claim < Claim.STANDBY and loser.source not in sources:
                continue
            attempt = shown.get(loser.source) or Attempt(loser.source, "", [], [])
            if (
                len(attempt.candidates) < _RUNNERS_UP
                and (sketch := loser.sketch())
                and sketch.event
            ):
                attempt.candidates.append(replace(sketch, score=loser.chance))
                shown[loser.source] = attempt
        return shown
