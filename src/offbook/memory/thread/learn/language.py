"""Learning to read lines: their things and values, their kinds, and which of them ask."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from offbook.memory.phrases import UNKNOWN
from offbook.memory.thread.learn.kinds import Terms, group_wordings, merge_by_context, name_kinds
from offbook.memory.thread.learn.lines import Recording, Walk, starters_of
from offbook.memory.thread.learn.names import fit_names
from offbook.memory.thread.learn.values import fit_binding, fit_value_cues
from offbook.memory.thread.learn.wording import allows_term, template_of
from offbook.memory.thread.model import Language, RoleKinds
from offbook.memory.thread.moves import END, Move
from offbook.memory.thread.reading import (
    Binder,
    Bound,
    Values,
    asking_cues,
    known_wording,
    terms_of,
)
from offbook.words.abuse import is_abusive
from offbook.words.privacy import Privacy

_ROUNDS = 4

Evidence = Callable[[str], Sequence[str]]  # the discourse acts that written rules find in a line


class Line(NamedTuple):
    """A recorded line, bound to its scene."""

    role: str
    text: str
    bound: Bound
    acts: Sequence[str]
    terms: Terms
    template: tuple[str, str] | None  # its wording with slots, and how it worded its thing


Lines = list[list[Line | None]]  # for each row of each recording


def fit_language(
    recordings: Sequence[Recording],
    vocabulary: Mapping[str, int],
    privacy: Privacy,
    labels: Mapping[str, Sequence[str]],
    evidence: Evidence,
) -> tuple[Language, Lines]:
    """`labels` are the author's names for kinds, each with example lines."""
    binder = Binder(fit_binding(recordings, *fit_names(recordings, privacy), privacy))

    def bind(role: str, text: str, values: Values) -> Line:
        bound, acts = binder.bind(role, text, values), evidence(text)
        terms = (*terms_of(known_wording(bound, vocabulary)), *acts)
        template = None if binder.stale(role, bound) else template_of(text, bound, values)
        return Line(role, text, bound, acts, terms, template)

    lines: Lines = []
    for recording in recordings:
        walk = Walk(recording)
        lines.append(
            [
                None
                if row.event.verb
                else bind(row.event.role or "", row.event.text or "", walk.values)
                for _, row in walk
            ]
        )
    labelled = {
        bind("", text, lambda _: {}).terms: label
        for label, texts in labels.items()
        for text in texts
    }
    kinds, moves = _fit_kinds(recordings, lines, labelled, privacy)
    cues = fit_value_cues(recordings, moves, binder.binding.spoken, privacy)
    return Language(
        binder.binding,
        kinds,
        _fit_asking(recordings, lines, binder.binding.fixtures, vocabulary, privacy),
        cues,
    ), lines


def _fit_kinds(
    recordings: Sequence[Recording], lines: Lines, labelled: Mapping[Terms, str], privacy: Privacy
) -> tuple[dict[str, RoleKinds], list[list[Move]]]:
    counts: dict[str, Counter[Terms]] = defaultdict(Counter)
    for said in filter(None, chain(*lines)):
        counts[said.role][said.terms] += 1
    allowed = cache(lambda term: allows_term(term, privacy))
    groupings = {role: group_wordings(seen, labelled, allowed) for role, seen in counts.items()}
    games = [
        [
            Move(
                line.role,
                kind=str(groupings[line.role].group_of[line.terms]),
                thing=line.bound.thing,
            )
            if line
            else Move.of_act(row.event)
            for row, line in zip(recording.rows, found, strict=True)
        ]
        for recording, found in zip(recordings, lines, strict=True)
    ]
    slots: dict[str, Counter[frozenset[str]]] = defaultdict(Counter)
    for move, line in zip(chain(*games), chain(*lines), strict=True):
        if line:
            slots[move.general][frozenset(hit.found for hit in line.bound.slots)] += 1
    heads = _merge_in_rounds(
        games, {group: seen.most_common(1)[0][0] for group, seen in slots.items()}
    )
    examples: dict[str, Counter[str]] = defaultdict(Counter)
    for move, line in zip(chain(*games), chain(*lines), strict=True):
        if line and UNKNOWN not in line.terms and all(map(allowed, line.terms)):
            examples[heads[move.general]][" ".join(line.terms[: len(line.bound.wording)])] += 1
    typical = {
        head: next((text for text, _ in seen.most_common() if not is_abusive(text)), "other")
        for head, seen in examples.items()
    }
    kinds = {}
    for role, grouping in groupings.items():
        groups = {grouping.group_of[terms] for terms in counts[role]}
        own = {group: heads[Move(role, kind=str(group)).general] for group in groups}
        kinds[role] = name_kinds(grouping, own, typical)
    moves = [
        [
            each._replace(kind=kinds[each.role].kinds[int(each.kind)]) if each.kind else each
            for each in game
        ]
        for game in games
    ]
    return kinds, moves


def _merge_in_rounds(
    games: Sequence[Sequence[Move]], slots: Mapping[str, frozenset[str]]
) -> dict[str, str]:
    """Merge groups of lines by context. Each round makes the next one's contexts less sparse.

    Lines that give different values are different speech acts, however alike their contexts.
    """
    pairs = Counter(pair for game in games for pair in pairwise([END, *game, END]))
    heads = {move.general: move.general for pair in pairs for move in pair if move.kind}
    for _ in range(_ROUNDS):
        contexts: dict[object, dict[str, tuple[Counter[str], Counter[str]]]] = defaultdict(dict)
        for (first, second), times in pairs.items():
            for move, other, side in ((second, first, 0), (first, second, 1)):
                if move.kind:
                    own = contexts[move.role, slots[move.general]]
                    seen = own.setdefault(heads[move.general], (Counter(), Counter()))[side]
                    seen[heads.get(other.general, other.general)] += times
                    if other.thing:
                        seen["its thing" if other.thing == move.thing else other.thing] += times
        merged = {
            group: head
            for own in contexts.values()
            for group, head in merge_by_context(own).items()
        }
        heads = {group: merged[head] for group, head in heads.items()}
    return heads


def _fit_asking(
    recordings: Sequence[Recording],
    lines: Lines,
    fixtures: Sequence[str],
    vocabulary: Mapping[str, int],
    privacy: Privacy,
) -> dict[str, float]:
    """Weigh the words of a line that names a thing by whether work on that thing then starts."""
    starters = starters_of(recordings)
    examples, asked = [], []
    for recording, found in zip(recordings, lines, strict=True):
        for index, line in enumerate(found):
            if not line or not line.bound.things:
                continue
            soon = map(Move.of_act, recording.acts_after(index))
            started = {each.thing for each in soon if starters[each.thing] == each.general}
            wording = known_wording(line.bound, vocabulary)
            for thing in sorted({each.thing for each in line.bound.things if not each.is_refused}):
                asker, *cues = asking_cues(line.role, wording, thing if thing in fixtures else "")
                allowed = (cue for cue in cues if allows_term(cue[len(asker) + 2 :], privacy))
                examples.append(dict.fromkeys([asker, *allowed], 1))
                asked.append(thing in started)
    if len(set(asked)) < 2:
        return {next(iter(each)): 0.0 for each, asks in zip(examples, asked, strict=True) if asks}
    table = DictVectorizer()
    rows = table.fit_transform(examples)
    rows.indices, rows.indptr = rows.indices.astype("int32"), rows.indptr.astype("int32")
    model = LogisticRegression(C=1, fit_intercept=False, max_iter=300).fit(rows, asked)
    return {
        cue: round(float(each), 3)
        for cue, each in zip(table.feature_names_, model.coef_[0], strict=True)
    }
