import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from offbook import OffbookError
from offbook.logs.read import read_sessions
from tests.server.clients import AUTHOR, REMOTE, ok, refused, start, typed

LINES = ["hi", "a table for one", "a beer, please", "what is in the soup?", "thanks"]
BAR = """\
== bar
Mara: What will it be?
...
    * Ale #id:ale
        Mara: One ale.
    * Stew #id:stew
        Mara: One stew.
"""
CAST = {"offbook.toml": 'player = "guest"\n[cast.guest]\n[cast.mara]\n'}


def test_a_scene_plays_as_in_python_though_the_server_restarts_at_each_call(serve, restaurant):
    scene = restaurant.start("customer", 7)
    opening = ok(serve().post("/scenes", content='{"player": "customer", "seed": 7}'))
    assert opening["events"] == [row.row() for row in scene.opening.events]
    for line in LINES[:3]:
        client = serve()
        reply = ok(client.post(f"/scenes/{opening['id']}", json={"say": line}))
        assert reply["events"] == [row.row() for row in scene.say(line).events]
    rows = ok(client.get(f"/scenes/{opening['id']}/log"))
    (name,) = {row.pop("session") for row in rows}
    assert rows == [row.row() for row in scene.log]
    assert name not in opening["id"]


def test_a_log_is_in_the_log_format(serve, tmp_path):
    path = start(client := serve())
    client.post(path, json={"say": "=1+1 \0 🍺"})
    rows = ok(client.get(f"{path}/log"))
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (session,) = read_sessions([tmp_path / "log.jsonl"])
    assert "=1+1 \0 🍺" in [row.text for row in session.events]


def test_a_retry_gets_the_first_reply_from_any_server(serve):
    one, other = serve(), serve()
    path, call = start(one), {"say": "a beer, please"}
    first = ok(one.post(path, json=call | {"key": "k"}))
    one.post(path, json={"say": "thanks"})
    assert ok(one.post(path, json=call | {"key": "k"})) == first
    assert ok(other.post(path, json=call, headers={"idempotency-key": "k"})) == first
    assert refused(one.post(path, json={"say": "tea", "key": "k"})) == (409, "key-reused")
    assert typed(other, path) == ["a beer, please", "thanks"]


def test_a_retried_choice_is_answered_though_it_is_no_longer_on_offer(serve, write_story):
    path = start(client := serve(write_story(CAST | {"beats/bar.beats": BAR + "...\n"})))
    first = ok(client.post(path, json={"choose": "ale", "key": "1"}))
    assert ok(client.post(path, json={"choose": "ale", "key": "1"})) == first
    assert refused(client.post(path, json={"choose": "ale", "key": "2"})) == (400, "not-on-offer")


def test_calls_to_one_scene_take_turns_across_servers(serve, restaurant):
    clients = [serve(), serve()]
    path, lines = start(clients[0], seed=3), [f"hello {n}" for n in range(12)]

    def send(number):  # each line goes to both servers at once
        line = lines[number // 2]
        return ok(clients[number % 2].post(path, json={"say": line, "key": line}))

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(send, range(24)))
    assert replies[::2] == replies[1::2]
    order, scene = typed(clients[1], path), restaurant.start(seed=3)
    assert sorted(order) == sorted(lines)
    for line in order:
        assert replies[2 * lines.index(line)]["events"] == [r.row() for r in scene.say(line).events]


@pytest.mark.parametrize("restarts", [True, False])
def test_a_scene_goes_on_in_a_rebuilt_story(serve, write_story, restarts):
    path = start(client := serve(write_story(CAST | {"beats/bar.beats": BAR})))
    edit = BAR.replace("    * Ale", "    * Rob her\n        Mara: Help!\n    * Ale")
    edited = write_story(
        {"beats/bar.beats": edit.replace("One ale", "Good ale").split("    * Stew")[0]}
    )
    if restarts:
        client = serve(edited)
    else:
        client.server.story = edited
    reply = ok(client.post(path, json={"choose": "ale"}))
    assert reply["events"][-1]["text"] == "Good ale."
    assert reply["gone"]
    assert typed(client, path) == ["Ale"]


def test_a_load_replaces_the_log(serve):
    path = start(client := serve())
    client.post(path, json={"say": "hi"})
    save = ok(client.post(path, json={"save": True}))["save"]
    client.post(path, json={"say": "a beer"})
    ok(client.post(path, json={"load": save}))
    client.post(path, json={"say": "tea"})
    assert typed(serve(), path) == ["hi", "tea"]


def test_a_call_after_the_end_does_nothing_and_the_scene_is_not_open(serve):
    path = start(client := serve())
    assert ok(client.get("/health")) == {"status": "ok", "open_scenes": 1}
    assert ok(client.post(path, json={"act": {"verb": "touch", "object": "Door"}}))["ended"]
    assert ok(client.post(path, json={"say": "hi"})) == {"events": [], "menu": [], "ended": True}
    assert ok(client.get("/health"))["open_scenes"] == 0


