import dataclasses
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fastsearch
import oracle
from fastsearch import InputError, Solver
from support import GRID, PUZZLE, WORDS, as_tuples, crowded, write, write_crowded

pytestmark = pytest.mark.kernels
LETTERS = [list(row) for row in GRID]
FORMS = {
    "strings": GRID,
    "spaced": [" ".join(row) for row in GRID],
    "widely spaced": [" " + "  ".join(row) for row in GRID],
    "DataFrame": pd.DataFrame(LETTERS, columns=list("uvwxyz")),
    "read lines": [row + "\n" for row in GRID],
    "lists": LETTERS,
    "tuples": tuple(map(tuple, GRID)),
    "text": "\n    " + "\n    ".join(GRID) + "\n    ",
    "U1": np.array(LETTERS),
    "big-endian": np.array(LETTERS, ">U1"),
    "S1": np.array(LETTERS, "S1"),
    "Fortran order": np.asfortranarray(LETTERS),
    "objects": np.array(LETTERS, object),
    "array of rows": np.array(GRID),
    "masked": np.ma.array(LETTERS),
    "Puzzle": fastsearch.Puzzle("p", np.array(LETTERS)),
}


@pytest.mark.parametrize("engine", ["numba", "auto"])
@pytest.mark.parametrize("form", FORMS)
def test_forms_of_a_grid(form, engine):
    solution = fastsearch.solve(FORMS[form], WORDS, engine=engine)
    assert as_tuples(solution) == oracle.matches(GRID, WORDS)


def test_solution():
    solution = fastsearch.solve(
        ["cat", "x.X", "dog"], ["dog", "cow", "cat", "DOG", "a"], min_length=2
    )
    assert (solution.found, solution.missing, solution.leftover) == (["dog", "cat"], ["cow"], "xX")
    assert solution[1].cells == [(2, 0), (2, 1), (2, 2)] and len(solution) == 2
    assert solution[0].direction is fastsearch.Direction.E
    assert "c a t" in str(solution) and "\x1b" not in str(solution)
    assert solution._repr_html_().count("<rect") == 2


def test_leftover_of_clusters():
    assert fastsearch.solve(["किताब.x"], ["ताब"]).leftover == "किx"


def test_words_default_to_the_puzzles_own_and_then_to_english():
    assert fastsearch.solve(fastsearch.load_puzzle(write("p.txt", PUZZLE))).found == WORDS
    assert fastsearch.solve(["xcatx"]).found == ["cat"]
    english = fastsearch.english_words()
    assert english == sorted(set(english)) and "a" in english and "shit" not in english


@pytest.mark.parametrize("threads", [1, 3])
def test_a_stack_of_many_groups(threads):
    words = crowded(1, 0)[1]
    some = np.random.default_rng(1).choice(list("abc"), (7, 9, 8))
    each = [oracle.matches(grid.tolist(), words) for grid in some]
    stack = np.tile(some, (600, 1, 1))
    solver = Solver(words, threads=threads)
    for grids in stack, (grid for grid in stack):
        matches = solver.solve_many(grids)
        assert np.bincount(matches.puzzle_index).tolist() == list(map(len, each)) * 600
        assert matches.row.tolist() == [match[1] for found in each for match in found] * 600
        assert (
            matches.word_index.tolist()
            == [words.index(m[0]) for found in each for m in found] * 600
        )
    assert (
        solver.count(stack).tolist()
        == np.bincount(matches.word_index, minlength=len(words)).tolist()
    )


def test_counts_line_up_with_the_entries():
    words = ["its", "at", "", "it's", "ITS", "cow"]
    solver = Solver(iter(words), min_length=3)
    assert solver.words == words
    assert solver.count([["ITS", "ATX"]]).tolist() == [1, 0, 0, 1, 1, 0]


