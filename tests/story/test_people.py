"""Who counts as one person, and which lines no number of people makes public."""

import json
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

import offbook
from offbook.authoring.listing import lines_in_logs
from offbook.authoring.upkeep import add_logs
from offbook.build.decisions import decide_lines, record_decision
from offbook.censor.censor import Decision
from offbook.learned.model import Template
from offbook.logs.read import read_sessions
from offbook.logs.write import write_log
from offbook.story.formats.archive import write_story
from offbook.story.meaning import encoded
from offbook.words.encoder import packed_by

# It has no name or number in it, so that only counting can keep it back.
PRIVATE = "my divorce is on thursday"
JANE = "my name is Jane Quill, ring me on 555 0142"


def said(story):
    built = story.built
    return {*built.memory.traces.lines, *(each.text for each in built.repertory.templates)}


def stored(story, tmp_path):
    """Return all that a story stores but its encoder, whose vocabulary has every common word."""
    write_story(tmp_path / "story.offbook", story.built.by_words())
    with ZipFile(tmp_path / "story.offbook") as archive:
        return b"".join(map(archive.read, archive.namelist())).decode(errors="ignore").lower()


def table(path, heading, guests, hosts):
    rows = [f"session,role,text,{heading}"]
    for number, (guest, host) in enumerate(zip(guests, hosts, strict=True)):
        rows += [f"{number},guest,hello,{guest}", f"{number},host,{PRIVATE},{host}"]
    path.write_text("\n".join(rows))
    return path


def chat(**more):
    turns = [("user", "hello"), ("assistant", PRIVATE)]
    return json.dumps({"messages": [{"role": r, "content": text} for r, text in turns], **more})


@pytest.mark.parametrize("method", ["thread", "paper"])
@pytest.mark.parametrize("ending", ["txt", "json", "jsonl"])
def test_copies_under_other_names_are_one_person(tmp_path, ending, method):
    (logs := tmp_path / "logs").mkdir()
    for name in ("monday", "copy", "final"):
        text = f"guest: hello\nhost: {PRIVATE}\n" if ending == "txt" else chat(id=name)
        (logs / f"{name}.{ending}").write_text(text)
    assert "divorce" not in stored(offbook.learn(logs, method=method), tmp_path)


def test_three_different_talks_are_three_people(tmp_path):
    for name in ("hello", "hi", "good day"):
        (tmp_path / f"{name}.txt").write_text(f"guest: {name}\nhost: {PRIVATE}\n")
    assert PRIVATE in said(offbook.learn(tmp_path))


@pytest.mark.parametrize("heading", ["player_id", "user_id", "Player ID", "userId", "participant"])
@pytest.mark.parametrize(("hosts", "is_said"), [("hhh", False), ("xyz", True)])
def test_other_headings_for_the_player(tmp_path, heading, hosts, is_said):
    story = offbook.learn(table(tmp_path / "log.csv", heading, "abc", hosts))
    assert (PRIVATE in said(story)) is is_said


@pytest.mark.parametrize(
    "hosts", [("Jane", "jane", "JANE"), ("Jo Q", "jo_q", "JOQ"), ("7", "7.0", "007"), ("", "", "")]
)
def test_one_host_however_written_or_with_no_id(tmp_path, hosts):
    assert said(offbook.learn(table(tmp_path / "log.csv", "player", "abc", hosts))) == {"hello"}


def test_a_chats_id_is_its_users_and_not_the_answerers(tmp_path):
    (tmp_path / "chats.jsonl").write_text("\n".join(chat(user_id=each) for each in "abc"))
    assert said(offbook.learn(tmp_path / "chats.jsonl")) == {"hello"}


@pytest.mark.parametrize("method", ["thread", "paper"])
def test_no_piece_of_a_personal_line_is_stored(learn_games, tmp_path, method):
    games = [["a: who are you", f"b: {JANE}", "a: Hello Jane Quill", "b: sit down"]] * 5
    content = stored(learn_games(games, method=method), tmp_path)
    assert "sit down" in content
    assert [each for each in ("jane", "quill", "555 0142", '"0142') if each in content] == []


