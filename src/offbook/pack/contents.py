"""Which of Offbook's own files a pack holds: those that play, and none that build."""

import sys
from functools import cache
from modulefinder import ModuleFinder
from pathlib import Path
from subprocess import check_output

from offbook import HOMES

PACKAGE = Path(__file__).parents[1]
DATA = (
    "words/data/morphology.json.gz",
    "words/data/derivations.json.gz",
    "words/data/synonyms.json.gz",
    "words/data/antonyms.json.gz",
    "words/data/verbs.json.gz",
    "words/data/letters.json.gz",
    "hearing/standard.json",
    "hearing/scales/*.json",
)
_LOADED = "import sys, offbook.story.protocol.connection; print(*sys.modules)"


@cache
def unplayed() -> list[str]:
    """Return the modules that playing code names and never loads, such as those for typing."""
    homes = {f"offbook.{home}" for home in HOMES}
    homes |= {home.rpartition(".")[0] for home in homes}
    loaded = check_output([sys.executable, "-P", "-c", _LOADED], text=True).split()
    # A packed story is in the present format, so it is never refitted.
    return [*sorted(homes.difference(loaded)), "offbook.story.formats.refit"]


@cache
def playing_files(entry: str) -> list[Path]:
    """Return the source of a module, all of Offbook's that it may import, and their data."""
    finder = ModuleFinder([str(PACKAGE.parent)], excludes=[*_neighbours(), *unplayed()])
    finder.import_hook(entry)
    sources = [Path(vars(x)["__file__"]) for name, x in finder.modules.items() if "offbook" in name]
    return [*sources, *(each for pattern in DATA for each in PACKAGE.glob(pattern))]


def _neighbours() -> set[str]:
    """Once Offbook is installed, other libraries lie beside it."""
    return {each.name.partition(".")[0] for each in PACKAGE.parent.iterdir()} - {"offbook"}
