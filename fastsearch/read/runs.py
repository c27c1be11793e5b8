"""Gathers what readers find into runs of Puzzles, long enough to be worth a scan."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ..inputs.raw import explained
from ..model.errors import InputError
from ..model.puzzles import Found, Puzzle, Puzzles

# This many puzzles together are passed on at once.
LONG_RUN = 25
_MOST_WEIGHT = 1 << 21


def runs(found: Iterable[Found], longest: int = 4096) -> Iterator[Puzzles | InputError]:
    waiting: list[Puzzle | Puzzles] = []
    total = 0
    for item in found:
        weight = 0 if isinstance(item, InputError) else _weight(item)
        is_long = isinstance(item, Puzzles) and len(item) >= LONG_RUN
        alone = isinstance(item, InputError) or is_long or weight > _MOST_WEIGHT
        if waiting and alone:
            yield _joined(waiting)
            total = 0
        if isinstance(item, InputError):
            yield item
            continue
        waiting.append(item)
        total += weight
        del item  # A large grid is not to be held twice.
        if alone or total > _MOST_WEIGHT or len(waiting) >= longest:
            yield _joined(waiting)
            total = 0
    if waiting:
        yield _joined(waiting)


def _weight(item: Puzzle | Puzzles) -> int:
    """About the cells and bytes of words that it would add to a run."""
    if isinstance(item, Puzzle):
        return item.grid.size + 8 * len(item.words)
    copies = len(item) if item.banks.is_shared else 1
    return len(item.grids.cells) + copies * len(item.banks.words.data)


def _joined(waiting: list[Puzzle | Puzzles]) -> Puzzles | InputError:
    """Empties the list."""
    parts: list[Puzzles] = []
    try:
        for _, group in groupby(waiting, type):
            items = list(group)
            single = [item for item in items if isinstance(item, Puzzle)]
            parts += [item for item in items if isinstance(item, Puzzles)] or [Puzzles.of(single)]
        return Puzzles.join(parts)
    except MemoryError as error:
        last = waiting[-1]
        return explained(error, last.name if isinstance(last, Puzzle) else last.names[0])
    finally:
        waiting.clear()
