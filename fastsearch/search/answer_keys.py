"""Compares answer keys with their grids."""

from collections.abc import Iterator, Sequence

from ..model.directions import DIRECTIONS
from ..model.faults import Fault
from ..model.matches import Match
from ..model.puzzles import Banks, KeyEntry, Puzzles
from ..model.rules import Rules
from .search import Search

# (what a key counts from, whether the column comes first)
_CONVENTIONS = ((0, False), (1, False), (1, True), (0, True))


def key_faults(group: Puzzles, rules: Rules, engine: str) -> Iterator[tuple[int, Fault]]:
    """(puzzle, fault) for each entry that is wrong by the convention that fits its key best."""
    if not group.keys:
        return
    banks = Banks.of([[entry.word for entry in key] for key in group.keys])
    search = Search(banks, rules.spelling_only().in_all_places(), engine)
    by_word: dict[int, list[Match]] = {}
    for batch in search.batches(group):
        for word, match in zip(
            batch.word_index.tolist(), batch.named(None, banks.words), strict=True
        ):
            by_word.setdefault(word, []).append(match)
    for index, key in enumerate(group.keys):
        words = search.dictionary.first[banks.bounds[index] : banks.bounds[index + 1]]
        places = [by_word.get(word, []) for word in words.tolist()]
        verdicts = (list(_wrong(key, places, *convention)) for convention in _CONVENTIONS)
        for fault in min(verdicts, key=len):
            yield index, fault


def _wrong(
    key: Sequence[KeyEntry], places: list[list[Match]], base: int, swapped: bool
) -> Iterator[Fault]:
    def written(row: int, col: int) -> tuple[int, int]:
        return (col + base, row + base) if swapped else (row + base, col + base)

    def as_entry(match: Match, like: KeyEntry) -> KeyEntry:
        """With a direction and an end where the key's entry has them."""
        direction = DIRECTIONS.index(match.direction)
        if like.direction is None or len(match.cells) == 1:
            direction = like.direction  # type: ignore[assignment]
        end = like.end and written(match.end_row, match.end_col)
        return KeyEntry(like.word, *written(match.row, match.col), direction, end)

    for entry, matches in zip(key, places, strict=True):
        if any(as_entry(match, entry) == entry for match in matches):
            continue
        there = [each for each in matches if written(each.row, each.col) == entry[1:3]]
        says = f"the key says {_place(entry)}"
        if match := next(iter(there or matches), None):
            order, right = "column" if swapped else "row", _place(as_entry(match, entry))
            detail = f"{says}; {order} first and from {base}, it should say {right}"
        else:
            detail = f"{says}, but the word is not in the grid"
        yield Fault("key", entry.word, detail, match)


def _place(entry: KeyEntry) -> str:
    direction = "" if entry.direction is None else f" {DIRECTIONS[entry.direction]}"
    return f"{entry[1:3]}{direction}" + (f" to {entry.end}" if entry.end else "")
