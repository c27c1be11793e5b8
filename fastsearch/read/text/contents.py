"""The bytes of many files, end to end in one buffer, as kernels need them."""

import os
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...inputs.chunks import CHUNK_BYTES, Files
from ...inputs.paths import is_gzip_name
from ...inputs.raw import FAILURES, explained, unpacked
from ...kernels.characters import LOOK_AHEAD
from ...kernels.read.fetch import fetch
from ...model.arrays import I64, U8, bounds_of
from ...model.errors import InputError
from ...model.puzzles import Puzzles

# Files far larger than the one that the plan went by are read this much at a time.
MOST_BYTES = 8 * CHUNK_BYTES
# Follows the last file, so that a kernel may look ahead.
PADDING = b"\n" * LOOK_AHEAD


def padded(data: bytes) -> U8:
    return np.frombuffer(data + PADDING, np.uint8)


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

    def take(self, files: I64) -> "Contents":
        if len(files) == len(self.paths):
            return self
        picked = files.tolist()
        return Contents.of([self.paths[n] for n in picked], list(map(self.file, picked)))

    def files(self) -> list[bytes]:
        data, bounds = self.data.tobytes(), self.bounds.tolist()
        return [data[start : stop - 1] for start, stop in pairwise(bounds)]


class Reading(NamedTuple):
    """Of many files at once. The puzzles of a file among the errors are void."""

    puzzles: Puzzles
    files: I64  # of each puzzle
    errors: Mapping[int, InputError | None]  # with None, the file is to be read by itself


def read_contents(
    paths: list[str], files: Files, home: str, is_left: Callable[[str], bool] | None = None
) -> Iterator[Contents | InputError | str]:
    """Those of the chunk's files or word lists, in order, or the path of one that `is_left`."""
    by_kernel = os.name == "posix" and not files.held and not any(map(is_gzip_name, paths[:1]))
    while paths:
        if by_kernel and (fetched := _fetch(paths, home)).paths:
            yield fetched
            paths = paths[len(fetched.paths) :]
            continue
        if is_left and is_left(paths[0]):
            yield paths[0]
            paths = paths[1:]
            continue
        # Where the kernel stopped, Python can tell why, or make room.
        read: list[bytes] = []
        size, failure = 0, None
        for path in paths[:1] if by_kernel else paths:
            try:
                read.append(unpacked(files.stored(path, home)))
            except FAILURES as error:
                failure = explained(error, path)
            if failure or (size := size + len(read[-1])) > MOST_BYTES:
                break
        taken, paths = paths[: len(read)], paths[len(read) + bool(failure) :]
        try:
            joined: Contents | InputError = Contents.of(taken, read)
        except MemoryError as error:
            joined = explained(error, taken[-1])
        read.clear()
        yield from [joined] if taken else []
        yield from [failure] if failure else []


def _fetch(paths: list[str], home: str) -> Contents:
    """As many of the files as the kernel can read into a buffer of MOST_BYTES."""
    located = [os.path.join(home, path) for path in paths] if home else paths
    encoded = np.frombuffer(os.fsencode("\0".join(["", *located, ""])), np.uint8)
    starts = np.flatnonzero(encoded == 0)[:-1] + 1
    data, bounds = np.empty(MOST_BYTES + len(PADDING), np.uint8), np.zeros(len(paths) + 1, np.int64)
    count = fetch(encoded, starts, data[:MOST_BYTES], bounds)
    data = data[: bounds[count] + len(PADDING)]
    data[bounds[count] :] = list(PADDING)
    return Contents(paths[:count], data, bounds[: count + 1])
