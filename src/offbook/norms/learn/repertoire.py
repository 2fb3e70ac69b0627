"""Choosing the steps: the acts that players take, and the kinds of line that they say."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import isqrt
from random import Random

import numpy as np

from offbook.arrays import Floats, Numbering, ints
from offbook.events import Event
from offbook.norms.learn.kinds import group_lines
from offbook.norms.model import Cluster, Kinds, Repertoire, Step
from offbook.norms.steps import cluster_names, clustered
from offbook.words.abuse import is_abusive
from offbook.words.privacy import Privacy

MAX_TERMS = 3000
MAX_ACTS = 400  # exact, and as many clustered
MAX_KINDS = 400  # over all roles
MAX_LINES = 5000  # of a role, to find its kinds from
EXACT = 5  # sessions must take an act for it to stand apart from its cluster

Terms = Callable[[str], list[str]]


def fit_repertoire(
    sessions: Sequence[Sequence[Event]], clusters: list[Cluster], terms_in: Terms, privacy: Privacy
) -> Repertoire:
    """Return the steps of sessions of say and act rows."""
    ids, general = _acts(sessions, clusters)
    steps = list(ids)
    said: dict[str, list[str]] = defaultdict(list)
    used: Counter[str] = Counter()
    for events in sessions:
        lines = [(event.role or "", event.text or "") for event in events if event.kind == "say"]
        used.update(set().union(*[terms_in(text) for _, text in lines]))
        for role, text in lines:
            said[role].append(text)

    least = 2 if len(sessions) > 3 else 1
    common = [t for t, n in used.items() if n >= least and privacy.allows_tokens(t.split(" "))]
    terms = sorted(sorted(common, key=lambda term: (-used[term], term))[:MAX_TERMS])
    weights = np.log(1 + len(sessions) / np.array([used[term] for term in terms], np.float32))
    kinds = {}
    total = sum(map(len, said.values()))
    for role, texts in sorted(said.items()):
        most = max(min(isqrt(len(texts)), MAX_KINDS * len(texts) // total), 1)
        centroids, examples = _kinds(texts, terms, weights, most, terms_in, privacy)
        if examples:
            kinds[role] = Kinds(len(steps), centroids.astype(np.float16))
            steps += [Step(role, line=example) for example in examples]
    general += range(len(general), len(steps))
    return Repertoire(steps, general, clusters, terms, kinds)


def _acts(
    sessions: Sequence[Sequence[Event]], clusters: list[Cluster]
) -> tuple[Numbering[Step], list[int]]:
    cluster_of = cluster_names(clusters)
    exact = Counter(
        command
        for events in sessions
        for command in dict.fromkeys(event.command for event in events if event.kind == "act")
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
    return ids, general


def _kinds(
    texts: list[str],
    terms: list[str],
    weights: Floats,
    most: int,
    terms_in: Terms,
    privacy: Privacy,
) -> tuple[Floats, list[str]]:
    """Return one role's centroids, and a distinct example for each that may be repeated."""
    ids = {term: number for number, term in enumerate(terms)}
    counts = Counter(texts)
    # In the order of a shuffle, so that what is often said is likely to be a seed.
    chosen = list(dict.fromkeys(Random(0).sample(texts, len(texts))))[:MAX_LINES]
    lines = {
        text: line for text in chosen if (line := [ids[t] for t in terms_in(text) if t in ids])
    }
    if not lines:
        return weights, []
    chosen = list(lines)
    times = ints(counts[text] for text in chosen)
    centroids, members = group_lines(list(lines.values()), times, weights, most)
    examples: dict[str, int] = {}
    for kind, rows in enumerate(members):
        whole = (
            " ".join(text.split())
            for text in (chosen[row] for row in rows[:20])
            if privacy.allows_line(text) and not is_abusive(text)
        )
        best = (terms[term] for term in np.argsort(-centroids[:, kind], stable=True)[:5])
        telling = (f"… {term} …" for term in best if not is_abusive(term))
        example = next(
            (text for each in (whole, telling) for text in each if text not in examples), ""
        )
        if example:
            examples[example] = kind
    scaled = centroids[:, list(examples.values())] * (weights / weights.mean())[:, None]
    return scaled, list(examples)
