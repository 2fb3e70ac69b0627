import os
import subprocess
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest
from hypothesis import settings

import offbook
from offbook import Event
from offbook.logs.write import write_log
from offbook.lore.build.model import model_folder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep what tests learn out of the user's cache, but share its English model."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OFFBOOK_SPACY_MODEL", str(model_folder()))
        patch.setenv("OFFBOOK_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("OFFBOOK_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def restaurant():
    return offbook.load("restaurant")


@pytest.fixture(scope="session")
def lockstep():
    spec = spec_from_file_location("lockstep", Path(__file__).parent / "export/lockstep.py")
    spec.loader.exec_module(module := module_from_spec(spec))
    if not module.is_installed():
        stop = pytest.fail if os.environ.get("OFFBOOK_REQUIRE_RUNTIMES") else pytest.skip
        stop(f"needs node, and: {module.INSTALL}")
    return module


@pytest.fixture
def write_games(tmp_path):
    """Write games, each a list of "role: text", "role verb Object [Target]" and "id.name=value"."""

    def event(session, row):
        if ": " in row:
            role, text = row.split(": ", 1)
            role, _, to = role.partition(">")
            return Event(session=session, kind="say", role=role, text=text, to=to or None)
        if "=" in row:
            place, value = row.split("=")
            thing, variable = place.split(".")
            return Event(session=session, kind="state", id=thing, variable=variable, value=value)
        role, verb, object_, target, *_ = *row.split(), None, None
        id_ = object_ and object_.lower()
        return Event(
            session=session, kind="act", role=role, verb=verb, object=object_, id=id_, target=target
        )

    def write(games, name="games.jsonl"):
        rows = [event(f"g{number}", row) for number, game in enumerate(games) for row in game]
        write_log(tmp_path / name, rows)
        return tmp_path / name

    return write


@pytest.fixture
def learn_games(write_games):
    return lambda games, **options: offbook.learn(write_games(games), **options)


@pytest.fixture
def run():
    """Run the real command in a new process."""

    def command(*arguments, stdin=""):
        argv = [sys.executable, "-m", "offbook", *map(str, arguments)]
        return subprocess.run(argv, input=stdin, capture_output=True, encoding="utf-8", timeout=120)

    return command
