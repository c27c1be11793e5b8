"""The `naive` engine: `str.find` for each word, over the grid's joined lines."""

from collections.abc import Iterator

from .lines import Finder, LineEngine


class Engine(LineEngine):
    def finder(self, spellings: list[str]) -> Finder:
        def find(text: str) -> Iterator[tuple[int, int]]:
            for number, spelling in enumerate(spellings):
                start = text.find(spelling)
                while start >= 0:
                    yield start + len(spelling) - 1, number
                    start = text.find(spelling, start + 1)

        return find
