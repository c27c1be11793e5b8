"""The grids seen so far in a document, to tell an answer key from a new puzzle."""

import re

from .lattices import Cells

_FEWEST_LETTERS = 6  # Fewer could match by chance.


class Earlier:
    """Holds a byte for each cell, in one string for each width of grid.

    A whole grid is looked up by its hash. Only one with a new pattern of holes is searched for,
    and since keys come in the order of their puzzles, the search starts where the last one ended.
    """

    def __init__(self) -> None:
        self._grids: set[int] = set()
        self._shapes: set[int] = set()
        self._cells: dict[int, bytearray] = {}
        self._reached: dict[int, int] = {}

    def add(self, cells: Cells) -> None:
        rows = _coded(cells)
        self._grids.add(hash(rows))
        self._shapes.add(_shape(rows))
        self._cells.setdefault(len(rows[0]), bytearray()).extend(b"".join(rows))

    def __contains__(self, cells: Cells) -> bool:
        """Whether these are an earlier grid's letters, all of them or some."""
        rows = _coded(cells)
        if hash(rows) in self._grids:
            return True
        flat = b"".join(rows)
        holes = flat.count(0)
        if not holes or len(flat) - holes < _FEWEST_LETTERS or _shape(rows) in self._shapes:
            return False
        for width, earlier in self._cells.items():
            if width >= len(rows[0]):
                letters = b"".join(row.ljust(width, b"\0") for row in rows).strip(b"\0")
                if self._find(letters, width, earlier):
                    return True
        return False

    def _find(self, letters: bytes, width: int, earlier: bytearray) -> bool:
        start = self._reached.get(width, 0)
        marks = [(offset, code) for offset, code in enumerate(letters) if code]
        head = b"".join(re.escape(bytes([code])) if code else b"." for code in letters[:24])
        pattern = re.compile(b"(?=%s)" % head, re.DOTALL)
        last = len(earlier) - len(letters)
        for span in ((start, len(earlier)), (0, start + len(letters))):
            for match in pattern.finditer(earlier, *span):
                at = match.start()
                if at <= last and all(earlier[at + offset] == code for offset, code in marks):
                    self._reached[width] = at
                    return True
        return False


def _coded(cells: Cells) -> tuple[bytes, ...]:
    """A byte for each cell, whatever its case, and 0 for one that holds no letter."""
    codes = {
        cell: ord(cell.lower()[0]) % 255 + 1 if cell[:1].isalnum() else 0
        for cell in set().union(*cells)
    }
    return tuple(bytes(map(codes.__getitem__, row)) for row in cells)


def _shape(rows: tuple[bytes, ...]) -> int:
    return hash(tuple(row.translate(b"\0" + b"\1" * 255) for row in rows))
