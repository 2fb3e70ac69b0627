"""The writer's loop: new, play, test and check."""

import pytest

import offbook
from offbook import OffbookError
from offbook.authoring.check_drama import check_drama
from offbook.authoring.sitting import Sitting
from offbook.cli.terminal import Terminal

TOUR = "== tour\nAnn: One.\n...\nAnn: Two.\n...\nAnn: Three.\n* Bye\n    -> end\n"


def test_a_new_story_plays_checks_and_passes_its_test(cli, tmp_path):
    assert "offbook play mine" in cli("new", "mine").output
    assert "passed: 1, failed: 0" in cli("test", "mine").output
    assert "errors: 0, warnings: 0" in cli("check", "mine").output
    kept = (tmp_path / "mine/tests/first-visit.transcript").read_text(encoding="utf-8")
    assert all(line in kept for line in ("Only wet, then.", "My grandfather.", "THE END"))
    assert "Maud: My grandfather.\n  1. " in kept  # and recorded play adds nothing to it
    with pytest.raises(OffbookError, match="would-overwrite"):
        cli("new", "mine")


def test_a_new_story_plays_where_lore_cannot_be_built(cli, monkeypatch):
    monkeypatch.setattr("offbook.lore.build.model.find_spec", lambda name: None)
    assert "[lore]" in cli("new", "mine").output
    assert "passed: 1, failed: 0" in cli("test", "mine").output


def test_play_reloads_on_an_edit_and_outlives_a_broken_one(folder, capsys):
    path = folder({"beats/a.beats": TOUR})
    terminal = Terminal(Sitting(path, lambda: offbook.load(path), None, 0))

    def after(script):
        folder({"beats/a.beats": script})
        terminal.obey("")
        return capsys.readouterr().out

    assert after(TOUR.replace("Two.", "Second.")) == "Reloaded.\nAnn: Second.\n"
    shown = after(TOUR.replace("Ann: Three", "Anne: Third"))
    assert all(part in shown for part in ("a.beats:6", 'Did you mean "Ann"?', "Ann: Three."))
    folder({"beats/a.beats": TOUR.replace("* Bye", "* Stay\n* Bye")})
    terminal.obey("1")  # it was Bye when the menu was shown
    assert "THE END" in capsys.readouterr().out


def test_undo_save_load_and_keeping_a_transcript(folder, cli):
    path = folder({"beats/a.beats": TOUR})
    typed = ["", "/save", "", "/undo", "", "/keep walk", "/load", "/keep late", "", "/memory"]
    shown = cli("play", path, stdin="\n".join(typed)).output
    assert shown.count("Ann: Three.") == 3
    assert "loaded from a save" in shown
    assert "tour: playing" in shown
    assert (path / "tests/walk.transcript").read_text() == (
        "seed: 0\nAnn: One.\n>\nAnn: Two.\n>\nAnn: Three.\n  1. Bye\n"
    )
    assert cli("test", path).exit_code == 0
    folder({"beats/a.beats": TOUR.replace("Two.", "Too.")})
    failed = cli("test", path)
    assert failed.exit_code == 1
    assert "      >\n    - Ann: Two.\n    + Ann: Too.\n" in failed.output
    assert (cli("test", path, "--update").exit_code, cli("test", path).exit_code) == (0, 0)


ALL_ELSE = "on " + " or ".join(
    "Threaten Insult OutOfStory Criticise NotUnderstand Disagree Flirt Apologise Comfort Offer "  # noqa: SIM905
    "Request Praise Thank Part Greet Ask Maybe Agree ReferTo".split()
)


@pytest.mark.parametrize(
    ("script", "code", "hint"),
    [
        ("== a\n...\n-> end\n== b [if turn < 0]\n...", "never-reached", '"b"'),
        ("== a\n...", "cannot-end", "no ending"),
        ("== a\n* Win\n  -> end\n* Lose\n  -> b\n== b\n...\n-> b", "cannot-end", 'beat "b"'),
        ("== a\n* Win\n  -> end\n* Drift", "cannot-end", "no beat left"),
        ("== a\n-> end [if turn < 0]\n-> a", "never-pauses", "Add a pause"),
        ("~ gold = 1\n== a\nAnn: {glod}\n-> end", "never-set", '"gold"'),
        ("== a\n-> end\nAnn: Wait.", "unreachable", "a.beats:4"),
        ("secret s: key\n== a\nAnn: The key.\n-> end", "never-said", '"s" is locked'),
    ],
)
def test_check_finds_what_is_planted(written, script, code, hint):
    (found,) = check_drama(written(f"{ALL_ELSE}\n{script}"), plays=10)
    assert (found.code, hint in str(found)) == (code, True)


def test_check_reports_acts_with_no_reaction_and_rules_with_no_beat(folder):
    rules = "(include standard)\n(defbeat barr (defrule ale (template ale) => (assert (DAAle))))"
    path = folder({"rules/a.rules": rules, "beats/a.beats": "on Greet\n== bar\n-> end"})
    own, standard, stray = map(str, check_drama(offbook.load(path), plays=5))
    assert "a.rules:2" in own and "on Ale" in own
    assert "Insult" in standard and "Greet" not in standard
    assert 'Did you mean "bar"?' in stray


def test_play_reloads_an_edited_translation(folder):
    script = "== door\n...\nAnn: Come in. #id:in\n...\n"
    path = folder({"beats/a.beats": script, "locales/fr.csv": "id,translation\nin,Entre.\n"})
    sitting = Sitting(path, lambda: offbook.load(path), None, 0, "fr")
    (path / "save.json").write_text("{}")
    assert sitting.reload() is None
    (path / "locales/fr.csv").write_text("id,translation\nin,Entrez donc.\n")
    assert sitting.reload()
    assert sitting.play("", ()).events[-1].text == "Entrez donc."
