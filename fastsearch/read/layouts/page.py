"""A page as lines, each judged by itself: could it be a row, and of which cells?"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from ...inputs import ReadOptions
from ...model.errors import InputError
from ...model.letters import letters_of
from ...model.log import Log

PACKED, SPACED = "", " "
_SEPARATORS = "\t|;,"
_DEPTH = 2  # of lines within a lone cell: a frame, in a cell of a sheet
_BARS = re.compile("[│┃║｜]")
_RULE = re.compile(r"[-=+*~:|,;\t \u2013\u2014\u2500-\u257f]*+")
_STROKE = re.compile(r"[-=*~\u2013\u2014\u2500-\u257f]")
_NUMBERS = re.compile(r"\d{1,12}([\s,;]+\d{1,12}){0,2}")
_UNDERLINES = re.compile(r"\|(_+\|)+")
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
    lone_cell: bool = False  # whether it was all in one cell of a sheet

    @property
    def is_gap(self) -> bool:
        return self.kind not in (Kind.ROW, Kind.TEXT)

    @property
    def parted(self) -> bool:
        return self.separator != PACKED

    @property
    def letters(self) -> int:
        return len(self.cells) - (self.cells.count("") if isinstance(self.cells, list) else 0)

    @property
    def singles(self) -> int:
        """How many of its fields are one letter."""
        return sum(len(letters_of(cell)) == 1 for cell in self.cells if cell)

    @property
    def numbers(self) -> list[int]:
        """The one to three numbers that it consists of, as a header may; or none."""
        bare = _NUMBERS.fullmatch(self.text)
        return list(map(int, re.findall(r"\d+", self.text))) if bare else []

    def error(self, cause: str) -> InputError:
        return InputError(cause, line=self.number)

    def quoted(self) -> str:
        return repr(self.text[:40] + "..." * (len(self.text) > 40))


class Page:
    """In a `sheet`, a row's empty cells at the right are not written."""

    def __init__(
        self, text: str, path: str, reading: ReadOptions, log: Log, sheet: bool = False
    ) -> None:
        self.path, self.reading, self.sheet, self._log = path, reading, sheet, log
        if not text.isascii():
            text = _BARS.sub("|", text).replace("，", ",").replace("；", ";")
        self.lines = [judge(number, raw) for number, raw in enumerate(text.split("\n"), 1)]
        if any(line.kind is Kind.RULE for line in self.lines):
            self._keep_filler_rows()

    def note(self, kind: str, line: Line, text: str) -> None:
        self._log.note(kind, text, f"{self.path}:{line.number}")

    def note_list(self, text: str) -> None:
        self._log.note("list", text, self.path)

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
            if line.kind is not Kind.RULE or len(signs := set(line.cells) - {""}) != 1:
                continue
            filler = "" if line.text[:1] in "#_" and not line.parted else signs.pop()
            around = self.lines[max(at - 1, 0) : at] + self.lines[at + 1 : at + 2]
            alike = [(row.kind, row.separator, len(row.cells)) for row in around]
            needed = 1 if filler in ("", "_") else 2  # One alone may be a word with a hyphen.
            if shapes[line.parted, len(line.cells), filler] >= needed:
                self.lines[at] = line._replace(kind=Kind.ROW)
            elif (
                line.separator != "|" and alike == [(Kind.ROW, line.separator, len(line.cells))] * 2
            ):
                self.note(
                    "rule",
                    line,
                    "this line was passed over as a rule; if it is a row of holes, write them as .",
                )


def judge(number: int, raw: str, depth: int = 0) -> Line:
    text = raw.strip(" \u3000")
    if text.isalpha():
        return Line(number, raw, Kind.ROW, text, PACKED, letters_of(text))
    separators = [separator for separator in _SEPARATORS if separator in text]
    line = _delimited(number, raw, separators, depth) if separators else _undelimited(number, raw)
    drawn = _RULE.fullmatch(text) and len(_STROKE.findall(text[:999])) > 1
    solid = len(line.text) > 2 and not line.parted and set(line.text) in ({"_"}, {"#"})
    if drawn or solid or _UNDERLINES.fullmatch(text):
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


def _delimited(number: int, raw: str, separators: list[str], depth: int) -> Line:
    lines = []
    for separator in separators:
        fields = _fields(raw, separator)
        filled = [field for field in fields if field]
        text = raw.strip(" \t,;|")
        if not filled or not text:
            return Line(number, raw, Kind.SEPARATORS, "", separator, fields)
        if len(filled) == 1 and len(letters_of(filled[0])) > 1 and depth < _DEPTH:
            return judge(number, _inside(raw, filled[0]), depth + 1)._replace(lone_cell=True)
        lines.append(_parted(number, raw, text, separator, fields))
    # These two may only space out, or group, letters that are parted by spaces.
    if set(separators) <= set("\t|"):
        spaced = _undelimited(number, raw.replace("|", " "))
        lines.append(spaced._replace(raw=raw, separator=separators[0]))
    return next((line for line in lines if line.kind is Kind.ROW), lines[0])


def _inside(raw: str, field: str) -> str:
    """The field with the spaces before it, which may be holes."""
    before = raw[: max(raw.find(field), 0)]
    return " " * (len(before) - len(before.rstrip(" "))) + field


def _fields(raw: str, separator: str) -> list[str]:
    text = raw.strip(" ")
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
