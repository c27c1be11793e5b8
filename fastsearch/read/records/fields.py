"""The rules for the fields of one record."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isqrt
from typing import Any

from ...inputs import ReadOptions
from ...kernels.read.values import IN_WORD
from ...model.errors import InputError, counted
from ...model.grids import puzzle_of
from ...model.letters import composed, letters_of
from ...model.lists import entries_of
from ...model.log import Log
from ...model.puzzles import Found, Grid, Puzzle
from ..text.contents import Contents, Reading
from ..text.decode import CONTROL
from .answer_keys import key_of
from .literals import unwritten
from .roles import RULE_NAMES, VAGUE_NAMES, Record, Roles, first_of, lowered

_NO_GRID = (
    'no grid found; a puzzle is an object such as {"grid": ["CAT", "DOG"]}, and --field grid=NAME '
    "names another field"
)
_ZIGZAG = "this puzzle's words may bend; to seek them, give --bend"


def puzzles_of(
    records: Sequence[tuple[str, Record | InputError]],
    roles: Roles,
    is_table: bool,
    options: ReadOptions,
    log: Log,
) -> Iterator[Found]:
    """For each (name, record). Grids that are whole pages are read together."""
    grids = [_grid_or_page(record, roles, is_table, options) for _, record in records]
    named = zip(records, grids, strict=True)
    texts = [(name, page) for (name, _), page in named if isinstance(page, str)]
    reading = _read_pages(texts, options, log) if texts else None
    if reading and len(texts) == len(records) and _are_pages_alone(reading, records, roles):
        yield reading.puzzles
        return
    pages = _one_by_one(reading, len(texts)) if reading else iter(())
    for (name, record), grid in zip(records, grids, strict=True):
        found = next(pages) if isinstance(grid, str) else grid
        if not isinstance(found, InputError) and not isinstance(record, InputError):
            puzzle = found if isinstance(found, Puzzle) else Puzzle(name, found)
            try:
                found = _filled(puzzle, record, roles, is_table, options, log)
            except InputError as error:
                found = error
        yield found  # type: ignore[misc]


def words_of_value(value: Any, name: str, options: ReadOptions, log: Log) -> list[str]:
    """From a list of words or of objects, or from text, which is read as a word list."""
    value = unwritten(value)
    if isinstance(value, str):
        from ..lists.text import listed, tidied

        return list(listed(tidied(value), name, options, log))
    if isinstance(value, list) and set(map(type, value)) - {str}:
        value = [first_of(lowered(word), IN_WORD) or word for word in value]
        value = [str(word) if type(word) is int else word for word in value]
    return [
        word
        for word in entries_of([str(value)] if type(value) is int else value or ())
        if word.strip()
    ]


def words_field(record: Record, roles: Roles, grid: Grid, is_table: bool) -> str | None:
    """A list under another name is the bank if the grid holds most of its words."""
    for name, value in record.items():
        is_list = isinstance(value, str) and is_table and re.search(r"[,;\n]|^\[", value)
        is_taken = name in roles.title or value is first_of(record, roles.grid)
        if (is_list or type(value) is list) and not is_taken:
            from ..layout.rules.evidence import SAMPLE, words_in_grid

            with suppress(InputError):
                sample = value if is_list else value[:SAMPLE]
                words = words_of_value(sample, name, ReadOptions(), Log())[:SAMPLE]
                if 2 * len(words_in_grid([w for w in words if len(w) > 2], grid)) > len(words):
                    return name
    return None


def _filled(
    puzzle: Puzzle, record: Record, roles: Roles, is_table: bool, options: ReadOptions, log: Log
) -> Puzzle:
    """With the words, title and key of its record, in place of any on its page."""
    if record.get("zigzag") is True and not options.bend:
        if options.bend is False:
            raise InputError(_ZIGZAG)
        log.note("zigzag", _ZIGZAG, puzzle.name)
    named = next((name for name in roles.words if record.get(name) is not None), None)
    words = unwritten(record[named]) if named else None
    if named == "solution" and _is_solved_grid(words, puzzle.grid):
        words = None
    if words is None and not is_table and not puzzle.words:
        words = record.get(words_field(record, roles, puzzle.grid, False) or "")
    puzzle.words = words_of_value(words, puzzle.name, options, log) or puzzle.words
    if type(title := first_of(record, roles.title)) is str:
        puzzle.title = title.strip() or puzzle.title
    puzzle._wraps |= record.get("wrap") is True
    if options.needs_keys:
        puzzle._key = key_of(record, roles, words, is_table) or puzzle._key
    return puzzle


def _is_solved_grid(value: Any, grid: Grid) -> bool:
    if isinstance(value, str) and re.search("[/.#_]", value):
        return len(re.sub(r"[\s/]", "", value)) == grid.size
    return type(value) is list and bool(value) and type(value[0]) is list


def _grid_or_page(
    record: Record | InputError, roles: Roles, is_table: bool, options: ReadOptions
) -> Grid | str | InputError:
    if isinstance(record, InputError):
        return record
    named = [name for name in roles.grid if record.get(name) is not None]
    if not named:
        return InputError("this row has no grid; fill it in or remove it" if is_table else _NO_GRID)
    name = next((name for name in named if _may_be_grid(record[name], name)), named[0])
    try:
        rows = unwritten(record[name])
        if not isinstance(rows, str):
            return _grid(_ipuz_grid(record, rows) if type(record.get("kind")) is list else rows)
        if "\n" not in rows:
            is_title = name in VAGUE_NAMES and rows.istitle()
            return InputError(_NO_GRID) if is_title else _grid(rows_of_line(rows, options))
    except InputError as error:
        return error
    with suppress(InputError):
        return rows if "\n\n" in rows.strip() else _grid(rows)
    return rows


def _may_be_grid(value: Any, name: str) -> bool:
    is_text = isinstance(value, str)
    return name not in VAGUE_NAMES or isinstance(value, list) or (is_text and "\n" in value)


def _grid(rows: Any) -> Grid:
    if type(rows) is list and rows and all(map(_is_wrapped, rows)):
        rows = [row for [row] in rows]
    grid = puzzle_of(rows).grid
    letters = grid.tobytes().decode("utf-32", "replace").replace("\0", "")
    if not letters.isprintable() and (control := CONTROL.search(letters)):
        raise InputError(f"a cell holds the control character U+{ord(control[0]):04X}; correct it")
    return grid


def rows_of_line(line: str, options: ReadOptions) -> Sequence[Sequence[str]]:
    """Rows parted by slashes or spaces, or else letters that fill --shape or a square."""
    if "/" in line:
        return [row.strip() for row in line.strip().strip("/").split("/")]
    parts = re.findall(r"[^\s,;|]+", composed(line))
    if len(parts) > 1 and all(
        len(letters_of(part)) == len(letters_of(parts[0])) > 2 for part in parts
    ):
        return parts
    cells = parts if len(parts) > 1 else letters_of("".join(parts))
    rows, cols = options.shape or (isqrt(len(cells)),) * 2
    if rows * cols != len(cells) or (len(cells) < 4 and not options.shape):
        wanted = f"a grid of {rows}x{cols}" if options.shape else "a square"
        raise InputError(
            f"the grid is one line of {counted(len(cells), 'letter')}, which do not fill {wanted}; "
            "part its rows with /, or give their size with --shape"
        )
    return [list(cells[at : at + cols]) for at in range(0, len(cells), cols)]


def _read_pages(pages: list[tuple[str, str]], options: ReadOptions, log: Log) -> Reading:
    """Of each (name, text)."""
    from ..layout import read_files

    names, texts = zip(*pages, strict=True)
    contents = Contents.of(list(names), [text.encode(errors="replace") for text in texts])
    own = Log()  # `explain` shows a record as it was read, and not by the lines of one cell.
    reading = read_files(contents, options._replace(encoding=None), own)
    log.add(own)
    return reading


def _are_pages_alone(reading: Reading, records: Sequence[tuple[str, Any]], roles: Roles) -> bool:
    """Whether each page is one puzzle, to which its record has nothing to add."""
    names = (*roles.words, *roles.key, *roles.title, *RULE_NAMES)
    is_bare = all(first_of(record, names) is None for _, record in records)
    return is_bare and not reading.errors and reading.files.tolist() == list(range(len(records)))


def _one_by_one(reading: Reading, count: int) -> Iterator[Puzzle | InputError]:
    puzzles, files, errors = reading
    bounds = files.searchsorted(range(count + 1)).tolist()
    for page in range(count):
        if error := errors.get(page):
            yield InputError(f"in the grid's text, {InputError(error.cause, line=error.line)}")
        elif bounds[page + 1] - bounds[page] > 1:
            yield InputError("the grid's text holds several puzzles; give each a record of its own")
        else:
            yield puzzles[bounds[page]]


def _is_wrapped(row: Any) -> bool:
    """Whether a row is one string in a list, as in [["CAT"], ["DOG"]]."""
    return type(row) is list and len(row) == 1 and type(row[0]) is str and len(row[0].strip()) > 1


def _ipuz_grid(record: Record, grid: Any) -> Any:
    kind = str(record.get("kind"))
    if "ipuz.org" in kind and "wordsearch" not in kind:
        raise InputError("this ipuz file is not a word search")
    holes = record.get("block", "#"), record.get("empty", 0)

    def letter(cell: Any) -> Any:
        cell = cell.get("cell", cell.get("value")) if isinstance(cell, dict) else cell
        return None if cell in holes else cell

    if not isinstance(grid, list):
        return grid
    return [list(map(letter, row)) if isinstance(row, list) else row for row in grid]
