"""Each kind of file that an author writes, as editors, word processors and Windows save it."""

import json
import re

import pytest

import offbook
from offbook import OffbookError
from offbook.authoring.transcripts import differences, read_transcript
from offbook.files import write_files
from offbook.lore.build.source import sections

FILES = {
    "offbook.toml": 'player = "guest"\ncast.guest = {}\ncast.tom = { name = "Old Tom" }\n',
    "world.toml": '[roles]\nguest = { coins = 2 }\n[verbs.pay]\neffects = ["actor.coins -= 1"]\n',
    "quests.toml": 'opening = "Fog."\n[tokens]\nkey = {}\nmap = { needs = ["key"] }\n',
    "lines.lock": 'format = 1\n[learned.0a1b]\ntext = "Hm."\n',
    "rules/a.rules": """\
(deflist drink ale "mulled wine")
(defrule idiom (declare (salience 1)) (template (toc -(ale house))) => (assert (DAInn)))
(defrule order (template (tand ?what:@drink (tnot don't))) => (assert (DAOrder ?what)))
""",
    "beats/a.beats": """\
secret cellar: brandy [known to Old Tom]
feel Inn -2
on Order(?what) [if guest.coins > 1 and "a" != "b"]
    Old Tom: One {?what}. #brisk
== door
- greet
    Old Tom: Evening.
    ...
""",
    "lore/tom.md": "# Bees\n\nI keep [bees](#key).\n\n# Gold\n@needs key, map\n\nI hid the gold.\n",
}
TRANSCRIPT = 'seed: 7\n// note\nOld Tom: Wait... I said "no".\n> I\'m off\n'


def curled(text, opening="“", closing="”"):
    return re.sub(r'"([^"]*)"', rf"{opening}\1{closing}", text).replace("'", "’")


ANY_FILE = {
    "a byte-order mark": lambda text: "\ufeff" + text,
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "blank rows and trailing spaces": lambda text: text.replace("\n", " \t\n\n"),
    "tabs": lambda text: text.replace("    ", "\t").replace(" = ", "\t=\t"),
}
PROSE = {
    "curly quotes": curled,
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "dashes and ellipses": lambda text: text.replace(" -(", " –(").replace("...", "…"),
}


def play(folder, **changes):
    files = {name: changes.get(name, text) for name, text in FILES.items()} | changes
    raw = {name: t.encode() if isinstance(t, str) else t for name, t in files.items() if t}
    write_files({folder / name: content for name, content in raw.items()})
    scene = offbook.load(folder).start()
    turns = [scene.opening, *map(scene.say, ["mulled wine", "the ale house", "I don't want ale"])]
    turns += [scene.act("pay"), scene.say("ale")]
    said = [([*map(str, t.events)], [m.text for m in t.menu], t.note, t.tags) for t in turns]
    return said, scene.look()


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    played = play(tmp_path_factory.mktemp("clean"))
    assert "One mulled wine." in str(played)
    assert "What do you keep?" in str(played)
    assert not re.search("gold|One ale", str(played))
    return played


@pytest.mark.parametrize("form", ANY_FILE)
def test_every_file_plays_as_the_clean_one(form, clean, tmp_path):
    assert play(tmp_path, **{name: ANY_FILE[form](text) for name, text in FILES.items()}) == clean


@pytest.mark.parametrize("form", PROSE)
def test_rules_beats_and_lore_survive_a_word_processor(form, clean, tmp_path):
    names = "rules/a.rules", "beats/a.beats", "lore/tom.md"
    assert play(tmp_path, **{name: PROSE[form](FILES[name]) for name in names}) == clean


@pytest.mark.parametrize("marks", ["„“", "””"])
def test_rules_take_other_languages_quotes(marks, clean, tmp_path):
    assert play(tmp_path, **{"rules/a.rules": curled(FILES["rules/a.rules"], *marks)}) == clean


def test_capital_extensions_are_read_and_litter_is_not(clean, tmp_path):
    changes = {}
    for name in ("rules/a.rules", "beats/a.beats", "lore/tom.md"):
        stem, suffix = name.split(".")
        changes |= {name: None, f"{stem}.{suffix.upper()}": FILES[name]}
        changes |= {name.replace("/", mark): b"\0\xff" for mark in ("/._", "/~$")}
    assert play(tmp_path, **changes) == clean


@pytest.mark.parametrize(
    ("name", "saved_as"),
    [
        ("quests.toml", "quests.toml.txt"),
        ("rules/a.rules", "rules/a.rules.txt"),
        ("lore/tom.md", "lore/tom.docx"),
    ],
)
def test_a_misnamed_file_is_not_left_out_in_silence(name, saved_as, tmp_path):
    with pytest.raises(OffbookError, match="bad-name") as caught:
        play(tmp_path, **{name: None, saved_as: FILES[name]})
    assert caught.value.diagnostic.place.file == str(tmp_path / saved_as)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_another_encoding_is_named(name, encoding, tmp_path):
    with pytest.raises(OffbookError, match=r"not-utf8.*\n.*UTF-16") as caught:
        play(tmp_path, **{name: f"{FILES[name]}café".encode(encoding)})
    assert name.split("/")[-1] in caught.value.diagnostic.place.file


