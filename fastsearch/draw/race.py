"""The report of a race between engines, as a table and as a chart."""

import textwrap
from collections.abc import Mapping, Sequence
from math import isqrt
from typing import IO, Any

import numpy as np

from ..model.errors import counted
from ..model.table import Schema, Table
from .chart import BLUE, GREY, ORANGE, PINK, chart, duration, factor, shortened
from .escapes import visible

Report = Mapping[str, Any]
_COLUMNS = 80
_LOOKS = {"naive": (GREY, "s"), "pyahocorasick": (ORANGE, "^"), "numba": (BLUE, "o")}
# Five colours and seven markers, so that a class of 35 has a look each.
_OWN_COLOURS, _OWN_MARKERS = (PINK, "#009e73", "#d55e00", "#56b4e9", "#000000"), "DvPX<>*"
_CROSSINGS = ("words", "words_with_setup")  # Without set-up, and with it.
_LABEL_LETTERS = 48
_MOST_VERDICTS = 4  # More lines would cover the curves, and the table has them all.
RACE_SCHEMA: Schema = {
    "engine": str, "puzzles": int, "words": int, "runs": int, "sampled": int, "matches": int,
    "setup_seconds": float, "seconds": float, "min_seconds": float, "max_seconds": float,
    "speedup": float, "break_even": int,
}  # fmt: skip


def race_rows(report: Report) -> Table:
    engines = (
        {**engine, "engine": name, "sampled": int(engine["sampled"])}
        for name, engine in report["engines"].items()
    )
    return Table.of_rows(RACE_SCHEMA, [[each[key] for key in RACE_SCHEMA] for each in engines])


def race_text(report: Report) -> str:
    engines = report["engines"]
    rows = [("engine", "puzzles", "set-up", "median", "a puzzle", "speed-up", "break-even")]
    for name, engine in engines.items():
        never = "-" if name == "naive" else "never"
        rows.append((
            name,
            "*" * engine["sampled"] + f"{engine['puzzles']:,}",
            duration(engine["setup_seconds"]) if engine["setup_seconds"] else "-",
            duration(engine["seconds"]),
            duration(engine["seconds"] / engine["puzzles"]),
            factor(engine["speedup"]),
            f"{engine['break_even']:,}" if engine["break_even"] else never,
        ))  # fmt: skip
    # A walk knows this report by its first words.
    heading = (
        f"{counted(report['puzzles'], 'puzzle')}, {counted(report['words'], 'word')}, "
        f"{counted(report['threads'], 'thread')}, {report['repeats']} runs of each engine.\n"
    )
    heading += (
        "Their answers are equal." if len(engines) > 1 else "Its answers equal pyahocorasick's."
    )
    parts = [heading, _table(rows), *map(_paragraph, _notes(report))]
    if "scaling" in report:
        parts += _scaling_text(report)
    return "\n\n".join(parts) + "\n"


def _notes(report: Report) -> list[str]:
    notes = [
        "Set-up is loading and building, which is done once. The speed-up leaves it out. "
        "Break-even is the number of puzzles from which an engine beats naive, set-up included."
    ]
    if {"pyahocorasick", "numba"} <= report["engines"].keys():
        library, ours = (report["engines"][name]["speedup"] for name in ("pyahocorasick", "numba"))
        notes.append(
            f"Of numba's {factor(ours)}, the algorithm gives {factor(library)} (pyahocorasick over "
            f"naive) and the compiled scan {factor(ours / library)} (numba over pyahocorasick)."
        )
    if any(engine["sampled"] for engine in report["engines"].values()):
        notes.append("* To save time the puzzles were sampled, so compare the times for a puzzle.")
    if side := report["cropped_to"]:
        notes.append(f"Large grids were cropped to {side}x{side} for all engines, to spare naive.")
    for name, engine in report["engines"].items():
        if engine["words"] < report["words"]:
            notes.append(
                f"{visible(name)} was given only {counted(engine['words'], 'word')}. "
                "Its times are estimates for the whole list."
            )
        if name != "naive" and _is_tied(engine, report["engines"]["naive"]):
            notes.append(f"The runs of {visible(name)} overlap those of naive, so it is a tie.")
        if engine["runs"] < report["repeats"]:
            notes.append(f"{visible(name)} had time for {counted(engine['runs'], 'run')}.")
    if left_out := report["left_out"]:
        notes.append(f"These failed and were left out: {visible(', '.join(left_out))}.")
    return notes


