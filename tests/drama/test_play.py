"""Lines, reactions, the drama manager and story memory, through the scene's own calls."""

from itertools import pairwise

import pytest

import offbook
from offbook import OffbookError, Signal


@pytest.mark.parametrize("seed", range(5))
def test_variants_all_come_before_any_repeats_and_never_twice_running(written, said, seed):
    scene = written("on Greet\n    Ann: a | b | c").start(seed=seed)
    heard = [said(scene.say("hi"))[0] for _ in range(12)]
    assert all(set(heard[n : n + 3]) == {"a", "b", "c"} for n in range(0, 12, 3))
    assert all(one != other for one, other in pairwise(heard))


def test_a_line_that_nothing_understands_is_deflected_and_the_beat_goes_on(written, said):
    scene = written("== a\nAnn: One.\n...\nAnn: Two.\n...\nAnn: Three.").start()
    first, second = said(scene.say("zxq")), said(scene.say("🍺"))
    assert (first[1:], second[1:]) == (["Two."], ["Three."])
    assert first[0] != second[0]


def test_once_conditions_values_tags_and_signals(written, said):
    scene = written("""
        ~ gold = 1
        on ReferTo(?what)
            Ann: First time. [once]
            ~ gold += 2
            if gold > 4
                Ann: The {?what}, {player}? {gold * 2}. #proud #loud
            else
                ! ring(gold, "a, b")
    """).start()
    turn = scene.say("the vase")
    assert (said(turn), turn.signals) == (["First time."], [Signal("ring", (3, "a, b"))])
    turn = scene.say("the sofa")
    assert said(turn) == ["The sofa, Guest? 10."]
    assert turn.tags == {turn.events[0].line_id: ("proud", "loud")}


def test_the_narrowest_and_most_detailed_reaction_answers(written, said):
    scene = written("""
        on Praise
            Ann: global
        on Praise and ReferTo(vase)
            Ann: detailed
        on Insult [priority 1]
            Ann: urgent
        == a
        ...
            on Praise [once]
                Ann: pause
        ...
        ...
        on Praise or Insult
            Ann: beat
    """).start()
    lines = ["nice", "nice vase", "nice, you idiot", "nice", "nice vase"]
    assert [said(scene.say(line))[0] for line in lines] == [
        *("pause", "beat", "urgent", "global", "detailed")
    ]


def test_silence_comes_when_a_pause_runs_out_however_time_is_cut_up(written, said):
    scene = written("== a\n... 2\nAnn: Well?\n...\nAnn: Fine.").start()
    frames = [said(scene.wait(0.1)) for _ in range(120)]
    assert [(n, lines) for n, lines in enumerate(frames, 1) if lines] == [
        (20, ["Well?"]),
        (120, ["Fine."]),
    ]


def test_choices_wait_to_be_taken_by_id_by_words_or_by_act(written, said):
    story = written("""
        == shop
        - counter
            * An ale, please. [once]
                Ann: Ale.
            * The key. [if rich]
            * Nothing. [on Part]
                -> end left
        -> counter
    """)
    scene = story.start()
    ale, nothing = scene.opening.menu
    assert [item.id for item in scene.wait(99).menu] == [ale.id, nothing.id]
    assert said(scene.choose(ale.id)) == ["An ale, please.", "Ale."]
    before = scene.save()
    with pytest.raises(OffbookError, match="not-on-offer"):
        scene.choose(ale.id)
    assert scene.save() == before
    assert [item.text for item in scene.set("rich", True).menu] == ["The key.", "Nothing."]
    assert scene.say("goodbye").ending == "left"
    assert said(story.start().say("an ALE please")) == ["Ale."]


def test_the_manager_goes_by_preconditions_then_priority_then_the_arc(written, said):
    beats = {
        "calm": "[tension 1]",
        "row": "[tension 9]",
        "tiff": "[tension 5]",
        "locked": "[tension 1] [priority 9] [if done(tiff)]",
    }
    script = "".join(f"== {name} {how}\nAnn: {name}\n" for name, how in beats.items())
    assert said(written("arc 4 1 8\n" + script).start().opening) == [
        "tiff",
        "locked",
        "row",
        "calm",
    ]
    opening = written("arc 9 1 5\n" + script).start().opening
    assert said(opening) == ["row", "calm", "tiff", "locked"]
    assert "drama manager: row (the arc wants tension 9)" in str(opening.why)


def test_the_seed_settles_a_tie_in_tension(written, said):
    story = written("arc 1\n== a [tension 1]\nAnn: a\n== b [tension 1]\nAnn: b")
    assert {said(story.start(seed=seed).opening)[0] for seed in range(10)} == {"a", "b"}


def test_an_interrupted_beat_resumes_where_it_was(written, said):
    scene = written("""
        on Insult
            ~ cross = true
            Ann: Oh!
        == tour
        Ann: The hall.
        ...
        Ann: The stairs.
        ...
        on resume
            Ann: Where was I?
        == row [interrupts] [if cross]
        Bob: Take that back.
        ...
        Bob: Hmph.
    """).start()
    assert said(scene.say("you idiot")) == ["Oh!", "Take that back."]
    assert {each[:2] for each in scene.memory.conversations} == {
        ("row", "playing"),
        ("tour", "paused"),
    }
    assert said(scene.wait(10)) == ["Hmph.", "Where was I?", "The stairs."]
    assert scene.beat == "tour"