def test_data_frames():
    puzzle = fastsearch.load_puzzle(write("p.txt", "NULL\nXNAN\n"))
    frame = Solver(["NULL", "nan"]).solve_many([puzzle]).to_pandas()
    assert frame.values.tolist() == [
        ["p.txt", "NULL", 0, 0, "E", 0, 3],
        ["p.txt", "nan", 1, 1, "E", 1, 3],
    ]
    bare = Solver(["cat"]).solve_many([["dog"], ["cat"]]).to_arrow()
    assert bare["puzzle"].to_pylist() == [1] and str(bare.schema.field("word").type) == "string"
    assert Solver(["cat"]).solve_many([]).to_arrow().column_names == list(frame)


def test_one_solver_serves_many_threads():
    grids, words = crowded(2, 200)
    solver = Solver(words, engine="numba")
    with ThreadPoolExecutor(8) as pool:
        found = list(map(as_tuples, pool.map(solver.solve, grids)))
    assert found == [oracle.matches(grid, words) for grid in grids]


@pytest.mark.parametrize(
    "slip, says",
    [
        (lambda: Solver("words.txt"), "load_words"),
        (lambda: Solver(Path("words.txt")), "load_words"),
        (lambda: Solver([]), "empty"),
        (lambda: Solver(["cat", 7]), "word 1"),
        (lambda: Solver(["a" * 1001]), "1,000 letters"),
        (lambda: Solver(["cat"], directions="up"), "unknown direction"),
        (lambda: Solver(["cat"], engine="gpu"), "numba"),
        (lambda: Solver(["cat"], min_length=4, max_length=3), "at most 3"),
        (lambda: fastsearch.solve(["cat"], [" "]), "empty"),
        (lambda: fastsearch.solve(["cat"], ["cat", None]), "word 1"),
        (lambda: Solver(["cat"], threads=0), "threads"),
        (lambda: Solver(["cat"], palindromes=True), "twice"),
        (lambda: Solver(["cat"]).solve_many(["cat", "dog"]), "use solve"),
        (lambda: Solver(["cat"]).solve_many(np.array(LETTERS)), "use solve"),
        (lambda: Solver(["cat"]).solve_many([GRID, ["ab", "c"]]), "grid 1: row 1"),
        (lambda: fastsearch.solve("puzzle.txt", ["cat"]), "load_puzzle"),
        (lambda: fastsearch.solve([["c", "atty"]], ["cat"]), "one letter"),
        (lambda: fastsearch.solve(np.array([[b"\xe9"]]), ["cat"]), "ASCII"),
        (lambda: fastsearch.solve(None, ["cat"]), "list of strings"),
        (lambda: fastsearch.load_puzzle("absent.txt"), "absent.txt: no such file"),
        (lambda: fastsearch.solve_files("x", on_error="ignore"), "skip"),
    ],
)
def test_slips(slip, says):
    with pytest.raises(InputError, match=says):
        slip()


def test_solve_files():
    expected = write_crowded(3, 300)
    write("in/150b.txt", "ABC\nAB\nABC\n")
    words = fastsearch.load_words("words.txt")
    with pytest.raises(InputError, match=r"150b\.txt:2"):
        list(fastsearch.solve_files("in", words))
    batch = fastsearch.solve_files([Path("in")], words, on_error="skip")
    assert [
        tuple(row.values()) for found in batch for row in found.to_arrow().to_pylist()
    ] == expected
    assert [(Path(error.path).name, error.line) for error in batch.errors] == [("150b.txt", 2)]
    assert (batch.timings["puzzles"], batch.timings["matches"]) == (300, len(expected))


def test_load_puzzles_is_lazy():
    write("in/1.txt", PUZZLE)
    write("in/2.txt", "ABC\nAB\nABC\n")
    puzzles = fastsearch.load_puzzles("in")
    first = next(puzzles)
    assert (first.grid.dtype, first.grid.tolist(), first.words) == ("U1", LETTERS, WORDS)
    with pytest.raises(InputError):
        next(puzzles)


