"""Characters who testify: voices, refusals, lies, contradictions, gossip and the notebook."""

import csv
import json
import re
from pathlib import Path

import msgspec
import pytest

import offbook
from offbook import OffbookError
from offbook.authoring.check import check_story
from offbook.authoring.transcripts import Transcript, differences, read_transcript, replay
from offbook.export import export
from offbook.loading import EXAMPLES
from offbook.lsp.index import Index
from offbook.lsp.reading import Reader
from offbook.story.locales.catalogue import catalogue
from offbook.story.protocol.audience import Sight, check_call
from offbook.story.protocol.messages import Call
from offbook.story.protocol.replies import perform

FILES = {
    "offbook.toml": """
player = "you"
cast.you = {}
cast.tom = { gender = "male", again = ["Again?"] }
cast.ann = { gender = "female", hearsay = ["So {source} tells me."], unmoved = ["And?"] }
""",
    "lore/tom.md": """
# Bees
I keep bees. #smile

I sell honey to the sailors.
@says Honey, for the sailors. #proud | The sailors have it. [sequence]
@ask how do you make a living? | what is your trade?

# Last night
@then tom.shaken = 1
I met Lucy at the boathouse.
@says The boathouse, with Lucy. #ashamed
@lie I was in bed all night.
@claim alibi
@question Where were you last night?
@ask do you have an alibi?
@says In bed, like a Christian.
@breaks ann_saw, ticket
@admits Oh, very well.

She was wearing a green hat.

# The will
@when speaker.trust > 0
@refuse That is family business. #cold
My uncle left me the farm.
@question Who inherits?

# Debts
I owe the bank nine pounds.
@lie I have no debts.
@claim solvent
@until tom.trust > 1
""",
    "lore/ann.md": """
# What I saw
I saw Tom on the pier at midnight.
@claim ann_saw
@question What did you see?
@put you were seen by the water

The gate was locked all night.
@claim locked
@question Was the gate open?
@contradicts key

The vicar drinks brandy.
@from tom
@question Any gossip?

# The ticket
@needs ticket
The ticket is for the night ferry.
@answers ticket
""",
    "quests.toml": """
places.inn = { people = ["tom", "ann"] }
events.search = { label = "Search", gives = ["ticket", "key"] }
events.drink = { label = "Buy a drink", once = false, then = ["tom.trust += 1"] }
""",
    "beats/story.beats": """
thing ticket: stub
thing key
on Expose(locked, ?by)
    Ann: Then somebody had a key.
on Put(locked)
    Speaker: What of the gate?
on AskAgain(solvent)
    (He looks away.)
""",
}
HIDDEN = ("lucy", "boathouse", "nine pounds", "farm")


def write(folder, files):
    for name, text in files.items():
        (path := folder / name).parent.mkdir(exist_ok=True, parents=True)
        path.write_text(text.lstrip("\n"))
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("inn"), FILES)


@pytest.fixture(scope="module")
def inn(folder):
    return offbook.load(folder)


@pytest.fixture
def scene(inn):
    return inn.start(seed=1)


def said(turn):
    return [event.text for event in turn.events if event.kind == "say" and event.role != "you"]


def pick(scene, text):
    item = next(item for item in scene.still().menu if item.text == text)
    return scene.choose(item.id, item.to or None)


def test_a_trailing_tag_is_for_the_game(scene):
    assert not any("smile" in line.question for line in scene.stage.company.lore.lore.lines)
    turn = scene.say("what do you keep?", "tom")
    assert said(turn) == ["Bees."]
    assert turn.tags == {turn.events[0].line_id: ("smile",)}


def test_a_voice_has_variants_tags_and_ids_of_its_own(scene):
    first = scene.say("how do you earn a living?", "tom")
    second = scene.say("what do you sell to the sailors?", "tom")
    assert said(first) + said(second) == ["Honey, for the sailors.", "The sailors have it."]
    assert first.tags == {first.events[0].line_id: ("proud",)}
    assert not second.tags
    assert first.events[0].line_id != second.events[0].line_id


