import json
import sys
from pathlib import Path

import pytest

import fastsearch
from fastsearch.search.engines import naive
from fastsearch.tasks import bench
from fastsearch.tasks.bench import against, scaling
from support import ENGINES, PUZZLE, write, write_crowded

JOB = "bench", "in", "-w", "words.txt"
MINE = """
import sys
from mine_steps import STEPS

def right(rows, words):
    cells = {(r, c): x for r, row in enumerate(rows) for c, x in enumerate(row)}
    text = " ".join(
        "".join(cells.get((r + i * a, c + i * b), " ") for i in range(6))
        for r, c in cells for a, b in STEPS
    )
    return [word for word in words if word in text]

def naive(rows, words):
    print("chatter")
    found = right(rows, words)
    rows.clear(), words.clear()
    return (word.upper() for word in found * 2)

def misses(rows, words): return []
def invents(rows, words): return [*right(rows, words), "zebra"]
def forgets(rows, words): pass
def counts(rows, words): return [1]
def exits(rows, words): sys.exit(0)
def raises(rows, words): raise KeyError(ValueError) from ValueError("\\x1b[2J")
"""


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(bench, "_REPEATS", 2)
    monkeypatch.setattr(bench, "_BUDGET", bench._BUDGET._replace(run_seconds=60))
    monkeypatch.setattr(scaling, "_SIDES", (4, 6, 9))
    monkeypatch.setattr(scaling, "_POINT_SECONDS", 0)
    write_crowded(1, 6)
    write("code/mine.py", MINE)
    write("code/mine_steps.py", "STEPS = [(a, b) for a in (-1,0,1) for b in (-1,0,1) if a or b]")


def test_the_report(run):
    expected = write_crowded(1, 20)
    run(*JOB, "--json", "b.json", "--plot", "b.png", "-o", "in/report.txt")
    engines, text = json.loads(Path("b.json").read_text())["engines"], Path("in/report.txt")
    assert set(engines) == set(ENGINES)
    assert (engines["naive"]["speedup"], engines["naive"]["break_even"]) == (1, None)
    for name, engine in engines.items():
        assert (engine["puzzles"], engine["matches"]) == (20, len(expected))
        assert engine["min_seconds"] <= engine["seconds"] <= engine["max_seconds"]
        assert name in text.read_text("utf-8") and not engine["sampled"]
    assert Path("b.png").read_bytes().startswith(b"\x89PNG")
    assert fastsearch.bench("in", ["a"])["puzzles"] == 20  # The report is not taken for a puzzle.


@pytest.mark.parametrize("setup, each, expected", [(0, 1, 1), (10, 1, 4), (9, 1, 3), (0, 4, None)])
def test_break_even(monkeypatch, setup, each, expected):
    def timed(trial, budget):
        costs = (1, 4) if trial.racer.name == "naive" else (setup, each)
        return {"setup_seconds": costs[0], "seconds": costs[1] * len(trial.puzzles)}

    monkeypatch.setattr(bench, "_timed", timed)
    assert fastsearch.bench("in", ["a"])["engines"]["numba"]["break_even"] == expected


@pytest.mark.parametrize("name", ENGINES)
def test_one_engine_and_match_options(run, table, name):
    options = "--wrap", "--longest", "--max-length", 4
    engines = json.loads(run(*JOB, "--engine", name, *options, "--json", "-").out)["engines"]
    matches = len(table("solve", *JOB[1:], *options))
    assert {key: each["matches"] for key, each in engines.items()} == {
        "naive": matches,
        name: matches,
    }


def test_a_sample_says_so(run, monkeypatch):
    monkeypatch.setattr(bench, "_BUDGET", bench._BUDGET._replace(run_seconds=0))
    monkeypatch.setattr(bench, "_GENERATED", 3)
    out = run("bench", "-w", "words.txt").out
    assert out.count(" *1 ") == 3 and "sampled" in out


def test_a_huge_grid_is_cropped(monkeypatch):
    monkeypatch.setattr(bench, "_BUDGET", bench._BUDGET._replace(work=400))
    result = fastsearch.bench(write("p.txt", ("AB" * 20 + "\n") * 40), ["a"])
    assert result["cropped_to"] == 20
    assert {(e["matches"], e["sampled"]) for e in result["engines"].values()} == {(200, True)}


