"""Keeps a run from reading its own word lists and results as puzzles, or overwriting an input."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from ..model.errors import InputError
from .paths import has_ending

_ENDS = 4096
# The header of a row format, the first row of JSON Lines, or the start of some other output.
_START = rb"""(?x)
         puzzle[\t,](word[\t,]row|fault[\t,]word|title[\t,]rows)[\t,]
       | file[\t,]line[\t,]role[\t,]text\r?\n | \{"file":"(?:[^"\\]|\\.)*+","line":\d+,"role":
       | dictionary[\t,]((word|puzzle)[\t,]matches[\t,]|(length[\t,])?listed[\t,]words[\t,]
                         |direction[\t,]matches\r?\n)
       | \{"puzzle":"(?:[^"\\]|\\.)*+","(word|fault|title":(null|"(?:[^"\\]|\\.)*+"),"rows)":
       | \{"dictionary":"(?:[^"\\]|\\.)*+","(word|puzzle|length|direction|listed)":
       | \{\n\ \ "fastsearch":\ "
       | <!doctype\ html>\n<meta\ name="generator"\ content="fastsearch"
       | [\d,]+\ puzzles?,\ [\d,]+\ words?,\ \d+\ threads?,
       | PAR1\x15"""
_FIRST_BYTES = frozenset(b"pfd{<P0123456789")  # Most puzzles are told by this alone.
# The last line of a report as text.
_TOTALS = rb"[\d,]+ (match|matches|faults?|lines?) in [\d,]+ puzzles?.* \(fastsearch\)"


def is_result(data: bytes, path: str) -> bool:
    """Whether fastsearch wrote this. Puzzles that it generated or converted do not count."""
    if not data:
        return has_ending(path, ".jsonl")  # A result with no rows.
    if data[0] in _FIRST_BYTES and re.match(_START, data):
        return True
    last = data[-_ENDS:].rstrip().rpartition(b"\n")[2]
    return b" puzzle" in last and bool(re.fullmatch(_TOTALS, last))


def is_result_file(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        start = file.read(16 * _ENDS)
        file.seek(max(len(start), os.fstat(file.fileno()).st_size - _ENDS))
        return is_result(start + file.read(_ENDS), path)
    return False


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

    def claims(self, path: str) -> bool:
        """Whether a file met in a walk is no puzzle, being one of these."""
        identity = _identities([path])
        if identity & self._outputs and os.path.getsize(path) and not is_result_file(path):
            self.protect(path)
        return bool(identity & (self._lists | self._outputs | self._streams))


def _identities(files: Iterable[str | int]) -> set[tuple[int, int]]:
    """(device, inode) of those that are regular files."""
    identities = set()
    for file in files:
        with suppress(OSError):
            if os.path.isfile(file):
                status = os.stat(file)
                identities.add((status.st_dev, status.st_ino))
    return identities
