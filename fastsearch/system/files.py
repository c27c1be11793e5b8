"""Files that appear whole or not at all.

Work in progress has a hidden scratch name, and its writer holds a lock on it. The system drops the
lock when the writer dies, which is how a later run tells what a killed run left behind.
"""

import ctypes
import io
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import IO, Any

_LARGE_BLOCK = 1 << 17
_RANDOM = re.compile(r"[0-9a-f]{12}")


def try_lock(descriptor: int) -> bool | None:
    """Whether we now hold the lock of an open file; None where there are no locks."""
    try:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except (ImportError, OSError):
        return None
    return True


class _Reserving(io.BufferedWriter):
    """Takes the room for a large block in one call, which nearly halves the time to write it."""

    def write(self, data: Any) -> int:
        if sys.platform == "linux" and (size := memoryview(data).nbytes) >= _LARGE_BLOCK:
            # Where a file system cannot, this does nothing. os.posix_fallocate would write zeros.
            _c_library().fallocate(self.fileno(), 0, *map(ctypes.c_long, (self.tell(), size)))
        return super().write(data)


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None)


@contextmanager
def replacing(path: str) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path`, if the block ends without an exception."""
    folder, name = os.path.split(path)
    with scratch(folder, name) as temporary:
        # To truncate it would make ext4 flush it on closing.
        with _Reserving(io.FileIO(temporary, "r+")) as file:
            with suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
            yield file
        os.replace(temporary, path)


@contextmanager
def scratch(folder: str, purpose: str, is_folder: bool = False) -> Iterator[str]:
    """A new hidden file or folder. It goes afterwards, as do dead ones of the same purpose."""
    prefix = f".fastsearch-{zlib.crc32(os.fsencode(purpose)):08x}-"
    _clear_abandoned(folder, prefix)
    path, descriptor = os.path.join(folder, prefix + os.urandom(6).hex()), None
    try:
        if is_folder:
            os.mkdir(path)
        else:
            open(path, "xb").close()
        if os.name == "posix":  # Elsewhere, what is open cannot be renamed.
            try_lock(descriptor := os.open(path, os.O_RDONLY))
        yield path
    finally:
        _remove(path)
        if descriptor is not None:
            os.close(descriptor)


def _clear_abandoned(folder: str, prefix: str) -> None:
    with suppress(OSError):
        for name in os.listdir(folder or "."):
            if name.startswith(prefix) and _RANDOM.fullmatch(name, len(prefix)):
                path = os.path.join(folder, name)
                descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
                if try_lock(descriptor):
                    _remove(path)
                os.close(descriptor)


def _remove(path: str) -> None:
    with suppress(OSError):
        if os.path.isdir(path) and not os.path.islink(path):
            import shutil

            os.rename(path, path + "-done")  # First, so that no straggler can add to it.
            shutil.rmtree(path + "-done", ignore_errors=True)
        else:
            os.remove(path)
