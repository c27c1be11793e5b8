"""Print the medians of a benchmark run, and draw the chart of docs/performance.md.

python dev.py bench --benchmark-json results.json
.venv/bin/python benchmarks/report.py results.json docs/performance.png
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

from fastsearch.draw.chart import duration

OURS, THEIRS = "#0969da", "#8c959f"


def draw_scans(axes, results):
    scans = {
        each["param"]: each["stats"]["median"] / each["extra_info"]["puzzles"]
        for each in results
        if each["group"].startswith("scan") and "naive" not in each["param"]
    }
    names = sorted(scans, key=scans.get, reverse=True)
    colours = [OURS if name.startswith("fastsearch") else THEIRS for name in names]
    bars = axes.barh(names, [scans[name] for name in names], 0.6, color=colours)
    axes.bar_label(bars, [duration(scans[name]) for name in names], padding=3)
    axes.set_title("Scanning a 15x15 grid in memory, one thread")


def draw_runs(axes, results):
    for program, colour, shift in ("fastsearch", OURS, -0.2), ("plain script", THEIRS, 0.2):
        runs = [
            e
            for e in results
            if e["name"].startswith("test_run[") and e["params"]["program"] == program
        ]
        seconds = [each["stats"]["median"] for each in runs]
        bars = axes.barh(
            [n + shift for n in range(len(runs))], seconds, 0.4, color=colour, label=program
        )
        axes.bar_label(bars, list(map(duration, seconds)), padding=3)
        axes.set_yticks(range(len(runs)), [each["group"] for each in runs])
    axes.invert_yaxis()
    axes.legend(frameon=False, loc="upper right")
    axes.set_title("Files to TSV, whole process, all cores")


def main(source, picture):
    results = json.loads(Path(source).read_text())["benchmarks"]
    for each in results:
        peak = each["extra_info"].get("peak_megabytes")
        print(
            each["group"],
            each["name"],
            duration(each["stats"]["median"]),
            f"{peak} MB" * bool(peak),
            sep=" | ",
        )
    figure = Figure((11, 3.6), dpi=110, layout="constrained")
    for axes, draw in zip(figure.subplots(1, 2), (draw_scans, draw_runs), strict=True):
        draw(axes, results)
        axes.set_xticks([])
        axes.margins(x=0.15)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
