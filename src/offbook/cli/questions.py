"""`offbook questions`: every question and answer that a story's lore gives."""

from pathlib import Path

from msgspec import Struct

from offbook.cli.common import JsonOption, StoryArgument, console, emit, errors, printable
from offbook.files import read_toml
from offbook.lore.doubts import DOUBTS
from offbook.lore.listing import Listed, list_lines
from offbook.lore.model import Lore, Member


def questions(story: StoryArgument, json: JsonOption = False) -> None:
    """List every question and answer generated, the doubtful ones first."""
    lore, player = load_lore(story)
    for row in list_lines(lore, player):
        if json:
            emit(row)
        else:
            _show(row)
    errors.print(summary(lore))


def summary(lore: Lore) -> str:
    """Return how much dialogue the author has for what they wrote."""
    shown, doubtful = (sum(getattr(x, flag) for x in lore.lines) for flag in ("shown", "doubtful"))
    return (
        f"{len(lore.sentences)} sentences give {shown} pairs, "
        f"{lore.pairs_per_sentence:.1f} for each; {doubtful} more are held back as doubtful."
    )


def _show(row: Listed) -> None:
    notes = [f"{row.file}:{row.line}", row.id, row.decision]
    notes += [f"needs {token}" for token in row.needs] + [f"gives {token}" for token in row.gives]
    notes += [f"doubtful: {DOUBTS[doubt].cause}" for doubt in row.doubts if row.doubtful]
    style = "yellow" if row.doubtful else "strike" if row.decision == "banned" else ""
    console.print(printable(f"{row.question}  {row.answer}"), style=style)
    for said in row.variants:
        console.print(printable(f"  to {said.to}: {said.question}  {said.answer}"), style=style)
    console.print(printable("  " + " · ".join(filter(None, notes))), style="dim")


class _Settings(Struct):
    cast: dict[str, Member] = {}
    player: str = ""


def load_lore(story: str) -> tuple[Lore, str]:
    """Return the lore of a story folder or a single file, and the player's role."""
    from offbook.lore.build import build_lore

    path = Path(story)
    if not path.is_dir():
        return build_lore(path.parent, [path]), ""
    settings, quests = path / "offbook.toml", path / "quests.toml"
    chosen = read_toml(settings, _Settings) if settings.exists() else _Settings()
    files, plan = list(path.glob("lore/*.md")), quests if quests.exists() else None
    return build_lore(path, files, plan, path / "lines.lock", chosen.cast), chosen.player
