"""Tells the entries of a passage from the labels and footers round them, wherever it stands.

Place decides before wording. A line among entries is one, whatever it says. A line at either end
is passed over only if it is not in the grid, and is set apart from the others.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ....kernels.read.banks import WHOLE
from ....kernels.read.entries import SPACES
from ..lines import flags as f
from ..trace.page import Page, Passage, Way
from ..trace.tape import Amount
from .evidence import holds_any, is_in_grid
from .sizes import misfit, numbers_of

# What announces a listing: nothing, some label, or one that names the bank or counts it.
UNANNOUNCED, LABELLED, NAMED = range(3)
_FEWEST_SPACED_ENTRIES = 3
_MOST_COUNTED = 200  # A larger number that is not the count is rather a word, such as a year.
_NO_SINGLE_ENTRIES = f.LISTED | f.NEVER_WORDS | f.CUES | f.FOUR_WORDS | f.RULE | f.NUMBERS
_LABELS = f.BANK_LABEL | f.GRID_LABEL | f.KEY_LABEL


@dataclass(eq=False, repr=False)
class Listing:
    """Lines that could be entries."""

    passage: Passage
    announced: int = UNANNOUNCED
    count: Amount | None = None  # the line above it that counts its entries
    is_worded: bool = False  # whether each line is worded like a label, a footer or prose
    way: Way | None = None  # to read it, if that is settled
    doubts: list[tuple[str, Amount]] = field(default_factory=list)  # to tell, if it is a bank

    @property
    def start(self) -> Amount:
        return self.passage.start

    @property
    def stop(self) -> Amount:
        return self.passage.stop

    def doubt(self, kind: str, line: Amount, when: bool = True) -> bool:
        """Keep a note for the time when this is known to be the bank. Returns `when`."""
        if when:
            self.doubts.append((kind, line))
        return when


def paragraphs(page: Page, start: Amount, stop: Amount) -> Iterator[Passage]:
    """Entries with a blank line after each are one paragraph."""
    while (start := page.skip(f.GAPS, start, stop)) < stop:
        end = page.find(f.GAPS, start, stop)
        first = page.skip(f.NEVER_WORDS | f.BANK_LABEL | f.NUMBERS, start, end)
        if first + 1 == end:
            plain = page.find(_NO_SINGLE_ENTRIES, first, stop)
            spaced = page.skip(f.SPACED_OUT | f.BLANK, first, plain)
            is_followed = page.has(spaced + 1, f.TOKEN | f.TEXT) and spaced + 1 != stop
            if not is_followed or page.has(spaced + 1, f.NUMBERS):
                spaced = (spaced + 1).at_most(plain)
            if page.count(f.FILLED, first, spaced) >= _FEWEST_SPACED_ENTRIES - (first > start):
                end = page.find_last(f.FILLED, first, spaced) + 1
        yield Passage(start, end)
        start = end


def listings(
    page: Page, passages: Iterable[Passage], is_below: bool, is_last: bool = True
) -> Iterator[Listing]:
    """What is left of each passage. A label or a count announces the listing that follows it."""
    announced, count = UNANNOUNCED, None
    for passage in passages:
        listing = Listing(passage, announced, count)
        _trim_head(page, listing, is_below)
        announced, count = listing.announced, listing.count
        if page.any(passage.mask, listing.start, listing.stop):
            if not listing.is_worded:
                _trim_foot(page, listing, is_last)
                announced, count = UNANNOUNCED, None
            yield listing


def _trim_head(page: Page, listing: Listing, is_below: bool) -> None:
    passage = listing.passage
    while (line := page.find(passage.mask, listing.start, passage.stop)) < passage.stop:
        below = passage.part(line + 1, passage.stop)
        if page.has(line, f.BANK_LINE):
            listing.announced = NAMED
        if not _is_above_entries(page, listing, line, below, is_below):
            return
        if page.has(line, f.BANK_LABEL):
            listing.announced = NAMED
        elif page.has(line, f.COLON):
            is_label = not page.has(line, f.GRID_LABEL | f.HEADING | f.FOOTER)
            listing.announced = max(listing.announced, LABELLED) if is_label else UNANNOUNCED
        listing.passage = below


def _is_above_entries(
    page: Page, listing: Listing, line: Amount, below: Passage, is_below: bool
) -> bool:
    """Whether the first line is a label, a count, a flag or a heading."""
    if not page.has(line, f.NEVER_WORDS | f.NUMBERS | f.CUES):
        return _is_heading(page, listing, line, below, is_below)
    if page.has(line, f.NEVER_WORDS):
        return True
    if page.has(line, f.NUMBERS):
        return _is_count(page, listing, line, below, is_below)
    is_alone = not page.any(below.mask, below.start, below.stop)
    if _is_flag(page, listing, line, below, is_alone):
        page.wrap()
        return True
    if is_in_grid(page, below, line):
        return False
    first = page.skip(f.CUES | f.NEVER_WORDS | f.GAPS, below.start, below.stop)
    if page.any(below.mask, first, below.stop):
        return _is_label(page, listing, line, below.part(first, below.stop))
    if page.has(line, f.BANK_LABEL) and (is_alone or not listing.announced):
        listing.doubt("heading", line, when=not is_alone and not page.has(line, f.MIXED))
        return True
    is_remark = is_alone and not page.has(line, f.GRID_LABEL)
    if is_remark or page.any(f.FOOTER | f.PROSE | f.HEADING, line, below.stop):
        listing.is_worded = not holds_any(page, below, Way(heads=f.CLUED))
    return False


def _is_flag(page: Page, listing: Listing, line: Amount, below: Passage, is_alone: bool) -> bool:
    """WRAP stands alone, or between a grid and a count, or is set apart from the entries."""
    if not page.has(line, f.WRAP) or listing.announced:
        return False
    touches, is_counted = not page.has(line - 1, f.GAPS), page.has(line + 1, f.NUMBERS)
    if (touches and is_counted) or page.has(line + 1, f.COLON | f.BANK_LINE):
        return True
    is_apart = page.has(line, f.CAPITALS) and (touches or _is_set_apart(page, line, below))
    return (is_alone or is_counted or is_apart) and not is_in_grid(page, below, line)


def _is_adorned(page: Page, line: Amount) -> bool:
    """Whether a label for a bank is a sentence, or has signs that no entry would."""
    is_bare = page.has(line, f.UNSPACED | f.MIXED | f.LISTED | f.ROW)
    return page.has(line, f.BANK_LABEL) and (
        page.has(line, f.THREE_WORDS | f.STOPPED) or not is_bare
    )


def _is_label(page: Page, listing: Listing, line: Amount, entries: Passage) -> bool:
    """Of a line with a cue that is not in the grid, and has entries below it."""
    is_other = page.has(line, f.GRID_LABEL | f.KEY_LABEL | f.MARKER | f.WRAP)
    if is_other and not page.has(line, f.MIXED):
        return False
    is_labelled = listing.announced and page.has(line - 1, f.COLON)
    is_apart = _is_set_apart(page, line, entries) or (not is_labelled and _is_adorned(page, line))
    if page.has(line, f.BANK_LABEL) and (is_apart or not listing.announced):
        is_unlike = not page.has(line, f.LISTED) and page.has(entries.start, f.LISTED | f.CLUED)
        is_unlike = is_unlike or (page.has(line, f.TEXT) and page.has(line, f.MIXED))  # Word Bank
        listing.doubt(
            "heading", line, when=not (is_apart or is_unlike or page.has(line + 1, f.GAPS))
        )
        return True
    if is_apart and is_labelled:
        listing.doubt("kept", line)
        return False
    listing.doubt("heading", line, when=is_apart and page.has(line, f.PROSE))
    return is_apart


def _is_heading(page: Page, listing: Listing, line: Amount, below: Passage, is_below: bool) -> bool:
    """Whether a line with no cue heads the entries. One word in another case is more likely one."""
    if page.has(line, f.LISTED | f.LED | f.BULLETED):
        return False
    if listing.announced:  # Placed: 5
        is_fact = page.has(line, f.CLUED) and are_most(page, below, f.BULLETED)
        return is_fact and not is_in_grid(page, below, line)
    if (
        not is_below
        and (label := page.find(f.COLON | f.BANK_LINE, below.start, below.stop)) < below.stop
    ):
        is_list = page.has(label, f.BANK_LINE) and page.has(label, f.LISTED | f.THREE_WORDS)
        if (is_list and not page.has(label + 1, f.CLUED)) or page.has(label, f.BANK_LABEL):
            return label == line + 1 or not is_in_grid(page, below, line)
    are_few = page.count(below.mask, below.start, below.stop) < 2
    if are_few and not page.any(f.LISTED | f.BULLETED, below.start, below.stop):
        return False
    may_be_title = not is_below and page.has(line + 1, f.BLANK)  # above a double-spaced bank
    is_apart = _is_set_apart(page, line, below)
    if not (is_apart or may_be_title) or is_in_grid(page, below, line):
        return False
    if may_be_title:
        listing.doubt("heading", line, when=not is_apart)
        return True
    is_bulleted = are_most(page, below, f.BULLETED)
    if is_bulleted or (page.has(line, f.MIXED) and not (is_below and page.has(line, f.TOKEN))):
        listing.doubt("heading", line)
        return True
    listing.doubt("kept", line)
    return False


def _is_count(page: Page, listing: Listing, line: Amount, below: Passage, is_below: bool) -> bool:
    may_be_word = is_below or listing.announced or page.label(line) > _MOST_COUNTED
    if may_be_word and holds_any(page, below.part(line, line + 1), Way(asked=SPACES)):
        return False
    if not is_below:
        return not listing.announced or page.has(line, f.SIZE) or not page.has(line + 1, f.FILLED)
    if len(numbers_of(page, line)) > 1:
        if below.start < below.stop and not listing.announced:
            raise misfit(page, line)
        return not listing.announced
    is_right = page.label(line) == page.count(below.mask, below.start, below.stop)
    are_numbers = page.has(below.stop - 1, f.NUMBERS) and page.has(below.start, f.NUMBERS)
    is_entry = below.start < below.stop and (listing.announced or are_numbers)
    if not is_right and (is_entry or page.label(line) > _MOST_COUNTED):
        return False
    listing.announced, listing.count = NAMED, line
    return True


def _trim_foot(page: Page, listing: Listing, is_last: bool) -> None:
    passage = listing.passage
    first = page.find(passage.mask, passage.start, passage.stop)
    while (line := page.find_last(passage.mask, first, listing.stop)) > first:
        if not _is_below_entries(page, listing, line, passage.part(first, line), is_last):
            return
        listing.passage = passage.part(passage.start, line)


def _is_below_entries(
    page: Page, listing: Listing, line: Amount, above: Passage, is_last: bool
) -> bool:
    """Whether the last line is a footer, a marker, or the heading of a grid that follows."""
    if page.has(line, f.NEVER_WORDS):
        return True
    if page.has(line, f.NUMBERS) and not page.has(above.start, f.NUMBERS):
        count = listing.count
        is_counted = count is not None and page.label(count) > above.stop - above.start
        if not is_counted and (page.label(line) == 0 or page.has(line + 1, f.FILLED)):
            return True  # It ends a contest's input, or stands above a grid.
    stop = page.skip_last(f.CUES | f.NEVER_WORDS | f.GAPS, above.start, line) + 1
    entries = above.part(above.start, stop) if stop > above.start else above
    is_apart = _is_set_apart(page, line, entries)
    may_be_title = not is_last and page.has(line - 1, f.BLANK) and page.has(line + 1, f.GAPS)
    if not (is_apart or may_be_title or page.has(line, f.CUES)) or is_in_grid(page, above, line):
        return False
    if page.has(line, f.WRAP) and page.has(line, f.CAPITALS) and is_apart:
        page.wrap()
        return True
    if may_be_title:  # of the next puzzle, after a double-spaced bank
        listing.doubt("heading", line, when=not is_apart)
        return True
    heads_grid = above.side == WHOLE and page.has(line + 1, f.FILLED)
    labels_nothing = page.has(line, _LABELS) and page.skip(f.GAPS, line + 1) == page.stop
    if page.has(line, f.CUES) and is_apart and not labels_nothing:
        listing.doubt("remark", line, when=page.has(line, f.PROSE))
        return True
    is_title = (is_apart and page.has(line, f.MIXED)) or page.has(line, f.GRID_LABEL | f.HEADING)
    if heads_grid and is_title:
        return listing.doubt("heading", line)
    is_cued = page.has(line, f.FOOTER | f.MARKER | f.PROSE | f.HEADING)
    listing.doubt("kept", line, when=is_apart or is_cued)
    return False


def _is_set_apart(page: Page, line: Amount, others: Passage) -> bool:
    """By another case than any of the others has, or by the lack of their bullet."""
    start, stop = others.start, others.stop
    if page.has(line, f.FOOTER) and page.has(start, f.BANK_LINE) and page.has(start, f.LISTED):
        return True  # Words: cat, dog  and then  Level: 3
    if page.has(line, f.BULLETED) or (page.has(line, f.CLUED) and page.any(f.CLUED, start, stop)):
        return False
    if 2 * page.count(f.BULLETED, start, stop) > page.count(others.mask, start, stop):
        return True
    if page.has(line, f.LISTED) and page.any(f.LISTED, start, stop) and not page.has(line, f.CUES):
        return False
    case = next((case for case in f.CASES if page.has(line, case)), 0)
    return bool(case) and not page.any(case, start, stop) and not page.has(line, f.NUMBERS)


def are_most(page: Page, passage: Passage, mask: int) -> bool:
    return 2 * page.count(mask, passage.start, passage.stop) > count_lines(page, passage)


def count_lines(page: Page, passage: Passage) -> Amount:
    """Those that hold entries."""
    start, stop = passage.start, passage.stop
    return page.count(passage.mask, start, stop) - page.count(f.NEVER_WORDS, start, stop)
