"""The terminal game."""

import io
import shlex
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from rich.text import Text

from offbook import OffbookError, Turn
from offbook.authoring.notebook import notebook
from offbook.authoring.screenplay import screenplay
from offbook.authoring.sitting import Sitting
from offbook.authoring.typed import COMMANDS
from offbook.cli.common import console, printable
from offbook.facts.store import TYPE
from offbook.files import read_text, replacing
from offbook.story.formats.saves import is_save
from offbook.world.base import PLACE

_HELP = """\
Type anything to say it. An empty line waits for someone else to move.
  NUMBER                  choose from the menu
  @ROLE [TEXT]            say it to one character, or see their menu
  /go PLACE               go somewhere
  /VERB OBJECT [TARGET]   act. Verbs: {verbs}
  /look                   see what is here
  /why                    see how the characters chose their last moves
  /memory                 see the conversations, and how each character feels
  /claims                 see who has told you what
  /wait [SECONDS]         let time pass
  /enter SCENE            turn to one of the script's scenes
  /send EVENT, /set X 3   do as the game would: send an event, or set a variable
  /undo, /restart         take back a turn, or all of them
  /save FILE, /load FILE  keep your place
  /keep NAME              keep what you have played as a test
  /help, /quit            Tab completes names, and the up arrow recalls lines.
Edit the story's files as you play: it reloads before your next line."""

_SAVE = "offbook-save.json"
_COLOURS = ("cyan", "magenta", "green", "yellow", "blue")
_STYLES = {"narration": "italic", "aside": "dim"}


