"""The pieces of input that can be read independently, here or on another machine."""

import io
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ..model.log import Log
from ..model.puzzles import Found
from .options import ReadOptions
from .raw import blaming, changed, read_rest, read_stored

CHUNK_FILES = 2048
CHUNK_BYTES = 1 << 20
# bytes. With longer ones in flight, a stream takes twice the memory, and is slow to level off.
_LONGEST_STRETCH = 1 << 19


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
    lists: dict[str, str]  # from a path to that of the word list that it is paired with
    size: int  # a guess at the bytes of text in them
    walked: bool = False  # found in a folder or an archive, and so perhaps results of ours
    held: dict[str, bytes] | None = None  # the bytes of the files and lists, if not on disk
    depth: int = 0  # how many archives they are inside
    is_mixed: bool = False  # whether their walk takes files of several kinds

    def for_worker(self) -> "Files":
        return self

    def only(self, *paths: str) -> "Files":
        lists = {path: self.lists[path] for path in paths if path in self.lists}
        held = self.held and {name: self.held[name] for name in (*paths, *lists.values())}
        return self._replace(paths=list(paths), lists=lists, held=held)

    def stored(self, path: str, home: str) -> bytes:
        """The bytes of one of its files or word lists."""
        return self.held[path] if self.held else read_stored(os.path.join(home, path))

    def span_of(self, path: str, home: str) -> Span:
        with blaming(path):
            return Span(path, self.stored(path, home))

    def one_by_one(self) -> Iterator["Files"]:
        return map(self.only, self.paths)


class Stretch(NamedTuple):
    """Some whole records of a file that may be of any length."""

    records: Span
    read: Callable[[bytes, ReadOptions, Log], Iterable[Found]]  # It can be pickled.
    words: Span | None = None  # the list that the file is paired with
    is_first: bool = False

    def for_worker(self) -> "Stretch":
        words = self.words and self.words.for_worker()
        return self._replace(records=self.records.for_worker(), words=words)

    def one_by_one(self) -> Iterator["Stretch"]:
        yield self


Chunk = Files | Stretch


def stretch_bytes() -> int:
    return min(CHUNK_BYTES, _LONGEST_STRETCH)


class Stream:
    """An open file that is being cut up. Bytes can be put back, even on a pipe."""

    def __init__(self, file: Any, path: str, on_disk: bool = False) -> None:
        self.file, self.path, self.on_disk = file, path, on_disk
        self._back, self._offset = b"", 0

    @classmethod
    def of(cls, data: bytes, path: str) -> "Stream":
        return cls(io.BytesIO(data), path)

    def read(self, size: int) -> bytes:
        data, self._back = self._back[:size], self._back[size:]
        data += self.file.read(size - len(data))
        self._offset += len(data)
        return data

    def read_lines(self, least: int = 0) -> bytes:
        """A stretch's worth or more, up to the end of a line."""
        data = self.read(max(stretch_bytes(), least))
        if end := self._back.find(b"\n") + 1:
            return data + self.read(end)
        return self._finished(data, of_line=True)

    def read_rest(self) -> bytes:
        return self._finished(b"", of_line=False)

    def put_back(self, data: bytes) -> None:
        self._back, self._offset = data + self._back, self._offset - len(data)

    def peek(self, size: int) -> bytes:
        self.put_back(data := self.read(size))
        return data

    def span(self, data: bytes) -> Span:
        """Of the bytes that were read last."""
        return Span(self.path, data, self._offset - len(data) if self.on_disk else None, len(data))

    def _finished(self, start: bytes, of_line: bool) -> bytes:
        data, self._back = read_rest(self.file, start + self._back, of_line=of_line), b""
        self._offset += len(data) - len(start)
        return data
