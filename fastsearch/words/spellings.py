"""The spellings of a list: its entries, folded and in small codes. One way serves any script."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple, cast

import numpy as np

from ..kernels.characters import NO_ROOM
from ..kernels.texts import gathered, new_hash_table
from ..kernels.words import spellings as kernels
from ..kernels.words.spellings import JOINS_NEXT, JOINS_PREVIOUS, Folded, Pieces, Spellings
from ..model.arrays import I32, I64, bounds_of, owners_of
from ..model.errors import MAX_LETTERS, too_long
from ..model.letters import is_plain, letters_of
from ..model.rules import Rules
from ..model.texts import Texts
from .folding import ENDING_SIGNS, fold_letters, without_ending

# The code points that UTF-8 can spell with only bytes below each of these.
_POINTS_BELOW = (0x80, 0x80), (0xF0, 0x10000), (0x100, 0x110000)
_FIRST_RUNS = 1 << 14
_KEPT_PIECES = 1 << 15  # Each group of puzzles with banks has spellings of its own.
# Also the signs that are dropped from the middle of a letter.
_JOINS_NEXT = "\u200c\u200d"

Fold = Callable[[str, Rules], str]


class Coded(NamedTuple):
    spellings: Spellings
    alphabet: dict[str, int]  # The codes count from 1.

    def take(self, entries: I64) -> "Coded":
        letters, *fields = cast(tuple[Any, ...], self.spellings)
        return self._replace(spellings=Spellings(letters, *(each.take(entries) for each in fields)))


def spellings_of(words: Texts, rules: Rules, fold: Fold = fold_letters) -> Coded:
    """`fold` is given a few characters at a time."""
    pieces, texts, counts = _pieces_of(words)
    if (
        fold is fold_letters
        and not rules.exact
        and (signs := set(ENDING_SIGNS).intersection(texts))
    ):
        pieces, texts, counts = _pieces_of(words := _without_endings(words, signs))
    spelled = [_folded(fold, text, rules) for text in texts]
    uses: Counter[str] = Counter()
    for (letters, _), count in zip(spelled, counts, strict=True):
        for letter in letters:
            uses[letter] += count
    # Common letters come first, so that most of a state's lookups fall in one line of the cache.
    alphabet = {letter: code for code, (letter, _) in enumerate(uses.most_common(), 1)}
    folded = Folded(
        np.array([alphabet[x] for letters, _ in spelled for x in letters], np.uint32),
        bounds_of([len(letters) for letters, _ in spelled]),
        np.array([traits for _, traits in spelled], np.uint8),
    )
    runs = zip(texts[pieces.characters :], spelled[pieces.characters :], strict=True)
    growth = max((ceil(len(letters) / len(text)) for text, (letters, _) in runs), default=0)
    room = np.empty(uses.total() + growth * sum(counts), np.uint32)
    kinds = np.int64, np.int16, np.uint8, np.uint32
    spellings = Spellings(room, *(np.empty(len(words), kind) for kind in kinds))  # type: ignore[arg-type]
    size = kernels.spell_entries(words, pieces, folded, spellings)
    if fold is fold_letters and spellings.length.max(initial=0) > MAX_LETTERS:
        raise too_long(words[int(spellings.length.argmax())])
    return Coded(spellings._replace(letters=room[:size]), alphabet)


def first_equal(spellings: Spellings, banks: I64) -> I32:
    """For each spelling, the first in its bank that equals it. With no bounds, all are one bank."""
    bounds = banks if len(banks) else np.array([0, len(spellings.start)])
    table = new_hash_table(int((bounds[1:] - bounds[:-1]).max(initial=0)))
    kernels.find_equal_spellings(
        spellings, bounds, table, first := np.empty(len(spellings.start), np.int32)
    )
    return first


def characters_in(data: np.ndarray, stop: int) -> tuple[I64, I32]:
    """(the code points that occur in some UTF-8, how often each does)."""
    highest = int(data[:stop].max(initial=0))
    counts = np.zeros(next(size for byte, size in _POINTS_BELOW if highest < byte), np.int32)
    points = np.flatnonzero(counts[: kernels.count_characters(data, stop, counts) + 1])
    return points, counts[points]


def _without_endings(words: Texts, signs: set[str]) -> Texts:
    last_bytes = [sign.encode()[-1] for sign in signs]
    some = np.unique(owners_of(words.bounds, np.flatnonzero(np.isin(words.data, last_bytes))))
    order, bare = np.arange(len(words)), Texts.of(list(map(without_ending, words.take(some))))
    order[some] = len(words) + np.arange(len(some))
    return gathered(Texts.join([words, bare]), order)


def _pieces_of(words: Texts) -> tuple[Pieces, list[str], list[int]]:
    """(the pieces, the text of each, how often each character occurs and then a 0 for each run)."""
    points, counts = characters_in(words.data, len(words.data))
    counts[points == ord("\n")] -= len(words)
    points, counts = points[counts > 0], counts[counts > 0]
    texts = list(map(chr, points.tolist()))
    number = np.zeros(points.max(initial=0) + 1, np.int32)
    number[points] = np.arange(len(points))
    joins = np.zeros(len(number) * any(map(_joins, texts)), np.uint8)
    pieces = Pieces(joins, number, np.empty(0, np.int64), np.empty(0, np.int32), len(texts))
    if len(joins):
        joins[points] = list(map(_joins, texts))
        runs = NO_ROOM
        while runs == NO_ROOM:
            room = 8 * len(pieces.runs) or _FIRST_RUNS
            pieces = pieces._replace(runs=np.empty(room, np.int64), table=np.zeros(room, np.int32))
            runs = kernels.find_runs(words, pieces)
        spans = pieces.runs[: 2 * runs].reshape(-1, 2).tolist()
        texts += [str(words.data.data[a:b], "utf-8", "surrogatepass") for a, b in spans]
    return pieces, texts, counts.tolist() + [0] * (len(texts) - len(counts))


@lru_cache(_KEPT_PIECES)
def _folded(fold: Fold, piece: str, rules: Rules) -> tuple[Sequence[str], int]:
    """(its letters, its traits)."""
    piece = piece.replace("\n", " ").replace("\r", " ")
    traits = kernels.HAS_CAPITAL * (piece != piece.lower()) | kernels.SPACED * (" " in piece)
    traits |= kernels.HAS_SMALL * (piece != piece.upper())
    return letters_of(fold(piece, rules)), traits


@lru_cache(_KEPT_PIECES)
def _joins(character: str) -> int:
    """With which of its neighbours it may form one letter. It is safe to say too many."""
    if character.isascii() or is_plain(character):
        return 0
    is_virama = unicodedata.combining(character) == 9
    joins_next = character in _JOINS_NEXT or is_virama or len(letters_of(character + "가")) == 1
    # A syllable, a consonant of one, and a half of a flag each take other neighbours.
    joins_previous = any(len(letters_of(before + character)) == 1 for before in "a가각ᄀ🇦")
    is_mark = unicodedata.category(character)[0] == "M"
    return JOINS_PREVIOUS * (joins_previous or is_mark) | JOINS_NEXT * joins_next
