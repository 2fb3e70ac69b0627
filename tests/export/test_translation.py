"""Export, translate, edit the story, export again, and play."""

import csv
import io
import re

import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st

import offbook
from offbook import OffbookError
from offbook.authoring.check import check_story
from offbook.build.folder import unwritten_ids
from offbook.export import export
from offbook.story.locales.build import read_translations
from offbook.story.locales.slots import Pattern

SCRIPT = """
    secret heir: Aldous, the lost prince
    ~ gold = 3
    ~ drink = 'ale'

    == door
    Ann: Come in, you have {gold} coins for {drink}.
    Ann: Wipe your feet before you sit. | Mind the mat.
    ...
        * Thank you.
            Ann: Not at all.
        * Who is Aldous?
            Ann: Hush.

    == hearth
    Ann: The fire is low.
    ...
    -> end
"""
FRENCH = {
    "Come in, you have {gold} coins for {drink}.": "Pour {drink}, vous avez {gold} écus.",
    "ale": "la bière",
    "Wipe your feet before you sit.": "Essuyez vos pieds.",
    "Mind the mat.": "Gare au tapis.",
    "Thank you.": "Merci.",
    "Not at all.": "- De rien.",
    "Who is Aldous?": "Qui est Aldous ?",
    "The fire is low.": "Le feu baisse.",
    "Aldous, the lost prince": "le prince perdu",
    "Ann": "Anne",
}


def translated(desk, script=SCRIPT, french=FRENCH):
    desk.write({"beats/a.beats": script})
    desk.export()
    desk.translate(french.get)
    return desk


def said(turn):
    return [event.text for event in turn.events]


def faults(desk):
    return [each.code for each in desk.findings() if each.code != "missing-translation"]


def test_a_scene_plays_in_a_locale_and_its_secret_choice_stays_hidden(desk):
    scene = translated(desk).load().start(locale="fr_CA")
    assert said(scene.opening)[0] == "Pour la bière, vous avez 3 écus."
    assert [item.text for item in scene.opening.menu] == ["Merci."]
    assert (scene.locale, scene.names["ann"]) == ("fr", "Anne")
    assert said(scene.say("merci")) == ["- De rien.", "Le feu baisse."]
    assert scene.log[-1].text == "The fire is low."


def test_spaces_left_around_a_translation_are_not_shown(desk):
    padded = {text: f" {french} " for text, french in FRENCH.items()}
    scene = translated(desk, french=padded).load().start(locale="fr")
    assert (scene.names["ann"], scene.opening.menu[0].text) == ("Anne", "Merci.")
    assert said(scene.opening)[0] == "Pour la bière, vous avez 3 écus."


def test_a_save_goes_on_in_any_locale_or_with_its_own_gone(po):
    story = translated(po).load()
    save = story.start(locale="fr").save()
    menus = [story.resume(save, locale=each).opening.menu[0].text for each in (None, "en", "fr")]
    assert menus == ["Merci.", "Thank you.", "Merci."]
    scene = story.resume(story.start().save())
    assert scene.set_locale("fr").menu[0].text == "Merci."
    with pytest.raises(OffbookError, match="unknown-locale"):
        scene.set_locale("de")
    assert scene.locale == "fr"
    po.path.unlink()
    opening = po.load().resume(save).opening
    assert (opening.gone, opening.menu[0].text) == (['the locale "fr" is gone'], "Thank you.")


@pytest.mark.parametrize(
    "edits",
    [
        [("== door", "== porch")],
        [
            ("    Ann: The fire is low.\n", ""),
            ("== door\n", "== door\n    Ann: The fire is low.\n"),
        ],
        [
            (
                "Wipe your feet before you sit. | Mind the mat.",
                "Mind the mat. | Wipe your feet before you sit.",
            )
        ],
        [
            (
                "Ann: The fire is low.",
                "Ann: The fire is low.\n    Ann: Brr.\n    Ann: The fire is low.",
            )
        ],
    ],
    ids=["beat renamed", "moved to another beat", "variants swapped", "said twice"],
)
def test_unchanged_lines_keep_their_ids_and_translations(desk, edits):
    translated(desk).export()
    before, script = set(desk.rows()), SCRIPT
    for old, new in edits:
        script = script.replace(old, new)
    desk.write({"beats/a.beats": script})
    for _ in range(2):
        desk.export()
        assert before <= set(desk.rows())
    ids = {id_.lstrip("'") for id_, *_ in before}
    scene = desk.load().start(locale="fr")
    assert {each.line_id for each in scene.opening.events} <= ids
    assert said(scene.choose(scene.opening.menu[0].id))[:2] == ["Merci.", "- De rien."]


