"""What a lore file's author wrote for themselves, and no player is told."""

import re
from collections.abc import Iterator

from offbook.errors import OffbookError, Place

GAP = "\0"  # stands where a note was, so that a sentence can go on past a line that held only one

_WRAPPED = 60  # characters, past which a line with no full stop goes on below
_FRONT_MATTER = re.compile(r"\A\s*(?P<rule>---|\+\+\+)[ \t]*\n.*?\n(?P=rule)[ \t]*$", re.S | re.M)
_GATE = re.compile(
    r"""^[ \t"']*(?:@(?:knows|needs|when)|(?:knows|needs)["']? *[:=])""", re.M | re.I
)
_LEAD = r"[ \t>*_`+-]*+(?:\d{1,3}[.)][ *_]++)?"  # bullets, quotes and emphasis

# Only ever a writer's, in capitals. In any case, these and the labels count before a colon.
_TAGS = r"TODO|TO[ -]DO|FIXME|TBD|TBC|XXX|WIP"
_NOTES = r"(?:(?:author|writer|designer|design|editor|dev|gm|dm)(?:['’]?s)? )?notes?(?: to \w+)?"
_LABELS = (
    rf"(?i:{_TAGS}|fix me|hack|bug|draft|idea|comment|reminder|spoilers?|ooc|n\.?b\.?"
    rf"|{_NOTES})"
)
_LABEL = rf"(?:(?:{_TAGS})\b|{_LABELS}(?: ?\([^()\n]{{0,40}}\))?[*_ ]*+(?::|[-–—]+ ))"
_TASK = r"(?i:todo|fixme)\b"

# Each opener, and what closes it. Word processors make a dash of two hyphens.
_SPANS = {
    r"<!(?:--|[–—])": r"(?:--|[–—])>|\Z",
    r"^[ \t>]*+```++(?![^\n]*`)": r"^[ \t>]*+```++|\Z",
    r"^[ \t>]*+~~~++(?![^\n]*~)": r"^[ \t>]*+~~~++|\Z",
    r"(?<![\w/])/\*": r"\*/",
    r"%%": r"%%",
    r"\{>>": r"<<\}",
    r"\{--": r"--\}",
    r"\{#(?=\s)": r"#\}",
    **{
        rf"(?i:<{tag}(?:\s[^<>]{{0,200}})?>)": rf"(?i:</{tag}\s*>)"
        for tag in ("del", "s", "strike", "script", "style", "aside")
    },
    r"~~++": r"~~++|(?P<unclosed>\n[ \t]*\n)",
}
_CLOSERS = [re.compile(closer, re.M) for closer in _SPANS.values()]
_SHORT = (
    r"(?<![:/])//[^\n]*",  # but not in an address
    r"^[ \t]*+(?:;|%(?!%))[^\n]*",
    r"(?<![^\s*_])~(?=[^\W\d])[^~\n()\[\]]{1,500}+(?<=\S)~(?![\w~])",  # GitHub strikes with one
    r"(?:[^\n\u0335\u0336][\u0335\u0336])++",
    r"!\[[^\[\]\n]{0,500}+\]\([^()\n]{0,500}+\)",  # a picture
    r"\[\^[^\[\]\s]{1,40}+\](?!:)|\^\[[^\[\]]{0,2000}+\]",  # a footnote
    rf"\([*_]*+{_LABEL}(?:[^()]|\([^()]{{0,200}}+\)){{0,2000}}+\)",
    rf"\[\[?[*_]*+{_LABEL}[^\[\]]{{0,2000}}+\]\]?(?!\()",
)
_LONG = (  # these run to the end of the line, and on while the lines continue them
    rf"^{_LEAD}\[[^\[\]\n]{{1,200}}+\]:",  # `[//]: # (words)`, and the text of a footnote
    rf"^{_LEAD}(?:\[[ xX]\] |\[!\w+\]|[@(\[]?(?:{_LABEL}|{_TASK}))",
    rf"(?<=[.!?] )[*_]*+{_LABEL}|(?<![\w#])(?<!# )[*_#@(\[]{{0,3}}(?:(?:TODO|FIXME)\b|{_TASK}:)",
)
_OPENER = re.compile(
    "|".join(
        [
            *(f"(?P<span{number}>{opener})" for number, opener in enumerate(_SPANS)),
            f"(?P<short>{'|'.join(_SHORT)})",
            f"(?P<long>{'|'.join(_LONG)})",
        ]
    ),
    re.M,
)
_HEADING = re.compile(
    rf"^[*_(\[]*(?:(?:{_TAGS})\b|{_TASK}|(?i:to do\W*$|notes? to self))|\b(?:TODO|FIXME)\b"
    rf"|^[*_(\[]*(?i:ideas|reminders|comments|{_NOTES})(?: ?\(.*\))?\W*$"
    r"|(?i:\b(?:do not|don['’]t) (?:ship|publish)\b|\b(?:cut|unused) content\b)"
)
_STRUCTURE = re.compile(r"[ \t>*_`+-]*+(?:@|#|$)")
_ITEM = re.compile(r"[-+*] |\d{1,3}[.)] ")


