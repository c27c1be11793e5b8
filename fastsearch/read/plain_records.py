"""JSON Lines on the compiled path."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from ..kernels.records import (
    BLANK,
    DECLINED,
    GRID,
    ID,
    READ,
    TITLE,
    WORDS,
    new_records,
    parse_records,
)
from ..model.arrays import U8, bounds_of
from ..model.letters import PLAIN
from ..model.puzzles import Banks, Grids, Puzzles
from ..model.texts import Texts
from .contents import PADDING
from .runs import Found


def read_plain_lines(
    lines: bytes, path: str, number: int, read_line: Callable[[bytes, int, int], Found]
) -> Iterator[Found]:
    """A line that the kernel declines goes to `read_line`, with its record's number and index."""
    data = np.frombuffer(b"".join([b"\n", lines, b"\n", PADDING]), np.uint8)
    starts = np.flatnonzero(data[: -len(PADDING)] == ord("\n")) + 1
    out = new_records(len(data), len(starts) - 1)
    read = parse_records(data, starts, _is_cell(), out)
    is_read = out.states == READ
    numbers = np.cumsum(out.states != BLANK) + (number - 1)
    words, ids, titles = (
        out.text[n * len(data) : out.ends[n]].tobytes() for n in (WORDS, ID, TITLE)
    )
    labels = zip(_lines(ids), numbers[is_read].tolist(), strict=True)
    puzzles = Puzzles(
        [f"{path}:{label or count}" for label, count in labels],
        Grids.of(out.cells[: out.ends[GRID]], out.rows[:read], out.cols[:read]),
        Banks(Texts.from_lines(words), bounds_of(out.counts[:read])),
        list(map(str.strip, _lines(titles))) if len(titles) > read else (),
    )
    before, first = np.cumsum(is_read), 0
    for index in np.flatnonzero(out.states == DECLINED).tolist():
        if first < before[index]:
            yield puzzles.part(first, first := int(before[index]))
        line = data[starts[index] : starts[index + 1] - 1].tobytes()
        yield read_line(line, int(numbers[index]), index)
    if first < read:
        yield puzzles.part(first, read)


def _lines(data: bytes) -> list[str]:
    return data.decode().split("\n")[:-1]


@cache
def _is_cell() -> U8:
    """For each 16-bit code point, whether it is a whole cell wherever it stands."""
    table = np.zeros(1 << 16, np.uint8)
    for first, last in PLAIN:
        table[first : last + 1] = 1
    table[list(b"0123456789.#_")] = 1
    return table
