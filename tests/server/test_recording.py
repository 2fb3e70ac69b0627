import csv
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy as sa

import offbook
from offbook.loading import EXAMPLES
from offbook.logs.read import read_sessions
from offbook.server import tables
from tests.server.clients import AUTHOR, Person, command, ok, paired, refused


@pytest.fixture
def later(monkeypatch):
    """Move the wall clock on."""
    real, ahead = time.time, [0]
    monkeypatch.setattr(time, "time", lambda: real() + ahead[0])

    def move(seconds, *polling):
        for _ in range(0, seconds, 4):
            ahead[0] += 4
            for person in polling:
                person.poll()

    return move


def moves(client):
    (game,) = client.server.recordings.games()
    return [row for row in game.session.events if row.kind != "state"]


def test_two_people_on_two_servers_play_and_rate_each_other(serve):
    one, other = Person(serve()), Person(client := serve())
    assert one.poll() == "welcome"
    assert one.join().poll() == "waiting"
    customer, waitress = paired(one, other)
    assert waitress.table["role"] == "waitress" and waitress.table["partner"]["is_person"]
    customer.move(say="a steak, please", key="1")
    customer.move(say="a steak, please", key="1")
    customer.move(act={"verb": "inspect", "id": "menu1"})
    waitress.move(say="one steak", to="chef", key="1")
    assert customer.heard[:2] == waitress.heard[:2] == ["a steak, please", "one steak"]
    assert "Soup, salad" in str(customer.lines) and "Soup, salad" not in str(waitress.lines)
    assert {"verb": "pickup", "object": "Steak", "id": "steak1"} in waitress.around["deeds"]
    ids = {"customer": customer.profile["player"], "waitress": waitress.profile["player"]}
    for row in moves(client):
        assert (row.player, row.generated) == (ids.get(row.role), row.role not in ids)
    assert not client.server.recordings.games(complete=True)
    customer.finish(ratings={"humour": 5}, age="20 to 29", comment="fun")
    (game,) = client.server.recordings.games(complete=True)
    assert game.is_paired and game.players == ids and game.surveys["customer"].comment == "fun"
    waitress.finish()

    assert paired(customer, waitress) == (waitress, customer)  # they change roles
    assert customer.heard == []
    customer.finish(ratings={"humour": 2, "patience": 1})
    expected = {"games": 2, "raters": 2, "ratings": {"humour": 3.5, "patience": 1}}
    assert waitress.profile == expected | {"player": ids["waitress"], "age": "20 to 29"}
    assert customer.profile["ratings"] == {}


def test_a_crowd_is_paired_off_exactly(serve):
    clients = [serve(), serve()]
    crowd = [Person(clients[number % 2]) for number in range(12)]
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(Person.join, crowd * 2))
        assert set(pool.map(Person.poll, crowd)) == {"playing"}
    games = clients[0].server.recordings.games()
    assert len(games) == 6
    assert len({player for game in games for player in game.players.values()}) == 12


def test_a_character_steps_in_when_nobody_comes(serve, later):
    gone = Person(client := serve()).join()
    later(8)
    person = Person(client).join()  # is not paired with a page that has been closed
    later(40, person)
    assert person.poll() == "waiting"
    later(8, person)
    assert person.poll() == "playing" and not person.table["partner"]["is_person"]
    person.move(say="what is in the soup?")
    assert [(row.role, row.generated) for row in moves(client)][-1] == ("waitress", True)
    person.move(choose=person.around["menu"][0]["id"])
    person.move(act={"verb": "touch", "object": "Door"})
    assert person.around["ended"]
    assert refused(gone.send("POST", "move", {"say": "hi"})) == (409, "not-playing")


@pytest.mark.parametrize("leaver", [0, 1])
def test_a_character_holds_a_seat_until_its_player_rejoins(serve, later, leaver):
    both = paired(Person(client := serve()), Person(client))
    away, stays = both[leaver], both[1 - leaver]
    role = away.table["role"]
    stays.move(say="hello")
    later(24, stays)
    assert [row.text for row in moves(client)] == ["hello"]
    later(24, stays)
    assert not stays.table["partner"]["is_person"]
    stays.move(say="are you ready to order?")
    assert {row.generated for row in moves(client) if row.role == role} == {True}
    away.cursor = ""  # the page is opened again
    away.move(say="back again")
    assert away.heard == stays.heard and away.heard[0] == "hello"
    assert stays.table["partner"]["is_person"]
    assert [row.generated for row in moves(client) if row.role == role][-1] is False


def test_a_game_outlasts_a_server_that_was_down_for_minutes(serve, later):
    customer, waitress = paired(Person(client := serve()), Person(client))
    customer.move(say="hello")
    later(300)
    customer.client = waitress.client = serve()
    assert customer.heard == ["hello"] and customer.table["partner"]["is_person"]
    waitress.poll(is_typing=True)
    customer.poll()
    assert customer.table["partner"]["is_typing"]
    later(4000)
    assert customer.poll() == "rating"