def test_a_moved_line_is_stamped_with_the_id_that_it_was_exported_under(po):
    ids = {id_ for id_, *_ in translated(po).rows()}
    po.write({"beats/a.beats": SCRIPT.replace("== door", "== porch")})
    found = unwritten_ids(po.folder, po.load().built)
    stamped = {id_ for place, id_ in found if place.file == "beats/a.beats"}
    assert len(stamped) == 7
    assert stamped <= ids


def test_lore_keeps_its_ids_and_translations_when_it_is_moved_and_added_to(desk):
    desk.write({"lore/ann.md": "I keep bees.\nI sell honey to the sailors."})
    desk.export()
    desk.translate(lambda text: f"«{text}»")
    before = set(desk.rows())
    desk.write(
        {"lore/ann.md": "# New\nI mend nets.\n# Old\nI sell honey to the sailors.\nI keep bees."}
    )
    desk.export()
    assert before < set(desk.rows())
    scene = desk.load().start(locale="fr")
    assert said(scene.say("«What do you keep?»")) == ["«Bees.»"]


@pytest.mark.parametrize("id_", ["", " #id:fire"])
def test_a_reworded_line_is_stale_and_plays_as_written_until_it_is_revised(desk, id_):
    translated(desk, SCRIPT.replace("is low.", f"is low.{id_}"))
    desk.write({"beats/a.beats": SCRIPT.replace("is low.", f"is very low.{id_}")})
    for _ in range(2):  # before the file is exported over, and after
        assert faults(desk) == ["stale-translation"]
        assert said(desk.load().start(locale="fr").say("merci"))[-1] == "The fire is very low."
        desk.export()
    assert ("The fire is very low.", "Le feu baisse.", "stale") in [r[1:] for r in desk.rows()]
    desk.translate({"The fire is very low.": "Le feu meurt."}.get)
    assert said(desk.load().start(locale="fr").say("merci"))[-1] == "Le feu meurt."


@pytest.mark.parametrize(
    ("new", "status"), [("Brr.", "obsolete"), ("The fire is so low.", "stale")]
)
def test_a_translation_comes_back_with_its_line(desk, new, status):
    translated(desk).write({"beats/a.beats": SCRIPT.replace("The fire is low.", new)})
    desk.export()
    desk.export()
    assert ("Le feu baisse.", status) in [row[2:] for row in desk.rows()]
    desk.write({"beats/a.beats": SCRIPT})
    desk.export()
    assert ("The fire is low.", "Le feu baisse.", "") in [row[1:] for row in desk.rows()]


@pytest.mark.parametrize(
    ("translation", "code"),
    [
        ("{or} écus pour {drink}", "broken-slot"),
        ("{gold} écus", "broken-slot"),
        ("{gold} écus pour {drink", "broken-slot"),
        ("{gold} écus pour {drink}, dit Aldous", "translation-tells"),
        ("{gold} écus pour {drink} du LE PRINCE PERDU", "translation-tells"),
    ],
)
def test_a_faulty_translation_is_an_error_and_is_not_played(desk, translation, code):
    story = translated(desk, french=FRENCH | {next(iter(FRENCH)): translation}).load()
    assert [each.code for each in check_story(story) if each.severity == "error"] == [code]
    assert said(story.start(locale="fr").opening)[0] == "Come in, you have 3 coins for ale."


def test_check_names_each_missing_line(desk):
    missing = [each.cause for each in translated(desk).findings()]
    assert any(cause.endswith('"Hush."') for cause in missing)
    assert not any("Thank you" in cause for cause in missing)


def test_a_region_takes_what_it_lacks_from_its_language(po):
    translated(po).write({"locales/fr-CA.csv": "id,text,translation\n,Thank you.,Merci bien."})
    turn = po.load().start(locale="fr-ca").opening
    assert (said(turn)[0][:4], turn.menu[0].text) == ("Pour", "Merci bien.")


def test_a_translator_can_add_a_value_that_the_game_sets(sheet):
    script = "event pour\non pour\n    Ann: Some {drink}."
    rows = "id,text,translation\n,Some {drink}.,Du {drink}.\nown:1,mead,chouchen"
    sheet.write({"beats/a.beats": script, "locales/fr.csv": rows})
    sheet.export()
    scene = sheet.load().start(locale="fr")
    scene.set("drink", "mead")
    assert said(scene.send("pour")) == ["Du chouchen."]


TEXTS = [
    "=1+1",
    "+33 1",
    "- Oui",
    "@ann",
    "'t Is",
    "'=x",
    'a "b"; c,\nd',
    "0123456789",
    "a\\n\u2028b",
]


