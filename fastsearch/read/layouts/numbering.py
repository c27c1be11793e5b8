"""Takes the row and column numbers off a grid, before any layout is tried."""

import re

from .page import PACKED, Kind, Line, Page, judge
from .rows import block_at

_LABEL = re.compile(r'[\s|,;]*+"?(\d{1,5}|[A-Za-z])(?:[:)]|[."]?(?=[\s|,;]|$))( *[\t|,;])?')
_FIRST_LABELS = ("0", "1", "00", "01", "001", "A", "a")


def remove_numbering(page: Page) -> None:
    filled = [at for at, line in enumerate(page.lines) if not line.is_gap]
    for place, at in enumerate(filled):
        if _remove_row_numbers(page, filled, place) or _remove_column_numbers(page, at):
            return
        if at and _is_lettered(page.lines[at - 1]) and _is_lettered(page.lines[at]):
            return  # The grid has begun.


def _remove_row_numbers(page: Page, filled: list[int], first: int) -> bool:
    labels, rows = _numbered_run(page, filled, first)
    width = max((row.letters for row in rows), default=0)
    if width < 2:
        return False
    stop = first + len(rows)
    olds = [page.lines[at] for at in filled[first:stop]]
    around = filled[max(first - 1, 0) : first] + filled[stop : stop + 1]
    lettered = any(_is_lettered(row, mostly=True) for row in rows)
    headers = [
        at
        for at in around
        if len(header := _column_labels(page.lines[at])) >= width
        and not (labels[0] + header[0]).isalpha()
        and (lettered or len(header) == width)  # Else it is the first row of a grid of digits.
    ]
    if not headers:
        if len(rows) < 2 or not labels[0].isdecimal() or not all(row.letters for row in rows):
            return False
        if all(old.kind is Kind.ROW and old.separator == rows[0].separator for old in olds):
            if not lettered or len(block_at(page, filled[first]).rows) > len(rows):
                return False
            page.note(
                "numbered",
                olds[0],
                "the first column was read as row numbers; "
                "if it is part of the grid, give --layout grid",
            )
    for at in set(filled[stop : stop + 1]) - set(headers):
        label, row = _unlabelled(page.lines[at]) or ("", page.lines[at])
        touches = page.lines[at - 1].kind is not Kind.BLANK and rows[0].parted == row.parted
        if touches and label.isdecimal() and row.kind is Kind.ROW and row.letters == width:
            raise row.error(f"row number {label} follows {labels[-1]}; correct it, or add the row")
    for at, row in zip(filled[first:stop], rows, strict=True):
        page.lines[at] = (
            row if row.letters else _holes_like(max(rows, key=lambda r: r.letters), row)
        )
    if width > 9 and headers and re.fullmatch(r"[\d\s]+", page.lines[max(headers[0] - 1, 0)].text):
        headers.append(max(headers[0] - 1, 0))  # The tens, above the units.
    for at in sorted(set(headers) - set(filled[first:stop]), reverse=True):
        del page.lines[at]
    return True


def _numbered_run(page: Page, filled: list[int], first: int) -> tuple[list[str], list[Line]]:
    """The labels of the lines from here that count upwards, and those lines without them."""
    labels: list[str] = []
    rows: list[Line] = []
    for at in map(filled.__getitem__, range(first, len(filled))):
        found = _unlabelled(page.lines[at])
        if not found or not _continues(labels, found[0]) or found[1].kind is Kind.TEXT:
            break
        if labels and not found[1].letters and page.lines[at - 1].kind is Kind.BLANK:
            break  # A count of words, not a row of holes.
        labels.append(found[0])
        rows.append(found[1])
    ends = [row.raw.rstrip(" \t|,;") for row in rows]
    repeated = all(map(str.endswith, ends, labels)) and labels and labels[0].isdecimal()
    if repeated and any(
        _is_lettered(row, mostly=True) for row in rows
    ):  # They stand at the right too.
        bare = zip(rows, ends, labels, strict=True)
        rows = [judge(row.number, end.removesuffix(label)) for row, end, label in bare]
    return labels, rows


def _unlabelled(line: Line) -> tuple[str, Line] | None:
    """(label, the rest). Spaces in the label's place keep a shaped grid lined up."""
    if not (label := _LABEL.match(line.raw)):
        return None
    return label[1], judge(
        line.number, " " * (0 if label[2] else label.end()) + line.raw[label.end() :]
    )


def _holes_like(model: Line, empty: Line) -> Line:
    raw = model.raw
    for cell in sorted(set(model.cells) - {""}, key=len, reverse=True):
        raw = raw.replace(cell, ".")
    return judge(empty.number, raw)


def _remove_column_numbers(page: Page, at: int) -> bool:
    line = page.lines[at]
    labels = _column_labels(line) if line.separator != PACKED and line.text[0] in "01" else []
    if len(labels) < 3 or labels == ["1", "2", "3"]:
        return False  # 1 2 3 is as likely a row.
    rows = block_at(page, page.skip_gaps(at + 1)).rows
    if not rows or rows[0].letters != len(labels) or not all(map(_is_lettered, rows)):
        return False
    page.note(
        "numbered", line, "this line was read as column numbers; if it is a row, give --layout grid"
    )
    del page.lines[at]
    return True


def _column_labels(line: Line) -> list[str]:
    """The labels of a line that counts 1 2 3 or A B C, perhaps only by their last digits."""
    labels = re.findall(r"[^\W_]+", line.text)
    if len(labels) == 1:
        labels = list(labels[0])
    elif labels and len(labels[0]) > 1 and labels[0].isalpha():
        labels = labels[1:]  # The name of the corner.
    for first in 0, 1:
        if all(label in (str(n), f"{n:02}", str(n % 10)) for n, label in enumerate(labels, first)):
            return labels
    return labels if "ABCDEFGHIJKLMNOPQRSTUVWXYZ".startswith("".join(labels).upper()) else []


def _continues(labels: list[str], label: str) -> bool:
    if not labels:
        return label in _FIRST_LABELS
    if labels[-1].isdecimal():
        return label.isdecimal() and int(label) == int(labels[-1]) + 1
    return label == chr(ord(labels[-1]) + 1)


def _is_lettered(line: Line, mostly: bool = False) -> bool:
    """Whether it is a row with no digits, or mostly not."""
    if line.kind is not Kind.ROW or line.letters < 2:
        return False
    digits = len(re.findall(r"\d", line.text))
    return 2 * digits <= line.letters if mostly else not digits
