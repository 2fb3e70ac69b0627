"""Which recorded lines may be said: the privacy rule, the bar on abuse, and the author's word."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import ClassVar, NamedTuple

import regex
from msgspec import Struct
from msgspec.structs import replace

from offbook.censor.twins import Fillers, Form, Twins, exact_words, filled_as, wording_of
from offbook.errors import OffbookError, unknown
from offbook.moves.slots import escape, literal_parts, slots_of
from offbook.words.abuse import is_abusive
from offbook.words.privacy import Privacy

WITHHOLDING = ("abuse", "personal", "rare")  # the objections that only an approval lifts
_MOST_MARKS = 6


def line_id(role: str, template: str) -> str:
    """Return a learned line's lasting id, which the same words get from any logs."""
    return blake2b(
        f"{role}: {' '.join(template.casefold().split())}".encode(), digest_size=6
    ).hexdigest()


def mark_of(form: Form) -> str:
    """Return a hash of a line's words, by which a decision knows them without quoting them."""
    return line_id(form.role, f"~{wording_of(form.template)}")


class Decision(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The author's word on one learned line."""

    STATUSES: ClassVar = ("approved", "reworded", "banned")

    approve: bool = False
    ban: bool = False
    say: str = ""  # a new wording, which also approves
    was: str = ""  # the line as recorded, for whoever reads the lock
    twins: tuple[str, ...] = ()  # `mark_of` the line and its twins, in case their slots move
    cues: tuple[str, ...] = ()  # the ids of the lines that it answered, as the author saw them

    @property
    def status(self) -> str:
        return (
            "banned" if self.ban else "reworded" if self.say else "approved" if self.approve else ""
        )

    def upon(self, template: str) -> "Decision":
        """Return the decision for a line, or raise if its rewording cannot be filled."""
        known = slots_of(template)
        for slot in slots_of(self.say):
            if slot not in known:
                raise unknown("slot", slot, known)
        if not self.status:
            raise OffbookError("empty-line", "the new wording is empty", "Ban the line instead.")
        # A banned line may be somebody's secret, so the lock does not repeat it.
        return replace(self, was="" if self.ban else template)


class Kin(Struct, frozen=True):
    """What a decision on a listed line needs to know of its twins."""

    ids: tuple[str, ...] = ()  # of the twins, and of earlier decisions on them
    marks: tuple[str, ...] = ()  # for `Decision.twins`
    cues: tuple[str, ...] = ()  # for `Decision.cues`
    is_personal: bool = False  # so that a rewording does not quote it


class Slotting(NamedTuple):
    """What learning has found out about the slots of recorded lines."""

    cuts: Sequence[tuple[Form, str]]  # each line as typed, with its template if it has one
    fillers: Fillers
    other_cuts: Callable[[], Iterable[tuple[Form, str]]]  # that other logs might have given


class Ruling(NamedTuple):
    """The decision in force on a line, and the id under which the lock has it."""

    id: str
    decision: Decision


class Censor:
    """A ban or a rewording holds for all of a line's twins, and an approval for its very words.

    Without a `slotting`, it knows a decision only by its line's id. Where lines are said
    `as_typed`, only a decision on a template makes twins of all that fills it.
    """

    def __init__(
        self,
        privacy: Privacy,
        decisions: Mapping[str, Decision],
        approved_only: bool = False,
        slotting: Slotting | None = None,
        as_typed: bool = False,
    ) -> None:
        self.privacy, self.approved_only = privacy, approved_only
        self.decisions = {id_: each for id_, each in decisions.items() if each.status}
        self.twins = Twins()
        self._anchors: dict[str, Form] = {}  # the line that each decision is about
        self._members: dict[Form, list[Form]] = defaultdict(list)
        self._decided: dict[Form, list[str]] = defaultdict(list)
        if slotting:
            self._relate(slotting, as_typed)

    def knowing(self, slotting: Slotting, as_typed: bool = False) -> "Censor":
        return Censor(self.privacy, self.decisions, self.approved_only, slotting, as_typed)

    def wording(self, role: str, template: str) -> str:
        """Return what to say for a recorded line, or "" if it may not be said."""
        form = Form(role, template)
        if not (ruling := self.ruling(form)):
            return "" if self.objection(template) else template
        id_, decision = ruling
        if decision.ban:
            return ""
        if id_ == line_id(*form):
            return decision.upon(template).say or template
        decided = self._anchors[id_].template
        return _reworded(decision.say, decided, template) if decision.say else template

    def ruling(self, form: Form) -> Ruling | None:
        """Return a line's own decision, or else a twin's: a ban before any other."""
        if own := self.decisions.get(id_ := line_id(*form)):
            return Ruling(id_, own)
        if not self._decided:
            return None
        words = exact_words(form.template)
        found = []
        for id_ in self._decided.get(self.twins.family(form), ()):
            decision = self.decisions[id_]
            is_same = exact_words(self._anchors[id_].template) == words
            if decision.ban or decision.say or (is_same and not _is_abuse(form.template)):
                found.append((not decision.ban, not is_same, not decision.say, id_))
        return Ruling(best := min(found)[-1], self.decisions[best]) if found else None

    def objection(self, template: str) -> str:
        """Return why a line that the author has not decided on is withheld, or ""."""
        parts = literal_parts(template)
        if not template.strip():
            return "empty"
        if _is_abuse(template):
            return "abuse"
        if self.privacy.is_personal("…".join(parts)):
            return "personal"
        # Around a slot, a part with no words is only punctuation.
        worded = (
            parts if len(parts) == 1 else [part for part in parts if any(map(str.isalnum, part))]
        )
        if not all(map(self.privacy.is_common, worded)):
            return "rare"
        return "unapproved" if self.approved_only else ""

    def allows_cue(self, role: str, text: str) -> bool:
        """Whether a line may be stored as it was typed, which it may if it could be said."""
        return self.wording(role, escape(text)) == escape(text)

    def as_cue(self, role: str, text: str) -> str:
        """Return what an approval would keep of a line that was answered: no personal detail."""
        ruling = self.ruling(Form(role, escape(text)))
        is_barred = self.privacy.is_barred(text) or bool(ruling and ruling.decision.ban)
        kept = "" if is_barred or is_abusive(text) else self.privacy.without_details(text)
        return kept if any(map(str.isalnum, kept)) else ""

    def approves_cue(self, answer: Form, role: str, cue: str) -> bool:
        ruling = self.ruling(answer)
        return bool(ruling and line_id(role, cue) in ruling.decision.cues)

    def marks(self, form: Form) -> tuple[str, ...]:
        """Return the `twins` for a decision on a line."""
        members = self._members.get(self.twins.family(form), [])
        return tuple(dict.fromkeys(map(mark_of, [form, *members[: 4 * _MOST_MARKS]])))[:_MOST_MARKS]

    def bans_of(self, form: Form) -> list[str]:
        """Return the id of every ban that covers a line."""
        decided = self._decided.get(self.twins.family(form), ())
        return [id_ for id_ in decided if self.decisions[id_].ban]

    def _relate(self, slotting: Slotting, as_typed: bool) -> None:
        cuts = [(line, Form(line.role, each or line.template)) for line, each in slotting.cuts]
        forms = dict.fromkeys(form for pair in cuts for form in pair)
        cuts += self._anchor(forms, slotting)
        slotted = {cut for _, cut in cuts if slots_of(cut.template)}
        slotted.update(each for each in self._anchors.values() if slots_of(each.template))
        if as_typed:
            decided = {*map(self.twins.family, self._anchors.values())}
            slotted = {each for each in slotted if self.twins.family(each) in decided}
        # To ban "Hello Jane Quill" is not to ban greeting others by name.
        uncut = (line for line, cut in cuts if line == cut)
        apart = {line for line in uncut if self.privacy.is_personal(line.template)}
        for line, cut in cuts:
            if cut in slotted and line not in apart:
                self.twins.join(line, cut)
        lines = (line for line, _ in slotting.cuts if line not in apart)
        self.twins.join_filled(sorted(slotted), lines, slotting.fillers)
        for form in forms:
            self._members[self.twins.family(form)].append(form)
        for id_, form in sorted(self._anchors.items()):
            self._decided[self.twins.family(form)].append(id_)

    def _anchor(self, forms: Iterable[Form], slotting: Slotting) -> list[tuple[Form, Form]]:
        """Find each decision's line, and return the cuts of those that no longer are templates."""
        if not self.decisions:
            return []
        by_id = {line_id(*form): form for form in forms}
        for role in {form.role for form in forms}:
            quoted = (Form(role, each.was) for each in self.decisions.values() if each.was)
            by_id |= {line_id(*form): form for form in quoted}
        self._anchors = {id_: by_id[id_] for id_ in self.decisions if id_ in by_id}
        # A ban quotes nothing, so its line is sought among all the ways to cut the logs' lines.
        lost, cuts = self.decisions.keys() - self._anchors.keys(), []
        for line, template in slotting.other_cuts() if lost else ():
            if (id_ := line_id(line.role, template)) in lost:
                cuts.append((line, self._anchors.setdefault(id_, Form(line.role, template))))
        by_mark = {mark_of(form): form for form in forms}
        for id_, decision in self.decisions.items():
            for form in filter(None, map(by_mark.get, decision.twins)):
                anchor = self._anchors.setdefault(id_, form)
                if decision.ban or decision.say:
                    self.twins.join(anchor, form)
        return cuts


def _is_abuse(template: str) -> bool:
    # A slot is some word, so the words on its two sides do not meet.
    return is_abusive(" it ".join(literal_parts(template)))


def _reworded(say: str, decided: str, twin: str) -> str:
    """Return the rewording of one line for its twin, or "" if it would be wrong there."""
    for slot, words in filled_as(twin, decided).items():
        # "Enjoy the soup" was written for the soup, and its twin has any {thing} in that place.
        if words[0] != "{":
            pattern = r"\W*".join(map(regex.escape, words.split()))
            say = f"{{{slot}}}".join(regex.split(rf"(?i)(?<![\w{{]){pattern}(?![\w}}])", say))
    if not slots_of(twin) and not slots_of(decided) and exact_words(twin) != exact_words(decided):
        return ""  # each is about its own thing
    return say if {*slots_of(say)} <= {*slots_of(twin)} else ""
