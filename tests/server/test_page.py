import pytest
from playwright.sync_api import expect

from offbook.server.acts_in_words import Wording
from offbook.server.app import Server
from offbook.server.limits import Limits
from tests.server.players import Player, chromium, join, pair

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def test_two_players_on_phones_are_paired_and_finish_a_game(browser, restaurant, url):
    with Server(restaurant, url).running() as link:
        first = Player(browser, link)
        first.sees("Play is recorded")
        first.press("Agree and play")
        first.sees("Finding you a partner")
        players = {player.role: player for player in (first, join(browser, link))}
        customer, waitress = players["Customer"], players["Waitress"]
        customer.say(SCRIPT)
        waitress.sees(SCRIPT)
        waitress.act("menu1", "Pick up")
        waitress.act("menu1", "Give to Customer")
        customer.page.reload()
        customer.sees("Waitress gives the menu to you.")
    waitress.page.get_by_label("Your line").fill("=1+1")
    waitress.page.keyboard.press("Enter")
    expect(waitress.page.get_by_role("alert")).to_contain_text("Rejoining")
    line = waitress.page.get_by_label("Your line")
    expect(line).to_have_attribute("placeholder", "Sending: =1+1")

    server = Server(restaurant, url)
    with server.running(int(link.rpartition(":")[2].strip("/"))):
        customer.sees("=1+1")
        expect(line).to_have_attribute("placeholder", "Say something")
        assert customer.page.locator("#lines script, #lines img").count() == 0
        assert customer.page.evaluate("document.documentElement.scrollWidth") == 390
        waitress.finish(rating=5, comment=SCRIPT)
        customer.sees("A character plays Waitress")
        customer.act("door", "Touch")
        customer.finish()
        customer.sees("From 1 rating")
        expect(customer.page.locator("#traits dd")).to_have_text(["5.0"] * 6)
        (game,) = server.recordings.games(complete=True)
        assert game.is_paired and game.surveys["waitress"].comment == SCRIPT
        assert [row.text for row in game.session.events if row.text and row.player] == [
            SCRIPT,
            "=1+1",
        ]
        customer.press("Delete my games")
        expect(customer.page.locator("#profile")).to_be_hidden()
        assert not server.recordings.games()
    for player in players.values():
        assert not player.faults
        player.close()


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_the_openapi_page_needs_no_network(browser, restaurant, url):
    with Server(restaurant, url).running() as link:
        reader = Player(browser, link)
        reader.page.goto(f"{link}docs")
        expect(reader.page.locator("body")).to_contain_text("/scenes/{id}/log")
        assert not reader.faults
        reader.close()


@pytest.fixture
def shop(write_story):
    stock = "".join(f"* Buy {thing}\n    Mara: One {thing}.\n" for thing in ("ale", "pie", "tea"))
    settings = 'player = "guest"\n[recording]\nroles = ["guest"]\n[cast.guest]\n[cast.mara]\n'
    return write_story({"offbook.toml": settings, "beats/a.beats": f"== a\n...\n{stock}"})


def typed(server):
    (game,) = server.recordings.games()
    return [row.text for row in game.session.events if row.player and row.text]


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("has_arrived", [False, True])
def test_a_reload_loses_nothing_that_was_typed(browser, shop, url, has_arrived):
    def lose(route):
        if has_arrived:
            route.fetch()
        route.abort()

    with (server := Server(shop, url)).running() as link:
        page = (player := join(browser, link)).page
        page.route("**/play/move", lose)
        for text in ("first line", "second line"):
            page.fill("#text", text)
            page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Rejoining")
        page.fill("#text", "half a li")
        page.goto(f"{link}health")
        page.unroute_all(behavior="ignoreErrors")
        page.goto(link)
        expect(page.locator("#lines")).to_contain_text("second line")
        expect(page.locator("#text")).to_have_value("half a li")
        assert typed(server) == ["first line", "second line"]

        page.click("#finish")
        page.locator('#scales input[value="2"]').first.check()
        page.fill("#comment", "half a comm")
        page.reload()
        expect(page.locator("#comment")).to_have_value("half a comm")
        player.press("Send the survey")
        player.sees("Agree and play again")
        (survey,) = server.recordings.games()[0].surveys.values()
        assert (survey.comment, [*survey.ratings.values()]) == ("half a comm", [2])
        assert "half a" not in page.evaluate("JSON.stringify(localStorage)")
        assert not player.faults
        player.close()


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("gap", [0, 200], ids=["before the answer", "after it"])
def test_a_double_tap_takes_one_suggestion_once(browser, shop, url, gap):
    with (server := Server(shop, url)).running() as link:
        page = (player := join(browser, link)).page
        button = page.get_by_role("button", name="Buy ale")
        button.click(trial=True)
        box = button.bounding_box()
        for wait in (gap, 0):
            page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            page.wait_for_timeout(wait)
        player.sees("One ale.")
        player.say("that is all")
        assert typed(server) == ["Buy ale", "that is all"]
        player.close()


