"""Lines of numbers: the sizes that they may give, and the check that they count something."""

from collections.abc import Iterator
from itertools import pairwise

from ....kernels.read.lines import SIZE, WIDTH
from ....model.errors import MAX_CELLS, InputError, check_cells
from ..lines import flags as f
from ..trace.page import Page
from ..trace.tape import Amount, Number

MOST_NUMBERS = 4  # a case number, rows, columns and words
Shape = tuple[Amount, Amount]
_REMEDY = "correct the one or the other"


def numbers_of(page: Page, line: Amount) -> list[Amount]:
    if page.has(line, f.SIZE):
        last = page.label(line, 2)
        return [page.label(line), page.label(line, 1) if last < 0 else last]
    numbers = [page.label(line)]
    while len(numbers) < MOST_NUMBERS and (number := page.label(line, len(numbers))) >= 0:
        numbers.append(number)
    return numbers


def headers_at(page: Page, at: Amount) -> Iterator[tuple[Amount, list[Shape]]]:
    """(the line after it, the shapes that it may give) of each header from here, longest first."""
    headers: list[tuple[Amount, list[Amount]]] = []
    numbers: list[Amount] = []
    line = at
    while page.has(line, f.NUMBERS):
        if len(numbers := numbers + numbers_of(page, line)) > MOST_NUMBERS:
            break
        headers.append((line + 1, numbers))
        if page.has(line, f.SIZE):
            break
        line = page.skip(f.GAPS, line + 1)
    for after, numbers in reversed(headers):
        top = page.skip(f.GAPS, after)
        if len(numbers) == 1:
            is_side = numbers[0] > 1 and page.value(SIZE, at) != page.value(SIZE, top)
            if is_side and _is_packed(page, top, numbers[0]):
                yield after, [(numbers[0], numbers[0])]
        elif not page.has(top, f.NUMBERS) or page.has(after - 1, f.SIZE):
            yield after, _likeliest_first(page, at, top, numbers)
        elif len(numbers) == 2 and len(headers[0][1]) == 2:  # Else they are all rows of digits.
            yield after, list(pairwise(numbers))


def _is_packed(page: Page, top: Amount, side: Amount) -> bool:
    """Whether a line could start a square of this side. One number more often counts words."""
    width = page.value(WIDTH, top)
    is_first = page.above(page.above(top)) < page.start
    if width == side * side:
        return is_first or side > 4
    return width == side and page.has(top, f.TOKEN) and is_first


def _likeliest_first(page: Page, at: Amount, top: Amount, numbers: list[Amount]) -> list[Shape]:
    shapes, size = list(pairwise(numbers)), page.value(SIZE, top)
    if len(shapes) > 1 and page.has(at, f.ROW) and page.value(SIZE, at) == size:
        return shapes[:1]  # It may be a row.
    return sorted(shapes, key=lambda shape: (shape[1] != size, shape[0] == 1))


def promised_words(page: Page, head: Amount, start: Amount) -> Amount | None:
    """The third number of the line above a grid that fits it."""
    numbers = numbers_of(page, page.above(start)) if head < start else []
    return numbers[2] if len(numbers) == 3 else None


def check_numbers(page: Page, lines: list[Amount], shape: Shape, others: list[Number]) -> None:
    """Each number above a grid gives its size, or one of these counts."""
    for line in lines:
        numbers = numbers_of(page, line)
        is_pair = len(numbers) == 2
        if page.has(line, f.SIZE) and tuple(numbers) != shape:
            raise misfit(page, line)
        is_turned = is_pair and tuple(numbers) != shape and tuple(numbers) == shape[::-1]
        if is_turned or any(number not in (*shape, *others, 1) for number in numbers):
            page.note("number", line)


def check_promise(page: Page, line: Amount, noun: str, promised: Amount, found: Number) -> None:
    if promised != found:
        cause = f"the header promises {promised.counted(noun)} and the file has {found:,}"
        raise page.error(line, f"{cause}; {_REMEDY}")


def misfit(page: Page, header: Amount) -> InputError:
    """The error for a size that the lines below it do not fit."""
    height, width = numbers_of(page, header)[:2]
    if height * width > MAX_CELLS:
        try:
            page.refuse(check_cells, height * width)
        except InputError as error:
            return page.error(header, f"the size header is {height}x{width}: {error.cause}")
    remedy = "correct it or the header, which gives rows first"
    start = page.skip(f.GAPS, header + 1)
    stop = page.skip(f.ROW | f.TOKEN, start, start + height)
    odd = page.find_unlike(SIZE, start, stop) if page.value(SIZE, start) == width else start
    if odd < stop:
        cells = page.value(SIZE, odd).counted("cell")
        return page.error(odd, f"this row has {cells} and the header says {width}; {remedy}")
    if stop - start == height:
        return page.error(
            header, f"the grid has more rows than the {height} of the header; {remedy}"
        )
    rows = (stop - start).counted("row")
    return page.error(header, f"the grid has {rows} and the header says {height}; {remedy}")
