"""Saves that are resumed after the story has been edited."""

from dataclasses import dataclass, field
from itertools import count
from random import Random

import pytest

import offbook
from offbook import OffbookError
from offbook.authoring.playtest import RandomPlayer
from offbook.build.sources import beats_of
from offbook.loading import EXAMPLES

TAVERN = """
    == bar
    Ann: Evening.
    ...
    Ann: What'll it be?
    * Ale
        Ann: One ale.
    * Stew
        Ann: One stew.
    Ann: Enjoy.
    ...
    == street
    Bob: Cold out.
    ...
"""


@pytest.fixture
def at_the_menu(written):
    """Return a function from an edit to the resumed scene and the id that Ale had."""
    scene = written(TAVERN).start()
    ale = scene.wait(10).menu[0].id

    def resume(*edits):
        text = TAVERN
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        return written(text).resume(scene.save()), ale

    return resume


@pytest.mark.parametrize(
    "edit",
    [
        ("* Ale", "* Rob\n        Ann: Help!\n    * Ale"),
        ("What'll it be?", "Your order?"),
        ("Ann: What'll it be?\n", "\n"),
        ("    Ann: Evening.\n    ...\n", ""),
        ("* Ale", "Ann: Quickly.\n    * Ale"),
        ("== bar", "== new\n    Bob: New.\n    == bar"),
    ],
)
def test_ale_is_still_ale(at_the_menu, said, edit):
    scene, ale = at_the_menu(edit)
    assert scene.opening.gone == []
    assert said(scene.choose(ale)) == ["Ale", "One ale.", "Enjoy."]


@pytest.mark.parametrize(
    ("edits", "reported"),
    [
        ([("* Ale", "* Rob")], "no longer on offer"),
        ([("== bar", "== inn")], 'the beat "bar"'),
        ([("What'll it be?", "What's the poison in?"), ("One ", "Not the ")], "place reached"),
    ],
)
def test_what_is_gone_is_reported_and_nothing_plays_in_its_place(at_the_menu, edits, reported):
    scene, ale = at_the_menu(*edits)
    assert reported in scene.opening.gone[0]
    with pytest.raises(OffbookError, match="not-on-offer"):
        scene.choose(ale)
    assert scene.say("hello").events


def test_a_plain_pause_is_found_again_when_the_lines_round_it_are_reworded(written, said):
    save = written(TAVERN).start().save()
    scene = written(TAVERN.replace("Evening.", "Morning.").replace("it be", "you have")).resume(
        save
    )
    assert (scene.opening.gone, said(scene.wait(10))) == ([], ["What'll you have?"])


def test_a_new_variable_gets_its_first_value_and_an_old_one_keeps_its_own(written):
    save = written("~ gold = 1\n== a\n~ gold += 1\n...").start().save()
    facts = written("~ gold = 50\n~ keys = 3\n== a\n~ gold += 1\n...").resume(save).facts
    assert (facts.get("story", "gold"), facts.get("story", "keys")) == (2, 3)


def test_a_removed_character_and_a_removed_beats_rules_are_reported(folder):
    files = {"rules/a.rules": "(defbeat a)", "beats/a.beats": "== a\n..."}
    save = offbook.load(folder(files)).start().save()
    files |= {"rules/a.rules": "", "offbook.toml": 'player = "guest"\ncast.ann = {}'}
    scene = offbook.load(folder(files)).resume(save)
    assert scene.opening.gone == [
        'the character "bob" is gone',
        'the rules of the beat "a" are gone',
    ]
    assert scene.say("hi").events[0].role == "ann"


def test_written_ids_keep_old_saves_and_outlast_rewording(folder, cli, said):
    path = folder({"beats/a.beats": TAVERN.replace("* Ale", "* Ale  // cheap")})
    beats = path / "beats/a.beats"
    beats.write_bytes(beats.read_bytes().replace(b"\n", b"\r\n"))
    scene = offbook.load(path).start()
    ale = scene.wait(10).menu[0].id
    assert "8 ids added" in cli("ids", path).output
    assert f"* Ale #id:{ale}  // cheap\r\n".encode() in beats.read_bytes()
    assert "0 ids added" in cli("ids", path).output
    beats.write_bytes(beats.read_bytes().replace(b"* Ale", b"* A pint"))
    assert said(offbook.load(path).resume(scene.save()).choose(ale))[:2] == ["A pint", "One ale."]


@dataclass(eq=False)
class Option:
    number: int  # what taking it signals, whatever is done to its words
    text: str
    reply: str
    id: str = ""


