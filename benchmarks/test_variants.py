"""The same puzzles saved or written in other ways: none may be a cliff."""

import json
import shutil

import pytest

from answers import places
from workloads import (
    FASTSEARCH,
    as_text,
    random_grids,
    run,
    with_own_words,
    write_folder,
)

LATIN, RUSSIAN = "abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшэю"
CYRILLIC = str.maketrans(LATIN + LATIN.upper(), RUSSIAN + RUSSIAN.upper())
GROUP = "variants of 20,000 files"
INPUTS = {
    "CSV with CRLF": lambda grid: as_text(grid, ",").replace("\n", "\r\n"),
    "Cyrillic": lambda grid: as_text(grid).translate(CYRILLIC),
}
# Each is given a title, the rows, and the words.
WORKSHEETS = [
    lambda title, rows, bank: f"{title}\n\n{spaced(rows)}\nWord bank:\n- " + "\n- ".join(bank),
    lambda title, rows, bank: "15x15\n" + "\n".join(rows) + "\n\nWords: " + ", ".join(bank),
    lambda title, rows, bank: f"Name: ____\n{title}\n\n{', '.join(bank)}\n\n{spaced(rows)}\nPage 1",
    lambda title, rows, bank: (
        f"{title}\n\n{spaced(rows)}\n"
        + "\n".join("".join(word.ljust(24) for word in bank[at : at + 4]) for at in range(0, 20, 4))
    ),
]


def spaced(rows):
    return "".join(" ".join(row) + "\n" for row in rows)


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


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_output(ending, solve, answer, home):
    assert places(solve(home / "plain", ending)) == answer


@pytest.mark.parametrize("name", INPUTS)
def test_input(name, solve, answer, grids, home, words):
    listed = "\n".join(words).translate(CYRILLIC if name == "Cyrillic" else {})
    (home / "list.txt").write_text(listed, "utf-8")
    folder = write_folder(home / "in", map(INPUTS[name], grids))
    assert places(solve(folder, words="list.txt")) == answer


@pytest.fixture(scope="module")
def banked(words, home, sized):
    """(the rows and words of each puzzle, the answer), for the 30,000 of `test_runs`."""
    texts = list(with_own_words(random_grids(words, sized(30_000)), words))
    run(*FASTSEARCH, "solve", write_folder(home / "banked", texts), "-o", home / "banked.tsv")
    parts = (text.replace(" ", "").split("\n\n") for text in texts)
    return [(grid.split(), bank.split()) for grid, bank in parts], places(home / "banked.tsv")


@pytest.mark.parametrize("form", ["worksheets", "JSON files", "JSON Lines", "tar"])
def test_own_words(form, banked, timed, home):
    (puzzles, answer), output, source = banked, home / "out.tsv", home / form
    if form == "worksheets":
        texts = (WORKSHEETS[n % 4](f"Puzzle of day {n}", *each) for n, each in enumerate(puzzles))
        write_folder(source, texts)
    elif form == "JSON files":
        texts = (json.dumps({"grid": grid, "words": bank}, indent=1) for grid, bank in puzzles)
        write_folder(source, texts, ".json")
    elif form == "tar":
        source = shutil.make_archive(source, "tar", home / "banked")
    else:
        lines = (json.dumps({"grid": grid, "words": bank}) + "\n" for grid, bank in puzzles)
        (source := home / "in.jsonl").write_text("".join(lines))
    timed("variants of 30,000 files, own words", output, *FASTSEARCH, "solve", source, "-o", output)
    assert places(output) == answer
