"""A busy server: several processes behind one port, and the order in which each answers."""

import asyncio
import sys
import time

import psutil
import pytest

import offbook
from benchmarks.serving import Line, served
from offbook.server.database import Database
from offbook.server.journal import Journal
from offbook.server.limits import Limits
from offbook.server.scenes import Scenes
from offbook.server.sockets import bound


@pytest.fixture
def script(tmp_path):
    (path := tmp_path / "a.beats").write_text("on Greet\n    ~ n += 1\n    Ann: {n}.")
    return path


def test_workers_share_connections_and_scenes_and_end_with_the_server(script, tmp_path):
    async def greet(port, processes):
        lines = [await Line.to(port) for _ in range(200)]
        path = f"/scenes/{(await lines[0].json('/scenes', {}))['id']}"
        replies = [await line.json(path, {"say": "hello"}) for line in lines]
        shares = [len(each.net_connections("tcp")) for each in processes]
        for line in lines:
            line.close()
        return [reply["events"][-1]["text"] for reply in replies], shares

    with served(script, f"sqlite:///{tmp_path}/play.sqlite", workers=2) as (process, port):
        main = psutil.Process(process.pid)
        (worker,) = [each for each in main.children() if each.net_connections("tcp")]
        heard, shares = asyncio.run(greet(port, [main, worker]))
        with pytest.raises(offbook.OffbookError, match="cannot listen"):
            bound("127.0.0.1", port)
    assert heard == [f"{n}." for n in range(1, 201)]
    assert min(shares) > 65 or sys.platform != "linux"  # five standard deviations under half
    worker.wait(20)


def test_a_stored_call_is_answered_before_the_rest_of_the_queue_is_played(script, tmp_path):
    story, database = offbook.load(script), Database(f"sqlite:///{tmp_path}/play.sqlite")
    journal, order = Journal(database), []
    scenes = Scenes(journal, Limits())

    async def call(ids, number):
        def play(held):
            until = time.monotonic() + 10
            while number == 2 and time.monotonic() < until:  # as if the disk were quick
                if journal.read(ids[0], False, None, None).number:
                    break
            time.sleep(0.002)
            order.append(f"played {number}")
            return b""

        await scenes.apply(ids[number], play, None)
        order.append(f"answered {number}")

    async def crowd():
        ids = [await scenes.add(story, story.start()) for _ in range(50)]
        await asyncio.gather(*(call(ids, number) for number in range(50)))

    asyncio.run(crowd())
    journal.close()
    database.close()
    assert order.index("answered 0") < order.index("played 49")
