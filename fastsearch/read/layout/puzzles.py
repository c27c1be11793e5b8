"""Makes puzzles of a page's blocks, and tells what in the reading is doubtful or wrong."""

import re
from itertools import chain

from ...model.errors import InputError, counted
from ...model.puzzles import KeyEntry, Puzzle
from .banks import clued_words, placed_words, words_of
from .blocks import Block
from .counts import check_header, misfit, promised_words
from .cues import Kind, cue_of
from .forms import WORDY, Parts, Reading
from .grids import Rows, are_found, array_of, cells_of, folded_line
from .keys import key_of
from .lines import EMPTY, ROW, TEXT, TOKEN, Line, Page, is_mixed_case, is_single

TITLE_MARKS = "#*= "
# The note for each of a reading's doubts. {} is the line in question.
NOTES = {
    "title": "{} was passed over as a title; if it is a row, give --layout grid",
    "words": "lines as long as the rows were read as words; if they are rows, remove the blank "
    "line above them or give --layout grid",
    "two grids": "a second puzzle was taken to start here; if these are more rows of the first, "
    "remove the blank line above them or give --layout grid",
    "side": "these lines were read as the words, though others could be; if they are not, put "
    "Words: above the right ones",
    "heading": "{} was passed over as a heading; if it is a word, put Words: directly above it "
    "and no blank line below",
    "footer": "{} was passed over as a footer; if it holds words, remove the blank line above it",
    "list above": "the list that starts {} was passed over, as the grid holds few of its words; "
    "if it is the bank, put Words: above it",
    "remark": "{} was passed over as a remark; if it holds words, move them into the bank",
    "marker": "{} was passed over as a marker; if it is a word, move it up the list",
    "flag": "the file says WRAP; to let words go on at the opposite edge, give --wrap",
}


def puzzles_of(page: Page, blocks: list[Block], reading: Reading) -> list[Puzzle]:
    puzzles = [_puzzle(page, blocks, parts, len(reading.puzzles)) for parts in reading.puzzles]
    words = {n for parts in reading.puzzles for n in parts.bank} if reading.doubts else ()
    for doubt, n in reading.doubts:
        line = blocks[n].lines[0]
        if doubt == "misfit":
            raise misfit(page, blocks[n])
        if doubt != "flag" or (line.text.upper() == "WRAP" and n not in words):
            page.note(doubt, blocks[n].start, NOTES[doubt].format(line.quoted()))
    return puzzles


def _puzzle(page: Page, blocks: list[Block], parts: Parts, puzzles: int) -> Puzzle:
    rows = rows_of(page, blocks[parts.grid])
    _check_above(page, blocks, parts, rows)
    _check_below(page, blocks, parts, rows)
    words = _words(page, blocks, parts, rows)
    check_header(page, blocks, parts, (len(rows), len(rows[0])), len(words), puzzles)
    title = None if parts.title is None else _title(blocks[parts.title])
    key = _key(page, [blocks[n] for n in parts.key], words) if parts.key else ()
    return Puzzle(page.name, array_of(rows), words, title, key)


def rows_of(page: Page, block: Block) -> Rows:
    lines, shape = block.lines, block.shape
    even = len({len(line.cells) for line in lines}) == 1
    if shape and (len(lines) != shape[0] or (lines[0].kind == TOKEN and not even)):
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
    widened = len(rows[0]) > len(lines[0].cells) and even and not page.sheet
    if widened or (block.form.kind is Kind.PACKED and any(line.kind == TEXT for line in lines)):
        doubt = "the gaps and indents of these rows were read as holes; "
        page.note("shaped", block.start, doubt + "space the letters evenly if there are none")
    if any("*" in row for row in rows):
        page.note("star", block.start, "* was read as a letter; if it marks a hole, write . for it")
    last = max((n for n, line in enumerate(lines) if line.kind == EMPTY), default=len(lines))
    if len(rows) > last + 3 and not shape and all("." not in row for row in rows[last + 1 :]):
        doubt = "the empty row here was read as holes; if it parts the grid from a title or from "
        page.note("empty row", block.start + last, doubt + "another grid, type a heading in it")
    return rows


def _title(block: Block) -> str | None:
    text = block.rest if block.form.kind is Kind.TITLE_LABEL else block.lines[0].text
    return text.replace("\t", " ").strip(TITLE_MARKS) or None


def _key(page: Page, blocks: list[Block], words: list[str]) -> list[KeyEntry]:
    texts = [blocks[0].rest, *(line.raw for block in blocks[1:] for line in block.lines)]
    key = key_of(texts, words)
    if not key and any(texts):
        doubt = "the lines from here on were passed over, as an answer key in an unknown form; "
        page.note("key", blocks[0].start, doubt + "the form that is read is CAT SE @ (3, 5)")
    return key


