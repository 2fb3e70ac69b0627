"""Building what a story folder's examples teach, beside its written rules."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from offbook.build.cache import remembered, stamp_of
from offbook.build.counts import Counts
from offbook.build.learning import Progress, fit
from offbook.errors import Place, unknown
from offbook.files import read_text
from offbook.hearing.taught.model import Sample, Taught, bearing
from offbook.hearing.teach.examples import EXAMPLES, named_alike, read_examples
from offbook.hearing.teach.template_file import TEMPLATES, split
from offbook.rules.book import RuleBook
from offbook.rules.compiler.network import asserted
from offbook.story.built import BuiltStory
from offbook.story.settings import Settings
from offbook.words.encoder import EncoderFiles, shared_encoder

Compile = Callable[[Mapping[Path, str]], RuleBook]  # the story's rules, with some files replaced


def rules_and_examples(
    folder: Path, compile_: Compile, files: EncoderFiles | None, progress: Progress
) -> tuple[RuleBook, RuleBook, Taught | None]:
    """Return the written rules; the same with the taught acts and beats; and what was taught."""
    if not (folder / EXAMPLES).exists():
        book = compile_({})
        return book, book, None
    from offbook.hearing.teach.learn import learn

    samples = read_examples(folder / EXAMPLES)
    book, learned = written_rules(folder, compile_)
    samples = named_alike(samples, book.acts)

    def afresh() -> Taught:
        return learn(samples, book, shared_encoder(files) if files else None, progress).taught

    taught = kept(folder, samples, book, bool(files), afresh)
    acts = {act.name: 0 for act in taught.acts}
    templates = tuple(
        rule
        for rule in (compile_({}).rules if learned else ())
        if rule.name in learned and all(fact.name in acts for fact in asserted(rule))
    )
    beats = dict.fromkeys([*book.beats, *(beat for each in samples for beat in each.beats)])
    return (
        book,
        replace(book, acts=acts | book.acts, beats=tuple(beats)),
        replace(taught, templates=replace(taught.templates, rules=templates, acts=acts)),
    )


def written_rules(folder: Path, compile_: Compile) -> tuple[RuleBook, set[str]]:
    """Return the rules that the author wrote or changed, and the names of those left as learned."""
    path = folder / TEMPLATES
    own, learned = split(read_text(path)) if path.exists() else ("", set[str]())
    return compile_({path: own}), learned


def kept(
    folder: Path,
    samples: Sequence[Sample],
    book: RuleBook,
    has_encoder: bool,
    afresh: Callable[[], Taught],
) -> Taught:
    """Return what these examples teach, from the cache if it is there."""

    def wrapped() -> BuiltStory:
        return replace(fit(Counts(), Settings(), lambda _: None), taught=afresh())

    story = remembered(
        folder / EXAMPLES, stamp_of(), (samples, bearing(book), has_encoder), wrapped
    )
    return story.taught or afresh()


def check_beats(folder: Path, taught: Taught | None, beats: Collection[str]) -> None:
    """Refuse an example whose beat the story lacks. A story with no beats takes the examples'."""
    for sample in taught.samples if taught and beats else ():
        for beat in sample.beats:
            if beat not in beats:
                raise unknown("beat", beat, beats, Place(str(folder / EXAMPLES), sample.line))
