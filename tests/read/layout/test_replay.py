"""Pages are replayed, and the rules cannot decide by anything that a replay would not see."""

import random
import re

import pytest

import fastsearch
from fastsearch.read.layout import batch
from fastsearch.read.layout.lines.verdicts import verdict_on
from fastsearch.read.layout.trace.tape import Said
from layouts import drawn, together
from support import ROOT, WORDS, parse_csv, process, rows, write

WRAPPING = "3 4\nWLQO\nZXZX\nKJKJ\n{}\n1\nowl\n"


def test_python_reads_only_pages_of_a_new_kind(monkeypatch):
    texts, puzzles = zip(*map(drawn, range(20)), strict=True)
    read, pages = batch.read_puzzle, []
    monkeypatch.setattr(batch, "read_puzzle", lambda page: (pages.append(page), read(page)))
    batch._tapes.cache_clear()
    assert together(texts * 50) == list(puzzles * 50)
    assert 0 < len(pages) <= 2 * sum(map(len, puzzles))


def test_the_rules_see_no_plain_number_and_no_text():
    for path in (ROOT / "fastsearch/read/layout/rules").glob("*.py"):
        assert not re.search(r"\bpeek\b|\._(value|text|source)\b", path.read_text("utf-8")), path
    for decide in bool, len, "cat".__contains__, lambda said: said == "cat":
        with pytest.raises(TypeError):
            decide(Said("cat"))


def test_a_folder_with_the_kernels_as_python(monkeypatch):
    for seed in range(8):
        write(f"in/{seed}.txt", drawn(seed % 4)[0])
    compiled = process("solve", "in", "-f", "csv").stdout
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert process("solve", "in", "-f", "csv").stdout == compiled
    assert parse_csv(compiled)


def test_only_a_puzzle_that_says_so_wraps(run):
    for number, flag in enumerate(["WRAP", "NO_WRAP"] * 2):
        write(f"in/{number}.txt", WRAPPING.format(flag))
    run("convert", "in", "-o", "all.jsonl")
    for path in "in", "all.jsonl":
        assert [row.found for row in fastsearch.summarize(path)] == [1, 0, 1, 0]
        assert [row.fault for row in fastsearch.check(path)] == ["missing"] * 2
    puzzles = list(fastsearch.load_puzzles("in"))
    assert fastsearch.solve(puzzles[0])[0].cells == [(0, 3), (0, 0), (0, 1)]
    matches = fastsearch.Solver(["owl", "wl"]).solve_many(puzzles[:2])
    assert [(match.word, match.end_col) for match in matches] == [("wl", 1), ("owl", 1), ("wl", 1)]


@pytest.mark.parametrize(
    "text",
    ["G\nWRAP\nWords:\nowl", "G\nWRAP\nowl\nowl", "Pets\nWRAP\n\nG\nowl", "G\nowl, owl\nWRAP"],
)
def test_wrap_may_stand_anywhere(text):
    [row] = fastsearch.summarize(write("p.txt", text.replace("G", "W L Q O\nZ X Z X\nK J K J\n")))
    assert (row.words, row.found) == (1, 1)


def test_clues_and_wide_cells_share_their_shapes():
    chance, prose = (
        random.Random(1),
        ["a", "the", "to", "small", "lives", "under", "name", "find", "it's"],
    )
    for number in range(300):
        clues = (" ".join(chance.sample(prose, chance.randint(2, 9))) for _ in WORDS)
        middle = " ".join(chance.choices(["X", "Y", "QU"], k=8))
        bank = "".join(f"- {word} - {clue}\n" for word, clue in zip(WORDS, clues, strict=True))
        write(f"in/{number}.txt", rows(" ", after=f" {middle} Z Z Z") + "\n" + bank)
    verdict_on.cache_clear()
    puzzles = list(fastsearch.load_puzzles("in"))
    assert [(each.grid.shape, each.words) for each in puzzles] == [((4, 17), WORDS)] * 300
    assert verdict_on.cache_info().currsize < 30


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_folder_of_letters_that_join(encoding):
    grid = [["कि", "क्षि", "ख"], ["e\u0301", "🇩🇪", "🇩🇪"], ["ख", "ख", "ก็"]]
    for number, separator in enumerate([" ", "", ","]):
        write(f"in/{number}.txt", (rows(separator, grid=grid) + "\nकिक्षि\n").encode(encoding))
    write("in/3.txt", "कि\x02\n".encode(encoding))
    grid[1][0] = "é"
    with pytest.warns(UserWarning, match=r"3\.txt:1: holds the control character"):
        puzzles = list(fastsearch.load_puzzles("in", on_error="skip"))
    assert [(each.grid.tolist(), each.words) for each in puzzles] == [(grid, ["किक्षि"])] * 3


def test_a_shape_keeps_the_word_after_an_abbreviation():
    path = write("p.txt", rows(" ") + "\nplum, pear, fig, owl, elk, yak, t. rex, hen, bay.\n")
    assert fastsearch.load_puzzle(path).words[-3:] == ["t. rex", "hen", "bay"]


@pytest.mark.kernels
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [7, 8, 9, 16, 17, 24, 25])
def test_lines_round_the_size_of_a_block(width, end):
    """The last row differs from those above it only in its last cell."""
    grid = [[chr(65 + (row * 7 + col) % 26) for col in range(width)] for row in range(4)]
    grid[-1][-1] = "."
    words = ["".join(grid[0][:4]), *(("ab" * 17)[:n] for n in range(14, 34))]
    lines = [*map(" ".join, grid), "", "Words:", *words]
    puzzle = fastsearch.load_puzzle(write("p.txt", end.join(lines).encode()))
    assert [[cell or "." for cell in row] for row in puzzle.grid.tolist()] == grid
    assert puzzle.words == words


def test_answer_keys_share_their_shapes():
    chance = random.Random(1)
    for number in range(200):
        places = (f"{word} E @ ({chance.randint(5, 15)}, 1)" for word in WORDS * 4)
        text = f"{rows(' ')}\nWords: {', '.join(WORDS)}\n\nAnswer Key: {', '.join(places)}\n"
        write(f"in/{number}.txt", text)
    verdict_on.cache_clear()
    assert len(list(fastsearch.load_puzzles("in"))) == 200
    assert verdict_on.cache_info().currsize < 60