def test_a_wrong_engine_fails_loudly(run, monkeypatch):
    finder = naive.Engine.finder
    monkeypatch.setattr(naive.Engine, "finder", lambda self, keys: finder(self, keys[:-1]))
    done = run("bench", write("p.txt", PUZZLE), "--json", "b.json", status=2)
    assert "DISAGREE on p.txt" in done.err and not done.out and not Path("b.json").exists()


def test_scaling(run):
    write("code/mine.py", MINE + f"{'long' * 30} = right")
    function = "code/mine.py:" + "long" * 30
    done = run(*JOB, "--scaling", "--against", function, "--json", "b.json", "--plot", "b.svg")
    assert max(map(len, done.out.splitlines())) <= 80 and "curves cross" in done.out
    points = json.loads(Path("b.json").read_text())["scaling"]
    sizes = {point["words"] for point in points}
    assert len(sizes) >= 4 and min(sizes) == 10 and len(points) == 4 * 3 * len(sizes)
    assert max(sizes) == len(Path("words.txt").read_text().split())


def test_scaling_estimates_when_time_is_up_and_pools_own_words(monkeypatch):
    monkeypatch.setattr(scaling, "_RACER_SECONDS", 0)
    points = fastsearch.bench(write("p.txt", PUZZLE), scaling=True, engine="naive")["scaling"]
    assert {point["words"] for point in points} == {1, 2, 3, 4}
    assert [(p["words"], p["cells"]) for p in points if not p["sampled"]] == [(1, 16), (2, 16)]
    assert all(point["seconds"] > 0 for point in points)


def test_scaling_checks_its_answers():
    def only_small(rows, words):
        return {m.word for m in fastsearch.solve(rows, words)} if len(rows) < 9 else ()

    with pytest.raises(fastsearch.InputError, match="random 9x9 grid"):
        fastsearch.bench("in", ["a", "b"], scaling=True, against=only_small)


def test_where_curves_cross():
    points = [
        {"engine": name, "cells": 9, "words": words, "seconds": seconds, "setup_seconds": setup}
        for words in (10, 100, 1000)
        for name, seconds, setup in [("naive", words, 0), ("numba", 49.9, 5000)]
    ]
    [crossing] = scaling.crossings(points)
    assert (crossing["words"], crossing["words_with_setup"]) == (50, None)


def test_an_unruly_function_that_is_right(run):
    before = list(sys.path)
    done = run(*JOB, "--against", "code/mine.py:naive", "--json", "-")
    assert list(json.loads(done.out)["engines"])[-1] == "naive (yours)" and sys.path == before


def test_what_a_function_is_given():
    given = []

    def spy(rows, words):
        given.append((rows, words))
        return {"Ice cream"}

    puzzle = fastsearch.Puzzle("p", ["ICECREAM", "QQQQ#QQQ"], ["ICE CREAM", "Q", "Fig"])
    assert fastsearch.bench(puzzle, against=spy, min_length=2)["engines"]["spy"]["matches"] == 1
    assert given[0] == (["icecream", "qqqq.qqq"], ["icecream", "fig"])


def test_a_very_slow_function_gets_part_of_the_list(monkeypatch):
    clock = [0]

    def slow(rows, words):
        clock[0] += len(words)
        return []

    monkeypatch.setattr(against, "perf_counter", lambda: clock[0])
    result = fastsearch.bench("in", [f"z{n}" for n in range(5000)], against=slow)["engines"]["slow"]
    assert (result["words"], result["sampled"], result["seconds"]) == (1000, True, 5000)


@pytest.mark.parametrize(
    "function, message",
    [
        ("code/mine.py:misses", "which fastsearch finds in in"),
        ("code/mine.py:invents", "returned 'zebra'"),
        ("code/mine.py:forgets", "returned None"),
        ("code/mine.py:counts", "type int"),
        ("code/mine.py:exits", "SystemExit"),
        ("code/mine.py:raises", "in raises"),
        ("code/mine.py:absent", "no function named absent"),
        ("code/mine.py", "such as mine.py:solve"),
        ("absent.py:f", "cannot be read"),
        ("broken.py:f", "SyntaxError"),
    ],
)
def test_a_function_that_fails(run, function, message):
    write("broken.py", "def f(:\n")
    done = run(*JOB, "--against", function, "--json", "b.json", status=2)
    assert message in done.err and not done.out and not Path("b.json").exists()
    assert "\x1b" not in done.err and "against.py" not in done.err and "contextlib" not in done.err


def test_the_functions_file_is_not_overwritten(run):
    run(*JOB, "--against", "code/mine.py:right", "-o", "code/mine.py", status=2)
    assert Path("code/mine.py").read_text() == MINE
