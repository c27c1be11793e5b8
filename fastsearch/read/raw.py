"""Bytes from files, pipes and gzip, within the size limit."""

import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from ..model.errors import MAX_BYTES, MAX_CELLS, InputError

GZIP = b"\x1f\x8b"
_BLOCK = 1 << 16
_IN_MEMORY = 1 << 26


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Turn whatever reading can run into to an InputError that names the file."""
    try:
        yield
    except InputError as error:
        raise error.at(path) from None
    except (OSError, EOFError, zlib.error, MemoryError) as error:
        raise explained(error, path) from None


def explained(error: BaseException, path: str) -> InputError:
    if isinstance(error, MemoryError):
        cause = (
            f"too large for the memory here (the limit is {MAX_CELLS:,} cells); cut it into parts"
        )
    elif isinstance(error, FileNotFoundError):
        cause = "no such file or folder; check the path"
    elif isinstance(error, IsADirectoryError):
        cause = "is a folder, and a file is needed here"
    elif isinstance(error, OSError) and error.strerror:
        cause = f"cannot be read: {error.strerror.lower()}"
    else:
        cause = f"the gzip data is damaged or cut short ({error}); pack it again"
    return InputError(cause, path)


@contextmanager
def opened(path: str) -> Iterator[Any]:
    """A buffered file, unpacked if it is gzip. `-` is standard input."""
    with ExitStack() as stack:
        file: Any
        if path != "-":
            file = stack.enter_context(open(path, "rb"))
        elif sys.stdin is None:
            raise InputError("standard input is closed")
        else:
            file = sys.stdin.buffer
        yield _unpacking(file) if file.peek(2)[:2] == GZIP else file


def read_file(path: str) -> bytes:
    """All of a file, unpacked."""
    with opened(path) as file:
        return read_rest(file)


def read_plain(path: str) -> bytes:
    """All of a regular file, as it is stored."""
    with open(path, "rb", buffering=0) as file:
        _check_size(os.fstat(file.fileno()).st_size)
        return file.readall()


def unpacked(data: bytes) -> bytes:
    return read_rest(_unpacking(io.BytesIO(data))) if data.startswith(GZIP) else data


def read_rest(file: IO[bytes], start: bytes = b"", *, of_line: bool = False) -> bytes:
    """`start`, and the rest of the file or of the current line."""
    read = file.readline if of_line else file.read
    block = read(_BLOCK)
    if len(block) < _BLOCK or (of_line and block.endswith(b"\n")):
        return start + block
    from tempfile import SpooledTemporaryFile

    # The size is unknown until the end, so input without end is kept out of memory.
    with SpooledTemporaryFile(_IN_MEMORY) as spool:
        spool.write(start)
        while block:
            spool.write(block)
            _check_size(spool.tell())
            block = b"" if of_line and block.endswith(b"\n") else read(16 * _BLOCK)
        size = spool.tell()
        spool.seek(0)
        return spool.read(size)


def _unpacking(file: IO[bytes]) -> Any:
    import gzip

    return gzip.GzipFile(fileobj=file, mode="rb")


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            "over the limit of 1 GiB for one file or JSON line, unpacked; "
            "cut it into parts, or use JSON Lines with a puzzle on each line"
        )
