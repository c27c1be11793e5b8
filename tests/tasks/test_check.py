import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastsearch
import oracle
from strategies import directions, grids, word_lists
from support import ENGINES, GRID, PUZZLE, WORDS, crowded, rows, write

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("engine", ENGINES)
@given(grids("abcd."), word_lists("abcdA"), word_lists("abcd"), directions, st.booleans())
def test_against_brute_force(engine, grid, words, block, allowed, wrap):
    found = fastsearch.check(grid, words, block=block, directions=allowed, wrap=wrap, engine=engine)
    assert Counter(row[1:6] for row in found) == Counter(
        oracle.faults(grid, words, block, allowed, wrap)
    )


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("shared", [False, True])
def test_a_book_against_brute_force(engine, shared):
    expected, common = Counter(), crowded(0, 0, "abcde")[1]
    for number in range(60):
        [grid], words = crowded(number, 1, "abcde")
        name = write(f"{number}.txt", rows(" ", grid=grid) + "\n" + "\n".join(words[:9]))
        faults = oracle.faults(
            grid, common if shared else words[:9], ["abc", "ee"], ("E", "S", "NW")
        )
        expected.update((name, *fault) for fault in faults)
    options = {"block": ["abc", "ee"], "directions": "E,S,NW", "engine": engine}
    found = fastsearch.check(".", common if shared else None, **options)
    assert Counter((row.puzzle[2:], *row[1:6]) for row in found) == expected


def test_a_misprint_names_its_cell(run, table):
    write("p.txt", PUZZLE.replace("JWAVIY", "JWOVIY"))
    assert table("check", "p.txt", "--origin", 1, status=1) == [
        ("p.txt", "missing", "PEAR", 1, 1, "SE", "row 3, col 3 has O and needs A")
    ]
    assert "(0, 0) SE: row 2, col 2 has O and needs A" in run("check", "p.txt", status=1).out
    assert '<rect class="cell" x="15" y="15"' in run("check", "p.txt", "-f", "html", status=1).out


@pytest.mark.parametrize("form", ["jsonl", "parquet"])
def test_no_place_is_null(form, run):
    import pandas

    run("check", write("p.txt", PUZZLE + "KIWIFRUIT\n"), "-o", f"out.{form}", status=1)
    frame = (
        pandas.read_parquet("out.parquet")
        if form == "parquet"
        else pandas.read_json("out.jsonl", lines=True)
    )
    assert frame.isna().values.tolist() == [[False, False, False, True, True, True, False]]


@given(st.integers(0, 1), st.booleans(), st.integers(-1, 3))
def test_keys(base, swapped, wrong):
    places = [
        (word, (r + base, c + base)[:: -1 if swapped else 1], d)
        for word, r, c, d, *_ in oracle.matches(GRID, WORDS)
    ]
    places = [(word, (a + (n == wrong), b), d) for n, (word, (a, b), d) in enumerate(places)]
    text = PUZZLE + "\nAnswer Key: " + ", ".join(f"{word} {d} @ {at}" for word, at, d in places)
    key = {word: {"start_row": a, "start_col": b, "direction": d} for word, (a, b), d in places}
    for path in (
        write("p.txt", text),
        write("p.json", json.dumps({"puzzle": GRID, "words": WORDS, "key": key})),
    ):
        found = fastsearch.check(fastsearch.load_puzzle(path))
        assert [row[1:3] for row in found] == ([("key", places[wrong][0])] if wrong >= 0 else [])


def test_exit_status(run):
    assert run("check", write("good.txt", PUZZLE)).out == "0 faults in 1 puzzle (fastsearch)\n"
    write("faulty.txt", PUZZLE + "KIWI\n")
    done = run("check", write("bare.txt", rows()), "faulty.txt", status=2)
    assert "bare.txt: no words" in done.err and "KIWI" in done.out
    run("check", "bare.txt", "--block", write("block", "kiwi\n"))
    run("check", "bare.txt", "--block", write("block", "gif\n"), status=1)
    with pytest.raises(fastsearch.InputError, match="no words"):
        fastsearch.check(GRID)


def test_rude_words(table):
    write("p.txt", "T I H S\nC A T Q\n")
    assert [row[1:6] for row in table("check", "p.txt", "--rude", status=1)] == [
        ("blocked", "shit", 0, 3, "W")
    ]
    assert [row.word for row in fastsearch.check("p.txt", block=["cat"], rude=True)] == [
        "shit",
        "cat",
    ]


def test_rude_words_are_found_in_any_case_even_with_exact():
    rows = fastsearch.check(["FART", "XCAT"], ["CAT"], block=["xcat", "XC"], rude=True, exact=True)
    assert [row.word for row in rows] == ["XC", "fart"]


def test_lengths_that_leave_no_word_get_a_note(run):
    for command, status in ("check", 2), ("solve", 0):
        done = run(command, write("p.txt", PUZZLE), "--max-length", 2, status=status)
        assert "nothing was sought" in done.err


@pytest.mark.parametrize("flags", [[], ["--rude"]])
def test_what_was_not_checked_is_in_every_report(flags, run, table):
    files = ["QQQ\nZZZ\n", "", PUZZLE, "A B C\nA B\nA B C\n", "ZZZ\nQQQ\n"]
    for number, text in enumerate(files):
        write(f"in/{number}.txt", text)
    names = [f"in/{number}.txt" for number in (0, 1, 3, 4)]
    rows = table("check", "in", *flags, status=2)
    assert [row[:2] for row in rows] == [(name, "unchecked") for name in names]
    for form in "text", "html":
        out = run("check", "in", "-f", form, *flags, status=2).out
        assert all(name in out for name in names) and "0 faults in 1 puzzle; 4 failed" in out


def test_bare_grids_are_checked_only_if_no_puzzle_has_words(run):
    write("in/a.txt", "DOG\nZZZ\n")
    write("in/b.txt", "QQQ\nZZZ\n")
    done = run("check", "in", "--block", write("block", "god"), status=1)
    assert "only for blocked" in done.err and "1 fault in 2 puzzles" in done.out
    assert "empty" in run("check", write("empty.txt", ""), "--rude", status=2).out


def test_options_for_the_words_leave_the_block_list_whole(table):
    lists = "-w", write("w", "clue,w\npet,cat\n"), "--block", write("b", "dog,hen\npig,cow\n")
    rows = table("check", write("p.txt", "CAT\nDOG\n"), *lists, "--column", "w", status=1)
    assert [row[1:3] for row in rows] == [("blocked", "dog")]


def test_words_that_are_left_out_get_a_note(run):
    assert "'PLUM' were not checked" in run("check", write("p.txt", PUZZLE), "--max-length", 3).err
    run("check", "p.txt", "--min-length", 9, "--rude", status=2)


def test_a_mistyped_path_is_no_row():
    with pytest.raises(fastsearch.InputError, match="no such file"):
        fastsearch.check(["p.txt", "z.txt"], rude=True)


def test_many_puzzles_in_memory():
    puzzles = [fastsearch.Puzzle(name, ["CAT", "QQQ"], [name]) for name in ("cat", "hen")]
    for some in puzzles, iter(puzzles):
        assert [row[:3] for row in fastsearch.check(some)] == [("hen", "missing", "hen")]
    stack = np.array([[list("cat")], [list("qqq")]])
    assert [row[:3] for row in fastsearch.check(stack, ["cat"])] == [(1, "missing", "cat")]
    assert fastsearch.check([write("a.txt", PUZZLE), write("b.txt", PUZZLE)]) == []
