"""The terms in which a reading is chosen: the forms of blocks, and their parts in puzzles."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .cues import Kind

# What parts a block from the one before it: nothing, a blank line, a rule or more, or a margin.
TOUCHING, APART, FAR, BESIDE = range(4)
# What a header gives of the grid below it: one number, or rows and columns.
SIDE, SIZE = 1, 2

GRIDS = (Kind.ROWS, Kind.PACKED, Kind.RAGGED)
ENTRIES = (Kind.WORDS, Kind.LIST, Kind.COLUMNS)
WORDY = (*ENTRIES, *GRIDS)
LABELS = (Kind.BANK_LABEL, Kind.LABEL)


class Form(NamedTuple):
    """A block less its content. It is coarse, so that files of one layout have the same forms."""

    kind: Kind
    gap: int = TOUCHING
    lines: int = 1  # 3 for three or more
    size: int = 0  # the bits in its number of cells, if it could be a grid
    sized: int = 0  # SIDE or SIZE, if a header fits it
    alike: bool = False  # as wide as the last block that could be a grid
    token: bool = False  # one word or number on each line, with no mark of a label
    mixed: bool = False  # in both capitals and small letters, as sentences are
    rest: bool = False  # a label with text after it
    listed: bool = False  # and that text is several entries

    @property
    def holds_words(self) -> bool:
        return self.kind in WORDY or (self.kind in LABELS and self.rest)

    @property
    def is_several(self) -> bool:
        """Whether it has several entries, and so is unlike a title."""
        return self.lines > 1 or self.listed or self.kind in (Kind.LIST, Kind.COLUMNS, Kind.ROWS)


Forms = Sequence[Form]
# Whether the words of one block are in another, read as a grid. See `grids.are_found`.
Found = Callable[[int, int], bool]
# A guess that the user should hear of: its name in `puzzles.NOTES`, and the block.
Doubt = tuple[str, int]


class Parts:
    """The blocks of one puzzle, by their numbers."""

    def __init__(self, grid: int) -> None:
        self.grid = grid
        self.title: int | None = None
        self.header: list[int] = []  # numbers above the grid
        self.count: int | None = None  # the number between the grid and its bank
        self.bank: list[int] = []
        self.key: list[int] = []


class Reading(NamedTuple):
    """One way to read a whole file."""

    puzzles: list[Parts]
    score: int
    doubts: list[Doubt]


def joined(first: Form, second: Form) -> Form | None:
    """The form of two touching blocks of entries as one, if they are alike."""
    if first.kind is not second.kind or first.kind not in ENTRIES or second.gap:
        return None
    if first.mixed != second.mixed:
        return None
    lines, token = min(first.lines + second.lines, 3), first.token and second.token
    return Form(first.kind, first.gap, lines, token=token, mixed=first.mixed)
