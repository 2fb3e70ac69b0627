"""The studio as an author uses it, in Chromium."""

import csv
from urllib.parse import urljoin

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from offbook.authoring.ratings import own_ratings
from tests.server.players import pair

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)> {{7*7}} `${1}`"
FORMULA = "=1+1"
INN = """\
player = "guest"
trust_logs = true
cast = { guest = {}, host = {} }
"""


def tab(page, name):
    page.get_by_role("navigation").get_by_text(name, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def sees(page, *texts):
    for text in texts:
        expect(page.locator(".view")).to_contain_text(text)
    assert page.locator(".view script, img[src=x]").count() == 0


def say(page, text):
    page.locator(".prompt input").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".turn").last).to_contain_text(text)


def test_from_a_playtest_to_a_new_character(studio, browser, tmp_path):
    (story := tmp_path / "inn").mkdir()
    (story / "offbook.toml").write_text(INN)
    page = studio(story)
    say(page, "any rooms?")
    assert "attic" not in page.inner_text(".view")

    tab(page, "Playtests")
    press(page, "Open a playtest")
    link = page.inner_text(".invitation")
    assert httpx.get(urljoin(link, "/edit")).status_code == 404
    players = pair(browser, link)
    guest, host = players["Guest"], players["Host"]
    for player, line in [(guest, "any rooms?"), (host, "only the attic"), (guest, FORMULA)]:
        player.say(line)
    host.say(SCRIPT)
    guest.sees(SCRIPT)
    for player in (guest, host):
        player.finish(comment=SCRIPT)
    assert not guest.faults + host.faults
    guest.close()
    host.close()

    sees(page, "1 game, 1 complete", "only the attic", FORMULA, SCRIPT, "What the host said")
    press(page, "6")
    expect(page.locator(".score.current")).to_have_text("6")
    assert list(own_ratings(story).values()) == [6]
    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_text(".csv").click()
    with download.value.path().open(encoding="utf-8", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)][2:] == [f"'{FORMULA}", SCRIPT]

    press(page, "Relearn")
    expect(page.locator("header")).to_contain_text("1 learned session")
    tab(page, "Play")
    press(page, "Restart")
    say(page, "any rooms?")
    sees(page, "only the attic")
    say(page, FORMULA)
    sees(page, "<script>alert(1)</script>")

    for name in ("Sessions", "Conversations", "Lines", "Misses"):
        tab(page, name)
        expect(page.locator(".turn")).to_have_count(0)
        sees(page, FORMULA, *([] if name == "Misses" else ["<script>alert("]))
        if name == "Lines":
            page.locator(".entry", has_text="answers: any rooms?").get_by_label("Approve").click()
            sees(page, "approved")
            assert "only the attic" in (story / "lines.lock").read_text()
    press(page, "Accept")
    sees(page, "1 example added")
    tab(page, "Network")
    page.wait_for_function("document.querySelector('img.graph')?.naturalWidth > 0")

    tab(page, "Playtests")
    press(page, "Delete the guest's data")
    press(page, "Delete")
    sees(page, "Nobody has played yet")
    for path in (path for path in story.rglob("*") if path.is_file()):
        assert b"attic" not in path.read_bytes() and b"any rooms" not in path.read_bytes(), path
    assert not own_ratings(story)
    tab(page, "Play")
    say(page, "any rooms?")
    assert "attic" not in page.inner_text(".view")


def test_mending_a_broken_story_beside_another_editor(studio, tmp_path):
    (script := tmp_path / "door/beats/door.beats").parent.mkdir(parents=True)
    script.write_bytes(b"== door\r\nAda: Hello.\r\n...\r\n-> ned\r\n")
    page = studio(script.parents[1])
    press(page, "Mend it")
    expect(page.locator(".cm-line.has-error")).to_have_text("-> ned")
    expect(page.locator(".cm-content")).to_be_focused()
    page.keyboard.press("Shift+End")
    page.keyboard.type("-> end")
    sees(page, "0 errors", "Unsaved")
    page.reload()
    sees(page, "-> end", "Unsaved")

    script.write_bytes(theirs := b"== door\r\nAda: Who knocks?\r\n...\r\n-> ned\r\n")
    sees(page, "changed elsewhere", "+Ada: Who knocks?")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    assert script.read_bytes() == theirs
    press(page, "Merge both")
    expect(page.locator(".cm-content")).to_contain_text("Who knocks?")
    page.locator(".cm-content").press("Control+s")
    expect(page.locator(".toolbar").first).to_contain_text("Saved")
    assert script.read_bytes() == theirs.replace(b"ned", b"end")

    script.write_text("== door\nAda: Come in.\n...\n-> end\n")
    expect(page.locator(".cm-content")).to_contain_text("Come in.")
    tab(page, "Play")
    sees(page, "Come in.", "beats/door.beats:2")

    address = urljoin(page.url, "/")
    assert "frame-ancestors 'none'" in httpx.get(address).headers["content-security-policy"]
    for header in ("Origin", "http://site.test"), ("Host", "site.test"), ("Via", "a tunnel"):
        assert httpx.get(address, headers=[header]).status_code == 403
    socket = f"ws{address[4:]}_nicegui_ws/socket.io/?EIO=4&transport=websocket"
    with connect(socket, origin=address[:-1], proxy=None) as own:
        assert "sid" in own.recv()
    with pytest.raises(InvalidStatus):
        connect(socket, origin="http://site.test", proxy=None)


def test_a_bundled_story_shows_its_lore_and_can_be_copied(studio, tmp_path):
    page = studio("village")
    page.get_by_text("Why is everyone so upset?").first.click()
    sees(page, "From lore", "lore/shared.md:3")
    press(page, "World")
    sees(page, "Tokens held", "theft")
    press(page, "Claims")
    expect(page.locator(".side")).to_contain_text("bell")
    press(page, "World")
    press(page, "Undo")
    expect(page.locator(".view")).not_to_contain_text("Tokens held")
    tab(page, "Tokens")
    sees(page, "every simulated play finishes")
    tab(page, "Questions")
    sees(page, "Who stole the bell?")
    assert page.get_by_label("Ban").count() == 0

    press(page, "Make an editable copy")
    press(page, "Copy")
    expect(page.locator("header")).to_contain_text("Relearn")
    assert (tmp_path / "village/lore/mara.md").exists()


def test_play_tells_why_a_character_is_silent_after_one_game(studio, tmp_path):
    (story := tmp_path / "inn").mkdir()
    (story / "offbook.toml").write_text(INN.replace("trust_logs = true", ""))
    page = studio(story)
    say(page, "any rooms?")
    sees(page, "A stock line")
    (story / "logs").mkdir()
    (story / "logs/a.csv").write_text(
        "session,kind,role,text\n1,say,guest,any rooms?\n1,say,host,only the attic\n"
    )
    expect(page.locator("header")).to_contain_text("1 learned session")
    press(page, "Restart")
    say(page, "any rooms?")
    sees(page, "A recorded answer is withheld", "answers: any rooms?")
    page.locator(".entry", has_text="only the attic").get_by_label("Approve").click()
    sees(page, "approved")
    # Nothing on the page tells this rebuild from the one for the log, so ask until it is done.
    for _ in range(60):
        press(page, "Restart")
        say(page, "have you any rooms?")
        sees(page, "Decisions")
        if "withheld" not in page.inner_text(".view"):
            break
        page.wait_for_timeout(500)
    sees(page, "only the attic")
