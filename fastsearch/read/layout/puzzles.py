"""Reads the next puzzle of a page: its grid, and then the bank, title and key round it."""

from typing import NamedTuple

from ...kernels.cells import SPACED
from ...kernels.entries import SPACES
from ...kernels.lines import BODY, INDENT, REST, SEPARATOR, SIZE, START, STOP, WIDTH
from ...model.errors import InputError
from . import flags as f
from .banks import Bank, Surroundings, find_bank, take_words
from .choice import first_grid, next_grid
from .evidence import SAMPLE, holds_any, shows_next_answers
from .grids import PACKED, PARTED, SHAPED, Extent, Grid, take_grid
from .memory import Amount, Number
from .page import OWN, PREVIOUS, Page, Passage, Rows, Way
from .sizes import check_numbers, check_promise, misfit, numbers_of, promised_words

_A_ROW = "a row is single letters, packed or parted by spaces, tabs, commas, semicolons or |"
_NO_TITLES = (
    f.GAPS | f.NEVER_WORDS | f.NUMBERS | f.BANK_LABEL | f.GRID_LABEL | f.KEY_LABEL | f.FOOTER
) | (f.MARKER | f.WRAP)
_MOST_HEADER_LINES = 8
_MOST_TITLE_LINES = 3


class NoGrid(InputError):
    """A page that holds no grid at all."""


class NoGridButWords(NoGrid):
    """A page that is a list of words."""


class _Before(NamedTuple):
    """What the reading of one puzzle leaves for that of the next. For the first, all are 0."""

    stop: Amount  # of the lines that are taken
    puzzles: Amount
    words: Amount  # of the last puzzle
    cases: Amount  # how many puzzles a contest's file promises


def read_puzzle(page: Page) -> None:
    before = _Before(*page.carried[: len(_Before._fields)])
    extent: Extent | None = Extent(*page.carried[len(before) :][: len(Extent._fields)])
    if not before.stop:
        before = before._replace(stop=page.start)
        if page.skip(f.GAPS, page.start) == page.stop:
            page.complete(0, False)
            return page.go_on()
        if page.options.layout == "grid":
            take_grid(page, _all_lines(page), OWN)
            page.complete(0, True)
            return page.go_on()
        extent = _given_grid(page) if page.given_grid else first_grid(page)
    if not extent:
        raise _no_grid(page)
    grid = take_grid(page, extent, OWN)
    following, next_laid, answers = next_grid(page, extent, grid, before.puzzles)
    if following and next_laid and grid.has_holes and shows_next_answers(page):
        _pass_over(page, [extent])
        return page.go_on(grid.stop, *before[1:], *following)
    _pass_over(page, answers)
    head, stop = extent.head.at_most(grid.start), following.head if following else page.stop
    bank = find_bank(
        page,
        Surroundings(
            before.stop, head, grid, answers, stop, not following, extent.is_sized, bool(next_laid)
        ),
    )
    if not page.given_grid:
        _check_above(page, before.stop, extent, grid, bank)
        _check_below(page, stop, extent, grid, bank)
    promised = promised_words(page, extent.head, extent.start)
    words = take_words(page, bank.listings, promised)
    if promised is not None:
        check_promise(page, page.above(extent.start), "word", promised, words)
    cases = _check_numbers(page, before, extent, grid, bank, words, bool(following))
    if before.puzzles and not before.words and words and bank.listings[0].start > grid.start:
        if page.count_found((page.start * 0 + words).at_most(SAMPLE), 2, PREVIOUS) > 1:
            page.note("shared", bank.listings[0].start)
    page.complete(words, True, *_title(page, before.stop, head, bank), *_key(page, bank.key))
    if not following:
        if cases > before.puzzles + 1:
            check_promise(page, page.skip(f.GAPS, page.start), "case", cases, before.puzzles + 1)
        return page.go_on()
    if (
        following.cols == extent.cols
        and following.head == grid.stop + 1
        and not page.has(grid.stop, f.RULE)
    ):
        page.note("two grids", following.start)
    return page.go_on(bank.stop, before.puzzles + 1, words, cases, *following)


def _given_grid(page: Page) -> Extent:
    start = page.find(f.ROW, page.start)
    stop = page.find_last(f.ROW, start, page.stop) + 1
    return Extent(start, stop, PARTED, start, stop - start, page.value(SIZE, start))


