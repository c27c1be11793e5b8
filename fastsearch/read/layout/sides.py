"""The ways to find the banks of a file's grids. Its puzzles all have theirs on the same side.

Each way scores every bank that it finds, up to SURE. To add one, put it in SIDES.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from .cues import Kind
from .forms import (
    APART,
    BESIDE,
    FAR,
    GRIDS,
    LABELS,
    WORDY,
    Doubt,
    Form,
    Forms,
    Found,
    Parts,
    Reading,
)

SURE, _FOUND, _LIKELY, _POSSIBLE = 4, 3, 2, 1
_NOTHING = Form(Kind.ASIDE, FAR)


def _below(forms: Forms, grids: list[int], found: Found) -> Reading:
    """This covers banks beside their grids, whose blocks follow the grid's."""
    puzzles, score = [Parts(grid) for grid in grids], 0
    doubts: list[Doubt] = []
    rival = any(form.is_several or form.kind is Kind.BANK_LABEL for form in forms[: grids[0]])
    for parts, stop in zip(puzzles, [*grids[1:], len(forms)], strict=True):
        walk = _WalkDown(forms, parts, stop, found)
        doubts += walk.doubts
        if parts.bank:
            several = len(parts.bank) > 1 or forms[parts.bank[0]].is_several
            plain = (walk.announced and walk.is_last) or (several and not rival)
            sure = plain or found(parts.bank[0], parts.grid)
            score += SURE if sure else _LIKELY if several else _POSSIBLE
    return Reading(puzzles, score, doubts)


