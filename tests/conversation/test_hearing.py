"""A line is read once: whom it calls, its parts, and how it stands to the things that it names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import offbook
from offbook.hearing.hearer import Earshot

MENU = """
(include standard)
(deflist thing beer wine soup lobster pizza ham (onion onion onions) salad)
"""


@pytest.fixture(scope="module")
def bar(tmp_path_factory):
    (path := tmp_path_factory.mktemp("bar") / "bar.rules").write_text(MENU)
    return offbook.load(path)


def hear(story, text):
    return story.hearer.hear(text, Earshot(present=["ann", "tom", "zoe"]))


@pytest.mark.parametrize(
    ("line", "called"),
    [
        ("Tom, hello", "tom"),
        ("tom where were you", "tom"),
        ("thanks Tom!!", "tom"),
        ("who did it tom", "tom"),
        ("zoe sit down", "zoe"),
        ("*ZOË* what happened", "zoe"),
        ("where is Tom?", None),
        ("Tom stole it", None),
        ("was it Tom", None),
        ("Ann, is Tom honest?", "ann"),
    ],
)
def test_whom_a_line_calls(hall, line, called):
    assert hear(hall, line).called == called


@pytest.mark.parametrize(
    ("chat", "full"),
    [
        ("who r u", "who are you"),
        ("wat is ur name", "what is your name"),
        ("whyd u leave", "why did you leave"),
    ],
)
def test_chat_spellings_are_heard_as_the_words_in_full(hall, chat, full):
    short, long = (hear(hall, line).parts[0] for line in (chat, full))
    assert (short.mood, short.sought, short.stems) == (long.mood, long.sought, long.stems)
    assert (short.meaning.vector == long.meaning.vector).all()


@pytest.mark.parametrize(
    ("line", "moods"),
    [
        ("hi, where were you and who saw you?", "formula asks asks"),
        ("hello sailor who are you", "formula asks"),
        ("thanks for the tip, what is in the box", "states asks"),
        ("you were in the study", "states"),
        ("open the door", "requests"),
        ("can you tell me who did it", "asks"),
        ("you left, didn't you?", "asks"),
        ("why not", "asks"),
        ("so is your haircut", "states"),
        ("theres a goat here", "states"),
    ],
)
def test_the_parts_of_a_line(hall, line, moods):
    assert [part.mood for part in hear(hall, line).parts] == moods.split()


@pytest.mark.parametrize(
    ("line", "stances"),
    [
        ("two beers, please", "(DAWant beer 2)"),
        ("my thirst demands a beer", "(DAWant beer 1)"),
        ("a pizza with ham", "(DAWant pizza 1) (DAWant ham 1)"),
        ("a pizza, hold the onions", "(DAWant pizza 1) (DADecline onion)"),
        ("anything but beer", "(DADecline beer)"),
        ("a beer? no thanks", "(DADecline beer)"),
        ("beer, no wait, wine", "(DADecline beer) (DAWant wine 1)"),
        ("the lobstre", "(DAWant lobster 1)"),
        ("is the soup hot?", "(DAAskAbout soup)"),
        ("beer or wine, hmm", "(DAAskAbout beer) (DAAskAbout wine)"),
        ("I hate soup", ""),
        ("this soup is cold", ""),
        ("the soup needs salt", ""),
        ("I'm allergic to lobster", ""),
    ],
)
def test_stances(bar, line, stances):
    acts = [act for act in bar.understand(line).acts if act.act[2:] in "Want Decline AskAbout"]
    acts = [str(act) for act in acts if act.args]
    assert sorted(acts) == sorted(f"{each})" for each in stances[:-1].split(") ") if each)


@pytest.mark.parametrize(
    ("line", "act", "is_meant"),
    [
        ("I will kill you", "DAThreaten", True),
        ("did he threaten to kill you?", "DAThreaten", False),
        ("you are a fool", "DAInsult", True),
        ("the cook is a fool", "DAInsult", False),
        ("she told me to get lost", "DAInsult", False),
        ("goodbye", "DAPart", True),
        ("did he say goodbye?", "DAPart", False),
    ],
)
def test_an_act_must_be_meant_for_the_hearer(bar, line, act, is_meant):
    assert any(each.act == act for each in bar.understand(line).acts) is is_meant


WORDS = "no not but and Tom beer wine please why , ? . it the hold a hi that 2 w/o again".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(WORDS), max_size=14))
def test_any_line_has_parts_in_order_and_one_stance_for_each_thing(bar, words):
    heard = hear(bar, " ".join(words))
    positions = [at for part in heard.parts for at in part.positions]
    assert positions == sorted({*positions})
    assert len({each.thing for each in heard.mentions}) == len(heard.mentions)
