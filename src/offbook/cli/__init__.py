"""The command line: parse a request, call the API, show the result."""

import glob
import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand

# Only the command that is run is imported, so each is listed here with its module and summary.
COMMANDS = {
    "new": ("new", "Start a story."),
    "play": ("play", "Play in the terminal, or as JSON for a game."),
    "studio": ("studio", "Open the author's page."),
    "lsp": ("lsp", "Serve an editor: mistakes as you type, completion, rename."),
    "check": ("check", "Find mistakes and dead ends."),
    "test": ("test", "Replay a story's transcripts."),
    "ids": ("ids", "Write lasting ids into a script."),
    "understand": ("understand", "Turn typed lines into discourse acts."),
    "teach": ("teach", "Learn discourse acts from example lines."),
    "misses": ("teach", "List what players typed that nothing understands."),
    "sample": ("templates", "Show lines that the templates match."),
    "expand": ("templates", "Show the words that an expansion stands for."),
    "questions": ("questions", "List the questions that lore answers."),
    "ask": ("ask", "Answer typed questions from lore."),
    "learn": ("learn", "Make a story from logs alone."),
    "add": ("review", "Add logs to a story."),
    "forget": ("recordings", "Delete one player's data."),
    "review": ("review", "Approve, reword or ban lines."),
    "predict": ("predict", "Give a character's choice before each logged event."),
    "selfplay": ("evaluate", "Let characters play every role."),
    "evaluate": ("evaluate", "Compare characters with people."),
    "score": ("score", "Say how typical each session is."),
    "graph": ("graph", "Draw a role's plan network."),
    "report": ("report", "Write a page about what players do."),
    "calibrate": ("calibrate", "Fit typicality to people's ratings."),
    "build": ("learn", "Build a story into one file."),
    "pack": ("pack", "Make a program that runs without Python."),
    "export": ("export", "Write ink, Yarn, or lines to translate and voice."),
    "serve": ("serve", "Serve scenes over HTTP, and record people at play."),
    "recordings": ("recordings", "List or export the games that were recorded."),
}


class _Command(TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        """Windows' shells leave wildcards to the program, and no file there has one in its name."""
        if sys.platform == "win32" and (logs := ctx.params.get("logs")):
            ctx.params["logs"] = [found for path in logs for found in _match(str(path))]
        return super().invoke(ctx)


def _match(path: str) -> list[Path]:
    pattern = path.replace("[", "[[]")  # which is no wildcard on Windows
    return [*map(Path, sorted(glob.glob(pattern, recursive=True)) or [path])]  # noqa: PTH207


def application(wanted: str) -> typer.Typer:
    """Return the command line, in which all commands but `wanted` are only listed."""
    app = typer.Typer(
        help="Game characters who behave as real players did. Try: offbook play restaurant",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, (module, summary) in COMMANDS.items():
        if name == wanted:
            app.command(name, cls=_Command)(getattr(import_module(f"{__name__}.{module}"), name))
        else:
            app.command(name, short_help=summary)(lambda: None)
    return app


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # a pipe on Windows cannot hold every script
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        wanted = next((word for word in sys.argv[1:] if not word.startswith("-")), "")
        # On Windows, Typer would expand $, % and * in any argument, quoted or not.
        application(wanted)(prog_name="offbook", windows_expand_args=False)
    except KeyboardInterrupt:  # while the command is imported; Typer handles any later one
        sys.exit(130)
    except Exception as error:
        from offbook.cli.common import fail

        fail(error)
