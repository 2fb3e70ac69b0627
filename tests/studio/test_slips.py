"""A slip in the studio loses nothing that was typed, and decides nothing that was not meant."""

import tomllib

import pytest
from playwright.sync_api import expect

import offbook
from tests.server.clients import command
from tests.studio.test_page import INN, press, say, sees, tab

BEES = "I keep seven hives of bees in the old garden."
WHERE = "Where does Mara keep"
DOOR = "== door\nAda: Hello.\n...\n-> end\n"


@pytest.fixture
def inn(tmp_path):
    (logs := tmp_path / "inn/logs").mkdir(parents=True)
    (logs.parent / "offbook.toml").write_text(INN)
    (logs / "a.csv").write_text(
        "session,kind,role,text\n1,say,guest,any rooms?\n1,say,host,only the attic\n"
        "1,say,guest,what does breakfast cost\n1,say,host,two coins\n"
    )
    return logs.parent


@pytest.fixture
def farm(tmp_path):
    (lore := tmp_path / "farm/lore").mkdir(parents=True)
    (lore / "mara.md").write_text(BEES)
    return lore.parent


def decisions(folder):
    lock = folder / "lines.lock"
    tables = tomllib.loads(lock.read_text()) if lock.exists() else {}
    return [*tables.get("lines", {}).values(), *tables.get("learned", {}).values()]


def row(page, text):
    return page.locator(".entry", has_text=text)


def answer(page, **fields):
    for name, text in fields.items():
        page.get_by_role("dialog").get_by_label(
            name.replace("_", " ").capitalize(), exact=True
        ).fill(text)
    page.keyboard.press("Enter")


def refused(page, cause, **fields):
    answer(page, **fields)
    expect(page.get_by_role("alert").filter(has_text=cause)).to_be_visible()
    page.mouse.click(5, 5)  # beside the dialog
    for name, text in fields.items():
        field = page.get_by_role("dialog").get_by_label(
            name.replace("_", " ").capitalize(), exact=True
        )
        expect(field).to_have_value(text)


def accepted(page, **fields):
    answer(page, **fields)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_refused_rewording_of_a_line_stays_to_be_mended(studio, inn):
    tab(page := studio(inn), "Lines")
    row(page, "two coins").get_by_label("Reword").click()
    refused(page, "no slot named", line="That is {prize}, friend.")
    accepted(page, line="Two coins, friend.")
    assert [each["say"] for each in decisions(inn)] == ["Two coins, friend."]


def test_a_refused_question_name_or_command_stays_to_be_mended(studio, farm):
    tab(page := studio(farm), "Questions")
    row(page, WHERE).get_by_label("Reword").click()
    refused(page, "cannot be filled", answer="Where {marra|I|you|she} can hear them.")
    accepted(page, answer="Where {mara|I|you|she} can hear them.")
    sees(page, "Where she can hear them.")

    tab(page, "Edit")
    press(page, "New file")
    refused(page, "no file of this story", name="the-long-night.beat")
    press(page, "Cancel")

    tab(page, "Play")
    say(page, "hello")
    press(page, "Keep as a test")
    refused(page, "plain name", name="what now?")
    accepted(page, name="what now")
    assert (farm / "tests/what now.transcript").exists()
    (entry := page.locator(".prompt input")).fill("/go nowhere")
    entry.press("Enter")
    expect(page.locator(".q-notification.bg-negative")).to_be_visible()
    tab(page, "Questions")
    sees(page, WHERE)
    tab(page, "Play")
    expect(entry).to_have_value("/go nowhere")


def test_unsaved_edits_go_with_a_file_into_its_story_folder(studio, tmp_path):
    (script := tmp_path / "door.beats").write_text(DOOR)
    tab(page := studio(script), "Edit")
    page.locator(".cm-content").fill(edited := DOOR.replace("Hello", "Who knocks"))
    sees(page, "Unsaved")
    press(page, "Make it a story folder")
    answer(page, name="porch")
    sees(page, "beats/door.beats", "Who knocks", "Unsaved")
    press(page, "Save")
    expect(page.locator(".toolbar").first).to_contain_text("Saved")
    assert (tmp_path / "porch/beats/door.beats").read_text() == edited
    assert script.read_text() == DOOR


def test_a_reverted_edit_can_be_brought_back_from_another_tab(studio, tmp_path):
    (script := tmp_path / "door.beats").write_text(DOOR)
    tab(page := studio(script), "Edit")
    page.locator(".cm-content").fill(DOOR.replace("Hello", "Who knocks"))
    press(page, "Revert")
    sees(page, "Ada: Hello.")
    page.reload()
    press(page, "Undo revert")
    sees(page, "Who knocks", "Unsaved")


def double_click(page, button, between):
    """The second click comes only once the page has changed under it, however long that takes."""
    button.hover()
    page.mouse.down()
    page.mouse.up()
    between()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


