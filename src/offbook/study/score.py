"""How typical each session of some logs is, here or on a cluster."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path

from offbook.authoring.recorded import norms_of
from offbook.events import Session
from offbook.logs.mapping import checked
from offbook.logs.read import log_files, read_sessions
from offbook.norms.model import Norms
from offbook.norms.settings import Method
from offbook.norms.typicality import NormScorer, Verdict
from offbook.story.story import Story

Scored = tuple[str, Verdict]


def score(
    story: Story,
    logs: str | Path | Iterable[str | Path],
    *,
    baseline: bool = False,
    columns: Mapping[str, str] | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Iterator[Scored]:
    """Yield each session's id and verdict, in the logs' order. They may be larger than memory.

    `baseline` scores by n-grams alone, as the paper does. `columns` adds to the story's own
    mapping of headings. With the address of a Dask `scheduler`, its workers do the work.
    """
    norms = norms_of(story)
    method: Method | None = "ngrams" if baseline else None
    files = log_files(logs)
    columns = checked({**story.settings.columns, **(columns or {})})
    if not scheduler:
        yield from _verdicts(norms, method, read_sessions(files, columns, progress))
        return
    from offbook.build.cluster import spread

    shares: list[list[Scored]] = []
    work = partial(_all_verdicts, norms, method)
    for shard, verdicts in spread(lambda: work, files, columns, scheduler, progress):
        shares.append(verdicts)
        if len(shares) == shard.share.of:  # a file's sessions were dealt out in turn
            yield from filter(None, chain.from_iterable(zip_longest(*shares)))
            shares = []


def _verdicts(norms: Norms, method: Method | None, sessions: Iterable[Session]) -> Iterator[Scored]:
    judge = NormScorer(norms, method)
    return ((session.id, judge.score(session.events)) for session in sessions)


def _all_verdicts(norms: Norms, method: Method | None, sessions: Iterable[Session]) -> list[Scored]:
    return list(_verdicts(norms, method, sessions))
