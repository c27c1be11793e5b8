"""Cuts a page into blocks, and gives each its form: all that the choice of a reading looks at."""

from collections.abc import Container, Iterator
from itertools import compress, groupby
from math import isqrt
from operator import eq
from typing import NamedTuple

from .banks import kind_of_entries
from .cues import LONE_CUES, Kind, cue_of
from .forms import APART, BESIDE, FAR, GRIDS, SIDE, SIZE, TOUCHING, Form, joined
from .grids import rows_at, split_sides
from .lines import EMPTY, ROW, RULE, TOKEN, Line, Page, is_mixed_case, line_of
from .sizes import header_at, numbers_of, rows_sized


class Block(NamedTuple):
    form: Form
    start: int  # It is from page.lines[start:stop].
    stop: int
    lines: list[Line]
    rest: str = ""  # what follows a label
    shape: tuple[int, int] | None = None  # that a header gives it


def blocks_of(page: Page, known: dict[int, list[Block]]) -> list[Block]:
    """`known` has the blocks that a closer look has found, by their first line."""
    blocks: list[Block] = []
    at, gap, width, of_digits = 0, TOUCHING, 0, False
    while at < len(page.lines):
        kind = page.lines[at].kind
        if kind <= RULE and at not in known:
            at, gap = at + 1, FAR if gap or kind == RULE else APART
            continue
        for block in known.get(at) or _blocks_at(page, at, not width, of_digits, known):
            form = block.form
            if blocks and block.start > at and form.gap != BESIDE:
                gap = FAR if block.start > at + 1 or page.kind_at(at) == RULE else APART
            if gap and not form.gap:
                form = form._replace(gap=gap)
            if form.kind in GRIDS:
                first = block.lines[0]
                form = form._replace(alike=True) if first.filled == width else form
                if form.kind is not Kind.RAGGED:
                    width, of_digits = first.filled, _has_digits(block.lines)
            if blocks and (both := joined(blocks[-1].form, form)):
                blocks[-1].lines.extend(block.lines)
                blocks[-1] = blocks[-1]._replace(form=both, stop=block.stop)
            else:
                blocks.append(block if form is block.form else block._replace(form=form))
            at, gap = max(at, block.stop), TOUCHING
    return blocks


def _blocks_at(
    page: Page, at: int, first: bool, of_digits: bool, known: Container[int]
) -> Iterator[Block]:
    """`first` is whether no grid has been met, and `of_digits` whether the last held digits."""
    line = page.lines[at]
    if line.text[0].isdecimal() and (header := header_at(page, at, first, of_digits)):
        lines = page.lines[at : header.stop]
        lines = [line for line in lines if line.kind > RULE]
        yield Block(Form(Kind.NUMBERS, token=len(header.numbers) == 1), at, header.stop, lines)
        if header.shape:
            start, stop, rows = rows_sized(page, header.stop, header.shape) or (0, 0, [])
            sized = SIZE if len(header.numbers) > 1 or len(rows) == 1 else SIDE
            yield from grid_blocks(page, start, stop, rows, sized, header.shape)
    elif grid := rows_at(page, at, strict=not first):
        yield from grid_blocks(page, at, grid[0], grid[1])
    elif line.kind == TOKEN and (stop := _tokens_end(page, at, known)) > at:
        yield from token_blocks(page, at, stop)
    else:
        yield text_block(line, at)


def _has_digits(rows: list[Line]) -> bool:
    cells = "".join(["".join(row.cells[:9]) for row in rows[:3]])
    return not cells.isalpha() and any(map(str.isdecimal, cells))


