"""Pages as regions, with a grid or a bank that crosses a page break made whole."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ...model.errors import InputError
from ...model.puzzles import KeyEntry
from ..entries.partings import CLUE_SIGN
from ..entries.places import key_word
from ..pictures.draft import Draft
from .blocks import Block, blocks_of, is_list, phrases_in, text_of
from .grids import find_lattices
from .lattices import NO_LETTERS
from .pictured import lattice_of, lattices_in
from .places import Place, without_places
from .regions import Region, is_key, regions_of
from .tokens import UNKNOWN, Figure, Line, Page, Token, alike, lines_of

_FOOT = 0.84  # Text that ends this far down its page may go on overleaf.
_HEAD = 0.2  # It goes on no further down than this.
_SAME_SIZE = 0.01
_HEADING = 1.1  # times the size of a bank's type
_SAME_MARGIN = 6  # font sizes


@dataclass
class Leaf:
    """What one page holds."""

    number: int
    pages: list[Page] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    loose: list[Block] = field(default_factory=list)  # the text of a page that has no grid
    keys: list[list[KeyEntry]] = field(default_factory=list)  # in that text, block by block
    fault: str = ""
    unread: str = ""  # why its picture was not looked at
    lent: bool = False  # whether its text went to a puzzle on another page

    @classmethod
    def of(cls, number: int, pages: list[Page] | InputError) -> "Leaf":
        if isinstance(pages, InputError):
            return cls(number, fault=pages.cause)
        leaf = cls(number, pages)
        turned: list[Block] = []
        for page in pages:
            figures = [word for word in page.words if isinstance(word, Figure)]
            lattices, words = find_lattices(page._replace(words=[w for w in page.words if w.text]))
            lattices += [lattice_of(f, f.draft) for f in figures if isinstance(f.draft, Draft)]
            errors = (f.draft.cause for f in figures if isinstance(f.draft, InputError))
            leaf.unread = next(errors, leaf.unread)
            if page.picture and not lattices:
                try:
                    lattices = lattices_in(page.picture, words)
                except InputError as error:
                    leaf.unread = error.cause
            words, places = without_places(words)
            phrases = text_of(words, lattices, page.height)
            if lattices:
                for region in regions_of(lattices, phrases):
                    region.key = _key(region.before + region.after, places)
                    leaf.regions.append(region)
                continue
            blocks = blocks_of(phrases)
            turned += blocks
            if page is pages[0]:
                leaf.loose = blocks
                leaf.keys = [key for block in blocks if (key := _key([block], places))]
                if sum(word.text.count(UNKNOWN) for word in words) > max(50, len(words)):
                    leaf.fault = NO_LETTERS
        if len(leaf.regions) == 1:  # A bank may run up the side, and a key be upside down.
            [region] = leaf.regions
            lists = [] if has_bank(region) else [block for block in turned if is_list(block, 3)]
            region.after += [block for block in turned if is_key(block) or block in lists]
        return leaf


def _key(blocks: list[Block], places: list[Place]) -> list[KeyEntry]:
    """Those of the places that follow phrases of these blocks."""
    phrases = (phrase for block in blocks for phrase in phrases_in(block)) if places else ()
    ending = {word: phrase for phrase in phrases for word in (phrase, *phrase.parts[-1:])}
    return [
        entry._replace(word=key_word(ending[after].text))
        for after, entry in places
        if after in ending
    ]


def leaves_of(pages: Iterable[list[Page] | InputError]) -> Iterator[Leaf]:
    """Each leaf is held back until the next has been seen."""
    held: list[Leaf] = []
    for number, page in enumerate(pages, 1):
        leaf = Leaf.of(number, page)
        if held:
            held[-1], leaf = _join_grid(held[-1], leaf)
            _lend_bank(held, leaf)
        if not leaf.lent or leaf.regions or len(held) > 3:
            yield from held
            held = []
        held.append(leaf)
    yield from held


def _join_grid(first: Leaf, second: Leaf) -> tuple[Leaf, Leaf]:
    """If a page break cuts a grid, read the two pages as one, and share out their regions."""
    if not first.pages or not second.pages or not first.pages[0].height:
        return first, second
    above, below = first.pages[0], second.pages[0]
    if not any(
        word.y > _FOOT * above.height and word.text.isalpha()
        for word in above.words
        if not word.parts
    ):
        return first, second
    ending = _rows_at_edge(above, -1)
    starting = _rows_at_edge(below, 1) if ending else []
    if not starting or not _are_one_grid(ending, starting):
        return first, second
    pair = max(ending, starting, key=len)
    end, seam, size = ending[0][0].y, starting[0][0].y, starting[0][0].size
    shift = seam - abs(pair[0][0].y - pair[1][0].y) - end
    head = min(0.06 * above.height, ending[-1][0].y - size)
    words = [_moved(w, shift) for w in above.words if head < w.y < end + size]
    words += [word for word in below.words if word.y > seam - size]
    regions = Leaf.of(first.number, [Page(words, below.height)]).regions
    first.regions = [region for region in regions if region.lattice.box.top < seam]
    second.regions = [region for region in regions if region.lattice.box.top >= seam]
    second.loose, second.lent = [], True
    if second.regions:
        start = second.regions[0]
        top = start.before[0][0][0].y if start.before else start.lattice.box.top
        second.pages = [below._replace(words=[w for w in below.words if w.y > top - 1])]
    return first, second


def _are_one_grid(ending: list[Line], starting: list[Line]) -> bool:
    size = ending[0][0].size
    whole = min(len(ending), len(starting)) >= max(map(len, ending + starting))
    twins = len(ending) == len(starting) and alike(ending[0][0].y, starting[-1][0].y, 0.01)
    middles = [(rows[0][0].left + rows[0][-1].right) / 2 for rows in (ending, starting)]
    return (
        len(ending) + len(starting) >= 4
        and not (whole or twins)
        and alike(size, starting[0][0].size)
        and abs(middles[0] - middles[1]) < 3 * size
    )


def _moved(token: Token, down: float) -> Token:
    return replace(token, y=token.y + down, parts=[_moved(part, down) for part in token.parts])


def _is_margin(word: Token, page: Page, size: float) -> bool:
    """Whether a word is in a running head or a footer, beside letters of this size."""
    return not 0.06 * page.height < word.y < 0.91 * page.height and word.size < 1.05 * size


def _rows_at_edge(page: Page, step: int) -> list[Line]:
    """The lines of lone letters that a page starts with, or with a step of -1 ends with."""
    rows: list[Line] = []
    passed: list[Token] = []
    for line in lines_of(page.words)[::step]:
        letters = [word for word in line if len(word.text) == 1 and word.text.isalpha()]
        if len(letters) >= max(3, len(line) / 2):
            rows.append(letters)
        elif not rows:
            passed += line
        elif line[0].left < rows[-1][-1].right and line[-1].right > rows[-1][0].left:
            break  # Other text ends the rows, unless it stands beside them.
    if rows and all(_is_margin(w, page, rows[0][0].size) or w.text.isdigit() for w in passed):
        return rows
    return []


def _lend_bank(held: list[Leaf], leaf: Leaf) -> None:
    """Give a puzzle the rest of its bank from the next page, or all of it from a facing page."""
    owner, last = held[0], held[-1]
    if owner.regions and leaf.pages and not last.fault:
        region = owner.regions[-1]
        blocks = leaf.regions[0].before if leaf.regions else leaf.loose
        height = leaf.pages[0].height
        rest = _below_running_head(blocks, owner.pages[0])
        if rest and _runs_on(region, rest, height, ends_page=not leaf.regions):
            region.after[-1] += rest[0]
            blocks[:] = rest[1:]
            leaf.lent = True
        elif not has_bank(region) and not leaf.regions and any(map(is_list, blocks)):
            count = next(n for n, block in enumerate(blocks, 1) if is_list(block))
            region.after += blocks[:count]
            leaf.lent = True
    elif not last.regions and not last.lent and len(leaf.regions) == 1:
        region = leaf.regions[0]
        if not has_bank(region) and any(map(is_list, last.loose)):
            region.before[:0] = last.loose
            last.lent = True


def _below_running_head(blocks: list[Block], earlier: Page) -> list[Block]:
    """The blocks, less the first lines that stand in the same place on an earlier page."""
    if not blocks:
        return blocks
    top = [word for word in earlier.words if word.y < _HEAD * earlier.height]
    heads = {(round(line[0].y), _letters(line)) for line in lines_of(top)}
    for number, block in enumerate(blocks):
        for skipped, line in enumerate(block):
            if (round(line[0].y), _letters(line)) not in heads and not _is_continuation(line):
                return [block[skipped:], *blocks[number + 1 :]]
    return []


def _letters(line: Line) -> str:
    return "".join(filter(str.isalpha, "".join(token.text for token in line)))


def _is_continuation(line: Line) -> bool:
    return bool(re.search(r"(?i)\((continued|cont\W?d?\.?)\):?$", line[-1].text))


def _runs_on(region: Region, blocks: list[Block], height: float, ends_page: bool) -> bool:
    """Whether a page's first block goes on with a list that reached the foot of the last page."""
    if not region.after or not height:
        return False
    last, first = region.after[-1][-1][0], blocks[0][0][0]
    heading_follows = any(block[0][0].size > _HEADING * first.size for block in blocks[1:])
    return (
        last.y > _FOOT * height
        and alike(last.size, first.size, _SAME_SIZE)
        and first.y < _HEAD * height
        and (
            is_list(blocks[0], 1) or all(re.search(CLUE_SIGN, line.text) for line in (last, first))
        )
        and abs(last.left - first.left) < _SAME_MARGIN * first.size
        and (ends_page or heading_follows)
    )


def has_bank(region: Region) -> bool:
    return any(is_list(block, 3) for block in region.before + region.after)
