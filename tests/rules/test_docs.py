"""Every fenced block of the rules' pages. A block of rules is the story for those that follow."""

import doctest
import re
from pathlib import Path

import pytest

from offbook.facts.store import FactStore
from offbook.rules.check import check_rules
from offbook.rules.compile import compile_rules
from offbook.rules.state import State
from offbook.rules.understander import Understander

PAGES = sorted(Path(__file__).parents[2].glob("docs/rules*.md"))
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r'^\$ (?:echo "(.*)" \| )?offbook (.*)\n((?:[^$].*\n|\n)*)', re.MULTILINE)


def play(transcript):
    understander = Understander(compile_rules([Path("story.rules")]))
    assert check_rules(understander.book) == []
    state, facts = State(), FactStore()
    for row in transcript.splitlines():
        if row.startswith("["):
            understander.switch(state, row.strip("[]"))
        else:
            line, acts = map(str.strip, row.split("→"))
            assert " ".join(map(str, understander.understand(line, state, facts).acts)) == acts, (
                line
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_gives_what_the_page_says(page, run):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    assert blocks
    for language, file, body in blocks:
        if language == "lisp":
            Path(file or "story.rules").write_text(body, encoding="utf-8")
        elif language == "text":
            play(body)
        elif language == "console":
            commands = COMMAND.findall(body)
            assert len(commands) == body.count("$ ")
            for stdin, command, shown in commands:
                assert run(command, stdin).output.strip() == shown.strip()
        else:
            assert language == "pycon"
            session = doctest.DocTestParser().get_doctest(body, {}, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(session).failed == 0