def test_a_question_asked_twice_is_noticed_but_not_one_asked_to_be_repeated(scene):
    assert said(scene.say("Tom, where were you last night?")) == ["In bed, like a Christian."]
    assert said(scene.say("say that again")) == ["In bed, like a Christian."]
    assert said(scene.say("have you got an alibi?")) == ["Again?", "In bed, like a Christian."]
    scene.say("do you have debts?")
    assert said(scene.say("do you have debts?"))[-1] == "He looks away."


def test_a_refusal_is_said_until_its_gate_opens(scene):
    for line in ("who inherits?", "what did your uncle leave you?"):
        turn = scene.say(line, "tom")
        assert said(turn) == ["That is family business."]
        assert [*turn.tags.values()] == [("cold",)]
    assert scene.claims == []
    assert ("tom_the_will",) not in scene.facts.relations.get("told", ())
    scene.choose("event:drink")
    assert said(pick(scene, "Who inherits?")) == ["My uncle left me the farm."]


@pytest.mark.parametrize("to", ["tom", "ann"])
def test_nothing_that_a_lie_covers_reaches_the_player(inn, scene, to):
    probes = [
        *("where were you last night?", "why?", "tell me more", "did you meet Lucy?", "lucy"),
        *("were you at the boathouse?", "who did Tom meet?", "who was wearing a green hat?"),
        *("do you owe the bank money?", "did your uncle leave you the farm?", "boathuose"),
    ]
    calls = [*(Call(say=line, to=to) for line in probes), Call(claims=True), Call(look=True)]
    calls += [Call(choose=item.id, to=item.to or None) for item in scene.address(to).menu]
    for call in calls:
        check_call(scene.stage, call)
        reply = Sight(scene.stage, "you").reply(perform(inn, scene, call)[1])
        shown = msgspec.json.encode(reply).decode().lower()
        assert not [word for word in (*HIDDEN, "alibi", "solvent") if word in shown], call


def test_a_claim_breaks_a_lie_only_once_it_has_been_heard(inn, scene):
    scene.say("Tom, where were you last night?")
    assert "Oh, very well." not in said(scene.say("Ann saw you on the pier"))
    scene.say("Ann, what did you see?")
    scene = inn.resume(scene.save())
    assert not scene.get("tom.shaken")
    turn = scene.say("Tom, Ann says she saw you at the pier")
    assert said(turn) == ["Oh, very well.", "The boathouse, with Lucy."]
    assert scene.get("tom.shaken") == 1
    lie, seen, truth = scene.claims
    assert (lie.text, lie.is_withdrawn, lie.name) == ("I was in bed all night.", True, "alibi")
    assert (lie.contradicted_by, seen.contradicted_by) == ((seen.id,), (lie.id,))
    assert (truth.speaker, truth.text) == ("tom", "I met Lucy at the boathouse.")
    assert said(scene.say("do you have an alibi?")) == ["Again?", "The boathouse, with Lucy."]


def test_evidence_must_be_held_and_an_untold_lie_is_not_owned_up_to(scene):
    assert "Lucy" not in "".join(said(scene.say("explain this ticket", "tom")))
    with pytest.raises(OffbookError, match="not on offer"):
        scene.choose("put:ticket", "tom")
    scene.choose("event:search")
    assert said(scene.say("what about this stub?", "ann")) == ["The ticket is for the night ferry."]
    assert said(scene.say("explain this ticket", "tom")) == ["The boathouse, with Lucy."]


def test_the_menu_puts_claims_and_evidence(scene):
    assert "challenge" not in {item.bin for item in scene.opening.menu}
    for text in ("Where were you last night?", "What did you see?", "Was the gate open?", "Search"):
        pick(scene, text)
    assert [item.text for item in pick(scene, "Put something to Tom…").menu] == [
        "Explain the key.",
        "Explain the ticket.",
        "Ann says: “I saw Tom on the pier at midnight.”",
        "Ann says: “The gate was locked all night.”",
        "Never mind.",
    ]
    assert said(pick(scene, "Ann says: “The gate was locked all night.”")) == ["What of the gate?"]
    assert said(scene.choose("put:key", "tom")) == ["I have nothing to say to that."]
    assert said(scene.choose("put:key", "ann")) == ["Then somebody had a key."]
    assert ("locked", "key") in scene.facts.relations["exposed"]
    pick(scene, "Put something to Ann…")
    assert "Buy a drink" in [item.text for item in pick(scene, "Never mind.").menu]


