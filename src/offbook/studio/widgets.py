"""Small parts that tabs share. Text only ever reaches the page as a text node, never as markup."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import urlencode

from nicegui import context, ui

from offbook.errors import Diagnostic, OffbookError, Place
from offbook.studio.derived import Derived
from offbook.studio.studio import Studio

T = TypeVar("T")

TICK = 0.15  # seconds between a page's looks at the studio
PAGE = 50  # items of a list that are drawn at a time
# Graphs are wider at their middle than at their start, which stands in the centre.
_ON_LOAD = """({ target }) => {
  target.style.setProperty("--width", `${target.naturalWidth}px`);
  const pane = target.parentNode;
  pane.scrollLeft = (pane.scrollWidth - pane.clientWidth) / 2;
}"""

Action = Callable[[], Any]


def box(classes: str = "") -> ui.element:
    return ui.element("div").classes(classes)


def text(words: object, classes: str = "") -> ui.label:
    return ui.label(str(words)).classes(classes)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def button(label: str, action: Action | None, icon: str = "", main: bool = False) -> ui.button:
    made = ui.button(label, on_click=action, icon=icon or None, color="primary" if main else None)
    return made.props("no-caps unelevated").classes("btn" if main else "btn plain")


def icon_button(icon: str, label: str, action: Action) -> ui.button:
    made = ui.button(icon=icon, on_click=action, color=None).props("flat dense round size=sm")
    made.props["aria-label"] = made.props["title"] = label
    return made


def pressable(classes: str, action: Action) -> ui.element:
    return ui.element("button").classes(classes).on("click", action, [])


def field(hint: str, value: str = "") -> ui.input:
    made = ui.input(placeholder=hint, value=value).props("dense outlined autocomplete=off")
    made.props["aria-label"] = hint
    return made


def search(hint: str) -> ui.input:
    return field(hint).props("debounce=200 type=search").classes("search")


def toggle(options: Sequence[str]) -> ui.toggle:
    return ui.toggle(list(options), value=options[0]).props("no-caps unelevated dense")


def go(tab: str, **query: object) -> None:
    ui.navigate.to(f"/{tab}?{urlencode(query)}" if query else f"/{tab}")


def bookmark(tab: str, **query: object) -> None:
    """Put the author's choices in the page's address, so that a reload comes back to them."""
    ui.navigate.history.replace(f"/{tab}?{urlencode(query)}")


def reveal(element: ui.element, block: str = "center") -> None:
    """Scroll to an element, once it has been drawn."""
    scroll = f"getHtmlElement({element.id})?.scrollIntoView({{block: '{block}'}})"
    ui.timer(0.1, lambda: ui.run_javascript(scroll), once=True)


def empty(icon: str, title: str, advice: str, way: tuple[str, Action] | None = None) -> None:
    with box("empty"):
        ui.icon(icon)
        text(title, "empty-title")
        text(advice)
        if way:
            button(*way, main=True)


def waiting(doing: Callable[[], str]) -> None:
    with box("empty"):
        ui.spinner(size="28px")
        label = text(doing())
        ui.timer(TICK, lambda: label.set_text(doing()))


def diagnostic(found: Diagnostic, visit: Callable[[Place], object] | None = None) -> None:
    """Show a mistake. Its place leads to the editor."""
    with box(f"diagnostic {found.severity}"):
        cause, start, path = found.cause.partition(" start → ")  # a whole play is long to read
        if path:
            with ui.element("details"):
                with ui.element("summary"):
                    text(f"{cause[:1].upper()}{cause[1:]} …")
                text(start + path, "muted")
        else:
            text(cause[:1].upper() + cause[1:])
        if found.repair:
            text(found.repair, "muted")
        if place := found.place:
            link(str(place), lambda: (visit or open_place)(place))


def open_place(place: Place) -> None:
    go("edit", file=place.file, line=place.line)


def link(words: str, action: Action) -> None:
    with pressable("link", action):
        text(words)


@contextmanager
def reporting() -> Iterator[None]:
    """Tell the author of a mistake in what they asked for."""
    client = context.client  # the element that asked may be gone by the end
    try:
        yield
    except (OffbookError, OSError) as error:
        with client:
            ui.notify(_in_words(error), type="negative", multi_line=True)


def _in_words(error: OffbookError | OSError) -> str:
    fault = error.diagnostic if isinstance(error, OffbookError) else None
    words = f"{fault.cause}. {fault.repair}" if fault else str(error)
    return words[:1].upper() + words[1:]


def following(key: Callable[[], object], draw: Action, classes: str = "contents") -> Action:
    """Draw now, and again whenever `key` changes. Returns what looks for a change at once."""
    holder, drawn = box(classes), list[object]()

    def look() -> None:
        if holder.is_deleted:
            return
        try:
            if [now := key()] != drawn:
                drawn[:] = [now]
                with holder.clear():
                    draw()
        except OffbookError as error:
            if error.code != "not-built":  # of which the frame is about to tell
                with holder.clear():
                    diagnostic(error.diagnostic)

    look()
    ui.timer(TICK, look)
    return look


def once_ready(studio: Studio, derived: Derived[T], draw: Action) -> None:
    """Draw once background work has a result, and keep that work up to date meanwhile."""

    def state() -> object:
        derived.poll()
        return derived.fault or derived.value is None

    def show() -> None:
        if derived.fault:
            with box("page"):
                diagnostic(derived.fault)
        elif derived.value is None:
            waiting(lambda: studio.slow.doing or studio.quick.doing or "Working")
        else:
            draw()

    following(state, show)


def paged(items: Sequence[T], draw: Callable[[T], object], shown: int = PAGE) -> None:
    """Draw the first of many items, and more on request."""
    for item in items[:shown]:
        draw(item)
    if rest := items[shown:]:

        def more() -> None:
            with holder.clear():
                paged(rest, draw)

        with box("contents") as holder:
            button(f"Show more of the other {len(rest):,}", more).classes("more")


class Steady:
    """A list whose rows keep their places until another view is chosen, whatever befalls them.

    Else one would leave when the story is next built, and the next would slide under the pointer.
    """

    def __init__(self) -> None:
        self._view: object = None
        self._drawn: dict[str, None] = {}

    def rows(self, view: object, items: Mapping[str, T], fits: Callable[[T], bool]) -> list[str]:
        """Return the ids to show: those already drawn, and then the others that fit."""
        self._drawn = {x: None for x in self._drawn if x in items and view == self._view}
        self._view = view
        return [*self._drawn | {id_: None for id_, item in items.items() if fits(item)}]

    def paged(self, ids: Sequence[str], draw: Callable[[str], object]) -> None:
        def row(id_: str) -> None:
            self._drawn[id_] = None
            draw(id_)

        paged(ids, row, max(PAGE, len(self._drawn)))


def picture(image: str, description: str) -> None:
    """Show a graph, as small as can be read if it does not fit its pane. A click shows it whole."""
    made = ui.element("img").classes("graph")
    made.props.update(src=image, alt=description)
    made.on("click", js_handler="(event) => event.target.classList.toggle('whole')")
    made.on("load", js_handler=_ON_LOAD)


async def ask(
    title: str, advice: str, verb: str, act: Callable[..., Awaitable[object]], **fields: str
) -> None:
    """Put a question in a dialog, and `act` on its fields. A mistake leaves it open, as typed."""

    async def submit() -> None:
        if not dialog.value or not confirm.enabled:
            return
        hold(True)
        try:
            await act(*((each.value or "").strip() for each in inputs))
            dialog.close()
        except (OffbookError, OSError) as error:
            fault.set_text(_in_words(error))
        finally:
            hold(False)

    def hold(is_acting: bool) -> None:
        """What has begun can be neither begun again nor cancelled."""
        if not dialog.is_deleted:
            dialog.props["persistent"] = is_acting
            cancel.enabled = confirm.enabled = not is_acting

    with context.client.content, ui.dialog() as dialog, ui.card().classes("dialog"):
        dialog.props("no-backdrop-dismiss" if fields else "")
        text(title, "title")
        text(advice, "muted")
        inputs = []
        for name, value in fields.items():
            with box("wide"):
                text(name.capitalize() if len(fields) > 1 else "", "muted small")
                inputs.append(field(name.capitalize(), value))
                if "\n" in value:  # a field of one line would join them
                    inputs[-1].props("type=textarea autogrow").classes("lines")
                    text("Shift+Enter starts a new line.", "muted small")
        for each in inputs:
            each.on("keydown.enter.exact.prevent", submit, []).props(
                "autofocus" if each is inputs[0] else ""
            )
        fault = text("", "veto").props("role=alert")
        with box("bar end"):
            cancel = button("Cancel", dialog.close)
            confirm = button(verb, submit, main=True)
    await dialog
    dialog.delete()


def verdicts(status: str, approve: Action, reword: Action, ban: Action, reset: Action) -> None:
    """A decision must be taken back before another is made, but a rewording can be mended."""

    def offer(icon: str, label: str, action: Action) -> ui.button:
        return icon_button(icon, label, lambda: _reported(action))

    offer("check", "Approve", approve).classes("invisible" if status else "")
    offer("edit", "Reword", reword).classes("invisible" if status == "banned" else "")
    offer(*(("undo", "Take it back", reset) if status else ("block", "Ban", ban)))


def undoing(studio: Studio, group: str) -> None:
    """Offer, in a toolbar, to undo the last decision."""

    def draw() -> None:
        if change := studio.history.last(group):
            text(change.words, "muted small done").props["title"] = change.words
            if studio.is_decision_held_up:
                text("Saved. It takes effect once the story builds", "chip amber")
            button("Undo", lambda: _reported(lambda: studio.undo(group)), "undo")

    following(lambda: (studio.history.last(group), studio.is_decision_held_up), draw)


async def _reported(action: Action) -> None:
    with reporting():
        await action()


def meter(share: float, figure: str, is_bad: bool = False) -> None:
    box("meter bad" if is_bad else "meter").style(f"--share: {share:.0%}")
    text(figure, "number bad" if is_bad else "number")


class Choices:
    """A list of which one item is current. Picking redraws nothing, so it keeps its place."""

    def __init__(self, picked: Callable[[str], object] = str, current: str = "") -> None:
        self.current, self._picked = current, picked
        self._items: dict[str, ui.element] = {}

    def item(self, name: str) -> ui.element:
        classes = "item current" if name == self.current else "item"
        self._items[name] = pressable(classes, lambda: self.pick(name))
        return self._items[name]

    def paged(self, names: Sequence[str], draw: Callable[[int], object]) -> None:
        """Draw rows by their number: as many as before, or at first as far as the current one."""
        reach = names.index(self.current) + 1 if self.current in names else 0
        is_first = not self._items
        shown = max(PAGE, len(self._items), reach if is_first and reach <= 20 * PAGE else 0)
        self._items = {}
        paged(range(len(names)), draw, shown)
        if is_first and self.current in self._items:
            reveal(self._items[self.current], "nearest")

    def pick(self, name: str) -> None:
        for each, classes in ((self.current, "item"), (name, "item current")):
            if (item := self._items.get(each)) and not item.is_deleted:
                item.classes(replace=classes)
        self.current = name
        self._picked(name)
