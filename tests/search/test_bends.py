"""Words that bend, against the oracle."""

import json
import pickle
import random
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastsearch
import oracle
from fastsearch.kernels.scan import paths
from fastsearch.search.engines import naive_bent
from support import crowded, parse_csv, rows, write

pytestmark = pytest.mark.kernels
both_engines = pytest.mark.parametrize("engine", ["numba", "naive"])
ENDLESS = {"grid": ["a" * 9] * 8 + ["a" * 8 + "b"], "words": ["a" * 40 + "bb"]}


def found(solution):
    return [(match.word, match.cells) for match in solution]


@st.composite
def puzzles(draw):
    height, width = draw(st.integers(1, 4)), draw(st.integers(1, 4))
    cells = st.sampled_from([*"aabbqu.", "A"])
    grid = [[draw(cells) for _ in range(width)] for _ in range(height)]
    if height * width > 4 and draw(st.booleans()):
        grid[0][1] = "AB"
    return grid, draw(st.lists(st.text("abqu'", min_size=1, max_size=6), min_size=1, max_size=12))


@both_engines
@given(puzzles(), st.sets(st.sampled_from(oracle.ALL), min_size=1), st.booleans())
def test_drawn_puzzles(engine, puzzle, allowed, qu):
    (grid, words), directions = puzzle, [each for each in oracle.ALL if each in allowed]
    solver = fastsearch.Solver(words, bend=True, qu=qu, directions=directions, engine=engine)
    expected = oracle.bent(grid, words, directions, qu)
    assert found(solver.solve(grid)) == expected
    assert solver.count([grid] * 2).tolist() == [2 * (word in dict(expected)) for word in words]


@pytest.mark.parametrize("side", [5, 8, 9])
def test_more_letters_than_bits(side):
    chance, letters = random.Random(side), [chr(0x4E00 + n) for n in range(40)]
    grids = [["".join(chance.choices(letters, k=side)) for _ in range(side)] for _ in range(3)]
    words = sorted({"".join(chance.choices(letters, k=chance.randint(1, 3))) for _ in range(400)})
    solver, expected = fastsearch.Solver(words, bend=True), [oracle.bent(g, words) for g in grids]
    assert found(solver.solve_many(grids)) == [match for each in expected for match in each]
    counts = Counter(word for each in expected for word, _ in each)
    assert solver.count(grids).tolist() == [counts[word] for word in words]


def test_a_board_with_more_paths_than_the_queue_holds():
    solver = fastsearch.Solver(["a" * 20, "ab", "b"], bend=True)
    assert solver.count([["aaaaa"] * 5, ["ab"]]).tolist() == [1, 1, 1]


@both_engines
@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_rows_of_puzzles_with_their_own_words(engine, output, run):
    grids, words = crowded(3, 12)
    records = [{"grid": g, "words": words[n : n + 9], "level": n} for n, g in enumerate(grids)]
    write("in.jsonl", "\n".join(map(json.dumps, records)))
    run("solve", "in.jsonl", "--bend", "--engine", engine, "--keep", "level", "-o", output)
    expected = [
        (f"in.jsonl:{n + 1}", word, *path[0], [*steps, "E"][0], *path[-1], " ".join(steps), n)
        for n, record in enumerate(records)
        for word, path in oracle.bent(record["grid"], record["words"])
        for steps in [oracle.steps_of(path)]
    ]
    if output.endswith("csv"):
        with open(output) as file:
            assert parse_csv(file.read()) == expected
    else:
        table = pytest.importorskip("pyarrow.parquet").read_table(output)
        assert [tuple(row.values()) for row in table.to_pylist()] == expected


