"""Long files are cut into stretches, which a worker can read again."""

import os
import pickle

import numpy as np
import pytest
from files import LETTERS, RECORD, chunks_of, described, npy, runs_of

from fastsearch.inputs import chunks
from support import write

STREAMS = {"p.jsonl": f"{RECORD}\n".encode() * 2000, "p.npy": npy(np.array([LETTERS] * 2000))}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 20_000)


def for_workers(name):
    return [pickle.loads(pickle.dumps(chunk.for_worker())) for chunk in chunks_of(name)]


@pytest.mark.parametrize("name", STREAMS)
def test_a_worker_reads_the_same_bytes(name):
    sent = for_workers(write(name, STREAMS[name]))
    assert len(sent) > 3 and len(pickle.dumps(sent)) < 2000
    assert described(runs_of(sent)) == described(runs_of(chunks_of(name)))


@pytest.mark.parametrize("name", STREAMS)
@pytest.mark.parametrize("changed", ["puzzles", "words"])
def test_a_worker_notices_a_replaced_file(name, changed):
    write("p.words", "fig\n" if changed == "words" else f"{name}\n")
    sent = for_workers(write(name, STREAMS[name]))
    if changed == "words":
        write("p.words", "bay\n")
    else:
        write(name, STREAMS[name].replace(b"Z", b"Y"))
    assert all("changed while" in str(run) for run in runs_of(sent))


@pytest.mark.parametrize("name", STREAMS)
def test_a_file_rewritten_while_it_is_cut_up(name):
    os.utime(write(name, STREAMS[name]), (0, 0))
    planned = chunks_of(name)
    next(planned)
    write(name, STREAMS[name].replace(b"Z", b"Y"))
    [error] = planned
    assert "changed while" in str(error)
