"""Showing how files are read: the role of every line."""

from collections.abc import Iterator
from typing import Any

from ..inputs import OwnFiles
from ..inputs.plan import plan
from ..model.errors import InputError
from ..model.log import Log, Role
from ..model.puzzles import Puzzles
from ..model.table import Schema
from ..read.chunks import read_chunk
from ..run.run import Run

ROLE_SCHEMA: Schema = {"file": str, "line": int, "role": str, "text": str}


def explain(run: Run) -> Iterator[list[Role]]:
    """The lines of each file, page or sheet. Its notes and its error are told after them."""
    listing = Log()
    for chunk in plan(run.paths, run.options, run.own or OwnFiles(), listing):
        for each in [chunk] if isinstance(chunk, InputError) else chunk.one_by_one():
            roles: list[Role] = []
            log = Log()
            log.roles = roles
            found: Any = (
                [each] if isinstance(each, InputError) else read_chunk(each, run.options, log)
            )
            for item in found:
                if isinstance(item, InputError):
                    log.errors.append(item)
                    continue
                log.puzzles += len(item)
                if not roles:
                    yield from _without_guesses(item)
            run.total.drafts |= log.drafts
            yield roles
            run.total.notes.clear()  # Every file's notes matter here, and not just the first's.
            run.add(log)
    run.add(listing)


def _without_guesses(puzzles: Puzzles) -> Iterator[list[Role]]:
    """JSON and arrays have no lines, so their puzzles are shown as they would be typed."""
    for puzzle in puzzles:
        lines = [("title", puzzle.title)] if puzzle.title else []
        lines += [("grid", " ".join(cell or "." for cell in row)) for row in puzzle.grid.tolist()]
        lines += [("words", word) for word in puzzle.words]
        yield [Role(puzzle.name, number, *line) for number, line in enumerate(lines, 1)]
