"""Follows each file's plan: answers its question, or copies its puzzles into flat arrays."""

from typing import NamedTuple

import numpy as np

from ..aot import helper, kernel, u
from ..model.arrays import I64, U8, U32
from ..model.errors import MAX_CELLS
from .page_blocks import (
    SIZE,
    Block,
    case_flag,
    cells_at,
    line_at,
)
from .page_lines import (
    NUMBERS,
    ROW_END,
    RULE,
    TOKEN,
)
from .page_outline import Pages, block_at
from .page_text import (
    FOLDED,
    LF,
    SIGN,
    SPACE,
    STAR,
    STOP,
    TAB,
    Text,
    past_padding,
)
from .page_words import are_found, copy_entries, is_heading, split_phrases

# The steps of a plan. Each is followed by the number of a block in its file, but ASK by three:
# whether the words of the blocks from the first to the second are in the third.
DECLINE, ASK, GRID, BANK, SPLIT, HEADER, COUNT, TITLE, NAMED_TITLE, NEXT, DONE = range(11)


class Gathered(NamedTuple):
    files: I64  # for each puzzle, as are the next three
    rows: I64
    cols: I64
    counts: I64  # of its words
    words: U8  # UTF-8, a line each
    titles: U8  # a line for each puzzle
    sizes: I64  # the bytes used of those two


def new_gathered(size: int, blocks: int) -> Gathered:
    """A puzzle takes a block, and a byte of a word or title takes a byte of the input."""
    files, rows, cols, counts = np.empty((4, blocks), np.int64)
    words, titles = np.empty(size, np.uint8), np.empty(size, np.uint8)
    return Gathered(files, rows, cols, counts, words, titles, np.zeros(2, np.int64))


@kernel
def answer(text: Text, pages: Pages, steps: I64, starts: I64, answers: I64) -> int:
    """Answer the plans that are a question. File i's plan starts at steps[starts[i]]."""
    for file in range(len(starts)):
        at, first = starts[file], pages.firsts[file]
        if steps[at] == ASK:
            words, last, grid = first + steps[at + 1], first + steps[at + 2], first + steps[at + 3]
            answers[file] = are_found(text, pages, words, last, block_at(pages.blocks, grid))
    return 0


@kernel
def gather(text: Text, pages: Pages, steps: I64, starts: I64, split: int, out: Gathered) -> int:
    """Copy the puzzles out, and return their number. Their cells close up in `pages.cells`."""
    done = 0, 0, 0, 0  # puzzles, cells, and bytes of words and of titles
    for file in range(len(starts)):
        at, first = starts[file], pages.firsts[file]
        puzzles, cells, size, titles = done
        above = bank = rows = cols = count = lines = unparted = wordy = 0
        fits = steps[at] == GRID
        total = puzzles_in(steps, at) if fits else 0
        while fits and steps[at] != DONE:
            step, block = steps[at], block_at(pages.blocks, first + steps[at + 1])
            line, at = line_at(pages.lines, block.start), at + 2
            if step == GRID:
                above = above if above else block_at(pages.blocks, first).start
                fits = stands_clear(pages.lines, block, above)
                above, bank, rows, cols = block.stop, size, block.rows, line.width
                count = lines = unparted = wordy = 0
                area = rows * cols
                move(pages.cells, cells_at(pages.lines, block.start), cells, area)
                for other, source in (done[0], done[1]), (puzzles - 1, cells - area):
                    if puzzles > done[0] and out.rows[other] == rows and out.cols[other] == cols:
                        for whole, shown in (source, cells), (cells, source):
                            fits = fits and not shows_answers(text, pages.cells, whole, shown, area)
                cells += area
            elif step == BANK:
                for n in range(block.start, block.stop):
                    line = line_at(pages.lines, n)
                    if lines == 1 and not unparted and is_heading(out.words, bank, size):
                        fits = False
                    size, entries, spaces = copy_entries(text, line, out.words, size)
                    fits = fits and entries > 0
                    count, lines, unparted = count + entries, lines + 1, unparted + (entries == 1)
                    wordy += entries == 1 and spaces > 2
            elif step == SPLIT:
                if split or lines == unparted == 1 or 2 * wordy > lines:
                    count += split_phrases(out.words, bank, size)
            elif step == HEADER:
                fits = is_explained(block, rows, cols, count, total)
            elif step == COUNT:
                fits = block.sized == count
            elif step == NEXT:
                out.files[puzzles], out.counts[puzzles] = file, count
                out.rows[puzzles], out.cols[puzzles] = rows, cols
                out.titles[titles] = LF
                puzzles, titles = puzzles + 1, titles + 1
            else:
                start = past_padding(text, line.rest) if step == NAMED_TITLE else line.start
                titles = copy_title(text.data, start, line.stop, out.titles, titles)
        if fits:
            done = puzzles, cells, size, titles
    out.sizes[0], out.sizes[1] = done[2], done[3]
    return done[0]


@helper
def copy_title(data: U8, start: int, stop: int, titles: U8, size: int) -> int:
    marks = SPACE, TAB, STAR, ord("#"), ord("=")
    while start < stop and data[u(start)] in marks:
        start += 1
    while start < stop and data[u(stop - 1)] in marks:
        stop -= 1
    for at in range(start, stop):
        titles[u(size + at - start)] = SPACE if data[u(at)] == TAB else data[u(at)]
    return size + stop - start


@helper
def shows_answers(text: Text, cells: U32, grid: int, key: int, count: int) -> bool:
    """Whether a grid is another of its size again, with letters left out or recased."""
    differs = False
    for at in range(count):
        whole, shown = cells[u(grid + at)], cells[u(key + at)]
        if shown != STOP and (text.traits[whole] ^ text.traits[shown]) & FOLDED:
            return False
        differs |= whole != shown
    return differs


@helper
def move(cells: U32, source: int, target: int, count: int) -> None:
    for i in range(count if source != target else 0):
        cells[u(target + i)] = cells[u(source + i)]


@helper
def stands_clear(lines: I64, grid: Block, above: int) -> bool:
    """Whether a grid is whole, and no line near it could be one of its rows."""
    top, ends = line_at(lines, grid.start), 0
    for n in range(above, grid.stop + 1):
        line = line_at(lines, n)
        if grid.start <= n < grid.stop:
            ends += line.flags & ROW_END != 0
        elif n < grid.start and line.kind == top.kind == TOKEN and line.width == top.width:
            return False
        elif (n == grid.start - 1 or (n == grid.stop and grid.sized != SIZE)) and line.kind > RULE:
            near = abs(line.width - top.width) <= 1 or (
                line.kind == TOKEN and line.flags & SIGN != 0
            )
            if near and line.kind != NUMBERS and not case_flag(line):
                return False
    return ends < grid.rows - 1 and grid.rows * top.width <= MAX_CELLS


@helper
def puzzles_in(steps: I64, at: int) -> int:
    count = 0
    while steps[at] != DONE:
        count, at = count + (steps[at] == NEXT), at + 2
    return count


@helper
def is_explained(header: Block, rows: int, cols: int, words: int, puzzles: int) -> bool:
    """Whether each of a header's numbers counts something."""
    numbers, size = header.sized, rows << 16 | cols
    if header.rows == 1:
        return numbers in (rows, cols, words, puzzles)
    if header.rows == 2 or numbers >> 16 == size:
        return numbers == size or numbers & FOLDED == words
    return numbers & 0xFFFF_FFFF == size and (numbers >> 32 == puzzles or numbers >> 32 == words)
