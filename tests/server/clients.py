"""Callers of a server under test."""

import secrets

from typer.testing import CliRunner

from offbook.cli import application

TOKEN = "a-token-for-the-tests"
AUTHOR = {"authorization": f"Bearer {TOKEN}"}
REMOTE = {"x-forwarded-for": "203.0.113.7"}  # as a tunnel marks a player's request


def command(name, *arguments):
    result = CliRunner().invoke(application(name), [name, *map(str, arguments)])
    if result.exception:
        raise result.exception
    return result.output


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def refused(response):
    return response.status_code, response.json()["error"]["code"]


def start(client, headers=None, **options):
    """Return the path of a new scene."""
    return "/scenes/" + ok(client.post("/scenes", json=options, headers=headers))["id"]


def typed(client, path):
    rows = ok(client.get(f"{path}/log"))
    return [row["text"] for row in rows if row["kind"] == "say" and not row.get("generated")]


class Person:
    """Does what the players' page does."""

    def __init__(self, client):
        self.client, self.key = client, secrets.token_hex(16)
        self.cursor, self.lines, self.around = "", [], None

    def send(self, method, path, body=None):
        headers = {"offbook-player": self.key}
        return self.client.request(method, f"/play/{path}", json=body, headers=headers)

    def join(self, alone=False):
        ok(self.send("POST", "join", {"alone": alone}))
        return self

    def poll(self, **options):
        status = ok(self.send("POST", "poll", {"cursor": self.cursor, **options}))
        if status["step"] == "playing":
            self.table = table = status["table"]
            self.lines = ([] if table["is_from_start"] else self.lines) + table["lines"]
            self.cursor, self.around = table["cursor"], table["surroundings"] or self.around
        return status["step"]

    def move(self, **call):
        ok(self.send("POST", "move", call))
        self.poll()

    def finish(self, **survey):
        ok(self.send("POST", "leave"))
        ok(self.send("PUT", "survey", survey))

    @property
    def profile(self):
        return ok(self.send("GET", "profile"))

    @property
    def heard(self):
        self.poll()
        return [line["text"] for line in self.lines if line["kind"] == "say"]


def paired(one, other, first="customer"):
    """Seat two people together, and return them with the one in the `first` role first."""
    for person in (one.join(), other.join()):
        assert person.poll() == "playing"
    return (one, other) if one.table["role"] == first else (other, one)
