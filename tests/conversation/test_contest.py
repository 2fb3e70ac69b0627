"""One contest decides who replies."""

import pytest

import offbook
from benchmarks.shop import write_shop
from offbook.authoring.check import check_story

PRY = "(include standard) (defrule pry (template (toc married)) => (DAPry))"


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("Ann, how long were you married?", "twelve years"),
        ("Ann, where were you yesterday evening?", "I was in my room."),
        ("Ann, what do you know about the pigoens", "pigeons"),
        ("Ann, what is the capital of Peru?", "I cannot say."),
        ("Ann, who inherits the house?", "I cannot say."),
        ("Ann, I had toast for breakfast", "Pardon?"),
    ],
)
def test_the_likeliest_source_replies(hall, talk, line, reply):
    (said,) = talk(hall.start(), line)
    assert reply in said


@pytest.mark.parametrize(
    ("line", "replies"),
    [
        ("Good morning! Where were you last night?", ["Good morning.", "I was in my room."]),
        ("Thanks. You are under arrest.", ["Not at all.", "You are making a mistake."]),
        ("Hello, you idiot.", ["How rude."]),
    ],
)
def test_a_courtesy_does_not_use_up_the_lines_one_reaction(hall, line, replies):
    assert [each.text for each in hall.start().say(line).events] == replies


def test_a_question_about_a_threat_is_no_threat(hall, talk):
    scene = hall.start()
    assert "last spring" in talk(scene, "Ann, did he threaten to kill you?")[0]
    assert scene.memory.feeling("ann") == 0
    assert talk(scene, "I will kill you") == ["ann: How dare you."]
    assert scene.memory.feeling("ann") == -3


def test_the_bids_for_a_part_share_one_chance_and_why_shows_it(hall):
    turn = hall.start().say("Ann, how long were you married?")
    assert 0.5 < turn.why[0].chance == max(bid.chance for bid in turn.bids)
    assert sum(bid.chance for bid in turn.bids) <= 1
    assert f"chance {turn.why[0].chance:.2f}" in str(turn.why)


@pytest.mark.parametrize(
    "files",
    [
        {"beats/hall.beats": "on Ask [priority 1]\n    Ann: Mind your business."},
        {
            "rules/own.rules": PRY,
            "beats/hall.beats": "on Pry\n    Ann: Mind your business.",
        },
    ],
    ids=["priority", "template"],
)
def test_what_the_author_insists_on_wins_outright(hall_with, talk, files):
    scene = offbook.load(hall_with(files)).start()
    assert talk(scene, "Ann, how long were you married?") == ["ann: Mind your business."]


def test_check_warns_where_examples_would_take_lores_questions(hall, hall_with):
    def warnings(story):
        return [each.cause for each in check_story(story, 0) if each.code == "takes-lore"]

    rows = ["what did he keep?", "what did Edgar collect?", "what animals did Edgar keep?"]
    rows += ["what did your husband keep?", "did Edgar keep anything?", "what were his hobbies?"]
    folder = hall_with({})
    with (folder / "examples.csv").open("a") as file:
        file.writelines(f"{row},Hobby\n" for row in rows)
    assert warnings(hall) == []
    (cause,) = warnings(offbook.load(folder))
    assert "Hobby" in cause
    assert "lore/ann.md:" in cause


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("I'm allergic to lobster", "Thank you for telling me"),
        ("what have you got to drink", "water, beer, wine"),
        ("how much is the steak", "eighteen pounds"),
        ("this soup is stone cold", ""),
        ("I can't pay", ""),
    ],
)
def test_the_waitress_serves_nothing_that_was_not_ordered(restaurant, line, reply):
    scene = restaurant.start()
    (event,) = scene.say(line).events
    assert reply in event.text
    assert "appear" not in [row.verb for row in scene.wait(30).events]


def test_a_recorded_line_is_known_by_its_meaning(restaurant):
    assert "past the bar" in restaurant.start().say("wheres the bathroom").events[0].text


def test_an_order_is_not_lost_to_an_act_that_it_sounds_like(restaurant):
    turn = restaurant.start().say("I'm starving, bring me the steak")
    assert "Steak" in [row.object for row in turn.events if row.verb == "appear"]


def test_a_rule_can_correct_what_a_learned_character_takes_for_an_order(tmp_path):
    for name in ("logs", "rules"):
        (tmp_path / name).mkdir()
    write_shop(tmp_path / "logs/shop.jsonl")

    def fetched():
        turn = offbook.load(tmp_path).start("buyer").say("rope, my foot")
        return [row.object for row in turn.events if row.verb == "fetch"]

    assert fetched() == ["Rope"]
    rule = "(defrule scoff (template (rope my foot)) => (assert (DADecline Rope)))"
    (tmp_path / "rules/own.rules").write_text(rule)
    assert fetched() == []


def test_a_sensor_of_the_games_own_is_heard_under_the_default_method(restaurant):
    def thirsty(board):
        last = board.scene.last
        return "they asked for beer" if last and "beer" in (last.text or "") else None

    turn = restaurant.extend(sensors=[thirsty]).start().say("a beer, please")
    assert "sensor thirsty: they asked for beer" in str(turn.why)
