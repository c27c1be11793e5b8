"""Judges one line of a puzzle file, as `read.layout.lines` does, or declines it."""

from typing import NamedTuple

from ..aot import helper, u
from ..model.arrays import U8, U32
from .page_text import (
    APOSTROPHE,
    BAR,
    BULLET,
    COLON,
    CUE,
    CUE_WORD,
    DASH,
    DIGIT,
    FOLDED,
    FRAME,
    HOLE,
    LETTER,
    LONE_CUE,
    SEPARATOR,
    SPACE,
    STAR,
    STOP,
    STROKE,
    TAB,
    UNPACKED,
    ZERO,
    Text,
    cue_flags,
    decode,
    ends_line,
    hashed,
    is_ascii_letter,
    is_digit,
    past_marker,
    past_padding,
    past_spaces,
)  # fmt: skip

# The kinds of line. The first three are gaps.
BLANK, EMPTY, RULE, ROW, TOKEN, NUMBERS, WORDS, LIST, COLUMNS, DECLINED = range(10)
# A line's flags are its characters' traits, the cue flags of its words, and these.
ROW_END = 4  # It ends with a hole mark that may only be there to end it.
GAPPED = 8  # It has a tab or a wide gap.
EXPLICIT = 16  # 5x7
COUNTED = 32  # It starts with 0 or 1.
LISTING = 64  # Several entries follow its colon.
NO_CELLS = -1  # the style of a token that cannot be a row


class Line(NamedTuple):
    kind: int
    start: int  # Its text, less padding, is data[start:stop].
    stop: int
    width: int  # its cells, or its numbers, or else its letters and digits
    style: int  # how a row is indented and parted; or the numbers, in 16 bits each
    flags: int
    rest: int  # where the text beside a row starts, or that after a label's colon; or 0


@helper
def judge(text: Text, begin: int, cells: U32, size: int) -> Line:
    """The line that begins here. If it could be a row, its cells are put at cells[size:]."""
    data, start = text.data, past_padding(text, begin)
    if ends_line(data, start):
        return Line(BLANK if start == past_spaces(data, begin) else EMPTY, start, start, 0, 0, 0, 0)
    line = as_token(text, begin, start, cells, size)
    if line.kind == DECLINED and line.width == 1:
        line = as_row(text, begin, cells, size)
    if line.kind == DECLINED:
        line = as_numbers(text, start)
    elif not line.flags & LETTER and data[u(start)] != STOP:  # It may be a rule, or holes.
        if line.kind == TOKEN and line.width > 2 and is_solid(data, start, line.stop):
            return Line(RULE, start, line.stop, line.width, 0, 0, 0)
        if line.kind == TOKEN or data[u(start)] != ord("#"):
            return Line(DECLINED, start, start, 0, 0, 0, 0)
    if line.kind != DECLINED and not (line.kind == TOKEN and line.flags & HOLE):
        return line
    words = as_text(text, start)
    if line.kind == DECLINED:
        return words
    flags = line.flags | words.flags & CUE_WORD  # It may be such as NO_WRAP.
    return Line(TOKEN, start, line.stop, line.width, line.style, flags, 0)


@helper
def is_solid(data: U8, start: int, stop: int) -> bool:
    at = start
    while at < stop and data[u(at)] == data[u(start)]:
        at += 1
    return at == stop


@helper
def row_flags(traits: U32, flags: int, last: int) -> int:
    is_end = traits[u(last)] & HOLE != 0 and (last == DASH or last > 0x7F)
    return flags & ~FOLDED | ROW_END * is_end


