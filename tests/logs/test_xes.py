import gzip

import pytest

from offbook.authoring.forgetting import forget_everywhere
from offbook.logs.read import read_sessions


def event(name, second, **more):
    cells = {"concept:name": name, "time:timestamp": f"2026-03-13T23:00:{second:02}.000+01:00"}
    cells |= {key.replace("_", ":"): value for key, value in more.items()}
    return f"<event>{''.join(map(attribute, cells, cells.values()))}</event>\n"


def attribute(key, value):
    return f'<string key="{key}" value="{value}"><int key="concept:name" value="0"/></string>'


def xes(*traces):
    body = "".join(f"<trace>{attribute('concept:name', x)}\n{y}</trace>\n" for x, y in traces)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<log xmlns="http://www.xes-standard.org/">\n'
        f'<global scope="event">{attribute("org:role", "UNKNOWN")}</global>\n{body}</log>'
    )


LOG = xes(
    ("1", event("Order", 0, org_role="Guest", org_resource="Zoë", object="Ale")),
    (
        "1",
        event("Pour ale", 1, org_resource="host", lifecycle_transition="start")
        + event("Pour ale", 5, org_resource="host", lifecycle_transition="COMPLETE")
        + event("Wait", 7, lifecycle_transition="start")
        + event("say", 9, org_resource="host", text="fish &amp; chips"),
    ),
)


@pytest.mark.parametrize("name", ["log.xes", "log.xes.gz"])
def test_traces_are_sessions_and_each_activity_is_one_act(read, name):
    events = read(gzip.compress(LOG.encode()) if name.endswith("gz") else LOG, name)
    assert [(row.session, row.time, str(row), row.player) for row in events] == [
        ("1", 0, "guest order Ale", "Zoë"),
        ("1:2", 0, "host pour ale", None),
        ("1:2", 2, "actor wait", None),
        ("1:2", 4, "host: fish & chips", None),
    ]


def test_a_data_frames_missing_cell_is_empty(read):
    gaps = '<float key="text" value="nan"/><float key="target" value="NaN"/></event>'
    assert str(read(LOG.replace("</event>", gaps), "log.xes")[0]) == "guest order Ale"


def test_any_attribute_can_be_mapped(read):
    first = read(LOG, "log.xes", role="org:resource", target="case:concept:name")[0]
    assert str(first) == "zoë order Ale 1"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (LOG[:-30], "bad-xes"),
        ("<html/>", "bad-xes"),
        ('<!DOCTYPE log [<!ENTITY a "b">]><log/>', "bad-xes"),
        ('<?xml version="1.0" encoding="nonsense"?><log/>', "bad-xes"),
        ("<log><trace/></log>", "empty-log"),
        (xes(("1", "<event/>")), "missing-cell"),
    ],
)
def test_what_is_no_event_log_is_refused(refusal, content, code):
    assert refusal(content, "log.xes").code == code


def test_forgetting_takes_out_whole_traces(save, tmp_path, little_memory):
    log = save(LOG, "story/logs/log.xes")
    forget_everywhere(tmp_path / "story", "Zoë").check()
    assert "Zoë" not in log.read_text("utf-8")
    assert [len(each.events) for each in read_sessions(log)] == [3]
