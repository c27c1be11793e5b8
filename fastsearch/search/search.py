"""Words, rules and an engine, put together to scan puzzles."""

import threading
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from ..model.matches import Matches
from ..model.patterns import Tile
from ..model.puzzles import Banks, Puzzles
from ..model.rules import Rules
from ..words.dictionary import Dictionary
from ..words.ligatures import Ligature
from . import tiles
from .engines import Allocate, Engine, new_engine

_MAX_ENGINES = 4


class Search:
    """Safe to share between threads. It is prepared when first used, and pickled as its words.

    Unless the banks are one shared list, it serves only the puzzles that own them.
    """

    def __init__(self, banks: Banks, rules: Rules, engine_name: str) -> None:
        self.banks, self.words, self.rules = banks, banks.words, rules
        self.engine_name = engine_name
        self._dictionary: Dictionary | None = None
        self._engines: dict[tuple[Ligature, ...], Engine] = {}
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Search, (self.banks, self.rules, self.engine_name)

    @property
    def dictionary(self) -> Dictionary:
        return self.make_dictionary()

    def make_dictionary(self) -> Dictionary:
        """Unless it is made already."""
        with self._lock:
            if self._dictionary is None:
                self._dictionary = Dictionary(self.banks, self.rules)
            return self._dictionary

    def prepare(self) -> None:
        """Do now what the first scan would have to."""
        if not len(self.dictionary.patterns.banks):
            self.engine()

    def engine(self, ligatures: tuple[Ligature, ...] = ()) -> Engine:
        with self._lock:
            if ligatures not in self._engines:
                patterns = self.dictionary.patterns_with(ligatures)
                self._engines = dict(list(self._engines.items())[1 - _MAX_ENGINES :])
                self._engines[ligatures] = new_engine(self.engine_name, patterns)
            return self._engines[ligatures]

    def bands(self, group: Puzzles, allocate: Allocate = Matches.empty) -> list[Iterator[Matches]]:
        """Independent scans of a group, whose matches laid end to end are in order."""
        dictionary, grids, rules = self.dictionary, group.grids, self.rules
        codes, ligatures = dictionary.codes(group)
        if rules.wrap or rules.longest or len(grids.cells) > tiles.TILE_CELLS:
            allocate = Matches.empty  # Batches may be held back, so each needs room of its own.

        def scan(tile: Tile) -> Iterator[Matches]:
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
