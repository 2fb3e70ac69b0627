"""Telling apart meanings that each have several cues.

The nearest cue alone then says little, since many are about the same few people and things. A
kernel ridge regression over the nearest cues finds what sets one meaning apart from the rest.
"""

import numpy as np

from offbook.arrays import Floats, Ints

_NEAREST = 64  # cues
_SHARPNESS, _RIDGE = 2.0, 0.1
# Rounded from a logistic fit to model-labelled lines. The bias is then lowered, as a wrong reply
# costs more than a miss.
_OF_FIT, _OF_SCALE, _OF_MOOD, _BIAS = 10.0, 0.5, 1.2, -4.5


def fits(line: Floats, cues: Floats, owners: Ints) -> Floats:
    """Return how well a line fits each meaning. `owners` has the meaning of each cue, in order."""
    near = cues @ line
    taken = np.argsort(-near, kind="stable")[:_NEAREST]
    kernel = np.exp(_SHARPNESS * (cues[taken] @ cues[taken].T - 1)) + _RIDGE * np.eye(len(taken))
    shares = np.linalg.solve(kernel, np.exp(_SHARPNESS * (near[taken] - 1)))
    return np.bincount(owners[taken], shares, owners[-1] + 1).astype(np.float32)


def combined(fit: float, by_scale: float, same_mood: float) -> float:
    """Return log odds. `same_mood` is the share of the cues that ask or state as the line does."""
    return _OF_FIT * fit + _OF_SCALE * by_scale + _OF_MOOD * same_mood + _BIAS
