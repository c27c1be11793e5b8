import os
from pathlib import Path

import pytest

import fastsearch
import oracle
from support import ROOT, write


def contents(folder):
    return [path.read_bytes() for path in sorted(Path(folder).iterdir())]


def test_a_seed_decides_each_puzzle(run):
    for folder, count, seed in ("a", 12, 1), ("b", 20, 1), ("c", 12, 2):
        run("generate", folder, "--count", count, "--seed", seed)
    assert contents("a") == contents("b")[:12] and len({*contents("a"), *contents("c")}) == 24


def test_puzzles_pass_a_brute_force_check():
    block = ["tit", "ass", "ee"]
    paths = fastsearch.generate(
        "a", 15, size=(8, 12), seed=1, per_puzzle=9, directions="E,S,SW", block=block
    )
    for puzzle in map(fastsearch.load_puzzle, paths):
        assert (puzzle.grid.shape, len(puzzle.words)) == ((8, 12), 9)
        assert not oracle.faults(puzzle.grid.tolist(), puzzle.words, block, ("E", "S", "SW"))


@pytest.mark.parametrize(
    "words, size, letters",
    [
        (["кошка", "собака", "ёж"], 7, "КОШАСБЁЖ"),
        (["किताब", "पानी", "कमरा"], 5, ["कि", "ता", "ब", "पा", "नी", "क", "म", "रा"]),
        (["Fuß", "ice cream"], 8, "FUSICERAM"),
        (["ice cream"], 8, "ICERAM"),
        (["cat", "cats", "stop", "pots", "CAT"], 6, "CATSOP"),
        (["1234", "5678"], 4, "12345678"),
        (["abc", "def", "ghi"], 3, "ABCDEFGHI"),
        (["words", "plum"], "1x12", "WORDSPLUM"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_awkward_lists(words, size, letters):
    for puzzle in map(
        fastsearch.load_puzzle, fastsearch.generate("a", 5, words=words, size=size, seed=1)
    ):
        assert set(puzzle.grid.flat) <= set(letters) and set(puzzle.words) == set(words) - {"CAT"}
    assert not fastsearch.check("a")


@pytest.mark.parametrize(
    "words, options, says",
    [
        ("elephant cat", ["--size", 5], "'elephant' has 8 letters"),
        ("elephant cat", ["--size", "9x5", "--directions", "E"], "longest line 5"),
        ("cat dog", ["--per-puzzle", 3], "only 2"),
        ("abc def ghi jkl", ["--size", 3], "cannot fit in 3x3"),
        ("aa", ["--size", 4], "'duplicate'"),
        ("cat dog", ["--size", 20_000], "limit"),
    ],
)
def test_impossible_requests(words, options, says, run):
    assert (
        says
        in run("generate", "a/b", "--count", 9, "-w", write("w", words), *options, status=2).err
    )
    assert os.listdir() == ["w"]


def test_puzzles_are_clean_unless_allowed():
    fastsearch.generate("clean", 30, seed=1)
    fastsearch.generate("any", 30, seed=1, allow_rude=True)
    assert not fastsearch.check("clean", rude=True) and fastsearch.check("any", rude=True)


def test_a_rude_word_is_drawn_only_from_a_list_that_needs_it():
    birds = ["tit", "wren", "owl"]
    for count, expected in (2, {"wren", "owl"}), (None, set(birds)):
        fastsearch.generate(folder := str(count), 5, words=birds, per_puzzle=count, seed=1)
        assert {word for each in fastsearch.load_puzzles(folder) for word in each.words} == expected
        assert not fastsearch.check(folder, rude=True)


def test_words_that_wrap():
    fastsearch.generate("a", 10, size=(7, 9), seed=1, per_puzzle=6, max_length=6, wrap=True)
    for puzzle in fastsearch.load_puzzles("a"):
        assert not oracle.faults(puzzle.grid.tolist(), puzzle.words, wrap=True)
        assert max(map(len, puzzle.words)) <= 6
    assert fastsearch.check("a")


def test_no_file_is_overwritten(run):
    write("a/0002.txt", "mine")
    assert "never overwrites" in run("generate", "a", "--count", 3, status=2).err
    assert contents("a") == [b"mine"]


def test_the_samples_pass_check():
    assert not fastsearch.check(ROOT / "datasets" / "samples")


@pytest.mark.parametrize(
    "words, cells", [(["R&B 2 go!", "été"], "RBGOET"), (["1234", "987", "56a"], "123456789")]
)
def test_the_filler_is_like_the_words(words, cells):
    [path] = fastsearch.generate("out", 1, size=12, words=words, seed=1, ignore_accents=True)
    others = [cell for cell in fastsearch.load_puzzle(path).grid.ravel() if cell not in cells]
    assert sorted(others) == (["&", "2"] if "R" in cells else ["A"])