@helper
def as_token(text: Text, begin: int, start: int, cells: U32, size: int) -> Line:
    at, flags, last = start, 0, 0
    while is_ascii_letter(text.data[u(at)]):  # The commonest case, which has to be quick.
        cells[u(size + at - start)] = text.data[u(at)]
        at, flags = at + 1, flags | text.traits[text.data[u(at)]]
    width = at - start
    while True:
        point, length = decode(text.data, at)
        trait = text.traits[u(point)]
        if not trait & (LETTER | HOLE):
            break
        cells[u(size + width)] = STOP if trait & HOLE else point
        at, width, flags, last = at + length, width + 1, flags | trait, point
    if width == 1:  # With a separator, it would be a row.
        is_alone = start == past_spaces(text.data, begin) and flags & LETTER != 0
        is_whole = is_alone and ends_line(text.data, past_spaces(text.data, at))
    else:
        is_whole = width > 0 and ends_line(text.data, past_padding(text, at))
    if not is_whole:
        return Line(DECLINED, start, at, width, 0, 0, 0)
    code = 0
    for cell in range(size, size + width * (width < 12)):
        code = hashed(code, text.traits[cells[u(cell)]])
    lone = cue_flags(text.cues, code) & LONE_CUE
    return Line(
        TOKEN, start, at, width, start - begin, row_flags(text.traits, flags, last) | lone, 0
    )


@helper
def as_row(text: Text, begin: int, cells: U32, size: int) -> Line:
    """Cells parted evenly by spaces or by one separator, and perhaps text beside them."""
    data, traits = text.data, text.traits
    start = past_spaces(data, begin)
    framed = data[u(start)] == BAR
    at = past_spaces(data, start + framed)
    first = at + decode(data, at)[1]
    pitch = past_spaces(data, first) - first
    separator = data[u(first + pitch)] + 0 if traits[data[u(first + pitch)]] & SEPARATOR else SPACE
    is_tight = pitch == (separator == SPACE)
    width = flags = last = empty = 0
    stop = at
    while True:
        point, length = decode(data, at)
        trait, after = traits[u(point)], data[u(at + length)]
        if trait & (LETTER | HOLE) and (after <= SPACE or after == separator):
            for _ in range(empty):
                cells[u(size + width)] = STOP
                width, flags = width + 1, flags | HOLE
            cells[u(size + width)] = STOP if trait & HOLE else point
            width, flags, last, stop, empty = width + 1, flags | trait, point, at + length, 0
            # The commonest case has to be quick: an ASCII letter between single separators.
            while is_tight and data[u(stop)] == separator and is_ascii_letter(data[u(stop + 1)]):
                if data[u(stop + 2)] != separator:
                    break
                cells[u(size + width)] = data[u(stop + 1)]
                width, stop, last, flags = width + 1, stop + 2, 0, flags | LETTER
            at = past_spaces(data, stop)
            if (at - stop != pitch) if separator == SPACE else (data[u(at)] != separator):
                break
            at = past_spaces(data, at + (separator != SPACE))
        elif point == separator and width:
            at, empty = past_spaces(data, at + 1), empty + 1
        else:
            break
    rest = 0 if ends_line(data, at) else at
    if separator == SPACE:
        fits = not framed and (not rest or at - stop > pitch)
        fits = fits and (width > 2 or traits[u(decode(data, start)[0])] & LETTER != 0)
    elif separator == BAR:
        fits = not (empty or rest)
    else:
        is_parted = data[u(past_spaces(data, stop))] == separator and past_padding(text, at) == at
        fits = not framed and (not rest or (is_parted and not flags & HOLE))
    style = ((start - begin) << 32 | pitch << 8 if separator == SPACE else framed << 8) | separator
    kind = ROW if fits and width >= (3 if rest else 2) else DECLINED
    return Line(kind, start + framed, stop, width, style, row_flags(traits, flags, last), rest)


@helper
def as_numbers(text: Text, start: int) -> Line:
    """Up to three numbers, or a size such as 5x7."""
    data = text.data
    at, stop, count, numbers, flags, fits = start, start, 0, 0, 0, True
    while is_digit(data[u(at)]) and count < 3 and fits:
        number, stop = 0, at
        while is_digit(data[u(stop)]) and stop < at + 6:
            number, stop = 10 * number + data[u(stop)] - ZERO, stop + 1
        fits = number <= FOLDED and stop < at + 6 and data[u(past_spaces(data, stop))] != BAR
        numbers, count, at = numbers << 16 | number, count + 1, past_padding(text, stop)
        if count == 1 and data[u(at)] | 0x20 == ord("x") and at == past_spaces(data, stop):
            at, flags = past_spaces(data, at + 1), EXPLICIT
    fits = fits and count > 0 and ends_line(data, at) and (count == 2 or not flags)
    return Line(NUMBERS if fits else DECLINED, start, stop, count, numbers, flags, 0)


