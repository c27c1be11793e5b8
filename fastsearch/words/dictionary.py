"""A word list made ready for matching: folded, coded and cleared of repeats."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from ..kernels.texts import gathered
from ..kernels.words.spellings import SPACED
from ..model.arrays import I64, U32, distinct
from ..model.letters import letters_of
from ..model.patterns import Ligatures, Patterns
from ..model.puzzles import HOLES, Banks, Puzzles, letter_at
from ..model.rules import Rules
from .folding import fold_letters
from .palindromes import direction_masks, find_palindromes
from .repeats import Repeats, repeats_in
from .spellings import Coded, first_equal, spellings_of


class Dictionary:
    """One list for all puzzles, or a bank for each. Its arrays have an element for each entry."""

    def __init__(self, banks: Banks, rules: Rules, distinct_spellings: Coded | None = None) -> None:
        """`distinct_spellings` are those of the words, if they are at hand and no two are alike."""
        self.rules = rules
        spellings, self._alphabet = distinct_spellings or spellings_of(banks.words, rules)
        entries = np.arange(len(banks.words), dtype=np.int32)
        repeats = Repeats(entries, entries)
        if not distinct_spellings:
            repeats = repeats_in(banks, first_equal(spellings, banks.bounds), rules)
        self.first, self.lengths, self._traits = repeats.first, spellings.length, spellings.traits
        # Matches name a word by its first entry, and `words` has the word's spelling there.
        self.spelled = None if np.array_equal(repeats.spelled, entries) else repeats.spelled
        self.words = banks.words if self.spelled is None else gathered(banks.words, self.spelled)
        self.banks = banks._replace(words=self.words)
        self.sought = self.first == entries
        self.sought &= (self.lengths >= rules.lengths.start) & (self.lengths < rules.lengths.stop)

        chosen = slice(None) if self.sought.all() else self.sought
        word, start, length = entries[chosen], spellings.start[chosen], spellings.length[chosen]
        palindromes = find_palindromes(spellings.letters, start, length)
        self.palindromes = word[palindromes]
        # One bank is as good as a shared list, whose automaton is built only once.
        bounds = banks.bounds if len(banks.bounds) > 2 else banks.bounds[:0]
        self.patterns = Patterns(
            spellings.letters,
            start,
            length,
            word,
            direction_masks(length, palindromes, rules),
            word.searchsorted(bounds.astype(np.int32)).astype(np.int64),
            width=len(self._alphabet) + 1,
        )
        self.longest = int(length.max(initial=0))
        self._ascii = np.array(
            [self._alphabet.get(spelling, 0) for spelling in _ascii(rules)], np.uint32
        )

    def codes(self, puzzles: Puzzles) -> tuple[U32, Ligatures]:
        """A table from the puzzles' points to codes, and the ligatures, whose code there is 0."""
        is_ascii = puzzles.grids.cells.max(initial=0) < 128
        if is_ascii and not self.rules.qu:
            return self._ascii, {}
        points = list(range(128)) if is_ascii else distinct(puzzles.grids.cells)
        table, ligatures = np.zeros(points[-1] + 1, np.uint32), {}
        for point in points:
            letters = _folded(letter_at(point, puzzles.clusters), self.rules)
            codes = [self._alphabet.get(letter, 0) for letter in letters]
            if len(codes) == 1:
                table[point] = codes[0]
            elif codes and all(codes):
                ligatures[point] = codes
        return table, ligatures

    @cached_property
    def letters(self) -> list[str]:
        """The folded letter of each code."""
        return ["", *self._alphabet]

    @cached_property
    def phrases(self) -> I64:
        """The entries that are sought and hold a space."""
        return np.flatnonzero((self._traits & SPACED != 0) & self.sought)


@lru_cache(maxsize=1 << 14)  # Each group of puzzles with banks has a Dictionary of its own.
def _folded(cell: str, rules: Rules) -> Sequence[str]:
    if rules.qu and cell in ("q", "Q"):
        cell += "u" if cell == "q" else "U"
    return "" if not cell or cell in HOLES else letters_of(fold_letters(cell, rules))


@lru_cache(maxsize=16)
def _ascii(rules: Rules) -> list[str]:
    return ["" if chr(point) in HOLES else fold_letters(chr(point), rules) for point in range(128)]
