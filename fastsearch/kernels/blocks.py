"""Cuts puzzle files into blocks, as `read.layout.blocks` does, and writes their outlines.

A file's outline is the forms of its blocks. It is empty if the file is declined.
"""

from typing import NamedTuple

import numpy as np

from ..aot import helper, kernel, u
from ..model.arrays import I64, U8, U32
from .lines import (
    BAR,
    BLANK,
    BULLET,
    CAPITAL,
    COLUMNS,
    COUNTED,
    CUE,
    CUE_WORD,
    DECLINED,
    FOLDED,
    GAPPED,
    LETTER,
    LF,
    LIST,
    LONE_CUE,
    NUMBERS,
    ROW,
    RULE,
    SEPARATOR,
    SIDES,
    SMALL,
    SPACE,
    TOKEN,
    WORDS,
    ZERO,
    Line,
    Text,
    as_text,
    judge,
    past_padding,
    past_spaces,
)  # fmt: skip

# The kinds of block are these, and WORDS, LIST, COLUMNS and NUMBERS.
ROWS, PACKED, RAGGED = ROW, TOKEN, DECLINED
# A form is a byte each for: kind, wording (left to Python), gap, lines, size, sized, and these.
ALIKE, TOKENS, MIXED, REST, LISTED, ASKED, MUST_BE_CUE = (1 << bit for bit in range(7))
FORM_BYTES, END_OF_FILE = 7, b"\xff"
TOUCHING, APART, FAR, BESIDE = range(4)
SIDE, SIZE = 1, 2
_CUED = CUE | CUE_WORD | LONE_CUE
_LINE, _BLOCK = 8, 4  # numbers in the record of each


class Pages(NamedTuple):
    lines: I64  # for each, the fields of a Line and where its cells are
    blocks: I64  # for each, the fields of a Block
    cells: U32
    firsts: I64  # File i has the blocks firsts[i]:firsts[i + 1].


class Block(NamedTuple):
    start: int  # It has the lines start:stop.
    stop: int
    rows: int  # if it is a whole grid; for numbers, how many
    sized: int  # for numbers, their values in 16 bits each


class Form(NamedTuple):
    kind: int
    lines: int
    size: int
    sized: int
    flags: int


