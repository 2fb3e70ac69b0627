"""A dialog in which the author picks from a story's reactions, acts or sentences."""

from collections.abc import Collection, Sequence
from functools import partial

from nicegui import context, ui

from offbook.authoring.catalogue import Entry
from offbook.studio import widgets as w


async def pick(
    title: str, advice: str, entries: Sequence[Entry], ticked: Collection[str] | None = None
) -> list[str] | None:
    """Return the names that the author picks, or None if they cancel.

    Given those that are `ticked` at first, they can pick any number. Else one click ends it.
    """
    chosen = dict.fromkeys(ticked or ())
    entries = sorted(entries, key=lambda entry: entry.name not in chosen)

    def note(name: str, is_ticked: bool) -> None:
        chosen.pop(name, None)
        chosen.update({name: None} if is_ticked else {})

    def row(entry: Entry) -> None:
        item: ui.element
        if ticked is None:
            item = w.pressable("item", partial(dialog.submit, [entry.name]))
        else:
            item = ui.checkbox(value=entry.name in chosen).props("dense").classes("item")
            item.on_value_change(lambda event: note(entry.name, bool(event.value)))
        with item, w.box("bar grow"):
            with w.box("grow"):
                w.text(entry.title, "words")
                w.text(entry.reply, "words muted small")
            w.text(entry.place or "", "muted small")

    def rows() -> None:
        found = [each for each in entries if w.finds(words.value, each.title, each.reply)]
        w.paged(found, row)
        if not found:
            w.text("Nothing has those words.", "muted")

    with context.client.content, ui.dialog() as dialog, ui.card().classes("dialog picker"):
        w.text(title, "title")
        w.text(advice, "muted")
        words = w.search("Find by any words").props("autofocus").classes("wide")
        w.following(lambda: words.value, rows, "scroll wide")
        with w.box("bar end"):
            if ticked is not None:
                w.following(lambda: len(chosen), lambda: w.text(f"{len(chosen)} ticked", "muted"))
            w.button("Cancel", dialog.close)
            if ticked is not None:
                w.button("Done", lambda: dialog.submit([*chosen]), main=True)
    picked: list[str] | None = await dialog
    dialog.delete()
    return picked
