"""A grid as far as it could be read."""

from typing import NamedTuple

from ...model.arrays import F64
from ...model.errors import counted

DOUBT = "?"


class Draft(NamedTuple):
    rows: list[list[str]]
    corners: F64  # the middles of its four corner cells, in pixels
    has_rival: bool = False  # whether the picture has another grid too

    @property
    def doubts(self) -> int:
        return sum(row.count(DOUBT) for row in self.rows)

    @property
    def sure(self) -> int:
        return len(self.rows) * len(self.rows[0]) - self.doubts

    @property
    def unsure_edges(self) -> list[str]:
        """The outer lines with no sure cell. They may be no part of the grid, or not its last."""
        edges = {
            "first row": self.rows[0],
            "last row": self.rows[-1],
            "first column": [row[0] for row in self.rows],
            "last column": [row[-1] for row in self.rows],
        }
        return [name for name, cells in edges.items() if set(cells) == {DOUBT}]

    @property
    def fault(self) -> str:
        """Why it is refused, if it is."""
        if self.has_rival:
            return (
                "the picture has more than one grid, or a gap across its grid, and fastsearch "
                "explain shows only the clearest part; crop it to one grid, or complete that draft"
            )
        if not self.doubts:
            return ""
        if edges := self.unsure_edges:
            return (
                f"the rows and columns of the picture's grid are unsure, at its "
                f"{' and '.join(edges)}; fastsearch explain shows a draft: save it, delete or add "
                f"rows and columns until it matches the picture, mend each {DOUBT} and solve that"
            )
        row = next(n for n, cells in enumerate(self.rows) if DOUBT in cells)
        return (
            f"{counted(self.doubts, 'cell')} of the picture's grid cannot be read with certainty, "
            f"starting at row {row + 1}, column {self.rows[row].index(DOUBT) + 1}; fastsearch "
            f"explain shows a draft: save it, mend each {DOUBT} and solve that"
        )
