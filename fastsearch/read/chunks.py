"""Reads one chunk of the plan."""

import io
import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise

import numpy as np

from ..inputs import Chunk, OwnFiles, ReadOptions, streams
from ..inputs.chunks import Files, Stretch
from ..inputs.formats import Format, Formats
from ..inputs.own import RESULT_MARKS, is_result
from ..inputs.paths import has_ending, with_ending
from ..inputs.raw import FAILURES, explained, is_gzip, opened, unpacked
from ..inputs.walk import Walk
from ..kernels.read.marks import find_marked, new_marks
from ..model.arrays import Bools, bounds_of, run_bounds
from ..model.errors import InputError, Unread
from ..model.log import Log
from ..model.puzzles import Found, Puzzles
from .formats import PACKED_MARKS, formats_for, is_archive
from .paired import failure, with_lists, with_one_list
from .runs import runs
from .text.contents import MOST_BYTES, Contents, Reading, read_contents

_DEEPEST_ARCHIVE = 2
_ALONE = -1  # in place of the number of the reading that has a file's puzzles
_marks = cache(new_marks)


def read_chunk(chunk: Chunk, options: ReadOptions, log: Log) -> Iterator[Puzzles | InputError]:
    """The chunk's puzzles in order, with an error in the place of each that cannot be read."""
    if isinstance(chunk, Stretch):
        return _read_stretch(chunk, options, log)
    return runs(_read_files(chunk, options, log))


