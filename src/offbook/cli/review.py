"""`review` and `add`: looking after what a story has learned."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from offbook.censor.censor import Decision
from offbook.cli.columns import ColumnOption, mapped
from offbook.cli.common import (
    JsonOption,
    LogsArgument,
    StoryArgument,
    console,
    emit,
    errors,
    open_story,
    printable,
    working,
)
from offbook.errors import OffbookError, unknown

if TYPE_CHECKING:
    from offbook.authoring.listing import Learned

FolderArgument = Annotated[str, typer.Argument(metavar="FOLDER", help="A story folder.")]
Ids = list[str] | None
_Choices = list[tuple[str, Decision | None]]

_COLOURS = {"said": "", "approved": "green", "reworded": "green", "banned": "red"}
_MOST_NEAR = 8
_MOST_TWINS = 3


def review(
    story: StoryArgument,
    approve: Annotated[Ids, typer.Option(metavar="ID", help="Let a line be said.")] = None,
    ban: Annotated[Ids, typer.Option(metavar="ID", help="Never say a line.")] = None,
    reword: Annotated[
        tuple[str, str] | None, typer.Option(metavar="ID TEXT", help="Say this in a line's place.")
    ] = None,
    reset: Annotated[Ids, typer.Option(metavar="ID", help="Take a decision back.")] = None,
    interactive: Annotated[
        bool, typer.Option("--interactive", "-i", help="Decide on each line in turn.")
    ] = False,
    role: Annotated[str | None, typer.Option(help="Only this role's lines.")] = None,
    withheld: Annotated[
        bool, typer.Option("--withheld", help="Show the lines that are not said, from the logs.")
    ] = False,
    near_to: Annotated[
        str | None, typer.Option("--near", metavar="ID", help="Only lines nearly like this.")
    ] = None,
    most: Annotated[int | None, typer.Option("-n", min=1, help="How many to show.")] = None,
    json: JsonOption = False,
) -> None:
    """List a story's learned lines, the most used first; approve, reword or ban them."""
    from offbook.authoring.listing import by_id, lines_in_logs, lines_in_story, near
    from offbook.build.decisions import read_decisions

    choices: _Choices = [
        *((id_, Decision(approve=True)) for id_ in approve or ()),
        *((id_, Decision(ban=True)) for id_ in ban or ()),
        *((id_, None) for id_ in reset or ()),
        *([(reword[0], Decision(say=reword[1]))] if reword else []),
    ]
    if choices or interactive or withheld or Path(story).is_dir():
        from offbook.authoring.upkeep import story_folder

        with working() as show:
            lines = lines_in_logs(story_folder(story), show)
    else:
        lines = lines_in_story(open_story(story).built)
    if choices:
        _record(Path(story), choices, lines)
        _offer_near(dict(choices), lines)
        return
    known = by_id(lines)
    if Path(story).is_dir():
        for id_ in sorted(read_decisions(Path(story)).keys() - known.keys()):
            errors.print(f"The decision on {id_} matches no line of the logs now. It is kept.")
    if role and role.casefold() not in (roles := {line.role for line in lines}):
        raise unknown("role", role, roles)
    if near_to and near_to not in known:
        raise unknown("line", near_to, known)
    # Strangers' rare lines are shown only on request, since a listing gets passed around.
    shown = [
        line
        for line in (near(known[near_to], lines) if near_to else lines)
        if line.is_withheld == withheld and (not role or line.role == role.casefold())
    ]
    if interactive:
        undecided = [line for line in shown if line.status not in Decision.STATUSES]
        _ask(Path(story), undecided[:most], lines)
    elif json:
        for line in shown[:most]:
            emit({name: v for name, v in msgspec.structs.asdict(line).items() if name != "kin"})
    else:
        for line in shown[: most or 40]:
            _show(line)
        console.print(f"{min(len(shown), most or 40):,} of {len(shown):,} lines.", style="dim")


