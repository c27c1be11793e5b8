"""A Word document, set as if on a typewriter, so that its letters have places as a PDF's do."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...model.errors import InputError, require
from ...model.letters import composed, letters_of
from .tokens import RIGHT_TO_LEFT, Page, Token, check_glyphs, joined

MAX_XML_BYTES = 256 << 20

_BODY = "word/document.xml"
_SIZE = 10.0
_WIDTH = 6.0  # of a letter
_HEIGHT = 12.0  # of a line
_TAB = 8  # letters
_MOST_COLUMNS = 1000
_UNSEEN = frozenset(["del", "moveFrom", "Fallback", "pPr", "sdtPr", "rt"])
_BREAKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_NEW_PAGE = "\f"


class Setting(NamedTuple):
    """Words placed from a corner of their own, and the room they take."""

    words: list[Token]
    width: float = 0
    height: float = 0


def docx_pages(data: bytes) -> Iterator[list[Page]]:
    """A page ends at a page break or a section break: a .docx does not record where else."""
    words: list[Token] = []
    y, count = 0.0, 0
    for element in _body(data):
        for setting in _set(element):
            if setting is None:
                yield [Page(words, 0)]
                words, y, count = [], 0, 0
                continue
            count += sum(len(word.text) for word in setting.words)
            check_glyphs(count)
            words += _moved(setting.words, 0, y)
            y += setting.height
    yield [Page(words, 0)]


def _body(data: bytes) -> Iterator[Element]:
    """The paragraphs and tables, one at a time, with plain names for tags and attributes."""
    xml = require("defusedxml.ElementTree", "documents")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        # Word itself sometimes calls the body document2.xml.
        name = next((n for n in archive.namelist() if n.replace("2.", ".") == _BODY), _BODY)
        if archive.getinfo(name).file_size > MAX_XML_BYTES:
            raise InputError(
                f"the document's text unpacks to over the limit of {MAX_XML_BYTES >> 20} MiB; "
                "cut it into parts"
            )
        path: list[Element] = []
        held = 0
        for event, element in xml.iterparse(archive.open(name), ("start", "end"), forbid_dtd=True):
            if event == "start":
                path.append(element)
                held += 1
                check_glyphs(held // 4)
                continue
            path.pop()
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
            if len(path) == 2:
                yield element
                path[-1].remove(element)
                held = 0
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A damaged document fails in zip, in zlib or in XML.
        reason = str(error)[:80] or type(error).__name__
        raise InputError(f"not a readable .docx document ({reason}); save it again") from None


def _set(element: Element) -> Iterator[Setting | None]:
    """What an element puts on the page, from the top down. None is a page break."""
    if element.tag == "p":
        yield from _paragraph(element)
    elif element.tag == "tbl":
        if any(_is_on(flag) for flag in element.iterfind("tr[1]/tc/p/pPr/pageBreakBefore")):
            yield None
        yield _table(element)
    elif element.tag not in _UNSEEN:
        for child in element:
            yield from _set(child)


def _is_on(flag: Element | None) -> bool:
    return flag is not None and flag.get("val") not in ("0", "false", "off")


def _value(element: Element, path: str, default: str = "") -> str:
    found = element.find(path)
    return default if found is None else found.get("val", default)


def _number(element: Element, path: str, default: int) -> int:
    value = _value(element, path)
    return min(int(value[:9]), _MOST_COLUMNS) if value.isdecimal() else default


def _paragraph(paragraph: Element) -> Iterator[Setting | None]:
    boxes: list[Element] = []
    text = "".join(_texts(paragraph, boxes))
    check_glyphs(len(text))
    if _is_on(paragraph.find("pPr/pageBreakBefore")):
        yield None
    # Only a heading is set in another size, which parts it from the lines around it.
    heading = _value(paragraph, "pPr/pStyle").startswith(("Title", "Heading"))
    size = _SIZE * 1.5 if heading and len(text) > 3 else _SIZE
    for number, part in enumerate(text.split(_NEW_PAGE)):
        if number:
            yield None
        yield from (_line(line, size) for line in part.split("\n"))
    for box in boxes:
        yield Setting([], 0, _HEIGHT)
        yield from filter(None, _set(box))
    if paragraph.find("pPr/sectPr") is not None and (
        _value(paragraph, "pPr/sectPr/type") != "continuous"
        and _value(paragraph, "pPr/sectPr/type") != "nextColumn"
        and paragraph.find("pPr/sectPr/cols[@num]") is None
    ):
        yield None


def _texts(element: Element, boxes: list[Element]) -> Iterator[str]:
    """The visible text within a paragraph. Its text boxes are added to `boxes`."""
    for child in element:
        if child.tag == "t":
            text = child.text or ""
            yield text.upper() if _is_on(element.find("rPr/caps")) else text
        elif child.tag == "txbxContent":
            boxes.append(child)
        elif child.tag in _BREAKS:
            yield _NEW_PAGE if child.get("type") == "page" else _BREAKS[child.tag]
        elif child.tag not in _UNSEEN and not _is_on(child.find("rPr/vanish")):
            yield from _texts(child, boxes)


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


def _table(table: Element) -> Setting:
    """Each column is as wide as its widest cell, and each row as high as its highest."""
    cells: list[tuple[int, int, int, Setting]] = []
    widths: dict[int, float] = {}
    heights = []
    for row, tr in enumerate(_children(table, "tr")):
        heights.append(_HEIGHT)
        col = _number(tr, "trPr/gridBefore", 0)
        for tc in _children(tr, "tc"):
            span, setting = _number(tc, "tcPr/gridSpan", 1), _cell(tc)
            cells.append((row, col, span, setting))
            if tc.find("tcPr/vMerge") is None:
                heights[-1] = max(heights[-1], setting.height)
            col = min(col + span, _MOST_COLUMNS)
            if span == 1:
                widths[col - 1] = max(widths.get(col - 1, 0), setting.width)
    count = max((col + span for _, col, span, _ in cells), default=0)
    lefts = [0, *accumulate(max(widths.get(n, 0), 3 * _WIDTH) + 2 * _WIDTH for n in range(count))]
    # A table stands clear of the text around it.
    tops = list(accumulate(heights, initial=_HEIGHT))
    words = [w for row, col, _, cell in cells for w in _moved(cell.words, lefts[col], tops[row])]
    return Setting(words, lefts[-1], max([tops[-1], *(word.y for word in words)]) + 2 * _HEIGHT)


def _children(element: Element, tag: str) -> Iterator[Element]:
    """The rows of a table or the cells of a row, though a content control may wrap them."""
    for child in element:
        if child.tag == tag:
            if child.find("trPr/del") is None:
                yield child
        elif child.tag in ("sdt", "sdtContent", "customXml"):
            yield from _children(child, tag)


def _cell(cell: Element) -> Setting:
    """Blank lines and spaces around a cell's text only pad it, and are left out."""
    words: list[Token] = []
    y = height = 0.0
    for setting in filter(None, _set(cell)):
        words += _moved(setting.words, 0, y)
        y += setting.height if words else 0
        height = y if setting.words else height
    if not words:
        return Setting([])
    _moved(words, -min(word.left for word in words), 0)
    return Setting(words, max(word.right for word in words), height)


def _moved(words: list[Token], right: float, down: float) -> list[Token]:
    for word in words:
        for token in (word, *word.parts):
            token.left += right
            token.right += right
            token.y += down
    return words
