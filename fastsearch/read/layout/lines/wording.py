"""What the shape of some text tells: its label, its bullet, its clue, and how its entries part."""

import re
from typing import NamedTuple

from ....kernels.read import entries as partings
from ....kernels.read.banks import OPTIONAL
from ...entries.partings import (
    COUNT_AFTER,
    SEPARATED,
    clue_in,
    is_joined,
    marker_end,
    parting_of,
    without_stop,
)
from ...entries.places import AT_CELL
from ...text.characters import BULLETS
from . import flags as f
from .cues import LEADING_LABEL, cue_of_label, cue_of_line, is_aside

# What may be a count or a tick, if most lines have it and the grid does not.
_TICK = r"(?:TRUE|FALSE)(?=[,;\t]|$)"
_BEFORE = rf"(?:\d+|qq\.|q(?=\t)|{_TICK})[ \t,;|]+(?=[^\W\d])"
_AFTER = rf"(?<=[\w*`!?+])(?:{COUNT_AFTER}|[,;\t]+{_TICK})$"
_PARTED = rf"{SEPARATED}|\s[#(]?\d+[.)]\s"
# The group is what parts a word from its place.
_PLACE = r"[*`]*[^\W\d_][^\d:(\t,]*?([\s:(@]+)(?:\d+\s+)?\(?\d+, ?\d+\b"


class Wording(NamedTuple):
    """Its places count from the start of the text. `Verdict` says what they mean."""

    flags: int
    parting: int
    stop: int
    head_end: int
    rest: int
    rest_end: int


def wording_of(text: str, is_celled: bool) -> Wording:
    """`is_celled` is whether the text stands in the cells of a table, or in quotes."""
    text, stop = _without_end(text), len(text)
    flags = f.WORDED * any(map(str.isalnum, text)) | case_of(text)
    if text.isalpha():
        return Wording(flags | cue_of_line(text), 0, len(text), stop, 0, stop)
    body = marker_end(text) * (text[:1] != "#" or text[1:2].isdecimal())
    flags |= f.BULLETED * bool(body) | f.KEYED * (AT_CELL in text) | f.JOINED * is_joined(text)
    flags |= f.ORDINAL * any(map(str.isalnum, text[:body].replace("[x]", "")))
    cue, head_end, rest = _cue_and_clue(text, body)
    entries = text[rest if cue & f.LED else body :]
    listed, parting = _cells_in(text, entries, is_celled or bool(body))
    parting |= parting_of(text, entries, stop > len(text))
    if parting & partings.JOINT:  # The grid may yet show that the `and` is part of a phrase.
        flags, parting = flags | f.STOPPED, parting ^ partings.JOINT
    if parting & partings.MARKS:
        listed = listed & (f.CELLED | f.COMMA_CELLS) | f.LISTED
    if text[-1:] == "." and not (cue & (f.CLUED | f.COUNTED)) and listed & f.THREE_WORDS:
        flags, head_end = flags | f.STOPPED, len(text) - 1
    flags |= f.BRACKETED * (text[rest - 1 : rest] == "(" and not cue & f.PLACED)
    rest_end = len(text) - bool(flags & f.BRACKETED)
    return Wording(flags | cue | listed, parting, len(text), head_end, rest, rest_end)


def case_of(text: str) -> int:
    if text == text.upper():
        return f.CAPITALS
    return f.SMALL if text == text.lower() else f.MIXED


def _without_end(text: str) -> str:
    """Less a comment, a page number in a cell of its own, or the full stop after a list."""
    if text.isalpha():
        return text
    before, _, comment = text.partition(" # ")
    text = text if "," in before and "," in comment else before.rstrip()
    before, _, last = text.rpartition("\t" if "\t" in text else "  ")
    if before and is_aside(last) and not is_aside(text):
        return before.rstrip()
    bare = without_stop(text)
    return bare if bare == text or not cue_of_line(text) else text


