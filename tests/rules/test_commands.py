import json
import subprocess
import sys

import msgspec
import pytest

RULES = """(defrule order (template (?n:@number ales)) (example "two ale") => (assert (DAOrder ?n)))
           (defbeat bar (defrule hi (template (hi)) => (assert (DAHi))))
           (defrule loop (template (loop)) (not (n)) => (assert (n)) (retract (n)))"""


@pytest.fixture(autouse=True)
def rules_file(tmp_path):
    (tmp_path / "bar.rules").write_text(RULES)


def test_understand_gives_one_result_for_each_line(run):
    lines = b"\xef\xbb\xbftwo ales\r\n\n\xff\x0b\xe2\x80\xa8\n" + b"a" * 2000 + b"\nhi"
    result = run("understand bar.rules --json --beat bar", lines)
    rows = [json.loads(row) for row in result.stdout_bytes.split(b"\n")[:-1]]
    assert rows[0] == {"text": "two ales", "acts": [{"act": "DAOrder", "args": [2]}]}
    assert [len(row["acts"]) for row in rows] == [1, 0, 0, 0, 1]
    assert (rows[3]["error"]["code"], result.exit_code) == ("too-long", 0)


def test_understand_goes_on_past_a_loop_and_then_fails(run):
    result = run("understand bar.rules", b"loop\n3 ales\n")
    assert (result.stdout, result.exit_code) == ("no act\n(DAOrder 3)\n", 1)
    assert "bar.rules:3: error[never-settles]" in result.stderr


def test_why_is_also_json(run):
    why = json.loads(run("understand bar.rules --json --why", b"3 ales").stdout)["why"]
    assert [(step["rule"], step["words"]) for step in why["steps"]] == [("order", "3 ales")]


def test_check_fails_on_a_failed_example(run):
    result = run("check bar.rules")
    assert result.exit_code == 1
    assert result.stderr.startswith("bar.rules:1: error[failed-example]")


def test_sample_and_expand_show_what_was_written(run):
    assert run("sample bar.rules hi").stdout == "hi\n"
    assert run("expand ale:N").stdout.startswith("1. ale, Weissbier, ")


def test_playing_imports_nothing_that_builds(load):
    code = """if True:
        import sys, msgspec
        from offbook.rules.understander import RuleBook, Understander
        book = msgspec.json.decode(sys.stdin.read(), type=RuleBook)
        print(*Understander(book).understand("aples").acts)
        print([name for name in sys.modules if "compile" in name and "offbook" in name
               or name in ("lark", "offbook.words.wordnet")])"""
    stored = msgspec.json.encode(load("(defrule r (template ?x:<apple:N>) => (DA ?x))").book)
    played = subprocess.run([sys.executable, "-c", code], input=stored, capture_output=True)
    assert played.stdout.decode().splitlines() == ["(DA apple)", "[]"]
