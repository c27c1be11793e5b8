"""What all charts share: a figure in one style, and the way that numbers and names are written."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from ..model.errors import require
from .escapes import visible

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, PINK, GREY = "#0072b2", "#e69f00", "#cc79a7", "#444444"
# For letters that matplotlib's own font lacks, those of these that are installed.
_FONTS = (
    "Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Arial Unicode MS",
    "Microsoft YaHei", "Malgun Gothic", "Nirmala UI",
)  # fmt: skip
_STYLE = {
    "text.parse_math": False,  # A $ in a word is only a $.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": "medium",
    "grid.color": "#e5e5e5",
}


@contextmanager
def chart(file: IO[bytes], kind: str, width: float, height: float) -> Iterator[Any]:
    """A figure of this size in inches, which is saved when the block ends."""
    fonts = require("matplotlib.font_manager", "plot").fontManager.get_font_names()
    family = {"font.family": ["DejaVu Sans", *(name for name in _FONTS if name in fonts)]}
    style = require("matplotlib.style", "plot").context(["default", _STYLE, family])
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        new_figure = require("matplotlib.figure", "plot").Figure
        yield (figure := new_figure((width, height), dpi=130, layout="constrained"))
        # By this mark, a later walk of the folder tells the chart from a puzzle.
        mark = {"Software" if kind == "png" else "Creator": "fastsearch"}
        figure.savefig(file, format=kind, metadata=mark)


def shortened(text: str, most: int) -> str:
    """Fit for a label. The end is kept as well as the start, since that tells paths apart."""
    text, start = visible(text), most // 3
    return text if len(text) <= most else f"{text[:start]}…{text[start + 1 - most :]}"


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
    if ratio < 0.01:
        return f"1/{1 / ratio:,.0f}x"
    return f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"
