"""Judges a line by its shape alone: could it be a row, and what stands beside its cells?"""

import re
from functools import lru_cache
from itertools import groupby, pairwise
from struct import pack

from ....kernels.read.banks import OPTIONAL
from ....kernels.read.cells import BRACKETED, SPACED
from ....kernels.read.entries import COMMAS, SPACES
from ....kernels.read.lines import Verdict
from ....kernels.read.shapes import MOST_SPACES
from ....model.grids import MAX_CELL_LETTERS
from ...entries.partings import marker_end
from ...text.characters import HOLE_MARKS, STROKES
from . import flags as f
from .wording import case_of, wording_of

Span = tuple[int, int]

_SEPARATORS = "\t|;,"
_MOST_NUMBERS = 4  # a case number, rows, columns and words
_SURE_CELLS = 3  # So many single letters in a row are a row, whatever stands beside them.
_NOT_PACKED = frozenset(':"()[]{}<>')
# A row as a program prints it: ['C', 'A', 'T'], or [C][A][T], or ['CAT'],
_BRACKETED_ROW = r"""[\[({]+ *(?:['"]?[\w.]['"]?[, ]+)+['"]?[\w.]['"]? *[\])}]+|\[\w\] ?\[\w.*\]"""
_BRACKETED_TOKEN = r"""[\[({]* *['"](\w+)['"] *[\])}]*"""


@lru_cache(1 << 15)
def verdict_on(shape: bytes) -> bytes:
    """As the kernels take it."""
    text = shape.decode("utf-8", "surrogatepass")
    flags, separator, parting, *places = _judge(text, 0, len(text), False)
    flags |= f.INDENTED * text.startswith(" " * MOST_SPACES)
    if not shape.isascii():
        places = [len(text[:place].encode("utf-8", "surrogatepass")) for place in places]
    return pack(f"{len(Verdict._fields)}q", flags, separator, parting, *places)


def _judge(shape: str, start: int, stop: int, is_celled: bool) -> Verdict:
    start, stop = _stripped(shape, start, stop, " ")
    text = shape[start:stop]
    if not text:
        return _line(f.BLANK, start, stop)
    if _is_rule(text):
        return _rule(shape, start, stop)
    if text[0] in "[({'" and (printed := _printed(shape, start, stop)):
        return printed
    if _is_marked_entry(text):
        return _worded(shape, _line(f.TEXT, start, stop), start, stop, is_celled)
    separators = [each for each in _SEPARATORS if each in text] or [","] * ('"' in text)
    tip = None
    for separator in separators:
        fields = _fields(shape, start, stop, separator)
        filled = [(a, b) for a, b in fields if a < b]
        if not filled:
            return _line(f.EMPTY, start, start)._replace(separator=ord(separator))
        if len(filled) == 1 and filled[0] != (start, stop):
            lone = _judge(shape, *filled[0], True)
            if not lone.flags & f.TIP:
                return lone
            is_placed = filled[0] != fields[0] and not lone.flags & f.NUMBERS
            flags = f.ROW if is_placed else lone.flags
            return lone._replace(flags=flags, separator=ord(separator))
        if (row := _delimited(shape, fields, separator)) and row.flags & f.ROW:
            return row
        tip = tip or row
    start, stop = _stripped(shape, start, stop, " " + _SEPARATORS)
    if not shape[start:stop].strip('" ' + _SEPARATORS):
        return _line(f.EMPTY, start, start)
    tokens = [found.span() for found in re.compile(r'[^ \t|;,"]+').finditer(shape, start, stop)]
    row = _spaced(shape, tokens)
    if row and row.flags & f.ROW:
        return row
    return tip or row or _text(shape, tokens, start, stop, is_celled)


def _line(flags: int, start: int, stop: int) -> Verdict:
    """With no cells, and no parts to its text."""
    cells = dict.fromkeys(("cells", "cells_end", "inner", "inner_end"), start)
    token = dict.fromkeys(("packed", "packed_end", "label", "body", "rest"), start)
    return Verdict(flags, start=start, stop=stop, head_end=stop, rest_end=stop, **cells, **token)


def _is_marked_entry(text: str) -> bool:
    """Such as `- 1066` or `1 - x ray`, whose parts could all be cells."""
    if text.endswith("99") and (body := marker_end(text)) and text[body:].isdecimal():
        return True
    return bool(re.match(r"9+ - \w \w\w+(?: [^ ]| ?$)(?!(?: \w\b){2})", text))


