"""Reads many files at once. Kernels outline them and copy their content out; in between, Python
chooses a reading once for each distinct outline, and remembers it as a plan.

The kernels decline any file that `read_text` might read otherwise, or with a note of its own.
"""

from array import array
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from ...inputs import ReadOptions
from ...kernels import page_blocks as cut
from ...kernels import page_gather as copy
from ...kernels import page_text as signs
from ...kernels.page_lines import COLUMNS, LIST, NUMBERS, WORDS
from ...kernels.page_outline import END_OF_FILE, FORM_BYTES, Pages, new_pages, outline
from ...kernels.page_words import UNKNOWN, YES
from ...model.arrays import I64, U8, U32, bounds_of, text_of
from ...model.letters import PLAIN
from ...model.lists import BULLETS
from ...model.puzzles import Banks, Grids, Puzzles
from ...model.texts import Texts
from .cues import CUE_SIGNS, CUE_WORDS, LONE_CUES, Kind, cue_of
from .forms import Form, Parts, Reading, joined
from .grids import fold
from .lines import BARS, HOLE_MARKS, SEPARATORS, STROKES
from .readings import best_reading, is_poor

Plan = tuple[int, ...]  # pairs of a step and a block, as `kernels.gather` takes them

_KINDS = {
    cut.ROWS: Kind.ROWS, cut.PACKED: Kind.PACKED, cut.RAGGED: Kind.RAGGED, WORDS: Kind.WORDS,
    LIST: Kind.LIST, COLUMNS: Kind.COLUMNS, NUMBERS: Kind.NUMBERS,
}  # fmt: skip
# In an outline, the byte for the wording of a block is a Kind's value or one of these.
_NO_CUE, _UNSURE, _BARE = 0, 63, 64
# Added to an outline for each of the kernel's answers: none asked for, no, yes, cannot tell.
_ANSWERS = (b"", b"\xfc", b"\xfd", b"\xfe")
_MOST_QUESTIONS = 24
_LAST_CASED = 0x530  # The scripts from here on have no capitals.
_DECLINED: Plan = (copy.DECLINE, 0)


def read_compiled(
    names: list[str], data: U8, bounds: I64, options: ReadOptions
) -> tuple[Puzzles, I64]:
    if options.layout != "auto" or options.encoding or options.shape:
        return Puzzles.of([]), np.empty(0, np.int64)
    text = signs.Text(data, *_tables())
    pages, (forms, cues, slots, sizes) = buffers = new_pages(len(data), len(names))
    count = outline(text, bounds, *buffers)
    forms[slots[:count]] = list(map(_wording, cues[: sizes[1]].tobytes().splitlines()))
    keys = forms[: sizes[0]].tobytes().split(bytes([END_OF_FILE]))[:-1]
    steps, starts = _planned(text, pages, keys)
    out = copy.new_gathered(len(data), int(pages.firsts[-1]))
    count = copy.gather(text, pages, steps, starts, options.split_words, out)
    files = out.files[:count]
    rows, cols = out.rows[:count], out.cols[:count]
    words, titles = (
        Texts.from_lines(each[:size].tobytes())
        for each, size in zip((out.words, out.titles), out.sizes, strict=True)
    )
    return Puzzles(
        _names(names, files),
        Grids.of(pages.cells[: (rows * cols).sum()], rows, cols),
        Banks(words, bounds_of(out.counts[:count])),
        list(titles) if len(titles.data) > count else (),
    ), files


def _names(names: list[str], files: I64) -> list[str]:
    named = list(map(names.__getitem__, files.tolist()))
    shared = np.flatnonzero(np.bincount(files)[files] > 1)
    numbers = shared - np.searchsorted(files, files[shared]) + 1
    for puzzle, number in zip(shared.tolist(), numbers.tolist(), strict=True):
        named[puzzle] += f":{number}"
    return named


def _planned(text: signs.Text, pages: Pages, keys: list[bytes]) -> tuple[I64, I64]:
    """(all the plans end to end, where each file's starts), once their questions are answered."""
    steps, start_of, doubtful = array("q", _DECLINED), dict[bytes, int](), []
    files, (starts, answers) = np.arange(len(keys)), np.zeros((2, len(keys)), np.int64)
    for _ in range(_MOST_QUESTIONS):
        for key in set(keys).difference(start_of):
            plan, has_doubts = (_plan if len(key) < 999 else _plan.__wrapped__)(key)
            doubtful += [len(steps)] * has_doubts
            start_of[key] = len(steps)
            steps.extend(plan)
        starts[files] = np.fromiter(map(start_of.__getitem__, keys), np.int64, len(keys))
        flat = np.array(steps, np.int64)
        asking = np.flatnonzero(flat[starts[files]] == copy.ASK)
        if not len(asking):
            break
        copy.answer(text, pages, flat, starts, answers)
        files = files[asking]
        given = map(_ANSWERS.__getitem__, answers[files].tolist())
        keys = list(map(bytes.__add__, map(keys.__getitem__, asking.tolist()), given))
    for start in doubtful:  # One such file is left to `read_text`, which gives the note.
        starts[np.argmax(starts == start)] = 0
    return flat, starts


class _Unanswered(Exception):
    """A reading depends on whether the words of one block are in another."""


