"""A folder of part files, which holds one whole run or else is not marked as finished.

Parts are written to a hidden folder inside it, by any machine, and moved up when all are done.
"""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from ..model.errors import InputError
from . import ROW_FORMATS
from .files import output_file, output_folder
from .rows import Rows

FINISHED = "_SUCCESS"
_PART = re.compile(rf"part-\d{{7,}}\.({'|'.join(ROW_FORMATS)})")
_STAGING = ".fastsearch-"


class Parts(NamedTuple):
    staging: str
    ending: str
    rows: Rows

    def write(self, number: int, blocks: Iterable[Any]) -> None:
        """Write one part. To write it again, after a worker was lost, does no harm."""
        path = os.path.join(self.staging, f"part-{number:07}.{self.ending}")
        with output_file(path) as file, self.rows.writer(file) as write:
            for block in blocks:
                write(block)


def parts_in(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if _PART.fullmatch(name)]


@contextmanager
def part_folder(folder: str, ending: str, rows: Rows) -> Iterator[Parts]:
    with output_folder(folder):
        for name in sorted(os.listdir(folder)):
            if not (name.startswith(".") or name == FINISHED or _PART.fullmatch(name)):
                raise InputError(
                    f"holds other files than parts, such as {name}; choose a new or empty folder",
                    folder,
                )
        staging = os.path.join(os.path.abspath(folder), _STAGING + os.urandom(6).hex())
        try:
            os.mkdir(staging)
            yield (parts := Parts(staging, ending, rows))
            if not parts_in(staging):
                parts.write(0, [])
            _publish(staging, folder)
        except InputError as error:
            inside = (error.path or "").startswith(staging)
            raise (InputError(error.cause, folder) if inside else error) from None
        finally:
            with suppress(OSError):  # Renamed first, so that no straggler can add to it.
                os.rename(staging, staging + "-done")
                staging += "-done"
            shutil.rmtree(staging, ignore_errors=True)


def _publish(staging: str, folder: str) -> None:
    marker = os.path.join(folder, FINISHED)
    with suppress(FileNotFoundError):
        os.remove(marker)
    for path in parts_in(folder):
        os.remove(path)
    for path in parts_in(staging):
        os.replace(path, os.path.join(folder, os.path.basename(path)))
    with open(marker, "wb"):
        pass
