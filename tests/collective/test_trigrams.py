import pytest

from offbook.collective.trigrams import TrigramCounts
from offbook.events import Command

SIT, EAT, PAY, STEAL, DRINK = (
    Command("guest", *each.split())
    for each in ["sit Chair", "eat Pie", "pay Bill", "take Till", "eat Ale"]
)


def database(*traces):
    counts = TrigramCounts()
    for trace, times in traces:
        for _ in range(times):
            counts.count(trace)
    return counts.fit()


@pytest.mark.parametrize(("thieves", "likelihood"), [(2, 0), (3, 3 / 200)])
def test_a_trigram_must_be_in_over_one_percent_of_traces(thieves, likelihood):
    trigrams = database(([SIT, EAT, PAY], 200 - thieves), ([SIT, EAT, STEAL], thieves))
    assert trigrams.likelihood(STEAL, [SIT, EAT]) == likelihood


def test_traces_are_counted_rather_than_sightings():
    trigrams = database(([SIT, EAT, PAY], 199), ([SIT, EAT, STEAL] * 50, 1))
    assert trigrams.likelihood(STEAL, [SIT, EAT]) == 0


def test_each_role_has_its_own_database():
    serve = Command("host", "serve", "Pie")
    trigrams = database(([SIT, serve, EAT, PAY], 20))
    assert trigrams.likelihood(PAY, [SIT, EAT]) == 1
    assert trigrams.likelihood(Command("host", "pay", "Bill"), [serve]) == 0


def test_an_unseen_context_backs_off_to_its_verbs():
    trigrams = database(([SIT, EAT, PAY], 20))
    assert trigrams.likelihood(PAY, [SIT, DRINK]) == 1
    assert trigrams.likelihood(SIT, [SIT, DRINK]) == 0