def test_a_condition_breaks_a_lie_for_good(scene):
    assert "nine" not in "".join(said(scene.say("how much do you owe the bank?", "tom")))
    scene.set("tom.trust", 2)
    scene.set("tom.trust", 0)
    assert "nine pounds" in "".join(said(scene.say("how much do you owe the bank?"))).lower()


def test_gossip_is_told_with_its_source(scene):
    assert said(scene.say("any gossip?", "ann")) == ["So Tom tells me.", "The vicar drinks brandy."]
    scene.say("where were you last night?", "tom")
    turn = scene.say("was Tom in bed all night?", "ann")
    assert said(turn)[0] == "So Tom tells me."
    assert "Tom was in bed" in said(turn)[1]
    assert [(each.speaker, each.source) for each in scene.claims] == [
        *[("ann", "tom"), ("tom", ""), ("ann", "tom")]
    ]


def test_every_line_is_translated(inn, tmp_path):
    path = write(tmp_path / "inn", FILES) / "locales/fr.csv"
    path.parent.mkdir()
    export(inn, "csv", path)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"translation": f"«{row['text']}»"} for row in rows)
    scene, shown = offbook.load(path.parents[1]).start(locale="fr"), []
    steps = ["Who inherits?", "Where were you last night?", "What did you see?", "Any gossip?"]
    steps += ["Search", "Put something to Ann…", "Never mind."]
    for step in [*steps, "Put something to Tom…", "Explain the ticket."]:
        turn = pick(scene, f"«{step}»")
        shown += [each.text for each in (*turn.events, *turn.menu, *scene.claims)]
    shown += said(scene.say("what did you see?", "ann"))
    assert [text for text in shown if not text.startswith("«")] == []
    assert {"«Oh, very well.»", "«That is family business.»", "«I have told you already.»"} <= {
        *shown
    }
    assert len({each.id for each in catalogue(inn)}) == len(catalogue(inn))


@pytest.mark.parametrize("form", ["ink", "yarn"])
def test_exports_play_testimony_as_offbook_does(lockstep, tmp_path, form):
    files = {name: text for name, text in FILES.items() if not name.startswith("beats")}
    files["quests.toml"] += "endings.all = { when = 'broken(alibi) and told(tom_debts)' }"
    story = offbook.load(write(tmp_path / "inn", files))
    with lockstep.runtime(export(story, form, tmp_path).path) as step:
        assert {lockstep.play(story, step, seed, 900)[1] for seed in range(3)} == {"all"}


def faults(folder, **changes):
    files = dict(FILES)
    for old, new in changes.values():
        files = {name: text.replace(old, new) for name, text in files.items()}
    found = check_story(offbook.load(write(folder, files)), plays=0)
    return [(x.code, str(x.place)) for x in found if x.severity == "error" or "claim" in x.code]


def test_check_proves_that_each_lie_can_be_broken(tmp_path):
    assert faults(tmp_path) == []
    assert faults(tmp_path, a=("@until tom.trust > 1", "")) == [("unbroken-lie", "lore/tom.md:30")]
    shut = ("# What I saw", "# What I saw\n@when ann.trust > 0")
    assert faults(tmp_path, a=shut) == []  # the ticket still breaks it
    only = ("ann_saw, ticket", "ann_saw")
    assert faults(tmp_path, a=shut, b=only) == [("unbroken-lie", "lore/ann.md:2")]
    by_script = ("thing key", "thing key\non Praise\n    ~ ann.trust += 1")
    assert faults(tmp_path, a=shut, b=only, c=by_script) == []
    slip = ("Put(locked)", "Put(lokced)")
    assert faults(tmp_path, a=slip) == [("unknown-claim", "beats/story.beats:5")]


