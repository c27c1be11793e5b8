"""Words, rules and an engine, put together to scan puzzles."""

import threading
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ..model.matches import Matches
from ..model.patterns import Tile
from ..model.puzzles import Banks, Puzzles
from ..model.rules import Rules
from ..words.dictionary import Dictionary
from ..words.ligatures import Ligature
from . import tiles
from .engines import Allocate, Engine, EngineChoice, new_engine

_MAX_ENGINES = 4


class Search:
    """Safe to share between threads. It is prepared when first used, and pickled as its words.

    Unless the banks are one shared list, it serves only the puzzles that own them.
    """

    def __init__(self, banks: Banks, rules: Rules, choice: EngineChoice) -> None:
        self.banks, self.words, self.rules, self.choice = banks, banks.words, rules, choice
        self._dictionary: Dictionary | None = None
        self._engines: dict[tuple[str, tuple[Ligature, ...]], Engine] = {}
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Search, (self.banks, self.rules, self.choice)

    @property
    def dictionary(self) -> Dictionary:
        with self._lock:
            if self._dictionary is None:
                self.choice.foresee(letters=len(self.words.data))
                self._dictionary = Dictionary(self.banks, self.rules)
                # A cell can start a match of each length, so many lengths make a grid more work.
                lengths = np.count_nonzero(np.bincount(self._dictionary.patterns.length))
                self._weight = max(1, int(lengths) // 8)
            return self._dictionary

    def prepare(self) -> None:
        """Do now what the first scan would have to, as far as its engine is known."""
        if not len(self.dictionary.patterns.banks) and self.choice.name == "numba":
            self.engine()

    def engine(self, ligatures: tuple[Ligature, ...] = ()) -> Engine:
        with self._lock:
            dictionary = self.dictionary
            if (key := (self.choice.name, ligatures)) not in self._engines:
                alike = [item for item in self._engines.items() if item[0][0] == key[0]]
                self._engines = dict(alike[1 - _MAX_ENGINES :])
                self._engines[key] = new_engine(key[0], dictionary.patterns_with(ligatures))
            return self._engines[key]

    def bands(self, group: Puzzles, allocate: Allocate = Matches.empty) -> list[Iterator[Matches]]:
        """Independent scans of a group, whose matches laid end to end are in order."""
        dictionary, grids, rules = self.dictionary, group.grids, self.rules
        codes, ligatures = dictionary.codes(group)
        self.choice.count(len(grids.cells) * self._weight, len(self.words.data))
        if rules.wrap or rules.longest or len(grids.cells) > tiles.TILE_CELLS:
            allocate = Matches.empty  # Batches may be held back, so each needs room of its own.

        def scan(tile: Tile) -> Iterator[Matches]:
            self.choice.foresee(len(grids.cells))  # The kernels may arrive within a large grid.
            yield from self.engine(ligatures).scan(tile, allocate)

        whole = Tile(grids, codes)
        bands = tiles.bands(scan, whole, dictionary.longest, rules.wrap)
        if rules.wrap:
            from .wrapping import wrapped

            wrap = partial(wrapped, whole=whole, dictionary=dictionary, ligatures=ligatures)
            bands = [filter(len, map(wrap, band)) for band in bands]
        if rules.longest:
            from .inside import outermost

            return [outermost(chain(*bands), grids, dictionary.longest)]
        return bands

    def batches(self, group: Puzzles) -> Iterator[Matches]:
        """The matches of a group, in order. No batch is empty."""
        return chain.from_iterable(self.bands(group))
