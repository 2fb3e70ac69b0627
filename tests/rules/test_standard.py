import pytest

from offbook.rules.check import check_rules


@pytest.fixture(scope="module")
def hear(story):
    return story("(include standard) (defcharacter Grace she Gracie)")


def test_the_librarys_own_examples_hold(hear):
    assert check_rules(hear.understander.book) == []


@pytest.mark.parametrize(
    ("line", "acts"),
    [
        ("Hi Gracie. How are you?", "(DAGreet) (DAAsk) (DAReferTo Grace)"),
        ("Thanks for inviting me over.", "(DAThank)"),
        ("Okay.", "(DAAgree)"),
        ("Who is your creator?", "(DAOutOfStory) (DAAsk)"),
        ("sorry, you idiot", "(DAInsult) (DAApologise)"),
        ("I do not hate you", ""),
        ("that is not good", "(DACriticise)"),
        ("break a leg", "(DAComfort)"),
        ("I will break your leg", "(DAThreaten)"),
        ("no bad " * 140, "(DADisagree)"),
        ("no " * 333, "(DADisagree)"),
    ],
)
def test_lines_give_exactly_their_acts(hear, line, acts):
    assert hear(line) == acts


@pytest.mark.parametrize("order", ["{} (include standard)", "(include standard) {}"])
def test_a_story_can_extend_and_replace_the_library(story, order):
    own = "(deflist std-cue (greet ahoy)) (defrule std-thank (template (ta)) => (DAThank))"
    hear = story(order.format(own))
    assert list(map(hear, ["ahoy", "ta", "thanks"])) == ["(DAGreet)", "(DAThank)", ""]
    assert hear.understander.book.warnings == ()
