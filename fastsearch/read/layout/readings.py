"""Chooses what each block of a file is. Candidates are scored, and the best one wins.

Nothing here sees a file's text: only the forms of its blocks, and the answers to `found`. So one
reading serves every file that is laid out alike, and the compiled reader can remember it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .cues import Kind

# What parts a block from the one before it: nothing, a blank line, a rule or more, or a margin.
TOUCHING, APART, FAR, BESIDE = range(4)
# What a header gives of the grid below it: one number, or rows and columns.
SIDE, SIZE = 1, 2

GRIDS = (Kind.ROWS, Kind.PACKED, Kind.RAGGED)
ENTRIES = (Kind.WORDS, Kind.LIST, Kind.COLUMNS)
_WORDY = (*ENTRIES, *GRIDS)
_LABELS = (Kind.BANK_LABEL, Kind.LABEL)
_GRID_SCORE = 3  # that a further block of packed lines needs to be a grid

# Whether the words of one block are mostly in another, read as a grid.
Found = Callable[[int, int], bool]


class Form(NamedTuple):
    """A block less its content. It is coarse, so that files of one layout have the same forms."""

    kind: Kind
    gap: int = TOUCHING
    lines: int = 1  # 3 for three or more
    size: int = 0  # the bits in its number of cells, if it could be a grid
    sized: int = 0  # SIDE or SIZE, if a header fits it
    alike: bool = False  # as wide as the last block that could be a grid
    token: bool = False  # one word or number on each line, with no mark of a label
    mixed: bool = False  # in both capitals and small letters, as sentences are
    rest: bool = False  # a label with text after it
    listed: bool = False  # and that text is several entries


@dataclass
class Parts:
    """The blocks of one puzzle, by their numbers."""

    grid: int
    title: int | None = None
    header: list[int] = field(default_factory=list)  # numbers above the grid
    count: int | None = None  # the number between the grid and its bank
    bank: list[int] = field(default_factory=list)
    key: list[int] = field(default_factory=list)


@dataclass
class Layout:
    """A reading of a whole file."""

    puzzles: list[Parts]
    score: int = 0
    doubts: list[tuple[str, int]] = field(default_factory=list)  # (its name, a block)


def joined(first: Form, second: Form) -> Form | None:
    """The form of two touching blocks of entries as one, if they are alike."""
    if first.kind is not second.kind or first.kind not in ENTRIES or second.gap:
        return None
    if first.mixed != second.mixed:
        return None
    lines, token = min(first.lines + second.lines, 3), first.token and second.token
    return Form(first.kind, first.gap, lines, token=token, mixed=first.mixed)


def best_layout(forms: Sequence[Form], found: Found) -> Layout:
    """It has no puzzles if no block is a grid."""
    doubts: list[tuple[str, int]] = []
    grids = _grids(forms, found, doubts)
    if not grids:
        return Layout([])
    best = _banks_below(forms, grids, found)
    if best.score < _SURE * len(grids):
        other = _banks_above(forms, grids, found)
        if other.score and abs(other.score - best.score) < len(grids):
            doubts.append(("side", next(n for parts in other.puzzles for n in parts.bank)))
        best = other if other.score > best.score else best
    _add_heads(forms, best)
    best.doubts += doubts
    return best


def is_poor(forms: Sequence[Form], layout: Layout) -> bool:
    """Whether lines that were read as words or titles may be part of a packed grid."""
    start = 0
    for n in (parts.grid for parts in layout.puzzles):
        if forms[n].kind is Kind.RAGGED:
            return True
        if forms[n].kind is Kind.PACKED and not forms[n].sized:
            around = [forms[n - 1]] if n and not forms[n].gap else []
            around += [form for form in forms[n + 1 : n + 2] if not form.gap]
            if any(form.kind in (Kind.WORDS, Kind.COLUMNS) and not form.mixed for form in around):
                return True
            if any(form.kind is Kind.COLUMNS for form in forms[start:n]):
                return True
        start = n
    return not layout.puzzles


# Which blocks are grids.


def _grids(forms: Sequence[Form], found: Found, doubts: list[tuple[str, int]]) -> list[int]:
    candidates = [n for n, form in enumerate(forms) if form.size]
    sure = {n for n in candidates if _is_sure_grid(forms, n)}
    if not sure:
        scores = {n: _first_grid_score(forms, candidates, n, found) for n in candidates[:50]}
        if len(forms) == 1 and forms[0].token and forms[0].lines == 1:
            return [0]  # One line that is all the file holds.
        if not scores or max(scores.values()) <= 0:
            return _one_line(forms, found)
        sure = {max(scores, key=scores.__getitem__)}
    model = forms[min(sure)]
    grids: list[int] = []
    for n in candidates:
        if grids and forms[n - 1].kind is Kind.KEY_LABEL and not forms[n - 1].rest:
            continue
        if n not in sure:
            if forms[n].kind is Kind.ROWS or forms[n].lines == 1:
                continue
            score = _further_grid_score(forms, n, model)
            near = grids[-1] if grids else min(sure)
            if score < _GRID_SCORE - 3 or (forms[n].size < 4 and score < 1) or found(n, near):
                continue
            if score < _GRID_SCORE and (
                forms[n].kind is Kind.RAGGED or not _has_bank(forms, n, found)
            ):
                if forms[n].alike and model.kind is not Kind.ROWS and score > 0:
                    doubts.append(("words", n))
                continue
        between = forms[grids[-1] + 1 : n] if grids else [model]
        adjacent = not between or (between[0].gap == BESIDE and not any(f.gap for f in between[1:]))
        if adjacent and forms[n].gap == APART and forms[n].alike:
            doubts.append(("two grids", n))
        grids.append(n)
    return grids


def _is_sure_grid(forms: Sequence[Form], n: int) -> bool:
    form = forms[n]
    if form.sized == SIZE or form.kind is not Kind.ROWS or form.lines == 1:
        return form.sized == SIZE
    below = forms[n + 1] if n + 1 < len(forms) else form  # W O R D over H U N T is a title.
    return form.lines > 2 or below.kind is not Kind.ROWS or below.size < form.size + 2


def _first_grid_score(forms: Sequence[Form], candidates: list[int], n: int, found: Found) -> int:
    """The larger a block the better, unless it is the words of a neighbour."""
    form, before = forms[n], forms[n - 1].kind if n else None
    score = 2 * form.size + 6 * (before is Kind.GRID_LABEL) + 2 * form.sized
    score -= 2 * (before is Kind.BANK_LABEL) + (form.kind is Kind.RAGGED)
    if form.lines == 1:  # A whole grid on one line needs words below it, or to be long.
        if form.size < 5 and not all(each.kind in _WORDY for each in forms[n:]):
            return 0
        if form.kind is Kind.ROWS and len(forms) > n + 1:
            return 2 * score * _has_bank(forms, n, found)
        return 0 if n and form.size < 5 and form.kind is not Kind.ROWS else score - 1
    place = candidates.index(n)
    others = candidates[max(place - 1, 0) : place + 2]
    for other in others:
        leeway = 2 * (forms[other].kind is Kind.PACKED)
        if other != n and forms[other].size + leeway >= form.size and found(n, other):
            return 1
    return max(score, 1)


def _further_grid_score(forms: Sequence[Form], n: int, model: Form) -> int:
    """Packed lines in a file that has a grid are words, unless much speaks for another grid."""
    form, before = forms[n], forms[n - 1] if n else model
    score = (form.lines > 2) + form.alike + (form.size >= 7)
    score += form.size >= max(5, model.size - 1)
    score -= (form.kind is Kind.RAGGED) + 2 * (model.kind is Kind.ROWS)
    if before.kind in (Kind.HEADING, Kind.GRID_LABEL) or (
        form.gap == FAR and n and not before.size
    ):
        return score + 2
    if before.kind is Kind.NUMBERS:
        return score + (2 if not before.token or form.sized == model.sized == SIDE else -4)
    return score - 4 * (before.kind in _LABELS and not before.rest) - 2 * (not form.gap)


def _has_bank(forms: Sequence[Form], n: int, found: Found) -> bool:
    """Whether the words that follow a block are in it."""
    after = [m for m in range(n + 1, min(n + 3, len(forms))) if _holds_words(forms[m])]
    return bool(after) and found(after[0], n)


def _one_line(forms: Sequence[Form], found: Found) -> list[int]:
    is_line = len(forms) > 1 and forms[0].token and forms[0].lines == 1 and forms[1].gap
    return [0] if is_line and forms[0].kind is Kind.WORDS and _has_bank(forms, 0, found) else []


# Which blocks are banks. The puzzles of a file all have them on the same side.

_SURE, _FOUND, _LIKELY, _POSSIBLE = 4, 3, 2, 1


def _banks_below(forms: Sequence[Form], grids: list[int], found: Found) -> Layout:
    layout = Layout([Parts(grid) for grid in grids])
    rival = any(_is_several(form) or form.kind is Kind.BANK_LABEL for form in forms[: grids[0]])
    for parts, stop in zip(layout.puzzles, [*grids[1:], len(forms)], strict=True):
        announced = _walk_down(forms, parts, stop, found, layout.doubts)
        if not parts.bank:
            continue
        several = len(parts.bank) > 1 or _is_several(forms[parts.bank[0]])
        if (announced and stop == len(forms)) or (several and not rival) or found(parts.bank[0], parts.grid):
            layout.score += _SURE
        else:
            layout.score += _LIKELY if several else _POSSIBLE
    return layout


def _walk_down(
    forms: Sequence[Form], parts: Parts, stop: int, found: Found, doubts: list[tuple[str, int]]
) -> bool:
    """Take the bank and key below a grid. Returns whether a label or count announced the bank."""
    bank, last, announced, awaited = parts.bank, stop == len(forms), False, False
    for n in range(parts.grid + 1, stop):
        form, kind = forms[n], forms[n].kind
        inside = bool(bank) and bank[-1] == n - 1 and not form.gap
        goes_on = n + 1 < stop and not forms[n + 1].gap and forms[n + 1].kind in _WORDY
        if not last and (bank or parts.key) and (kind is Kind.HEADING or form.gap == FAR):
            if kind not in _WORDY or not found(n, parts.grid):
                break
        if parts.key or (kind is Kind.KEY_LABEL and not (form.token and (inside or goes_on))):
            parts.key.append(n)
        elif kind is Kind.NUMBERS:
            if inside and form.token and (last or n + 1 < stop):
                bank.append(n)
            elif not bank and form.token and n + 1 < stop:
                parts.count, announced, awaited = n, True, True
            elif not form.token and goes_on:
                doubts.append(("misfit", n))
        elif form.token and kind not in _WORDY and _is_a_word(forms, n, parts, inside, found):
            bank.append(n)
        elif kind in _LABELS:
            if kind is Kind.LABEL and form.rest and not form.listed and not (inside or awaited):
                if bank or (not last and not found(n, parts.grid)):
                    continue
            if kind is Kind.BANK_LABEL and len(bank) == 1 and not announced:
                if not _is_several(forms[bank[0]]):
                    bank.clear()  # It was a caption.
            announced |= kind is Kind.BANK_LABEL or not form.rest or form.listed
            awaited = not form.rest
            bank += [n] * form.rest
        elif kind is Kind.PROSE:
            bank += [n] * (inside and goes_on)
        elif kind in _WORDY:
            announced |= form.gap == BESIDE
            if awaited or inside or form.gap == BESIDE or _continues(forms, n, parts, last, found):
                bank.append(n)
            elif last:
                doubts.append(("footer", n))
            awaited = False
    return announced


def _is_a_word(forms: Sequence[Form], n: int, parts: Parts, inside: bool, found: Found) -> bool:
    """WORDS, GRID and WRAP may be words of the bank."""
    form, after = forms[n], forms[n + 1] if n + 1 < len(forms) else None
    heads_words = after is not None and not after.gap and after.kind in _WORDY
    if form.kind is Kind.FLAG:
        return inside or (heads_words and (form.gap > 0 or n > parts.grid + 1))
    if form.kind is Kind.BANK_LABEL:
        return inside or (not parts.bank and found(n, parts.grid))
    return inside or (heads_words and not (after and after.size > 5))


def _continues(forms: Sequence[Form], n: int, parts: Parts, last: bool, found: Found) -> bool:
    """Whether a paragraph with no label is words, rather than a footer or the next title."""
    form = forms[n]
    if not parts.bank and _is_several(form):
        return True
    return (last and (form.token or not form.mixed)) or found(n, parts.grid)


def _banks_above(forms: Sequence[Form], grids: list[int], found: Found) -> Layout:
    layout = Layout([Parts(grid) for grid in grids])
    for parts, start in zip(layout.puzzles, [0, *(grid + 1 for grid in grids)], strict=False):
        above = range(start, parts.grid)
        label = max((n for n in above if _heads_bank(forms, n, parts.grid)), default=None)
        if label is not None:
            parts.bank = [n for n in range(label, parts.grid) if _holds_words(forms[n])]
            first = forms[parts.bank[0]]
            sure = forms[label].kind is Kind.BANK_LABEL and not first.mixed and not first.rest
            if found(parts.bank[0], parts.grid) or (sure and _is_several(first)):
                layout.score += _SURE
                continue
        parts.bank = list(_walk_up(forms, above, found))[::-1]
        layout.score += _FOUND * bool(parts.bank)
    below = Parts(grids[-1])
    _walk_down(forms, below, len(forms), found, [])
    layout.puzzles[-1].key = below.key
    return layout


def _heads_bank(forms: Sequence[Form], n: int, grid: int) -> bool:
    return forms[n].kind in _LABELS and (
        forms[n].rest or any(map(_holds_words, forms[n + 1 : min(n + 3, grid)]))
    )


def _walk_up(forms: Sequence[Form], above: range, found: Found) -> Iterator[int]:
    """The paragraphs with no label that are borne out as words, nearest first."""
    grid, wordy = above.stop, [n for n in reversed(above) if forms[n].kind in _WORDY]
    paragraphs: list[list[int]] = [[n] for n in wordy[:1]]
    for below, n in pairwise(wordy):
        heading = forms[n].mixed and not forms[below].mixed
        if below == n + 1 and not forms[below].gap and not heading:
            paragraphs[-1].append(n)
        else:
            paragraphs.append([n])
    for paragraph in paragraphs:
        form = forms[paragraph[0]]
        if len(paragraph) == 1 and form.lines == 1 and (form.token or form.kind is Kind.ROWS):
            continue  # One word is a title, even if it is in the grid.
        heads_grid = paragraph[0] == grid - 1 and not forms[grid].gap and form.kind is Kind.LIST
        if (heads_grid and not form.mixed) or any(found(n, grid) for n in paragraph[:3]):
            yield from paragraph


def _holds_words(form: Form) -> bool:
    return form.kind in _WORDY or (form.kind in _LABELS and form.rest)


def _is_several(form: Form) -> bool:
    return form.lines > 1 or form.listed or form.kind in (Kind.LIST, Kind.COLUMNS, Kind.ROWS)


# What is left above each grid.


def _add_heads(forms: Sequence[Form], layout: Layout) -> None:
    start = 0
    for parts in layout.puzzles:
        bank = set(parts.bank)
        above = [n for n in range(start, parts.grid) if n not in bank]
        parts.header = [n for n in above if forms[n].kind is Kind.NUMBERS]
        titles = [n for n in above if _may_be_title(forms[n])]
        named = [n for n in titles if forms[n].kind is Kind.TITLE_LABEL]
        parts.title = next(iter(named or titles), None)
        layout.doubts += [("title", n) for n in titles if forms[n].kind in GRIDS]
        start = max(parts.grid, *parts.bank, *parts.key[:1], parts.count or 0) + 1
        if parts.key:
            start = parts.key[-1] + 1
    layout.doubts += [("flag", n) for n, form in enumerate(forms) if form.kind is Kind.FLAG]


def _may_be_title(form: Form) -> bool:
    if form.kind in (*_LABELS, Kind.TITLE_LABEL):
        return form.rest
    return form.kind in (*_WORDY, Kind.HEADING, Kind.PROSE)
