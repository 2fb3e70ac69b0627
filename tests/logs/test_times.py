import pytest


def log(*times, separator=","):
    rows = [["session", "time", "kind", "role", "text"]]
    rows += [["1", f'"{time}"', "say", "guest", str(n)] for n, time in enumerate(times)]
    return "\n".join(separator.join(row) for row in rows)


@pytest.mark.parametrize(
    ("times", "seconds"),
    [
        (["0", "1.5", "1e3"], [0, 1.5, 1000]),
        (["1,5", " 2 "], [1.5, 2]),
        (["950", "1,020.5"], [950, 1020.5]),
        (["950", "1.020,5"], [950, 1020.5]),
        (["950", "1\u00a0020,5"], [950, 1020.5]),
        (["12:00", "12:05"], [43200, 43500]),
        (["0:00:07.5", "25:00:00"], [7.5, 90000]),
        (["02:07.5"], [127.5]),
        (["12:05 AM", "11:59 am", "12:01 PM"], [300, 43140, 43260]),
        (["23:59", "00:01"], [86340, 86460]),
        (["2026-03-13T23:00:07+01:00", "2026-03-13T22:00:09.1Z"], [0, 2.1]),
        (["2026-03-13 23:00:07 UTC", "2026-03-13 18:00:08 -0500"], [0, 1]),
        (["13/03/2026 23:59:59", "14/03/2026 00:00:01"], [0, 2]),
        (["3/13/26 11:59 PM", "3/14/26 12:01 AM"], [0, 120]),
        (["12.03.2026 23:59", "13.03.2026 00:01"], [0, 120]),
        (["12/03/2026 23:59", "12/04/2026 00:01", "12/13/2026"], [0, 120, 777660]),
        (["01/02/2026 10:00", "01/02/2026 10:01"], [0, 60]),
        (["2026/03/13 9:00", "13-Mar-26 09:01", "March 13, 2026 at 9:02 AM"], [0, 60, 120]),
        (["Fri, 13 Mar 2026 23:00:07 GMT", "Fri, 13 Mar 2026 23:00:08 GMT"], [0, 1]),
        (["2026.03.13-23.00.07:123", "2026.03.13-23.00.09"], [0, 1.877]),
        (
            [
                "Fri Mar 13 2026 23:00:07 GMT+0100 (Mitteleuropäische Normalzeit)",
                "Fri Mar 13 2026 17:00:09 GMT-0500 (Central Daylight Time)",
            ],
            [0, 2],
        ),
        (["Mon Mar  9 23:59:59 2026", "Tue Mar 10 00:00:01 2026"], [0, 2]),
        (["46094.9584143519", "46094.9652777778"], [0, 593]),
        (["1773439207000", "1773439208500"], [0, 1.5]),
        (["1773439207000000", "1773439208500000"], [0, 1.5]),
        (["1773439207000000000", "1773439208500000000"], [0, 1.5]),
        (["1773439207", "1773439208.5"], [1773439207, 1773439208.5]),
        (["46094.5", "46099.5"], [46094.5, 46099.5]),
    ],
)
def test_times_become_seconds(read, times, seconds):
    events = read(log(*times))
    assert [event.time for event in events] == seconds
    assert [event.text for event in events] == [str(n) for n in range(len(times))]


def test_semicolons_settle_that_a_comma_is_decimal(read):
    assert [event.time for event in read(log("1,020", "950", separator=";"))] == [1.02, 950]


def test_another_session_can_settle_day_and_month(read):
    content = log("01/02/2026 23:59", "02/02/2026 00:01") + "\n2,13/02/2026 10:00,say,guest,hi"
    assert [event.time for event in read(content)] == [0, 120, 0]


@pytest.mark.parametrize(
    ("times", "code"),
    [
        (["01/02/2026 23:59", "02/02/2026 00:01"], "ambiguous-time"),
        (["950", "1,020"], "ambiguous-time"),
        (["13/03/2026 10:00", "03/14/2026 10:00"], "bad-time"),
        (["1", "soon"], "bad-time"),
        (["1", "nan"], "bad-time"),
        (["1", "1e999"], "bad-time"),
        (["1", "-"], "bad-time"),
        (["12:00", "12:60"], "bad-time"),
        (["12:00", "13:00 PM"], "bad-time"),
        (["2026-02-28", "2026-02-30"], "bad-time"),
        (["1", "2026-03-13 10:00"], "mixed-times"),
        (["2026-03-13 10:00Z", "2026-03-13 10:00"], "mixed-times"),
    ],
)
def test_a_doubtful_time_is_refused_at_its_line(refusal, times, code):
    found = refusal(log(*times))
    assert (found.code, found.place.line) == (code, 3)
    assert times[1] in found.cause


@pytest.mark.parametrize(
    ("times", "order"),
    [
        (["12:05", "12:00"], "10"),
        (["10", "9", "10", "9"], "1302"),
        (["5", "", "", "1", ""], "34012"),
        (["", "5", "-1"], "021"),
        (["", "", ""], "012"),
    ],
)
def test_rows_are_ordered_by_time_and_untimed_ones_stay_behind(read, times, order):
    assert "".join(event.text for event in read(log(*times))) == order
