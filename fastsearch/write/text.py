"""The `text` format: results for a person at a terminal."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..model.answers import Answer, Fault, Proof, Summary
from ..model.errors import counted
from ..model.letters import width_of
from ..model.matches import Match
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


def answer_text(answer: Answer, style: Style) -> str:
    """The grid, each word's place, the missing words and the leftover letters."""
    matches = list(answer.matches._head(SHOWN_MATCHES))
    words = dict.fromkeys(match.word for match in matches)
    colours = {word: _WORD_COLOURS[n % len(_WORD_COLOURS)] for n, word in enumerate(words)}
    found, missing, leftover = len(answer.found), len(answer.missing), answer.leftover
    paragraphs = [
        [style.paint(visible(answer.puzzle.name), _BOLD)] if answer.puzzle.name else [],
        _grids(answer, matches, colours, style),
        [
            f"Found {found:,} of {counted(found + missing, 'word')}"
            + f", at (row, column) from {style.origin}:" * bool(matches),
            *_places(matches, colours, style),
        ],
        [],
    ]
    if answer.total > len(matches):
        paragraphs[2].append(
            f"... and {answer.total - len(matches):,} more; -f tsv lists every match"
        )
    if missing:
        names = ", ".join(answer.missing) if missing <= _SHOWN_WORDS else counted(missing, "word")
        paragraphs[3] += _wrapped("Missing: ", names, style)
    if leftover:
        more = f"... ({len(leftover):,} in all)" * (len(leftover) > _SHOWN_LETTERS)
        paragraphs[3] += _wrapped("Leftover letters: ", leftover[:_SHOWN_LETTERS] + more, style)
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def summary_text(summaries: Sequence[Summary], style: Style) -> str:
    """A line for each puzzle."""
    names = [visible(summary.name) for summary in summaries]
    width = min(60, max(map(width_of, names), default=0))
    lines = []
    for name, (_, matches, found, sought, missing) in zip(names, summaries, strict=True):
        line = f"{_padded(name, width)}  {matches:>6,} match{'  ' if matches == 1 else 'es'}"
        line += f"  {found:>4,} of {counted(sought, 'word')}"
        if missing:
            names_shown = visible(", ".join(missing[:5])) + ", ..." * (len(missing) > 5)
            line += style.paint(f"  missing: {names_shown}", _ALARM)
        lines.append(line + "\n")
    return "".join(lines)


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
    where = f"{style.place(place.row, place.col)} {place.direction}: " if place else ""
    return where + visible(fault.detail)


class TableText:
    """Lines up a table that comes in blocks. Columns only ever widen."""

    def __init__(self, style: Style) -> None:
        self._style = style
        self._widths: list[int] = []

    def block(self, table: Table) -> str:
        kinds = list(table._schema.values())
        rows = [
            [f"{value:,}" if isinstance(value, int) else visible(value or "") for value in row]
            for row in table
        ]
        headed = not self._widths
        rows = [list(table._schema)] * headed + rows
        widths = [max((width_of(row[n]) for row in rows), default=0) for n in range(len(kinds))]
        self._widths = list(map(max, widths, self._widths or widths))
        lines = [
            "  ".join(
                text.rjust(width) if kind is int else _padded(text, width)
                for text, width, kind in zip(row, self._widths, kinds, strict=True)
            ).rstrip()
            for row in rows
        ]
        if headed:
            lines[0] = self._style.paint(lines[0], _BOLD)
        return "".join(line + "\n" for line in lines)


def totals_text(count: str, puzzles: int, failed: int, more: str = "") -> str:
    """The closing line of every report. A walk knows a report by it."""
    return f"{count} in {counted(puzzles, 'puzzle')}{more}{f'; {failed:,} failed' * bool(failed)}\n"


def _grids(
    answer: Answer, matches: list[Match], colours: dict[str, str], style: Style
) -> list[str]:
    """In colour, the grid. Without, the grid and beside it the matched letters alone."""
    rows, cols = answer.puzzle.grid.shape
    if not rows:
        return ["(an empty grid)"]
    letters = [
        list(map(visible, row)) for row in answer.puzzle.grid[:_SHOWN_ROWS, : style.width].tolist()
    ]
    pitch = max(1, *(width_of(letter) for row in letters for letter in row))
    margin = len(str(len(letters) - 1 + style.origin))
    shown = min(cols, max(1, (style.width - margin - 1) // (pitch + 1)))
    covered = answer.covered[:_SHOWN_ROWS, :shown].tolist()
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
                if covered[r][c]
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


def _places(matches: list[Match], colours: dict[str, str], style: Style) -> Iterable[str]:
    """In alphabetical order, down as many columns as fit."""
    matches = sorted(matches, key=lambda match: match.word.casefold())
    words = [visible(match.word) for match in matches]
    places = [f"{style.place(match.row, match.col)} {match.direction}" for match in matches]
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


def _padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))
