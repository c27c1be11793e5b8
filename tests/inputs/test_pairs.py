"""Grids whose words are in a second file."""

import warnings
from pathlib import Path

import pytest
from files import RECORD, read, tarred, zipped

import fastsearch
from fastsearch.inputs import chunks
from fastsearch.read.text import contents
from support import PUZZLE, WORDS, posix, rows, write

pytestmark = [pytest.mark.kernels, posix]
# The second could pass for a grid, and the third is no plain list.
LISTS = {9: "plum\nkiwi\n", 10: "FIG\r\nBAY\r\n", 11: "Fruit:\n1. pear\n2. star fruit\n"}
BANKS = [["plum", "kiwi"], ["FIG", "BAY"], ["pear", "star fruit"]]
SAID = {
    ("puzzle{}.txt", "words{}.txt"): "'puzzle*.txt' 'words*.txt'",
    ("game{}.txt", "game{}_words.txt"): "'*.txt' '*_words.txt'",
    ("Grids/p{}.txt", "Word_Lists/p{}.txt"): "'Grids/*.txt' 'Word_Lists/*.txt'",
    ("p{}.txt", "words/p{}.txt"): "'*.txt' 'words/*.txt'",
    ("grids/a/grid-{}.csv", "words/a/words{}.txt"): "'grids/*/grid-*.csv' 'words/*/words*.txt'",
    ("{}/board.txt", "{}/wordlist.txt"): "'board.txt' 'wordlist.txt'",
    ("wordsearch{}.txt", "wordsearch{}Words.txt"): "'*.txt' '*Words.txt'",
}
TOLD = {
    ("P{}.txt", "W{}.txt"): ("P*.txt", "W*.txt"),
    ("a/b/{} - 100%", "a/b/{} - [list]"): ("* - 100%", "* - [list]"),
    ("grille/{}.txt", "mot/{}.txt"): ("grille/*", "mot/*"),
    ("board_m{}.txt", "m{}.txt"): ("board_*.txt", "*.txt"),
    ("g/x/{}.txt", "w/x/{}.txt"): ("g/**", "w/**"),
    ("{}/in.txt", "{}/valid.txt"): ("in.txt", "valid.txt"),
}


def members(grids, lists):
    return {grids.format(n): rows() for n in LISTS} | {lists.format(n): LISTS[n] for n in LISTS}


def write_pairs(grids, lists):
    for name, text in members(grids, lists).items():
        write("in/" + name, text)
    return ["in/" + grids.format(n) for n in LISTS]


def banks(*paths, **options):
    return [each[2] if len(each) > 2 else each[1] for each in read(*paths, **options)]


@pytest.mark.parametrize("names", SAID)
def test_names_that_say_so(names, run):
    grids = write_pairs(*names)
    assert banks("in") == banks(*grids) == BANKS
    assert (
        banks(*map(str, sorted(Path("in").rglob("*.*"), key=lambda p: (len(str(p)), p)))) == BANKS
    )
    assert banks(write("a.zip", zipped(members(*names)))) == BANKS
    assert f"--pair {SAID[names]}" in run("solve", "in").err
    assert banks("in", pair=tuple(SAID[names][1:-1].split("' '"))) == BANKS


@pytest.mark.parametrize("names", TOLD)
def test_patterns(names, monkeypatch):
    grids, pair = write_pairs(*names), TOLD[names]
    write("in/notes.md", "")
    assert banks("in", pair=pair) == banks(*grids, pair=pair) == BANKS
    assert banks(write("a.tgz", tarred(members(*names), "gz")), pair=pair) == BANKS
    monkeypatch.setattr(contents, "MOST_BYTES", 30)
    monkeypatch.setattr(chunks, "CHUNK_FILES", 2)
    assert banks("in", pair=pair) == BANKS


def test_what_lacks_its_partner(run):
    write_pairs("P{}.txt", "W{}.txt")
    write("in/P9b.txt", rows())
    write("in/W12.txt", "ELK\nYAK\n")
    write("in/W10.txt", "\n")
    found = read("in", pair=("P*.txt", "W*.txt"))
    assert [each[0] for each in found] == ["in/P9.txt", "in/P9b.txt", "in/P10.txt", "in/P11.txt"]
    assert (
        "in/W9b.txt is missing" in found[1][1]
        and "in/W10.txt: the word list is empty" in found[2][1]
    )
    said = run("solve", "in", "--pair", "P*.txt", "W*.txt", status=2).err
    assert "note: in/W12.txt: this word list has no grid" in said
    assert "--pair" in run("solve", "in/W11.txt", status=2).err
    assert "names no grid" in run("solve", "in", "--pair", "a/*", "b/*", status=2).err
    assert "as many *" in run("solve", "in", "--pair", "P.txt", "W*.txt", status=2).err


def test_a_guess_passes_over_a_list_with_no_grid(run):
    write_pairs("puzzle{}.txt", "words{}.txt")
    write("in/words12.txt", "ELK\nYAK\n")
    assert banks("in") == BANKS and "in/words12.txt" in run("solve", "in").err


def test_only_a_guess_yields_to_a_puzzles_own_words():
    write("in/puzzle.txt", PUZZLE)
    write("in/puzzles.jsonl", f'{RECORD}\n{{"grid": ["CAT"]}}\n')
    write("in/words.txt", "kiwi\n")
    assert banks("in") == [WORDS, WORDS, ["kiwi"]]
    assert banks("in", pair=("puzzle*", "words.txt")) == [["kiwi"]] * 3


def test_a_guess_never_costs_a_puzzle():
    paths = [write(f"in/{name}.txt", PUZZLE) for name in ("pets", "pets_words", "zoo")]
    assert [each[0] for each in read("in")] == [each[0] for each in read(*paths)] == paths


@pytest.mark.parametrize(
    "other", ["words.py", "crosswords.txt", "word_grid.txt", "word_search.txt", "words2.txt"]
)
def test_names_that_do_not_say_so(other):
    write(other, "kiwi\n")
    write("cross.txt", rows())
    assert banks(write("grid.txt", rows()), "cross.txt") == [[], []]


def test_a_guess_never_takes_the_runs_own_files(run, table):
    write("grid.txt", rows())
    for _ in range(2):
        run("solve", "grid.txt", "-f", "words", "-o", "words.txt")
        assert "plum" in Path("words.txt").read_text()
    run("sweep", "grid.txt", "--word", "fig", "-f", "csv", "-o", "words.txt")
    assert banks("grid.txt") == [[]]
    write("words.txt", "")
    with warnings.catch_warnings(action="error"):
        assert fastsearch.summarize("grid.txt", ["fig"])[0].found == 1


def test_a_paired_list_is_never_overwritten(run):
    write_pairs("P{}.txt", "W{}.txt")
    for path in "in", "in/P9.txt":
        job = "solve", path, "--pair", "P*.txt", "W*.txt", "-o", "in/W9.txt"
        assert "overwritten" in run(*job, status=2).err


def test_one_list_for_each_folder():
    for name in "a/1.txt", "a/2.txt", "b/1.txt":
        write("in/" + name, rows())
    write("in/a/list.csv", "word\nfig\n")
    write("in/b/list.csv", "word\nbay\n")
    assert banks("in", pair=("*.txt", "list.csv")) == [["fig"], ["fig"], ["bay"]]