class Terminal:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self.menu: list[str] = []  # as last shown
        self.has_told_of_review = False
        self.commands: dict[str, Callable[[str], None]] = {
            "help": self.help,
            "look": self.look,
            "why": self.why,
            "memory": self.memory,
            "claims": self.claims,
            "undo": self.undo,
            "restart": lambda _: self.show(sitting.restart()),
            "save": self.save,
            "load": self.load,
            "keep": self.keep,
        }

    def run(self) -> None:
        sitting = self.sitting
        settings = sitting.story.settings
        _print(sitting.scene.translated(settings.title) or "Offbook", "bold")
        if settings.description:
            _print(sitting.scene.translated(settings.description))
        _print(f"You play: {sitting.scene.player}. Type to talk, or /help.\n", "dim")
        self.show(sitting.turn)
        for line in map(str.strip, self.lines()):
            if line.casefold() in ("/quit", "/exit"):
                break
            try:
                self.obey(line)
            except OffbookError as error:
                _print(f"{error.diagnostic.cause}. {error.diagnostic.repair}", "red")

    def lines(self) -> Iterator[str]:
        if not sys.stdin.isatty():
            for line in io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="replace"):
                _print(f"> {line.rstrip()}")
                yield line
            return
        completer = WordCompleter(self.names, ignore_case=True, WORD=True)
        session: PromptSession[str] = PromptSession(
            completer=completer, complete_while_typing=False
        )
        while True:
            try:
                yield session.prompt("> ")
            except (EOFError, KeyboardInterrupt):
                return

    def names(self) -> list[str]:
        story, scene = self.sitting.story, self.sitting.scene
        commands = [f"/{name}" for name in (*scene.verbs, *COMMANDS, *self.commands, "quit")]
        return [*commands, *(f"@{who}" for who in scene.present), *sorted(story.built.world.types)]

    def obey(self, line: str) -> None:
        self.reload()
        head, _, rest = line.partition(" ")
        if line.startswith("/") and (command := self.commands.get(head[1:].casefold())):
            command(rest.strip())
            return
        turn = self.sitting.play(line, [*self.commands, "quit"])
        self.show(turn)
        if turn.why.is_withheld and self.sitting.source.is_dir() and not self.has_told_of_review:
            self.has_told_of_review = True
            way = shlex.join(["offbook", "review", str(self.sitting.source), "--withheld", "-i"])
            _print(f"Recorded answers are withheld as private. To approve some: {way}", "dim")
        if (not line or head == "/wait") and not turn.events and not turn.ended:
            _print("Time passes.", "dim")

    def reload(self) -> None:
        """A number typed now still means the item that was shown, so the old menu is kept."""
        try:
            turn = self.sitting.reload()
        except OffbookError as error:
            _print(error, "red")
            _print("The story plays on as it was before that edit.", "dim")
            return
        if turn:
            _print("Reloaded.", "dim")
            _report(turn)

    def help(self, _: str) -> None:
        _print(_HELP.format(verbs=", ".join(self.sitting.scene.verbs) or "none in this role"))

    def why(self, _: str) -> None:
        turn = self.sitting.turn
        if self.sitting.story.built.rules.rules and (heard := turn.understanding):
            _print(heard.why)
        _print(turn.why)
        if (verdict := self.sitting.scene.verdict) and verdict.off_script:
            _print(f"off script: {'; '.join(reason.text for reason in verdict.reasons)}")

    def memory(self, _: str) -> None:
        story, scene = self.sitting.story, self.sitting.scene
        for name, state, ago in scene.memory.conversations:
            _print(f"{name}: {state}, {f'turns since: {ago}' if ago else 'this turn'}")
        for who in story.roles:
            if who != scene.player:
                secrets = [
                    s.id for s in story.built.script.secrets if scene.memory.knows(who, s.id)
                ]
                knows = f", knows {', '.join(secrets)}" if secrets else ""
                _print(f"{story.cast.name(who)}: feeling {scene.memory.feeling(who):g}{knows}")

    def claims(self, _: str) -> None:
        entries = [*notebook(self.sitting.scene)]
        for entry in entries:
            _print(entry)
        if not entries:
            _print("Nobody has told you anything yet.", "dim")

    def look(self, _: str) -> None:
        scene = self.sitting.scene
        if (view := scene.view) and view.place:
            _print(f"{view.name}. {view.text}")
            self.sitting.turn = scene.still()
            self.show(self.sitting.turn)
            return
        places: dict[str, list[str]] = {}
        for name, state in scene.look().items():
            details = [
                f"{key}: {value}" for key, value in state.items() if key not in (TYPE, PLACE)
            ]
            thing = f"{state.get(TYPE, name)}" + (f" ({', '.join(details)})" if details else "")
            places.setdefault(str(state.get(PLACE, "")), []).append(thing)
        for place, things in places.items():
            _print(f"{place.replace('_', ' ') or 'around'}: {', '.join(things)}")
        if not places:
            _print("There is nothing to see.", "dim")

    def undo(self, _: str) -> None:
        turn = self.sitting.undo()
        _print("Undone.", "dim")
        self.show(turn)

    def save(self, name: str) -> None:
        path = Path(name or _SAVE).expanduser()
        if path.is_file() and not is_save(path):
            raise OffbookError("would-overwrite", f"{path} is not a save", "Name another file.")
        with replacing(path) as scratch:
            scratch.write_text(self.sitting.scene.save(), encoding="utf-8")
        _print(f"Saved to {path}.", "dim")

    def load(self, name: str) -> None:
        turn = self.sitting.load(read_text(Path(name or _SAVE).expanduser()))
        _print("Loaded.", "dim")
        self.show(turn)

    def keep(self, name: str) -> None:
        _print(f"Kept as {self.sitting.keep(name).as_posix()}.", "dim")

    def show(self, turn: Turn) -> None:
        story, scene = self.sitting.story, self.sitting.scene
        _report(turn)
        # After talk that leaves the menu as it was, showing it again would bury the talk.
        menu = [item.text for item in turn.menu]
        is_stale, self.menu = menu == self.menu and bool(turn.events), menu
        turn = replace(turn, menu=[]) if is_stale else turn
        for shown in screenplay(story, scene.player, turn, scene.names):
            if shown.kind == "line":
                known = shown.role in story.roles
                colour = _COLOURS[story.roles.index(shown.role) % len(_COLOURS)] if known else ""
                label = printable(shown.label), f"bold {colour}"
                console.print(Text.assemble(label, printable(shown.text)))
            else:
                _print(shown, _STYLES.get(shown.kind, ""))
        if story.scenes and (turn.ended or not (turn.events or scene.scene or scene.beat)):
            _print(f"  /enter {' | '.join(story.scenes)}", "dim")
        elif turn.ended:
            _print("The scene has ended. /undo, /restart, /why or /quit.", "dim")
        elif (view := scene.view) and view.ways:
            _print(f"  /go {' | '.join(way.id for way in view.ways)}", "dim")


def _report(turn: Turn) -> None:
    for loss in turn.gone:
        _print(f"Since that point was reached, {loss}.", "yellow")


def _print(text: object, style: str = "") -> None:
    console.print(printable(text), style=style or None)
