"""Lines with the verdicts on their shapes, and questions about runs of them."""

from typing import NamedTuple

from ...aot import helper, kernel, u, wide
from ...model.arrays import I32, I64
from ..characters import (
    DIGIT,
    FOLDED,
    GAP,
    LETTER,
    SMALL_A,
    SPACE,
    ZERO,
    Text,
    letter_at,
    past_letters,
)
from .shapes import Shapes


class Verdict(NamedTuple):
    """All but the first three are places in the shape."""

    flags: int
    separator: int = ord(" ")  # between its cells
    parting: int = 0  # between its entries
    start: int = 0  # of the line, less its indent and a spreadsheet's padding and quotes
    stop: int = 0
    cells: int = 0  # of a row
    cells_end: int = 0
    inner: int = 0  # the same, less a first or last cell that may be a label or a mark
    inner_end: int = 0
    packed: int = 0  # of a token that could be a packed row
    packed_end: int = 0
    label: int = 0  # where a row's label would be
    body: int = 0  # of its text
    head_end: int = 0  # of a word that has a clue, or of a label that has entries
    rest: int = 0  # of that clue, or of those entries
    rest_end: int = 0


FIELDS = len(Verdict._fields)
_FIELD = Verdict._make(range(FIELDS))
SEPARATOR, PARTING, START, STOP = _FIELD.separator, _FIELD.parting, _FIELD.start, _FIELD.stop
CELLS, CELLS_END, INNER, INNER_END = _FIELD.cells, _FIELD.cells_end, _FIELD.inner, _FIELD.inner_end
PACKED, PACKED_END, LABEL = _FIELD.packed, _FIELD.packed_end, _FIELD.label
BODY, HEAD_END, REST, REST_END = _FIELD.body, _FIELD.head_end, _FIELD.rest, _FIELD.rest_end
# What can be counted in a line: all but its gaps, the same in its packed cells, its leading spaces.
SIZE, WIDTH, INDENT = range(FIELDS, FIELDS + 3)

# The value of a label is its number, or LETTERED and its place in the alphabet, or one of these.
NO_LABEL, A_WORD = -1, -2
LETTERED = 1 << 30  # Larger numbers count as just less, so that no product of two overflows.


class Lines(NamedTuple):
    cut: Shapes
    flags: I64
    page_flags: I64  # those of all the lines of each page
    verdict_of: I32
    verdicts: I64


@helper
def field(lines: Lines, line: int, name: int) -> int:
    return lines.verdicts[u(lines.verdict_of[u(line)] * FIELDS + name)]


@helper
def offset(lines: Lines, line: int, name: int) -> int:
    """Where in the text a place is that the verdict gives in the shape."""
    at = lines.cut.shapes.bounds[u(lines.cut.shape_of[u(line)])] + field(lines, line, name)
    return wide(lines.cut.starts[u(line)]) + lines.cut.origins[u(at)]


@helper
def end_of(cut: Shapes, line: int) -> int:
    at = cut.shapes.bounds[u(cut.shape_of[u(line)] + 1)] - 1
    return wide(cut.starts[u(line)]) + cut.origins[u(at)]


@helper
def value_of(text: Text, lines: Lines, line: int, name: int) -> int:
    if name < FIELDS:
        return field(lines, line, name)
    at = offset(lines, line, PACKED if name == WIDTH else START)
    stop, count = offset(lines, line, PACKED_END if name == WIDTH else STOP), 0
    if name == INDENT:
        at, stop = wide(lines.cut.starts[u(line)]), at
    while at < stop:
        run = min(past_letters(text.data, at), stop - 1) if name != INDENT else at
        count += run - at
        trait, at = letter_at(text, run)
        count += trait & SPACE != 0 if name == INDENT else trait & GAP == 0
    return count


