"""Bytes from files, pipes and gzip, within the size limit."""

import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from ..model.errors import MAX_BYTES, MAX_CELLS, InputError

# All that reading a file can run into.
FAILURES = (InputError, OSError, EOFError, zlib.error, MemoryError)
_BLOCK = 1 << 16
_IN_MEMORY = 1 << 26


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Turn any of the FAILURES into an InputError that names the file."""
    try:
        yield
    except FAILURES as error:
        raise explained(error, path) from None


def explained(error: BaseException, path: str) -> InputError:
    if isinstance(error, InputError):
        return error.at(path)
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


def changed(path: str) -> InputError:
    return InputError("the file changed while it was being read; run again", path)


@contextmanager
def opened(path: str) -> Iterator[Any]:
    """A buffered file. `-` is standard input."""
    with ExitStack() as stack:
        if path != "-":
            yield stack.enter_context(open(path, "rb"))
        elif sys.stdin is None:
            raise InputError("standard input is closed")
        else:
            yield sys.stdin.buffer


def read_file(path: str) -> bytes:
    """All of a file or pipe, unpacked."""
    if path != "-" and os.path.isfile(path):
        return unpacked(read_stored(path))
    with opened(path) as file:
        return read_rest(unpacking(file))


def read_stored(path: str) -> bytes:
    """All of a regular file, as it is stored."""
    with io.FileIO(path) as file:
        check_size(os.fstat(file.fileno()).st_size)
        return file.readall()


def is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def unpacking(file: Any) -> Any:
    """The file itself, or a view of its content if it is gzip."""
    if not is_gzip(file.peek(2)):
        return file
    import gzip

    return gzip.GzipFile(fileobj=file, mode="rb")


def unpacked(data: bytes) -> bytes:
    if not is_gzip(data):
        return data
    file = unpacking(io.BufferedReader(io.BytesIO(data)))
    if len(data) < _BLOCK:  # Gzip packs no tighter than about 1,000 to 1.
        return file.read()
    check_size(size := file.seek(MAX_BYTES + 1))  # Seeking measures it without holding it.
    file.seek(0)
    return file.read(size)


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
            check_size(spool.tell())
            block = b"" if of_line and block.endswith(b"\n") else read(16 * _BLOCK)
        size = spool.tell()
        spool.seek(0)
        return spool.read(size)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            "over the limit of 1 GiB for one file or JSON line, unpacked; "
            "cut it into parts, or use JSON Lines with a puzzle on each line"
        )