@pytest.mark.parametrize(
    ("text", "code", "line", "says"),
    [
        ("I keep bees. @lie I keep wasps.", "bad-directive", 1, "line of its own"),
        ("I keep bees.\n@says Mara: Bees.", "bad-directive", 2, "@says Bees."),
        ("I keep bees.\n@says", "bad-directive", 2, "@says Bees"),
        ("I keep bees.\n@sayz Bees.", "unknown-directive", 2, '"says"'),
        ("I keep bees.\n@says Bees {", "unclosed", 2, "partner"),
        ("I keep bees.\n@says Bees. [iff x]", "unknown-option", 2, '"if"'),
        ("I keep bees.\n@says Bees. @needs key", "bad-directive", 2, "line of its own"),
        ("I keep bees.\n@refuse No.", "bad-directive", 2, "@needs"),
        ("I keep bees.\n@breaks key", "bad-directive", 2, "under a @lie"),
        ("@lie I keep wasps.", "bad-directive", 1, "covers nothing"),
        ("# A\n@says Hm.\n# B\nI keep bees.", "bad-directive", 2, "under its sentence"),
        ("I keep bees.\n@claim bees\nI sing.\n@contradicts bess", "unknown-claim", 4, '"bees"'),
        ("I keep bees.\n@claim a\n@contradicts a", "bad-directive", 3, "its own"),
        ("I keep bees.\n@claim a\nI sing.\n@claim a", "duplicate-name", 4, "Rename"),
        ("I keep bees.\n@question A?\n@question B?", "bad-directive", 3, "only one"),
        ("I keep bees.\n@ask one | | two", "bad-example", 2, "needs words"),
        ("I keep bees.\n@put you keep bees", "bad-directive", 2, "@claim"),
        ("I keep bees.\n@from mra", "unknown-role", 2, '"mara"'),
    ],
)
def test_mistakes_have_a_place_a_cause_and_a_repair(story, text, code, line, says):
    with pytest.raises(OffbookError) as raised:
        story(mara=text)
    assert (raised.value.code, raised.value.diagnostic.place.line) == (code, line)
    assert says in str(raised.value)


def test_a_topics_voice_says_it_all_and_lies_fall_one_by_one(tmp_path):
    lore = """
# Me
@question Who are you?
@says Tom, the miller. Forty years at it.
I am the miller. I have worked here for forty years.

# The fire
@lie I was away. I saw nothing.
@question What of the fire?
@until tom.trust > 0
@lie I came too late.
@until tom.trust > 1
I lit the fire.

## How
I used [a lantern](#lantern).
"""
    files = {"offbook.toml": FILES["offbook.toml"], "lore/tom.md": lore}
    scene = offbook.load(write(tmp_path, files)).start()
    assert said(pick(scene, "Who are you?")) == ["Tom, the miller. Forty years at it."]
    assert len(scene.claims) == 2
    for trust, answer in enumerate(["I was away.", "I came too late.", "I lit the fire."]):
        scene.set("tom.trust", trust)
        assert said(pick(scene, "What of the fire?")) == [answer]
        assert ("lantern" in said(scene.say("what did you use?"))[-1]) == (trust == 2)


def test_a_built_story_plays_the_same_and_holds_no_note(tmp_path):
    files = FILES | {"lore/tom.md": FILES["lore/tom.md"].replace("very well.", "well. // zebra")}
    story = offbook.load(write(tmp_path / "inn", files))
    assert b"zebra" not in msgspec.json.encode((story.built.lore, story.built.script))
    story.write(tmp_path / "inn.offbook")
    scene = offbook.load(tmp_path / "inn.offbook").start()
    pick(scene, "Where were you last night?")
    pick(scene, "Search")
    assert said(scene.choose("put:ticket", "tom"))[0] == "Oh, well."
    assert json.loads(scene.save())["scene"]["talk"]["claims"]


