"""Rules, norms and lore, as a scene's calls reach them."""

import json
import subprocess
import sys

import pytest

import offbook

RULES = """
(defact DAGreet (priority 1))
(defrule greet (template (toc hi)) => (assert (DAGreet)))
(defrule order (template (toc ?n:@number ales)) => (assert (DAOrder ?n)))
(defbeat fight (defrule calm (template (toc stop)) => (assert (DACalm))))
"""


@pytest.fixture
def tavern(tmp_path):
    (tmp_path / "tavern.rules").write_text(RULES)
    return offbook.load(tmp_path / "tavern.rules")


def test_a_story_understands_a_line_by_itself(tavern):
    acts = tavern.understand("two ales, and hi").acts
    assert [(act.act, act.args) for act in acts] == [("DAGreet", ()), ("DAOrder", (2,))]


def test_listeners_hear_their_acts_and_a_switch_outlasts_a_save(tavern):
    scene, heard = tavern.start(), []
    scene.listen("DACalm", heard.append)
    scene.say("hi, stop")
    assert heard == []
    scene.switch("fight")
    scene.say("hi, stop")
    assert [act.act for act in heard] == ["DACalm"]
    assert tavern.resume(scene.save()).say("stop").understanding.acts == heard
    with pytest.raises(offbook.OffbookError, match='Did you mean "fight"'):
        scene.switch("figt")


def test_going_off_script_is_a_fact_and_one_signal(restaurant):
    scene = restaurant.start()
    assert not scene.facts.get("story", "off_script")
    signals = [each for _ in range(12) for each in scene.act("eat", "Vase").signals]
    assert [each.name for each in signals] == ["off_script"]
    assert "Vase" in " ".join(signals[0].args)
    assert scene.facts.get("story", "off_script") and scene.verdict.off_script


def test_the_village_is_played_to_an_ending_over_json():
    command = [sys.executable, "-m", "offbook", "play", "village", "--json"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as game:

        def call(**request):
            print(json.dumps(request), file=game.stdin, flush=True)
            reply = json.loads(game.stdout.readline())
            assert "error" not in reply
            return reply

        assert json.loads(game.stdout.readline())["note"]
        visits, tried = {}, set()
        for number in range(2000):
            if (view := call(look=True))["ended"]:
                break
            menus = [call(to=who)["menu"] for who in view["people"]] or [view["menu"]]
            items = [item for menu in menus for item in menu]
            if item := next((i for i in items if i["bin"] == "goal" or i["id"] not in tried), None):
                tried.add(item["id"])
                call(choose=item["id"], to=item["to"] or None)
            else:
                visits[view["place"]] = number
                call(go=min((way["id"] for way in view["ways"]), key=lambda w: visits.get(w, -1)))
        game.stdin.close()
    assert view["ended"] and view["ending"]
