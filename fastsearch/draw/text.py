"""Results for a person at a terminal."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..model.arrays import Bools
from ..model.directions import DIRECTIONS, STEPS
from ..model.errors import counted
from ..model.faults import Fault, Proof
from ..model.kept import as_text
from ..model.letters import width_of
from ..model.log import Log
from ..model.matches import Match, path_of
from ..model.puzzles import Puzzle
from ..model.table import Table
from .escapes import visible

SHOWN_MATCHES = 600
_SHOWN_ROWS = 100
_SHOWN_WORDS = 200
_SHOWN_LETTERS = 1000
_WORD_COLOURS = ("1;31", "1;32", "1;33", "1;34", "1;35", "1;36")
_BOLD, _DIM, _ALARM = "1", "2", "31"


class Style(NamedTuple):
    origin: int = 0
    colour: bool = False
    width: int = 100

    def paint(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else text

    def place(self, row: int, col: int) -> str:
        return f"({row + self.origin}, {col + self.origin})"

    def start(self, match: Match) -> str:
        """Where a match starts and which way it runs, and where it ends if that is over an edge."""
        if path := path_of(match):
            return " ".join([self.place(match.row, match.col), *path])
        text = f"{self.place(match.row, match.col)} {match.direction}"
        steps = pairwise(match.cells)
        down, across = STEPS[DIRECTIONS.index(match.direction)]
        wraps = any((row + down, col + across) != after for (row, col), after in steps)
        return text + f", wraps to {self.place(match.end_row, match.end_col)}" * wraps


def heading(puzzle: Puzzle, style: Style) -> list[str]:
    return [style.paint(visible(text), _BOLD) for text in (puzzle.name, puzzle.title) if text]


def found_lines(shown: list[Match], total: int, found: int, sought: int, style: Style) -> list[str]:
    """Each word's place. Of `total` matches, only the first may be shown."""
    lines = [
        f"Found {found:,} of {counted(sought, 'word')}"
        + f", at (row, column) from {style.origin}:" * bool(shown),
        *_places(shown, style),
    ]
    more = f"... and {total - len(shown):,} more; -f tsv lists every match"
    return lines + [more] * (total > len(shown))


def remainder_lines(missing: Sequence[str], leftover: str, style: Style) -> list[str]:
    """The missing words and the leftover letters."""
    lines = []
    if count := len(missing):
        names = ", ".join(missing) if count <= _SHOWN_WORDS else counted(count, "word")
        lines += _wrapped("Missing: ", names, style)
    if leftover:
        more = f"... ({len(leftover):,} in all)" * (len(leftover) > _SHOWN_LETTERS)
        lines += _wrapped("Leftover letters: ", leftover[:_SHOWN_LETTERS] + more, style)
    return lines


def summary_lines(
    summary: Table,
    style: Style,
    most: int | None,
    is_bare: bool = False,
    has_own_words: bool = False,
) -> tuple[str, list[str], int]:
    """(the lines of the puzzles in trouble, those of the first `most` others, how many others).

    With no `most`, every puzzle gets its leftover letters too.
    """
    rows = list(summary)
    width = min(60, max(width_of(visible(row.puzzle)) for row in rows))
    trouble, others, count = [], [], 0
    for row in rows:
        if why := _trouble(row, style, is_bare, has_own_words):
            trouble.append(_summary_line(row, why, width, style, most is None))
        elif (count := count + 1) <= (most or count):
            others.append(_summary_line(row, why, width, style, most is None))
    return "".join(trouble), others, count


def _trouble(row: Any, style: Style, is_bare: bool, has_own_words: bool) -> str:
    if row.error:
        return "not read: " + visible(row.error)
    if not row.rows:
        return "empty"
    if is_bare:
        return "no words of its own"
    if row.missing:
        return "missing: " + _shortened(row.missing, max(style.width - 15, 20))
    is_short = has_own_words and row.found < row.words
    return f"missing: {counted(row.words - row.found, 'word')}" * is_short


def _summary_line(row: Any, trouble: str, width: int, style: Style, with_leftover: bool) -> str:
    name = _padded(visible(row.puzzle), width)
    if not row.rows:
        return f"{name}  {style.paint(trouble, _ALARM)}\n"
    line = f"{name}  {row.rows:>3}x{row.cols:<3} {row.found:>4,} of {counted(row.words, 'word')}"
    line += f"  {counted(row.matches, 'match', 'matches')}"
    line += f"  {style.paint(visible(row.title), _BOLD)}" if row.title else ""
    if trouble:
        line += ("\n    " if row.missing else "  ") + style.paint(trouble, _ALARM)
    if row.leftover and with_leftover:
        leftover = _shortened(row.leftover, max(style.width - 15, 20))
        line += "\n" + style.paint(f"    leftover: {leftover}", _DIM)
    return line + "\n"


def proof_text(proof: Proof, style: Style) -> str:
    """The faults of a puzzle, a line each."""
    words = [visible(fault.word) for fault in proof.faults]
    width = min(24, max(map(width_of, words)))
    lines = [
        f"  {style.paint(fault.kind.ljust(9), _ALARM)}  {_padded(word, width)}  "
        f"{fault_text(fault, style)}\n"
        for fault, word in zip(proof.faults, words, strict=True)
    ]
    return f"{style.paint(visible(proof.name), _BOLD)}\n{''.join(lines)}\n"


