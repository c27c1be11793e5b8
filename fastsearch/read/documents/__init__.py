"""PDF and Word documents.

This package only works out where things stand. A page goes through these steps:

1. `pdf` or `word` gives its words their places, as `tokens`.
2. `grids` finds grids: `clusters` gathers letters, and `lattices` puts them in rows and columns.
   If there is none, `pictured` looks for one in the page as `render` has drawn it.
3. `blocks` groups the other text, `regions` shares it among the grids, and `leaves` joins pages.
4. The layout reader finds each puzzle's title and words, and `answers` tells keys from puzzles.
"""

import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import numpy as np

from ...inputs import ReadOptions
from ...inputs.archives import office_kind, open_archive
from ...model.errors import InputError, MissingExtra, Unread
from ...model.log import Log
from ...model.puzzles import Puzzle
from ..formats import OLE, RTF
from ..layout import read_cells
from ..pictures import note_picture
from ..pictures.draft import DOUBT
from .answers import Book, has_wrong_key
from .blocks import cells_of, phrases_in
from .lattices import NO_LETTERS
from .leaves import Leaf, has_bank, leaves_of
from .pdf.pages import turned
from .pdf.pdfium import pdf_pages
from .regions import Region
from .tokens import UNKNOWN, Page, check_pages
from .word.typesetting import docx_pages
from .wraps import Wrapped

# Why a page is passed over.
_GRIDLESS = "no grid that can be read"
_ILLUSTRATION = "no word list, and a picture that cannot be read; fastsearch explain shows a draft"
_ANSWERS = "answers"
_STRAY_ANSWERS = "answers that fit no earlier grid; compare them with their puzzles"
_LOST_GRID = "; if it is a grid, its words may have gone to another puzzle"
_WRONG_KEY = (
    "this answer key disagrees with its puzzle, so it was read as a puzzle of its own; "
    "fastsearch check shows where"
)


def read_document(
    data: bytes, path: str, options: ReadOptions, log: Log
) -> Iterator[Puzzle | InputError]:
    """The puzzles of a document, page by page. A bad page gives an error in its place."""
    try:
        yield from _puzzles(_pages(data), path, options, log)
    except MissingExtra as error:
        raise Unread(str(error), path) from None
    except InputError as error:
        raise error.at(path) from None
    except RecursionError:
        raise InputError(
            "the document's parts are nested too deeply; save it again", path
        ) from None


def _pages(data: bytes) -> Iterator[list[Page] | InputError]:
    if data.startswith(OLE):
        raise InputError(
            "the document is encrypted, or in Word's older format; "
            "save it as .docx without a password"
        )
    if data.startswith(RTF) or _is_open_document(data):
        raise InputError("an .odt or .rtf document is not read; save it as .docx or PDF")
    if data.startswith(b"PK"):
        for number, pages in enumerate(docx_pages(data), 1):
            check_pages(number)
            yield pages
    else:
        for page in pdf_pages(data):
            yield page if isinstance(page, InputError) else list(turned(page))


def _is_open_document(data: bytes) -> bool:
    with suppress(InputError):  # Damage is reported as that of a .docx.
        return data.startswith(b"PK") and office_kind(open_archive(io.BytesIO(data))) == ".odt"
    return False


def _puzzles(
    pages: Iterator[list[Page] | InputError], path: str, options: ReadOptions, log: Log
) -> Iterator[Puzzle | InputError]:
    book, count = Book(), 0
    passed: dict[str, list[int]] = defaultdict(list)
    joined: dict[int, str] = {}  # by page, an entry that was made of several lines
    unread, has_text = "", False
    doubtful: list[tuple[int, InputError]] = []
    for leaf in leaves_of(pages):
        page, name = leaf.number, f"{path}:{leaf.number}"
        regions, reason = _new_regions(leaf, book, options, log)
        if leaf.unread:
            unread, reason = leaf.unread, f"no grid as text, and as for a picture, {leaf.unread}"
            if regions:
                log.note(
                    f"unread {path}", f"a picture was not read ({leaf.unread}){_LOST_GRID}", name
                )
        if not leaf.lent and not regions:
            rows = [row for each in leaf.regions for row in each.rows()[0]] or [
                row for block in leaf.loose for row in cells_of(block)
            ]
            role = "key" if reason in (_ANSWERS, _STRAY_ANSWERS) else "other"
            log.explain(name, ((n, role, "\t".join(row)) for n, row in enumerate(rows, 1) if row))
        count += len(regions) + bool(leaf.fault)
        if leaf.fault:
            yield InputError(leaf.fault, path, page, name)
        elif reason == _STRAY_ANSWERS or (not regions and (leaf.regions or not leaf.lent)):
            passed[reason].append(page)
        for number, region in enumerate(regions, 1):
            own = f"{name}.{number}" if len(regions) > 1 else name
            if isinstance(region, Puzzle):
                log.note("wrong key", _WRONG_KEY, own)
                yield replace(region, name=own)
                continue
            try:
                puzzle = _puzzle(region, own, options, log)
                book.add_words(np.array(region.lattice.cells), puzzle)
                if entry := _joined_entry(region, puzzle):
                    joined.setdefault(page, entry)
                # As on a later page, a key that is right is no part of the puzzle.
                yield puzzle if has_wrong_key(puzzle) else replace(puzzle, _key=())
            except InputError as error:
                failure = InputError(error.cause, path, page, own)
                if _may_be_illustration(region):
                    doubtful.append((page, failure))
                else:
                    yield failure
            has_text |= not region.lattice.is_picture
    for page, failure in doubtful:
        if has_text:
            passed[_ILLUSTRATION].append(page)
        else:
            yield failure
    if not count:
        raise Unread(_why_none(unread, bool(passed[_STRAY_ANSWERS])))
    if joined:
        log.note(
            f"joined {path}",
            f"lines were joined into one entry on {_listed(list(joined))}, as in "
            f"{next(iter(joined.values()))!r}; if they are separate, give the words with -w",
            path,
        )
    if passed:
        reasons = " and ".join(f"{_listed(pages)} ({reason})" for reason, pages in passed.items())
        # Any page without a grid could be a lost puzzle, so each such document has its own note.
        log.note(
            f"pages {'' if passed.keys() == {_ANSWERS} else path}", f"passed over {reasons}", path
        )


