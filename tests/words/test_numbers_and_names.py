import pytest

import offbook
from offbook.words.numbers import find_numbers
from offbook.words.phrases import Phrases
from offbook.words.spelling import Speller
from offbook.words.tokens import tokenize


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("-5", [-5]),
        ("I offer −5", [-5]),
        ("minus five", [-5]),
        ("9 minus 5", [9, 5]),
        ("5-6 of them", [5, 6]),
        (".5", [0.5]),
        ("wait...5", [5]),
        ("2k", [2000]),
        ("1.1k", [1100]),
        ("2 grand", [2000]),
        ("a grand house", []),
        ("50g", [50]),
        ("x5", [5]),
        ("5x", [5]),
        ("at 8pm", []),
        ("a couple", [2]),
        ("a couple hundred", [200]),
        ("the couple", []),
        ("half a dozen", [6]),
        ("half a million", [500_000]),
        ("two and a half", [2.5]),
        ("one point five million", [1_500_000]),
        ("one point for you", [1]),
    ],
)
def test_numbers_are_read_as_players_type_them(line, values):
    assert [value for _, _, value in find_numbers(tokenize(line))] == values


NAMES = [
    ("Crème brûlée", "creme brulee"),
    ("pate", "pâté"),
    ("King's Ale", "kings ale"),
    ("kings ale", "King’s Ale"),
    ("long sword", "longsword"),
    ("broadsword", "broad sword"),
    ("broadsword", "broad-sword"),
    ("AK-47", "ak47"),
    ("ak47", "AK 47"),
    ("fish & chips", "fish and chips"),
    ("fish and chips", "fish & chips"),
    ("fish and chips", "fish n chips"),
]


@pytest.mark.parametrize(("name", "typed"), NAMES)
def test_a_name_is_found_however_it_is_spelled(name, typed):
    assert [hit.found for hit in Phrases([(name, 1)]).find(tokenize(f"a {typed} please"))] == [1]


@pytest.mark.parametrize(("name", "typed"), NAMES)
def test_so_is_a_lists_entry(tmp_path, name, typed):
    rules = (
        f'(deflist ware (it "{name}")) (defrule r (template (a ?x:@ware now)) => (assert (DA ?x)))'
    )
    (tmp_path / "a.rules").write_text(rules, "utf-8")
    acts = offbook.load(tmp_path / "a.rules").understand(f"a {typed} now").acts
    assert [act.args for act in acts] == [("it",)]


def test_two_things_joined_by_and_are_not_one():
    assert not [*Phrases([("ham pizza", 1)]).find(tokenize("ham and pizza"))]


def test_slips_in_long_names_are_mended():
    assert Speller(["macchiato"]).mend("machiatto") == "macchiato"
    drinks = Phrases([("chai latte", "chai"), ("red wine", "wine")])
    assert [hit.found for hit in drinks.find(tokenize("a chai late on the red line"))] == ["chai"]
