"""The chart of a sweep: a panel for each dictionary, all on one scale."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import IO, Any, NamedTuple

import numpy as np

from ..model.errors import MAX_LETTERS, counted
from ..model.table import Table
from .chart import BLUE, chart, shortened

_MOST_DICTIONARIES = 60
_MOST_BARS = 20
_TOTALS = {
    "listed": "Words listed", "words": "Words found", "matches": "Matches",
    "puzzles": "Puzzles with a match",
}  # fmt: skip


class Excerpt(NamedTuple):
    """The rows that a chart may show, and how many each dictionary had in all."""

    rows: Table
    totals: Counter[str]


class SweepChart:
    """It is given the rows piece by piece, and keeps only those that it may show."""

    def __init__(self, by: str, dictionaries: Sequence[str]) -> None:
        self._by, self._names = by, list(dictionaries)
        self._is_ranked = by in ("word", "puzzle")
        self._kept: list[Table] = []
        self._totals: Counter[str] = Counter()

    def excerpt(self, table: Table) -> Excerpt:
        """It changes nothing, so any worker can make one."""
        numbers = {name: number for number, name in enumerate(self._names)}
        owners = np.fromiter(map(numbers.__getitem__, table.columns[0]), np.int64, len(table))
        matches = np.asarray(table.columns[list(table.schema).index("matches")], np.int64)
        order = np.lexsort((-matches * self._is_ranked, owners))
        rank = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
        kept = order[rank < (_MOST_BARS if self._is_ranked else MAX_LETTERS)]
        counts = np.bincount(owners, minlength=len(numbers)).tolist()
        return Excerpt(table.take(kept), Counter(dict(zip(numbers, counts, strict=True))))

    def add(self, excerpt: Excerpt) -> None:
        self._totals.update(excerpt.totals)
        self._kept.append(excerpt.rows)
        if len(self._kept) > 16:
            self._kept = [self._rows()]

    def draw(self, file: IO[bytes], kind: str) -> None:
        names = self._names[:_MOST_DICTIONARIES]
        rows: dict[str, list[Any]] = {name: [] for name in self._names}
        for row in self._rows() if self._kept else ():
            rows[row.dictionary].append(row)
        title = f"Matches by {self._by}"
        if len(names) < len(self._names):
            title += f", for the first {len(names)} of {len(self._names):,} dictionaries"
        if self._by == "dictionary":
            _draw_totals([row for name in names for row in rows[name]], title, file, kind)
        else:
            self._draw_panels({name: rows[name] for name in names}, title, file, kind)

    def _rows(self) -> Table:
        return self.excerpt(Table.join(self._kept[0].schema, self._kept)).rows

    def _draw_panels(
        self, panels: dict[str, list[Any]], title: str, file: IO[bytes], kind: str
    ) -> None:
        across = len(panels) if len(panels) <= 4 else 3 if len(panels) <= 9 else 5
        down = ceil(len(panels) / across)
        bars = min(_MOST_BARS if down == 1 else 8, max(map(len, panels.values())))
        height = 2.8 if self._by == "length" else 1.1 + 0.22 * max(bars, 4)
        with chart(file, kind, max(7, 3.9 * across), 0.5 + height * down) as figure:
            figure.suptitle(title)
            grid = figure.subplots(down, across, squeeze=False).ravel()
            most = max((row.matches for rows in panels.values() for row in rows), default=0)
            lengths = [r[1] for rows in panels.values() for r in rows if self._by == "length"]
            for axes, (name, rows) in zip(grid, panels.items(), strict=False):
                heading = shortened(name, 30)
                if not rows:
                    axes.text(0.5, 0.5, "No matches", ha="center", transform=axes.transAxes)
                    axes.set(xticks=[], yticks=[])
                elif self._by == "length":
                    _draw_lengths(axes, rows, most, min(lengths), max(lengths))
                else:
                    shown = rows[:bars]
                    labels = [shortened(str(row[1]), 22) for row in shown]
                    _draw_bars(axes, labels, [row.matches for row in shown], most, bars)
                    axes.set_xlabel("Matches")
                    if len(shown) < self._totals[name]:
                        heading += f"\ntop {len(shown)} of {counted(self._totals[name], self._by)}"
                axes.set_title(heading)
            for axes in grid[len(panels) :]:
                axes.remove()


def _draw_totals(rows: list[Any], title: str, file: IO[bytes], kind: str) -> None:
    with chart(file, kind, 12, 1.5 + 0.25 * len(rows)) as figure:
        figure.suptitle(title)
        panels = figure.subplots(1, len(_TOTALS), sharey=True)
        labels = [shortened(row.dictionary, 30) for row in rows]
        for axes, (column, label) in zip(panels, _TOTALS.items(), strict=True):
            values = [getattr(row, column) for row in rows]
            _draw_bars(axes, labels, values, max(values, default=0), len(rows))
            axes.set_xlabel(label)


def _draw_bars(axes: Any, labels: list[str], values: list[int], most: int, places: int) -> None:
    """Each bar has its number beside it, so the axis needs none."""
    bars = axes.barh(range(len(values)), values, color=BLUE)
    axes.bar_label(bars, [f"{value:,}" for value in values], padding=3, size=9)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xticks=[], xlim=(0, 1.4 * max(most, 1)), ylim=(places - 0.4, -0.6))


def _draw_lengths(axes: Any, rows: list[Any], most: int, shortest: int, longest: int) -> None:
    found = [row for row in rows if row.matches]
    # The edge keeps a bar in sight that is too low or too narrow to fill a pixel.
    axes.bar([r.length for r in found], [r.matches for r in found], color=BLUE, edgecolor=BLUE)
    axes.set(xlim=(shortest - 0.7, longest + 0.7), ylim=(0, 1.05 * max(most, 1)))
    axes.set(xlabel="Length of word, in letters", ylabel="Matches")
    axes.locator_params(integer=True, min_n_ticks=1)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y")
