import contextlib
import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import fastsearch
from fastsearch.model.directions import STEPS
from fastsearch.model.rules import Rules
from fastsearch.model.texts import Texts
from fastsearch.search.engines import naive
from fastsearch.tasks import bench
from fastsearch.tasks.bench import guest, racers, scaling
from support import COMMAND, ENGINES, PUZZLE, linux, posix, write, write_crowded

JOB = "bench", "in", "-w", "words.txt"
MINE = """
import os, sys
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
def placed(rows, words): return [(word, 0, 0) for word in right(rows, words)]
def backwards(rows, words): return [(0, word) for word in right(rows, words)]
def dies(rows, words): os._exit(0)
def asks(rows, words): input()
def exits(rows, words): sys.exit(0)
def raises(rows, words): raise KeyError(ValueError) from ValueError("\\x1b[2J")
"""


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(bench, "_REPEATS", 2)
    monkeypatch.setattr(bench, "_BUDGET", bench._BUDGET._replace(run_seconds=60))
    monkeypatch.setattr(scaling, "_SIDES", (4, 6, 9))
    monkeypatch.setattr(scaling, "_CALL_CELLS", 200)
    monkeypatch.setattr(racers, "_ENOUGH_SECONDS", 0)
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
        | {"seconds_range": [seconds / 2, seconds], "setup_seconds_range": [setup / 100, setup]}
        | {"alone_seconds": seconds, "alone_seconds_range": [seconds / 2, seconds]}
        for words in (10, 100, 1000)
        for name, seconds, setup in [("naive", words, 0), ("numba", 49.9, 5000)]
    ]
    [crossing] = scaling.crossings(points)
    assert (crossing["words"], crossing["words_with_setup"]) == (50, None)
    assert (crossing["words_range"], crossing["words_with_setup_range"]) == ([25, 100], [75, None])


def test_one_slow_set_up_does_not_count(monkeypatch):
    times = iter([900, 3, 1, 2, 4])
    monkeypatch.setattr(racers.EngineRacer, "_set_up", lambda self, words: next(times))
    assert racers.EngineRacer("naive", Texts.of(["a"]), Rules(), 1).setup_seconds == 3


def test_the_table_as_rows(run):
    run(*JOB, "-o", "b.csv", "--json", "b.json")
    engines = json.loads(Path("b.json").read_text())["engines"]
    rows = list(csv.DictReader(Path("b.csv").read_text().splitlines()))
    assert {row["engine"]: float(row["seconds"]) for row in rows} == {
        name: engine["seconds"] for name, engine in engines.items()
    }
    first = json.loads(run(*JOB, "-f", "jsonl").out.splitlines()[0])
    assert (first["engine"], first["break_even"]) == ("naive", None)


@pytest.mark.parametrize("options, is_split", [((), True), (("--bend",), False)])
def test_the_gain_is_split_if_all_three_race(run, options, is_split):
    out = run("bench", write("p.txt", PUZZLE), "--scaling", *options).out
    assert ("the algorithm gives" in out) == is_split and "curves cross" in out


def test_an_unruly_function_that_is_right(run):
    before = list(sys.path)
    done = run(*JOB, "--against", "code/mine.py:naive", "--json", "-")
    assert list(json.loads(done.out)["engines"])[-1] == "naive (yours)" and sys.path == before


def test_what_a_function_is_given():
    def spy(rows, words):
        with open("given", "a") as file:
            print(json.dumps([rows, words]), file=file)
        return {word.upper() for word in walker()(rows, words)}

    puzzle = fastsearch.Puzzle("p", ["ICECREAM", "QQQQ#QQQ"], ["ICE CREAM", "Q", "Fig"])
    assert fastsearch.bench(puzzle, against=spy, min_length=2)["engines"]["spy"]["matches"] == 1
    given = json.loads(Path("given").read_text().splitlines()[-1])
    assert given == [["icecream", "qqqq.qqq"], ["icecream", "fig"]]


