"""python -m fastsearch.classic.find_words

Reads N x N letters from input_puzzle.txt and words from valid_words.txt, in the current folder.
Prints the puzzle, the words that run E, S, SE or NE in it, and the solution.
"""

from collections.abc import Iterable
from math import isqrt

from ..draw.escapes import visible
from ..model.errors import InputError
from ..model.letters import composed, letters_of
from ..model.lists import entries_of
from ._shared import matches, read_text, run


class _NoSquare(InputError):
    """The fault is the puzzle's, and not that of the words."""


def find_words(input_puzzle: str, valid_words_list: str | Iterable[str]) -> None:
    """Print the puzzle, the words that are in it, and the solution."""
    if not isinstance(input_puzzle, str):
        raise InputError("the puzzle must be one string of N x N letters")
    letters = letters_of(composed("".join(input_puzzle.split())))
    side = isqrt(len(letters))
    if not side or side * side != len(letters):
        raise _NoSquare(
            f"the puzzle has {len(letters):,} letters, which is not a square; give N x N"
        )
    grid = [list(letters[at : at + side]) for at in range(0, len(letters), side)]
    words = entries_of(
        valid_words_list.split() if isinstance(valid_words_list, str) else valid_words_list
    )
    found = matches(grid, words, directions="E,S,SE,NE")
    present = {match.word for match in found}
    covered = {cell for match in found for cell in match.cells}
    print("Original puzzle:")
    for row in grid:
        _print_row(letter.lower() for letter in row)
    print("Valid words in the puzzle are:")
    print(visible(" ".join(word for word in dict.fromkeys(words) if word in present)))
    print("Solved puzzle:")
    for r, row in enumerate(grid):
        _print_row(letter.upper() if (r, c) in covered else " " for c, letter in enumerate(row))


def _print_row(cells: Iterable[str]) -> None:
    print(visible(f"| {' | '.join(cells)} |"))


def _main() -> None:
    puzzle, words = read_text("input_puzzle.txt"), read_text("valid_words.txt")
    try:
        find_words(puzzle, words)
    except InputError as error:
        raise error.at(
            "input_puzzle.txt" if isinstance(error, _NoSquare) else "valid_words.txt"
        ) from None


if __name__ == "__main__":
    run(_main, __doc__)