def test_a_websocket_takes_the_same_calls(serve):
    path = start(client := serve())
    with client.websocket_connect(f"ws://127.0.0.1{path}") as socket:
        replies = []
        for call in ['{"say": "hi", "key": "1"}', "{", '{"say": "hi", "key": "1"}']:
            socket.send_text(call)
            replies.append(socket.receive_json())
    assert replies[0] == replies[2] == ok(client.post(path, json={"say": "hi", "key": "1"}))
    assert replies[1]["error"]["code"] == "bad-json"
    assert typed(client, path) == ["hi"]


def test_mistakes_are_named_and_change_nothing(serve):
    path = start(client := serve())
    for where, sent, expected in [
        (path, b"\xff", (400, "bad-json")),
        (path, b"{}", (400, "bad-call")),
        (path, b'{"say": "a", "wait": 1}', (400, "bad-call")),
        (path, b'{"say": "%s"}' % (b"a" * 1001), (400, "too-long")),
        ("/scenes", b'{"player": "custmer"}', (400, "unknown-role")),
        ("/scenes/" + "0" * 32, b'{"say": "hi"}', (404, "unknown-scene")),
        ("/scenes/%00", b'{"say": "hi"}', (404, "unknown-scene")),
        ("/nowhere", b"", (404, "no-route")),
    ]:
        assert refused(client.post(where, content=sent)) == expected
    assert typed(client, path) == []


def test_a_deleted_scene_is_gone_from_every_server(serve):
    one, other = serve(), serve()
    path = start(one)
    ok(other.delete(path))
    assert refused(one.post(path, json={"say": "hi"})) == (404, "unknown-scene")


def test_limits_of_size_and_number(serve):
    client = serve(open_scenes=2, scene_rows=45, game_bytes=20_000)
    path, other = start(client), start(client)
    assert refused(client.post("/scenes")) == (429, "too-many-scenes")
    ok(client.delete(other))
    start(client)
    padded = b'{"look": true}' + b" " * 17_000
    ok(client.post(path, content=padded))
    assert refused(client.post(path, content=padded, headers=REMOTE)) == (413, "too-large")
    assert refused(client.post(path, content=iter([padded] * 2))) == (413, "too-large")
    rows = [{"kind": "say", "role": "customer", "text": "hi"}] * 46
    assert refused(client.post(path, json={"observe": rows})) == (409, "scene-too-long")
    assert ok(client.post(path, json={"save": True}))["save"].count('"hi"') == 0


def test_rates_hold_for_players_only(serve):
    client = serve(starts="1/hour", calls="2/hour", requests="6/hour")
    path = start(client, REMOTE)
    assert refused(client.post("/scenes", headers=REMOTE)) == (429, "too-fast")
    statuses = [client.post(path, json={"wait": 0}, headers=REMOTE).status_code for _ in "abc"]
    assert statuses == [200, 200, 429]
    assert [client.get("/health", headers=REMOTE).status_code for _ in "ab"] == [200, 429]
    ok(client.post(path, json={"wait": 0}))
    start(client, REMOTE | AUTHOR)


def test_scenes_that_memory_lets_go_play_on(serve):
    client = serve(rows_in_memory=100)
    paths = [start(client) for _ in range(5)]
    assert ok(client.get("/health"))["open_scenes"] < 5
    for path in paths * 2:
        ok(client.post(path, json={"say": "hi"}))
    assert [typed(client, path) for path in paths] == [["hi", "hi"]] * 5


@pytest.mark.parametrize("is_in_memory", [True, False])
def test_a_call_that_fails_is_reported_and_its_retry_is_charged_once(
    serve, write_story, is_in_memory
):
    shop = """~ gold = 10
on Greet
    ~ gold -= 5
    Mara: A ticket. [if link(?a) and link(?b) and link(?c) and ?a + ?b + ?c < 0]
    Mara: You have {gold}.
== shop
...
"""
    story = write_story(CAST | {"beats/shop.beats": shop})
    empty, scene = story.start().save(), story.start()
    for number in range(80):
        scene.facts.add("link", number)
    path, call = start(client := serve(story)), {"say": "hello", "key": "1"}
    ok(client.post(path, json={"load": scene.save()}))
    before = ok(client.post(path, json={"save": True}))["save"]
    client = client if is_in_memory else serve(story)
    for _ in range(2):
        assert refused(client.post(path, json=call)) == (400, "never-settles")
    assert ok(client.post(path, json={"save": True}))["save"] == before
    ok(client.post(path, json={"load": empty}))
    for _ in range(2):
        assert ok(client.post(path, json=call))["events"][0]["text"] == "You have 5."


@pytest.mark.parametrize("error", [OffbookError("bad-call", "the vicar"), KeyError("the vicar")])
def test_a_call_that_fails_once_is_not_run_again_in_silence(serve, restaurant, error):
    faults = []

    def critic(board, proposal):
        if faults:
            raise faults.pop()

    path = start(client := serve(restaurant.extend(critics=[critic])))
    faults.append(error)
    answer = client.post(path, json=(call := {"say": "a beer, please", "key": "1"}))
    is_bug = isinstance(error, KeyError)
    assert refused(answer) == ((500, "internal") if is_bug else (400, "bad-call"))
    assert ("vicar" in answer.text) != is_bug and typed(client, path) == []
    assert ok(client.post(path, json=call)) == ok(client.post(path, json=call))
    assert typed(client, path) == ["a beer, please"]
