"""Judges one line of a puzzle file, as `read.layout.lines` does, or declines it."""

from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from ..aot import helper, u
from ..model.arrays import I64, U8, U32

TAB, LF, CR, SPACE, BAR, COLON, STOP, BRACKET, ZERO = b"\t\n\r |:.)0"
# A character's traits are these bits, above its small form. One that has none is declined.
LETTER, DIGIT, SIGN, HOLE, SEPARATOR, BULLET, STROKE, UNPACKED, CAPITAL, SMALL, CUE = (
    1 << bit for bit in range(16, 27)
)
FOLDED = 0xFFFF
# The kinds of line. The first three are gaps.
BLANK, EMPTY, RULE, ROW, TOKEN, NUMBERS, WORDS, LIST, COLUMNS, DECLINED = range(10)
# A line's flags are its characters' traits, and these.
CUE_WORD, LONE_CUE, ROW_END, GAPPED, SIDES, COUNTED = 1, 2, 4, 8, 16, 32
_CUE_SLOTS = 4096


class Text(NamedTuple):
    data: U8  # Each file ends with a line feed, and four more follow the last.
    traits: U32  # of each 16-bit code point
    cues: I64  # from `cue_table`


class Line(NamedTuple):
    kind: int
    start: int  # Its text, less padding, is data[start:stop].
    stop: int
    width: int  # its cells, or its numbers, or else its letters and digits
    style: int  # how a row is indented and parted; or the numbers, in 16 bits each
    flags: int
    rest: int  # where the text beside a row starts, or that after a colon; or 0


def cue_table(words: Iterable[str], lone: Container[str]) -> I64:
    """A hash table with linear probing. The lowest bit marks a word that is a cue by itself."""
    table = np.zeros(_CUE_SLOTS, np.int64)
    for word in words:
        code = 0
        for letter in word:
            code = hashed(code, ord(letter))
        slot = code % _CUE_SLOTS
        while table[slot]:
            slot = (slot + 1) % _CUE_SLOTS
        table[slot] = 2 * code + (word in lone)
    return table


@helper
def hashed(code: int, trait: int) -> int:
    return (code * 1_000_003 + (trait & FOLDED)) & 0xFF_FFFF_FFFF


@helper
def cue_flags(cues: I64, code: int) -> int:
    slot = code & (_CUE_SLOTS - 1)
    while cues[u(slot)] and cues[u(slot)] >> 1 != code:
        slot = (slot + 1) & (_CUE_SLOTS - 1)
    return (CUE_WORD | LONE_CUE * (cues[u(slot)] & 1)) if cues[u(slot)] else 0


@helper
def decode(data: U8, at: int) -> tuple[int, int]:
    """(code point, bytes) of the UTF-8 here. The point is 0 if it is invalid or over 16 bits."""
    lead = data[u(at)] + 0
    if lead < 0x80:
        return lead, 1
    second, third = data[u(at + 1)] ^ 0x80, data[u(at + 2)] ^ 0x80
    if 0xC2 <= lead < 0xE0 and second < 0x40:
        return (lead & 0x1F) << 6 | second, 2
    point = (lead & 0x0F) << 12 | second << 6 | third
    valid = lead >> 4 == 0xE and second < 0x40 and third < 0x40 and point >= 0x800
    return (point, 3) if valid else (0, 1)


@helper
def past_spaces(data: U8, at: int) -> int:
    while data[u(at)] == SPACE:
        at += 1
    return at


@helper
def past_padding(text: Text, at: int) -> int:
    data = text.data
    while data[u(at)] == SPACE or (data[u(at)] < 0x80 and text.traits[data[u(at)]] & SEPARATOR):
        at += 1
    return at


@helper
def ends_line(data: U8, at: int) -> bool:
    return data[u(at)] == LF or (data[u(at)] == CR and data[u(at + 1)] == LF)


@helper
def judge(text: Text, begin: int, cells: U32, size: int) -> Line:
    """The line that begins here. If it could be a row, its cells are put at cells[size:]."""
    start = past_padding(text, begin)
    if ends_line(text.data, start):
        return Line(
            BLANK if start == past_spaces(text.data, begin) else EMPTY, start, start, 0, 0, 0, 0
        )
    line = as_token(text, begin, start, cells, size)
    if line.kind == DECLINED and line.width == 1:
        line = as_row(text, begin, cells, size)
    if line.kind == DECLINED:
        line = as_numbers(text, start)
    elif not line.flags & LETTER and cells[u(size)] == STOP and text.data[u(start)] != STOP:
        if line.kind == TOKEN and line.width > 2 and is_solid(text.data, start, line.stop):
            return Line(RULE, start, line.stop, line.width, 0, 0, 0)
        if line.kind == TOKEN or text.data[u(start)] != ord("#"):
            return Line(DECLINED, start, start, 0, 0, 0, 0)  # It may be a rule, or holes.
    return as_text(text, start) if line.kind == DECLINED else line


