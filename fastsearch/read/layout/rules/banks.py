"""Chooses which of the listings round a grid are its bank, and takes their entries."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ....kernels.read.banks import WHOLE
from ....kernels.read.entries import SPACES
from ....kernels.read.lines import SIZE, START
from ....model.errors import MAX_LETTERS, MAX_WORDS, check_words, too_long
from ..lines import flags as f
from ..trace.page import OTHER, OWN, Page, Passage, Way
from ..trace.tape import Amount, Number
from .answer_keys import key_within
from .evidence import bears_out, count_held, holds_any
from .grids import Extent, Laid
from .last_word import held_listing
from .listings import NAMED, Listing, count_lines, listings, paragraphs
from .ways import way_to_read, with_ordinals, without_notes

_SHORTEST_COLUMN = 3  # lines. Fewer may be a title.


class Surroundings(NamedTuple):
    """The lines that a puzzle may claim."""

    start: Amount
    head: Amount  # where its grid starts, with any header
    grid: Laid
    answers: list[Extent]  # the answer grids below it
    stop: Amount  # where the next grid starts, or the page ends
    is_last: bool
    is_sized: bool  # whether a header says where its grid ends
    knows_next: bool  # whether the next grid lies as OTHER


class Bank(NamedTuple):
    listings: list[Listing]
    key: Passage | None
    stop: Amount  # where the lines that are left for the next puzzle start

    def holds(self, line: Amount) -> bool:
        return any(each.start <= line < each.stop for each in self.listings)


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
        below[:0] = [each for each in above[-1:] if _starts_side(page, each, round_it.head)]
    bank = chosen or below
    if not bank and (held := held_listing(page, _unclaimed(page, round_it))):
        stop = held.stop.at_least(floor)
        return Bank(
            [held], None if key and key.start < stop and held.start < key.stop else key, stop
        )
    for listing in above:
        is_amid = bool(chosen) and listing.start > chosen[0].start and not _is_prose(page, listing)
        if listing not in bank and (is_amid or _may_be_bank(page, listing, bool(bank))):
            page.note("list above", listing.start)
    for listing in passed:
        if listing.passage.side != WHOLE or listing.announced:
            page.note("remark", listing.start)
        elif (
            not _is_prose(page, listing)
            or not (bank or page.has(listing.start, f.MIXED))
            or _is_amid(page, listing, below)
        ):
            is_heading = below and listing.start < below[-1].start
            page.note("heading" if is_heading else "footer", listing.start)
    for listing in [] if chosen else below:
        floor = floor.at_least(listing.stop)
    return Bank(bank, key, floor.at_least(key.stop) if key else floor)


def _unclaimed(page: Page, round_it: Surroundings) -> Iterator[Passage]:
    """All round the grid, but for answers that are as wide as it, and a later puzzle's bank."""
    yield from round_it.grid.sides
    start, width = round_it.grid.stop, round_it.grid.shape[1]
    stop = round_it.stop if round_it.is_last else page.find(f.GAPS, page.skip(f.GAPS, start))
    for passage in paragraphs(page, start, stop.at_most(round_it.stop)):
        overlapping = (
            each
            for each in round_it.answers
            if passage.start < each.stop and each.start < passage.stop
        )
        is_key = page.any(f.KEYED | f.PLACED, passage.start, passage.stop)
        if not is_key and not any(each.cols == width for each in overlapping):
            yield passage
    yield from paragraphs(page, round_it.start, round_it.head)


def _is_amid(page: Page, listing: Listing, bank: list[Listing]) -> bool:
    """Whether a short line stands between entries that are below the grid."""
    is_after = any(each.passage.side == WHOLE and each.start < listing.start for each in bank[:1])
    return is_after and listing.start < bank[-1].start and not page.has(listing.start, f.FOUR_WORDS)


def _starts_side(page: Page, listing: Listing, head: Amount) -> bool:
    """Whether a bank beside the grid starts with this listing, which is above it."""
    if listing.stop != head:
        return False
    is_indented = page.value(START, listing.start) > 0
    if _is_borne_out(page, listing, is_above=not is_indented):
        return True
    if holds_any(page, listing.passage.part(head - 1, head), Way(low=1)):
        page.note("list above", head - 1)
    return False


def _is_plainly_bank(page: Page, below: list[Listing], above: list[Listing]) -> bool:
    """Whether the text above the grid need not be weighed against it."""
    first = below[0]
    if first.announced == NAMED or not above:
        return True
    if not any(_is_list(page, each) for each in above) and _is_list(page, first):
        return True
    return _is_borne_out(page, first)


def _is_list(page: Page, listing: Listing) -> bool:
    return bool(listing.announced) or _is_several(page, listing)