@pytest.mark.parametrize(("name", "story"), [("Lines", "inn"), ("Questions", "farm")])
def test_a_double_click_on_ban_bans_one_row(studio, request, name, story):
    folder = request.getfixturevalue(story)
    if story == "farm":  # a sentence with no opener, which a ban would withdraw
        (folder / "lore/mara.md").write_text("I keep seven hives.")
    tab(page := studio(folder), name)
    expect(rows := page.locator(".entry")).to_have_count(4)
    (texts := rows.locator(".words:not(.words ~ .words)")).first.wait_for()
    before = texts.all_inner_texts()

    def rebuilt():
        expect(rows.first).to_contain_text("banned")
        expect(page.locator(".status")).to_contain_text("Up to date")
        expect(page.locator(".shield")).to_have_count(0)

    double_click(page, rows.first.get_by_label("Ban"), rebuilt)
    rows.last.get_by_label("Approve").click()
    expect(rows.last).to_contain_text("approved")
    expect(texts).to_have_text(before)
    assert [each.get("ban") for each in decisions(folder)] == [True, None]


def test_a_double_click_takes_one_choice_and_opens_one_dialog(studio, farm):
    page = studio(farm)
    turns = page.locator(".turn")
    double_click(page, page.locator(".choice").first, lambda: expect(turns).to_have_count(2))
    say(page, "hello")
    expect(turns).to_have_count(3)
    page.get_by_role("button", name="Keep as a test").dblclick()
    accepted(page, name="once")


def test_a_double_click_gives_a_rating_and_does_not_take_it_back(studio, inn):
    tab(page := studio(inn), "Sessions")
    six, current = page.get_by_role("button", name="6", exact=True), page.locator(".score.current")
    double_click(page, six, lambda: expect(current).to_have_text("6"))
    tab(page, "Lines")
    sees(page, "two coins")
    assert ",6" in (inn / "ratings.csv").read_text()


EITHER = pytest.mark.parametrize(
    ("name", "story", "text", "field"),
    [("Lines", "inn", "two coins", "line"), ("Questions", "farm", WHERE, "answer")],
)


@EITHER
def test_taking_a_rewording_back_can_be_undone(studio, request, name, story, text, field):
    tab(page := studio(folder := request.getfixturevalue(story)), name)
    (entry := row(page, text)).get_by_label("Reword").click()
    accepted(page, **{field: "Who can say?"})
    expect(entry).to_contain_text("reworded")
    written = decisions(folder)
    entry.get_by_label("Take it back").click()
    entry.get_by_label("Ban").click()
    expect(entry).to_contain_text("banned")
    page.reload()
    press(page, "Undo")
    sees(page, "Took back")
    assert not decisions(folder)
    press(page, "Undo")
    expect(entry).to_contain_text("Who can say?")
    assert decisions(folder) == written

    lock = folder / "lines.lock"
    expect(page.locator(".status")).to_contain_text("Up to date")
    lock.write_text(lock.read_text().replace("Who can say?", "Ask another."))
    press(page, "Undo")
    expect(page.get_by_role("alert")).to_contain_text("nothing was undone")
    assert "Ask another." in lock.read_text()


@EITHER
def test_reword_does_not_lift_a_ban(studio, request, name, story, text, field):
    tab(page := studio(folder := request.getfixturevalue(story)), name)
    row(page, text).get_by_label("Reword").click()
    (other := page.context.new_page()).goto(page.url)
    row(other, text).get_by_label("Ban").click()
    other.get_by_role("button", name="Decided").click()
    expect(row(other, text)).to_contain_text("banned")
    expect(row(other, text).get_by_label("Reword")).to_be_hidden()
    other.close()
    refused(page, "is banned", **{field: "Who can say?"})
    assert [each.get("ban") for each in decisions(folder)] == [True]


def test_rewording_a_question_keeps_its_full_answer(studio, farm):
    def line():
        return next(x for x in offbook.load(farm).built.lore.lines if x.pattern == "where")

    before = line()
    tab(page := studio(farm), "Questions")
    row(page, WHERE).get_by_label("Reword").click()
    accepted(page, question="And the bees?")
    assert decisions(farm) == [{"question": "And the bees?"}]
    assert (line().answer, line().full) == (before.answer, before.full)

    for fields, full in ({"answer": "Out back."}, before.full), ({"full_answer": BEES}, BEES):
        row(page, "And the bees?").get_by_label("Reword").click()
        accepted(page, **fields)
        sees(page, "Out back.")
        assert (line().question, line().answer, line().full) == ("And the bees?", "Out back.", full)


def test_undo_cannot_bring_back_a_forgotten_players_line(studio, inn):
    (inn / "logs/b.csv").write_text("session,kind,role,text,player\n2,say,host,quixotic,bo\n")
    tab(page := studio(inn), "Lines")
    row(page, "quixotic").get_by_label("Approve").click()
    row(page, "quixotic").get_by_label("Take it back").click()
    sees(page, "Took back")
    command("forget", inn, "--player", "bo")
    expect(page.locator(".view")).not_to_contain_text("quixotic")
    sees(page, "two coins")
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
