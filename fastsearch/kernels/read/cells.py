"""Measures the cells of some rows, and lays them out as a grid."""

from typing import NamedTuple

from ...aot import helper, u, wide
from ...model.arrays import I32, I64
from ...model.puzzles import FIRST_CLUSTER, Grids
from ...model.texts import Texts
from ..characters import (
    DASH,
    DIGIT,
    FOLDED,
    GAP,
    HOLE,
    LETTER,
    NO_ROOM,
    QUOTE,
    SPACE,
    TAB,
    WIDE,
    Text,
    append_text,
    letter_at,
    point_at,
)
from .lines import SEPARATOR, START, STOP, Lines, end_of, field, offset

# How cells are parted, if not by a separator: as the verdict says, not at all, by signs, by gaps.
AS_JUDGED, UNPARTED, BRACKETED, SPACED = 0, 1, 2, ord(" ")
FAR_AWAY = 1 << 30


class Rows(NamedTuple):
    """Which cells are meant. A cell's *place* is its field if a separator parts the cells, and
    else its column on the page."""

    start: int
    stop: int
    mask: int  # the lines with one of these flags
    parted: int  # a separator, or one of the ways above
    begin: int  # the fields of the verdict between which the cells lie
    end: int
    low: int  # and the places
    high: int
    is_wide: int  # whether a wide letter takes two columns


class Frame(NamedTuple):
    """Where cells go: one after another if the pitch is 0, and else by their places."""

    grid: int
    height: int
    width: int
    left: int
    pitch: int


class Measures(NamedTuple):
    height: int
    filled: int  # rows that have a cell
    fewest: int  # cells in a row
    most: int
    odd_line: int  # the first row with another number of cells than the first
    left: int  # the least place of a cell
    indent: int  # the greatest place of a row's first cell
    right: int  # the greatest place of a cell
    pitch: int  # the least step from one cell's place to the next
    gap: int  # the greatest step that every row has
    widest_gap: int
    longest: int  # letters in a cell; FAR_AWAY or more if it has several that are not just letters
    longest_line: int
    shortest_end: int  # the least place at which a line ends
    shortest_line: int
    longest_end: int
    text_end: int  # the greatest place at which text before the cells ends
    text_start: int  # the least place at which text after the cells starts
    traits: int  # of all the cells together


MEASURES = len(Measures._fields)


@helper
def is_separator(parted: int) -> bool:
    return parted > SPACED or parted == TAB


@helper
def advance(
    text: Text, at: int, stop: int, parted: int, is_wide: int, limit: int
) -> tuple[int, int]:
    """From the start of a line to `stop`, or to the place `limit`. Returns (offset, place)."""
    place = quotes = 0
    while at < stop and place < limit:
        trait, at = letter_at(text, at)
        quotes ^= trait & QUOTE
        if is_separator(parted):
            place += trait & FOLDED == parted and not quotes
        else:
            place += 1 + (is_wide != 0 and trait & WIDE != 0)
    return at, place


@helper
def next_cell(
    text: Text, at: int, stop: int, place: int, parted: int, is_wide: int
) -> tuple[int, int, int, int, int, int]:
    """(start, end, letters, traits, its place, the place of its end). It has no letters if none."""
    by_field = is_separator(parted)
    start, end, letters, traits, own = at, at, 0, 0, place
    while at < stop and not (letters and parted == UNPARTED):
        trait, after = letter_at(text, at)
        if by_field:
            is_gap = trait & FOLDED == parted
        elif parted == BRACKETED:
            is_gap = not trait & (LETTER | DIGIT | HOLE)
        else:
            is_gap = trait & GAP != 0
        if is_gap and letters:
            break
        if not is_gap and not trait & (SPACE | QUOTE):
            if not letters:
                start, own = at, place
            is_odd = letters and (at > end or not trait & traits & LETTER)
            end, letters, traits = after, letters + 1 + FAR_AWAY * is_odd, traits | trait
        place += is_gap if by_field else 1 + (is_wide != 0 and trait & WIDE != 0)
        at = after
    return start, end, letters, traits, own, place


