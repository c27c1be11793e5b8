"""What the shape of some text tells: its label, its bullet, its clue, and how its entries part."""

import re
from typing import NamedTuple

from ....kernels.read import entries as partings
from ....model.lists import BULLET_PATTERN, BULLETS, NUMBER_PATTERN
from . import flags as f
from .cues import LEADING_LABEL, cue_of_label, cue_of_line, is_aside

_BULLET = rf"(?:{BULLET_PATTERN})*(?:{NUMBER_PATTERN}|^[qx]\.(?:\s+|$))?(?:{BULLET_PATTERN})*"
# What may be a bullet or a count, if most lines have it and the grid does not.
_TICK = r"(?:TRUE|FALSE)(?=[,;\t]|$)"
_BEFORE = rf"(?:\d+|[QX]\.|qq\.|q(?=\t)|{_TICK})[ \t,;|]+(?=[^\W\d])"
_AFTER = rf"(?<=[^\W\d])(?:[ \t,;|:]+\d[\d.,]*|[,;\t]+{_TICK})$"
_PARTED = rf"[,;\t|{BULLETS}]|  |\s[#(]?\d+[.)]\s"
_HEAD = r"[^:(\t,]*?[^\W\d_][^:(\t,]*?"
# In each of these, the group is what parts a word from that which follows it.
_PLACE = r"[^\W\d_][^\d:(\t,]*?([\s:(@]+)(?:\d+\s+)?\(?\d+, ?\d+\b"
_CLUES = _HEAD + r"(\**\s*:\s*| +[-–—=] +)\S", _HEAD + r"( +)\([^()]+\)$"
_SECOND_CLUE = r"(?:  |\t).*\w(?::| [-–—=]) "


class Wording(NamedTuple):
    """Its places count from the start of the text. `verdicts.Verdict` says what they mean."""

    flags: int
    parting: int
    stop: int
    body: int
    head_end: int
    rest: int
    joint: int


def wording_of(text: str, is_celled: bool) -> Wording:
    """`is_celled` is whether the text stands in the cells of a table, or in quotes."""
    text, stop = _without_end(text), len(text)
    flags = f.WORDED * any(map(str.isalnum, text)) | case_of(text)
    if text.isalpha():
        return Wording(flags | cue_of_line(text), 0, len(text), 0, stop, 0, stop)
    body = _end_of(_BULLET, text)
    flags |= f.BULLETED * bool(body) | f.KEYED * (" @ (" in text)
    cue, head_end, rest = _cue_and_clue(text, body)
    entries = text[rest if cue & f.LED else body :]
    listed, parting = _parting_of(text, entries, is_celled or bool(body))
    if text[-1:] == "." and not (cue & (f.CLUED | f.COUNTED)) and listed & f.THREE_WORDS:
        flags, head_end = flags | f.STOPPED, len(text) - 1
    joint = stop
    if re.search(r",[^,]* and [^,]+$", text):
        flags, joint = flags | f.JOINED, text.rfind(" and ") + 1
        parting |= partings.JOINT * (stop > len(text))  # It is a sentence.
    return Wording(flags | cue | listed, parting, len(text), body, head_end, rest, joint)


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
    is_list = "," in text and text.rpartition(",")[2].count(".") == 1
    return text.removesuffix(".") if is_list and not cue_of_line(text) else text


def _cue_and_clue(text: str, body: int) -> tuple[int, int, int]:
    """(flags, where the word or label ends, where its clue or entries start)."""
    label, colon, rest = text.partition(":")
    none = len(text), body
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
    word = body + len(text[body:]) - len(text[body:].lstrip("*`"))
    if place := re.compile(_PLACE).match(text, word):
        return f.CLUED | f.PLACED, *place.span(1)
    is_list = _has_marks(text) or re.search(_SECOND_CLUE, text.partition(":")[2] or text[word:])
    if not (is_list or (body and text[body:].count(text[:body]))):
        for rule in _CLUES:
            if clue := re.compile(rule).match(text, word):
                is_led = bool(clue[1].strip()) and "," in text
                return f.CLUED | f.LED * is_led, *clue.span(1)
    if number := re.match(_BEFORE, text):
        return f.NUMBERED, len(text), number.end()
    if count := re.search(_AFTER, text):
        return f.COUNTED, count.start(), body
    return 0, len(text), body


def _is_prose(text: str) -> bool:
    is_long = text.count(" ") + 1 > 2 * (text.count(",") + 1)
    return is_long and text[-1] in ".!?" and text[0].isalpha() and "  " not in text


def _has_marks(text: str) -> bool:
    """Whether signs part the entries, as in `cat / dog / pig` or `cat ___ dog ___`."""
    return any(text.count(sign) > 1 for sign in (" / ", " - ", " · ", " __", "] "))


def _parting_of(text: str, entries: str, is_celled: bool) -> tuple[int, int]:
    """(flags, how the kernel is to part the entries)."""
    is_quoted = bool(re.search(r'(?:^|[,;\t|] *)"|"(?:$| *[,;\t|])', text))
    is_quoted &= is_celled or text.count('"') % 2 == 0  # Else a cell goes on over several lines.
    has_marks = _has_marks(text)
    parting = partings.QUOTES * (is_quoted or is_celled) | partings.MARKS * has_marks
    if re.match(r"[#(]?\d+[.):]|#\d", text):
        parting |= partings.NUMBERS
    elif re.match(r"\[[xX ]\]|\(?\w\)|[qx]\. ", text):
        parting |= partings.LETTERS
    if entries.startswith(("'", "['")) and entries.count("'") > 1:
        parting |= partings.APOSTROPHES
    optional = partings.SPACES | partings.MARKS | partings.QUOTED_COMMAS | partings.COMMAS
    optional |= partings.JOINT | partings.COUNTS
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
    if has_marks or re.search(_PARTED, entries):
        flags |= f.LISTED
    else:
        spaces = entries.count(" ")
        flags |= f.THREE_WORDS * (spaces > 1) | f.FOUR_WORDS * (spaces > 2)
    return flags, parting | optional << partings.OPTIONAL


def _end_of(pattern: str, text: str) -> int:
    found = re.match(pattern, text)
    return found.end() if found else 0
