"""The plain records of JSON, which a kernel reads. `records` has the rules for all others."""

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
from ..model.arrays import I64, U8, bounds_of
from ..model.letters import PLAIN
from ..model.puzzles import Banks, Grids, Puzzles
from ..model.texts import Texts
from .contents import PADDING, Contents
from .runs import Found


def read_plain_lines(
    lines: bytes, path: str, number: int, read_line: Callable[[bytes, int, int], Found]
) -> Iterator[Found]:
    """A line that the kernel declines goes to `read_line`, with its record's number and index."""
    data = np.frombuffer(b"".join([b"\n", lines, b"\n", PADDING]), np.uint8)
    starts = np.flatnonzero(data[: -len(PADDING)] == ord("\n")) + 1
    puzzles, states = _parsed(data, starts)
    is_read = states == READ
    numbers = np.cumsum(states != BLANK) + (number - 1)
    labels = zip(puzzles.names, numbers[is_read].tolist(), strict=True)
    puzzles.names = [f"{path}:{label or count}" for label, count in labels]
    before, first = np.cumsum(is_read), 0
    for index in np.flatnonzero(states == DECLINED).tolist():
        if first < before[index]:
            yield puzzles.part(first, first := int(before[index]))
        line = data[starts[index] : starts[index + 1] - 1].tobytes()
        yield read_line(line, int(numbers[index]), index)
    if first < len(puzzles):
        yield puzzles.part(first, len(puzzles))


def read_plain_files(contents: Contents) -> tuple[Puzzles, I64]:
    """(the puzzles of those files that are one plain record, the index of each one's file)."""
    puzzles, states = _parsed(contents.data, contents.bounds)
    files = np.flatnonzero(states == READ)
    puzzles.names = list(map(contents.paths.__getitem__, files.tolist()))
    return puzzles, files


def _parsed(data: U8, starts: I64) -> tuple[Puzzles, U8]:
    """(the puzzles, named by their ids; the state of each line)."""
    out = new_records(len(data), len(starts) - 1)
    read = parse_records(data, starts, _is_cell(), out)
    words, ids, titles = (
        out.text[n * len(data) : out.ends[n]].tobytes() for n in (WORDS, ID, TITLE)
    )
    return Puzzles(
        _lines(ids),
        Grids.of(out.cells[: out.ends[GRID]], out.rows[:read], out.cols[:read]),
        Banks(Texts.from_lines(words), bounds_of(out.counts[:read])),
        list(map(str.strip, _lines(titles))) if len(titles) > read else (),
    ), out.states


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
