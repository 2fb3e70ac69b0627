"""A real cluster: a scheduler here, and workers in processes of their own, on loopback."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from distributed import Client, LocalCluster
from msgspec.structs import replace

import offbook
from offbook.build import cluster
from offbook.errors import OffbookError
from offbook.examples.restaurant.players import simulate
from offbook.logs import shards
from offbook.logs.write import write_log
from offbook.study.score import score


@contextmanager
def started(workers, folder):
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as local:
        address = local.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--nthreads", "1", "--no-dashboard", "--host", "127.0.0.1"]
        processes = [
            subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) for _ in range(workers)
        ]
        try:
            with Client(address, set_as_default=False) as client:
                if workers:
                    client.wait_for_workers(workers, timeout=100)
                yield client
        finally:
            for process in processes:
                process.kill()
                process.wait()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with started(3, tmp_path_factory.mktemp("workers")) as client:
        yield client


@pytest.fixture
def logs(tmp_path, monkeypatch):
    """One file that is large enough to share out, and small ones that reuse its ids."""
    monkeypatch.setattr(shards, "SMALLEST", 1000)
    monkeypatch.chdir(tmp_path)
    games = list(simulate(36))
    for name, some in [("a.jsonl", games[:30]), ("b.csv", games[30:33]), ("c.tsv", games[33:])]:
        rows = [replace(row, session=str(n)) for n, game in enumerate(some) for row in game.events]
        write_log(tmp_path / "logs" / name, sorted(rows, key=lambda row: row.time))
    return "logs"


def refusal(logs, **options):
    with pytest.raises(OffbookError) as caught:
        offbook.learn(logs, **options)
    return caught.value


def test_a_cluster_gives_the_same_scores_in_the_same_order(client, logs, restaurant):
    here = list(score(restaurant, logs))
    assert [name for name, _ in here[29:32]] == ["29", "b.csv:0", "b.csv:1"]
    assert list(score(restaurant, logs, scheduler=client.scheduler.address)) == here


@pytest.mark.parametrize("row", ['{"session": "7", "kind": "sya", "role": "a"}', "{"])
def test_a_mistake_in_a_shard_is_the_same_error(client, logs, tmp_path, row):
    with (tmp_path / "logs" / "a.jsonl").open("a") as file:
        file.write(row)
    there = refusal(logs, scheduler=client.scheduler.address)
    assert there.diagnostic == refusal(logs).diagnostic


@pytest.mark.skipif(sys.platform != "linux", reason="needs a path that differs by process")
def test_a_log_that_workers_cannot_see_is_named(client, logs):
    error = refusal("/proc/self/cwd/logs/b.csv", scheduler=client.scheduler.address)
    assert error.code == "unseen-log"
    assert "b.csv" in str(error)


def test_a_cluster_that_loses_a_worker_gives_the_same_story(client, logs, tmp_path):
    pids, killed = client.run(os.getpid), []

    def kill_one_with_work(doing):
        if not killed and doing.startswith("Reading on the cluster: 0"):
            while not killed:
                busy = {w: keys for w, keys in client.processing().items() if keys}
                killed.extend(list(busy or {w for w, ks in client.has_what().items() if ks})[:1])
            os.kill(pids[killed[0]], getattr(signal, "SIGKILL", signal.SIGTERM))

    options = {"method": "paper", "scheduler": client.scheduler.address}
    offbook.learn(logs, **options, progress=kill_one_with_work).write(tmp_path / "there")
    offbook.learn(logs, method="paper").write(tmp_path / "here")
    assert killed[0] not in client.nthreads()
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()


def test_a_scheduler_with_no_workers_is_not_waited_on_for_ever(logs, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.1)
    with started(0, tmp_path) as client:
        assert refusal(logs, scheduler=client.scheduler.address).code == "no-workers"


def test_a_scheduler_that_is_not_there_is_named(logs, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECTING", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        for address in (f"tcp://127.0.0.1:{port}", f"htp://127.0.0.1:{port}"):
            error = refusal(logs, scheduler=address)
            assert error.code == "no-scheduler"
            assert address in str(error)
