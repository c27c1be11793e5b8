"""Marks someone's answers against the grids themselves."""

import numpy as np

from ...kernels.texts import gathered
from ...model.answers import UNREAD, Answers
from ...model.arrays import I64, bounds_of, owners, ranges
from ...model.directions import DIRECTIONS
from ...model.faults import Fault
from ...model.matches import Match, Matches
from ...model.puzzles import Puzzles
from ...model.rules import Rules
from ...model.texts import Texts
from ...search.search import Search
from ...words.spellings import first_equal, spellings_of

_ANY_DIRECTION = 8  # of a match of one cell


class Marking:
    """Of a group of puzzles with their own words."""

    def __init__(
        self, group: Puzzles, answers: Answers, rules: Rules, engine: str, origin: int
    ) -> None:
        self._group, self._answers, self._origin = group, answers, origin
        self.search = Search(group.banks, rules.in_all_places(), engine)
        self._found = Matches.join(self.search.batches(group)).named(None, self.search.words)
        self.matches = len(self._found)
        takers, claimed = answers.claims(group.names, group.ids)
        sizes = answers.bounds[claimed + 1] - answers.bounds[claimed]
        # For each answer to these puzzles, its row among all the answers, and its puzzle.
        self._rows, self._puzzles = ranges(answers.bounds[claimed], sizes), takers.repeat(sizes)
        self._listed, self._given = self._spellings(rules)

    def faults(self) -> list[list[Fault]]:
        """For each puzzle, its wrong answers in their order, and then the words with none."""
        faults: list[list[Fault]] = [[] for _ in range(len(self._group))]
        words, firsts = np.unique(self._found.word_index, return_index=True)
        places = dict(zip(self._listed[words].tolist(), firsts.tolist(), strict=True))
        for answer in np.flatnonzero(~self._are_right()).tolist():
            place = self._match(places.get(int(self._given[answer]), -1))
            faults[self._puzzles[answer]].append(self._wrong(answer, place))
        omitted = self._found.take(firsts[~np.isin(self._listed[words], self._given)])
        for index, match in zip(omitted.puzzle_index.tolist(), omitted, strict=True):
            faults[index].append(Fault("omitted", match.word, "no answer names this word", match))
        return faults

    def _spellings(self, rules: Rules) -> tuple[I64, I64]:
        """A number for each listed word and each answer, the same where they fold alike.

        An answer's is past those of all listed words if its puzzle does not list it.
        """
        banks = self._group.banks
        words = Texts.join([banks.words, gathered(self._answers.words, self._rows)])
        puzzles = np.concatenate([owners(banks.bounds), self._puzzles])
        order = np.argsort(puzzles, kind="stable")
        bounds = bounds_of(np.bincount(puzzles, minlength=len(self._group)))
        numbers = np.empty(len(words), np.int64)
        numbers[order] = order[
            first_equal(spellings_of(gathered(words, order), rules).spellings, bounds)
        ]
        return numbers[: len(banks.words)], numbers[len(banks.words) :]

    def _are_right(self) -> np.ndarray:
        answers, found, grids = self._answers, self._found, self._group.grids
        rows, cols = (each[self._rows] - self._origin for each in (answers.rows, answers.cols))
        height, width = grids.rows[self._puzzles], grids.cols[self._puzzles]
        directions = answers.directions[self._rows]
        are_inside = (
            (rows >= 0) & (rows < height) & (cols >= 0) & (cols < width) & (directions >= 0)
        )

        def places(spellings: I64, cells: I64, ways: I64 | int) -> np.ndarray:
            return (spellings * len(grids.cells) + cells) * (_ANY_DIRECTION + 1) + ways

        true = places(
            self._listed[found.word_index],
            found.row * grids.cols[found.puzzle_index] + found.col,
            np.where(found.length == 1, _ANY_DIRECTION, found.direction_index),
        )
        cells = np.where(are_inside, rows * width + cols, 0)
        given = (places(self._given, cells, ways) for ways in (directions, _ANY_DIRECTION))
        return are_inside & np.any([np.isin(each, true) for each in given], axis=0)

    def _match(self, index: int) -> Match | None:
        return next(iter(self._found.take([index]))) if index >= 0 else None

    def _wrong(self, answer: int, place: Match | None) -> Fault:
        answers, row = self._answers, self._rows[answer]
        numbers = [int(each[row]) for each in (answers.rows, answers.cols, answers.directions)]
        if UNREAD in numbers:
            says = "the answer lacks a whole number for its row or col, or a direction such as SE"
        else:
            says = f"the answer says ({numbers[0]}, {numbers[1]}) {DIRECTIONS[numbers[2]]}"
        if place:
            truth = f"; the word is at {place.row + self._origin, place.col + self._origin}"
            truth += f" {place.direction}"
        elif self._given[answer] < len(self._listed):
            truth = ", but the word is not in the grid"
        else:
            truth = ", but the word is not listed"
        return Fault("key", answers.words[row], says + truth, place)
