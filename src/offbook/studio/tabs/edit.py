"""Edit: the story's files, with diagnostics as you type and the questions that a sentence gives."""

from difflib import unified_diff
from functools import partial
from itertools import groupby
from pathlib import PurePosixPath

from nicegui import ui

from offbook.authoring.source import HOMES, LOOSE
from offbook.errors import OffbookError, Place
from offbook.files import version
from offbook.studio import widgets as w
from offbook.studio.editor import Editor
from offbook.studio.studio import Studio
from offbook.studio.tabs.findings import diagnostics_of, findings_pane


class EditTab:
    def __init__(self, studio: Studio, query: dict[str, str]) -> None:
        self.studio, self.drafts = studio, studio.drafts
        self.editor: Editor | None = None
        self.synced: object = None
        self.unreadable = ""
        number = query.get("line", "")
        self.line: int = int(number) if number.isdecimal() else 0
        names = self._names()
        if studio.source.built and not names:
            advice = "It holds no source. Open the folder that it was built from, or `offbook new`."
            w.empty("inventory_2", "This is a built story", advice)
            return
        first = next((name for name in names if "/" in name), "".join(names[:1]))
        self.name = next((x for x in (query.get("file"), studio.file) if x and x in names), first)
        if (wanted := query.get("file", self.name)) != self.name:
            self.line = 0
            self._visit(Place(wanted))  # which says why it is not open
        with w.box("split edit"):
            self.looks = [w.following(self._files_state, self._files, "scroll files")]
            with w.box("pane"):
                self.looks += [w.following(self._bar_state, self._bar)]
                self.looks += [w.following(self._opened, self._editor, "editor")]
            with w.box("pane side"):
                findings_pane(studio, self._cursor, self._visit)
        ui.timer(w.TICK, self._sync)

    def _names(self) -> list[str]:
        names = dict.fromkeys([*self.studio.source.names(), *self.drafts.open])
        return sorted(names, key=lambda name: ("/" not in name, name.startswith("tests/"), name))

    def _visit(self, place: Place) -> None:
        if place.file not in self._names():
            ui.notify(f"{place.file} is not one of the files that can be edited here.")
            return
        is_open, self.name, self.line = place.file == self.name, place.file, place.line
        for look in self.looks:
            look()
        if is_open and self.editor:
            self.editor.visit(place.line)

    def _files_state(self) -> object:
        return self.name, [*self.studio.stamps], [*self.drafts.open]

    def _files(self) -> None:
        for folder, names in groupby(self._names(), lambda name: name.rpartition("/")[0]):
            w.text(folder or "story", "heading")
            for name in names:
                with w.pressable("item", partial(self._visit, Place(name))) as item:
                    item.classes("current" if name == self.name else "")
                    w.text(name.rpartition("/")[2], "grow")
                    w.text("●" if name in self.drafts.open else "", "unsaved")
        if self.studio.source.is_open_folder:
            w.button("New file", self._create, "add").classes("more")

    async def _create(self) -> None:
        async def create(name: str) -> None:
            home = HOMES.get(PurePosixPath(name).suffix.lower())
            name = f"{home}/{name}" if home and "/" not in name and name not in LOOSE else name
            self.drafts.create(name)
            self._visit(Place(name))

        advice = "Its ending says where it goes: .beats, .rules, or .md for lore. Or quests.toml."
        await w.ask("New file", advice, "Create", create, name="")

    def _version(self) -> object:
        """Unlike the studio's stamp, it changes when a build rewrites the record in lines.lock."""
        return version(self.studio.source.root / self.name)

    def _bar_state(self) -> object:
        draft = self.drafts.open.get(self.name)
        return self.name, self._version(), draft and draft.base, self.name in self.drafts.reverted

    def _bar(self) -> None:
        name, is_edited = self.name, self.name in self.drafts.open
        with w.box("toolbar"):
            w.text(name, "title")
            if self.studio.source.is_editable and name:
                w.text("Unsaved" if is_edited else "Saved", "muted small")
                ui.space()
                if name in self.drafts.reverted and not is_edited:
                    w.button("Undo revert", self._restore)
                else:
                    w.button("Revert", self._revert).set_enabled(is_edited)
                w.button("Save", self._save, main=True).set_enabled(is_edited)
        with w.reporting():
            if is_edited and self.drafts.is_overtaken(name):
                self._clash()

    def _clash(self) -> None:
        was, now = self.drafts.current(self.name).base, self.drafts.on_disk(self.name)
        changes = list(unified_diff(was.split("\n"), now.split("\n"), n=0, lineterm=""))[2:]
        with w.box("banner"):
            with w.box("bar"):
                w.text("This file was changed elsewhere while you were editing it.", "grow")
                w.button("Merge both", self._merge, main=True)
                w.button("Take the disk's", self._revert)
            w.text("\n".join(line for line in changes if line[:2] != "@@"), "pre")

    def _save(self) -> None:
        with w.reporting():
            is_shown = self.editor and self.editor.shown == self.drafts.open.get(self.name)
            self.drafts.save(self.name)
            if self.editor and is_shown:
                self.editor.saved()
            self._sync()

    def _merge(self) -> None:
        with w.reporting():
            self.drafts.merge(self.name)
            self._sync()

    def _revert(self) -> None:
        self.drafts.revert(self.name)
        self._sync()

    def _restore(self) -> None:
        self.drafts.restore(self.name)
        self._sync()

    def _opened(self) -> object:
        """A file that could not be opened is tried again when it changes."""
        return self.name, self.name == self.unreadable and self.studio.stamps.get(self.name)

    def _editor(self) -> None:
        self.editor, self.studio.file = None, self.name
        if not self.name:
            advice = "Begin with a script, such as story.beats, or with lore, such as mara.md."
            w.empty("edit_note", "There are no files yet", advice, ("New file", self._create))
            return
        try:
            draft = self.drafts.current(self.name)
        except OffbookError as error:
            self.unreadable = self.name
            w.diagnostic(error.diagnostic)
            return
        self.unreadable = ""
        name, is_editable = self.name, self.studio.source.is_editable
        edited = partial(self.drafts.edit, name) if is_editable else None
        self.editor = Editor(f"{self.studio.source.title}/{name}", draft, edited, self.line).on(
            "save", self._save, []
        )

    def _cursor(self) -> tuple[str, int]:
        return self.name, self.editor.line if self.editor else 0

    def _sync(self) -> None:
        """Show what was done to the file elsewhere, or in another page, and mark its mistakes."""
        if not self.editor or not self.editor.is_ready:
            return
        state = self.editor, self._version(), self.drafts.open.get(self.name)
        if state != self.synced:
            self.synced = state
            with w.reporting():
                self.editor.show(self.drafts.current(self.name))
        found = diagnostics_of(self.studio)
        self.editor.flag(each for each in found if each.place and each.place.file == self.name)
