"""The plan network as a graph: which steps follow which, in what share of typical sessions."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from offbook.arrays import Ints
from offbook.errors import unknown
from offbook.events import Event
from offbook.norms.model import Norms, Step
from offbook.norms.steps import UNKNOWN, clustered
from offbook.norms.typicality import NormScorer

MOST_NODES, MOST_EDGES = 20, 30  # that can be read, when β is not given
FEW_ACTS = 5  # a graph of fewer says little without the talk

Node = Step | Literal["start", "end"]
Edge = tuple[Node, Node]


class View(NamedTuple):
    """What to draw. Whatever is None is chosen to make a picture that can be read."""

    role: str | None = None  # None is every role
    alpha: float | None = None  # sessions less typical than this are left out
    beta: float | None = None  # and so are edges in a smaller share of the rest
    talk: bool | None = None  # draw kinds of line as well as acts
    exact: bool = False  # draw objects in place of their clusters
    tidy: bool = False  # pass over rare steps and link stray ones, as is done when β is None


class Network(NamedTuple):
    view: View  # with every choice made
    sessions: int  # that pass α
    skipped: int  # rarer steps, which edges pass over
    nodes: dict[Node, float]  # the share of those sessions that hold each
    edges: dict[Edge, float]
    faint: dict[Edge, float]  # under β, but the best way into or out of a node that has no other


class Overlay(NamedTuple):
    """One session's way through a network."""

    name: str
    path: list[Node]
    odd: set[Node]  # its off-script steps
    odd_edges: set[Edge]


def roles_of(norms: Norms) -> list[str]:
    return sorted({step.role for step in norms.repertoire.steps})


def plan_network(norms: Norms, view: View) -> Network:
    """Return the graph of the sessions that the norms were fitted to."""
    roles = {role.casefold(): role for role in roles_of(norms)}
    if view.role is not None:
        if view.role.casefold() not in roles:
            raise unknown("role", view.role, roles.values())
        view = view._replace(role=roles[view.role.casefold()])
    if view.alpha is None:
        view = view._replace(alpha=norms.thresholds["structure"])
    if view.talk is None:
        common = _follows(norms, view._replace(talk=False))[1]
        acts = sum(share > 0.1 for node, share in common.items() if isinstance(node, Step))
        view = view._replace(talk=acts < FEW_ACTS)
    sessions, nodes, edges = _follows(norms, view)
    beta, skipped = view.beta, 0
    if is_tidy := view.tidy or beta is None:
        # Cutting edges alone would leave scattered pieces where players' ways are many.
        ranked = sorted(nodes, key=nodes.__getitem__, reverse=True)
        skipped = len(ranked[MOST_NODES:])
        sessions, nodes, edges = _follows(norms, view, set(ranked[MOST_NODES:]))
    if beta is None:
        shares = sorted(edges.values(), reverse=True)
        beta = shares[MOST_EDGES] if len(shares) > MOST_EDGES else 0.0
    strong = {edge: share for edge, share in edges.items() if share > beta}
    kept = {"start", "end", *[node for edge in strong for node in edge]}
    nodes = {node: share for node, share in nodes.items() if node in kept}
    faint = _links(nodes, strong, edges) if is_tidy else {}
    return Network(view._replace(beta=beta), sessions, skipped, nodes, strong, faint)


def directly_follows(steps: Ints, lengths: Ints, size: int) -> Counter[tuple[int, int]]:
    """Count the sessions in which one step follows another. `size` is the start, and the end."""
    owners = np.repeat(np.arange(len(lengths)), lengths + 1)
    firsts = np.cumsum(lengths) - lengths
    before = np.insert(steps.astype(np.int64), firsts, size)
    after = np.insert(steps.astype(np.int64), firsts + lengths, size)
    width = size + 1
    once = np.unique((owners * width + before) * width + after) % width**2
    pairs, counts = np.unique(once, return_counts=True)
    edges = (divmod(pair, width) for pair in pairs.tolist())
    return Counter(dict(zip(edges, counts.tolist(), strict=True)))


def overlay(judge: NormScorer, view: View, name: str, events: Sequence[Event]) -> Overlay:
    """Return a session's path under `view`, which is a network's own."""
    marks = judge.review(events)[1]
    at_end = {"ending", "missing", "scenario"}
    odd = {mark.index for mark in marks if mark.check not in at_end}
    path: list[tuple[Node, bool]] = [("start", False)]
    for index, (event, reading, _) in enumerate(judge.follower.replay(events)):
        if not event:
            break
        number = judge.steps.take(event, reading).step
        if number != UNKNOWN:
            step = _drawn(judge.norms, number, view)
        elif event.kind == "act":
            step = Step(*clustered(event.command, {} if view.exact else judge.steps.cluster_of))
        else:
            step = Step(event.role or "", line="…")
        if _is_shown(step, view):
            path.append((step, index in odd))
    path.append(("end", any(mark.check in at_end for mark in marks)))
    return Overlay(
        name,
        [node for node, _ in path],
        {node for node, is_odd in path if is_odd},
        {(tail, head) for (tail, _), (head, is_odd) in pairwise(path) if is_odd},
    )


def _drawn(norms: Norms, number: int, view: View) -> Step:
    return norms.repertoire.steps[number if view.exact else norms.repertoire.general[number]]


def _is_shown(step: Step, view: View) -> bool:
    return view.role in (None, step.role) and bool(step.verb or view.talk)


def _follows(
    norms: Norms, view: View, skipped: Collection[Node] = ()
) -> tuple[int, dict[Node, float], dict[Edge, float]]:
    traces, steps = norms.traces, norms.repertoire.steps
    numbers = range(len(steps)) if view.exact else norms.repertoire.general
    shown = [_is_shown(step, view) and step not in skipped for step in steps]
    # The last entry is for UNKNOWN, which indexes from the end.
    drawn = np.array([*[n if shown[n] else UNKNOWN for n in numbers], UNKNOWN])
    path = drawn[traces.steps]
    owners = np.repeat(np.arange(len(traces.lengths)), traces.lengths)
    kept = (path != UNKNOWN) & (traces.typicality >= (view.alpha or 0))[owners]
    path, owners = path[kept], owners[kept]
    lengths = np.unique(owners, return_counts=True)[1]
    total = len(lengths)
    reached = np.bincount(np.unique(owners * len(steps) + path) % max(len(steps), 1))
    nodes: dict[Node, float] = {"start": 1.0, "end": 1.0}
    nodes |= {steps[n]: count / total for n, count in enumerate(reached.tolist()) if count}
    tails: list[Node] = [*steps, "start"]
    heads: list[Node] = [*steps, "end"]
    counts = directly_follows(path, lengths, len(steps))
    return total, nodes, {(tails[a], heads[b]): n / total for (a, b), n in counts.most_common()}


def _links(
    nodes: Collection[Node], strong: Collection[Edge], edges: Mapping[Edge, float]
) -> dict[Edge, float]:
    """Return the first of `edges` that give each node a way in and a way out."""
    tails = {tail for tail, head in strong if tail != head}
    heads = {head for tail, head in strong if tail != head}
    links = {}
    for (tail, head), share in edges.items():
        is_inside = tail != head and tail in nodes and head in nodes
        if is_inside and (tail not in tails or head not in heads):
            links[tail, head] = share
            tails.add(tail)
            heads.add(head)
    return links
