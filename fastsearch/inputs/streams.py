"""Cuts JSON Lines and stacks, which may be of any length, into stretches of whole records."""

import codecs
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import chunks, stacks
from .chunks import Chunk, Files, Span, Stretch
from .own import is_result
from .paths import LINES_ENDINGS, has_ending, is_gzip_name
from .raw import read_rest, unpacking

ENDINGS = (*LINES_ENDINGS, ".npy")
# bytes. With longer ones in flight, a stream takes twice the memory, and is slow to level off.
_LONGEST_STRETCH = 1 << 19
_BLANK_LINE = re.compile(rb"\n(?=[ \t\r]*+\n)")


def is_long(path: str, size: int) -> bool:
    """Whether a file of this size is to be cut up, and not read whole."""
    return has_ending(path, ENDINGS) and (size > chunks.CHUNK_BYTES or is_gzip_name(path))


def cut(
    stored: Any, path: str, sidecar: Span | None, walked: bool, on_disk: bool
) -> Iterator[Chunk]:
    """The stretches of an open file, or the whole of it if it is not made of records."""
    file = unpacking(stored)
    on_disk = on_disk and file is stored

    def span(data: bytes) -> Span:
        return Span(path, data, file.tell() - len(data) if on_disk else None, len(data))

    if file.peek(len(stacks.MAGIC)).startswith(stacks.MAGIC):
        stack = stacks.read_header(file)
        for number, data in _slices(file, stack):
            yield Stretch(span(data), sidecar, number, stack=stack)
        return
    data = _next_lines(file)
    if walked and is_result(data, path):
        return
    if not (file.peek(1) and is_json_lines(data, path)):
        held = {path: read_rest(file, data)} | ({sidecar.path: sidecar.read("")} if sidecar else {})
        sidecars = {path: sidecar.path} if sidecar else {}
        yield Files([path], sidecars, chunks.text_size(path, len(held[path])), walked, held)
        return
    number = line = 1
    while data:
        yield Stretch(span(data), sidecar, number, line)
        lines, blank = _count_lines(data)
        number, line = number + lines - blank, line + lines
        data = _next_lines(file)


def is_json_lines(data: bytes, path: str) -> bool:
    """Whether each line is a record, and ends at the byte of a line feed.

    It is so if the first line is a whole object. That one may be damaged, so the second line or
    the file's ending will do, unless the file opens as a list or as indented JSON.
    """
    if is_wide(data):
        return False
    first, _, rest = data.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")
    if _is_record(first):
        return True
    if first.startswith(b"[") or first.rstrip() == b"{" or rest.startswith((b" ", b"\t", b'"')):
        return False
    if first.rstrip().endswith((b"[", b",", b":")) and not has_ending(path, LINES_ENDINGS):
        return False
    return has_ending(path, LINES_ENDINGS) or _is_record(rest.partition(b"\n")[0])


def is_wide(data: bytes) -> bool:
    """Whether JSON takes several bytes to a character. It opens with ASCII, and holds no NUL."""
    return b"\0" in data[:4]


def _is_record(line: bytes) -> bool:
    import json

    try:
        return line.startswith(b"{") and isinstance(json.loads(line.decode("latin-1")), dict)
    except (ValueError, RecursionError):
        return False


def _stretch_bytes() -> int:
    return min(chunks.CHUNK_BYTES, _LONGEST_STRETCH)


def _next_lines(file: Any) -> bytes:
    return read_rest(file, file.read(_stretch_bytes()), of_line=True)


def _count_lines(data: bytes) -> tuple[int, int]:
    """How many there are, and how many of those are blank."""
    array = np.frombuffer(b"\n" + data, np.uint8)
    firsts = array[np.flatnonzero(array[:-1] == ord("\n")) + 1]
    return len(firsts), len(_BLANK_LINE.findall(array.data)) if firsts.min() <= ord(" ") else 0


def _slices(file: Any, stack: stacks.Stack) -> Iterator[tuple[int, bytes]]:
    """(the number of its first grid, its bytes) of each slice."""
    each = stack.puzzle_bytes
    step = stack.puzzles if stack.by_column else max(1, _stretch_bytes() // each)
    for first in range(0, stack.puzzles, step):
        size = min(step, stack.puzzles - first) * each
        data = file.read(size)
        if len(data) == size or (len(data) >= each and not stack.by_column):
            yield first + 1, data
        if len(data) < size:
            raise stacks.cut_short(stack)
