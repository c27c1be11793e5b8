"""Joins the lines of an entry that was too long for its column."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from statistics import median

from ..entries.partings import marker_end
from ..layout.lines.wording import case_of
from .tokens import Token, alike

# Distances down or across the page, in font sizes.
_TIGHT, _LOOSE = 1.45, 2.1  # from one line of an entry to the next
_LEVEL = 0.7  # between entries of one row
_NEXT_LINE = 0.8, 5
_NEARBY = 6
_COLUMN = 20  # how far up and down a column is measured
_SPACE = 0.25
_INDENT = 0.3, 3
_GUTTER = 4  # at most, between columns, with the padding and a tick box
_CLOSER = 1.3  # how many times further apart entries are than the lines of one
_FEWEST_RUN_ON = 6  # letters. Fewer may run on in the grid by chance.
_FEWEST_APART = 4  # letters. Fewer may be anywhere in the grid by chance.
_FEWEST_ALIKE = 4  # entries, to show how a list is set
_MOST_PEERS = 100
_MOST_LINES = 4
_BROKEN = re.compile(r"[^\W\d]-$")


@dataclass(slots=True, eq=False)
class Wrapped(Token):
    """A phrase that was joined from several lines."""

    lines: Sequence[str] = ()


def unwrapped(phrases: list[Token], in_grid: Callable[[list[str]], list[str]]) -> list[Token]:
    """`in_grid` gives those of some texts that the grid holds."""
    columns = _Columns(phrases)
    chains = {a: columns.chain(a) for a in columns.under}
    texts = {
        (a, n): _text(lines[:n]) for a, lines in chains.items() for n in range(2, len(lines) + 1)
    }
    bare = {key: _unmarked(text).replace(" ", "") for key, text in texts.items()}
    run_on = set(in_grid([text for text in bare.values() if len(text) >= _FEWEST_RUN_ON]))
    run_on -= {phrase.text.replace(" ", "") for phrase in phrases}  # SUN, FLOWER and SUNFLOWER

    def are_apart(lines: list[Token]) -> bool:
        """Whether the grid holds each of these lines, but not the entry that they would make."""
        own = [_unmarked(line.text).replace(" ", "") for line in lines]
        if min(map(len, own)) < _FEWEST_APART or any(_BROKEN.search(text) for text in own):
            return False
        return set(in_grid([*own, "".join(own)])) == set(own)

    whole: dict[Token, Token] = {}
    tails = set()
    for a, lines in chains.items():
        if a in tails:
            continue
        counts = (n for n in range(2, len(lines) + 1) if bare[a, n] in run_on)
        count = max((n for n in counts if columns.are_full(lines[:n])), default=1)
        while count < len(lines) and columns.goes_on(a, lines[count - 1], lines[count]):
            count += 1
        if count > 1 and not are_apart(lines[:count]):
            words = [word for line in lines[:count] for word in line.parts or [line]]
            own = [line.text for line in lines[:count]]
            whole[a] = Wrapped(texts[a, count], a.left, a.right, a.y, a.size, words, own)
            tails.update(lines[1:count])
    return [whole.get(phrase, phrase) for phrase in phrases if phrase not in tails]


def _unmarked(text: str) -> str:
    return text[marker_end(text) :]


def _text(lines: list[Token]) -> str:
    return "".join(line.text + " " * (not line.text.endswith("-")) for line in lines).rstrip()


class _Columns:
    """Which phrase stands under which."""

    def __init__(self, phrases: list[Token]) -> None:
        self._ordered = sorted(phrases, key=attrgetter("y"))
        self._heights = [phrase.y for phrase in self._ordered]
        self.under: dict[Token, Token] = {}
        for a in self._ordered:
            for b in self._peers(a, *_NEXT_LINE):
                if b.left < a.right and a.left < b.right:
                    self.under[a] = b
                    break
        self._drops = {a: (b.y - a.y) / a.size for a, b in self.under.items()}

    def chain(self, first: Token) -> list[Token]:
        """A phrase, and those under it that are near enough to be more of it."""
        lines = [first]
        while len(lines) < _MOST_LINES and self._drops.get(lines[-1], _LOOSE) < _LOOSE:
            if marker_end(self.under[lines[-1]].text):
                break
            lines.append(self.under[lines[-1]])
        return lines

    def goes_on(self, first: Token, a: Token, b: Token) -> bool:
        """Whether the page's look shows that `b`, under `a`, is more of the entry at `first`."""
        if _BROKEN.search(a.text) and b.text[0].isalpha():
            return True
        if self._drops[a] > _TIGHT:
            return False
        if marker_end(first.text):
            is_indented = _INDENT[0] < (b.left - first.left) / a.size < _INDENT[1]
            is_heading = a.text.isupper() and b.text.istitle() and not b.text.isupper()
            could_be_more = not is_heading and not b.text.endswith(":")
            return b.text[0].isalpha() and (
                is_indented or (could_be_more and self._is_amid_marked(first))
            )
        row = self._peers(first, -_LEVEL, _LEVEL)
        around = [self._drops[c] for c in self._peers(a, -_NEARBY, _NEARBY) if c in self._drops]
        if not row or len(around) < _FEWEST_ALIKE:
            return False
        is_closer = median(around) > _CLOSER * self._drops[a] and self._is_full(a, b, [])
        return is_closer or self._pushes_row_down(row, a, b)

    def are_full(self, lines: list[Token]) -> bool:
        """Whether each line but the last fills its column. A marked entry need not."""
        row = self._peers(lines[0], -_LEVEL, _LEVEL)
        return bool(marker_end(lines[0].text)) or all(
            _BROKEN.search(a.text) or self._is_full(a, b, row) for a, b in pairwise(lines)
        )

    def _is_full(self, a: Token, b: Token, row: list[Token]) -> bool:
        """Whether `b` could not have started after `a`, by the lines of their column and `row`."""
        word = b.parts[0] if " " in b.text and b.parts else b
        needed = a.right - a.left + _SPACE * a.size + word.right - word.left
        near = self._peers(a, -_COLUMN, _COLUMN)
        column = [c for c in near if min(abs(c.left - a.left), abs(c.x - a.x)) < _LEVEL * a.size]
        # A line that reaches over the next column, as instructions do, is none of this one's.
        pitch = min((max(abs(c.left - a.left), abs(c.x - a.x)) for c in row), default=0)
        widths = [c.right - c.left for c in column if not c.text.endswith((".", ":", "!"))]
        widest = max((width for width in widths if not row or width < pitch), default=0)
        room = min((min(abs(c.left - a.left), abs(c.x - a.x)) for c in row), default=0)
        return needed > max(widest, room - _GUTTER * a.size)

    def _is_amid_marked(self, first: Token) -> bool:
        """Whether the next entry with a number or a bullet follows the lines that have none."""
        after = self.under.get(self.chain(first)[-1])
        return after is not None and bool(marker_end(after.text))

    def _pushes_row_down(self, row: list[Token], a: Token, b: Token) -> bool:
        """Whether `b` has a line of a table to itself, and would not have fitted after `a`."""
        after = self.under.get(b)
        if not after or self._peers(b, -_LEVEL, _LEVEL) or case_of(a.text) != case_of(b.text):
            return False
        room = min(abs(other.left - a.left) for other in row)
        is_too_long = a.right - a.left + b.right - b.left + a.size > room
        return is_too_long and len(self._peers(after, -_LEVEL, _LEVEL)) >= len(row)

    def _peers(self, a: Token, start: float, end: float) -> list[Token]:
        first = bisect_left(self._heights, a.y + start * a.size)
        stop = min(bisect_right(self._heights, a.y + end * a.size), first + _MOST_PEERS)
        return [b for b in self._ordered[first:stop] if b is not a and alike(a.size, b.size)]
