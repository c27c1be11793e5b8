"""Reads many pages at once: by remembered steps where there are any, and else by the reader."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from struct import pack_into
from typing import Any

import numpy as np

from ... import kernels
from ...inputs import ReadOptions
from ...kernels.characters import JOIN, NO_ROOM
from ...kernels.read import replay as steps
from ...kernels.read.lines import FIELDS, Lines
from ...kernels.read.replay import ARGUMENTS, CARRIED, FIRST_ARGUMENT, PAGE, PUZZLES, TOLD, replay
from ...kernels.read.shapes import cut_lines, new_lexicon, new_shapes
from ...kernels.texts import distinct_texts
from ...model.arrays import I64, U8, owners_of
from ...model.errors import InputError
from ...model.log import Log, Role
from ...model.puzzles import Puzzles
from ...system.threads import after_fork
from ..text.characters import TRAITS, learn, text_for_kernels
from .harvest import enlarged, new_harvest, puzzles_of
from .lines import flags as f
from .lines.cues import LEXICON
from .lines.verdicts import verdict_on
from .rules.puzzles import read_puzzle
from .trace.notes import NOTE_BITS, POINTER
from .trace.page import Page, Rows
from .trace.tape import MOST_VALUES, Number, Tapes, peek


class Pages:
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
        self.has_roles = log.roles is not None
        self.errors: dict[int, InputError] = {}
        self._names, self._log, self._text = names, log, text_for_kernels(data)
        self._lines = _judged_lines(self._text, bounds, count, grid)
        self._harvest = new_harvest(len(names), len(data), count * self.has_roles)
        values = np.empty(MOST_VALUES, np.int64)
        values[:CARRIED] = 0
        values[:2] = self._lines.cut.pages[:2]
        self._scratch, self.values = (values, np.zeros(ARGUMENTS, np.int64)), values.data
        self._step = np.zeros(FIRST_ARGUMENT + ARGUMENTS, np.int64)
        self._bind()
        self._harvest.counts[TOLD] = sum(NOTE_BITS.get(kind, 0) for kind in log.notes)

    def read(self) -> tuple[Puzzles, I64]:
        """(the puzzles, the page of each). A page with an error has no puzzles."""
        options = self.options
        tapes = _tapes(
            options.layout,
            options.shape,
            options.split_words,
            self.is_sheet,
            self.given_grid,
            self.has_roles,
        )
        while True:
            replay(self._text, self._lines, self._harvest, tapes.steps(), *self._scratch, 0)
            if self._harvest.counts[PAGE] == len(self._names):
                return puzzles_of(self._harvest, self._names)
            try:
                read_puzzle(page := Page(self))
                tapes.add(page.tape)
            except InputError as error:
                self._give_up(error)

    # What a Page asks for.

    def perform(self, operation: int, arguments: Sequence[Number]) -> int:
        codes = [2 * peek(each) for each in arguments]
        layout = f"{FIRST_ARGUMENT + len(codes)}q"
        pack_into(layout, self._step.data, 0, operation, 0, 0, len(codes), *codes)
        while (result := self._take_step()) == NO_ROOM:
            cells = 0
            if operation == steps.LAY:
                height, width = arguments[len(Rows._fields) + 1 :][:2]
                cells = peek(height) * peek(width)
            self._harvest = enlarged(self._harvest, operation, cells)
            self._bind()
        return result

    def tell(self, kind: str, line: int, text: str) -> None:
        self._log.note(kind, text + POINTER, f"{self._names[self._harvest.counts[PAGE]]}:{line}")
        self._harvest.counts[TOLD] |= NOTE_BITS[kind]

    def roles(self) -> Iterator[Role]:
        """Of the lines that are not blank, once the pages are read."""
        cut, roles = self._lines.cut, self._harvest.roles
        is_shown = (roles > 0) | (self._lines.flags & (f.BLANK | f.EMPTY) == 0)
        lines = np.repeat(np.arange(len(roles)), is_shown * (1 + (roles == steps.BESIDE)))
        are_first = np.diff(lines, prepend=-1) > 0
        kinds = np.where(
            roles[lines] == steps.BESIDE, np.where(are_first, steps.GRID, steps.WORDS), roles[lines]
        )
        data = self._text.data.tobytes().replace(bytes([JOIN]), b"")
        texts = data.decode("utf-8", "surrogatepass").split("\n")
        shown = (
            texts[line].removeprefix("\ufeff").rstrip(" \t\r\u3000") for line in lines.tolist()
        )
        pages = owners_of(cut.pages, lines)
        names, numbers = map(self._names.__getitem__, pages.tolist()), lines - cut.pages[pages] + 1
        named = map(steps.ROLES.__getitem__, kinds.tolist())
        return map(Role._make, zip(names, numbers.tolist(), named, shown, strict=True))

    def text_of(self, line: int) -> str:
        cut = self._lines.cut
        end = cut.starts[line] + cut.origins[cut.shapes.bounds[cut.shape_of[line] + 1] - 1]
        data = self._text.data[cut.starts[line] : end].tobytes().replace(bytes([JOIN]), b"")
        return data.decode("utf-8", "surrogatepass").rstrip("\r")

    def _bind(self) -> None:
        operands = self._text, self._lines, self._harvest, self._step, *self._scratch
        self._take_step = kernels.prepared(replay, *operands, True)

    def _give_up(self, error: InputError) -> None:
        """On this page, and on those of its puzzles that were read."""
        counts, pages = self._harvest.counts, self._harvest.pages
        error.__traceback__ = None
        self.errors[int(counts[PAGE])] = type(error)(error.cause + POINTER, line=error.line)
        counts[PUZZLES] = np.searchsorted(pages[: counts[PUZZLES]], counts[PAGE])
        self.perform(steps.GO_ON, [])


@lru_cache(8)
def _tapes(*options: object) -> Tapes:
    """One for each set of the options that the reader goes by."""
    return Tapes()


after_fork(_tapes.cache_clear)  # Another thread may have been changing one.


@cache
def _lexicon() -> I64:
    learn("".join(LEXICON))
    traits = TRAITS.data
    return new_lexicon((traits[ord(letter)] for letter in word) for word in LEXICON)


def _judged_lines(text: Any, bounds: I64, count: int, grid: range | None) -> Lines:
    cut = new_shapes(len(text.data), len(bounds) - 1, count)
    shapes, ranks = distinct_texts(cut.shapes.part(0, cut_lines(text, bounds, _lexicon(), cut)))
    verdict_of = ranks.take(cut.shape_of)
    judged = b"".join(map(verdict_on, shapes.data.tobytes().split(b"\n")[:-1]))
    verdicts = np.frombuffer(judged, np.int64)
    flags = verdicts[::FIELDS].take(verdict_of)
    flags[np.flatnonzero(flags[1:] & f.BLANK)] |= f.SPACED_OUT
    flags[cut.pages[1:] - 1] |= f.SPACED_OUT
    if grid is not None:
        flags[flags & f.ROW != 0] ^= f.ROW | f.TEXT
        flags[grid.start : grid.stop] |= f.ROW
    return Lines(cut, flags, np.bitwise_or.reduceat(flags, cut.pages[:-1]), verdict_of, verdicts)
