"""Choosing the steps: the acts that players take, and the kinds of line that they say."""

from collections import Counter
from collections.abc import Iterable, Sequence

from offbook.arrays import Numbering
from offbook.events import Command
from offbook.moves.move import Move
from offbook.norms.model import Cluster, Repertoire, Step
from offbook.norms.steps import cluster_names, clustered
from offbook.words.markers import UNKNOWN

MAX_ACTS = 400  # exact, and as many clustered
EXACT = 5  # sessions must take an act for it to stand apart from its cluster


def fit_repertoire(
    games: Iterable[Sequence[Move]], clusters: list[Cluster], outcomes: Sequence[Move]
) -> Repertoire:
    cluster_of = cluster_names(clusters)
    exact = Counter(
        Command(move.role, move.verb, move.thing, move.target)
        for moves in games
        for move in dict.fromkeys(moves)
        if move.verb
    )
    wide: Counter[Step] = Counter()
    for command, count in exact.items():
        wide[Step(*clustered(command, cluster_of))] += count
    ids: Numbering[Step] = Numbering()
    general = [ids[step] for step, _ in wide.most_common(MAX_ACTS)]
    for command, count in exact.most_common(MAX_ACTS):
        step, wider = Step(*command), Step(*clustered(command, cluster_of))
        if count >= EXACT and step not in ids and wider in ids:
            ids[step] = len(ids)
            general.append(ids[wider])
    kinds = (each for each in outcomes if each.role and each.kind not in ("", UNKNOWN))
    general += [ids[Step(each.role, line=each.kind)] for each in kinds]
    return Repertoire(list(ids), general, clusters)
