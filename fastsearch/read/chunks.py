"""Reads one chunk of the plan."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from ..errors import InputError, Log
from ..model.puzzles import Draft, Puzzles
from . import arrays, records
from .decode import decode
from .files import ending_of, read_puzzles, read_words
from .options import Reading
from .plan import CHUNK_BYTES, Extent, Files
from .raw import blaming, explained, read_plain, unpacked
from .results import is_result

# Files far larger than the one that the plan went by are read this much at a time.
_MOST_BYTES = 8 * CHUNK_BYTES
# Each system call hands over the GIL, so threads that read small files at once slow each other.
_reading = threading.Lock()


def read_chunk(
    chunk: Files | Extent, reading: Reading, log: Log, use_kernel: Callable[[int], bool]
) -> Iterator[Puzzles]:
    """The chunk's puzzles, in order. `use_kernel` is asked with a guess at the number of cells."""
    if isinstance(chunk, Extent):
        yield from _read_extent(chunk, reading, log, use_kernel)
        return
    waiting = iter(chunk.paths)
    while contents := _contents(waiting, reading, log):
        yield from _read_whole(contents, chunk, reading, log, use_kernel)


def _contents(waiting: Iterator[str], reading: Reading, log: Log) -> list[tuple[str, bytes]]:
    contents, size, home = [], 0, reading.home
    with _reading:
        for path in waiting:
            try:
                data = read_plain(os.path.join(home, path) if home else path)
            except (OSError, MemoryError) as error:
                log.errors.append(explained(error, path))
                continue
            except InputError as error:
                log.errors.append(error.at(path))
                continue
            contents.append((path, data))
            size += len(data)
            if size > _MOST_BYTES:
                break
    return contents


def _read_whole(
    contents: list[tuple[str, bytes]],
    files: Files,
    reading: Reading,
    log: Log,
    use_kernel: Callable[[int], bool],
) -> Iterator[Puzzles]:
    paths, datas = zip(*contents, strict=True)
    clean = None
    unguided = reading.layout == "auto" and reading.encoding is None
    if use_kernel(sum(map(len, datas)) // 2) and unguided:
        from .clean import read_clean

        with suppress(MemoryError):  # The general reader will meet it too, and name the file.
            clean = read_clean(datas, paths)
        if clean and clean.grids.rows.all() and not files.sidecars and _are_text(paths):
            yield clean
            return
    drafts: list[Draft] = []
    cells = 0
    for index, (path, data) in enumerate(contents):
        try:
            with blaming(path):
                if clean and clean.grids.rows[index] and _are_text([path]):
                    found = [clean.draft(index)]
                elif files.walked and is_result(data := unpacked(data)):
                    continue
                else:
                    found = list(read_puzzles(unpacked(data), path, reading, log))
                drafts += _with_words(found, files.sidecars.get(path), reading, log)
                cells += sum(len(draft.cells) for draft in found)
                if cells > _MOST_BYTES:
                    full, drafts, cells = drafts, [], 0
                    yield Puzzles.of(full)
        except InputError as error:
            log.errors.append(error)
    if drafts:
        yield Puzzles.of(drafts)


def _are_text(paths: Sequence[str]) -> bool:
    """Whether no ending promises another format."""
    endings = {
        ending_of(tail) for tail in {"x" + path[-10:].lstrip("0123456789") for path in paths}
    }
    return endings.isdisjoint((*records.ENDINGS, *records.LINES_ENDINGS, ".npy", ".xlsx"))


def _read_extent(
    extent: Extent, reading: Reading, log: Log, use_kernel: Callable[[int], bool]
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
                yield from _read_whole([(path, data)], files, reading, log, use_kernel)
                return
            use_kernel(len(data))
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