def _stripped(shape: str, start: int, stop: int, padding: str) -> Span:
    stop = start + len(shape[start:stop].rstrip(padding))
    return stop - len(shape[start:stop].lstrip(padding)), stop


def _fields(shape: str, start: int, stop: int, separator: str) -> list[Span]:
    fields = []
    while start <= stop:
        quoted = re.compile(f' *"([^"]*)" *(?=[{separator}]|$)').match(shape, start, stop)
        end = quoted.end() if quoted else (shape[:stop] + separator).index(separator, start)
        fields.append(_stripped(shape, *(quoted.span(1) if quoted else (start, end)), " "))
        start = end + 1
    return fields


def _is_rule(text: str) -> bool:
    if not text.strip(STROKES + _SEPARATORS + "+: "):
        return sum(sign in STROKES for sign in text) > 1 or text in ("-", "–", "—")
    if text[0] in "[]{}`":
        return not text.strip("[]{}`,;") or (text[:3] == "```" and text[3:].isalpha())
    return text in ("#", "___", "###") or (text[:2] == "|_" and not text.strip("|_"))


def _rule(shape: str, start: int, stop: int) -> Verdict:
    """Some are rows of holes, if they are as wide as the rows next to them."""
    text, rule = shape[start:stop], _line(f.RULE, start, stop)
    if text in ("___", "###", "***", "---", "--"):
        flags = f.RULE | f.PACKED | f.DASHES * (text[0] in "-*")
        return rule._replace(flags=flags, packed_end=stop, inner_end=stop)
    if "--" in text or "**" in text or text.strip("-* ,;\t") or len(text) < 2:
        return rule
    separator = next((ord(each) for each in _SEPARATORS if each in text), SPACED)
    return rule._replace(
        flags=f.RULE | f.DASHES, separator=separator, cells_end=stop, inner_end=stop
    )


def _printed(shape: str, start: int, stop: int) -> Verdict | None:
    stop = _stripped(shape, start, stop, ",; ")[1]
    if re.compile(_BRACKETED_ROW).fullmatch(shape, start, stop):
        row = _line(f.ROW | f.GROUPED, start, stop)
        return row._replace(separator=BRACKETED, cells_end=stop, inner_end=stop)
    if token := re.compile(_BRACKETED_TOKEN).fullmatch(shape, start, stop):
        return _judge(shape, *token.span(1), False)
    is_list = shape[start] + shape[stop - 1] == "[]" and shape[start + 1] in "'\""
    return _judge(shape, start + 1, stop - 1, False) if is_list else None


def _delimited(shape: str, fields: list[Span], separator: str) -> Verdict | None:
    """A row whose cells are fields."""
    texts = [shape[a:b] for a, b in fields]
    if separator == "," and " " in texts[0] and ", " in shape:  # Words go N, S, E, or W.
        return None
    filled = [n for n, text in enumerate(texts) if text]
    texts = [texts[n] for n in filled]
    is_apart = [True, *(after > before + 1 for before, after in pairwise(filled)), True]

    def could_be_cell(n: int) -> bool:
        text, beside = texts[n], texts[max(n - 1, 0) : n + 2]
        if text.isalpha() and 1 < len(text) <= MAX_CELL_LETTERS:
            return not (is_apart[n] or is_apart[n + 1]) or sorted(map(len, beside))[:2] == [1, 1]
        # A number or a sign before a word, after an empty field, is its bullet.
        is_bullet = n and is_apart[n] and not text.isalpha() and beside[-1][1:2].isalpha()
        return (len(text) == 1 or _is_label(text)) and not is_bullet

    runs = _runs(list(map(could_be_cell, range(len(texts)))))
    return _row(shape, [fields[n] for n in filled], runs, ord(separator))


