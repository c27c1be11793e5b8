"""Gives puzzles the words of the lists that their files are paired with."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from ..inputs import ReadOptions
from ..inputs.chunks import Files, Span
from ..inputs.own import is_result
from ..inputs.pairs import is_guess
from ..inputs.raw import FAILURES, explained
from ..kernels.texts import gathered
from ..model.arrays import I64, bounds_of, ranges, run_bounds
from ..model.errors import InputError
from ..model.log import Log
from ..model.puzzles import Banks, Puzzles
from ..model.texts import Texts
from ..system.threads import Lock
from .formats import formats_for
from .lists import words_of
from .runs import runs
from .text.contents import Contents, read_contents

_lock = Lock()


def failure(error: BaseException, path: str) -> InputError:
    """What stands in the place of the puzzle at a path. The fault may lie in its word list."""
    found = explained(error, path)
    found.puzzle = found.puzzle or path
    return found


def with_one_list(
    found: Iterable[Puzzles | InputError],
    span: Span,
    is_first: bool,
    options: ReadOptions,
    log: Log,
) -> Iterator[Puzzles | InputError]:
    """Puzzles that share a list. Only the first part of a file tells that the list is bad."""
    is_unused = is_first and is_guess(span.path, options.pair)
    for item in found:
        if isinstance(item, InputError):
            yield item
            continue
        have_own = _have_own(item) & is_guess(span.path, options.pair)
        is_unused &= bool(have_own.all())
        for first, stop in pairwise(run_bounds(have_own)):
            run = item.part(first, stop)
            words = None if have_own[first] else _shared_words(span, options, log)
            if isinstance(words, InputError):
                if is_first:
                    raise words
                return
            yield run if words is None else replace(run, banks=Banks.shared(words))
    if is_unused:
        yield from _puzzles_after_all(span, options, log)


def with_lists(
    run: Puzzles, paths: list[str], files: Files, options: ReadOptions, log: Log
) -> Iterator[Puzzles | InputError]:
    """The puzzles of some of a chunk's files. If it has lists, there is one puzzle for each."""
    if not files.lists:
        yield run
        return
    lists = [files.lists.get(path, "") for path in paths]
    spare = (lists[index] for index in np.flatnonzero(_have_own(run)).tolist())
    are_all_used = not any(words and is_guess(words, options.pair) for words in spare)
    if are_all_used and len(set(lists) - {""}) == len(lists) - lists.count(""):
        yield from _with_own_lists(run, lists, files, options, log)
        return
    first = 0
    for words, group in groupby(lists):  # Neighbours share a list, so it is read only once.
        part = run.part(first, first := first + len(list(group)))
        try:
            span = words and files.span_of(words, options.home)
            yield from with_one_list([part], span, True, options, log) if span else [part]
        except FAILURES as error:
            yield from (failure(error, name) for name in part.names)


def _with_own_lists(
    run: Puzzles, lists: list[str], files: Files, options: ReadOptions, log: Log
) -> Iterator[Puzzles | InputError]:
    """As many lists at a time as one buffer holds."""
    takers, first = np.flatnonzero(list(map(bool, lists))), 0
    for contents in read_contents(list(filter(None, lists)), files, options.home):
        assert not isinstance(contents, str)
        count = 1 if isinstance(contents, InputError) else len(contents.paths)
        some, takers = takers[:count] - first, takers[count:]
        part = run.part(first, first := first + int(some[-1]) + 1)
        if isinstance(contents, InputError):
            errors = {int(some[0]): contents}
        else:
            banks, errors = _banks_from(contents, some, part.banks, options, log)
            part = replace(part, banks=banks)
        start = 0
        for bad in *errors, len(part):
            yield from [part.part(start, bad)] if start < bad else []
            yield from [failure(errors[bad], part.names[bad])] if bad in errors else []
            start = bad + 1
    if first < len(run):
        yield run.part(first, len(run))


def _banks_from(
    contents: Contents, takers: I64, own: Banks, options: ReadOptions, log: Log
) -> tuple[Banks, dict[int, InputError]]:
    """(the banks with those of the `takers` replaced by these lists, the errors by puzzle)."""
    from .records.values import plain_lists

    plain, are_plain = plain_lists(contents, options)
    if are_plain.all() and len(takers) == len(own.bounds) - 1:
        return plain, {}
    parts, errors = [own.words, plain.words], {}
    starts, sizes = own.bounds[:-1].copy(), np.diff(own.bounds)
    starts[takers], sizes[takers] = len(own.words) + plain.bounds[:-1], np.diff(plain.bounds)
    size = len(own.words) + len(plain.words)
    for file in np.flatnonzero(~are_plain).tolist():
        words = _words(contents.file(file), contents.paths[file], options, log)
        if isinstance(words, InputError):
            errors[int(takers[file])] = words
        parts.append(words if isinstance(words, Texts) else Texts.of([]))
        starts[takers[file]], sizes[takers[file]] = size, len(parts[-1])
        size += len(parts[-1])
    return Banks(gathered(Texts.join(parts), ranges(starts, sizes)), bounds_of(sizes)), errors


def _puzzles_after_all(span: Span, options: ReadOptions, log: Log) -> list[Puzzles | InputError]:
    """What was guessed to be a list, and was not needed, may be a puzzle with its own bank."""
    with suppress(*FAILURES):
        data, own = span.read(options.home), log.blank()
        read = formats_for(options).of(data, span.path, options).read
        found = list(runs(read(data, span.path, options, own)))
        if any(isinstance(each, Puzzles) and _have_own(each).any() for each in found):
            log.add(own)
            return found
    return []


def _have_own(run: Puzzles) -> np.ndarray:
    return np.ones(len(run), bool) if run.banks.is_shared else np.diff(run.banks.bounds) > 0


def _words(data: bytes, path: str, options: ReadOptions, log: Log) -> Texts | InputError | None:
    """None if a guess has hit on one of our results."""
    if is_guess(path, options.pair) and is_result(data, path):
        return None
    try:
        return words_of(data, path, options, log)
    except FAILURES as error:
        return explained(error, path)


def _shared_words(span: Span, options: ReadOptions, log: Log) -> Texts | InputError | None:
    """The same object for every chunk, so that it is prepared once. It raises if it changed."""
    with _lock:
        words, notes = _remembered(span, options)
    for note in notes.notes.values():
        log.note(*note)
    return words.at(span.path) if isinstance(words, InputError) else words


@lru_cache(maxsize=4)
def _remembered(span: Span, options: ReadOptions) -> tuple[Texts | InputError | None, Log]:
    return _words(span.read(options.home), span.path, options, log := Log()), log
