"""Reads one chunk of the plan."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby

from ..model.errors import InputError
from ..model.log import Log
from ..model.puzzles import Draft, Puzzles
from . import arrays, records
from .contents import MOST_BYTES, Contents, read_contents
from .decode import decode
from .files import has_ending, read_puzzles, read_words
from .options import Reading
from .plan import Extent, Files
from .raw import blaming, unpacked
from .results import is_result

# For a guess at a chunk's size before it is read.
_CELLS_OF_A_FILE = 200
# Fewer clean files in a row than this join their irregular neighbours, to keep groups large.
_LONG_RUN = 32
_NOT_TEXT = (*records.ENDINGS, *records.LINES_ENDINGS, ".npy", ".xlsx")

# Asked with a guess at the number of cells.
UseKernels = Callable[[int], bool]


def read_chunk(
    chunk: Files | Extent, reading: Reading, log: Log, use_kernels: UseKernels
) -> Iterator[Puzzles]:
    """The chunk's puzzles, in order."""
    if isinstance(chunk, Extent):
        yield from _read_extent(chunk, reading, log, use_kernels)
        return
    compiled = use_kernels(len(chunk.paths) * _CELLS_OF_A_FILE)
    for contents in read_contents(chunk.paths, reading.home, log, compiled):
        yield from _read_whole(contents, chunk, reading, log, use_kernels)


def _read_whole(
    contents: Contents, files: Files, reading: Reading, log: Log, use_kernels: UseKernels
) -> Iterator[Puzzles]:
    clean, taken = None, [False] * len(contents.paths)
    unguided = reading.layout == "auto" and reading.encoding is None
    if use_kernels(len(contents.data) // 2) and unguided:
        from .clean import read_clean

        with suppress(MemoryError):  # The general reader will meet it too, and name the file.
            clean = read_clean(contents)
            taken = (clean.grids.rows > 0).tolist()
        if has_ending(contents.paths, _NOT_TEXT):
            for index, path in enumerate(contents.paths):
                taken[index] &= not has_ending([path], _NOT_TEXT)
    drafts: list[Draft] = []
    stop = cells = 0
    for is_clean, run in groupby(taken):
        first, stop = stop, stop + len(list(run))
        if clean and is_clean and not files.sidecars and stop - first >= min(_LONG_RUN, len(taken)):
            yield from [Puzzles.of(drafts)] if drafts else []
            yield clean.part(first, stop)
            drafts, cells = [], 0
            continue
        for index, path in enumerate(contents.paths[first:stop], first):
            try:
                with blaming(path):
                    if clean and is_clean:
                        found = [clean.draft(index)]
                    else:
                        found = _read_general(
                            contents.file(index), path, files.walked, reading, log
                        )
                    drafts += _with_words(found, files.sidecars.get(path), reading, log)
                    if (cells := cells + sum(len(draft.cells) for draft in found)) > MOST_BYTES:
                        full, drafts, cells = drafts, [], 0
                        yield Puzzles.of(full)
            except InputError as error:
                log.errors.append(error)
    if drafts:
        yield Puzzles.of(drafts)


def _read_general(data: bytes, path: str, walked: bool, reading: Reading, log: Log) -> list[Draft]:
    data = unpacked(data)
    if walked and (is_result(data) or (not data and path.endswith(".jsonl"))):
        return []
    return list(read_puzzles(data, path, reading, log))


def _read_extent(
    extent: Extent, reading: Reading, log: Log, use_kernels: UseKernels
) -> Iterator[Puzzles]:
    path, data = extent.path, extent.data
    try:
        with blaming(path):
            if data is None:
                with open(os.path.join(reading.home, path), "rb") as file:
                    file.seek(extent.offset or 0)
                    data = file.read(extent.size)
                if len(data) < extent.size:
                    raise InputError("the file shrank while it was being read; run again")
            if not extent.number:
                files = Files([path], {path: extent.sidecar} if extent.sidecar else {}, False)
                yield from _read_whole(
                    Contents.of([path], [data]), files, reading, log, use_kernels
                )
                return
            use_kernels(len(data))
            if stack := extent.stack:
                count = len(data) // stack.puzzle_bytes
                puzzles = arrays.read_slice(stack, data, path, extent.number, count)
                if not extent.sidecar:
                    yield puzzles
                    return
                drafts = [puzzles.draft(index) for index in range(count)]
            else:
                drafts = list(
                    records.read_lines(
                        _text(extent, data, reading, log), path, log, extent.number, extent.line
                    )
                )
            if drafts:
                yield Puzzles.of(_with_words(drafts, extent.sidecar, reading, log))
    except InputError as error:
        log.errors.append(error)


def _text(extent: Extent, data: bytes, reading: Reading, log: Log) -> str:
    try:
        return decode(data, extent.path, reading.encoding, log)
    except InputError as error:
        raise InputError(error.cause, line=(error.line or 1) + extent.line - 1) from None


def _with_words(
    drafts: list[Draft], sidecar: str | None, reading: Reading, log: Log
) -> list[Draft]:
    if sidecar is None:
        return drafts
    words = list(read_words(sidecar, reading, log))
    return [draft._replace(words=words) for draft in drafts]
