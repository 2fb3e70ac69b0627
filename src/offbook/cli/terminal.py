"""The terminal game."""

import io
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from rich.text import Text

from offbook import Event, OffbookError, Scene, Story, Turn
from offbook.cli.common import console, printable
from offbook.errors import unknown
from offbook.events import WORLD
from offbook.facts.store import TYPE
from offbook.files import read_text, replacing
from offbook.story.saves import is_save
from offbook.world.base import PLACE

_HELP = """\
Type anything to say it. An empty line waits for someone else to move.
  NUMBER                  choose from the menu
  @ROLE [TEXT]            say it to one character, or see their menu
  /go PLACE               go somewhere
  /VERB OBJECT [TARGET]   act. Verbs: {verbs}
  /look                   see what is here
  /why                    see how the characters chose their last moves
  /wait [SECONDS]         let time pass
  /save FILE, /load FILE  keep your place
  /help, /quit            Tab completes names, and the up arrow recalls lines."""

_LINKING_WORDS = {"the", "a", "an", "on", "onto", "in", "into", "to", "at"}
_COLOURS = ("cyan", "magenta", "green", "yellow", "blue")


class Terminal:
    def __init__(self, story: Story, scene: Scene) -> None:
        self.story = story
        self.scene = scene
        self.turn = scene.opening
        self.actor: str | None = None  # of the last act shown
        self.commands: dict[str, Callable[[str], None]] = {
            "help": self.help,
            "look": self.look,
            "go": lambda place: self.show(self.scene.go(place)),
            "why": self.why,
            "wait": self.wait,
            "save": self.save,
            "load": self.load,
            "act": self.act,  # for a story's verb that has one of these names
        }

    def run(self) -> None:
        settings = self.story.settings
        _print(settings.title or "Offbook", "bold")
        if settings.description:
            _print(settings.description)
        _print(f"You play: {self.scene.player}. Type to talk, or /help.\n", "dim")
        self.show(self.turn)
        for line in self.lines():
            if line.strip().casefold() in ("/quit", "/exit"):
                break
            try:
                self.obey(line.strip())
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
        commands = [f"/{name}" for name in (*self.scene.verbs, *self.commands, "quit")]
        roles = [f"@{role}" for role in self.story.roles]
        return [*commands, *roles, *sorted(self.story.built.world.types)]

    def obey(self, line: str) -> None:
        head, _, rest = line.partition(" ")
        if not line:
            self.wait("")
        elif line.startswith("@") and len(head) > 1:
            to = head[1:].rstrip(":,")
            self.show(self.scene.say(rest, to) if rest else self.scene.address(to))
        elif line.isdecimal() and 0 < int(line[:9]) <= len(self.turn.menu):
            item = self.turn.menu[int(line) - 1]
            self.show(self.scene.choose(item.id, item.to or None))
        elif not line.startswith("/"):
            self.show(self.scene.say(line))
        elif command := self.commands.get(head[1:].casefold()):
            command(rest.strip())
        else:
            self.act(line[1:])

    def act(self, line: str) -> None:
        verb, *words = line.split() or [""]
        verb, verbs = verb.casefold(), self.scene.verbs
        if words and verb not in verbs and verb + words[0].casefold() in verbs:  # "pick up"
            verb += words.pop(0).casefold()
        if verb not in verbs:
            raise unknown("verb or command", verb, [*verbs, *self.commands, "quit"])
        values = {name: value for name, sign, value in (w.partition("=") for w in words) if sign}
        names = [
            word for word in words if "=" not in word and word.casefold() not in _LINKING_WORDS
        ]
        if len(names) > 2:
            raise OffbookError("bad-call", "too many names", "Write /VERB OBJECT [TARGET].")
        object_, target, *_ = *names, None, None
        self.show(self.scene.act(verb, object_, target, values=dict(values)))

    def wait(self, seconds: str) -> None:
        try:
            duration = float(seconds or self.story.settings.patience)
        except ValueError:
            raise OffbookError("bad-call", f'"{seconds}" is not a number', "Try /wait 5.") from None
        self.show(self.scene.wait(duration))
        if not self.turn.events and not self.turn.ended:
            _print("Time passes.", "dim")

    def help(self, _: str) -> None:
        _print(_HELP.format(verbs=", ".join(self.scene.verbs) or "none in this role"))

    def why(self, _: str) -> None:
        if self.story.built.rules.rules and (heard := self.turn.understanding):
            _print(heard.why)
        _print(self.turn.why)

    def look(self, _: str) -> None:
        if (view := self.scene.view) and view.place:
            _print(f"{view.name}. {view.text}")
            self.show(self.scene.still())
            return
        places: dict[str, list[str]] = {}
        for name, state in self.scene.look().items():
            details = [
                f"{key}: {value}" for key, value in state.items() if key not in (TYPE, PLACE)
            ]
            thing = f"{state.get(TYPE, name)}" + (f" ({', '.join(details)})" if details else "")
            places.setdefault(str(state.get(PLACE, "")), []).append(thing)
        for place, things in places.items():
            _print(f"{place.replace('_', ' ') or 'around'}: {', '.join(things)}")
        if not places:
            _print("There is nothing to see.", "dim")

    def save(self, name: str) -> None:
        path = Path(name or "offbook-save.json").expanduser()
        if path.is_file() and not is_save(path):
            raise OffbookError("would-overwrite", f"{path} is not a save", "Name another file.")
        with replacing(path) as scratch:
            scratch.write_text(self.scene.save(), encoding="utf-8")
        _print(f"Saved to {path}.", "dim")

    def load(self, name: str) -> None:
        self.scene = self.story.resume(read_text(Path(name or "offbook-save.json").expanduser()))
        _print("Loaded.", "dim")
        self.show(self.scene.opening)

    def show(self, turn: Turn) -> None:
        self.turn = turn
        note = turn.note or turn.refused
        for event in turn.events:
            if note and not turn.ended and event.role not in (None, self.scene.player):
                _print(note, "italic")
                note = ""
            self.show_event(event)
        if note:
            _print(note, "italic")
        for number, item in enumerate(turn.menu, 1):
            _print(
                f"  {number}. {f'{item.to}: ' if item.to else ''}{item.text}",
                "dim" if item.bin == "repeated" else "",
            )
        if not turn.ended and (view := self.scene.view) and view.ways:
            _print(f"  /go {' | '.join(way.id for way in view.ways)}", "dim")
        if turn.ended:
            _print("The scene has ended. /why, /load or /quit.", "dim")

    def show_event(self, event: Event) -> None:
        roles = self.story.roles
        if event.kind == "say":
            colour = (
                _COLOURS[roles.index(event.role) % len(_COLOURS)] if event.role in roles else ""
            )
            speaker = f"{event.role}{f' (to {event.to})' if event.to else ''}: "
            console.print(
                Text.assemble((printable(speaker), f"bold {colour}"), printable(event.text))
            )
            self.actor = None
        elif event.kind == "act":
            _print(f"  * {event}", "dim")
            self.actor = event.role
        elif self.actor == WORLD and self.story.plays_world and event.value:
            # What a learned world hands back, such as a search result, is for the player to read.
            _print(f"      {event.variable}: {event.value}", "dim")


def _print(text: object, style: str = "") -> None:
    console.print(printable(text), style=style or None)