def _words(page: Page, blocks: list[Block], parts: Parts, rows: Rows) -> list[str]:
    count = promised_words(blocks, parts)
    words = _bank(page, [blocks[n] for n in parts.bank], rows, count) if parts.bank else []
    if len(words) > 2 and words[0] == str(len(words) - 1) and words[1].isalpha():
        return words[1:]  # A count on the same line as its words.
    if words[-1:] == ["0"] and count != len(words) and words[0].isalpha():
        words.pop()  # It ends a contest's input.
    if parts.count is None or count == len(words):
        return words
    number, below = blocks[parts.count], blocks[parts.count + 1]
    if not below.form.gap and are_found([number.lines[0].text], rows):
        return [number.lines[0].text, *words]
    doubt = f"{count} was passed over as a count, but the bank has {counted(len(words), 'word')}; "
    page.note("count", number.start, doubt + "correct the one or the other")
    return words


def _bank(page: Page, bank: list[Block], rows: Rows, count: int | None) -> list[str]:
    whole = [[line.text for line in block.lines] for block in bank]
    clued = clued_words(list(chain.from_iterable(whole)))
    if clued and are_found(clued, rows):
        return clued
    texts: list[str] = []
    placed: list[str] = []  # A table of places is the bank, or else the key to the bank.
    for block, lines in zip(bank, whole, strict=True):
        has_colon = block.form.kind is Kind.LABEL and not block.form.listed and not bank[0].rest
        if block.rest and not has_colon:
            texts.append(block.rest)
        elif words := placed_words(lines):
            placed += words
        else:
            texts += [line.raw if '"' in line.text else line.text for line in block.lines]
    is_label = len(whole[0]) > 1 and cue_of(whole[0][0]) == (Kind.BANK_LABEL, "")
    if is_label and not are_found(texts[:1], rows):
        del texts[0]  # It is as long as the words below it.
    elif texts[2:] and re.match(r"(?i)words? *[|,;\t]", texts[0]):
        is_one_column = not re.search(r"[|,;\t]", "".join(texts[1:]))
        del texts[:is_one_column]  # It heads a table whose other columns are left to fill in.
    return words_of(page, bank[0].start, texts, count) if texts else placed


def _check_above(page: Page, blocks: list[Block], parts: Parts, rows: Rows) -> None:
    """Lines near the grid may be damaged rows."""
    grid = blocks[parts.grid]
    for n in range(parts.grid - 1, max(parts.grid - 4, -1), -1):
        line, at = blocks[n].lines[-1], blocks[n].stop - 1
        form = blocks[n].form
        if form.kind not in (*WORDY, Kind.LABEL) or form.sized or line is not page.lines[at]:
            break
        below_a_row = _is_like_a_row(page, at - 1, grid)
        if n in parts.bank and not (line.kind == TEXT and below_a_row):
            break
        touches = at + 1 == grid.start
        if form.kind is Kind.PACKED and not touches:
            break  # It is the grid before, or has had its note as a title.
        nearly = touches and _is_nearly_a_row(line, rows)
        if (touches and _is_damaged_row(line, rows)) or (nearly and below_a_row):
            raise _no_row(page, at, "if it is a title, put a blank line below it")
        if nearly or (line.kind == TOKEN and _is_like_a_row(page, at, grid)):
            page.note("title", at, NOTES["title"].format(line.quoted()))


def _check_below(page: Page, blocks: list[Block], parts: Parts, rows: Rows) -> None:
    grid, n = blocks[parts.grid], parts.grid + 1
    while n < len(blocks) and blocks[n].start < grid.stop:
        n += 1  # It stands beside the grid.
    if n == len(blocks) or blocks[n].form.kind is Kind.NUMBERS:
        return
    block, line = blocks[n], blocks[n].lines[0]
    if block.form.kind is Kind.ROWS and block.form.lines > 1 and n not in parts.bank:
        return  # It is the next grid.
    is_row = line.kind == ROW and line.separator == grid.lines[0].separator
    if (
        is_row
        and line.filled >= max(2, min(3, len(rows[0])))
        and (n in parts.bank or line.filled == len(rows[0]))
    ):
        raise page.error(
            block.start,
            f"this looks like a row, but the grid ended at line {grid.stop}; remove what parts "
            "them, or if these are words, write them after Words: on one line",
        )
    if block.start == grid.stop:
        nearly = block.form.kind in WORDY and _is_nearly_a_row(line, rows)
        nearly = (
            nearly
            and len(grid.lines) > 1
            and not grid.form.sized
            and not are_found([line.text], rows)
        )
        if nearly or _is_damaged_row(line, rows):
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
    letters = sum(map(str.isalnum, line.text))
    return abs(len(rows[0]) - letters) <= 1 and not is_mixed_case(line.text)


def _no_row(page: Page, at: int, remedy: str) -> InputError:
    line = page.lines[at]
    odd = [cell for cell in line.cells if cell and not is_single(cell)]
    why = "it is not spelled like the rows"
    if odd and len(odd) < len(line.cells):
        why = f"{odd[0][:20]!r} is no cell"
    cause = f"this line touches the grid but is no row: {why}; correct it, or {remedy}"
    return page.error(at, cause)
