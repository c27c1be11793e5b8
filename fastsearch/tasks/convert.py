"""Passing puzzles on as they are, to be written in another form."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ..model.errors import InputError
from ..model.log import Log
from ..model.puzzles import Banks, Puzzle, Puzzles
from ..model.texts import Texts
from ..run.task import Task

# A list that puzzles share is written out for each, so a batch is measured in words as well.
_BATCH_CELLS_AND_WORDS = 20_000


class Convert(Task[list[Puzzle]]):
    """`words` replace each puzzle's own. `vet` raises for a puzzle that the output cannot hold."""

    def __init__(self, words: Texts | None, vet: Callable[[Puzzle, Log], None]) -> None:
        self._words, self._vet = words, vet
        self.needs_words, self.needs_keys = words is None, True

    def work(self, group: Puzzles, log: Log) -> Iterator[list[Puzzle]]:
        if self._words is not None:
            group = replace(group, banks=Banks.shared(self._words))
        batch: list[Puzzle] = []
        size = 0
        for puzzle in group:
            try:
                self._vet(puzzle, log)
            except InputError as error:
                log.errors.append(error)
                log.puzzles -= 1
                continue
            batch.append(puzzle)
            if (size := size + puzzle.grid.size + len(puzzle.words)) > _BATCH_CELLS_AND_WORDS:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch
