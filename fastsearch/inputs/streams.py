"""Cuts files of records, which may be of any length, into stretches."""

from collections.abc import Iterator
from typing import Any

from . import chunks
from .chunks import Chunk, Files, Span, Stream
from .formats import Formats
from .options import ReadOptions
from .own import is_result, is_result_file
from .paths import has_ending, is_gzip_name
from .raw import unpacking

HEAD_BYTES = 1 << 16  # of a file, which tell its format
_TIGHTEST_USUAL = 64  # how many times smaller gzip makes records


def is_long(path: str, size: int) -> bool:
    """Whether a file of this size is worth cutting up."""
    return size * (_TIGHTEST_USUAL if is_gzip_name(path) else 1) > chunks.CHUNK_BYTES


def is_to_cut(path: str, size: int, formats: Formats) -> bool:
    """The same, for one of many files, whose ending must tell if it is made of records."""
    return is_long(path, size) and has_ending(path, formats.endings(lambda each: each.cut))


def cut(
    stored: Any,
    whole: Files,
    words: Span | None,
    formats: Formats,
    options: ReadOptions,
    on_disk: bool,
) -> Iterator[Chunk]:
    """The stretches of an open file, or the `whole` of it if it is not made of records."""
    file, [path] = unpacking(stored), whole.paths
    stream = Stream(file, path, on_disk and file is stored)
    head = stream.peek(HEAD_BYTES)
    if whole.walked and (is_result_file(path) if stream.on_disk else is_result(head, path)):
        return
    cutter, is_first = formats.of(head, path, options).cut, True
    for stretch in cutter(stream, options) if cutter else ():
        yield stretch._replace(words=words, is_first=is_first)
        is_first = False
    if not is_first:
        return
    if on_disk:
        yield whole
        return
    held = {path: stream.read_rest()} | ({words.path: words.read("")} if words else {})
    yield whole._replace(size=formats.weigh(path, len(held[path])), held=held)
