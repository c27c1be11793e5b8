import subprocess
import sys

import pytest

from fastsearch import InputError
from fastsearch.classic.find_words import find_words
from fastsearch.classic.simple_wordsearch import read_puzzle, read_words, search, simple_search
from support import GRID, rows, write

PRINTED = """\
Original puzzle:
| o | w | l |
| g | x | a |
| o | d | b |
Valid words in the puzzle are:
lab ox owl
Solved puzzle:
| O | W | L |
|   | X | A |
| O |   | B |
"""


def program(name, *arguments, stdin=""):
    command = [sys.executable, "-m", f"fastsearch.classic.{name}", *arguments]
    done = subprocess.run(command, input=stdin, text=True, capture_output=True)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("words", ["lab do ox\nowl lab", ["lab", "do", "ox", "owl"]])
def test_find_words(words, capsys):
    find_words("OWLgxaodb", words)
    assert capsys.readouterr().out == PRINTED
    with pytest.raises(InputError, match="not a square"):
        find_words("owlgx", words)


def test_find_words_as_a_program():
    assert program("find_words")[::2] == (
        2,
        "input_puzzle.txt: no such file or folder; check the path\n",
    )
    write("input_puzzle.txt", "owlgxaodb\n")
    write("valid_words.txt", "lab do\nox owl\n")
    assert program("find_words") == (0, PRINTED, "")


def test_word_search():
    write("my grid", rows(" ", grid=["owlwo", "xaxxx", "xxxxx", "dogxx"]))
    write("words", "owl\nox\ngod\nlax\nemu\n")
    expected = 0, "god\nowl\nowl\n", ""
    assert program("word_search", "words", "my grid") == expected
    assert program("word_search", stdin="words\nmy grid\n") == expected
    assert program("word_search", stdin=f"words {write('g', 'owl')}\n")[:2] == (0, "owl\n")
    assert program("word_search", "words", write("empty", "")) == (0, "", "")
    assert program("word_search")[0] == 2


def test_simple_wordsearch():
    puzzle = read_puzzle(write("grid", rows(" ", grid=[*GRID, "XXPLUM"])))
    assert puzzle[0] == list("PLUMXB")
    found = search(puzzle, read_words(write("words", "lim\nplum\npear\n")))
    assert found == {"lim": [3, 0], "plum": [0, 0]} and type(found["lim"][0]) is int
    assert simple_search(puzzle, []) == {}


@pytest.mark.parametrize("name", ["find_words", "word_search", "simple_wordsearch"])
def test_help(name):
    command = [sys.executable, "-m", f"fastsearch.classic.{name}", "--help"]
    assert name in subprocess.run(command, capture_output=True, text=True, check=True).stdout
