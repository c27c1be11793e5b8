"""Words, rules and an engine, put together to scan puzzles."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..model.arrays import U32
from ..model.errors import NotWalked
from ..model.matches import Matches
from ..model.patterns import Ligatures, Tile, longest_in_banks
from ..model.puzzles import Banks, Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..system.threads import Lock
from ..words.dictionary import Dictionary
from . import tiles
from .engines import Allocate, Engine, Walker, new_engine, new_walker

if TYPE_CHECKING:
    from ..kernels.words.trie import Trie
    from .ligatures import LigatureFinder


class Search:
    """Safe to share between threads. It is prepared when first used, and pickled as its words.

    Unless the banks are one shared list, it serves only the puzzles that own them.
    """

    def __init__(
        self, banks: Banks, rules: Rules, engine_name: str, dictionary: Dictionary | None = None
    ) -> None:
        self.banks, self.rules, self.engine_name = banks, rules, engine_name
        self._dictionary = dictionary
        self._engine: Engine | None = None
        self._trie: Trie | None = None
        self._walker: Walker | None = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Search, (self.banks, self.rules, self.engine_name)

    @property
    def dictionary(self) -> Dictionary:
        with self._lock:
            if self._dictionary is None:
                self._dictionary = Dictionary(self.banks, self.rules)
            return self._dictionary

    @property
    def words(self) -> Texts:
        """The entries as matches spell them."""
        return self.dictionary.words

    def prepare(self) -> None:
        """Do now what the first scan would have to."""
        if not len(self.dictionary.patterns.banks):
            self.walker() if self.rules.bend else self.engine()

    def walker(self) -> Walker:
        with self._lock:
            self._walker = self._walker or new_walker(self.engine_name, self.dictionary)
            return self._walker

    def engine(self) -> Engine:
        with self._lock:
            self._engine = self._engine or new_engine(self.engine_name, self.dictionary.patterns)
            return self._engine

    def _ligature_finder(self, codes: U32, ligatures: Ligatures) -> "LigatureFinder":
        from ..kernels.words.trie import new_trie
        from .ligatures import LigatureFinder

        with self._lock:
            self._trie = self._trie or new_trie(self.dictionary.patterns)
        return LigatureFinder(self.dictionary, self._trie, codes, ligatures)

    def wraps(self, group: Puzzles) -> bool:
        """The puzzles of a group are alike in this."""
        if self.rules.bend and any(group.wraps[:1]):
            raise NotWalked(
                "this puzzle's words wrap, so it cannot be solved with --bend; leave that out",
                group.names[0] or None,
            )
        return self.rules.wrap or any(group.wraps[:1])

    def batches(self, group: Puzzles) -> Iterator[Matches]:
        """The matches of a group, in order. No batch is empty."""
        return chain.from_iterable(self.bands(group))

    def bands(self, group: Puzzles, allocate: Allocate = Matches.empty) -> list[Iterator[Matches]]:
        """Independent scans of a group, whose matches laid end to end are in order."""
        if self.rules.longest:
            return [self.reported(self.occurrences(group), group)]
        return self._bands(group, allocate)

    def occurrences(self, group: Puzzles) -> Iterator[Matches]:
        """As `batches`, but with those that `longest` leaves out. Their words count as found."""
        return chain.from_iterable(self._bands(group, Matches.empty))

    def reported(self, occurrences: Iterable[Matches], group: Puzzles) -> Iterator[Matches]:
        if not self.rules.longest:
            return iter(occurrences)
        from .inside import outermost

        return outermost(occurrences, group.grids, self.dictionary.longest)

    def _bands(self, group: Puzzles, allocate: Allocate) -> list[Iterator[Matches]]:
        dictionary, grids, rules = self.dictionary, group.grids, self.rules
        wraps = self.wraps(group)
        if rules.bend:
            return [self.walker().walk(group)]
        codes, ligatures = dictionary.codes(group)
        if wraps or ligatures or len(grids.cells) > tiles.TILE_CELLS:
            allocate = Matches.empty  # Batches may be held back, so each needs room of its own.
        if ligatures:
            from .ligatures import with_ligatures

            finder = self._ligature_finder(codes, ligatures)

        def scan(tile: Tile) -> Iterator[Matches]:
            batches = self.engine().scan(tile, allocate)
            if ligatures:
                batches = with_ligatures(batches, tile, finder)
            yield from batches

        whole = Tile(grids, codes)
        longest = longest_in_banks(dictionary.patterns) if wraps else dictionary.longest
        bands = tiles.bands(scan, whole, longest, wraps)
        if wraps:
            from .wrapping import wrapped

            wrap = partial(wrapped, whole=whole, dictionary=dictionary, ligatures=ligatures)
            bands = [filter(len, map(wrap, band)) for band in bands]
        return bands
