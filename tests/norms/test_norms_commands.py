import json

import pytest
import typer
from typer.testing import CliRunner

from offbook.cli.calibrate import calibrate
from offbook.cli.graph import graph
from offbook.cli.report import report
from offbook.cli.score import score
from offbook.examples.restaurant import players
from offbook.logs.write import write_log


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in a folder that holds `story`, and `new.csv` with one early exit."""
    monkeypatch.chdir(tmp_path)
    sessions = {
        "story/logs/meals.jsonl": players.simulate(24, misbehaving=0),
        "new.csv": players.simulate(1, 7, 0, players.early_exit),
    }
    for name, each in sessions.items():
        write_log(tmp_path / name, (event for session in each for event in session.events))
    app = typer.Typer()
    for command in (score, graph, report, calibrate):
        app.command()(command)
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False).stdout


def test_score(run):
    row = json.loads(run("score story new.csv --json"))
    assert (row["session"], row["off_script"]) == ("simulated-7-1", True)
    assert row["reasons"][0].startswith("ended without")
    assert "1 of 1 off script" in run("score story new.csv")
    assert json.loads(run("score story new.csv --json --baseline")) != row


@pytest.mark.parametrize(("name", "start"), [("g.svg", b"<?xml"), ("g.png", b"\x89PNG")])
def test_graph_draws_pictures(run, tmp_path, name, start):
    run(f"graph story --role waitress -o {name}")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_graph_overlays_a_session_of_the_storys_own(run, tmp_path):
    run("graph story --session simulated-0-2 -o g.dot")
    assert "simulated-0-2" in (tmp_path / "g.dot").read_text()


def test_report_reads_the_storys_logs(run, tmp_path):
    run("report story")
    assert "simulated-0-24" in (tmp_path / "report.html").read_text("utf-8")


def test_calibrate(run, tmp_path):
    rows = [f"simulated-0-{n},{rater},{1 + n % 7}" for n in range(1, 13) for rater in "ab"]
    (tmp_path / "ratings.csv").write_text("\n".join(["session,rater,rating", *rows]))
    shown = run("calibrate story ratings.csv -o plots.svg")
    assert "Tuned on 6 sessions, and tested on 6 others." in shown
    assert "kappa is 1.00, on 12 sessions" in shown
    assert "weight of acts" in (tmp_path / "plots.svg").read_text("utf-8")
