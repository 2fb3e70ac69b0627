"""Playing labelled talks, and marking each reply against its labels."""

import re
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import Literal, NamedTuple

from offbook.authoring.catalogue import Entry, entry_of, reactions_of
from offbook.authoring.screenplay import screenplay
from offbook.authoring.talks import Step, Talk
from offbook.authoring.typed import play_typed
from offbook.drama.progress import Use
from offbook.drama.script import ANYTHING, BUILT_IN, Reaction, Send
from offbook.errors import OffbookError
from offbook.lore.build.lock import digest
from offbook.lore.model import Sentence
from offbook.lore.talk import Answer
from offbook.story.built import BuiltStory
from offbook.story.scene import Scene
from offbook.story.story import Story
from offbook.story.turn import Turn

Verdict = Literal["right", "missed", "passed", "wrong"]  # "passed" is rightly left unanswered

RECORDED = "recorded "  # and a hash: a player's own words would outlast their deletion
_UNTYPED = {*BUILT_IN} - {ANYTHING}
_ALTERNATIVE = re.compile(r'(?:"[^"]*"|“[^”]*”|(?!\s+or\s).)+')


class Played(NamedTuple):
    """What came of one step."""

    shown: tuple[str, ...] = ()
    lore: tuple[tuple[str, ...], ...] = ()  # for each sentence told, the labels that name it
    others: tuple[tuple[str, ...], ...] = ()  # the same for reactions and recorded lines
    signals: tuple[str, ...] = ()
    polarity: str | None = None  # the "yes" or "no" that it opens with
    fault: str = ""  # why it could not be played

    @property
    def labels(self) -> list[str]:
        """The labels by which this reply would be right."""
        return [names[0] for names in (*self.lore, *self.others)] or [*self.signals]


def verdict(step: Step, found: Set[str], polarity: str | None) -> Verdict:
    """`found` are the labels of what the reply gave."""
    groups = [set(group.split("|")) for group in step["right"]]
    is_contrary = polarity and step.get("polarity", polarity) != polarity
    if is_contrary or found - {*step.get("also", ())}.union(*groups):
        return "wrong"
    if not groups:
        return "passed"
    return "right" if all(group & found for group in groups) else "missed"


def labels_in(step: Step) -> list[str]:
    return [
        x for group in (*step.get("right", ()), *step.get("also", ())) for x in group.split("|")
    ]


def mark(step: Step, played: Played) -> Verdict:
    """Mark a labelled step. Where its labels are signals, those stand for the reactions."""
    wanted = set(labels_in(step))
    by_signal = played.signals and any(label.startswith("!") for label in wanted)
    replies = [*played.lore, *([(x,) for x in played.signals] if by_signal else played.others)]
    found = {next((name for name in names if name in wanted), names[0]) for names in replies}
    return verdict(step, found, played.polarity)


def answers_of(built: BuiltStory) -> dict[str, Entry]:
    """Return what each label names. An entry's own name is the label that best outlasts edits."""
    found: dict[str, Entry] = {}
    for reaction in filter(_is_answer, reactions_of(built)):
        if names := [name for name in _names(reaction) if name not in found]:
            found |= dict.fromkeys(names, entry_of(names[0], reaction))
    for each in built.lore.sentences if built.lore else ():
        entry = Entry(each.id, each.text, "", each.place)
        found |= {each.id: entry, _by_line(each): entry}
    signals = (f"!{node.name}" for node in built.script.nodes() if isinstance(node, Send))
    return found | {name: Entry(name, name) for name in signals}


def play_talk(story: Story, talk: Talk) -> list[Played]:
    """Return what came of each step. One that cannot be played ends the talk."""
    played: list[Played] = []
    try:
        scene = story.start(talk.get("role"), talk.get("seed", 1))
        turn = scene.opening
        for step in talk["steps"]:
            if scene.ended:
                raise OffbookError("bad-call", "the scene has ended")
            before = dict(scene.stage.state.progress.uses)
            turn = _play(scene, step, turn)
            played.append(_played(story, scene, turn, before))
    except OffbookError as error:
        played.append(Played(fault=error.diagnostic.cause))
    unreached = Played(fault="an earlier step could not be played")
    return played + [unreached] * (len(talk["steps"]) - len(played))


def _play(scene: Scene, step: Step, last: Turn) -> Turn:
    if "say" in step:
        return scene.say(step["say"], step.get("to"))
    if "choose" in step:
        return scene.choose(step["choose"], step.get("to"))
    return scene.set(*step["set"]) if "set" in step else play_typed(scene, step["do"], last)


def _played(story: Story, scene: Scene, turn: Turn, before: Mapping[str, Use]) -> Played:
    shown = (x for x in screenplay(story, scene.player, turn) if x.kind in ("line", "narration"))
    said = next((row.text or "" for row in turn.events if row.kind == "say"), "")
    opening = re.match(r"(yes|no)[,.!]", said.lower())
    told = (_told(story, reply.answer) for reply in turn.replies if reply.answer)
    return Played(
        tuple(map(str, shown)),
        tuple(told),
        tuple(dict.fromkeys(_others(scene, turn, before))),
        tuple(f"!{signal.name}" for signal in turn.signals),
        opening[1] if opening else None,
    )


def _told(story: Story, answer: Answer) -> tuple[str, ...]:
    assert story.lore
    sentence = story.lore.sentence_of(answer)
    return sentence.id, _by_line(sentence)


def _by_line(sentence: Sentence) -> str:
    return f"{Path(sentence.file).stem}:{sentence.line}"


def _others(scene: Scene, turn: Turn, before: Mapping[str, Use]) -> Iterator[tuple[str, ...]]:
    """A reaction that says nothing leaves no decision, so the script's count of uses is read."""
    stage = scene.stage
    for key, use in stage.state.progress.uses.items():
        node = stage.book.nodes.get(key.partition(" ")[0])
        if use != before.get(key) and isinstance(node, Reaction) and _is_answer(node):
            yield _names(node)
    for decision in turn.why:
        if decision.chance is not None and decision.source and (move := decision.move):
            yield (RECORDED + digest(move.text or str(move)),)


def _is_answer(reaction: Reaction) -> bool:
    """Whether it answers what a line means. A deflection does not, nor does `on resume`."""
    stimuli = {name for each in reaction.triggers for name in each.stimuli}
    return not reaction.fallback and bool(reaction.text or stimuli - _UNTYPED)


def _names(reaction: Reaction) -> tuple[str, ...]:
    """`on Thank or "ta"` has the labels `on Thank` and `on "ta"`, so adding to it changes none."""
    if reaction.text:
        return (f"* {_plain(str(reaction.text))}",)
    parts = _ALTERNATIVE.findall(reaction.heading.removeprefix("on "))
    return tuple(f"on {_plain(part).removeprefix('or ')}" for part in parts)


def _plain(text: str) -> str:
    return " ".join(text.replace("|", " ").split())  # in a label, | means "or"
