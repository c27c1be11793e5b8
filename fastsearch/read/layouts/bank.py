"""A puzzle's own words and answer key, from the lines around its grid."""

import re
from itertools import groupby, pairwise

from ...model.directions import DIRECTIONS
from ...model.errors import InputError
from ...model.puzzles import Draft, KeyEntry
from ..wordlists import entries
from .page import Kind, Line, Page
from .rows import occurs

# Labels that name words. Below a grid, any text up to a colon is one too.
_NAMES_WORDS = re.compile(r"\bwords\b|\bword ?(list|bank|box)\b|^\W*find\b", re.IGNORECASE)
_BARE_LABEL = re.compile(
    r"\W*((hidden )?(word ?(list|bank|box)|words( to find)?)(\W*\d+)?\W*"
    r"|(can you )?(find|circle|look for|search for)\b.*\bwords\b.*)",
    re.IGNORECASE,
)
_KEY_LABEL = re.compile(r"\W*(answer key\b|(answers|solutions?|key) ?:)", re.IGNORECASE)
# As word-search-generator writes them: `CAT SE @ (3, 5)`, with a star before a secret word.
_KEY_ENTRY = re.compile(r"""\b([NS][EW]?|[EW])\s+@\s+\((\d{1,9}),\s*(\d{1,9})\)""")
_DASHED_LABEL = re.compile(r"^(words|word ?(list|bank)) [-–—=] ", re.IGNORECASE)
_INSTRUCTION = re.compile(r"\W*(the )?words (can|may|are|go|run|read)\b.*[.!]", re.IGNORECASE)


def is_label(line: Line) -> bool:
    """Whether a line below a grid announces words or a key."""
    return bool(_after_label(line, first=True) is not None or _KEY_LABEL.match(line.text[:99]))


def names_words(line: Line) -> bool:
    """Whether a line anywhere announces words."""
    return _after_label(line, first=False) is not None or bool(
        _BARE_LABEL.fullmatch(line.text[:99])
    )


def with_words_below(page: Page, grid: Draft, rows: list[Line], start: int) -> Draft:
    """The grid with the words and key in the lines from `start` on."""
    lines = page.lines[start:]
    stop = next(
        (at for at, line in enumerate(lines) if _KEY_LABEL.match(line.text[:99])), len(lines)
    )
    _refuse_more_rows(grid, rows, lines[:stop])
    if len(rows) > 1 and not any(row.parted for row in rows):
        _doubt_words(page, grid, lines[:stop])
    return grid._replace(
        words=words_of(page, grid, lines[:stop]), key=_key(page, grid, lines[stop:])
    )


def words_of(page: Page, grid: Draft, lines: list[Line]) -> list[str]:
    """The entries of neighbouring lines, less their labels."""
    texts, first = [], True
    for line in lines:
        rest = None if line.is_gap else _after_label(line, first)
        if rest is not None and line.kind is Kind.ROW and occurs(line.text, grid):
            rest = None  # WORDS may be one of the words.
        skipped = line.is_gap or bool(_INSTRUCTION.match(line.text[:200]))
        texts.append("" if skipped else line.raw if rest is None else rest)
        first &= skipped or rest == ""
    try:
        return entries(texts, page.reading.split_words, page.note_list)
    except InputError as error:
        raise lines[(error.line or 1) - 1].error(error.cause) from None


def _after_label(line: Line, first: bool) -> str | None:
    """What follows the line's label, or None if it has none."""
    label, colon, rest = _DASHED_LABEL.sub("words:", line.text).replace("：", ": ").partition(":")
    if not colon or len(label) > 99:
        return "" if first and _BARE_LABEL.fullmatch(line.text[:99]) else None
    if _NAMES_WORDS.search(label):
        return rest
    is_heading = any(map(str.isalpha, label)) and "," not in label
    is_heading &= not rest[:1].isalnum() or "," in rest
    is_heading &= not line.parted or 2 * line.singles <= line.letters  # Else it is a damaged row.
    return rest if is_heading and first else None


def _refuse_more_rows(grid: Draft, rows: list[Line], lines: list[Line]) -> None:
    def is_row(line: Line) -> bool:
        return line.kind is Kind.ROW and line.parted and line.letters >= max(2, min(3, grid.cols))

    first = next((line for line in lines if not line.is_gap), None)
    separators = {row.separator for row in rows if row.parted}
    stray = first if first and is_row(first) and first.separator in separators else None
    stray = stray or next((a for a, b in pairwise(lines) if is_row(a) and is_row(b)), None)
    if stray:
        raise stray.error(
            f"this looks like a row, but the grid ended at line {rows[-1].number}; remove what "
            "parts them, or keep one puzzle to a file, or write the words after Words: on one line"
        )


def _doubt_words(page: Page, grid: Draft, lines: list[Line]) -> None:
    """Packed rows cut off by a blank line look just like words."""
    for is_gap, group in groupby(lines, lambda line: line.is_gap):
        paragraph = list(group)
        if len(paragraph) > 2 and paragraph[0].parted and not is_label(paragraph[0]):
            del paragraph[0]  # The title or header of a second grid.
        like_rows = all(
            line.kind is Kind.ROW and len(line.cells) == grid.cols for line in paragraph
        )
        if like_rows and not is_gap and not any(occurs(line.text, grid) for line in paragraph[:3]):
            page.note(
                "words",
                paragraph[0],
                "lines as long as the rows were read as words; if they "
                "are rows, remove the blank line above them or give --layout grid",
            )
            return


def _key(page: Page, grid: Draft, lines: list[Line]) -> list[KeyEntry]:
    if not lines:
        return []
    text = " ".join(line.raw for line in lines).partition(":")[2]
    key, searched = [], 0
    for entry in _KEY_ENTRY.finditer(text):
        word = text[searched : entry.start()].rpartition(",")[2].strip(' "*')
        key.append(KeyEntry(word, int(entry[2]), int(entry[3]), DIRECTIONS.index(entry[1])))
        searched = entry.end()
    if key:
        _refuse_more_rows(grid, lines[:1], lines)
    else:
        page.note(
            "key",
            lines[0],
            "the lines from here on were passed over, as an answer key in an "
            "unknown form; the form that is read is CAT SE @ (3, 5)",
        )
    return key
