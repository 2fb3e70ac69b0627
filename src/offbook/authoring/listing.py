"""A story's learned lines, for review."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from offbook.memory.censor import line_id
from offbook.memory.thread.reading import kind_of
from offbook.memory.thread.slots import escape
from offbook.story.built import BuiltStory


class Learned(Struct, frozen=True):
    id: str
    role: str
    kind: str
    text: str  # as recorded, with slots
    uses: int
    status: str  # said, approved, reworded, banned; or why it is withheld: rare, abuse, unapproved
    says: str  # the wording in force, or nothing

    @property
    def is_withheld(self) -> bool:
        """Whether it is kept back as private or abusive, and the author has not decided on it."""
        return self.status in ("rare", "abuse")


def lines_in_logs(folder: Path, progress: Callable[[str], None]) -> list[Learned]:
    """Return every line of a folder's logs, withheld ones too, the most used first."""
    # Listing a built story needs none of what learns.
    from offbook.build.counts import count
    from offbook.build.decisions import read_decisions
    from offbook.build.learning import censor_for
    from offbook.build.sources import logs_of, read_settings
    from offbook.logs.read import read_sessions
    from offbook.memory.learn import fit_vocabulary
    from offbook.memory.thread.learn.language import fit_language
    from offbook.memory.thread.learn.lines import Line
    from offbook.memory.thread.learn.recordings import Recording

    settings = read_settings(folder)
    counts = count(read_sessions(logs_of(folder), settings.columns), progress)
    censor = censor_for(counts, settings, read_decisions(folder))
    progress("Learning names, values and speech acts")
    recordings = [Recording.of(session, 1) for session in counts.sample]
    vocabulary = fit_vocabulary(counts.sample, censor.privacy)
    language, lines = fit_language(
        recordings, vocabulary, censor.privacy, settings.kinds, lambda _: ()
    )
    uses: Counter[str] = Counter()
    first: dict[str, tuple[Line, str]] = {}
    for line in (line for found in lines for line in found if line):
        text = line.template if settings.method == "thread" else escape(line.text)
        if text.strip():
            uses[id_ := line_id(line.role, text)] += 1
            first.setdefault(id_, (line, text))
    listed = []
    for id_, times in uses.most_common():
        line, text = first[id_]
        decision = censor.decisions.get(id_)
        status = decision.status if decision else censor.objection(text) or "said"
        kind = kind_of(language.kinds.get(line.role), line.terms)
        listed.append(
            Learned(id_, line.role, kind, text, times, status, censor.wording(line.role, text))
        )
    return listed


def lines_in_story(story: BuiltStory) -> list[Learned]:
    """Return the lines that a built story may say, the most used first. It holds no others."""
    if thread := story.memory.thread:
        return [
            Learned(t.id, t.role, t.kind, t.text, t.uses, "said", t.text) for t in thread.templates
        ]
    traces = story.memory.traces
    spoken = Counter(zip(traces.line.tolist(), traces.role.tolist(), strict=True))
    return [
        Learned(
            traces.line_ids[line],
            traces.roles[role],
            "",
            traces.lines[line],
            uses,
            "said",
            traces.lines[line],
        )
        for (line, role), uses in spoken.most_common()
        if line >= 0
    ]
