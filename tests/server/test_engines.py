"""What games' clients use: `enter`, `match`, and the WebSocket of all scenes."""

import secrets

import pytest
from starlette.websockets import WebSocketDisconnect

from tests.server.clients import REMOTE, ok, refused, start

TOWN = {
    "offbook.toml": 'player = "guest"\n[cast.guest]\n[cast.mara]\n',
    "beats/town.beats": """\
~ visits = 0

== gate
Mara: Welcome.
* Onward. #id:onward
    -> end through

== forge [scene]
~ visits += 1
Mara: Visit {visits}.
* Goodbye. #id:bye
    -> end left
""",
}
SOCKET = "ws://127.0.0.1/scenes"


def said(reply):
    return [row["text"] for row in reply["events"] if row["kind"] == "say"]


def ask(socket, **message):
    socket.send_json(message)
    reply = socket.receive_json()
    return reply["error"]["code"] if "error" in reply else reply


def test_an_ended_scene_is_entered_again_from_the_database(serve, write_story):
    client = serve(town := write_story(TOWN))
    opening = ok(client.post("/scenes"))
    assert opening["about"]["scenes"] == ["forge"]
    path = f"/scenes/{opening['id']}"
    assert ok(client.post(path, json={"choose": "onward"}))["ending"] == "through"
    # The first server drops an ended scene from memory, and the others have never had it.
    for visit, each in enumerate([client, client, serve(town), serve(town)], 1):
        assert ok(each.get("/health"))["open_scenes"] == 0
        call = {"enter": "forge", "key": str(visit)}
        entered = ok(each.post(path, json=call))
        assert said(entered) == [f"Visit {visit}."]
        assert not entered["ended"] and "ending" not in entered
        assert ok(each.post(path, json=call)) == entered
        assert ok(each.post(path, json={"choose": "bye"}))["ending"] == "left"


def test_a_scene_that_was_left_goes_on_after_a_restart(serve, write_story):
    path = start(client := serve(town := write_story(TOWN)))
    ok(client.post(path, json={"enter": "forge"}))
    back = ok(serve(town).post(path, json={"enter": ""}))
    assert [item["id"] for item in back["menu"]] == ["onward"]


def test_a_player_may_match_but_neither_enters_nor_learns_of_scenes(serve, write_story):
    client = serve(write_story(TOWN))
    opening = ok(client.post("/scenes", headers=REMOTE))
    assert opening["about"]["scenes"] == []

    def call(**fields):
        return client.post(f"/scenes/{opening['id']}", json=fields, headers=REMOTE)

    assert refused(call(enter="forge")) == (403, "not-for-players")
    ok(call(choose="onward"))
    for text, index in [("I'll pay", 1), ("I won't pay", -1)]:
        assert ok(call(match={"text": text, "options": ["Run.", "I'll pay."]}))["match"] == index
    for options in (["a"] * 21, ["a" * 201]):
        assert refused(call(match={"text": "a", "options": options})) == (413, "too-large")


@pytest.mark.parametrize(("encoder", "index"), [("true", 1), ("false", -1)])
def test_match_goes_by_meaning_if_the_story_holds_the_encoder(serve, write_story, encoder, index):
    path = start(client := serve(write_story({"offbook.toml": f"encoder = {encoder}"})))
    asked = {"text": "get me to a hospital", "options": ["Where can I sleep?", "I need a doctor."]}
    assert ok(client.post(path, json={"match": asked}))["match"] == index


def test_a_start_that_is_sent_again_opens_one_scene(serve):
    key = secrets.token_hex(16)
    with serve().websocket_connect(SOCKET) as socket:
        first = ask(socket, start={"seed": 3}, key=key)
        ask(socket, scene=first["id"], set={"variable": "gold", "value": 3})
    with (client := serve()).websocket_connect(SOCKET) as socket:
        assert ask(socket, start={"seed": 3}, key=key) == first
        assert ask(socket, scene=first["id"], get={"variable": "gold"})["value"] == 3
        assert ask(socket, start={"seed": 4}, key=key)["id"] != first["id"]
        assert ask(socket, start={}, key="1") == "bad-call"
    with client.websocket_connect(SOCKET, headers=REMOTE) as socket:
        assert ask(socket, start={"seed": 3}, key=key)["id"] != first["id"]


def test_the_socket_of_all_scenes_holds_a_player_to_a_players_rights(serve):
    with serve().websocket_connect(SOCKET, headers=REMOTE) as socket:
        assert ask(socket, start={"engine": True}) == "not-for-players"
        scene = ask(socket, start={})["id"]
        assert ask(socket, scene=scene, start={}) == "bad-call"
        assert ask(socket, scene=scene, save=True) == "not-for-players"
        assert ask(socket, scene=scene, say="hi", why=True) == "needs-token"
        assert ask(socket, scene=scene, close=False) == "bad-call"
        assert ask(socket, say="hi") == "unknown-scene"
        resumed = ask(socket, scene=scene, resume=True)
        assert (resumed["events"], resumed["about"]["player"]) == ([], "customer")
        assert ask(socket, scene=scene, close=True)["ended"]
        assert ask(socket, scene=scene, resume=True) == "unknown-scene"


def test_that_socket_tells_another_sites_page_only_why_it_is_closed(serve):
    with serve().websocket_connect(SOCKET, headers={"origin": "https://other.example"}) as socket:
        with pytest.raises(WebSocketDisconnect) as closed:
            socket.receive_json()
        assert (closed.value.code, closed.value.reason.split(":")[0]) == (1008, "wrong-origin")