class _WalkDown:
    """Gives a puzzle the count, bank and key that stand between its grid and block `stop`."""

    def __init__(self, forms: Forms, parts: Parts, stop: int, found: Found) -> None:
        self.forms, self.parts, self.stop = forms, parts, stop
        self.found = lambda n: found(n, parts.grid)
        self.is_last = stop == len(forms)
        self.announced = False  # by a label, a count or a margin
        self.awaited = False  # The next words are the bank, whatever they look like.
        self.doubts: list[Doubt] = []
        for n in range(parts.grid + 1, stop):
            if self._starts_the_next_puzzle(n):
                break
            self._take(n)
        self._drop_remarks_beside()

    def _drop_remarks_beside(self) -> None:
        """Text beside the grid is no part of a bank that stands below, unless it is in the grid."""
        bank = self.parts.bank
        if not bank or self.forms[bank[0]].gap != BESIDE:
            return
        gaps = (n for n in range(bank[0], bank[-1] + 1) if self.forms[n].gap in (APART, FAR))
        below = bank[bisect_left(bank, next(gaps, self.stop)) :]
        if below and not self.found(bank[0]) and self.found(below[0]):
            self.doubts.append(("remark", bank[0]))
            self.parts.bank = below

    def _starts_the_next_puzzle(self, n: int) -> bool:
        form = self.forms[n]
        if self.is_last or not (self.parts.bank or self.parts.key):
            return False
        if form.kind in WORDY:
            return form.gap == FAR and not self.found(n)
        return form.gap == FAR or form.kind is Kind.HEADING

    def _take(self, n: int) -> None:
        form, parts = self.forms[n], self.parts
        after = self.forms[n + 1] if n + 1 < self.stop else _NOTHING
        inside = bool(parts.bank) and parts.bank[-1] == n - 1 and not form.gap
        inside = inside or self._is_double_spaced(n)
        goes_on = after.kind in WORDY and not after.gap
        if parts.key:
            parts.key.append(n)
        elif form.kind is Kind.NUMBERS:
            self._take_numbers(n, inside, goes_on)
        elif form.kind in WORDY:
            self._take_words(n, inside, after)
        elif form.token and self._is_a_word(n, inside, goes_on):
            parts.bank.append(n)
        elif form.kind is Kind.KEY_LABEL:
            parts.key.append(n)
        elif form.kind in LABELS:
            self._take_label(n, inside)
        elif form.kind is Kind.PROSE and (inside or goes_on):
            self._take_prose(n, inside, goes_on)

    def _is_double_spaced(self, n: int) -> bool:
        """Whether this line goes on with a bank that has a blank line after each entry."""
        form, before = self.forms[n], self.forms[n - 1]
        is_entry = form.token or form.kind is Kind.WORDS
        is_next = (
            self.is_last and self.parts.bank[-1:] == [n - 1] and form.gap == before.gap == APART
        )
        return is_next and is_entry and not (form.is_several or before.is_several or before.rest)

    def _take_numbers(self, n: int, inside: bool, goes_on: bool) -> None:
        is_one, is_followed = self.forms[n].token, n + 1 < self.stop
        if is_one and inside and (self.is_last or is_followed):
            self.parts.bank.append(n)
        elif is_one and is_followed and not self.parts.bank:
            self.parts.count, self.announced, self.awaited = n, True, True
        elif goes_on and not is_one:
            self.doubts.append(("misfit", n))

    def _take_prose(self, n: int, inside: bool, goes_on: bool) -> None:
        """An entry may end as a sentence does, such as Trick or treat!"""
        if (inside and goes_on) or self.found(n):
            self.parts.bank.append(n)
        elif inside or self.awaited:
            self.doubts.append(("remark", n))

    def _take_words(self, n: int, inside: bool, after: Form) -> None:
        form, bank = self.forms[n], self.parts.bank
        self.announced |= form.gap == BESIDE
        awaited, self.awaited = self.awaited, False
        if awaited and self._may_be_remark(n, after) and not self.found(n):
            self.doubts.append(("remark", n))
        elif inside or (awaited and not after.gap):
            bank.append(n)
        elif self._may_be_heading(form, after) and not self.found(n):
            self.awaited = True
            self.doubts += [("heading", n)] * (form.token or not form.mixed or not after.gap)
        elif awaited or self._is_plainly_words(form, after) or self.found(n):
            bank.append(n)
        elif self.is_last and not (after.kind is Kind.PROSE and not after.gap):
            self.doubts.append(("footer", n))

    def _may_be_remark(self, n: int, after: Form) -> bool:
        """Whether this is one line of text, alone under a label that does not name a bank."""
        form = self.forms[n]
        is_alone = not (form.is_several or form.token or after.kind in WORDY)
        return is_alone and self.forms[n - 1].kind is Kind.LABEL

    def _is_plainly_words(self, form: Form, after: Form) -> bool:
        """Whether a paragraph can be neither a footer nor the next puzzle's title."""
        has_more = form.is_several or (after.kind in WORDY and (self.is_last or not after.gap))
        has_more |= after.token and not after.gap and self.is_last
        if form.gap == BESIDE or (has_more and not self.parts.bank):
            return True
        return self.is_last and (form.token or form.kind in GRIDS or not form.mixed)

    def _may_be_heading(self, form: Form, after: Form) -> bool:
        """Whether one line is set off from the words below it, by its case, a gap or bullets."""
        if form.is_several or after.kind not in WORDY:
            return False
        if after.gap:
            return after.is_several and not self.parts.bank
        if form.kind is Kind.WORDS and after.kind is Kind.LIST and after.lines > 1:
            return True
        return form.mixed and not form.token and not after.mixed

    def _take_label(self, n: int, inside: bool) -> None:
        form, bank = self.forms[n], self.parts.bank
        is_remark = form.kind is Kind.LABEL and form.rest and not form.listed
        if is_remark and not (inside or self.awaited):
            if bank or not (self.is_last or self.found(n)):
                return
        elif len(bank) == 1 and not (self.announced or self.forms[bank[0]].is_several or inside):
            bank.clear()  # That was a caption, as the words start here.
        self.announced |= not is_remark
        self.awaited = not form.rest
        bank += [n] * form.rest

    def _is_a_word(self, n: int, inside: bool, goes_on: bool) -> bool:
        """Whether a line such as WORDS, GRID, WRAP or END is a word of the bank."""
        form = self.forms[n]
        if form.kind is Kind.ASIDE and inside and not goes_on and not self.found(n):
            self.doubts.append(("marker", n))
            return False
        labels_nothing = form.kind is Kind.GRID_LABEL and self.is_last
        if inside or self.awaited or labels_nothing:
            return True
        if form.kind is Kind.BANK_LABEL:
            return not self.parts.bank and self.found(n)
        if form.kind is Kind.FLAG:
            return form.gap > 0 and (goes_on or (not self.parts.bank and self.found(n)))
        if not self.parts.bank:
            is_set_off = n + 1 < self.stop and (
                self.forms[n + 1].gap or not self.forms[n + 1].token
            )
            return goes_on or (not is_set_off and self.found(n))
        return goes_on and self.found(n)


