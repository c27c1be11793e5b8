"""Showing how files are read: the role of every line."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from ..inputs import OwnFiles, ReadOptions
from ..inputs.chunks import Files
from ..inputs.paths import with_ending
from ..model.errors import InputError
from ..model.log import Log, Role
from ..model.puzzles import Puzzles
from ..model.table import Schema, Table
from ..model.texts import Texts
from ..read.named import Input, inputs_of, read_input
from ..run.run import Run

_FILES_AT_ONCE = 200
ROLE_SCHEMA: Schema = {"file": str, "line": int, "role": str, "text": str}


def explain(run: Run) -> Iterator[Table]:
    """The lines of each file, page or sheet. Its notes and its error are told after them."""
    listing = Log()
    for chunk in inputs_of(run.paths, run.options, run.own or OwnFiles(), listing):
        for part in _parts(chunk):
            if isinstance(part, Files) and (log := _read_quietly(part, run.options)):
                yield _rows(log.roles or [], None, run.options.keep)
                run.add(log)
                continue
            for each in part.one_by_one() if isinstance(part, Files) else [part]:
                yield from _explain_one(each, run)
    run.add(listing)
    run.finish()


def _parts(chunk: Input) -> Iterator[Input]:
    if not isinstance(chunk, Files):
        yield chunk
        return
    for first in range(0, len(chunk.paths), _FILES_AT_ONCE):
        yield chunk.only(*chunk.paths[first : first + _FILES_AT_ONCE])


def _read_quietly(files: Files, options: ReadOptions) -> Log | None:
    """The log of pages of text that were read together, if none has a note or an error."""
    if len(files.paths) == 1 or len(with_ending(files.paths, (".txt", ".csv"))) < len(files.paths):
        return None
    log = Log()
    log.roles = []
    for item in read_input(files, options, log):
        if isinstance(item, InputError) or log.notes:
            return None
        log.puzzles += len(item)
    are_all_shown = [name for name, _ in groupby(log.roles, itemgetter(0))] == files.paths
    return log if are_all_shown and not log.notes else None


def _explain_one(chunk: Input, run: Run) -> Iterator[Table]:
    roles: list[Role] = []
    log = Log()
    log.roles = roles
    for item in read_input(chunk, run.options, log):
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
    files, lines, kinds, texts = zip(*roles, strict=True)
    columns = Texts.of(files), np.array(lines), Texts.of(kinds), Texts.of(texts)
    return Table(ROLE_SCHEMA, columns).beside(fields)
