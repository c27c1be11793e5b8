"""What has to be known of a format to find, cut up and read its files. `read` has the table."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from ..kernels.read.marks import HEAD
from ..model.log import Log
from ..model.puzzles import Found
from .chunks import Stream, Stretch
from .options import ReadOptions
from .paths import has_ending, is_gzip_name

_GZIP_GROWTH = 4


class Format(NamedTuple):
    # Given (data, path, options, log) of a whole file. It raises InputError if all of it is bad.
    read: Callable[[bytes, str, ReadOptions, Log], Iterable[Found]]
    endings: tuple[str, ...]  # that a walk takes
    # A file with another ending has one of these near its start, in any case.
    marks: tuple[bytes, ...] = ()
    # The last word on a file that has an ending or a mark. By default any ending will do, and a
    # mark must stand at the very start.
    fits: Callable[[bytes, str, ReadOptions], bool] | None = None
    # Cuts a long file into stretches. It yields none if the file has to be read whole.
    cut: Callable[[Stream, ReadOptions], Iterator[Stretch]] | None = None
    # Given (Contents, options, log) of many small files, it reads those that it can at once.
    read_many: Callable[..., Any] | None = None
    # From the size of a file, the bytes of text that take as long to read.
    weigh: Callable[[int], int] = int
    # Among files of other kinds, one may be no puzzle, or the print of one that is there as text.
    is_print: bool = False

    def takes(self, data: bytes, path: str, options: ReadOptions) -> bool:
        is_named = has_ending(path, self.endings)
        if self.fits is None:
            return is_named or data.startswith(self.marks)
        is_marked = is_named or bool(_any_of(self.marks).search(data[:HEAD].lower()))
        return is_marked and self.fits(data, path, options)


class Formats(tuple[Format, ...]):
    """In the order in which they are tried. The last takes whatever is left."""

    def of(self, data: bytes, path: str, options: ReadOptions) -> Format:
        """That of a file, given all of it or its start."""
        return next((f for f in self[:-1] if data and f.takes(data, path, options)), self[-1])

    def endings(self, test: Callable[[Format], object] = bool) -> tuple[str, ...]:
        return tuple(dict.fromkeys(ending for f in self if test(f) for ending in f.endings))

    def weigh(self, path: str, size: int) -> int:
        weigh = next((f.weigh for f in self if has_ending(path, f.endings)), int)
        return weigh(_GZIP_GROWTH * size if is_gzip_name(path) else size)


@cache
def _any_of(marks: tuple[bytes, ...]) -> re.Pattern[bytes]:
    return re.compile(b"|".join(re.escape(mark.lower()) for mark in marks) or b"(?!)")
