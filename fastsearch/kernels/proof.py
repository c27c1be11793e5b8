"""A known case, which new machine code must answer before it is cached."""

import numpy as np

from ..model.patterns import Columns
from .tally import count_matches, new_tally


def prove() -> None:
    matches = Columns._make(np.zeros_like(column) for column in Columns.empty(3))
    count_matches(matches, tally := new_tally(1, 1))
    if tally.word_matches.tolist() != [3]:
        raise RuntimeError("the compiled kernels give a wrong answer")