def test_three_partners_who_echo_a_name(write_games, tmp_path):
    sessions = read_sessions([write_games([["a: hi", "b: Hello Jane Quill", "b: sit down"]] * 3)])
    rows = (row for session in sessions for row in session.events)
    write_log(tmp_path / "ids.csv", [replace(x, player=x.session + x.role) for x in rows])
    assert said(offbook.learn(tmp_path / "ids.csv")) == {"hi", "sit down"}


def test_a_name_given_once_is_known_wherever_it_stands(learn_games):
    games = [["a: what is your name", "b: oyelaran", "a: a table for oyelaran please"]] * 3
    assert said(learn_games(games)) == {"what is your name"}


def test_a_name_in_a_slot_is_said_back_to_its_owner(learn_games, tmp_path):
    names = ["Jane", "Oscar", "Priya", "Walter"] * 3
    games = [
        [f"a: my name is {name}", "b note Form", f"form.name={name}", f"b: Hello {name}"]
        for name in names
    ]
    story = learn_games(games)
    turn = story.start("a").say("my name is Edith")
    assert "Hello Edith" in [event.text for event in turn.events]
    assert not any(name.lower() in stored(story, tmp_path) for name in names)


@pytest.fixture
def folder(write_games, tmp_path):
    add_logs(tmp_path / "story", [write_games([["a: who cooks", "b: ask Marigolda"]] * 3)])
    return tmp_path / "story"


def test_a_personal_line_can_be_approved(folder):
    (line,) = (each for each in lines_in_logs(folder, lambda _: None) if each.is_withheld)
    assert (line.text, line.status) == ("ask Marigolda", "personal")
    record_decision(folder, line.id, Decision(approve=True))
    assert "ask Marigolda" in said(offbook.load(folder))


def test_the_storys_own_names_are_said_and_others_learn_nothing_again(folder):
    def learned(description):
        (folder / "offbook.toml").write_text(f'description = "{description}"')
        steps = []
        lines = said(offbook.load(folder, progress=steps.append))
        return "ask Marigolda" in lines, "Learning the world" in steps

    assert learned("An inn.") == (False, True)
    assert learned("The inn of Marigolda.") == (True, True)
    assert learned("The inn of Marigolda and Osric.") == (True, False)


def test_an_id_among_a_chats_metadata_counts(tmp_path):
    turns = [[("user", PRIVATE), ("assistant", word)] for word in ("oh", "ah", "well")]
    chats = (
        {"metadata": {"userId": "p"}, "messages": [{"role": r, "content": x} for r, x in each]}
        for each in turns
    )
    (tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, chats)))
    assert PRIVATE not in said(offbook.learn(tmp_path / "chats.jsonl"))


def test_a_session_that_is_named_after_somebody_is_stored_under_an_alias(tmp_path):
    ids = ["jq@example.com", "Tom Baker", "+44 7700 900123", "0008f3c95e006303_2053"]
    rows = "".join(f"{id_},guest,hello\n{id_},host,welcome\n" for id_ in ids)
    (tmp_path / "log.csv").write_text("session,role,text\n" + rows)
    content = stored(offbook.learn(tmp_path / "log.csv"), tmp_path)
    assert [id_ for id_ in ids if id_.lower() in content] == ids[-1:]


@pytest.mark.parametrize("trust_logs", [False, True])
def test_abuse_is_not_stored(learn_games, tmp_path, trust_logs):
    games = [["a: hello", "b: your mum is a whore", "a: sit down"]] * 5
    content = stored(learn_games(games, trust_logs=trust_logs), tmp_path)
    assert "sit down" in content and "whore" not in content


def test_the_rewording_of_a_personal_line_does_not_quote_it(folder):
    (line,) = (each for each in lines_in_logs(folder, lambda _: None) if each.is_withheld)
    decision = {line.id: Decision(say="ask the landlady")}
    decide_lines(folder, decision, {line.id: line.text}, {line.id: line.kin})
    assert "Marigolda" not in (folder / "lines.lock").read_text()
    assert "ask the landlady" in said(offbook.load(folder))


def test_a_thing_whose_wording_is_withheld_is_encoded_by_its_own_name(restaurant):
    line = Template("id", "customer", "kind", "where is the {thing}?", 1, {"Vase": ""}, [])
    repertory = replace(restaurant.built.repertory, templates=[line], exchanges=[])
    built = encoded(replace(restaurant.built, repertory=repertory), packed_by(restaurant.encoder))
    assert built.act_examples[-1][0] == "where is the vase?"