def _cue_and_clue(text: str, body: int) -> tuple[int, int, int]:
    """(flags, where the word or label ends, where its clue or entries start)."""
    label, colon, rest = text.partition(":")
    none = len(text), 0
    if text.startswith("#") and not body:
        is_heading = re.match(r"#+ ", text) and not is_aside(text)
        named = cue_of_line(text.lstrip("# ")) & (f.BANK_LABEL | f.GRID_LABEL | f.KEY_LABEL)
        if is_heading or is_aside(text):
            return f.ASIDE | (named or f.HEADING * bool(is_heading)), *none
    if is_aside(text):
        return f.ASIDE, *none
    named = cue_of_label(label.strip(' "')) if colon else 0
    if text.rstrip("* ").endswith(":") or (named == f.BANK_LABEL and rest.strip().isdecimal()):
        return f.COLON | named & ~f.TITLE_LINE, *none
    after_colon = len(text) - len(rest.lstrip(" *\t,;|"))
    if named and not body and ("," not in label or named == f.BANK_LABEL):
        cue = f.BANK_LINE | f.LED if named == f.BANK_LABEL else named & ~f.GRID_LABEL
        return f.CLUED | cue, len(label), after_colon
    if leading := re.match(LEADING_LABEL, text):
        return f.BANK_LINE | f.LED | f.CLUED * ("\t" not in leading[1]), *leading.span(1)
    cue = 0 if body else cue_of_line(text) or f.PROSE * _is_prose(text)
    cue |= f.FOOTER * bool(colon and rest.lstrip().startswith("___"))  # a blank to fill in
    clue, head_end, after = _clue(text, body)
    return cue | clue, head_end, after


def _clue(text: str, body: int) -> tuple[int, int, int]:
    if place := re.compile(_PLACE).match(text, body):
        return f.CLUED | f.PLACED, *place.span(1)
    if clue := clue_in(text, body):
        return f.CLUED | f.LED * ("(" not in clue[1] and "," in text), *clue.span(1)
    number = re.match(_BEFORE, text)
    count = re.search(_AFTER, text) if body or re.search(r"[^\W\d]", text) else None
    flags = f.NUMBERED * bool(number) | f.COUNTED * bool(count)  # The list decides on `7 up 48`.
    return flags, count.start() if count else len(text), number.end() if number else 0


def _is_prose(text: str) -> bool:
    is_long = text.count(" ") + 1 > 2 * (text.count(",") + 1)
    return is_long and text[-1] in ".!?" and text[0].isalpha() and "  " not in text


def _cells_in(text: str, entries: str, is_celled: bool) -> tuple[int, int]:
    """(flags, which separators are to part the entries)."""
    is_quoted = bool(re.search(r'(?:^|[,;\t|] *)"|"(?:$| *[,;\t|])', text))
    is_quoted &= is_celled or text.count('"') % 2 == 0  # Else a cell goes on over several lines.
    parting = partings.QUOTES * (is_quoted or is_celled)
    if re.search(r"[\t|]", re.sub(r'"[^"]*"', "", entries)):
        cells = re.split(r"[\t|]+", entries)
    elif is_quoted:
        cells, parting = re.split(r'"[,;] *"?|[,;] *"', entries), parting | partings.COMMAS
    elif is_celled:
        cells = re.split(rf"  +|[{BULLETS}]", entries)
    else:
        cells, parting = [], parting | partings.COMMAS
    flags = f.CELLED * bool(cells)
    flags |= f.COMMA_CELLS * (2 * sum("," in cell or ";" in cell for cell in cells) > len(cells))
    if re.search(_PARTED, entries):
        flags |= f.LISTED
    else:
        spaces = entries.count(" ")
        flags |= f.THREE_WORDS * (spaces > 1) | f.FOUR_WORDS * (spaces > 2)
    return flags, parting | (1 << OPTIONAL) - 1 << OPTIONAL