@pytest.mark.parametrize("text", TEXTS)
def test_any_text_comes_back_unchanged_and_no_cell_is_a_formula(desk, text):
    translated(desk, "== a\nAnn: Hi.\nAnn: =SUM(A1)", {"Hi.": text})
    desk.export()
    first = desk.path.read_bytes()
    desk.export()
    assert desk.path.read_bytes() == first
    assert said(desk.load().start(locale="fr").opening) == [text, "=SUM(A1)"]
    if desk.form == "csv":
        cells = [cell for row in csv.reader(io.StringIO(first.decode())) for cell in row]
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_a_sheet_as_a_spreadsheet_saves_it_loads_and_keeps_its_own_columns(sheet):
    rows = list(csv.reader(io.StringIO(translated(sheet).path.read_text(encoding="utf-8-sig"))))
    rows = [[*map(str.title, rows[0]), "Best Take"], *([*row, "2"] for row in rows[:0:-1])]
    for row in rows[1:]:
        row[0] = "1,23E+09" if row[4] == "Thank you." else row[0]
    with sheet.path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [["French script"], [], *rows, [""] * len(rows[0])]
        )
    for _ in range(2):
        assert sheet.load().start(locale="fr").opening.menu[0].text == "Merci."
        sheet.export()
    kept = csv.DictReader(io.StringIO(sheet.path.read_text(encoding="utf-8-sig")), delimiter=";")
    assert {row["Best Take"] for row in kept} == {"2"}


def test_a_po_file_keeps_its_comments_and_header(po):
    text = translated(po).path.read_text(encoding="utf-8")
    text = text.replace('"Language', '"Last-Translator: T\\n"\n"Language').replace(
        "#. s", "# Tu?\n#. s", 1
    )
    po.path.write_text("\ufeff" + text, encoding="utf-8", newline="\r\n")
    po.export()
    text = po.path.read_text(encoding="utf-8")
    assert all(each in text for each in ("Last-Translator: T", "# Tu?", "Merci."))


def test_a_po_file_keeps_its_flags(po):
    text = translated(po).path.read_text(encoding="utf-8")
    po.path.write_text(re.sub("(?m)^msgctxt", "#, no-wrap, max-length:40\nmsgctxt", text), "utf-8")
    po.write({"beats/a.beats": SCRIPT.replace("is low", "is very low").replace("Hush.", "Shh!")})
    po.export()
    flags = {entry.msgstr: entry.flags for entry in polib.pofile(po.path)}
    assert flags["Merci."] == ["no-wrap", "max-length:40"]
    assert flags["Le feu baisse."] == ["fuzzy", "no-wrap", "max-length:40"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"Caf\303\251", "Café"),
        (r"Caf\xc3\xa9 \042noir\042", 'Café "noir"'),
        (r"L\'eau", "L'eau"),
        (r"C:\\303", r"C:\303"),
        (r"\134n", r"\n"),
    ],
)
def test_a_po_file_s_escapes_are_read_as_gettext_reads_them(po, written, shown):
    text = translated(po).path.read_text(encoding="utf-8")
    po.path.write_text(text.replace("Merci.", written), encoding="utf-8")
    for _ in range(2):
        assert po.load().start(locale="fr").opening.menu[0].text == shown
        po.export()


@pytest.mark.parametrize(
    ("name", "text", "code", "line"),
    [
        ("fr.po", 'msgid "Hi"\nmsgstr "Caf\\351"\n', "bad-po", 2),
        ("fr.po", 'msgctxt "a"\nmsgid "Hi"\nmsgstr "Salut\n', "bad-po", 3),
        ("fr.po", 'msgid "Hi"\nmsgstr "Dis "salut""\n', "bad-po", 2),
        ("fr.po", 'msgid "a"\nmsgid_plural "b"\nmsgstr[0] "c"\n', "bad-po", 2),
        ("fr.po", 'msgstr "Salut"\nmsgstr "Salut"\n', "bad-po", 1),
        ("fr.csv", "id,text,french\na,Hi,Salut\n", "missing-column", 1),
        ("fr.csv", "id,text,translation\na,Hi,Salut\na,Hi,Bonjour\n", "two-translations", 3),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_never_replaced(tmp_path, name, text, code, line):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(OffbookError) as raised:
        export(offbook.load("dinner"), path.suffix[1:], path)
    assert (raised.value.code, raised.value.diagnostic.place.line) == (code, line)
    assert path.read_text() == text


def test_a_locale_can_be_written_out_in_the_other_format(po, tmp_path):
    path = export(translated(po).load(), "csv", tmp_path, locale="fr").path
    found = {row.source: row.translation for row in read_translations(path).rows}
    assert found["Not at all."] == "- De rien."


def test_known_values_decide_where_one_slot_ends():
    values = Pattern("On {day} {time}.").values("On next week 5 pm.", lambda: {"next week"})
    assert values == {"day": "next week", "time": "5 pm"}


@given(st.lists(st.text("ab n", max_size=4), min_size=5, max_size=5))
def test_a_filled_line_can_always_be_read(texts):
    pattern = Pattern("{}{{x}}{}{{y}}{}".format(*texts))
    line = pattern.filled({"x": texts[3], "y": texts[4]})
    assert pattern.values(line, set) is not None
