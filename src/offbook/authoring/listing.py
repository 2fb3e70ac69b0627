"""A story's learned lines, for review. Twins are listed as one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from offbook.censor.censor import WITHHOLDING, Censor, Decision, Kin, line_id
from offbook.censor.twins import Form, nearness, wording_of
from offbook.moves.reading import kind_of
from offbook.moves.slots import escape, slots_of
from offbook.story.built import BuiltStory

_MOST_CUES = 3


class Learned(Struct, frozen=True):
    id: str
    role: str
    kind: str
    text: str  # as recorded, with slots
    uses: int
    status: str  # said, approved, reworded, banned, unapproved, or one of `WITHHOLDING`
    says: str  # the wording in force, or nothing
    twins: tuple[str, ...] = ()  # the other ways that it was written
    cues: tuple[str, ...] = ()  # what it answered, which an approval approves with it
    kin: Kin = Kin()

    @property
    def is_withheld(self) -> bool:
        """Whether it is kept back as private or abusive, and the author has not decided on it."""
        return self.status in WITHHOLDING


def lines_in_logs(folder: Path, progress: Callable[[str], None]) -> list[Learned]:
    """Return every line of a folder's logs, withheld ones too, the most used first."""
    # Listing a built story needs none of what learns.
    from offbook.build.counts import count
    from offbook.build.decisions import read_decisions
    from offbook.build.known_names import known_names
    from offbook.build.learning import censor_for
    from offbook.build.sources import logs_of, read_settings
    from offbook.censor.cues import cue_of
    from offbook.censor.slotting import forms_of, slotting_of
    from offbook.collective.learn import fit_vocabulary
    from offbook.logs.read import read_sessions
    from offbook.moves.learn.language import read_games

    settings = read_settings(folder)
    counts = count(read_sessions(logs_of(folder), settings.columns), progress)
    censor = censor_for(counts, settings, read_decisions(folder), known_names(folder))
    progress("Learning names, values and speech acts")
    vocabulary = fit_vocabulary(counts.sample, censor.privacy)
    language, games = read_games(counts.sample, vocabulary, censor.privacy, settings.kinds)
    as_typed = settings.method != "thread"
    lines, censor = (
        forms_of(games, as_typed),
        censor.knowing(slotting_of(games, language), as_typed),
    )
    uses, terms, typed = Counter[Form](), dict[Form, tuple[str, ...]](), defaultdict(set)
    for form, line in lines:
        if form.template.strip():
            uses[form] += 1
            terms.setdefault(form, line.terms)
            typed[form].add(line_id(line.role, escape(line.text)))
    cues: dict[Form, Counter[tuple[str, str]]] = defaultdict(Counter)
    answered = (cue_of(each.lines, n) for each in games for n, x in enumerate(each.lines) if x)
    as_cue = cache(censor.as_cue)
    for (form, _), cue in zip(lines, answered, strict=True):
        if cue and (text := as_cue(cue.role, cue.text)):
            cues[form][cue.role, text] += 1
    listed = []
    for forms in _alike(censor, (form for form, _ in uses.most_common())):
        kind = kind_of(language.kinds.get(forms[0].role), terms[forms[0]])
        ids = {id_ for form in forms for id_ in typed[form]}
        entry = _listed(censor, forms, kind, sum(uses[form] for form in forms), ids)
        listed.append(_with_cues(entry, sum((cues[form] for form in forms), Counter()), censor))
    return sorted(listed, key=lambda line: -line.uses)


def _alike(censor: Censor, forms: Iterable[Form]) -> Iterable[list[Form]]:
    """Group the twins that fare alike. The one that stands for the rest comes first."""
    groups = defaultdict(list)
    for form in forms:
        ruling = censor.ruling(form)
        if ruling:
            fate = "banned" if ruling.decision.ban else ruling.id
        else:
            fate = censor.objection(form.template)
        groups[censor.twins.family(form), fate].append(form)

    def rank(form: Form) -> tuple[bool, int]:
        return line_id(*form) not in censor.decisions, -len(slots_of(form.template))

    return (sorted(group, key=rank) for group in groups.values())


def _listed(censor: Censor, forms: list[Form], kind: str, uses: int, typed: set[str]) -> Learned:
    role, text = first = forms[0]
    ruling = censor.ruling(first)
    id_ = ruling.id if ruling else line_id(role, text)
    status = ruling.decision.status if ruling else censor.objection(text) or "said"
    # A decision brings out no twin that would be withheld without it.
    twins = (each.template for each in forms[1:])
    shown = (each for each in twins if not ruling or censor.objection(each) not in WITHHOLDING)
    ids = {*(line_id(*form) for form in forms), *(typed - censor.decisions.keys())}
    ids.update(censor.bans_of(first) if status == "banned" else ())
    is_personal = censor.objection(text) == "personal"
    kin = Kin(tuple(sorted(ids - {id_})), censor.marks(first), (), is_personal)
    return Learned(
        id_, role, kind, text, uses, status, censor.wording(role, text), (*shown,), (), kin
    )


def _with_cues(line: Learned, cues: Counter[tuple[str, str]], censor: Censor) -> Learned:
    """A rare cue is shown only beside a line that waits for approval, or once it is approved."""
    is_waiting = line.is_withheld or line.status == "unapproved"
    form = Form(line.role, line.text)
    shown = (
        cue
        for cue, _ in cues.most_common()
        if is_waiting or censor.approves_cue(form, *cue) or censor.allows_cue(*cue)
    )
    found = [*islice(shown, _MOST_CUES)]
    kin = replace(line.kin, cues=tuple(line_id(*cue) for cue in found))
    return replace(line, cues=tuple(text for _, text in found), kin=kin)


def lines_in_story(story: BuiltStory) -> list[Learned]:
    """Return the lines that a built story may say, the most used first. It holds no others."""
    if repertory := story.repertory:
        said = [(t.id, t.role, t.kind, t.text, t.uses) for t in repertory.templates]
    else:
        traces = story.memory.traces
        spoken = Counter(zip(traces.line.tolist(), traces.role.tolist(), strict=True))
        said = [
            (traces.line_ids[line], traces.roles[role], "", traces.lines[line], uses)
            for (line, role), uses in spoken.most_common()
            if line >= 0
        ]
    groups = defaultdict(list)
    for line in said:
        groups[line[1], wording_of(line[3])].append(line)
    listed = []
    for (id_, role, kind, text, uses), *rest in groups.values():
        twins = dict.fromkeys(each[3] for each in rest if each[3] != text)
        uses += sum(each[4] for each in rest)
        listed.append(Learned(id_, role, kind, text, uses, "said", text, (*twins,)))
    return sorted(listed, key=lambda line: -line.uses)


def by_id(lines: Iterable[Learned]) -> dict[str, Learned]:
    """Return the listed line for each id, whichever of its twins has that id."""
    lines = list(lines)
    return {id_: line for line in lines for id_ in line.kin.ids} | {x.id: x for x in lines}


def near(line: Learned, lines: Iterable[Learned]) -> list[Learned]:
    """Return the undecided lines, of any role, that have nearly a line's words; nearest first."""
    found = [
        (likeness, other)
        for other in lines
        if other.id != line.id
        and other.status not in (*Decision.STATUSES, *WITHHOLDING)
        and (likeness := nearness(line.text, other.text))
    ]
    return [other for _, other in sorted(found, key=lambda each: -each[0])]
