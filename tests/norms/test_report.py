import shutil

import pytest

from offbook.events import Session
from offbook.norms.views.report import report_html

MARKUP = '</script><img src=x onerror="document.title=1"> <!-- {{ 7 * 7 }}'


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser, tmp_path):
    """Open a report offline, and fail if it has an error or asks for any other file."""
    page, faults = browser.new_page(offline=True), []
    path = tmp_path / "report.html"
    page.on("pageerror", faults.append)
    page.on("console", faults.append)
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request))

    def open_(html):
        path.write_text(html, "utf-8")
        page.goto(path.as_uri())
        return page

    yield open_
    page.close()
    assert not faults


def test_a_designer_browses_conversations_and_odd_sessions(opened, norms, meals):
    page = opened(report_html(norms, meals[:200]))
    assert page.locator(".picture img:visible").evaluate("image => image.naturalWidth") > 0
    assert "customer touch Bill" in page.inner_text("#milestones")

    page.click("text=Conversations")
    page.fill("#find-act", "putdown bill")
    page.click("#next >> text=customer touch Bill")
    assert "Here's your bill." in page.inner_text("#said")

    page.click("nav >> text=Sessions")
    page.fill("#find-session", "pickup Register")
    assert "off script" in page.inner_text("#transcript h2")
    assert "pickup Register" in page.locator(".odd .text").all_inner_texts()

    page.click("text=Clusters and lexicons")
    assert "Chair, Stool" in page.inner_text("#clusters")


def test_players_text_stays_text(opened, learn, written):
    rows = written(0, f"ann: {MARKUP}", "ann open <i>Door</i>").events
    sessions = [Session(f"{MARKUP}{n}", rows) for n in range(12)]
    page = opened(report_html(learn(sessions)[0], sessions, title=MARKUP))
    page.click("nav >> text=Sessions")
    assert page.locator("#transcript .text").all_inner_texts() == [MARKUP, "open <i>Door</i>"]
    assert page.title() == MARKUP
    assert page.locator("i, img[src=x]").count() == 0


def test_without_logs_examples_stand_for_the_conversations(opened, norms):
    page = opened(report_html(norms))
    page.click("text=Conversations")
    assert "waitress" in page.inner_text("#said")


@pytest.mark.parametrize("story_trusts", [False, True])
def test_rare_words_are_masked_unless_the_logs_are_trusted(learn, written, story_trusts):
    sessions = [written(n, "ann: my name is a secret", "ann sign Book") for n in range(5)]
    sessions += [written("x", "bob: my name is Zebulon", "ann sign Book")]
    norms, _ = learn(sessions, trust_logs=story_trusts)
    masked = report_html(norms, sessions)
    assert "my name is ▒▒▒" in masked
    assert "zebulon" not in (masked + report_html(norms)).lower()
    assert "my name is Zebulon" in report_html(norms, sessions, trust_logs=True)