def _is_tied(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    quickest, slowest = (
        [each[end] / each["puzzles"] for each in (one, other)]
        for end in ("min_seconds", "max_seconds")
    )
    return bool(max(quickest) < min(slowest))


def _scaling_text(report: Report) -> list[str]:
    points = report["scaling"]
    sizes, grids = (sorted({point[key] for point in points}) for key in ("words", "cells"))
    times = [("words", *(f"{size:,}" for size in sizes))]
    for cells in grids:
        times.append((_square(cells), *[""] * len(sizes)))
        for name in report["engines"]:
            row = [p for p in points if (p["cells"], p["engine"]) == (cells, name)]
            seconds = ("~" * point["sampled"] + duration(point["seconds"]) for point in row)
            times.append((f"  {name}", *seconds))
    about = (
        "The time for a grid, with set-up left out. As in the race, an engine gets many grids in a "
        "call. These grids are random letters, so a puzzle of the same size in the race takes "
        "longer if words were hidden in it, if it has a list of its own, or if few puzzles share "
        "the cost of a call. A smaller one takes less."
    )
    if any(point["sampled"] for point in points):
        about += " A time marked ~ is estimated from a shorter list or a smaller grid."
    parts = [_paragraph(about), _table(times)]
    if not report["crossings"]:
        return parts

    rows: list[Sequence[str]] = [("engine", "grid", "set-up left out", "set-up and one grid")]
    rows += [
        (c["engine"], _square(c["cells"]), *(_verdict(c, key, sizes[0]) for key in _CROSSINGS))
        for c in report["crossings"]
    ]
    tried = f"{sizes[0]:,} to " * (len(sizes) > 1) + counted(sizes[-1], "word")
    about = (
        "Where the curves cross: from how many words each engine stays faster than naive, and in "
        "brackets the range that the spread of the runs allows. Only lists of "
        f"{tried} were tried, and 'never' means on none of those. "
        "The last column is for a job of a single grid. "
        "The more grids share the set-up, the more the column before it applies."
    )
    return [*parts, _paragraph(about), _table(rows)]


def _verdict(crossing: Mapping[str, Any], key: str, fewest: int) -> str:
    middle, low, high = (
        "never" if words is None else f"<={words:,}" if words == fewest else f"{_rounded(words):,}"
        for words in (crossing[key], *crossing[f"{key}_range"])
    )
    return middle if low == high else f"{middle} ({low} to {high})"


def _table(rows: Sequence[Sequence[str]]) -> str:
    """A name that would make it too wide gets lines of its own, so none is cut short."""
    rows = [(visible(name), *rest) for name, *rest in rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    first = min(first, _COLUMNS - sum(widths) - 2 * len(widths))
    lines = []
    for name, *rest in rows:
        if len(name) > first:
            lines.append(_paragraph(name))
            name = ""
        lines.append("  ".join([name.ljust(first), *map(str.rjust, rest, widths)]).rstrip())
    return "\n".join(lines)


def _paragraph(text: str) -> str:
    return textwrap.fill(text, _COLUMNS, break_on_hyphens=False)


def _square(cells: int) -> str:
    return f"{isqrt(cells)}x{isqrt(cells)}"


def _rounded(words: int) -> int:
    """Two figures are all that the measurement is good for."""
    return round(words, 2 - len(str(words)))


def draw_race(report: Report, file: IO[bytes], kind: str) -> None:
    if "scaling" in report:
        with chart(file, kind, 11, 7.4 + 0.06 * len(report["engines"])) as figure:
            _draw_curves(report, figure)
    else:
        with chart(file, kind, 10, 1.4 + 0.7 * len(report["engines"])) as figure:
            _draw_times(report, figure)


def _draw_times(report: Report, figure: Any) -> None:
    """Dots, not bars: on a logarithmic axis the length of a bar would mean nothing."""
    solving, setup = figure.subplots(1, 2, sharey=True, width_ratios=[2, 1])
    engines = report["engines"]
    for place, (name, engine) in enumerate(engines.items()):
        low, median, high = (
            engine[key] / engine["puzzles"] for key in ("min_seconds", "seconds", "max_seconds")
        )
        colour, marker = _look(report, name)
        errors = [[median - low], [high - median]]
        solving.errorbar(median, place, xerr=errors, fmt=marker, color=colour, capsize=4)
        label = f"{duration(median)}, {factor(engine['speedup'])}"
        label += " (sampled)" * engine["sampled"]
        solving.annotate(label, (median, place), (0, 9), textcoords="offset points", ha="center")
        label = duration(engine["setup_seconds"]) if engine["setup_seconds"] else "none"
        if engine["break_even"]:
            label += f"\npays from {counted(engine['break_even'], 'puzzle')}"
        bars = setup.barh(place, engine["setup_seconds"], 0.4, color=colour)
        setup.bar_label(bars, [label], padding=4)
    solving.set_xscale("log")
    solving.margins(x=0.3)
    _label_times(solving.xaxis, *solving.get_xlim())
    solving.set_yticks(range(len(engines)), [shortened(name, _LABEL_LETTERS) for name in engines])
    solving.set_ylim(len(engines) - 0.5, -0.7)
    solving.set_xlabel("Time for a puzzle: median and range, log scale. Left is faster.")
    solving.grid(axis="x")
    setup.set_xlabel("Set-up time, spent once")
    setup.set_xticks([])
    setup.margins(x=1.6)
    figure.suptitle(
        f"{counted(report['puzzles'], 'puzzle')}, {counted(report['words'], 'word')}: "
        "speed-up over naive find()"
    )


def _draw_curves(report: Report, figure: Any) -> None:
    """A column for each grid size, and a row each without set-up and with it."""
    points = report["scaling"]
    sizes, grids = (sorted({point[key] for point in points}) for key in ("words", "cells"))
    rows = figure.subplots(2, len(grids), sharex=True, sharey="row")
    for row, with_setup in zip(rows, (False, True), strict=True):
        for axes, cells in zip(row, grids, strict=True):
            _draw_grid_curves(axes, report, cells, with_setup)
            axes.set_title(
                f"{_square(cells)} grid, set-up {'included' if with_setup else 'left out'}"
            )
        _label_times(row[0].yaxis, *row[0].get_ylim())
        row[0].set_ylabel(f"Time {'to set up and ' if with_setup else 'to '}solve one grid (log)")
    for axes in rows[1]:
        axes.set_xlabel("Words in the list (log)")
        axes.set_xticks(
            sizes if sizes[-1] < 1500 else [10**n for n in range(1, len(str(sizes[-1])))]
        )
        axes.xaxis.set_major_formatter(lambda words, _: _brief(words))
    first = rows[0][0]
    first.plot([], [], "o", color=GREY, mfc="white", label="hollow: estimated")
    first.plot([], [], "o", color=GREY, mfc="none", ms=13, label="overtakes naive")
    first.fill_between([], [], color=GREY, alpha=0.15, label="range of that crossing")
    figure.legend(*first.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle("When does an automaton beat find()? Lower is faster.")


def _draw_grid_curves(axes: Any, report: Report, cells: int, with_setup: bool) -> None:
    key = _CROSSINGS[with_setup]
    crossings = {each["engine"]: each for each in report["crossings"] if each["cells"] == cells}
    verdicts = []
    for name in report["engines"]:
        curve = [p for p in report["scaling"] if (p["engine"], p["cells"]) == (name, cells)]
        words, sampled = (np.array([p[key] for p in curve]) for key in ("words", "sampled"))
        seconds = np.array(
            [p["alone_seconds"] + p["setup_seconds"] if with_setup else p["seconds"] for p in curve]
        )
        colour, marker = _look(report, name)
        # The space keeps a name that starts with _ in the legend.
        axes.loglog(
            words, seconds, marker=marker, color=colour, label=" " + shortened(name, _LABEL_LETTERS)
        )
        axes.loglog(words[sampled], seconds[sampled], marker, color=colour, mfc="white")
        if name not in crossings:
            continue
        crossing, (low, high) = crossings[name][key], crossings[name][f"{key}_range"]
        if low:
            axes.axvspan(low, high or words[-1], ymax=0.76, color=colour, alpha=0.15, linewidth=0)
        if crossing and crossing > words[0]:
            height = np.exp(np.interp(np.log(crossing), np.log(words), np.log(seconds)))
            axes.plot(crossing, height, "o", color=colour, mfc="none", ms=13, mew=1.5)
            axes.axvline(crossing, ymax=0.76, color=colour, linestyle=":", linewidth=1)
        verdicts.append(f"{shortened(name, 14)}: {_verdict(crossings[name], key, words[0])}")
    verdicts = ["Words from which it beats naive", *verdicts] * (
        0 < len(verdicts) <= _MOST_VERDICTS
    )
    axes.text(0.03, 0.98, "\n".join(verdicts), transform=axes.transAxes, va="top", size=8.5)
    axes.margins(y=0.2)
    axes.minorticks_off()
    axes.grid()


def _look(report: Report, name: str) -> tuple[str, str]:
    if name in _LOOKS:
        return _LOOKS[name]
    place = [other for other in report["engines"] if other not in _LOOKS].index(name)
    return _OWN_COLOURS[place % len(_OWN_COLOURS)], _OWN_MARKERS[place % len(_OWN_MARKERS)]


def _label_times(axis: Any, low: float, high: float) -> None:
    """Powers of ten, and steps between them on an axis that spans few."""
    axis.get_major_locator().set_params(subs=(1, 2, 5) if high < 100 * low else (1,))
    axis.set_major_formatter(lambda seconds, _: duration(seconds))
    axis.set_minor_formatter("")


def _brief(words: float) -> str:
    if words < 10_000:
        return f"{words:,.0f}"
    return f"{words / 1e3:.0f}k" if words < 1e6 else f"{words / 1e6:.0f}M"