def new_pages(size: int, files: int) -> tuple[Pages, U8, U8, I64]:
    """The buffers for `outline`, which declines the files that their lines or blocks overflow."""
    lines, blocks = min(size // 3, 1 << 20) + 4 * files + 8, min(size // 16, 1 << 17) + 8 * files
    pages = Pages(
        np.empty(_LINE * lines, np.int64),
        np.empty(_BLOCK * blocks, np.int64),
        np.empty(size, np.uint32),  # A cell takes at least a byte.
        np.zeros(files + 1, np.int64),
    )
    outlines = np.empty(FORM_BYTES * blocks + files, np.uint8)
    return pages, outlines, np.empty(size + blocks, np.uint8), np.empty(blocks + 2, np.int64)


@helper
def line_at(lines: I64, n: int) -> Line:
    at = _LINE * n
    return Line(
        lines[u(at)], lines[u(at + 1)], lines[u(at + 2)], lines[u(at + 3)], lines[u(at + 4)],
        lines[u(at + 5)], lines[u(at + 6)],
    )  # fmt: skip


@helper
def cells_at(lines: I64, n: int) -> int:
    return lines[u(_LINE * n + 7)]


@helper
def kind_at(lines: I64, n: int) -> int:
    return lines[u(_LINE * n)]


@helper
def block_at(blocks: I64, n: int) -> Block:
    at = _BLOCK * n
    return Block(blocks[u(at)], blocks[u(at + 1)], blocks[u(at + 2)], blocks[u(at + 3)])


@helper
def put_line(lines: I64, n: int, line: Line, cells: int) -> None:
    at = _LINE * n
    lines[u(at)], lines[u(at + 1)], lines[u(at + 2)] = line.kind, line.start, line.stop
    lines[u(at + 3)], lines[u(at + 4)], lines[u(at + 5)] = line.width, line.style, line.flags
    lines[u(at + 6)], lines[u(at + 7)] = line.rest, cells


@kernel
def outline(text: Text, bounds: I64, pages: Pages, outlines: U8, cues: U8, slots: I64) -> int:
    """Outline the files data[bounds[i]:bounds[i + 1]].

    Lines whose wording may matter go to `cues`, and `slots` gets the place in `outlines` for each
    answer. Returns their number; the next two slots are the bytes used of `cues` and `outlines`.
    """
    line = size = asked = asked_bytes = 0
    for file in range(len(bounds) - 1):
        first = pages.firsts[file]
        stop, end, filled = judge_file(text, bounds[file], bounds[file + 1], pages, line, size)
        forms = outlines[FORM_BYTES * first + file :]
        count = cut_file(pages, line + 1, stop, first, forms) if stop else 0
        for n in range(count):
            if forms[FORM_BYTES * n + 6] & ASKED:
                cue = line_at(pages.lines, block_at(pages.blocks, first + n).start)
                slots[asked], asked = FORM_BYTES * (first + n) + file + 1, asked + 1
                asked_bytes = copy_cue(text.data, cue, cues, asked_bytes)
        forms[FORM_BYTES * count] = 0xFF
        pages.firsts[file + 1] = first + count
        if count:
            line, size = end, filled
    slots[asked] = asked_bytes
    slots[asked + 1] = FORM_BYTES * pages.firsts[len(bounds) - 1] + len(bounds) - 1
    return asked


@helper
def judge_file(
    text: Text, at: int, stop: int, pages: Pages, n: int, size: int
) -> tuple[int, int, int]:
    """Record a blank line, the file's lines, a blank line, and then the text beside its rows.

    Returns (the second blank line, or 0 to decline; the lines used; the cells used).
    """
    data, lines, first = text.data, pages.lines, n
    room = len(lines) // _LINE - 2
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
        if line.rest and line.kind != ROW:
            line = labelled(text, line)
        put_line(lines, n, line, size)
        n += 1
        if (line.kind == ROW or line.kind == TOKEN) and line.style >= 0:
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
    return not side.flags & parts and side.flags & LETTER != 0


@helper
def labelled(text: Text, line: Line) -> Line:
    """A line with a colon. Its `style` tells of what follows; with none, it is asked about whole."""
    data, flags = text.data, line.flags | CUE_WORD
    if line.flags & CUE or not (
        past_padding(text, line.rest) > line.rest or line.rest == line.stop
    ):
        return Line(line.kind, line.start, line.stop, line.width, 0, flags, 0)
    style, rest = MUST_BE_CUE, past_spaces(data, line.rest)
    if line.rest < line.stop:
        after = as_text(text, rest)
        if after.kind == DECLINED or after.kind == RULE:
            return Line(line.kind, line.start, line.stop, line.width, 0, flags, 0)
        style |= REST | LISTED * (
            after.kind == LIST or after.kind == COLUMNS or after.flags & BULLET != 0
        )
    return Line(line.kind, line.start, line.stop, line.width, style, flags, line.rest)


@helper
def copy_cue(data: U8, line: Line, cues: U8, size: int) -> int:
    """Every digit becomes 0, so that all page numbers are one question."""
    for at in range(line.start, line.rest if line.rest else line.stop):
        cues[u(size)] = ZERO if ZERO <= data[u(at)] <= ZERO + 9 else data[u(at)]
        size += 1
    cues[u(size)] = LF
    return size + 1


@helper
def cut_file(pages: Pages, at: int, stop: int, first: int, forms: U8) -> int:
    """Record the blocks of lines at:stop and write their forms. Returns how many, or 0."""
    lines, blocks = pages.lines, pages.blocks
    count, gap, width, side, sides = 0, TOUCHING, 0, stop + 1, 0
    height = sized = 0  # that a header gives the next block
    plain = 0  # Tokens before this line are words.
    while at < stop or sides:
        n = side if sides else at
        line = line_at(lines, n)
        if line.kind == RULE or (line.kind == TOKEN and n >= plain and not (sized or sides)):
            if is_unclear(lines, n, stop):
                return 0
        if line.kind <= RULE:
            at, gap = at + 1, FAR if gap or line.kind == RULE else APART
            continue
        if line.flags & COUNTED and not width and may_be_numbered_rows(lines, n):
            return 0
        block = Block(n, n + 1, 0, 0)
        if (
            sides
            or n < plain
            or line.kind >= WORDS
            or (line.kind == TOKEN and not sized and is_cue(lines, n))
        ):
            form = text_form(line, n < plain)
        elif line.kind == ROW:
            block, form = rows_block(lines, n, stop, height, sized)
        elif line.kind == NUMBERS:
            block, form = numbers_block(lines, n, stop)
        else:
            block, form = tokens_block(lines, n, height, sized)
            if form.kind == WORDS and form.lines > 1:
                plain = block.stop
                continue
        if not form.lines or first + count >= len(blocks) // _BLOCK:
            return 0
        flags, height, sized = form.flags, 0, 0
        if form.kind == NUMBERS:
            height, sized, form = form.size, form.sized, Form(NUMBERS, 1, 0, 0, flags)
        elif form.kind == ROWS or form.kind == PACKED or form.kind == RAGGED:
            flags |= ALIKE * (line.width == width)
            width = width if form.kind == RAGGED else line.width
        count = put_block(
            blocks,
            first,
            count,
            forms,
            block,
            Form(form.kind, form.lines, form.size, form.sized, flags),
            gap,
        )
        gap = TOUCHING
        if sides:
            side, sides = side + 1, sides - 1
            continue
        at = block.stop
        if form.kind == ROWS:
            for row in range(block.start, block.stop):
                sides += line_at(lines, row).rest != 0
            gap = BESIDE if sides else TOUCHING
    return count


@helper
def put_block(
    blocks: I64, first: int, count: int, forms: U8, block: Block, form: Form, gap: int
) -> int:
    """Add a block, or lengthen the last if both are entries of one kind. Returns the new count."""
    at, record = FORM_BYTES * count, _BLOCK * (first + count)
    if (
        count
        and not gap
        and WORDS <= form.kind <= COLUMNS
        and blocks[record - _BLOCK + 1] == block.start
    ):
        last = at - FORM_BYTES
        if forms[last] == form.kind and not (forms[last + 6] ^ form.flags) & MIXED:
            if not (forms[last + 6] | form.flags) & ASKED:
                forms[last + 3], forms[last + 4] = min(forms[last + 3] + form.lines, 3), 0
                forms[last + 6] &= form.flags
                blocks[record - _BLOCK + 1] = block.stop
                return count
    blocks[record], blocks[record + 1] = block.start, block.stop
    blocks[record + 2], blocks[record + 3] = block.rows, block.sized
    forms[at], forms[at + 1], forms[at + 2], forms[at + 3] = form.kind, 0, gap, min(form.lines, 3)
    forms[at + 4], forms[at + 5], forms[at + 6] = form.size, form.sized, form.flags
    return count + 1


@helper
def case_flag(line: Line) -> int:
    return MIXED if line.flags & CAPITAL and line.flags & SMALL else 0


@helper
def text_form(line: Line, plain: bool) -> Form:
    """Of a line by itself. A `plain` token is known to be no cue."""
    flags = case_flag(line) | ASKED * (not plain and line.flags & _CUED != 0)
    if line.kind == TOKEN:
        return Form(WORDS, 1, 0, 0, flags | TOKENS | MUST_BE_CUE * (flags & ASKED != 0))
    return Form(line.kind, 1, 0, 0, flags | line.style)


@helper
def is_cue(lines: I64, n: int) -> bool:
    """Whether a token may be a cue, and does not fit in as a row."""
    line = line_at(lines, n)
    if not line.flags & _CUED:
        return False
    above, below = line_at(lines, n - 1), line_at(lines, n + 1)
    fits = (above.kind == TOKEN or below.kind == TOKEN) and above.kind != ROW
    fits = fits and (above.kind != TOKEN or above.width == line.width)
    fits = fits and (below.kind != TOKEN or below.width == line.width)
    return not fits or (line.flags & LONE_CUE != 0 and case_flag(line) != 0)


@helper
def is_unclear(lines: I64, n: int, stop: int) -> bool:
    """Whether a rule or a number may be a row, or a token starts double-spaced rows."""
    line = line_at(lines, n)
    if line.kind == TOKEN:
        below = line_at(lines, past_gaps(lines, n + 1, stop))
        return kind_at(lines, n + 1) == BLANK and below.kind == TOKEN and below.width == line.width
    width = line.width if line.kind == RULE else line.stop - line.start
    for other in n - 1, n + 1:
        near = line_at(lines, other)
        if near.width == width and (near.kind == TOKEN or (near.kind, line.kind) == (ROW, RULE)):
            return True
    return False


@helper
def may_be_numbered_rows(lines: I64, n: int) -> bool:
    """Words in a numbered list are of several lengths."""
    width = line_at(lines, n).width
    for below in range(n, n + 9):
        if kind_at(lines, below) != LIST:
            break
        if line_at(lines, below).width != width:
            return False
    return True


@helper
def past_gaps(lines: I64, n: int, stop: int) -> int:
    while n < stop and kind_at(lines, n) <= RULE:
        n += 1
    return n


@helper
def bits_in(number: int) -> int:
    bits = 0
    while number >> bits:
        bits += 1
    return bits


@helper
def rows_block(lines: I64, start: int, stop: int, height: int, sized: int) -> tuple[Block, Form]:
    """Rows that touch or have rules between them, or that each have a blank line below."""
    top, spaced = line_at(lines, start), kind_at(lines, start + 1) == BLANK
    rows, end, fits = 0, start, True
    for n in range(start, stop):
        line = line_at(lines, n)
        if line.kind == ROW and (not spaced or kind_at(lines, n + 1) <= RULE):
            fits = fits and line.width == top.width and line.style == top.style
            if n > end and not spaced:  # Only ruled tables have anything between their rows.
                fits = fits and n == end + 1 and kind_at(lines, end) == RULE
                fits = fits and (rows == 1 or rows < end - start or top.style & 0xFF == BAR)
            rows, end = rows + 1, n + 1
        elif line.kind > RULE or (line.kind == BLANK and not spaced):
            fits = fits and not (line.kind == NUMBERS and line.width > 1 and not (spaced or sized))
            break
    fits = fits and (rows == height or not sized)
    return Block(start, end, rows, sized), Form(
        ROWS, rows * fits, bits_in(rows * top.width), sized, 0
    )


@helper
def tokens_block(lines: I64, start: int, height: int, sized: int) -> tuple[Block, Form]:
    """Touching tokens, as PACKED, RAGGED or WORDS."""
    top, stop = line_at(lines, start), start
    leader = lead = run = last = widest = 0
    whole = fits = True
    while kind_at(lines, stop) == TOKEN and (
        stop < start + height if sized else not is_cue(lines, stop)
    ):
        line = line_at(lines, stop)
        leader = leader if lead else line.width  # Boyer and Moore's vote for the majority.
        lead += 1 if line.width == leader else -1
        run, last = run + 1 if line.width == last else 1, line.width
        widest = max(widest, last) if run > 4 and last > 4 else widest
        whole = whole and line.style == top.style >= 0
        fits = fits and not line.flags & LONE_CUE
        stop += 1
    count, equal = stop - start, 0
    for n in range(start, stop):
        equal += line_at(lines, n).width == leader
    kind, cells = WORDS, 0
    if count > 1 and 2 * equal > count:
        kind, cells = PACKED if equal == count else RAGGED, equal * leader
    elif widest:
        kind, cells = RAGGED, 5 * widest
    elif count == 1 and kind_at(lines, stop) <= RULE:
        side = 2
        while side * side < top.width:
            side += 1
        cells = top.width * (side * side == top.width)
    fits = fits and (not sized or equal == count == height)
    block = Block(start, stop, count * (kind == PACKED and whole), sized)
    flags = TOKENS | case_flag(top) if kind == WORDS else 0
    return block, Form(kind, count * fits, bits_in(cells), sized, flags)


@helper
def numbers_block(lines: I64, start: int, stop: int) -> tuple[Block, Form]:
    """The form's `size` and `sized` are the height that they give the grid below, and how."""
    n, end, count, numbers, fits = start, start, 0, 0, True
    while kind_at(lines, n) == NUMBERS and fits:
        line = line_at(lines, n)
        count += line.width
        fits = (
            count < 4 and not is_unclear(lines, n, stop) and not (line.flags & SIDES and count > 2)
        )
        numbers = numbers << 16 * line.width | line.style if fits else 0
        end, n = n + 1, past_gaps(lines, n + 1, stop)
    first, top = line_at(lines, start), line_at(lines, n)
    last, middle, height = numbers & FOLDED, numbers >> 16 & FOLDED, 0
    if count == 1 and top.kind == TOKEN:
        fits = fits and top.width != last * last
        while (
            height < last == line_at(lines, n + height).width
            and kind_at(lines, n + height) == TOKEN
        ):
            height += 1
        height *= height == last
    elif count > 1:
        height = middle if last == top.width and first.width < 3 else 0
        height = max(height, numbers >> 32) if middle == top.width else height
        fits = fits and height > 1 and (top.kind == TOKEN or top.kind == ROW)
        fits = fits and top.width != first.width and not (first.flags & SIDES and count > 2)
        fits = fits and (count == 2 or first.width != 2)
    sized = (SIDE if count == 1 else SIZE) * (height > 0)
    return Block(start, end, count, numbers), Form(
        NUMBERS, 1 * fits, height, sized, TOKENS * (count == 1)
    )
