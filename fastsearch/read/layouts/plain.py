"""Any titles, a grid, and then any words: the layout of most files, and the last resort."""

from math import isqrt

from ...model.puzzles import Draft
from .bank import is_label, names_words, with_words_below
from .page import Kind, Line, Page
from .rows import Block, assemble, block_at, blocks, fold_line, is_even, occurs, usual_width
from .titles import no_row, note_doubtful_titles, refuse_rows_above, with_words_above

_ROW = "a row is single letters, packed or parted by spaces, tabs, commas, semicolons or |"


def read(page: Page) -> Draft:
    block = _find_grid(page)
    grid = assemble(page, block.rows) if len(block.rows) > 1 else fold_line(page, block.rows[0])
    _check_below(page, block)
    puzzle = with_words_below(page, grid, block.rows, block.stop)
    titles = page.lines[: block.start]
    refuse_rows_above(titles, block, grid)
    puzzle, titles = with_words_above(page, titles, puzzle)
    note_doubtful_titles(page, titles, block, grid)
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
    found = [(_parted_trimmed if block.parted else _trimmed)(page, block) for block in blocks(page)]
    if (
        len(found) > 1
        and not is_even(found[0].rows)
        and all(map(_is_titled, found[0].rows))
        and not _is_titled(found[1].rows[0])
    ):
        del found[0]  # Titles of one word each.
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
    return max(found, key=_merit)


def _merit(block: Block) -> tuple[bool, bool, int]:
    """Of a single line, as the grid."""
    count = len(block.rows[0].cells)
    return block.parted, not block.parted and count > 4 and isqrt(count) ** 2 == count, count


def _is_titled(line: Line) -> bool:
    return not line.parted and len(line.cells) > 1 and line.text.istitle()


def _parted_trimmed(page: Page, block: Block) -> Block:
    """Less the head of a sheet's column of words, if that is a count or a single letter."""
    below = page.lines[block.stop : block.stop + 1]
    if below and below[0].lone_cell:
        for count in range(len(block.rows) - 1, 0, -1):
            if block.rows[count].letters > 1:
                break
            if block.rows[count].is_gap:
                return block_at(page, block.start, count)
    return block


def _trimmed(page: Page, block: Block) -> Block:
    """Less a title in another case above packed rows, and a bare label below them."""
    if is_even(block.rows):
        return block
    width = len(block.rows[1].cells)
    for count, row in enumerate(block.rows[2:], 2):
        if (len(row.cells) != width or _is_titled(row)) and is_label(row):
            block = block_at(page, block.start, count)
            break
    first, rest = block.rows[0], "".join(row.text for row in block.rows[1:])
    in_other_case = _is_titled(first) and (rest.isupper() or rest.islower())
    if len(block.rows) > 2 and len(first.cells) != width and in_other_case:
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
            raise no_row(line, "put a blank line or Words: between the grid and its words")