@helper
def as_text(text: Text, start: int) -> Line:
    """Words, a title or a rule."""
    data = text.data
    at, stop, rest = start, start, 0
    flags = tail = gaps = width = count = strokes = frame = 0  # `tail` is the flags past a colon.
    while True:
        point, length = decode(data, at)
        trait = text.traits[u(point)]
        if not trait:
            break
        if point == SPACE or trait & SEPARATOR:
            is_wide = point == TAB or (point == SPACE and data[u(at + 1)] == SPACE)
            gaps |= UNPACKED | GAPPED * is_wide | (0 if point == TAB else trait & SEPARATOR)
        else:
            seen = trait & ~FOLDED | (0 if stop == rest else gaps)
            flags, tail, gaps, stop = flags | seen | gaps, tail | seen, 0, at + length
            count, width = count + 1, width + (trait & (LETTER | DIGIT) != 0)
            strokes, frame = strokes + (trait & STROKE != 0), frame + (trait & FRAME != 0)
            if point == COLON and not rest:
                rest, tail = stop, 0
        at += length
    if not ends_line(data, at):
        return Line(DECLINED, start, stop, 0, 0, 0, 0)
    if strokes > 1 and frame == count:
        return Line(RULE, start, stop, strokes, 0, 0, 0)
    worded, is_rowlike = word_flags(text, past_marker(data, start), stop)
    first, last = data[u(start)], data[u(stop - 1)]
    flags |= worded | CUE_WORD * (rest > 0 or last in (STOP, ord("!"), ord("?")))
    flags |= COUNTED * (first | 1 == ord("1"))
    is_page_number = first == last == DASH and stop - start == count + 2 == width + 4
    is_quoted = first == APOSTROPHE or (data[u(start + 1)] == APOSTROPHE and first > ord("Z"))
    is_ruled = strokes > 3 and flags & GAPPED != 0 and text.traits[first] & LETTER == 0
    if (
        (is_rowlike and (flags & LETTER or not is_page_number))
        or is_quoted
        or is_ruled
        or count < 2
    ):
        return Line(DECLINED, start, stop, 0, 0, flags, 0)
    if not flags & UNPACKED:
        return Line(TOKEN, start, stop, count, NO_CELLS, flags, 0)
    if 0 < rest < stop and (past_padding(text, rest) == rest or not tail & LETTER or tail & CUE):
        rest = 0  # Whether this is a label depends on the whole line.
    marker = past_padding(text, rest)
    if rest and (tail & (SEPARATOR | BULLET | GAPPED) or past_marker(data, marker) > marker):
        flags |= LISTING
    is_list = flags & (SEPARATOR | BULLET) or past_marker(data, start) > start
    kind = LIST if is_list else COLUMNS if flags & GAPPED else WORDS
    return Line(kind, start, stop, width, 0, flags, rest)


@helper
def word_flags(text: Text, at: int, stop: int) -> tuple[int, bool]:
    """(CUE_WORD if the wording may be a cue, whether enough stands singly for a damaged row)."""
    data, traits = text.data, text.traits
    flags = letters = longest = code = words = singles = field = in_a_row = 0
    is_rowlike = False
    while at <= stop:
        point, length = decode(data, at)
        trait = traits[u(point)]
        if trait & LETTER:
            letters, code = letters + 1, hashed(code, trait)
        elif letters:
            flags |= cue_flags(text.cues, code) & CUE_WORD
            longest, words, singles = max(longest, letters), words + 1, singles + (letters == 1)
            letters = code = 0
        if point != SPACE and trait and not trait & SEPARATOR:
            field += 1
        elif field:
            sign = data[u(at - 1)]
            is_cell = sign < 0x80 and not traits[sign] & LETTER and sign not in (DASH, STAR)
            singles += field == 1 and is_cell
            in_a_row, field = in_a_row + 1 if field == 1 else 0, 0
            is_wide = point == TAB or point == data[u(at + 1)] == SPACE
            is_rowlike |= in_a_row > (0 if is_wide else 1)
        at += length
    return flags | CUE_WORD * (longest < 3), is_rowlike or (singles > 1 and 2 * singles >= words)
