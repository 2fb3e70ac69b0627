"""The ways in which a scene can leave the script, each measured as it goes."""

from collections.abc import Mapping, Sequence
from math import exp, log

from msgspec.structs import replace

from offbook.arrays import Floats
from offbook.norms.model import Check, Finding, Rule, Structure
from offbook.norms.steps import UNKNOWN, Steps, Taken
from offbook.norms.watch import Watch

NEARLY_ALL = 0.9  # of sessions bear out a rule
LONGEST_LOOP = 8
SHORTEST_RUN = 3  # repeated events that make a loop
ASIDES = 2.0  # lines of wholly new words that any scene may have
LINE_COUNT = 0.8  # lines of one kind are only alike, so their count is weaker evidence than acts'
RARITIES = 4
LEAST_ODDS = 1e-6
LEAST_LIFT = 1e-3
FREE_ACT = 0.05  # how free a role is to act as it likes in its turn, where a line counts 1
NEW_REPEAT = 0.1  # the odds of saying or doing again something that the logs never had
EARLY = 0.3  # how much coming too early adds to a step's being out of place


class Checks:
    """Measures events against the structure and the forecast. Sizes are not yet comparable."""

    def __init__(
        self, steps: Steps, structure: Structure, base_rates: Floats | None = None
    ) -> None:
        self._steps = steps
        self._structure = structure
        self._base_rates = None if base_rates is None else steps.odds(base_rates)

    def observe(self, watch: Watch, taken: Taken, odds: Floats | None) -> list[Finding]:
        """Add an event to the scene, and return what each check finds in it.

        `odds` are the forecast that was made before it. Without one, its place is not judged.
        """
        before = self._times(watch)
        found = [
            self._loop(watch, taken),
            self._rare(watch, taken) if taken.terms is None else self._talk(watch, taken),
        ]
        if taken.step == UNKNOWN:
            findings = _keep_worst(watch, found)
        else:
            early = None if taken.step in before else self._early(watch, taken, before)
            findings = _keep_worst(watch, [*found, early, self._count(watch, taken, before)])
            findings += [] if odds is None else [self._step(watch, taken, odds, early)]
            watch.counts[taken.name] = watch.counts.get(taken.name, 0) + 1
        watch.events += 1
        self._spread_strain(watch)
        return findings

    def end(self, watch: Watch, odds: Floats | None) -> list[Finding]:
        """End the scene, and return what is wrong with its ending there."""
        watch.ended = True
        self._spread_strain(watch)
        steps, last = self._times(watch), max(watch.events - 1, 0)
        brought = [rule for each in steps for rule in self._structure.brings[each]]
        scenario = self._unmet("scenario", last, "", brought, steps)
        ending = None if odds is None else self._ending(last, self._steps.odds(odds))
        return _keep_worst(watch, [ending, scenario, self._missing(last, steps)])

    def _times(self, watch: Watch) -> dict[int, int]:
        """Return how often each step was taken. An act counts for its clustered step as well."""
        general, named = self._steps.repertoire.general, self._steps.named
        counts: dict[int, int] = {}
        for name, count in watch.counts.items():
            if (step := named(name)) != UNKNOWN:
                counts[step] = counts.get(step, 0) + count
                if (wider := general[step]) != step:
                    counts[wider] = counts.get(wider, 0) + count
        return counts

    def _ending(self, index: int, odds: Floats) -> Finding:
        size = -log(odds[-1] + LEAST_ODDS)
        return Finding("ending", size, index, "", self._likeliest(odds), norm=float(odds[-1]))

    def _step(self, watch: Watch, taken: Taken, forecast: Floats, early: Finding | None) -> Finding:
        # Against its base rate, so that a step is blamed for its place and not for being rare.
        assert self._base_rates is not None
        odds, base = self._steps.odds(forecast), self._base_rates
        lift = odds.item(taken.step) / base.item(taken.step) if base.item(taken.step) else 1
        # People say what they like, and a line may be misread, so it also counts whose turn it is.
        own = self._steps.of_role[self._steps.repertoire.steps[taken.step].role]
        lift += (
            (FREE_ACT if taken.terms is None else 1)
            * (odds @ own).item()
            / (base @ own + LEAST_ODDS).item()
        )
        # The root keeps one freak step from outweighing all the rest.
        strain = exp((EARLY * (early.size if early else 0) - log(lift + LEAST_LIFT)) / 2)
        is_worst = watch.jolt is None or strain > watch.jolt.norm
        expected = self._likeliest(odds) if is_worst or strain > 1 else ()
        size = self._mean_strain(watch, strain)
        finding = Finding("step", size, watch.events, taken.name, expected, norm=strain)
        watch.strain += strain
        if is_worst:
            watch.jolt = finding
        return finding

    def _spread_strain(self, watch: Watch) -> None:
        if watch.jolt:
            watch.worst["step"] = replace(watch.jolt, size=self._mean_strain(watch, watch.strain))

    def _mean_strain(self, watch: Watch, strain: float) -> float:
        # A long scene has more chances to surprise, and an unfinished one may yet be long.
        events = watch.events if watch.ended else max(watch.events, self._structure.length, 1)
        return 2 * log(strain / events)

    def _likeliest(self, odds: Floats) -> tuple[str, ...]:
        """Return the name of the likeliest next step, or nothing if that is the end."""
        best = int(odds.argmax())
        return tuple(self._steps.names[best : best + 1])

    def _rare(self, watch: Watch, taken: Taken) -> Finding:
        # By cluster, so that a dish that few order is as ordinary as any other.
        structure = self._structure
        reached = 0
        if taken.step != UNKNOWN:
            reached = structure.reached[self._steps.repertoire.general[taken.step]]
        size = log((structure.sessions + 1) / (reached + 0.25))
        share = reached / max(structure.sessions, 1)
        finding = Finding("rare", size, watch.events, taken.name, norm=share)
        if share < 1 - NEARLY_ALL:
            watch.rarities.setdefault(taken.name, finding)
            if len(watch.rarities) > RARITIES:
                del watch.rarities[min(watch.rarities.values(), key=lambda each: each.size).step]
        return finding

    def _count(self, watch: Watch, taken: Taken, before: Mapping[int, int]) -> Finding | None:
        # By object, not by cluster: several dishes are ordinary, but ten pies are not.
        times, usual = before.get(taken.step, 0) + 1, self._structure.usual[taken.step]
        if times <= usual:
            return None
        size = log((times + 1) / (usual + 1)) * (1 if taken.terms is None else LINE_COUNT)
        return Finding("count", size, watch.events, taken.name, times=times, norm=usual)

    def _loop(self, watch: Watch, taken: Taken) -> Finding | None:
        digest, digests, loops = taken.digest, watch.digests, watch.loops
        watch.digests, watch.loops = [digest, *digests[: LONGEST_LOOP - 1]], {}
        if digest not in digests:
            return None
        # Another bite costs little, and typing the same line again costs much.
        cost = -log(NEW_REPEAT if taken.step == UNKNOWN else self._structure.repeats[taken.step])
        for length, earlier in enumerate(digests, 1):
            if earlier == digest:
                run, size = loops.get(length, (0, 0.0))
                watch.loops[length] = run + 1, size + cost
        length, (run, size) = max(watch.loops.items(), key=lambda loop: loop[1])
        if run < max(length, SHORTEST_RUN):
            return None
        return Finding("loop", size, watch.events, taken.name, (), run // length + 1, length)

    def _talk(self, watch: Watch, taken: Taken) -> Finding | None:
        # A line adds one at most, so a name or an aside costs little, however new its words.
        watch.lines += 1
        structure = self._structure
        strange = strangeness(
            line_rarity(taken.terms or (), structure.rarity), structure.usual_rarity
        )
        # Ordinary lines wear it off, or every long scene would end up strange.
        watch.strangeness = max(watch.strangeness + strange - 2 * structure.usual_strangeness, 0.0)
        if not strange:
            return None
        watch.strange_lines += 1
        size = max(watch.strangeness - ASIDES, 0.0)
        return Finding(
            "talk", size, watch.events, taken.name, times=watch.strange_lines, norm=watch.lines
        )

    def _early(self, watch: Watch, taken: Taken, before: Mapping[int, int]) -> Finding | None:
        needs = self._structure.needs[taken.step]
        return self._unmet("early", watch.events, taken.name, needs, before)

    def _missing(self, index: int, steps: Mapping[int, int]) -> Finding | None:
        milestones = self._structure.milestones
        found = self._unmet("missing", index, "", milestones, steps)
        # Each counts for how much surer it is than the least that makes a milestone.
        missed = (self._odds_against(rule) for rule in milestones if rule.step not in steps)
        return found and replace(found, size=sum(log((1 - NEARLY_ALL) / odds) for odds in missed))

    def _unmet(
        self, check: Check, index: int, name: str, rules: list[Rule], steps: Mapping[int, int]
    ) -> Finding | None:
        broken = {rule.step: rule for rule in rules if rule.step not in steps}
        if not broken:
            return None
        # Rules break together, so each further one is weaker evidence.
        size = log(len(broken) / min(map(self._odds_against, broken.values())))
        others = tuple(self._steps.names[step] for step in broken)
        share = min(rule.share for rule in broken.values())
        return Finding(check, size, index, name, others, norm=share)

    def _odds_against(self, rule: Rule) -> float:
        sessions = self._structure.sessions
        return ((1 - rule.share) * sessions + 1) / (sessions + 2)


def line_rarity(terms: Sequence[str], rarity: Mapping[str, float]) -> float:
    """Return the mean rarity of a line's words and pairs, from 0 to 1."""
    return sum([rarity.get(term, 1) for term in terms]) / max(len(terms), 1)


def strangeness(rarity: float, usual: float) -> float:
    """Return how far a line's rarity is beyond the usual, from 0 to 1."""
    return max(rarity - usual, 0) / (1 - usual)


def _keep_worst(watch: Watch, found: list[Finding | None]) -> list[Finding]:
    findings = [finding for finding in found if finding]
    for finding in findings:
        worst = watch.worst.get(finding.check)
        if worst is None or finding.size > worst.size:
            watch.worst[finding.check] = finding
    return findings
