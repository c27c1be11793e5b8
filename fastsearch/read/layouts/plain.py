"""Any titles, a grid, and then any words: the layout of most files, and the last resort."""

from math import isqrt

from ...alphabet.letters import letters_of
from ...errors import InputError
from ...model.puzzles import Draft
from .bank import is_label, names_words, with_words_below, words_of
from .page import Kind, Line, Page
from .rows import Block, assemble, block_at, blocks, fold_line, is_even, occurs, usual_width
from .sized import numbers

_ROW = "a row is single letters, packed or parted by spaces, tabs, commas, semicolons or |"


def read(page: Page) -> Draft:
    block = _find_grid(page)
    grid = assemble(page, block.rows) if len(block.rows) > 1 else fold_line(page, block.rows[0])
    _check_below(page, block)
    puzzle = with_words_below(page, grid, block.rows, block.stop)
    titles = page.lines[: block.start]
    _refuse_rows_above(titles, block, grid)
    if not puzzle.words:
        words, titles = _words_above(page, titles, grid)
        puzzle = puzzle._replace(words=words)
    _note_doubtful_titles(page, titles, block, grid)
    return puzzle


def read_all_as_rows(page: Page) -> Draft:
    """`--layout grid`."""
    filled = [at for at, line in enumerate(page.lines) if not line.is_gap]
    for line in (page.lines[at] for at in filled):
        if line.kind is Kind.TEXT:
            raise line.error(f"{line.quoted()} cannot be a row, as --layout grid asks; {_ROW}")
    rows = [row for block in blocks(page) for row in block.rows]
    return assemble(page, rows) if len(rows) > 1 else fold_line(page, rows[0], guess=False)


def _find_grid(page: Page) -> Block:
    found = [_trimmed(page, block) for block in blocks(page)]
    if not found:
        line = page.lines[page.skip_gaps(0)]
        raise line.error(
            f"no grid found: {line.quoted()} cannot be a row, nor can any other; {_ROW}"
        )
    # Parted rows can hardly be anything else, whereas packed ones look like titles and words.
    for parted in True, False:
        alike = [block for block in found if block.parted == parted]
        for index, block in enumerate(alike):
            if len(block.rows) > 1 and not _is_words_above(page, alike, index):
                return _line_above(page, found, block) or block
            if spaced := _double_spaced(page, alike, index):
                return spaced
    return max(found, key=lambda block: (block.parted, len(block.rows[0].cells)))


def _trimmed(page: Page, block: Block) -> Block:
    """Less a title in another case above packed rows, and a bare label below them."""
    if block.parted or is_even(block.rows):
        return block
    width = len(block.rows[1].cells)
    for count, row in enumerate(block.rows[2:], 2):
        if len(row.cells) != width and is_label(row):
            block = block_at(page, block.start, count)
            break
    first, rest = block.rows[0], "".join(row.text for row in block.rows[1:])
    in_other_case = first.text.istitle() and (rest.isupper() or rest.islower())
    if len(block.rows) > 2 and 1 < len(first.cells) != width and in_other_case:
        return Block(block.start + 1, block.stop, block.rows[1:])
    return block


def _is_words_above(page: Page, alike: list[Block], index: int) -> bool:
    """Whether packed lines under a label are words of a larger block below."""
    block, below = alike[index], alike[index + 1 : index + 2]
    above = [line for line in page.lines[: block.start] if not line.is_gap]
    if block.parted or not (above and names_words(above[-1]) and below and is_even(below[0].rows)):
        return False
    grid = Draft.of([row.cells for row in below[0].rows])
    larger = len(grid.cells) > sum(len(row.cells) for row in block.rows)
    return larger and grid.rows > 1 and any(occurs(row.text, grid) for row in block.rows[:3])


def _line_above(page: Page, found: list[Block], block: Block) -> Block | None:
    """A grid on one line, if the packed lines below it are better read as its words."""
    above = found[: found.index(block)]
    if block.parted or not above or len(above[-1].rows) > 1:
        return None
    line, width = above[-1].rows[0], usual_width(block.rows)
    count, shape = len(line.cells), page.reading.shape
    if shape and shape[0] * shape[1] == count:
        return above[-1]
    side = isqrt(count)
    like_grid = 2 * sum(len(row.cells) == width for row in block.rows) > len(block.rows)
    if not line.parted and count > 3 and side * side == count and (width <= side or not like_grid):
        return above[-1]
    words = [row.text for row in block.rows[:9] if 1 < len(row.cells) < count]
    return above[-1] if any(occurs(word, Draft.of([line.cells])) for word in words) else None


