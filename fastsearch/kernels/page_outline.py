"""Cuts puzzle files into lines and blocks, and writes their outlines.

A file's outline is the forms of its blocks. It is empty if the file is declined.
"""

from typing import NamedTuple

import numpy as np

from ..aot import helper, kernel, u
from ..model.arrays import I64, U8, U32
from .page_blocks import (
    ALIKE,
    APART,
    ASKED,
    BESIDE,
    FAR,
    LINE_FIELDS,
    MIXED,
    PACKED,
    RAGGED,
    ROWS,
    TOKENS,
    TOUCHING,
    Block,
    Form,
    is_cue,
    is_unclear,
    kind_at,
    line_at,
    may_be_numbered_rows,
    numbers_block,
    put_line,
    rows_block,
    text_form,
    tokens_block,
)
from .page_lines import (
    BLANK,
    COLUMNS,
    COUNTED,
    DECLINED,
    GAPPED,
    NO_CELLS,
    NUMBERS,
    ROW,
    RULE,
    TOKEN,
    WORDS,
    Line,
    judge,
)
from .page_text import (
    LETTER,
    LF,
    SEPARATOR,
    SPACE,
    ZERO,
    Text,
    is_digit,
)

# A form is a byte each for: kind, wording (left to Python), gap, lines, size, sized, flags.
FORM_BYTES, END_OF_FILE = 7, 0xFF
_WORDING, _LINES, _SIZE, _FLAGS = 1, 3, 4, 6
_BLOCK_FIELDS = 4


class Pages(NamedTuple):
    lines: I64  # a record for each
    blocks: I64  # for each, the fields of a Block
    cells: U32
    firsts: I64  # File i has the blocks firsts[i]:firsts[i + 1].


class Outlines(NamedTuple):
    forms: U8  # with END_OF_FILE after those of each file
    cues: U8  # a line for each block whose wording may matter
    slots: I64  # for each of those, the place in `forms` for the answer
    sizes: I64  # the bytes used of `forms` and of `cues`


