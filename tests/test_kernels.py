"""The compiled code and its cache."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from fastsearch import cache
from fastsearch.kernels import library, native
from fastsearch.kernels.tally import count_matches, new_tally
from fastsearch.model.patterns import Columns
from support import ROOT, parse_csv, process, write, write_crowded


def test_everything_again_with_bounds_checks():
    """This also tests the way back to plain numba, which the checks need."""
    chosen = "(numba or fast_reader or large_numbers) and not kernels and not cluster"
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-qx",
            "-p",
            "no:cacheprovider",
            "-k",
            chosen,
            ROOT / "tests",
        ],
        env={**os.environ, "NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:]


def test_the_kernels_are_plain_python_too():
    expected = write_crowded(1, 5)
    done = process(
        "solve",
        "in",
        "-w",
        "words.txt",
        "-f",
        "csv",
        "--engine",
        "numba",
        "-q",
        env={"NUMBA_DISABLE_JIT": "1"},
    )
    assert (parse_csv(done.stdout), done.stderr) == (expected, "")


def test_object_code_is_in_use():
    assert native.load() is not None
    strided = Columns.empty(4)._replace(word=np.zeros(8, np.int32)[::2])
    with pytest.raises(TypeError, match="word"):
        native.call(count_matches, strided, new_tally(1, 1))


def test_two_first_runs_at_once_over_a_damaged_cache():
    expected = write_crowded(1, 5)
    for kept in Path(cache.folder()).glob("*.kernels"):
        write(f"cache/{kept.name}", kept.read_bytes()[:-1] + b"!")

    def solve(_):
        job = "solve", "in", "-w", "words.txt", "-f", "csv", "--engine", "numba"
        done = process(*job, env={"FASTSEARCH_CACHE": "cache"})
        assert parse_csv(done.stdout) == expected
        return done.stderr

    with ThreadPoolExecutor(2) as pool:
        assert all("compiling" in message for message in pool.map(solve, range(2)))
    assert "compiling" not in solve(None)


@pytest.mark.parametrize("damage", [b"", b"\0\0", None])
def test_a_damaged_or_stale_entry_is_a_miss(damage, monkeypatch):
    monkeypatch.setenv("FASTSEARCH_CACHE", "cache")
    cache.store(b"old", b"content")
    [old] = Path("cache").iterdir()
    cache.store(b"key", b"content")
    assert cache.load(b"key") == b"content"
    [entry] = set(Path("cache").iterdir()) - {old}
    entry.write_bytes(old.read_bytes() if damage is None else damage)
    assert cache.load(b"key") is None


def test_the_cache_is_bounded_and_can_be_off(monkeypatch):
    monkeypatch.setenv("FASTSEARCH_CACHE", "cache")
    write("cache/mine.txt", "")
    for number in range(40):
        cache.store(b"%d" % number, b"content")
    assert len(os.listdir("cache")) == cache.MAX_FILES + 1 and Path("cache/mine.txt").exists()
    monkeypatch.setenv("FASTSEARCH_CACHE", "off")
    assert not cache.store(b"key", b"content") and os.listdir() == ["cache"]


def test_an_unwritable_cache_is_told(monkeypatch, caplog):
    objects = []
    monkeypatch.setattr(
        cache, "load", lambda key, load=cache.load: objects.append(load(key)) or objects[-1]
    )
    library.load()
    monkeypatch.setattr(library, "_compile", lambda: objects[:2])
    monkeypatch.setenv("FASTSEARCH_CACHE", write("file", "") + "/cache")
    assert library.load() is not None and "set FASTSEARCH_CACHE" in caplog.text


def test_a_failed_compiler_falls_back(monkeypatch, caplog):
    monkeypatch.setenv("FASTSEARCH_CACHE", "off")
    monkeypatch.setattr(library, "OBJECTS", ("absent",))
    assert library.load() is None and "every run compiles" in caplog.text