def _all_lines(page: Page) -> Extent:
    """`--layout grid`."""
    start, stop = page.skip(f.GAPS, page.start), page.above(page.stop) + 1
    odd = page.skip(f.GAPS | f.ROW | f.TOKEN, start, stop)
    kind = PARTED if page.any(f.ROW, start, stop) else PACKED
    if kind == PARTED:
        odd = page.skip(f.GAPS | f.ROW | f.TIP, start, stop)
    elif (
        page.find_unlike(WIDTH, start, stop, f.GAPS) < stop
        and page.find_unlike(INDENT, start, stop, f.GAPS) < stop
    ):
        kind = SHAPED
    if odd < stop:
        raise page.error(
            odd, f"{page.quoted(odd)} cannot be a row, as --layout grid asks; {_A_ROW}"
        )
    return Extent(start, stop, kind, start, stop - start, page.value(SIZE, start))


def _no_grid(page: Page) -> InputError:
    header = page.find(f.NUMBERS, page.start)
    header = page.skip_last(f.GAPS, header, page.skip(f.NUMBERS | f.GAPS, header))
    if page.has(header, f.NUMBERS) and page.has(header + 1, f.FILLED) and not page.is_sheet:
        if len(numbers_of(page, header)) > 1:
            return misfit(page, header)
    first, lines = page.skip(f.GAPS, page.start), page.count(f.FILLED, page.start, page.stop)
    if 2 * page.count(f.THREE_WORDS | f.PROSE, page.start, page.stop) < lines:
        cause = "this looks like a list of words; to search for them, give it with -w"
        return page.error(first, f"no grid found: {cause}", NoGridButWords)
    cause = f"{_A_ROW}, and a grid has two rows or more. A list of words is given with -w"
    return page.error(first, f"no grid found: {cause}", NoGrid)


def _pass_over(page: Page, answers: list[Extent]) -> None:
    for extent in answers:
        page.assign("key", extent.start, extent.stop, f.FILLED)
        page.note("answers", extent.start)


def _is_in_bank(bank: Bank, line: Amount) -> bool:
    return any(each.start <= line < each.stop for each in bank.listings)


def _title(page: Page, start: Amount, stop: Amount, bank: Bank) -> tuple[Number, ...]:
    """As `Page.complete` takes it."""
    line, begin = page.find(f.TITLE_LINE, start, stop), REST
    if line == stop or _is_in_bank(bank, line):
        line, begin = (
            page.skip(_NO_TITLES, start, stop).at_most(page.find(f.HEADING, start, stop)),
            START,
        )
        for listing in bank.listings:
            if listing.start <= line < listing.stop:
                line = page.skip(_NO_TITLES, listing.stop, stop).at_most(stop)
        if line >= stop or page.has(line, f.COLON) or not page.has(line, f.WORDED | f.ROW):
            return 0, 0, 0
    page.assign("title", line, line + 1, f.FILLED)
    return line, line + 1, begin


def _key(page: Page, key: Passage | None) -> tuple[Number, ...]:
    if not key:
        return 0, 0, 0
    page.assign("key", key.start, key.stop, f.FILLED)
    if page.any(f.KEYED, key.start, key.stop):
        return page.find(f.KEYED, key.start), key.stop, BODY
    if key.stop > key.start + 1 or page.has(key.start, f.CLUED):
        page.note("key", key.start)
    return 0, 0, 0


def _check_numbers(
    page: Page,
    before: _Before,
    extent: Extent,
    grid: Grid,
    bank: Bank,
    words: Number,
    has_next: bool,
) -> Amount:
    """Returns how many puzzles the page promises."""
    lines, stop = [], grid.start.at_most(extent.start)
    line = page.find(f.NUMBERS, before.stop, stop)
    while line < stop and len(lines) < _MOST_HEADER_LINES:
        lines += [line] * (not _is_in_bank(bank, line))
        line = page.find(f.NUMBERS, line + 1, stop)
    cases = before.cases
    if lines and not before.puzzles and lines[0] == page.skip(f.GAPS, page.start):
        is_counted = bool(bank.listings) and bank.listings[0].count is not None
        is_contest = is_counted and len(lines) == 2 and len(numbers_of(page, lines[1])) == 2
        if len(numbers := numbers_of(page, lines[0])) == 1 and (has_next or is_contest):
            lines = lines[1:]
            cases = numbers[0] if is_contest and numbers[0] != words else cases
    check_numbers(page, lines, grid.shape, [words, before.puzzles + 1])
    return cases