@helper
def find_line(lines: Lines, line: int, stop: int, step: int, mask: int, wanted: int) -> int:
    """The first line on the way to `stop` that has one of the flags, or if not `wanted` none."""
    while (stop - line) * step > 0 and (lines.flags[u(line)] & mask != 0) != (wanted != 0):
        line += step
    return line


@helper
def count_lines(lines: Lines, start: int, stop: int, mask: int) -> int:
    count = 0
    for line in range(start, stop):
        count += lines.flags[u(line)] & mask != 0
    return count


@helper
def find_unlike(
    text: Text, lines: Lines, line: int, stop: int, step: int, name: int, value: int, skipped: int
) -> int:
    """The first line on the way to `stop` that has another value."""
    while (stop - line) * step > 0:
        if not lines.flags[u(line)] & skipped and value_of(text, lines, line, name) != value:
            break
        line += step
    return line


@helper
def find_total(text: Text, lines: Lines, line: int, stop: int, name: int, total: int) -> int:
    """The line before which the values come to exactly this total, or -1."""
    while total > 0 and line < stop:
        line, total = line + 1, total - value_of(text, lines, line, name)
    return -1 if total else line


@helper
def find_even_run(text: Text, lines: Lines, start: int, stop: int, skipped: int) -> int:
    """The first line of the run of one width that has most cells. A later one needs half more."""
    best, first, most, width, area = stop, start, 0, 0, 0
    for line in range(start, stop):
        if lines.flags[u(line)] & skipped:
            continue
        here = value_of(text, lines, line, WIDTH)
        if here != width:
            first, width, area = line, here, 0
        area += width
        if 2 * area > 3 * most or first == best:
            best, most = first, area
    return best


@helper
def next_label(text: Text, at: int, stop: int, singly: int) -> tuple[int, int]:
    """(value, end) of the next run of digits or of letters, or `singly` of the next one.

    A number may have a prefix, as in R1 R2 R3.
    """
    value, kind = NO_LABEL, 0
    while at < stop and not (singly and kind):
        trait, after = letter_at(text, at)
        if kind and not trait & (kind | DIGIT):
            break
        if trait & DIGIT:
            value = min(10 * value * (kind == DIGIT) + (trait & FOLDED) - ZERO, LETTERED - 1)
        elif trait & LETTER:
            value = A_WORD if kind else LETTERED + (trait & FOLDED) - SMALL_A + 1
        kind, at = trait & (DIGIT | LETTER), after
    return value, at


@helper
def label_of(text: Text, lines: Lines, line: int, name: int, index: int) -> int:
    """The value of one of the labels from a place in a line on."""
    value, at = NO_LABEL, offset(lines, line, name)
    for _ in range(index + 1):
        value, at = next_label(text, at, offset(lines, line, STOP), 0)
    return value


@helper
def is_nth(label: int, first: int, index: int) -> bool:
    """Whether a label has this index in a count from `first`, perhaps by its last digit alone."""
    if first == LETTERED + 1:
        return label == first + index
    return 0 <= first <= 1 and (label == first + index or label == (first + index) % 10)


@helper
def count_down(text: Text, lines: Lines, start: int, stop: int, mask: int, name: int) -> int:
    """The first of the lines with these flags whose label does not count on from 0, 1 or A."""
    first = index = 0
    for line in range(start, stop):
        if lines.flags[u(line)] & mask:
            label = label_of(text, lines, line, name, 0)
            first = first if index else label
            if not is_nth(label, first, index):
                return line
            index += 1
    return stop


@helper
def count_across(text: Text, at: int, stop: int, singly: int) -> int:
    """How many labels there are after any corner word, if all count on from 0, 1 or A."""
    first = index = 0
    while True:
        label, at = next_label(text, at, stop, singly)
        if label == NO_LABEL:
            return index
        if index or label != A_WORD:
            first = first if index else label
            if not is_nth(label, first, index):
                return 0
            index += 1


@kernel
def count_labels(text: Text, stop: int) -> int:
    """`count_across`, of a text by itself."""
    return count_across(text, 0, stop, 0)
