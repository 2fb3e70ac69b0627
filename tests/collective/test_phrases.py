from collections import Counter

import pytest

from offbook.collective.matching import Utterances
from offbook.collective.phrases import (
    PhraseIndex,
    PhraseLibrary,
    mine_phrases,
    scaled_threshold,
    substrings,
)


def library(lines):
    counts = Counter(run for line, n in lines.items() for run in substrings(line.split()) * n)
    return mine_phrases(counts, threshold=5).phrases


def test_table_1_scores():
    def signature(*indices):
        return {PhraseIndex(*index) for index in indices}

    beer, salad, soup = (signature((65, 1), last) for last in [(34, 1), (34, 3), (38, 1)])
    recorded = Utterances.of(PhraseLibrary({}), [beer, salad, soup], [{1}, {2}, {3}])
    assert recorded.match(signature((65, 1), (34, 1)), {0}).points.tolist() == [4, 3, 2]


def test_markers_make_one_word_long_enough():
    assert substrings(["hi"]) == ["#START# hi #END#"]


def test_substrings_have_three_to_five_words():
    assert {len(run.split()) for run in substrings(list("abcdefg"))} == {3, 4, 5}


def test_leaves_seen_five_times_or_less_are_pruned():
    assert set(library({"hi": 6, "yo": 5})) == {"#START# hi #END#"}


@pytest.mark.parametrize(("others", "kept"), [(5, True), (4, False)])
def test_a_branch_is_a_phrase_if_it_exceeds_its_children_by_five(others, kept):
    lines = {"well hello there": 6, "well hello sir": 6} | {
        f"well hello x{n}": 1 for n in range(others)
    }
    assert ("#START# well hello" in library(lines)) is kept


def test_phrases_that_differ_by_one_word_share_a_cluster():
    phrases = library(
        {"welcome to the restaurant": 7, "welcome to our restaurant": 6, "go to my bar": 6}
    )
    the, our, bar = (
        phrases[f"#START# {words}"]
        for words in ["welcome to the restaurant", "welcome to our restaurant", "go to my bar"]
    )
    assert (our.cluster, the.sub, our.sub) == (the.cluster, 1, 2)
    assert bar.cluster != the.cluster


def test_a_marker_is_never_the_word_that_differs():
    phrases = mine_phrases({"a beer #END#": 9, "a beer please": 9}, threshold=5).phrases
    assert len({index.cluster for index in phrases.values()}) == 2


def test_a_signature_holds_overlapping_phrases():
    phrases = PhraseLibrary(
        {"hi how are you": PhraseIndex(1, 1), "how are you today": PhraseIndex(2, 1)}
    )
    assert phrases.signature(substrings(["hi", "how", "are", "you", "today"])) == {(1, 1), (2, 1)}


@pytest.mark.parametrize(("games", "threshold"), [(5000, 5), (2000, 2), (40, 1)])
def test_the_threshold_scales_with_the_logs(games, threshold):
    assert scaled_threshold(games) == threshold
