"""Where output goes: a file that appears whole or not at all, or a stream."""

import io
import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from ..model.errors import InputError
from ..system.files import replacing

STANDARD_OUTPUT = (None, "-", "/dev/stdout")


@contextmanager
def writing(path: str) -> Iterator[None]:
    """Turn a failure to write into an InputError. A closed pipe is no failure, and passes."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        remedy = "make its folder first" if isinstance(error, FileNotFoundError) else "mend that"
        raise InputError(
            f"cannot be written: {reason}; {remedy}, or write elsewhere", path
        ) from None


@contextmanager
def output_folder(folder: str) -> Iterator[None]:
    """Make the folder. If the block fails, those that this made go again, if they are empty."""
    made, path = [], os.path.abspath(folder)
    while not os.path.exists(path) and path not in made:
        made.append(path)
        path = os.path.dirname(path)
    try:
        with writing(folder):
            os.makedirs(folder, exist_ok=True)
            yield
    except BaseException:
        for path in made:
            with suppress(OSError):
                os.rmdir(path)
        raise


class _Unbuffered(io.BufferedWriter):
    """Writes all of each block at once, so that nothing is left to wait for after a Ctrl-C."""

    def write(self, data: Any) -> int:
        waiting = memoryview(data).cast("B")
        size = len(waiting)
        while waiting:
            written = self.raw.write(waiting)
            if written is None:  # Our parent made the pipe non-blocking.
                time.sleep(0.001)
            waiting = waiting[written:]
        return size


@contextmanager
def output_file(path: str | None) -> Iterator[IO[bytes]]:
    """The file replaces the old one only if the block ends without an exception."""
    if path is None or path in STANDARD_OUTPUT:
        with writing("standard output"), open(1, "wb", 0, closefd=False) as stream:
            yield _Unbuffered(stream)
        return
    with writing(path):
        old = os.stat(path) if os.path.exists(path) else None
        if re.match(r"/dev/(fd/|stderr)|/proc/self/fd/", path) or (
            old and not stat.S_ISREG(old.st_mode)
        ):
            with open(path, "ab", 0) as stream:
                yield _Unbuffered(stream)
            return
        if old and not os.access(path, os.W_OK):
            raise PermissionError(13, "It is read-only")
        with replacing(os.path.realpath(path)) as file:
            yield file
