from textwrap import dedent

import pytest
from msgspec.structs import replace

import offbook
from offbook.build.folder import compile_beats

SETTINGS = """
player = "guest"
cast.guest = {}
cast.ann = { name = "Ann", gender = "female" }
cast.bob = { name = "Bob", gender = "male" }
"""


@pytest.fixture(scope="session")
def dinner():
    return offbook.load("dinner")


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """Return a function from a script to a story with Ann, Bob and the standard acts."""
    folder = tmp_path_factory.mktemp("bare")
    (folder / "offbook.toml").write_text(SETTINGS)
    (folder / "rules").mkdir()
    (folder / "rules/a.rules").write_text("(include standard) (deflist thing vase sofa)")
    bare = offbook.load(folder).built

    def story(text, built=bare):
        script = compile_beats(built, {"a.beats": dedent(text)}).script
        return offbook.Story(replace(built, script=script))

    return story


@pytest.fixture
def folder(tmp_path):
    """Return a function that writes a story's files, and returns its folder."""

    def write(files):
        for name, text in ({"offbook.toml": SETTINGS} | files).items():
            (path := tmp_path / "story" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(dedent(text), encoding="utf-8")
        return tmp_path / "story"

    return write


@pytest.fixture(scope="session")
def said():
    return lambda turn: [event.text for event in turn.events if event.kind == "say"]


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder."""
    from typer.testing import CliRunner

    from offbook.cli import application

    monkeypatch.chdir(tmp_path)
    return lambda *words, stdin="": CliRunner().invoke(
        application(words[0]), [*map(str, words)], input=stdin, catch_exceptions=False
    )
