"""Words that bend. Many boards repeat a few, whose answers a plain search gives."""

from functools import cache
from itertools import product

import numpy as np
import pytest

import fastsearch
from workloads import FASTSEARCH, as_rows, random_grids, solve_to_nowhere

DISTINCT = 10_000  # so many that the processor cannot learn them
POINTS = [0, 0, 0, 1, 1, 2, 3, 5, 11]


@cache
def prefixes_of(words):
    return {word[:stop] for word in words for stop in range(len(word))}, set(words)


def plain_search(rows, words):
    (prefixes, listed), found = prefixes_of(words), set()
    cells = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row.lower())}

    def visit(place, text):
        letter = cells.pop(place)
        found.update([text + letter] * (text + letter in listed))
        if text + letter in prefixes:
            for near in product(*(range(at - 1, at + 2) for at in place)):
                if near in cells:
                    visit(near, text + letter)
        cells[place] = letter

    for place in list(cells):
        visit(place, "")
    return found


@pytest.fixture(scope="module", params=[4, 5], ids=["4x4", "5x5"])
def boards(request, words, sized):
    """(a stack, the words of each board). The plain search checks one board in fifty."""
    stack = random_grids(words, sized(DISTINCT), request.param, request.param)
    matches = fastsearch.Solver(words, bend=True).solve_many(stack)
    found = [set() for _ in stack]
    for board, word in zip(matches.puzzle_index.tolist(), matches.word_index.tolist(), strict=True):
        found[board].add(words[word])
    listed = tuple(words)
    assert [plain_search(as_rows(grid), listed) for grid in stack[::50]] == found[::50]
    return stack, found


def score(found):
    return sum(POINTS[min(len(word), 8)] for word in found)


def write_boards(home, stack, copies):
    (home / "boards.txt").write_bytes(b"".join(grid.tobytes() + b"\n" for grid in stack) * copies)
    return home / "boards.txt", "--layout", "lines", "--bend", "-w", home / "words.txt"


@pytest.mark.parametrize("by", ["dictionary", "puzzle"])
def test_a_million_boards(by, boards, timed, home):
    (stack, found), output = boards, home / "out.tsv"
    job = *write_boards(home, stack, 100), "--score", "boggle", "--by", by, "--top", "1"
    timed("a million boards", output, *FASTSEARCH, "sweep", *job, "-o", output, rounds=1)
    expected = max(map(score, found)) if by == "puzzle" else 100 * sum(map(score, found))
    assert int(output.read_text().split()[-1]) == expected


def test_a_million_boards_from_python(boards, benchmark, words):
    job = np.tile(boards[0], (100, 1, 1)), {"words": words}
    options = {"by": "dictionary", "bend": True, "score": "boggle"}
    benchmark.group = "a million boards"
    [row] = benchmark.pedantic(fastsearch.sweep, job, options)
    assert row.score == 100 * sum(map(score, boards[1]))


def test_rows_with_paths(boards, timed, home):
    job = write_boards(home, boards[0], 5)
    matches = solve_to_nowhere(timed, home, "50,000 boards with paths", *job, rounds=1)
    assert matches == 5 * sum(map(len, boards[1]))


@pytest.mark.parametrize("side", [500, 1000])
def test_one_large_grid(side, timed, home, words, sized):
    """Every path must spell its word, and no word of one corner may be lacking."""
    side = max(sized(side), 10)
    rows = as_rows(random_grids(words, 1, side, side)[0])
    (home / "grid.txt").write_text("\n".join(rows))
    job, output = (home / "grid.txt", "--bend", "-w", home / "words.txt"), home / "out.tsv"
    timed("one grid with paths", output, *FASTSEARCH, "solve", *job, "-o", output, rounds=1)
    found = {line.split("\t")[1] for line in output.read_text().splitlines()[1:]}
    assert found >= plain_search([row[:30] for row in rows[-30:]], tuple(words))
    for match in fastsearch.solve(rows, words, bend=True):
        assert (
            "".join(rows[row][col] for row, col in dict.fromkeys(match.cells)) == match.word.upper()
        )
        found.remove(match.word)
    assert not found


def test_random_boards(timed, home, sized):
    output, count = home / "boards.npy", sized(1_000_000)
    job = "--count", count, "--size", 4, "--per-puzzle", 0, "--allow-rude"
    timed("generate", output, *FASTSEARCH, "generate", output, *job, rounds=1)
    assert np.load(output).shape == (count, 4, 4)
