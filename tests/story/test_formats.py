"""Stored stories and saves. Versions 0.1.0 and 0.2.0 both wrote the inn's files, byte for byte."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import offbook
from offbook.words.hub import fetch_encoder
from scripts.write_schemas import FOLDER, FORMATS, schema_of

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize("name", FORMATS)
def test_what_is_stored_keeps_to_its_formats_schema(name):
    schema = json.loads(json.dumps(schema_of(FORMATS[name])))
    assert schema == json.loads((FOLDER / f"{name}.json").read_text())


def with_its_encoder(path):
    """The fixture has a mark in place of each of the model's two files."""
    files = fetch_encoder()
    with ZipFile(FIXTURES / "inn-hollow-v1.offbook") as hollow, ZipFile(path, "w") as whole:
        for name in hollow.namelist():
            content = hollow.read(name)
            if name == "uint8.npy":
                start, middle, end = content.split(b"<model>")
                content = b"".join([start, files.network.data, middle, files.tokenizer.data, end])
            whole.writestr(name, content)
    return path


@pytest.mark.parametrize("has_encoder", [False, True])
def test_a_released_story_and_its_save_play_on(tmp_path, has_encoder):
    path = with_its_encoder(tmp_path / "old") if has_encoder else FIXTURES / "inn-v1.offbook"
    offbook.load(path).write(tmp_path / "new")
    for story in map(offbook.load, (path, tmp_path / "new")):
        scene = story.resume((FIXTURES / "inn-v1.json").read_text())
        assert (bool(story.encoder), scene.opening.gone, len(scene.log)) == (has_encoder, [], 8)
        assert scene.say("why did you sell the boat?").events[0].role == "tom"
        assert scene.say("Ann, I need a room").events[0].text == "Room 3 is yours."
        assert "milk" in scene.say("what does a grimling steal?").events[0].text.lower()
        assert "brandy" not in str(scene.say("what do you hide in the cellar?").events)
