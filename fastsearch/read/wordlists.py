"""The rules of a word list, whether it is a file of its own or stands below a grid."""

import csv
import re
from collections.abc import Callable, Iterable
from itertools import filterfalse

from ..model.errors import MAX_WORDS, InputError, TooLong, check_words
from ..model.lists import BULLETS, entries_of

_PADDING = ' \t,;|"\u3000'
_SEPARATOR = re.compile(f"[,;\t|，、；،{BULLETS}]|(?<=\\s)(?=\\d{{1,7}}[.)]\\s)")
_MARKER = re.compile(
    r"""(?: (?: [-*+–—·>] | _{2,}+ | \[[ xX]?\] | \(\ \) | \(?\w\) | \d++\ ?[-:] ) (?:\s++|$)
          | \(?\d++[.)] (?!\d) \s*+ | \* )*+""",
    re.VERBOSE,
)
_NO_LETTERS = "-=_*+~.:#/—–─━═│┼ "
_LEADING_COUNT = re.compile(r'^\d++(\.\d++)?[ \t,;|"]')
_TRAILING_COUNT = re.compile(r'[ \t,;|"](\d{1,3}(,\d{3}){1,5}|\d++(\.\d++)?(e[-+]?\d++)?)$')
_COMMENT = re.compile(r'^[\s"]*+#|\s#\s')
_LABEL = re.compile(r"^(words|word ?(list|bank)):\s*", re.IGNORECASE)
_HEADER = re.compile(r"(^|[,;\t|]) *words? *([,;\t|]|$)", re.IGNORECASE)
_NUMBER_FIELD = re.compile(r'(^|[,;\t|])[ "]*\d[\d.]*[ "]*([,;\t|]|$)')
_QUOTED = re.compile(r'(?:^|(?<=[,;\t|])) *+"((?:[^"]|"")*+)"(?= *+(?:[,;\t|]|$))', re.MULTILINE)
# While the rules run, Unicode's noncharacters stand in for what quotes protect.
_PROTECTED, _STAND_INS = ' ,;|"', "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"


def entries(
    lines: list[str], split_words: bool, note: Callable[[str], None], ending: str = ""
) -> list[str]:
    """The entries of these lines. An error's line counts from the first of them."""
    kept = [_COMMENT.split(line, 1)[0] if "#" in line else line for line in lines]
    kept = [line for line in kept if line.strip(_PADDING) and not line.startswith(("```", "sep="))]
    kept = _word_column(_below_titles(kept, note), ending, note)
    kept = [line for line in (line.strip(_PADDING) for line in kept) if line]
    kept[:1] = [_LABEL.sub("", line) for line in kept[:1] if _LABEL.sub("", line)]
    kept = _without_counts(_without_count_line(kept, ending))
    if [line[:3] for line in kept[:2]] == ["a. ", "b. "]:
        kept = [re.sub(r"^[a-z]\. ", "", line) for line in kept]
    try:
        return _restored(entries_of(_split(kept, split_words)))
    except TooLong as error:
        longest = max(range(len(lines)), key=lambda number: len(lines[number]))
        raise InputError(error.cause, line=longest + 1) from None


def hide_quoted(text: str, split_words: bool) -> str:
    """The text with each entry that is quoted, as in RFC 4180, made safe from being parted."""
    marks = str.maketrans(_PROTECTED[1:], _STAND_INS[1:])

    def hidden(field: re.Match[str]) -> str:
        entry = " ".join(field[1].replace('""', '"').split())
        if not any(map(str.isalpha, entry)):  # A count, such as "1,200".
            return field[0]
        if not split_words:  # The space after a list's number, or before a count, stays.
            entry = re.sub(r"(?<=[^\W\d]|[,;\"]) (?=[^\W\d]|\")", _STAND_INS[0], entry)
        return entry.translate(marks)

    return _QUOTED.sub(hidden, text) if '"' in text else text


def _restored(words: list[str]) -> list[str]:
    if not re.search(f"[{_STAND_INS}]", "".join(filterfalse(str.isascii, words))):
        return words
    marks = str.maketrans(_STAND_INS, _PROTECTED)
    return [word.translate(marks) for word in words]


