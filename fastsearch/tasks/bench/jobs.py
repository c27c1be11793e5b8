"""Puzzles and lists as a user's function gets them, and the answers that are right."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...model.errors import InputError
from ...model.puzzles import Banks, Puzzle, Puzzles
from ...model.rules import Rules
from ...model.texts import Texts
from ...search.search import Search
from ...search.tiles import groups
from ...words.dictionary import Dictionary
from ...words.folding import fold
from .racers import witness_of

HOLE = "."


@dataclass
class Job:
    """One call of a function."""

    name: str
    rows: list[str]
    words: list[str]
    right: Sequence[set[str]] = ()  # the answers that pass
    origins: Mapping[str, str] = field(default_factory=dict)  # of the words that we have added
    shown: Sequence[str] = ()  # the rows, if the user has no file to find them in

    @property
    def cells(self) -> int:
        return max(1, sum(map(len, self.rows)))

    @property
    def size(self) -> int:
        return self.cells * len(self.words)


def rows_of(puzzle: Puzzle, rules: Rules) -> list[str]:
    rows = puzzle.grid.tolist()
    letters = {cell: fold(cell, rules) or HOLE for cell in set().union(*rows)}
    if wide := [
        cell for cell, letter in letters.items() if len(letter) > 1 or (rules.qu and letter in "qQ")
    ]:
        raise InputError(
            f"the cell {min(wide)!r} stands for several characters, so the rows cannot be "
            "given to your function as strings; race on other puzzles, or leave out --against",
            puzzle.name,
        )
    return ["".join(map(letters.__getitem__, row)) for row in rows]


def sought(words: Sequence[str], rules: Rules) -> list[str]:
    """The words that the engines look for, spelt as they would be in the rows."""
    texts = Texts.of(words)
    texts = texts.take(np.flatnonzero(Dictionary(Banks.shared(texts), rules).sought))
    return list(dict.fromkeys(fold(texts.lines(), rules).split("\n")[:-1]))


class Referee:
    """Knows what is in a puzzle, of one list or, with None, of the puzzle's own words."""

    def __init__(self, words: Sequence[str] | None, rules: Rules) -> None:
        # A word that lies only inside longer ones is found, but --longest gives it no match.
        self._rules = list(dict.fromkeys([rules._replace(longest=False), rules]))
        self._shared = {
            each: Search(Banks.shared(Texts.of(words)), each, witness_of(each))
            for each in self._rules
            if words is not None
        }

    def answers(self, puzzles: Puzzles) -> Iterator[list[set[str]]]:
        """For each puzzle, the answers that pass."""
        readings = (self.found(puzzles, rules) for rules in self._rules)
        return (list(map(set, found)) for found in zip(*readings, strict=True))

    def found(self, puzzles: Puzzles, rules: Rules) -> Iterator[dict[str, set[int]]]:
        """For each puzzle, the directions of each word in it."""
        for group in groups(puzzles):
            search = self._shared.get(rules) or Search(group.banks, rules, witness_of(rules))
            found: list[dict[str, set[int]]] = [{} for _ in range(len(group))]
            for batch in search.batches(group):
                fields = batch.puzzle_index, batch.word_index, batch.direction_index
                for number, word, way in set(zip(*(f.tolist() for f in fields), strict=True)):
                    found[number].setdefault(fold(search.words[word], rules), set()).add(way)
            yield from found
