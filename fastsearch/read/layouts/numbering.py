"""Takes the row and column numbers off a grid, before any layout is tried."""

import re

from .page import Kind, Line, Page, judge
from .rows import block_at

_LABEL = re.compile(r'[\s|,;]*+("?(\d{1,5}|[A-Za-z])(?:[:)]|[."]?(?=[\s|,;])))')


def remove_numbering(page: Page) -> None:
    filled = [at for at, line in enumerate(page.lines) if not line.is_gap]
    for place, at in enumerate(filled):
        above = filled[place - 1] if place else None
        if _remove_row_numbers(page, above, filled, place) or _remove_column_numbers(page, at):
            return
        if above == at - 1 and _is_lettered(page.lines[above]) and _is_lettered(page.lines[at]):
            return  # The grid has begun.


def _remove_row_numbers(page: Page, above: int | None, filled: list[int], place: int) -> bool:
    labels: list[str] = []
    rows: dict[int, Line] = {}
    for at in (filled[each] for each in range(place, len(filled))):
        line = page.lines[at]
        label = _LABEL.match(line.raw)
        if not label or not _continues(labels, label[2]):
            break
        row = judge(line.number, _blanked(line.raw, label.span(1)))
        if row.kind is not Kind.ROW:
            break
        labels.append(label[2])
        rows[at] = row
    if len(rows) < 2:
        return False
    _remove_closing_numbers(rows, labels)
    width = max(row.letters for row in rows.values())
    header = [] if above is None else _column_labels(page.lines[above])
    headed = len(header) >= max(width, 2) and not (labels[0] + header[0]).isalpha()
    if headed and _could_be_cells(page, rows) and len(header) > width and not _has_letters(rows):
        headed = False  # The first row of a grid of digits.
    if not headed:
        if not labels[0].isdecimal() or width < 2 or not _has_letters(rows):
            return False
        if _could_be_cells(page, rows):
            block = block_at(page, filled[place])
            if len(block.rows) > len(rows) or any(map(_has_digits, rows.values())):
                return False
            page.note(
                "numbered",
                block.rows[0],
                "the first column was read as row numbers; "
                "if it is part of the grid, give --layout grid",
            )
    for at, row in rows.items():
        page.lines[at] = row
    if headed and above is not None:
        below = filled[place + len(rows) : place + len(rows) + 1]
        for at in [above, *(at for at in below if _column_labels(page.lines[at]) == header)]:
            page.lines[at] = judge(page.lines[at].number, "")
    return True


def _remove_closing_numbers(rows: dict[int, Line], labels: list[str]) -> None:
    """Some grids repeat each row's number at its right."""
    ends = [row.raw.rstrip(" \t|,;") for row in rows.values()]
    if labels[0].isdecimal() and all(map(str.endswith, ends, labels)) and _has_letters(rows):
        for (at, row), end, label in zip(list(rows.items()), ends, labels, strict=True):
            bare = judge(row.number, _blanked(row.raw, (len(end) - len(label), len(end))))
            rows[at] = bare if bare.kind is Kind.ROW else row


def _remove_column_numbers(page: Page, at: int) -> bool:
    line = page.lines[at]
    if not (line.parted and line.text[:1] in "01" and len(labels := _column_labels(line)) >= 4):
        return False
    rows = block_at(page, page.skip_gaps(at + 1)).rows
    if not rows or rows[0].letters != len(labels) or any(map(_has_digits, rows)):
        return False
    page.note(
        "numbered", line, "this line was read as column numbers; if it is a row, give --layout grid"
    )
    page.lines[at] = judge(line.number, "")
    return True


def _column_labels(line: Line) -> list[str]:
    """The labels of a line that counts 1 2 3 or A B C, perhaps only by their last digits."""
    labels = re.findall(r"[^\W_]+", line.text)
    labels = list(labels[0]) if len(labels) == 1 else labels
    for first in 0, 1:
        if all(label in (str(n), f"{n:02}", str(n % 10)) for n, label in enumerate(labels, first)):
            return labels
    return labels if "ABCDEFGHIJKLMNOPQRSTUVWXYZ".startswith("".join(labels).upper()) else []


def _continues(labels: list[str], label: str) -> bool:
    if not labels:
        return label in ("0", "1", "00", "01", "001", "A", "a")
    if label.isdecimal() != labels[-1].isdecimal():
        return False
    return (
        int(label) == int(labels[-1]) + 1
        if label.isdecimal()
        else ord(label) == ord(labels[-1]) + 1
    )


def _blanked(raw: str, span: tuple[int, int]) -> str:
    """Spaces in its place keep the columns of a shaped grid lined up."""
    return raw[: span[0]] + " " * (span[1] - span[0]) + raw[span[1] :]


def _could_be_cells(page: Page, rows: dict[int, Line]) -> bool:
    return all(page.lines[at].kind is Kind.ROW for at in rows)


def _is_lettered(line: Line) -> bool:
    return line.kind is Kind.ROW and line.letters > 1 and not _has_digits(line)


def _has_letters(rows: dict[int, Line]) -> bool:
    return any(cell and not cell.isdecimal() for row in rows.values() for cell in row.cells)


def _has_digits(line: Line) -> bool:
    return bool(re.search(r"\d", line.text))
