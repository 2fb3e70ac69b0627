import json
from pathlib import Path

import pytest

from offbook.errors import OffbookError
from offbook.rules.template import Word
from offbook.rules.understander import MAX_LENGTH

CASES = Path(__file__).with_name("templates.jsonl").read_text(encoding="utf-8").splitlines()
MORE = [
    (
        "(I (tand <want:V> <drink:N>))",
        [
            "I really lust for your best red Bordeaux.",
            "I crave for whisky on the rocks.",
            "I long desperately for mulled wine.",
            "I cry out in need of Armagnac.",
            "I craved Bloody Marys",
        ],
        ["I want"],
    ),
    ("(toc <fruit:N>)", ["Prima", "Cox's Orange Pippin", "crab apples"], ["run"]),
    ("(toc <drink:N:3>)", ["milk"], ["a swig"]),
    ("(toc <drink:N:-3>)", ["a swig"], ["milk"]),
    ("(toc <happy:ADJ>)", ["blissful", "happier"], ["sad"]),
    ("(toc <quickly:ADV>)", ["rapidly", "quick"], ["slowly"]),
    ("(toc <element:N>)", ["helium"], ["he is in"]),
    ("(toc <wake up:V>)", ["she woke up"], ["she got up"]),
    ("(tor <live:S> <far:S>)", ["lived", "lives", "living", "farther"], ["liver"]),
    ("(tor <doe:S> <wa:S> <see:S>)", ["a doe", "saw"], ["does", "was", "seed"]),
    ("(toc <zorg:S>)", ["two zorgs"], ["zorro"]),
    ("(we will go)", ["well go", "we'll go"], ["will go"]),
    ("(well done)", ["Well done!"], ["we will done", "we'll done"]),
    ("(? done)", ["well done", "Anna's done"], ["very well done"]),
    ("(it is well we are here)", ["its well were here"], ["its will were here"]),
    ("(tand here (tnot are))", ["they were here"], ["we're here"]),
    ("(I can't go)", ["I cannot go", "i cant go", "I can not go"], ["I can go"]),
    ("(he has gone)", ["he's gone", "hes gone"], ["he is gone"]),
    ("(tand grace (is here))", ["Grace's here"], ["graceful is here"]),
    ("(grace's vase)", ["Grace’s vase", "graces vase"], ["grace vase"]),
    ("(I am not)", ["I ain't"], ["I am"]),
    ("(café ale)", ["cafe\u0301\u00a0ＡＬＥ", "“café”—ale™"], ["café"]),
    ("(tnot ale)", ["wine"], ["an ale", "", "🍺"]),
    ("tnot (an ale)", ["ale"], ["an ale please"]),
    ("(*)", ["anything"], ["", "...", "🍺"]),
    ("(a (toc b) c)", ["a b c", "a x b x c"], ["b a c", "a c b"]),
    ("(tand (a b) (b c))", ["a b c"], ["a b x c"]),
    ('("tand" good)', ["tand good"], ["good"]),
]


@pytest.mark.parametrize(
    ("template", "yes", "no"), [tuple(json.loads(case).values()) for case in CASES] + MORE
)
@pytest.mark.parametrize("effect", ["(DAHit)", "(DAHit ?startpos ?endpos)"])
def test_templates_match_what_they_should(story, template, yes, no, effect):
    hear = story(f"(defrule r (template {template}) => (assert {effect}))")
    assert [line for line in yes + no if hear(line)] == yes


@pytest.mark.parametrize(
    ("template", "line", "acts"),
    [
        ("(toc ale)", "one ale, two ale", "(DA 2 2) (DA 4 4)"),
        ("(tand ale pour)", "now pour the ale please", "(DA 2 4)"),
        ("(pour *)", "pour the ale", "(DA 1 3)"),
        ("(toc ale)", "well I'm for ale", "(DA 5 5)"),
    ],
)
def test_a_span_is_of_the_words_found(story, template, line, acts):
    hear = story(f"(defrule r (template {template}) => (assert (DA ?startpos ?endpos)))")
    assert hear(line) == acts


@pytest.mark.parametrize(
    ("template", "line", "acts"),
    [
        ("(toc ?x:@drink)", "mulled wine or ale", '(DA "mulled wine") (DA ale)'),
        ("(toc ?x:@drink)", "the black stuff", "(DA Stout)"),
        ("(toc ?x:<fruit:N>)", "two apples", "(DA apple)"),
        ("(toc ?x:@number)", "twenty-one or 2.5", "(DA 21) (DA 2.5)"),
        ("(toc (call me ?x:*))", "oh call me Big Al", '(DA "Big Al")'),
        ("(call me ?x)", "call me Clal", "(DA Clal)"),
        ("(?x:(red | white) wine)", "whtie wine", "(DA white)"),
        ("([?x:@number] ale)", "ale", '(DA "")'),
        ("(?x and ?x)", "more and more", "(DA more)"),
        ("(?x and ?x)", "more and less", ""),
    ],
)
def test_captures_become_arguments(story, template, line, acts):
    hear = story(f"""(deflist drink ale wine "mulled wine" (Stout stout "black stuff"))
                     (defrule r (template {template}) => (assert (DA ?x)))""")
    assert hear(line) == acts


@pytest.mark.parametrize(
    "template",
    [
        "(* and * and * and * and * -and * please)",
        "(?a:* ?b:* ?c:* ?d:* ?e:* please)",
        "(" + "[ale | and] " * 150 + "please)",
        "(toc " * 30 + "-please" + ")" * 30,
        "(tand -ale -and please)",
    ],
)
def test_templates_that_would_backtrack_are_answered(story, template):
    hear = story(f"(defrule r (template {template}) => (assert (DAHit)))")
    assert hear("ale and " * 60 + "please") == "(DAHit)"
    assert hear("please " + "ale and " * 60 + "go") == ("(DAHit)" if "(t" in template else "")


def test_a_line_with_too_many_spans_is_refused(story):
    hear = story("(defrule r (template (tand a b)) => (assert (DA ?startpos ?endpos)))")
    with pytest.raises(OffbookError) as raised:
        hear("a b " * 60)
    assert raised.value.code == "too-ambiguous"


def test_a_long_line_is_refused(story):
    hear = story("(defrule r (template (toc a)) => (assert (DAHit)))")
    assert hear("a " * (MAX_LENGTH // 2)) == "(DAHit)"
    with pytest.raises(OffbookError) as raised:
        hear("a " * (MAX_LENGTH // 2) + "a")
    assert raised.value.code == "too-long"


def test_a_shared_expression_is_matched_once(story, monkeypatch):
    rules = [f"(defrule r{n} (template ((ha ha) * w{n} *)) => (assert (DA {n})))" for n in range(3)]
    hear, stepped, step = story(" ".join(rules)), [], Word.step
    monkeypatch.setattr(Word, "step", lambda w, *args: stepped.append(w.word) or step(w, *args))
    assert hear("ha ha w0 w1 w2") == "(DA 0) (DA 1) (DA 2)"
    assert stepped.count("ha") == 2
