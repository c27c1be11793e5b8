"""Chooses how the lines of a listing part into entries, and what of them is clues or notes."""

from ....kernels.read.banks import WHOLE
from ....kernels.read.entries import (
    BARE,
    BY_LIST,
    COMMAS,
    INITIAL,
    JOINT,
    MARKS,
    NONE,
    PLAIN,
    QUOTED_COMMAS,
    SIGNED,
    SPACES,
)
from ....model.errors import MAX_WORDS
from ..lines import flags as f
from ..trace.page import OWN, Page, Passage, Way
from .evidence import SAMPLE, bears_out, count_held, holds_any, holds_most
from .listings import Listing, are_most, count_lines

_MOST_COLUMNS = 4
_CLUES_TRIED = 3


def way_to_read(page: Page, listing: Listing, is_alone: bool) -> Way:
    """`is_alone` is whether it is all of the bank."""
    if listing.way:
        return listing.way
    passage, start, stop = listing.passage, listing.start, listing.stop
    lines, way = (
        count_lines(page, passage),
        Way(rests=f.LED * _has_labels(page, passage), ordinals=BY_LIST),
    )
    if are_most(page, passage, f.COMMA_CELLS):
        way = way._replace(asked=COMMAS | QUOTED_COMMAS)
    if page.any(f.JOINED, start, stop):  # It may be a phrase, such as salt and pepper.
        parted = way._replace(asked=way.asked | JOINT)
        is_phrase = count_held(page, passage, parted) <= count_held(page, passage, way) + 1
        if is_phrase and page.any(f.STOPPED, start, stop):
            is_phrase = count_held(page, passage, way) == page.take(passage, way, 0, MAX_WORDS)
        way = way if is_phrase else parted
    if are_most(page, passage, f.CLUED) and (lines > 1 or not page.any(f.BANK_LINE, start, stop)):
        return _with_clues(page, passage, way, lines > 1)
    split = way._replace(heads=f.STOPPED, asked=way.asked | SPACES)
    if are_most(page, passage, f.NUMBERED | f.COUNTED):
        has_counts = page.count(f.COUNTED, start, stop) > page.count(f.NUMBERED, start, stop)
        bare = way._replace(heads=f.COUNTED * has_counts, rests=f.NUMBERED)
        if lines > 1:
            is_column = are_most(page, passage, f.LISTED)
            if is_column and are_most(page, passage, f.NUMBERED):
                way = bare._replace(ordinals=BARE)
            else:
                are_pairs = is_column and not page.take(passage, Way(low=2), 0, 1)
                way = bare if are_pairs or not bears_out(page, passage, way) else way
        elif page.label(start) == page.take(passage, split, 0, MAX_WORDS) - 1 and not holds_any(
            page, passage, way._replace(high=1)
        ):  # 3 cat dog hen
            way, split = bare, split._replace(rests=f.NUMBERED)
    if page.options.split_words:
        return way._replace(asked=way.asked | SPACES)
    if lines == 1:
        is_all = is_alone or (
            page.any(f.FOUR_WORDS, start, stop) and not holds_any(page, passage, way)
        )
        return split if is_all and not page.any(f.LISTED, start, stop) else way
    if not are_most(page, passage, f.THREE_WORDS) or bears_out(page, passage, way):
        return way
    is_spaced = are_most(page, passage, f.FOUR_WORDS) or bears_out(page, passage, split)
    return split if is_spaced else way


def with_ordinals(page: Page, passage: Passage, way: Way, bank: list[Listing]) -> Way:
    """The grid overrules the list: it may hold most entries uncut, or more of them cut."""
    if way.ordinals != BY_LIST or not page.any(f.ORDINAL | f.NUMBERED, passage.start, passage.stop):
        return way
    uncut, cut = way._replace(ordinals=NONE), way._replace(ordinals=SIGNED)
    is_held = holds_most(page, passage, uncut, _CLUES_TRIED) and holds_most(page, passage, uncut)
    if is_held and count_held(page, passage, uncut) >= count_held(page, passage, cut):
        return uncut
    # The first few, as the whole list cuts them.
    first = page.take(passage, way, 0, MAX_WORDS).at_most(_CLUES_TRIED)
    if page.count_found(first, 2, OWN) == first:
        return way
    # A short part of a bank may have too few ordinals to show that it is numbered.
    if not any(are_most(page, each.passage, f.ORDINAL | f.NUMBERED) for each in bank):
        return way
    return cut if count_held(page, passage, cut) > count_held(page, passage, way) else way


def _has_labels(page: Page, passage: Passage) -> bool:
    """Where only a tab follows WORDS, it may be the first entry of its line."""
    line = page.find(f.BANK_LINE, passage.start, passage.stop)
    if line == passage.stop or page.has(line, f.CLUED):
        return True
    return line == passage.start and not holds_any(page, passage.part(line, line + 1), Way(high=1))


def _with_clues(page: Page, passage: Passage, way: Way, is_list: bool) -> Way:
    """The words may stand before clues, or after labels for their kinds."""
    first = page.find(f.CLUED, passage.start, passage.stop)
    if not page.has(first, f.LED | f.BRACKETED) and holds_any(
        page, passage.part(first, first + 1), Way(high=1, ordinals=PLAIN | INITIAL)
    ):
        return way  # It is a phrase, such as Star Wars: A New Hope.
    heads, rests = way._replace(heads=f.CLUED), way._replace(rests=f.CLUED | f.LED)
    has_heads = any(bears_out(page, passage, heads, sample=n) for n in (_CLUES_TRIED, SAMPLE))
    if bears_out(page, passage, rests, sample=_CLUES_TRIED if has_heads else SAMPLE):
        are_pairs = has_heads and not page.any(f.LED, passage.start, passage.stop)
        if page.has(first, f.BRACKETED):
            return heads if has_heads else rests
        if are_pairs and count_held(page, passage, heads) > 2 * count_held(page, passage, rests):
            return heads  # The first few clues only happen to be in the grid.
        return way._replace(asked=way.asked | MARKS) if are_pairs else rests
    return heads if has_heads or (is_list and not are_most(page, passage, f.LED)) else way


def without_notes(page: Page, listing: Listing, way: Way) -> Way:
    """Of a table, a column that has nothing in the grid may be clues, notes or another puzzle."""
    passage, start, stop = listing.passage, listing.start, listing.stop
    if way.heads or page.count(f.LISTED, start, stop) < 2:
        return way
    for column in range(1, _MOST_COLUMNS):
        own = way._replace(low=column, high=column + 1)
        fewest = 2 if column == 1 or passage.side != WHOLE else 3
        if page.take(passage, own, 0, fewest) < fewest:
            break
        if holds_any(page, passage, own):
            continue
        if bears_out(page, passage, way._replace(high=column)):
            is_table = passage.side != WHOLE or page.any(f.CELLED, start, stop)
            if column == 1 and is_table and not holds_any(page, passage, way._replace(low=1)):
                listing.doubt("column", start)
                return way._replace(high=1)
            listing.doubt("column kept", start)
        break
    return way
