import json
import random
import re

import pytest
import typer
from msgspec.structs import replace
from typer.testing import CliRunner

from offbook.cli.check import check
from offbook.cli.questions import load_lore, questions
from offbook.lore.check import check_lore
from offbook.words.tokens import tokenize


@pytest.fixture(scope="module")
def lore(village_folder):
    lock = (village_folder / "lines.lock").read_text()
    built = load_lore(str(village_folder))[0]
    assert (village_folder / "lines.lock").read_text() == lock, "the bundled lock is out of date"
    return built


def run(*args):
    app = typer.Typer()
    app.command()(questions)
    app.command()(check)
    return CliRunner().invoke(app, [str(arg) for arg in args])


def errors(lore):
    return [found for found in check_lore(lore, "traveller") if found.severity == "error"]


def test_the_village_is_sound(lore):
    assert check_lore(lore, "traveller") == []
    assert len(lore.sentences) >= 80


@pytest.mark.parametrize("seed", range(4))
def test_a_random_player_finishes_and_hears_no_secret_early(lore, play, seed):
    game, chance = play(lore, "traveller"), random.Random(seed)
    secrets = [
        (t, " ".join(tokenize(p))) for t, phrases in lore.token_words.items() for p in phrases
    ]

    def hear(*texts):
        said = " ".join(tokenize(" ".join(texts)))
        assert {token for token, phrase in secrets if phrase in said} <= game.held

    for _ in range(600):
        view = game.go(chance.choice(game.look().ways).id)
        hear(view.text, *(option.text for option in view.ways + view.actions))
        for role in view.people:
            menu = game.menu(role, None)
            hear(*(item.text for item in menu))
            answer = game.answer(role, chance.choice(menu[:4]).id)
            game.commit(answer)
            hear(answer.text, answer.full)
        if view.actions:
            hear(game.trigger(chance.choice(view.actions).id))
        if game.ending():
            break
    assert game.ending() in ("home", "paid")


def test_taking_away_the_sources_of_any_token_is_found(lore):
    for token in ["theft", "sweet_tooth", "borrower", "gout", "plot", "path"]:
        lines = [replace(x, decision="banned") if token in x.gives else x for x in lore.lines]
        found = errors(replace(lore, lines=tuple(lines)))
        assert any(d.code == "dead-end" and f"wanting {token}" in d.cause for d in found)
        assert any(f"token {token} is never reached: no answer" in d.cause for d in found)


@pytest.mark.parametrize(
    ("file", "old", "new", "code", "shows"),
    [
        (
            "quests.toml",
            "theft = {}",
            'theft = { needs = ["cart"] }',
            "token-cycle",
            "cart needs tracks",
        ),
        (
            "quests.toml",
            'people = ["edda"]',
            'people = ["edda"]\nneeds = ["plot"]',
            "dead-end",
            "start →",
        ),
        ("quests.toml", '["wren.trust += 1"]', "[]", "unreachable-token", "lanterns"),
        ("lore/bram.md", "# The forge", "@knows nobody\n# The forge", "dead-end", "wanting cart"),
        # These two stop only the player who makes one optional choice too soon.
        ("quests.toml", "mara.mood = 'cross'", "bram.trust -= 1", "dead-end", "event kick_goat"),
        (
            "lore/edda.md",
            "@needs limp",
            "@when not happened(kick_goat)",
            "dead-end",
            "event kick_goat",
        ),
        ("quests.toml", "Cold stone", "Poppy tea", "spoiler", "drugged"),
    ],
)
def test_planted_faults_are_found(spare_village, file, old, new, code, shows):
    path = spare_village / file
    path.write_text(path.read_text().replace(old, new))
    result = run("check", spare_village, "--json")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert any(row["code"] == code and shows in row["cause"] for row in found)
    assert result.exit_code == (code != "spoiler")


def test_one_break_is_blamed_on_its_own_line(spare_village):
    path = spare_village / "lore/bram.md"
    path.write_text(path.read_text().replace("@needs tracks", "@when speaker.trust > 5"))
    result = run("check", spare_village)
    found = re.findall(r"(?m)^(\S+): error\[(.*?)\]", result.stderr)
    assert found == [("lore/bram.md:15", "dead-end"), ("lore/bram.md:15", "unreachable-token")]
    assert "Behind it: borrower" in result.stderr


def test_commands_show_lines_and_doubts(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text("The cook sells pies.\n\nThe king met the duke. He carried a sword.")
    found = [json.loads(line) for line in run("questions", path, "--json").stdout.splitlines()]
    wanted = {"answer": "Pies.", "line": 1, "kind": "argument", "doubtful": False}
    assert (
        wanted.items()
        <= next(r for r in found if r["question"] == "What does the cook sell?").items()
    )
    assert "What does the cook sell?  Pies." in run("questions", path).stdout
    assert "notes.md:3: warning[doubtful-pronoun]" in run("check", path).stderr


def test_an_odd_line_is_more_perplexing_than_a_usual_one(rows):
    usual = [f"The {who} sells bread." for who in ("cook", "baker", "miller", "farmer")]
    found = rows("\n".join([*usual, "A wizard juggles purple octopuses."]))
    assert found[0].line == 5
    assert found[0].perplexity > 2 * found[-1].perplexity
