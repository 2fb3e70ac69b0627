"""Lore files to sections and sentences, with the author's marks taken out of the text."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from msgspec import Struct
from msgspec.structs import replace

from offbook.errors import OffbookError, Place
from offbook.lore.build.directives import (
    OF_SENTENCES,
    WORDED,
    Directive,
    between_topics,
    directive_in,
    knows_again,
)
from offbook.lore.build.notes import GAP, is_note_heading, without_notes
from offbook.lore.build.statements import Margin, Statement, joined, untagged
from offbook.words.stems import content
from offbook.words.tokens import plain_words

MAX_CHARACTERS = 5_000_000
MAX_SENTENCE = 2000
MAX_DIRECTIVES = 100  # on one section, with those that it takes from above

_PLAIN = str.maketrans("“”„‘’{}|", '"""\'\'()/')
_SPACES = dict.fromkeys([*range(10), *range(11, 32), 0x7F, 0xA0, 0x200B, 0xFEFF], " ")
ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")  # as word processors write Markdown: `\!`
# In a line for the script's compiler, a backslash is left for that to read.
_WORDED = rf"^[ \t*+-]*@(?:{'|'.join(WORDED)})\b.*(?:\n[ \t]*\|.*)*"
_UNLESS_WORDED = re.compile(rf"(?im)({_WORDED})|{ESCAPED.pattern}")
_ENDLESS = re.compile(rf"(?<!\S)\S{{{MAX_SENTENCE + 1}}}")
_NOTE = re.compile(rf"(?<! ) *+{GAP}[ {GAP}]*+(?P<stop>[.,;:!?]?)")
HEADING = re.compile(r"(#{1,6})(?:\s+(.*))?")
_HASHED = re.compile(r"#+[^\W\d]")  # a comment or a tag, with no space to make it a heading
_TITLE = re.compile(r"[*_]*[^\W\d_].{0,48}(?<![.!\"'”’)\]])")
_UNDERLINE = re.compile(r" *(?:={3,}|-{3,}) *")
_EMPHASIS = re.compile(r"\*+|`|(?<!\w)_+|(?<!_)_++(?!\w)")
BULLET = re.compile(r"(?:[-+*>–—]|\d{1,3}[.)])\s+|[•◦▪▫‣⁃∙·●○■□➢➤►\uf0a7\uf0b7]\s*")
LINK = re.compile(r"\[([^\[\]]*)\]\(([^()]*)\)")
LABEL = re.compile(r"\s*(?:([#~@][^\W\d]\w*)(?![^\s,])|(=[^#~@]+)),?")
_STOP = re.compile(r"""(?<![.!?])[.!?]++(?: ?["')](?=\s))?\s+(?=["'(\[]*\s?[^\W\da-z])""")
_ABBREVIATION = re.compile(
    r"\b(?:[A-Z]|Mrs?|Ms|Dr|St|Prof|Capt|Gen|Sgt|Lt|Col|Rev|Sen|Gov|Mt|Jr|Sr|vs|e\.g|i\.e) ?$"
)
_SPEECH_MARK = re.compile(
    r"""(?P<either>")|(?P<opens>(?<![\w.,!?;])'(?=[^\W\d])(?!(?:[Tt]is|[Tt]was|em|s|d|m|ll|re|ve)\b))"""
    r"""|(?<=[.,!?;-])'(?!\w)|(?<=[^\Ws])'(?![\w])"""
)


class Mark(Struct, frozen=True, array_like=True):
    """A label on a stretch of a sentence: `#token`, `~token`, `@role` or `=some words`."""

    start: int
    end: int
    label: str


class Passage(Struct, frozen=True, array_like=True):
    """All that decides how one sentence is read, apart from the sentences before it."""

    text: str
    marks: tuple[Mark, ...] = ()
    quoted: bool = False  # it begins inside someone's speech
    opens: bool = True  # it begins a paragraph
    alone: bool = True  # it has a line to itself, like a note and unlike running prose
    names: tuple[Mark, ...] = ()  # each labelled with its kind, if that is known
    topic: "Passage | None" = None  # its heading, if that may name something


@dataclass
class Section:
    """What stands under one heading. It takes the directives of the headings above it."""

    heading: str
    level: int
    directives: list[Directive]
    is_notes: bool = False
    passages: list[tuple[int, Passage]] = field(default_factory=list)  # with their lines
    margin: Margin = field(default_factory=Margin)  # it has a statement for each passage

    def add(self, lines: list[tuple[int, str]], file: str, is_lie: bool = False) -> None:
        found = [*_passages(lines, file)]
        self.passages += [(line, passage) for line, passage, _ in found]
        if tags := [own for *_, own in found]:
            (self.margin.add_lie if is_lie else self.margin.add)(tags)


