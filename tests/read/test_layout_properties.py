"""Random puzzles in random layouts, and random damage. HYPOTHESIS_PROFILE=fuzz runs many more."""

from contextlib import contextmanager

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import layout_cases
from fastsearch import InputError
from fastsearch.aot import declare
from layouts import drawn, quickly, slowly
from support import rows

pytestmark = pytest.mark.kernels
TEXTS = [*layout_cases.GRIDS.values(), *layout_cases.PUZZLES.values()]
for cases in layout_cases.SHAPES, layout_cases.GUESSES, layout_cases.ERRORS:
    TEXTS += [case[0] for case in cases.values()]
SCRAPS = [
    *"\n\r \t,;|\"'Aa01x.#-:_/[]*•!=é\u0301\ufeff\u3000²\0",
    "\n\n", "\r\n", "   ", "WORDS", "Words:", "Solution", "1\n", "2 2\n", "4 6\n", "---\n", "A B\n",
    "QU", "WRAP\n", "1. ", "- ", "CAT\n", "Page 3\n", "Hello there\n", "Grid:\n", "Title: Pet\n",
]  # fmt: skip
seeds = st.integers(0, 1 << 32)


@contextmanager
def interpreted():
    """Kernels run as Python, which unlike machine code checks every index."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(declare, "runner_of", declare.interpreted)
        yield


@given(seeds)
def test_both_paths_read_every_layout_back(seed):
    text, puzzles = drawn(seed)
    assert slowly(text) == (puzzles, [])
    assert quickly([text]) in ([puzzles], [[]])


def test_nearly_all_of_a_mixed_folder_stays_on_the_compiled_path():
    texts, puzzles = zip(*map(drawn, range(400)), strict=True)
    taken = [(got, wanted) for got, wanted in zip(quickly(texts), puzzles, strict=True) if got]
    assert len(taken) > 370 and all(got == wanted for got, wanted in taken)


@given(
    st.sampled_from(["猫犬鳥", ["कि", "ता", "ब"], "ÄßÑ", "abc."]),
    st.sampled_from(["", " ", ","]),
    st.data(),
)
def test_any_script(letters, by, data):
    row = st.lists(st.sampled_from(letters), min_size=4, max_size=4)
    grid = data.draw(st.lists(row, min_size=2, max_size=6))
    [puzzle], _ = slowly("Fruit of the week\n\n" + rows(by, grid=grid) + "Words: cat, dog\n")
    assert puzzle == (list(map("".join, grid)), ["cat", "dog"], "Fruit of the week")


@settings(max_examples=4 * settings().max_examples)
@given(
    st.integers(2, 5).flatmap(
        lambda cols: st.lists(
            st.text("AB0123", min_size=cols, max_size=cols), min_size=2, max_size=5
        )
    ),
    st.sampled_from(["", " ", ",", "|"]),
)
@example(["12", "A3"], " ")
@example(["ABC", "123"], " ")
@example(["ABC", "1AB"], ",")
def test_digits_are_never_taken_for_numbers_in_silence(grid, by):
    assume(not "".join(grid[1:]).isalpha())
    puzzles, notes = slowly(rows(by, grid=grid))
    assert isinstance(puzzles, InputError) or notes or puzzles == [(grid, [], None)]


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(TEXTS) | seeds.map(lambda seed: drawn(seed)[0]))
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(text)))
        start = draw(st.sampled_from([start, text.rfind("\n", 0, start) + 1]))
        stop = start + draw(st.sampled_from([0, 0, 1, 1, 2, 7, 1 << 20]))
        text = (
            text[:start]
            + draw(st.sampled_from(["", *SCRAPS]) | st.sampled_from(TEXTS))
            + text[stop:]
        )
    return text


@given(st.lists(damaged(), min_size=1, max_size=3), st.booleans())
@example(TEXTS, False)
def test_the_paths_agree_on_damaged_files(texts, split_words):
    quick = quickly(texts, split_words=split_words)
    with interpreted():
        assert quickly(texts, split_words=split_words) == quick
    told = set()  # The first file with a doubt is declined, so that its note is given.
    for text, taken in zip(texts, quick, strict=True):
        puzzles, notes = slowly(text, split_words=split_words)
        remedies = {note[-20:] for note in notes}
        assert not taken or (taken == puzzles and remedies <= told)
        told |= remedies


@given(damaged())
def test_every_line_as_a_row_gives_a_result_or_an_input_error(text):
    puzzles, _ = slowly(text, layout="grid")
    assert isinstance(puzzles, InputError) or len(puzzles) == 1


@given(st.lists(st.binary(max_size=12) | st.sampled_from([b"A B\nC D\n", b"\xef\xbb", b"\xe0"])))
def test_kernels_stay_in_bounds_on_any_bytes(scraps):
    with interpreted():
        assert len(quickly([*scraps, b"".join(scraps)])) == len(scraps) + 1