def without_notes(text: str, file: str) -> str:
    """Return a file's text with `GAP` for each note. Every line keeps its number."""
    kept, done = [], 0
    for start, end, is_block in notes_in(text, file):
        filler = "" if is_block else GAP
        kept += [text[done:start], filler, f"\n{filler}" * text.count("\n", start, end)]
        done = end
    return "".join([*kept, text[done:]])


def is_note_heading(heading: str) -> bool:
    """Whether all under a heading is notes, as under "TODO"."""
    return bool(_HEADING.search(heading))


def notes_in(text: str, file: str) -> Iterator[tuple[int, int, bool]]:
    """Yield each note's start and end, and whether it ends the paragraph before it."""
    end = 0
    if front := _FRONT_MATTER.match(text):
        if gate := _GATE.search(front[0]):
            cause, repair = "a gate in front matter would be ignored", "Move it below: @needs key"
            raise OffbookError("bad-directive", cause, repair, _place(text, gate.start(), file))
        yield 0, (end := front.end()), True
    while opener := _OPENER.search(text, end):
        kind, end = opener.lastgroup or "", opener.end()
        if kind == "long":
            end = _end_of_remark(text, opener)
        elif kind != "short":
            closer = _CLOSERS[int(kind.removeprefix("span"))].search(text, end)
            if not closer or closer.lastgroup:
                cause = f'the note or struck text that begins with "{opener[0]}" is not closed'
                repair = "Close it, or delete the mark."
                raise OffbookError("unclosed", cause, repair, _place(text, opener.start(), file))
            end = closer.end()
        yield opener.start(), end, opener[0].endswith(("```", "~~~"))


def _end_of_remark(text: str, opener: re.Match[str]) -> int:
    """A remark takes in the lines that it wraps onto, and those that it introduces."""
    start = text.rfind("\n", 0, opener.start()) + 1
    at = end = first_end = _end_of_line(text, opener.end())
    margin, last = _margin(text[start:end]), text[opener.end() : end].strip(" *_")
    is_callout = "[!" in opener[0]
    introduces = last.endswith(":") or not (last or is_callout or start < opener.start())
    brackets = last.count("(") - last.count(")")
    while at < len(text):
        line = text[at + 1 : (at := _end_of_line(text, at + 1))]
        if not (words := line.strip()) and introduces and end == first_end:
            continue  # a list may stand a line below its label
        is_apart = at - len(line) > end + 1
        if _STRUCTURE.match(line) or (is_apart and not _ITEM.match(words)):
            break
        is_under = _margin(line) > margin or (is_callout and words[0] == ">")
        is_cut_off = last[-1:].isalnum() and (words[0].islower() or len(last) > _WRAPPED)
        if not (introduces or is_under or is_cut_off or last.endswith(",") or brackets > 0):
            break
        end, last = at, words
        brackets += words.count("(") - words.count(")")
    return end


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def _end_of_line(text: str, at: int) -> int:
    return len(text) if (end := text.find("\n", at)) < 0 else end


def _place(text: str, at: int, file: str) -> Place:
    start = text.rfind("\n", 0, at) + 1
    source = text[start : _end_of_line(text, at)]
    return Place(file, text.count("\n", 0, at) + 1, at - start + 1, source)
