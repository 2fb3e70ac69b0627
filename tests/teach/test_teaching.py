"""`teach` and `misses`, and the files that they write."""

import json
import re

import pytest

import offbook
from offbook import Event, OffbookError
from offbook.authoring.teaching import accept_misses
from offbook.hearing.taught.model import Sample
from offbook.hearing.teach.examples import add_examples, read_examples
from offbook.logs.write import write_log
from offbook.words.hub import fetch_encoder


def teach(folder, encoder=False):
    return offbook.teach(folder / "examples.csv", folder, encoder=encoder)


def test_templates_play_alone_with_the_precision_that_they_state(inn):
    teach(inn)
    samples = read_examples(inn / "examples.csv")
    (inn / "examples.csv").unlink()
    story = offbook.load(inn)
    text = (inn / "rules/taught.rules").read_text()
    stated = re.findall(
        r'defrule (\S+) "precision \d+%: (\d+) of (\d+).*\n.*\n.*assert \((\w+)', text
    )
    assert len(stated) >= 4
    for name, right, matched, act in stated:
        hit = [
            s for s in samples if name in [f.rule.name for f in story.understand(s.text).firings]
        ]
        assert (sum(s.act == act for s in hit), len(hit)) == (int(right), int(matched))
    assert [str(act) for act in story.understand("one cider").acts] == ["(Order cider)"]


def test_teaching_again_keeps_edits_and_deletions(inn):
    teach(inn)
    path = inn / "rules/taught.rules"
    first = path.read_text()
    teach(inn)
    assert path.read_text() == first
    rules = re.findall(r"\(defrule .*\n.*\n.*", first)
    room, gossip = (next(rule for rule in rules if act in rule) for act in ("(Room)", "(Gossip)"))
    edited = re.sub(r"\(template .*", "(template (toc hammock))", room)
    path.write_text(first.replace(room, f"; mine\n{edited}").replace(gossip, ""))
    for _ in range(2):
        teach(inn)
        assert f"; mine\n{edited}" in path.read_text()
        assert room not in path.read_text()
        assert gossip not in path.read_text()
    heard = offbook.load(inn).understand("the bill for the hammock please")
    assert ([act.act for act in heard.acts], heard.guess) == (["Room"], None)


def test_a_story_s_own_examples_and_settings_are_never_lost(inn, make):
    other = make({"new.csv": "text,act\nhello,Greet\n"}, "other") / "new.csv"
    before = (inn / "examples.csv").read_bytes()
    with pytest.raises(OffbookError, match="would-overwrite"):
        offbook.teach(other, inn)
    assert (inn / "examples.csv").read_bytes() == before
    make({"offbook.toml": '# ours\ntitle = "Inn"\n[cast.mara]\n'})
    teach(inn, encoder=True)
    assert teach(inn, encoder=None).encoder
    teach(inn, encoder=False)
    settings = (inn / "offbook.toml").read_text()
    assert settings == 'encoder = false\n# ours\ntitle = "Inn"\n[cast.mara]\n'


def test_the_report_finds_a_wrong_label(inn):
    clean = teach(inn, encoder=True)
    with (inn / "examples.csv").open("a") as file:
        file.write("bring me a beer please,Room\n")
    report = teach(inn, encoder=True)
    assert [(s.line, s.act, s.looks_like) for s in report.suspects] == [(33, "Room", "Order")]
    assert ("Room", "Order") in [(each.act, each.taken_for) for each in report.confusions]
    assert 0.6 < report.accuracy < clean.accuracy


@pytest.mark.parametrize("act", ["book a table", 'say "hi"', "not", "007", "Привет"])
def test_an_act_is_named_as_written(make, act):
    cell = '"' + act.replace('"', '""') + '"'
    rows = f"text,act\na table for two,{cell}\none table please,{cell}\n"
    teach(folder := make({"examples.csv": rows}))
    assert [each.act for each in offbook.load(folder).understand("a table please").acts] == [act]


