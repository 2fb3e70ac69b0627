"""Learning how large each check's findings usually are."""

from collections.abc import Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np

from offbook.norms.model import Check, Scale
from offbook.norms.watch import Watch

QUANTILES = 200
NARROWEST = 0.6  # of the usual width of the oddness


class Tolerance(NamedTuple):
    least_spread: float  # for where nearly all sessions are alike
    allowance: float  # spreads above the middle session that are no surprise
    most_spread: float = inf
    least_allowed: float = -inf


# How well steps fit their places ranks ordinary sessions. The other checks are allowed more,
# so that they speak only of what stands out, and do not add up to a charge by chance.
TOLERANCES: dict[Check, Tolerance] = {
    # Steps that fit their places 25 times as well as chance are not odd, however rigid the logs.
    "step": Tolerance(0.4, 0, least_allowed=-log(25)),
    # Already in nats, and its spread in logs is swollen by the sessions that were abandoned.
    "ending": Tolerance(0.7, 4, most_spread=0.7),
    "loop": Tolerance(1.5, 4),
    "rare": Tolerance(0.3, 3),
    "missing": Tolerance(0.2, 2),
    "scenario": Tolerance(1.0, 3),
    "count": Tolerance(0.15, 4),
    "talk": Tolerance(0.25, 4),
    "early": Tolerance(0.5, 4),
}


def fit_scales(watches: Sequence[Watch]) -> dict[Check, Scale]:
    """Return each check's scale, given sessions that were checked by models not fitted to them."""
    scales = {}
    for check, (least_spread, allowance, most_spread, least) in TOLERANCES.items():
        sizes = [watch.worst[check].size if check in watch.worst else 0 for watch in watches]
        # An exponential tail through the bulk, since the true tail is set by those who misbehaved.
        middle, high = np.quantile(sizes or [0], [0.5, 0.9]).tolist()
        spread = min(max((high - middle) / log(5), least_spread), most_spread)
        scales[check] = Scale(max(middle + allowance * spread, least), spread)
    return scales


def oddness_quantiles(oddness: Sequence[float]) -> list[float]:
    """Return evenly spaced quantiles, spread out if the sessions are nearly all the same.

    Otherwise, where play never varies, the least difference would be the oddest ever seen.
    """
    count = min(max(len(oddness), 1), QUANTILES)
    found = np.quantile(oddness or [0], np.linspace(0, 1, count))
    above = 1 - np.arange(1, count + 1) / (count + 1)
    quantiles: list[float] = np.maximum(found, np.log1p((0.5 / above) ** NARROWEST)).tolist()
    return quantiles
