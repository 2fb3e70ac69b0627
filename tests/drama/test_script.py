"""The written form: what it refuses, and what it takes no notice of."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import offbook
from offbook import OffbookError

CLEAN = """\
~ n = "it's"
== one [if not done(one)]
Ann: It's {n}. // a comment
...
    on Greet
        Bob: Hi. #warm
"""


@pytest.mark.parametrize(
    ("script", "code", "line", "hint"),
    [
        ("Ann: Hi.", "outside-beat", 1, "== name"),
        ("== a\nAnne: Hi.", "unknown-character", 2, 'Did you mean "Ann"?'),
        ("== a\nGuest: Hi.", "player-line", 2, "choice"),
        ("== a\nhello there", "bad-line", 2, "Name: words"),
        ("== a\nAnn:", "empty-line", 2, "words"),
        ("== a\nAnn: {gold", "unclosed", 2, "brace"),
        ("== a\n(She sits.", "unclosed", 2, "round brackets"),
        ("== a\nAnn: Hi. [onse]", "unknown-option", 2, 'Did you mean "once"?'),
        ("== a [tension high]", "bad-number", 1, "2.5"),
        ("== a b", "bad-name", 1, "last_orders"),
        ("== a\n== a", "duplicate-name", 2, "a.beats:1"),
        ("== a\n* x #id:k\n* y #id:k", "duplicate-name", 3, "a.beats:2"),
        ("== kitchen\n-> kichen", "unknown-beat-or-step", 2, '"kitchen"'),
        ("== a [if done(b)]", "unknown-beat-or-step", 1, "a"),
        ("== a\nreveal plot", "unknown-secret", 2, "none"),
        ("== a\nelse\n    Ann: No.", "stray-else", 2, "if"),
        ("== a\nif x\nAnn: No.", "empty-block", 2, "Indent"),
        ("== a\nAnn: One.\n    Bob: Two.", "bad-indent", 3, "Line it up"),
        ("== a\nif x\n    Ann: One.\n  Bob: Two.", "bad-indent", 4, "Line it up"),
        ("== a\nif x\n    on Greet", "misplaced-reaction", 3, "margin"),
        ("== a\narc 1 2", "misplaced", 2, "above the first beat"),
        ("== a\n~ x +", "bad-effect", 2, "trust += 1"),
        ("== a\n~ Anne.feeling += 1", "unknown-character", 2, '"Ann"'),
        ("event storm\n~ storm = true", "bad-effect", 2, "another name"),
        ("on Gret", "unknown-act", 1, '"Greet"'),
        ("on storm", "unknown-act", 1, "event storm"),
        ("feel Insults -2", "unknown-act", 1, '"Insult"'),
        ("secret plot", "bad-secret", 1, "secret heir:"),
        ("== a\nAnn: " + "la " * 700, "too-long", 2, "Split"),
    ],
)
def test_a_mistake_gives_its_line_cause_and_repair(written, script, code, line, hint):
    with pytest.raises(OffbookError) as raised:
        written(script)
    place = raised.value.diagnostic.place
    assert (raised.value.code, place.file, place.line) == (code, "a.beats", line)
    assert hint in str(raised.value)


def test_a_file_as_an_editor_saves_it_plays_as_the_clean_one(folder):
    clean = offbook.load(path := folder({"beats/a.beats": CLEAN})).start()
    messy = CLEAN.replace('"it\'s"', "“it's”").replace("...", "…").replace("    ", "\t")
    (path / "beats/a.beats").write_bytes(
        b"\xef\xbb\xbf" + messy.strip().replace("\n", "\r\n").encode()
    )
    scene = offbook.load(path).start()
    assert scene.opening.events == clean.opening.events
    assert scene.say("hi").tags == clean.say("hi").tags != {}


SCREENPLAY = """\
=== Cell ===
Old Man (hoarse): Note: the guard sleeps
    at this hour: three.
on Greet:
    Guard: Quiet!
"""


def test_a_script_by_itself_is_a_story_whose_cast_is_whoever_speaks(tmp_path):
    (tmp_path / "cell.beats").write_text(SCREENPLAY)
    story = offbook.load(tmp_path / "cell.beats")
    assert (story.roles, story.default_role) == (["old_man", "guard"], "player")
    opening = story.start().opening
    assert str(opening.events[0]) == "old_man: Note: the guard sleeps at this hour: three."
    assert list(opening.tags.values()) == [("hoarse",)]
    assert [path.name for path in tmp_path.iterdir()] == ["cell.beats"]


def test_the_player_is_by_default_one_of_the_cast_who_has_no_lines(folder):
    cast = "[cast.guard]\n[cast.old_man]\n[cast.thief]"
    story = offbook.load(folder({"offbook.toml": cast, "beats/a.beats": SCREENPLAY}))
    assert story.default_role == "thief"


def test_a_script_with_the_wrong_suffix_is_not_passed_over(folder):
    with pytest.raises(OffbookError, match="no-beats"):
        offbook.load(folder({"beats/a.txt": SCREENPLAY}))


def test_signs_can_be_escaped_and_long_lines_wrapped(written, said):
    story = written(r"""
        == a
        Ann: We're #1 \| see http://x.y \{ok\} \[sic]
        Bob: This goes
            on and on.
    """)
    assert said(story.start().opening) == [
        "We're #1 | see http://x.y {ok} [sic]",
        "This goes on and on.",
    ]


PIECES = [
    *("== a", "== b [repeats] [interrupts]", "-> a", "-> b", "-> s", "-> end", "-> next", "do b"),
    *("do s", "- s", "...", "* go", "* stay [once]", "on Greet", "on resume", "on silence"),
    *("Ann: Hi | Ho {x}", "(Rain.)", "~ x += 1", "if x > 1", "else", "once", "! ring(x)", "[once]"),
]
ROWS = st.tuples(st.sampled_from(["", "", "    ", "        "]), st.sampled_from(PIECES))


@settings(max_examples=300)
@given(st.lists(ROWS.map("".join) | st.text(max_size=12), max_size=8))
def test_any_text_is_refused_in_words_or_plays(written, rows):
    try:
        story = written("\n".join(["== start", *rows]))
    except OffbookError as error:
        assert error.diagnostic.place.line and error.diagnostic.repair
        return
    scene = story.start()
    for turn in (scene.say("hi"), scene.wait(10), scene.say("go"), scene.say("hi")):
        assert len(turn.events) <= 500
    assert story.resume(scene.save()).save() == scene.save()
