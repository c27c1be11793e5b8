"""The chart of a race between engines."""

from collections.abc import Mapping
from typing import IO, Any

from ..model.errors import require


def duration(seconds: float) -> str:
    """Three figures and a unit."""
    unit, scale = (
        ("s", 1) if seconds >= 0.9995 else ("ms", 1e3) if seconds >= 9.995e-4 else ("µs", 1e6)
    )
    return (
        f"{seconds * scale:,.0f} {unit}"
        if seconds * scale >= 100
        else f"{seconds * scale:.3g} {unit}"
    )


def factor(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"


def draw_race(race: Mapping[str, Any], file: IO[bytes], kind: str) -> None:
    """Dots, not bars: on a logarithmic axis the length of a bar would mean nothing."""
    figure = require("matplotlib.figure", "plot").Figure((9, 3.2), dpi=130, layout="constrained")
    solving, setup = figure.subplots(1, 2, sharey=True, width_ratios=[3, 1])
    engines = race["engines"]
    for place, (name, engine) in enumerate(engines.items()):
        low, median, high = (
            engine[key] / engine["puzzles"] for key in ("min_seconds", "seconds", "max_seconds")
        )
        colour = "#0969da" if name == "numba" else "#6e7781"
        solving.errorbar(
            median, place, xerr=[[median - low], [high - median]], fmt="o", color=colour, capsize=4
        )
        label = f"{duration(median)}, {factor(engine['speedup'])}"
        label += f" (a sample of {engine['puzzles']:,})" * engine["sampled"]
        solving.annotate(label, (median, place), (0, 9), textcoords="offset points", ha="center")
        bars = setup.barh(place, engine["setup_seconds"], 0.4, color=colour)
        setup.bar_label(bars, [duration(engine["setup_seconds"])], padding=3)
    solving.set_xscale("log")
    solving.margins(x=0.3)
    solving.xaxis.set_major_formatter(lambda seconds, _: duration(seconds))
    solving.tick_params(axis="x", which="minor", labelbottom=False)
    solving.set_yticks(range(len(engines)), list(engines))
    solving.set_ylim(len(engines) - 0.5, -0.7)
    solving.set_xlabel("Time for a puzzle: median and range, log scale. Left is faster.")
    solving.grid(axis="x", color="#eaeef2")
    setup.set_xlabel("Set-up, once")
    setup.set_xticks([])
    setup.margins(x=0.5)
    for axes in solving, setup:
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(
        f"{race['puzzles']:,} puzzles, {race['words']:,} words: speed-up over naive find()"
    )
    figure.savefig(file, format=kind)
