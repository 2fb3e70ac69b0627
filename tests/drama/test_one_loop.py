"""Written reactions, lore and recorded play in one character, before the same critics."""

import pytest
from msgspec.structs import replace

import offbook
from offbook import OffbookError
from offbook.story.settings import Member


def test_each_source_answers_in_its_turn(restaurant):
    scene = restaurant.start()
    lines = ["good evening", "what's in the soup?", "my compliments to the chef", "zxq blorp"]
    goals = [next(each.goal for each in scene.say(line).why if each.move) for line in lines]
    assert goals == ["respond_to_utterance", "answer_from_lore", "react", "deflect"]


def test_asking_about_a_dish_does_not_order_it(restaurant):
    scene = restaurant.start()
    assert "potatoes" in scene.say("what is in the soup?").events[0].text
    scene.wait(30)
    assert "Soup" not in [row.object for row in scene.log]


def test_a_written_line_wins_and_why_shows_what_it_beat(restaurant, written, said):
    story = written("on anything [priority 1]\n    Waitress: Ask the chef.", restaurant.built)
    turn = story.start().say("what is in the soup?")
    assert said(turn)[0] == "Ask the chef."
    assert [each.goal for each in turn.why[0].outranked] == [
        "answer_from_lore",
        "recorded play",
    ]
    assert "outranked answer_from_lore" in str(turn.why)


def test_a_critic_of_the_games_own_judges_written_lines_too(restaurant):
    def no_candles(proposal, board):
        return "fire risk" if proposal.event and "candle" in (proposal.event.text or "") else None

    turn = restaurant.extend(critics=[no_candles]).start().say("it's my birthday")
    assert "candle" not in str(turn.events)
    assert "no_candles: fire risk" in str(turn.why)


@pytest.mark.parametrize(
    ("word", "line", "reaction"),
    [
        ("welcome", "good evening", ""),
        ("potatoes", "what is in the soup?", ""),
        ("vault", "hello", "on anything [priority 1]\n    Waitress: The vault!"),
    ],
    ids=["recorded", "lore", "written"],
)
def test_a_secret_stays_locked_whichever_proposer_would_tell_it(
    restaurant, written, word, line, reaction
):
    story = written(f"secret s: {word} [until open]\n{reaction}", restaurant.built)

    def shown(is_open, seed):
        scene = story.start(seed=seed)
        scene.set("open", is_open)
        turn = scene.say(line)
        assert turn.events
        return " ".join(each.text or "" for each in (*turn.events, *turn.menu)).casefold()

    assert not any(word in shown(False, seed) for seed in range(8))
    assert any(word in shown(True, seed) for seed in range(8))


def test_a_question_that_would_tell_a_secret_cannot_be_chosen_by_its_id(restaurant, written):
    soup = next(line.id for line in restaurant.built.lore.lines if "potatoes" in line.answer)
    with pytest.raises(OffbookError, match="not-on-offer"):
        written("secret s: potatoes", restaurant.built).start().choose(soup)


def test_a_script_cannot_tell_a_locked_token_or_speak_from_another_place(written, said):
    village = offbook.load("village").built
    script = "on anything\n    Wren: Try the poppy tea.\non anything\n    Bram: Hello."
    turn = written(script, village).start().say("hi")
    assert "poppy" not in " ".join(said(turn))
    assert 'the token "drugged" is locked' in str(turn.why)
    assert "bram is not here" in str(turn.why)


def test_a_script_barks_on_an_act_and_acts_in_the_world(restaurant, written):
    script = """
        on did(customer, sit, Chair)
            Waitress /pickup Menu
            Waitress /give Vase customer
            Waitress: Your menu.
    """
    turn = written(script, restaurant.built).start().act("sit", "Chair")
    moves = [str(each) for each in turn.events if each.kind != "state"]
    assert moves[:3] == ["customer sit Chair", "waitress pickup Menu", "waitress: Your menu."]
    assert "unmet_precondition" in str(turn.why)


def test_a_script_waits_for_the_engine_to_carry_out_its_act(restaurant, written, said):
    story = written("== a\nWaitress /pickup Menu\nWaitress: Here.\n...", restaurant.built)
    scene = story.start(engine=True)
    assert (scene.opening.pending.verb, said(scene.opening)) == ("pickup", [])
    assert said(story.resume(scene.save()).report()) == ["Here."]


@pytest.mark.parametrize(
    "script",
    ["on off_script\n    Waitress: Sir!", "== steer [interrupts] [if off_script]\nWaitress: Sir!"],
)
def test_a_script_answers_the_off_script_signal(restaurant, written, said, script):
    scene = written(script, restaurant.built).start()
    for _ in range(30):
        turn = scene.act("eat", "Vase")
        if turn.signals:
            break
        assert "Sir!" not in said(turn)
    assert [signal.name for signal in turn.signals] == ["off_script"]
    assert scene.facts.get("story", "off_script")
    assert "Sir!" in said(turn)


def test_characters_who_share_a_recorded_role_answer_under_their_own_names(restaurant):
    cast = {name: Member(role="waitress") for name in ("may", "june")}
    built = replace(restaurant.built, settings=replace(restaurant.settings, cast=cast), lore=None)
    scene = offbook.Story(replace(built, script=type(built.script)())).start()
    assert scene.say("hello", to="june").events[0].role == "june"
    served = scene.say("a beer, please", to="may").events
    assert {row.role for row in served if row.object == "Beer" and row.verb == "pickup"} == {"may"}


def test_in_another_role_the_script_is_silent(restaurant):
    turn = restaurant.start("waitress").say("happy birthday")
    assert not any(each.cue for decision in turn.why for each in decision.candidates)


def test_a_story_of_lore_alone_deflects_in_words(folder):
    scene = offbook.load(folder({"lore/bob.md": "I catch eels."})).start()
    answers = [scene.say("zxq", to="bob").events[0] for _ in range(3)]
    assert {each.role for each in answers} == {"bob"}
    assert len({each.text for each in answers} - {"…"}) == 3
