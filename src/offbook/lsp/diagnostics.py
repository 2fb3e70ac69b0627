"""Offbook's findings, as an editor underlines them."""

from collections.abc import Sequence

from lsprotocol import types

from offbook.errors import Diagnostic, Place
from offbook.lsp.documents import Lines
from offbook.lsp.excerpt import Excerpt
from offbook.lsp.reading.tables import SETTINGS

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def home_of(files: Sequence[str]) -> str:
    """Return the file that shows what is about the whole story."""
    return min(files, key=lambda x: (not x.lower().endswith(".beats"), x != SETTINGS, x))


def shown(found: Diagnostic, lines: Lines | None) -> types.Diagnostic:
    """`lines` are those of its file. Without them it goes at the top of another."""
    message = "\n".join(filter(None, [found.cause, found.repair]))
    span = types.Range(types.Position(0, 0), types.Position(0, 0))
    if found.place and lines:
        span = _range(found.place, lines)
    elif found.place:
        message = f"{found.place}: {message}"
    return types.Diagnostic(
        span, message, _SEVERITIES[found.severity], found.code, source="offbook"
    )


def _range(place: Place, lines: Lines) -> types.Range:
    """Return the place's own columns if they are the line's, or else all of the line's words."""
    number = min(max(place.line, 1), len(lines.lines)) - 1
    line = Excerpt.of(lines.lines[number])
    if place.source != line.text:
        line = line.composed()
    is_exact = place.column and place.source == line.text
    part = (line[place.column - 1 :][: place.width] if is_exact else None) or line.strip()
    return lines.within(number, *(part.span if part else (0, 0)))
