"""The words of a bank: copies them, and looks for them in a grid."""

from ..aot import helper, u
from ..model.arrays import U8
from ..model.errors import MAX_LETTERS
from .page_blocks import Block, cells_at, line_at
from .page_lines import ROW, TOKEN, Line
from .page_outline import Pages, block_at
from .page_text import (
    APOSTROPHE,
    BULLET,
    DASH,
    DIGIT,
    FOLDED,
    LETTER,
    LF,
    SEPARATOR,
    SIGN,
    SPACE,
    STOP,
    Text,
    decode,
    is_digit,
    past_marker,
    past_spaces,
)

NO, YES, UNKNOWN = 1, 2, 3
SAMPLE = 12  # words that are tried
_WORD = int.from_bytes(b"word", "little")


@helper
def are_found(text: Text, pages: Pages, first: int, last: int, grid: Block) -> int:
    """Whether the words of some blocks are in a grid, as `read.layout.grids.are_found` has it."""
    data, tried, hits, long_hits, short = text.data, 0, 0, 0, 0
    for number in range(first, last + 1):
        block = block_at(pages.blocks, number)
        for n in range(block.start, block.stop):
            line = line_at(pages.lines, n)
            if grid.rows < 2 or line.kind == ROW or line.stop - line.start >= 999:
                return UNKNOWN
            at = start = line.rest if 0 < line.rest < line.stop else line.start
            letters = 0
            while at <= line.stop and tried < SAMPLE:
                point, length = decode(data, at)
                if point == ord(",") and is_digit(data[u(at - 1)]):
                    return UNKNOWN  # It may be a table of places.
                if text.traits[u(point)] & (LETTER | DIGIT):
                    letters += 1
                else:
                    if letters > 1:
                        hit = occurs(text, pages, grid, start, at)
                        tried, hits, short = tried + 1, hits + hit, short + (letters < 4)
                        long_hits += hit and letters > 3
                    start, letters = at + length, 0
                at += length
    return YES if 2 * hits + (hits > 2) > tried or long_hits > max(short, 1) else NO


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


@helper
def copy_entries(text: Text, line: Line, words: U8, size: int) -> tuple[int, int, int]:
    """Copy a line's entries. Returns (the new size, their number or 0 to decline, their spaces)."""
    data, traits = text.data, text.traits
    at, stop = line.rest if line.rest else line.start, line.stop
    is_word = line.kind == TOKEN and not line.flags & SIGN
    entries = spaces = 0
    while at < stop:
        point, length = decode(data, at)
        if point == SPACE or traits[u(point)] & (SEPARATOR | BULLET):
            at += length
            continue
        at = past_marker(data, at)
        start = word = at
        at = stop if is_word else at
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
    is_sentence = entries > 1 and data[u(stop - 1)] == STOP
    return size, 0 if is_sentence else entries, spaces


@helper
def is_inner(point: int, place: int) -> bool:
    """Whether a sign may be part of a word. A full stop after one letter may mark a list."""
    return point in (DASH, APOSTROPHE, ord("’")) or (point == STOP and place > 1)


@helper
def is_heading(words: U8, start: int, stop: int) -> bool:
    """Whether an entry starts with `word`, as it would above a column of a table."""
    four = 0
    for at in range(start, stop):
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
