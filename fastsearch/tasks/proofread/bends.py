"""The faults that words can have where they bend, and so have one match each."""

from collections.abc import Iterable
from itertools import chain, repeat

from ...model.faults import Fault
from ...model.matches import Match, Matches
from ...search.search import Search
from .faults import Faults, Proofreading


class BentProofreading(Proofreading):
    def _search(self, engine: str) -> None:
        self.search = Search(self._group.banks, self._rules, engine)
        self._first = Matches.join(self.search.batches(self._group))
        self.matches = len(self._first)

    def _of_words(self) -> Faults:
        missing = self._missing_entries()
        faults = (
            Fault("missing", word, "not in the grid") for word in self.search.words.take(missing)
        )
        return chain(zip(self._owners(missing), faults, strict=True), self._repeated())

    def _blocked(self, block: Search) -> Faults:
        """Each at its first path that is not within the path of a listed word."""
        listed: dict[int, list[set[tuple[int, int]]]] = {}
        for puzzle, match in _placed([self._first], self.search):
            listed.setdefault(puzzle, []).append(set(match.cells))
        firsts: dict[tuple[int, str], Match] = {}
        for puzzle, match in _placed(block.batches(self._group), block):
            cells, before = match.cells, firsts.get((puzzle, match.word))
            is_earlier = not before or cells < before.cells
            if is_earlier and not any(map(set.issuperset, listed.get(puzzle, ()), repeat(cells))):
                firsts[puzzle, match.word] = match
        for (puzzle, word), match in firsts.items():
            yield puzzle, Fault("blocked", word, "on the block list", match)


def _placed(batches: Iterable[Matches], search: Search) -> Iterable[tuple[int, Match]]:
    for batch in batches:
        yield from zip(batch.puzzle_index.tolist(), batch.named(None, search.words), strict=True)
