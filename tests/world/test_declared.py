import pytest

import offbook

WORLD = """\
[places]
yard = "A yard."
shed = "A shed."
[roles]
thief = { place = "yard" }
[objects]
key = { type = "Key", place = "shed" }
far = { type = "Chest", place = "shed", locked = true }
near = { type = "Chest", place = "yard", locked = true }
[types]
Coin = { worth = 2 }
[verbs.take]
objects = ["Key"]
effects = ["assert has(actor, object)"]
[[verbs.open]]
objects = ["Chest"]
when = "object.locked and has(actor, key)"
effects = ["object.locked = false", "opened += 1", "new.on = object"]
appears = "Coin"
note = "It creaks."
[[verbs.open]]
refuse = "It will not open."
[verbs.flee]
when = "opened == 2"
effects = ["ended = true"]
"""


def load(tmp_path, text=WORLD):
    (tmp_path / "world.toml").write_bytes(text.encode())
    return offbook.load(tmp_path)


@pytest.mark.parametrize("text", [WORLD, "\ufeff" + WORLD.replace("\n", "\r\n").rstrip()])
def test_acts_resolve_to_the_nearest_instance_that_allows_them(tmp_path, text):
    scene = load(tmp_path, text).start()
    assert scene.act("open", "Chest").refused == "It will not open."
    scene.act("take", "key")
    turn = scene.act("OPEN", "chest")
    assert [str(event) for event in turn.events] == [
        "thief open Chest",
        "far.locked = ",
        "story.opened = 1",
        "world appear Coin",
        "coin1.worth = 2",
        "coin1.on = far",
    ]
    assert turn.note == "It creaks."
    assert scene.act("flee").refused
    assert scene.act("open", "Chest").events[0].id == "near"
    assert scene.act("flee").ended


@pytest.mark.parametrize(
    ("right", "wrong", "code", "line", "hint"),
    [
        ('["Key"]', '["Kye"]', "unknown-type", 13, '"Key"'),
        ('thief = { place = "yard"', 'thief = { place = "yrad"', "unknown-place", 5, '"yard"'),
        ("opened == 2", "opened = 2", "bad-condition", 24, "write =="),
        ("note =", "noet =", "bad-setting", 20, "noet"),
        ('appears = "Coin"', 'appears = "Coin', "bad-toml", 19, "quotes"),
        ('type = "Key", ', "", "missing-type", 7, "type ="),
    ],
)
def test_mistakes_give_line_cause_and_repair(tmp_path, right, wrong, code, line, hint):
    with pytest.raises(offbook.OffbookError) as raised:
        load(tmp_path, WORLD.replace(right, wrong))
    assert (raised.value.code, raised.value.diagnostic.place.line) == (code, line)
    assert hint in str(raised.value)


def test_all_seven_verbs_work_on_every_object(restaurant):
    things = [name for name, state in restaurant.start().look().items() if "type" in state]
    for thing in things:
        for verb in ["pickup", "inspect", "sit", "eat", "touch"]:
            assert restaurant.start().act(verb, thing).events[0].id == thing
    for verb, target in [("putdown", "Table"), ("give", "chef")]:
        scene = restaurant.start()
        assert scene.act(verb, "Vase", target).refused == "You are not holding that."
        scene.act("pickup", "Vase")
        assert scene.act(verb, "Vase", target).events[0].target == target


def test_food_goes_bite_by_bite(restaurant):
    scene = restaurant.start("waitress")
    scene.say("one soup, please", to="chef")
    scene.act("pickup", "Soup")
    assert [scene.act("eat", "Soup").events[1].value for _ in range(2)] == ["1", "0"]
    assert scene.act("eat", "Soup").refused == "There is nothing left of it."
