"""A word list made ready for matching: folded, coded and cleared of repeats."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..model.arrays import I64, U32, distinct, owners_of
from ..model.errors import MAX_LETTERS, too_long
from ..model.letters import letters_of
from ..model.patterns import Patterns
from ..model.puzzles import HOLES, Banks, Clusters, Puzzles, letter_at
from ..model.rules import Rules
from ..model.texts import Texts
from .folding import fold, keys_of
from .ligatures import Ligature, with_ligatures
from .palindromes import direction_masks, find_palindromes
from .repeats import first_entries, first_equal

_SAMPLE = 1000


class Dictionary:
    """One list for all puzzles, or a bank for each. Its arrays have an element for each entry."""

    def __init__(self, banks: Banks, rules: Rules) -> None:
        self.words, self.banks, self.rules = banks.words, banks, rules
        keys = keys_of(self.words, rules)
        is_ascii = bool(keys.data.max(initial=0) < 128)
        letters, self._codes = _encode(keys, is_ascii)
        self._cells: dict[str, Ligature] = {}
        self._ascii = np.array([self._codes.get(key, 0) for key in _ascii_keys(rules)], np.uint32)

        stops = keys.bounds[1:] if is_ascii else np.flatnonzero(letters == 0) + 1
        self.lengths = np.diff(stops, prepend=0) - 1  # in letters
        if self.lengths.max(initial=0) > MAX_LETTERS:
            raise too_long(self.words[int(self.lengths.argmax())])
        self.first = first_entries(self.words, first_equal(keys, banks.bounds), rules)
        self.sought = self.first == np.arange(len(keys), dtype=np.int32)
        self.sought &= (self.lengths >= rules.lengths.start) & (self.lengths < rules.lengths.stop)

        word = np.flatnonzero(self.sought)
        chosen = slice(None) if len(word) == len(keys) else word
        length = self.lengths[chosen]
        start = stops[chosen] - length - 1
        palindromes = find_palindromes(letters, start, length)
        self.palindromes = word[palindromes]
        # One bank is as good as a shared list, whose automaton is built only once.
        bounds = banks.bounds if len(banks.bounds) > 2 else ()
        self.patterns = Patterns(
            letters,
            start,
            length.astype(np.int16),
            word.astype(np.int32),
            direction_masks(length, palindromes, rules),
            np.searchsorted(word, bounds).astype(np.int64),
            width=len(self._codes) + 1,
        )
        self.longest = int(length.max(initial=0))

    def codes(self, puzzles: Puzzles) -> tuple[U32, tuple[Ligature, ...]]:
        """A table from the puzzles' points to codes, and the ligatures among their cells."""
        cells = puzzles.grids.cells
        if cells.max(initial=0) < 128:
            return self._ascii, ()
        return self._table(distinct(cells), tuple(puzzles.clusters))

    @cached_property
    def letters(self) -> list[str]:
        """The folded letter of each code."""
        return ["", *self._codes]

    @cached_property
    def phrases(self) -> I64:
        """The entries that are sought and hold a space."""
        spaces = np.flatnonzero(self.words.data == ord(" "))
        spaced = np.zeros(len(self.words), bool)
        spaced[owners_of(self.words.bounds, spaces)] = True
        return np.flatnonzero(spaced & self.sought)

    def patterns_with(self, ligatures: tuple[Ligature, ...]) -> Patterns:
        """The patterns for grids that hold these ligatures."""
        if not ligatures:
            return self.patterns
        return with_ligatures(self.patterns, ligatures, self.words, self.rules)

    def _table(
        self, points: list[int], clusters: tuple[str, ...]
    ) -> tuple[U32, tuple[Ligature, ...]]:
        cells = [self._cell(letter_at(point, clusters)) for point in points]
        ligatures = tuple(sorted({cell for cell in cells if len(cell) > 1}))
        numbers = {cell: len(self._codes) + 1 + i for i, cell in enumerate(ligatures)}
        table = np.zeros(points[-1] + 1, np.uint32)
        table[points] = [numbers.get(cell, cell[0]) for cell in cells]
        return table, ligatures

    def _cell(self, letter: str) -> Ligature:
        """The codes that a cell stands for: nearly always one, and 0 if no word holds it."""
        if letter not in self._cells:
            codes = tuple([self._codes.get(each, 0) for each in _folded(letter, self.rules)])
            self._cells[letter] = codes if codes and all(codes) else (0,)
        return self._cells[letter]


@lru_cache(maxsize=1 << 14)  # Each group of puzzles with banks has a Dictionary of its own.
def _folded(cell: str, rules: Rules) -> Sequence[str]:
    return "" if not cell or cell in HOLES else letters_of(fold(cell, rules))


@lru_cache(maxsize=16)
def _ascii_keys(rules: Rules) -> list[str]:
    return ["".join(_folded(chr(point), rules)) if point else "" for point in range(128)]


def _encode(keys: Texts, is_ascii: bool) -> tuple[U32, dict[str, int]]:
    """Number the letters of the keys from 1, and their line feeds 0.

    Common letters come first, so that most of a state's lookups fall in one line of the cache.
    """
    clusters = Clusters()
    points: Any
    points = keys.data if is_ascii else clusters.points(letters_of(keys.lines()))
    counts = Counter(points[:: len(points) // _SAMPLE + 1].tolist())
    # Bytes have quicker ways to find and to number the letters.
    data = points.tobytes() if is_ascii else b""
    seen = {*counts, *data.translate(None, bytes(counts))} if is_ascii else set(distinct(points))
    present = sorted(seen - {ord("\n")}, key=lambda point: (-counts[point], point))
    codes = np.zeros(max([255, *present]) + 1, np.uint32)
    codes[present] = np.arange(1, len(present) + 1)
    if is_ascii:
        coded = data.translate(bytes(codes.tolist()))
        letters = np.frombuffer(coded, np.uint8).astype(np.uint32)
    else:
        letters = codes[points]
    return letters, {letter_at(p, clusters.letters): code for code, p in enumerate(present, 1)}
