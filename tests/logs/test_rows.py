import json

import duckdb
import pytest

from offbook.events import Event

SAY = {"session": "1", "kind": "say", "role": "guest", "text": "hi"}
ACT = {"session": "1", "kind": "act", "role": "host", "verb": "pour"}
STATE = {"session": "1", "kind": "state", "id": "mug3", "variable": "on"}


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_empty_cells_are_none_but_for_a_line_and_a_value(read):
    events = read(jsonl(SAY | {"text": None, "to": ""}, ACT | {"text": ""}, STATE), "log.jsonl")
    assert events == [Event(**SAY | {"text": ""}), Event(**ACT), Event(**STATE, value="")]


@pytest.mark.parametrize("written", ["1.10", "1", "1e3", "true", "false", "1" * 30])
def test_json_numbers_and_booleans_stay_as_written(read, written):
    [event] = read(jsonl(STATE | {"id": "?", "value": "?"}).replace('"?"', written), "log.ndjson")
    assert (event.id, event.value) == (written, written)


def test_json_lines_as_people_save_them(read):
    loud = {key.upper(): cell for key, cell in ACT.items()} | {"extra": {"a": [1]}}
    content = "\ufeff" + jsonl(SAY, loud, SAY).replace("\n", "\r\n\r\n").rstrip()
    assert read(content, "log.jsonl") == [Event(**SAY), Event(**ACT), Event(**SAY)]


def test_names_of_roles_follow_the_role_and_others_keep_their_case(read):
    rows = [
        SAY | {"role": "Guest", "to": " HOST"},
        ACT | {"kind": "Act", "verb": "Give", "object": "Mug", "target": "GUEST"},
        ACT | {"object": "Guest", "id": "Guest", "target": "Guests"},
        STATE | {"id": "Host", "variable": "Facing", "value": "Guest"},
    ]
    assert read(jsonl(*rows), "log.jsonl") == [
        Event(**SAY, to="host"),
        Event(**ACT | {"verb": "give"}, object="Mug", target="guest"),
        Event(**ACT, object="guest", id="guest", target="Guests"),
        Event(**STATE | {"id": "host", "variable": "Facing"}, value="Guest"),
    ]


@pytest.mark.parametrize(
    ("cell", "generated"),
    [(cell, True) for cell in ("true", "TRUE", "1", "yes")]
    + [(cell, False) for cell in ("false", "0", "No", "")],
)
def test_spellings_of_generated(read, cell, generated):
    [event] = read(f"session,kind,role,verb,generated\n1,act,host,pour,{cell}")
    assert event.generated is generated


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ('{"session": "1",', "bad-json", "JSON"),
        ("[1]", "bad-json", "array"),
        pytest.param('{"text":' + "[" * 100_000, "bad-json", "JSON", id="deep"),
        (jsonl(SAY | {"kind": "sya"}), "unknown-kind", 'Did you mean "say"?'),
        (jsonl(SAY | {"kind": None}), "missing-cell", '"kind"'),
        (jsonl(SAY | {"session": " "}), "missing-cell", '"session"'),
        (jsonl(SAY | {"role": ""}), "missing-cell", '"role"'),
        (jsonl(ACT | {"verb": ""}), "missing-cell", '"verb"'),
        (jsonl(STATE | {"id": ""}), "missing-cell", '"id"'),
        (jsonl(STATE | {"variable": ""}), "missing-cell", '"variable"'),
        (jsonl(STATE | {"value": [1, 2]}), "nested-cell", '"value"'),
        (jsonl(SAY | {"Text": "yo"}), "repeated-column", '"text"'),
        (jsonl(SAY | {"time": True}), "bad-time", '"true"'),
        (jsonl(SAY | {"generated": "maybe"}), "bad-flag", '"maybe"'),
    ],
)
def test_a_bad_row_gives_line_and_cause(refusal, line, code, words):
    found = refusal(jsonl(SAY) + "\n" + line, "log.jsonl")
    assert (found.code, found.place.line) == (code, 3)
    assert words in str(found)


@pytest.fixture
def parquet(tmp_path):
    def parquet(query):
        duckdb.sql(query).write_parquet(str(tmp_path / "source"))
        return (tmp_path / "source").read_bytes()

    return parquet


@pytest.mark.parametrize(
    "time",
    [
        "n * 2",
        "n * 2.0::DOUBLE",
        "to_seconds(n * 2)",
        "TIME '00:00:00' + to_seconds(n * 2)",
        "TIMESTAMP '2026-03-13 23:59:59' + to_seconds(n * 2)",
        "TIMESTAMPTZ '2026-03-13 23:59:59+01' + to_seconds(n * 2)",
    ],
)
def test_typed_parquet_columns(read, parquet, time):
    content = parquet(f"""
        SELECT 7 AS Session, {time} AS "time", 'state' AS kind, 1.10 AS id, 'hot' AS "variable",
            n = 0 AS "value", n = 1 AS "generated", 'NaN'::DOUBLE AS player, [n] AS extra
        FROM range(2) AS numbers(n)""")
    common = {"session": "7", "kind": "state", "id": "1.10", "variable": "hot"}
    assert read(content, "session=9/log[1].parquet") == [
        Event(**common, time=0, value="true"),
        Event(**common, time=2, value="false", generated=True),
    ]


def test_a_bad_parquet_row_gives_its_number(refusal, parquet):
    rows = "VALUES (1, 'say', 'a'), (1, 'say', NULL)"
    found = refusal(parquet(f"FROM ({rows}) AS log(session, kind, role)"), "log.parquet")
    assert (found.code, found.place.line) == ("missing-cell", 2)
