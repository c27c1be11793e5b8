"""The plain grids and word lists of many records at once. `fields` has the rules for all others."""

from codecs import BOM_UTF8
from functools import cache

import numpy as np

from ...inputs import ReadOptions
from ...inputs.paths import with_ending
from ...kernels.read import values as kernels
from ...kernels.read.values import DECLINED, ONE_LINE, Lists
from ...model.arrays import U8, Bools, owners_of
from ...model.errors import MAX_LETTERS, MAX_WORDS
from ...model.letters import PLAIN
from ...model.puzzles import Banks, Grids
from ...model.texts import Spans
from ..formats import TABLE_ENDINGS
from ..text.contents import Contents

_LONGEST = MAX_WORDS  # bytes. A shorter value is within every limit but that on one word.
# The first byte of any kind of space, and the line feed that stands for an empty word.
_IS_BLANK = np.isin(np.arange(256), [*range(ord(" ") + 1), 0xC2, 0xE1, 0xE2])
_WIDE_SPACE = "\u3000".encode()


def plain_grids(
    column: Spans | Lists, options: ReadOptions, may_fold: Bools | bool
) -> tuple[Grids, Bools]:
    """(the grids, which of them are read). Text of one line is a grid only where it `may_fold`."""
    rows = _lists(column, kernels.ROWS)
    rows.states[(rows.states == ONE_LINE) & np.logical_not(may_fold)] = DECLINED
    grids = kernels.lay_grids(rows, _is_cell(), options.shape)
    return grids, grids.rows > 0


def plain_banks(
    column: Spans | Lists, options: ReadOptions, takes_objects: bool
) -> tuple[Banks, Bools]:
    """(the banks, which of them are read)."""
    items, bounds, states = _lists(
        column, kernels.WORDS_OR_OBJECTS if takes_objects else kernels.WORDS
    )
    are_plain, starts = states != DECLINED, items.bounds[:-1]
    firsts = items.data.take(starts)
    are_odd = _IS_BLANK.take(firsts) | (np.diff(items.bounds) > MAX_LETTERS)
    wide = np.flatnonzero(firsts == _WIDE_SPACE[0])
    are_odd[wide] = are_odd[wide] | (items.data[starts[wide] + 1] == _WIDE_SPACE[1])
    are_plain[owners_of(bounds, np.flatnonzero(are_odd))] = False
    if isinstance(column, Spans):
        if options.split_words or options.whole_lines or options.column:
            are_plain &= column.data.take(column.starts, mode="clip") == kernels.OPEN_LIST
        # Where spaces part the words, the rules for lists give a note. One list will do for that.
        are_plain[np.flatnonzero((states == ONE_LINE) & (np.diff(bounds) > 1))[:1]] = False
    return Banks(items, bounds), are_plain


def plain_lists(contents: Contents, options: ReadOptions) -> tuple[Banks, Bools]:
    """The same, of files."""
    data, starts, stops = Spans.of(contents.data, contents.bounds)
    is_marked = np.all([data[starts + at] == byte for at, byte in enumerate(BOM_UTF8)], axis=0)
    spans = Spans(data, starts + len(BOM_UTF8) * is_marked, stops)
    banks, are_plain = plain_banks(spans, options, takes_objects=False)
    are_plain &= (np.diff(banks.bounds) > 0) & (options.encoding is None)
    if tables := [n for n in with_ending(contents.paths, TABLE_ENDINGS) if are_plain[n]]:
        from ..lists.tables import WORD_HEADERS

        firsts = banks.words.take(banks.bounds[tables])
        are_plain[tables] = [word.lower() not in WORD_HEADERS for word in firsts]
    return banks, are_plain


def _lists(column: Spans | Lists, kind: int) -> Lists:
    if isinstance(column, Lists):
        column.states[np.diff(column.items.bounds[column.bounds]) > _LONGEST] = DECLINED
        return column
    are_fit = column.are_utf8() & (column.stops - column.starts <= _LONGEST)
    lists = kernels.cut_lists(column.only(are_fit), kind, _is_cell())
    lists.states[~are_fit] = DECLINED
    return lists


@cache
def _is_cell() -> U8:
    """For each 16-bit code point, whether it is a whole cell wherever it stands."""
    table = np.zeros(1 << 16, np.uint8)
    for first, last in PLAIN:
        table[first : last + 1] = 1
    table[list(b"0123456789.#_")] = 1
    return table