def sections(text: str, file: str) -> list[Section]:
    """Split a Markdown file. The first section is whatever comes before any heading."""
    found = [Section("", 0, [])]
    above = found[:]  # the headings that are still open
    paragraph: list[tuple[int, str]] = []
    knows_at = -1  # how many sentences stood above this section's own @knows
    loose: Directive | None = None  # a gate with no sentence under it yet
    previous, is_attached = "", False
    for place, line, level in joined(_lines(text, file)):
        bullet = None if level else BULLET.match(line)
        words = line[bullet.end() if bullet else 0 :]
        directive = directive_in(f"# {words}" if level else words, place)
        prose = not (level or directive or _HASHED.match(line)) and any(map(str.isalnum, line))
        section = found[-1]
        if paragraph and (not prose or (bullet and line[0] != ">")):
            section.add(paragraph, file)
            paragraph = []
        if level:
            if loose and level <= section.level:
                raise between_topics(loose)
            above = [each for each in above if each.level < level]
            is_notes = above[-1].is_notes or is_note_heading(line)
            section.margin.close()
            margin = above[-1].margin.below()
            found.append(Section(line, level, [*above[-1].directives], is_notes, margin=margin))
            above.append(found[-1])
            knows_at, loose = -1, None
        elif directive and directive[0] in OF_SENTENCES:
            if directive[0] == "lie" and not section.is_notes:
                section.add([(place.line, _clean(directive[1]))], file, is_lie=True)
            elif not section.is_notes:
                section.margin.note(directive)
        elif directive:
            if directive[0] == "knows":
                if 0 <= knows_at < len(section.passages):
                    raise knows_again(directive)
                knows_at = len(section.passages)
            if directive[0] != "then" and not loose:
                loose, is_attached = directive, bool(previous)
            section.directives.append(directive)
            if len(section.directives) > MAX_DIRECTIVES:
                cause = f"over {MAX_DIRECTIVES} directives hold here"
                raise OffbookError("too-long", cause, "Add headings.", place)
        elif prose:
            paragraph += [] if section.is_notes else [(place.line, _clean(words))]
            loose = None
        elif loose and is_attached:  # it touches what is above it, and a gap follows
            loose = None
        previous = line
    found[-1].margin.close()
    for section in found:
        # Amid running prose, a sentence with a line to itself is no separate note.
        if 2 * sum(passage.alone for _, passage in section.passages) < len(section.passages):
            section.passages = [(n, replace(p, alone=False)) for n, p in section.passages]
    return found


def hides_heading(section: Section, statement: Statement) -> bool:
    """Whether a sentence is a lie whose heading has a word that it lacks, and its truth has."""
    if not statement.lie:
        return False
    pairs = [*zip(section.margin.statements, section.passages, strict=True)]
    told = " ".join(passage.text for x, (_, passage) in pairs if x.lie is statement.lie)
    hidden = " ".join(passage.text for x, (_, passage) in pairs if statement.lie in x.behind)
    heading, lie, truth = ({*content(plain_words(x))} for x in (section.heading, told, hidden))
    return bool(heading & truth - lie)


def topic_id(stem: str, heading: str) -> str:
    """`## The old well` in mara.md is `mara_the_old_well`: a name that conditions can hold."""
    return "_".join(re.findall(r"[^\W_]+", f"{stem} {heading}".lower().replace("'", "")))


def _lines(text: str, file: str) -> Iterator[tuple[Place, str, int]]:
    """Yield each line that is more than a note, with its level if it is a heading, and a blank."""
    if len(text) > MAX_CHARACTERS:
        cause = f"the file is over {MAX_CHARACTERS:,} characters long"
        raise OffbookError("too-long", cause, "Split it into several files.", Place(file))
    written = text.split("\n")
    text = _UNLESS_WORDED.sub(lambda found: found[1] or found[2], text)
    text = without_notes(text.translate(_SPACES), file)
    if endless := _ENDLESS.search(text):  # before normalising, which such a word can stall
        raise _too_long(Place(file, text.count("\n", 0, endless.start()) + 1))
    lines, under_words = unicodedata.normalize("NFC", text).split("\n"), False
    for at, (raw, below) in enumerate(pairwise([*lines, ""])):
        place, line = Place(file, at + 1, source=written[at]), _NOTE.sub(_closed_up, raw).strip()
        if heading := HEADING.fullmatch(line):
            yield place, heading[2] or "", len(heading[1])
        elif _UNDERLINE.fullmatch(below) and _TITLE.fullmatch(line) and not under_words:
            # Below any `#` heading, so that it never ends a gate that was given under one.
            yield place, line, 7 if "=" in below else 8
        elif line or GAP not in raw:
            yield place, line, 0
        under_words = not heading and any(map(str.isalnum, line))
    yield Place(file), "", 0


