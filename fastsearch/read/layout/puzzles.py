"""Makes puzzles of a page's blocks, and tells what in the reading is doubtful or wrong."""

from itertools import chain

from ...model.errors import InputError, check_cells, counted
from ...model.puzzles import Puzzle
from .banks import key_of, words_of
from .blocks import Block
from .cues import LONE_CUES, Kind
from .grids import Rows, are_found, array_of, cells_of, folded_line
from .lines import ROW, TEXT, TOKEN, Line, Page, is_mixed_case, is_single
from .readings import BESIDE, ENTRIES, GRIDS, SIZE, Layout, Parts
from .sizes import is_explicit, numbers_of

_AS_A_ROW = "if it is a row, give --layout grid"
# The note for each of a layout's doubts. {} is the line in question.
NOTES = {
    "title": "{} was passed over as a title; " + _AS_A_ROW,
    "words": "lines as long as the rows were read as words; if they are rows, remove the blank "
    "line above them or give --layout grid",
    "two grids": "a second puzzle was taken to start here; if these are more rows of the first, "
    "remove the blank line above them or give --layout grid",
    "side": "these lines were read as the words, though others could be; if they are not, put "
    "Words: above the right ones",
    "footer": "{} was passed over as a footer; if it holds words, remove the blank line above it",
    "flag": "the file says WRAP; to let words go on at the opposite edge, give --wrap",
}


def puzzles_of(page: Page, blocks: list[Block], layout: Layout) -> list[Puzzle]:
    puzzles = [_puzzle(page, blocks, parts, len(layout.puzzles)) for parts in layout.puzzles]
    words = {n for parts in layout.puzzles for n in parts.bank} if layout.doubts else ()
    for doubt, n in layout.doubts:
        line, at = blocks[n].lines[0], blocks[n].start
        if doubt == "misfit":
            raise misfit(page, blocks, n)
        if doubt != "flag" or (line.text.upper() == "WRAP" and n not in words):
            page.note(doubt, at, NOTES[doubt].format(line.quoted()))
    return puzzles


def _puzzle(page: Page, blocks: list[Block], parts: Parts, puzzles: int) -> Puzzle:
    block = blocks[parts.grid]
    rows = _rows(page, block)
    _check_above(page, blocks, parts, rows)
    _check_below(page, blocks, parts, rows)
    numbers = _numbers_left(page, blocks, parts, rows)
    words = _bank(page, blocks, parts, rows)
    for number, n in numbers:
        if number == len(words) or (
            n != parts.count and number in (puzzles, len(rows), len(rows[0]))
        ):
            continue
        text = blocks[n].lines[0].text
        if n == parts.count and not blocks[n + 1].form.gap and are_found([text], rows):
            words.insert(0, text)
        else:
            _tell_of_number(
                page, blocks, n, number, (len(words), puzzles), block.form.sized == SIZE
            )
    puzzle = Puzzle(page.name, array_of(rows), words)
    if parts.title is not None:
        title = blocks[parts.title]
        named = title.form.kind is Kind.TITLE_LABEL
        puzzle.title = (title.rest if named else title.lines[0].text).lstrip("# ") or None
    if parts.key:
        first, *others = (blocks[n] for n in parts.key)
        texts = [first.rest, *(line.raw for each in others for line in each.lines)]
        puzzle._key = key_of(texts, words)
        if not puzzle._key and any(texts):
            unknown = "the lines from here on were passed over, as an answer key in an unknown form"
            page.note("key", first.start, unknown + "; the form that is read is CAT SE @ (3, 5)")
    return puzzle


def _rows(page: Page, block: Block) -> Rows:
    lines, shape = block.lines, block.shape
    if shape and (len(lines) != shape[0] or (lines[0].kind == TOKEN and not _is_even(lines))):
        letters = [line.cells for line in lines]
        plain = set(map(type, letters)) == {str}
        cells = "".join(map(str, letters)) if plain else list(chain.from_iterable(letters))
        return folded_line(page, block.start, cells, page.options.shape or shape)
    rows = cells_of(page, block.start, lines, shape[1] if shape else 0)
    if len(rows) == 1:
        guess = lines[0].kind == TOKEN and not shape
        return folded_line(page, block.start, rows[0], page.options.shape, guess)
    if page.options.shape not in (None, (len(rows), len(rows[0]))):
        page.note("shape", block.start, "--shape was not applied, as this grid is on several lines")
    gapped = any(line.kind == TEXT for line in lines)
    if gapped or (len(rows[0]) > len(lines[0].cells) and not page.sheet and _is_even(lines)):
        doubt = "the gaps and indents of these rows were read as holes; "
        page.note("shaped", block.start, doubt + "space the letters evenly if there are none")
    return rows


