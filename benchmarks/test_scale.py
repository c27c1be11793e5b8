"""Many puzzles, awkward shapes, very long lists, the limits, and a cluster."""

import json

import numpy as np
import pytest

import fastsearch
from plain_script import joined_lines, new_automaton
from workloads import FASTSEARCH, as_rows, random_grids, solve_to_nowhere, write_folder


def count_matches(words, grids):
    automaton = new_automaton(words)
    return sum(1 for rows in grids for _ in automaton.iter(joined_lines(rows)))


@pytest.mark.parametrize(
    "on, count", [("threads", 100_000), ("threads", 1_000_000), ("Dask", 100_000)]
)
def test_json_lines(on, count, timed, home, words, sized):
    grids = list(map(as_rows, random_grids(words, 1000)))
    copies = sized(count) // len(grids)
    (home / "in.jsonl").write_text(
        "".join(json.dumps({"grid": grid}) + "\n" for grid in grids) * copies
    )
    job = [home / "in.jsonl", "-w", home / "words.txt", *["--scheduler", "local"] * (on == "Dask")]
    matches = solve_to_nowhere(timed, home, "JSON Lines", *job, rounds=1)
    assert matches == copies * count_matches(words, grids)


@pytest.mark.parametrize("rows, cols", [(2804, 2805), (60, 131_073)], ids=["square", "wide"])
def test_shapes(rows, cols, timed, home, words, sized):
    """The two have as many cells. The grid repeats a block, so its matches can be foretold."""
    block = as_rows(random_grids(words, 1, rows, side := 51)[0])

    def repeated(cols):
        return [(row * (cols // side + 1))[:cols] for row in block]

    def matches_in(cols):
        solver = fastsearch.Solver(words, engine="pyahocorasick", palindromes="twice")
        return int(solver.count([repeated(cols)]).sum())

    cols = max(sized(cols), 2 * side)
    (path := home / "grid.txt").write_text("\n".join(repeated(cols)))
    matches = solve_to_nowhere(
        timed, home, "one grid of 7.9 million cells", path, "-w", home / "words.txt"
    )
    narrow, wider = (matches_in(cols % side + blocks * side) for blocks in (1, 2))
    assert matches == narrow + (wider - narrow) * (cols // side - 1)


@pytest.mark.parametrize("long_entries", [0, 5])
def test_wrapping_among_long_entries(long_entries, timed, home, words, sized):
    """A diagonal of 14x15 has 210 cells, so a long entry needs wide margins in its own puzzle."""
    grids = list(map(as_rows, random_grids(words, sized(2000), 14, 15)))
    extra = [["Q" * 210] * (n < long_entries) for n in range(len(grids))]
    records = (
        {"grid": g, "words": [g[0][-2:] + g[0][:2], *e]} for g, e in zip(grids, extra, strict=True)
    )
    (path := home / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    expected = fastsearch.summarize(path, wrap=True, palindromes="twice", engine="pyahocorasick")
    matches = solve_to_nowhere(timed, home, "--wrap, 2,000 puzzles", path, "--wrap")
    assert matches == sum(row.matches for row in expected) >= len(grids)


def test_words_that_nearly_stand_everywhere(timed, home, sized):
    side, output = max(sized(300), 30), home / "out.tsv"
    (home / "a.txt").write_text(("A" * side + "\n") * side)
    (home / "ab.txt").write_text("".join("a" * n + "b\n" for n in range(1, side)))
    timed(
        "check", output, *FASTSEARCH, "check", home / "a.txt", "-w", home / "ab.txt", "-o", output
    )
    assert output.read_text().count("has A and needs B") == side - 1


@pytest.mark.parametrize(
    "rows, cols", [(10_000, 10_000), (10_000_000, 1)], ids=["most cells", "most rows"]
)
def test_the_limits_of_a_grid(rows, cols, timed, home, sized):
    half, path = sized(rows) // 2, home / "grid.txt"
    path.write_text(("A" * cols + "\n") * half + ("B" * cols + "\n") * half)
    matches = solve_to_nowhere(timed, home, "limits", path, "--word", "ab", rounds=1)
    assert matches == 3 * cols - 2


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
    matches = solve_to_nowhere(timed, home, "long lists", folder, "-w", home / "long.txt", rounds=1)
    assert matches == count_matches(words, grids)
