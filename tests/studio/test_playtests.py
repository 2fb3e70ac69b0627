"""Playtests over several sittings of the studio."""

import socket
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

import offbook
from offbook.authoring.source import Source
from offbook.logs.read import read_sessions
from offbook.studio.playtest import Hosting, Playtest
from tests.server.clients import Person, command, ok, paired
from tests.studio.test_page import INN, press, say, sees, tab


@pytest.fixture
def inn(tmp_path):
    (folder := tmp_path / "inn").mkdir()
    (folder / "offbook.toml").write_text(INN)
    return folder


@pytest.fixture
def playtest(studio, inn):
    """The studio's page, and a guest and a host in a game."""
    say(page := studio(inn), "hello")  # once the story is built
    tab(page, "Playtests")
    press(page, "Open a playtest")
    with httpx.Client(base_url=page.inner_text(".invitation"), timeout=60) as client:
        yield page, *paired(Person(client), Person(client), "guest")


def test_a_playtest_opens_at_the_same_address_or_says_why_not(inn):
    def opened():
        (playtest := Playtest(Source.of(inn), Hosting())).open(offbook.load(inn))
        return playtest

    link = (first := opened()).link
    with httpx.Client(base_url=link, timeout=60) as client:
        (guest := Person(client).join(alone=True)).move(say="any rooms?")
        first.close()
        taken = socket.create_server(("127.0.0.1", urlsplit(link).port))
        with taken, pytest.raises(offbook.OffbookError, match="--playtest-port"):
            opened()
        second = opened()
        try:
            assert second.link == link
            assert guest.poll() == "playing" and ok(guest.send("DELETE", "profile")) == 1
        finally:
            second.close()


def test_relearn_has_a_game_once_though_one_player_played_on(playtest, inn):
    page, guest, host = playtest
    guest.move(say="any rooms?")
    guest.finish()
    for line in ("only the attic", "come back"):
        host.move(say=line)
        sees(page, line)
        press(page, "Relearn")
        expect(page.locator("header")).to_contain_text("1 learned session")
        tab(page, "Sessions")
        sees(page, line)
        tab(page, "Playtests")
    (game,) = read_sessions([inn / "logs"])
    assert len([row for row in game.events if row.player]) == 3


@pytest.mark.parametrize("asker", ["player", "command"])
def test_an_open_misses_tab_drops_a_forgotten_players_lines(playtest, inn, asker):
    page, guest, _ = playtest
    guest.move(say="quixotic zebra crossing")
    sees(page, "quixotic")
    tab(page, "Misses")
    sees(page, "quixotic", "Accept")
    if asker == "player":
        ok(guest.send("DELETE", "profile"))
    else:
        command("forget", inn, "--player", guest.profile["player"])
    # At once, if the button is still there.
    page.get_by_role("button", name="Accept", exact=True).evaluate_all("all => all[0]?.click()")
    sees(page, "Nobody has played yet")
    assert not (inn / "examples.csv").exists()
