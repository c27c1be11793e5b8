"""Puzzles from a page of text.

A layout is a function from a Page to its puzzles, or to None if the page is not laid out that
way. To add one, write it with the shared rules (`page` for lines, `rows` for the grid, `bank` for
the words) and put it in `_LAYOUTS`, before any that would also accept its pages.
"""

from collections.abc import Callable

from ...model.puzzles import Draft
from . import contest, plain, sized
from .numbering import remove_numbering
from .page import Page

_LAYOUTS: tuple[Callable[[Page], list[Draft] | None], ...] = (contest.read, sized.read)


def read_page(page: Page) -> list[Draft]:
    if all(line.is_gap for line in page.lines):
        return [Draft.of([])]
    if page.reading.layout == "grid":
        return [plain.read_all_as_rows(page)]
    remove_numbering(page)
    for layout in _LAYOUTS:
        if drafts := layout(page):
            return drafts
    draft = plain.read(page)
    if page.reading.shape not in (None, (draft.rows, draft.cols)):
        first = page.lines[page.skip_gaps(0)]
        page.note("shape", first, "--shape was not applied, as this grid is on several lines")
    return [draft]
