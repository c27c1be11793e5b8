"""PDF and Word documents.

This package only works out where things stand. A page goes through these steps:

1. `pdf` (by way of `glyphs`) or `docx` gives its words their places, as `tokens`.
2. `grids` finds grids: `clusters` gathers letters, and `lattices` puts them in rows and columns.
3. `blocks` groups the other text, `regions` shares it among the grids, and `sheets` joins pages.
4. The layout reader tells answer keys from puzzles, and finds each puzzle's title and words.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

import numpy as np

from ...inputs import ReadOptions
from ...model.errors import InputError, MissingExtra
from ...model.log import Log
from ...model.puzzles import Puzzle
from ..layout import read_cells
from ..layout.evidence import EarlierGrids
from .blocks import cells_of
from .docx import docx_pages
from .lattices import NO_LETTERS
from .pdf import Pdf
from .regions import Region
from .sheets import sheets_of
from .tokens import UNKNOWN, Page

MAX_PAGES = 10_000

_TOO_LONG = f"the document is over the limit of {MAX_PAGES:,} pages; cut it into parts"
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"  # Word's older container, which it still uses to encrypt


def read_document(
    data: bytes, path: str, options: ReadOptions, log: Log
) -> Iterator[Puzzle | InputError]:
    """The puzzles of a document, page by page. A bad page gives an error in its place."""
    try:
        yield from _puzzles(_pages(data), path, options, log)
    except MissingExtra as error:
        raise InputError(str(error), path) from None
    except InputError as error:
        raise error.at(path) from None
    except RecursionError:
        raise InputError(
            "the document's parts are nested too deeply; save it again", path
        ) from None


def _pages(data: bytes) -> Iterator[list[Page] | InputError]:
    if data.startswith(_OLD_OR_LOCKED):
        raise InputError(
            "the document is encrypted, or in Word's older format; "
            "save it as .docx without a password"
        )
    if data.startswith(b"PK"):
        for number, pages in enumerate(docx_pages(data), 1):
            if number > MAX_PAGES:
                raise InputError(_TOO_LONG)
            yield pages
        return
    with closing(Pdf(data)) as pdf:
        if pdf.count > MAX_PAGES:
            raise InputError(_TOO_LONG)
        for index in range(pdf.count):
            try:
                yield pdf.page(index)
            except InputError as error:
                yield error


def _puzzles(
    pages: Iterator[list[Page] | InputError], path: str, options: ReadOptions, log: Log
) -> Iterator[Puzzle | InputError]:
    earlier = EarlierGrids()
    gridless, keys, count = [], [], 0
    for sheet in sheets_of(pages):
        page, name = sheet.number, f"{path}:{sheet.number}"
        regions = [region for region in sheet.regions if _is_new(region, earlier)]
        count += len(regions) + bool(sheet.fault)
        if not sheet.lent and not regions:
            rows = [row for each in sheet.regions for row in each.rows()[0]] or [
                row for block in sheet.loose for row in cells_of(block)
            ]
            role = "key" if sheet.regions else "other"
            log.explain(name, ((n, role, "\t".join(row)) for n, row in enumerate(rows, 1) if row))
        if sheet.fault:
            yield InputError(sheet.fault, path, page, name)
        elif sheet.regions and not regions:
            keys.append(page)
        elif not regions and not sheet.lent:
            gridless.append(page)
        for number, region in enumerate(regions, 1):
            own = f"{name}.{number}" if len(regions) > 1 else name
            try:
                yield _puzzle(region, own, options, log)
            except InputError as error:
                yield InputError(error.cause, path, page, own)
    if not count:
        found = "only an answer key, and no whole grid," if keys else "no grid"
        raise InputError(
            f"the document has {found} as text, and pictures are not read; "
            "if its grid is a picture or a scan, type it into a text file"
        )
    reasons = [
        f"{_listed(numbers)} ({reason})"
        for numbers, reason in (
            (gridless, "no grid as text; pictures are not read"),
            (keys, "answers"),
        )
        if numbers
    ]
    if reasons:
        # Any page without a grid could be a lost puzzle, so each such document has its own note.
        log.note(f"pages {path if gridless else ''}", f"passed over {' and '.join(reasons)}", path)


def _is_new(region: Region, earlier: EarlierGrids) -> bool:
    """Whether a region holds a puzzle, and not the answers to one. A puzzle is remembered."""
    lattice = region.lattice
    if lattice.fault == NO_LETTERS:
        return True
    grid = np.array(lattice.cells)
    if lattice.is_sparse or earlier.original_of(grid) is not None:
        return False
    earlier.add(grid)
    return True


def _puzzle(region: Region, name: str, options: ReadOptions, log: Log) -> Puzzle:
    if region.lattice.fault:
        log.explain(
            name,
            [
                (n, "grid", " ".join(cell or "." for cell in row))
                for n, row in enumerate(region.lattice.cells, 1)
            ],
        )
        raise InputError(region.lattice.fault)
    letters = [cell for row in region.lattice.cells for cell in row if cell.isalnum()]
    rows, grid = region.rows()
    for puzzle in read_cells(rows, name, options._replace(layout="auto", shape=None), log, grid):
        if [cell for cell in puzzle.grid.ravel().tolist() if cell.isalnum()] == letters:
            if any(UNKNOWN in word for word in puzzle.words):
                raise InputError(NO_LETTERS)
            puzzle.name = name
            return puzzle
    raise InputError(
        "the grid cannot be told from the text around it; type the puzzle into a text file"
    )


def _listed(pages: list[int]) -> str:
    """Such as `page 2`, or `pages 1, 4-6`."""
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(pages), lambda p: p[1] - p[0])
    ]
    spans = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {', '.join(spans)}"
