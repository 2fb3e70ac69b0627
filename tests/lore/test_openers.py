"""A menu leads with questions that give nothing away."""

import offbook

WEDDING = "I married Edmund in Monte Carlo in 1921."


def test_a_general_question_comes_first_and_the_sentence_answers_it(story, play):
    game = play(story(mara=WEDDING))
    (opener,) = game.questions("mara")
    assert "Monte Carlo" not in opener
    assert "1921" not in opener
    assert not {"marry", "Edmund"} <= set(opener.strip("?").split())
    assert game.ask("mara", opener) == WEDDING


def test_a_word_lately_heard_does_not_lift_a_giveaway(story, play):
    game = play(story(mara=f"The cook hates Edmund.\n\n{WEDDING}"))
    game.ask("mara", "Who hates Edmund?")
    assert not [text for text in game.questions("mara") if "Monte" in text or "1921" in text]


def test_a_why_waits_for_its_what(story, play):
    game = play(story(mara="I keep a goat because the grass grows fast."))
    assert game.questions("mara") == ["What do you keep?"]
    game.ask("mara", "What do you keep?")
    assert game.questions("mara") == ["Why do you keep a goat?"]


def test_an_opener_does_not_undo_a_ban(story, tmp_path):
    lines = story(mara=WEDDING).lines
    with (tmp_path / "lines.lock").open("a") as lock:
        lock.writelines(f"[lines.{x.id}]\nban = true\n" for x in lines if x.kind != "opener")
    assert not [line for line in story().lines if line.shown]


def test_an_opener_wins_no_token_sooner_than_the_other_questions(story, play):
    game = play(story(mara="I gave [the ring](#ring) to [the diver](#diver) on Monday."))
    assert game.questions("mara") == []


def test_the_menu_can_be_turned_off_and_typing_still_works(story, tmp_path):
    story("menu = false\nevents.wave = { label = 'Wave' }", mara="I keep bees.")
    scene = offbook.load(tmp_path).start(seed=1)
    assert [item.text for item in scene.still().menu] == ["Wave"]
    assert "bees" in scene.say("what do you keep?", to="mara").events[0].text.lower()


def test_an_event_with_no_one_to_ask_about_is_asked_for_by_its_time(rows):
    said = {row.question for row in rows("In 1921 a storm put an end to a long peace.")}
    assert "What happened in 1921?" in said
