"""The rules for the lines of a word list. A guess that cuts a line or drops part of it is told."""

import re

from ...inputs import ReadOptions
from ...kernels.read.entries import COMMAS, PAIRED, PLAIN, SPACES
from ...model.arrays import I64
from ...model.errors import TooLong
from ...model.lists import entries_of
from ...model.log import Log
from ..entries.partings import (
    CLUE_SIGN,
    SEPARATED,
    clue_in,
    entries_in,
    marker_end,
    parting_of,
    without_stop,
)
from .quotes import hidden, shown
from .tables import WORD_HEADERS, find_table, is_like_a_title

_PADDING = ' \t,;|"\u3000'
_NO_LETTERS = "-=_*+~.:#/—–─━═│┼|\t "
_SEPARATOR = re.compile(rf"{SEPARATED}|(?<=\s)(?=\d{{1,7}}[.)]\s)")
_COUNTS = (
    r"^\d++(?:\.\d++)?[ \t,;]+",
    r":?[ \t,;]++(?:\d{1,3}(?:,\d{3}){1,5}|\d++(?:\.\d++)?(?:e[-+]?\d++)?)$",
)
_REMARK = re.compile(r'[\s"]*+#(?![,;\t|]|\d+ )|```|sep=')
_LABEL = re.compile(r"(?i)(?:words|word ?(?:list|bank)):\s*")
_SHORT = r"[^, ]+(?: [^, ]+)?"
_LABELLED = re.compile(rf"([^,;\t:]{{1,40}}): +((?:{_SHORT}, *){{2,}}+(?:{_SHORT})?) *")
_LONGEST_PHRASE = 12  # words. A longer line that spaces part is no guess.
_FEWEST_SPACED = 4  # words on a line
_WIDEST_PAIRING = 3  # fields. Wider lines that are all words are hardly a table.
_WHOLE = "to take each line just as it stands, give --whole-lines"
_COLUMN = "--column NAME or --column N chooses the column, and --whole-lines keeps lines whole"


