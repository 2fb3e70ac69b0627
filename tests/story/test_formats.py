"""Stored stories and saves. Versions 0.1.0 and 0.2.0 both wrote the inn's files, byte for byte."""

import json
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from msgspec.structs import replace

import offbook
from offbook.examples.restaurant.players import simulate, stolen_register
from offbook.lore.ask.model import Vectors
from offbook.norms.typicality import NormScorer
from offbook.story.formats.archive import write_story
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


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_storys_characters_take_orders_and_its_norms_judge(version, tmp_path):
    offbook.load(FIXTURES / f"story-v{version}.offbook").write(tmp_path / "new")
    story = offbook.load(tmp_path / "new")
    scene = story.start(seed=1)
    for line, thing in [("a beer, please", "Beer"), ("I fancy the salmon", "Salmon")]:
        assert [row.object for row in scene.say(line).events if row.verb == "putdown"] == [thing]
    assert tells_whole_meals_from_halves(story)


def test_an_older_storys_norms_notice_a_theft():
    judge = NormScorer(offbook.load(FIXTURES / "story-v1.offbook").built.norms)
    assert all(judge.score(each.events).off_script for each in simulate(6, 5, 0, stolen_register))


def test_an_older_story_of_the_papers_method_keeps_its_norms(tmp_path):
    with ZipFile(FIXTURES / "story-v1.offbook") as old, ZipFile(tmp_path / "paper", "w") as new:
        story = json.loads(old.read("story.json"))
        story["memory"]["thread"], story["settings"]["method"] = None, "paper"
        for name in old.namelist():
            new.writestr(name, json.dumps(story) if name == "story.json" else old.read(name))
    story = offbook.load(tmp_path / "paper")
    assert story.start().say("a beer, please").events
    assert tells_whole_meals_from_halves(story)


def tells_whole_meals_from_halves(story):
    def dinner(game):
        game.arrive()
        game.dine()
        game.pay()
        game.leave()

    judge = NormScorer(story.built.norms)
    meals = [each.events for each in simulate(10, 5, 0, dinner)]
    whole = sum(judge.score(each).off_script for each in meals)
    cut = sum(judge.score(each[: len(each) // 2]).off_script for each in meals)
    return whole <= 3 and cut >= 8


def test_lore_whose_tellings_each_have_their_own_vectors_answers_the_same(tmp_path):
    built = (story := offbook.load("village")).built
    shared = built.lore_index.vectors
    pieces = [shared.states[shared.starts[n] : shared.starts[n + 1]] for n in shared.texts]
    own = Vectors(
        shared.whole[shared.texts],
        np.cumsum([0, *map(len, pieces)]),
        np.concatenate(pieces),
        shared.cue_starts,
        shared.cues[shared.cue_rows],
    )
    path = tmp_path / "a.offbook"
    write_story(path, replace(built, lore_index=replace(built.lore_index, vectors=own)))
    older = offbook.load(path)
    assert len(own.states) > 2 * len(shared.states)
    for line in ("who keeps the goats?", "where can I find the priest?", "is anybody unwell?"):
        chances = [[bid.chance for bid in x.start().say(line).bids] for x in (story, older)]
        assert chances[0] == chances[1] != []
