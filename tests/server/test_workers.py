"""Several processes behind one port."""

import asyncio

import psutil

from benchmarks.serving import Line, served


def test_workers_share_scenes_and_end_with_the_server(tmp_path):
    (script := tmp_path / "a.beats").write_text("on Greet\n    ~ n += 1\n    Ann: {n}.")

    async def greet(port, id_):
        line = await Line.to(port)
        id_ = id_ or (await line.json("/scenes", {}))["id"]
        reply = await line.json(f"/scenes/{id_}", {"say": "hello"})
        line.close()
        return id_, reply["events"][-1]["text"]

    with served(script, f"sqlite:///{tmp_path}/play.sqlite", workers=2) as (process, port):
        main, id_, heard = psutil.Process(process.pid), None, []
        (worker,) = [each for each in main.children() if each.net_connections("tcp")]
        for idle in (main, worker, main):
            idle.suspend()
            id_, text = asyncio.run(asyncio.wait_for(greet(port, id_), 20))
            heard.append(text)
            idle.resume()
    assert heard == ["1.", "2.", "3."]
    worker.wait(20)
