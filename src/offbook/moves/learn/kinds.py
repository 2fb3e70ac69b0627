"""Speech acts: groups of wordings that stand in the same places, merged and named."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from offbook.moves.learn.groups import Grouping, group_wordings
from offbook.moves.learn.lines import Line, Lines, Terms
from offbook.moves.learn.recordings import Recording
from offbook.moves.learn.wording import allows_term
from offbook.moves.model import RoleKinds
from offbook.moves.move import END, Move
from offbook.words.abuse import is_abusive
from offbook.words.markers import UNKNOWN
from offbook.words.privacy import Privacy

ROUNDS = 4
_SAME_CONTEXT = 0.88  # cosine, of what comes before and of what comes after
_NAME_WORDS = 7
_UNNAMED = "other"

_Context = tuple[Counter[str], Counter[str]]


def fit_kinds(
    recordings: Sequence[Recording], lines: Lines, labelled: Mapping[Terms, str], privacy: Privacy
) -> tuple[dict[str, RoleKinds], list[list[Move]]]:
    """Return each role's kinds, and the recordings as moves."""
    counts: dict[str, Counter[Terms]] = defaultdict(Counter)
    for said in filter(None, chain(*lines)):
        counts[said.role][said.terms] += 1
    allowed = cache(lambda term: allows_term(term, privacy))
    groupings = {role: group_wordings(seen, labelled, allowed) for role, seen in counts.items()}

    def grouped(line: Line) -> Move:
        # Until it has a name, a line's kind is the number of its group.
        group = groupings[line.role].group_of[line.terms]
        return Move(line.role, kind=str(group), thing=line.bound.thing)

    games = [
        [
            grouped(line) if line else Move.of_act(row.event)
            for row, line in zip(each.rows, found, strict=True)
        ]
        for each, found in zip(recordings, lines, strict=True)
    ]
    members: dict[str, list[Line]] = defaultdict(list)
    for move, line in zip(chain(*games), chain(*lines), strict=True):
        if line:
            members[move.general].append(line)
    heads = _merge_by_context(games, {group: _usual_slots(each) for group, each in members.items()})
    examples = {head: _example(members[head], allowed, privacy) for head in set(heads.values())}
    kinds = {role: _named(role, grouping, heads, examples) for role, grouping in groupings.items()}

    def named(move: Move) -> Move:
        return move._replace(kind=kinds[move.role].kinds[int(move.kind)]) if move.kind else move

    return kinds, [list(map(named, game)) for game in games]


def _usual_slots(lines: Iterable[Line]) -> frozenset[str]:
    slots = Counter(frozenset(hit.found for hit in line.bound.slots) for line in lines)
    return slots.most_common(1)[0][0]


def _example(lines: Iterable[Line], allowed: Callable[[str], bool], privacy: Privacy) -> str:
    """Return the commonest wording that may be shown."""
    for (wording, terms), _ in Counter(
        (" ".join(each.wording), each.terms) for each in lines if not privacy.is_barred(each.text)
    ).most_common():
        if UNKNOWN not in terms and all(map(allowed, terms)) and not is_abusive(wording):
            return wording
    return _UNNAMED


def _merge_by_context(
    games: Sequence[Sequence[Move]], slots: Mapping[str, frozenset[str]]
) -> dict[str, str]:
    """Map each group to its kind's commonest. Each round makes the next one's contexts less sparse.

    Lines that give different values are different speech acts, however alike their contexts.
    """
    pairs = Counter(pair for game in games for pair in pairwise([END, *game, END]))
    heads = {group: group for group in slots}
    for _ in range(ROUNDS):
        rivals: dict[object, dict[str, _Context]] = defaultdict(dict)
        for (first, second), times in pairs.items():
            for move, other, side in ((second, first, 0), (first, second, 1)):
                if move.kind:
                    contexts = rivals[move.role, slots[move.general]]
                    seen = contexts.setdefault(heads[move.general], (Counter(), Counter()))[side]
                    seen[heads.get(other.general, other.general)] += times
                    if other.thing:
                        seen["its thing" if other.thing == move.thing else other.thing] += times
        merged = dict(chain.from_iterable(map(_merge_once, rivals.values())))
        heads = {group: merged[head] for group, head in heads.items()}
    return heads


def _merge_once(contexts: Mapping[str, _Context]) -> Iterable[tuple[str, str]]:
    groups = sorted(contexts, key=lambda group: (-contexts[group][0].total(), group))
    sides = ([contexts[group][side] for group in groups] for side in (0, 1))
    alike = np.minimum(*(cosine_similarity(DictVectorizer().fit_transform(each)) for each in sides))
    heads: list[int] = []
    for row, group in enumerate(groups):
        nearest = heads[int(alike[row, heads].argmax())] if heads else row
        if not heads or alike[row, nearest] < _SAME_CONTEXT:
            heads.append(nearest := row)
        yield group, groups[nearest]


def _named(
    role: str, grouping: Grouping, heads: Mapping[str, str], examples: Mapping[str, str]
) -> RoleKinds:
    """Name each group after its kind's typical line. An author's label names its whole kind."""
    groups = range(grouping.centroids.shape[1])
    head_of = [heads.get(Move(role, kind=str(group)).general, "") for group in groups]
    names = {head_of[group]: label for group, label in grouping.labels.items() if head_of[group]}
    taken = Counter(grouping.labels.values())
    for head in sorted(set(head_of) - names.keys()):
        words = examples.get(head, _UNNAMED).split()
        name = " ".join(words[:_NAME_WORDS]) + (" …" if len(words) > _NAME_WORDS else "")
        taken[name] += 1
        names[head] = name if taken[name] == 1 else f"{name} ({taken[name]})"
    kinds = [grouping.labels.get(group) or names[head_of[group]] for group in groups]
    return RoleKinds(grouping.terms, grouping.centroids, kinds)
