"""Ten times the puzzles or the cells, very long lists, and a cluster."""

import json
import os

import numpy as np
import pytest

from answers import unordered
from plain_script import joined_lines, new_automaton
from workloads import FASTSEARCH, SCRIPT, as_rows, as_text, random_grids, run, write_folder


def count_matches(words, grids):
    automaton = new_automaton(words)
    return sum(1 for rows in grids for _ in automaton.iter(joined_lines(rows)))


def solve_to_nowhere(timed, home, group, *arguments, rounds=3):
    """The number of matches. They are formatted and then thrown away, as they would fill a disk."""
    timings = home / "timings.json"
    job = "-f", "tsv", "-o", os.devnull, "--palindromes", "twice", "--timings", timings
    timed(group, timings, *FASTSEARCH, "solve", *arguments, *job, rounds=rounds)
    return json.loads(timings.read_text())["matches"]


@pytest.mark.parametrize("count", [100_000, 1_000_000])
@pytest.mark.parametrize("on", ["threads", "Dask"])
def test_json_lines(on, count, timed, home, words, sized):
    grids = list(map(as_rows, random_grids(words, 1000)))
    copies = sized(count) // len(grids)
    (home / "in.jsonl").write_text(
        "".join(json.dumps({"grid": grid}) + "\n" for grid in grids) * copies
    )
    job = [home / "in.jsonl", "-w", home / "words.txt", *["--scheduler", "local"] * (on == "Dask")]
    matches = solve_to_nowhere(timed, home, "JSON Lines", *job, rounds=1 if on == "Dask" else 3)
    assert matches == copies * count_matches(words, grids)


@pytest.mark.parametrize("side", [1000, 3163])
def test_cells(side, timed, home, words, sized):
    folder = write_folder(home / str(side), map(as_text, random_grids(words, 1, sized(side), side)))
    output = home / "out.tsv"
    timed(
        "one grid",
        output,
        *FASTSEARCH,
        "solve",
        folder,
        "-w",
        home / "words.txt",
        "-o",
        output,
        rounds=3,
    )
    run(*SCRIPT, folder, home / "expected.tsv", home / "words.txt")
    assert unordered(output) == unordered(home / "expected.tsv")


@pytest.mark.parametrize(
    "count, first, letters, lengths",
    [(1_000_000, "A", 26, (4, 16)), (100_000, "一", 5000, (2, 7))],
    ids=["a million words", "100,000 words of 5,000 letters"],
)
def test_long_lists(count, first, letters, lengths, timed, home, sized):
    chance = np.random.default_rng(4)

    def texts(count, length):
        points = chance.integers(letters, size=(count, length), dtype=np.uint32) + ord(first)
        return points.view(f"U{length}").ravel().tolist()

    each = 2 * sized(count) // len(range(*lengths))
    drawn = dict.fromkeys(word for length in range(*lengths) for word in texts(each, length))
    words = chance.permutation(list(drawn))[: sized(count)].tolist()
    grids = [texts(15, 15) for _ in range(sized(1000))]
    (home / "long.txt").write_text("\n".join(words), "utf-8")
    folder = write_folder(home / first, ("\n".join(grid) for grid in grids))
    matches = solve_to_nowhere(timed, home, "long lists", folder, "-w", home / "long.txt")
    assert matches == count_matches(words, grids)
