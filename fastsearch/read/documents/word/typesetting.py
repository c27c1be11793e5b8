"""A Word document, set as if on a typewriter, so that its letters have places as a PDF's do."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ....model.errors import InputError
from ....model.letters import composed, letters_of
from ...pictures.draft import Draft
from ..tokens import RIGHT_TO_LEFT, Figure, Page, Token, check_glyphs, joined
from .drawings import backdrop_of, drafts_in
from .parts import Package
from .styles import Look, is_on, is_shaded, value_of

_SIZE = 10.0
_HEADING_SIZE = 15.0
_LONGEST_CELL = 3  # letters. Text so short is no heading, whatever its style.
_WIDTH = 6.0  # of a letter
_HEIGHT = 12.0  # of a line
_TAB = 8  # letters
_MOST_COLUMNS = 1000
_UNSEEN = frozenset(["del", "moveFrom", "rPr", "pPr", "sdtPr", "rt"])
_BREAKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_NEW_PAGE = "\f"
_SAME_PAGE = ("continuous", "nextColumn")
_WRAPPERS = ("sdt", "sdtContent", "customXml", "AlternateContent")
_DRAWINGS = ("drawing", "pict")
_FIGURE_CELL = 1.5 * _HEIGHT
_HALF_PAGE = 400  # points. A picture in the header that reaches further is behind all the text.
_GUTTER = 2 * _WIDTH  # between the columns of a table


Edges = tuple[int, ...]


class Setting(NamedTuple):
    """Words placed from a corner of their own, and the room they take."""

    words: list[Token]
    width: float = 0
    height: float = 0


def docx_pages(data: bytes) -> Iterator[list[Page]]:
    """A page ends at a page break or a section break: a .docx does not record where else."""
    words: list[Token] = []
    y, count, backdrop = 0.0, 0, 0.0
    package = Package(data)
    typist = _Typist(package)
    for element in package.body():
        backdrop = max(backdrop, y + reach if (reach := backdrop_of(element)) else 0)
        for setting in typist.set(element, y < backdrop):
            if setting is None:
                yield [Page(words, 0)]
                words, y, count, backdrop = [], 0, 0, backdrop_of(element)
                continue
            count += sum(len(word.text) for word in setting.words)
            check_glyphs(count)
            words += _moved(setting.words, 0, y)
            y += setting.height
    yield [Page(words, 0)]


class _Typist:
    """Sets the elements of one document, in order. `shaded` is whether white text would show."""

    def __init__(self, package: Package) -> None:
        self._styles = package.styles()
        self._package = package
        self._has_backdrop = max(map(backdrop_of, package.headers()), default=0) > _HALF_PAGE
        # A section's settings stand at its end, but tell how it starts. So a second pass over the
        # body runs one section ahead.
        sections = (
            section
            for element in package.body()
            for section in (
                [element] if element.tag == "sectPr" else element.iterfind(".//pPr/sectPr")
            )
        )
        self._next_starts = (value_of(section, "type") for section in islice(sections, 1, None))

    def set(self, element: Element, shaded: bool) -> Iterator[Setting | None]:
        """What an element puts on the page, from the top down. None is a page break."""
        if element.tag == "p":
            yield from self._paragraph(element, shaded)
        elif element.tag == "tbl":
            looks = map(self._styles.of_paragraph, element.iterfind("tr[1]/tc/p"))
            if any(look.get("pageBreakBefore") for look in looks):
                yield None
            yield self._table(element, shaded)
        elif element.tag == "background":
            self._has_backdrop = True
        elif element.tag not in _UNSEEN:
            for child in element:
                yield from self.set(child, shaded)

    def _paragraph(self, paragraph: Element, shaded: bool) -> Iterator[Setting | None]:
        boxes: list[Element] = []
        look = self._styles.of_paragraph(paragraph) | ({"shaded": True} if shaded else {})
        text = "".join(self._texts(paragraph, look, boxes))
        check_glyphs(len(text))
        if text or not self._styles.of_run(paragraph.find("pPr/rPr"), look).get("vanish"):
            if look.get("pageBreakBefore"):
                yield None
            # Only a heading is set in another size, which parts it from the lines around it.
            size = _HEADING_SIZE if look.get("heading") and len(text) > _LONGEST_CELL else _SIZE
            for number, part in enumerate(text.split(_NEW_PAGE)):
                if number:
                    yield None
                yield from (_line(line, size) for line in part.split("\n"))
        for box in boxes:
            if box.tag in _DRAWINGS:
                yield from map(_figure, drafts_in(box, self._package))
                continue
            yield Setting([], 0, _HEIGHT)
            yield from filter(None, self.set(box, True))
        ends_section = paragraph.find("pPr/sectPr") is not None
        if ends_section and next(self._next_starts, "") not in _SAME_PAGE:
            yield None

    def _texts(self, element: Element, look: Look, boxes: list[Element]) -> Iterator[str]:
        """The visible text within a paragraph. Its text boxes and drawings are added to `boxes`."""
        for child in element:
            if child.tag == "t":
                text = child.text or ""
                if look.get("white") and not (look.get("shaded") or self._has_backdrop):
                    text = " " * len(text)
                yield text.upper() if look.get("caps") else text
            elif child.tag == "txbxContent":
                boxes.append(child)
            elif child.tag in _BREAKS:
                yield _NEW_PAGE if child.get("type") == "page" else _BREAKS[child.tag]
            elif child.tag == "r":
                own = self._styles.of_run(child.find("rPr"), look)
                yield from () if own.get("vanish") else self._texts(child, own, boxes)
            elif child.tag not in _UNSEEN:
                boxes += [child] * (child.tag in _DRAWINGS)
                yield from self._texts(child, look, boxes)

    def _table(self, table: Element, shaded: bool) -> Setting:
        """Each column is as wide as its widest cell, and each row as high as its highest."""
        style = self._styles.named(value_of(table, "tblPr/tblStyle"))
        shaded = shaded or style.get("shaded", False) or is_shaded(table.find("tblPr"))
        rows = [_cells(tr) for tr in _children(table, "tr")]
        columns = _columns([edges for _, edges in rows])
        count = max((edges[-1] for edges in columns), default=0)
        widths = [_LONGEST_CELL * _WIDTH] * count
        is_mirrored = is_on(table.find("tblPr/bidiVisual"))
        placed: list[list[tuple[int, Setting]]] = []
        heights = []
        for (cells, _), edges in zip(rows, columns, strict=True):
            placed.append([])
            heights.append(_HEIGHT)
            for tc, (start, stop) in zip(cells, pairwise(edges), strict=True):
                setting = self._cell(tc, shaded or is_shaded(tc.find("tcPr")))
                col = count - stop if is_mirrored else start
                placed[-1].append((col, setting))
                if tc.find("tcPr/vMerge") is None:
                    heights[-1] = max(heights[-1], setting.height)
                if stop - start == 1:
                    widths[col] = max(widths[col], setting.width)
        lefts = [0, *accumulate(width + _GUTTER for width in widths)]
        tops = list(accumulate(heights, initial=_HEIGHT))  # A table stands clear of other text.
        words: list[Token] = []
        right = lefts[-1]
        for top, row in zip(tops, placed, strict=False):
            free = 0.0  # The text of a merged cell may be wider than its columns.
            for col, setting in row[:: -1 if is_mirrored else 1]:
                words += _moved(setting.words, left := max(lefts[col], free), top)
                free = left + setting.width + _GUTTER if setting.words else free
            right = max(right, free)
        return Setting(words, right, max([tops[-1], *(word.y for word in words)]) + 2 * _HEIGHT)

    def _cell(self, cell: Element, shaded: bool) -> Setting:
        """Blank lines and spaces around a cell's text only pad it, and are left out."""
        words: list[Token] = []
        y = height = 0.0
        for setting in filter(None, self.set(cell, shaded)):
            words += _moved(setting.words, 0, y)
            y += setting.height if words else 0
            height = y if setting.words else height
        if not words:
            return Setting([])
        _moved(words, -min(word.left for word in words), 0)
        return Setting(words, max(word.right for word in words), height)


