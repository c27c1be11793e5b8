"""Whole processes, from files to a TSV of every match, against a plain script on all cores."""

import shutil
from collections import Counter

import pytest

from answers import read_table, unordered
from workloads import FASTSEARCH, SCRIPT, as_text, random_grids, run, with_own_words, write_folder

# (files, rows, whether each has its own words)
WORKLOADS = {
    "one puzzle": (1, 15, True),
    "1,000 files": (1000, 15, False),
    "20,000 files": (20_000, 15, False),
    "30,000 files, own words": (30_000, 15, True),
    "one 2000x2000 grid": (1, 2000, False),
}


@pytest.fixture(scope="module", params=WORKLOADS)
def workload(request, home, words, sized):
    """(name, the two commands, the answer)."""
    count, side, own = WORKLOADS[request.param]
    grids = random_grids(words, sized(count), sized(side) if side > 15 else side, side)
    folder = write_folder(home / "in", with_own_words(grids, words) if own else map(as_text, grids))
    shared = [] if own else [home / "words.txt"]
    commands = {
        "fastsearch": [
            *FASTSEARCH,
            "solve",
            folder,
            "-o",
            home / "out.tsv",
            *["-w"] * len(shared),
            *shared,
        ],
        "plain script": [*SCRIPT, folder, home / "out.tsv", *shared],
    }
    run(*commands["plain script"])
    yield request.param, commands, unordered(home / "out.tsv")
    shutil.rmtree(folder)


@pytest.mark.parametrize("program", ["fastsearch", "plain script"])
def test_run(program, workload, timed, home):
    name, commands, answer = workload
    timed(name, home / "out.tsv", *commands[program])
    assert unordered(home / "out.tsv") == answer


def test_by_puzzle(workload, timed, home):
    name, commands, _ = workload
    run(*commands["fastsearch"])
    expected = Counter(read_table(home / "out.tsv")["puzzle"].to_pylist())
    timed(name, home / "out.tsv", *commands["fastsearch"], "--by", "puzzle")
    rows = read_table(home / "out.tsv").select(["puzzle", "matches"]).to_pydict()
    assert Counter(dict(zip(*rows.values(), strict=True))) == expected
