"""Takes the row and column numbers off a page's grids, before it is cut into blocks."""

import re
from typing import NamedTuple

from .grids import rows_at
from .lines import BLANK, ROW, RULE, TEXT, TOKEN, Line, Page, line_of

_LABEL = r'[\s|,;]*+"?(\d{1,5}|[A-Za-z])(?:[:)]|[."]?(?=[\s|,;]|$))( *[\t|,;])?'
_FIRST_LABELS = ("0", "1", "00", "01", "001", "A", "a")


class _Run(NamedTuple):
    """Lines whose labels count upwards."""

    places: list[int]  # in page.lines
    labels: list[str]
    rows: list[Line]  # the lines without their labels

    @property
    def width(self) -> int:
        return max(map(_letters, self.rows), default=0)

    @property
    def lettered(self) -> bool:
        return any(_is_lettered(row, mostly=True) for row in self.rows)


def remove_numbering(page: Page) -> None:
    starts = "".join([line.text[:6] for line in page.lines])
    if "0" not in starts and "1" not in starts:
        return
    filled = [at for at, line in enumerate(page.lines) if line.kind > RULE]
    first, begun = 0, False  # Once there is a grid, numbered tokens are a list of words.
    while first < len(filled):
        at, run = filled[first], _run_from(page, filled, first)
        stop = first + len(run.rows)
        if run.width > 1:
            above, below = filled[max(first - 1, 0) : first], filled[stop : stop + 1]
            headers = [each for each in above + below if _heads(page, page.lines[each], run)]
            if headers or _stands_alone(page, run, begun):
                _refuse_a_skipped_number(page, run, set(below) - set(headers))
                _remove(page, run, headers)
                first, begun = stop, True
                continue
        _remove_column_numbers(page, at)
        if not begun and _is_lettered(page.lines[at]):
            begun = page.kind_at(at) == ROW or (at > 0 and _is_lettered(page.lines[at - 1]))
        first = max(first + 1, stop - 1)


def _run_from(page: Page, filled: list[int], first: int) -> _Run:
    run = _Run([], [], [])
    for at in map(filled.__getitem__, range(first, len(filled))):
        label = re.match(_LABEL, page.lines[at].raw)
        if not label or not _continues(run.labels, label[1]):
            break
        row = _unlabelled(page.lines[at], label)
        if row.kind in (TEXT, RULE):
            break
        if run.rows and not row.filled and page.kind_at(at - 1) == BLANK:
            break  # A count of words, not a row of holes.
        run.places.append(at)
        run.labels.append(label[1])
        run.rows.append(row)
    ends = [row.raw.rstrip(" \t|,;") for row in run.rows]
    if run.lettered and run.labels[0].isdecimal() and all(map(str.endswith, ends, run.labels)):
        both = zip(ends, run.labels, strict=True)  # They stand at the right too.
        run.rows[:] = [line_of(end.removesuffix(label)) for end, label in both]
    return run


def _heads(page: Page, line: Line, run: _Run) -> bool:
    """Whether a line labels the columns of the run."""
    header, lines = _column_labels(line), [page.lines[at] for at in run.places]
    if len(header) < run.width or (run.labels[0].isalpha() and not header[0].isdecimal()):
        return False
    if all(each.kind in (ROW, TOKEN) and len(each.cells) == _letters(line) for each in lines):
        return False  # It is as wide as they are with their labels, so all are simply rows.
    return len(header) == run.width or (run.lettered and len(lines) > 1)


def _stands_alone(page: Page, run: _Run, begun: bool) -> bool:
    """Whether labels with no header are row numbers."""
    if len(run.rows) < 2 or run.labels[0].isalpha() or not all(row.filled for row in run.rows):
        return False
    if all(row.kind == TOKEN for row in run.rows):
        after = page.lines[min(run.places[-1] + 1, len(page.lines) - 1)].text
        goes_on = after.startswith(str(int(run.labels[-1]) + 1))
        return not begun and not goes_on and len({row.filled for row in run.rows}) == 1
    if any(row.kind == TOKEN and row.filled > 1 for row in run.rows):
        return False
    lines = [page.lines[at] for at in run.places]
    if any(line.kind == TEXT or line.separator != run.rows[0].separator for line in lines):
        return True
    whole = rows_at(page, run.places[0])
    if (
        not run.lettered
        or page.kind_at(run.places[0] - 1) == ROW
        or len(whole[1] if whole else ()) > len(lines)
    ):
        return False
    doubt = "the first column was read as row numbers; if it is part of the grid, give "
    page.note("numbered", run.places[0], doubt + "--layout grid")
    return True


def _refuse_a_skipped_number(page: Page, run: _Run, below: set[int]) -> None:
    for at in below:
        label = re.match(_LABEL, page.lines[at].raw)
        if label and label[1].isdecimal() and page.kind_at(at - 1) != BLANK:
            row = _unlabelled(page.lines[at], label)
            if row.kind == run.rows[0].kind and row.filled == run.width:
                cause = f"row number {label[1]} follows {run.labels[-1]}; correct the numbers"
                raise page.error(at, cause)


def _remove(page: Page, run: _Run, headers: list[int]) -> None:
    widest = max(run.rows, key=_letters)
    for at, row in zip(run.places, run.rows, strict=True):
        page.lines[at] = row if row.filled else _holes_like(widest)
    if run.width > 9 and headers and 0 < headers[0] < run.places[0]:
        tens = headers[0] - 1  # They may stand above the units.
        headers = [tens] * page.lines[tens].text.replace(" ", "").isdecimal() + headers
    for at in headers:
        page.lines[at] = Line(BLANK)


def _unlabelled(line: Line, label: re.Match[str]) -> Line:
    """Spaces in the label's place keep a shaped grid lined up."""
    indent = "" if label[2] else " " * label.end()
    row = line_of(indent + line.raw[label.end() :])
    return row._replace(right=line.right) if line.right else row


def _holes_like(model: Line) -> Line:
    raw = model.raw
    for cell in sorted(set(model.cells) - {""}, key=len, reverse=True):
        raw = raw.replace(cell, ".")
    return line_of(raw)


def _remove_column_numbers(page: Page, at: int) -> None:
    line = page.lines[at]
    labels = _column_labels(line) if line.separator and line.text[:1] in ("0", "1") else []
    if len(labels) < 3 or labels == ["1", "2", "3"] or page.kind_at(at - 1) == ROW:
        return  # 1 2 3 is as likely a row.
    below = page.skip_gaps(at + 1)
    if below == len(page.lines):
        return
    rows = (rows_at(page, below) or (0, [page.lines[below]]))[1]
    if rows[0].filled == len(labels) and all(map(_is_lettered, rows)):
        doubt = "this line was read as column numbers; if it is a row, give --layout grid"
        page.note("numbered", at, doubt)
        page.lines[at] = Line(BLANK)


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


def _letters(row: Line) -> int:
    """Its cells, less any words beside them."""
    return sum(0 < len(cell) < 3 for cell in row.cells) if row.kind == ROW else row.filled


def _is_lettered(line: Line, mostly: bool = False) -> bool:
    """Whether it could be a row, and has no digits, or mostly not."""
    if line.kind not in (ROW, TOKEN) or line.filled < 2:
        return False
    digits = len(re.findall(r"\d", line.text))
    return 2 * digits <= line.filled if mostly else not digits
