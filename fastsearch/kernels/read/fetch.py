"""Reads many small files into one buffer.

From Python every system call hands over the GIL, so that two threads read no faster than one.
"""

from ...aot import close_file, helper, kernel, open_file, read_into
from ...model.arrays import I64, U8

LF = ord("\n")
# A small regular file comes whole in one read, so none is spent on finding its end. A network's
# file system may stop short, but only at the end of a sector.
SMALL_FILE, SECTOR = 4096, 512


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
    start = at
    while at < len(data):
        size = read_into(descriptor, data, at, len(data) - at)
        if size <= 0:
            return at if size == 0 else -1
        at += size
        if at - start < SMALL_FILE and size % SECTOR and at < len(data):
            return at
    return -1
