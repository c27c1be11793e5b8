"""Reads one chunk of the plan."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..inputs import Chunk, OwnFiles, ReadOptions
from ..inputs.chunks import Files, Stretch
from ..inputs.own import is_result
from ..inputs.paths import has_ending, with_ending
from ..inputs.raw import FAILURES, blaming, explained, is_gzip, unpacked
from ..inputs.walk import Walk
from ..kernels.fetch import mark_suspects
from ..model.arrays import I64, bounds_of, run_bounds
from ..model.errors import InputError
from ..model.log import Log
from ..model.puzzles import Banks, Puzzle, Puzzles
from ..model.texts import Texts
from .contents import MOST_BYTES, Contents, read_contents, stored_bytes
from .formats import NOT_TEXT, is_archive, is_text, read_puzzles
from .lists import short_list, stream_words, words_of
from .runs import Found, runs

_DEEPEST_ARCHIVE = 2
_MOST_RUNS = 16  # of JSON and of other files in a chunk. With more, JSON is read file by file.


def read_chunk(chunk: Chunk, options: ReadOptions, log: Log) -> Iterator[Puzzles | InputError]:
    """The chunk's puzzles in order, with an error in the place of each that cannot be read."""
    if isinstance(chunk, Stretch):
        return _read_stretch(chunk, options, log)
    return runs(_read_files(chunk, options, log))


def _read_stretch(
    stretch: Stretch, options: ReadOptions, log: Log
) -> Iterator[Puzzles | InputError]:
    from .arrays import read_slice
    from .records import read_lines

    records, sidecar, number, line, stack = stretch
    try:
        words = sidecar and stream_words(sidecar, options, log)
        if isinstance(words, InputError):
            yield from [words] if line == number == 1 else []  # once for the whole file
            return
        data = records.read(options.home)
        if stack:
            found = read_slice(stack, data, records.path, number)
        else:
            found = read_lines(data, records.path, options, log, number, line)
        yield from _sharing(words, found) if words else runs(found)
    except FAILURES as error:
        yield explained(error, records.path)


def _read_files(files: Files, options: ReadOptions, log: Log) -> Iterator[Found]:
    lists = _read_sidecars(files, options, log)
    for contents in read_contents(files.paths, files, options.home):
        if isinstance(contents, InputError):
            yield contents
        else:
            yield from _read_together(contents, lists, files, options, log)


def _read_file(
    path: str, data: bytes, files: Files, options: ReadOptions, log: Log
) -> Iterator[Found]:
    """One file of any format."""
    try:
        data = unpacked(data)
        if files.walked and is_result(data, path):
            return
        if is_archive(data, path):
            found = _read_archive(data, path, files.depth + 1, options, log)
        else:
            found = read_puzzles(data, path, options, log)
        del data
        if sidecar := files.sidecars.get(path):
            with blaming(sidecar):
                listed = stored_bytes(sidecar, files, options.home)
                words = short_list(listed, options) or words_of(listed, sidecar, options, log)
            match found:
                case [Puzzle() as only]:
                    only.words = words
                case _:
                    found = _sharing(Texts.of(words), found)
        yield from found
    except FAILURES as error:
        yield _failure(error, path)


def _failure(error: BaseException, path: str) -> InputError:
    failure = explained(error, path)
    failure.puzzle = failure.puzzle or path  # The fault may lie in its word list.
    return failure


def _read_together(
    contents: Contents,
    lists: dict[str, Sequence[str]],
    files: Files,
    options: ReadOptions,
    log: Log,
) -> Iterator[Found]:
    """The files of text or of plain JSON in one call each, and the others one by one."""
    is_json = np.zeros(len(contents.paths), bool)
    is_json[with_ending(contents.paths, (".json",))] = options.encoding is None
    cuts = run_bounds(is_json)
    if len(cuts) > _MOST_RUNS:
        cuts, is_json[0] = [0, len(is_json)], False
    for first, stop in pairwise(cuts):
        some = contents.part(first, stop)
        read = (
            _read_records(some) if is_json[first] else _read_pages(some, files.walked, options, log)
        )
        yield from _in_order(some, *read, lists, files, options, log)


def _read_records(contents: Contents) -> tuple[Puzzles, I64, dict[int, InputError]]:
    from .plain_records import read_plain_files

    if len(contents.data) > MOST_BYTES:  # One so large would only be declined.
        return Puzzles.of([]), np.empty(0, np.int64), {}
    return *read_plain_files(contents), {}


