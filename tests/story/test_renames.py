"""Saves that are resumed after things have been renamed."""

import json

import pytest

import offbook
from offbook import OffbookError

FILES = {
    "offbook.toml": """
player = "guest"
encoder = false
cast.guest = {}
cast.ann = {}
""",
    "beats/a.beats": """
~ gold = 0
~ locked = true
secret heir: Aldous
on Greet
    Speaker: You have {gold}.
on Thank and met(player) and not locked
    Speaker: I know you.
== reward
~ gold += 100
~ locked = false
~ assert met(player)
~ Ann.feeling += 1
reveal heir
== hub
- chat
    Ann: A tip for you. [once]
    ...
    ...
    ...
""",
    "lore/ann.md": """
# The cellar
@then gold += 1

The [key](#key) is under the mat.
""",
    "quests.toml": """
start = "yard"
places.yard = { name = "The yard" }
places.shed = { name = "The shed", needs = ["key"] }
events.storm = { label = "Wait", text = "It pours." }
""",
}
RENAMES = [
    ("reward", "prize", 'the beat or step "reward"'),
    ("hub", "lobby", 'the beat "hub"'),
    ("gold", "coins", 'the variable "gold"'),
    ("met", "greeted", 'the fact "met"'),
    ("key", "latchkey", 'the token "key"'),
    ("heir", "prince", 'the secret "heir"'),
    ("yard", "court", 'the place "yard"'),
    ("storm", "squall", 'the event "storm"'),
]


@pytest.fixture(scope="module")
def story_with(tmp_path_factory):
    def load(edits=(), was_called=""):
        folder = tmp_path_factory.mktemp("story")
        for name, text in FILES.items():
            for old, new in edits:
                name, text = name.replace(old, new), text.replace(old, new)
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(
                text + f"[was_called]\n{was_called}" * name.startswith("off")
            )
        return offbook.load(folder)

    return load


def played(story):
    scene = story.start()
    scene.set("weather", "fine")  # the game's own, which no story mentions
    scene.say("what is under the mat?")
    scene.choose(next(item.id for item in scene.still().menu if item.bin == "action"))
    return scene


@pytest.fixture(scope="module")
def save(story_with):
    return played(story_with()).save()


def unlisted(save):
    """As earlier versions wrote it."""
    document = json.loads(save)
    del document["scene"]["names"]
    return json.dumps(document)


def test_an_unchanged_story_reports_nothing(story_with, save):
    story = story_with()
    assert story.resume(save).opening.gone == story.resume(unlisted(save)).opening.gone == []


@pytest.mark.parametrize(("old", "new", "reported"), RENAMES)
def test_a_rename_is_reported_once(story_with, save, old, new, reported):
    story = story_with([(old, new)])
    scene = story.resume(save)
    assert any(each.startswith(reported) for each in scene.opening.gone)
    assert story.resume(scene.save()).opening.gone == []


def test_a_save_of_an_earlier_version_reports_renames_too(story_with, save):
    story = story_with([("reward", "prize"), ("gold", "coins"), ("#key", "#fob"), ('"key', '"fob')])
    gone = str(story.resume(unlisted(save)).opening.gone)
    assert all(f'"{name}"' in gone for name in ("reward", "gold", "key"))


@pytest.mark.parametrize("form", [str, unlisted])
def test_what_was_called_something_else_keeps_its_progress(story_with, save, form):
    edits = [(old, new) for old, new, _ in RENAMES if old != "key"]
    edits += [("#key", "#fob"), ('"key', '"fob'), ("chat", "natter"), ("cellar", "vault")]
    names = [f'{new} = "{old}"' for old, new in edits[:-4]]
    names += ['fob = "key"', 'natter = ["talk", "chat"]', 'ann_the_vault = "ann_the_cellar"']
    story = story_with(edits, "\n".join(names))
    scene = story.resume(form(save))
    assert [each for each in scene.opening.gone if "question" not in each] == []
    assert scene.facts.relations == played(story).facts.relations
    scene.say("what is under the mat?")
    assert [each.text for each in scene.say("hello").events] == ["You have 101."]
    assert scene.say("thanks").events[0].text == "I know you."
    assert scene.go("shed").refused == ""


def test_a_variable_that_was_switched_off_stays_off(story_with, save):
    story = story_with([("locked", "sealed")], 'sealed = "locked"')
    assert story.resume(save).facts.get("story", "sealed") == ""


def test_a_renamed_character_keeps_her_feelings(story_with, save):
    story = story_with([("ann", "eve"), ("Ann", "Eve")], 'eve = "ann"')
    assert story.resume(save).memory.feeling("eve") == 1


@pytest.mark.parametrize(
    ("entry", "code"), [('reward = "hub"', "duplicate-name"), ('prize = "reward"', "unknown-name")]
)
def test_an_entry_that_cannot_work_is_refused(story_with, entry, code):
    with pytest.raises(OffbookError, match=code):
        story_with([], entry)


def test_an_old_name_may_be_given_in_any_case(story_with, save):
    story = story_with([("reward", "prize")], 'prize = "Reward"')
    assert story.resume(save).opening.gone == []
