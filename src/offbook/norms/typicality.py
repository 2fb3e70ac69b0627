"""Judging a scene as it goes, or a whole session: how typical it is, and why not."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from offbook.arrays import Floats
from offbook.events import Event
from offbook.moves.follower import Follower
from offbook.moves.reading import Reading
from offbook.norms.baseline import Likelihood, Tallies, mixed
from offbook.norms.checks import Checks
from offbook.norms.model import Check, Finding, Norms
from offbook.norms.reasons import Label, explain
from offbook.norms.scales import NOTABLE, oddness, surprise, typicality, weightiest
from offbook.norms.settings import Method
from offbook.norms.steps import Steps, digest_of
from offbook.norms.watch import Watch


class Reason(Struct, frozen=True):
    check: Check
    index: int  # of the event, among the say and act rows
    text: str


class Verdict(Struct, frozen=True):
    typicality: float  # from 0 to 1; higher is more typical
    off_script: bool
    reasons: tuple[Reason, ...] = ()  # the weightiest first; none unless off script


class NormScorer:
    """Applies norms to scenes. All that changes is in the `Watch`, so one judge serves many."""

    def __init__(self, norms: Norms, method: Method | None = None, label: Label = str) -> None:
        self.norms = norms
        self.method = method or norms.settings.method
        self.threshold = norms.thresholds[self.method]
        self.follower = Follower(moves := norms.moves)
        self.steps = Steps(norms.repertoire, moves.language, moves.outcomes)
        self._checks = Checks(self.steps, norms.structure, moves.base_rates)
        self._label = label

    def observe(
        self, watch: Watch, event: Event | None, reading: Reading | None, odds: Floats
    ) -> list[Finding]:
        """Add a say or act row to a scene at constant cost, and return what was found in it.

        None is the end. Until then, a scene is not blamed for what it has yet to do.
        """
        if watch.ended:
            return []
        if self.method == "ngrams":
            watch.tallies, events = watch.tallies or Tallies(), [event] if event else []
            self.likelihood.extend(watch.tallies, events, self.norms.settings, ended=not event)
        if not event:
            return self._checks.end(watch, odds)
        return self._checks.observe(watch, self.steps.take(event, reading), odds)

    def typicality(self, watch: Watch) -> float:
        """Return how typical a scene has been so far. Below `threshold`, it is off script."""
        if self.method == "ngrams":
            return mixed(watch.tallies or Tallies(), self.norms.settings.mix)
        return typicality(oddness(watch.worst, self.norms.scales), self.norms.oddness)

    def verdict(self, watch: Watch) -> Verdict:
        """Return the same, with the reasons if it is off script."""
        score = self.typicality(watch)
        is_off = score < self.threshold
        return self._verdict(score, weightiest(watch, self.norms.scales) if is_off else [])

    def review(self, events: Iterable[Event]) -> tuple[Verdict, list[Reason]]:
        """Return the verdict on a whole session, and a reason for each of its odd steps.

        One that the norms were learned from has the verdict of models that never saw it.
        """
        events, watch = list(events), Watch()
        moments = self.follower.replay(events)
        findings = [finding for moment in moments for finding in self.observe(watch, *moment)]
        verdict = self.verdict(watch)
        if trial := self.norms.trials.get(digest_of(events)):
            score = trial.likelihood if self.method == "ngrams" else trial.typicality
            verdict = self._verdict(score, trial.findings or weightiest(watch, self.norms.scales))
            held = {(each.check, each.index) for each in trial.findings}
            findings = [each for each in findings if (each.check, each.index) not in held]
            findings = sorted([*findings, *trial.findings], key=lambda each: each.index)
        blamed = {(reason.check, reason.index) for reason in verdict.reasons}
        talk = {index for check, index in blamed if check == "talk"}
        odd = []
        for each in findings:
            if (each.check, each.index) in blamed:
                odd.append(self._reason(each))
            elif each.check == "talk":
                # Talk is odd by piling up, so each strange line is as much to blame as the last.
                odd += [Reason("talk", each.index, "an unusual line")] if talk else []
            elif self._surprise(each) >= NOTABLE:
                odd.append(self._reason(each))
        return verdict, odd

    def score(self, events: Iterable[Event]) -> Verdict:
        """Return the verdict on a whole session."""
        return self.review(events)[0]

    @cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood(self.norms.baseline, self.steps.cluster_of)

    def _verdict(self, score: float, findings: Sequence[Finding]) -> Verdict:
        if score >= self.threshold:
            return Verdict(score, False)
        return Verdict(score, True, tuple(map(self._reason, findings)))

    def _surprise(self, finding: Finding) -> float:
        return surprise(finding, self.norms.scales)

    def _reason(self, finding: Finding) -> Reason:
        return Reason(finding.check, finding.index, explain(finding, self._label))
