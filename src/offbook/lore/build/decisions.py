"""Giving the author the last word: bans, approvals and rewordings from lines.lock."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from offbook.errors import Diagnostic, OffbookError
from offbook.files import find
from offbook.lore.build.english import dictionary_lemmas
from offbook.lore.build.lock import Decision, Entry, Lock, digest
from offbook.lore.build.tokens import Secrets
from offbook.lore.deixis import SLOT
from offbook.lore.model import Line
from offbook.words.stems import content
from offbook.words.tokens import plain_words

DECIDED = "decided"  # the group of entries that say what a line was when it was decided on


def decide(line: Line, decision: Decision, secrets: Secrets) -> Line:
    """Return a line as its author wants it. A rewording takes the tokens of any words it adds."""
    if decision.ban:
        return replace(line, decision="banned")
    if not decision.is_rewording:
        return replace(line, decision="approved") if decision.approve else line
    worded = replace(
        reworded(line, decision),
        about=lemmas_in(decision.question) or line.about,
        decision="reworded",
    )
    full = decision.full if decision.full != line.full else ""
    guarded = secrets.guard(worded, lemmas_in(decision.answer) + lemmas_in(full))
    return replace(guarded, about=line.about)


def reworded(line: Line, decision: Decision) -> Line:
    """Return a line in a decision's words. A new answer is the full one too, if that has none."""
    # An answer that is only repeated beside a new question is not new.
    is_repeated = decision.question and decision.answer == line.answer
    return replace(
        line,
        question=decision.question or line.question,
        answer=decision.answer or line.answer,
        full=decision.full or ("" if is_repeated else decision.answer) or line.full,
    )


def in_force(lock: Lock, texts: Mapping[str, str]) -> dict[str, Decision]:
    """Return the decisions to apply. Only a ban outlasts a change to the line that it was about."""
    decided = {entry.id: entry for entry in lock.entries if entry.group == DECIDED}
    return {
        id_: decision
        for id_, decision in lock.decisions.items()
        if id_ in texts and not _is_stale(decision, decided.get(id_), texts[id_])
    }


def regenerated(lock: Lock, now: Mapping[Entry, Sequence[tuple[str, str]]]) -> Lock:
    """Return a lock whose record has today's wording of each line whose sentence is unchanged.

    A new Offbook, or a name's new kind, may reword a line. It keeps its id and its decision.
    `now` holds each sentence's entry, with the group and the text of each of its lines.
    """
    recorded = {(entry.group, entry.text) for entry in lock.entries}
    current = {line for lines in now.values() for line in lines}
    fresh = {e.id: [x for x in now[e] if x not in recorded] for e in lock.entries if e in now}
    moved: dict[str, tuple[Entry, Entry]] = {}
    for is_same in (_is_same_pair, _is_renamed):  # the surer matches are made first
        for old in lock.entries:
            if old.group in ("", DECIDED) or (old.group, old.text) in current or old.id in moved:
                continue
            lines = fresh.get(old.group.partition("-")[0], [])
            for new in sorted(lines, key=lambda line: line[0] != old.group):
                if is_same(old.text, new[1], new[0] == old.group):
                    moved[old.id] = old, Entry(old.id, *new)
                    lines.remove(new)
                    break

    def today(entry: Entry) -> Entry:
        old, new = moved.get(entry.id, (entry, entry))
        if entry.group == DECIDED:
            return replace(entry, text=entry.text.replace(digest(old.text), digest(new.text)))
        return new

    return replace(lock, entries=[*map(today, lock.entries)]) if moved else lock


def _is_same_pair(one: str, other: str, same_pattern: bool) -> bool:
    """Whether two wordings differ only in grammar, or in that one says more than the other."""
    (asks, tells), (asks_now, tells_now) = _sides(one), _sides(other)
    same_answer = tells == tells_now or (same_pattern and (tells < tells_now or tells_now < tells))
    return same_answer and (asks <= asks_now or asks_now <= asks) and bool(same_pattern or tells)


def _is_renamed(one: str, other: str, same_pattern: bool) -> bool:
    """Whether two wordings differ in what they call something: `the mayor`, then `Mrs Dimmock`."""
    (asks, tells), (asks_now, tells_now) = _sides(one), _sides(other)
    is_alike = 2 * len(asks & asks_now) >= min(len(asks), len(asks_now))
    return same_pattern and (asks == asks_now or (tells == tells_now and is_alike))


def _sides(wording: str) -> list[set[str]]:
    return [_stems(part) for part in wording.partition("? ")[::2]]


def _stems(wording: str) -> set[str]:
    return {word for word in content(plain_words(SLOT.sub(r"\4", wording))) if word != "d"}  # "I'd"


def _stamp(decision: Decision, text: str) -> tuple[str, str]:
    # Locks hold stamps from before a decision could have `full`.
    return digest(repr(decision).replace(", full='')", ")")), digest(text)


def _is_stale(decision: Decision, before: Entry | None, text: str) -> bool:
    """Whether a line has changed, and the decision on it has not."""
    mark, line = _stamp(decision, text)
    then = before.text if before and not decision.ban else ""
    return then.startswith(mark) and not then.endswith(line)


def review(lock: Lock, texts: dict[str, str], file: str) -> tuple[list[Entry], list[Diagnostic]]:
    """Return the entries to keep for the decisions' sake, and warnings of the lost and the stale.

    `texts` holds what each line is now, as generated.
    """
    old = (
        {(entry.id, entry.group == DECIDED): entry for entry in lock.entries}
        if lock.decisions
        else {}
    )
    kept, warnings = [], []
    for id_, decision in lock.decisions.items():
        before = old.get((id_, True))
        if id_ not in texts:
            keys = [(id_.partition("-")[0], False), (id_, False), (id_, True)]
            kept += [old[key] for key in keys if key in old]
            code, cause = (
                "lost-line",
                f"no sentence gives the line {id_} now; your decision is kept",
            )
            repair = "Delete the decision, or move it to the id of the line that took its place."
        else:
            if not before or not _is_stale(decision, before, texts[id_]):
                kept.append(Entry(id_, DECIDED, " ".join(_stamp(decision, texts[id_]))))
                continue
            kept.append(before)
            code = "stale-decision"
            cause = f"the line {id_} has changed, so your decision on it is set aside"
            repair = "Check that it is still right, then change it or its `note`."
        warnings.append(
            Diagnostic(code, cause, repair, find(Path(file), lock.head, id_), "warning")
        )
    return kept, warnings


def check_slots(lock: Lock, roles: Sequence[str], file: str) -> None:
    """Refuse a rewording whose braces are not slots for known roles."""
    for id_, decision in lock.decisions.items():
        text = f"{decision.question} {decision.answer} {decision.full}"
        if {"{", "}"} & set(SLOT.sub("", text)) or any(
            s[1] not in roles for s in SLOT.finditer(text)
        ):
            cause = f"the rewording of {id_} has a slot that cannot be filled"
            repair = (
                f"Write slots like {{{roles[0]}|I am|you are|she is}}, with a role of the cast."
            )
            raise OffbookError("bad-slot", cause, repair, find(Path(file), lock.head, id_))


def lemmas_in(text: str) -> tuple[str, ...]:
    roles = [found[1] for found in SLOT.finditer(text)]
    return (*roles, *(lemma for word in plain_words(text) for lemma in _readings(word)))


def _readings(word: str) -> tuple[str, ...]:
    """Return every lemma that a word might have, so that no form of a secret slips by."""
    word = word.removesuffix("'s")
    known = [lemma for lemmas in dictionary_lemmas(word).values() for lemma in lemmas]
    return (word, word.removesuffix("s"), *known)
