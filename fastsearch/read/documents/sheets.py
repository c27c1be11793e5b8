"""Pages as regions, with a grid or a bank that crosses a page break made whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from ...model.errors import InputError
from .lattices import NO_LETTERS, find_lattices
from .regions import Block, Region, blocks_of, phrases_in, regions_of, text_of
from .tokens import UNKNOWN, Page, Token, alike, lines_of

_FOOT = 0.84  # Text that ends this far down its page may go on overleaf.


@dataclass
class Sheet:
    """What one page holds."""

    number: int
    pages: list[Page] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    loose: list[Block] = field(default_factory=list)  # the text of a page that has no grid
    fault: str = ""
    lent: bool = False  # whether its text went to a puzzle on another page

    @classmethod
    def of(cls, number: int, pages: list[Page] | InputError) -> "Sheet":
        if isinstance(pages, InputError):
            return cls(number, fault=pages.cause)
        sheet = cls(number, pages)
        for page in pages:
            lattices, words = find_lattices(page)
            phrases = text_of(words, lattices, page.height)
            if lattices:
                sheet.regions += regions_of(lattices, phrases)
            elif page is pages[0]:
                sheet.loose = blocks_of(phrases)
                if sum(word.text.count(UNKNOWN) for word in words) > max(50, len(words)):
                    sheet.fault = NO_LETTERS
        return sheet


def sheets_of(pages: Iterable[list[Page] | InputError]) -> Iterator[Sheet]:
    """Each sheet is held back until the next has been seen."""
    held: list[Sheet] = []
    for number, page in enumerate(pages, 1):
        sheet = Sheet.of(number, page)
        if held:
            held[-1], sheet = _join_grid(held[-1], sheet)
            _lend_bank(held, sheet)
        if not sheet.lent or sheet.regions or len(held) > 3:
            yield from held
            held = []
        held.append(sheet)
    yield from held


def _join_grid(first: Sheet, second: Sheet) -> tuple[Sheet, Sheet]:
    """Move rows from the top of a page to the grid that was cut off at the foot of the last."""
    if not first.pages or not second.pages or not first.pages[0].height:
        return first, second
    above, below = first.pages[0], second.pages[0]
    ending = _rows_at_edge(above, first, -1)
    starting = _rows_at_edge(below, second, 1) if ending else []
    if not starting or ending[0][0].y < _FOOT * above.height:
        return first, second
    last, following = ending[0], starting[0]
    size, width = last[0].size, max(map(len, ending + starting))
    columns = [letter.x for row in ending + starting[1:] for letter in row]
    if (
        min(len(ending), len(starting)) >= width  # two whole grids
        or (len(ending) == len(starting) and alike(last[0].y, starting[-1][0].y, 0.01))
        or len(ending) + len(starting) < 4
        or not alike(size, following[0].size)
        or not all(any(abs(letter.x - x) < size / 2 for x in columns) for letter in following)
    ):
        return first, second
    pair = max(ending, starting, key=len)
    shift = last[0].y + abs(pair[0][0].y - pair[1][0].y) - following[0].y
    end = starting[-1][0].y + size / 2
    moved = [word for word in below.words if following[0].y - size / 2 < word.y < end]
    kept = [word for word in above.words if word.y < last[0].y + size / 2]
    longer = Page(kept + [_lowered(word, shift) for word in moved], 0)
    shorter = below._replace(words=[word for word in below.words if word.y >= end])
    first, second = Sheet.of(first.number, [longer]), Sheet.of(second.number, [shorter])
    second.lent = True
    return first, second


def _lowered(token: Token, shift: float) -> Token:
    return replace(token, y=token.y + shift, parts=[_lowered(part, shift) for part in token.parts])


def _rows_at_edge(page: Page, sheet: Sheet, step: int) -> list[list[Token]]:
    """The lines of lone letters that a page starts with, or with a step of -1 ends with."""
    if sheet.regions:
        region = sheet.regions[0 if step > 0 else -1]
        text = region.before if step > 0 else region.after
        edge = region.lattice.box.top if step > 0 else region.lattice.box.bottom
        if any((edge - phrase.y) * step > phrase.size for b in text for phrase in phrases_in(b)):
            return []
    lines = lines_of([word for word in page.words if not word.parts and word.text.isalpha()])
    rows = list(takewhile(lambda line: len(line) >= 3, [x for x in lines if len(x) > 1][::step]))
    longer = [phrase for block in sheet.loose for phrase in phrases_in(block) if phrase.parts]
    if rows and any((rows[0][0].y - phrase.y) * step > phrase.size for phrase in longer):
        return []
    return rows


def _lend_bank(held: list[Sheet], sheet: Sheet) -> None:
    """Give a puzzle the rest of its bank from the next page, or all of it from a facing page."""
    owner, last = held[0], held[-1]
    if owner.regions and sheet.pages and not last.fault:
        region = owner.regions[-1]
        blocks = sheet.regions[0].before if sheet.regions else sheet.loose
        height = sheet.pages[0].height
        if blocks and _runs_on(region, blocks, height, ends_page=not sheet.regions):
            region.after[-1] += blocks.pop(0)
            sheet.lent = True
        elif not _has_bank(region) and not sheet.regions and any(map(_is_list, blocks)):
            count = next(n for n, block in enumerate(blocks, 1) if _is_list(block))
            region.after += blocks[:count]
            sheet.lent = True
    elif not last.regions and not last.lent and len(sheet.regions) == 1:
        region = sheet.regions[0]
        if not _has_bank(region) and any(map(_is_list, last.loose)):
            region.before[:0] = last.loose
            last.lent = True


def _runs_on(region: Region, blocks: list[Block], height: float, ends_page: bool) -> bool:
    """Whether a page's first block goes on with a list that reached the foot of the last page."""
    if not region.after or not height:
        return False
    last, first = region.after[-1][-1][0], blocks[0][0][0]
    heading_follows = any(block[0][0].size > 1.1 * first.size for block in blocks[1:])
    return (
        last.y > _FOOT * height
        and alike(last.size, first.size, 0.01)
        and first.y < 0.2 * height
        and _is_list(blocks[0], 1)
        and abs(last.left - first.left) < 6 * first.size
        and (ends_page or heading_follows)
    )


def _has_bank(region: Region) -> bool:
    return any(_is_list(block, 3) for block in region.before + region.after)


def _is_list(block: Block, fewest: int = 4) -> bool:
    """Whether a block is short entries, and neither sentences nor a table of contents."""
    entries = [part.strip() for phrase in phrases_in(block) for part in phrase.text.split(",")]
    entries = [entry for entry in entries if entry and not entry.rstrip(".)")[:-1].isdigit()]
    short = [entry for entry in entries if entry.count(" ") < 4 and entry[-1].isalpha()]
    return len(short) >= max(fewest, 0.5 * len(entries))
