"""Follows each file's plan: answers its question, or copies its puzzles into flat arrays."""

from typing import NamedTuple

import numpy as np

from ..aot import helper, kernel, u
from ..model.arrays import I64, U8, U32
from ..model.errors import MAX_CELLS, MAX_LETTERS
from .blocks import SIZE, Block, Pages, block_at, case_flag, cells_at, line_at
from .lines import (
    BULLET,
    DIGIT,
    FOLDED,
    LETTER,
    LF,
    NUMBERS,
    ROW,
    ROW_END,
    RULE,
    SEPARATOR,
    SIGN,
    SPACE,
    STOP,
    TOKEN,
    Text,
    decode,
    past_marker,
    past_spaces,
)  # fmt: skip

# The steps of a plan. Each is followed by the number of a block in its file, but ASK by three:
# whether the words of the blocks from the first to the second are in the third.
DECLINE, ASK, GRID, BANK, SPLIT, HEADER, COUNT, TITLE, NAMED_TITLE, NEXT, DONE = range(11)
NO, YES, UNKNOWN = 1, 2, 3
SAMPLE = 12  # words that are tried
_WORD = int.from_bytes(b"word", "little")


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
    """Answer the plans that are a question, as `read.layout.grids.are_found` does."""
    for file in range(len(starts)):
        at, first = starts[file], pages.firsts[file]
        if steps[at] != ASK:
            continue
        grid = block_at(pages.blocks, first + steps[at + 3])
        tried = hits = 0
        known = grid.rows > 1
        for number in range(first + steps[at + 1], first + steps[at + 2] + 1):
            block = block_at(pages.blocks, number)
            for n in range(block.start, block.stop):
                line = line_at(pages.lines, n)
                known = known and line.kind != ROW and line.stop - line.start < 999
                end = line.rest if 0 < line.rest < line.stop else line.start
                while known and end < line.stop and tried < SAMPLE:
                    start, letters = end, 0
                    point, length = decode(text.data, end)
                    while text.traits[u(point)] & (LETTER | DIGIT):
                        end, letters = end + length, letters + 1
                        point, length = decode(text.data, end)
                    if letters > 1:
                        tried, hits = tried + 1, hits + occurs(text, pages, grid, start, end)
                    end += length
        found = 2 * hits > tried or hits >= SAMPLE // 2
        answers[file] = (YES if found else NO) if known else UNKNOWN
    return 0


@helper
def occurs(text: Text, pages: Pages, grid: Block, start: int, stop: int) -> bool:
    data, traits, cells = text.data, text.traits, pages.cells
    cols, first = line_at(pages.lines, grid.start).width, cells_at(pages.lines, grid.start)
    point, length = decode(data, start)
    initial = traits[u(point)] & FOLDED
    for cell in range(grid.rows * cols):
        if traits[cells[u(first + cell)]] & FOLDED != initial:
            continue
        for way in range(9):
            row, col, at = cell // cols, cell % cols, start + length
            while at < stop and way != 4:
                row, col = row + way // 3 - 1, col + way % 3 - 1
                point, size = decode(data, at)
                if not (0 <= row < grid.rows and 0 <= col < cols):
                    break
                if (traits[cells[u(first + row * cols + col)]] ^ traits[u(point)]) & FOLDED:
                    break
                at += size
            if at == stop:
                return True
    return False