def test_a_small_job_loads_no_heavy_library(monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK", raising=False)
    code = (
        "import os, sys; from fastsearch.cli import main; before = dict(os.environ);"
        "main(['solve', 'p.txt', '-o', 'out.tsv']); assert before == dict(os.environ);"
        "print({'numba', 'pyarrow', 'pandas', 'regex'} & set(sys.modules))"
    )
    write("p.txt", PUZZLE)
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("engine", ["numba", "auto"])
def test_solvers_and_results_can_be_pickled(engine):
    def copied(value):
        return pickle.loads(pickle.dumps(value))

    solver = Solver(["owl", "cat"], wrap=True, engine=engine)
    grid = ["wlqo", "qqqq", "zzzz"]
    solution = copied(copied(solver).solve(grid))
    assert (solution.found, solution.missing, solution.leftover[:2]) == (["owl"], ["cat"], "qq")
    assert copied(solution[0]).cells == [(0, 3), (0, 0), (0, 1)]
    assert list(copied(solver.solve_many([grid]))) == list(solution)
    assert list(copied(fastsearch.solve(GRID, WORDS))) == list(fastsearch.solve(GRID, WORDS))
    rows = fastsearch.summarize([fastsearch.Puzzle("p", GRID, WORDS)])
    assert copied(rows) == rows and copied(rows[0]).found == 4


def test_a_match_is_a_frozen_dataclass():
    [match] = fastsearch.solve(["cat"], ["cat"])
    assert type(match) is fastsearch.Match and match == fastsearch.Match(
        **dataclasses.asdict(match)
    )
    assert hash(match) == hash(fastsearch.Match("cat", 0, 0, fastsearch.Direction.E, 0, 2))
    with pytest.raises(dataclasses.FrozenInstanceError):
        match.row = 1


def test_later_changes_to_the_input_alter_no_result():
    words, grid = ["cat", "dog"], ["cat", "xyz"]
    solver, solution = Solver(words), fastsearch.solve(grid, words)
    words.reverse()
    grid.reverse()
    with pytest.raises(TypeError, match="copy"):
        solver.words.reverse()
    assert [match.word for match in solver.solve_many([grid])] == solution.found == ["cat"]
    assert solution.leftover == "xyz"


@pytest.mark.parametrize("dtype", ["U1", "S1", "U3", object])
def test_masked_cells_are_holes(dtype):
    grid = np.ma.array(np.array([list("cat"), list("dog")], dtype), mask=[[0, 1, 0], [0, 0, 0]])
    solver = Solver(["cat", "dog"])
    assert solver.solve(grid).found == solver.solve(list(grid)).found == ["dog"]
    assert solver.count(grid[None]).tolist() == [0, 1]


def test_the_built_in_list_is_prepared_once(monkeypatch):
    assert fastsearch.solve(["xcatx"]).found == ["cat"]
    monkeypatch.setattr("fastsearch.search.search.Dictionary", None)
    assert fastsearch.solve(["xdogx"]).found == ["dog", "god"]


def test_matches_made_by_the_kernel_leak_no_reference():
    word = "".join(["a", "b"])
    solver, grid = Solver([word], engine="numba"), ["x" * 300 + "ab"]
    assert as_tuples(solver.solve(grid)) == [(word, 0, 300, "E", 0, 301)]
    watched = word, fastsearch.Match, fastsearch.Direction.E
    before = list(map(sys.getrefcount, watched))
    kept = [solver.solve(grid)[0] for _ in range(100)]
    references = sys.getrefcount(kept[0].col)
    assert references == 2  # the match's, and that call's
    del kept
    assert list(map(sys.getrefcount, watched)) == before


def test_a_solution_and_a_batch_as_frames():
    row = ("cat", 0, 2, "W", 0, 0)
    puzzle = fastsearch.Puzzle("p", ["tac"], ["cat"])
    for result, name in (fastsearch.solve(["tac"], ["cat"]), 0), (fastsearch.solve(puzzle), "p"):
        assert list(result.to_pandas().itertuples(index=False, name=None)) == [(name, *row)]
    frame = fastsearch.solve_files([puzzle, puzzle]).to_pandas()
    assert list(frame.itertuples(index=False, name=None)) == [("p", *row)] * 2
    assert list(fastsearch.solve_files([puzzle], ["dog"]).to_pandas()) == list(frame)
