"""What `check` finds."""

from typing import NamedTuple

from .matches import Match
from .puzzles import Puzzle
from .table import Schema, Table

FAULT_SCHEMA: Schema = {
    "puzzle": str, "fault": str, "word": str, "row": int, "col": int, "direction": str,
    "detail": str,
}  # fmt: skip


class Fault(NamedTuple):
    kind: str
    word: str
    detail: str
    place: Match | None = None
    misprint: tuple[int, int] | None = None


class Proof(NamedTuple):
    """The faults of one puzzle."""

    name: str
    faults: list[Fault]
    puzzle: Puzzle | None = None  # only where it is to be drawn
    kept: Table | None = None  # of one row


def fault_table(proofs: list[Proof], origin: int = 0) -> Table:
    rows = [
        (proof.name, kind, word, at.row + origin, at.col + origin, at.direction, detail)
        if at
        else (proof.name, kind, word, None, None, None, detail)
        for proof in proofs
        for kind, word, detail, at, _ in proof.faults
    ]
    kept = [proof.kept for proof in proofs if proof.kept for _ in proof.faults]
    return Table.of_rows(FAULT_SCHEMA, rows).beside(Table.join({}, kept) if kept else None)
