"""A word list, its engine, and the scans of puzzles with them."""

import threading
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ..engines import Choice, Engine, new_engine
from ..model.arrays import I64
from ..model.patterns import Columns, Piece, Room
from ..model.puzzles import Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..words.lexicon import Lexicon, Ligature
from . import pieces

_MAX_ENGINES = 4


class Search:
    """Safe to share between threads. With `banks`, it serves only the puzzles that own them."""

    def __init__(
        self, words: Texts, rules: Rules, choice: Choice, banks: I64 | None = None
    ) -> None:
        self.words, self.choice = words, choice
        self.lexicon = Lexicon(words, rules, banks)
        lengths = np.flatnonzero(np.bincount(self.lexicon.patterns.length))
        self._longest = int(lengths.max(initial=0))
        # A cell can start a match of every length, so many lengths may make a small grid much work.
        self._weight = max(1, len(lengths) // 8)
        self._engines: dict[tuple[str, tuple[Ligature, ...]], Engine] = {}
        self._lock = threading.Lock()

    @classmethod
    def own(cls, group: Puzzles, rules: Rules, choice: Choice) -> "Search":
        """For each puzzle's own words."""
        return cls(group.banks.words, rules, choice, group.banks.bounds)

    def scans(self, group: Puzzles, room: Room = Columns.empty) -> list[Iterator[Columns]]:
        """Independent scans of a group, whose matches laid end to end are in order."""
        codes, ligatures = self.lexicon.codes(group)
        self.choice.count(len(group.grids.cells) * self._weight, len(self.lexicon.patterns.letters))
        return pieces.scans(self.engine(ligatures), Piece(group.grids, codes), self._longest, room)

    def batches(self, group: Puzzles) -> Iterator[Columns]:
        return chain.from_iterable(self.scans(group))

    def engine(self, ligatures: tuple[Ligature, ...] = ()) -> Engine:
        key = self.choice.name, ligatures
        with self._lock:
            if key not in self._engines:
                if len(self._engines) == _MAX_ENGINES:
                    self._engines.clear()
                self._engines[key] = new_engine(key[0], self.lexicon.patterns_with(ligatures))
            return self._engines[key]
