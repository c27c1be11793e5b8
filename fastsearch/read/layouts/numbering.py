"""Takes the row and column numbers off a grid, before any layout is tried."""

import re
from typing import NamedTuple

from .page import PACKED, Kind, Line, Page, judge
from .rows import block_at

_LABEL = re.compile(r'[\s|,;]*+"?(\d{1,5}|[A-Za-z])(?:[:)]|[."]?(?=[\s|,;]|$))( *[\t|,;])?')
_FIRST_LABELS = ("0", "1", "00", "01", "001", "A", "a")


class _Run(NamedTuple):
    """Lines whose labels count upwards."""

    places: list[int]  # in page.lines
    labels: list[str]
    rows: list[Line]  # the lines without their labels

    @property
    def width(self) -> int:
        return max((row.letters for row in self.rows), default=0)

    @property
    def lettered(self) -> bool:
        return any(_is_lettered(row, mostly=True) for row in self.rows)


def remove_numbering(page: Page) -> None:
    filled = [at for at, line in enumerate(page.lines) if not line.is_gap]
    for first, at in enumerate(filled):
        run = _run_from(page, filled, first)
        stop = first + len(run.rows)
        above, below = filled[max(first - 1, 0) : first], filled[stop : stop + 1]
        if run.width > 1:
            headers = [each for each in above + below if _heads(page, page.lines[each], run)]
            if headers or _stands_alone(page, run):
                _refuse_a_skipped_number(page, run, set(below) - set(headers))
                _remove(page, run, headers)
                return
        if _remove_column_numbers(page, at):
            return
        if at and _is_lettered(page.lines[at - 1]) and _is_lettered(page.lines[at]):
            return  # The grid has begun.


def _run_from(page: Page, filled: list[int], first: int) -> _Run:
    run = _Run([], [], [])
    for at in map(filled.__getitem__, range(first, len(filled))):
        label, row = _unlabelled(page.lines[at])
        if not _continues(run.labels, label) or row.kind in (Kind.TEXT, Kind.RULE):
            break
        if run.rows and not row.letters and page.lines[at - 1].kind is Kind.BLANK:
            break  # A count of words, not a row of holes.
        run.places.append(at)
        run.labels.append(label)
        run.rows.append(row)
    ends = [row.raw.rstrip(" \t|,;") for row in run.rows]
    if run.lettered and run.labels[0].isdecimal() and all(map(str.endswith, ends, run.labels)):
        both = zip(run.rows, ends, run.labels, strict=True)  # They stand at the right too.
        run.rows[:] = [judge(row.number, end.removesuffix(label)) for row, end, label in both]
    return run


def _heads(page: Page, line: Line, run: _Run) -> bool:
    """Whether a line labels the columns of the run."""
    header, lines = _column_labels(line), [page.lines[at] for at in run.places]
    if len(header) < run.width or (run.labels[0].isalpha() and not header[0].isdecimal()):
        return False
    if all(each.kind is Kind.ROW and len(each.cells) == line.letters for each in [line, *lines]):
        return False  # It is as wide as they are with their labels, so all are simply rows.
    return len(header) == run.width or (run.lettered and len(lines) > 1)


def _stands_alone(page: Page, run: _Run) -> bool:
    """Whether labels with no header are row numbers."""
    if len(run.rows) < 2 or run.labels[0].isalpha() or not all(row.letters for row in run.rows):
        return False
    lines = [page.lines[at] for at in run.places]
    if any(line.kind is Kind.TEXT or line.separator != run.rows[0].separator for line in lines):
        return True
    if not run.lettered or len(block_at(page, run.places[0]).rows) > len(lines):
        return False
    page.note(
        "numbered",
        lines[0],
        "the first column was read as row numbers; if it is part of the grid, give --layout grid",
    )
    return True


def _refuse_a_skipped_number(page: Page, run: _Run, below: set[int]) -> None:
    for at in below:
        label, row = _unlabelled(page.lines[at])
        touches = page.lines[at - 1].kind is not Kind.BLANK and run.rows[0].parted == row.parted
        if touches and label.isdecimal() and row.kind is Kind.ROW and row.letters == run.width:
            raise row.error(f"row number {label} follows {run.labels[-1]}; correct the numbers")


def _remove(page: Page, run: _Run, headers: list[int]) -> None:
    widest = max(run.rows, key=lambda row: row.letters)
    for at, row in zip(run.places, run.rows, strict=True):
        page.lines[at] = row if row.letters else _holes_like(widest, row)
    if run.width > 9 and headers and 0 < headers[0] < run.places[0]:
        tens = headers[0] - 1  # They may stand above the units.
        headers = [tens] * page.lines[tens].text.replace(" ", "").isdecimal() + headers
    for at in reversed(headers):
        del page.lines[at]


def _unlabelled(line: Line) -> tuple[str, Line]:
    """(label or "", the rest). Spaces in the label's place keep a shaped grid lined up."""
    if not (label := _LABEL.match(line.raw)):
        return "", line
    indent = "" if label[2] else " " * label.end()
    return label[1], judge(line.number, indent + line.raw[label.end() :])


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
