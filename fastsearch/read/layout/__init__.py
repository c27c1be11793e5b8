"""The one reader for all that is laid out as a page: text, sheets and documents."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...inputs import ReadOptions
from ...model.arrays import I64, U8
from ...model.errors import InputError
from ...model.log import Log
from ...model.puzzles import Puzzle, Puzzles
from ..decode import tidy


class NoGrid(InputError):
    """A page that holds no grid at all."""


def read_text(
    text: str, name: str, options: ReadOptions, log: Log, sheet: bool = False
) -> list[Puzzle]:
    """The puzzles of decoded text, named NAME, or NAME:N if there are several."""
    from ..layouts import Page, read_page

    puzzles = [draft.puzzle() for draft in read_page(Page(tidy(text), name, options, log, sheet))]
    if len(puzzles) == 1:
        return [replace(puzzles[0], name=name)]
    return [replace(puzzle, name=f"{name}:{n}") for n, puzzle in enumerate(puzzles, 1)]


def read_cells(
    rows: Sequence[Sequence[str]], name: str, options: ReadOptions, log: Log
) -> list[Puzzle]:
    """The same, of tokens with places: rows of cells, "" where one is empty."""
    text = "\n".join("\t".join(row).rstrip("\t") + "\t" for row in rows)
    return read_text(text, name, options, log, sheet=True)


def read_files(
    names: list[str], data: U8, bounds: I64, options: ReadOptions, log: Log
) -> tuple[Puzzles, I64]:
    """On the compiled path: the puzzles of many files, and for each the index of its file.

    File i is `data[bounds[i]:bounds[i + 1]]`, and ends with a line feed that was added to it. Four
    more follow the last. A file with no puzzle here was declined, and is for `read_text`.
    """
    from ..clean import read_clean
    from ..contents import Contents

    if options.layout != "auto" or options.encoding:
        return Puzzles.of([]), np.empty(0, np.int64)
    read = read_clean(Contents(names, data, bounds))
    files = np.flatnonzero(read.grids.rows)
    grids = read.grids.of(read.grids.cells, read.grids.rows[files], read.grids.cols[files])
    banks = read.banks._replace(bounds=np.append(read.banks.bounds[files], read.banks.bounds[-1]))
    return Puzzles([names[file] for file in files.tolist()], grids, banks), files
