"""`teach` and `misses`: from sample lines to a story, and from recorded play back to samples."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from offbook.authoring.mirror import forget_mirror
from offbook.authoring.script_examples import (
    Headings,
    as_example,
    heads_a_reaction,
    with_examples,
    without_examples,
)
from offbook.authoring.sheets import change_rows
from offbook.authoring.source import Source
from offbook.build import cache
from offbook.build.learning import Progress
from offbook.build.sources import rules_compiler, settings_with_cast
from offbook.build.taught import kept, written_rules
from offbook.errors import OffbookError, Place, unknown
from offbook.events import Event, Session
from offbook.files import read_text, write_files
from offbook.hearing.hearer import FORMAL_ACTS
from offbook.hearing.taught.model import Sample
from offbook.hearing.teach.examples import (
    EXAMPLES,
    add_examples,
    examples_table,
    named_alike,
    read_examples,
)
from offbook.hearing.teach.learn import learn
from offbook.hearing.teach.misses import Miss, group_misses
from offbook.hearing.teach.report import Report
from offbook.hearing.teach.template_file import TEMPLATES, rewritten
from offbook.loading import quietly
from offbook.locks import locking
from offbook.logs.folders import Paths
from offbook.logs.formats import unpacked_bytes
from offbook.logs.read import read_sessions
from offbook.lore.ask.reply import QUOTED
from offbook.lore.build.lock import digest
from offbook.rules.state import State
from offbook.story.story import Story
from offbook.words.encoder import shared_encoder
from offbook.words.hub import encoder_for
from offbook.words.tokens import plain_words

ACCEPTED = "accepted.txt"  # a hash of each example that came from a player

_NEARLY = -3.5  # log odds
_SETTING = re.compile(r"""(?m)^([ \t]*["']?encoder["']?[ \t]*=[ \t]*)(?:true|false)""")


@locking(may_be_new=True)
def teach(
    examples: str | Path,
    folder: str | Path,
    *,
    encoder: bool | None = None,
    progress: Progress = quietly,
) -> Report:
    """Make a story's folder understand lines like those of a `text,act` table, and report how well.

    The folder gets the examples, templates learned from them, and any `encoder` setting. Nothing
    is written until all has been learned, and no edit of the author's is lost.
    """
    examples, folder = Path(examples), Path(folder)
    if folder.exists() and not folder.is_dir():
        repair = "Name a story's folder, or a new one."
        raise OffbookError("not-a-story", "this is not a folder", repair, Place(str(folder)))
    samples, own = read_examples(examples), folder / EXAMPLES
    if own.exists() and not own.samefile(examples):
        _check_nothing_is_lost(own, samples)
    settings = settings_with_cast(folder)
    files = encoder_for(settings.encoder if encoder is None else encoder)
    book, _ = written_rules(folder, rules_compiler(folder, settings))
    samples = named_alike(samples, book.acts)
    course = learn(samples, book, shared_encoder(files) if files else None, progress)

    templates, toml = folder / TEMPLATES, folder / "offbook.toml"
    written = {templates: rewritten(_text(templates), course.offers).encode()}
    if not (own.exists() and own.samefile(examples)):
        written[own] = unpacked_bytes(examples)
    if encoder is not None and encoder != settings.encoder:
        text, value = _text(toml), str(encoder).lower()
        changed, found = _SETTING.subn(rf"\g<1>{value}", text, 1)
        written[toml] = (changed if found else f"encoder = {value}\n{text}").encode()
    write_files(written)
    kept(folder, samples, book, bool(files), lambda: course.taught)
    return course.report


def misses(
    story: Story,
    logs: Paths,
    role: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> list[Miss]:
    """Return what players typed that nothing understands, in groups, the commonest first.

    `role` is whose lines to read: by default the player's, in sessions that have that role.
    """
    return misses_in(
        story, read_sessions(logs, {**story.settings.columns, **(columns or {})}), role
    )


def misses_in(story: Story, sessions: Iterable[Session], role: str | None = None) -> list[Miss]:
    verdicts: dict[str, bool] = {}
    missed, roles, headings = [], set(), Headings(story)
    for session in sessions:
        said = [event for event in session.events if event.kind == "say"]
        present = {event.role or "" for event in said}
        roles |= present
        wanted = {role.casefold()} if role else present & {story.default_role} or present
        for text in _unanswered(story, said, wanted):
            if text not in verdicts:
                verdicts[text] = _is_understood(story, headings, text)
            missed += [] if verdicts[text] else [text]
    if role and role.casefold() not in roles:
        raise unknown("role", role, roles)
    return [
        _placed(each, headings)
        for each in group_misses(missed, story.hearer.listener, story.encoder)
    ]


def _placed(miss: Miss, headings: Headings) -> Miss:
    """Suggest the reaction that a group nearly set off, in place of a new act."""
    name, odds = max(map(headings.nearest, miss.lines), key=lambda each: each[1])
    return replace(miss, act=name, is_new=False) if miss.is_new and odds > _NEARLY else miss


@locking()
def accept_misses(folder: Path, misses: Sequence[Miss], chosen: Mapping[str, str | None]) -> int:
    """Add groups' lines to a folder's examples, and return how many were new.

    `chosen` gives each group's act: None for the suggested one, and "" for off topic. One that is
    in quotes is an example or a choice in the script, and the lines go under that.
    """
    if not folder.is_dir():
        cause = "examples can be added only to a story's folder"
        raise OffbookError("not-a-story", cause, "Name the folder.", Place(str(folder)))
    groups = {miss.id: miss for miss in misses}
    samples = []
    for id_, act in chosen.items():
        if id_ not in groups:
            raise unknown("group", id_, groups)
        samples += [Sample(x, groups[id_].act if act is None else act) for x in groups[id_].lines]
    heads = {act for act in {each.act for each in samples} if heads_a_reaction(folder, act)}
    placed = [(each.act, each.text) for each in samples if each.act in heads]
    samples = [each for each in samples if each.act not in heads]
    scripts = with_examples(folder, placed)
    if samples and not (folder / EXAMPLES).exists() and not any(each.act for each in samples):
        cause = "the story has no examples yet, so nothing can be off topic"
        raise OffbookError("no-examples", cause, "Accept a group with an act first.")
    own = _examples(folder)
    taken = {_mark(sample.text) for sample in samples} - {_mark(text) for text in own.values()}
    taken |= {_mark(as_example(text)) for _, text in placed}
    if taken:
        marks = sorted(taken.union(_text(folder / ACCEPTED).split()))
        write_files({folder / ACCEPTED: "".join(f"{mark}\n" for mark in marks).encode()})
    added = sum(text.count("\n") - read_text(path).count("\n") for path, text in scripts.items())
    write_files({path: text.encode() for path, text in scripts.items()})
    return added + (add_examples(folder / EXAMPLES, samples) if samples else 0)


def withdraw_examples(folder: Path, typed: Iterable[str], by_others: Iterable[str]) -> None:
    """Remove the accepted examples that are among some lines, unless others typed them too."""
    marks = {_mark(x) for text in typed for x in (text, as_example(text))}.intersection(
        _text(folder / ACCEPTED).split()
    )
    if marks and (marks := marks - set(map(_mark, by_others))):
        without_examples(folder, lambda text: _mark(text) in marks)
        own, path = _examples(folder), folder / EXAMPLES
        if gone := {line for line, text in own.items() if _mark(text) in marks}:
            change_rows(examples_table(path), gone)
            if not any(examples_table(path).column("act")):
                path.unlink()  # no story opens with examples of no act
        cache.forget(path)
        forget_mirror(Source.of(folder))


def _examples(folder: Path) -> dict[int, str]:
    path = folder / EXAMPLES
    table = examples_table(path) if path.exists() else ()
    return {line: row["text"] for line, row in table}


def _mark(text: str) -> str:
    return digest(" ".join(plain_words(text)), 16)


def _text(path: Path) -> str:
    return read_text(path) if path.exists() else ""


def _check_nothing_is_lost(own: Path, samples: Sequence[Sample]) -> None:
    new = {(each.text, each.act, each.beats) for each in samples}
    for old in read_examples(own):
        if (old.text, old.act, old.beats) not in new:
            cause = f'the story has an example that the new file lacks: "{old.text}"'
            repair = f"Edit {own} and teach from that, or delete it to start again."
            raise OffbookError("would-overwrite", cause, repair, Place(str(own), old.line))


def _unanswered(story: Story, said: Sequence[Event], roles: set[str]) -> Iterator[str]:
    """Yield what people typed, less what they chose from a menu or lore answered at the time."""
    lore = story.built.lore
    told = {x.id for x in lore.lines} | {x.id for x in lore.sentences} if lore else set()
    for event, reply in zip(said, [*said[1:], None], strict=False):
        answered = reply and reply.generated and (reply.line_id or "").removesuffix(QUOTED) in told
        typed = event.role in roles and not (event.generated or event.line_id)
        if typed and not answered and plain_words(event.text or ""):
            yield event.text or ""


def _is_understood(story: Story, headings: Headings, text: str) -> bool:
    with suppress(OffbookError):  # a line that is refused would be no use as an example
        for beat in (None, *story.built.rules.beats):
            heard = story.hearer.understand(text, State(beat))
            if any(act.act not in FORMAL_ACTS for act in heard.acts):
                return True
        if headings.nearest(text)[1] > 0 or headings.is_choice(text) or headings.is_dealing(text):
            return True
        if (listener := story.hearer.listener) and listener.example_act(text) == "":
            return True
        return bool(story.lore and story.ask(text).answer)
    return True
