"""Carries out the steps that the layout reader took on one page, on page after page.

A step is an operation, where the next step starts if its result is zero and if it is not, and its
arguments. So the steps form a tree, which holds all that the reader has decided. An argument
2n is the number n, and 2n + 1 is the nth value: the carried ones, and then each step's result.
"""

from math import sqrt
from typing import NamedTuple

from ...aot import helper, kernel, record_at, u
from ...model.arrays import I32, I64, U8
from ...model.puzzles import Grids
from ...model.texts import Texts
from ..characters import NO_ROOM, Text, append_text
from .banks import Choice, copy_entries
from .cells import MEASURES, Frame, Rows, walk_rows
from .evidence import count_found, find_empty_column, find_shown
from .lines import (
    START,
    STOP,
    Lines,
    count_across,
    count_down,
    count_lines,
    find_even_run,
    find_line,
    find_total,
    find_unlike,
    label_of,
    offset,
    value_of,
)

# The reader's `Page` has a method for each operation from FLAGS_OF on, which says what it does.
ADD, SUBTRACT, MULTIPLY, DIVIDE, LEAST, MOST, LESS, MORE, EQUAL, BOTH = range(10)
FLAGS_OF, VALUE_OF, LABEL_OF, ACROSS, FIND, COUNT, UNLIKE, TOTAL, EVEN_RUN, DOWN = range(10, 20)
ROOT, MEASURE, LAY, ENTRIES, FOUND, SHOWN, EMPTY_COLUMN, NOTE, ASSIGN, COMPLETE, GO_ON = range(
    20, 31
)
# What a line was read as. The first is for one given no role, and BESIDE for a row with words.
ROLES = "other", "grid", "words", "title", "key", "other"
GRID, WORDS, BESIDE = 1, 2, len(ROLES)
ARGUMENTS, ROWS_FIELDS = 14, len(Rows._fields)
OPERATION, IF_ZERO, IF_NOT, GIVEN, FIRST_ARGUMENT = range(5)
NEXT, UNKNOWN = 0, 1 << 40  # the step that follows in the table, and one that nobody has taken yet
# The carried values: the page's lines, and then what one puzzle's GO_ON left for the next.
FIRST_LINE, STOP_LINE, CARRIED = 0, 1, ARGUMENTS
# The counts of a Harvest. TOLD has a bit for each note that need not be given again.
CLUSTERS, PAGE, PUZZLES, TOLD, COUNTS = range(5)


class Harvest(NamedTuple):
    """The puzzles so far. Two more grids may lie after them: the puzzle in hand, and another."""

    counts: I64
    grids: Grids
    clusters: Texts
    words: Texts
    banks: I64
    titles: Texts
    keys: Texts
    pages: I64  # of each puzzle
    wraps: I64
    model: I32  # scratch space for `walk_rows`
    roles: U8  # of each line, for `explain`


class Sought(NamedTuple):
    """The arguments of FOUND."""

    words: int
    letters: int  # the fewest that count
    has_grid: int
    grid: int


class Completion(NamedTuple):
    """The arguments of COMPLETE. Title and key are runs of lines, from a field of the first."""

    words: int
    has_grid: int
    wraps: int
    title: int
    title_stop: int
    title_field: int
    key: int
    key_stop: int
    key_field: int


@kernel
def replay(
    text: Text, lines: Lines, out: Harvest, steps: I64, values: I64, arguments: I64, once: int
) -> int:
    """Read on until the last page is done, or a puzzle needs a step that is not among `steps`.

    With `once`, take just the first step, and return its result.
    """
    at, top = 0, CARRIED
    if not len(steps) or out.counts[PAGE] == len(lines.cut.pages) - 1:
        return 0
    while True:
        operation, first = steps[u(at + OPERATION)], at + FIRST_ARGUMENT
        if operation <= BOTH:
            a, b = decoded(values, steps[u(first)]), decoded(values, steps[u(first + 1)])
            result, given = compute(operation, a, b), 2
        else:
            given = steps[u(at + GIVEN)]
            for i in range(given):
                arguments[u(i)] = decoded(values, steps[u(first + i)])
            if operation <= DOWN:
                result = ask(text, lines, operation, arguments, out.counts[PAGE])
            else:
                for i in range(given, ARGUMENTS):
                    arguments[u(i)] = 0
                result = perform(text, lines, out, operation, arguments, values, top)
            if once or result == NO_ROOM or out.counts[PAGE] == len(lines.cut.pages) - 1:
                return result
            if operation == GO_ON:
                at, top = 0, CARRIED
                continue
        values[u(top)] = result
        top += 1 + MEASURES * (operation == MEASURE)
        at, jump = first + given, steps[u(at + (IF_NOT if result else IF_ZERO))]
        if jump != NEXT:  # That is rare, so the processor runs on without waiting for the result.
            if jump >= len(steps):
                return 0
            at = jump


@helper
def decoded(values: I64, code: int) -> int:
    return values[u(code >> 1)] if code & 1 else code >> 1


@helper
def compute(operation: int, a: int, b: int) -> int:
    if operation >= EQUAL:
        return a & b if operation == BOTH else int(a == b)
    if operation >= LESS:
        return int(a < b if operation == LESS else a > b)
    if operation >= LEAST:
        return min(a, b) if operation == LEAST else max(a, b)
    if operation >= MULTIPLY:
        return a * b if operation == MULTIPLY else a // b
    return a + b if operation == ADD else a - b


