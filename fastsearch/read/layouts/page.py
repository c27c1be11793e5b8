"""A page as lines, each judged by itself: could it be a row, and of which cells?"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from ...alphabet.letters import letters_of
from ...errors import InputError, Log
from ..options import Reading

PACKED, SPACED = "", " "
_SEPARATORS = "\t|;,"
_BARS = re.compile("[│┃║｜]")
_RULE = re.compile(r"[-=+*~:|,;\t \u2013\u2014\u2500-\u257f]*+")
_STROKE = re.compile(r"[-=*~\u2013\u2014\u2500-\u257f]")
_NOT_PACKED = re.compile(r"""[:"()\[\]{}<>]""")


class Kind(Enum):
    BLANK = auto()
    SEPARATORS = auto()  # and nothing else: blank, or a row of holes
    RULE = auto()  # ---- and the like
    ROW = auto()  # or at least spelled like one
    TEXT = auto()


class Line(NamedTuple):
    number: int
    raw: str
    kind: Kind
    text: str = ""  # less indentation, and a spreadsheet's padding and quotes
    separator: str = PACKED
    cells: Sequence[str] = ""  # for TEXT, its fields

    @property
    def is_gap(self) -> bool:
        return self.kind not in (Kind.ROW, Kind.TEXT)

    @property
    def parted(self) -> bool:
        return self.separator != PACKED

    @property
    def letters(self) -> int:
        return len(self.cells) - (self.cells.count("") if isinstance(self.cells, list) else 0)

    def error(self, cause: str) -> InputError:
        return InputError(cause, line=self.number)

    def quoted(self) -> str:
        return repr(self.text[:40] + "..." * (len(self.text) > 40))


class Page:
    """In a `sheet`, a row's empty cells at the right are not written."""

    def __init__(
        self, text: str, path: str, reading: Reading, log: Log, sheet: bool = False
    ) -> None:
        self.path, self.reading, self.sheet, self._log = path, reading, sheet, log
        text = text if text.isascii() else _BARS.sub("|", text)
        self.lines = [judge(number, raw) for number, raw in enumerate(text.split("\n"), 1)]
        if any(line.kind is Kind.RULE for line in self.lines):
            self._keep_filler_rows()

    def note(self, kind: str, line: Line, text: str) -> None:
        self._log.note(kind, text, f"{self.path}:{line.number}")

    def skip_gaps(self, at: int) -> int:
        """The first line from `at` on that holds something, or the end."""
        while at < len(self.lines) and self.lines[at].is_gap:
            at += 1
        return at

    def _keep_filler_rows(self) -> None:
        """`- - -` is a row in a grid filled with dashes, and `###` one in a grid three wide."""
        rows = [line for line in self.lines if line.kind is Kind.ROW]
        shapes = Counter(
            (row.parted, len(row.cells), cell) for row in rows for cell in {"", *row.cells}
        )
        for at, line in enumerate(self.lines):
            if line.kind is Kind.RULE and len(set(line.cells)) == 1:
                filler = "" if line.cells[0] in "#_" else line.cells[0]
                if shapes[line.parted, len(line.cells), filler] > bool(filler):
                    self.lines[at] = line._replace(kind=Kind.ROW)


def judge(number: int, raw: str) -> Line:
    text = raw.strip(" \u3000")
    if text.isalpha():
        return Line(number, raw, Kind.ROW, text, PACKED, letters_of(text))
    separators = [separator for separator in _SEPARATORS if separator in text]
    line = _delimited(number, raw, separators) if separators else _undelimited(number, raw)
    drawn = _RULE.fullmatch(text) and len(_STROKE.findall(text[:999])) > 1
    if drawn or (len(line.text) > 2 and not line.parted and set(line.text) in ({"_"}, {"#"})):
        return line._replace(kind=Kind.RULE)
    return line


def _undelimited(number: int, raw: str) -> Line:
    text = raw.strip()
    if len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1]:
        text = text[1:-1].strip()
    if not text:
        return Line(number, raw, Kind.BLANK)
    fields = text.split()
    if len(fields) == 1:
        if _NOT_PACKED.search(text):
            return Line(number, raw, Kind.TEXT, text, PACKED, fields)
        return Line(number, raw, Kind.ROW, text, PACKED, letters_of(text))
    return _parted(number, raw, text, SPACED, fields)


def _delimited(number: int, raw: str, separators: list[str]) -> Line:
    lines = []
    for separator in separators:
        fields = _fields(raw, separator)
        filled = [field for field in fields if field]
        if not filled:
            return Line(number, raw, Kind.SEPARATORS, "", separator, fields)
        if len(filled) == 1 and len(letters_of(filled[0])) > 1 and separator not in filled[0]:
            return judge(number, _inside(raw, filled[0]))  # One cell of a sheet, or a frame.
        text = raw.strip(" \t,;|")
        lines.append(_parted(number, raw, text, separator, fields))
    if set(separators) <= {
        "\t",
        "|",
    }:  # They may only space out, or group, letters parted by spaces.
        lines.append(_undelimited(number, raw.replace("|", " ").expandtabs()))
    return next((line for line in lines if line.kind is Kind.ROW), lines[0])


def _inside(raw: str, field: str) -> str:
    """The field with the spaces before it, which may be holes."""
    before = raw[: max(raw.find(field), 0)]
    return " " * (len(before) - len(before.rstrip(" "))) + field


def _fields(raw: str, separator: str) -> list[str]:
    text = raw.strip(" ")
    if separator == "|" and text[0] == text[-1] == "|":
        text = text[1:-1]
    fields = text.split(separator)
    if '"' in text:
        with suppress(csv.Error):
            fields = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return list(map(str.strip, fields))


def _parted(number: int, raw: str, text: str, separator: str, fields: list[str]) -> Line:
    if max(map(len, fields)) == 1:
        cells = fields if "" in fields else "".join(fields)
        return Line(number, raw, Kind.ROW, text, separator, cells)
    is_row = all(len(field) < 2 or len(letters_of(field)) == 1 for field in fields)
    return Line(number, raw, Kind.ROW if is_row else Kind.TEXT, text, separator, fields)
