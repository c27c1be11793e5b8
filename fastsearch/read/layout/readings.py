"""Chooses what each block of a file is: first the grids, then the best of the ways to find banks.

Nothing here sees a file's text: only the forms of its blocks, and the answers to `found`. So one
reading serves every file that is laid out alike, and the compiled reader can remember it.
"""

from collections.abc import Callable

from .cues import Kind
from .forms import (
    APART,
    BESIDE,
    FAR,
    GRIDS,
    LABELS,
    SIDE,
    SIZE,
    TOUCHING,
    WORDY,
    Doubt,
    Form,
    Forms,
    Found,
    Reading,
)  # fmt: skip
from .sides import SIDES, SURE

_TITLES = (Kind.HEADING, Kind.PROSE)  # besides any block that holds words
# Packed lines in a file that has a grid are words, unless they earn this many points as a grid.
_ENOUGH = 3
# (points, whether a block earns them, given the block before it and the file's first grid)
_EVIDENCE: list[tuple[int, Callable[[Form, Form, Form], bool]]] = [
    (+1, lambda form, before, first: form.lines > 2),
    (+1, lambda form, before, first: form.alike),
    (+1, lambda form, before, first: form.size >= 7),
    (+1, lambda form, before, first: form.size >= max(5, first.size - 1)),
    (-1, lambda form, before, first: form.kind is Kind.RAGGED),
    (-2, lambda form, before, first: first.kind is Kind.ROWS),
    (-3, lambda form, before, first: form.mixed and not first.mixed),
    (+2, lambda form, before, first: before.kind is Kind.HEADING or _labels_a_grid(before)),
    (+2, lambda form, before, first: form.gap == FAR and before.kind not in GRIDS),
    (+2, lambda form, before, first: before.kind is Kind.NUMBERS and not before.token),
    (+6, lambda form, before, first: form.sized == first.sized == SIDE),
    (-4, lambda form, before, first: before.kind is Kind.NUMBERS and before.token),
    (-4, lambda form, before, first: before.kind in LABELS and not before.rest),
    (-2, lambda form, before, first: before.kind in WORDY and not form.gap),
]


def best_reading(forms: Forms, found: Found) -> Reading:
    """It has no puzzles if no block is a grid."""
    grids, doubts = _grids(forms, found)
    readings: list[Reading] = []
    for side in SIDES if grids else ():
        readings.append(side(forms, grids, found))
        if readings[-1].score >= SURE * len(grids):
            break
    best, *others = sorted(readings, key=lambda each: -each.score) or [Reading([], 0, [])]
    if others and others[0].score and best.score - others[0].score < len(grids):
        doubts.append(("side", next(n for parts in best.puzzles for n in parts.bank)))
    _add_heads(forms, best)
    best.doubts.extend(doubts)
    best.doubts.extend(("flag", n) for n, form in enumerate(forms) if form.kind is Kind.FLAG)
    return best


def is_poor(forms: Forms, reading: Reading) -> bool:
    """Whether lines that were read as words or titles may be part of a packed grid."""
    for parts in reading.puzzles:
        n, form = parts.grid, forms[parts.grid]
        if form.kind is Kind.RAGGED:
            return True
        if form.kind is not Kind.PACKED or form.sized:
            continue
        around = [forms[n - 1]] if n and not form.gap else []
        around += [below for below in forms[n + 1 : n + 2] if not below.gap]
        if any(each.kind in (Kind.WORDS, Kind.COLUMNS) and not each.mixed for each in around):
            return True
        above = range(n if parts is reading.puzzles[0] else 0)
        if any(forms[m].kind is Kind.COLUMNS for m in above):
            return True
        words = () if "side" in dict(reading.doubts) else parts.bank
        if any(_may_be_rows(forms[m]) for m in set(above).difference(words)):
            return True
    return not reading.puzzles


def _may_be_rows(form: Form) -> bool:
    is_uneven = form.kind is Kind.WORDS and form.lines > 2 and not form.mixed
    return is_uneven or form.kind in GRIDS


def _grids(forms: Forms, found: Found) -> tuple[list[int], list[Doubt]]:
    candidates = [n for n, form in enumerate(forms) if form.size]
    sure = {n for n in candidates if _is_sure(forms, n)} or _likeliest(forms, candidates, found)
    grids: list[int] = []
    doubts: list[Doubt] = []
    first = min(sure, default=0)
    for n in sorted({*candidates, *sure}) if sure else ():
        form, last = forms[n], grids[-1] if grids else first
        if grids and forms[n - 1].kind is Kind.KEY_LABEL and not forms[n - 1].rest:
            continue
        if n not in sure:
            points = _points(forms, n, first, last, found)
            if points < _ENOUGH:
                doubts += [("words", n)] * (points > 0 and form.alike)
                continue
        if grids and form.alike and form.gap == APART and _is_bare(forms[last + 1 : n]):
            doubts.append(("two grids", n))
        grids.append(n)
    return grids, doubts


def _is_sure(forms: Forms, n: int) -> bool:
    """Parted rows can hardly be anything else, nor can rows that fit a header."""
    form = forms[n]
    if form.sized == SIZE or form.kind is not Kind.ROWS or form.lines == 1:
        return form.sized == SIZE
    below = forms[n + 1] if n + 1 < len(forms) else form  # W O R D over H U N T is a title.
    return form.lines > 2 or below.kind is not Kind.ROWS or below.size < form.size + 2