def _is_even(lines: list[Line]) -> bool:
    return len({len(line.cells) for line in lines}) == 1


def _bank(page: Page, blocks: list[Block], parts: Parts, rows: Rows) -> list[str]:
    bank = [blocks[n] for n in parts.bank]
    if not bank:
        return []
    clues = [
        block.lines[0].text.partition(":")[0] for block in bank if block.form.kind is Kind.LABEL
    ]
    if len(clues) == len(bank) > 1 and are_found(clues, rows):  # CAT: it purrs
        return clues
    texts: list[str] = []
    for block in bank:
        is_entry = block.form.kind is Kind.LABEL and not block.form.listed and block is not bank[0]
        texts += [block.rest] if block.rest and not is_entry else map(_entries_text, block.lines)
    if bank[0].form.size and texts[0].lower() in LONE_CUES and not are_found(texts[:1], rows):
        del texts[0]  # A label as long as the words below it.
    counts = [numbers_of(blocks[n].lines[-1])[2:3] for n in parts.header[-1:]]
    counts += [] if parts.count is None else [numbers_of(blocks[parts.count].lines[0])]
    return words_of(page, bank[0].start, texts, counts[-1][0] if counts and counts[-1] else None)


def _entries_text(line: Line) -> str:
    return line.raw if '"' in line.text or line.left or line.right else line.text


# Lines next to the grid may be damaged rows.


def _check_above(page: Page, blocks: list[Block], parts: Parts, rows: Rows) -> None:
    grid = blocks[parts.grid]
    for n in range(parts.grid - 1, max(parts.grid - 4, -1), -1):
        block = blocks[n]
        if block.form.kind not in (*ENTRIES, *GRIDS, Kind.LABEL):
            break
        line, at = block.lines[-1], block.stop - 1
        touches = block.stop == grid.start
        if line is not page.lines[at]:
            break  # It stands beside the grid before.
        if n in parts.bank and not (line.kind == TEXT and _is_like_a_row(page, at - 1, grid)):
            break
        if touches and _is_damaged_row(line, rows):
            raise _no_row(page, at, "if it is a title, put a blank line below it")
        if touches and _is_nearly_a_row(line, rows):
            if _is_like_a_row(page, at - 1, grid):
                raise _no_row(page, at, "if it is a title, put a blank line below it")
            page.note("title", at, NOTES["title"].format(line.quoted()))
        elif line.kind == TOKEN and _is_like_a_row(page, at, grid):
            page.note("title", at, NOTES["title"].format(line.quoted()))


def _check_below(page: Page, blocks: list[Block], parts: Parts, rows: Rows) -> None:
    grid = blocks[parts.grid]
    n = parts.grid + 1
    while n < len(blocks) and blocks[n].start < grid.stop:
        n += 1  # It stands beside the grid.
    if n == len(blocks):
        return
    block, line = blocks[n], blocks[n].lines[0]
    is_words = n in parts.bank and block.form.gap != BESIDE
    if block.form.kind is Kind.ROWS and is_words and line.separator == grid.lines[0].separator:
        if line.filled >= max(2, min(3, len(rows[0]))):
            raise page.error(
                block.start,
                f"this looks like a row, but the grid ended at line {grid.stop}; remove what "
                "parts them, or if these are words, write them after Words: on one line",
            )
    is_next = block.form.kind is Kind.NUMBERS or (
        block.form.kind is Kind.ROWS and block.form.lines > 1 and not is_words
    )
    if block.start == grid.stop and not is_next:
        nearly = (
            is_words and not grid.form.sized and not block.rest and _is_nearly_a_row(line, rows)
        )
        if _is_damaged_row(line, rows) or (nearly and not are_found([line.text], rows)):
            remedy = "put a blank line or Words: between the grid and its words"
            raise _no_row(page, block.start, remedy)


def _is_like_a_row(page: Page, at: int, grid: Block) -> bool:
    top = grid.lines[0]
    return page.kind_at(at) == top.kind and page.lines[at].filled == top.filled


