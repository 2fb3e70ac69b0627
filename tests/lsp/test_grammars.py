"""The extension's highlighting, in the tokenizer that VS Code uses."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import offbook
from offbook.drama.script import Line
from offbook.loading import EXAMPLES
from offbook.rules.compiler.reader import Source, read_forms

EXTENSION = Path(__file__).parents[2] / "clients/vscode"


def tokens(language, text):
    """Return each line's pieces, with the innermost scope of each."""
    if not (EXTENSION / "node_modules/vscode-textmate").exists():
        stop = pytest.fail if os.environ.get("OFFBOOK_REQUIRE_RUNTIMES") else pytest.skip
        stop("needs node, and: npm install --prefix clients/vscode")
    command = ["node", EXTENSION / "scopes.js", language]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    lines = json.loads(done.stdout)
    return [[(words.strip(), (scopes or [""])[-1]) for words, scopes in line] for line in lines]


def assert_scopes(language, rows):
    for (line, wanted), found in zip(
        rows, tokens(language, "\n".join(line for line, _ in rows)), strict=True
    ):
        for words, scope in wanted.items():
            own = [each for piece, each in found if piece == words]
            assert any(x.startswith(scope) if scope else not x for x in own), (line, words, found)


def test_beats():
    act, beat = "entity.name.type.act", "entity.name.function.beat"
    assert_scopes(
        "beats",
        [
            ("thing ale: King's Ale, beer // x", {"King's Ale, beer": "string", "// x": "comment"}),
            ("    price = 2.5", {"price": "variable", "2.5": "constant.numeric"}),
            ("function cost(n) = round(n)", {"cost": "entity.name", "round": "support.function"}),
            ("secret heir: son [until x > 2]", {"son": "string", "until": "storage.modifier"}),
            ('on Want(?x) or "a {thing}"', {"Want": act, "?x": "variable", "{thing}": "variable"}),
            ('    or "more: please"', {"or": "keyword", '"more: please"': "string"}),
            ("== toast(who) [scene]", {"toast": beat, "who": "variable", "scene": "storage"}),
            ("Ada (wry): on and if #loud", {"Ada": "entity", "on and if": "", "#loud": "entity"}),
            ("    if you must, do it", {"if you must, do it": ""}),
            ("    | Or not. [once]", {"|": "keyword", "once": "storage"}),
            ("Zoë: {n == 1: coin|{n} coins}", {"Zoë": "entity", "==": "keyword", "coin": "meta"}),
            ("Ada: See http://a.b #1 [sic] ok", {"See http://a.b #1 [sic] ok": ""}),
            (r"Ada: \{a\} {unclosed", {r"\{": "constant.character", "a": ""}),
            ("(She sits {here}.)", {"She sits": "markup.italic", "here": "variable"}),
            ("Ada /pickup Rope", {"/pickup": "support.function"}),
            ("... 30", {"...": "keyword", "30": "constant.numeric"}),
            ("* Yes: if I can [on Agree]", {"Yes: if I can": "", "Agree": act}),
            ("    ~ assert paid(player)", {"assert": "keyword", "player": "variable.language"}),
            ("else if not x:", {"else if": "keyword", "not": "keyword"}),
            ("- wares", {"wares": beat}),
            ('do toast("a: b")', {"toast": beat, '"a: b"': "string"}),
            ("! pay(3)", {"pay": "support.function"}),
            ("-> ending", {"ending": beat}),
            ("-> end", {"-> end": "keyword"}),
        ],
    )


def test_rules():
    assert_scopes(
        "rules",
        [
            ("(defrule order ; why", {"defrule": "storage", "order": "entity", "; why": "comment"}),
            ("  (template (tand <want:V>", {"tand": "keyword", "<want:V>": "support.class"}),
            ("    ?d:@drink (not | *)))", {"@drink": "support", "not": "meta", "*": "keyword"}),
            ('  (example "a; b" (DAOrder))', {"a; b": "string", "DAOrder": "entity.name.type"}),
            ("  (not (test (< ?n 2)))", {"not": "keyword", "<": "keyword", "2": "constant"}),
            ("  => (set story.x ?n))", {"=>": "keyword", "story.x": "variable", "?n": "variable"}),
        ],
    )


def test_a_real_scripts_speakers_are_those_that_the_compiler_finds():
    script = offbook.load("dinner").built.script
    for path in (EXAMPLES / "dinner/beats").iterdir():
        lines = [x for x in script.nodes() if isinstance(x, Line) and x.file.endswith(path.name)]
        found = enumerate(tokens("beats", path.read_text("utf-8")), 1)
        shown = {n for n, line in found if any(x.endswith("speaker") for _, x in line)}
        assert shown == {each.line for each in lines if each.speaker}


def test_the_librarys_definitions_are_those_that_the_compiler_finds():
    text = (EXAMPLES.parent / "rules/standard.rules").read_text("utf-8")
    found = enumerate(tokens("rules", text), 1)
    shown = {n for n, line in found if any(scope == "storage.type" for _, scope in line)}
    assert shown == {form.line for form in read_forms(Source("", text))}