def _figure(draft: Draft | InputError) -> Setting:
    """It takes the room that its grid would as a table."""
    rows = [[""]] if isinstance(draft, InputError) else draft.rows
    width, height = len(rows[0]) * _FIGURE_CELL, (len(rows) + 2) * _FIGURE_CELL
    return Setting([Figure("", 0, width, _FIGURE_CELL, _SIZE, (), draft)], width, height)


def _number(element: Element, path: str, default: int) -> int:
    value = value_of(element, path)
    return min(int(value[:9]), _MOST_COLUMNS) if value.isdecimal() else default


def _line(text: str, size: float) -> Setting:
    width = _WIDTH * size / _SIZE
    words: list[list[Token]] = [[]]
    column = 0
    for letter in _as_shown(composed(text)):
        if letter.isspace() or letter == "|":
            words.append([])
        else:
            words[-1].append(Token(letter, column * width, (column + 1) * width, 0, size))
        # A tab is always wider than a space, so that it parts two entries.
        column = (column + 1 + _TAB) // _TAB * _TAB if letter == "\t" else column + 1
    placed = [joined(word) for word in words if word]
    return Setting(placed, column * width, _HEIGHT * size / _SIZE)


def _as_shown(text: str) -> Sequence[str]:
    """The letters of a line from the left, which for Hebrew or Arabic is from its end."""
    if not RIGHT_TO_LEFT.search(text):
        return letters_of(text)
    words = reversed(re.split(r"(\s)", text))
    return [
        x for word in words for x in letters_of(word)[:: -1 if RIGHT_TO_LEFT.search(word) else 1]
    ]


