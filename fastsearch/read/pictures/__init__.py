"""A grid in a picture, which comes out exact or is refused with a draft.

In a `child` process, `reading` takes the pixels from `load` through these steps:

1. `ink` parts the ink from the paper, and `marks` cuts it into connected pieces.
2. `lattice` finds marks in rows and columns, and `glyphs` gives each cell one of the `patches`.
3. `letters` names the glyphs. `model` proposes a letter for each but is not trusted alone: the
   cells share a font, so a letter stands only if it looks like its fellows and like no other.
4. `extent` and `borders` look round the grid, which `flat` has straightened, for lines that were
   missed, cropped or covered, and for a title that was taken for a row.

If a reading has doubts, the ink is parted in other ways, and a later reading counts only if it
agrees with all that an earlier one was sure of. Last, the rest is searched for a second grid.
"""

from ...inputs import ReadOptions
from ...model.errors import InputError, Unread
from ...model.log import Log
from ...model.puzzles import Puzzle, grid_of
from .child import draft_in

_NO_GRID = (
    "no upright grid of the letters A to Z was found in the picture, so fastsearch explain has no "
    "draft to show; take a sharper picture of the grid alone, or type it into a text file"
)


def read_picture(data: bytes, path: str, options: ReadOptions, log: Log) -> list[Puzzle]:
    draft = draft_in(data)
    if draft is None:
        raise Unread(_NO_GRID)
    log.grid(path, draft.rows, is_draft=bool(draft.fault))
    if draft.fault:
        raise InputError(draft.fault)
    note_picture(draft.rows, path, log)
    return [Puzzle(path, grid_of(draft.rows))]


def note_picture(rows: list[list[str]], name: str, log: Log) -> None:
    size = f"{len(rows)} x {len(rows[0])}"
    log.note(f"picture {size}", f"a grid of {size} letters was read from a picture", name)
