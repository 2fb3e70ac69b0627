import os
from contextlib import ExitStack

import pytest
from starlette.testclient import TestClient

import offbook
from benchmarks.serving import empty_database
from offbook.server.access import Access
from offbook.server.app import Server
from offbook.server.limits import Limits
from tests.server.clients import TOKEN


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    """An empty database. `.ci/setup/postgres.sh` starts a PostgreSQL and sets the variable."""
    if request.param == "postgres" and not os.environ.get("OFFBOOK_TEST_POSTGRES"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("OFFBOOK_TEST_POSTGRES is not set")
    with empty_database(request.param, tmp_path) as found:
        yield found


@pytest.fixture
def serve(url, restaurant):
    """Start a server on the test's database, and return a trusted client on the same machine."""
    with ExitStack() as stack:

        def start(story=restaurant, access=None, folder=None, **limits):
            access = access or Access(token=TOKEN, trust_local=True)
            server = Server(story, url, access, Limits(**limits), folder)
            stack.callback(server.close)
            client = TestClient(server.app, "http://127.0.0.1", client=("127.0.0.1", 1))
            client.server = server
            return stack.enter_context(client)

        yield start


@pytest.fixture
def write_story(tmp_path):
    def write(files):
        for name, text in files.items():
            (path := tmp_path / "story" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return offbook.load(tmp_path / "story")

    return write