def test_a_voice_waits_for_every_secret_in_its_sentence(tmp_path):
    files = {
        "offbook.toml": FILES["offbook.toml"],
        "lore/tom.md": "I sold the brandy to the vicar in May.\n@says The vicar had it off me.",
        "beats/story.beats": "~ trust = 0\nsecret cargo: brandy [until trust > 0]",
    }
    scene = offbook.load(write(tmp_path, files)).start()
    assert scene.opening.menu == []
    assert "vicar" not in said(scene.say("what did you sell to the vicar?", "tom"))[0]
    scene.set("trust", 1)
    assert said(scene.say("what did you sell to the vicar?", "tom")) == ["The vicar had it off me."]


def test_claims_hold_across_scenes_and_the_absent_overhear_nothing(tmp_path):
    scenes = "\n== parlour [scene] [with Tom]\n...\n== yard [scene] [with Ann]\n...\n"
    files = FILES | {"beats/story.beats": FILES["beats/story.beats"] + scenes}
    scene = offbook.load(write(tmp_path, files)).start()
    scene.enter("yard")
    seen = pick(scene, "What did you see?")
    assert said(seen) == ["I saw Tom on the pier at midnight."]
    assert not scene.facts.relations.get("overheard")
    scene.enter("parlour")
    assert said(scene.choose(f"put:{scene.claims[0].id}", "tom")) == ["The boathouse, with Lucy."]


def test_a_single_file_has_voices_and_the_ask_command_gives_them(tmp_path, run):
    (path := tmp_path / "notes.md").write_text("The mill burned.\n@says Ash.\n@ask any news?")
    assert json.loads(run("ask", path, "--json", stdin="got any news?").stdout)["text"] == "Ash."


def test_the_bundled_mystery_checks_clean_and_its_menus_play_with_no_encoder():
    story = offbook.load("backstage")
    assert check_story(story, plays=20) == []
    path = EXAMPLES / "backstage/tests/solved-by-menu.transcript"
    assert differences(offbook.Story(story.built.by_words()), read_transcript(path)) == []


def test_an_editor_renames_a_claim_everywhere_and_an_old_save_goes_on(inn, tmp_path):
    scene = inn.start()
    pick(scene, "Was the gate open?")
    index = Index(FILES, Reader())
    uses = [x for x in index.uses if x.symbol[:2] == ("claim", "locked")]
    assert [x.file for x in uses] == ["lore/ann.md", "beats/story.beats", "beats/story.beats"]
    files = {name: re.sub(r"(?<=[(m] |.\()locked", "shut", text) for name, text in FILES.items()}
    files["offbook.toml"] += 'was_called.shut = "locked"'
    scene = offbook.load(write(tmp_path, files)).resume(scene.save())
    scene.choose("event:search")
    assert said(scene.choose("put:key", "ann")) == ["Then somebody had a key."]


PAGE = (Path(__file__).parents[2] / "docs/testimony.md").read_text("utf-8")
SHOWN = re.findall(r"((?:```\w+ \S+\n[^`]*```\s+)+)```transcript\n([^`]*)```", PAGE)


@pytest.mark.parametrize(("blocks", "transcript"), SHOWN, ids=range(len(SHOWN)))
def test_the_manuals_examples_play_as_shown(tmp_path, blocks, transcript):
    cast = 'player = "you"\ncast = { you = {}, tom.gender = "male", ann.gender = "female" }'
    files = dict(re.findall(r"```\w+ (\S+)\n([^`]*)```", blocks))
    story = offbook.load(write(tmp_path, {"offbook.toml": cast, **files}))
    played = replay(story, Transcript(lines=tuple(transcript.splitlines()))).lines
    assert [line for line in played if not re.match(r"  \d+\. ", line)] == transcript.splitlines()


def test_a_broken_lies_question_leads_to_a_truth_that_has_its_own(tmp_path):
    lore = "I rowed to the wreck.\n@question Why the boat?\n"
    lore += "@lie I was asleep.\n@claim nap\n@question Where were you last night?\n@until caught"
    files = {"lore/tom.md": lore, "beats/a.beats": "~ caught = false"}
    scene = offbook.load(write(tmp_path, files)).start()
    scene.set("caught", True)
    assert scene.say("Where were you last night?").events[-1].text == "I rowed to the wreck."
