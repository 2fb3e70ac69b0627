import csv

import pytest

from offbook.events import Event
from offbook.hearing.taught.model import Sample
from offbook.hearing.teach.examples import add_examples, read_examples
from offbook.logs.tables import read_table
from offbook.norms.ratings import read_ratings

CLEAN = """\
session,time,kind,role,text,verb
1,1.5,say,guest,"Ale, please",
1,2.25,act,host,,pour
"""
EVENTS = [
    Event(session="1", time=1.5, kind="say", role="guest", text="Ale, please"),
    Event(session="1", time=2.25, kind="act", role="host", verb="pour"),
]
SEMICOLONS = (
    "session;time;kind;role;text;verb\n1;1,5;say;guest;Ale, please;\n1;2,25;act;host;;pour\n"
)
HEADER = "session,kind,role,text\n"
SAVED = {
    "clean": CLEAN,
    "mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "semicolons": SEMICOLONS,
    "sep line": "sep=;\n" + SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "title": "Playtest 3\n\n" + CLEAN,
    "padded title": "Playtest 3,,,,,\n,,,,,\n" + CLEAN,
    "title with commas": "Session notes, kind of rough\n" + SEMICOLONS,
    "title with a quote": '"Playtest 3\n' + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,,,\n,,\n \n"),
    "case": CLEAN.title().replace("Please", "please"),
    "spaces": CLEAN.replace("say,guest", " say , guest ").replace("kind", " kind "),
    "space after separators": CLEAN.replace(",", ", ").replace("Ale,  ", "Ale, "),
    "semicolon in a heading": CLEAN.replace("\n", ",notes; other\n"),
    "comma in a heading": SEMICOLONS.replace("\n", ";notes, other\n"),
    "other columns": CLEAN.replace("\n", ",notes,notes,\n"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, form):
    assert read(SAVED[form]) == EVENTS


@pytest.mark.parametrize(
    "text", ["NA", "007", "null", "=1+1", "'=1+1", "'tis", "'a'", "#1", " a ", '5" nail', "a\\"]
)
def test_text_stays_as_written(read, text):
    assert [e.text for e in read(HEADER + f"1,say,guest,{text}\n" * 2)] == [text, text]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_quoted_cells_hold_quotes_and_newlines(read, newline):
    content = HEADER + '1,say,guest,"a ""b""\n\nc"\n'
    assert read(content.replace("\n", newline))[0].text == 'a "b"\n\nc'


@pytest.mark.parametrize(
    ("cell", "text"), [('"Hi" he said', '"Hi" he said'), ('"Hi', '"Hi'), ('"""Hi"""', '"Hi"')]
)
def test_tsv_may_be_quoted_or_not(read, cell, text):
    content = f"{HEADER}1,say,guest,{cell}\n1,say,host,bye\n".replace(",", "\t")
    assert [e.text for e in read(content, "log.tsv")] == [text, "bye"]


def test_a_long_cell_leaves_the_csv_module_as_it_was(read):
    limit = csv.field_size_limit()
    assert len(read(f"{HEADER}1,say,guest,{'a' * 200_000}")[0].text) == 200_000
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("1,say,guest", "ragged-row"),
        ("1,say,guest,hi, there", "ragged-row"),
        ("1,say,guest,hi,", "ragged-row"),
        ("# a comment", "ragged-row"),
        ('1,say,guest,"hi', "bad-quotes"),
        ('1,say,guest,"hi" there', "bad-quotes"),
        ("1,sya,guest,hi", "unknown-kind"),
    ],
)
def test_a_bad_row_gives_its_true_line(refusal, newline, row, code):
    content = f'\ufeffTitle\n{HEADER}\n1,say,guest,"two\nlines"\n{row}\n1,say,host,bye\n'
    found = refusal(content.replace("\n", newline))
    assert (found.code, found.place.line) == (code, 6)


@pytest.mark.parametrize(
    ("content", "code", "line", "words"),
    [
        ("Title\nsesion,kind,role\n1,say,a\n", "missing-column", 2, 'Rename the column "sesion"'),
        ("session,kind,role,txt\n1,say,a,hi\n", "missing-column", 0, 'Rename the column "txt"'),
        ("session,kind,role\n1,act,a\n", "missing-column", 2, '"verb"'),
        ("session,kind,Text,text\n1,say,a,b\n", "repeated-column", 1, '"text"'),
        (f"1,say,a,hi\n{HEADER}1,say,b,yo\n", "row-above-header", 1, "line 2"),
        (f"{HEADER}1,say,a,café\n".encode("cp1252"), "not-utf8", 2, "UTF-8"),
        (HEADER.encode("utf-16"), "not-utf8", 1, "UTF-8"),
        (HEADER, "empty-log", 0, "no rows"),
        ("\n", "empty-log", 0, "no rows"),
    ],
)
def test_a_bad_table_is_explained(refusal, content, code, line, words):
    found = refusal(content)
    assert (found.code, found.place.line) == (code, line)
    assert words in str(found)


def test_other_tables_are_read_with_the_same_tolerance(save):
    path = save("Ratings;;\r\nSession;Rating;Rated by\r\n01;4,5;Al\r\n;;\r\n1;;Bo")
    assert list(read_table(path, ["session", "rating"])) == [
        (3, {"session": "01", "rating": "4,5", "rated_by": "Al"}),
        (5, {"session": "1", "rating": "", "rated_by": "Bo"}),
    ]


def test_examples_come_back_as_typed_from_a_sheet_that_they_were_added_to(save):
    path = save("\ufeffLines;;\r\nAct;Notes;Text\r\nOrder;;NA")
    typed = ["007", "=1+1", "'tis an ale", 'a; "b"']
    add_examples(path, [Sample(text, "Order", 0, ()) for text in typed])
    assert [sample.text for sample in read_examples(path)] == ["NA", *typed]
    assert ";=" not in path.read_text("utf-8")


def test_a_rater_is_one_person_in_any_letter_case(save):
    path = save("Session;Rater;Rating\n01;Al;4,5\n1;al ;2\n")
    assert read_ratings(path) == {"01": {"al": 4.5}, "1": {"al": 2}}


def test_a_table_may_have_one_column(save):
    assert list(read_table(save("Lines\ntext\nhi\n"), ["text"])) == [(3, {"text": "hi"})]