def _below(
    page: Page, round_it: Surroundings, key: Passage | None
) -> tuple[list[Listing], list[Listing]]:
    """(the bank, what was passed over) of the listings beside the grid and below it."""
    bank: list[Listing] = []
    passed: list[Listing] = []
    passages = chain(round_it.grid.sides, _paragraphs_below(page, round_it, key))
    is_last = round_it.is_last
    found = list(listings(page, passages, True, is_last))
    for number, listing in enumerate(found):
        later = found[number + 1 : number + 2]
        if bank and not is_last and page.any(f.HEADING, bank[-1].stop, listing.start + 1):
            break  # The next puzzle starts here.
        if bank and page.has(listing.start, f.PLACED) and count_lines(page, listing.passage) > 1:
            page.assign("key", listing.start, listing.stop, f.FILLED)
            continue
        if _belongs(page, round_it, listing, bank, later):
            if bank and _was_caption(page, bank, listing):
                passed, bank = passed + bank, []
            bank.append(listing)
        elif is_last or listing.announced or (later and _is_surely_bank(page, later[0])):
            passed.append(listing)
    return bank, passed


def _paragraphs_below(page: Page, round_it: Surroundings, key: Passage | None) -> Iterator[Passage]:
    start = round_it.grid.stop
    others = [Passage(each.start, each.stop) for each in round_it.answers] + ([key] if key else [])
    for other in sorted(others, key=lambda each: each.start):
        yield from paragraphs(page, start, other.start)
        start = start.at_least(other.stop)
    yield from paragraphs(page, start, round_it.stop)


def _is_surely_bank(page: Page, listing: Listing) -> bool:
    return _is_several(page, listing) and _is_borne_out(page, listing)


def _belongs(
    page: Page, round_it: Surroundings, listing: Listing, bank: list[Listing], later: list[Listing]
) -> bool:
    """Whether a listing beside or below the grid goes with the `bank` so far."""
    start = listing.start
    if listing.passage.side != WHOLE or (bank and start <= round_it.grid.stop):
        return not listing.is_worded
    if listing.is_worded:
        is_all = listing.announced == NAMED and not later and not bank
        return listing.doubt("kept", start, when=is_all and page.has(start - 1, f.COLON))
    is_list = _is_several(page, listing) and not _is_prose(page, listing)
    is_plain = listing.announced == NAMED or (is_list and bool(listing.announced or not bank))
    if is_plain and round_it.is_last:
        if start == round_it.grid.stop and not listing.announced and not round_it.is_sized:
            way = way_to_read(page, listing, True)
            listing.doubt("side", start, when=not holds_any(page, listing.passage, way))
        return True
    if _is_borne_out(page, listing):
        return True
    if round_it.is_last:
        return (
            _goes_on(page, listing, bank[-1], is_list) if bank else _is_only(page, listing, later)
        )
    is_wedged = start == round_it.grid.stop and listing.stop == round_it.stop
    if is_wedged and round_it.is_sized and not page.has(start, f.MIXED | f.CUES):
        return True  # Between a contest's cases, there is no title.
    if not is_plain or (round_it.knows_next and _is_borne_out(page, listing, grid=OTHER)):
        return False
    if listing.announced or not page.has(start, f.MIXED):
        return True
    return page.take(listing.passage, Way(), 0, _SHORTEST_COLUMN) == _SHORTEST_COLUMN


def _is_only(page: Page, listing: Listing, later: list[Listing]) -> bool:
    """Whether one line that the grid does not hold is all of the bank."""
    start = listing.start
    is_heading = any(not each.is_worded and _is_list(page, each) for each in later)
    if is_heading or _is_prose(page, listing):
        return False
    if listing.announced:
        return not page.has(start, f.THREE_WORDS)
    is_word = page.has(start, f.TOKEN)
    return is_word or listing.doubt("kept", start, when=not page.has(start, f.MIXED))


def _goes_on(page: Page, listing: Listing, last: Listing, is_list: bool) -> bool:
    """Whether a listing that the grid does not bear out is more of the bank, and no footer."""
    start = listing.start
    if is_list and holds_any(page, listing.passage, way_to_read(page, listing, False)):
        return True
    if not any(page.has(start, case) and page.has(last.stop - 1, case) for case in f.CASES):
        return False
    is_word = page.has(start, f.TOKEN) and not page.has(start, f.MIXED)
    return listing.doubt("kept", start, when=is_list or is_word or not _is_several(page, last))


