"""The ways in which a scene can leave the script, each measured as it goes."""

from collections.abc import Iterator, Mapping
from math import log

import numpy as np

from offbook.arrays import Floats
from offbook.norms.forecast import cues, forecast, remember, taken
from offbook.norms.model import Check, Forecaster, Rule, Structure
from offbook.norms.steps import UNKNOWN, Reader, Reading
from offbook.norms.watch import Finding, Watch

LONGEST_LOOP = 8
ASIDES = 2.0  # lines of wholly new words that any scene may have
LEAST_ODDS = 1e-6


class Checks:
    """Measures events against the structure and the forecast. Sizes are not yet comparable."""

    def __init__(self, reader: Reader, structure: Structure, forecaster: Forecaster) -> None:
        self._reader = reader
        self._structure = structure
        self._forecaster = forecaster

    def observe(self, watch: Watch, reading: Reading) -> list[Finding]:
        """Add an event to the scene, and return what each check finds in it."""
        before = taken(watch, self._reader)
        found = [
            self._loop(watch, reading),
            self._talk(watch, reading) if reading.is_line else self._rare(watch, reading),
        ]
        if reading.step != UNKNOWN:
            found += [self._step(watch, reading, before), self._count(watch, reading, before)]
            if reading.step not in before:
                found.append(self._early(watch, reading, before))
        remember(watch, self._reader, reading)
        return _keep_worst(watch, found)

    def end(self, watch: Watch) -> list[Finding]:
        """End the scene, and return what is wrong with its ending there."""
        watch.ended = True
        steps = taken(watch, self._reader)
        last = max(watch.events - 1, 0)
        odds = self.forecast(watch, steps)
        size = -log(odds[-1] + LEAST_ODDS)
        step = watch.recent[-1] if watch.recent else ""
        ending = Finding("ending", size, last, step, self._likeliest(odds), norm=float(odds[-1]))
        rules = [*self._structure.milestones]
        for each in steps:
            rules += self._structure.brings[each]
        return _keep_worst(watch, [ending, self._unmet("missing", last, "", rules, steps)])

    def forecast(self, watch: Watch, steps: Mapping[int, int]) -> Floats:
        return forecast(self._forecaster, cues(watch, self._reader, steps))

    def _step(self, watch: Watch, reading: Reading, before: Mapping[int, int]) -> Finding:
        # Against its base rate, so that a step is blamed for its place and not for being rare.
        odds = self.forecast(watch, before)
        base = self._forecaster.base_rates
        if reading.blend is None:
            lift = float(odds[reading.step] / base[reading.step])
        else:
            first = self._reader.repertoire.kinds[reading.role].first
            kinds = slice(first, first + len(reading.blend))
            lift = float((odds[kinds] / base[kinds]) @ reading.blend)
        size = -log(lift + LEAST_ODDS)
        expected = self._likeliest(odds) if size > 0 else ()
        return Finding("step", size, watch.events, reading.name, expected)

    def _likeliest(self, odds: Floats) -> tuple[str, ...]:
        """Return the name of the likeliest next step, or nothing if that is the end."""
        best = int(np.argmax(odds))
        return tuple(self._reader.names[best : best + 1])

    def _rare(self, watch: Watch, reading: Reading) -> Finding:
        # By cluster, so that a dish that few order is as ordinary as any other.
        structure = self._structure
        reached = 0
        if reading.step != UNKNOWN:
            reached = structure.reached[self._reader.repertoire.general[reading.step]]
        size = log((structure.sessions + 1) / (reached + 0.25))
        share = reached / max(structure.sessions, 1)
        return Finding("rare", size, watch.events, reading.name, norm=share)

    def _count(self, watch: Watch, reading: Reading, before: Mapping[int, int]) -> Finding | None:
        # By object, not by cluster: several dishes are ordinary, but ten pies are not.
        times, usual = before.get(reading.step, 0) + 1, self._structure.usual[reading.step]
        if times <= usual:
            return None
        size = log((times + 1) / (usual + 1))
        return Finding("count", size, watch.events, reading.name, times=times, norm=usual)

    def _loop(self, watch: Watch, reading: Reading) -> Finding | None:
        digest, digests = reading.digest, watch.digests
        watch.digests = [digest, *digests[: LONGEST_LOOP - 1]]
        if digest not in digests:
            watch.runs = []
            return None
        runs = watch.runs + [0] * LONGEST_LOOP
        watch.runs = [(run + 1) * (old == digest) for old, run in zip(digests, runs, strict=False)]
        run = max(watch.runs)
        length = watch.runs.index(run) + 1
        usual = 1 if reading.step == UNKNOWN else self._structure.usual[reading.step]
        times = run // length + 1
        if times <= max(usual // 2, 1):
            return None
        return Finding("loop", log(run), watch.events, reading.name, times=times, norm=length)

    def _talk(self, watch: Watch, reading: Reading) -> Finding | None:
        # A line adds one at most, so a name or an aside costs little, however new its words.
        watch.lines += 1
        usual = self._structure.usual_rarity
        rarity = line_rarity(reading, self._structure.rarity)
        if rarity <= usual:
            return None
        watch.strange_lines += 1
        watch.strangeness += (rarity - usual) / (1 - usual)
        size = max(watch.strangeness - ASIDES, 0)
        return Finding(
            "talk", size, watch.events, reading.name, times=watch.strange_lines, norm=watch.lines
        )

    def _early(self, watch: Watch, reading: Reading, before: Mapping[int, int]) -> Finding | None:
        needs = self._structure.needs[reading.step]
        return self._unmet("early", watch.events, reading.name, needs, before)

    def _unmet(
        self, check: Check, index: int, name: str, rules: list[Rule], steps: Mapping[int, int]
    ) -> Finding | None:
        shares = dict(self._broken(rules, steps))
        if not shares:
            return None
        # Milestones go missing together, so each further one is weaker evidence.
        size = -log(1 - max(shares.values()) + 2 / (self._structure.sessions + 2))
        others = tuple(self._reader.names[step] for step in shares)
        return Finding(check, size + log(len(shares)), index, name, others, 0, min(shares.values()))

    def _broken(self, rules: list[Rule], steps: Mapping[int, int]) -> Iterator[tuple[int, float]]:
        return ((rule.step, rule.share) for rule in rules if rule.step not in steps)


def line_rarity(reading: Reading, rarity: list[float]) -> float:
    """Return the mean rarity of a line's words and pairs, from 0 to 1."""
    terms = len(reading.terms) + reading.new_terms
    return (sum([rarity[term] for term in reading.terms]) + reading.new_terms) / max(terms, 1)


def _keep_worst(watch: Watch, found: list[Finding | None]) -> list[Finding]:
    findings = [finding for finding in found if finding]
    for finding in findings:
        worst = watch.worst.get(finding.check)
        if worst is None or finding.size > worst.size:
            watch.worst[finding.check] = finding
    return findings
