"""Answer keys: lists of places, and grids that show the answers."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...model.directions import DIRECTIONS
from ...model.puzzles import KeyEntry
from .blocks import Block
from .cues import Kind
from .forms import GRIDS, Reading
from .grids import fold
from .lines import BLANK, Line, Page

# As word-search-generator writes them: `CAT SE @ (3, 5)`, with a star before a secret word.
_ENTRY = r"\b([NS][EW]?|[EW])\s+@\s+\((\d{1,9}),\s*(\d{1,9})\)"
_LEAST_ROWS = 4  # A smaller grid could match a few words by chance.


def key_of(texts: list[str], bank: Sequence[str]) -> list[KeyEntry]:
    text, key, searched = " ".join(texts), [], 0
    for entry in re.finditer(_ENTRY, text):
        word = text[searched : entry.start()].rpartition(",")[2].strip(' "*')
        key.append(KeyEntry(word, int(entry[2]), int(entry[3]), DIRECTIONS.index(entry[1])))
        searched = entry.end()
    # To give nothing away at a glance, a key may print its words backwards.
    listed = {word.replace(" ", "").upper() for word in bank}
    forwards = sum(entry.word.upper() in listed for entry in key)
    if sum(entry.word[::-1].upper() in listed for entry in key) > forwards:
        return [entry._replace(word=entry.word[::-1]) for entry in key]
    return key


def with_blank_edges(text: str) -> str:
    """word-search-generator's key counts a solution's blank rows and columns, so mark them."""
    if " @ (" not in text:
        return text
    text = re.sub(r"(?m)^[^,\n](?:,[^,\n])++$", lambda row: row[0].replace(" ", "."), text)
    top = re.search(r"(?m)^ (─+) \n", text)
    stop = text.find(top[0], top.end()) if top else -1
    if not top or stop < 0:
        return text
    rows = [row.ljust(len(top[1]) + 2) for row in text[top.end() : stop].splitlines()]
    if len(set(map(len, rows))) != 1 or any(row[::2].strip() for row in rows):
        return text
    dotted = "".join(" ".join(row[1::2].replace(" ", ".")) + "\n" for row in rows)
    return text[: top.start()] + "\n" + dotted + "\n" + text[stop + len(top[0]) :]


def remove_answer_grids(page: Page, blocks: list[Block], reading: Reading) -> bool:
    """Blank out each grid that is another with letters left out. Returns whether any was.

    Answers stand next to their own puzzle, or come after all the puzzles in the same order.
    """
    grids = [parts.grid for parts in reading.puzzles]
    is_grid, earlier, answered, done = set(grids), list[Block](), 0, 0
    for n, block in enumerate(blocks):
        if earlier and block.start >= done and _may_show_answers(block):
            for grid in earlier[-1:] + earlier[answered : answered + 1]:
                if block.start >= grid.stop and (span := _answers(page, block.start, grid.lines)):
                    _pass_over(page, span, block.start)
                    answered, done = answered + 1, span.stop
                    break
        if n in is_grid and block.start >= done:
            earlier.append(block)
    for key, grid in pairwise(earlier):
        if span := _answers(page, key.start, grid.lines):
            _pass_over(page, span, key.start)
            answered += 1
    return bool(answered)


def _pass_over(page: Page, span: range, at: int) -> None:
    page.lines[span.start : span.stop] = [Line(BLANK)] * len(span)
    page.note("answers", at, "these lines were passed over, as they show another grid's answers")


def _may_show_answers(block: Block) -> bool:
    if block.form.kind is Kind.WORDS:
        return block.lines[0].indent > 0 or not block.form.token or len(block.lines) < 3
    return block.form.kind in (*GRIDS, Kind.COLUMNS)


def _answers(page: Page, start: int, rows: list[Line]) -> range | None:
    """The lines from about `start` on, if they show some of the rows' letters in their places."""
    if min(len(rows), len(rows[len(rows) // 2].cells)) < _LEAST_ROWS:
        return None
    first = start
    while True:
        lines = page.lines[first : first + len(rows)]
        if len(lines) == len(rows) and all(map(_shows, lines, rows)):
            texts = [line.text for line in lines if line.text]
            is_copy = list(map(_letters, lines)) == list(map(_letters, rows))
            is_bank = all(map(str.isalpha, texts)) and not any(line.indent for line in lines)
            if len(texts) >= _LEAST_ROWS and not is_copy and not is_bank:
                return range(first, first + len(rows))
        first -= 1  # Its first rows may be blank.
        if page.kind_at(first) != BLANK or first < max(start - len(rows), 0) or start - first > 99:
            return None


def _shows(line: Line, row: Line) -> bool:
    ways = [line.cells] if len(line.cells) == len(row.cells) else []
    for shown in *ways, line.raw, line.raw[row.indent :: 2]:
        letters = [(at, fold(cell)) for at, cell in enumerate(shown) if cell.isalpha()]
        whole = shown is line.cells or len(letters) == len(_letters(line))
        if whole and all(
            at < len(row.cells) and cell == fold(row.cells[at]) for at, cell in letters
        ):
            return True
    return False


def _letters(line: Line) -> str:
    return "".join(filter(str.isalpha, "".join(line.cells)))
