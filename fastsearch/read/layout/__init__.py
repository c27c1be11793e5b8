"""The one reader for all that is laid out as a page: text, sheets and the text of documents.

1. A kernel cuts pages into lines, and gives each a shape. `verdicts` judges each distinct shape.
2. `puzzles` reads a page by asking questions about its lines, and has kernels copy the parts out.
3. `memory` keeps those steps, so that a kernel can take them for every page that is like it.

docs/design.md says where each kind of rule is.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ...inputs import ReadOptions
from ...model.arrays import I64, U8, owners_of, text_of
from ...model.errors import MAX_LINES, InputError
from ...model.log import DOUBT, DRAFT_TITLE, Log
from ...model.puzzles import Puzzles
from ..entries.places import AT_CELL
from ..text.characters import WIDE_COLON, page_of, points_in, survey, with_joins
from ..text.contents import Contents, Reading
from ..text.decode import decode, tidy
from .batch import Pages
from .rules.answer_keys import BLANK_EDGE_SIGNS, with_blank_edges

_BETWEEN_FILES = (
    b"\n~\t~\t~\n"  # Any text would do that tidying leaves alone, and files seldom hold.
)
_DOUBTFUL_CELL = rb"(?<!\S)\?(?!\S)"


def read_files(contents: Contents, options: ReadOptions, log: Log) -> Reading:
    """The puzzles of files of text, named PATH, or PATH:N where a file has several."""
    contents, lines, refused = _fit_for_kernels(contents, options, log)
    return _read(contents, lines, refused | _unmended_drafts(contents), options, log)


def read_text(data: bytes, path: str, options: ReadOptions, log: Log) -> list[Puzzles]:
    """The same, of one file. Raises its error."""
    return [_only(read_files(Contents.of([path], [data]), options, log))]


def read_cells(
    rows: Sequence[Sequence[str]],
    name: str,
    options: ReadOptions,
    log: Log,
    grid: range | None = None,
) -> Puzzles:
    """The same, of rows of cells. `grid` is the rows of the grid, if that is known."""
    lines = (
        "\t".join(cell.replace("\t", " ").replace("\n", " ") for cell in row) + "\t" for row in rows
    )
    contents = Contents.of([name], [page_of(tidy("\n".join(lines)))])
    return _only(_read(contents, _survey(contents)[0], {}, options, log, is_sheet=True, grid=grid))


def _only(reading: Reading) -> Puzzles:
    if error := reading.errors.get(0):
        raise error
    return reading.puzzles


def _read(
    contents: Contents,
    lines: I64,
    refused: dict[int, InputError],
    options: ReadOptions,
    log: Log,
    is_sheet: bool = False,
    grid: range | None = None,
) -> Reading:
    pages = Pages(*contents, int(lines.sum()), options, log, is_sheet, grid)
    puzzles, files = pages.read()
    if log.roles is not None:
        log.roles += pages.roles()
    return Reading(puzzles, files, pages.errors | refused)


def _fit_for_kernels(
    contents: Contents, options: ReadOptions, log: Log
) -> tuple[Contents, I64, dict[int, InputError]]:
    """(the files, their numbers of lines, errors). Only text that is not plain is decoded."""
    lines, is_untidy = _survey(contents)
    keyed = _with_keys(contents)
    odd = np.flatnonzero(is_untidy | (lines > MAX_LINES + 1) | bool(options.encoding)).tolist()
    if not odd and not keyed:
        return contents, lines, {}
    files, refused = contents.files(), {}
    together = sorted({*odd}.difference(keyed)) if len(odd) > 1 and not options.encoding else []
    for file, page in zip(together, pages := _pages_of([files[n] for n in together]), strict=False):
        files[file] = page
    for file in sorted({*odd, *keyed}.difference(together[: len(pages)])):
        try:
            text = tidy(decode(files[file], contents.paths[file], options.encoding, log))
            files[file] = page_of(with_blank_edges(text) if AT_CELL in text else text)
        except InputError as error:
            files[file], refused[file] = b"", error
    contents = Contents.of(contents.paths, files)
    return contents, _survey(contents)[0], refused


def _pages_of(files: list[bytes]) -> list[bytes]:
    """All at once, or none if any is not UTF-8 or has a fault."""
    data = _BETWEEN_FILES.join(files)
    with suppress(UnicodeError, InputError):
        text, points = data.decode(), points_in(data)
        if AT_CELL not in text:
            tidied = tidy(text, characters := text_of(points.astype(np.uint32)))
            is_same = tidied == text and WIDE_COLON not in characters
            joined = with_joins(data, points) if is_same else page_of(tidied)
            pages = joined.split(_BETWEEN_FILES)
            return pages if len(pages) == len(files) else []
    return []


def _unmended_drafts(contents: Contents) -> dict[int, InputError]:
    drafts = {}
    for file in _files_with(contents, DOUBT):
        data = contents.file(file)
        if DRAFT_TITLE.encode() in data and (doubt := re.search(_DOUBTFUL_CELL, data)):
            cause = f"this draft still holds a {DOUBT}; put the letter that the picture shows there"
            drafts[file] = InputError(cause, line=data.count(b"\n", 0, doubt.end()) + 1)
    return drafts


def _files_with(contents: Contents, sign: str) -> set[int]:
    return set(owners_of(contents.bounds, np.flatnonzero(contents.data == ord(sign))).tolist())


def _survey(contents: Contents) -> tuple[I64, U8]:
    return survey(contents.data, contents.bounds)


def _with_keys(contents: Contents) -> list[int]:
    """The files that may have an answer key for a grid with blank edges."""
    files = _files_with(contents, "@")
    data = contents.data.tobytes() if files else b""
    if not any(sign in data for sign in BLANK_EDGE_SIGNS):
        return []
    return [n for n in files if any(sign in contents.file(n) for sign in BLANK_EDGE_SIGNS)]
