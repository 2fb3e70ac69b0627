"""Mistakes in users' input, each with a place, a cause and a repair."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Literal

from msgspec import Struct

_SHOWN = 200  # characters of a line or a name, which in a damaged file can run to millions
_MOST = 50  # mistakes, after which a file is probably not of the kind that it was read as


class Place(Struct, frozen=True):
    """Where a mistake is. Lines and columns count from 1; 0 means unknown."""

    file: str
    line: int = 0
    column: int = 0
    source: str = ""  # the text of the line, drawn with a caret under the column
    width: int = 1

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


class Diagnostic(Struct, frozen=True):
    """One finding about a user's input."""

    code: str
    cause: str
    repair: str = ""
    place: Place | None = None
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        place = self.place
        lines = [f"{f'{place}: ' if place else ''}{self.severity}[{self.code}]: {self.cause}"]
        if place and place.source:
            start = max(place.column - 1 - _SHOWN // 2, 0) if len(place.source) > _SHOWN else 0
            lines.append(place.source[start : start + _SHOWN].replace("\t", " "))
            if place.column:
                lines.append(" " * (place.column - 1 - start) + "^" * min(place.width, _SHOWN // 2))
        if self.repair:
            lines.append(self.repair)
        return "\n  ".join(lines)


class OffbookError(Exception):
    """The one exception that Offbook raises for bad input. `code` is stable; the text is not."""

    def __init__(self, code: str, cause: str, repair: str = "", place: Place | None = None) -> None:
        super().__init__(code, cause, repair, place)
        self.code = code
        self.diagnostic = Diagnostic(code, cause, repair, place)
        self.others: list[Diagnostic] = []  # further mistakes that were found in the same files

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [self.diagnostic, *self.others]

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class Mistakes:
    """Gathers errors, so that a file's are all reported at once."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, OffbookError] = {}

    def add(self, error: OffbookError) -> None:
        self._found.setdefault(error.diagnostic, error)
        if len(self._found) == _MOST:
            self.check()

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Go on after the block, if it raises."""
        try:
            yield
        except OffbookError as error:
            if len(self._found) >= _MOST:
                raise
            self.add(error)

    def check(self) -> None:
        """Raise the first, with the rest as its `others`."""
        files = {each.place.file: None for each in self._found if each.place}

        def order(each: Diagnostic) -> tuple[int, int]:
            return ([*files].index(each.place.file), each.place.line) if each.place else (0, 0)

        if found := sorted(self._found, key=order):
            first = self._found[found[0]]
            first.others = found[1:]
            raise first


def suggest(name: str, known: Iterable[str]) -> str:
    """Return a repair for a name that does not exist: the nearest one, or else the choices."""
    spellings = {choice.casefold(): choice for choice in sorted(known)}
    if close := get_close_matches(name[:_SHOWN].casefold(), spellings, n=1):
        return f'Did you mean "{spellings[close[0]]}"?'
    if not spellings:
        return "There are none."
    choices = list(spellings.values())
    return f"Choose from: {', '.join(choices[:12])}{', …' if len(choices) > 12 else '.'}"


def unknown(what: str, name: str, known: Iterable[str], place: Place | None = None) -> OffbookError:
    """Return the error for a misspelled name, with the code `unknown-<what>`."""
    code = f"unknown-{what.replace(' ', '-')}"
    return OffbookError(code, f'no {what} named "{name[:_SHOWN]}"', suggest(name, known), place)


@contextmanager
def missing_extra(extra: str) -> Iterator[None]:
    """Around the imports of an extra's libraries, turn a missing one into its install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        cause = f"this needs {(error.name or extra).partition('.')[0]}, which is not installed"
        repair = f'In Offbook\'s folder, run: pip install ".[{extra}]"'
        raise OffbookError("missing-extra", cause, repair) from None
