"""The rules that group judged lines into blocks, as `read.layout.blocks` has them."""

from typing import NamedTuple

from ..aot import helper, u
from ..model.arrays import I64
from .page_lines import (
    BLANK,
    DECLINED,
    EXPLICIT,
    LIST,
    LISTING,
    NUMBERS,
    ROW,
    RULE,
    TOKEN,
    WORDS,
    Line,
)
from .page_text import (
    BAR,
    CAPITAL,
    CUE,
    CUE_WORD,
    FOLDED,
    LONE_CUE,
    SMALL,
)

# The kinds of block are these, and WORDS, LIST, COLUMNS and NUMBERS.
ROWS, PACKED, RAGGED = ROW, TOKEN, DECLINED
# A form's flags. Python is ASKED about a block's wording, and may have to find a cue in it.
ALIKE, TOKENS, MIXED, REST, LISTED, ASKED, MUST_BE_CUE = (1 << bit for bit in range(7))
TOUCHING, APART, FAR, BESIDE = range(4)
SIDE, SIZE = 1, 2
LINE_FIELDS = 8  # A line's record is the fields of a Line, and where its cells are.
_CUED = CUE | CUE_WORD | LONE_CUE


class Block(NamedTuple):
    start: int  # It has the lines start:stop.
    stop: int
    rows: int  # if it is a whole grid; for numbers, how many
    sized: int  # for numbers, their values in 16 bits each


class Form(NamedTuple):
    kind: int
    lines: int  # 0 to decline the file
    size: int
    sized: int
    flags: int


@helper
def line_at(lines: I64, n: int) -> Line:
    at = LINE_FIELDS * n
    return Line(
        lines[u(at)], lines[u(at + 1)], lines[u(at + 2)], lines[u(at + 3)], lines[u(at + 4)],
        lines[u(at + 5)], lines[u(at + 6)],
    )  # fmt: skip


@helper
def cells_at(lines: I64, n: int) -> int:
    return lines[u(LINE_FIELDS * n + 7)]


@helper
def kind_at(lines: I64, n: int) -> int:
    return lines[u(LINE_FIELDS * n)]


@helper
def put_line(lines: I64, n: int, line: Line, cells: int) -> None:
    at = LINE_FIELDS * n
    lines[u(at)], lines[u(at + 1)], lines[u(at + 2)] = line.kind, line.start, line.stop
    lines[u(at + 3)], lines[u(at + 4)], lines[u(at + 5)] = line.width, line.style, line.flags
    lines[u(at + 6)], lines[u(at + 7)] = line.rest, cells


@helper
def case_flag(line: Line) -> int:
    return MIXED if line.flags & CAPITAL and line.flags & SMALL else 0


@helper
def text_form(line: Line, plain: bool) -> Form:
    """Of a line by itself. A `plain` token is known to be no cue."""
    flags = case_flag(line) | ASKED * (not plain and line.flags & _CUED != 0)
    if flags & ASKED and (line.rest if line.rest else line.stop) - line.start > 999:
        return Form(line.kind, 0, 0, 0, flags)  # It is too long to be remembered.
    if line.kind == TOKEN:
        return Form(WORDS, 1, 0, 0, flags | TOKENS | MUST_BE_CUE * (flags & ASKED != 0))
    if line.rest:
        flags |= MUST_BE_CUE | REST * (line.rest < line.stop) | LISTED * (line.flags & LISTING != 0)
    return Form(line.kind, 1, 0, 0, flags)


@helper
def is_cue(lines: I64, n: int) -> bool:
    """Whether a token may be a cue, and does not fit in as a row."""
    line = line_at(lines, n)
    if not line.flags & _CUED:
        return False
    above, below = kind_at(lines, n - 1), kind_at(lines, n + 1)
    fits = TOKEN in (above, below) and above != ROW
    for other in range(n - 1 - (above == TOKEN), n + 2 + (below == TOKEN)):
        near = line_at(lines, other)
        fits = fits and (near.kind != TOKEN or near.width == line.width)
        fits = fits and not (near.kind == NUMBERS and (near.width == 1 or near.flags & EXPLICIT))
    return not fits or (line.flags & LONE_CUE != 0 and case_flag(line) != 0)


@helper
def is_unclear(lines: I64, n: int, stop: int) -> bool:
    """Whether a rule or a number may be a row, or a token starts double-spaced rows."""
    line = line_at(lines, n)
    if line.kind == TOKEN:
        below = line_at(lines, past_gaps(lines, n + 1, stop))
        if line.width == 1 and below.kind in (ROW, NUMBERS):
            return True  # It may be the tip of a shaped grid.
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
            fits = fits and not (line.kind == TOKEN and line.width == 1)
            fits = fits and not (line.kind == NUMBERS and line.width > 1 and not (spaced or sized))
            break
    fits = fits and (rows == height or not sized)
    return Block(start, end, rows, sized), Form(
        ROWS, rows * fits, bits_in(rows * top.width), sized, 0
    )


@helper
def tokens_block(lines: I64, start: int, height: int, sized: int) -> tuple[Block, Form]:
    """Touching tokens, as PACKED, RAGGED or WORDS. Words of unlike case lack the flag TOKENS."""
    top, stop = line_at(lines, start), start
    leader = lead = run = last = widest = 0
    whole = fits = cased_alike = True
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
        cased_alike = cased_alike and case_flag(line) == case_flag(top)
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
    flags = TOKENS * (kind == WORDS and cased_alike) | case_flag(top) * (not sized)
    return block, Form(kind, count * fits, bits_in(cells), sized, flags)


@helper
def numbers_block(lines: I64, start: int, stop: int) -> tuple[Block, Form]:
    """The form's `size` and `sized` are the height that they give the grid below, and how."""
    n, end, count, numbers, fits = start, start, 0, 0, True
    while kind_at(lines, n) == NUMBERS and fits:
        line = line_at(lines, n)
        count += line.width
        fits = (
            count < 4
            and not is_unclear(lines, n, stop)
            and not (line.flags & EXPLICIT and count > 2)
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
        fits = fits and top.width != first.width and not (first.flags & EXPLICIT and count > 2)
        fits = fits and (count == 2 or first.width != 2)
    sized = (SIDE if count == 1 else SIZE) * (height > 0)
    return Block(start, end, count, numbers), Form(
        NUMBERS, 1 * fits, height, sized, TOKENS * (count == 1)
    )