def _is_bare(between: Forms) -> bool:
    """Whether the blocks after a grid, if there are any, all stand beside it."""
    return not between or (between[0].gap == BESIDE and not any(f.gap for f in between[1:]))


def _likeliest(forms: Forms, candidates: list[int], found: Found) -> set[int]:
    """The grid of a file in which no block is sure to be one, if it has any."""
    top = forms[0]
    is_line = top.kind is Kind.WORDS and top.token and top.lines == 1
    if is_line and len(forms) == 1:
        return {0}
    scores = {n: _score(forms, candidates, place, found) for place, n in enumerate(candidates[:50])}
    if any(scores.values()):
        return {max(scores, key=scores.__getitem__)}
    return {0} if is_line and forms[1].gap and _has_bank(forms, 0, found) else set()


def _score(forms: Forms, candidates: list[int], place: int, found: Found) -> int:
    """The larger a block the better, unless it is the words of a neighbour."""
    n = candidates[place]
    form, before = forms[n], forms[n - 1].kind if n else None
    score = 2 * form.size + 6 * (n > 0 and _labels_a_grid(forms[n - 1])) + 2 * form.sized
    score -= (8 if place else 2) * (before is Kind.BANK_LABEL) + (form.kind is Kind.RAGGED)
    if form.lines == 1 and form.kind is Kind.ROWS:
        alone = not any(each.holds_words for each in [*forms[:n], *forms[n + 1 :]])
        return 2 * score if alone or _has_bank(forms, n, found) else 0
    if form.lines == 1:  # A square on one line must be long, or have only words with it.
        is_short = form.size < 5 and (n > 0 or not all(each.kind in WORDY for each in forms))
        return 0 if is_short else score - 1
    is_fragment = form.kind is Kind.RAGGED or form.mixed or (before in WORDY and not form.gap)
    score -= 4 * (is_fragment and place > 0 and forms[candidates[0]].kind is Kind.PACKED)
    for other in candidates[max(place - 1, 0) : place + 2]:
        leeway = 3 * (forms[other].kind is Kind.PACKED and other < n)
        may_hold = forms[other].size + leeway >= form.size and not _is_words(forms, other, n)
        if other != n and may_hold and found(n, other):
            return 1
    return max(score, 1)


def _is_words(forms: Forms, n: int, other: int) -> bool:
    """Whether a block's label or case shows that it is words, and not the grid of another."""
    is_labelled = n > other and forms[n - 1].kind is Kind.BANK_LABEL
    return is_labelled or (forms[n].mixed and not forms[other].mixed)


def _labels_a_grid(form: Form) -> bool:
    """GRID or BOARD, directly below other lines, is as likely one of the words."""
    return form.kind is Kind.GRID_LABEL and not (form.token and form.gap == TOUCHING)


def _points(forms: Forms, n: int, first: int, last: int, found: Found) -> int:
    """That a block earns as a further grid."""
    form, before = forms[n], forms[n - 1] if n else Form(Kind.PACKED)
    if form.kind is Kind.ROWS or form.lines == 1:
        return 0
    points = sum(worth for worth, holds in _EVIDENCE if holds(form, before, forms[first]))
    points -= any(after.kind is Kind.WORDS and not after.gap for after in forms[n + 1 : n + 2])
    # A block just like a large packed grid is another, even if they share some rows.
    is_twin = form.alike and form.kind is forms[first].kind and form.size >= forms[first].size > 6
    if points < (form.size < 4):
        return 0
    if not is_twin and found(n, last):  # A small puzzle that is printed twice gets a note.
        return int(form.alike and form.lines > 2 and _has_bank(forms, n, found))
    if points < _ENOUGH and form.kind is Kind.PACKED:
        is_below_words = form.size > 4 and form.gap > 0 and before.is_several and n - 1 != last
        if _has_bank(forms, n, found) or (is_below_words and found(n - 1, n)):
            return _ENOUGH
    return points


def _has_bank(forms: Forms, n: int, found: Found) -> bool:
    """Whether the words that follow a block are in it."""
    after = [m for m in range(n + 1, min(n + 3, len(forms))) if forms[m].holds_words]
    return bool(after) and found(after[0], n)


def _may_be_a_bank(forms: Forms, n: int) -> bool:
    """A list that is no run of instructions. One line with capitals is rather a title."""
    form = forms[n]
    if form.kind not in (Kind.LIST, Kind.COLUMNS) or (n and forms[n - 1].kind is Kind.ASIDE):
        return False
    return form.lines > 2 or not form.mixed


def _add_heads(forms: Forms, reading: Reading) -> None:
    """What is left above each grid is its title and its header."""
    start = 0
    for parts in reading.puzzles:
        above = sorted(set(range(start, parts.grid)) - set(parts.bank))
        parts.header = [n for n in above if forms[n].kind is Kind.NUMBERS]
        named = [n for n in above if forms[n].kind is Kind.TITLE_LABEL and forms[n].rest]
        titles = [n for n in above if forms[n].holds_words or forms[n].kind in _TITLES]
        parts.title = next(iter(named or titles), None)
        reading.doubts.extend(("title", n) for n in titles if _may_be_rows(forms[n]))
        if not parts.bank:
            lists = [n for n in titles if _may_be_a_bank(forms, n)]
            reading.doubts.extend(("list above", n) for n in lists[:1])
        start = max(parts.grid, parts.count or 0, *parts.bank, *parts.key) + 1
