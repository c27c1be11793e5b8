"""Chooses which of the listings round a grid are its bank, and takes their entries."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ...kernels.entries import SPACES, WHOLE
from ...kernels.lines import SIZE
from ...model.errors import MAX_LETTERS, MAX_WORDS, check_words, counted, too_long
from . import flags as f
from .evidence import bears_out, holds_any
from .grids import Extent, Grid
from .keys import key_within
from .listings import (
    NAMED,
    Listing,
    count_lines,
    listings,
    paragraphs,
    way_to_read,
    without_notes,
)
from .memory import Amount, Number, peek
from .page import OTHER, OWN, Page, Passage, Way

_SHORTEST_COLUMN = 3  # lines. Fewer may be a title.


class Surroundings(NamedTuple):
    """The lines that a puzzle may claim."""

    start: Amount
    head: Amount  # where its grid starts, with any header
    grid: Grid
    answers: list[Extent]  # the answer grids below it
    stop: Amount  # where the next grid starts, or the page ends
    is_last: bool
    is_sized: bool  # whether a header says where its grid ends
    knows_next: bool  # whether the next grid lies as OTHER


class Bank(NamedTuple):
    listings: list[Listing]
    key: Passage | None
    stop: Amount  # where the lines that are left for the next puzzle start


def find_bank(page: Page, round_it: Surroundings) -> Bank:
    floor = round_it.answers[-1].stop if round_it.answers else round_it.grid.stop
    key = key_within(page, round_it.grid.stop, round_it.stop, round_it.is_last)
    above = list(listings(page, paragraphs(page, round_it.start, round_it.head), is_below=False))
    is_first = round_it.start == page.start and any(each.announced for each in above)
    chosen = [] if round_it.is_last else _above(page, above, has_rival=not is_first)
    below, passed = ([], []) if chosen else _below(page, round_it, key)
    if not chosen and not (below and _is_plainly_bank(page, below, above)):
        chosen = _above(page, above, has_rival=bool(below))
        if chosen and round_it.is_last:
            passed += below
    elif below and round_it.grid.sides:
        below[:0] = [
            each
            for each in above[-1:]
            if each.stop == round_it.head and _is_borne_out(page, each, True)
        ]
    bank = chosen or below
    for listing in above:
        is_amid = bool(chosen) and listing.start > chosen[0].start and not _is_prose(page, listing)
        if listing not in bank and (is_amid or _may_be_bank(page, listing, bool(bank))):
            page.note("list above", listing.start)
    for listing in passed:
        if listing.passage.side != WHOLE or listing.announced:
            page.note("remark", listing.start)
        elif not _is_prose(page, listing) or not (bank or page.has(listing.start, f.MIXED)):
            page.note(
                "heading" if below and listing.start < below[-1].start else "footer", listing.start
            )
    ends = [each.stop for each in (*([] if chosen else below), *[key] * bool(key)) if each]
    for end in ends:
        floor = floor.at_least(end)
    return Bank(bank, key, floor)


def _is_plainly_bank(page: Page, below: list[Listing], above: list[Listing]) -> bool:
    """Whether the text above the grid need not be weighed against it."""
    if below[0].announced == NAMED or not any(
        _is_several(page, each) or each.announced for each in above
    ):
        if below[0].announced or _is_several(page, below[0]) or not above:
            return True
    return _is_borne_out(page, below[0])


def _below(
    page: Page, round_it: Surroundings, key: Passage | None
) -> tuple[list[Listing], list[Listing]]:
    """(the bank, what was passed over) of the listings beside the grid and below it."""
    bank: list[Listing] = []
    passed: list[Listing] = []
    passages = chain(round_it.grid.sides, _paragraphs_below(page, round_it, key))
    found = list(listings(page, passages, True, round_it.is_last))
    for number, listing in enumerate(found):
        if bank and _starts_next_puzzle(page, round_it, bank[-1], listing):
            break
        if bank and page.has(listing.start, f.PLACED) and count_lines(page, listing.passage) > 1:
            page.assign("key", listing.start, listing.stop, f.FILLED)
            continue
        if _belongs(page, round_it, listing, bank, found[number + 1 :]):
            if bank and _was_caption(page, bank, listing):
                passed, bank = passed + bank, []
            bank.append(listing)
        elif (
            round_it.is_last or listing.announced or _is_followed_by_bank(page, found[number + 1 :])
        ):
            passed.append(listing)
    return bank, passed


def _paragraphs_below(page: Page, round_it: Surroundings, key: Passage | None) -> Iterator[Passage]:
    start = round_it.grid.stop
    for other in sorted([*round_it.answers, *[key] * bool(key)], key=lambda each: each.start):
        yield from paragraphs(page, start, other.start)
        start = start.at_least(other.stop)
    yield from paragraphs(page, start, round_it.stop)


def _starts_next_puzzle(
    page: Page, round_it: Surroundings, last: Listing, listing: Listing
) -> bool:
    return not round_it.is_last and page.any(f.HEADING, last.stop, listing.start + 1)


def _is_followed_by_bank(page: Page, later: list[Listing]) -> bool:
    return any(_is_several(page, each) and _is_borne_out(page, each) for each in later[:1])


def _belongs(
    page: Page, round_it: Surroundings, listing: Listing, bank: list[Listing], later: list[Listing]
) -> bool:
    start, is_last = listing.start, round_it.is_last
    if listing.passage.side != WHOLE or (bank and start <= round_it.grid.stop):
        return not listing.is_worded
    if listing.is_worded:
        is_kept = (
            listing.announced == NAMED and not later and not bank and page.has(start - 1, f.COLON)
        )
        listing.doubts += [("kept", start)] * is_kept
        return is_kept
    is_several = _is_several(page, listing)
    is_list = is_several and not _is_prose(page, listing)
    if is_last and (listing.announced == NAMED or (is_list and (listing.announced or not bank))):
        is_touching = (
            start == round_it.grid.stop and not listing.announced and not round_it.is_sized
        )
        if is_touching and not holds_any(page, listing.passage, way_to_read(page, listing, True)):
            listing.doubts.append(("side", start))
        return True
    if _is_borne_out(page, listing):
        return True
    if not is_last:
        if round_it.knows_next and _is_borne_out(page, listing, grid=OTHER):
            return False
        is_title = (
            page.has(start, f.MIXED)
            and page.take(listing.passage, Way(), 0, _SHORTEST_COLUMN) < _SHORTEST_COLUMN
        )
        is_first_list = is_list and not bank and not is_title
        return listing.announced == NAMED or is_first_list or (is_list and bool(listing.announced))
    if not bank:
        is_heading = any(
            not each.is_worded and (each.announced or _is_several(page, each)) for each in later[:1]
        )
        if (
            is_heading
            or _is_prose(page, listing)
            or (listing.announced and page.has(start, f.THREE_WORDS))
        ):
            return False
        if listing.announced or page.has(start, f.TOKEN):
            return True
        is_kept = not page.has(start, f.MIXED)
    elif is_list and holds_any(page, listing.passage, way_to_read(page, listing, False)):
        return True
    else:
        is_same_case = any(
            page.has(start, case) and page.has(bank[-1].stop - 1, case)
            for case in (f.CAPITALS, f.SMALL, f.MIXED)
        )
        is_word = page.has(start, f.TOKEN) and not page.has(start, f.MIXED)
        is_kept = is_same_case and (is_list or is_word or not _is_several(page, bank[-1]))
    listing.doubts += [("kept", start)] * is_kept
    return is_kept


def _was_caption(page: Page, bank: list[Listing], listing: Listing) -> bool:
    """Whether the bank so far is rather some remarks, as the words start with this listing."""
    first = bank[0]
    if (
        len(bank) > 1
        or first.announced
        or not page.has(listing.start - 1, f.GAPS | f.NEVER_WORDS | f.BANK_LABEL)
    ):
        return False
    is_doubtful = first.passage.side != WHOLE or listing.announced == NAMED
    if not is_doubtful or holds_any(page, first.passage, way_to_read(page, first, False)):
        return False
    return _is_borne_out(page, listing)


def _above(page: Page, found: list[Listing], has_rival: bool) -> list[Listing]:
    """The bank among the listings above a grid. With a rival below, the grid must bear it out."""
    found = [each for each in found if not each.is_worded]
    bank = [each for each in found if _is_borne_out(page, each, is_above=True)]
    for listing in [] if bank or has_rival else reversed(found):
        start, stop = listing.start, listing.stop
        is_column = page.count(f.TOKEN, start, stop) >= _SHORTEST_COLUMN
        is_named = listing.announced == NAMED and _is_several(page, listing)
        heads_grid = (
            page.has(stop, f.ROW) and page.has(start, f.LISTED) and not page.has(start, f.MIXED)
        )
        if is_column or is_named or heads_grid:
            is_clear = heads_grid or (
                not page.has(start, f.BANK_LINE)
                and (is_named or page.has(page.skip(f.GAPS, stop), f.ROW))
            )
            listing.doubts += [("side", start)] * (not is_clear)
            return [listing]
    first = found.index(bank[0]) if bank else len(found)
    return [
        each
        for each in found[first:]
        if each in bank or (each.announced and _is_several(page, each)) or _is_borne_out(page, each)
    ]


def _may_be_bank(page: Page, listing: Listing, has_bank: bool) -> bool:
    """Whether a listing above the grid is more than a title, a subtitle or instructions."""
    if listing.is_worded or _is_prose(page, listing) or not _is_several(page, listing):
        return False
    start, stop = listing.start, listing.stop
    is_list = page.any(f.LISTED | f.BULLETED, start, stop) and not page.any(f.MIXED, start, stop)
    is_column = page.count(f.TOKEN | f.BULLETED, start, stop) >= _SHORTEST_COLUMN
    return (
        is_list
        or is_column
        or listing.announced == NAMED
        or (has_bank and _is_borne_out(page, listing))
    )


def _is_several(page: Page, listing: Listing) -> bool:
    several = page.count(
        f.LISTED | f.BULLETED | f.ROW * (listing.passage.side == WHOLE), listing.start, listing.stop
    )
    return count_lines(page, listing.passage) + several > 1


def _is_prose(page: Page, listing: Listing) -> bool:
    start, stop = listing.start, listing.stop
    if listing.is_worded:
        return page.has(start, f.MIXED) or page.has(start, f.FOOTER | f.PROSE | f.HEADING)
    is_wordy = 2 * page.count(f.FOUR_WORDS, start, stop) > count_lines(page, listing.passage)
    return is_wordy and page.has(start, f.MIXED) and page.any(f.PROSE | f.STOPPED, start, stop + 1)


def _is_borne_out(page: Page, listing: Listing, is_above: bool = False, grid: int = OWN) -> bool:
    """Above a grid, one word is a title even if the grid holds it."""
    if is_above and not listing.announced and count_lines(page, listing.passage) == 1:
        if page.has(listing.start, f.TOKEN | f.ROW):
            return False
    return bears_out(page, listing.passage, way_to_read(page, listing, True), grid) or (
        not is_above
        and not _is_several(page, listing)
        and holds_any(page, listing.passage, Way(), grid)
    )


def take_words(page: Page, bank: list[Listing], promised: Amount | None) -> Number:
    """Copy the entries out, and count them. A count of words tells phrases from words."""
    if not bank:
        return 0
    ways = [without_notes(page, each, way_to_read(page, each, len(bank) == 1)) for each in bank]
    count = bank[0].count
    promised = promised if count is None else page.label(count)
    words = _take(page, bank, ways)
    if promised is not None and words != promised:
        turned = [way._replace(asked=way.asked ^ SPACES) for way in ways]
        words = promised if _take(page, bank, turned) == promised else _take(page, bank, ways)
    if count is not None and words != promised:
        page.note("count", count, promised, counted(peek(words), "word"))
    if words > MAX_WORDS:
        check_words(peek(words))
    if page.count_long(words, MAX_LETTERS + 1):
        raise _too_long(page, bank)
    for listing in bank:
        page.assign("words", listing.start, listing.stop, listing.passage.mask, f.NEVER_WORDS)
        for kind, line in listing.doubts:
            page.note(kind, line)
    return words


def _take(page: Page, bank: list[Listing], ways: list[Way]) -> Amount:
    words = page.take(bank[0].passage, ways[0], 0, MAX_WORDS + 1)
    for listing, way in zip(bank[1:], ways[1:], strict=True):
        words = page.take(listing.passage, way, words, MAX_WORDS + 1)
    return words


def _too_long(page: Page, bank: list[Listing]) -> Exception:
    line = bank[0].start
    while page.value(SIZE, line) <= MAX_LETTERS:
        line += 1
    return page.error(line, too_long(max(page.text_of(line).split(), key=len)).cause)
