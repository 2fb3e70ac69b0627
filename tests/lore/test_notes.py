"""An author's notes are never told, and a gate holds or is refused."""

import pytest

from offbook import OffbookError
from offbook.lore.build.source import sections

SECRET = "The vicar killed the mayor."
NOTES = [
    "// TODO: {}",
    "//{}",
    "- // {}",
    "/* one\n\n{} */",
    "~~{}~~",
    "~~Perhaps\nnot, but\n{}~~",
    "\\~\\~{}\\~\\~",
    "~{}~",
    "<del>{}</del>",
    "<S>{}</S>",
    "<!-- {} -->",
    "<!— {} —>",
    "[//]: # ({})",
    '[//]: # "{}"',
    "[comment]: <> (Spoiler.\n{})",
    "[^1]: {}",
    "%% {} %%",
    "{{>> {} <<}}",
    "; {}",
    "#{}",
    "~~~\n{}\n~~~",
    "  ```text\n{}\n  ```",
    "TODO {}",
    "todo: {}",
    "- **FIXME(ann):** {}",
    "Note to self: {}",
    "NB: {}",
    "Author's note - {}",
    "TODO: decide whether\nor not {}",
    "TODO: Check this.\n  {}",
    "TODO:\n\n- Cut it.\n- {}\n",
    "- [ ] {}",
    "> [!NOTE]\n> {}",
    "(TODO: {})",
    "[Note: {}]",
    "![{}](plan.png)",
    "## TODO\n{}\n### Later\n{}\n## Hats",
    "## Notes\n{}\n## Hats",
    "## Writer's notes (do not ship)\n{}\n## Hats",
    "## Ideas / TODO\n{}\n## Hats",
    "## Cut content\n{}\n## Hats",
]


def told(text):
    return [(n, each.text) for section in sections(text, "a.md") for n, each in section.passages]


def gates(text):
    return {
        each.text: [value for _, value, _ in section.directives]
        for section in sections(text, "a.md")
        for _, each in section.passages
    }


@pytest.mark.parametrize("note", NOTES)
def test_a_note_is_left_out_and_its_neighbours_stay(note):
    text = f"Mara keeps bees.\n{note.format(SECRET, SECRET)}\nTom sells hats."
    assert told(text) == [(1, "Mara keeps bees."), (text.count("\n") + 1, "Tom sells hats.")]


@pytest.mark.parametrize(
    "written",
    [
        "Tom met the mayor. // and killed him",
        "Tom ~~killed~~ met the mayor.",
        "Tom met the mayor ~~and killed him~~.",
        "Tom k̶i̶l̶l̶e̶d̶ met the mayor.",
        "Tom met the mayor (TODO: or killed him?).",
        "Tom met the mayor[^1].",
        "Tom met the mayor. TODO: he killed him.",
        "Tom met the mayor. Note: he killed him.",
        "Tom met\n// killed?\nthe mayor.",
        "+++\nplot = 'He killed him.'\n+++\nTom met the mayor.",
    ],
)
def test_a_note_within_a_line_is_left_out(written):
    assert [text for _, text in told(written)] == ["Tom met the mayor."]


@pytest.mark.parametrize(
    "prose",
    [
        "The map is at https://example.org/map.",
        "Note the bell.",
        "Mara left a note: the bell is gone.",
        "Mara has much to do: the bees are swarming.",
        "The well is ~30 or ~40 feet deep.",
        "Tom takes 10% of the fare.",
        "Mara writes to tom@needs.org.",
        "Mara follows @tom.",
    ],
)
def test_prose_that_only_looks_like_a_note_or_a_gate_is_told(prose):
    assert told(prose) == [(1, prose)]


@pytest.mark.parametrize("heading", ["The notes", "Notes from the attic", "Bugs", "Her idea"])
def test_a_heading_that_only_has_such_a_word_is_a_topic(heading):
    assert told(f"## {heading}\n{SECRET}") == [(2, SECRET)]


def test_a_mark_on_a_tuple_is_not_struck_text():
    assert told("Tom [ate](~meal) [a berry](#berry ~meal).") == [(1, "Tom ate a berry.")]


@pytest.mark.parametrize("opener", ["~~", "/*", "%%", "<del>"])
def test_a_note_that_is_not_closed_is_refused(opener):
    with pytest.raises(OffbookError, match=r"a.md:2:1: error\[unclosed\]"):
        told(f"Mara keeps bees.\n{opener}{SECRET}\n\nTom sells hats.")


@pytest.mark.parametrize(
    "text",
    [
        "# Secret @needs clue\n{}",
        "# Secret (@Needs: clue)\n{}",
        "# @needs clue\n{}",
        "Secret @when trust > 1\n---\n{}",
        "{} @needs clue",
        "{}@knows mara",
        "{} [@need clue]",
        "@ needs clue\n{}",
        "needs: clue\n{}",
        "#needs clue\n{}",
        "---\nneeds: clue\n---\n{}",
        "# Bees\nMara keeps bees.\n\n@needs clue\n\n# Secret\n{}",
        "# Bees\nMara keeps bees.\n@needs clue\n# Secret\n{}",
        "# Bees\n\n@needs clue\n# Secret\n{}",
        "@knows mara\n{}\n@knows everyone\nMara keeps bees.",
    ],
)
def test_a_misplaced_gate_is_refused(text):
    with pytest.raises(OffbookError, match="bad-directive"):
        told(text.format(SECRET))


@pytest.mark.parametrize(
    "text",
    [
        "# Secret\n{}\n@needs clue\n\n# Bees\nMara keeps bees.",
        "# Bees\nMara keeps bees.\n# Secret\n{}\n\n@needs clue",
        "# Bees\nMara keeps bees.\n# Secret // spoiler\n@needs clue // for now\n{}",
        "# Secret\nTODO: rename\n@needs clue\n{}\n# Bees\nMara keeps bees.",
        "Secret\n======\n@needs clue\n{}\n\nBees\n=======\nMara keeps bees.",
    ],
)
def test_a_gate_holds_for_its_own_topic(text):
    assert gates(text.format(SECRET)) == {SECRET: ["clue"], "Mara keeps bees.": []}


def test_notes_reach_no_menu_and_no_built_story(story, play):
    lore = story(mara=f"I keep bees.\n// TODO: {SECRET}\n~~{SECRET}~~\n\n[//]: # ({SECRET})\n")
    assert "What do you keep?" in play(lore).questions("mara")
    assert "vicar" not in repr(lore)