@helper
def is_solid(data: U8, start: int, stop: int) -> bool:
    at = start
    while at < stop and data[u(at)] == data[u(start)]:
        at += 1
    return at == stop


@helper
def as_token(text: Text, begin: int, start: int, cells: U32, size: int) -> Line:
    data, traits = text.data, text.traits
    at, width, flags, code, point = start, 0, 0, 0, 0
    while True:
        following, length = decode(data, at)
        trait = traits[u(following)]
        if not trait & (LETTER | HOLE):
            break
        point = following
        cells[u(size + width)] = STOP if trait & HOLE else point
        at, width, flags = at + length, width + 1, flags | trait
        if width < 16:
            code = hashed(code, trait)
    flags = flags & ~FOLDED | ROW_END * is_row_end(traits, point)
    if width < 2 or not ends_line(data, past_padding(text, at)):
        return Line(DECLINED, start, at, width, 0, 0, 0)
    if flags & HOLE:  # It may be such as NO_WRAP.
        flags |= as_text(text, start).flags & CUE_WORD if width < 200 else 0
    elif width < 16 and cue_flags(text.cues, code) & LONE_CUE:
        flags |= LONE_CUE
    return Line(TOKEN, start, at, width, start - begin, flags, 0)


@helper
def is_row_end(traits: U32, point: int) -> bool:
    return traits[u(point)] & HOLE != 0 and (point == ord("-") or point > 0x7F)


@helper
def as_row(text: Text, begin: int, cells: U32, size: int) -> Line:
    """Cells parted evenly by spaces or by one separator, and perhaps text beside them."""
    data, traits = text.data, text.traits
    start = past_spaces(data, begin)
    framed = data[u(start)] == BAR
    at = past_spaces(data, start + 1) if framed else start
    first = at + decode(data, at)[1]
    second = past_spaces(data, first)
    separator = data[u(second)] + 0
    if separator >= 0x80 or not traits[u(separator)] & SEPARATOR:
        separator = SPACE
    pitch, width, empty, flags, last, stop = second - first, 0, 0, 0, 0, at
    while True:
        point, length = decode(data, at)
        trait = traits[u(point)]
        after = data[u(at + length)]
        if point == separator and width:
            at, empty = past_spaces(data, at + 1), empty + 1
            continue
        if not trait & (LETTER | HOLE) or (after > SPACE and after != separator):
            break
        while empty:
            cells[u(size + width)] = STOP
            width, empty, flags = width + 1, empty - 1, flags | HOLE
        cells[u(size + width)] = STOP if trait & HOLE else point
        width, flags, last, stop = width + 1, flags | trait, point, at + length
        at = past_spaces(data, stop)
        if separator == SPACE:
            if at - stop != pitch:
                break
        elif data[u(at)] == separator:
            at = past_spaces(data, at + 1)
        else:
            break
    flags = flags & ~FOLDED | ROW_END * is_row_end(traits, last)
    rest = 0 if ends_line(data, at) else at
    if separator == SPACE:
        fits = not framed and (not rest or at - stop > pitch)
        style = (start - begin) << 32 | pitch << 8 | SPACE
    else:
        fits = not (separator == BAR and (empty or rest)) and (separator == BAR or not framed)
        fits = fits and (
            not rest
            or (
                data[u(past_spaces(data, stop))] == separator
                and stop - start < 4 * width
                and not flags & HOLE
            )
        )
        style = framed << 8 | separator
    if not fits or width < (3 if rest else 2):
        return Line(DECLINED, start, at, 0, 0, 0, 0)
    return Line(ROW, start + framed, stop, width, style, flags, rest)