def _below_titles(lines: list[str], note: Callable[[str], None]) -> list[str]:
    """A table of words and counts, from its header on."""
    for at, line in enumerate(lines[:6]):
        if _HEADER.search(line) and len(line.strip(_PADDING)) > len("words"):
            rows = lines[at + 1 : at + 20]
            if at and rows and all(_NUMBER_FIELD.search(row) for row in rows):
                note("the lines above the header 'word' were passed over; move any words below it")
                return lines[at:]
            break
    return lines


def _word_column(lines: list[str], ending: str, note: Callable[[str], None]) -> list[str]:
    """Of a table headed `word`, that column."""
    if len(lines) < 2:
        return lines
    header = lines[0]
    separator = next((each for each in "\t;,|" if each in header), " ")
    names = [name.strip(' "').lower() for name in header.split(separator)]
    column = next((names.index(name) for name in ("word", "words") if name in names), None)
    if column is None:
        return lines
    if separator == " ":  # Alone it may be a word, and before others a phrase.
        counted = len(names) > 1 and _without_counts(lines[1:]) != lines[1:]
        return lines[1:] if counted or (len(names) == 1 and ending in (".csv", ".tsv")) else lines
    try:
        rows = [next(csv.reader([line], delimiter=separator)) for line in lines[1:]]
    except csv.Error:
        return lines
    if len(rows[0]) < 2 or any(len(row) <= column for row in rows):
        return lines
    if not any(field.strip().replace(".", "").isdecimal() for field in rows[0]):
        note(
            "read as a table, of which only the column headed 'word' holds words; "
            "if all are words, move that one off the first line"
        )
    return [row[column].replace(",", _STAND_INS[_PROTECTED.index(",")]) for row in rows]


def _without_count_line(lines: list[str], ending: str) -> list[str]:
    """Hunspell's count is only roughly right, so its flags or its ending also give it away."""
    if len(lines) < 2 or not lines[0].isdecimal():
        return lines
    exact = lines[0] == str(len(lines) - 1) and not all(map(str.isdecimal, lines[1:]))
    flagged = sum("/" in line for line in lines)
    near = len(lines[0]) < 10 and 0.5 <= int(lines[0]) / len(lines) <= 2
    if not (exact or ending == ".dic" or (flagged and near) or 2 * flagged >= len(lines)):
        return lines
    words = (re.split(r"(?<!\\)/|\t| \w\w:", line, maxsplit=1)[0] for line in lines[1:])
    return [word.replace("\\/", "/") for word in words if word]


def _without_counts(lines: list[str]) -> list[str]:
    """Less a number that starts every line, or ends every line. A list's own numbers stay."""
    if len(lines) < 2 or all(_MARKER.sub("", line, count=1) != line for line in lines[:2]):
        return lines
    for count in _LEADING_COUNT, _TRAILING_COUNT:
        if all(map(count.search, lines)):
            words = [count.sub("", line).strip(_PADDING + ":") for line in lines]
            if 2 * sum(map(str.isdecimal, words)) < len(words):  # Else it is a list of numbers.
                lines = words
    return lines


def _split(lines: list[str], split_words: bool) -> Iterable[str]:
    fields: list[str] = []
    filled = wordy = 0
    for line in lines:
        some = [line] if line.isalpha() else _fields(line)
        fields += some
        check_words(len(fields))
        filled += bool(some)
        wordy += len(some) == 1 and " " in some[0] and len(some[0].split(None, 4)) >= 4
    if split_words or len(fields) == 1 or 2 * wordy > filled:
        return (word for field in fields for word in field.split() if word.strip(_NO_LETTERS))
    return fields


def _fields(line: str) -> list[str]:
    fields = (field.strip(_PADDING) for field in _SEPARATOR.split(line, MAX_WORDS + 1))
    unmarked = (_MARKER.sub("", field, count=1) for field in fields)
    return [field for field in unmarked if field.strip(_NO_LETTERS)]
