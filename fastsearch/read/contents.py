"""The bytes of many files, end to end in one buffer."""

import os
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..kernels.parse import PADDING
from ..model.arrays import I64, U8, bounds_of
from ..model.errors import InputError
from ..model.log import Log
from .plan import CHUNK_BYTES
from .raw import blaming, read_plain

# Files far larger than the one that the plan went by are read this much at a time.
MOST_BYTES = 8 * CHUNK_BYTES


class Contents(NamedTuple):
    """File i is data[bounds[i]:bounds[i + 1]], less a closing line feed. Then comes PADDING."""

    paths: list[str]
    data: U8
    bounds: I64

    @classmethod
    def of(cls, paths: list[str], files: list[bytes]) -> "Contents":
        data = np.frombuffer(b"\n".join([*files, PADDING]), np.uint8)
        return cls(paths, data, bounds_of([len(file) + 1 for file in files]))

    def file(self, index: int) -> bytes:
        return self.data[self.bounds[index] : self.bounds[index + 1] - 1].tobytes()


def read_contents(paths: list[str], home: str, log: Log, compiled: bool) -> Iterator[Contents]:
    """Regular files, in order. Those that cannot be read are logged."""
    while paths:
        if compiled and (fetched := _fetch(paths, home)).paths:
            yield fetched
            paths = paths[len(fetched.paths) :]
            continue
        # Where the kernel stopped, Python can tell why, or make room.
        names, files, size, taken = [], [], 0, 0
        for path in paths[:1] if compiled and os.name == "posix" else paths:
            taken += 1
            try:
                with blaming(path):
                    files.append(read_plain(os.path.join(home, path)))
            except InputError as error:
                log.errors.append(error)
                continue
            names.append(path)
            if (size := size + len(files[-1])) > MOST_BYTES:
                break
        paths = paths[taken:]
        if names:
            with blaming(names[-1]):
                contents = Contents.of(names, files)
            del files
            yield contents


def _fetch(paths: list[str], home: str) -> Contents:
    """As many of the files as the kernel can read into a buffer of MOST_BYTES."""
    from ..kernels.fetch import fetch

    located = [os.path.join(home, path) for path in paths] if home else paths
    encoded = np.frombuffer(os.fsencode("\0".join(["", *located, ""])), np.uint8)
    starts = np.flatnonzero(encoded == 0)[:-1] + 1
    data, bounds = np.empty(MOST_BYTES + len(PADDING), np.uint8), np.zeros(len(paths) + 1, np.int64)
    count = fetch(encoded, starts, data[:MOST_BYTES], bounds)
    data = data[: bounds[count] + len(PADDING)]
    data[bounds[count] :] = list(PADDING)
    return Contents(paths[:count], data, bounds[: count + 1])
