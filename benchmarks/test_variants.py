"""The same puzzles saved or written in other ways: none may be a cliff."""

import json
import shutil

import numpy as np
import pytest

from answers import places, unordered
from workloads import FASTSEARCH, SCRIPT, as_rows, as_text, random_grids, run, write_folder

LATIN, RUSSIAN = "abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшэю"
CYRILLIC = str.maketrans(LATIN + LATIN.upper(), RUSSIAN + RUSSIAN.upper())
GROUP = "variants of 20,000 files"
INPUTS = {
    "CRLF": lambda grid: as_text(grid).replace("\n", "\r\n"),
    "lower case": lambda grid: as_text(grid).lower(),
    "CSV grids": lambda grid: as_text(grid, ","),
    "Cyrillic": lambda grid: as_text(grid).translate(CYRILLIC),
    "a title on each": lambda grid: "Puzzle of the day\n\n" + as_text(grid),
}


@pytest.fixture(scope="module")
def grids(words, sized):
    return random_grids(words, sized(20_000))


@pytest.fixture(scope="module")
def answer(grids, home):
    write_folder(home / "plain", map(as_text, grids))
    run(
        *FASTSEARCH,
        "solve",
        home / "plain",
        "-w",
        home / "words.txt",
        "-o",
        home / "answer.tsv",
        "--engine",
        "pyahocorasick",
    )
    return places(home / "answer.tsv")


@pytest.fixture
def solve(timed, home):
    def solve(source, ending="tsv", words="words.txt"):
        output = home / f"out.{ending}"
        timed(GROUP, output, *FASTSEARCH, "solve", source, "-w", home / words, "-o", output)
        return output

    yield solve
    shutil.rmtree(home / "in", ignore_errors=True)


@pytest.mark.parametrize("ending", ["tsv", "csv", "jsonl", "parquet"])
def test_output(ending, solve, answer, home):
    assert places(solve(home / "plain", ending)) == answer


@pytest.mark.parametrize("name", INPUTS)
def test_input(name, solve, answer, grids, home, words):
    listed = "\n".join(words).translate(CYRILLIC if name == "Cyrillic" else {})
    (home / "list.txt").write_text(listed, "utf-8")
    folder = write_folder(home / "in", map(INPUTS[name], grids))
    assert places(solve(folder, words="list.txt")) == answer


def test_json_lines(solve, answer, grids, home):
    (home / "in.jsonl").write_text(
        "".join(json.dumps({"grid": as_rows(grid)}) + "\n" for grid in grids)
    )
    assert places(solve(home / "in.jsonl")) == answer


def test_mixed_sizes(solve, grids, home, words):
    sides = np.random.default_rng(3).integers(12, 19, (len(grids), 2))
    large = random_grids(words, len(grids), 18, 18)
    texts = (as_text(grid[:rows, :cols]) for grid, (rows, cols) in zip(large, sides, strict=True))
    folder = write_folder(home / "in", texts)
    run(*SCRIPT, folder, home / "expected.tsv", home / "words.txt")
    assert unordered(solve(folder)) == unordered(home / "expected.tsv")
