"""An answer of lore as its speaker gives it: in their voice, after any word on its source."""

from msgspec.structs import replace

from offbook.character.decisions import Proposal
from offbook.character.stage import Stage
from offbook.drama.prompter import Cue, Prompter, Setting
from offbook.events import Event
from offbook.facts.store import FactStore
from offbook.lore.talk import Answer
from offbook.lore.testimony import AGAIN, HEARSAY, REMARKS, filled


def testify(
    stage: Stage,
    answer: Answer,
    chance: float,
    facts: FactStore | None = None,
    is_asked: bool = True,
) -> Proposal:
    """`is_asked` is false if the player did not ask for it anew, as in "say that again"."""
    lore, state, who = stage.company.lore, stage.state, answer.speaker
    assert lore
    facts, number = facts or state.facts, lore.number_of(answer)
    cue = recite(stage, lore.claims.voice(number, who), who, facts)
    is_repeat = is_asked and lore.is_repeat(state.talk, answer)
    answer = replace(answer, source=lore.source(facts, answer), is_repeat=is_repeat)
    leads = []
    # A writer who has put a sentence's wordings in sequence has written the second asking.
    is_written = cue and getattr(cue.node, "order", "") == "sequence"
    if is_repeat and not is_written and (lore.has_testimony or AGAIN in lore.voice(who).remarks):
        leads.append(remark(stage, AGAIN, who))
    if answer.source and not cue:
        leads.append(remark(stage, HEARSAY, who, source=stage.book.cast.name(answer.source)))
    line = Event(kind="say", role=who, text=answer.text, line_id=answer.id)
    if cue:
        line, answer = (
            cue.event,
            replace(answer, text=cue.event.text or "", voice=cue.event.line_id or ""),
        )
    return Proposal(line, chance, cue=cue, answer=answer, leads=tuple(leads))


def recite(stage: Stage, voice: str, who: str, facts: FactStore) -> Cue | None:
    """Return a wording from a lore file, unless it would give a secret away."""
    state = stage.state
    if not voice:
        return None
    setting = Setting(state.seed, state.player or "", state.time, stage.nearby())
    cue = Prompter(stage.book, state.progress, facts, setting, []).recite(voice, who)
    objection = stage.company.discretion.objection
    return None if cue and objection(cue.event.text or "", who, facts, state.talk) else cue


def remark(stage: Stage, name: str, who: str, **values: str) -> Proposal:
    """Return one of testimony's stock lines, in someone's own words if they have any."""
    assert stage.company.lore
    wordings = stage.company.lore.voice(who).remarks.get(name) or (REMARKS[name].text,)
    text = filled(wordings[stage.state.turn_seed % len(wordings)], **values)
    return Proposal(Event(kind="say", role=who, text=text, line_id=name))