def _is_damaged_row(line: Line, rows: Rows) -> bool:
    if line.kind not in (TEXT, ROW):
        return False
    singles = sum(is_single(cell) and cell.isalnum() for cell in line.cells if cell)
    return singles > 1 and 2 * singles >= max(len(rows[0]), line.filled + 1)


def _is_nearly_a_row(line: Line, rows: Rows) -> bool:
    letters = sum(map(str.isalnum, line.text[: 4 * len(rows[0])]))
    return abs(len(rows[0]) - letters) <= 1 and not is_mixed_case(line.text)


def _no_row(page: Page, at: int, remedy: str) -> InputError:
    line = page.lines[at]
    odd = [cell for cell in line.cells if cell and not is_single(cell)]
    why = "it is not spelled like the rows"
    if odd and len(odd) < len(line.cells):
        why = f"{odd[0][:20]!r} is no cell"
    return page.error(
        at, f"this line touches the grid but is no row: {why}; correct it, or {remedy}"
    )


# Sizes and counts must fit.


def _numbers_left(
    page: Page, blocks: list[Block], parts: Parts, rows: Rows
) -> list[tuple[int, int]]:
    """(number, its block) of those that are not the grid's size."""
    sides, left = list(blocks[parts.grid].shape or (len(rows), len(rows[0]))), []
    for n in reversed(parts.header):
        for line in reversed(blocks[n].lines):
            numbers = numbers_of(line)
            if is_explicit(line) and numbers != sides:
                raise misfit(page, blocks, n)
            if (
                len(numbers) == 2
                and numbers == sides[::-1] != sides
                and not blocks[parts.grid].shape
            ):
                doubt = f"{line.quoted()} was passed over, as a size gives the rows first; "
                page.note("title", blocks[n].start, doubt + _AS_A_ROW)
            left += [(number, n) for number in reversed(numbers)]
    for side in sides:
        left = [*left[: (at := [*(n for n, _ in left), side].index(side))], *left[at + 1 :]]
    count = (
        [] if parts.count is None else [(numbers_of(blocks[parts.count].lines[0])[0], parts.count)]
    )
    return left[::-1] + count


def _tell_of_number(
    page: Page, blocks: list[Block], n: int, number: int, counts: tuple[int, int], sized: bool
) -> None:
    """Of a number that counts nothing in its file."""
    (words, puzzles), block = counts, blocks[n]
    numbers = [numbers_of(line) for line in block.lines]
    if sized and len(numbers[-1]) == 3 and number == numbers[-1][2]:
        cause = f"the header promises {counted(number, 'word')} and the file has {words:,}"
        raise page.error(block.start, cause + "; correct the one or the other")
    if sized and n == 0 and words and [*map(len, numbers)] == [1, 2] and number > puzzles:
        cause = f"the file promises {counted(number, 'case')} and holds {puzzles:,}"
        raise page.error(block.start, cause + "; correct the one or the other")
    doubt = f"the number {number} was passed over, as it is neither the grid's size nor the count "
    page.note("number", block.start, f"{doubt}of its {counted(words, 'word')}; {_AS_A_ROW}")


def misfit(page: Page, blocks: list[Block], n: int) -> InputError:
    """The error for a size header that the lines below it do not fit."""
    header, at = blocks[n].lines[-1], blocks[n].stop - 1
    height, width = [*numbers_of(header), *numbers_of(blocks[n].lines[0])][:2]
    try:
        check_cells(height * width)
    except InputError as error:
        return page.error(at, f"the size header is {height}x{width}: {error.cause}")
    remedy = "correct it or the header, which gives rows first"
    start = page.skip_gaps(at + 1)
    below = page.lines[start : start + height]
    count = next((n for n, line in enumerate(below) if line.kind not in (ROW, TOKEN)), len(below))
    for place, row in enumerate(below[:count], start):
        if row.filled != width:
            cause = f"this row has {counted(row.filled, 'cell')} and the header says {width}"
            return page.error(place, f"{cause}; {remedy}")
    if count == height:
        return page.error(at, f"the grid has more rows than the {height} of the header; {remedy}")
    cause = f"the grid has {counted(count, 'row')} and the header says {height}"
    return page.error(at, f"{cause}; {remedy}")
