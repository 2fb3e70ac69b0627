"""Clustering objects by what each role does with them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from offbook.errors import OffbookError, unknown
from offbook.norms.lexicon import OBJECT, Action
from offbook.norms.model import Cluster
from offbook.norms.settings import NormSettings

AFFORDED = 0.05  # of an object's interactions: anything rarer is play, or a slip
CONSTANT = 0.95  # a place is part of an interaction if it is nearly always the same
ENOUGH = 20  # interactions, to tell that it is


def cluster_objects(actions: Mapping[Action, int], settings: NormSettings) -> list[Cluster]:
    """Return clusters of objects with the same affordances, as corrected by the author."""
    uses = _interactions(actions)
    ranked = sorted(uses, key=lambda thing: (-uses[thing].total(), thing))
    _check(settings, ranked)
    clusters = [
        Cluster(name, things, _afforded(sum((uses[thing] for thing in things), Counter())))
        for name, things in settings.clusters.items()
        if things
    ]
    placed = {thing for cluster in clusters for thing in cluster.objects}
    alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for thing in ranked:
        if thing not in placed:
            alike[tuple(_afforded(uses[thing]))].append(thing)
    for affordances, things in alike.items():
        chosen = (settings.names[thing] for thing in things if thing in settings.names)
        clusters.append(Cluster(next(chosen, _name(things)), things, list(affordances)))
    _check_names(clusters, uses)
    return clusters


def _interactions(actions: Mapping[Action, int]) -> dict[str, Counter[str]]:
    roles = {action.command.role for action in actions}
    things = {name for action in actions for name in action.command[2:]} - roles - {""}
    places: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for action, count in actions.items():
        role, verb, thing, target = action.command
        if thing in things:
            context = (a.value for a in action.preconditions if a.thing == OBJECT)
            places[thing, f"{role} {verb} it"][min(things.intersection(context), default="")] += (
                count
            )
        if target in things:
            uses[target][f"{role} {verb} something there"] += count
    for (thing, interaction), counts in places.items():
        ((place, count),) = counts.most_common(1)
        is_fixed = place and count >= max(ENOUGH, CONSTANT * counts.total())
        uses[thing][f"{interaction} at {place}" if is_fixed else interaction] += counts.total()
    return uses


def _afforded(uses: Counter[str]) -> list[str]:
    least = AFFORDED * uses.total()
    return sorted(use for use, count in uses.items() if count >= least)


def _name(things: list[str]) -> str:
    return f"{things[0]} etc." if len(things) > 2 else "/".join(things)


def _check(settings: NormSettings, known: Collection[str]) -> None:
    listed = Counter(thing for things in settings.clusters.values() for thing in things)
    for thing in [*listed, *settings.names]:
        if thing not in known:
            raise unknown("object", thing, known)
        if listed[thing] + (thing in settings.names) > 1:
            cause = f'"{thing}" is given more than one cluster or name under [norms]'
            raise OffbookError("bad-cluster", cause, "Keep one of them.")


def _check_names(clusters: list[Cluster], known: Collection[str]) -> None:
    names = Counter(cluster.name for cluster in clusters)
    for cluster in clusters:
        name = cluster.name
        if names[name] > 1 or (name in known and name not in cluster.objects):
            cause = f'the name "{name}" under [norms] belongs to another cluster or object'
            repair = "Choose another name, or list all the objects under [norms.clusters]."
            raise OffbookError("bad-cluster", cause, repair)
