"""A closer look for packed grids that do not stand clear of their words, or that are shaped.

Such lines look just like a list of words, so this is tried only if the first reading is poor.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from math import isqrt

from ...model.letters import letters_of
from .blocks import Block, grid_blocks
from .cues import Kind
from .forms import ENTRIES
from .grids import are_found
from .lines import HOLE_MARKS, TOKEN, Line, Page, is_mixed_case

_Found = tuple[int, list[Line]] | None  # where in a paragraph a grid starts, and its rows
_UNPARTED = (*ENTRIES, Kind.PACKED, Kind.RAGGED)


def hidden_grids(page: Page, blocks: list[Block]) -> dict[int, list[Block]]:
    """The blocks of each grid that is found, by its first line."""
    known = {}
    for start, stop in _paragraphs(blocks):
        lines = page.lines[start:stop]
        if (
            found := _one_line(page, lines)
            or _beside_words(lines)
            or _shaped(lines)
            or _touching_words(page, start, lines)
        ):
            first, rows = start + found[0], found[1]
            known[first] = list(grid_blocks(page, first, first + len(rows), rows))
    return known


def _paragraphs(blocks: list[Block]) -> Iterator[tuple[int, int]]:
    start = stop = 0
    for block in blocks:
        whole = block.stop - block.start == len(block.lines)
        if block.form.kind in _UNPARTED and not block.form.sized and whole:
            if block.start != stop:
                yield start, stop
                start = block.start
            stop = block.stop
    yield start, stop


def _one_line(page: Page, lines: list[Line]) -> _Found:
    """A square on one line, which is far longer than any of the words that touch it."""
    if len(lines) < 2:
        return None
    at = max(range(len(lines)), key=lambda n: len(lines[n].cells) * (lines[n].kind == TOKEN))
    count, others = len(lines[at].cells), lines[:at] + lines[at + 1 :]
    rows, cols = page.options.shape or (isqrt(count), isqrt(count))
    longest = max(len(word) for line in others for word in re.split(r"\W", line.text))
    is_grid = lines[at].kind == TOKEN and count == rows * cols >= max(25, 3 * longest)
    return (at, [lines[at]]) if is_grid else None


def _beside_words(lines: list[Line]) -> _Found:
    rows = []
    for line in lines:
        row, *side = re.split(r" {2,}|\s*[\t,;|][\s,;|]*", line.text, maxsplit=1)
        cells = "" if " " in row else letters_of(row)
        rows.append(Line(TOKEN, row, row, "", cells, right="".join(side)))
    first, rows = _longest_even(rows)
    sides = [row.right for row in rows if row.right]
    if len(rows) > 2 and sides and are_found(sides, [row.cells for row in rows]):
        return first, rows
    return None


def _shaped(lines: list[Line]) -> _Found:
    first = next((n for n, line in enumerate(lines) if not is_mixed_case(line.text)), len(lines))
    rows = lines[first:]
    letters = re.sub(f"[ {re.escape(HOLE_MARKS)}]", "", "".join(row.text for row in rows))
    if len(rows) < 3 or not letters.isalpha() or is_mixed_case(letters):
        return None
    gapped = [row for row in rows if row.kind != TOKEN]
    if len({row.indent for row in rows}) > 1:
        return (first, rows) if 2 * len(gapped) <= len(rows) else None
    width = max((len(row.text) for row in rows if row.kind == TOKEN), default=0)
    is_title = gapped == rows[:1]
    even = all(len(row.text) == width for row in rows)
    return (first, rows) if gapped and even and not is_title else None


def _touching_words(page: Page, start: int, lines: list[Line]) -> _Found:
    first, rows = _longest_even([line if line.kind == TOKEN else Line(TOKEN) for line in lines])
    above, below = lines[:first], lines[first + len(rows) :]
    if len(rows) < 2 or not (above or below):
        return None
    # A word may happen to be as long as the rows.
    if len(rows) > 3 and below and are_found([rows[-1].text], [row.cells for row in rows[:-1]]):
        below.insert(0, rows.pop())
    if len(rows) > 3 and above and are_found([rows[0].text], [row.cells for row in rows[1:]]):
        above.append(rows.pop(0))
    if not (_are_no_rows(above, rows) and _are_no_rows(below, rows)):
        return None
    if any(line.kind == TOKEN for line in above[-1:] + below[:1]):
        page.note(
            "touching",
            start + len(above),
            f"the grid was taken to be the {len(rows):,} lines of equal length from here on; "
            "if the lines next to them are rows too, correct their length and give --layout grid",
        )
    return len(above), rows


def _are_no_rows(lines: list[Line], rows: list[Line]) -> bool:
    texts = [line.text for line in lines]
    if all(map(is_mixed_case, texts)) and not (texts and is_mixed_case(rows[0].text)):
        return True
    like_rows = sum(len(line.cells) == len(rows[0].cells) for line in lines)
    few = len(lines) < 2 or 2 * like_rows >= len(lines)
    return not few and are_found(texts, [row.cells for row in rows])


def _longest_even(rows: list[Line]) -> tuple[int, list[Line]]:
    best: tuple[int, list[Line]] = 0, []
    at = most = 0
    for width, group in groupby(rows, lambda row: len(row.cells)):
        run = list(group)
        if len(run) > 1 and width * len(run) > most:
            best, most = (at, run), width * len(run)
        at += len(run)
    return best
