import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import offbook
from offbook.cli import application
from offbook.loading import EXAMPLES

TAVERN = Path(__file__).with_name("tavern.csv")
LISTS = '(deflist drink beer ale wine cider (Peculier "old peculier"))\n'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def make(tmp_path):
    """Write a story's files, and return its folder."""
    return lambda files, name="story": write(tmp_path / name, files)


@pytest.fixture
def command():
    """Run a command in this process, and return what it printed."""

    def run(*words, stdin=""):
        arguments = [*map(str, words)]
        return (
            CliRunner()
            .invoke(application(arguments[0]), arguments, input=stdin, catch_exceptions=False)
            .stdout
        )

    return run


@pytest.fixture
def inn(make):
    """A folder with the tavern's examples and drinks, not yet taught."""
    return make({"examples.csv": TAVERN.read_text(), "rules/drinks.rules": LISTS})


@pytest.fixture(scope="session")
def taverns(tmp_path_factory):
    """The taught tavern, without the encoder and with it."""
    stories = {}
    for encoder in (False, True):
        folder = write(tmp_path_factory.mktemp("tavern"), {"rules/drinks.rules": LISTS})
        offbook.teach(TAVERN, folder, encoder=encoder)
        stories[encoder] = offbook.load(folder)
    return stories


@pytest.fixture(params=[False, True], ids=["words", "meaning"])
def tavern(request, taverns):
    return taverns[request.param]


@pytest.fixture(scope="session")
def villages(tmp_path_factory):
    folder = shutil.copytree(EXAMPLES / "village", tmp_path_factory.mktemp("village") / "village")
    by_meaning = offbook.load(folder)
    settings = folder / "offbook.toml"
    settings.write_text("encoder = false\n" + settings.read_text())
    return {False: offbook.load(folder), True: by_meaning}


@pytest.fixture(params=[False, True], ids=["words", "meaning"])
def village(request, villages):
    return villages[request.param]
