import json
import warnings

import numpy as np
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastsearch
import oracle
from strategies import grids, word_lists
from support import ENGINES, GRID, PUZZLE, WORDS, crowded, write

pytestmark = pytest.mark.kernels
every_engine = pytest.mark.parametrize("engine", ENGINES)


@every_engine
@given(
    st.lists(
        st.tuples(grids(["a", "a", "b", "É", "कि", "."]), word_lists("abé ")),
        min_size=1,
        max_size=3,
    ),
    st.booleans(),
    st.fixed_dictionaries({"wrap": st.booleans(), "longest": st.booleans()}),
)
def test_against_brute_force(engine, puzzles, shared, rules):
    given = [fastsearch.Puzzle("", grid, words) for grid, words in puzzles]
    common = puzzles[0][1] if shared else None
    with warnings.catch_warnings(action="ignore"):  # of phrases
        rows = fastsearch.summarize(given, common, engine=engine, **rules)
    assert list(rows) == [
        (n, None, len(grid), len(grid[0]), *oracle.summary(grid, common or words, **rules), None)
        for n, (grid, words) in enumerate(puzzles)
    ]


@every_engine
def test_every_row_format_has_a_row_for_what_was_not_read(engine, run, table):
    write("in/1.txt", "Fruit, mostly\n\n" + PUZZLE + "KIWI\nSTAR FRUIT\n")
    write("in/2.txt", "A B C\nA B\nA B C\n")
    record = json.dumps({"grid": GRID, "words": WORDS})
    write("in/3.jsonl", f"{record}\n{{\n{record}\n")
    job = "solve", "in", "--by", "puzzle", "--engine", engine
    records = list(map(json.loads, run(*job, "-f", "jsonl", status=2).out.splitlines()))
    assert list(records[0].values()) == [
        "in/1.txt", "Fruit, mostly", 4, 6, 6, 4, 4, "KIWI; STAR FRUIT", "XQZKJWVLIMN", None,
    ]  # fmt: skip
    assert [(each["puzzle"], bool(each["error"]), each["found"]) for each in records[1:]] == [
        ("in/2.txt", True, None),
        ("in/3.jsonl:1", False, 4),
        ("in/3.jsonl:2", True, None),
        ("in/3.jsonl:3", False, 4),
    ]
    run(*job, "-o", "out.parquet", status=2)
    assert pyarrow.parquet.read_table("out.parquet").to_pylist() == records
    blanked = [tuple("" if value is None else value for value in each.values()) for each in records]
    assert table(*job, status=2) == blanked
    with pytest.warns(UserWarning):
        assert [row._asdict() for row in fastsearch.summarize("in", engine=engine)] == records


def test_a_lone_bad_file_has_its_row(table):
    assert table("solve", "absent.txt", "--by", "puzzle", status=2)[0][0] == "absent.txt"


def test_long_lists_and_large_grids_are_only_counted():
    words = fastsearch.english_words()[:1001]
    big = ["q" * 101] * 100
    for size, missing in (1000, 1000), (1001, 0):
        shared = fastsearch.summarize([big], words[:size])
        own = fastsearch.summarize(
            [fastsearch.Puzzle("a", big, words[:size]), fastsearch.Puzzle("b", ["xy"], ["z"])]
        )
        for row in shared[0], own[0]:
            assert (row.words, len(row.missing.split()), row.leftover) == (size, missing, "")
        assert (own[1].missing, own[1].leftover) == ("z", "xy")


def test_a_stack_is_named_by_index():
    stack, words = np.random.default_rng(1).choice(list("abc"), (3000, 7, 8)), crowded(1, 0)[1]
    rows = fastsearch.summarize(stack, words)
    assert [row.puzzle for row in rows] == list(range(3000))
    assert rows[-1][4:9] == oracle.summary(stack[-1].tolist(), words)


def test_a_wildcard_gets_a_note(run):
    assert "no wildcards" in run("solve", write("p.txt", PUZZLE), "--word", "pl?m", "-q").err


@pytest.mark.filterwarnings("ignore")
def test_a_bad_grid_in_memory_costs_only_itself():
    rows = fastsearch.summarize(["cat\nxox", ["ab", "c"], ["tac"]], ["cat"])
    assert [(row.puzzle, row.found, bool(row.error)) for row in rows] == [
        (0, 1, False),
        (1, None, True),
        (2, 1, False),
    ]


def test_a_bad_list_beside_a_puzzle_is_that_puzzles_error(table):
    write("p.words", "")
    [row] = table("solve", write("p.txt", PUZZLE), "--by", "puzzle", status=2)
    assert row[0] == "p.txt" and row[-1].startswith("p.words: the word list is empty")
