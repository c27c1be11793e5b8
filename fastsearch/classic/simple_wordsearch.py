"""Three functions that find words running left to right. This module is no program; import it:

from fastsearch.classic.simple_wordsearch import read_puzzle, read_words, search
search(read_puzzle("puzzle.txt"), read_words("words.txt"))
"""

from collections.abc import Iterable, Sequence

from ..inputs import Path
from ..model.lists import entries_of
from ..read.load import load_puzzle, load_words
from ._shared import matches

__all__ = ["read_puzzle", "read_words", "search", "simple_search"]


def read_words(filename: Path) -> list[str]:
    """The words of a file."""
    return load_words(filename)


def read_puzzle(filename: Path) -> list[list[str]]:
    """The grid of a file, as rows of letters."""
    return load_puzzle(filename).grid.tolist()


def search(puzzle: Sequence[Sequence[str]], words_to_search: Iterable[str]) -> dict[str, list[int]]:
    """The `[row, col]` of the first match of each word that is found, in list order."""
    words = entries_of(words_to_search)
    first = {m.word: [m.row, m.col] for m in reversed(matches(puzzle, words, directions="E"))}
    return {word: first[word] for word in words if word in first}


simple_search = search

if __name__ == "__main__":
    print(__doc__, end="")
