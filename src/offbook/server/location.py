"""Where a story's database is kept unless a URL says otherwise. This needs no extra."""

import os
from hashlib import blake2b
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_data_path

from offbook.errors import OffbookError, Place
from offbook.loading import locate


def default_file(story: str | Path) -> Path:
    """Return a path inside a story folder; for any other story, in the user's data folder."""
    source = locate(story)
    if source.is_dir():
        return source.resolve() / ".offbook" / "play.sqlite"
    # A bundled example goes by its name, which outlasts the place where Offbook is installed.
    name = bytes(source.resolve()) if Path(story).exists() else source.stem.encode()
    shelf = Path(os.environ.get("OFFBOOK_DATA") or user_data_path("offbook")).resolve()
    return shelf / f"{source.stem}-{blake2b(name, digest_size=4).hexdigest()}" / "play.sqlite"


def default_database(story: str | Path) -> str:
    """Return the URL of `default_file`, in a folder that other users and git keep out of."""
    path = default_file(story)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (ignore := path.with_name(".gitignore")).exists():
            ignore.write_text("*\n", encoding="utf-8")
    except OSError as error:
        cause = f"cannot make the database's folder: {error.strerror}"
        repair = "Name another place, as in --database sqlite:///play.sqlite"
        raise OffbookError("unwritable", cause, repair, Place(str(path.parent))) from None
    return f"sqlite:///{quote(path.as_posix(), safe='/: ')}"