@helper
def ask(text: Text, lines: Lines, operation: int, a: I64, page: int) -> int:
    """A question about one line, or about a run of them. Nothing outside the page is looked at."""
    first, last, flags = (
        lines.cut.pages[u(page)],
        lines.cut.pages[u(page + 1)],
        lines.page_flags[u(page)],
    )
    if operation <= ACROSS:
        line = a[0]
        if not first <= line < last:
            return a[1] if operation == FLAGS_OF else -1
        if operation == FLAGS_OF:
            return lines.flags[u(line)]
        if operation == VALUE_OF:
            return value_of(text, lines, line, a[1])
        if operation == LABEL_OF:
            return label_of(text, lines, line, a[1], a[2])
        return count_across(text, offset(lines, line, START), offset(lines, line, STOP), a[1])
    shift = operation in (FIND, UNLIKE) and a[2] < 0  # Upwards, a run stops before the first line.
    start = min(max(a[0], first - shift), last - shift)
    stop = min(max(a[1], first - shift), last - shift)
    if operation == FIND:  # Most questions are about flags that the whole page lacks.
        if a[4] and not flags & a[3] and (stop - start) * a[2] > 0:
            return stop
        return find_line(lines, start, stop, a[2], a[3], a[4])
    if operation == UNLIKE:
        return find_unlike(text, lines, start, stop, a[2], a[3], a[4], a[5])
    if operation == COUNT:
        return count_lines(lines, start, stop, a[2]) if flags & a[2] else 0
    if operation == TOTAL:
        return find_total(text, lines, start, stop, a[2], a[3])
    if operation == EVEN_RUN:
        return find_even_run(text, lines, start, stop, a[2])
    return count_down(text, lines, start, stop, a[2], a[3])


@helper
def perform(
    text: Text, lines: Lines, out: Harvest, operation: int, a: I64, values: I64, top: int
) -> int:
    """Grids and words are numbered from those of the puzzle in hand."""
    puzzle = out.counts[PUZZLES]
    word = out.banks[puzzle]
    if MEASURE <= operation <= ENTRIES:  # These start with a run of lines.
        a[0], a[1] = max(a[0], values[FIRST_LINE]), min(a[1], values[STOP_LINE])
    if MEASURE <= operation <= LAY:
        a[ROWS_FIELDS] += puzzle
        rows, frame = record_at(Rows, a, 0), record_at(Frame, a, ROWS_FIELDS)
        outcome, measures = walk_rows(
            text, lines, rows, frame, out.grids, out.clusters, out.counts, out.model
        )
        if operation == MEASURE:
            for i, measure in enumerate(measures):
                values[u(top + 1 + i)] = measure
        return outcome
    if operation == ENTRIES:
        return copy_entries(text, lines, record_at(Choice, a, 0), out.words, word)
    if operation == FOUND:
        asked = record_at(Sought, a, 0)
        grid, last = puzzle + asked.grid if asked.has_grid else -1, word + asked.words
        return count_found(
            text.traits, out.words, word, last, asked.letters, out.grids, grid, out.clusters
        )
    if operation == SHOWN:
        grid, first, last = puzzle + a[0], puzzle + a[1], puzzle + a[2]
        shown = find_shown(text.traits, out.grids, grid, first, last, out.clusters, a[3], a[4])
        return int(shown >= 0)
    if operation == EMPTY_COLUMN:
        return find_empty_column(out.grids, puzzle + a[0], a[1], a[2])
    if operation == ROOT:
        return int(sqrt(max(a[0], 0)))
    if operation == NOTE:  # Only Python can word a note, so the first of a kind stops the replay.
        return 0 if out.counts[TOLD] & a[0] else NO_ROOM
    if operation == ASSIGN:
        for line in range(max(a[0], values[FIRST_LINE]), min(a[1], values[STOP_LINE])):
            if lines.flags[u(line)] & a[2] and not lines.flags[u(line)] & a[3]:
                is_beside = a[4] == WORDS and out.roles[u(line)] == GRID
                out.roles[u(line)] = BESIDE if is_beside else a[4]
        return 0
    if operation == COMPLETE:
        return complete(text, lines, out, record_at(Completion, a, 0))
    go_on(lines, out, a, values)
    return 0


@helper
def complete(text: Text, lines: Lines, out: Harvest, done: Completion) -> int:
    puzzle, grids = out.counts[PUZZLES], out.grids
    if puzzle + 4 > len(out.pages):
        return NO_ROOM
    if copy_lines(text, lines, done.title, done.title_stop, done.title_field, out.titles, puzzle):
        return NO_ROOM
    if copy_lines(text, lines, done.key, done.key_stop, done.key_field, out.keys, puzzle):
        return NO_ROOM
    if not done.has_grid:
        grids.rows[puzzle] = grids.cols[puzzle] = 0
        grids.bounds[puzzle + 1] = grids.bounds[puzzle]
    grids.bounds[puzzle + 2] = grids.bounds[puzzle + 1]
    out.banks[puzzle + 1], out.pages[puzzle] = out.banks[puzzle] + done.words, out.counts[PAGE]
    out.wraps[puzzle] = done.wraps
    return 0


@helper
def copy_lines(
    text: Text, lines: Lines, first: int, stop: int, begin: int, out: Texts, index: int
) -> int:
    start = offset(lines, first, begin) if first < stop else 0
    end = offset(lines, stop - 1, STOP) if first < stop else 0
    return append_text(text.data, start, end, out, index)


@helper
def go_on(lines: Lines, out: Harvest, a: I64, values: I64) -> None:
    """The arguments: whether a puzzle was completed, whether the page has more, values to carry.

    Nothing before this step counts, so a puzzle can be started again after any of those.
    """
    out.counts[PUZZLES] += a[0]
    page = out.counts[PAGE] = out.counts[PAGE] + (a[1] == 0)
    values[FIRST_LINE] = lines.cut.pages[page]
    values[STOP_LINE] = lines.cut.pages[min(page + 1, len(lines.cut.pages) - 1)]
    for i in range(2, ARGUMENTS):
        values[i] = a[i]