@dataclass(eq=False)
class Question:
    prompt: str
    options: list[Option] = field(default_factory=list)


class Draft:
    """A random story, with choices that read alike, and the edits that a writer makes to one."""

    def __init__(self, random):
        self.random, self.numbers = random, count(1)
        self.beats = {f"b{n}": [self.question() for _ in range(3)] for n in range(3)}

    def words(self):
        return f"words {next(self.numbers)}"

    def option(self, text=None):
        number = next(self.numbers)
        named = f"#id:o{number}" if self.random.random() < 0.3 else ""
        return Option(number, text or self.words(), self.words(), named)

    def question(self):
        texts = self.random.sample(["Yes", "No", None, None], self.random.randint(0, 3))
        return Question(self.words(), [self.option(text) for text in texts])

    def edit(self):
        random = self.random
        questions = self.beats[name := random.choice(list(self.beats))]
        question = random.choice(questions)
        options = question.options
        match random.randrange(11):
            case 0:
                options.insert(random.randint(0, len(options)), self.option())
            case 1:
                questions.insert(random.randint(0, len(questions)), self.question())
            case 2:
                random.shuffle(options)
            case 3:
                random.shuffle(questions)
            case 4:
                self.beats = dict(random.sample(list(self.beats.items()), len(self.beats)))
            case 5:
                question.prompt = self.words()
            case 6 if options:
                random.choice(options).text = self.words()
            case 7 if options:
                random.choice(options).reply = self.words()
            case 8 if options:
                options.remove(random.choice(options))
            case 9 if len(questions) > 1:
                questions.remove(question)
            case 10 if len(self.beats) > 1:
                del self.beats[name]

    def __str__(self):
        rows = []
        for name, questions in self.beats.items():
            rows.append(f"== {name}")
            for question in questions:
                rows += [f"Ann: {question.prompt}", "..."]
                for each in question.options:
                    rows += [f"* {each.text} {each.id}", f"  ! took({each.number})"]
                    rows.append(f"  Bob: {each.reply}")
        return "\n".join(rows)

    def options(self):
        asked = (question for questions in self.beats.values() for question in questions)
        return {each.number: each for question in asked for each in question.options}


def taken(story, save, id_):
    try:
        return story.resume(save).choose(id_).signals[0].args[0]
    except OffbookError as error:
        assert error.code == "not-on-offer"
        return None


def test_random_edits_never_give_a_wrong_choice_or_lose_one_in_silence(written):
    kept = refused = 0
    for seed in range(250):
        draft = Draft(random := Random(seed))
        scene = (before := written(str(draft))).start()
        turn = scene.opening
        for _ in range(random.randrange(7)):
            turn = scene.choose(random.choice(turn.menu).id) if turn.menu else scene.wait(10)
        save = scene.save()
        for _ in range(random.randint(1, 12)):
            draft.edit()
        resumed = (after := written(str(draft))).resume(save)
        for item in turn.menu:
            meant, got = taken(before, save, item.id), taken(after, save, item.id)
            assert got in (meant, None), seed
            option = draft.options().get(meant)
            if got is None:
                assert resumed.opening.gone, seed
                is_same = option and (option.id or option.text == item.text not in ("Yes", "No"))
                assert not is_same, seed
            kept, refused = kept + bool(got), refused + (not got)
        assert resumed.say("hello").events
    assert kept > 100 < refused * 2


def test_dinner_goes_on_after_any_lines_are_cut_copied_or_swapped(dinner, written):
    source = "\n== anytime\n".join(beats_of(EXAMPLES / "dinner").values()).split("\n")
    player, edited = RandomPlayer(dinner), []
    for seed in range(30):
        random, rows = Random(seed), source.copy()
        for _ in range(3):
            one, other = random.sample(range(len(rows)), 2)
            rows[one] = random.choice(["", rows[other], rows[one].replace(" the ", " a ")])
        try:
            edited.append(written("\n".join(rows), dinner.built))
        except OffbookError as error:
            assert error.diagnostic.place.line
    assert len(edited) > 5
    for seed, story in enumerate(edited * 4):
        scene = dinner.start(seed=seed)
        *_, turn = player.play(scene, seed % 20)
        for item in turn.menu:
            resumed = story.resume(scene.save())
            if item.id in [each.id for each in resumed.opening.menu]:
                assert resumed.choose(item.id).events[0].line_id == item.id
            else:
                assert resumed.opening.gone
        assert list(player.play(story.resume(scene.save()), 10))
