"""The `naive` engine: `str.find` for each word, over the grid's joined lines."""

import numpy as np

from ...model.arrays import I64
from .lines import Finder, LineEngine


class Engine(LineEngine):
    def finder(self, spellings: list[str]) -> Finder:
        def find(text: str) -> I64:
            pairs: list[int] = []
            for number, spelling in enumerate(spellings):
                start = text.find(spelling)
                while start >= 0:
                    pairs += start + len(spelling) - 1, number
                    start = text.find(spelling, start + 1)
            return np.array(pairs, np.int64)

        return find
