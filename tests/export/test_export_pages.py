"""The pages on export and translation, and the first files of each format that they bring."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import offbook
from offbook.cli import application
from offbook.export import export

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["export.md", "translation.md"])
def test_a_page_runs_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = BLOCK.findall((ROOT / "docs" / page).read_text(encoding="utf-8"))
    assert blocks
    for language, name, body in blocks:
        if name:
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(body, encoding="utf-8")
        elif language == "console":
            command, _, shown = body.partition("\n")
            result = CliRunner().invoke(application("export"), shlex.split(command)[2:])
            assert (result.exit_code, result.stdout) == (0, shown)
        else:
            session = doctest.DocTestParser().get_doctest(body, {}, page, page, 0)
            assert not doctest.DocTestRunner().run(session).failed


@pytest.mark.parametrize("form", ["ink", "yarn"])
def test_the_pages_hosts_lead_into_the_village(lockstep, form, tmp_path):
    blocks = BLOCK.findall((ROOT / "docs" / "export.md").read_text(encoding="utf-8"))
    host = tmp_path / f"host.{form}"
    host.write_text(next(x[2] for x in blocks if x[1] == host.name))
    village = export(offbook.load("village"), form, host.with_stem("village")).path
    with lockstep.project(host, village) as step:
        there = step("restart")
    assert there["lines"][0] == "You come down from the hills."
    assert there["options"][0].startswith("Talk to ")


def test_a_built_story_with_locales_keeps_opening():
    scene = offbook.load(FIXTURES / "locales-v1.offbook").start(locale="fr")
    assert scene.opening.events[0].text == "Entrez. Vous avez 3 écus."


def test_the_first_lock_and_translation_files_keep_working(desk):
    desk.write({"beats/a.beats": "~ gold = 4\n== renamed\nAnn: Come in. You have {gold} coins."})
    desk.path.parent.mkdir()
    shutil.copy(FIXTURES / "beats-v1.lock", desk.folder / "beats.lock")
    shutil.copy(FIXTURES / f"locale-v1.{desk.form}", desk.path)
    line = desk.load().start(locale="fr").opening.events[0]
    assert (line.line_id, line.text) == (desk.rows()[0][0], "Entrez. Vous avez 4 écus.")
