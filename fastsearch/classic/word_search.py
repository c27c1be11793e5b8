"""python -m fastsearch.classic.word_search [WORDS GRID]

Prints, once for each match and in alphabetical order, the words of 3 letters or more that run
E, W, S, N or SE. Without arguments, the two file names are read from standard input.
"""

import os
import sys
from itertools import islice

from ..draw.escapes import visible
from ..model.errors import InputError
from ..read.load import load_puzzle, load_words
from ._shared import matches, run


def _names_from_input() -> list[str]:
    """One on each line, so that they may hold spaces, or both on one."""
    lines = filter(None, map(str.strip, sys.stdin or ()))
    first = next(lines, "")
    if len(first.split()) == 2 and not os.path.exists(first):
        return first.split()
    return [first, *islice(lines, 1)]


def _main() -> None:
    names = sys.argv[1:] or _names_from_input()
    if len(names) != 2:
        raise InputError("two file names are needed: the word list, and then the grid")
    words, puzzle = load_words(names[0], split_words=True), load_puzzle(names[1])
    found = [match.word for match in matches(puzzle, words, directions="E,W,S,N,SE", min_length=3)]
    for word in sorted(found, key=lambda word: (word.casefold(), word)):
        print(visible(word))


if __name__ == "__main__":
    run(_main, __doc__)
