"""`learn` and `build`."""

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
    _write(story, output, json)


def build(
    story: StoryArgument,
    output: OutputOption,
    trust_logs: TrustOption = False,
    json: JsonOption = False,
) -> None:
    """Build a story folder into one self-contained file."""
    check_replaceable(output)
    _write(open_story(story, trust_logs), output, json)


def _write(story: offbook.Story, output: Path, json: bool) -> None:
    story.write(output)
    learned = story.built.learned
    if json:
        summary = {"output": str(output), "roles": story.roles, "withheld": learned.withheld}
        emit(summary | to_builtins(learned))
        return
    lines = [f"Wrote {output}. Roles: {', '.join(story.roles) or 'none'}."]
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


def _privacy(story: offbook.Story) -> list[str]:
    learned = story.built.learned
    if story.settings.trust_logs:
        return ["The logs are trusted: 0% of lines are withheld, so any may be repeated."]
    shares = (f"{role} {each.withheld / each.typed:.0%}" for role, each in learned.lines.items())
    lines = [f"Privacy: {learned.withheld:.0%} of lines are withheld ({', '.join(shares)})."]
    if silent := [role for role, each in learned.lines.items() if each.withheld == each.typed]:
        lines.append(
            f"No line of {' or '.join(silent)} has wording that three players share. "
            "Where a log has player ids, a role with none is one person. "
            "Add logs, or pass --trust-logs if the recordings are your own."
        )
    return lines