def _check_above(page: Page, start: Amount, extent: Extent, grid: Grid, bank: Bank) -> None:
    """Lines above the grid may be rows, damaged or set apart."""
    line = page.above(grid.start)
    if line < start or extent.is_sized:
        return
    if line + 1 == grid.start and not page.has(line, f.NEVER_WORDS | f.NUMBERS):
        is_in_bank, is_below_row = _is_in_bank(bank, line), _is_like_a_row(page, line - 1, extent)
        is_nearly = _is_nearly_a_row(page, line, grid)
        if _is_damaged_row(page, line, grid) or (
            is_nearly and is_below_row and not (is_in_bank and page.has(line, f.TOKEN))
        ):
            raise _no_row(page, line, "if it is a title, put a blank line below it")
        if is_nearly and not is_in_bank:
            page.note("title", line)
    for _ in range(_MOST_TITLE_LINES):
        if line < start or _is_in_bank(bank, line):
            return
        is_pair = page.has(line, f.TOKEN) and page.value(WIDTH, line) == page.value(WIDTH, line - 1)
        if page.has(line, f.ROW) or is_pair or _is_like_a_row(page, line, extent):
            if not page.has(
                line, f.NUMBERS | f.NEVER_WORDS | f.FOOTER | f.BANK_LABEL | f.GRID_LABEL
            ):
                return page.note("title", line - is_pair)
        line = page.above(line)


def _check_below(page: Page, stop: Amount, extent: Extent, grid: Grid, bank: Bank) -> None:
    line = page.skip(f.GAPS, grid.stop, stop)
    if (
        line == stop
        or page.has(line, f.NUMBERS)
        or (
            line < bank.stop
            and not _is_in_bank(bank, line)
            and page.has(line, f.ROW)
            and page.has(line + 1, f.ROW)
        )
    ):
        return
    if page.has(line, f.ROW) and page.value(SEPARATOR, line) == page.value(
        SEPARATOR, grid.stop - 1
    ):
        cells = page.value(SIZE, line)
        is_long = _is_in_bank(bank, line) and cells >= grid.shape[1].at_most(3)
        if extent.kind == PARTED and (is_long or cells == grid.shape[1]):
            raise page.error(
                line,
                f"this looks like a row, but the grid ended at line {page.number_of(grid.stop - 1)}; "
                "remove what parts them, or if these are words, write them after Words: on one line",
            )
    if line == grid.stop:
        is_nearly = _is_nearly_a_row(page, line, grid)
        is_nearly = is_nearly and extent.rows > 1 and not extent.is_sized and not grid.sides
        if _is_damaged_row(page, line, grid) or (
            is_nearly
            and not holds_any(page, Passage(line, line + 1), Way(asked=SPACES))
            and not holds_any(page, Passage(line, line + 1), Way())
        ):
            raise _no_row(page, line, "put a blank line or Words: between the grid and its words")


def _is_like_a_row(page: Page, line: Amount, extent: Extent) -> bool:
    is_same_kind = page.has(line, f.ROW if extent.kind == PARTED else f.TOKEN)
    return is_same_kind and page.value(SIZE, line) == page.value(SIZE, extent.start)


def _is_nearly_a_row(page: Page, line: Amount, grid: Grid) -> bool:
    spare = page.value(SIZE, line) - grid.shape[1]
    return spare * spare <= 1 and not page.has(line, f.MIXED | f.BULLETED | f.CUES | f.NEVER_WORDS)


def _is_damaged_row(page: Page, line: Amount, grid: Grid) -> bool:
    if not page.has(line, f.DAMAGED) or page.has(line, f.KEYED | f.PLACED):
        return False
    return (
        2 * page.measure(Rows(line, line + 1, f.FILLED, SPACED, START, STOP)).most > grid.shape[1]
    )


def _no_row(page: Page, line: Amount, remedy: str) -> InputError:
    parts = page.text_of(line).replace(",", " ").replace(";", " ").split()
    odd = [part for part in parts if len(part) > 1]
    why = (
        f"{odd[0][:20]!r} is no cell"
        if 0 < len(odd) < len(parts)
        else "it is not spelled like the rows"
    )
    return page.error(
        line, f"this line touches the grid but is no row: {why}; correct it, or {remedy}"
    )
