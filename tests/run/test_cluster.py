"""Runs on a real Dask cluster, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import fastsearch
from fastsearch.inputs import chunks as plan
from fastsearch.run import cluster as on_cluster
from fastsearch.run.local import local_cluster
from support import COMMAND, PUZZLE, crowded, parse_csv, posix, process, write, write_crowded


def new_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=60,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="module")
def client():
    """Its workers start in another folder than any test's."""
    with new_cluster(2) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def remote(client, monkeypatch):
    monkeypatch.setattr(plan, "CHUNK_FILES", 10)
    monkeypatch.setattr(plan, "CHUNK_BYTES", 2000)
    return "--scheduler", client.scheduler.address


@pytest.mark.parametrize(
    "job",
    [
        "solve -f tsv",
        "solve -f text",
        "solve -f html",
        "solve -f words",
        "solve -f jsonl --engine numba",
        "solve -f csv --by puzzle --wrap",
        "sweep -f csv",
        "sweep -f csv --by direction --longest",
        "sweep -f text --by puzzle",
        "check -f jsonl",
        "check -f html",
    ],
)
def test_results_equal_a_local_runs(job, remote, run):
    write_crowded(1, 40)
    write("in/bad.txt", "ABC\nAB\nABC\n")
    write(
        "in/more.jsonl", "".join(json.dumps({"grid": grid}) + "\n" for grid in crowded(2, 150)[0])
    )
    job = *job.split(), "in", "-w", "words.txt", "-q"
    assert run(*job, *remote, status=2) == run(*job, status=2)


def test_from_python(remote):
    expected = write_crowded(1, 30)
    batch = fastsearch.solve_files("in", fastsearch.load_words("words.txt"), scheduler=remote[1])
    assert [match.word for matches in batch for match in matches] == [row[1] for row in expected]


@posix
@pytest.mark.parametrize("output", ["out.csv", "parts/"])
def test_a_worker_killed_in_mid_run(output, client, remote, run, monkeypatch):
    expected = write_crowded(3, 300)
    victim = min(client.run(os.getpid).values())
    result, calls = on_cluster.Cluster._result, []

    def kill_at_the_third(*arguments):
        calls.append(None)
        if len(calls) == 3:
            os.kill(victim, 9)
        return result(*arguments)

    monkeypatch.setattr(on_cluster.Cluster, "_result", kill_at_the_third)
    done = run("solve", "in", "-w", "words.txt", "-f", "csv", "-o", output, *remote)
    files = sorted(Path(output).glob("part*")) if output == "parts/" else [Path(output)]
    assert [row for file in files for row in parse_csv(file.read_text())] == expected
    assert len(calls) == 30 and "300 puzzles" in done.err
    assert output != "parts/" or len(os.listdir(output)) == len(files) + 1
    client.wait_for_workers(2)


def test_a_worker_without_the_package(client, remote, run):
    client.run(
        exec, "import sys, fastsearch; sys.kept, sys.modules['fastsearch'] = fastsearch, None"
    )
    try:
        assert (
            "cannot import fastsearch"
            in run("solve", write("p.txt", PUZZLE), *remote, status=2).err
        )
    finally:
        client.run(exec, "import sys; sys.modules['fastsearch'] = sys.kept")


def test_a_worker_without_the_paths(remote, run, monkeypatch):
    monkeypatch.setattr(on_cluster, "_is_read_by_workers", lambda path: True)
    assert "cannot see" in run("solve", "only-here.txt", *remote, status=2).err


@posix
def test_an_open_descriptor_is_read_here(remote, table):
    with open(write("p.txt", PUZZLE)) as file:
        assert len(table("solve", f"/dev/fd/{file.fileno()}", *remote)) == 4


def test_no_scheduler_and_no_workers(run, monkeypatch):
    monkeypatch.setattr(on_cluster, "_CONNECT_SECONDS", 1)
    monkeypatch.setenv("FASTSEARCH_WORKER_WAIT", "1")
    job = "solve", write("p.txt", PUZZLE), "-o", "out.tsv", "--scheduler"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert f"no Dask scheduler answers at {address}" in run(*job, address, status=2).err
    with new_cluster(0) as empty:
        assert "no workers" in run(*job, empty.scheduler_address, status=2).err
    assert os.listdir() == ["p.txt"]


def test_a_scheduler_lost_in_mid_run():
    record = json.dumps({"grid": ["CAT"], "words": ["cat"]}).encode() + b"\n"
    with local_cluster(1) as address:
        command = [*COMMAND, "solve", "-", "-o", "out.tsv", "--scheduler", address]
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
        child.stdin.write(record * 20_000)
    message = child.communicate(record, timeout=60)[1].decode()
    assert child.returncode == 2 and not os.listdir()
    assert f"the cluster at {address} failed" in message and "Traceback" not in message


def test_a_local_cluster():
    expected = write_crowded(4, 20)
    done = process(
        "solve", "in", "-w", "words.txt", "-f", "csv", "--scheduler", "local", "--threads", 2, "-q"
    )
    assert (parse_csv(done.stdout), done.stderr, done.returncode) == (expected, "", 0)


def test_a_slow_transfer_arrives(client, remote, table, monkeypatch):
    def slow_down(dask_worker, seconds):
        import asyncio

        get_data = dask_worker.get_data

        async def slowly(comm, **options):
            await asyncio.sleep(seconds)
            return await get_data(comm, **options)

        dask_worker.handlers["get_data"] = slowly if seconds else get_data

    monkeypatch.setattr(on_cluster, "_LOOK_SECONDS", 0.1)
    client.run(slow_down, seconds=1.5)
    try:
        assert len(table("solve", write("p.txt", PUZZLE), *remote)) == 4
    finally:
        client.run(slow_down, seconds=0)


def test_an_adaptive_cluster_starts_with_no_workers(table):
    expected = write_crowded(1, 5)
    with new_cluster(0) as cluster:
        cluster.adapt(minimum=0, maximum=1, interval="100ms", wait_count=100)
        address = cluster.scheduler_address
        assert table("solve", "in", "-w", "words.txt", "--scheduler", address) == expected


def test_the_window_grows_with_the_cluster(client, monkeypatch):
    cluster = on_cluster.Cluster(client, "here", [], print)
    threads = iter([1, 20])
    monkeypatch.setattr(on_cluster, "_LOOK_SECONDS", 0.01)
    workers = client.nthreads()
    monkeypatch.setattr(client, "nthreads", lambda: {min(workers): next(threads, 20)})
    taken = []
    results = cluster.map(time.sleep, (taken.append(n) or 0.02 for n in range(50)))
    next(results)
    assert len(taken) == 4
    next(results)
    assert len(taken) == 43 and len(list(results)) == 48


def test_another_python_on_a_worker(remote, run, monkeypatch):
    monkeypatch.setattr(on_cluster, "sys", type("sys", (), {"version_info": (3, 99)}))
    says = "runs Python {}.{}, and this is Python 3.99".format(*sys.version_info)
    assert says in run("solve", write("p.txt", PUZZLE), *remote, status=2).err