def _was_caption(page: Page, bank: list[Listing], listing: Listing) -> bool:
    """Whether the bank so far is rather some remarks, as the words start with this listing."""
    first = bank[0]
    if len(bank) > 1 or first.announced:
        return False
    if not page.has(listing.start - 1, f.GAPS | f.NEVER_WORDS | f.BANK_LABEL):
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
        is_named = _is_named(page, listing)
        is_listed = page.has(start, f.LISTED) and not page.has(start, f.MIXED)
        if is_listed and page.has(stop, f.ROW):
            return [listing]
        if is_column or is_named:
            is_clear = listing.announced == NAMED or page.has(page.skip(f.GAPS, stop), f.ROW)
            listing.doubt("side", start, when=page.has(start, f.BANK_LINE) or not is_clear)
            return [listing]
    if len(bank) > 1 and _is_title(page, bank[0]):
        bank = bank[1:]
    first = found.index(bank[0]) if bank else len(found)
    return [
        each
        for each in found[first:]
        if each in bank or (each.announced and _is_several(page, each)) or _is_borne_out(page, each)
    ]


def _is_title(page: Page, listing: Listing) -> bool:
    """Whether it is one line of spaced words, of which the grid lacks some."""
    start = listing.start
    if listing.announced or listing.stop > start + 1 or not page.has(start, f.MIXED):
        return False
    spaced = Way(asked=SPACES)
    words = page.take(listing.passage, spaced, 0, MAX_WORDS)
    return not page.has(start, f.LISTED) and count_held(page, listing.passage, spaced) < words


def _may_be_bank(page: Page, listing: Listing, has_bank: bool) -> bool:
    """Whether a listing above the grid is more than a title, a subtitle or instructions."""
    if listing.is_worded or _is_prose(page, listing) or not _is_several(page, listing):
        return False
    start, stop = listing.start, listing.stop
    is_list = page.any(f.LISTED | f.BULLETED, start, stop) and not page.any(f.MIXED, start, stop)
    is_column = page.count(f.TOKEN | f.BULLETED, start, stop) >= _SHORTEST_COLUMN
    is_plain = is_list or is_column or _is_named(page, listing)
    return is_plain or (has_bank and _is_borne_out(page, listing))


def _is_named(page: Page, listing: Listing) -> bool:
    """Whether a label says that it is the bank, or some label heads its columns or bullets."""
    if listing.announced == NAMED:
        return _is_several(page, listing)
    is_list = listing.announced and page.any(f.LISTED | f.BULLETED, listing.start, listing.stop)
    return bool(is_list) and not page.any(f.FOUR_WORDS | f.PROSE, listing.start, listing.stop)


def _is_several(page: Page, listing: Listing) -> bool:
    several = f.LISTED | f.BULLETED | f.ROW * (listing.passage.side == WHOLE)
    return count_lines(page, listing.passage) + page.count(several, listing.start, listing.stop) > 1


def _is_prose(page: Page, listing: Listing) -> bool:
    start, stop = listing.start, listing.stop
    if listing.is_worded:
        return page.has(start, f.MIXED) or page.has(start, f.FOOTER | f.PROSE | f.HEADING)
    is_wordy = 2 * page.count(f.FOUR_WORDS, start, stop) > count_lines(page, listing.passage)
    return is_wordy and page.has(start, f.MIXED) and page.any(f.PROSE | f.STOPPED, start, stop + 1)


def _is_borne_out(page: Page, listing: Listing, is_above: bool = False, grid: int = OWN) -> bool:
    """Above a grid, one word is a title even if the grid holds it."""
    is_bare = is_above and not listing.announced and count_lines(page, listing.passage) == 1
    if is_bare and page.has(listing.start, f.TOKEN | f.ROW):
        return False
    if bears_out(page, listing.passage, way_to_read(page, listing, True), grid):
        return True
    is_single = not is_above and not _is_several(page, listing)
    return is_single and holds_any(page, listing.passage, Way(), grid)


def take_words(page: Page, bank: list[Listing], promised: Amount | None) -> Number:
    """Copy the entries out, and count them. A count of words tells phrases from words."""
    if not bank:
        return 0
    ways = [without_notes(page, each, way_to_read(page, each, len(bank) == 1)) for each in bank]
    ways = [
        with_ordinals(page, each.passage, way, bank) for each, way in zip(bank, ways, strict=True)
    ]
    count = bank[0].count
    promised = promised if count is None else page.label(count)
    words = _take(page, bank, ways)
    if promised is not None and words != promised:
        turned = [way._replace(asked=way.asked ^ SPACES) for way in ways]
        words = promised if _take(page, bank, turned) == promised else _take(page, bank, ways)
    if count is not None and words != promised:
        page.note("count", count, promised, words.counted("word"))
    if words > MAX_WORDS:
        page.refuse(check_words, words)
    if page.count_long(words, MAX_LETTERS + 1):
        _check_lengths(page, bank)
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


def _check_lengths(page: Page, bank: list[Listing]) -> None:
    for listing in bank:
        line = listing.start
        while line < listing.stop and page.value(SIZE, line) <= MAX_LETTERS:
            line += 1
        if line < listing.stop:
            raise page.error(line, lambda text: too_long(max(text.split(), key=len)).cause)
