"""The `html` format: one page that needs no script, font or network.

Each list item holds its own rings, in a picture laid over the grid. So pointing at either the
word or a ring is a hover on one element, and plain CSS can highlight both.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from ..model.arrays import Bools
from ..model.errors import counted
from ..model.faults import Proof
from ..model.matches import Match
from ..model.puzzles import Puzzle
from . import paper, svg
from .escapes import visible
from .text import Style, fault_text

SHOWN_MATCHES = 2000
_SHOWN_MISSING = 1000
_COLOURS = 8
# The heading of a sheet whose number is known only when all are in order.
UNTITLED, _UNTITLED_TAG = "Puzzle N", "<h2/>"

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
.fs ul.bank li{border:0}
.fs .words .missing small{color:#cf222e;font-weight:600}
.fs li svg{position:absolute;top:0;left:0;pointer-events:none}
.fs li svg *{fill:var(--c);fill-opacity:.1;stroke:var(--c);stroke-width:.5;pointer-events:all}
.fs li svg polyline{fill:none;stroke-width:1.2;stroke-opacity:.55;stroke-linejoin:round;
  stroke-linecap:round;pointer-events:stroke}
.fs li rect.cell{fill-opacity:.3;stroke-width:1}
.fs li:hover{background:#fff3bf}
.fs ul:has(li:hover) svg *{opacity:.25}
.fs ul:has(li:hover) li:hover svg *{opacity:1;fill-opacity:.3;stroke-width:1}
.fs .c0{--c:#0969da}.fs .c1{--c:#cf222e}.fs .c2{--c:#1a7f37}.fs .c3{--c:#8250df}
.fs .c4{--c:#bc4c00}.fs .c5{--c:#1b7c83}.fs .c6{--c:#bf3989}.fs .c7{--c:#9a6700}
@media print{
  .fs{padding:0;color:#000;text-align:center;font-variant-ligatures:none}
  .fs+section.fs{break-before:page}
  .fs h2{font-size:var(--heading)}
  .fs p{font-size:9pt;margin:0;color:#000}
  .fs .sheet{display:block}
  .fs svg{display:block;width:var(--printed);margin:0 auto}
  .fs li svg{right:0}
  .fs text{fill:#000;font-weight:400}
  .fs text.on{fill:#000;font-weight:600}
  .fs ul,.fs ul.faults{font-size:var(--list);grid-template-columns:repeat(var(--columns),auto);
    justify-content:center;gap:0 2em;margin-top:3mm;text-align:left}
  .fs li{padding:0 0 0 .3em;border-width:.2em;break-inside:avoid}
  .fs ul.bank li{padding:0}
  .fs small{color:#000}
  .fs .brief .missing{text-decoration:line-through}
  footer.fs,.fs .more,.fs .brief small{display:none}
}
</style>
"""
_PAGE_START = f"""<!doctype html>
<meta name="generator" content="fastsearch">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>Word searches</title>
<style>@page{{margin:14mm}}@media print{{body{{margin:0}}}}</style>
{_STYLE}"""


class _Item(NamedTuple):
    """One entry of the list beside a grid."""

    label: str
    detail: str = ""
    more: str = ""  # detail that is not printed
    marks: str = ""


_WRAPS = "Words may go on at the opposite edge."


def page(sections: Iterable[str], total: Callable[[], str]) -> Iterator[str]:
    """A whole page. `total` is asked for the footer after the last section. It is not printed."""
    start = _PAGE_START
    for section in sections:
        yield start + section
        start = ""
    yield f'{start}<footer class="fs"><p>{_text(total().strip())}</p></footer>\n'


def fragment(section: str) -> str:
    """A section that can stand inside another page, such as a notebook."""
    return _STYLE + section


def puzzle_section(puzzle: Puzzle, with_words: bool) -> str:
    """The puzzle unsolved."""
    grid = svg.picture(puzzle.grid, svg.letters(puzzle.grid), numbered=False)
    items = list(map(_Item, puzzle.words if with_words else ()))
    return _section(puzzle, UNTITLED, _WRAPS * puzzle._wraps, grid, "bank", items)


def numbered(sections: Iterable[str]) -> Iterator[str]:
    """With `Puzzle N` for each heading that is UNTITLED. No text of a user can hold that tag."""
    for number, section in enumerate(sections, 1):
        yield section.replace(_UNTITLED_TAG, f"<h2>Puzzle {number}</h2>", 1)


