"""The numbers and letters that label the rows and columns of a grid."""

from collections.abc import Sequence

from ....kernels.characters import DIGIT, LETTER
from ....kernels.read.cells import UNPARTED
from ....kernels.read.lines import INNER, INNER_END, LABEL, LETTERED, count_labels
from ...text.characters import page_of, text_for_kernels
from ...text.contents import padded
from ..lines import flags as f
from ..trace.page import Page, Rows
from ..trace.tape import Amount

_FEWEST_COLUMNS = 4  # With no row labels, 1 2 3 is as likely a row.


def count_up(labels: Sequence[str]) -> bool:
    """For readers that find a grid by other means: whether these go 1 2 3, 0 1 2 or A B C."""
    data = page_of(" ".join(labels))
    text = text_for_kernels(padded(data))
    return count_labels(text, len(data)) == len(labels)


def without_labels(page: Page, rows: Rows) -> tuple[Rows, Amount, Amount]:
    """(the rows less their labels, the start and stop of the lines with any column labels)."""
    is_packed = rows.parted == UNPARTED
    above, below = page.above(rows.start), page.skip(f.GAPS, rows.stop)
    inner, header, footer = rows, None, None
    for line in rows.start, page.skip(f.GAPS, rows.start + 1):  # The tens may stand over the units.
        if _counts_columns(page, line, is_packed) and line + 1 < rows.stop:
            inner, header = inner._replace(start=page.skip(f.GAPS, line + 1)), line
        if header is not None or page.label(line) != 1:
            break
    may_be_header = header is None and page.has(above, f.TEXT | f.TOKEN)
    if may_be_header and _counts_columns(page, above, is_packed):
        header = above
    if inner.start + 1 < rows.stop and _counts_columns(page, rows.stop - 1, is_packed):
        inner, footer = inner._replace(stop=page.above(rows.stop - 1) + 1), rows.stop - 1
    elif header is not None and _counts_columns(page, below, is_packed):
        footer = below
    columns = header if header is not None else footer
    bare = _without_row_labels(page, inner, columns)
    if not bare and header is not None and _heads_letters(page, inner, header):
        bare = inner
        if header == rows.start:
            page.note("column numbers", header)
    if not bare:
        return rows, rows.start, rows.stop
    start = rows.start if header is None else header.at_most(rows.start)
    return bare, start, rows.stop if footer is None else (footer + 1).at_least(rows.stop)


def _counts_columns(page: Page, line: Amount, is_packed: bool) -> bool:
    return _columns(page, line, is_packed) > 1


def _columns(page: Page, line: Amount, is_packed: bool) -> Amount:
    count = page.count_across(line, False)
    return count.at_least(page.count_across(line, True)) if is_packed else count


def _without_row_labels(page: Page, rows: Rows, header: Amount | None) -> Rows | None:
    """`header` is the line of column labels, if there is one."""
    end = page.count_down(rows)
    if page.count(rows.mask, rows.start, end) < (2 if header is None else 1):
        return None
    is_lettered = page.label(rows.start, 0, LABEL) > LETTERED
    is_sure = page.any(f.LABELLED, rows.start, rows.stop)
    if rows.parted == UNPARTED:
        return rows if is_sure else None
    bare = rows._replace(begin=INNER)
    if end == rows.stop and page.count_down(rows, INNER_END) == end and not is_lettered:
        bare = bare._replace(end=INNER_END)  # They stand at the right too.
    measures = page.measure(bare)
    if measures.most < 2:
        return None
    if header is not None:
        columns = _columns(page, header, False)
        has_letters = measures.traits.has(LETTER) and measures.height > 1
        is_row = columns == page.measure(rows).most  # It is as wide as they are with their labels.
        is_named = not is_lettered or page.label(header, 1) < LETTERED
        fits = columns == measures.most or (has_letters and columns > measures.most)
        is_sure |= is_named and fits and not is_row
        if not is_sure:
            return None
    if end < rows.stop:
        if is_sure and not is_lettered and 0 <= page.label(end, 0, LABEL) < LETTERED:
            numbers = (page.label(line, 0, LABEL) for line in (end, page.above(end)))
            raise page.error(end, "row number {} follows {}; correct the numbers".format(*numbers))
        if is_sure and header is not None and page.count(rows.mask, rows.start, end) > 1:
            raise page.error(end, "this row lacks the label that the others have; correct it")
        return None
    if not is_sure:
        if is_lettered or not measures.traits.has(LETTER):
            return None
        page.note("row numbers", rows.start)
    return bare


def _heads_letters(page: Page, rows: Rows, header: Amount) -> bool:
    columns, measures = _columns(page, header, rows.parted == UNPARTED), page.measure(rows)
    if page.has(header, f.TEXT):
        return columns == measures.most
    is_numbers = 0 <= page.label(header) < LETTERED and not measures.traits.has(DIGIT)
    is_long = columns >= _FEWEST_COLUMNS or page.label(header) == 0
    return is_numbers and is_long and columns == measures.most