@lru_cache(4096)
def _plan(key: bytes) -> tuple[Plan, bool]:
    """The plan for an outline and the answers so far, and whether its reading is doubtful."""
    outlined = key.rstrip(b"".join(_ANSWERS))
    answers = key[len(outlined) :]
    forms, members = _forms(outlined)
    if not forms or _ANSWERS[UNKNOWN] in answers:
        return _DECLINED, False
    known: dict[tuple[int, int], bool] = {}

    def found(words: int, grid: int) -> bool:
        if (words, grid) not in known:
            if len(known) == len(answers):
                raise _Unanswered(members[words][0], members[words][-1], members[grid][0])
            known[words, grid] = answers[len(known)] == _ANSWERS[YES][0]
        return known[words, grid]

    try:
        reading = best_reading(forms, found)
    except _Unanswered as question:
        return (copy.ASK, *question.args), False
    if is_poor(forms, reading) or not all(_is_simple(forms, each) for each in reading.puzzles):
        return _DECLINED, False
    rows = {n for n, form in enumerate(forms) if form.kind is Kind.ROWS}
    if rows - {parts.grid for parts in reading.puzzles} or "misfit" in dict(reading.doubts):
        return _DECLINED, False
    return tuple(n for step in _steps(forms, members, reading) for n in step), bool(reading.doubts)


def _forms(outlined: bytes) -> tuple[list[Form], list[list[int]]]:
    """The forms of a file's blocks, and for each the kernel's blocks that it is made of."""
    forms: list[Form] = []
    members: list[list[int]] = []
    for number, at in enumerate(range(0, len(outlined), FORM_BYTES)):
        shape, wording, gap, lines, size, sized, flags = outlined[at : at + FORM_BYTES]
        alike, token, mixed, rest, listed = (
            bool(flags & flag) for flag in (cut.ALIKE, cut.TOKENS, cut.MIXED, cut.REST, cut.LISTED)
        )
        if wording == _UNSURE or (wording == _NO_CUE and flags & cut.MUST_BE_CUE):
            return [], []
        if wording == _NO_CUE:
            form = Form(_KINDS[shape], gap, lines, size, sized, alike, token, mixed)
        else:
            form = Form(Kind(wording % _BARE), gap, token=wording > _BARE, rest=rest, listed=listed)
        if forms and (both := joined(forms[-1], form)):
            forms[-1] = both
            members[-1].append(number)
        else:
            forms.append(form)
            members.append([number])
    return forms, members


@lru_cache(4096)
def _wording(line: bytes) -> int:
    text = line.decode()
    kind, rest = cue_of(text) or (None, "")
    # The kernel passes a label without what follows it, if it sees one.
    if rest or (kind is Kind.LABEL and "," in text):
        return _UNSURE
    return kind.value + _BARE * text.isalpha() if kind else _NO_CUE


def _is_simple(forms: list[Form], parts: Parts) -> bool:
    """Whether the kernel can copy a puzzle out."""
    kinds = [forms[n].kind for n in parts.bank]
    if parts.key or forms[parts.grid].lines == 1:
        return False
    return Kind.NUMBERS not in kinds and Kind.LABEL not in kinds[1:]


def _steps(forms: list[Form], members: list[list[int]], reading: Reading) -> Iterator[Plan]:
    for parts in reading.puzzles:
        yield copy.GRID, members[parts.grid][0]
        for n in parts.bank:
            yield from ((copy.BANK, member) for member in members[n])
        yield copy.SPLIT, 0
        yield from ((copy.HEADER, members[n][0]) for n in parts.header)
        if parts.count is not None:
            yield copy.COUNT, members[parts.count][0]
        if parts.title is not None:
            named = forms[parts.title].kind is Kind.TITLE_LABEL
            yield copy.NAMED_TITLE if named else copy.TITLE, members[parts.title][0]
        yield copy.NEXT, 0
    yield copy.DONE, 0


@cache
def _tables() -> tuple[U32, I64]:
    """What the kernels know of each character, and of the words that may be cues."""
    traits = np.zeros(1 << 16, np.uint32)
    for first, last in PLAIN:
        traits[first : last + 1] = np.arange(first, last + 1) | signs.LETTER
    points = np.flatnonzero(traits[:_LAST_CASED]).astype("<u4")
    letters = points.view("U1")
    small = np.frombuffer(fold(text_of(points)).encode("utf-32-le"), "<u4")
    is_capital, is_lower = np.char.isupper(letters), np.char.islower(letters)
    is_both = np.char.istitle(letters) & ~is_capital  # such as ǅ
    cases = signs.CAPITAL * (is_capital | is_both) | signs.SMALL * (is_lower | is_both)
    traits[points] = small | cases | signs.LETTER
    strokes = STROKES.translate(dict.fromkeys(map(ord, BARS)))
    for characters, trait in [
        ("!$%&'/?@\\^’‘“”…×¡¿®™°«»", 0),
        ("0123456789", signs.DIGIT),
        (HOLE_MARKS, signs.HOLE),
        (SEPARATORS, signs.SEPARATOR),
        (BULLETS, signs.BULLET),
        (CUE_SIGNS, signs.CUE),
        (strokes, signs.STROKE),
        (strokes + "+:", signs.FRAME),
        (" :()[]{}<>", signs.UNPACKED),
    ]:
        points = np.array(list(map(ord, characters)), "<u4")
        traits[points] |= points | (trait | signs.SIGN)
    return traits, signs.cue_table(map(fold, CUE_WORDS), set(map(fold, LONE_CUES)))
