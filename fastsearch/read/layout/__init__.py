"""The one reader for all that is laid out as a page: text, sheets and documents.

1. `lines` judges each line by itself, and `blocks` groups the lines and gives each block a form.
2. `readings` chooses, from the forms alone, which blocks are grids, banks, titles and keys.
3. `puzzles` takes the content out of those blocks.

For many files at once, `compiled` has kernels do steps 1 and 3, and remembers step 2.
To teach the reader new wording, add a rule to `cues`; for a new order of blocks, to `sides`.
"""

from collections.abc import Sequence
from functools import partial

from ...inputs import ReadOptions
from ...model.arrays import I64, U8
from ...model.errors import InputError
from ...model.log import Log
from ...model.puzzles import Puzzle, Puzzles
from ..decode import tidy
from .banks import placed_words
from .blocks import Block, blocks_of
from .counts import misfit
from .cues import Kind
from .forms import Reading
from .grids import are_found, array_of, cells_of, folded_line, rows_at
from .keys import remove_answer_grids, with_blank_edges
from .lines import ROW, RULE, TEXT, TOKEN, Page, line_of_cells, lines_of_text
from .numbering import remove_numbering
from .packed import hidden_grids
from .puzzles import puzzles_of, rows_of
from .readings import best_reading, is_poor
from .repairs import keep_rows_of_holes, part_from_sides

_ROW = "a row is single letters, packed or parted by spaces, tabs, commas, semicolons or |"


class NoGrid(InputError):
    """A page that holds no grid at all."""


def read_text(text: str, name: str, options: ReadOptions, log: Log) -> list[Puzzle]:
    """The puzzles of decoded text, named NAME, or NAME:N if there are several."""
    return _read(Page(lines_of_text(with_blank_edges(tidy(text))), name, options, log))


def read_cells(
    rows: Sequence[Sequence[str]], name: str, options: ReadOptions, log: Log
) -> list[Puzzle]:
    """The same, of tokens with places: rows of cells, "" where one is empty."""
    return _read(Page(list(map(line_of_cells, rows)), name, options, log, sheet=True))


def read_files(
    names: list[str], data: U8, bounds: I64, options: ReadOptions, log: Log
) -> tuple[Puzzles, I64]:
    """On the compiled path: the puzzles of many files, and for each the index of its file.

    File i is `data[bounds[i]:bounds[i + 1]]`, and ends with a line feed that was added to it. Four
    more follow the last. A file with no puzzle here was declined, and is for `read_text`.
    """
    from .compiled import read_compiled

    return read_compiled(names, data, bounds, options)


def _read(page: Page) -> list[Puzzle]:
    kinds = {line.kind for line in page.lines}
    if max(kinds, default=RULE) <= RULE:
        return [Puzzle(page.name, array_of([]))]
    if RULE in kinds:
        keep_rows_of_holes(page)
    if page.options.layout == "grid":
        return [_all_as_rows(page)]
    remove_numbering(page)
    if ROW in kinds:
        part_from_sides(page)
    blocks, reading = _best(page)
    if remove_answer_grids(page, blocks, reading):
        blocks, reading = _best(page)
    if not reading.puzzles:
        raise _no_grid(page, blocks)
    puzzles = puzzles_of(page, blocks, reading)
    for number, puzzle in enumerate(puzzles if len(puzzles) > 1 else (), 1):
        puzzle.name += f":{number}"
    return puzzles


def _best(page: Page, known: dict[int, list[Block]] | None = None) -> tuple[list[Block], Reading]:
    blocks = blocks_of(page, known or {})
    forms = [block.form for block in blocks]
    reading = best_reading(forms, partial(_found, page, blocks))
    if not known and is_poor(forms, reading) and (known := hidden_grids(page, blocks)):
        return _best(page, known)
    return blocks, reading


def _found(page: Page, blocks: list[Block], words: int, grid: int) -> bool:
    try:
        rows = rows_of(page._replace(log=Log()), blocks[grid])
    except InputError:  # A damaged grid is still evidence.
        rows = [line.cells for line in blocks[grid].lines]
    block = blocks[words]
    texts = [block.rest] if block.rest else [line.text for line in block.lines[:99]]
    return are_found(placed_words(texts) or texts, rows)


def _all_as_rows(page: Page) -> Puzzle:
    """`--layout grid`."""
    rows, first = [], page.skip_gaps(0)
    at = first
    while at < len(page.lines):
        line = page.lines[at]
        if line.kind == TEXT or line.left or line.right:
            raise page.error(at, f"{line.quoted()} cannot be a row, as --layout grid asks; {_ROW}")
        stop, more = (line.kind != TOKEN and rows_at(page, at)) or (at + 1, [line])
        rows += more
        at = page.skip_gaps(stop)
    cells = cells_of(page, first, rows)
    if len(cells) == 1:
        cells = folded_line(page, first, cells[0], page.options.shape)
    return Puzzle(page.name, array_of(cells))


def _no_grid(page: Page, blocks: list[Block]) -> InputError:
    for block in blocks[:-1]:
        if block.form.kind is Kind.NUMBERS and not block.form.token and not page.sheet:
            return misfit(page, block)
    texts = [line.text for block in blocks for line in block.lines[:999]]
    if 2 * sum(text.count(" ") < 2 for text in texts) > len(texts):
        why = "this looks like a list of words; to search for them, give it with -w"
    else:
        why = f"{_ROW}, and a grid has two rows or more. A list of words is given with -w"
    return NoGrid(f"no grid found: {why}", line=blocks[0].start + 1)
