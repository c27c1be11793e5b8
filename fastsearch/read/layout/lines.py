"""A page as lines, each judged by itself: could it be a row, and of which cells?"""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...inputs import ReadOptions
from ...model.errors import InputError
from ...model.letters import letters_of
from ...model.log import Log
from ..decode import tidy
from .cues import is_aside

# The kinds of line. The first three are gaps, which hold nothing.
BLANK = 0
EMPTY = 1  # separators alone: blank, or a row of holes
RULE = 2  # ---- and the like
ROW = 3  # parted letters
TOKEN = 4  # no space in it: a packed row, or a word
TEXT = 5

HOLE_MARKS = ".#_-·•"
SEPARATORS = "\t|;,"
BARS = "│┃║｜"
STROKES = "-=*~–—" + "".join(map(chr, range(0x2500, 0x2580)))
_RULE_SIGNS = STROKES + SEPARATORS + "+: "
_DEPTH = 2  # of lines within a lone cell: a frame, in a cell of a sheet
_SAME_SIGNS = {**dict.fromkeys(BARS, "|"), "，": ",", "；": ";", "：": ": "}
_NOT_PACKED = frozenset(':"()[]{}<>')
# A row as a program prints it: ['C', 'A', 'T'],
_BRACKETED = (
    r"""[\[({]+ *((?:['"]?\w['"]?[, ]+)++['"]?\w['"]?|['"]\w+['"]) *[\])}]+[,;]?|'(\w+)',?"""
)


class Line(NamedTuple):
    kind: int
    raw: str = ""
    text: str = ""  # less indentation, and a spreadsheet's padding and quotes
    separator: str = ""
    cells: Sequence[str] = ""  # for TEXT, its fields
    left: str = ""  # text that stands beside a row of spaced letters
    right: str = ""

    @property
    def filled(self) -> int:
        """How many of its cells hold something."""
        return len(self.cells) - (self.cells.count("") if isinstance(self.cells, list) else 0)

    @property
    def indent(self) -> int:
        return len(self.raw) - len(self.raw.lstrip())

    def quoted(self) -> str:
        return repr(self.text[:40] + "..." * (len(self.text) > 40))


_BLANK_LINE = Line(BLANK)
_quick = partial(tuple.__new__, Line)  # for the commonest lines, at a third of the cost


class Page(NamedTuple):
    lines: list[Line]
    name: str
    options: ReadOptions
    log: Log
    sheet: bool = False  # If so, a row's empty cells at the right may be left out.

    def note(self, kind: str, at: int, text: str) -> None:
        self.log.note(kind, text, f"{self.name}:{at + 1}")

    def error(self, at: int, cause: str) -> InputError:
        return InputError(cause, line=at + 1)

    def kind_at(self, at: int) -> int:
        return self.lines[at].kind if 0 <= at < len(self.lines) else BLANK

    def skip_gaps(self, at: int) -> int:
        """The first line from `at` on that holds something, or the end."""
        while at < len(self.lines) and self.lines[at].kind <= RULE:
            at += 1
        return at


def lines_of_text(text: str) -> list[Line]:
    if not text.isascii():
        for sign, plain in _SAME_SIGNS.items():
            text = text.replace(sign, plain)
    raws = text.split("\n")
    if len(raws) < 10_000:
        return list(map(line_of, raws))
    judged = {raw: line_of(raw) for raw in set(raws)}  # A tall, thin grid has few distinct rows.
    return list(map(judged.__getitem__, raws))


def line_of_cells(cells: Sequence[str]) -> Line:
    fields = [
        cell if not cell or (cell.isascii() and cell.isalpha()) else _field(cell) for cell in cells
    ]
    if sum(map(bool, fields)) > 1:  # A page number may be level with a title, or with words.
        fields = ["" if len(field) > 3 and is_aside(field) else field for field in fields]
    return _of_fields("\t".join(fields), "\t", fields, 0)


def _field(cell: str) -> str:
    return ", ".join(tidy(cell).strip().splitlines()).replace("\t", " ").replace("：", ": ")


def line_of(raw: str, depth: int = 0) -> Line:
    text = raw.strip(" \u3000")
    if text.isalpha():
        return _quick((TOKEN, raw, text, "", text if text.isascii() else letters_of(text), "", ""))
    if not text:
        return _BLANK_LINE
    if len(text) & 1 and (cells := text[::2]).isalpha():
        separator = text[1]
        if separator in " ,\t;" and text.count(separator) == len(text) // 2:
            return _quick((ROW, raw, text, separator, cells, "", ""))
    if text[0] in "[({'" and (row := re.fullmatch(_BRACKETED, text[:9999])):
        return line_of(re.sub("['\"]", "", row[1] or row[2]), depth)
    if text[0] in "[]{}`" and (not text.strip("[]{}`,;") or re.fullmatch(r"```\w+", text)):
        return Line(RULE, raw, text)
    if text[:3:2] == "[]" and re.fullmatch(r"(?:\[\w\] ?){2,}+", text):
        return Line(ROW, raw, text, "]", re.findall(r"\w", text))
    separators = [separator for separator in SEPARATORS if separator in text]
    line = _delimited(raw, separators, depth) if separators else _undelimited(raw)
    return line._replace(kind=RULE) if _is_rule(text) else line


