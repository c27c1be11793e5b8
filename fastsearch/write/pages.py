"""The `html` format of each command."""

from collections.abc import Iterable, Iterator
from itertools import chain

from ..draw import html
from ..draw.svg import SHOWN_SIDE
from ..draw.text import totals_text
from ..model.errors import InputError, counted
from ..model.faults import Proof
from ..model.log import Log
from ..model.puzzles import Puzzle
from ..search.findings import Findings
from ..search.solution import solution_html
from .sink import TextSink


class PuzzlePages(TextSink[list[Puzzle], list[str]]):
    def __init__(self, with_words: bool) -> None:
        self._with_words = with_words

    def encode(self, item: list[Puzzle]) -> list[str]:
        return [html.puzzle_section(puzzle, self._with_words) for puzzle in item]

    def texts(self, blocks: Iterable[list[str]], total: Log) -> Iterator[str]:
        sections = html.numbered(chain.from_iterable(blocks))
        return html.page(sections, lambda: counted(total.puzzles, "puzzle") + " (fastsearch)")


def vet_for_print(puzzle: Puzzle, log: Log) -> None:
    if max(puzzle.grid.shape) > SHOWN_SIDE:
        text = f"only the top left {SHOWN_SIDE}x{SHOWN_SIDE} cells of this grid are on its page"
        log.note("cropped", text, puzzle.name)


class AnswerPages(TextSink[Findings | InputError, list[str]]):
    def __init__(self, origin: int) -> None:
        self._origin = origin

    def encode(self, item: Findings | InputError) -> list[str]:
        solutions = () if isinstance(item, InputError) else item.solutions()
        return [solution_html(solution, self._origin, html.UNTITLED) for solution in solutions]

    def texts(self, blocks: Iterable[list[str]], total: Log) -> Iterator[str]:
        return html.page(html.numbered(chain.from_iterable(blocks)), lambda: totals_text(total))


class FaultPages(TextSink[list[Proof], str]):
    def __init__(self, origin: int) -> None:
        self._origin = origin

    def encode(self, item: list[Proof]) -> str:
        return "".join(html.proof_section(proof, self._origin) for proof in item)

    def texts(self, blocks: Iterable[str], total: Log) -> Iterator[str]:
        return html.page(blocks, lambda: totals_text(total, self._origin))