def grid_blocks(
    page: Page,
    start: int,
    stop: int,
    rows: list[Line],
    sized: int = 0,
    shape: tuple[int, int] | None = None,
) -> Iterator[Block]:
    """The rows, and then whatever stands beside them, as if it stood below."""
    rows = split_sides(rows)
    sides = _sides(page, start, stop, rows) if any(row.left or row.right for row in rows) else []
    kind = Kind.ROWS if any(row.kind == ROW for row in rows) else Kind.PACKED
    size = (len(rows) * max(rows[len(rows) // 2].filled, 1)).bit_length()
    yield Block(
        Form(kind, lines=min(len(rows), 3), size=size, sized=sized), start, stop, rows, "", shape
    )
    for number, line in enumerate(line for line in map(line_of, sides) if line.kind > RULE):
        block = text_block(line, start)._replace(stop=stop)
        yield block._replace(form=block.form._replace(gap=TOUCHING if number else BESIDE))


def _sides(page: Page, start: int, stop: int, rows: list[Line]) -> list[str]:
    """The text at the left of the rows, and then that at the right of them and of their rules."""
    rights = iter([row.right for row in rows if row.kind != EMPTY])
    sides = [row.left for row in rows]
    for at in range(max(start - 1, 0), min(stop + 1, len(page.lines))):
        if page.lines[at].kind <= RULE:
            sides.append(page.lines[at].right)
        elif start <= at < stop:
            sides.append(next(rights, ""))
    return sides


def token_blocks(page: Page, start: int, stop: int) -> Iterator[Block]:
    lines = page.lines[start:stop]
    widths = [len(line.cells) for line in lines]
    width = sorted(widths)[len(widths) // 2]  # If most have one width, it is the median.
    count = widths.count(width)
    if len(lines) > 1 and 2 * count > len(lines):
        kind = Kind.PACKED if count == len(lines) else Kind.RAGGED
    elif len(lines) > 9 and (width := _widest_run(widths)):
        kind, count = Kind.RAGGED, 5
    else:
        yield from _word_blocks(page, start, lines)
        return
    size = (count * width).bit_length()
    form = Form(kind, lines=min(len(lines), 3), size=size, mixed=is_mixed_case(lines[0].text))
    yield Block(form, start, stop, lines)


def text_block(line: Line, at: int) -> Block:
    kind, rest = cue_of(line.text) or (None, "")
    if kind:
        listed = bool(rest) and kind_of_entries(rest) is not Kind.WORDS
        form = Form(kind, token=line.text.isalpha(), rest=bool(rest), listed=listed)
    else:
        kind = kind_of_entries(line.text)
        form = Form(kind, token=line.kind == TOKEN, mixed=is_mixed_case(line.text))
    return Block(form, at, at + 1, [line], rest)


def _word_blocks(page: Page, start: int, lines: list[Line]) -> Iterator[Block]:
    if len(lines) == 1:
        block, count = text_block(lines[0], start), len(lines[0].cells)
        rows, cols = page.options.shape or (isqrt(count), isqrt(count))
        if count == rows * cols > 3 and page.kind_at(start + 1) <= RULE:  # A grid on one line?
            block = block._replace(form=block.form._replace(size=count.bit_length()))
        yield block
        return
    is_plain = not is_mixed_case("".join([line.text for line in lines]))
    groups = groupby(lines, lambda line: is_mixed_case(line.text))
    for mixed, group in [(False, iter(lines))] if is_plain else groups:
        alike = list(group)
        form = Form(Kind.WORDS, lines=min(len(alike), 3), token=True, mixed=mixed)
        yield Block(form, start, start := start + len(alike), alike)


def _tokens_end(page: Page, start: int, known: Container[int]) -> int:
    """Where the touching tokens end. A number or a cue ends them, unless it fits in as a row."""
    lines, stop = page.lines, start
    while stop < len(lines) and (line := lines[stop]).kind == TOKEN and stop not in known:
        text = line.text
        if not text.isalpha() or (len(text) < 12 and text.lower() in LONE_CUES):
            if stop > start and numbers_of(line) and len(text) != len(lines[stop - 1].cells):
                break
            if not _fits_in(page, stop) and len(text) > 1 and cue_of(text):
                break
        stop += 1
    return stop


def _fits_in(page: Page, at: int) -> bool:
    line = page.lines[at]
    around = [
        n
        for step in (-1, 1)
        if page.kind_at(at + step) == TOKEN
        for n in (at + step, at + 2 * step)
    ]
    widths = {len(page.lines[n].cells) for n in around if page.kind_at(n) == TOKEN}
    is_titled = line.text.isalpha() and is_mixed_case(line.text)
    return widths == {len(line.cells)} and not is_titled and page.kind_at(at - 1) != ROW


def _widest_run(widths: list[int]) -> int:
    """The greatest width, if over 4, that five tokens in a row have."""
    ends = compress(range(len(widths)), map(eq, widths, widths[4:]))
    runs = [widths[at] for at in ends if len(set(widths[at : at + 5])) == 1]
    return widest if (widest := max(runs, default=0)) > 4 else 0