def _above(forms: Forms, grids: list[int], found: Found) -> Reading:
    puzzles, score = [Parts(grid) for grid in grids], 0
    doubts: list[Doubt] = []
    forms = _with_cues_as_words(forms, set(grids))
    for parts, start in zip(puzzles, [0, *(grid + 1 for grid in grids)], strict=False):
        above = range(start, parts.grid)
        if bank := _labelled(forms, above, found):
            parts.bank, score = bank, score + SURE
        elif bank := sorted(_borne_out(forms, above, found)):
            parts.bank, score = bank, score + _FOUND
            doubts += [("heading", bank[0] - 1)] * _may_be_an_entry(forms, bank[0] - 1, above)
        elif bank := _plain_list(forms, above):
            parts.bank, score = bank, score + _POSSIBLE
            is_clear = forms[parts.grid].kind is Kind.ROWS and not forms[bank[0]].rest
            doubts += [("side", bank[0])] * (not is_clear)
    last = Parts(grids[-1])
    _WalkDown(forms, last, len(forms), found)
    puzzles[-1].key = last.key
    return Reading(puzzles, score, doubts)


def _with_cues_as_words(forms: Forms, grids: set[int]) -> Forms:
    """A line such as END or GRID is a word if it goes on with a list, and heads no grid."""
    changed = list(forms)
    for n, (before, form, after) in enumerate(zip(forms, forms[1:], forms[2:], strict=False), 1):
        follows_words = not form.gap and before.kind in WORDY and n - 1 not in grids
        is_title = before.lines == 1 and before.mixed and form.kind is Kind.BANK_LABEL
        heads_grid = n + 1 in grids and (not after.gap or form.kind is Kind.GRID_LABEL)
        is_cue = form.token and form.kind not in (*WORDY, Kind.NUMBERS)
        if is_cue and follows_words and not (is_title or heads_grid):
            changed[n] = Form(Kind.WORDS, token=True, mixed=before.mixed)
    return changed


def _labelled(forms: Forms, above: range, found: Found) -> list[int]:
    """The words after the last label that has any. `Sight Words: Grade 1` is only a title."""
    bank: list[int] = []
    for n in reversed(above):
        bank += [n] * forms[n].holds_words
        if bank and forms[n].kind in LABELS:
            first = forms[bank[-1]]
            sure = forms[n].kind is Kind.BANK_LABEL and not first.mixed and not first.rest
            if (sure and first.is_several) or found(bank[-1], above.stop):
                return bank[::-1]
            bank = []
    return []


def _borne_out(forms: Forms, above: range, found: Found) -> Iterator[int]:
    """The paragraphs with no label whose words are in the grid."""
    grid, wordy = above.stop, [n for n in reversed(above) if forms[n].kind in WORDY]
    paragraphs = [[n] for n in wordy[:1]]
    for below, n in pairwise(wordy):
        is_heading = forms[n].mixed and not forms[below].mixed
        if below == n + 1 and not forms[below].gap and not is_heading:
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


def _may_be_an_entry(forms: Forms, n: int, above: range) -> bool:
    """Whether only its capitals set a phrase off from the column of words below it."""
    if n not in above or forms[n].token or forms[n + 1].gap:
        return False
    return forms[n].kind is forms[n + 1].kind is Kind.WORDS


def _plain_list(forms: Forms, above: range) -> list[int]:
    """The last paragraph that is unlike any title, though the grid holds few of its words."""
    for n in reversed(above):
        form = forms[n]
        is_labelled = n - 1 in above and forms[n - 1].kind is Kind.BANK_LABEL
        is_ragged = form.kind is Kind.RAGGED and forms[above.stop].kind is Kind.ROWS
        is_column = (is_ragged or (form.kind is Kind.WORDS and form.token)) and form.lines > 2
        if form.kind is Kind.BANK_LABEL and form.listed:
            return [n]
        if is_column or (is_labelled and form.kind in WORDY and form.is_several):
            first, stop = n, n + 1
            while first - 1 in above and forms[first - 1].token and _goes_on(forms, first):
                first -= 1
            while stop in above and _goes_on(forms, stop):
                stop += 1
            return list(range(first, stop))
    return []


def _goes_on(forms: Forms, n: int) -> bool:
    return not forms[n].gap and forms[n].kind in WORDY and forms[n - 1].kind in WORDY


SIDES = (_below, _above)
