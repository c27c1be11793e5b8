"""Cuts the input into chunks, in the order in which their puzzles are to be reported."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ..model.errors import InputError
from . import chunks, streams
from .chunks import Chunk, Files, Span
from .pairing import pair_files
from .paths import ARCHIVE_ENDINGS, has_ending, is_descriptor, with_ending
from .raw import FAILURES, blaming, changed, explained, opened, read_stored
from .tree import folder_tree
from .walk import Selection, Walk

_MOST_MEASURED = 1000  # files


def plan(paths: Sequence[str], walk: Walk) -> Iterator[Chunk | InputError]:
    """The chunks, with an error in the place of what cannot be listed or cut up.

    It raises InputError only if an input would be overwritten by an output.
    """
    files = [path for path in paths if os.path.isfile(path) and not is_descriptor(path)]
    lists, errors, taken = pair_files(files, walk.options, walk.own, walk.log)
    for path in (*paths, *lists.values()):
        walk.own.protect(path)
    yield from _merged(
        item
        for path in paths
        if path not in taken
        for item in ([errors[path]] if path in errors else _path(path, lists.get(path), walk))
    )


def _merged(items: Iterator[Chunk | InputError]) -> Iterator[Chunk | InputError]:
    """Join small neighbours, such as files named one by one."""
    batch = None
    for item in items:
        if not isinstance(item, Files) or item.held:
            yield from [batch, item] if batch else [item]
            batch = None
        elif batch and _fit_together(batch, item):
            batch.paths.extend(item.paths)
            batch.lists.update(item.lists)
            batch = batch._replace(size=batch.size + item.size)
        else:
            yield from [batch] if batch else []
            batch = item
    yield from [batch] if batch else []


def _fit_together(one: Files, other: Files) -> bool:
    return (
        (one.walked, one.is_mixed) == (other.walked, other.is_mixed)
        and len(one.paths) + len(other.paths) <= chunks.CHUNK_FILES
        and one.size + other.size <= chunks.CHUNK_BYTES
    )


def _path(path: str, words: str | None, walk: Walk) -> Iterator[Chunk | InputError]:
    try:
        mode = 0 if path == "-" else os.stat(path).st_mode
    except OSError as error:
        yield explained(error, path)
        return
    if stat.S_ISDIR(mode):
        for item in walk.select(folder_tree(path, walk.own)):
            yield from [item] if isinstance(item, InputError) else _selected(item, walk)
    else:
        yield from _file(path, words, walk, False, stat.S_ISREG(mode) and not is_descriptor(path))


def _selected(selection: Selection, walk: Walk) -> Iterator[Chunk | InputError]:
    root, names, lists, is_mixed = selection
    first = 0
    for stop in (*_to_open(root, names, walk), len(names)):
        while first < stop:
            # One file stands for its neighbours, since asking every size would be slow.
            size = _size(root + names[first])
            if streams.is_to_cut(names[first], size, walk.formats):
                yield from _in_selection(selection, first, walk)
                first += 1
                continue
            weight = walk.formats.weigh(names[first], size)
            room = min(chunks.CHUNK_FILES, chunks.CHUNK_BYTES // (max(size, weight) + 1))
            some = names[first : min(first + max(1, room), stop)]
            paths = [root + name for name in some]
            paired = zip(paths, map(lists.get, some), strict=True) if lists else ()
            its_lists = {path: root + words for path, words in paired if words}
            yield Files(paths, its_lists, weight * len(some), walked=True, is_mixed=is_mixed)
            first += len(some)
        if stop < len(names):
            yield from _in_selection(selection, stop, walk)
        first = stop + 1


def _to_open(root: str, names: list[str], walk: Walk) -> list[int]:
    """The indexes of the archives, and of the long files that are to be cut up.

    Among very many files of a kind that is mostly small, a long one is left for its reader to find.
    """
    formats = walk.formats
    some = with_ending(names, formats.endings(lambda each: each.cut))
    if len(some) > _MOST_MEASURED:
        small = formats.endings(lambda each: each.read_many)
        some = with_ending(names, tuple(set(formats.endings(lambda each: each.cut)) - set(small)))
    long = [n for n in some if streams.is_to_cut(names[n], _size(root + names[n]), formats)]
    return sorted({*long, *with_ending(names, ARCHIVE_ENDINGS)})


def _in_selection(selection: Selection, index: int, walk: Walk) -> Iterator[Chunk | InputError]:
    root, names, lists, _ = selection
    words = lists.get(names[index])
    return _file(root + names[index], words and root + words, walk, True, True)


def _file(
    path: str, words: str | None, walk: Walk, walked: bool, on_disk: bool
) -> Iterator[Chunk | InputError]:
    size = _size(path)
    whole = Files([path], {path: words} if words else {}, walk.formats.weigh(path, size), walked)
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
                items = streams.cut(
                    file, whole, _span_of(words), walk.formats, walk.options, on_disk
                )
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


def _span_of(path: str | None) -> Span | None:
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
