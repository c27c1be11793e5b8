"""The `pyahocorasick` engine: that library's automaton, over the grid's joined lines."""

from collections import deque
from itertools import count

import ahocorasick

from .lines import Finder, LineEngine


class Engine(LineEngine):
    def finder(self, spellings: list[str]) -> Finder:
        automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
        deque(map(automaton.add_word, spellings, count()), maxlen=0)
        automaton.make_automaton()
        return automaton.iter