def test_a_seat_takes_only_a_players_moves(serve):
    customer, _ = paired(Person(client := serve(moves="5/hour")), Person(client))
    for call, expected in [
        ({"set": {"variable": "ended", "value": True}}, (403, "not-for-players")),
        ({"wait": 5}, (400, "not-on-offer")),
        ({"say": "a" * 1001}, (400, "too-long")),
        ({"say": "hi", "to": "nobody"}, (400, "unknown-role")),
        ({"act": {"verb": "cook", "object": "Pie"}}, (400, "unknown-verb")),
        ({"say": "hi"}, (429, "too-fast")),
    ]:
        assert refused(customer.send("POST", "move", call)) == expected
    assert refused(customer.send("PUT", "survey", {"ratings": {"humour": 6}}))[0] == 400
    assert refused(client.get("/play/profile")) == (400, "bad-call")
    with client.server.database.reading() as connection:
        game = connection.scalar(sa.select(tables.scenes.c.id))
    assert refused(client.get(f"/scenes/{game}/log")) == (404, "unknown-scene")
    assert moves(client) == []


def test_a_story_with_no_logs_yet_can_be_recorded_and_then_learned(
    serve, url, write_story, tmp_path
):
    settings = """
        player = "guest"
        [recording]
        roles = ["Host", "guest"]
        goals = { Guest = "Get a room." }
        [cast.guest]
        [cast.host]
        """
    client = serve(write_story({"offbook.toml": settings}))
    for _ in range(3):
        guest, host = paired(Person(client), Person(client), "guest")
        guest.move(say="any rooms?")
        host.move(say="just the attic")
        guest.finish()
    assert guest.table["goal"] == "Get a room."
    host.move(say="hello?")
    assert host.heard[-1] == "…"
    command(
        "recordings", tmp_path / "story", "--database", url, "-o", tmp_path / "story/logs/a.csv"
    )
    client.server.story = offbook.load(tmp_path / "story")
    late = Person(client).join(alone=True)
    late.move(say="any rooms?")
    assert late.heard[-1] == "just the attic"


def test_a_learned_world_offers_what_players_did(serve, learn_games):
    game = [
        "buyer: hello",
        "seller: hello",
        "buyer offer Deal",
        "deal.price=5",
        "seller accept Deal",
    ]
    buyer, seller = paired(
        Person(client := serve(learn_games([game] * 4))), Person(client), "buyer"
    )
    (deed,) = buyer.around["deeds"]
    assert deed == {"verb": "offer", "object": "Deal", "fields": ["price"]}
    buyer.move(act={"verb": "offer", "object": "Deal", "values": {"price": "9"}})
    seller.poll()
    assert [line["text"] for line in seller.lines][:2] == ["offers the deal", "price: 9"]


def test_an_author_lists_and_exports_games(serve, url, tmp_path):
    customer, waitress = paired(Person(client := serve()), Person(client))
    customer.move(say="=1+1")
    waitress.move(say="<script>")
    where, log = ("restaurant", "--database", url), tmp_path / "games.csv"
    with pytest.raises(offbook.OffbookError, match="--all"):
        command("recordings", *where, "-o", log)
    waitress.finish(comment="\x1b[2Jgood")
    Person(client).join(alone=True).poll()
    listing = command("recordings", *where)
    assert "2 games, 1 complete" in listing and "good" in listing and "\x1b" not in listing
    first = json.loads(command("recordings", *where, "--json").splitlines()[0])
    assert first["players"]["customer"] == customer.profile["player"]
    assert "Wrote 1 of 2" in command("recordings", *where, "-o", log)
    (session,) = read_sessions([log])
    assert session == client.server.recordings.games()[0].session
    assert "'=1+1" in [row["text"] for row in csv.DictReader(log.open())]
    lines = client.get("/games/log", headers=AUTHOR).text.splitlines()
    assert [*map(json.loads, lines)] == [row.row() for row in session.events]
    assert "Wrote 2 of 2" in command("recordings", *where, "-o", log, "--all")
    with pytest.raises(offbook.OffbookError, match="would-overwrite"):
        command("recordings", *where, "-o", log)


@pytest.mark.parametrize("asker", ["player", "route", "command"])
def test_a_forgotten_player_leaves_nothing(serve, url, tmp_path, asker):
    folder = tmp_path / "story"
    folder.mkdir()
    shutil.copy(EXAMPLES / "restaurant" / "world.toml", folder)
    client = serve(folder=folder)
    for line in ("kept for good", "quixotic zebra"):
        customer, waitress = paired(Person(client), Person(client))
        customer.move(say=line, key="1")
        waitress.move(say=f"{line}?")
        customer.finish(ratings={"humour": 1}, comment=line)
    command("recordings", folder, "--database", url, "-o", log := folder / "logs" / "a.jsonl")
    player = customer.profile["player"]
    if asker == "player":
        assert ok(customer.send("DELETE", "profile")) == 1
    elif asker == "route":
        assert ok(client.delete(f"/players/{player}", headers=AUTHOR)) == 1
    else:
        assert "Removed 1" in command("forget", folder, "--player", player, "--database", url)
    assert refused(client.delete(f"/players/{player}", headers=AUTHOR)) == (404, "unknown-player")
    assert waitress.poll() == "welcome" and waitress.profile["ratings"] == {}
    with client.server.database.reading() as connection:
        rows = str([connection.execute(t.select()).all() for t in tables.metadata.sorted_tables])
        assert len(connection.execute(tables.scenes.select()).all()) == 1
    files = b"".join(map(Path.read_bytes, tmp_path.glob("*.sqlite*"))).decode("latin-1")
    for text in (rows + files, log.read_text()):
        assert "kept for good" in text and "zebra" not in text and player not in text