def _may_be_illustration(region: Region) -> bool:
    """A refused picture without a bank is a cover or a key, if the book's other grids are text."""
    return region.lattice.is_picture and bool(region.lattice.fault) and not has_bank(region)


def _why_none(unread: str, has_answers: bool) -> str:
    if unread:
        return f"the document has no grid as text, and as for its pictures, {unread}"
    return (
        f"the document has {'only an answer key, and no whole grid' if has_answers else 'no grid'} "
        "that can be read, as text or in a picture; type it into a text file"
    )


def _new_regions(
    leaf: Leaf, book: Book, options: ReadOptions, log: Log
) -> tuple[list[Region | Puzzle], str]:
    """(the regions that are puzzles, and a Puzzle for each wrong key; what else the page holds)."""
    new: list[Region | Puzzle | None] = []
    reason = _ANSWERS if leaf.regions else _GRIDLESS
    for region in leaf.regions:
        if region.lattice.fault == NO_LETTERS:
            new.append(region)
            continue
        grid, is_sparse = np.array(region.lattice.cells), region.lattice.is_sparse
        if region.lattice.is_picture:  # The rings of a key leave cells in doubt.
            grid[grid == DOUBT] = ""
        original = book.original_of(grid)
        if original is None and is_sparse:
            reason = _STRAY_ANSWERS
        elif original is None:
            book.add_grid(grid)
            new.append(region)
        elif region.before or region.after:
            for earlier in (each for each in new if isinstance(each, Region)):
                with suppress(InputError):  # The original may be on this very page.
                    book.add_words(
                        np.array(earlier.lattice.cells), _puzzle(earlier, "", options, log.blank())
                    )
            with suppress(InputError):
                again = _puzzle(region, "", options, log.blank())
                is_puzzle = not is_sparse and book.has_other_words(again, original)
                new.append(region if is_puzzle else book.misfit(again._key, original))
    for key in [] if leaf.regions or leaf.lent else leaf.keys:
        if (original := book.owner_of(key)) is not None:
            new.append(book.misfit(key, original))
            reason = _ANSWERS
    return [each for each in new if each is not None], reason


def _puzzle(region: Region, name: str, options: ReadOptions, log: Log) -> Puzzle:
    if region.lattice.fault:
        cells = [[cell or "." for cell in row] for row in region.lattice.cells]
        log.grid(name, cells, is_draft=region.lattice.is_picture)
        raise InputError(region.lattice.fault)
    letters = [cell for row in region.lattice.cells for cell in row if cell.isalnum()]
    rows, grid = region.rows()
    for puzzle in read_cells(rows, name, options._replace(layout="auto", shape=None), log, grid):
        if [cell for cell in puzzle.grid.ravel().tolist() if cell.isalnum()] == letters:
            if any(UNKNOWN in word for word in puzzle.words):
                raise InputError(NO_LETTERS)
            if region.lattice.is_picture:
                note_picture(region.lattice.cells, name, log)
            return replace(puzzle, name=name, _key=puzzle._key or region.key)
    raise InputError(
        "the grid cannot be told from the text around it; type the puzzle into a text file"
    )


def _joined_entry(region: Region, puzzle: Puzzle) -> str | None:
    """The first of a puzzle's words that stands on more than one line."""
    for block in region.before + region.after:
        for phrase in phrases_in(block):
            if isinstance(phrase, Wrapped):
                for word in puzzle.words:
                    if word in phrase.text and not any(word in line for line in phrase.lines):
                        return word
    return None


def _listed(pages: list[int]) -> str:
    """Such as `page 2`, or `pages 1, 4-6`."""
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(pages), lambda p: p[1] - p[0])
    ]
    spans = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {', '.join(spans)}"
