"""Putting the checks' findings on one scale, and that scale in terms of recorded sessions."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from math import exp, log

from offbook.norms.model import Check, Finding, Scale
from offbook.norms.watch import Watch

NOTABLE = 1.5  # a surprise that is worth a reason
JARRING = 3.0  # the strain of a step that is a tenth as likely in its place as anywhere
TAIL = 4.0  # this far past the oddest recorded session, typicality is half of that one's


def surprise(finding: Finding, scales: Mapping[Check, Scale]) -> float:
    """Return how far a finding goes beyond what is allowed, in about nats."""
    scale = scales[finding.check]
    return (finding.size - scale.allowed) / scale.spread


def oddness(worst: Mapping[Check, Finding], scales: Mapping[Check, Scale]) -> float:
    """Return a soft maximum of the surprises: the worst rules, and others close to it add."""
    surprises = [0.0, *[surprise(finding, scales) for finding in worst.values()]]
    top = max(surprises)
    return top + log(sum([exp(each - top) for each in surprises]))


def weightiest(watch: Watch, scales: Mapping[Check, Scale]) -> list[Finding]:
    """Return the findings that would be the reasons for calling a scene off script."""
    found = dict.fromkeys([*watch.worst.values(), *watch.rarities.values()])
    ranked = sorted(found, key=lambda each: surprise(each, scales), reverse=True)
    shown = [each for each in ranked if surprise(each, scales) >= NOTABLE] or ranked[:1]
    # Most faults put some step out of place as well, which says less than they do.
    shown.sort(key=lambda each: each.check == "step")
    return shown[:1] + [each for each in shown[1:] if each.check != "step" or each.norm > JARRING]


def typicality(odd: float, quantiles: Sequence[float]) -> float:
    """Return the share of recorded sessions that were at least as odd, which is never 0."""
    above = bisect_left(quantiles, odd)
    if above == len(quantiles):
        return TAIL / (TAIL + odd - quantiles[-1]) / (len(quantiles) + 1)
    low = quantiles[above - 1] if above else 0.0
    part = (odd - low) / (quantiles[above] - low) if quantiles[above] > low else 0.0
    return 1 - (above + part) / (len(quantiles) + 1)
