"""People at the players' page, in Chromium, on phones."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
PATIENCE = 30_000  # milliseconds


@contextmanager
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


class Player:
    """Somebody who has opened the link. `faults` holds errors, alerts and stray requests."""

    def __init__(self, browser, link, **options):
        self.page = page = browser.new_context(**PHONE, **options).new_page()
        self.faults = faults = []
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(link) or faults.append(sent.url))
        page.on("dialog", self._answer)
        page.goto(link)

    @property
    def role(self):
        expect(self.page.locator("#playing")).to_be_visible()
        return self.page.locator("#role").inner_text()

    def press(self, name):
        self.page.get_by_role("button", name=name).click()

    def say(self, text):
        self.page.get_by_label("Your line").fill(text)
        self.page.get_by_role("button", name="Send", exact=True).click()
        self.sees(text)

    def act(self, thing, verb):
        """`thing` is an id such as "chair1", and `verb` a button such as "Pick up"."""
        done = self.page.locator("#lines .act.mine")
        before = done.count()
        self.page.get_by_role("button", name="Act", exact=True).click()
        self.page.locator(f'[data-thing="{thing}"]').click()
        self.page.locator("#deeds").get_by_role("button", name=verb, exact=True).click()
        expect(done).to_have_count(before + 1)

    def sees(self, text):
        expect(self.page.locator("main:visible")).to_contain_text(text)

    def finish(self, rating=4, comment=""):
        """Leave the scene, and fill in the survey."""
        self.page.locator("#ended" if self.page.is_visible("#ended") else "#finish").click()
        expect(self.page.locator("#rating")).to_be_visible()
        for choice in self.page.locator(f'#scales input[value="{rating}"]').all():
            choice.check()
        self.page.fill("#comment", comment)
        self.press("Send the survey")
        self.sees("Agree and play again")

    def close(self):
        self.page.context.close()

    def _answer(self, dialog):
        if dialog.type != "confirm":
            self.faults.append(dialog.message)
        dialog.accept()


def join(browser, link, **options):
    player = Player(browser, link, **options)
    player.press("Agree and play")
    return player


def pair(browser, link):
    """Return two players in one game, by the names of their roles."""
    both = [join(browser, link), join(browser, link)]
    return {player.role: player for player in both}


def play_a_game(browser, link, lines):
    """Have two players say lines such as ("Customer", "hi"), and both fill in the survey."""
    players = pair(browser, link)
    for role, text in lines:
        players[role].say(text)
    for player in players.values():
        player.finish()
    for player in players.values():
        assert not player.faults
        player.close()
