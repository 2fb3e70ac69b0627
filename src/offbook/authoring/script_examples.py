"""A script's examples and choices, as what missed lines are compared with and added to."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from offbook.build.sources import beats_of
from offbook.character.blackboard import SceneState
from offbook.drama.compiler.reader import Row, every_row, read_rows
from offbook.drama.examples import example, filled
from offbook.drama.script import DEALINGS, INTRODUCE, OFFER_AMOUNT, Pause, Reaction, is_example
from offbook.errors import Mistakes, unknown
from offbook.files import write_files
from offbook.hearing.choices import meant_choice
from offbook.hearing.hearer import Earshot
from offbook.hearing.likeness import Cue, main_part, odds_of
from offbook.hearing.parts import whole_of
from offbook.hearing.sites import Counter
from offbook.story.story import Story
from offbook.syntax.introductions import name_given

_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”')
_UNSAFE = re.compile(r"[^\w ,.?!'’$£€%&-]+")  # so that a player's words stay words in a script


class Headings:
    """All of a story's examples and choices, wherever in its script they stand."""

    def __init__(self, story: Story) -> None:
        self._hearer = story.hearer
        stage = story.stage(SceneState(0, story.default_role))
        self._company = stage.company
        self._names: list[str] = []
        self._cues: list[list[Cue]] = []
        for reaction in (x for x in stage.book.nodes.values() if isinstance(x, Reaction)):
            names = [example(str(reaction.text))] if reaction.text else []
            names = [x for x in (*names, *reaction.examples) if "{" not in x]
            answer = stage.book.first_words(reaction)
            self._names += names[:1]
            self._cues += [[stage.company.cues.cue(filled(x, {}), answer) for x in names]] * bool(
                names
            )

        pauses = (x for x in stage.book.nodes.values() if isinstance(x, Pause))
        menus = ([str(each.text) for each in x.reactions if each.text] for x in pauses)
        self._menus = [[[stage.company.cues.cue(text)] for text in menu] for menu in menus if menu]

    def is_choice(self, text: str) -> bool:
        line = whole_of(self._hearer.parse(text), self._hearer.encoder)
        return any(meant_choice(line, menu)[0] is not None for menu in self._menus)

    def nearest(self, text: str) -> tuple[str, float]:
        """Return the first example of the likeliest reaction, and its log odds."""
        parts = self._hearer.hear(text, Earshot()).parts if self._names else ()
        found = odds_of(main_part(parts), self._cues) if parts else []
        number, _, odds = max(found, key=lambda each: each[2], default=(0, None, float("-inf")))
        return self._names[number] if found else "", odds

    def is_dealing(self, text: str) -> bool:
        """Whether a line does something with a thing, or gives a name, that the script heeds."""
        if not self._company.unruled:
            return False
        heard = self._hearer.hear(text, Earshot(counter=Counter()))
        acts = [DEALINGS.get(each.stance) for each in heard.mentions]
        acts += [OFFER_AMOUNT] * bool(heard.dealt and heard.dealt.offer)
        acts += [INTRODUCE] * bool(name_given(heard.parse, False))
        return any(act in self._company.unruled for act in acts)


def heads_a_reaction(folder: Path, name: str) -> bool:
    """Whether a name is an example or a choice. A shell may have taken its quotes off."""
    written = (each for row in _rows(beats_of(folder)) for each in _examples_of(row))
    return is_example(name) or (not name.isidentifier() and example(name) in written)


def as_example(line: str) -> str:
    return " ".join(_UNSAFE.sub(" ", line).split())


def with_examples(folder: Path, lines: Sequence[tuple[str, str]]) -> dict[Path, str]:
    """Return the files that change if each line is put under the reaction with its example."""
    files = beats_of(folder)
    headings: dict[str, Row] = {}
    for row in _rows(files):
        headings = dict.fromkeys(_examples_of(row), row) | headings
    added: dict[tuple[str, int], str] = {}
    for name, line in lines:
        if not (row_ := headings.get(example(name.strip('"“”')))):
            raise unknown("example", name.strip('"'), [each[1:-1] for each in headings])
        place, text = (row_.more or [row_])[-1].place, as_example(line)
        if example(text) not in headings:
            headings[example(text)] = row_
            margin = row_.place.source[: row_.place.column - 1]
            key = place.file, place.line
            added[key] = f'{added.get(key, "")}\n{margin}    or "{text}"'
    return _edited(folder, files, added, lambda line, more: line + more)


def without_examples(folder: Path, is_gone: Callable[[str], bool]) -> None:
    """Remove each `or "…"` line whose words are gone."""
    files = beats_of(folder)
    more = (each for row in _rows(files) for each in row.more)
    gone = {(x.place.file, x.place.line): "" for x in more if is_gone(x.text[2:].strip(' "“”'))}
    write_files(
        {path: x.encode() for path, x in _edited(folder, files, gone, lambda *_: None).items()}
    )


def _edited(
    folder: Path,
    files: dict[str, str],
    changes: dict[tuple[str, int], str],
    change: Callable[[str, str], str | None],
) -> dict[Path, str]:
    edited = {}
    for file in {file for file, _ in changes}:
        lines = [
            change(line, changes[file, number]) if (file, number) in changes else line
            for number, line in enumerate(files[file].split("\n"), 1)
        ]
        ending = "\r\n" if b"\r\n" in (folder / file).read_bytes() else "\n"
        edited[folder / file] = "\n".join(x for x in lines if x is not None).replace("\n", ending)
    return edited


def _rows(files: dict[str, str]) -> Iterator[Row]:
    for file, text in files.items():
        yield from every_row(read_rows(file, text, Mistakes()))


def _examples_of(row: Row) -> list[str]:
    if not row.text.startswith(("on ", "*")):
        return []
    choice = [row.text[1:]] if row.text[0] == "*" else []
    quoting = [row.options.get("on", "") if choice else row.text, *(x.text for x in row.more)]
    quoted = (a or b for text in quoting for a, b in _QUOTED.findall(text))
    return [*map(example, [*choice, *quoted])]