class ListLines:
    """Some lines of a list, which also has so many `bare_words`. A line that is dropped is ""."""

    def __init__(
        self, lines: list[str], bare_words: int, path: str, options: ReadOptions, log: Log
    ) -> None:
        self._lines, self._bare_words = lines, bare_words
        self._path, self._options, self._log = path, options, log

    def entries(self, is_table: bool, numbers: I64) -> tuple[list[str], list[int]]:
        """(the entries, how many of them each line gave). `numbers` are those of the lines."""
        longest = max(range(len(self._lines)), key=lambda line: len(self._lines[line]))
        if self._options.whole_lines:
            entries = [line.strip() for line in self._lines]
            entries, counts = list(filter(None, entries)), [int(bool(each)) for each in entries]
        else:
            entries, counts = self._parted(self._find_cells(is_table))
        try:
            return entries_of(entries), counts
        except TooLong as error:
            raise error.at(self._path, int(numbers[longest]) + 1) from None

    def _note(self, kind: str, text: str) -> None:
        self._log.note("list " + kind, text, self._path)

    def _filled(self) -> list[int]:
        return [index for index, line in enumerate(self._lines) if line]

    def _find_cells(self, is_table: bool) -> bool:
        """Drop all that holds no entry. Returns whether each line is now one cell of a table."""
        lines = self._lines
        are_filled = [bool(line.strip(_PADDING)) for line in lines[:4]]
        has_gap = are_filled == [True, False, True, True]
        lines[:] = ["" if is_aside(line) else line for line in lines]
        filled, column = self._filled(), self._options.column
        if not filled:
            return False
        if column is None:
            self._drop_labels(filled)
        table = find_table(
            [lines[index] for index in filled],
            self._bare_words,
            column,
            lambda text: self._note("title", text + "move it into the table or give --whole-lines"),
        )
        if table:
            top = table.start + table.has_header
            stop = len(filled) - table.is_total([lines[index] for index in filled[top:]])
            for index in filled[top - 1 : top] * table.is_header_guessed + filled[stop:]:
                text = (
                    f"{shown(lines[index])[:40]!r} was passed over as the table's header or total"
                )
                self._note("row", f"{text}; if it holds a word, move it among the other rows")
            for rank, index in enumerate(filled):
                is_row = top <= rank < stop
                lines[index] = table.word_of(lines[index]) if is_row else ""
            if table.is_guess:
                text = f"read as a table with the words in column {table.column + 1}"
                self._note("table", f"{text}; {_COLUMN}")
        else:
            if 2 * sum(bool(_SEPARATOR.search(line)) for line in lines) <= len(filled):
                lines[:] = ["" if _is_heading(line) else line for line in lines]
            filled = self._filled()
        lines[:] = [re.sub(r"\s#\s.*", "", line).strip(_PADDING) for line in lines]
        if filled and not table:
            self._drop_head(filled, is_table, has_gap)
        if filled and (not table or column is None):
            self._drop_clues()
        if filled and not table:
            self._drop_counts()
        return bool(table)

    def _drop_labels(self, filled: list[int]) -> None:
        """Those of lines such as `Pets: cat, dog, hen`, if most lines are such."""
        labels = [_LABELLED.fullmatch(self._lines[index]) for index in filled]
        if 2 * sum(map(bool, labels)) <= len(filled) + self._bare_words:
            return
        for index, label in zip(filled, labels, strict=True):
            if label and not _LABEL.match(label[0]):
                self._note("label", f"{label[1]!r} was passed over as a label; {_COLUMN}")
            self._lines[index] = label[2] if label else self._lines[index]

    def _drop_head(self, filled: list[int], is_table: bool, has_gap: bool) -> None:
        """A label, a header, the number of lines, or a title that a blank line sets apart."""
        lines, column = self._lines, self._options.column
        first, rest = lines[filled[0]], [shown(lines[index]) for index in filled[1:]]
        name = shown(first).lower()
        if label := _LABEL.match(first):
            lines[filled[0]] = first[label.end() :]
        elif not rest:
            return
        elif (
            name == column
            or (is_table and name in WORD_HEADERS[:2])
            or (first == str(len(rest) + self._bare_words) and not all(map(str.isdecimal, rest)))
        ):
            lines[filled[0]] = ""
        elif (is_table and name in WORD_HEADERS) or (
            has_gap and not filled[0] and _is_title(shown(first), rest)
        ):
            self._note("title", f"{shown(first)[:40]!r} was passed over as a heading; {_WHOLE}")
            lines[filled[0]] = ""
        if column not in (None, 1, name):
            self._note("column", "this list has only one column, so --column was not applied to it")

    def _drop_clues(self) -> None:
        """If most lines have one. What is spelled like a title is rather the rest of one."""
        lines, filled = self._lines, self._filled()
        maybe = [n for n in filled if re.search(rf"{CLUE_SIGN}|\)$", lines[n])]
        if 2 * len(maybe) <= max(2, len(filled) + self._bare_words):
            return
        found = {n: clue for n in maybe if (clue := clue_in(lines[n], marker_end(lines[n])))}
        clues = [
            clue
            for clue in found.values()
            if "(" in clue[1] or not is_like_a_title(clue.string[clue.end(1) :])
        ]
        if 2 * len(clues) > len(filled) + self._bare_words:
            self._note(
                "clues", f"the clue of {shown(clues[0].string)[:40]!r} was cut off; {_WHOLE}"
            )
            for index, clue in found.items():
                lines[index] = lines[index][: clue.start(1)]

    def _drop_counts(self) -> None:
        """A number that starts every line, or ends every line, and perhaps a header above them."""
        lines, filled = self._lines, self._filled()
        if len(filled) < 2 or self._bare_words:
            return
        has_header = bool(set(lines[filled[0]].lower().split()[:2]) & set(WORD_HEADERS[:2]))
        has_header &= not any(map(str.isdigit, lines[filled[0]]))
        rows = [lines[index] for index in filled[has_header:]]
        for count in map(re.compile, _COUNTS[all(map(marker_end, rows[:2])) :]):
            if not all(map(count.search, rows)):
                continue
            words = [count.sub("", row) for row in rows]
            are_numbers = 2 * sum(not any(map(str.isalpha, word)) for word in words) >= len(words)
            are_names = len(set(words)) < len(words) and all(map(is_like_a_title, rows))
            if are_names:  # Apollo 11, Apollo 13
                self._note("counts", "the number on every line was kept; to drop it, give --column")
            elif not are_numbers:
                if not has_header:
                    self._note(
                        "counts", f"the number on every line was taken for a count; {_WHOLE}"
                    )
                rows = words
                for index, word in zip(filled, [""] * has_header + words, strict=True):
                    lines[index] = word

    def _parted(self, are_cells: bool) -> tuple[list[str], list[int]]:
        lines = self._lines if are_cells else list(map(without_stop, self._lines))
        if self._options.split_words:
            lines = list(map(shown, lines))
        elif are_cells:
            lines = list(map(hidden, lines))
        partings = [
            PAIRED
            if are_cells or line.isalpha()
            else PAIRED | COMMAS | parting_of(line, line, line != whole)
            for line, whole in zip(lines, self._lines, strict=True)
        ]
        fields, counts, kind = entries_in(lines, partings, self._bare_words)
        self._note_separators(counts.tolist())
        if self._options.split_words or (
            not are_cells and self._are_spaced(list(fields), counts.tolist())
        ):
            partings = [parting | SPACES for parting in partings]
            fields, counts, kind = entries_in(lines, partings, self._bare_words)
        if kind > PLAIN:
            self._note("ordinals", f"the letter or number that starts each entry was cut; {_WHOLE}")
        elif len(fields) > 1 and all(re.match(r"\d+[.):] ", field) for field in fields.part(0, 2)):
            self._note("ordinals", "the numbers of this list were kept, as they are out of order")
        return [shown(field).strip(" ") for field in fields], counts.tolist()

    def _note_separators(self, counts: list[int]) -> None:
        widths = [count for count in counts if count]
        cut = [line for line, count in zip(self._lines, counts, strict=True) if count > 1]
        if cut and 2 * len(cut) < len(widths) + self._bare_words:
            self._note("cut", f"{shown(cut[0])[:40]!r} was cut into several entries; {_WHOLE}")
        elif len(cut) > 2 and len(set(widths)) == 1 and widths[0] <= _WIDEST_PAIRING:
            self._note("columns", f"all {widths[0]} columns were taken as words; {_COLUMN}")

    def _are_spaced(self, fields: list[str], counts: list[int]) -> bool:
        """Whether spaces part the words."""
        lines = sum(map(bool, counts)) + self._bare_words
        wordy = [field for field in fields if field.count(" ") + 1 >= _FEWEST_SPACED]
        if len(fields) == lines == 1:
            wordy = [field for field in fields if " " in field]
        elif (
            2 * sum(count == 1 for count in counts) <= lines
            or 2 * sum(not is_like_a_title(field) for field in wordy) <= lines
        ):
            return False
        if wordy and wordy[0].count(" ") < _LONGEST_PHRASE:
            self._note("spaces", f"{shown(wordy[0])[:40]!r} was cut into words; {_WHOLE}")
        return bool(wordy)


def is_aside(line: str) -> bool:
    """Whether it is blank, a rule, a comment, or a heading that can be no row of a table."""
    bare = line.strip(_PADDING)
    is_heading = _is_heading(bare) and not re.search(f"{SEPARATED}|{CLUE_SIGN}", bare)
    return is_heading or not bare.strip(_NO_LETTERS) or bool(_REMARK.match(line))


def _is_heading(line: str) -> bool:
    return shown(line.strip(_PADDING)).endswith((":", "："))


def _is_title(line: str, rest: list[str]) -> bool:
    """Whether a line is spelled like none of those below it."""

    def style(text: str) -> tuple[bool, ...]:
        return text.isupper(), text.islower(), " " in text

    is_entry = _SEPARATOR.search(line) or marker_end(line) or line.islower()
    return not is_entry and len(rest) > 1 and style(line) not in set(map(style, rest))
