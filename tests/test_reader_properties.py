"""Random puzzles in every layout, and random damage. HYPOTHESIS_PROFILE=fuzz runs many more."""

import gzip
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import fastsearch
import test_files
import test_layouts
from fastsearch.inputs import ReadOptions
from fastsearch.model.errors import InputError
from fastsearch.model.log import Log
from fastsearch.model.puzzles import Puzzles
from fastsearch.read.clean import read_clean
from fastsearch.read.contents import Contents
from fastsearch.read.formats import read_puzzles
from support import rows, write
from test_matches import grids

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def numbered(grid):
    header = "   " + " ".join(f"{n:>2}" for n in range(1, len(grid[0]) + 1))
    return header + "\n" + "".join(f"{n:>2}  {'  '.join(row)}\n" for n, row in enumerate(grid, 1))


def ruled(grid):
    rule = "+---" * len(grid[0]) + "+\n"
    return rule + rows(" | ", "| ", " |", "\n" + rule, grid)


GRID_WRITERS = [
    *(lambda grid, by=by: rows(by, grid=grid) for by in ("", " ", "  ", "\t", ",", "; ", "|")),
    lambda grid: rows('","', '"', '"', grid=grid),
    lambda grid: rows(" ", "   ", end="\n\n", grid=grid),
    lambda grid: f"{len(grid)}x{len(grid[0])}\n" + rows(grid=grid),
    lambda grid: f"{len(grid)} {len(grid[0])}\n" + rows(" ", grid=grid),
    lambda grid: f"{len(grid)}\n{len(grid[0])}\n" + rows(end="", grid=grid) + "\n",
    numbered,
    ruled,
]
WORD_WRITERS = [
    lambda words: "\n" + "\n".join(words),
    lambda words: "Words: " + ", ".join(words),
    lambda words: "\nWord Bank:\n" + "".join(f"- {word}\n" for word in words),
    lambda words: "\n" + "".join(f"{n}. {word}\n" for n, word in enumerate(words, 1)),
    lambda words: "\nFind these words:\n" + " ".join(words),
]
alphabets = st.sampled_from(["ABCXYZ", "abc.", "ЖДЯ", "猫犬鳥", ["कि", "ता", "ब"], "ÄßÑ"])


@st.composite
def puzzles(draw):
    letters = draw(alphabets)
    height, width = draw(st.integers(2, 12)), draw(st.integers(2, 12))
    row = st.lists(st.sampled_from(letters), min_size=width, max_size=width)
    word = st.lists(st.sampled_from(letters[:3]), min_size=2, max_size=9).map("".join)
    return draw(st.lists(row, min_size=height, max_size=height)), draw(st.lists(word, max_size=6))


@given(
    puzzles(),
    st.sampled_from(["", "Fruit of the week\n\n", "\n\nPuzzle 12: fruit\n"]),
    st.sampled_from(GRID_WRITERS),
    st.sampled_from(WORD_WRITERS),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([bytes, gzip.compress]),
)
def test_every_layout_reads_back(puzzle, title, grid_writer, word_writer, end, encoding, pack):
    grid, words = puzzle
    text = title + grid_writer(grid) + (word_writer(words) if words else "")
    read = fastsearch.load_puzzle(write("p.txt", pack(text.replace("\n", end).encode(encoding))))
    assert read.grid.tolist() == [[cell.strip(".") for cell in row] for row in grid]
    assert read.words == words


@given(puzzles(), st.sampled_from(["p.json", "p.npy", "p.xlsx"]))
def test_every_structure_reads_back(puzzle, name):
    grid, words = puzzle
    content = {
        "p.json": lambda: json.dumps({"grid": list(map("".join, grid)), "words": words}),
        "p.npy": lambda: test_files.npy(np.array(grid)),
        "p.xlsx": lambda: test_files.xlsx(A=[*grid, [], words]),
    }[name]()
    read = fastsearch.load_puzzle(write(name, content))
    assert read.grid.tolist() == [[cell.strip(".") for cell in row] for row in grid]
    assert read.words == ([] if name == "p.npy" else words)


