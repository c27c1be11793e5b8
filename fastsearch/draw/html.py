"""The `html` format: one page that needs no script, font or network.

Each list item holds its own rings, in a picture laid over the grid. So pointing at either the
word or a ring is a hover on one element, and plain CSS can highlight both.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from math import atan2, degrees, hypot

from ..model.arrays import Bools
from ..model.errors import counted
from ..model.faults import Proof
from ..model.matches import Match
from ..model.puzzles import Puzzle
from .escapes import visible
from .text import Style, fault_text

SHOWN_MATCHES = 2000
_SHOWN_SIDE = 150
_SHOWN_MISSING = 200
_CELL = 10
_COLOURS = 8

_STYLE = """<style>
.fs{font:15px/1.4 system-ui,sans-serif;color:#1c2128;background:#fff;padding:1rem 1.5rem}
.fs h2{font-size:1.2em;margin:0;overflow-wrap:anywhere}
.fs p{margin:.3em 0 .8em;color:#57606a;overflow-wrap:anywhere}
.fs .sheet{position:relative;display:flex;flex-wrap:wrap;align-items:flex-start;gap:1rem 2rem}
.fs svg{width:min(100%,var(--side));height:auto;flex:none;direction:ltr}
.fs text{font:600 6px system-ui,sans-serif;text-anchor:middle;dominant-baseline:central;
  fill:#8c959f}
.fs text.on{fill:#1c2128}
.fs text.n{font-size:3px;font-weight:400}
.fs ul{flex:1 1 15em;display:grid;grid-template-columns:repeat(auto-fill,minmax(13em,1fr));
  gap:.15em 1em;list-style:none;margin:0;padding:0}
.fs ul.faults{grid-template-columns:1fr;gap:.4em}
.fs li{padding:.05em .5em;border-left:4px solid var(--c,#d0d7de);overflow-wrap:anywhere}
.fs small{color:#57606a;font-size:.85em}
.fs li svg{position:absolute;top:0;left:0;pointer-events:none}
.fs li rect{fill:var(--c);fill-opacity:.1;stroke:var(--c);stroke-width:.5;pointer-events:all}
.fs li rect.cell{fill-opacity:.3;stroke-width:1}
.fs li:hover{background:#fff3bf}
.fs ul:has(li:hover) rect{opacity:.25}
.fs ul:has(li:hover) li:hover rect{opacity:1;fill-opacity:.3;stroke-width:1}
.fs .c0{--c:#0969da}.fs .c1{--c:#cf222e}.fs .c2{--c:#1a7f37}.fs .c3{--c:#8250df}
.fs .c4{--c:#bc4c00}.fs .c5{--c:#1b7c83}.fs .c6{--c:#bf3989}.fs .c7{--c:#9a6700}
@media print{
  .fs{padding:0;font-size:10pt}
  .fs+section.fs{break-before:page}
  .fs svg{width:min(100%,var(--printed))}
  .fs ul{flex-basis:100%}
}
</style>
"""
_PAGE_START = f"""<!doctype html>
<meta name="generator" content="fastsearch">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>Word searches</title>
{_STYLE}"""


def page(sections: Iterable[str], total: Callable[[], str]) -> Iterator[str]:
    """A whole page. `total` is asked for the footer after the last section."""
    start = _PAGE_START
    for section in sections:
        yield start + section
        start = ""
    yield f'{start}<footer class="fs"><p>{_text(total().strip())}</p></footer>\n'


def fragment(section: str) -> str:
    """A section that can stand inside another page, such as a notebook."""
    return _STYLE + section


def summary(matches: int, found: int, missing: Sequence[str]) -> str:
    text = f"Found {found:,} of {counted(found + len(missing), 'word')}."
    if matches > SHOWN_MATCHES:
        text += f" The first {SHOWN_MATCHES:,} of {matches:,} matches are ringed."
    return text + f" Missing: {', '.join(missing)}." if 0 < len(missing) <= _SHOWN_MISSING else text


def answer_section(
    puzzle: Puzzle, shown: list[Match], covered: Bools, summary: str, origin: int
) -> str:
    style = Style(origin)
    by_word: dict[str, list[Match]] = {}
    for match in shown:
        by_word.setdefault(match.word, []).append(match)
    items = []
    for number, word in enumerate(sorted(by_word, key=str.casefold)):
        matches = by_word[word]
        places = [
            f"{style.place(match.row, match.col)}\xa0{match.direction}" for match in matches[:3]
        ]
        where = ", ".join(places) + f" and {len(matches) - 3:,} more" * (len(matches) > 3)
        items.append(_item(puzzle, number, word, where, "".join(map(_ring, matches))))
    letters = _letters(puzzle, covered[:_SHOWN_SIDE, :_SHOWN_SIDE].tolist(), origin)
    return _section(puzzle, summary, letters, "words", items)


def proof_section(proof: Proof, origin: int) -> str:
    assert proof.puzzle is not None
    items = []
    for number, fault in enumerate(proof.faults[:SHOWN_MATCHES]):
        marks = _ring(fault.place) if fault.place else ""
        if fault.misprint:
            y, x = (_CELL * at - _CELL // 2 for at in fault.misprint)
            marks += f'<rect class="cell" x="{x}" y="{y}" width="{_CELL}" height="{_CELL}"/>'
        label = f"{fault.kind}: {fault.word}"
        items.append(_item(proof.puzzle, number, label, fault_text(fault, Style(origin)), marks))
    summary = counted(len(proof.faults), "fault") + "."
    if len(proof.faults) > SHOWN_MATCHES:
        summary += f" The first {SHOWN_MATCHES:,} are shown."
    return _section(proof.puzzle, summary, _letters(proof.puzzle, None, origin), "faults", items)


def _section(puzzle: Puzzle, summary: str, letters: str, kind: str, items: Iterable[str]) -> str:
    rows, cols = _shown(puzzle)
    if (rows, cols) != puzzle.grid.shape:
        summary += " Only the top left of this grid of {}x{} is drawn.".format(*puzzle.grid.shape)
    side = (cols + 1) * (32 if cols < 40 else 20)
    printed = (cols + 1) * min(11, 170 / (rows + 1))  # Leaves the list room on the same page.
    return (
        f'<section class="fs" style="--side:{side}px;--printed:{printed:.0f}mm">'
        f"<h2>{_text(puzzle.title or puzzle.name)}</h2><p>{_text(summary)}</p>\n"
        f'<div class="sheet">{_picture(puzzle, letters)}\n'
        f'<ul class="{kind}">\n{"".join(items)}</ul></div></section>\n'
    )


def _letters(puzzle: Puzzle, covered: list[list[bool]] | None, origin: int) -> str:
    rows, cols = _shown(puzzle)
    parts = [f'<text class="n" x="{_CELL * c}" y="-8">{c + origin}</text>' for c in range(cols)]
    for r, row in enumerate(puzzle.grid[:rows, :cols].tolist()):
        parts.append(f'\n<text class="n" x="-9" y="{_CELL * r}">{r + origin}</text>')
        for c, letter in enumerate(row):
            if letter:
                on = ' class="on"' if covered is None or covered[r][c] else ""
                parts.append(f'<text{on} x="{_CELL * c}" y="{_CELL * r}">{_text(letter)}</text>')
    return "".join(parts)


def _item(puzzle: Puzzle, number: int, label: str, detail: str, marks: str) -> str:
    text = f"<bdi>{_text(label)}</bdi> <small>{_text(detail)}</small>"
    if not marks:
        return f"<li>{text}</li>\n"
    return f'<li class="c{number % _COLOURS}">{text}{_picture(puzzle, marks)}</li>\n'


def _picture(puzzle: Puzzle, content: str) -> str:
    rows, cols = _shown(puzzle)
    return f'<svg viewBox="-13 -12 {_CELL * cols + 9} {_CELL * rows + 8}">{content}</svg>'


def _ring(match: Match) -> str:
    down, across = match.end_row - match.row, match.end_col - match.col
    angle = degrees(atan2(down, across))
    place = f"translate({_CELL * match.col} {_CELL * match.row}) rotate({angle:.0f})"
    length = _CELL * hypot(down, across) + 8
    return f'<rect x="-4" y="-4" width="{length:.1f}" height="8" rx="4" transform="{place}"/>'


def _shown(puzzle: Puzzle) -> tuple[int, int]:
    return min(puzzle.grid.shape[0], _SHOWN_SIDE), min(puzzle.grid.shape[1], _SHOWN_SIDE)


def _text(text: str) -> str:
    return escape(visible(text))
