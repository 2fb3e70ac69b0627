"""`learn` and `build`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer
from msgspec import to_builtins

import offbook
from offbook.cli.columns import ColumnOption, SchedulerOption, mapped
from offbook.cli.common import (
    JsonOption,
    LogsArgument,
    MethodOption,
    OutputOption,
    StoryArgument,
    TrustOption,
    console,
    emit,
    open_story,
    printable,
    working,
)
from offbook.story.formats.archive import check_replaceable

_LISTED = 10


def learn(
    logs: LogsArgument,
    output: OutputOption,
    trust_logs: TrustOption = False,
    method: MethodOption = None,
    column: ColumnOption = None,
    scheduler: SchedulerOption = None,
    encoder: Annotated[
        bool | None, typer.Option(help="Match typed lines by meaning. It adds 23 MB.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Make a playable story from logs alone."""
    check_replaceable(output)
    with working() as show:
        story = offbook.learn(
            logs,
            trust_logs=trust_logs,
            method=method or "thread",
            columns=mapped(column),
            scheduler=scheduler,
            encoder=encoder,
            progress=show,
        )
    _write(story, output, json, _how_read(logs, mapped(column)))


def build(
    story: StoryArgument,
    output: OutputOption,
    trust_logs: TrustOption = False,
    json: JsonOption = False,
) -> None:
    """Build a story folder into one self-contained file."""
    check_replaceable(output)
    _write(open_story(story, trust_logs), output, json)


def _how_read(logs: Iterable[Path], columns: Mapping[str, str]) -> list[str]:
    """Say what was decided about logs that are not in Offbook's own form."""
    from offbook.logs.layouts import CHATS
    from offbook.logs.mapping import checked
    from offbook.logs.read import log_files, manner_of
    from offbook.logs.silences import BUSY, SILENCE

    alike = defaultdict(list)
    for path in log_files(logs):
        alike[manner_of(path, checked(columns))].append(path)
    notes = []
    for (layout, is_split), paths in alike.items():
        files = paths[0].name if len(paths) == 1 else f"{len(paths):,} files"
        if layout in CHATS:
            notes.append(
                f"Read {files} as {layout} chat, passing over the program's own lines. "
                "Each speaker is a role, so the story holds their names."
            )
        if is_split:
            busy = f", or at a pause within {BUSY} messages" if layout in CHATS else ""
            notes.append(
                f"No sessions are named in {files}, so one ends at each silence of "
                f"{SILENCE // 60} minutes{busy}."
            )
    return notes


def _write(story: offbook.Story, output: Path, json: bool, notes: Sequence[str] = ()) -> None:
    story.write(output)
    learned = story.built.learned
    if json:
        summary = {"output": str(output), "roles": story.roles, "withheld": learned.withheld}
        emit(summary | to_builtins(learned) | ({"notes": notes} if notes else {}))
        return
    lines = [*notes, f"Wrote {output}. Roles: {_some(story.roles) or 'none'}."]
    if learned.sessions:
        lines.append(
            f"Learned from {learned.sessions:,} sessions: {learned.actions:,} distinct actions."
        )
    if learned.untallied:
        counted = learned.sessions - learned.untallied
        lines.append(f"Words and acts were counted in a sample of {counted:,}, to fit in memory.")
    if learned.remembered < learned.sessions:
        lines.append(f"Plans are drawn from a sample of {learned.remembered:,}.")
    if learned.generated_rows:
        lines.append(f"Left out {learned.generated_rows:,} rows that characters generated.")
    if learned.lines:
        lines += _privacy(story)
    console.print(printable("\n".join([*lines, f"Play it: offbook play {output}"])))


def _some(items: Sequence[str], joint: str = ", ") -> str:
    """A public chat has thousands of roles."""
    others = len(items) - _LISTED
    return joint.join([*items[:_LISTED], f"{others:,} more"] if others > 1 else items)


def _privacy(story: offbook.Story) -> list[str]:
    learned = story.built.learned
    if story.settings.trust_logs:
        return ["The logs are trusted: 0% of lines are withheld, so any may be repeated."]
    shares = [f"{role} {each.withheld / each.typed:.0%}" for role, each in learned.lines.items()]
    lines = [f"Privacy: {learned.withheld:.0%} of lines are withheld ({_some(shares)})."]
    if silent := [role for role, each in learned.lines.items() if each.withheld == each.typed]:
        lines.append(
            f"No line of {_some(silent, ' or ')} has wording that three players share. "
            "Where a log has player ids, a role with none is one person. "
            "Add logs, or pass --trust-logs if the recordings are your own."
        )
    return lines