def _closed_up(note: re.Match[str]) -> str:
    return " " if " " in note[0] and not note["stop"] else note["stop"]


def speech_marks(text: str, quoted: bool) -> list[int]:
    """Return where speech opens and closes by turns; -1 first if it is open at the start."""
    marks = [-1] * quoted
    for mark in _SPEECH_MARK.finditer(text):
        # A single quotation mark counts only if it faces the right way.
        if mark["either"] or bool(mark["opens"]) != bool(len(marks) % 2):
            marks.append(mark.start())
    return marks


def _clean(line: str) -> str:
    line = line.translate(_PLAIN).replace("``", '"').replace("''", '"')
    return " ".join(_EMPHASIS.sub("", line).split())


def _passages(
    tagged: list[tuple[int, str]], file: str
) -> Iterator[tuple[int, Passage, tuple[str, ...]]]:
    """Yield each sentence of a paragraph, with its line and its tags."""
    bare = [untagged(line) for _, line in tagged]
    lines = [(number, line) for (number, _), (line, _) in zip(tagged, bare, strict=True)]
    marked = " ".join(line for _, line in lines)
    starts = [0, *accumulate(len(line) + 1 for _, line in lines)]
    tags = [(start + at, own) for start, x in zip(starts, bare, strict=False) for at, own in x[1]]
    cuts = {
        stop.end()
        for stop in _STOP.finditer(marked)
        if not _ABBREVIATION.search(marked[max(stop.start() - 6, 0) : stop.start()])
    }
    # A short line with no full stop is a note by itself, not wrapped prose.
    cuts |= {
        start
        for (_, line), start in zip(lines[:-1], starts[1:], strict=False)
        if len(line) < 50 and line[-1:].isalnum() and marked[start : start + 1].isupper()
    }
    edges = [0, *sorted(cuts), len(marked)]
    quoted, line_starts = False, {*starts, len(marked)}
    for start, end in pairwise(edges):
        number = lines[bisect_right(starts, start) - 1][0]
        text, marks = _unmark(marked[start:end].strip(), file, number)
        alone = not cuts or {start, end} <= line_starts
        if text.strip():
            own = tuple(tag for at, run in tags if start <= at < end for tag in run)
            yield number, Passage(text, marks, quoted, opens=start == 0, alone=alone), own
        quoted = len(speech_marks(text, quoted)) % 2 == 1


def _unmark(marked: str, file: str, line: int) -> tuple[str, tuple[Mark, ...]]:
    if len(marked) > MAX_SENTENCE:
        raise _too_long(Place(file, line))
    if "]" not in marked and "(#" not in marked:
        return marked, ()
    place = Place(file, line, source=marked)
    text, marks, done = "", [], 0
    for link in LINK.finditer(marked):
        text += marked[done : link.start()]
        marks += [Mark(len(text), len(text) + len(link[1]), x) for x in _labels(link, place)]
        text, done = text + link[1], link.end()
    text += marked[done:]
    if re.search(r"\] ?\([#~@=]|\([#~][^\W\d]\w*\)", text):
        raise _bad_mark("a mark is unclosed, nested, or runs past the end of a sentence", place)
    ends = [mark.label for mark in marks if mark.label[0] == "~"]
    if odd := next((label for label in ends if ends.count(label) != 2), None):
        raise _bad_mark(f"{odd} must mark exactly two stretches of its sentence", place)
    return text, tuple(marks)


def _labels(link: re.Match[str], place: Place) -> list[str]:
    target = link[2].strip()
    if not target.startswith(tuple("#~@=")):
        if re.fullmatch(r"\w+", target):
            raise _bad_mark(f'"{target}" needs a # if it is a token, or an @ if a role', place)
        return []  # an ordinary link
    if LABEL.sub("", target) or not link[1].strip():
        raise _bad_mark(f"cannot read the mark {link[0]}", place)
    return [(name or words).strip() for name, words in LABEL.findall(target)]


def _too_long(place: Place) -> OffbookError:
    cause = f"a sentence is over {MAX_SENTENCE} characters long"
    return OffbookError("too-long", cause, "Split it with full stops.", place)


def _bad_mark(cause: str, place: Place) -> OffbookError:
    repair = "Write marks like: [She](@mara) [ate](~meal) [a red berry](#berry ~meal)."
    return OffbookError("bad-mark", cause, repair, place)
