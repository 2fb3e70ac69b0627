"""Expressions, conditional words, parameters, scenes, and the errors that writers see."""

import pytest

import offbook
from offbook import OffbookError
from offbook.authoring.check import check_story
from offbook.authoring.transcripts import Transcript, differences


@pytest.mark.parametrize(
    ("written_as", "shown"),
    [
        ("{(a + 2) / 2}", "2.5"),
        ("{5 - 0.1}", "4.9"),
        ("{3 * 1.1}", "3.3"),
        ("{1000.1 - 1000}", "0.1"),
        ("{1 / 3 * 3}", "1"),
        ("{10 / 3}", "3.333333"),
        ("{0.1 + 0.2 == 0.3: yes|no}", "yes"),
        ("{7 % a} {-7 % a} {0.3 % 0.1} {7 % 0}", "1 2 0 0"),
        ("{round(2.5)} {round(2.675, 2)} {round(1234, -2)}", "3 2.68 1200"),
        ("{floor(-.5)} {ceil(.5)} {abs(-a)} {pow(2, a)}", "-1 1 3 8"),
        ("{min(a, 2, 5)} {max(a, 2)} {fixed(a / 2, 2)}", "2 3 1.50"),
        ("{twice(twice(a))}", "12"),
        ("{'big' if twice(a) > 5 else 'small'}", "big"),
        ("{a} {a == 1: coin|coins}", "3 coins"),
        ("Hello {a > 5: dear} friend", "Hello friend"),
        ("Hello{a > 2: , {a > 5: sir|number {a}}}.", "Hello, number 3."),
        (r"one\ntwo", "one\ntwo"),
        (r"C:\games \| \{a\}", r"C:\games | {a}"),
    ],
)
def test_a_line_shows_its_values(written, said, written_as, shown):
    story = written(f"~ a = 3\nfunction twice(n) = n * 2\n== one\nAnn: {written_as}")
    assert said(story.start().opening) == [shown]


DICE = """
    function die() = random(1, 6)
    function doubled(n) = n + n
    on Greet
        Ann: {die()} {die()} {doubled(die())}
"""


def test_dice_follow_the_seed_and_go_on_from_a_save(written, said):
    story = written(DICE)

    def throws(scene, count):
        return [[*map(int, said(scene.say("hi"))[0].split())] for _ in range(count)]

    first = throws(story.start(seed=1), 60)
    assert first == throws(story.start(seed=1), 60) != throws(story.start(seed=2), 60)
    assert {a for a, _, _ in first} == {1, 2, 3, 4, 5, 6}
    assert any(a != b for a, b, _ in first)
    assert all(doubled % 2 == 0 for *_, doubled in first)
    throws(scene := story.start(seed=1), 5)
    assert throws(story.resume(scene.save()), 5) == first[5:10]


def test_a_choice_that_chance_has_offered_can_be_taken(written):
    story = written("== a\n* Stay.\n* Run. [if random(1, 2) == 1]")
    menus = [(scene := story.start(seed=seed), scene.opening.menu) for seed in range(20)]
    assert {len(menu) for _, menu in menus} == {1, 2}
    for scene, menu in menus:
        assert scene.choose(menu[-1].id).events[0].text == menu[-1].text


def test_variants_in_order(written, said):
    scene = written("on Greet\n    Ann: a | b [sequence]\n    Bob: a | b [cycle]").start()
    assert ["".join(said(scene.say("hi"))) for _ in range(3)] == ["aa", "bb", "ba"]


def test_parameters_last_through_a_pause_a_reaction_and_a_save(written):
    story = written("""
        == feast
        do toast("the bride")
        -> toast(Bob)
        == toast(who)
        Ann: To {who}!
        ...
        ~ who.toasts += 1
        Ann: That's {who.toasts} for {who}.
        on Thank
            Ann: Thank {who}.
    """)
    lines = ["Ann: To the bride!", "> thanks", "Ann: Thank the bride."]
    lines += ["Ann: That's 1 for the bride.", "Ann: To Bob!", ">", "Ann: That's 1 for Bob."]
    assert differences(story, Transcript(lines=(*lines,))) == []


def test_a_variable_can_hold_a_thing(written, said):
    scene = written("""
        ~ potion.stock = 3
        ~ item = "potion"
        ~ door = "open"
        ~ door.locked = 2
        on Greet
            ~ item.stock -= 1
            ~ door = "shut"
            Ann: {potion.stock} {item.stock} {door.locked} {chosen.stock}
    """).start()
    scene.set("chosen", "potion")
    assert said(scene.say("hi")) == ["2 2 2 2"]


def test_the_game_sets_and_gets_what_the_script_calls_it(written, said):
    scene = written("on Greet [if Ann.trust > 1]\n    Ann: Friend.").start()
    scene.set("Ann.trust", 2)
    assert said(scene.say("hi")) == ["Friend."]
    assert scene.get("ann.trust") == scene.get("trust", "Ann") == 2


def test_other_files_use_the_scripts_functions(folder):
    files = {
        "beats/a.beats": "function fond(who) = who.trust % 2 == 1\non Greet\n    ~ Ann.trust += 1",
        "lore/ann.md": "# Bees\n@when fond(ann)\nI keep bees behind the mill.",
    }
    scene = offbook.load(folder(files)).start()
    assert [bool(x.menu) for x in (scene.opening, scene.say("hi"), scene.say("hi"))] == [0, 1, 0]


SCENES = """
    feel Insult -2
    on Greet
        Speaker: I am {speaker}.
    on other
        Speaker: Hm.
    == road
    (A road.)
    ...
    (Further on.)
    ...
    == forge [scene] [with Ann]
    ~ gifts += 1
    Ann: Visit {visits(forge)}. Well?
    * Goodbye.
        -> end
    * To the inn.
        -> inn
    on resume
        Ann: As I was saying.
    == inn [scene] [with Bob]
    Bob: Ann feels {Ann.feeling}, after {gifts}.
"""


