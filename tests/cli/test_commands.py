import json
import os
import select
import subprocess
import sys

import pytest

from offbook.examples.restaurant.players import simulate
from offbook.logs.read import read_sessions
from offbook.logs.write import write_log


def rows(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("logs") / "simulated.csv"
    write_log(path, [row for session in simulate(40, seed=5) for row in session.events])
    return path


def test_learn_then_predict_selfplay_and_evaluate(run, log, tmp_path):
    story = tmp_path / "story.offbook"
    assert "% of lines are withheld" in run("learn", log, "-o", story).stdout
    predicted = rows(run("predict", story, log, "--role", "Waitress", "--kind", "act", "--json"))
    acts = [
        row
        for each in read_sessions([log])
        for row in each.events
        if row.command[0] == "waitress" and row.verb
    ]
    assert len(predicted) == len(acts)
    assert all(
        {"session", "index", "kind", "verb", "object", "source"} <= set(row) for row in predicted
    )
    for name in ("a.jsonl", "b.jsonl"):
        run("selfplay", story, "-n", 3, "--seed", 4, "-o", tmp_path / name)
    assert len(list(read_sessions([tmp_path / "a.jsonl"]))) == 3
    assert (tmp_path / "a.jsonl").read_bytes() == (tmp_path / "b.jsonl").read_bytes()
    shown = run("evaluate", story, log, "-n", 5).stdout
    assert all(word in shown for word in ("characters", "people", "random", "█"))


def test_learning_twice_gives_the_same_bytes(run, log, tmp_path):
    for name in "ab":
        run("learn", log, "-o", tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_each_json_call_gets_one_reply(run):
    calls = [
        '{"say": "a beer, please", "why": true}',
        "{oops",
        '{"dance": 1}',
        '{"wait": 1, "say": ""}',
    ]
    calls += ['{"act": {"verb": "sit", "object": "Chair"}}', '{"look": true}', '{"save": true}']
    opening, said, *bad, sat, looked, saved = rows(
        run("play", "restaurant", "--json", stdin="\n".join(calls))
    )
    assert opening["menu"] and not opening["ended"]
    assert "Beer" in [row.get("object") for row in said["events"]]
    assert "respond_to_utterance" in said["why"]
    assert [each["error"]["code"] for each in bad] == ["bad-json", "bad-call", "bad-call"]
    assert sat["events"][0]["verb"] == "sit"
    calls = [json.dumps({"load": saved["save"]}), '{"look": true}']
    assert rows(run("play", "restaurant", "--json", stdin="\n".join(calls)))[-1] == looked


def test_the_terminal_game(run, tmp_path):
    typed = [
        "a beer, please",
        "/why",
        f"/save {tmp_path}/s",
        "/pick up the vase",
        f"/load {tmp_path}/s",
    ]
    typed += ["/look", "/hlep", "[red]x\x1b[2J", "/touch door"]
    shown = run("play", "restaurant", stdin="\n".join(typed)).stdout
    for expected in [
        "simulated",
        "bartender pour Beer",
        "goal respond_to_utterance",
        "customer pickup Vase",
        "Vase (on: Table)",
        'Did you mean "help"?',
        "[red]x",
        "The scene has ended",
    ]:
        assert expected in shown
    assert "\x1b" not in shown


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_up_arrow_recalls_a_line():
    import pty

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    command = [sys.executable, "-m", "offbook", "play", "restaurant"]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as game:

        def expect(*texts):
            seen = b""
            for text in texts:
                while text not in seen:
                    assert select.select([ours], [], [], 30)[0], seen
                    seen += os.read(ours, 4096)
                seen = seen.partition(text)[2]

        try:
            expect(b"/help", b">")
            os.write(ours, b"/eat vase\r")
            expect(b"Crunch", b">")
            os.write(ours, b"\x1b[A")
            expect(b"/eat vase")
        finally:
            game.kill()


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["play", "restuarant"], 'Did you mean "restaurant"?'),
        (["play", "restaurant", "--as", "waitres"], 'Did you mean "waitress"?'),
        (["play", "{log}"], "not a built story"),
        (["learn", "{log}", "-o", "{log}"], "would-overwrite"),
        (["selfplay", "restaurant", "-o", "{log}"], "would-overwrite"),
    ],
)
def test_mistakes_get_a_repair_and_no_traceback(run, log, arguments, hint):
    before = log.read_bytes()
    result = run(*(each.format(log=log) for each in arguments))
    assert (result.returncode, result.stdout, log.read_bytes()) == (1, "", before)
    assert hint in result.stderr
    assert "Traceback" not in result.stderr


def test_playing_imports_nothing_that_builds():
    script = (
        "import sys, offbook; offbook.load('restaurant').start().say('hi'); print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    ).stdout.split()
    assert "offbook.collective.retrieval" in modules
    assert not {"duckdb", "lark", "spacy", "sklearn", "scipy", "ctranslate2"} & set(modules)
