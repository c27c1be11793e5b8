"""Hypothesis strategies for grids, word lists and directions."""

from hypothesis import strategies as st

import oracle


@st.composite
def grids(draw, letters):
    height, width = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    row = st.lists(st.sampled_from(letters), min_size=width, max_size=width)
    return draw(st.lists(row, min_size=height, max_size=height))


def word_lists(letters):
    word = st.lists(st.sampled_from(letters), min_size=1, max_size=5).map("".join)
    return st.lists(word.filter(str.strip), min_size=1, max_size=12)


directions = st.sets(st.sampled_from(oracle.ALL), min_size=1).map(
    lambda chosen: [name for name in oracle.ALL if name in chosen]
)
