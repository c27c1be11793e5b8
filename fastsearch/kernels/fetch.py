"""Reads many small files into one buffer.

From Python every system call hands over the GIL, so that two threads read no faster than one.
"""

import numpy as np

from ..aot import close_file, helper, kernel, open_file, read_into, u
from ..model.arrays import I64, U8

TAB, LF, SPACE, BRACE = b"\t\n {"
# Of the headers of our results, of a web page, and of Office's old container.
ODD_STARTS = tuple(map(int.from_bytes, (b"pu", b"di", b"fi", b"<!", b"\xd0\xcf")))
ODD_END = int.from_bytes(b"h)")  # of `(fastsearch)`
NEAR = 16  # bytes from either end


@kernel
def fetch(paths: U8, starts: I64, data: U8, bounds: I64) -> int:
    """Put file i, and a line feed, at data[bounds[i]:bounds[i + 1]].

    Its path is at paths[starts[i]], closed by a zero. Returns the first that cannot be read or
    does not fit, which is for the caller to deal with; or the number of files.
    """
    for file in range(len(starts)):
        descriptor = open_file(paths, starts[file])
        if descriptor < 0:
            return file
        end = read_all(descriptor, data, bounds[file])
        close_file(descriptor)
        if end < 0:
            return file
        data[end] = LF
        bounds[file + 1] = end + 1
    return len(starts)


@helper
def read_all(descriptor: int, data: U8, at: int) -> int:
    """Where the content ends, which is before the end of `data`; or -1."""
    while at < len(data):
        size = read_into(descriptor, data, at, len(data) - at)
        if size <= 0:
            return at if size == 0 else -1
        at += size
    return -1


@kernel
def mark_suspects(data: U8, bounds: I64, out: U8) -> int:
    """Mark the files that may be no plain page: those of other formats, and our own results.

    The first have a bracket or a control character. The others start or end in a known way.
    """
    for file in range(len(out)):
        start, stop = bounds[file], bounds[file + 1]
        found = np.uint8(0)
        for at in range(start, stop):
            found = np.uint8(found | ((data[u(at)] | 0x20) == BRACE) | (data[u(at)] < TAB))
        is_suspect = found > 0 or pair_at(data, start) in ODD_STARTS
        for at in range(start, min(start + NEAR, stop)):
            is_suspect |= data[u(at)] == SPACE and pair_at(data, at + 1) == ODD_STARTS[0]
        for at in range(max(stop - NEAR, start), stop):
            is_suspect |= pair_at(data, at) == ODD_END
        out[file] = is_suspect
    return 0


@helper
def pair_at(data: U8, at: int) -> int:
    return 256 * data[u(at)] + data[u(at + 1)]
