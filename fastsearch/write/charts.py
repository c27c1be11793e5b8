"""Charts as files."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from ..draw.sweep import Excerpt, SweepChart
from ..model.errors import InputError, require
from ..model.log import Log
from ..model.table import Table
from .files import output_file
from .sink import Sink


class ChartFile:
    """It is made before a run, so that a chart that cannot be written costs no time."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        self._kind = os.path.splitext(self.path)[1][1:].lower()
        if self._kind not in ("png", "svg", "pdf"):
            raise InputError(
                "the name of a chart must end in .png, .svg or .pdf", self.path or None
            )
        require("matplotlib", "plot")
        place = self.path if os.path.exists(self.path) else os.path.dirname(self.path) or "."
        if os.path.isdir(self.path) or not os.access(place, os.W_OK):
            cause = "cannot be written; name a file in a folder that exists and is open to you"
            raise InputError(cause, self.path)

    def write(self, draw: Callable[[IO[bytes], str], None]) -> None:
        with output_file(self.path) as file:
            draw(file, self._kind)


class ChartingSink(Sink[Table, tuple[Any, Excerpt]]):
    """Passes a sweep's rows on to another sink, and shows them to a chart on the way."""

    def __init__(self, sink: Sink[Table, Any], chart: SweepChart) -> None:
        self._sink, self._chart = sink, chart

    def encode(self, item: Table) -> tuple[Any, Excerpt]:
        return self._sink.encode(item), self._chart.excerpt(item)

    def write(self, blocks: Iterable[tuple[Any, Excerpt]], file: IO[bytes], total: Log) -> None:
        def passed_on() -> Iterator[Any]:
            for block, excerpt in blocks:
                self._chart.add(excerpt)
                yield block

        self._sink.write(passed_on(), file, total)
