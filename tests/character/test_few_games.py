"""Three playtests: a recorded exchange answers its rewordings, and nothing else."""

import few_games
import pytest

import offbook

GAME = {
    "player": "guest",
    "character": "smith",
    "exchanges": [
        {"cue": cue, "answer": answer}
        for cue, answer in [
            ("how much is a horseshoe?", "Threepence, fitted."),
            ("where can I sleep tonight?", "Try the widow by the bridge."),
            ("who taught you the trade?", "My aunt, and her temper."),
            ("is the north road safe?", "Not since the thaw."),
            ("can you mend my sword?", "Leave it till morning."),
            ("my name is Jane Quill, what do you think of the mayor?", "He owes me for a gate."),
            ("why is the forge so hot?", "Cold iron never listened."),
        ]
    ],
}


@pytest.fixture(scope="module")
def smithy(tmp_path_factory):
    return few_games.story_of(GAME, tmp_path_factory.mktemp("smithy"))


def reply(story, line):
    return [row.text for row in story.start("guest").say(line).events]


@pytest.mark.parametrize("exchange", GAME["exchanges"], ids=lambda each: each["answer"])
def test_an_approved_line_answers_its_own_question(smithy, exchange):
    assert reply(smithy, exchange["cue"]) == [exchange["answer"]]


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("what does a horseshoe cost?", "Threepence, fitted."),
        ("I need somewhere to sleep", "Try the widow by the bridge."),
        pytest.param(
            "could you repair this sword",
            "Leave it till morning.",
            marks=pytest.mark.xfail(strict=True, reason="a synonym is taken for a near miss"),
        ),
        ("do you like turnips?", "…"),
        ("what time is it?", "…"),
        ("do not mend my sword", "…"),
    ],
)
def test_it_answers_rewordings_and_nothing_else(smithy, line, answer):
    assert reply(smithy, line) == [answer]


def test_a_cue_is_kept_without_personal_details(smithy):
    cues = " ".join(each.cue for each in smithy.built.repertory.exchanges)
    assert "mayor" in cues and "Quill" not in cues


def test_why_says_that_the_answer_is_withheld(write_games):
    games = [[f"guest: {x['cue']}", f"smith: {x['answer']}"] for x in GAME["exchanges"][:3]]
    turn = offbook.learn(write_games(games)).start("guest").say("how much is a horseshoe?")
    assert turn.why.is_withheld
    assert "offbook review --withheld" in str(turn.why)
