"""Copies the entries of some lines of a page out, as the verdicts on those lines direct."""

from typing import NamedTuple

from ...aot import helper, u, wide
from ...model.texts import Texts
from ..characters import NO_ROOM, Text, append_text
from .cells import FAR_AWAY, advance
from .entries import BY_LIST, PLAIN, QUOTES, Count, Segment, cut_line, met, next_kind
from .lines import BODY, HEAD_END, PARTING, REST, REST_END, SEPARATOR, STOP, Lines, field, offset

# A verdict gives the partings that hold, and shifted by this, those that hold if they are asked
# for. A line that is one plain word has none at all, and is copied as it is.
OPTIONAL = 8
# Which part of each line is meant.
WHOLE, BEFORE_CELLS, AFTER_CELLS = range(3)
QUOTE_MARK = ord('"')


class Choice(NamedTuple):
    """Which entries are meant."""

    start: int
    stop: int
    side: int
    edge: int  # the field of the verdict at which a side meets the cells
    place: int  # and the place, where that leaves the side more
    skipped: int  # Lines with these flags are left out,
    heads: int  # those with these give what stands before their clue,
    rests: int  # and those with these give what follows their label.
    asked: int  # the optional partings
    ordinals: int  # the kinds that are cut, or BY_LIST
    low: int  # Of each line's entries, only these are taken.
    high: int
    after: int  # They are put after so many words,
    most: int  # until there are so many.


@helper
def copy_entries(text: Text, lines: Lines, choice: Choice, out: Texts, first: int) -> int:
    """Words are counted from the `first` of `out`. Returns their number, or NO_ROOM."""
    kind, tried = PLAIN if choice.ordinals == BY_LIST else choice.ordinals, 0
    while True:
        size, most, count = first + choice.after, first + choice.most, Count(0, 0, 0, 0, 0, 0, 0)
        for line in range(choice.start, choice.stop):
            if lines.flags[u(line)] & choice.skipped or size >= most:
                continue
            at, stop = span_of(text, lines, line, choice)
            parting = field(lines, line, PARTING)
            if not parting and choice.side == WHOLE and choice.low == 0 and at < stop:
                if append_text(text.data, at, stop, out, size):
                    return NO_ROOM
                size, count = size + 1, met(count, 1, 0)
                continue
            parting, quotes = parting | parting >> OPTIONAL & choice.asked, 0
            for place in range(lines.cut.starts[u(line)], at if parting & QUOTES else 0):
                quotes ^= text.data[u(place)] == QUOTE_MARK
            segment = Segment(at, stop, parting, quotes, choice.low, choice.high)
            size, count = cut_line(text, segment, kind, count, out, size, most)
            if size == NO_ROOM:
                return NO_ROOM
        tried, kind = tried | kind, next_kind(count, kind, tried)
        if kind < 0 or choice.ordinals != BY_LIST:
            return size - first


@helper
def span_of(text: Text, lines: Lines, line: int, choice: Choice) -> tuple[int, int]:
    start, stop = offset(lines, line, BODY), offset(lines, line, STOP)
    if choice.side != WHOLE:
        start, edge = wide(lines.cut.starts[u(line)]), offset(lines, line, choice.edge)
        if 0 < choice.place < FAR_AWAY:
            at = advance(text, start, stop, field(lines, line, SEPARATOR), 0, choice.place)[0]
            edge = max(edge, at) if choice.side == BEFORE_CELLS else min(edge, at)
        start, stop = (start, edge) if choice.side == BEFORE_CELLS else (edge, stop)
    flags, head_end = lines.flags[u(line)], offset(lines, line, HEAD_END)
    if flags & choice.heads and start < head_end < stop:
        return start, head_end
    rest = offset(lines, line, REST)
    if flags & choice.rests and start < rest <= stop:
        return rest, min(stop, offset(lines, line, REST_END))
    return start, stop
