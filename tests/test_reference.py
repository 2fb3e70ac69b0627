"""The reference pages list all that the code has, and the guides' examples run."""

import ast
import doctest
import re
import tomllib
from pathlib import Path

import pytest

import offbook
from offbook.cli import COMMANDS
from offbook.story.settings import Settings

ROOT = Path(__file__).parents[1]
SOURCES = [path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py")]
RAISERS = ("OffbookError", "Diagnostic", "Fault", "error", "warning")


def named_in(page):
    return set(re.findall(r"`\[?([\w-]+)", (ROOT / "docs" / page).read_text("utf-8")))


def raised_codes():
    for call in (node for source in SOURCES for node in ast.walk(ast.parse(source))):
        if isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] in RAISERS:
            texts = (each.value for each in call.args[:2] if isinstance(each, ast.Constant))
            yield from [text for text in texts if re.fullmatch(r"[a-z][a-z0-9-]+", str(text))][:1]


def test_every_error_code_is_listed():
    codes = {code for code in raised_codes() if not code.startswith("unknown-")}
    assert len(codes) > 100
    assert codes - named_in("errors.md") == set()


def test_every_listed_code_exists():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/errors.md").read_text("utf-8"), re.M)
    # These codes are put together as they are raised.
    listed = set(re.findall(r"`((?!unknown-|bad-condition)[\w-]+)`", " ".join(rows)))
    assert {code for code in listed if not any(f'"{code}"' in each for each in SOURCES)} == set()


def test_every_command_setting_extra_and_variable_is_listed():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    variables = re.findall(r'"(OFFBOOK_[A-Z_]+)"', "".join(SOURCES))
    assert {*COMMANDS, *Settings.__struct_fields__, *extras, *variables} <= named_in("files.md")


def test_the_example_error_is_what_offbook_says(tmp_path):
    shown = re.search(r"```text\n(.*?)\n```", (ROOT / "docs/errors.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "beats").mkdir()
    script = "== shop\n" + "Olga: Hello.\n" * 4 + "...\n    on Agre\n        Olga: Good.\n"
    (tmp_path / "beats/shop.beats").write_text(script)
    with pytest.raises(offbook.OffbookError) as raised:
        offbook.load(tmp_path)
    assert str(raised.value) == shown


@pytest.mark.parametrize("page", ["docs/programmers.md", "docs/researchers.md"])
def test_a_guides_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed


def test_the_readme_shows_a_real_play_and_code_that_runs(run, capsys):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S))
    typed = re.findall(r"^> (.*)", blocks["text"], re.M)
    played = run("play", "backstage", "--seed", 0, stdin="\n".join(typed)).stdout
    shown = re.sub(r"(?m)^  \d+\. .*\n", "", played)
    assert " ".join(blocks["text"].split()) in " ".join(shown.split())  # the terminal wraps lines
    exec(blocks["python"], {})
    assert "bartender pour Beer" in capsys.readouterr().out
