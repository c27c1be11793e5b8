"""Random puzzles in random layouts, and random damage. HYPOTHESIS_PROFILE=fuzz runs many more."""

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import layout_cases
from fastsearch import InputError
from layouts import alone, drawn, together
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


@given(seeds)
def test_every_layout_is_read_back(seed):
    text, puzzles = drawn(seed)
    assert alone(text) == (puzzles, [])


@given(seeds)
def test_entries_may_look_like_labels_and_footers(seed):
    text, puzzles = drawn(seed, is_deceptive=True)
    assert alone(text) == (puzzles, [])


def test_a_folder_of_mixed_layouts():
    texts, puzzles = zip(*(drawn(seed, seed % 2) for seed in range(400)), strict=True)
    assert together(texts * 2) == list(puzzles * 2)


@given(
    st.sampled_from(["猫犬鳥", ["कि", "ता", "ब"], "ÄßÑ", "abc."]),
    st.sampled_from(["", " ", ","]),
    st.data(),
)
def test_any_script(letters, by, data):
    row = st.lists(st.sampled_from(letters), min_size=4, max_size=4)
    grid = data.draw(st.lists(row, min_size=2, max_size=6))
    [puzzle], _ = alone("Fruit of the week\n\n" + rows(by, grid=grid) + "Words: cat, dog\n")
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
    puzzles, notes = alone(rows(by, grid=grid))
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
@example(["1\n4 6\nA B\nUITS\n", "1 4\nA,B,,\n", "99999999999 99999999999\nAB\n"], False)
@example(['"', "A B C\n A B\nA B C\n"], False)
def test_a_file_reads_alike_alone_and_in_a_folder(texts, split_words):
    expected = [repr(alone(text, split_words=split_words)[0]) for text in texts]
    assert list(map(repr, together(texts * 2, split_words=split_words))) == expected * 2


@given(damaged())
def test_every_line_as_a_row_gives_a_result_or_an_input_error(text):
    puzzles, _ = alone(text, layout="grid")
    assert isinstance(puzzles, InputError) or len(puzzles) == 1


@given(st.lists(st.binary(max_size=12) | st.sampled_from([b"A B\nC D\n", b"\xef\xbb", b"\xe0"])))
def test_any_bytes_give_puzzles_or_an_input_error(scraps):
    assert all(together([*scraps, b"".join(scraps)]))
