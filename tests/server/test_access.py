import pytest
from starlette.websockets import WebSocketDisconnect

import offbook
from offbook.server.access import Access, Rank
from offbook.story.protocol.messages import QUALIFIERS, Call
from tests.server.clients import AUTHOR, REMOTE, TOKEN, Person, ok, refused, start

APPS = {"origins": ["capacitor://localhost", "https://*.Games.example:443/"]}
PUBLIC = {"public": "https://play.example.org/"}
VAULT = {
    "offbook.toml": 'player = "thief"\n[cast.thief]\n[cast.mara]\n',
    "world.toml": """
        [places]
        yard = "A yard."
        [roles]
        thief = { place = "yard" }
        mara = { place = "yard", motive = "revenge" }
        [objects]
        chest = { type = "Chest", place = "yard", holds = "emerald" }
        emerald = { type = "Emerald", place = "yard" }
        [verbs.take]
        objects = ["Chest", "Emerald"]
        """,
    "beats/vault.beats": """\
secret loot: emerald [known to Mara] [until trust >= 2]
== yard
~ Mara.plan = "betrayal"
~ chest.trap = "needle"
Mara: Well?
...
    on other
        Mara: It is an emerald.
""",
}


def rank(access, headers, peer="127.0.0.1", version="1.1"):
    pairs = [(k.encode(), v.encode()) for k, v in ({"host": "localhost:8000"} | headers).items()]
    try:
        return access.rank({"headers": pairs, "client": (peer, 1), "http_version": version})
    except offbook.OffbookError as error:
        return error.code


@pytest.mark.parametrize(
    ("options", "headers", "expected"),
    [
        ({}, {}, Rank.GAME),
        ({}, {"host": "[::1]:8000"}, Rank.GAME),
        ({}, {"origin": "http://localhost:8000"}, Rank.GAME),
        ({}, {"origin": "http://localhost:3000"}, "wrong-origin"),
        ({}, {"origin": "https://other.example"}, "wrong-origin"),
        ({}, {"origin": "null"}, "wrong-origin"),
        ({}, {"host": "other.example", "origin": "http://other.example"}, "wrong-host"),
        ({}, {"host": "localhost.other.example"}, "wrong-host"),
        ({}, {"host": "192.0.2.1:8000"}, Rank.PLAYER),
        ({}, REMOTE, Rank.PLAYER),
        ({}, {"forwarded": "for=192.0.2.1"}, Rank.PLAYER),
        ({}, AUTHOR | {"host": "offbook"}, Rank.AUTHOR),
        ({}, {"authorization": "Bearer wröng"}, "needs-token"),
        ({"origins": ["http://localhost:3000/"]}, {"origin": "http://localhost:3000"}, Rank.GAME),
        (APPS, {"origin": "capacitor://localhost"}, Rank.GAME),
        (APPS, {"origin": "ionic://localhost"}, "wrong-origin"),
        (APPS, {"origin": "https://a.b-1.games.example"}, Rank.GAME),
        (APPS, {"origin": "https://games.example"}, "wrong-origin"),
        (APPS, {"origin": "https://mygames.example"}, "wrong-origin"),
        (APPS, {"origin": "https://a.games.example.org"}, "wrong-origin"),
        (APPS, {"origin": "https://a.games.example:8443"}, "wrong-origin"),
        (APPS, {"origin": "http://a.games.example"}, "wrong-origin"),
        ({"host": "0.0.0.0"}, {}, Rank.PLAYER),
        ({"host": "0.0.0.0"}, {"host": "other.example"}, "wrong-host"),
        (PUBLIC, {}, Rank.PLAYER),
        (PUBLIC, {"origin": "https://play.example.org"}, Rank.PLAYER),
        (PUBLIC, {"host": "play.example.org"}, Rank.PLAYER),
        (PUBLIC, {"origin": "https://other.example"}, "wrong-origin"),
    ],
)
def test_who_is_asking(options, headers, expected):
    is_private = not {"host", "public"} & options.keys()
    assert rank(Access(token=TOKEN, trust_local=is_private, **options), headers) == expected
    untrusted = Rank.PLAYER if expected is Rank.GAME else expected
    assert rank(Access(token=TOKEN, **options), headers) == untrusted


def test_a_request_that_bears_no_mark_of_a_proxy_has_no_rights_by_default(serve):
    path = start(client := serve(access=Access(token=TOKEN)))
    for call in ({"set": {"variable": "gold", "value": 9}}, {"save": True}, {"facts": "knows"}):
        assert refused(client.post(path, json=call)) == (403, "not-for-players")
        ok(client.post(path, json=call, headers=AUTHOR))
    ok(client.post(path, json={"say": "hi"}))


def test_a_plain_proxy_or_another_machine_is_a_player():
    access = Access(trust_local=True)
    assert rank(access, {}, version="1.0") == rank(access, {}, "192.0.2.1") == Rank.PLAYER


