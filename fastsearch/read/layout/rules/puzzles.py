"""Reads the next puzzle of a page: its grid, and then the bank, title and key round it."""

from typing import NamedTuple

from ....kernels.read.cells import SPACED
from ....kernels.read.lines import BODY, INDENT, REST, SEPARATOR, SIZE, START, WIDTH
from ....model.errors import InputError
from ..lines import flags as f
from ..trace.page import OWN, PREVIOUS, Page, Passage
from ..trace.tape import Amount, Number
from .banks import Bank, Surroundings, find_bank, take_words
from .choice import first_grid, next_grid
from .evidence import SAMPLE, shows_next_answers
from .grids import PACKED, PARTED, RAGGED, SHAPED, Extent, Laid, take_grid
from .neighbours import check_above, check_below
from .sizes import check_numbers, check_promise, misfit, numbers_of, promised_words

_A_ROW = "a row is single letters, packed or parted by spaces, tabs, commas, semicolons or |"
_NO_TITLES = (
    f.GAPS | f.NEVER_WORDS | f.NUMBERS | f.BANK_LABEL | f.GRID_LABEL | f.KEY_LABEL | f.FOOTER
) | (f.MARKER | f.WRAP)
_MOST_HEADER_LINES = 8
_FEW_ROWS = 4  # With one of them damaged, so few are not found as a grid.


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
    grid = take_grid(page, extent, OWN, not _is_one_row(page, extent, before.stop))
    following, next_laid, answers = next_grid(page, extent, grid, before.puzzles)
    if following and next_laid and grid.has_holes and shows_next_answers(page):
        _pass_over(page, [extent])
        return page.go_on(grid.stop, *before[1:], *following)
    head, stop = extent.head.at_most(grid.start), following.head if following else page.stop
    is_last, knows_next = not following, bool(next_laid)
    round_it = Surroundings(
        before.stop, head, grid, answers, stop, is_last, extent.is_sized, knows_next
    )
    bank = find_bank(page, round_it)
    _pass_over(page, [each for each in answers if not bank.holds(each.start)])
    if not page.given_grid:
        check_above(page, before.stop, extent, grid, bank)
        check_below(page, stop, extent, grid, bank)
    promised = promised_words(page, extent.head, extent.start)
    words = take_words(page, bank.listings, promised)
    if promised is not None:
        check_promise(page, page.above(extent.start), "word", promised, words)
    cases = _check_numbers(page, before, extent, grid, bank, words, bool(following))
    if before.puzzles and not before.words and words:
        first, sample = bank.listings[0].start, page.constant(words).at_most(SAMPLE)
        if first > grid.start and page.count_found(sample, 2, PREVIOUS) > 1:
            page.note("shared", first)
    page.complete(words, True, *_title(page, before.stop, head, bank), *_key(page, bank.key))
    if not following:
        if cases > before.puzzles + 1:
            check_promise(page, page.skip(f.GAPS, page.start), "case", cases, before.puzzles + 1)
        return page.go_on()
    is_close = following.head == grid.stop + 1 and not page.has(grid.stop, f.RULE)
    if is_close and following.cols == extent.cols:
        page.note("two grids", following.start)
    return page.go_on(bank.stop, before.puzzles + 1, words, cases, *following)


def _is_one_row(page: Page, extent: Extent, start: Amount) -> bool:
    """Whether a parted line holds all of its bank as it stands.

    If its square does too, only a line that is parted by spaces, as `convert` writes a row, is one.
    """
    if extent.rows > 1 or extent.kind != PARTED or extent.is_sized or page.options.shape:
        return False
    with page.quietly():
        grid, stop = take_grid(page, extent, OWN, folds=False), page.find(f.ROW, extent.stop)
        round_it = Surroundings(start, grid.start, grid, [], stop, stop == page.stop, False, False)
        words = page.constant(take_words(page, find_bank(page, round_it).listings, None))
        if not 0 < page.count_found(words, 1, OWN) == words:
            return False
        take_grid(page, extent, OWN)
        return (
            page.value(SEPARATOR, extent.start) == SPACED or page.count_found(words, 1, OWN) < words
        )
    return False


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
    elif all(page.find_unlike(name, start, stop, f.GAPS) < stop for name in (WIDTH, INDENT)):
        kind = SHAPED
    if odd < stop:
        raise page.error(
            odd, f"{page.quoted(odd)} cannot be a row, as --layout grid asks; {_A_ROW}"
        )
    return Extent(start, stop, kind, start, stop - start, page.value(SIZE, start))


def _no_grid(page: Page) -> InputError:
    header = page.find(f.NUMBERS, page.start)
    header = page.skip_last(f.GAPS, header, page.skip(f.NUMBERS | f.GAPS, header))
    is_header = page.has(header, f.NUMBERS) and page.has(header + 1, f.FILLED)
    if is_header and not page.is_sheet and len(numbers_of(page, header)) > 1:
        return misfit(page, header)
    first, lines = page.skip(f.GAPS, page.start), page.count(f.FILLED, page.start, page.stop)
    last = page.above(page.stop)
    is_block = 2 < lines <= _FEW_ROWS and last - first < lines and not page.is_sheet
    if is_block and page.value(WIDTH, first) == page.value(WIDTH, last) > 0:
        take_grid(page, Extent(first, last + 1, RAGGED, first, lines, lines), OWN)  # It raises.
    if 2 * page.count(f.THREE_WORDS | f.PROSE, page.start, page.stop) < lines:
        cause = "this looks like a list of words; to search for them, give it with -w or --pair"
        return page.error(first, f"no grid found: {cause}", NoGridButWords)
    cause = f"{_A_ROW}, and a grid has two rows or more. A list of words is given with -w or --pair"
    return page.error(first, f"no grid found: {cause}", NoGrid)


def _pass_over(page: Page, answers: list[Extent]) -> None:
    for extent in answers:
        page.assign("key", extent.start, extent.stop, f.FILLED)
        page.note("answers", extent.start)


def _title(page: Page, start: Amount, stop: Amount, bank: Bank) -> tuple[Number, ...]:
    """As `Page.complete` takes it."""
    line, begin = page.find(f.TITLE_LINE, start, stop), REST
    if line == stop or bank.holds(line):
        line = page.skip(_NO_TITLES, start, stop).at_most(page.find(f.HEADING, start, stop))
        begin = START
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
    grid: Laid,
    bank: Bank,
    words: Number,
    has_next: bool,
) -> Amount:
    """Returns how many puzzles the page promises."""
    lines: list[Amount] = []
    stop = grid.start.at_most(extent.start)
    line = page.find(f.NUMBERS, before.stop, stop)
    while line < stop and len(lines) < _MOST_HEADER_LINES:
        lines += [line] * (not bank.holds(line))
        line = page.find(f.NUMBERS, line + 1, stop)
    cases = before.cases
    if lines and not before.puzzles and lines[0] == page.skip(f.GAPS, page.start):
        is_counted = bool(bank.listings) and bank.listings[0].count is not None
        is_contest = is_counted and len(lines) == 2 and len(numbers_of(page, lines[1])) == 2
        if len(numbers := numbers_of(page, lines[0])) == 1 and (has_next or is_contest):
            lines = lines[1:]
            cases = numbers[0] if is_contest and numbers[0] != words else cases
    if extent.is_sized and page.options.shape:
        lines = [line for line in lines if line < extent.head]
    check_numbers(page, lines, grid.shape, [words, before.puzzles + 1])
    return cases
