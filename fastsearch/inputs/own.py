"""Keeps a run from reading its own word lists and results as puzzles, or overwriting an input."""

import io
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import IO

from ..model.errors import InputError
from .paths import has_ending

_ENDS = 4096
_TAIL = 1 << 16  # of a PDF, where a table of its objects follows what made it
# The header of a row format, the first row of JSON Lines, or the start of some other output.
_START = rb"""(?x)
         puzzle[\t,](word[\t,]row|fault[\t,]word|title[\t,]rows)[\t,]
       | file[\t,]line[\t,]role[\t,]text\r?\n | \{"file":"(?:[^"\\]|\\.)*+","line":\d+,"role":
       | dictionary[\t,]((word|puzzle)[\t,]matches[\t,]|(length[\t,])?listed[\t,]words[\t,]
                         |direction[\t,]matches\r?\n)
       | \{"puzzle":"(?:[^"\\]|\\.)*+","(word|fault|title":(null|"(?:[^"\\]|\\.)*+"),"rows)":
       | \{"dictionary":"(?:[^"\\]|\\.)*+","(word|puzzle|length|direction|listed)":
       | engine[\t,]puzzles[\t,] | \{"engine":"(?:[^"\\]|\\.)*+","puzzles":
       | \{\n\ \ "fastsearch":\ "
       | <!doctype\ html>\n<meta\ name="generator"\ content="fastsearch"
       | [\d,]+\ puzzles?,\ [\d,]+\ words?,\ \d+\ threads?,"""
_FIRST_BYTES = frozenset(b"pfde{<0123456789")  # Most puzzles are told by this alone.
# One of these stands near the start or the end of any result.
RESULT_MARKS = (
    b"puzzle,", b"puzzle\t", b"dictionary,", b"dictionary\t", b"file,l", b"file\tl", b"<!doctype",
    b" puzzles, ", b"(fastsearch)", b"engine,", b"engine\t",
)  # fmt: skip
PARQUET = b"PAR1"
_PARQUET_END = 8  # bytes: the size of the footer, and the mark again
# The last line of a report as text.
_TOTALS = rb"[\d,]+ (match|matches|faults?|lines?) in [\d,]+ puzzles?.* \(fastsearch\)"


def is_result(data: bytes, path: str) -> bool:
    """Whether fastsearch wrote this. Puzzles that it generated or converted do not count."""
    if not data:
        return has_ending(path, ".jsonl")  # A result with no rows.
    if data.startswith(PARQUET):
        return bool(re.match(_START, _columns_of_parquet(io.BytesIO(data))))
    if data.startswith((b"\x89PNG", b"%PDF-")):
        return b"Software\0fastsearch" in data[:_ENDS] or b"/Creator (fastsearch)" in data[-_TAIL:]
    if data[0] in _FIRST_BYTES and re.match(_START, data):
        return True
    last = data[-_ENDS:].rstrip().rpartition(b"\n")[2]
    return b" puzzle" in last and bool(re.fullmatch(_TOTALS, last))


def is_result_file(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        if (start := file.read(16 * _ENDS)).startswith(PARQUET):
            return bool(re.match(_START, _columns_of_parquet(file)))
        file.seek(max(len(start), os.fstat(file.fileno()).st_size - _TAIL))
        return is_result(start + file.read(_TAIL), path)
    return False


def _columns_of_parquet(file: IO[bytes]) -> bytes:
    """The first of them, as a header of CSV. They open its footer, so pyarrow is not needed."""
    size = file.seek(0, os.SEEK_END)
    file.seek(end := max(0, size - _PARQUET_END))
    file.seek(max(0, end - int.from_bytes(file.read(4), "little")))
    names = re.findall(rb"\x18[\x01-\x10]([a-z_]+)", file.read(_ENDS))[1:]
    return b",".join(names).replace(b"direction,matches,", b"direction,matches\n")


class OwnFiles:
    """The files of the run itself: its word lists, and what it will write."""

    def __init__(self, lists: Iterable[str] = (), outputs: Iterable[str] = ()) -> None:
        self._lists, self._outputs = _identities(lists), _identities(outputs)
        self._streams = _identities([1, 2])
        self.inodes = {inode for _, inode in self._lists | self._outputs | self._streams}
        self.names = {os.path.basename(os.path.realpath(path)) for path in (*lists, *outputs)}
        for path in lists:
            self.protect(path)

    def protect(self, path: str) -> None:
        """Refuse to run if this input is also an output."""
        if self._outputs and _identities([0 if path == "-" else path]) & self._outputs:
            raise InputError(
                "this input would be overwritten by the output; write to another file", path
            )

    def has(self, path: str) -> bool:
        return bool(_identities([path]) & (self._lists | self._outputs | self._streams))

    def claims(self, path: str) -> bool:
        """Whether a file met in a walk is no puzzle, being one of these."""
        if (
            _identities([path]) & self._outputs
            and os.path.getsize(path)
            and not is_result_file(path)
        ):
            self.protect(path)
        return self.has(path)


def _identities(files: Iterable[str | int]) -> set[tuple[int, int]]:
    """(device, inode) of those that are regular files."""
    identities = set()
    for file in files:
        with suppress(OSError):
            if os.path.isfile(file):
                status = os.stat(file)
                identities.add((status.st_dev, status.st_ino))
    return identities