@pytest.mark.parametrize(
    "options",
    [
        {"token": "short"},
        {"public": "play.example.org"},
        PUBLIC | {"trust_local": True},
        {"host": "0.0.0.0", "trust_local": True},
        *({"origins": [x]} for x in ("*", "https://*", "https://*.com", "https://a*.b.example")),
        {"origins": ["file://"]},
        {"public": "https://*.games.example"},
        {"public": "capacitor://localhost"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(offbook.OffbookError, match="bad-option"):
        Access(**options)


def test_another_sites_page_cannot_call_unless_it_is_named(serve):
    client = serve(access=Access(origins=["https://game.example", *APPS["origins"]]))
    path, other = start(client), {"origin": "https://other.example"}
    assert refused(client.post(path, content='{"say": "x"}', headers=other)) == (
        403,
        "wrong-origin",
    )
    with (
        pytest.raises(WebSocketDisconnect),
        client.websocket_connect(f"ws://127.0.0.1{path}", headers=other),
    ):
        pass
    for origin in ("https://game.example", "capacitor://localhost", "https://a.games.example"):
        named = client.post(path, json={"wait": 1}, headers={"origin": origin})
        assert ok(named) and named.headers["access-control-allow-origin"] == origin


def test_authors_routes_and_why_need_the_token_even_on_loopback(serve):
    path, call = start(client := serve()), {"say": "hi", "why": True, "key": "1"}
    for method, where in [("GET", "/games"), ("GET", "/games/log"), ("DELETE", "/players/ab")]:
        assert refused(client.request(method, where)) == (401, "needs-token")
    assert ok(client.get("/games", headers=AUTHOR)) == []
    assert ok(client.post(path, json=call, headers=AUTHOR))["why"]
    assert refused(client.post(path, json=call)) == (401, "needs-token")


def test_a_player_cannot_replay_a_games_reply(serve):
    path, call = start(client := serve()), {"say": "what is in the soup?", "key": "1"}
    assert "lore" in ok(client.post(path, json=call))
    assert refused(client.post(path, json=call, headers=REMOTE)) == (409, "key-reused")
    assert "lore" not in ok(client.post(path, json=call | {"key": "2"}, headers=REMOTE))


def test_no_call_shows_a_player_a_secret(serve, write_story):
    client = serve(write_story(VAULT), calls="1000/second")
    opening = client.post("/scenes", headers=REMOTE)
    path = f"/scenes/{opening.json()['id']}"
    closed = {
        "observe": [],
        "report": {},
        "set": {"variable": "trust", "value": 2},
        "get": {"variable": "plan", "id": "mara"},
        "facts": "knows",
        "send": "x",
        "switch": "",
        "enter": "",
        "save": True,
        "load": "{}",
    }
    for name, value in closed.items():
        response = client.post(path, json={name: value}, headers=REMOTE)
        assert refused(response) == (403, "not-for-players")
    for call in [{"player": "mara"}, {"engine": True}]:
        assert refused(client.post("/scenes", json=call, headers=REMOTE))[0] == 403
    cheat = {"act": {"verb": "take", "object": "story", "values": {"trust": 2}}}
    assert refused(client.post(path, json=cheat, headers=REMOTE))[0] == 403
    calls = [{"look": True}, {"say": "what is it?"}, {"to": "mara"}, {"wait": 99}, {"go": "x"}]
    calls += [{"choose": "x"}, *({"act": {"verb": "take", "object": o}} for o in ("emerold", "?"))]
    calls += [{"match": {"text": "what is it?", "options": ["What is it?"]}}, {"claims": True}]
    tried = {*closed, *(name for call in calls for name in call), *QUALIFIERS, "locale"}
    assert tried >= {*Call.__struct_fields__}, "a new call must be tried here"

    def all_text(headers):
        replies = [client.post(path, json=call, headers=headers).text for call in calls]
        return "".join([*replies, client.get(f"{path}/log", headers=headers).text]).lower()

    person = Person(client).join(alone=True)
    person.poll()
    seen = opening.text + all_text(REMOTE) + str([person.lines, person.around]).lower()
    assert "chest" in seen
    for word in ("emerald", "revenge", "betrayal", "needle"):
        assert word not in seen
        assert word in all_text({})  # a game on the same machine is trusted with it
    ok(client.post(path, json={"set": closed["set"]}))
    assert "emerald" in all_text(REMOTE)


def test_a_player_gets_no_signal_or_tag_that_names_a_locked_secret(serve, write_story):
    script = 'secret plot: poison\n== a\n! clue("poison")\n! bell\nAda: Hi. #poison #wry\n...\n'
    reply = serve(write_story({"beats/a.beats": script})).post("/scenes", headers=REMOTE).json()
    assert [each["name"] for each in reply["signals"]] == ["bell"]
    assert [*reply["tags"].values()] == [["wry"]]