def test_results():
    solution = fastsearch.solve(["caq", "xtz"], ["cat", "tact"], bend=True)
    assert (solution.missing, solution.leftover) == (["tact"], "qxz")
    assert found(pickle.loads(pickle.dumps(list(solution)))) == [("cat", [(0, 0), (0, 1), (1, 1)])]
    assert "cat (0, 0) E S" in str(solution)
    assert '<polyline points="0,0 10,0 10,10"/>' in solution._repr_html_()
    assert fastsearch.summarize([["caq", "xtz"]], ["cat"], bend=True)[0].leftover == "qxz"


def test_qu_in_straight_lines():
    assert fastsearch.solve(["QIZ"], ["quiz", "qi"], qu=True).found == ["quiz"]


def test_too_many_paths_cost_only_their_puzzle(run):
    good = {"grid": ["ca", "xt"], "words": ["cat"]}
    write("in.jsonl", "\n".join(map(json.dumps, [good, ENDLESS, good])))
    done = run("solve", "in.jsonl", "--bend", "--by", "puzzle", "-f", "csv", status=2)
    assert "in.jsonl:2: this grid has too many paths" in done.err
    assert [row[5] for row in parse_csv(done.out)] == [1, "", 1]


def test_the_naive_engine_has_a_limit_too():
    solver = fastsearch.Solver(ENDLESS["words"], bend=True, engine="naive")
    with (
        patch.object(naive_bent, "MAX_STEPS", 100_000),
        pytest.raises(fastsearch.InputError, match=r"grid 1: .* too many paths"),
    ):
        solver.solve_many([["ab"], ENDLESS["grid"]])


def test_a_walk_goes_on_after_a_pause():
    grid = np.full((300, 300), "a")
    grid[-1, -2:] = "b", "c"
    assert paths._PAUSE_STEPS < 300 * 300 * 8 * 7
    [match] = fastsearch.solve(grid, ["aaaacb"], bend=True)
    assert match.cells[0] == (295, 295) and match.cells[-2:] == [(299, 299), (299, 298)]


@pytest.mark.parametrize("other", [["--wrap"], ["--longest"], ["--engine", "pyahocorasick"]])
def test_what_does_not_go_with_it(other, run):
    assert "--bend" in run("solve", write("a.txt", rows()), "--bend", *other, status=2).err


def test_check():
    def faults(**options):
        checked = fastsearch.check(
            ["cat", "xax", "tog"], ["cat", "at", "cow"], bend=True, **options
        )
        return [(row.fault, row.word, row.row, row.col) for row in checked]

    missing = ("missing", "cow", None, None)
    assert faults(block=["ta", "tac", "goat"])[0] == missing
    assert ("blocked", "tac", 0, 2) in faults(block=["tac"])  # by the second A
    assert fastsearch.check(["cat"], ["cat"], block=["ta"], bend=True) == []
    answer = {"puzzle": 0, "word": "cat", "row": 0, "col": 0, "direction": "SE"}
    assert faults(answers=[answer]) == [("omitted", "at", 0, 1)]
    assert faults(answers=[answer | {"direction": "S"}])[0][:2] == ("key", "cat")


def test_zigzag(run):
    record = {
        "puzzle": [list("CAT"), list("XOX"), list("DQG")],
        "zigzag": True,
        "solution": ["COD"],
    }
    write("z.ipuz", json.dumps(record | {"kind": ["http://ipuz.org/wordsearch#1"]}))
    assert "give --bend" in run("solve", "z.ipuz", status=2).err
    assert not run("check", "z.ipuz", "--bend", "-q").err


def test_bench():
    grids, words = crowded(1, 3)
    engines = fastsearch.bench(grids, words, bend=True)["engines"]
    total = sum(len(oracle.bent(grid, words)) for grid in grids)
    assert {name: each["matches"] for name, each in engines.items()} == {
        "naive": total,
        "numba": total,
    }


def test_bench_goes_on_without_a_grid_of_too_many_paths():
    report = fastsearch.bench(
        [ENDLESS, {"grid": ["ab"], "words": ["ba"]}], bend=True, on_error="skip"
    )
    assert (report["puzzles"], report["engines"]["numba"]["matches"]) == (1, 1)
