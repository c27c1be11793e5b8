"""How a line of a list parts. The rules go by signs alone, so they hold for its shape too."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...kernels.characters import NO_ROOM
from ...kernels.read.entries import APOSTROPHES, JOINT, MARKS, cut_entries, find_marker_end
from ...model.arrays import I64
from ...model.errors import MAX_WORDS, check_words
from ...model.texts import Texts
from ..text.characters import BULLETS, learn, text_for_kernels
from ..text.contents import padded

SEPARATED = f"[,;\t|，、；،{BULLETS}]|  "
# What parts a word from its clue.
CLUE_DASH, CLUE_COLON = " +[-–—=] +", r"\s*:\s*"
CLUE_SIGN = f"{CLUE_DASH}|: +"
COUNT_AFTER = r"[ \t,;|:]+\d[\d.,]*"
_HEAD = r"(?:\d+\t)?[^:(\t,]*?[^\W_][^:(\t,]*?"
# In each of these, the group is what parts the two.
_CLUES = rf"{_HEAD}({CLUE_COLON}|{CLUE_DASH})\S", rf"{_HEAD}( +\()[^()]+\)$"
_SECOND_CLUE = rf"(?:  |\t).*\w(?:{CLUE_SIGN})"
_NEXT_NUMBER = r"(?:  |\t)\d+: "
_LONGEST_CLUED = 1000  # characters. The rules would take long over a longer line.


@lru_cache(16)  # Several rules ask it of one line.
def marker_end(text: str) -> int:
    """Past the bullets and any ordinal that could stand before a line's first entry."""
    if text[:2].isalpha() or not text:
        return 0
    learn(text)
    data = text.encode("utf-8", "surrogatepass")
    end = find_marker_end(text_for_kernels(padded(data)), len(data))
    return len(data[:end].decode("utf-8", "surrogatepass"))


def clue_in(text: str, body: int) -> re.Match[str] | None:
    """The sign between a line's one entry, which starts at `body`, and its clue."""
    if len(text) > _LONGEST_CLUED:
        return None
    rest = text[body:]
    is_list = _has_marks(text, body) or re.search(
        _SECOND_CLUE, rest.partition(":")[2] or rest.lstrip("0123456789\t")
    )
    is_marked_again = f"  {text[:body]}" in rest.replace("\t", "  ") or re.search(
        _NEXT_NUMBER, rest
    )
    if is_list or (body and is_marked_again):
        return None
    return next(filter(None, (re.compile(rule).match(text, body) for rule in _CLUES)), None)


def without_stop(text: str) -> str:
    """Less the full stop after a list, but not that of `e.g.`."""
    last = text.rpartition(",")[2].rpartition(" ")[2]
    return (
        text[:-1]
        if "," in text and ".," not in text and last.endswith(".") and last.count(".") == 1
        else text
    )


def is_joined(text: str) -> bool:
    """Whether a list ends in `and` and its last entry, or else in a phrase with an `and`."""
    return "," in text and " and " in text.rpartition(",")[2].lower()


def parting_of(text: str, entries: str, is_sentence: bool) -> int:
    """What parts a line, besides separators. `entries` is the line less any label."""
    parting = MARKS * _has_marks(text, marker_end(text))
    if is_joined(text) and (is_sentence or text.rpartition(",")[2].lower().startswith(" and ")):
        parting |= JOINT
    is_printed = bool(re.match(r"\[?'[^']+'[,\]]", entries))
    return parting | APOSTROPHES * is_printed


def entries_in(
    lines: Sequence[str], partings: Sequence[int], others: int
) -> tuple[Texts, I64, int]:
    """(the entries of a list with so many `others`, how many each line gave, the ordinals cut)."""
    learn(text := "\n".join([*lines, ""]))
    data = padded(text.encode("utf-8", "surrogatepass"))
    stops = np.flatnonzero(data == ord("\n"))[: len(lines)]
    spans = np.stack([np.append(0, stops + 1)[:-1], stops, np.array(partings, np.int64)], axis=1)
    room = min(len(data) // 2, MAX_WORDS) + 3
    out = Texts(np.empty(len(data), np.uint8), np.zeros(room, np.int64))
    counts = np.zeros(len(lines), np.int64)
    kind = cut_entries(text_for_kernels(data), spans.ravel(), others, out, counts)
    check_words(size := room if kind == NO_ROOM else counts.max(initial=0))
    return out.part(0, size), np.diff(counts, prepend=0), kind


def _has_marks(text: str, body: int) -> bool:
    """Whether signs part the entries, as in `cat / dog / pig` or `cat ___ dog ___`."""
    return text.count("] ") > 1 or any(
        text.count(sign, body) > 1 for sign in (" / ", " - ", " · ", " __")
    )
