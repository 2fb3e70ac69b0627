"""Saves and built stories that are well formed, and wrong."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path
from zipfile import ZipFile

import pytest

import offbook
from offbook import OffbookError
from offbook.story.formats.archive import check_replaceable

FIXTURES = Path(__file__).parents[1] / "fixtures"


def changed(text, place, value):
    document = json.loads(text)
    *path, last = [int(key) if key.isdigit() else key for key in place.split()]
    reduce(getitem, path, document)[last] = value
    return json.dumps(document)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("thread last_at", {}),
        ("thread touched", {}),
        ("thread by_role", {"customer": []}),
        ("watch strain", -1.0),
        ("watch events", 10**400),
        ("progress arc", -9),
        ("history", {"since": 3}),
        ("time", 1e308),
    ],
)
def test_a_save_whose_parts_disagree_is_refused(restaurant, place, value):
    scene = restaurant.start()
    scene.act("pickup", "Menu")
    restaurant.resume(changed(scene.save(), "scene seed", 5))
    with pytest.raises(OffbookError, match="damaged-save"):
        restaurant.resume(changed(scene.save(), f"scene {place}", value))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("lore start", "nowhere"),
        ("lore tree_ranks", {}),
        ("lore sentences 0 1", 99),
        ("repertory templates", []),
        ("repertory customs routines Soup", []),
        ("norms moves forecaster weights 2", [1, 1]),
        ("memory traces role 1", -5),
        ("memory traces gap 2", [2**40, 0]),
        ("memory lexicon entries 0 2", [2**31]),
        ("norms structure repeats", []),
        ("norms repertoire general 0", 10**6),
        ("norms scales", {}),
        ("world defaults", {}),
    ],
)
def test_a_built_story_whose_parts_disagree_is_refused(tmp_path, place, value):
    assert_refused(tmp_path, "story-v3", place, value)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("memory thread templates", []),
        ("memory thread outcomes", []),
        ("memory thread forecaster weights 2", [1, 1]),
        ("memory thread customs", {}),
        ("memory traces role 1", -5),
        ("norms structure rarity", []),
        ("norms traces typicality 2", [1]),
        ("norms scales", {}),
    ],
)
def test_so_is_one_that_must_be_refitted(tmp_path, place, value):
    assert_refused(tmp_path, "story-v1", place, value)


def assert_refused(tmp_path, fixture, place, value):
    story = FIXTURES / f"{fixture}.offbook"
    with ZipFile(story) as source, ZipFile(tmp_path / "a.offbook", "w") as target:
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, changed(content, place, value) if "story" in name else content)
    with pytest.raises(OffbookError, match="damaged-story"):
        offbook.load(tmp_path / "a.offbook")


def test_a_story_is_not_written_over_another_kind_of_zip(tmp_path):
    with ZipFile(tmp_path / "playtest.xlsx", "w") as sheet:
        sheet.writestr("xl/workbook.xml", "")
    with pytest.raises(OffbookError, match="would-overwrite"):
        check_replaceable(tmp_path / "playtest.xlsx")
    (tmp_path / "story.bin").write_bytes((FIXTURES / "story-v1.offbook").read_bytes())
    check_replaceable(tmp_path / "story.bin")