def test_a_beat_has_the_rules_of_its_name(folder, said):
    story = offbook.load(
        folder(
            {
                "rules/a.rules": "(defbeat bar (defrule ale (template ale) => (assert (DAAle))))",
                "beats/a.beats": "on Ale\n  Ann: Poured.\n== hall\n...\n== bar\n...\n== yard\n...",
            }
        )
    )
    scene = story.start()
    assert ["Poured." in said(scene.say("ale")) for _ in range(3)] == [False, True, False]


def test_memory_knows_how_long_ago_and_who_feels_what(written, said):
    scene = written("""
        feel Praise +1, Insult -2
        on ReferTo(vase) and vase.ago <= 2
            Ann: Again?
        on ReferTo(vase)
            Ann: My aunt's.
    """).start()
    lines = ["the vase", "the vase", "Bob, you idiot", "well done, Ann", "the vase"]
    answers = [said(scene.say(line))[0] for line in lines]
    assert [answers[n] for n in (0, 1, 4)] == ["My aunt's.", "Again?", "My aunt's."]
    scene.wait(10)
    assert scene.memory.conversations == [("vase", "raised", 1)]
    assert (scene.memory.feeling("ann"), scene.memory.feeling("bob")) == (1, -2)


def test_only_those_present_learn_a_secret_and_only_knowers_tell_it(written, said):
    scene = written("""
        secret will: the codicil [known to Ann]
        on Ask
            Speaker: It's in the codicils.
        on Thank
            ~ Bob.away = true
            reveal will
            Ann: The codicil's mine.
            Bob: I heard that.
            ~ Bob.away = false
    """).start()
    assert "locked" in str(scene.say("Ann, where is it?").why)
    assert said(scene.say("thanks")) == ["The codicil's mine."]
    assert [scene.memory.knows(who, "will") for who in ("guest", "ann", "bob")] == [1, 1, 0]
    assert "bob does not know" in str(scene.say("Bob, where is it?").why)
    assert said(scene.say("Ann, where is it?")) == ["It's in the codicils."]
    assert scene.memory.knows("bob", "will")


def test_a_vetoed_reaction_leaves_no_trace(written):
    scene = written("secret s: gold\non Greet\n    ~ told = 1\n    ! rang\n    Ann: Gold!").start()
    turn = scene.say("hi")
    assert (scene.facts.get("story", "told"), turn.signals) == ("", [])


@pytest.mark.parametrize(
    ("line", "to", "answers"),
    [
        ("Bob, thanks", None, "bob"),
        ("thanks Bob", None, "bob"),
        ("thank you, bob!", None, "bob"),
        ("thanks", "Bob", "bob"),
        ("thanks for inviting Bob", None, "ann"),
    ],
)
def test_whoever_is_addressed_answers(written, line, to, answers):
    scene = written("on Thank\n    Ann: Mine.\non Thank\n    Bob: Mine.").start()
    assert scene.say(line, to).events[0].role == answers


def test_a_line_to_someone_who_is_away_is_answered_by_those_who_are_left(dinner):
    assert dinner.start().say("hello", to="Ines").events[0].role == "theo"


def test_characters_take_turns_when_nobody_is_addressed(written):
    scene = written("on Thank\n    Ann: Mine.\non Thank\n    Bob: Mine.").start()
    assert [scene.say("thanks").events[0].role for _ in range(4)] == ["ann", "bob"] * 2


def test_those_who_share_a_role_each_have_their_own_state_and_cooldown(folder, said):
    guards = "".join(f'cast.g{n} = {{ role = "guard" }}\n' for n in range(20))
    beats = """
        event hit
        on hit(?part) [cooldown 5]
            ~ Guard.wounds += 1
            Guard: My {?part}! That's {Guard.wounds}.
        == watch
        ...
        Guard: Time.
    """
    path = folder({"offbook.toml": 'player = "thief"\n' + guards, "beats/a.beats": beats})
    scene = offbook.load(path).start()
    turn = scene.send("hit", "Arm", to="g7")
    assert [(each.role, each.text) for each in turn.events] == [("g7", "My Arm! That's 1.")]
    assert said(scene.send("hit", "leg", to="g7")) == []
    assert said(scene.send("hit", "leg", to="g8")) == ["My leg! That's 1."]
    scene.wait(5)
    assert said(scene.send("hit", "leg", to="g7")) == ["My leg! That's 2."]
    with pytest.raises(OffbookError, match='Did you mean "hit"'):
        scene.send("hitt")


def test_a_script_that_never_pauses_gives_the_game_its_frame_back(written):
    scene = written("== a\nAnn: Round.\n-> a").start()
    assert 0 < len(scene.opening.events) <= 500
    assert scene.is_mid_speech


def test_a_drama_cannot_be_played_as_one_of_its_speakers(dinner):
    with pytest.raises(OffbookError, match="Play as guest"):
        dinner.start("theo")


@pytest.mark.parametrize(
    ("lines", "reply"),
    [
        (["yes, the vase"], "Up we go."),
        (["the sofa", "yes"], "Up we go."),
        (["the sofa", "yes, thanks"], "Up we go."),
        (["the sofa", "yes, the vase"], "My vase."),
        (["the sofa", "yes, the vase", "ok"], "Up we go."),
    ],
)
def test_a_yes_to_a_question_left_behind_yields_to_the_rest_of_its_line(
    written, said, lines, reply
):
    scene = written("""
        on ReferTo(?what)
            Ann: My {?what}.
        on Thank
            Ann: Not at all.
        == a
        Ann: Will you come up?
        * Lead on. [on Agree]
            Ann: Up we go.
    """).start()
    assert [said(scene.say(line)) for line in lines][-1] == [reply]
