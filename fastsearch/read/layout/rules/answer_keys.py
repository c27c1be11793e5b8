"""Answer keys that list places, as word-search-generator writes them."""

import re
from collections.abc import Sequence
from typing import Any

from ....model.puzzles import Banks
from ....model.texts import Texts
from ...entries.places import key_in
from ..lines import flags as f
from ..trace.page import Page, Passage
from ..trace.tape import Amount
from .evidence import is_in_grid

# The frame round a printed grid, and a blank cell of an exported one.
BLANK_EDGE_SIGNS = "\n ─".encode(), b"\n , "


def key_within(page: Page, start: Amount, stop: Amount, is_last: bool) -> Passage | None:
    """From a label such as Answers, if it is no entry of a bank, to the next label or puzzle."""
    label = page.find(f.KEY_LABEL, start, stop)
    while label < stop and not _is_label(page, label, Passage(start, stop)):
        label = page.find(f.KEY_LABEL, label + 1, stop)
    if label == stop:
        return None
    end = page.find(f.BANK_LABEL | f.BANK_LINE | f.HEADING, label + 1, stop)
    if not is_last:
        first = label if page.has(label, f.CLUED) else page.skip(f.GAPS, label + 1, end)
        end = page.find(f.GAPS, first, end)
    return Passage(label, page.skip_last(f.GAPS, label, end) + 1)


def _is_label(page: Page, line: Amount, passage: Passage) -> bool:
    if page.has(line, f.NEVER_WORDS | f.KEYED):
        return True
    if page.has(line, f.CLUED):
        is_among_clues = page.has(line - 1, f.CLUED | f.COLON) or page.has(line + 1, f.CLUED)
        return not is_among_clues and not is_in_grid(page, passage, line)
    if not page.has(line - 1, f.GAPS) or page.has(page.above(line), f.COLON | f.BANK_LABEL):
        return False
    if page.has(line + 1, f.ROW):
        return True
    heads_places = page.has(page.skip(f.GAPS, line + 1), f.KEYED | f.PLACED | f.ROW)
    is_other_case = page.has(line, f.MIXED) and not page.has(line + 1, f.MIXED)
    return (heads_places or is_other_case) and not is_in_grid(page, passage, line)


class AnswerKeys(Sequence[Any]):
    """The key of each puzzle. It is parsed only when asked for, since solving needs none."""

    def __init__(self, texts: Texts, banks: Banks) -> None:
        self._texts, self._banks = texts, banks

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            first, stop, _ = index.indices(len(self))
            return AnswerKeys(self._texts.part(first, stop), self._banks.part(first, stop))
        text = self._texts[index]
        return key_in(text, self._banks.bank(index)) if text else ()


def with_blank_edges(text: str) -> str:
    """The key counts the blank rows and columns of a grid, so this marks them as holes."""
    text = re.sub(r"(?m)^[^,\n](?:,[^,\n])++$", lambda row: row[0].replace(" ", "."), text)
    top = re.search(r"(?m)^ (─+) \n", text)
    stop = text.find(top[0], top.end()) if top else -1
    if not top or stop < 0:
        return text
    rows = [row.ljust(len(top[1]) + 2) for row in text[top.end() : stop].splitlines()]
    if len(set(map(len, rows))) != 1 or any(row[::2].strip() for row in rows):
        return text
    dotted = "".join(" ".join(row[1::2].replace(" ", ".")) + "\n" for row in rows)
    return text[: top.end()] + dotted + text[stop:]
