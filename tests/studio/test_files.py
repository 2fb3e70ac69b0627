"""What the studio may read and write, without a browser."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook import OffbookError
from offbook.authoring.source import Source
from offbook.loading import EXAMPLES
from offbook.studio.building import build, examine
from offbook.studio.drafts import LONGEST, Draft, Drafts
from offbook.studio.merge import MARKS, merge

SCRIPT = "beats/door.beats"


def quietly(doing):
    pass


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story/beats").mkdir(parents=True)
    (tmp_path / "story" / SCRIPT).write_text("== door\nAda: Hello.\n...\n-> end\n")
    (tmp_path / "secret.rules").write_text("the password is swordfish")
    return tmp_path / "story"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(drafts, old, new):
    draft = drafts.current(SCRIPT)
    drafts.edit(SCRIPT, Draft(draft.base, draft.text.replace(old, new)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"a\nb\n", b"a\nb\nc\n"),
        (codecs.BOM_UTF8 + b"a\r\nb\r\n", codecs.BOM_UTF8 + b"a\r\nb\r\nc\r\n"),
        (b"a\r\nb", b"a\r\nb\r\nc"),
        (b"a\nx\r\ny\r\nb\n\r\n", b"a\nx\r\ny\r\nb\nc\r\n\r\n"),
    ],
)
def test_saving_keeps_line_ends_and_the_byte_order_mark(story, before, after):
    (story / SCRIPT).write_bytes(before)
    edit(drafts := Drafts(Source.of(story)), "b", "b\nc")
    drafts.save(SCRIPT)
    assert (story / SCRIPT).read_bytes() == after


def test_an_edit_made_elsewhere_is_not_overwritten_but_can_be_merged(story):
    edit(drafts := Drafts(Source.of(story)), "Hello", "Good day")
    (story / SCRIPT).write_text(theirs := "== door\nAda: Hello.\n...\n-> end gone\n")
    with pytest.raises(OffbookError, match="changed-elsewhere"):
        drafts.save(SCRIPT)
    assert (story / SCRIPT).read_text() == theirs
    drafts.merge(SCRIPT)
    drafts.save(SCRIPT)
    assert (story / SCRIPT).read_text() == "== door\nAda: Good day.\n...\n-> end gone\n"


def test_clashing_edits_are_both_kept():
    assert merge("a\nb\nc", "a\nB\nc", "a\nβ\nc").split("\n") == [
        *("a", MARKS[0], "B", MARKS[1], "β", MARKS[2], "c")
    ]


texts = st.lists(st.sampled_from("abcdef"), max_size=8).map("\n".join)


@given(texts, texts, texts)
def test_a_merge_loses_no_new_line(base, ours, theirs):
    assert merge(base, ours, base) == merge(base, base, ours) == ours
    assert {*ours, *theirs} - {*base, "\n"} <= {*merge(base, ours, theirs).split("\n")}


def test_unsaved_work_outlasts_the_studio(story):
    edit(drafts := Drafts(Source.of(story)), "Hello", "Good day")
    drafts.keep()
    assert "Good day" in Drafts(Source.of(story)).current(SCRIPT).text
    assert "Hello" in (story / SCRIPT).read_text()


@pytest.mark.parametrize(
    "name",
    [
        "../secret.rules",
        "rules/../../secret.rules",
        "rules\\..\\..\\secret.rules",
        "rules/link.rules",
        "lore/new.md",
        ".offbook/play.sqlite",
        "beats/run.py",
        "beats/a\0.beats",
    ],
)
def test_no_name_or_link_leads_out_of_the_story(story, name):
    (story / "rules").mkdir()
    (story / "rules/link.rules").symlink_to(story.parent / "secret.rules")
    (story / "lore").symlink_to(story.parent)
    source, before = Source.of(story), contents(story.parent)
    drafts = Drafts(source)
    for attempt in (drafts.current, drafts.create, lambda x: drafts.edit(x, Draft("", "x"))):
        with pytest.raises(OffbookError, match="outside-story"):
            attempt(name)
    assert source.names() == [SCRIPT]
    assert contents(story.parent) == before


@pytest.mark.parametrize("way", ["include", "absolute", "link"])
def test_building_reads_nothing_outside_the_story(story, way):
    secret, rules = story.parent / "secret.rules", story / "rules/a.rules"
    rules.parent.mkdir()
    if way == "link":
        rules.symlink_to(secret)
    else:
        rules.write_text(f'(include "{secret if way == "absolute" else "../../secret"}")')
    [found] = examine(quietly, Source.of(story), {}, None).diagnostics
    assert (found.code, found.place.file) == ("outside-story", "rules/a.rules")
    with pytest.raises(OffbookError, match="outside-story"):
        build(quietly, Source.of(story), None)


def test_checking_an_edit_gives_its_questions_and_writes_nothing(story):
    (story / "lore").mkdir()
    (story / "lore/ada.md").write_text("Ada keeps a goat.\n")
    source, before = Source.of(story), contents(story)
    found = examine(quietly, source, {"lore/ada.md": "The baker sold the shop.\n"}, None)
    assert "What did the baker sell?" in [row.question for row in found.questions]
    [fault] = examine(quietly, source, {SCRIPT: "== door\nAda: Hi.\n-> dor\n"}, None).diagnostics
    assert (fault.place.file, fault.place.line) == (SCRIPT, 3)
    assert contents(story) == before

    stamps = source.stamps()
    build(quietly, source, None)
    assert (story / "lines.lock").exists()
    assert source.stamps() == stamps, "a build's own record would start another build"


@pytest.mark.parametrize(
    ("content", "code"),
    [(b"caf\xe9", "not-utf8"), (b"a" * (LONGEST + 1), "too-large")],
    ids=range(2),
)
def test_a_file_that_cannot_be_edited_says_why(story, content, code):
    (story / SCRIPT).write_bytes(content)
    with pytest.raises(OffbookError, match=code):
        Drafts(Source.of(story)).current(SCRIPT)


@pytest.mark.parametrize("given_as", ["dinner", EXAMPLES / "dinner", EXAMPLES / "starter"])
def test_a_bundled_story_is_read_only_until_it_is_copied(tmp_path, given_as):
    source = Source.of(given_as)
    with pytest.raises(OffbookError, match="read-only"):
        Drafts(source).edit("offbook.toml", Draft("", "x"))
    copy = Source.of(source.copy(tmp_path, "mine"))
    assert copy.is_open_folder
    assert (copy.names(), copy.log_names()) == (source.names(), source.log_names())
    for name in ("mine", "../mine", ""):
        with pytest.raises(OffbookError, match="would-overwrite"):
            source.copy(tmp_path, name)


def test_a_single_file_is_all_of_its_story(story, tmp_path):
    (story / "beats/other.beats").write_text("not a script")
    source = Source.of(story / SCRIPT)
    assert source.names() == ["door.beats"]
    assert examine(quietly, source, {}, None).builds
    with pytest.raises(OffbookError, match="outside-story"):
        source.path("other.beats")
    assert Source.of(source.copy(tmp_path, "door")).names() == [SCRIPT]


def test_a_built_file_plays_and_has_no_source(story, tmp_path):
    (file := story / "a.offbook").write_bytes((EXAMPLES / "dinner/dinner.offbook").read_bytes())
    source = Source.of(file)
    assert (source.names(), source.log_names(), source.is_editable) == ([], [], False)
    assert "theo" in build(quietly, source, None).roles


def test_a_copy_has_each_kind_of_log_and_translation(story, tmp_path):
    for name in ("logs/chat.txt", "logs/chat.json", "locales/fr.tsv"):
        (story / name).parent.mkdir(exist_ok=True)
        (story / name).write_text(name)
    source = Source.of(story)
    assert source.log_names() == ["logs/chat.json", "logs/chat.txt"]
    assert sorted(contents(source.copy(tmp_path, "b")).values()) == sorted(contents(story).values())
