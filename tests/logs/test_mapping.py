import json

import duckdb
import pytest
from msgspec.structs import replace

from offbook.errors import OffbookError
from offbook.events import Event
from offbook.logs.read import read_sessions

THEIRS = "Conversation ID,Timestamp,Speaker,Message\n7,2,Host,evening\n7,1,Guest,hi\n"
COLUMNS = {"session": "Conversation ID", "time": "timestamp", "role": "speaker", "text": "message"}
EVENTS = [
    Event(session="7", time=1, kind="say", role="guest", text="hi"),
    Event(session="7", time=2, kind="say", role="host", text="evening"),
]


def test_headings_are_mapped_in_every_format(read, save, tmp_path):
    assert read("Playtest 3\n" + THEIRS, **COLUMNS) == EVENTS
    header, *rows = (line.split(",") for line in THEIRS.splitlines())
    objects = [dict(zip(header, row, strict=True)) for row in rows]
    assert read("\n".join(map(json.dumps, objects)), "log.jsonl", **COLUMNS) == EVENTS
    assert read(json.dumps(objects, indent=1), "log.json", **COLUMNS) == EVENTS
    duckdb.read_csv(str(save(THEIRS))).write_parquet(str(tmp_path / "source"))
    assert read((tmp_path / "source").read_bytes(), "log.parquet", **COLUMNS) == EVENTS


def test_the_error_gives_a_mapping_that_works(refusal, read):
    assert read(THEIRS, **flags_in(refusal(THEIRS).repair)) == EVENTS


def test_with_no_guess_the_error_lists_the_headings(refusal):
    repair = refusal("partie,qui,quoi\n1,a,b\n").repair
    assert "partie, qui, quoi" in repair
    assert "--column session=HEADING" in repair


@pytest.mark.parametrize("slip", [{"text": "mesage"}, {"time": "timestmp"}, {"role": "who"}])
def test_a_misspelled_heading_loses_no_column_in_silence(refusal, slip):
    found = refusal(THEIRS, **COLUMNS | slip)
    [heading] = slip.values()
    assert (found.code, f'"{heading}"' in found.cause) == ("missing-column", True)


@pytest.mark.parametrize(
    ("columns", "words"), [({"rolle": "x"}, '"role"'), ({"speaker": "role"}, "role=speaker")]
)
def test_a_mapping_of_no_column_is_refused(save, columns, words):
    with pytest.raises(OffbookError, match=words):
        list(read_sessions([save(THEIRS)], columns))


def test_a_mapped_heading_displaces_ours_and_may_serve_twice(read):
    content = "id,role,name,text\n1,npc,Al,hi\n"
    assert read(content, session="id", role="name", player="name") == [
        Event(session="1", kind="say", role="al", player="Al", text="hi")
    ]


def test_a_log_in_our_own_form_is_not_mapped(read):
    row = {"session": "1", "kind": "act", "role": "host", "verb": "pour", "id": "ale1"}
    assert read(json.dumps(row), "log.jsonl", session="id") == [Event(**row)]
    assert read(f"{','.join(row)}\n{','.join(row.values())}", session="id") == [Event(**row)]


def test_with_no_kind_a_row_is_what_it_holds(read, refusal):
    content = "session,role,text,verb,id,variable\n1,a,hi,,,\n1,a,,sit,,\n1,,,,a,seated\n"
    assert [event.kind for event in read(content)] == ["say", "act", "state"]
    assert "--column verb=" in refusal("session,role,text,action\n1,a,hi,\n1,a,,sit\n").repair


def test_a_heading_may_say_that_times_are_milliseconds(read):
    content = "session,Elapsed (ms),role,text\n1,1500,a,hi\n"
    assert read(content, time="Elapsed (ms)")[0].time == 1.5


NESTED = [
    {"Meta": {"game": 7}, "at": [n], "author": {"id": 9, "name": who}, "message": [{"body": text}]}
    for n, who, text in [(1, "Guest", "hi"), (2, "Host", "evening")]
]


def flags_in(repair):
    return dict(word.split("=") for word in repair.replace(",", "").split() if "=" in word)


def test_nested_fields_and_lists_of_one_are_reached(read, tmp_path):
    columns = {"session": "meta.game", "time": "at", "role": "author.name", "text": "message.body"}
    expected = [replace(each, player="9") for each in EVENTS]
    assert read(json.dumps(NESTED), "log.json", **columns) == expected
    duckdb.read_json(str(tmp_path / "log.json")).write_parquet(str(tmp_path / "source"))
    assert read((tmp_path / "source").read_bytes(), "log.parquet", **columns) == expected


@pytest.mark.parametrize(
    "content",
    [
        NESTED,
        [{"session": 1, "role": each["author"], "text": each["message"]} for each in NESTED],
        {"chat": [{"from": x["author"], "body": x["message"][0]["body"]} for x in NESTED]},
        [{"ts": 5, "user": x["author"], "message": x["message"][0]} for x in NESTED],
    ],
)
def test_following_the_errors_leads_to_the_nested_fields(save, content):
    path, columns = save(json.dumps(content), "log.json"), {}
    for _ in range(4):
        try:
            [session] = read_sessions(path, columns)
            break
        except OffbookError as error:
            columns |= flags_in(error.diagnostic.repair)
    assert list(map(str, session.events)) == ["guest: hi", "host: evening"]