def is_single(field: str) -> bool:
    return len(field) == 1 or (not field.isascii() and len(letters_of(field)) == 1)


def _is_rule(text: str) -> bool:
    if not text.strip(_RULE_SIGNS):
        return sum(sign in STROKES for sign in text[:999]) > 1
    if text[0] == "|":
        return text[:2] == "|_" and not text.strip("|_")
    return len(text) > 2 and text[0] in "_#" and not text.strip(text[0])


def _undelimited(raw: str) -> Line:
    text = raw.strip()
    if len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1]:
        text = text[1:-1].strip()
    fields = text.split()
    if not fields:
        return Line(BLANK)
    if len(fields) == 1 and _NOT_PACKED.isdisjoint(text):
        return Line(TOKEN, raw, text, "", letters_of(text))
    has_gap = len(fields) > 3 and "  " in text.expandtabs()
    if has_gap and not all(map(is_single, fields)) and (row := with_sides(raw, 3)):
        return row
    is_page_number = len(fields) == 3 and fields[::2] == ["-", "-"] and fields[1].isdecimal()
    is_bulleted = len(fields) == 2 and fields[0] in "-*•" and fields[1][0].isalpha()
    if len(fields) > 1 and _are_cells(fields) and not is_page_number and not is_bulleted:
        return Line(ROW, raw, text, " ", _compact(fields))
    return Line(TEXT, raw, text, " ", fields)


def _delimited(raw: str, separators: list[str], depth: int) -> Line:
    lines = [_of_fields(raw, each, _fields(raw, each), depth) for each in separators]
    if row := next((line for line in lines if line.kind != TEXT), None):
        return row
    # The separators may only group letters that are parted by spaces, or part the words beside.
    spaced = _undelimited(raw.replace("|", " "))
    if spaced.kind == ROW and (spaced.left or spaced.right or set(separators) <= set("\t|")):
        return spaced if "|" not in raw else spaced._replace(separator="|")
    return lines[0]


def _fields(raw: str, separator: str) -> list[str]:
    text = raw.strip(" ")
    fields = text.split(separator)
    if '"' in text:
        with suppress(csv.Error):
            fields = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return list(map(str.strip, fields))


def _of_fields(raw: str, separator: str, fields: list[str], depth: int) -> Line:
    filled = [field for field in fields if field]
    text = raw.strip(" " + SEPARATORS)
    if not filled or not text:
        return Line(EMPTY, raw, "", separator, fields)
    if len(filled) == 1 and not is_single(filled[0]) and depth < _DEPTH:
        before = raw[: max(raw.find(filled[0]), 0)]  # Its spaces may be holes.
        return line_of(" " * (len(before) - len(before.rstrip(" "))) + filled[0], depth + 1)
    if separator == "," and " " in fields[0] and ", " in text:  # Words go N, S, E, or W.
        return Line(TEXT, raw, text, separator, fields)
    if _are_cells(filled) or "111" in "".join("01"[_is_letter(field)] for field in fields):
        return Line(ROW, raw, text, separator, _compact(fields))
    return Line(TEXT, raw, text, separator, fields)


def _compact(fields: list[str]) -> Sequence[str]:
    text = "".join(fields)
    return text if len(text) == len(fields) and "" not in fields else fields


def _is_letter(field: str) -> bool:
    return is_single(field) and (field[0].isalnum() or field in ".#_")


def _are_cells(fields: list[str]) -> bool:
    """Whether all are single letters, or half of them are and the others are such as QU."""
    longer = [field for field in fields if not is_single(field)]
    if not longer:
        return True
    if not all(len(field) <= 3 and field.isalpha() for field in longer):
        return False
    letters = "".join(field for field in fields if _is_letter(field) and not field.isdecimal())
    return len(letters) >= max(2, len(longer)) and not is_mixed_case(letters)


def is_mixed_case(text: str) -> bool:
    return not text.isupper() and text != text.lower()


def with_sides(raw: str, least: int) -> Line | None:
    """The line as `least` spaced letters or more, with text beside them past a wider gap."""
    raw = raw.expandtabs()
    run = re.search(rf"(?<!\S)[\w.#·•-]( +)(?:\S +){{{max(least - 2, 0)},}}\S(?!\S)", raw)
    if not (run := run or (re.search(r"(?<!\S)\w(?!\S)()", raw) if least == 1 else None)):
        return None
    pitch = min(map(len, re.findall(" +", run[0])), default=1)
    gaps = [gap.span() for gap in re.finditer(f" {{{pitch + 1},}}", raw.rstrip())]
    start, stop = run.span()
    if raw[stop:].strip():  # The last of the letters may be a bullet, or start a phrase.
        stop = max((first for first, _ in gaps if start < first <= stop), default=0)
    if raw[:start].strip():
        start = min((last for _, last in gaps if start <= last < stop), default=stop)
    cells = raw[start:stop].split()
    left, right = raw[:start].strip(), raw[stop:].strip()
    if len(cells) < least or not any(map(str.isalpha, left + right)):
        return None
    row = " " * start + raw[start:stop]
    return Line(ROW, row, row.strip(), " ", _compact(cells), left, right)
