"""Tells the entries of a passage from the labels and footers round them, wherever it stands.

Place decides before wording. A line among entries is one, whatever it says. A line at either end
is passed over only if it is not in the grid, and is set apart from the others.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...kernels.entries import COMMAS, MARKS, QUOTED_COMMAS, SPACES, WHOLE
from . import flags as f
from .evidence import SAMPLE, bears_out, holds_any, is_in_grid
from .memory import Amount
from .page import Page, Passage, Way
from .sizes import misfit, numbers_of

# What announces a listing: nothing, some label, or one that names the bank or counts it.
UNANNOUNCED, LABELLED, NAMED = range(3)
_FEWEST_SPACED_ENTRIES = 3
_MOST_COLUMNS = 4
_CLUES_TRIED = 3
_MOST_COUNTED = 200  # A larger number that is not the count is rather a word, such as a year.
_LABELS = f.BANK_LABEL | f.GRID_LABEL | f.KEY_LABEL
_CASES = f.CAPITALS, f.SMALL, f.MIXED


@dataclass(eq=False)
class Listing:
    """Lines that could be entries."""

    passage: Passage
    announced: int = UNANNOUNCED
    count: Amount | None = None  # the line above it that counts its entries
    is_worded: bool = False  # whether each line is worded like a label, a footer or prose
    doubts: list[tuple[str, Amount]] = field(default_factory=list)  # to tell, if it is a bank

    @property
    def start(self) -> Amount:
        return self.passage.start

    @property
    def stop(self) -> Amount:
        return self.passage.stop


def paragraphs(page: Page, start: Amount, stop: Amount) -> Iterator[Passage]:
    """Entries with a blank line after each are one paragraph."""
    while (start := page.skip(f.GAPS, start, stop)) < stop:
        end = page.find(f.GAPS, start, stop)
        first = page.skip(f.NEVER_WORDS | f.BANK_LABEL | f.NUMBERS, start, end)
        if first + 1 == end:
            plain = page.find(
                f.LISTED | f.NEVER_WORDS | f.CUES | f.FOUR_WORDS | f.RULE | f.NUMBERS, first, stop
            )
            spaced = page.skip(f.SPACED_OUT | f.BLANK, first, plain)
            if (
                not page.has(spaced + 1, f.TOKEN | f.TEXT)
                or page.has(spaced + 1, f.NUMBERS)
                or spaced + 1 == stop
            ):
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
    is_flag = (
        page.has(line, f.WRAP) and page.has(line + 1, f.NUMBERS) and page.has(line - 1, f.FILLED)
    )
    if not is_flag and is_in_grid(page, below, line):
        return False
    entries = below.part(
        page.skip(f.CUES | f.NEVER_WORDS | f.GAPS, below.start, below.stop), below.stop
    )
    is_alone = not page.any(below.mask, below.start, below.stop)
    if page.has(line, f.WRAP) and not listing.announced:
        if is_alone or page.has(line + 1, f.NUMBERS) or not page.has(line - 1, f.GAPS):
            page.note("flag", line)
            return True
    if not page.any(below.mask, entries.start, entries.stop):
        if page.has(line, f.BANK_LABEL) and (is_alone or not listing.announced):
            listing.doubts += [("heading", line)] * (not is_alone and not page.has(line, f.MIXED))
            return True
        is_sentences = (is_alone and not page.has(line, f.GRID_LABEL)) or page.any(f.FOOTER | f.PROSE | f.HEADING, line, below.stop)
        listing.is_worded = is_sentences and not holds_any(page, below, Way(heads=f.CLUED))
        return False
    if page.has(line, f.GRID_LABEL | f.KEY_LABEL | f.MARKER | f.WRAP) and not page.has(line, f.MIXED):
        return False  # It is no label of words.
    is_adorned = page.has(line, f.BANK_LABEL) and (
        page.has(line, f.FOUR_WORDS | f.STOPPED)
        or not page.has(line, f.UNSPACED | f.MIXED | f.LISTED)
    )
    is_apart = is_adorned or _is_set_apart(page, line, entries)
    if page.has(line, f.BANK_LABEL) and (is_apart or not listing.announced):
        listing.doubts += [("heading", line)] * (not is_apart and not page.has(line + 1, f.GAPS))
        return True
    if is_apart and listing.announced and page.has(line - 1, f.COLON):
        listing.doubts.append(("kept", line))
        return False
    listing.doubts += [("heading", line)] * (is_apart and page.has(line, f.PROSE))
    return is_apart


def _is_heading(page: Page, listing: Listing, line: Amount, below: Passage, is_below: bool) -> bool:
    """Whether a line with no cue heads the entries. One word in another case is more likely one."""
    if listing.announced or page.has(line, f.LISTED | f.LED | f.BULLETED):
        return False
    if page.count(below.mask, below.start, below.stop) < 2 and not page.has(
        line + 1, f.LISTED | f.BULLETED
    ):
        return False
    may_be_title = not is_below and page.has(line + 1, f.BLANK)  # above a double-spaced bank
    is_apart = _is_set_apart(page, line, below)
    if not (is_apart or may_be_title) or is_in_grid(page, below, line):
        return False
    if may_be_title:
        listing.doubts += [("heading", line)] * (not is_apart)
        return True
    is_bulleted = page.any(f.BULLETED, below.start, below.stop)
    if is_bulleted or (page.has(line, f.MIXED) and not (is_below and page.has(line, f.TOKEN))):
        listing.doubts.append(("heading", line))
        return True
    listing.doubts.append(("kept", line))
    return False


def _is_count(page: Page, listing: Listing, line: Amount, below: Passage, is_below: bool) -> bool:
    if holds_any(page, below.part(line, line + 1), Way(asked=SPACES)) and (
        is_below or listing.announced
    ):
        return False
    if not is_below:
        return not listing.announced or page.has(line, f.SIZE) or not page.has(line + 1, f.FILLED)
    if len(numbers_of(page, line)) > 1:
        if below.start < below.stop and not listing.announced:
            raise misfit(page, line)
        return not listing.announced
    is_right = page.label(line) == page.count(below.mask, below.start, below.stop)
    are_numbers = page.has(below.stop - 1, f.NUMBERS) and page.has(below.start, f.NUMBERS)
    if not is_right and (page.label(line) > _MOST_COUNTED or (below.start < below.stop and (listing.announced or are_numbers))):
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
        is_right = (
            listing.count is not None and page.label(listing.count) > above.stop - above.start
        )
        if not is_right and (page.label(line) == 0 or page.has(line + 1, f.FILLED)):
            return True  # It ends a contest's input, or stands above a grid.
    stop = page.skip_last(f.CUES | f.NEVER_WORDS | f.GAPS, above.start, line) + 1
    is_apart = _is_set_apart(
        page, line, above.part(above.start, stop) if stop > above.start else above
    )
    may_be_title = not is_last and page.has(line - 1, f.BLANK) and page.has(line + 1, f.GAPS)
    if not (is_apart or may_be_title or page.has(line, f.CUES)) or is_in_grid(page, above, line):
        return False
    if may_be_title:  # of the next puzzle, after a double-spaced bank
        listing.doubts += [("heading", line)] * (not is_apart)
        return True
    heads_grid = above.side == WHOLE and page.has(line + 1, f.FILLED)
    labels_nothing = page.has(line, _LABELS) and page.skip(f.GAPS, line + 1) == page.stop
    if page.has(line, f.CUES) and is_apart and not labels_nothing:
        listing.doubts += [("remark", line)] * page.has(line, f.PROSE)
        return True
    if heads_grid and (
        (is_apart and page.has(line, f.MIXED)) or page.has(line, f.GRID_LABEL | f.HEADING)
    ):
        listing.doubts.append(("heading", line))
        return True
    if is_apart or page.has(line, f.FOOTER | f.MARKER | f.PROSE | f.HEADING):
        listing.doubts.append(("kept", line))
    return False


def _is_set_apart(page: Page, line: Amount, others: Passage) -> bool:
    """By another case than any of the others has, or by the lack of their bullet."""
    start, stop = others.start, others.stop
    if page.has(line, f.BULLETED) or (page.has(line, f.CLUED) and page.any(f.CLUED, start, stop)):
        return False
    if 2 * page.count(f.BULLETED, start, stop) > page.count(others.mask, start, stop):
        return True
    if page.has(line, f.LISTED) and page.any(f.LISTED, start, stop) and not page.has(line, f.CUES):
        return False
    case = next((case for case in _CASES if page.has(line, case)), 0)
    return bool(case) and not page.any(case, start, stop) and not page.has(line, f.NUMBERS)


def count_lines(page: Page, passage: Passage) -> Amount:
    """Those that hold entries."""
    start, stop = passage.start, passage.stop
    return page.count(passage.mask, start, stop) - page.count(f.NEVER_WORDS, start, stop)


def way_to_read(page: Page, listing: Listing, is_alone: bool) -> Way:
    """`is_alone` is whether it is all of the bank."""
    passage, start, stop = listing.passage, listing.start, listing.stop
    lines, way = count_lines(page, passage), Way(rests=f.LED)

    def are_most(mask: int) -> bool:
        return 2 * page.count(mask, start, stop) > lines

    if are_most(f.COMMA_CELLS):
        way = way._replace(asked=COMMAS | QUOTED_COMMAS)
    if are_most(f.CLUED) and (lines > 1 or not page.any(f.BANK_LINE, start, stop)):
        return _with_clues(page, passage, way, lines > 1)
    split = way._replace(heads=f.STOPPED, asked=way.asked | SPACES)
    if are_most(f.NUMBERED | f.COUNTED):
        bare = way._replace(heads=f.COUNTED, rests=f.NUMBERED)
        if lines == 1 and page.has(start, f.NUMBERED):
            words = page.take(passage, split, 0, 1 << 20) - 1
            way, split = (
                (bare, split._replace(rests=f.NUMBERED))
                if page.label(start) == words
                else (way, split)
            )
        elif lines > 1 and not bears_out(page, passage, way):
            way = bare
    if page.options.split_words:
        return way._replace(asked=way.asked | SPACES)
    if lines == 1:
        is_spaced = not page.any(f.LISTED, start, stop) and (
            is_alone or page.any(f.FOUR_WORDS, start, stop)
        )
        return split if is_spaced else way
    if are_most(f.THREE_WORDS) and not bears_out(page, passage, way):
        if are_most(f.FOUR_WORDS) or bears_out(page, passage, split):
            return split
    return way


def _with_clues(page: Page, passage: Passage, way: Way, is_list: bool) -> Way:
    """The words may stand before clues, or after labels for their kinds."""
    first = page.find(f.CLUED, passage.start, passage.stop)
    if not page.has(first, f.LED) and holds_any(page, passage.part(first, first + 1), Way()):
        return way  # It is a phrase, such as Star Wars: A New Hope.
    heads, rests = way._replace(heads=f.CLUED), way._replace(rests=f.CLUED | f.LED)
    has_heads = bears_out(page, passage, heads, sample=_CLUES_TRIED) or bears_out(
        page, passage, heads
    )
    has_rests = bears_out(page, passage, rests, sample=_CLUES_TRIED if has_heads else SAMPLE)
    if has_heads and has_rests and not page.any(f.LED, passage.start, passage.stop):
        return way._replace(asked=way.asked | MARKS)
    if has_rests:
        return rests
    is_led = 2 * page.count(f.LED, passage.start, passage.stop) > count_lines(page, passage)
    return heads if has_heads or (is_list and not is_led) else way


def without_notes(page: Page, listing: Listing, way: Way) -> Way:
    """Of a table, a column that has nothing in the grid may be clues, notes or another puzzle."""
    passage, start, stop = listing.passage, listing.start, listing.stop
    if way.heads or page.count(f.LISTED, start, stop) < 2:
        return way
    for column in range(1, _MOST_COLUMNS):
        others = way._replace(low=column)
        own = others._replace(high=column + 1)
        if page.take(passage, own, 0, 3) < (2 if column == 1 or passage.side != WHOLE else 3):
            break
        if not holds_any(page, passage, own):
            if not bears_out(page, passage, way._replace(high=column)):
                break
            is_table = passage.side != WHOLE or page.any(f.CELLED, start, stop)
            if column == 1 and is_table and not holds_any(page, passage, others):
                listing.doubts.append(("column", start))
                return way._replace(high=1)
            listing.doubts.append(("column kept", start))
            break
    return way
