"""Cuts the input into chunks, in the order in which their puzzles are to be reported."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ..model.errors import InputError
from ..model.log import Log
from . import chunks, streams
from .chunks import Chunk, Files, Span, text_size
from .options import ReadOptions
from .own import OwnFiles
from .paths import (
    ARCHIVE_ENDINGS,
    PICTURE_ENDINGS,
    has_ending,
    is_descriptor,
    sidecar_of,
    with_ending,
)
from .raw import FAILURES, blaming, changed, explained, opened, read_stored
from .walk import Listing, Walk, is_file


def plan(
    paths: Sequence[str], options: ReadOptions, own: OwnFiles, log: Log
) -> Iterator[Chunk | InputError]:
    """The chunks, with an error in the place of what cannot be listed or cut up.

    It raises InputError only if an input would be overwritten by an output.
    """
    for path in paths:
        own.protect(path)
        own.protect(sidecar_of(path))
    walk = Walk(options.glob, own)
    yield from _merged(item for path in paths for item in _path(path, walk))
    walk.note_others(log)


def _merged(items: Iterator[Chunk | InputError]) -> Iterator[Chunk | InputError]:
    """Join small neighbours, such as files named one by one."""
    batch = None
    for item in items:
        if not isinstance(item, Files) or item.held:
            yield from [batch, item] if batch else [item]
            batch = None
        elif batch and _fit_together(batch, item):
            batch.paths.extend(item.paths)
            batch.sidecars.update(item.sidecars)
            batch = batch._replace(size=batch.size + item.size)
        else:
            yield from [batch] if batch else []
            batch = item
    yield from [batch] if batch else []


def _fit_together(one: Files, other: Files) -> bool:
    return (
        one.walked == other.walked
        and len(one.paths) + len(other.paths) <= chunks.CHUNK_FILES
        and one.size + other.size <= chunks.CHUNK_BYTES
    )


def _path(path: str, walk: Walk) -> Iterator[Chunk | InputError]:
    try:
        mode = 0 if path == "-" else os.stat(path).st_mode
    except OSError as error:
        yield explained(error, path)
        return
    if stat.S_ISDIR(mode):
        for item in walk.folder(path):
            yield from [item] if isinstance(item, InputError) else _listed(item, walk)
        return
    beside = sidecar_of(path)
    sidecar = beside if mode and beside != path and is_file(beside) else None
    yield from _file(path, sidecar, walk, False, stat.S_ISREG(mode) and not is_descriptor(path))


def _listed(listing: Listing, walk: Walk) -> Iterator[Chunk | InputError]:
    folder, names, beside = listing
    lists = ((name, sidecar_of(name)) for name in (names if beside else ()))
    sidecars = {name: folder + words for name, words in lists if words in beside}
    first = 0
    for stop in (*with_ending(names, streams.ENDINGS + ARCHIVE_ENDINGS), len(names)):
        while first < stop:
            # One file stands for its neighbours, since asking every size would be slow.
            size = _size(folder + names[first])
            if has_ending(names[first], PICTURE_ENDINGS):
                size = text_size(names[first], size)
            room = max(1, min(chunks.CHUNK_FILES, chunks.CHUNK_BYTES // (size + 1), stop - first))
            some = names[first : first + room]
            yield Files(
                [folder + name for name in some],
                {folder + name: sidecars[name] for name in some if name in sidecars}
                if beside
                else {},
                text_size(some[0], size) * room,
                walked=True,
            )
            first += room
        if stop < len(names):
            yield from _file(folder + names[stop], sidecars.get(names[stop]), walk, True, True)
        first = stop + 1


def _file(
    path: str, sidecar: str | None, walk: Walk, walked: bool, on_disk: bool
) -> Iterator[Chunk | InputError]:
    size = _size(path)
    whole = Files([path], {path: sidecar} if sidecar else {}, text_size(path, size), walked)
    is_archive = on_disk and has_ending(path, ARCHIVE_ENDINGS)
    if on_disk and not is_archive and not streams.is_long(path, size):
        yield whole
        return
    try:
        with opened(path) as file:
            stamp = on_disk and _stamp(file)
            items: Iterator[Chunk | InputError]
            if is_archive:
                items = _archive(file, whole, walk)
            else:
                items = streams.cut(file, path, _sidecar(sidecar), walked, on_disk)
            for item in items:
                if on_disk and _stamp(file) != stamp:
                    raise changed(path)
                yield item
            if on_disk and _stamp(file) != stamp:
                raise changed(path)
    except FAILURES as error:
        yield explained(error, path)


def _archive(file: Any, whole: Files, walk: Walk) -> Iterator[Chunk | InputError]:
    from .archives import archive_chunks, office_kind, open_archive

    archive = open_archive(file)
    return iter([whole]) if office_kind(archive) else archive_chunks(archive, whole.paths[0], walk)


def _sidecar(path: str | None) -> Span | None:
    if path is None:
        return None
    with blaming(path):
        return Span(path, read_stored(path), 0)


def _size(path: str) -> int:
    with suppress(OSError):  # Reading it will fail too, and say why.
        return os.path.getsize(path)
    return 0


def _stamp(file: Any) -> tuple[int, int]:
    status = os.fstat(file.fileno())
    return status.st_size, status.st_mtime_ns
