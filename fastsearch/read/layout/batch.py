"""Reads many pages at once: by remembered steps where there are any, and else by the reader."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from struct import pack_into
from typing import Any

import numpy as np

from ... import kernels
from ...inputs import ReadOptions
from ...kernels import replay as steps
from ...kernels.characters import JOIN, NO_ROOM
from ...kernels.lines import FIELDS, Lines
from ...kernels.replay import (
    ARGUMENTS,
    CLUSTERS,
    FIRST_ARGUMENT,
    PAGE,
    PUZZLES,
    TOLD,
    Harvest,
    replay,
)
from ...kernels.shapes import cut_lines, new_lexicon, new_shapes
from ...model.arrays import I64, U8
from ...model.errors import InputError
from ...model.log import Log
from ...model.puzzles import FIRST_CLUSTER, Banks, Grids, Puzzles
from ...model.texts import Texts
from ...words.repeats import distinct_texts
from . import flags as f
from .characters import text_for_kernels, traits_of
from .cues import LEXICON
from .keys import Keys
from .memory import MOST_VALUES, Amount, Memory, Number
from .notes import NOTES, POINTER
from .page import Page
from .puzzles import read_puzzle
from .verdicts import verdict_on

_FIRST_ROOM = 1 << 22  # The most that any array of the harvest starts with. They grow as needed.
_WIDEST_MODEL = 1 << 18
_TITLE_MARKS = "#*= "


class Batch:
    """Page i is data[bounds[i]:bounds[i + 1]]: tidy text, of `count` lines in all."""

    def __init__(
        self,
        names: Sequence[str],
        data: U8,
        bounds: I64,
        count: int,
        options: ReadOptions,
        log: Log,
        is_sheet: bool = False,
        grid: range | None = None,
    ) -> None:
        """`grid` is the lines of the grid, where there is one page whose grid is known."""
        self.options, self.is_sheet, self.given_grid = options, is_sheet, grid is not None
        self.errors: dict[int, InputError] = {}
        self._names, self._log, self._text = names, log, text_for_kernels(data)
        self._lines = _judged_lines(self._text, bounds, count, grid)
        self._harvest = _new_harvest(len(names), min(len(data), _FIRST_ROOM))
        self._values, self._arguments = (
            np.zeros(MOST_VALUES, np.int64),
            np.zeros(ARGUMENTS, np.int64),
        )
        self.values = memoryview(self._values)
        self._step = np.zeros(FIRST_ARGUMENT + ARGUMENTS, np.int64)
        self._bind()
        self._harvest.counts[TOLD] = sum(
            1 << n for n, kind in enumerate(NOTES) if kind in log.notes
        )
        self._values[:2] = self._lines.cut.pages[:2]

    def read(self) -> tuple[Puzzles, I64]:
        """(the puzzles, the page of each). A page that cannot be read has an error and no puzzles."""
        options = self.options
        memory = _memory(
            options.layout, options.shape, options.split_words, self.is_sheet, self.given_grid
        )
        while True:
            if self._is_replayed:
                replay(*self._operands(memory.steps()), False)
            if self._harvest.counts[PAGE] == len(self._names):
                return self._puzzles()
            try:
                read_puzzle(page := Page(self))
                memory.add(page.tape)
            except InputError as error:
                self._give_up(error)

    # What a Page asks for.

    _is_replayed = True

    def perform(self, operation: int, arguments: Sequence[Number]) -> int:
        codes = [2 * (each.value if isinstance(each, Amount) else each) for each in arguments]
        pack_into(
            f"{FIRST_ARGUMENT + len(codes)}q", self._step, 0, operation, 0, 0, len(codes), *codes
        )
        while (result := self._take_step()) == NO_ROOM:
            self._harvest = _enlarged(
                self._harvest, codes[10] * codes[11] // 4 if operation == steps.LAY else 0
            )
            self._bind()
        return result

    def tell(self, kind: str, line: int, text: str) -> None:
        self._log.note(kind, text + POINTER, f"{self._names[self._harvest.counts[PAGE]]}:{line}")
        self._harvest.counts[TOLD] |= 1 << list(NOTES).index(kind)

    def assign(self, role: str, start: int, stop: int, mask: int, unless: int) -> None:
        """Only `explain` needs to know."""

    def text_of(self, line: int) -> str:
        cut = self._lines.cut
        end = cut.origins[cut.shapes.bounds[line + 1] - 1]
        data = self._text.data[cut.starts[line] : end].tobytes().replace(bytes([JOIN]), b"")
        return data.decode("utf-8", "surrogatepass").rstrip("\r")

    def _operands(self, known: I64) -> tuple[Any, ...]:
        return self._text, self._lines, self._harvest, known, self._values, self._arguments

    def _bind(self) -> None:
        self._take_step = kernels.prepared(replay, *self._operands(self._step), True)

    def _give_up(self, error: InputError) -> None:
        """On this page, and on those of its puzzles that were read."""
        counts, pages = self._harvest.counts, self._harvest.pages
        error.__traceback__ = None
        self.errors[int(counts[PAGE])] = type(error)(error.cause + POINTER, line=error.line)
        counts[PUZZLES] = np.searchsorted(pages[: counts[PUZZLES]], counts[PAGE])
        self.perform(steps.GO_ON, [])

    def _puzzles(self) -> tuple[Puzzles, I64]:
        out = self._harvest
        count = int(out.counts[PUZZLES])
        pages, cells = out.pages[:count], out.grids.cells[: out.grids.bounds[count]]
        grids = Grids(
            cells, out.grids.bounds[: count + 1], out.grids.rows[:count], out.grids.cols[:count]
        )
        banks = Banks(out.words.part(0, out.banks[count]), out.banks[: count + 1])
        titles, keys = out.titles.part(0, count), out.keys.part(0, count)
        return Puzzles(
            _puzzle_names(self._names, pages),
            grids,
            banks,
            [each.strip(_TITLE_MARKS) for each in titles] if len(titles.data) > count else (),
            _numbered_clusters(cells, out.clusters.part(0, out.counts[CLUSTERS])),
            Keys(keys, banks) if len(keys.data) > count else (),
        ), pages


class Explained(Batch):
    """A batch that also finds the role of each line."""

    _is_replayed = False

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._roles: dict[int, list[str]] = {}

    def assign(self, role: str, start: int, stop: int, mask: int, unless: int) -> None:
        for line, flags in enumerate(self._lines.flags[start:stop].tolist(), start):
            if flags & mask and not flags & unless:
                is_beside = role == "words" and self._roles.get(line) == ["grid"]
                self._roles[line] = ["grid"] * is_beside + [role]

    def roles(self, page: int) -> Iterator[tuple[int, str, str]]:
        """(number, role, text) of a page's lines that are not blank."""
        first, stop = self._lines.cut.pages[page : page + 2].tolist()
        for line, flags in enumerate(self._lines.flags[first:stop].tolist(), first):
            for role in self._roles.get(line, [] if flags & (f.BLANK | f.EMPTY) else ["other"]):
                yield line - first + 1, role, self.text_of(line).rstrip(" \t")