@helper
def as_numbers(text: Text, start: int) -> Line:
    """Up to three numbers, or a size such as 5x7."""
    data = text.data
    at, stop, count, numbers, flags = start, start, 0, 0, 0
    while ZERO <= data[u(at)] <= ZERO + 9 and count < 3:
        number, stop = 0, at
        while ZERO <= data[u(stop)] <= ZERO + 9 and stop < at + 5:
            number, stop = 10 * number + data[u(stop)] - ZERO, stop + 1
        numbers, count = numbers << 16 | number, count + 1
        at = past_padding(text, stop)
        if number > FOLDED or (at == stop and ZERO <= data[u(at)] <= ZERO + 9):
            count = 4
        elif count == 1 and data[u(at)] | 0x20 == ord("x") and at == past_spaces(data, stop):
            at, flags = past_spaces(data, at + 1), SIDES
        elif data[u(past_spaces(data, stop))] == BAR:
            count = 4
    fits = 0 < count < 4 and ends_line(data, at) and (count == 2 or not flags)
    return Line(NUMBERS if fits else DECLINED, start, stop, count, numbers, flags, 0)


@helper
def as_text(text: Text, start: int) -> Line:
    """Words, a title or a rule. It is declined if it has enough single letters to be a row."""
    data, traits = text.data, text.traits
    at, stop, rest = start, start, 0
    flags = pending = width = count = strokes = others = 0
    run = longest = code = runs = singles = field = in_a_row = 0
    odd = data[u(start)] == ord("'") or (
        data[u(start + 1)] == ord("'") and data[u(start)] & 0xDF == ord("[")
    )
    while True:
        point, length = decode(data, at)
        trait = traits[u(point)]
        if run and not trait & LETTER:
            flags |= cue_flags(text.cues, code) & CUE_WORD if run < 16 else 0
            longest, runs, singles, run, code = (
                max(longest, run),
                runs + 1,
                singles + (run == 1),
                0,
                0,
            )
        if point == SPACE or trait & SEPARATOR or not trait:
            if field:
                in_a_row = in_a_row + 1 if field == 1 else 0
                singles += (
                    field == 1
                    and not traits[data[u(at - 1)]] & LETTER
                    and data[u(at - 1)] not in (ord("-"), ord("*"))
                    and data[u(at - 1)] < 0x80
                )
                odd |= in_a_row > 1
            field = 0
            if not trait:
                break
            wide = point == TAB or (point == SPACE and data[u(at + 1)] == SPACE)
            odd |= wide and in_a_row == 1 and point == SPACE
            pending |= UNPACKED | GAPPED * wide | (0 if point == TAB else trait & SEPARATOR)
        else:
            flags, pending, stop = flags | pending | trait & ~FOLDED, 0, at + length
            field, count, width = field + 1, count + 1, width + (trait & (LETTER | DIGIT) != 0)
            strokes += trait & STROKE != 0
            others += not trait & STROKE and point != COLON and point != ord("+")
            if trait & LETTER:
                run, code = run + 1, hashed(code, trait)
            elif point == COLON and not rest:
                rest = at + 1
        at += length
    if not ends_line(data, at):
        return Line(DECLINED, start, stop, 0, 0, 0, 0)
    if strokes > 1 and not others:
        return Line(RULE, start, stop, strokes, 0, 0, 0)
    ending = data[u(stop - 1)]
    flags |= CUE_WORD * (longest < 3 or ending == STOP or ending == ord("!") or ending == ord("?"))
    flags |= COUNTED * (data[u(start)] | 1 == ord("1"))
    if data[u(start)] == ending == ord("-") and not runs and stop - start == count + 2 == width + 4:
        odd, singles = False, 0  # - 7 -
    if odd or count < 2 or (singles > 1 and 2 * singles >= runs):
        return Line(DECLINED, start, stop, 0, 0, flags, 0)
    if not flags & UNPACKED:
        return Line(TOKEN, start, stop, count, -1, flags, 0)
    listed = flags & (SEPARATOR | BULLET) or past_marker(data, start) > start
    return Line(
        LIST if listed else COLUMNS if flags & GAPPED else WORDS, start, stop, width, 0, flags, rest
    )


@helper
def past_marker(data: U8, start: int) -> int:
    """Past the `- ` or `1. ` of a list, if there is one."""
    at = start
    while ZERO <= data[u(at)] <= ZERO + 9 and at < start + 7:
        at += 1
    mark = data[u(at)]
    is_mark = (
        (mark == STOP or mark == BRACKET) if at > start else (mark == ord("-") or mark == ord("*"))
    )
    return past_spaces(data, at + 1) if is_mark and data[u(at + 1)] == SPACE else start
