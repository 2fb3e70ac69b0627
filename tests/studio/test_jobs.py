"""What the studio works out in the background, on the bundled stories."""

import json
import shutil
import tomllib
from base64 import b64decode

import pytest
from msgspec.structs import replace

import offbook
from offbook.authoring.ratings import rate
from offbook.authoring.source import Source
from offbook.loading import EXAMPLES
from offbook.studio import studying
from offbook.studio.rehearsal import Rehearsal
from offbook.studio.tabs.calibrate import calibrated
from offbook.studio.tokens import token_graph


def quietly(doing):
    pass


def test_the_token_graph_marks_where_play_stops():
    village = offbook.load("village")
    lore = village.built.lore
    tokens = lore.tokens | {"limp": replace(lore.tokens["limp"], needs=("gout",))}
    graph = token_graph(quietly, replace(lore, tokens=tokens), village.default_role)
    assert {"dead-end", "token-cycle"} <= {fault.code for fault in graph.faults}
    nodes = b64decode(graph.image.partition(",")[2]).decode().split('class="node"')
    looks = {name: next(x for x in nodes if f">{name}<" in x) for name in ("theft", "limp", "bell")}
    assert "dead end" in looks["limp"] and "never reached" in looks["bell"]
    assert "dead end" not in looks["theft"] and "never" not in looks["theft"]


def test_the_studio_and_the_command_calibrate_alike(write_games, tmp_path, run):
    usual = ["ann: a room please", "bob: the attic", "ann take Key", "ann open Door"]
    odd = ["ann take Vase", "ann take Vase", "bob: stop"]
    log = write_games([usual] * 9 + [odd] * 3)
    (story := tmp_path / "inn/logs").mkdir(parents=True)
    shutil.move(log, story)
    for number in range(12):
        rate(story.parent, f"g{number}", 7 if number < 9 else 2)
    norms = offbook.load(story.parent).built.norms
    result, _ = studying.calibrate(quietly, Source.of(story.parent), norms, [])
    told = json.loads(run("calibrate", story.parent, "--json").stdout)
    assert (told["neutral"], told["tuned_on"] + told["tested_on"]) == (4, 12)
    assert told["trials"]["structure"]["r"] == result.trials["structure"].r


def test_a_scene_goes_on_in_a_rebuilt_story_and_can_be_undone_past_it():
    rehearsal, first = Rehearsal(Source.of(EXAMPLES / "dinner")), offbook.load("dinner")
    rehearsal.play(rehearsal.follow(first), "can I come in?")
    log = rehearsal.sitting.scene.log
    sitting = rehearsal.follow(rebuilt := offbook.load("dinner"))
    assert (sitting.story, sitting.scene.log) == (rebuilt, log)
    rehearsal.undo(sitting)
    assert len(rehearsal.exchanges) == 1
    assert sitting.scene.log == first.start().log


def test_a_scene_that_cannot_go_on_says_why_it_starts_again():
    rehearsal = Rehearsal(Source.of(EXAMPLES / "dinner"))
    rehearsal.play(rehearsal.follow(offbook.load("dinner")), "can I come in?")
    rehearsal.follow(offbook.load("village"))
    assert rehearsal.exchanges[-1].aside.startswith("The story changed, and the scene starts again")
    assert not rehearsal.has_played


@pytest.mark.parametrize(
    "before", ["", 'title = "x"', "[norms]\nmix = 1\ncount = 'tokens'\n[norms.names]\nmix = 'a'\n"]
)
def test_a_calibration_changes_only_its_own_settings(before):
    wanted = tomllib.loads(before)
    wanted.setdefault("norms", {})["mix"] = 0.5
    assert tomllib.loads(calibrated(before, "[norms]\nmix = 0.5\n")) == wanted
