import shutil
from importlib.resources import files
from pathlib import Path

import pytest

from offbook.cli.questions import load_lore
from offbook.facts.store import FactStore
from offbook.lore.listing import list_lines
from offbook.lore.runtime import LoreRuntime
from offbook.lore.talk import Talk

CAST = """
player = "guest"
[cast]
guest = {}
mara = { gender = "female" }
osric = { name = "Father Osric", gender = "male" }
"""


class Game:
    """A scene, driven as a player would drive it."""

    def __init__(self, lore, player="guest"):
        self.lore, self.runtime = lore, LoreRuntime(lore)
        self.state = FactStore(), Talk(player)
        self.runtime.open(*self.state)

    def __getattr__(self, name):
        return lambda *args: getattr(self.runtime, name)(*self.state, *args)

    def questions(self, to):
        return [item.text for item in self.menu(to, None)]

    def ask(self, to, question):
        rows = list_lines(self.lore, self.state[1].player)
        worded = [(r.id, next((v for v in r.variants if v.to == to), r).question) for r in rows]
        answer = self.answer(to, next(id_ for id_, text in worded if text == question))
        self.commit(answer)
        return answer.text

    @property
    def held(self):
        return self.runtime.held(self.state[0])


@pytest.fixture
def play():
    return Game


@pytest.fixture
def story(tmp_path):
    """Write files into one story folder, and build it."""

    def build(quests=None, **lore):
        (tmp_path / "lore").mkdir(exist_ok=True)
        (tmp_path / "offbook.toml").write_text(CAST)
        if quests is not None:
            (tmp_path / "quests.toml").write_text(quests)
        for name, text in lore.items():
            (tmp_path / f"lore/{name}.md").write_text(text)
        return load_lore(str(tmp_path))[0]

    return build


@pytest.fixture
def rows(tmp_path):
    """List the lines of a single file."""

    def build(text):
        (tmp_path / "notes.md").write_bytes(text.encode())
        return list_lines(load_lore(str(tmp_path / "notes.md"))[0])

    return build


@pytest.fixture(scope="session")
def village_folder(tmp_path_factory):
    source = Path(str(files("offbook.examples") / "village"))
    return shutil.copytree(source, tmp_path_factory.mktemp("story") / "village")


@pytest.fixture
def spare_village(village_folder):
    """A copy to spoil. It is always in one place, since parses are cached by path."""
    yield (spare := shutil.copytree(village_folder, village_folder.with_name("spare")))
    shutil.rmtree(spare)
