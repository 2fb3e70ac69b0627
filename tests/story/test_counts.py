import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook import Event, Session
from offbook.build import counts
from offbook.build.counts import Counts, count
from offbook.words.privacy import Privacy


def session(number):
    """A session of its own length, with a greeting that all share and words that none do."""
    rows = [Event(kind="say", role="a", text="hello there")]
    rows += [Event(kind="say", role="b", text=f"w{number}x{n}") for n in range(number % 7)]
    rows += [Event(kind="act", role="a", verb="write", object="Note", id="note")]
    rows += [Event(kind="state", id="note", variable="says", value=f"v{number}")]
    return Session(str(number), rows)


SESSIONS = [session(number) for number in range(120)]


def summary(counted):
    usage, deeds = counted.usage(), counted.deeds()
    players = {item: len(players) for item, players in usage.users.items()}
    return counted.sessions, counted.sample, players, deeds


@settings(max_examples=30)
@given(st.integers(), st.sampled_from([1, 30_000, 10**9]), st.sampled_from([1, 60, 10**6]))
def test_any_shards_merge_in_any_order_to_the_same_counts(seed, memory, rows):
    chance = random.Random(seed)
    shuffled, ways = chance.sample(SESSIONS, len(SESSIONS)), chance.randint(2, 9)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counts, "MEMORY", memory)
        patch.setattr(counts, "SAMPLE_ROWS", rows)
        patch.setattr(counts, "SAMPLE", 25)
        merged = Counts()
        for start in range(ways):
            told = Counts(merged.tally_below, merged.sample_below) if seed % 2 else None
            merged.update(count(shuffled[start::ways], str, told))
        assert merged.sample
        assert summary(merged) == summary(count(SESSIONS, str))


def test_ever_new_wording_stays_within_memory_and_private(monkeypatch):
    monkeypatch.setattr(counts, "MEMORY", 200_000)
    counted = count(map(session, range(3000)), str)
    assert counted.sessions == 3000
    assert 20 < len(counted.sample) == counted.deeds().sessions < 200
    assert len(pickle.dumps(counted)) < 200_000
    privacy = Privacy(counted.usage())
    lines = {row.text for each in counted.sample for row in each.events if row.text}
    assert set(filter(privacy.allows_line, lines)) == {"hello there"}


def test_the_sample_is_bounded_in_rows_and_in_text(monkeypatch):
    monkeypatch.setattr(counts, "SAMPLE_ROWS", 100)
    assert 90 < sum(len(each.events) for each in count(SESSIONS, str).sample) <= 100
    speech = [Event(kind="say", role="a", text="la " * 1000)]
    assert len(count((Session(str(n), speech) for n in range(9)), str).sample) == 3