def _in_order(
    contents: Contents,
    puzzles: Puzzles,
    owners: I64,
    errors: dict[int, InputError],
    lists: dict[str, Sequence[str]],
    files: Files,
    options: ReadOptions,
    log: Log,
) -> Iterator[Found]:
    """The puzzles that were read together, and between them those of the other files."""
    paths = contents.paths
    counts = np.bincount(owners, minlength=len(paths))
    counts[list(errors)] *= -1
    if files.sidecars:  # A list for several puzzles is shared, which is done file by file.
        unlisted = np.array([path not in files.sidecars for path in paths])
        together = (unlisted & (counts > 0)) | ((counts == 1) & [path in lists for path in paths])
    else:
        together = counts > 0
    bounds, first = bounds_of(abs(counts)).tolist(), 0
    for stop in (*np.flatnonzero(~together).tolist(), len(paths)):
        if first < stop:
            run = puzzles.part(bounds[first], bounds[stop])
            if lists:
                sources = enumerate(owners[bounds[first] : bounds[stop]].tolist())
                banks = [lists.get(paths[file]) or run.banks.bank(n) for n, file in sources]
                run = replace(run, banks=Banks.of(banks))
            yield run
        if stop in errors:
            yield _failure(errors[stop], paths[stop])
        elif stop < len(paths):
            yield from _read_file(paths[stop], contents.file(stop), files, options, log)
        first = stop + 1


def _read_pages(
    contents: Contents, walked: bool, options: ReadOptions, log: Log
) -> tuple[Puzzles, I64, dict[int, InputError]]:
    """The puzzles of the files of text, the file of each, and the errors by file."""
    from .layout import read_files

    try:
        pages = np.delete(np.arange(len(contents.paths)), _not_pages(contents, walked))
        if len(pages) < len(contents.paths):
            kept = pages.tolist()
            contents = Contents.of(
                [contents.paths[n] for n in kept], list(map(contents.file, kept))
            )
        if len(pages):
            puzzles, owners, errors = read_files(contents, options, log)
            return puzzles, pages[owners], {int(pages[n]): errors[n] for n in errors}
    except MemoryError:  # Reading them one by one will meet it too, and name the file.
        pass
    return Puzzles.of([]), np.empty(0, np.int64), {}


def _not_pages(contents: Contents, walked: bool) -> list[int]:
    """The files of other formats, and our results. Only the suspects are looked at one by one."""
    paths, data, bounds = contents
    others = set(with_ending(paths, NOT_TEXT))
    mark_suspects(data, bounds, are_suspects := np.empty(len(paths), np.uint8))
    for file in set(np.flatnonzero(are_suspects).tolist()) - others:
        text = contents.file(file)
        is_packed = is_gzip(text) or is_archive(text, paths[file])
        if is_packed or not is_text(text, paths[file]) or (walked and is_result(text, paths[file])):
            others.add(file)
    return list(others)


def _read_sidecars(files: Files, options: ReadOptions, log: Log) -> dict[str, Sequence[str]]:
    """The words for as many of the files as one buffer serves. A bad list is left out."""
    first = next(read_contents(list(files.sidecars.values()), files, options.home), None)
    lists: dict[str, Sequence[str]] = {}
    if isinstance(first, Contents):
        for (path, sidecar), data in zip(files.sidecars.items(), first.files(), strict=False):
            try:
                lists[path] = short_list(data, options) or words_of(data, sidecar, options, log)
            except FAILURES:
                continue
    return lists


def _sharing(words: Texts, found: Iterable[Found]) -> Iterator[Puzzles | InputError]:
    for run in runs(found):
        yield run if isinstance(run, InputError) else replace(run, banks=Banks.shared(words))


def _read_archive(
    data: bytes, path: str, depth: int, options: ReadOptions, log: Log
) -> Iterable[Found]:
    """One that the plan did not know by its name, or found inside another."""
    from ..inputs.archives import archive_chunks, open_archive

    if has_ending(path, ".npz"):
        raise InputError("an .npz file is not read; save each array with numpy.save, as .npy")
    if depth > _DEEPEST_ARCHIVE:
        raise InputError("archives are read only two deep; unpack the outer one")
    walk = Walk(options.glob, OwnFiles())
    for item in archive_chunks(open_archive(io.BytesIO(data)), path, walk, depth):
        yield from ([item] if isinstance(item, InputError) else read_chunk(item, options, log))
    walk.note_others(log)