@pytest.mark.parametrize(
    ("act", "words"),
    [
        ("putdown Bill Table", "puts down the bill on the table"),
        ("sit Chair", "sits on the chair"),
        ("sitson Stool", "sits on the stool"),
        ("standsup Stool", "stands up from the stool"),
        ("toggleoff Faucet", "toggles off the faucet"),
        ("place BreadSliced SinkBasin", "places the bread sliced in the sink basin"),
        ("pay ada", "pays Ada"),
        ("show Menu ada", "shows the menu to Ada"),
        ("look_at ada", "looks at Ada"),
        ("query meeting_schedule", "queries the meeting schedule"),
        ("touch TV", "touches the TV"),
        ("pardon", "pardons"),
        ("servir Bière Table", "servir Bière → Table"),
    ],
)
def test_acts_are_worded_as_sentences(act, words):
    verb, object_, target, *_ = *act.split(), None, None
    assert Wording({"ada": "Ada"}).deed(verb, object_, target, is_yours=False) == words


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_the_page_says_what_has_befallen_a_game(browser, restaurant, url):
    with (server := Server(restaurant, url, limits=Limits(silent_seconds=5))).running() as link:
        players = pair(browser, link)
        customer, waitress = players["Customer"], players["Waitress"]
        customer.page.evaluate("setInterval(() => talk.oninput(), 500)")  # keeps typing
        expect(waitress.page.locator("#idle")).to_be_visible()
        customer.sees("Your partner is away")
        customer.say("a table for one, please")
        waitress.sees("A character, in your place")
        waitress.say("I am back")
        expect(waitress.page.locator("#idle")).to_be_hidden()

        waitress.finish()
        expect(waitress.page.locator("#deleted")).to_be_hidden()
        waitress.press("Delete my games")
        expect(customer.page.locator("#deleted")).to_be_visible()

        customer.press("Agree and play")
        customer.press("Play with a character now")
        customer.say("good evening")
        server.announce_closing()
    customer.sees("The playtest has been closed")
    expect(customer.page.get_by_role("alert")).to_be_hidden()
    with Server(restaurant, url).running(int(link.rpartition(":")[2].strip("/"))):
        customer.sees("good evening")
    for player in players.values():
        assert not player.faults
        player.close()


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_a_small_screen_keeps_send_in_reach_and_shows_that_things_scroll(browser, restaurant, url):
    with Server(restaurant, url).running() as link:
        players = pair(browser, link)
        page = players["Waitress"].page
        page.click("#act")
        page.click('[data-thing="menu1"]')
        for width, height in [(320, 568), (780, 360), (568, 260)]:
            page.set_viewport_size({"width": width, "height": height})
            for control in ("#send", "#to", "#deeds button"):
                expect(page.locator(control).first).to_be_in_viewport(ratio=1)
                assert page.locator(control).first.bounding_box()["height"] >= 44
            page.evaluate("things.scrollTop = 0")
            expect(page.locator("#things")).to_have_class("more")
            page.evaluate("things.scrollTop = 9999")
            expect(page.locator("#things")).to_have_class("")
        for player in players.values():
            player.close()