def answer_section(
    puzzle: Puzzle,
    shown: list[Match],
    covered: Bools,
    counts: tuple[int, int],
    missing: Sequence[str],
    origin: int,
    heading: str,
) -> str:
    """`counts` are those of all the matches and of the words found."""
    by_word: dict[str, list[Match]] = {}
    for match in shown:
        by_word.setdefault(match.word, []).append(match)
    items = [_Item(word, "missing") for word in missing] if len(missing) <= _SHOWN_MISSING else []
    for word in sorted(by_word, key=str.casefold):
        matches = by_word[word]
        first, *others = (Style(origin).start(match) for match in matches[:3])
        more = "".join(f", {place}" for place in others)
        more += f" and {len(matches) - 3:,} more" * (len(matches) > 3)
        items.append(_Item(word, first, more, "".join(map(svg.rings, matches))))
    total, found = counts
    remark = f"Found {found:,} of {counted(found + len(missing), 'word')}."
    if total > SHOWN_MATCHES:
        remark += f" The first {SHOWN_MATCHES:,} of {total:,} matches are ringed."
    grid = _numbered(puzzle, origin, covered[: svg.SHOWN_SIDE, : svg.SHOWN_SIDE].tolist())
    return _section(puzzle, heading, _named(puzzle, heading, remark), grid, "words", items)


def proof_section(proof: Proof, origin: int) -> str:
    if proof.puzzle is None:
        remark = _text(f"unchecked: {proof.faults[0].detail}")
        return f'<section class="fs"><h2>{_text(proof.name)}</h2><p>{remark}</p></section>\n'
    items = []
    for fault in proof.faults[:SHOWN_MATCHES]:
        marks = svg.rings(fault.place) if fault.place else ""
        marks += svg.square(*fault.misprint) if fault.misprint else ""
        label = f"{fault.kind}: {fault.word}"
        items.append(_Item(label, fault_text(fault, Style(origin)), marks=marks))
    remark = _named(proof.puzzle, proof.name, counted(len(proof.faults), "fault") + ".")
    if len(proof.faults) > SHOWN_MATCHES:
        remark += f" The first {SHOWN_MATCHES:,} are shown."
    grid = _numbered(proof.puzzle, origin)
    return _section(proof.puzzle, proof.name, remark, grid, "faults", items)


def _named(puzzle: Puzzle, heading: str, remark: str) -> str:
    """Where the heading does not say which puzzle this is, the remark does."""
    is_unnamed = puzzle.name and (puzzle.title or heading) != puzzle.name
    return f"{puzzle.name}: {remark}" if is_unnamed else remark


def _numbered(puzzle: Puzzle, origin: int, covered: list[list[bool]] | None = None) -> str:
    grid = puzzle.grid
    return svg.picture(grid, svg.numbers(grid, origin) + svg.letters(grid, covered))


def _section(
    puzzle: Puzzle, heading: str, remark: str, grid: str, kind: str, items: list[_Item]
) -> str:
    """`heading` is for lack of a title."""
    is_untitled = heading == UNTITLED and not puzzle.title
    heading, shape = puzzle.title or heading, svg.shown_shape(puzzle.grid)
    if shape != puzzle.grid.shape:
        remark += " Only the top left of this grid of {}x{} is drawn.".format(*puzzle.grid.shape)

    def fit(entries: Iterable[str]) -> paper.Fit:
        return paper.fit(visible(heading), visible(remark), shape, list(map(visible, entries)))

    sizes, look = fit(f"{item.label} {item.detail}".strip() for item in items), kind
    if kind == "words" and sizes.is_cramped:  # The rings show the places well enough.
        sizes = fit(item.label for item in items)
        look += " brief"
    side = (shape[1] + 1) * (32 if shape[1] < 40 else 20)
    entries = "".join(_entry(puzzle, number, item) for number, item in enumerate(items))
    top = _UNTITLED_TAG if is_untitled else f"<h2>{_text(heading)}</h2>"
    return (
        f'<section class="fs" style="--side:{side}px;{sizes.as_css()}">'
        f"{top}<p>{_text(remark)}</p>\n"
        f'<div class="sheet">{grid}\n<ul class="{look}">\n{entries}</ul></div></section>\n'
    )


def _entry(puzzle: Puzzle, number: int, item: _Item) -> str:
    text = f"<bdi>{_text(item.label)}</bdi>"
    if not item.detail:
        return f"<li>{text}</li>\n"
    more = f'<span class="more">{_text(item.more)}</span>' if item.more else ""
    text += f" <small>{_text(item.detail)}{more}</small>"
    if not item.marks:
        return f'<li class="missing">{text}</li>\n'
    return f'<li class="c{number % _COLOURS}">{text}{svg.picture(puzzle.grid, item.marks)}</li>\n'


def _text(text: str) -> str:
    return escape(visible(text))