def _spaced(shape: str, tokens: list[Span]) -> Verdict | None:
    """A row whose cells are parted by spaces. Text beside it stands past a wider gap."""
    gaps = [shape[a:b] for (_, a), (b, _) in pairwise(tokens)]
    are_single = [b - a == 1 for a, b in tokens]
    between = [gap for gap, pair in zip(gaps, pairwise(are_single), strict=True) if all(pair)]
    if not gaps or any(gap.strip(" |\t") for gap in between):
        return None
    pitch = min((len(gap) for gap in between if not gap.strip(" ")), default=MOST_SPACES)
    cuts = [n for n, gap in enumerate(gaps, 1) if len(gap) > pitch or gap.strip(" ")]
    groups = [[shape[a:b] for a, b in tokens[i:j]] for i, j in pairwise([0, *cuts, len(tokens)])]
    fits = [_could_be_cells(group, len(groups) == 1) for group in groups]
    for n in reversed(range(1, len(groups) - 1)):  # A number or a sign before a word is its bullet.
        fits[n] &= fits[n + 1] or len(groups[n]) > 1 or groups[n][0].isalpha()
    runs = _runs([fit for fit, group in zip(fits, groups, strict=True) for _ in group])
    row = _row(shape, tokens, runs, SPACED)
    if row and row.flags & f.ROW and shape[row.inner : row.cells_end].lstrip(" |\t").count("|"):
        return row._replace(flags=row.flags | f.GROUPED)
    return row


def _row(shape: str, parts: list[Span], runs: list[Span], separator: int) -> Verdict | None:
    """The line as a row, given its fields or tokens and the runs of those that could be cells."""
    texts = [shape[a:b] for a, b in parts]
    if not runs:
        return None
    first, stop = max(runs, key=lambda run: sum(map(_is_single, texts[run[0] : run[1]])))
    cells, has_left, has_right = texts[first:stop], first > 0, stop < len(texts)
    is_labelled = _is_label(cells[0]) and len(cells) > 1
    if not _are_cells(cells[is_labelled and len(cells[0]) > 1 :], has_left or has_right):
        return None
    line = _line(f.ROW, parts[0][0], parts[-1][1])._replace(parting=COMMAS | SPACES << OPTIONAL)
    if has_left or has_right:
        beside = parts[stop:] if has_right else parts[:first]
        line = _worded(shape, line, beside[0][0], beside[-1][1], separator != SPACED)
        flags = line.flags if not (has_left and has_right) else f.ROW | f.WORDED
        flags |= f.LEFT * has_left | f.RIGHT * has_right
        flags |= f.SECOND_ROW * (sum(_are_sure(texts[a:b]) for a, b in runs) > 1)
        if not _are_sure(cells):
            flags ^= f.ROW | f.TEXT | f.SIDED_TIP
        line = line._replace(flags=flags, start=parts[0][0], stop=parts[-1][1])
    is_closed = len(cells) > 2 and _is_mark(cells[-1])
    is_opened = is_closed and cells[0] == cells[-1]
    inner = first + (is_opened or is_labelled or cells[0].isalpha())
    inner_end = stop - (is_closed or (len(cells) > 2 and cells[-1].isdecimal()))
    gaps = {shape[a:b].strip(" ") for (_, a), (b, _) in pairwise(parts[first:stop][:3])}
    flags = f.CLOSED * is_closed | f.OPENED * is_opened | _number_flags(texts)
    is_no_cell = len(cells[0]) > 1 or (separator == SPACED and len(gaps) > 1)
    flags |= f.LABELLED * (is_labelled and is_no_cell)
    if line.flags & f.SIDED_TIP:
        line = _text(shape, parts, line.start, line.stop, separator != SPACED)
        flags = f.SIDED_TIP
    return line._replace(
        flags=line.flags | flags | f.UNSPACED * _is_unspaced(shape),
        separator=separator,
        cells=parts[first][0],
        cells_end=parts[stop - 1][1],
        inner=parts[inner - 1][1] if inner > first else parts[first][0],
        inner_end=parts[inner_end][0] if inner_end < stop else parts[stop - 1][1],
        label=parts[first][0],
    )


def _could_be_cells(texts: list[str], is_all: bool) -> bool:
    longer = [text for text in texts if len(text) > 1 and not _is_label(text)]
    are_short = all(text.isalpha() and len(text) <= MAX_CELL_LETTERS for text in longer)
    singles = sum(len(text) == 1 and text.isalpha() for text in texts)
    return not longer or (are_short and (is_all or singles > max(2, len(longer))))


