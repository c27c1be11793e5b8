"""The grid has the last word on a puzzle that the other rules have left with no bank.

Three words or more, most of which it holds, are never a title, a label, a footer or an answer grid.
"""

from collections.abc import Iterable

from ....kernels.read.entries import SPACES
from ..lines import flags as f
from ..trace.page import Page, Passage, Way
from .evidence import holds_most
from .listings import Listing
from .ways import way_to_read

_FEWEST_WORDS = 3
_MOST_TITLE_LINES = 3  # that may touch the bank


def held_listing(page: Page, passages: Iterable[Passage]) -> Listing | None:
    """The first of the passages that is such, perhaps less some lines at its head."""
    for passage in passages:
        start = page.skip(f.NEVER_WORDS | f.NUMBERS, passage.start, passage.stop)
        for _ in range(_MOST_TITLE_LINES):
            if start >= passage.stop:
                break
            listing = Listing(passage.part(start, passage.stop))
            for way in way_to_read(page, listing, True), Way(rests=f.LED, asked=SPACES):
                is_first_held = holds_most(page, passage.part(start, start + 1), way)
                if is_first_held and holds_most(page, listing.passage, way, least=_FEWEST_WORDS):
                    listing.way = way
                    return listing
            start += 1
    return None
