"""Cuts the input into chunks that can be read independently, here or on another machine."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..model.errors import InputError, counted
from ..model.log import Log
from . import arrays, records
from .decode import WIDE_MARKS
from .files import ending_of, has_ending
from .options import Reading
from .raw import blaming, opened, read_rest
from .results import is_result
from .walk import ENDINGS, Listing, OwnFiles, Walk, is_sidecar, sidecar_of

CHUNK_FILES = 512
CHUNK_BYTES = 1 << 18
_STREAMED = (*records.LINES_ENDINGS, ".npy")
_BLANK_LINE = re.compile(rb"\n(?=[ \t\r]*+\n)")


class Files(NamedTuple):
    """Regular files, to be read whole."""

    paths: list[str]
    sidecars: dict[str, str]  # from a path to its word list
    walked: bool  # found in a folder, and so perhaps a result of ours


class Extent(NamedTuple):
    """A stretch of JSON Lines or of an array, or all that came down a pipe."""

    path: str
    data: bytes | None  # None: to be read from the file
    sidecar: str | None
    number: int = 0  # of its first puzzle; 0 if it is the whole file
    line: int = 1
    stack: arrays.Stack | None = None
    offset: int | None = None  # None if the file cannot be read again
    size: int = 0


# A Log stands for what went wrong, or was passed over, at that point of the input.
Chunk = Files | Extent | Log


def plan(paths: Sequence[str], reading: Reading, own: OwnFiles) -> Iterator[Chunk]:
    for path in paths:
        own.protect(path)
        own.protect(sidecar_of(path))
    walk = Walk(reading.glob, own)
    batch = Files([], {}, False)
    room = 0
    for item in _sources(paths, walk, reading):
        more = item.paths if isinstance(item, Files) and item.walked == batch.walked else None
        if batch.paths and not (more and len(batch.paths) + len(more) <= room):
            yield batch
            batch = Files([], {}, False)
        if not isinstance(item, Files):
            yield item
        elif batch.paths:
            batch.paths.extend(item.paths)
            batch.sidecars.update(item.sidecars)
        else:
            batch, room = item, _room(item.paths[0])
    if batch.paths:
        yield batch
    if walk.others:
        log = Log()
        rule = "not named by --glob" if reading.glob else "with no puzzle ending"
        log.note(
            "others",
            f"passed over {counted(walk.others, 'file')} {rule}, such as "
            f"{walk.first_other}; --glob PATTERN chooses the files",
        )
        yield log


def is_descriptor(path: str) -> bool:
    """Whether a path names one of this process's open files, and means nothing to any other."""
    return path == "-" or path.startswith(("/dev/stdin", "/dev/fd/", "/proc/self/"))


def _room(path: str) -> int:
    """How many files make a chunk, going by one of them: asking every size would be slow."""
    with suppress(OSError):
        packing = 4 if path.lower().endswith(".gz") else 1
        return max(1, min(CHUNK_FILES, CHUNK_BYTES // (packing * os.path.getsize(path) + 1)))
    return CHUNK_FILES


def _sources(paths: Sequence[str], walk: Walk, reading: Reading) -> Iterator[Chunk]:
    for path in paths:
        try:
            with blaming(path):
                mode = 0 if path == "-" else os.stat(path).st_mode
        except InputError as error:
            yield Log(error)
            continue
        if stat.S_ISDIR(mode):
            yield from _folder(path, walk, reading)
            continue
        beside = sidecar_of(path)
        sidecar = beside if mode and beside != path and is_sidecar(beside) else None
        if stat.S_ISREG(mode) and not _is_long(path) and not is_descriptor(path):
            yield Files([path], {path: sidecar} if sidecar else {}, False)
        else:
            yield from _extents(path, sidecar, reading, walked=False)


def _folder(root: str, walk: Walk, reading: Reading) -> Iterator[Chunk]:
    empty = True
    for listing in walk.listings(root):
        empty = False
        yield from (
            [Log(listing)] if isinstance(listing, InputError) else _listed(listing, reading)
        )
    if empty:
        rule = (
            f"--glob {reading.glob} names none"
            if reading.glob
            else f"apart from hidden files and word lists, none ends in {' '.join(ENDINGS)}"
        )
        yield Log(InputError(f"no puzzles in this folder: {rule}; choose files with --glob", root))


def _listed(listing: Listing, reading: Reading) -> Iterator[Chunk]:
    folder, names, beside = listing
    first = 0
    while first < len(names):
        some = names[first : first + _room(folder + names[first])]
        streamed = enumerate(some) if has_ending(some, _STREAMED) else ()
        long = [n for n, name in streamed if _is_long(folder + name)]
        some = some[: max(long[0], 1)] if long else some
        paths = [folder + name for name in some]
        lists = ((name, sidecar_of(name)) for name in (some if beside else ()))
        sidecars = {folder + name: folder + words for name, words in lists if words in beside}
        if long and not long[0]:
            yield from _extents(paths[0], sidecars.get(paths[0]), reading, walked=True)
        else:
            yield Files(paths, sidecars, True)
        first += len(some)


def _is_long(path: str) -> bool:
    if has_ending([path], _STREAMED):
        with suppress(OSError):
            return path.lower().endswith(".gz") or os.path.getsize(path) > CHUNK_BYTES
    return False


def _extents(path: str, sidecar: str | None, reading: Reading, walked: bool) -> Iterator[Chunk]:
    try:
        with blaming(path), opened(path) as file:
            start = file.peek(len(arrays.MAGIC))
            if walked and is_result(start):
                return
            again = not is_descriptor(path) and hasattr(file, "raw") and file.seekable()
            if start.startswith(arrays.MAGIC):
                extents = _slices(file, Extent(path, None, sidecar))
            else:
                extents = _stretches(file, Extent(path, None, sidecar), reading)
            for extent in extents:
                size = len(extent.data or b"")
                yield extent._replace(offset=file.tell() - size, size=size) if again else extent
    except InputError as error:
        yield Log(error)


def _slices(file: Any, whole: Extent) -> Iterator[Extent]:
    stack = arrays.read_header(file)
    step = stack.puzzles if stack.by_column else max(1, CHUNK_BYTES // stack.puzzle_bytes)
    for first in range(0, stack.puzzles, step):
        size = min(step, stack.puzzles - first) * stack.puzzle_bytes
        data = file.read(size)
        if len(data) < size:
            raise arrays.cut_short(stack)
        yield whole._replace(data=data, number=first + 1, stack=stack)


def _stretches(file: Any, whole: Extent, reading: Reading) -> Iterator[Extent]:
    """JSON Lines in stretches of whole lines; anything else in one piece."""
    data = read_rest(file, file.read(CHUNK_BYTES), of_line=True)
    # In UTF-16 and the like, a line does not end at the byte of a line feed.
    wide = data.startswith(tuple(WIDE_MARKS)) or b"\0" in "\n".encode(reading.encoding or "ascii")
    named = ending_of(whole.path) in records.LINES_ENDINGS
    by_line = named or records.is_record(data.lstrip().partition(b"\n")[0])
    if wide or not by_line or not file.peek(1):
        yield whole._replace(data=read_rest(file, data))
        return
    number = line = 1
    while data:
        yield whole._replace(data=data, number=number, line=line)
        lines = data.count(b"\n")
        number, line = number + lines - len(_BLANK_LINE.findall(b"\n" + data)), line + lines
        data = read_rest(file, file.read(CHUNK_BYTES), of_line=True)
