"""The `pyahocorasick` engine: that library's automaton, over the grid's joined lines."""

from itertools import chain

import ahocorasick
import numpy as np

from .lines import Finder, LineEngine


class Engine(LineEngine):
    def finder(self, keys: list[str]) -> Finder:
        automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
        for number, key in enumerate(keys):
            automaton.add_word(key, number)
        automaton.make_automaton()
        return lambda text: np.fromiter(chain.from_iterable(automaton.iter(text)), np.int64)