@kernel
def gather(text: Text, pages: Pages, steps: I64, starts: I64, split: int, out: Gathered) -> int:
    """Copy the puzzles out, and return their number. Their cells close up in `pages.cells`."""
    done = 0, 0, 0, 0  # puzzles, cells, and bytes of words and of titles
    for file in range(len(starts)):
        at, first = starts[file], pages.firsts[file]
        puzzles, cells, size, titles = done
        above = bank = rows = cols = count = lines = unparted = wordy = 0
        fits = steps[at] == GRID
        while fits and steps[at] != DONE:
            step, block = steps[at], block_at(pages.blocks, first + steps[at + 1])
            line, at = line_at(pages.lines, block.start), at + 2
            if step == GRID:
                above = above if above else block_at(pages.blocks, first).start
                fits = stands_clear(pages.lines, block, above)
                above, bank, rows, cols = block.stop, size, block.rows, line.width
                count = lines = unparted = wordy = 0
                move(pages.cells, cells_at(pages.lines, block.start), cells, rows * cols)
                cells += rows * cols
            elif step == BANK:
                for n in range(block.start, block.stop):
                    line = line_at(pages.lines, n)
                    start = line.rest if line.rest else line.start
                    size, entries, spaces = copy_entries(text, start, line.stop, out.words, size)
                    fits = (
                        fits
                        and entries > 0
                        and (lines > 0 or not is_heading(out.words, bank, size, entries))
                    )
                    count, lines, unparted = count + entries, lines + 1, unparted + (entries == 1)
                    wordy += entries == 1 and spaces > 2
            elif step == SPLIT:
                if split or lines == unparted == 1 or 2 * wordy > lines:
                    count += split_phrases(out.words, bank, size)
            elif step == HEADER:
                fits = is_explained(block, rows, cols, count, puzzles_in(steps, starts[file]))
            elif step == COUNT:
                fits = block.sized == count
            elif step == NEXT:
                out.files[puzzles], out.counts[puzzles] = file, count
                out.rows[puzzles], out.cols[puzzles] = rows, cols
                out.titles[titles] = LF
                puzzles, titles = puzzles + 1, titles + 1
            else:
                start = line.rest if step == NAMED_TITLE else line.start
                while text.data[start] == SPACE or text.data[start] == ord("#"):
                    start += 1
                for i in range(start, line.stop):
                    out.titles[titles] = text.data[i]
                    titles += 1
        if fits:
            done = puzzles, cells, size, titles
    out.sizes[0], out.sizes[1] = done[2], done[3]
    return done[0]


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
def copy_entries(text: Text, at: int, stop: int, words: U8, size: int) -> tuple[int, int, int]:
    """Copy a line's entries. Returns (the new size, their number or 0 to decline, their spaces)."""
    data, traits = text.data, text.traits
    entries = spaces = 0
    while at < stop:
        point, length = decode(data, at)
        if point == SPACE or traits[u(point)] & (SEPARATOR | BULLET):
            at += length
            continue
        at = past_marker(data, at)
        start = word = at
        while at < stop:
            point, length = decode(data, at)
            if traits[u(point)] & LETTER or (at > word and is_inner(point, at - word)):
                at += length
            elif point == SPACE and at > word and traits[u(decode(data, at + 1)[0])] & LETTER:
                at, word, spaces = at + 1, at + 1, spaces + 1
            else:
                break
        after = past_spaces(data, at)
        parted = traits[u(decode(data, after)[0])] & (SEPARATOR | BULLET) or after > at + 1
        numbered = (
            after > at and traits[data[u(after)]] & DIGIT and past_marker(data, after) > after
        )
        if not 0 < at - start <= MAX_LETTERS or not (at == stop or parted or numbered):
            return size, 0, 0
        for i in range(at - start):
            words[u(size + i)] = data[u(start + i)]
        size, entries = size + at - start + 1, entries + 1
        words[u(size - 1)] = LF
    return size, entries, spaces


@helper
def is_inner(point: int, place: int) -> bool:
    """Whether a sign may be part of a word. A full stop after one letter may mark a list."""
    return (
        point == ord("-") or point == ord("'") or point == ord("’") or (point == STOP and place > 1)
    )


@helper
def is_heading(words: U8, start: int, stop: int, entries: int) -> bool:
    """Whether a bank's first line may head a table, with `word` above one of its columns."""
    four = 0
    for at in range(start, stop if entries > 1 else start):
        four = four >> 8 | (words[u(at)] | 0x20) << 24
        if four == _WORD and (at == start + 3 or words[u(at - 4)] == LF):
            return True
    return False


@helper
def split_phrases(words: U8, start: int, stop: int) -> int:
    more = 0
    for at in range(start, stop):
        if words[u(at)] == SPACE:
            words[u(at)] = LF
            more += 1
    return more


@helper
def puzzles_in(steps: I64, at: int) -> int:
    count = 0
    while steps[at] != DONE and count < 999:
        count, at = count + (steps[at] == NEXT), at + 2
    return count if count < 999 else -1


@helper
def is_explained(header: Block, rows: int, cols: int, words: int, puzzles: int) -> bool:
    """Whether each of a header's numbers counts something."""
    numbers, size = header.sized, rows << 16 | cols
    if header.rows == 1:
        return numbers == rows or numbers == cols or numbers == words or numbers == puzzles
    if header.rows == 2 or numbers >> 16 == size:
        return numbers == size or numbers & FOLDED == words
    return numbers & 0xFFFF_FFFF == size and (numbers >> 32 == puzzles or numbers >> 32 == words)
