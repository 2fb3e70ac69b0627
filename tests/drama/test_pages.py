"""Every file, command and transcript in the pages on beats and in the tutorial."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import offbook
from offbook.authoring.check import check_story
from offbook.authoring.transcripts import Transcript, differences

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r"^```(\w+) ?(\S*) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page):
    return BLOCK.findall((DOCS / page).read_text(encoding="utf-8"))


def runs_as_shown(python):
    session = doctest.DocTestParser().get_doctest(python, {}, "page", "page", 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    return attempted and not failed


@pytest.mark.parametrize("page", ["recipes.md", "things.md", "expressions.md"])
def test_each_script_that_stands_alone_plays_as_shown_and_has_no_mistake(page, tmp_path):
    bodies = [body for *_, body in blocks(page)]
    assert bodies
    for script, transcript in zip(bodies[::2], bodies[1::2], strict=True):
        (path := tmp_path / "story.beats").write_text(script, encoding="utf-8")
        story = offbook.load(path)
        assert differences(story, Transcript(lines=tuple(transcript.splitlines()))) == []
        assert {each.code for each in check_story(story, 5)} <= {"no-reaction", "cannot-end"}


def test_the_page_for_users_of_ink_and_yarn():
    assert runs_as_shown("".join(body for *_, body in blocks("ink-and-yarn.md")))


def test_each_script_on_the_beats_page_plays_as_shown(folder):
    files, played = {}, 0
    for language, name, _, body in blocks("beats.md"):
        if language == "transcript":
            transcript = Transcript(lines=tuple(body.splitlines()))
            assert differences(offbook.load(folder(files)), transcript) == []
            played += 1
        else:
            files[name or "beats/a.beats"] = body
    assert played


def test_the_tutorial_from_an_empty_folder(cli):
    """A block that names a file is written to it, or with `+`, added to its end."""
    commands = 0
    for language, name, adding, body in blocks("tutorial.md"):
        if name:
            (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_text((path.read_text() + "\n" if adding else "") + body, encoding="utf-8")
        elif language == "console":
            for command, shown in re.findall(r"^\$ offbook (.*)\n((?:[^$].*\n|\n)*)", body, re.M):
                typed = [line[2:] + "\n" for line in shown.splitlines() if line.startswith(">")]
                result = cli(*shlex.split(command), stdin="".join(typed))
                output = "".join(line.rstrip() + "\n" for line in result.output.splitlines())
                expected = shown.replace("⋮\n", "...")
                matches = doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS)
                assert matches, output
                commands += 1
        else:
            assert language == "pycon"
            assert runs_as_shown(body)
    assert commands


def test_the_api_page():
    assert runs_as_shown("".join(body for *_, body in blocks("api.md")))