def _double_spaced(page: Page, alike: list[Block], index: int) -> Block | None:
    """The rows from this one on, if a blank line follows each."""
    if len(alike[index].rows) > 1:
        return None
    chain = [alike[index]]
    for block in (alike[each] for each in range(index + 1, len(alike))):
        if len(block.rows) > 1 or page.skip_gaps(chain[-1].stop) != block.start:
            break
        if len(chain) == 1 and not block.parted and not is_even(chain[0].rows + block.rows):
            return None
        chain.append(block)
    rows = [block.rows[0] for block in chain]
    if not chain[0].parted:  # Words may follow, spaced in the same way.
        count = max(n for n, row in enumerate(rows, 1) if len(row.cells) == len(rows[0].cells))
        if count < len(rows):
            page.note(
                "words",
                rows[count],
                "this line was read as a word, being of another "
                "length than the rows; if it is a row, correct it",
            )
        chain, rows = chain[:count], rows[:count]
    return Block(chain[0].start, chain[-1].stop, rows) if len(rows) > 1 else None


def _check_below(page: Page, block: Block) -> None:
    for line in page.lines[block.stop : block.stop + 1]:
        if not line.is_gap and not is_label(line):
            raise _no_row(line, "put a blank line or Words: between the grid and its words")


def _refuse_rows_above(titles: list[Line], block: Block, grid: Draft) -> None:
    """Lines that touch the grid and are nearly rows, or have a row above them, are damaged rows."""
    for line in reversed(titles):
        if line.is_gap:
            return
        singles = sum(len(letters_of(cell)) == 1 for cell in line.cells if cell)
        if line.kind is Kind.TEXT:
            damaged = singles > 1 and 2 * singles >= max(grid.cols, line.letters + 1)
        else:
            damaged = line.parted == block.parted and (line.parted or len(line.cells) == grid.cols)
        if damaged and not numbers(line):
            raise _no_row(titles[-1], "if it is a title, put a blank line below it")


def _no_row(line: Line, remedy: str) -> InputError:
    odd = [cell for cell in line.cells if len(letters_of(cell)) > 1]
    why = "it is not spelled like the rows"
    if odd and len(odd) < len(line.cells):
        why = f"{odd[0][:20]!r} is more than one letter"
    return line.error(f"this line touches the grid but is no row: {why}; correct it, or {remedy}")


def _words_above(page: Page, titles: list[Line], grid: Draft) -> tuple[list[str], list[Line]]:
    """Words under a label or on the comma-separated line above the grid, and the titles left."""
    labels = [at for at, line in enumerate(titles) if names_words(line)]
    if labels and (words := words_of(page, grid, titles[labels[-1] :])):
        start = labels[-1]
    elif titles and titles[-1].kind is Kind.TEXT and titles[-1].separator in (",", ";", "\t"):
        start, words = len(titles) - 1, words_of(page, grid, titles[-1:])
    else:
        return [], titles
    if any(" " in word for word in words):
        page.note(
            "words above",
            titles[start],
            "this line was read as the puzzle's words; "
            "if it is a title, put a blank line below it, or give -w",
        )
    return words, titles[:start]


def _note_doubtful_titles(page: Page, titles: list[Line], block: Block, grid: Draft) -> None:
    rows = [line for line in titles if line.kind is Kind.ROW]
    for line in titles:
        if line.kind is Kind.ROW:
            touching = line is titles[-1] or len(block.rows) < block.stop - block.start
            alike = line.parted == block.parted and (line.parted or touching)
            doubtful = alike or len(rows) > 1 or line.letters == grid.cols
        else:
            packed = letters_of(line.text.replace(" ", ""))
            doubtful = line is titles[-1] and not block.parted and len(packed) == grid.cols
        if not line.is_gap and (doubtful or numbers(line)):
            page.note(
                "title",
                line,
                f"{line.quoted()} was passed over as a title; if it is a row, give --layout grid",
            )
            return
