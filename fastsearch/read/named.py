"""The input that PATHs stand for. One may be the name of a puzzle inside a file."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..inputs import Chunk, OwnFiles, ReadOptions
from ..inputs.chunks import Files
from ..inputs.plan import plan
from ..inputs.walk import Walk
from ..model.errors import InputError
from ..model.log import Log
from ..model.puzzles import Puzzles
from .chunks import read_chunk
from .formats import formats_for

# Puzzles need no more reading, and an error stands where its file would have been.
Input = Chunk | Puzzles | InputError


def inputs_of(
    paths: Sequence[str], options: ReadOptions, own: OwnFiles, log: Log
) -> Iterator[Input]:
    """In order. It raises InputError only if an input would be overwritten by an output."""
    walk = Walk(formats_for(options), options, own, log)
    for file, group in groupby(paths, _file_round):
        some = list(group)
        yield from _picked(file, some, walk, log) if file else plan(some, walk)


def read_input(each: Input, options: ReadOptions, log: Log) -> Iterator[Puzzles | InputError]:
    return (
        iter([each]) if isinstance(each, Puzzles | InputError) else read_chunk(each, options, log)
    )


def _file_round(path: str) -> str | None:
    """`book.pdf` for `book.pdf:3`, and `week.zip` for `week.zip/monday.txt`."""
    if os.path.lexists(path):
        return None
    starts = [path[: sign.start()] for sign in re.finditer("[:/]", path)]
    return next(filter(os.path.isfile, reversed(starts)), None)


def _picked(file: str, names: list[str], walk: Walk, log: Log) -> Iterator[Input]:
    """The file is read once for all of the names."""
    found: dict[str, list[Input]] = {name: [] for name in names}
    inside: dict[str, list[Input]] = {name: [] for name in names}  # a sheet, or a member
    holders = {name[: sign.start()] for name in names for sign in re.finditer("[:/]", name)}
    faults = []
    for chunk in plan([file], Walk(walk.formats, walk.options, walk.own, Log())):
        for each in [chunk] if isinstance(chunk, InputError) else chunk.one_by_one():
            if (path := _path_of(each)) in found:
                found[path].append(each)
            elif path in holders:
                for item in read_input(each, walk.options, log):
                    _pick(item, found, inside)
                    faults += [item] * (isinstance(item, InputError) and _path_of(item) in holders)
    for name in names:
        cause = f"{file} has no puzzle of this name; solve --by puzzle lists those that it has"
        yield from found[name] or inside[name] or faults[:1] or [InputError(cause, name)]


def _pick(
    item: Puzzles | InputError, found: dict[str, list[Input]], inside: dict[str, list[Input]]
) -> None:
    for index, name in enumerate([_path_of(item)] if isinstance(item, InputError) else item.names):
        label = item.id if isinstance(item, InputError) else item.ids and item.ids[index]
        for picked in (
            found.get(name, found.get(f"{name}:{label}")),
            inside.get(name.rpartition(":")[0]),
        ):
            if picked is not None:
                picked.append(item if isinstance(item, InputError) else item.part(index, index + 1))


def _path_of(each: Chunk | InputError) -> str:
    if isinstance(each, InputError):
        return each.puzzle or each.path or ""
    return each.paths[0] if isinstance(each, Files) else each.records.path
