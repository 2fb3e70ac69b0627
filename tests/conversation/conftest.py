import shutil
from pathlib import Path

import pytest

import offbook

HALL = Path(__file__).with_name("hall")


@pytest.fixture(scope="session")
def hall(tmp_path_factory):
    """A widow and a stable boy, with lore, taught acts and reactions."""
    return offbook.load(shutil.copytree(HALL, tmp_path_factory.mktemp("hall") / "hall"))


@pytest.fixture
def hall_with(tmp_path):
    """Return a function that gives the hall's folder, with text put at the top of some files."""

    def changed(files):
        folder = shutil.copytree(HALL, tmp_path / "hall")
        for name, text in files.items():
            (path := folder / name).parent.mkdir(exist_ok=True)
            path.write_text(text + "\n" + (path.read_text() if path.exists() else ""))
        return folder

    return changed


@pytest.fixture(scope="session")
def talk():
    """Return a function that types some lines in a scene, and gives the replies to the last."""

    def replies(scene, *lines):
        *_, turn = map(scene.say, lines)
        return [f"{event.role}: {event.text}" for event in turn.events if event.kind == "say"]

    return replies