@pytest.mark.parametrize("form", ["curly quotes", "non-breaking spaces"])
@pytest.mark.parametrize("name", ["offbook.toml", "world.toml", "quests.toml", "lines.lock"])
def test_what_toml_forbids_is_named(name, form, tmp_path):
    with pytest.raises(OffbookError, match=form.split()[0]) as caught:
        play(tmp_path, **{name: PROSE[form](FILES[name])})
    assert caught.value.diagnostic.place.line


@pytest.mark.parametrize("line", ["→ end", "• Ale, please."])
def test_an_autocorrected_sign_in_beats_is_named(line, tmp_path):
    with pytest.raises(OffbookError, match=r"a\.beats:9:1.*word processor"):
        play(tmp_path, **{"beats/a.beats": FILES["beats/a.beats"] + line})


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("rules/a.rules", "@drink", "@drnk"),
        ("beats/a.beats", "Old Tom: Ev", "Old Tim: Ev"),
        ("lore/tom.md", "(#key)", "(#kye)"),
        ("quests.toml", '["key"]', '["kye"]'),
        ("offbook.toml", '"guest"', '"gest"'),
        ("world.toml", "effects", 'roles = ["gest"]\neffects'),
    ],
)
def test_a_misspelled_name_gets_the_nearest_on_the_same_line_however_saved(
    name, right, wrong, tmp_path
):
    text, lines = FILES[name].replace(right, wrong), set()
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        with pytest.raises(OffbookError, match="Did you mean") as caught:
            play(tmp_path, **{name: saved})
        lines.add(caught.value.diagnostic.place.line)
    assert lines == {FILES[name].count("\n", 0, FILES[name].index(right)) + 1}


@pytest.mark.parametrize("text", ["NA", "007", "null", "=1+1", "Одно ПИВО 🍺"])
def test_text_that_looks_like_something_else_stays_text(text, tmp_path):
    write_files(
        {tmp_path / "a.beats": f'~ x = "{text}"\n== a\nAda: {text}\n...\nAda: {{x}}'.encode()}
    )
    story = offbook.load(tmp_path / "a.beats")
    scene = story.start()
    later = story.resume(scene.save()).wait(60)
    assert [scene.opening.events[0].text, later.events[0].text] == [text, text]


@pytest.mark.parametrize(
    "gate",
    [
        "@needs\tkey",
        "@Needs:key",
        "**@needs key**",
        "- @needs key",
        "\u200b@needs key",
        "\\@needs key",
    ],
)
def test_a_gate_in_lore_holds_however_it_is_dressed(gate):
    (section,) = sections(f"{gate}\nI hid \\[the gold\\](\\#gold)\\!", "a.md")
    ((_, passage),) = section.passages
    assert [directive[:2] for directive in section.directives] == [("needs", "key")]
    assert (passage.text, passage.marks[0].label) == ("I hid the gold!", "#gold")


@pytest.mark.parametrize(
    ("written", "role"), [("Zoe\u0308", "zoë"), ("राम", "राम"), ("Ива", "ива")]
)
def test_a_speakers_name_can_be_in_any_script(written, role, tmp_path):
    write_files({tmp_path / "a.beats": f"== a\n{written}: Hello.".encode()})
    assert offbook.load(tmp_path / "a.beats").start().opening.events[0].role == role


def test_a_lock_keeps_its_line_ends_and_byte_order_mark(tmp_path):
    head = "\ufeff" + FILES["lines.lock"].replace("\n", "\r\n")
    play(tmp_path, **{"lines.lock": head})
    written = (tmp_path / "lines.lock").read_bytes().decode()
    assert written.startswith(head)
    assert written.count("\n") == written.count("\r\n") > head.count("\n")


def test_an_invented_gate_does_not_pass_as_prose():
    with pytest.raises(OffbookError, match="unknown-directive"):
        sections("@requires key\nI hid the gold.", "a.md")


@pytest.mark.parametrize("form", [*ANY_FILE, *PROSE])
def test_a_transcript_passes_however_it_is_saved(form, tmp_path):
    saved = (ANY_FILE | PROSE)[form](TRANSCRIPT.replace("seed", "Seed"))
    beats = b'== a\nOld Tom: Wait... I said "no".\n...\n    on anything\n...'
    write_files({tmp_path / "a.beats": beats, tmp_path / "a.transcript": saved.encode()})
    transcript = read_transcript(tmp_path / "a.transcript")
    assert (transcript.seed, differences(offbook.load(tmp_path / "a.beats"), transcript)) == (7, [])


def test_a_save_opens_after_an_editor_has_had_it():
    story = offbook.load("dinner")
    save = story.start().save()
    tidied = "\ufeff" + json.dumps(json.loads(save), indent="\t").replace("\n", "\r\n")
    assert story.resume(tidied).save() == story.resume(tidied.encode()).save() == save
    with pytest.raises(OffbookError, match="UTF-16"):
        story.resume(save.encode("utf-16"))
