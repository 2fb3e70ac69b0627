"""The studio keeps the author's place, and what they have typed."""

from playwright.sync_api import expect

from tests.server.players import pair
from tests.studio.test_page import INN, press, sees, tab
from tests.studio.test_slips import BEES, DOOR, decisions, row
from tests.studio.test_staleness import write


def scrolled(box, to=None):
    return box.evaluate("(box, to) => (box.scrollTop = to ?? box.scrollTop, box.scrollTop)", to)


def test_long_lists_keep_their_place_and_a_rewording_its_lines(studio, tmp_path):
    words = [f"{a}{b}{c}" for a in ("ta", "mo", "ki", "lu") for b in "bdfg" for c in "aeio"]
    rows = "".join(f"s{n:02},guest,hello\ns{n:02},host,try the {x}\n" for n, x in enumerate(words))
    log = f'session,role,text\n{rows}s99,host,"good night\nsleep well"\n'
    page = studio(story := write(tmp_path / "inn", {"offbook.toml": INN, "logs/a.csv": log}))

    tab(page, "Sessions")
    page.get_by_role("button", name="Show more").click()
    page.get_by_role("button", name="Most typical").click()
    expect(page.locator(".item").first).not_to_have_class("item current")
    (last := page.locator(".item").nth(60)).click()
    name = last.locator(".grow").inner_text()
    expect(page.locator(".title")).to_have_text(name)
    page.reload()
    expect(page.locator(".title")).to_have_text(name)
    expect(last).to_have_class("item current")
    expect(last).to_be_in_viewport()

    tab(page, "Lines")
    expect(page.locator(".entry")).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    (entry := page.locator(".entry").nth(60)).get_by_label("Ban").click()
    expect(entry).to_contain_text("banned")
    expect(page.locator(".status")).to_contain_text("Up to date")
    expect(entry).to_be_in_viewport()
    row(page, "good night").get_by_label("Reword").click()
    page.get_by_role("dialog").get_by_label("Line").press("Control+End")
    page.keyboard.type("!\n")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert {"good night\nsleep well!"} < {each.get("say") for each in decisions(story)}


def test_the_editor_keeps_its_cursor_and_history_and_takes_typing_after_a_save(studio, tmp_path):
    (script := tmp_path / "door.beats").write_text(DOOR)
    page = studio(script)
    (seed := page.get_by_label("Seed")).fill("")
    page.keyboard.type("42", delay=1200)
    expect(seed).to_have_value("42")

    tab(page, "Edit")
    page.locator(".cm-line", has_text="Hello").click()
    page.keyboard.press("End")
    page.keyboard.type(" Oops")
    sees(page, "Unsaved")
    tab(page, "Play")
    expect(seed).to_have_value("42")
    tab(page, "Edit")
    expect(page.locator(".cm-content")).to_be_focused()
    page.keyboard.press("Control+z")
    expect(page.locator(".cm-activeLine")).to_have_text("Ada: Hello.")

    page.keyboard.type(" Come")
    # In one task of the browser's, so that no answer to the save can come between the two.
    page.locator(".cm-content").evaluate("""(content) => {
        const save = { key: "s", ctrlKey: true, bubbles: true };
        content.dispatchEvent(new KeyboardEvent("keydown", save));
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", " in.");
        content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }""")
    page.keyboard.press("Control+s")
    expect(page.locator(".toolbar").first).to_contain_text("Saved")
    assert script.read_text() == DOOR.replace("Hello.", "Hello. Come in.")


def test_a_build_that_rewrites_the_locks_record_is_no_conflict(studio, tmp_path):
    page = studio(story := write(tmp_path / "farm", {"lore/mara.md": BEES}))
    sees(page, "What do you keep?")
    page.goto(f"{page.url}edit?file=lines.lock&line=2")
    expect(page.locator(".cm-content")).to_be_focused()
    page.keyboard.type("# mine")
    sees(page, "Unsaved")
    write(story, {"lore/mara.md": f"{BEES}\nI sold a cow to the miller."})
    expect(page.locator("header")).to_contain_text("2 sentences")
    press(page, "Save")
    expect(page.locator(".toolbar").first).to_contain_text("Saved")
    assert all(words in (story / "lines.lock").read_text() for words in ("# mine", "miller"))


def test_a_live_game_keeps_its_place_and_its_survey_is_shown_whole(studio, browser, tmp_path):
    tab(page := studio(write(tmp_path / "inn", {"offbook.toml": INN})), "Playtests")
    page.set_viewport_size({"width": 1280, "height": 330})
    expect(page.locator(".status")).to_contain_text("Up to date")
    press(page, "Open a playtest")
    guest, host = pair(browser, page.inner_text(".invitation")).values()
    guest.say("a long story " * 70)
    sees(page, "a long story")
    assert scrolled(game := page.locator(".scroll.padded"), 40) == 40
    host.say("go on")
    sees(page, "go on")
    assert scrolled(game) == 40

    press(page, "Export")
    page.get_by_text(".csv").click()
    expect(page.get_by_role("alert")).to_contain_text("No game is complete yet")
    guest.page.click("#finish")
    guest.page.get_by_label("30 to 44").check()
    guest.press("Send the survey")
    sees(page, "age 30 to 44")
    guest.close()
    host.close()
