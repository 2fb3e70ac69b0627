import os
import re
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

import offbook
from offbook.pack.folder import pack, pack_for
from offbook.pack.targets import target

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def protocol_page():
    """Each fenced block's language, name and text."""
    page = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="session")
def ferry_folder(protocol_page, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ferry")
    for language, name, text in protocol_page:
        if language != "protocol":
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def ferry(ferry_folder):
    return offbook.load(ferry_folder)


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Return a folder that `make` has filled, once for all of pytest's processes."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder(name, make):
        with FileLock(shared / f"{name}.lock"):
            if not (done := shared / f"{name}.done").exists():
                make(shared / name)
                done.touch()
        return shared / name

    return folder


@pytest.fixture(scope="session")
def packed(restaurant, once):
    """The restaurant's program."""
    return next(once("packed é story", lambda folder: pack(restaurant, folder)).glob("offbook*"))


@pytest.fixture(scope="session")
def packed_for(restaurant, once, tool):
    """Return the folder of a target's pack: of the restaurant, unless another story is given."""

    def folder(name, story=restaurant):
        if name == "web":
            tool("npm")

        def make(output):
            with pytest.MonkeyPatch.context() as patch:
                patch.delenv("OFFBOOK_CACHE")  # so that each Python is downloaded only once
                pack_for(story, output, target(name))

        title = re.sub(r"\W", "", story.settings.title)
        return once(f"é 語 {title} for {name}", make) / target(name).name

    return folder


@pytest.fixture
def packed_ferry(packed, ferry, tmp_path):
    """A program is the same whatever its story, so this one is not frozen again."""
    folder = tmp_path / "ferry"
    leave = shutil.ignore_patterns("story.offbook")
    shutil.copytree(packed.parent, folder, copy_function=os.link, ignore=leave)
    ferry.write(folder / "_internal" / "story.offbook")
    return folder / packed.name


@pytest.fixture(scope="session")
def tool():
    """Find a program. CI installs each, so there a missing one is a failure."""

    def find(name):
        if name in os.environ.get("OFFBOOK_TEST_WITHOUT", "").split():
            pytest.skip(f"{name} is switched off by OFFBOOK_TEST_WITHOUT")
        if not (path := shutil.which(name)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find
