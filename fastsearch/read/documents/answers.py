"""Tells the answer keys of a document from its puzzles."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ...model.puzzles import Grid, KeyEntry, Puzzle, Puzzles
from ...model.rules import Rules
from ...search.answer_keys import key_faults
from ..layout.lines.cues import cue_of_line
from ..layout.lines.flags import HEADING, KEY_LABEL
from ..layout.rules.evidence import EarlierGrids, words_in_grid

_FEWEST_OTHERS = 2  # words. One alone may be a caption.
_MOST_OWNERS = 50  # of one word. Past that, it does not tell whose key lists it.
_ANY_READING = Rules()._replace(wrap=True, ignore_accents=True)


class Book:
    """The puzzles so far."""

    def __init__(self) -> None:
        self._earlier = EarlierGrids()
        self._grids: list[Grid] = []
        self._words: list[set[str]] = []  # of every page that has the grid, with their titles
        self._owners: dict[str, list[int]] = defaultdict(list)

    def original_of(self, grid: Grid) -> int | None:
        return self._earlier.original_of(grid)

    def add_grid(self, grid: Grid) -> None:
        self._earlier.add(grid)
        self._grids.append(grid)
        self._words.append(set())

    def add_words(self, grid: Grid, puzzle: Puzzle) -> None:
        """Those of a puzzle whose grid has been added, for this page or for an earlier one."""
        if (original := self.original_of(grid)) is None:
            return
        for word in set(map(_bare, [*puzzle.words, puzzle.title or ""])) - self._words[original]:
            self._words[original].add(word)
            if len(self._owners[word]) < _MOST_OWNERS:
                self._owners[word].append(original)

    def has_other_words(self, puzzle: Puzzle, original: int) -> bool:
        """Whether a grid that is printed again stands under a bank that is not its own."""
        if puzzle._key or cue_of_line(puzzle.title or "") & KEY_LABEL:
            return False
        words = [word for word in puzzle.words if not cue_of_line(word) & (KEY_LABEL | HEADING)]
        others = {word for word in words if _bare(word) not in self._words[original]}
        if len(self._words[original]) <= 1:  # The puzzle hides its words, and its key lists them.
            others -= set(words_in_grid(words, self._grids[original]))
        return len(others) >= max(_FEWEST_OTHERS, len(words) / 2)

    def owner_of(self, key: Sequence[KeyEntry]) -> int | None:
        """The puzzle that has most of the words of a key that is printed without a grid."""
        votes = Counter(n for entry in key for n in self._owners.get(_bare(entry.word), ()))
        most = max(votes.values(), default=0)
        owners = [n for n, count in votes.items() if count == most > len(key) / 2]
        fitting = (n for n in owners if not self.misfit(key, n))  # Puzzles may share a bank.
        return next(fitting, max(owners, default=None))

    def misfit(self, key: Sequence[KeyEntry], original: int) -> Puzzle | None:
        """If a key is wrong, its puzzle with that key, so that `check` can say how."""
        if not key:
            return None
        words = list(dict.fromkeys(entry.word for entry in key))
        puzzle = Puzzle("", self._grids[original], words, None, key)
        return puzzle if has_wrong_key(puzzle) else None


def has_wrong_key(puzzle: Puzzle) -> bool:
    return bool(puzzle._key) and any(key_faults(Puzzles.of([puzzle]), _ANY_READING, "numba"))


def _bare(word: str) -> str:
    return "".join(filter(str.isalnum, word.casefold()))