@posix
def test_a_very_slow_function_gets_part_of_the_list(monkeypatch):
    clock = [0]

    def slow(rows, words):
        clock[0] += len(words)
        return walker()(rows, words)

    monkeypatch.setattr(guest, "perf_counter", lambda: clock[0])
    result = fastsearch.bench("in", [f"z{n}" for n in range(5000)], against=slow)["engines"]["slow"]
    assert (result["words"], result["sampled"], result["seconds"]) == (100, True, 5000)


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
        ("code/mine.py:backwards", "a tuple that starts with"),
        ("code/mine.py:dies", "ended its process on in"),
        ("code/mine.py:asks", "EOFError"),
        ("absent.py:f", "cannot be read"),
        ("broken.py:f", "SyntaxError"),
    ],
)
def test_a_function_that_fails(run, function, message):
    write("broken.py", "def f(:\n")
    done = run(*JOB, "--against", function, "--json", "b.json", status=2)
    report, name = json.loads(Path("b.json").read_text()), function.rpartition(":")[2]
    assert message in done.err and name in done.out
    assert set(report["engines"]) == set(ENGINES) and list(report["left_out"]) == [name]
    assert "\x1b" not in done.err and "guest.py" not in done.err


def test_the_functions_file_is_not_overwritten(run):
    run(*JOB, "--against", "code/mine.py:right", "-o", "code/mine.py", status=2)
    assert Path("code/mine.py").read_text() == MINE


@pytest.mark.parametrize(
    "option, value",
    [("--against", "code/mine.py"), ("--timeout", 0), ("--timeout", "nan"), ("--timeout", "inf")],
)
def test_wrong_usage(run, option, value):
    done = run(*JOB, option, value, status=2)
    assert option[2:] in done.err and not done.out


def walker(ways=range(8), wrap=False, laps=False, holes=False, bend=False, short=0):
    """A solver with the faults that are asked for."""

    def spelt(rows, row, col, way, turn_at):
        height, width, seen, text = len(rows), len(rows[0]), set(), ""
        while len(text) < 12 and (laps or (row, col) not in seen):
            if not (0 <= row < height - short and 0 <= col < width):
                break
            seen.add((row, col))
            text += "" if holes and rows[row][col] == "." else rows[row][col]
            down, right = STEPS[(way + 2 * (len(text) >= turn_at)) % 8]
            row, col = row + down, col + right
            if wrap:
                row, col = row % height, col % width
        return text

    def solve(rows, words):
        text = " ".join(
            spelt(rows, row, col, way, turn_at)
            for row in range(len(rows))
            for col in range(len(rows[0]))
            for way in ways
            for turn_at in ((2, 3, 99) if bend else (99,))
        )
        return [word for word in words if word in text]

    return solve


def also(extra):
    return lambda rows, words: walker()(rows, words) + [w for w in words if w in extra(rows)]


def left_out(functions, grid, words, **options):
    """The places in the list of those that fail."""
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always", UserWarning)
        puzzle = fastsearch.Puzzle("p", grid, words)
        report = fastsearch.bench(puzzle, against=list(functions), engine="naive", **options)
    assert len(told) == len(report["left_out"])
    assert len(report["engines"]) + len(told) == len(functions) + 1
    return report["left_out"]


def named(**functions):
    for name, function in functions.items():
        function.__name__ = name
    return list(functions.values())


# Every word is there and runs east, so that the lists alone prove nothing.
EASY = [
    (["CATXQJ", "ZW.VKU", "HORSEY", "BDFG.I", "LMNPÉ2"], ["CAT", "HORSE"]),
    (["AAAAAA", "AA.AAA", "AAAAAA", "AAAA.A", "AAAAAA"], ["AAA", "AAAAA"]),
    (["ΦΩΣΑΒΓ", "ΔΕ.ΖΗΘ", "ΙΚΛΜΝΞ", "ΟΠΡΤ.Υ", "ΧΨΑΕΙΟ"], ["φως", "ΙΚΛΜΝ"]),
]


@pytest.mark.parametrize("grid, words", EASY)
def test_decoys_catch_each_kind_of_fault(grid, words):
    wrong = named(
        lazy=lambda rows, words: words,
        negative=walker(wrap=True),
        holes=walker(holes=True),
        bends=walker(bend=True),
        short=walker(short=1),
        rows=also("".join),
        columns=also(lambda rows: "".join(map("".join, zip(*rows, strict=True)))),
        mirror=also(lambda rows: " ".join(row + row[::-1] for row in rows)),
        **{f"no{way}": walker({*range(8)} - {way}) for way in range(8)},
    )
    assert list(left_out([walker(), *wrong], grid, words)) == [f.__name__ for f in wrong]


@pytest.mark.parametrize("grid, words", EASY)
def test_decoys_follow_the_options(grid, words):
    functions = named(
        plain=walker(), east=walker([0]), wraps=walker(wrap=True), laps=walker(wrap=True, laps=True)
    )
    for options, passes in [
        ({"directions": "E"}, "east"),
        ({"wrap": True}, "wraps"),
        ({"longest": True, "palindromes": "twice", "ignore_accents": True}, "plain"),
        ({"min_length": 4, "max_length": 5}, "plain"),
    ]:
        failed = left_out(functions, grid, words, **options)
        assert [f.__name__ for f in functions if f.__name__ not in failed] == [passes]


