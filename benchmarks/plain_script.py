"""What a capable user might write instead of installing fastsearch.

    python plain_script.py FOLDER OUT.tsv [WORDS]

It uses pyahocorasick for a shared list and str.find for a puzzle's own words, on every core. It
reads only clean files of spaced letters, and its rows are in no particular order.
"""

import multiprocessing
import os
import sys
from functools import lru_cache

STEPS = {
    "E": (0, 1), "SE": (1, 1), "S": (1, 0), "SW": (1, -1),
    "W": (0, -1), "NW": (-1, -1), "N": (-1, 0), "NE": (-1, 1),
}  # fmt: skip
BACKWARD = ("W", "NW", "N", "NE")
shared = []


def line_starts(rows, cols, direction):
    """(row, col, length) of every line in a direction."""
    down, across = STEPS[direction]
    starts = {(0 if down > 0 else rows - 1, col) for col in range(cols) if down}
    starts |= {(row, 0 if across > 0 else cols - 1) for row in range(rows) if across}
    for row, col in starts:
        room = [rows - row if down > 0 else row + 1] if down else []
        room += [cols - col if across > 0 else col + 1] if across else []
        yield row, col, min(room)


@lru_cache(64)
def layout(rows, cols):
    """For each position in a grid's joined lines: its cell, and its place as text."""
    cells, places = [], []
    for direction, (down, across) in STEPS.items():
        for row, col, length in line_starts(rows, cols, direction):
            steps = [(row + n * down, col + n * across) for n in range(length)]
            cells += [r * cols + c for r, c in steps] + [-1]
            places += [(f"{r}\t{c}", direction) for r, c in steps] + [None]
    return cells, places


def joined_lines(rows):
    letters = "".join(rows) + "|"
    return "".join(map(letters.__getitem__, layout(len(rows), len(rows[0]))[0]))


def find_each(words, text):
    """(where it ends, word), as the automaton gives them."""
    for word in words:
        at = text.find(word)
        while at >= 0:
            yield at + len(word) - 1, word
            at = text.find(word, at + 1)


def new_automaton(words):
    import ahocorasick

    automaton = ahocorasick.Automaton()
    for word in words:
        automaton.add_word(word.upper(), word)
    automaton.make_automaton()
    return automaton


def load_words(path):
    if path and not shared:
        with open(path, encoding="utf-8") as file:
            shared.append(new_automaton(file.read().split()))


def solve(job):
    """A whole file, or one direction of a large one."""
    path, only = job
    with open(path, encoding="utf-8") as file:
        grid, _, bank = file.read().partition("\n\n")
    rows, out = grid.replace(" ", "").split(), []
    if only:
        letters, cols, (down, across) = "".join(rows), len(rows[0]), STEPS[only]
        for row, col, length in line_starts(len(rows), cols, only):
            line = (
                letters[row * cols + col :: down * cols + across][:length]
                if down
                else rows[row][::across]
            )
            for end, word in shared[0].iter(line):
                if only not in BACKWARD or word != word[::-1]:
                    start = end - len(word) + 1
                    out.append(
                        f"{path}\t{word}\t{row + start * down}\t{col + start * across}\t{only}"
                        f"\t{row + end * down}\t{col + end * across}\n"
                    )
        return "".join(out)
    text, places = joined_lines(rows), layout(len(rows), len(rows[0]))[1]
    for end, word in shared[0].iter(text) if shared else find_each(bank.split(), text):
        start, direction = places[end - len(word) + 1]
        if direction not in BACKWARD or word != word[::-1]:
            out.append(f"{path}\t{word}\t{start}\t{direction}\t{places[end][0]}\n")
    return "".join(out)


def main(folder, output, words=None):
    paths = [os.path.join(folder, name) for name in os.listdir(folder)]
    large = words and os.path.getsize(paths[0]) > 20_000
    jobs = [(path, only) for path in paths for only in (STEPS if large else [None])]
    load_words(words)  # Forked workers inherit it; spawned ones load it again.
    with open(output, "w", encoding="utf-8", newline="") as file:
        file.write("puzzle\tword\trow\tcol\tdirection\tend_row\tend_col\n")
        if len(jobs) == 1:
            file.write(solve(jobs[0]))
            return
        with multiprocessing.Pool(initializer=load_words, initargs=[words]) as pool:
            file.writelines(pool.imap_unordered(solve, jobs, 1 if large else 64))


if __name__ == "__main__":
    main(*sys.argv[1:])