def _cells(row: Element) -> tuple[list[Element], Edges]:
    """A row's cells, and their edges among the table's columns."""
    cells: list[Element] = []
    edges = [_number(row, "trPr/gridBefore", 0)]
    for cell in _children(row, "tc"):
        end = min(edges[-1] + _number(cell, "tcPr/gridSpan", 1), _MOST_COLUMNS)
        merge = cell.find("tcPr/hMerge")
        if cells and merge is not None and merge.get("val") != "restart":
            edges[-1] = end
        else:
            cells.append(cell)
            edges.append(end)
    return cells, tuple(edges)


def _columns(rows: list[Edges]) -> list[Edges]:
    """The same edges, among the columns that a reader sees, which are those of the fullest row.

    Word cuts a column in two wherever any row has an edge, as a title's or a bank's may.
    """
    counts = Counter(rows)
    fullest = max(counts, key=lambda edges: (len(edges), counts[edges]), default=(0,))
    last = max((edges[-1] for edges in counts), default=0)
    seen = [*range(fullest[0]), *fullest, *range(fullest[-1] + 1, last + 1)]

    def among_seen(edges: Edges) -> Edges:
        if (len(edges), edges[0], edges[-1]) == (len(fullest), fullest[0], fullest[-1]):
            edges = fullest
        return tuple(bisect_right(seen, edge) - 1 for edge in edges)

    return list(map(among_seen, rows))


def _children(element: Element, tag: str) -> Iterator[Element]:
    """The rows of a table or the cells of a row, though a content control may wrap them."""
    for child in element:
        if child.tag == tag:
            if child.find("trPr/del") is None and not is_on(child.find("trPr/hidden")):
                yield child
        elif child.tag in _WRAPPERS:
            yield from _children(child, tag)


def _moved(words: list[Token], right: float, down: float) -> list[Token]:
    for word in words:
        for token in (word, *word.parts):
            token.left += right
            token.right += right
            token.y += down
    return words
