"""Reads many files at once. Kernels outline them and copy their content out; in between, Python
chooses a reading once for each distinct outline, and remembers it as a plan.

The kernels decline any file that `read_text` might read otherwise, or with a note of its own.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np

from ...inputs import ReadOptions
from ...kernels import blocks as cut
from ...kernels import gather as copy
from ...kernels import lines as judge
from ...model.arrays import I64, U8, bounds_of
from ...model.letters import PLAIN
from ...model.puzzles import Banks, Grids, Puzzles
from ...model.texts import Texts
from .banks import BULLETS
from .cues import CUE_SIGNS, CUE_WORDS, LONE_CUES, Kind, cue_of
from .grids import fold
from .lines import HOLE_MARKS, SEPARATORS, STROKES
from .readings import Form, Layout, Parts, best_layout, is_poor, joined

Plan = tuple[int, ...]  # pairs of a step and a block, as `kernels.gather` takes them

_KINDS = {
    cut.ROWS: Kind.ROWS, cut.PACKED: Kind.PACKED, cut.RAGGED: Kind.RAGGED, cut.WORDS: Kind.WORDS,
    cut.LIST: Kind.LIST, cut.COLUMNS: Kind.COLUMNS, cut.NUMBERS: Kind.NUMBERS,
}  # fmt: skip
# In an outline, the byte for the wording of a block is a Kind's value or one of these.
_NO_CUE, _UNSURE, _BARE = 0, 63, 64
# Added to an outline for each of the kernel's answers: none asked for, no, yes, cannot tell.
_ANSWERS = (b"", b"\xfc", b"\xfd", b"\xfe")
_MOST_QUESTIONS = 24
_DECLINED: Plan = (copy.DECLINE, 0)


def read_compiled(
    names: list[str], data: U8, bounds: I64, options: ReadOptions
) -> tuple[Puzzles, I64]:
    if options.layout != "auto" or options.encoding or options.shape:
        return Puzzles.of([]), np.empty(0, np.int64)
    text = judge.Text(data, *_tables())
    pages, outlines, cues, slots = cut.new_pages(len(data), len(names))
    count = cut.outline(text, bounds, pages, outlines, cues, slots)
    asked = cues[: slots[count]].tobytes().split(b"\n")[:-1]
    outlines[slots[:count]] = list(map(_wording, asked))
    keys = outlines[: slots[count + 1]].tobytes().split(cut.END_OF_FILE)[:-1]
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


def _planned(text: judge.Text, pages: cut.Pages, keys: list[bytes]) -> tuple[I64, I64]:
    """(all the plans end to end, where each file's starts), once their questions are answered."""
    for left in reversed(range(_MOST_QUESTIONS + 1)):
        plans = {key: (_plan if len(key) < 999 else _plan.__wrapped__)(key) for key in set(keys)}
        lengths = (len(plan) for plan, _ in plans.values())
        start_of = dict(zip(plans, accumulate(lengths, initial=len(_DECLINED)), strict=False))
        steps = np.array([*_DECLINED, *(n for plan, _ in plans.values() for n in plan)], np.int64)
        starts = np.fromiter(map(start_of.__getitem__, keys), np.int64, len(keys))
        if not left or not any(plan[0] == copy.ASK for plan, _ in plans.values()):
            break
        answers = np.zeros(len(keys), np.int64)
        copy.answer(text, pages, steps, starts, answers)
        keys = list(map(bytes.__add__, keys, map(_ANSWERS.__getitem__, answers.tolist())))
    for key, (_, doubtful) in plans.items():
        if doubtful:  # One such file is left to `read_text`, which gives the note.
            starts[keys.index(key)] = 0
    return steps, starts


class _Unanswered(Exception):
    """A reading depends on whether the words of one block are in another."""


@lru_cache(4096)
def _plan(key: bytes) -> tuple[Plan, bool]:
    """The plan for an outline and the answers so far, and whether its reading is doubtful."""
    outline = key.rstrip(b"".join(_ANSWERS))
    answers = key[len(outline) :]
    forms, members = _forms(outline)
    if not forms or _ANSWERS[copy.UNKNOWN] in answers:
        return _DECLINED, False
    known: dict[tuple[int, int], bool] = {}

    def found(words: int, grid: int) -> bool:
        if (words, grid) not in known:
            if len(known) == len(answers):
                raise _Unanswered(members[words][0], members[words][-1], members[grid][0])
            known[words, grid] = answers[len(known)] == _ANSWERS[copy.YES][0]
        return known[words, grid]

    try:
        layout = best_layout(forms, found)
    except _Unanswered as question:
        return (copy.ASK, *question.args), False
    if is_poor(forms, layout) or not all(_is_simple(forms, each) for each in layout.puzzles):
        return _DECLINED, False
    if any(doubt == "misfit" for doubt, _ in layout.doubts):
        return _DECLINED, False
    return tuple(n for step in _steps(forms, members, layout) for n in step), bool(layout.doubts)


def _forms(outline: bytes) -> tuple[list[Form], list[list[int]]]:
    """The forms of a file's blocks, and for each the kernel's blocks that it is made of."""
    forms: list[Form] = []
    members: list[list[int]] = []
    for number, at in enumerate(range(0, len(outline), cut.FORM_BYTES)):
        shape, wording, gap, lines, size, sized, flags = outline[at : at + cut.FORM_BYTES]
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
    if rest:  # The kernel passes a label without what follows it, if it sees one.
        return _UNSURE
    return kind.value + _BARE * text.isalpha() if kind else _NO_CUE


def _is_simple(forms: list[Form], parts: Parts) -> bool:
    """Whether the kernel can copy a puzzle out."""
    kinds = [forms[n].kind for n in parts.bank]
    kinds += [] if parts.title is None else [forms[parts.title].kind]
    if parts.key or forms[parts.grid].lines == 1 or Kind.ROWS in kinds or Kind.NUMBERS in kinds:
        return False
    return Kind.LABEL not in kinds[1 : len(parts.bank)]


def _steps(forms: list[Form], members: list[list[int]], layout: Layout) -> Iterator[Plan]:
    for parts in layout.puzzles:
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
def _tables() -> tuple[np.ndarray, np.ndarray]:
    """What the kernels know of each character, and of the words that may be cues."""
    traits = np.zeros(1 << 16, np.uint32)
    for first, last in PLAIN:
        traits[first : last + 1] = np.arange(first, last + 1) | judge.LETTER
    cased = [chr(point) for point in np.flatnonzero(traits[:0x530]).tolist()]
    traits[list(map(ord, cased))] = [
        ord(small := fold(letter))
        | judge.LETTER
        | judge.CAPITAL * (small != letter != "ς")
        | judge.SMALL * ((not letter.isupper() and letter != letter.upper()) or letter.islower())
        for letter in cased
    ]
    for signs, trait in [
        ("!$%&'()*+/:<=>?@[\\]^`{}~’‘“”…×¡¿®™°«»" + CUE_SIGNS, 0),
        ("0123456789", judge.DIGIT),
        (HOLE_MARKS, judge.HOLE),
        (SEPARATORS, judge.SEPARATOR),
        (BULLETS, judge.BULLET),
        (CUE_SIGNS, judge.CUE),
        (STROKES.translate(dict.fromkeys(map(ord, "│┃║"))), judge.STROKE),
        (" :()[]{}<>", judge.UNPACKED),
    ]:
        points = np.array(list(map(ord, signs)), np.uint32)
        traits[points] |= points | (trait | judge.SIGN)
    return traits, judge.cue_table(map(fold, CUE_WORDS), set(map(fold, LONE_CUES)))