@helper
def walk_rows(
    text: Text,
    lines: Lines,
    rows: Rows,
    frame: Frame,
    grids: Grids,
    clusters: Texts,
    fill: I64,
    model: I32,
) -> tuple[int, Measures]:
    """Measure the cells, and lay them out if the frame has a size. fill[0] counts the clusters.

    The number is 1, or 0 if a cell falls outside the frame or between its columns, or NO_ROOM.
    `model` is room for where the cells of a row are, since those of its twins are there too.
    """
    size, base = max(frame.height, 0) * max(frame.width, 0), grids.bounds[frame.grid]
    outcome = 1 if base + size <= len(grids.cells) else NO_ROOM
    if frame.height and outcome == 1:
        grids.rows[frame.grid], grids.cols[frame.grid] = frame.height, frame.width
        grids.bounds[frame.grid + 1] = base + size
        for cell in range(base, base + size):
            grids.cells[u(cell)] = 0
    height = filled = most = indent = widest_gap = longest = longest_end = traits = total = 0
    fewest = left = pitch = gap = shortest_end = text_start = FAR_AWAY
    odd_line = longest_line = shortest_line = rows.stop
    right = text_end = -1
    count, is_model = 0, False
    for line in range(rows.start, rows.stop):
        if not lines.flags[u(line)] & rows.mask or outcome != 1:
            is_model = False
            continue
        line_start, first = (
            wide(lines.cut.starts[u(line)]),
            height * frame.width if frame.pitch else total,
        )
        is_twin = (
            lines.cut.twins[u(line)] and lines.verdict_of[u(line)] == lines.verdict_of[u(line - 1)]
        )
        if is_model and is_twin and first + count <= size + FAR_AWAY * (not size):
            for col in range(count if size else 0):
                grids.cells[u(base + first + col)] = text.data[u(line_start + model[u(col)])]
            height, filled, total = height + 1, filled + (count > 0), total + count
            continue
        parted = rows.parted or field(lines, line, SEPARATOR)
        begin, end = offset(lines, line, rows.begin), offset(lines, line, rows.end)
        line_end = end_of(lines.cut, line)
        at, place = advance(text, line_start, begin, parted, rows.is_wide, FAR_AWAY)
        count, step, previous, is_model = 0, 0, 0, True
        while True:
            start, at, letters, trait, own, place = next_cell(
                text, at, end, place, parted, rows.is_wide
            )
            if not letters or own >= rows.high:
                break
            if own < rows.low:
                continue
            if count:
                pitch, step = min(pitch, own - previous), max(step, own - previous)
            else:
                left, indent = min(left, own), max(indent, own)
            is_hole = letters == 1 and trait & HOLE
            traits |= trait & (HOLE | DASH) if is_hole else trait
            if letters > longest:
                longest, longest_line = letters, line
            count, previous, right = count + 1, own, max(right, own)
            if not size:
                continue
            col = (own - frame.left) // frame.pitch if frame.pitch else count - 1
            is_inside = 0 <= col < frame.width and col * frame.pitch == own - frame.left
            if first + col >= size or (frame.pitch and not is_inside):
                outcome = 0
                break
            point, after = point_at(text.data, start)
            if after < at:
                if append_text(text.data, start, at, clusters, fill[0]):
                    outcome = NO_ROOM
                    break
                point = FIRST_CLUSTER + fill[0]
                fill[0] += 1
            grids.cells[u(base + first + col)] = 0 if is_hole else point
            is_model &= at == start + 1 and col == count - 1 and col < len(model) and not is_hole
            if is_model:
                model[u(col)] = start - line_start
        total += count
        if height and count != most and odd_line == rows.stop:
            odd_line = line
        height, fewest, most = height + 1, min(fewest, count), max(most, count)
        filled, gap, widest_gap = filled + (count > 0), min(gap, step), max(widest_gap, step)
        if size:
            continue
        if begin > offset(lines, line, START):
            text_end = max(text_end, place_of_text(text, line_start, begin, parted, rows))
        if end < offset(lines, line, STOP):
            side = next_cell(text, end, line_end, place, parted, rows.is_wide)
            text_start = min(text_start, side[4] if side[2] else FAR_AWAY)
        if end < line_end and is_separator(parted):
            place = advance(text, line_start, line_end, parted, rows.is_wide, FAR_AWAY)[1]
        if place < shortest_end:
            shortest_end, shortest_line = place, line
        longest_end = max(longest_end, place)
    return outcome, Measures(
        height, filled, fewest, most, odd_line, left, indent, right, pitch, gap, widest_gap,
        longest, longest_line, shortest_end, shortest_line, longest_end, text_end, text_start,
        traits,
    )  # fmt: skip


@helper
def place_of_text(text: Text, line_start: int, stop: int, parted: int, rows: Rows) -> int:
    """The place of the last letter before `stop`."""
    at = last = line_start
    while at < stop:
        trait, after = letter_at(text, at)
        last, at = last if trait & GAP else at, after
    return advance(text, line_start, last, parted, rows.is_wide, FAR_AWAY)[1]
