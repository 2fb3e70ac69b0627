"""Logs that name no sessions."""

import json

import pytest

from offbook.logs.read import read_sessions


def table(times, heading="time"):
    return f"{heading},role,text\n" + "".join(f'"{t}",a,{n}\n' for n, t in enumerate(times))


def grouped(events):
    sessions = {}
    for event in events:
        sessions[event.session] = sessions.get(event.session, "") + event.text
    return sorted(sessions.values())


@pytest.mark.parametrize(
    ("times", "sessions"),
    [
        ([0, 1799, 3599, "", 3600], ["01", "234"]),
        ([9000, 8990, 10, 0], ["10", "32"]),
        ([0, 9000, 5, 9005], ["02", "13"]),
        ([1773439207000, 1773439267000, 1773449207000], ["01", "2"]),
        ([46094.9584, 46094.9590, 46094.9599, 46095.5], ["012", "3"]),
        (["23:59", "00:01"], ["01"]),
        (["00:02", "00:01", "23:59", "21:00"], ["210", "3"]),
        (["21:00", "21:05", "09:00", "09:01", "21:02"], ["01", "23", "4"]),
        (["00:05", "00:45", "01:50"], ["012"]),  # may be minutes and seconds
        (["3/4/2026 10:00", "3/4/2026 10:01", "3/5/2026 10:00"], ["01", "2"]),  # either way
        (["2026-03-13T10:00Z", "2026-03-13T11:05+01:00"], ["01"]),
    ],
)
def test_half_an_hour_of_silence_ends_a_session(read, times, sessions):
    assert grouped(read(table(times))) == sessions


def test_a_heading_may_give_the_unit(read):
    assert grouped(read(table([0, 60_000, 2_000_000], "ms"), time="ms")) == ["01", "2"]


def test_times_that_could_give_other_sessions_are_refused(refusal):
    assert refusal(table(["3/4/2026 23:59", "3/5/2026 00:01"])).code == "ambiguous-time"
    assert refusal(table([5, "2026-03-13 10:00"])).code == "mixed-times"


@pytest.mark.parametrize("heading", ["conversation", "game_id", "ChatId"])
def test_sessions_under_another_heading_are_not_merged(refusal, heading):
    found = refusal(f"{heading},time,role,text\n1,0,a,hi\n2,1,a,hi\n")
    assert f"--column session={heading.lower()}" in found.repair


def test_a_session_keeps_its_name_when_others_come_and_go(read):
    def names(*hours):
        return [row.session for row in read(table(f"2026-03-13T{x}:03:00.5Z" for x in hours))]

    assert names(10, 12, 14)[1:] == names(12, 14, 16)[:2]
    assert names(10, 12)[0] == "log:2026-03-13T10:03:00"


def test_transcripts_and_messages_are_split_unless_they_say_otherwise(read):
    talk = "[21:00] a: 0\n[21:01] b: 1\n[23:00] a: 2\n"
    assert grouped(read(talk, "day.txt")) == ["01", "2"]
    assert grouped(read(f"---\n{talk}", "day.txt")) == ["012"]
    messages = [{"role": "a", "content": str(n), "time": n * 2000} for n in range(2)]
    assert grouped(read(json.dumps(messages), "a.json")) == ["0", "1"]
    assert grouped(read(json.dumps({"id": "a", "messages": messages}), "a.json")) == ["01"]


def test_a_channel_that_never_falls_silent_is_cut_at_its_longest_pauses(save):
    seconds = [n + 60 * (n >= 400) + 60 * (n >= 700) for n in range(1100)]
    log = "".join(f"[10:{x // 60:02}:{x % 60:02}] <a> hi\n" for x in seconds)
    assert [len(each.events) for each in read_sessions(save(log, "a.log"))] == [400, 300, 400]
