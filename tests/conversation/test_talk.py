"""The state of the talk."""

import pytest

import offbook


def test_whoever_was_called_answers_until_the_player_turns_away(hall, talk):
    scene = hall.start()
    assert talk(scene, "Tom, hello", "thanks") == ["tom: Not at all."]
    assert talk(hall.resume(scene.save()), "thanks") == ["tom: Not at all."]
    assert talk(scene, "hello Ann", "thanks") == ["ann: Not at all."]
    assert talk(scene, "Ann, wait. Tom, why did you steal the ring?")[0].startswith("tom: ")


@pytest.mark.parametrize(
    ("first", "follow_up", "fact"),
    [
        ("Tom, did you steal the ring?", "why?", "my sister is ill"),
        ("Tom, did you sell the ring?", "where?", "Bristol"),
        ("Tom, where did you sell it?", "for how much?", "nine pounds"),
        ("Tom, do you look after horses?", "how many?", "our"),
        ("Ann, did you hear a scream?", "when?", "midnight"),
        ("Ann, did you hear a scream?", "and then?", "library"),
        ("Ann, what did you find under the desk?", "whose is it?", "gardener"),
        ("Ann, who was your husband?", "did you love him?", "never loved"),
        ("Ann, what did Edgar keep?", "say that again", "pigeons"),
    ],
)
def test_a_follow_up_goes_on_from_the_last_fact_even_after_a_save(
    hall, talk, first, follow_up, fact
):
    scene = hall.start()
    scene.say(first)
    assert fact in talk(hall.resume(scene.save()), follow_up)[0]


def test_a_follow_up_with_nothing_to_follow_gets_no_fact(hall, talk):
    assert talk(hall.start(), "Ann, why?") == ["ann: I cannot say."]


def test_each_part_of_a_line_is_answered_in_order(hall):
    turn = hall.start().say("hello Tom, why did you steal the ring and where did you sell it?")
    assert turn.events[0].text == "Good morning."
    assert [reply.answer.line for reply in turn.replies] == [3, 4]
    assert turn.reply is turn.replies[0]


@pytest.mark.parametrize(
    ("line", "opening"),
    [
        ("Ann, is the rope the gardener's?", "ann: Yes"),
        ("Ann, did you love Edgar?", "ann: No"),
        ("Tom, you sold the ring", "tom: I sold it in Bristol."),
    ],
)
def test_yes_or_no_only_answers_a_question(hall, talk, line, opening):
    assert talk(hall.start(), line)[0].startswith(opening)


@pytest.mark.parametrize("line", ["Tom, is the grey mare old?", "Tom, did you pay the pawnbroker?"])
def test_a_fact_that_does_not_settle_a_question_has_no_yes_or_no(hall, talk, line):
    assert not talk(hall.start(), "Tom, do you keep horses?", line)[0].startswith(
        ("tom: Y", "tom: N")
    )


def test_more_is_never_the_same_again(hall, talk):
    assert "scream" not in talk(hall.start(), "Ann, did you hear a scream?", "tell me more")[0]


@pytest.mark.parametrize("line", ["", "{first} or {third}", "{first or {second}"])
def test_a_question_back_must_have_both_slots(tmp_path, line):
    (tmp_path / "offbook.toml").write_text(f'cast.ann.unsure = ["{line}"]')
    with pytest.raises(offbook.OffbookError, match="needs just the slots"):
        offbook.load(tmp_path)


PETS = "I keep a dog in the yard.\nI keep a cat in the barn.\nThe mill burned down in May.\n"


@pytest.mark.parametrize(
    ("pick", "place"), [("yes", 0), ("the first", 0), ("the second one", 1), ("not the first", 1)]
)
def test_a_character_asks_which_was_meant_and_hears_the_answer(tmp_path, pick, place):
    (tmp_path / "pets.md").write_text(PETS)
    story = offbook.load(tmp_path / "pets.md")
    scene = story.start()
    asked = scene.say("what do you keep?").reply
    assert asked.answer is None
    assert all(option.text in asked.text for option in asked.offers)
    assert scene.say("say that again").events[-1].text == asked.text
    assert story.resume(scene.save()).say(pick).reply.answer.id == asked.offers[place].id


@pytest.mark.parametrize("line", ["another one", "same again"])
def test_what_was_served_can_be_had_again(restaurant, line):
    scene = restaurant.start()
    scene.say("a coffee, please")
    assert [row.object for row in scene.say(line).events if row.verb == "appear"] == ["Coffee"]