@settings(max_examples=4 * settings().max_examples)
@given(grids("AB0123"), st.sampled_from(["", " ", ",", "|"]))
@example([list("12"), list("A3")], " ")
@example([list("ABC"), list("123")], " ")
@example([list("ABC"), list("1AB")], ",")
def test_digits_are_never_taken_for_numbers_in_silence(grid, by):
    assume(len(grid) > 1 < len(grid[0]) and not "".join(map("".join, grid[1:])).isalpha())
    log = Log()
    with suppress(InputError):
        [puzzle] = Puzzles.of(
            list(read_puzzles(rows(by, grid=grid).encode(), "p", ReadOptions(), log))
        )
        assert puzzle.grid.tolist() == grid or log.notes


SCRAPS = [
    *(bytes([byte]) for byte in b"\n\r \t,;|\"Aa01x.#-:/[]{}\0\xff\xd0\xe0"),
    b"\n\n", b"\r\n", b"WORDS", b"Words:", b"Solution", b"1\n", b"2 2\n", b"---\n", b"A B\n",
    "é".encode(), "\u0301".encode(), "\ufeff".encode(), "\u3000".encode(), "²".encode(),
]  # fmt: skip


@st.composite
def damaged(draw, originals):
    data = draw(originals)
    data = data.encode() if isinstance(data, str) else data
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(data)))
        stop = start + draw(st.sampled_from([0, 0, 1, 1, 2, 7, 1 << 20]))
        data = (
            data[:start]
            + draw(st.sampled_from([b"", *SCRAPS]) | st.binary(max_size=2))
            + data[stop:]
        )
    return data


clean_texts = st.builds(
    lambda puzzle, by, end: (rows(by, grid=puzzle[0]) + "\n" + "\n".join(puzzle[1])).replace(
        "\n", end
    ),
    puzzles(),
    st.sampled_from(["", " ", ",", "\t", ";"]),
    st.sampled_from(["\n", "\r\n", " \n"]),
)


@given(st.lists(damaged(clean_texts), min_size=1, max_size=4))
@example(
    [b"AB\nCD\n\nWORDS\nCAT", b"A B\nC D\n\nCAT\n\nDOG", b"\xef\xbb\xbfAB\r\nCD", b"", b"\xe0"]
)
def test_the_fast_reader_agrees_with_the_general_one(files):
    fast = read_clean(Contents.of(["p"] * len(files), files))
    for data, puzzle in zip(files, fast, strict=True):
        if puzzle.grid.size:
            [general] = Puzzles.of(list(read_puzzles(data, "p", ReadOptions(), log := Log())))
            assert (puzzle.grid.tolist(), puzzle.words) == (general.grid.tolist(), general.words)
            assert not log.notes


@pytest.mark.parametrize("by", ["", " ", ",", "\t", ";"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_fast_reader_takes_clean_files(by, end):
    text = (rows(by, grid=["КОТ", "dog"]) + "\nкот\nox").replace("\n", end)
    [puzzle] = read_clean(Contents.of(["p"], [text.encode()]))
    assert (puzzle.grid.tolist(), puzzle.words) == ([list("КОТ"), list("dog")], ["кот", "ox"])


TEXTS = [*test_layouts.GRIDS.values(), *test_layouts.PUZZLES.values()]
TEXTS += [
    case[0] for cases in (test_layouts.SHAPES, test_layouts.GUESSES) for case in cases.values()
]
OTHERS = [*test_files.PUZZLES.values(), test_files.npy(np.array([test_files.LETTERS] * 2))]


@given(damaged(st.sampled_from(TEXTS) | st.sampled_from(OTHERS)), st.sampled_from(["auto", "grid"]))
@example(b",;", "auto")
@example(b"1  2 3\nA ---\n,", "auto")
def test_a_damaged_puzzle_gives_a_result_or_an_input_error(data, layout):
    try:
        for puzzle in fastsearch.load_puzzles(write("p.txt", data), layout=layout):
            assert puzzle.grid.ndim == 2 and str(fastsearch.solve(puzzle, [*puzzle.words, "a"]))
    except InputError as error:
        assert error.path == "p.txt" and error.cause


@given(damaged(st.sampled_from(list(test_files.LISTS.values()))))
def test_a_damaged_list_gives_words_or_an_input_error(data):
    try:
        assert fastsearch.load_words(write("w.csv", data))
    except InputError as error:
        assert error.path == "w.csv" and error.cause