def read_puzzles(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterable[Found]:
    """The puzzles of a whole file, whatever its format. Raises InputError if all of it is bad."""
    return formats_for(options).of(data, path, options).read(data, path, options, log)


def _read_stretch(
    stretch: Stretch, options: ReadOptions, log: Log
) -> Iterator[Puzzles | InputError]:
    try:
        found = runs(stretch.read(stretch.records.read(options.home), options, log))
        if stretch.words:
            found = with_one_list(found, stretch.words, stretch.is_first, options, log)
        yield from found
    except FAILURES as error:
        yield explained(error, stretch.records.path)


def _read_files(files: Files, options: ReadOptions, log: Log) -> Iterator[Found]:
    def is_long(path: str) -> bool:
        located = os.path.join(options.home, path)
        is_sampled = files.walked and len(files.paths) > 1 and not files.held
        size = os.path.getsize(located) if is_sampled and os.path.isfile(located) else 0
        return size > MOST_BYTES and streams.is_to_cut(path, size, formats_for(options))

    for contents in read_contents(files.paths, files, options.home, is_long):
        if isinstance(contents, InputError):
            yield contents
        elif isinstance(contents, str):
            yield from _read_long(files.only(contents), options, log)
        else:
            yield from _read_contents(contents, files, options, log)


def _read_long(file: Files, options: ReadOptions, log: Log) -> Iterator[Found]:
    """One of records that the plan took for as small as its neighbours."""
    [path], home = file.paths, options.home
    try:
        words = file.span_of(file.lists[path], home) if file.lists else None
        with opened(os.path.join(home, path)) as stored:
            for chunk in streams.cut(stored, file, words, formats_for(options), options, False):
                yield from read_chunk(chunk, options, log)
    except FAILURES as error:
        yield explained(error, path)


def _read_contents(
    contents: Contents, files: Files, options: ReadOptions, log: Log
) -> Iterator[Found]:
    """In one call for each format that can read many files at once, and the others one by one."""
    contents = contents if options.encoding else _in_utf8(contents)
    paths, sources = contents.paths, np.full(len(contents.paths), _ALONE)
    readings: list[tuple[Puzzles, list[int]]] = []  # each with the bounds of every file's puzzles
    errors: dict[int, InputError] = {}
    for each, are_its in _offers(contents, files.walked, options):
        chosen = np.flatnonzero(are_its)
        try:
            reading: Reading = each.read_many(contents.take(chosen), options, log)  # type: ignore[misc]
        except MemoryError:  # Reading them one by one will meet it too, and name the file.
            continue
        counts = np.bincount(chosen[reading.files], minlength=len(paths))
        sources[chosen[_are_read_together(reading, len(chosen), bool(files.lists))]] = len(readings)
        readings.append((reading.puzzles, bounds_of(counts).tolist()))
        errors |= {int(chosen[file]): error for file, error in reading.errors.items() if error}
    for first, stop in pairwise(run_bounds(sources)):
        if sources[first] != _ALONE:
            puzzles, bounds = readings[sources[first]]
            run = puzzles.part(bounds[first], bounds[stop])
            yield from with_lists(run, paths[first:stop], files, options, log)
            continue
        for file in range(first, stop):
            if file in errors:
                yield failure(errors[file], paths[file])
            else:
                yield from _read_file(paths[file], contents.file(file), files, options, log)


def _in_utf8(contents: Contents) -> Contents:
    """With files of UTF-16 recoded, since the kernels that sort and read files take UTF-8."""
    starts = contents.data[contents.bounds[:-1]]
    if len(starts) < 2 or not len(marked := np.flatnonzero(starts >= BOM_UTF16_BE[0])):
        return contents
    files = contents.files()
    for file in marked.tolist():
        if files[file].startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            with suppress(UnicodeError):  # Its reader will say where it is damaged.
                text = files[file].decode("utf-16")
                files[file] = files[file] if "\0" in text else text.encode()
    return Contents.of(contents.paths, files)


def _are_read_together(reading: Reading, count: int, has_lists: bool) -> Bools:
    """For each file, whether the reading serves it. A list for several puzzles is given apart."""
    puzzles = np.bincount(reading.files, minlength=count)
    puzzles[list(reading.errors)] = 0
    return puzzles == 1 if has_lists else puzzles > 0


def _offers(contents: Contents, walked: bool, options: ReadOptions) -> list[tuple[Format, Bools]]:
    """The files that each format is offered: by their endings, or by default if no other fits."""
    formats, offers = formats_for(options), []
    are_left = np.ones(len(contents.paths), bool)
    for each in formats[:-1]:
        if each.read_many and (named := with_ending(contents.paths, each.endings)):
            (are_its := np.zeros(len(are_left), bool))[named] = True
            offers.append((each, are_its))
            are_left[named] = False
    if formats[-1].read_many:
        are_left[not_default(contents, are_left, walked, options)] = False
        offers += [(formats[-1], are_left)] * bool(are_left.any())
    return offers


def not_default(
    contents: Contents, are_left: Bools, walked: bool, options: ReadOptions
) -> list[int]:
    """Archives, results and files of other formats. Only a mark or an ending makes one suspect."""
    formats = formats_for(options)
    paths, others, found = contents.paths, formats[:-1], []
    marks = _marks((*PACKED_MARKS, *RESULT_MARKS, *(mark for f in others for mark in f.marks)))
    find_marked(contents.data, contents.bounds, marks, are_marked := np.empty(len(paths), np.uint8))
    for file in np.flatnonzero(are_left & are_marked).tolist():
        data, path = contents.file(file), paths[file]
        is_packed = is_gzip(data) or is_archive(data, path)
        is_default = not is_packed and formats.of(data, path, options) is formats[-1]
        found += [file] * (not is_default or (walked and is_result(data, path)))
    are_unmarked = (are_left & (are_marked == 0)).tolist()
    for each in others if with_ending(paths, Formats(others).endings()) else ():
        named = filter(are_unmarked.__getitem__, with_ending(paths, each.endings))
        found += [
            n for n in named if not each.fits or each.fits(contents.file(n), paths[n], options)
        ]
    return found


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
        if words := files.lists.get(path):
            found = with_one_list(
                runs(found), files.span_of(words, options.home), True, options, log
            )
        yield from found
    except FAILURES as error:
        if files.is_mixed and isinstance(error, Unread):
            log.pass_over(path)
        else:
            yield failure(error, path)


def _read_archive(
    data: bytes, path: str, depth: int, options: ReadOptions, log: Log
) -> Iterable[Found]:
    """One that the plan did not know by its name, or found inside another."""
    from ..inputs.archives import archive_chunks, open_archive

    if has_ending(path, ".npz"):
        raise InputError("an .npz file is not read; save each array with numpy.save, as .npy")
    if depth > _DEEPEST_ARCHIVE:
        raise InputError("archives are read only two deep; unpack the outer one")
    walk = Walk(formats_for(options), options, OwnFiles(), log)
    for item in archive_chunks(open_archive(io.BytesIO(data)), path, walk, depth):
        yield from ([item] if isinstance(item, InputError) else read_chunk(item, options, log))
