"""The text editor. NiceGUI's own resends its text with each mark, which undoes quick typing."""

from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

import nicegui.elements.codemirror  # noqa: F401 (it puts CodeMirror in the page's import map)
from nicegui import events, ui

from offbook.errors import Diagnostic
from offbook.studio.drafts import LONGEST, Draft


class Editor(ui.element, component="editor.js"):
    """Tells `edited` of each change, with the text of the file that the change was made to."""

    def __init__(
        self, name: str, draft: Draft, edited: Callable[[Draft], object] | None, line: int
    ) -> None:
        """`name` tells the file from any other that the page has had open."""
        super().__init__()
        self.props.update(
            {
                "name": name,
                "text": draft.text,
                "suffix": PurePosixPath(name).suffix.lower(),
                "longest": LONGEST,
            }
        )
        self.props["read-only"] = edited is None
        self.line = self._wanted = line  # of the cursor
        self.is_ready = False
        self.shown, self._edited = draft, edited
        self._bases = {0: draft.base}  # of each copy that the page may be showing
        self._edits = 0
        self._marks: list[tuple[int, str, str]] = []
        self.on("ready", self._begin, [])
        self.on("edited", self._receive)
        self.on("moved", lambda event: setattr(self, "line", event.args), throttle=0.1)

    def show(self, draft: Draft) -> None:
        """Replace the text, unless the author is typing: then `edited` hears of the old one."""
        if draft != self.shown:
            self.shown, copy = draft, max(self._bases) + 1
            self._bases[copy] = draft.base
            self.run_method("offer", draft.text, copy, self._edits)

    def saved(self) -> None:
        """What is typed from now on builds on the saved text, even before the page hears of it."""
        self.shown = Draft(self.shown.text, self.shown.text)
        self._bases = dict.fromkeys(self._bases, self.shown.base)

    def flag(self, found: Iterable[Diagnostic]) -> None:
        marks = [
            (each.place.line, str(each.severity), f"{each.cause}. {each.repair}")
            for each in found
            if each.place and each.place.line
        ]
        if marks != self._marks:
            self._marks = marks
            self.run_method("mark", marks)

    def visit(self, line: int) -> None:
        if line:
            self.run_method("visit", line)

    def _begin(self) -> None:
        self.is_ready = True
        self.visit(self._wanted)

    def _receive(self, event: events.GenericEventArguments) -> None:
        text, copy, self._edits = event.args
        self._bases = {number: base for number, base in self._bases.items() if number >= copy}
        self.shown = Draft(self._bases[copy], text)
        if self._edited:
            self._edited(self.shown)
