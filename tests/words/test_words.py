import pytest

from offbook.words.morphology import PARTS_OF_SPEECH, morphology
from offbook.words.numbers import find_numbers
from offbook.words.spelling import Speller
from offbook.words.tokens import tokenize

STORY = ["the", "ale", "potato", "good", "god", "no", "do", "not", "sword", "yes", "form", "пиво"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[("teh", "the"), ("ptato", "potato"), ("potatto", "potato"), ("yess", "yes")],
        *[("gooooood", "good"), ("nooooo", "no"), ("dnot", "dont")],
        *[(word, word) for word in ["axe", "word", "swords", "from", "goo", "th", "пиов", "zorg"]],
    ],
)
def test_slips_are_repaired_and_real_words_are_not(typed, meant):
    assert Speller(STORY).repair(typed) == meant


@pytest.mark.parametrize(
    ("word", "part", "stems"),
    [
        ("ponies", "N", ["pony"]),
        ("acromia", "N", ["acromion"]),
        ("gave", "V", ["give"]),
        ("airier", "ADJ", ["airy"]),
        ("caress", "N", ["caress"]),
        ("his", "N", []),
        ("was", "N", []),
    ],
)
def test_stems(word, part, stems):
    assert morphology().stems(word, part) == stems


@pytest.mark.parametrize("part", PARTS_OF_SPEECH)
def test_every_inflection_stems_back_to_its_lemma(part):
    words = morphology()
    for lemma in sorted(words.lemmas[part])[::40]:
        if lemma in words.stems(lemma, part):
            assert all(lemma in words.stems(form, part) for form in words.inflections(lemma, part))


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("two hundred and five ales and one pie", [205, 1]),
        ("a dozen, or twenty-one thousand and six", [12, 21006]),
        ("one two 1,000 2.5", [1, 2, 1000, 2.5]),
        ("a hundred and a pie", [100]),
        ("at 10:30 on the 3rd, " + "9" * 400, []),
    ],
)
def test_numbers(text, numbers):
    assert [value for _, _, value in find_numbers(tokenize(text))] == numbers


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("What’s up", "what is up"),
        ("well, I CANT", "well i can not"),
        ("Одно ПИВО 🍺", "одно пиво"),
    ],
)
def test_tokenize_gives_the_likeliest_reading(text, words):
    assert tokenize(text) == words.split()