def add(story: FolderArgument, logs: LogsArgument, column: ColumnOption = None) -> None:
    """Add logs to a story folder, making it if it is new."""
    from offbook.authoring.upkeep import add_logs, story_folder

    added = add_logs(story_folder(story, may_be_new=True), logs, mapped(column))
    for path, sessions in added.items():
        console.print(printable(f"Added {path}: {sessions:,} sessions."))
    nothing = "Nothing was added. It has these already, or their players have been forgotten."
    console.print("The story learns them when next opened." if added else nothing)


def _record(folder: Path, choices: _Choices, lines: "list[Learned]") -> None:
    from offbook.authoring.listing import by_id
    from offbook.build.decisions import decide_lines

    known = by_id(lines)
    listed: dict[str, Decision | None] = {}
    for id_, decision in choices:
        if listed.setdefault(known[id_].id if id_ in known else id_, decision) != decision:
            cause = f"the line {id_} is given two decisions"
            raise OffbookError("bad-option", cause, "Give one at a time. Twins are one line.")
    texts, kin = {x.id: x.text for x in lines}, {x.id: x.kin for x in lines}
    gone = decide_lines(folder, listed, texts, kin)
    for id_, decision in choices:
        console.print(f"{id_}: {decision.status if decision else 'no decision'}")
    for id_, say in gone.items():
        way = shlex.join(["--reword", id_, say])
        console.print(printable(f"A rewording is gone. To have it back: {way}"), soft_wrap=True)


def _offer_near(choices: dict[str, Decision | None], lines: "list[Learned]") -> None:
    from offbook.authoring.listing import by_id, near

    known = by_id(lines)
    decided = {known[id_].id for id_ in choices if id_ in known}
    for id_, decision in choices.items():
        if not decision or decision.status == "approved":
            continue
        if others := [each for each in near(known[id_], lines) if each.id not in decided]:
            console.print(f"These are nearly {id_}, and your decision does not cover them:")
            for line in others[:_MOST_NEAR]:
                _show(line)
            console.print(f"Go through all {len(others):,} with: --near {id_} -i", style="dim")


def _ask(folder: Path, todo: "list[Learned]", lines: "list[Learned]") -> None:
    """Ask about each line, again after a mistake. Those near a banned or reworded one follow."""
    from offbook.authoring.listing import near

    console.print("[a]pprove, [r]eword, [b]an, [q]uit, or Enter to skip.", style="dim")
    stack, asked, refused = todo[::-1], set(), dict[str, str]()
    while stack:
        if (line := stack.pop()).id in asked:
            continue
        asked.add(line.id)
        _show(line)
        key = typer.prompt("", default="", show_default=False, prompt_suffix="> ").strip().lower()
        if key == "q":
            return
        if key in ("a", "r", "b"):
            say = typer.prompt("Say", default=refused.get(line.id, line.text)) if key == "r" else ""
            try:
                _record(folder, [(line.id, Decision(key == "a", key == "b", say))], [line])
            except OffbookError as error:
                console.print(printable(error), style="red")
                refused[line.id] = say or line.text
                asked.remove(line.id)
                stack.append(line)
                continue
            stack += near(line, lines)[:_MOST_NEAR][::-1] if key != "a" else []


def _show(line: "Learned") -> None:
    text = " ".join((line.says or line.text).split())
    console.print(
        printable(f"{line.id} {line.uses:>6} {line.status:10} {line.role}: {text}"),
        style=_COLOURS.get(line.status, "yellow") or None,
    )
    for cue in line.cues:
        console.print(printable(f"{'':31}answers: {' '.join(cue.split())}"), style="dim")
    for twin in line.twins[:_MOST_TWINS]:
        console.print(printable(f"{'':31}also: {' '.join(twin.split())}"), style="dim")
    if line.twins[_MOST_TWINS:]:
        console.print(f"{'':31}and {len(line.twins) - _MOST_TWINS:,} more", style="dim")
    if line.kind and line.kind != " ".join(text.lower().split()):
        console.print(printable(f"{'':31}kind: {line.kind}"), style="dim")