def test_one_example_an_act_is_enough_to_start(make):
    story = offbook.load(make({"examples.csv": "text,act\nopen the gate,Open\nrun away,Flee\n"}))
    heard = [story.understand(text).acts for text in ("open the gate", "run away", "nice hat")]
    assert [[act.act for act in acts] for acts in heard] == [["Open"], ["Flee"], []]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "no-examples"),
        ("text,act\nhello,\n", "no-examples"),
        ("text,meaning\nhello,Greet\n", "missing-column"),
        ("text,act\nhi,Greet\n???,Ask\n", r"csv:3: error\[empty-example"),
        ("text,act\nhi, there,Greet\n", r"csv:2: error\[ragged-row"),
    ],
)
def test_bad_examples_write_nothing(make, tmp_path, text, error):
    with pytest.raises(OffbookError, match=error):
        offbook.teach(make({"bad.csv": text}) / "bad.csv", tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_the_model_is_read_from_a_folder(tmp_path, monkeypatch):
    files = fetch_encoder()
    monkeypatch.setenv("OFFBOOK_ENCODER", str(tmp_path))
    with pytest.raises(OffbookError, match="the folder has no"):
        fetch_encoder()
    files.network.tofile(tmp_path / "model_quantized.onnx")
    files.tokenizer.tofile(tmp_path / "tokenizer.json")
    assert fetch_encoder().genuine


@pytest.fixture
def log(tmp_path):
    typed = ["stable my horse", "Stable my horse!", "=can you stable the horse", "a beer please"]
    typed += ["sing a song", "🍺"]
    rows = [Event(session="1", kind="say", role="player", text=text) for text in typed]
    rows.append(Event(session="1", kind="say", role="mara", text="Mind the step.", generated=True))
    write_log(tmp_path / "play.jsonl", rows)
    return tmp_path / "play.jsonl"


def test_misses_are_grouped_and_ranked(tavern, log):
    assert [(miss.count, miss.lines, miss.act) for miss in offbook.misses(tavern, log)] == [
        (3, ("stable my horse", "=can you stable the horse"), "StableHorse"),
        (1, ("sing a song",), "SingSong"),
    ]


def test_accepting_keeps_a_spreadsheet_s_layout(inn, log):
    path = inn / "examples.csv"
    rows = [f"{s.act};;{s.text}" for s in read_examples(path)]
    path.write_bytes(before := "\r\n".join(["\ufeffInn lines", "Act;Note;Text", *rows]).encode())
    horse, song = found = offbook.misses(offbook.load(inn), log)
    assert accept_misses(inn, found, {horse.id: "Stable", song.id: ""}) == 3
    added = (
        b"\r\nStable;;stable my horse\r\nStable;;'=can you stable the horse\r\n;;sing a song\r\n"
    )
    assert path.read_bytes() == before + added
    assert accept_misses(inn, found, {horse.id: "Stable"}) == 0
    story = offbook.load(inn)
    assert [act.act for act in story.understand("stable this horse").acts] == ["Stable"]
    assert offbook.misses(story, log) == []


@pytest.mark.parametrize("accepted_as", ["{}", "DA{}"])
@pytest.mark.parametrize(
    ("act", "known"), [("Greet", "hello"), ("Tea", "a brew"), ("Nap", "a doze"), ("Ale", "ale")]
)
def test_an_act_is_one_with_or_without_its_da(make, tmp_path, accepted_as, act, known):
    folder = make(
        {
            "offbook.toml": "encoder = false\n",
            "rules/a.rules": "(include standard)\n(defact Nap)\n"
            "(defrule tea (template (toc brew)) => (assert (DATea)))\n"
            "(defrule nap (template (toc doze)) => (assert (Nap)))\n",
            "examples.csv": "text,act\nale,DAAle\na pint of ale,DAAle\n",
            "beats/a.beats": f"== a\n...\non {act}\n    Ann: Heard.\n",
        }
    )
    typed = Event(session="1", kind="say", role="player", text="zibble wob")
    write_log(log := tmp_path / "play.jsonl", [typed])
    (miss,) = found = offbook.misses(offbook.load(folder), log)
    accept_misses(folder, found, {miss.id: accepted_as.format(act)})
    story = offbook.load(folder)
    assert story.understand("zibble wob").acts == story.understand(known).acts
    for line in (known, "zibble wob"):
        assert story.start().say(line).events[-1].text == "Heard."


def test_a_script_answers_both_spellings_where_rules_assert_both(make):
    rules = (
        "(include standard)\n(defact Greet)\n(defrule a (template (toc zib)) => (assert (Greet)))"
    )
    story = offbook.load(
        make({"rules/a.rules": rules, "beats/a.beats": "== a\n...\non Greet\n    Ann: Heard.\n"})
    )
    assert {story.start().say(line).events[-1].text for line in ("zib", "hello")} == {"Heard."}


def test_the_commands(command, inn, log, tmp_path):
    folder = tmp_path / "new"
    report = json.loads(command("teach", inn / "examples.csv", "-o", folder, "--json"))
    assert (report["examples"], report["acts"], report["encoder"]) == (31, 5, True)
    heard = command("understand", folder, "--json", stdin="I need somewhere to sleep\nzebras\n")
    assert [json.loads(line)["acts"] for line in heard.splitlines()] == [
        [{"act": "Room", "args": []}],
        [],
    ]
    id_ = offbook.misses(offbook.load(folder), log)[0].id
    assert "added: 2" in command("misses", folder, log, "--accept", id_)
    assert read_examples(folder / "examples.csv")[-1].act == "StableHorse"


def test_play_records_a_log_for_misses(command, inn, make, tmp_path):
    make({"lore/mara.md": "I keep bees."})
    lines = ["what do you keep?", "a beer please", "juggle these onions"]
    calls, log = "".join(json.dumps({"say": line}) + "\n" for line in lines), tmp_path / "p.csv"
    replies = command("play", inn, "--json", "--log", log, stdin=calls).splitlines()
    assert json.loads(replies[1])["lore"] == {"file": "lore/mara.md", "line": 1, "gives": []}
    assert json.loads(command("misses", inn, log, "--json"))["lines"] == ["juggle these onions"]
    with pytest.raises(OffbookError, match="would-overwrite"):
        command("play", inn, "--json", "--log", log)


@pytest.mark.parametrize("heading", ["Intent", "label", "category"])
def test_the_act_may_be_headed_as_other_tools_head_it(tmp_path, heading):
    (path := tmp_path / "examples.csv").write_text(f"{heading},text\nGreet,hi\n")
    add_examples(path, [Sample("bye", "Leave")])
    assert path.read_text() == f"{heading},text\nGreet,hi\nLeave,bye\n"
    assert [each.act for each in read_examples(path)] == ["Greet", "Leave"]
    path.write_text(f"{heading},text,act\nsmall talk,hi,Greet\n")
    assert read_examples(path)[0].act == "Greet"