@pytest.mark.parametrize("grid", [["A"], ["AB"], ["A", "B", "C"], ["..", ".."], ["AB" * 25] * 2])
@pytest.mark.parametrize("options", [{}, {"wrap": True}, {"min_length": 9}, {"exact": True}])
def test_a_right_function_passes_on_odd_grids(grid, options):
    assert not left_out([walker(wrap="wrap" in options)], grid, ["A", "ABA"], **options)


def test_namesakes_are_told_apart(run):
    files = [f"class/{'long' * 5}{name}{'long' * 5}/mine.py" for name in ("ada", "ben")]
    for file in files:
        write(file, MINE)
        shutil.copy("code/mine_steps.py", Path(file).parent)
    against = [f"--against={file}:placed" for file in (*files, f"./{files[0]}")]
    done = run(*JOB, *against, "--json", "b.json")
    names = [f"{os.path.relpath(file, 'class')}:placed" for file in files]
    assert list(json.loads(Path("b.json").read_text())["engines"])[3:] == names
    assert all(name in done.out for name in names) and max(map(len, done.out.split("\n"))) <= 80
    assert len(set(left_out([lambda *_: [], lambda *_: []], *EASY[0]))) == 2


def test_a_function_given_alone_raises_with_its_cause():
    with pytest.raises(fastsearch.InputError) as caught:
        fastsearch.bench("in", ["a"], against=lambda rows, words: {}["key"])
    assert isinstance(caught.value.__cause__, KeyError)


@posix
def test_functions_that_never_end_are_stopped_even_from_a_thread():
    calls = []

    def swallows(rows, words):
        while True:
            with contextlib.suppress(BaseException):
                time.sleep(1)

    def later(rows, words):
        calls.append(1)
        return swallows(rows, words) if len(calls) > 2 else walker()(rows, words)

    functions = [swallows, lambda *_: re.match("(a+)+b", "a" * 99), later]
    with ThreadPoolExecutor() as pool:
        failed = pool.submit(left_out, functions, *EASY[0], timeout=0.2).result()
    assert len(failed) == 3 and all("was stopped" in why for why in failed.values())


def test_an_import_that_never_ends_is_stopped(run):
    function = write("loop.py", "while True: pass") + ":f"
    assert "importing loop.py" in run(*JOB, "--against", function, "--timeout", 0.2, status=2).err


@posix
def test_remembered_answers_win_nothing_and_set_up_counts(monkeypatch):
    clock, memory = [0], {}

    def remembers(rows, words):
        if (key := (*rows, *words)) not in memory:
            clock[0] += 1 if memory else 8
            memory[key] = walker()(rows, words)
        return memory[key]

    monkeypatch.setattr(guest, "perf_counter", lambda: clock[0])
    result = fastsearch.bench("in", ["ab"], against=remembers)["engines"]["remembers"]
    assert result["min_seconds"] == result["puzzles"] and result["setup_seconds"] == 7


STUCK = """
import os, re
def f(rows, words):
    if os.fork():
        re.match("(a+)+b", "a" * 99)
    with open("pids.part", "w") as file:
        print(os.getppid(), os.getpid(), file=file)
    os.rename("pids.part", "pids")
    re.match("(a+)+b", "a" * 99)
"""


@linux
def test_ctrl_c_leaves_no_process():
    def is_running(pid):
        with contextlib.suppress(OSError):
            return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"

    function = write("stuck.py", STUCK) + ":f"
    with subprocess.Popen([*COMMAND, *JOB, "--against", function, "--timeout", "60"]) as command:
        while not Path("pids").exists() and command.poll() is None:
            time.sleep(0.02)
        command.send_signal(signal.SIGINT)
    assert command.returncode == 130
    pids = Path("pids").read_text().split()
    for _ in range(500):
        time.sleep(0.02 * any(map(is_running, pids)))
    assert not any(map(is_running, pids))


def test_a_function_cannot_be_told_which_puzzles_wrap():
    path = write("wraps.txt", "3 4\nWLQO\nZXZX\nKJKJ\nWRAP\n1\nowl\n")
    with pytest.raises(fastsearch.InputError, match=r"wraps\.txt.*give --wrap"):
        fastsearch.bench(path, against=lambda rows, words: [])
