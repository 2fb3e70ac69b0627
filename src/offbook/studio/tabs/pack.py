"""Pack: make a web page or a program that plays the story without Python."""

from functools import partial
from pathlib import Path

from nicegui import ui

from offbook.pack.targets import TARGETS, Target
from offbook.studio import widgets as w
from offbook.studio.packing import Packed
from offbook.studio.studio import Studio

PREVIEW = "/packed"  # where the studio serves the web pack

_NAMES = {
    "web": "A web page",
    "windows-x86_64": "Windows",
    "macos-arm64": "macOS, Apple silicon",
    "macos-x86_64": "macOS, Intel",
    "linux-x86_64": "Linux",
    "linux-arm64": "Linux, Arm",
}
_ADVICE = (
    "A pack is a folder that plays your story with no Python. The web page is a whole game. The "
    "others are programs for your game's engine to start. A player who digs can read all that is "
    "packed, secrets included."
)


def draw(studio: Studio, query: dict[str, str]) -> None:
    packing = studio.packing
    targets = sorted(TARGETS, key=lambda target: target.system != "web")

    def tick(name: str) -> None:
        packing.chosen ^= {name}

    def hindrance() -> str:
        if studio.fault:
            return "Mend the story first."
        if studio.doing:
            return "Waiting for the story to be built."
        if not packing.chosen or not packing.folder.strip():
            return "Tick at least one, and name a folder."
        return ""

    def start() -> None:
        if not hindrance():
            chosen = [each for each in targets if each.name in packing.chosen]
            packing.start(studio.story, Path.cwd() / packing.folder.strip(), chosen)

    def controls() -> None:
        w.button("Pack", start, "inventory_2", main=True).set_enabled(
            not packing.doing and not hindrance()
        )
        if packing.doing:
            ui.spinner(size="16px")
            w.text(f"{packing.doing}. The first time, it downloads what it needs.", "muted")
        else:
            w.text(hindrance(), "muted")

    def outcome() -> tuple[object, ...]:
        return dict(packing.done), packing.fault, packing.story is studio.story

    with w.box("scroll"), w.box("page form"):
        w.text(_ADVICE, "muted lede")
        w.text("Pack for", "heading")
        with w.box("ticks"):
            for target in targets:
                name, is_chosen = _NAMES[target.name], target.name in packing.chosen
                box = ui.checkbox(name, value=is_chosen).props("dense")
                box.on_value_change(partial(tick, target.name))
        w.text("Into the folder", "heading")
        folder = w.field("Folder", packing.folder)
        folder.on_value_change(lambda: setattr(packing, "folder", folder.value or ""))
        w.text(f"A plain name makes a folder in {Path.cwd()}.", "muted small")
        w.following(lambda: (packing.doing, hindrance()), controls, "bar footnote")
        w.following(outcome, partial(_outcome, studio), "footnote")


def _outcome(studio: Studio) -> None:
    packing = studio.packing
    if packing.done and packing.story is not studio.story:
        w.text("The story has changed since it was packed. Pack it again.", "diagnostic warning")
    for target, packed in packing.done.items():
        _packed(target, packed)
    if packing.fault:
        with w.box("diagnostic"):
            w.text(w.in_words(packing.fault))
    # Each desktop's pack knows of the others as they were when it was made.
    desktops = [packed for target, packed in packing.done.items() if target.system != "web"]
    for folder in desktops[-1].behind if desktops and not packing.doing else ():
        w.text(f"{folder} holds another build. Pack it again too.", "diagnostic warning")


def _packed(target: Target, packed: Packed) -> None:
    needs = f" It needs {target.oldest} or later." if target.oldest else ""
    with w.box("card bar"):
        with w.box("grow"):
            w.text(_NAMES[target.name], "strong")
            w.text(packed.program.parent, "pre")
            w.text(f"Ship the whole folder: {packed.megabytes:.0f} MB.{needs}", "muted small")
        if target.system == "web":
            ui.link("Play it", f"{PREVIEW}/{packed.program.name}", new_tab=True)