@lru_cache(8)
def _memory(*options: object) -> Memory:
    """One for each set of the options that the reader goes by."""
    return Memory()


@cache
def _lexicon() -> I64:
    return new_lexicon(map(cache(traits_of), word) for word in LEXICON)


def _judged_lines(text: Any, bounds: I64, count: int, grid: range | None) -> Lines:
    cut = new_shapes(len(text.data), len(bounds) - 1, count)
    cut_lines(text, bounds, _lexicon(), cut)
    shapes, verdict_of = distinct_texts(cut.shapes)
    judged = b"".join(map(verdict_on, shapes.data.tobytes().split(b"\n")[:-1]))
    verdicts = np.frombuffer(judged, np.int64)
    flags = verdicts[::FIELDS].take(verdict_of)
    flags[:-1] |= (flags[1:] & f.BLANK) * (f.SPACED_OUT // f.BLANK)
    flags[cut.pages[1:] - 1] |= f.SPACED_OUT
    if grid is not None:
        flags[flags & f.ROW != 0] ^= f.ROW | f.TEXT
        flags[grid.start : grid.stop] |= f.ROW
    return Lines(cut, flags, verdict_of, verdicts)


def _new_harvest(pages: int, size: int) -> Harvest:
    def texts(entries: int) -> Texts:
        return Texts(np.empty(size, np.uint8), np.zeros(entries + 4, np.int64))

    bounds, rows, cols, banks, owners = np.zeros((5, pages + 4), np.int64)
    grids = Grids(np.empty(size, np.uint32), bounds, rows, cols)
    counts = np.zeros(steps.COUNTS, np.int64)
    return Harvest(
        counts,
        grids,
        texts(pages),
        texts(size // 16),
        banks,
        texts(pages),
        texts(pages),
        owners,
        np.empty(min(size, _WIDEST_MODEL), np.int32),
    )


def _enlarged(out: Harvest, cells: int) -> Harvest:
    """With room for a grid of so many cells more, and twice the room in all that is half full."""

    def doubled(array: Any, least: int = 0) -> Any:
        larger = np.zeros(max(2 * len(array), least), array.dtype)
        larger[: len(array)] = array
        return larger

    def texts(each: Texts) -> Texts:
        return Texts(doubled(each.data), doubled(each.bounds))

    puzzle, grids = out.counts[PUZZLES], out.grids
    needed = int(grids.bounds[puzzle : puzzle + 2].max()) + cells
    if cells and needed > len(grids.cells):
        return out._replace(grids=grids._replace(cells=doubled(grids.cells, needed)))
    if cells:
        return out._replace(clusters=texts(out.clusters))
    grids = Grids(grids.cells, *map(doubled, grids[1:]))
    words, titles, keys = map(texts, (out.words, out.titles, out.keys))
    return out._replace(
        grids=grids,
        words=words,
        banks=doubled(out.banks),
        titles=titles,
        keys=keys,
        pages=doubled(out.pages),
    )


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
