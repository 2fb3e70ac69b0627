"""Judging a scene as it goes, or a whole session: how typical it is, and why not."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from offbook.events import Event
from offbook.norms.baseline import Likelihood, Tallies, mixed
from offbook.norms.checks import Checks
from offbook.norms.forecast import taken
from offbook.norms.model import Check, Norms, Step
from offbook.norms.reasons import Label, explain
from offbook.norms.scales import oddness, surprise, typicality
from offbook.norms.settings import Method
from offbook.norms.steps import Reader
from offbook.norms.watch import Finding, Watch

NOTABLE = 1.5  # a surprise that is worth a reason
JARRING = 3.0  # the strain of a step that is a tenth as likely in its place as anywhere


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
        self.reader = Reader(norms.repertoire)
        self._checks = Checks(self.reader, norms.structure, norms.forecaster)
        self._label = label

    def observe(self, watch: Watch, event: Event) -> list[Finding]:
        """Add an event to a scene at constant cost, and return what was found in it.

        State rows change nothing, and nor does anything after the end.
        """
        if event.kind == "state" or watch.ended:
            return []
        self._tally(watch, [event])
        return self._checks.observe(watch, self.reader.read(event))

    def end(self, watch: Watch) -> list[Finding]:
        """Mark a scene as over. Until then, it is not blamed for what it has yet to do."""
        if watch.ended:
            return []
        self._tally(watch, [], ended=True)
        return self._checks.end(watch)

    def typicality(self, watch: Watch) -> float:
        """Return how typical a scene has been so far. Below `threshold`, it is off script."""
        if self.method == "ngrams":
            return mixed(watch.tallies or Tallies(), self.norms.settings.mix)
        return typicality(oddness(watch.worst, self.norms.scales), self.norms.oddness)

    def verdict(self, watch: Watch) -> Verdict:
        """Return the same, with the reasons if it is off script."""
        if (score := self.typicality(watch)) >= self.threshold:
            return Verdict(score, False)
        rarities = watch.rarities.values()
        ranked = sorted(
            dict.fromkeys([*watch.worst.values(), *rarities]), key=self._surprise, reverse=True
        )
        shown = [each for each in ranked if self._surprise(each) >= NOTABLE] or ranked[:1]
        # Most faults put some step out of place as well, which says less than they do.
        shown.sort(key=lambda each: each.check == "step")
        shown[1:] = [each for each in shown[1:] if each.check != "step" or each.norm > JARRING]
        return Verdict(score, True, tuple(map(self._reason, shown)))

    def review(self, events: Iterable[Event]) -> tuple[Verdict, list[Reason]]:
        """Return the verdict on a whole session, and a reason for each of its odd steps."""
        watch = Watch()
        findings = [finding for event in events for finding in self.observe(watch, event)]
        findings += self.end(watch)
        verdict = self.verdict(watch)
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

    def next_steps(self, watch: Watch) -> dict[Step | None, float]:
        """Return the probability of each step coming next. None is the end of the scene."""
        odds = self._checks.forecast(watch, taken(watch, self.reader))
        return dict(zip([*self.norms.repertoire.steps, None], odds.tolist(), strict=True))

    def whose_turn(self, watch: Watch) -> dict[str | None, float]:
        """Return the probability of each role going next. None is the end of the scene."""
        roles: dict[str | None, float] = {}
        for step, odds in self.next_steps(watch).items():
            role = step.role if step else None
            roles[role] = roles.get(role, 0) + odds
        return roles

    @cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood(self.norms.baseline, self.reader.cluster_of)

    def _tally(self, watch: Watch, events: list[Event], *, ended: bool = False) -> None:
        if self.method == "ngrams":
            watch.tallies = watch.tallies or Tallies()
            self.likelihood.extend(watch.tallies, events, self.norms.settings, ended=ended)

    def _surprise(self, finding: Finding) -> float:
        return surprise(finding, self.norms.scales)

    def _reason(self, finding: Finding) -> Reason:
        return Reason(finding.check, finding.index, explain(finding, self._label))
