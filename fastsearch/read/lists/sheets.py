"""The sheets of a workbook as the text of word lists."""

from collections.abc import Iterator, Sequence

from ...inputs import ReadOptions
from ...model.errors import InputError
from ...model.log import Log
from ..workbooks.cells import read_sheets
from ..workbooks.shown import LINE_BREAK


def sheet_texts(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterator[str]:
    """A cell is one entry, unless most cells are lists."""
    for title, rows, fault, _ in read_sheets(data, path, log):
        if fault:
            raise InputError(f"sheet {title!r}: {fault.cause}", line=fault.line)
        cells = [cell for row in rows for cell in row if cell]
        if options.whole_lines:
            yield "\n".join(" ".join(cell.split()) for cell in cells)
            continue
        lists = sum("," in cell or LINE_BREAK in cell for cell in cells)
        are_whole = len(cells) > 1 and 2 * lists <= len(cells)
        yield "\n".join(_line(row, are_whole) for row in rows)


def _line(row: Sequence[str], are_whole: bool) -> str:
    is_list = sum(map(bool, row)) == 1 and LINE_BREAK in "".join(row)
    return "\t".join(map(_quoted, row) if are_whole and not is_list else row)


def _quoted(cell: str) -> str:
    is_heading = cell.endswith(":") or cell.startswith("# ")
    return cell if is_heading or not cell else '"' + cell.replace('"', '""') + '"'