def test_scenes_share_one_world_and_each_keeps_its_place(written):
    lines = """(A road.)
        > /enter forge
        Ann: Visit 1. Well?
          1. Goodbye.
          2. To the inn.
        > you fool
        Ann: Hm.
          1. Goodbye.
          2. To the inn.
        > /enter inn
        Bob: Ann feels -2, after 1.
        > hello Ann
        Bob: I am Bob.
        > /enter forge
        Ann: As I was saying.
          1. Goodbye.
          2. To the inn.
        > 1
        Guest: Goodbye.
        THE END
        > /enter forge
        Ann: Visit 2. Well?
          1. Goodbye.
          2. To the inn.
        > 2
        Guest: To the inn.
        Bob: Ann feels -2, after 2.
        > /enter
        >
        (Further on.)"""
    story = written(SCENES)
    transcript = Transcript(lines=tuple(x.removeprefix(" " * 8) for x in lines.split("\n")))
    assert differences(story, transcript) == []


def test_a_scene_that_an_edit_removed_is_reported(written):
    scene = written(SCENES).start()
    scene.enter("forge")
    edited = written(SCENES.split("== forge")[0]).resume(scene.save())
    assert 'the scene "forge" is gone' in edited.opening.gone
    assert edited.present == ["ann", "bob"]


def test_a_scene_without_the_one_who_deflects_still_deflects(written, said):
    scene = written("on other\n    Ann: Eh?\n== inn [scene] [with Bob]").start()
    scene.enter("inn")
    assert said(scene.say("flibbertigibbet")) not in (["Eh?"], ["…"], [])


def test_an_unknown_scene_is_refused(written):
    with pytest.raises(OffbookError, match='Did you mean "forge"'):
        written(SCENES).start().enter("froge")


def test_every_mistake_in_a_file_is_reported(written):
    with pytest.raises(OffbookError) as raised:
        written("""
            thing rope
                price 3
            on Gret [onse]
                Anne: {gold && 1}
            == a
            if gold = 2
                Ann: {rond(gold)}
                  ~ gold
            do toast
            -> nowhere
            == toast(who)
        """)
    assert [(each.place.line, each.code) for each in raised.value.diagnostics] == [
        *[(3, "bad-line"), (4, "unknown-option"), (4, "unknown-act"), (5, "unknown-character")],
        *[(5, "bad-condition"), (7, "bad-condition"), (9, "bad-indent")],
        *[(10, "wrong-arguments"), (11, "unknown-beat-or-step")],
    ]


@pytest.mark.parametrize(
    ("effect", "trouble", "repair"),
    [
        ("a = b && c", "`&&`", "`and`"),
        ("a == 2", "`==`", "one ="),
        ("a = (b + 2", '"(" is not closed', '")"'),
        ("a = b +", 'missing after "+"', "Write it like"),
        ("a++", "`++`", "+= 1"),
        ("a = 2 ^ 3", "`^`", "pow"),
        ("a = 'b", "`'`", "Close the quotation"),
        ("a = min(1)", "cannot take 1 argument", "min(gold, 10)"),
        ("a = loop(1)", "calls itself", "step"),
    ],
)
def test_a_bad_expression_names_its_trouble(written, effect, trouble, repair):
    function = "function loop(n) = loop(n)\n" * ("loop" in effect)
    with pytest.raises(OffbookError) as raised:
        written(f"~ {effect}\n{function}")
    assert trouble in raised.value.diagnostic.cause
    assert repair in raised.value.diagnostic.repair


def test_functions_cannot_multiply_without_bound(written):
    chain = [f"function f{n}(x) = f{n + 1}(f{n + 1}(x))" for n in range(40)]
    with pytest.raises(OffbookError, match="too large"):
        written("\n".join([*chain, "function f40(x) = x + x"]))


@pytest.mark.parametrize(
    ("script", "code", "repair"),
    [
        ("~ item = potion", "never-set", 'in quotes: "potion"'),
        ("on Want(?item)\n    Ann: {item.price}", "never-set", "?item"),
        ("on Want(?item)\n    Ann: {?n}", "never-set", "Want(?n)"),
        ("thing a: grog\nthing b: grog", "duplicate-name", "one of them"),
        ("on Greet\n    Ann: {'Sir ' + turn}", "bad-value", "Sir {name}"),
        ("on ReferTo(vaze)\n    Ann: Yes.", "unknown-thing", 'Did you mean "vase"'),
        ("thing rope\n    price = 1\n~ a = ropes.price", "unknown-thing", "rope"),
    ],
)
def test_check_finds_a_likely_slip(written, script, code, repair):
    assert any(x.code == code and repair in x.repair for x in check_story(written(script), 0))


@pytest.mark.parametrize(("gate", "is_stuck"), [("", False), ("[if proof > 0]", True)])
def test_a_hub_that_an_accusation_leaves_can_end(written, gate, is_stuck):
    story = written(f"""
        ~ proof = 0
        == hub
        ...
        -> hub
        on ReferTo(vase) and ReferTo(sofa) and Threaten and Flirt and Maybe and Comfort {gate}
            -> end
    """)
    assert any(each.code == "cannot-end" for each in check_story(story, 5)) == is_stuck


def test_an_ink_script_is_named_as_one(tmp_path):
    (tmp_path / "x.ink").write_text("Hello.")
    with pytest.raises(OffbookError, match="an ink script"):
        offbook.load(tmp_path / "x.ink")
