"""The pieces of input that can be read independently, here or on another machine."""

import os
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from .paths import PICTURE_ENDINGS, has_ending, is_gzip_name
from .raw import blaming, changed
from .stacks import Stack

CHUNK_FILES = 2048
CHUNK_BYTES = 1 << 20


class Span(NamedTuple):
    """Bytes of a file: in hand, or still to be read from it."""

    path: str
    data: bytes | None = None
    offset: int | None = None  # None if they cannot be read again, as from a pipe
    size: int = 0
    checksum: int = 0

    def for_worker(self) -> "Span":
        if self.data is None or self.offset is None:
            return self
        return Span(self.path, None, self.offset, len(self.data), zlib.crc32(self.data))

    def read(self, home: str) -> bytes:
        if self.data is not None:
            return self.data
        with blaming(self.path), open(os.path.join(home, self.path), "rb") as file:
            file.seek(self.offset or 0)
            data = file.read(self.size)
        if len(data) < self.size or zlib.crc32(data) != self.checksum:
            raise changed(self.path)
        return data


class Files(NamedTuple):
    """Whole files. They are on disk, unless they came from an archive or a pipe."""

    paths: list[str]
    sidecars: dict[str, str]  # from a path to that of its word list
    size: int  # a guess at the bytes of text in them
    walked: bool = False  # found in a folder or an archive, and so perhaps results of ours
    held: dict[str, bytes] | None = None  # the bytes of the files and lists, if not on disk
    depth: int = 0  # how many archives they are inside

    def for_worker(self) -> "Files":
        return self

    def one_by_one(self) -> Iterator["Files"]:
        for path in self.paths:
            sidecars = {path: self.sidecars[path]} if path in self.sidecars else {}
            yield self._replace(paths=[path], sidecars=sidecars)


class Stretch(NamedTuple):
    """Some whole records of a file that may be of any length: JSON Lines, or a stack."""

    records: Span
    sidecar: Span | None
    number: int  # of its first record, counting from 1
    line: int = 1
    stack: Stack | None = None

    def for_worker(self) -> "Stretch":
        sidecar = self.sidecar and self.sidecar.for_worker()
        return self._replace(records=self.records.for_worker(), sidecar=sidecar)

    def one_by_one(self) -> Iterator["Stretch"]:
        yield self


Chunk = Files | Stretch


def text_size(path: str, size: int) -> int:
    """A guess at the bytes of text in a file of this size."""
    if has_ending(path, PICTURE_ENDINGS):
        return CHUNK_BYTES  # It takes longer to read than that much text.
    if has_ending(path, (".pdf", ".docx")):
        return size // 32  # They are mostly fonts, styles and pictures.
    return 4 * size if is_gzip_name(path) else size
