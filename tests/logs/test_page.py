"""The examples of docs/logs.md, and the commands that take a mapping."""

import json
import re
import shlex
import tomllib
from pathlib import Path

from offbook.logs.read import read_sessions

PAGE = (Path(__file__).parents[2] / "docs" / "logs.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_examples_are_logs(save):
    def shown(content, name, columns=None):
        sessions = read_sessions([save(content, name)], columns)
        return {each.id: str(each.events[-1]) for each in sessions}

    ours, theirs = blocks("csv")
    assert shown(ours, "log.csv") == {"1": "mug3.on = Sink"}
    columns = tomllib.loads(*blocks("toml"))["columns"]
    assert shown(theirs, "log.csv", columns) == {"7": "guest: a table for one"}
    assert shown(*blocks("json"), "log.jsonl") == {"7": "assistant: hello"}
    assert shown(*blocks("text"), "day.txt") == {
        "day": "host (to guest): good evening,\nand welcome",
        "day:2": "waitress gives Beer customer",
    }


def test_learn_says_of_a_chat_what_the_page_shows(save, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(*blocks("irc"), "inn.log")
    command, shown = blocks("console")[0].split("\n", 1)
    said = " ".join(run(*command.split()[2:]).stdout.split())
    assert said.startswith(" ".join(shown.split()))
    assert "Learned from 2 sessions" in said


def test_a_story_keeps_the_mapping_that_it_was_learned_with(save, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(blocks("csv")[1], "chats.csv")
    _, *arguments = shlex.split(blocks("sh")[0].replace("\\\n", ""))
    assert "Learned from 1 sessions" in run(*arguments).stdout
    assert json.loads(run("score", "chats.offbook", "chats.csv", "--json").stdout)["session"] == "7"
    save(blocks("csv")[1].replace("Speaker", "Who"), "other.csv")
    predicted = run("predict", "chats.offbook", "other.csv", "--role=guest", "--column=role=who")
    assert "actual     guest: a table for one" in predicted.stdout
