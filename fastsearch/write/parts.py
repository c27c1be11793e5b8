"""A folder of part files, which holds one whole run or else is not marked as finished.

Parts are written to a hidden folder inside it, by any machine, and moved up when all are done.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from ..model.errors import InputError
from ..model.log import Log
from ..model.matches import Matches
from ..model.table import Table
from ..system.files import scratch
from .files import output_folder, writing
from .formats import ROW_FORMATS, RowSink
from .sink import Sink

FINISHED = "_SUCCESS"
_PART = re.compile(rf"part-\d{{7,}}\.({'|'.join(ROW_FORMATS)})")


class Parts(Sink[Matches | Table, str]):
    """Each result becomes a file where it is encoded, and the writer only numbers the files.

    If a worker is lost and its work done again, what it left is never numbered and does no harm.
    """

    def __init__(self, rows: RowSink, ending: str, folder: str, staging: str) -> None:
        self._rows, self._ending, self._folder, self.staging = rows, ending, folder, staging

    def encode(self, item: Matches | Table) -> str:
        return self._stage([self._rows.encode(item)])

    def write(self, blocks: Iterable[str], file: IO[bytes] | None, total: Log) -> None:
        staged = list(blocks) or [self._stage([])]
        marker = os.path.join(self._folder, FINISHED)
        for path in marker, *parts_in(self._folder):
            with suppress(FileNotFoundError):
                os.remove(path)
        for number, name in enumerate(staged):
            part = os.path.join(self._folder, f"part-{number:07}.{self._ending}")
            os.replace(os.path.join(self.staging, name), part)
        open(marker, "wb").close()

    def _stage(self, blocks: list[Any]) -> str:
        name = os.urandom(8).hex()
        with writing(self._folder), open(os.path.join(self.staging, name), "xb") as file:
            self._rows.write(blocks, file, Log())
        return name


def parts_in(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if _PART.fullmatch(name)]


@contextmanager
def part_folder(folder: str, ending: str, rows: RowSink) -> Iterator[Parts]:
    with output_folder(folder):
        for name in sorted(os.listdir(folder)):
            if not (name.startswith(".") or name == FINISHED or _PART.fullmatch(name)):
                raise InputError(
                    f"holds other files than parts, such as {name}; choose a new or empty folder",
                    folder,
                )
        with scratch(os.path.abspath(folder), "parts", is_folder=True) as staging:
            yield Parts(rows, ending, folder, staging)