def _runs(fits: list[bool]) -> list[Span]:
    edges = [n for n, (a, b) in enumerate(pairwise([False, *fits, False])) if a != b]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _are_cells(texts: list[str], has_sides: bool) -> bool:
    """Whether all are single, or half are letters and the others such as QU."""
    longer = [text for text in texts if len(text) > 1]
    if has_sides:
        return _are_sure(texts) or (not longer and any(map(str.isalpha, texts)))
    if len(texts) == 2 and texts[0] in "-*•" and texts[1].isalpha():
        return False  # It is a bullet.
    if len(texts) == 3 and texts[::2] == ["-", "-"] and texts[1].isdecimal():
        return False  # It is a page number.
    letters = "".join(text for text in texts if len(text) == 1 and text.isalpha())
    longer = [text for text in longer if text is not texts[-1] or not text.isdecimal()]
    is_mostly_single = len(letters) >= max(2, len(longer)) and case_of(letters) != f.MIXED
    return not longer or (is_mostly_single and all(map(str.isalpha, longer))) or _are_sure(texts)


def _are_sure(texts: list[str]) -> bool:
    runs = groupby(texts, _is_single)
    return any(fits and len(list(run)) >= _SURE_CELLS for fits, run in runs)


def _is_single(text: str) -> bool:
    return len(text) == 1 and (text.isalnum() or text in HOLE_MARKS)


def _is_label(text: str) -> bool:
    """Such as 7, 7: or R07."""
    return bool(re.fullmatch(r"[A-Za-z]?\d+[:.)]?", text))


def _is_mark(text: str) -> bool:
    return len(text) == 1 and not text.isalnum() and text not in ".#_"


def _is_unspaced(text: str) -> bool:
    return all(x.isalpha() or x in HOLE_MARKS + " " for x in text) and case_of(text) != f.MIXED


def _number_flags(texts: list[str]) -> int:
    if re.fullmatch(r"9+[xX×]9+", "".join(texts)):
        return f.NUMBERS | f.SIZE
    return f.NUMBERS * (len(texts) <= _MOST_NUMBERS and all(map(str.isdecimal, texts)))


def _text(shape: str, tokens: list[Span], start: int, stop: int, is_celled: bool) -> Verdict:
    """A line that is no row of parted cells, though it may be or hold a packed one."""
    texts = [shape[a:b] for a, b in tokens]
    if len(texts) > 1 and _is_rule(texts[0]) and len(texts[0]) > 3 and texts[0][0] not in "-=*":
        return _worded(shape, _line(f.RULE, tokens[1][0], stop), tokens[1][0], stop, False)
    packable = [
        span for span, text in zip(tokens, texts, strict=True) if _NOT_PACKED.isdisjoint(text)
    ]
    flags, packed = f.TEXT, (start, start)
    if len(tokens) == 1 and packable:
        flags, packed = f.TOKEN | f.PACKED, tokens[0]
    elif len(tokens) == 2 and _is_label(texts[0]) and tokens[1] in packable:
        flags, packed = f.TEXT | f.PACKED | f.LABELLED, tokens[1]
    elif tokens[0:1] == packable[0:1] != [] and shape[tokens[0][1] : tokens[1][0]] != " ":
        flags, packed = f.TEXT | f.PACKED | f.RIGHT, tokens[0]
    singles = sum(len(text) == 1 and text.isalnum() for text in texts)
    flags |= f.DAMAGED * (singles > 1 and 2 * singles > len(texts)) | _number_flags(texts)
    flags |= f.UNSPACED * _is_unspaced(shape[start:stop])
    line = _worded(shape, _line(flags, start, stop), start, stop, is_celled)
    line = line._replace(packed=packed[0], packed_end=packed[1])
    if not flags & f.TOKEN:
        return line
    token = texts[0]
    if len(token) == 1 or token == "99":
        return line._replace(flags=line.flags | f.TIP, cells_end=stop, inner=stop, inner_end=stop)
    is_closed = _is_mark(token[-1]) and token[-2] != token[-1]
    is_opened = is_closed and token[0] == token[-1]
    flags = line.flags | f.CLOSED * is_closed | f.OPENED * is_opened
    return line._replace(flags=flags, inner=start + is_opened, inner_end=stop - is_closed)


def _worded(shape: str, line: Verdict, start: int, stop: int, is_celled: bool) -> Verdict:
    flags, parting, *places = wording_of(shape[start:stop], is_celled)
    stop, head_end, rest, rest_end = (start + place for place in places)
    return line._replace(
        flags=line.flags | flags,
        parting=parting,
        stop=stop,
        body=start,
        head_end=head_end,
        rest=rest,
        rest_end=rest_end,
    )
