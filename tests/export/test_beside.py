"""The examples of typed lines in an ink or Yarn script."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "beside"
PAGE = (ROOT / "docs" / "beside.md").read_text(encoding="utf-8")
SHOWN = re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1].splitlines()


def test_the_inkjs_example_plays_as_its_page_shows(lockstep):
    program = [sys.executable, "-m", "offbook", "play", EXAMPLES / "matcher", "--json"]
    done = subprocess.run(
        ["node", EXAMPLES / "inkjs" / "play.js", *program],
        input="".join(f"{line[2:]}\n" for line in SHOWN if line.startswith("> ")),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        env=os.environ | {"NODE_PATH": str(lockstep.HERE / "node_modules")},
        check=True,
    )
    assert done.stdout.splitlines() == [line for line in SHOWN if not line.startswith("> ")]


def test_the_yarn_script_is_the_same_scene(lockstep):
    with lockstep.project(EXAMPLES / "yarn" / "toll.yarn") as step:
        turns = [step(choice) for choice in ("restart", 2, 0)]
    assert [line for turn in turns for line in turn["lines"]] == [x for x in SHOWN if "Troll" in x]
    assert "You could say: " + " / ".join(turns[0]["options"]) in SHOWN
