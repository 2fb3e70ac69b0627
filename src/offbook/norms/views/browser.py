"""The data behind the report: sessions as they may be shown, and what is said between acts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby, pairwise

import numpy as np
from msgspec import Struct

from offbook.arrays import Numbering
from offbook.events import Event, Session
from offbook.norms.model import Norms, Step
from offbook.norms.steps import UNKNOWN, clustered
from offbook.norms.typicality import NormScorer
from offbook.norms.views.clusters import hidden_objects
from offbook.words.privacy import Privacy

BLANK = "▒▒▒"
START, END = "(start)", "(end)"
FEW_ACTS = 12  # with fewer clustered acts than this, the objects tell more
MAX_NEXT = 25
MAX_CONVERSATIONS = 40

Row = tuple[str, str, bool]  # role, text, and whether it is an act


class Transcript(Struct, frozen=True):
    id: str
    typicality: float
    off_script: bool
    reasons: list[str]
    rows: list[int]
    marks: list[tuple[int, str]]


class Branch(Struct, frozen=True):
    """One act that follows another, and what is said between the two."""

    act: str
    times: int
    distinct: int
    conversations: list[tuple[tuple[int, ...], int]]  # rows, and how often


class Junction(Struct, frozen=True):
    act: str
    times: int
    branches: list[Branch]


class Browser(Struct, frozen=True):
    rows: list[Row]  # each distinct one once, since most are repeated
    sessions: list[Transcript]  # the least typical first
    junctions: list[Junction]
    scored: int
    flagged: int
    objects: dict[str, list[str]]  # that each clustered act stands for


class Masker:
    """Blanks what the privacy rule withholds, judging by the logs that are shown."""

    def __init__(self, norms: Norms, privacy: Privacy) -> None:
        self._privacy = privacy
        self._examples_are_public = not norms.trusted
        self.line = cache(self._line)

    def label(self, step: Step) -> str:
        if step.verb or self._examples_are_public:
            return str(step)
        return str(step._replace(line=self.line(step.line)))

    def _line(self, text: str) -> str:
        if self._privacy.allows_line(text):
            return text
        shown: list[str] = []
        for token in self._privacy.mask(text, BLANK):
            # Two common pairs that meet can make a rare one.
            meet = shown and BLANK not in (shown[-1], token)
            shown.append(
                BLANK if meet and not self._privacy.allows_tokens((shown[-1], token)) else token
            )
        runs = ([token] if token == BLANK else run for token, run in groupby(shown))
        return " ".join(token for run in runs for token in run) or BLANK


def browse(
    norms: Norms, sessions: Iterable[Session], masker: Masker, whole: bool = False
) -> Browser:
    """Return the browser's data. With no sessions, each kind's example stands for its lines.

    Unless it is wanted `whole`, it has only the commonest ways on from each act.
    """
    judge = NormScorer(norms, label=masker.label)
    rows: Numbering[Row] = Numbering()
    cluster_of = {} if _is_exact(norms) else judge.steps.cluster_of
    transcripts, paths = [], []
    for session in sessions:
        events = [event for event in session.events if event.kind != "state"]
        verdict, marks = judge.review(session.events)
        shown = [rows[_row(event, masker)] for event in events]
        reasons = [reason.text for reason in verdict.reasons]
        notes = [(mark.index, mark.text) for mark in marks]
        score = float(f"{verdict.typicality:.3g}")
        transcripts.append(Transcript(session.id, score, verdict.off_script, reasons, shown, notes))
        paths.append(
            [
                str(clustered(event.command, cluster_of)) if event.kind == "act" else row
                for event, row in zip(events, shown, strict=True)
            ]
        )
    junctions = _junctions(paths or _fitted_paths(norms, masker, rows), whole)
    transcripts.sort(key=lambda each: each.typicality)
    scored, flagged = len(transcripts), sum(each.off_script for each in transcripts)
    objects = {str(step): things for step, things in hidden_objects(norms).items() if cluster_of}
    return Browser(list(rows), transcripts, junctions, scored, flagged, objects)


def _is_exact(norms: Norms) -> bool:
    steps = norms.repertoire.steps
    return sum(bool(steps[number].verb) for number in set(norms.repertoire.general)) < FEW_ACTS


def _row(event: Event, masker: Masker) -> Row:
    if event.kind == "act":
        return event.role or "", " ".join(filter(None, event.command[1:])), True
    return event.role or "", masker.line(event.text or ""), False


def _fitted_paths(norms: Norms, masker: Masker, rows: Numbering[Row]) -> list[list[str | int]]:
    steps = norms.repertoire.steps
    if not _is_exact(norms):
        steps = [steps[number] for number in norms.repertoire.general]
    items: list[str | int] = [
        str(step) if step.verb else rows[step.role, masker.label(step)[len(step.role) + 2 :], False]
        for step in steps
    ]
    traces = np.split(norms.traces.steps, np.cumsum(norms.traces.lengths)[:-1])
    return [[items[step] for step in trace.tolist() if step != UNKNOWN] for trace in traces]


def _junctions(paths: Iterable[Sequence[str | int]], whole: bool) -> list[Junction]:
    """Return what follows each act, given paths of acts' names and lines' rows."""
    heard: dict[str, dict[str, Counter[tuple[int, ...]]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for path in paths:
        stretches: list[tuple[str, list[int]]] = [(START, [])]
        for item in [*path, END]:
            if isinstance(item, str):
                stretches.append((item, []))
            else:
                stretches[-1][1].append(item)
        for (act, lines), (following, _) in pairwise(stretches):
            heard[act][following][tuple(lines)] += 1
    most_said, most_next = (None, None) if whole else (MAX_CONVERSATIONS, MAX_NEXT)
    junctions = []
    for act, following_acts in heard.items():
        branches = [
            Branch(following, said.total(), len(said), said.most_common(most_said))
            for following, said in following_acts.items()
        ]
        branches.sort(key=lambda branch: -branch.times)
        junctions.append(Junction(act, sum(each.times for each in branches), branches[:most_next]))
    return sorted(junctions, key=lambda each: (each.act != START, -each.times))