def new_pages(size: int, files: int) -> tuple[Pages, Outlines]:
    """The buffers for `outline`, which declines the files that their lines or blocks overflow."""
    lines, blocks = min(size // 3, 1 << 20) + 4 * files + 8, min(size // 16, 1 << 17) + 8 * files
    pages = Pages(
        np.empty(LINE_FIELDS * lines, np.int64),
        np.empty(_BLOCK_FIELDS * blocks, np.int64),
        np.empty(size, np.uint32),  # A cell takes at least a byte.
        np.zeros(files + 1, np.int64),
    )
    forms, cues = np.empty(FORM_BYTES * blocks + files, np.uint8), np.empty(size + blocks, np.uint8)
    return pages, Outlines(forms, cues, np.empty(blocks, np.int64), np.zeros(2, np.int64))


@helper
def block_at(blocks: I64, n: int) -> Block:
    at = _BLOCK_FIELDS * n
    return Block(blocks[u(at)], blocks[u(at + 1)], blocks[u(at + 2)], blocks[u(at + 3)])


@kernel
def outline(text: Text, bounds: I64, pages: Pages, out: Outlines) -> int:
    """Outline the files data[bounds[i]:bounds[i + 1]]. Returns the number of `out.cues`."""
    line = size = asked = 0
    for file in range(len(bounds) - 1):
        first, at = pages.firsts[file], out.sizes[0]
        stop, end, filled = judge_file(text, bounds[file], bounds[file + 1], pages, line, size)
        count = cut_file(pages, line + 1, stop, first, out.forms[at:]) if stop else 0
        for n in range(first, first + count):
            if out.forms[at + _FLAGS] & ASKED:
                cue = line_at(pages.lines, block_at(pages.blocks, n).start)
                out.slots[asked], asked = at + _WORDING, asked + 1
                out.sizes[1] = copy_cue(text.data, cue, out.cues, out.sizes[1])
            at += FORM_BYTES
        out.forms[at], out.sizes[0], pages.firsts[file + 1] = END_OF_FILE, at + 1, first + count
        if count:
            line, size = end, filled
    return asked


@helper
def judge_file(
    text: Text, at: int, stop: int, pages: Pages, n: int, size: int
) -> tuple[int, int, int]:
    """Record a blank line, the file's lines, a blank line, and then the text beside its rows.

    Returns (the second blank line, or 0 to decline; the lines used; the cells used).
    """
    data, lines, first = text.data, pages.lines, n
    room = len(lines) // LINE_FIELDS - 2
    if n >= room:
        return 0, n, size
    if data[at] == 0xEF and data[at + 1] == 0xBB and data[at + 2] == 0xBF:
        at += 3
    put_line(lines, n, Line(BLANK, at, at, 0, 0, 0, 0), size)
    n, last, row = n + 1, 0, first
    while n < room:
        if at >= stop and not last:
            put_line(lines, n, Line(BLANK, at, at, 0, 0, 0, 0), size)
            last, n = n, n + 1
        if last:
            row += 1
            while row < last and not (kind_at(lines, row) == ROW and line_at(lines, row).rest):
                row += 1
            if row == last:
                return last, n, size
            at = line_at(lines, row).rest
        line = judge(text, at, pages.cells, size)
        if line.kind == DECLINED or (last and not is_side(line_at(lines, row), line)):
            break
        put_line(lines, n, line, size)
        n += 1
        if (line.kind == ROW or line.kind == TOKEN) and line.style != NO_CELLS:
            size += line.width
        at = line.stop
        while data[u(at)] != LF:
            at += 1
        at += 1
    return 0, n, size


@helper
def is_side(row: Line, side: Line) -> bool:
    if side.kind != TOKEN and not WORDS <= side.kind <= COLUMNS:
        return False
    parts = SEPARATOR if row.style & 0xFF == SPACE else SEPARATOR | GAPPED
    return not side.flags & parts and side.flags & LETTER != 0 and side.width > 1


@helper
def copy_cue(data: U8, line: Line, cues: U8, size: int) -> int:
    """Every digit becomes 0, so that all page numbers are one question."""
    for at in range(line.start, line.rest if line.rest else line.stop):
        cues[u(size)] = ZERO if is_digit(data[u(at)]) else data[u(at)]
        size += 1
    cues[u(size)] = LF
    return size + 1


@helper
def cut_file(pages: Pages, at: int, stop: int, first: int, forms: U8) -> int:
    """Record the blocks of lines at:stop and write their forms. Returns how many, or 0."""
    lines, blocks = pages.lines, pages.blocks[_BLOCK_FIELDS * first :]
    count, gap, width = 0, TOUCHING, 0
    side, sides = stop + 1, 0  # the next line that stands beside a grid, and how many are due
    height = sized = 0  # that a header gives the next block
    plain = 0  # Tokens before this line are words.
    while at < stop or sides:
        n = side if sides else at
        line = line_at(lines, n)
        is_text = sides > 0 or n < plain or line.kind >= WORDS
        is_free = line.kind == TOKEN and not (is_text or sized)
        if (is_free or line.kind == RULE) and is_unclear(lines, n, stop):
            return 0
        if line.kind <= RULE:
            at, gap = at + 1, FAR if gap or line.kind == RULE else APART
            continue
        if line.flags & COUNTED and not width and may_be_numbered_rows(lines, n):
            return 0
        if is_text or (is_free and is_cue(lines, n)):
            block, form = Block(n, n + 1, 0, 0), text_form(line, n < plain)
        elif line.kind == ROW:
            block, form = rows_block(lines, n, stop, height, sized)
        elif line.kind == NUMBERS:
            block, form = numbers_block(lines, n, stop)
        else:
            block, form = tokens_block(lines, n, height, sized)
            if form.kind == WORDS and form.lines and not form.flags & TOKENS:
                plain = block.stop
                continue
        if not form.lines or _BLOCK_FIELDS * count >= len(blocks):
            return 0
        height = sized = 0
        if form.kind == NUMBERS:
            height, sized, form = form.size, form.sized, Form(NUMBERS, 1, 0, 0, form.flags)
        elif form.kind in (ROWS, PACKED, RAGGED):
            flags = form.flags | ALIKE * (line.width == width)
            form = Form(form.kind, form.lines, form.size, form.sized, flags)
            width = width if form.kind == RAGGED else line.width
        count, gap = put_block(blocks, forms, count, block, form, gap), TOUCHING
        if sides:
            side, sides = side + 1, sides - 1
            continue
        at = block.stop
        for row in range(block.start, at if form.kind == ROWS else 0):
            if line_at(lines, row).rest:
                sides, gap = sides + 1, BESIDE
    return count


@helper
def put_block(blocks: I64, forms: U8, count: int, block: Block, form: Form, gap: int) -> int:
    """Add a block, or lengthen the last if both are entries of one kind. Returns the new count."""
    at, last, record = FORM_BYTES * count, FORM_BYTES * (count - 1), _BLOCK_FIELDS * count
    if count and not gap and WORDS <= form.kind <= COLUMNS and forms[last] == form.kind:
        flags, stop = forms[last + _FLAGS], record - _BLOCK_FIELDS + 1
        differ = (flags ^ form.flags) & MIXED or (flags | form.flags) & ASKED
        if blocks[stop] == block.start and not differ:
            blocks[stop], forms[last + _FLAGS] = block.stop, flags & form.flags
            forms[last + _LINES], forms[last + _SIZE] = min(forms[last + _LINES] + form.lines, 3), 0
            return count
    blocks[record], blocks[record + 1] = block.start, block.stop
    blocks[record + 2], blocks[record + 3] = block.rows, block.sized
    forms[at], forms[at + 1], forms[at + 2], forms[at + 3] = form.kind, 0, gap, min(form.lines, 3)
    forms[at + 4], forms[at + 5], forms[at + 6] = form.size, form.sized, form.flags
    return count + 1
