"""The arrays that kernels fill with puzzles: made, enlarged, and turned into Puzzles."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...kernels.read.replay import CLUSTERS, COMPLETE, COUNTS, ENTRIES, PUZZLES, Harvest
from ...kernels.texts import distinct_texts
from ...model.arrays import I64
from ...model.puzzles import FIRST_CLUSTER, Banks, Grids, Puzzles
from ...model.texts import Texts
from .rules.answer_keys import AnswerKeys

_FIRST_ROOM = 1 << 22  # The most that any array starts with. They grow as needed.
_WIDEST_MODEL = 1 << 18
# Most files have none, and some have little else. Each growth costs a reading in Python.
_FIRST_CLUSTERS, _CLUSTER_GROWTH = 1 << 10, 16
_SPARE = 4  # entries, as two more grids may lie after the last puzzle's
_BYTES_PER_WORD = 16  # of a page, as a first guess
_TITLE_MARKS = "#*= "


def new_harvest(pages: int, size: int, lines: int) -> Harvest:
    """For so many pages, of so many bytes in all, and the roles of so many lines."""
    size = min(size, _FIRST_ROOM)
    words, titles, keys = (
        Texts(np.empty(size, np.uint8), np.zeros(entries + _SPARE, np.int64))
        for entries in (size // _BYTES_PER_WORD, pages, pages)
    )
    clusters = Texts(np.empty(8 * _FIRST_CLUSTERS, np.uint8), np.zeros(_FIRST_CLUSTERS, np.int64))
    bounds, rows, cols, banks, owners, wraps = np.zeros((6, pages + _SPARE), np.int64)
    grids = Grids(np.empty(size, np.uint32), bounds, rows, cols)
    counts, model = np.zeros(COUNTS, np.int64), np.empty(min(size, _WIDEST_MODEL), np.int32)
    return Harvest(
        counts,
        grids,
        clusters,
        words,
        banks,
        titles,
        keys,
        owners,
        wraps,
        model,
        np.zeros(lines, np.uint8),
    )


def enlarged(out: Harvest, operation: int, cells: int) -> Harvest:
    """With more of the room that an operation lacked. LAY was for a grid of so many cells."""
    puzzle, grids, titles, keys = out.counts[PUZZLES], out.grids, out.titles, out.keys
    if operation == ENTRIES:
        return out._replace(words=Texts(_doubled(out.words.data), _doubled(out.words.bounds)))
    if operation != COMPLETE:
        needed = int(grids.bounds[puzzle : puzzle + 2].max()) + cells
        if needed > len(grids.cells):
            return out._replace(grids=grids._replace(cells=_doubled(grids.cells, needed)))
        data, bounds = (
            _doubled(each, min(_CLUSTER_GROWTH * len(each), _FIRST_ROOM))
            for each in (out.clusters.data, out.clusters.bounds)
        )
        return out._replace(clusters=Texts(data, bounds))
    if puzzle + _SPARE <= len(out.pages):
        titles, keys = (Texts(_doubled(each.data), each.bounds) for each in (titles, keys))
        return out._replace(titles=titles, keys=keys)
    titles, keys = (Texts(each.data, _doubled(each.bounds)) for each in (titles, keys))
    out = out._replace(
        grids=Grids(grids.cells, *map(_doubled, grids[1:])), titles=titles, keys=keys
    )
    return out._replace(
        banks=_doubled(out.banks), pages=_doubled(out.pages), wraps=_doubled(out.wraps)
    )


def _doubled(array: Any, least: int = 0) -> Any:
    larger = np.zeros(max(2 * len(array), least), array.dtype)
    larger[: len(array)] = array
    return larger


def puzzles_of(out: Harvest, names: Sequence[str]) -> tuple[Puzzles, I64]:
    """(the puzzles, the page of each), given the names of the pages."""
    count, (cells, bounds, rows, cols) = int(out.counts[PUZZLES]), out.grids
    pages, cells = out.pages[:count], cells[: bounds[count]]
    banks = Banks(out.words.part(0, out.banks[count]), out.banks[: count + 1])
    titles, keys = out.titles.part(0, count), out.keys.part(0, count)
    return Puzzles(
        _puzzle_names(names, pages),
        Grids(cells, bounds[: count + 1], rows[:count], cols[:count]),
        banks,
        [each.strip(_TITLE_MARKS) for each in titles] if len(titles.data) > count else (),
        _numbered_clusters(cells, out.clusters.part(0, out.counts[CLUSTERS])),
        AnswerKeys(keys, banks) if len(keys.data) > count else (),
        wraps=(out.wraps[:count] > 0).tolist() if out.wraps[:count].any() else (),
    ), pages


def _puzzle_names(names: Sequence[str], pages: I64) -> list[str]:
    """NAME, or NAME:N on a page of several."""
    named = list(map(names.__getitem__, pages.tolist()))
    shared = np.flatnonzero(np.bincount(pages)[pages] > 1)
    numbers = shared - np.searchsorted(pages, pages[shared]) + 1
    for puzzle, number in zip(shared.tolist(), numbers.tolist(), strict=True):
        named[puzzle] += f":{number}"
    return named


def _numbered_clusters(cells: Any, clusters: Texts) -> list[str]:
    """The distinct letters of several code points. Cells are changed to point among those."""
    if not len(clusters):
        return []
    letters, numbers = distinct_texts(clusters)
    where = np.flatnonzero(cells >= FIRST_CLUSTER)
    cells[where] = numbers[cells[where] - FIRST_CLUSTER] + FIRST_CLUSTER
    return list(letters)
