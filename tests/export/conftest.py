import csv
from textwrap import dedent

import polib
import pytest

import offbook
from offbook.export import export


class Desk:
    """A story's folder, with an author and a translator at work on it."""

    def __init__(self, folder, form):
        self.folder, self.form = folder, form
        self.path = folder / "locales" / f"fr.{form}"

    def write(self, files):
        for name, text in files.items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(dedent(text), encoding="utf-8")

    def load(self):
        return offbook.load(self.folder)

    def export(self):
        return export(self.load(), self.form, self.path, folder=self.folder)

    def rows(self):
        """Return each row's id, text, translation and status, read with none of Offbook's code."""
        if self.form == "csv":
            return [(r["id"], r["text"], r["translation"], r["status"]) for r in self._table()]
        return [
            (e.msgctxt, e.msgid, e.msgstr, "obsolete" if e.obsolete else "stale" * e.fuzzy)
            for e in polib.pofile(self.path)
        ]

    def translate(self, translator):
        """Fill in, and mark as current, each text for which a function gives something."""
        if self.form == "po":
            for entry in (file := polib.pofile(self.path)):
                if translation := translator(entry.msgid):
                    entry.msgstr, entry.flags = translation, []
            file.save()
            return
        for row in (rows := self._table()):
            if translation := translator(row["text"]):
                row.update(translation=translation, status="")
        with self.path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)

    def findings(self):
        return self.load().built.locales["fr"].findings

    def _table(self):
        with self.path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def sheet(tmp_path):
    return Desk(tmp_path / "story", "csv")


@pytest.fixture
def po(tmp_path):
    return Desk(tmp_path / "story", "po")


@pytest.fixture(params=["sheet", "po"])
def desk(request):
    return request.getfixturevalue(request.param)
