"""Showing how files are read: the role of every line."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..inputs import OwnFiles
from ..model.errors import InputError
from ..model.log import Log, Role
from ..model.puzzles import Puzzles
from ..model.table import Schema, Table
from ..read.named import inputs_of, read_input
from ..run.run import Run

ROLE_SCHEMA: Schema = {"file": str, "line": int, "role": str, "text": str}


def explain(run: Run) -> Iterator[Table]:
    """The lines of each file, page or sheet. Its notes and its error are told after them."""
    listing = Log()
    for chunk in inputs_of(run.paths, run.options, run.own or OwnFiles(), listing):
        for each in [chunk] if isinstance(chunk, Puzzles | InputError) else chunk.one_by_one():
            roles: list[Role] = []
            log = Log()
            log.roles = roles
            for item in read_input(each, run.options, log):
                if isinstance(item, InputError):
                    log.errors.append(item)
                    continue
                log.puzzles += len(item)
                if not roles:
                    yield from _without_guesses(item, run.options.keep)
            run.total.drafts |= log.drafts
            yield from [_rows(roles, None, run.options.keep)] if roles else []
            run.total.notes.clear()  # Every file's notes matter here, and not just the first's.
            run.add(log)
    run.add(listing)
    run.finish()


def _without_guesses(puzzles: Puzzles, keep: Sequence[str]) -> Iterator[Table]:
    """Records and arrays have no lines, so their puzzles are shown as they would be typed."""
    for puzzle in puzzles:
        lines = [("title", puzzle.title)] if puzzle.title else []
        lines += [("grid", " ".join(cell or "." for cell in row)) for row in puzzle.grid.tolist()]
        lines += [("words", word) for word in puzzle.words]
        roles = [Role(puzzle.name, number, *line) for number, line in enumerate(lines, 1)]
        yield from [_rows(roles, puzzle._kept, keep)] if roles else []


def _rows(roles: list[Role], kept: Table | None, keep: Sequence[str]) -> Table:
    """`kept` is the one row of their record, if they have one."""
    fields = (kept or Table.blank(keep, 1)).take(np.zeros(len(roles), np.int64)) if keep else None
    return Table.of_rows(ROLE_SCHEMA, roles).beside(fields)
