"""The names in a story's folder. A part that is misnamed would be left out in silence."""

from pathlib import Path

from offbook.errors import OffbookError, Place
from offbook.files import files_in, is_litter

_NAMES = (
    *("offbook.toml", "world.toml", "quests.toml", "lines.lock", "examples.csv"),
    *("rules", "beats", "lore", "logs", "locales"),
)
_DOCUMENTS = (".txt", ".doc", ".docx", ".odt", ".rtf", ".markdown")


def check_layout(folder: Path) -> None:
    """Refuse a folder in which an editor, or a system that ignores case, has misnamed a part."""
    for path in folder.iterdir():
        meant = path.name.lower().removesuffix(".txt") if "." in path.stem else path.name.lower()
        if meant in _NAMES and not (folder / meant).exists():
            cause = f"this is not read, since its name is not exactly {meant}"
            raise OffbookError("bad-name", cause, f"Rename it {meant}.", Place(str(path)))
    for part, suffix in (("rules", ".rules"), ("lore", ".md")):
        for path in () if files_in(folder / part, suffix) else sorted(folder.glob(f"{part}/*")):
            if path.suffix.lower() in _DOCUMENTS and not is_litter(path.name):
                cause = f"{part}/ holds no {suffix} file"
                repair = f"Save this one as plain text, with a name that ends in {suffix}."
                raise OffbookError("bad-name", cause, repair, Place(str(path)))