def fault_text(fault: Fault, style: Style) -> str:
    place = fault.place
    where = f"{style.start(place)}: " if place else ""
    return where + visible(fault.detail)


class TableText:
    """Lines up a table that comes in blocks. Columns only ever widen."""

    def __init__(self, style: Style) -> None:
        self._style = style
        self._widths: list[int] = []

    def block(self, table: Table) -> str:
        kinds = list(table.schema.values())
        rows = [
            [
                f"{value:,}" if kind is int and value is not None else visible(as_text(value) or "")
                for kind, value in zip(kinds, row, strict=True)
            ]
            for row in table
        ]
        headed = not self._widths
        rows = [list(map(visible, table.schema))] * headed + rows
        widths = [max((width_of(row[n]) for row in rows), default=0) for n in range(len(kinds))]
        self._widths = list(map(max, widths, self._widths or widths))
        lines = [
            "  ".join(
                text.rjust(width) if kind in (int, float) else _padded(text, width)
                for text, width, kind in zip(row, self._widths, kinds, strict=True)
            ).rstrip()
            for row in rows
        ]
        if headed:
            lines[0] = self._style.paint(lines[0], _BOLD)
        return "".join(line + "\n" for line in lines)


def totals_text(total: Log, origin: int | None = None) -> str:
    """The closing line of a report. With the `origin` of their places, it counts faults."""
    matches, faults = counted(total.matches, "match", "matches"), counted(total.faults, "fault")
    count = matches if origin is None else faults
    text = f"{count} in {counted(total.puzzles, 'puzzle')}"
    if total.faults:
        text += (
            f"; {counted(total.faulty, 'puzzle')} to mend; places are (row, column) from {origin}"
        )
    # By this mark, a later walk of the folder tells the report from a puzzle.
    return text + f"; {len(total.errors):,} failed" * bool(total.errors) + " (fastsearch)\n"


def grid_lines(puzzle: Puzzle, matches: list[Match], covered: Bools, style: Style) -> list[str]:
    """In colour, the grid. Without, the grid and beside it the matched letters alone."""
    rows, cols = puzzle.grid.shape
    if not rows:
        return ["(an empty grid)"]
    letters = [list(map(visible, row)) for row in puzzle.grid[:_SHOWN_ROWS, : style.width].tolist()]
    pitch = max(1, *(width_of(letter) for row in letters for letter in row))
    margin = len(str(len(letters) - 1 + style.origin))
    shown = min(cols, max(1, (style.width - margin - 1) // (pitch + 1)))
    is_covered, colours = covered[:_SHOWN_ROWS, :shown].tolist(), _colours(matches)
    painted = {cell: colours[match.word] for match in reversed(matches) for cell in match.cells}

    def picture(key: bool) -> list[str]:
        numbers = [str(col + style.origin) for col in range(shown)]
        digits = len(numbers[-1])  # Written downwards, a digit to a line.
        lines = [
            style.paint(
                " " * (margin + 2) + " ".join(n.rjust(digits)[place].ljust(pitch) for n in numbers),
                _DIM,
            )
            for place in range(digits)
        ]
        for r, row in enumerate(letters):
            cells = [
                style.paint(_padded(letter, pitch), painted.get((r, c), _BOLD))
                if is_covered[r][c]
                else style.paint(_padded("·" if key and letter else letter, pitch), _DIM)
                for c, letter in enumerate(row[:shown])
            ]
            lines.append(
                f"{style.paint(str(r + style.origin).rjust(margin), _DIM)}  {' '.join(cells)}"
            )
        return lines

    lines = picture(key=False)
    if not style.colour and matches:
        if 2 * (margin + 1 + shown * (pitch + 1)) + 4 <= style.width:
            lines = [
                f"{left}    {right}" for left, right in zip(lines, picture(key=True), strict=True)
            ]
        else:
            lines += ["", *picture(key=True)]
    if (len(letters), shown) != (rows, cols):
        lines.append(f"(the top left {len(letters)}x{shown} of a grid of {rows}x{cols})")
    return [line.rstrip() for line in lines]


def _colours(matches: list[Match]) -> dict[str, str]:
    words = dict.fromkeys(match.word for match in matches)
    return {word: _WORD_COLOURS[n % len(_WORD_COLOURS)] for n, word in enumerate(words)}


def _places(matches: list[Match], style: Style) -> Iterable[str]:
    """In alphabetical order, down as many columns as fit."""
    colours = _colours(matches)
    matches = sorted(matches, key=lambda match: match.word.casefold())
    words = [visible(match.word) for match in matches]
    places = [style.start(match) for match in matches]
    word_width, place_width = (max(map(width_of, texts), default=0) for texts in (words, places))
    items = [
        f"  {style.paint(_padded(word, word_width), colours[match.word])} "
        f"{place.ljust(place_width)} "
        for match, word, place in zip(matches, words, places, strict=True)
    ]
    columns = max(1, style.width // (word_width + place_width + 4))
    height = max(min(len(items), 8), -(-len(items) // columns))
    return ("".join(items[first::height]).rstrip() for first in range(height))


def _wrapped(label: str, text: str, style: Style) -> list[str]:
    return textwrap.wrap(label + visible(text), max(style.width, 20), subsequent_indent="  ")


def _shortened(text: str, most: int) -> str:
    return visible(text if len(text) <= most else text[: most - 3] + "...")


def _padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))
