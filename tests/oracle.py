"""Brute force, straight from the rules. It imports nothing from the product."""

import unicodedata
from itertools import pairwise

STEPS = {
    "E": (0, 1), "SE": (1, 1), "S": (1, 0), "SW": (1, -1),
    "W": (0, -1), "NW": (-1, -1), "N": (-1, 0), "NE": (-1, 1),
}  # fmt: skip
ALL = tuple(STEPS)
HOLES = ("", ".", "#", "_", " ")


def fold(text, exact=False):
    text = unicodedata.normalize("NFC", text)
    if exact:
        return text
    text = "".join(letter for letter in text if letter not in " -'’.,").rstrip("!?")
    if text.endswith(")") and text.rfind("(") > 0:
        text = text[: text.rfind("(")].rstrip("!?")
    return text.replace("İ", "i").replace("ı", "i").casefold()


def distinct(words, exact=False):
    first = {}
    for word in words:
        key = word if exact else word.lower()
        first[key] = word if word == key else first.get(key, word)
    return [word for word in first.values() if fold(word, exact)]


def line(grid, row, col, direction, wrap=False):
    """The cells from here to an edge or a hole. One that wraps ends where it began."""
    (down, across), cells = STEPS[direction], []
    while 0 <= row < len(grid) and 0 <= col < len(grid[0]) and grid[row][col] not in HOLES:
        if (row, col) in cells[:1]:
            break
        cells.append((row, col))
        row, col = row + down, col + across
        if wrap:
            row, col = row % len(grid), col % len(grid[0])
    return cells


def occurrences(
    grid, words, directions=ALL, twice=False, exact=False, min_length=1, max_length=None,
    longest=False, wrap=False,
):  # fmt: skip
    """(word, direction, cells) in the order of output. Earlier `directions` win a palindrome."""
    by_key = {}
    for word in distinct(words, exact):
        if min_length <= len(fold(word, exact)) <= (max_length or 1000):
            by_key.setdefault(fold(word, exact), []).append(word)
    found, seen, most = [], set(), max(map(len, by_key), default=0)
    for direction in directions:
        for row in range(len(grid)):
            for col in range(len(grid[0])):
                text, cells = "", ()
                for r, c in line(grid, row, col, direction, wrap):
                    text, cells = text + fold(grid[r][c], exact), (*cells, (r, c))
                    if len(text) > most:
                        break
                    for word in by_key.get(text, ()):
                        if (word, cells) not in seen and (twice or (word, cells[::-1]) not in seen):
                            seen.add((word, cells))
                            found.append((word, direction, list(cells)))
    if longest:
        found = [m for m in found if not any(set(m[2]) < set(other[2]) for other in found)]
    return sorted(found, key=lambda match: (match[2][0], ALL.index(match[1]), len(match[2])))


def bent(grid, words, directions=ALL, qu=False):
    """(word, cells) for the first path of each word, in the order of output."""

    def spelled(cell):
        text = "" if grid[cell[0]][cell[1]] in HOLES else fold(grid[cell[0]][cell[1]])
        return "qu" if qu and text == "q" else text

    def paths(path, rest):
        if not rest:
            yield path
        for cell in cells if rest else ():
            step = path and (cell[0] - path[-1][0], cell[1] - path[-1][1])
            is_near = not path or (step in map(STEPS.get, directions) and cell not in path)
            if is_near and spelled(cell) and rest.startswith(spelled(cell)):
                yield from paths([*path, cell], rest[len(spelled(cell)) :])

    cells = [(row, col) for row in range(len(grid)) for col in range(len(grid[0]))]
    found = [(word, path) for word in distinct(words) if (path := next(paths([], fold(word)), 0))]
    first = {word: ALL.index([*steps_of(path), directions[0]][0]) for word, path in found}
    return sorted(found, key=lambda match: (match[1][0], first[match[0]], len(fold(match[0]))))


def steps_of(path):
    names = {step: name for name, step in STEPS.items()}
    return [names[y - row, x - col] for (row, col), (y, x) in pairwise(path)]


def summary(grid, words, **rules):
    """(words, found, matches, missing, leftover), as `solve --by puzzle` gives them."""
    found = occurrences(grid, words, **rules)
    covered = {cell for _, _, cells in found for cell in cells}
    sought = distinct(words)
    present = {match[0] for match in occurrences(grid, words, **rules | {"longest": False})}
    missing = [word for word in sought if word not in present]
    cells = [(r, c) for r in range(len(grid)) for c in range(len(grid[0]))]
    leftover = [grid[r][c] for r, c in cells if (r, c) not in covered and grid[r][c] not in HOLES]
    return (
        len(sought),
        len(sought) - len(missing),
        len(found),
        "; ".join(missing),
        "".join(leftover),
    )


def matches(grid, words, **rules):
    """(word, row, col, direction, end_row, end_col)."""
    return [(w, *cells[0], d, *cells[-1]) for w, d, cells in occurrences(grid, words, **rules)]


def faults(grid, words, block=(), allowed=ALL, wrap=False):
    """(fault, word, row, col, direction), in no particular order. For plain letters only."""
    listed = occurrences(grid, words, [*allowed, *(d for d in ALL if d not in allowed)], wrap=wrap)
    rows = []
    for word in distinct(words):
        every = [match for match in listed if match[0] == word]
        alone = [m for m in every if not any(set(m[2]) < set(other[2]) for other in listed)]
        if not every:
            rows.append(("missing", word, *_misprint(grid, fold(word), allowed, wrap)))
        if len(alone) > 1:
            rows += [_row("duplicate", match) for match in alone]
        if every and not alone:
            rows.append(_row("nested", every[0]))
        if every and not any(match[1] in allowed for match in alone or every):
            rows.append(_row("direction", (alone or every)[0]))
        if [each.lower() for each in words].count(word.lower()) > 1:
            rows.append(("repeated", word, None, None, None))
    for match in occurrences(grid, block, wrap=wrap):
        if not any(set(match[2]) <= set(other[2]) for other in listed):
            rows.append(_row("blocked", match))
    return rows


def _row(fault, match):
    return fault, match[0], *match[2][0], match[1]


def _misprint(grid, key, allowed, wrap):
    for row in range(len(grid) if len(key) > 1 else 0):
        for col in range(len(grid[0])):
            for direction in allowed:
                letters = [fold(grid[r][c]) for r, c in line(grid, row, col, direction, wrap)]
                if len(letters) >= len(key) and sum(map(str.__ne__, letters, key)) == 1:
                    return row, col, direction
    return None, None, None
