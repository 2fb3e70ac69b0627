"""The objects that a clustered act stands for, since its name gives only the first."""

from collections import defaultdict

import numpy as np

from offbook.norms.model import Norms, Step


def hidden_objects(norms: Norms) -> dict[Step, list[str]]:
    """Return, for each act with a cluster in it, what players did it to, the commonest first."""
    steps, general = norms.repertoire.steps, norms.repertoire.general
    taken = norms.traces.steps
    uses = np.bincount(taken[taken >= 0], minlength=len(steps))
    members = {x.name: x.objects for x in norms.repertoire.clusters if len(x.objects) > 1}
    found: dict[Step, dict[str, None]] = defaultdict(dict)
    ranked = [n for n in np.argsort(-uses, kind="stable").tolist() if uses[n]]
    for part in ("object", "target"):
        for exact, drawn in ((steps[n], steps[general[n]]) for n in ranked):
            if (thing := getattr(exact, part)) != getattr(drawn, part):
                found[drawn][thing] = None
        # An object that is seldom used has no step of its own, and counts under its cluster's.
        for step in (steps[n] for n in ranked if general[n] == n):
            for thing in members.get(getattr(step, part), ()):
                found[step][thing] = None
    return {step: [*things] for step, things in found.items()}
