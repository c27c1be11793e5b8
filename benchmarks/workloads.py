"""Seeded puzzles for the benchmarks, and the command as a process."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

FASTSEARCH = [sys.executable, "-m", "fastsearch"]
SCRIPT = [sys.executable, str(Path(__file__).with_name("plain_script.py"))]


def random_grids(words, count, rows=15, cols=15):
    """A stack of capitals, each as common as it is in the words."""
    letters = np.frombuffer("".join(words).upper().encode(), "S1")
    return np.random.default_rng(1).choice(letters, (count, rows, cols))


def as_rows(grid):
    return [row.tobytes().decode() for row in grid]


def as_text(grid, separator=" "):
    return "".join(separator.join(row) + "\n" for row in as_rows(grid))


def with_own_words(grids, words):
    """Texts with 20 words each. Ten are written into rows; the rest are most likely missing."""
    chance = np.random.default_rng(2)
    for grid in grids:
        rows = as_rows(grid)
        bank = list(dict.fromkeys(words[n].upper() for n in chance.integers(len(words), size=20)))
        for row, word in enumerate(bank[:10]):
            rows[row] = (word + rows[row][len(word) :])[: len(rows[row])]
        yield "".join(" ".join(row) + "\n" for row in rows) + "\n" + "\n".join(bank) + "\n"


def write_folder(folder, texts, ending=".txt"):
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number:06}{ending}").write_bytes(text.encode())
    return folder


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def peak_megabytes(*command):
    """Through a small parent, since a child inherits the peak of the process that starts it."""
    if sys.platform != "linux":
        return run(*command)
    parent = (
        "import resource, subprocess, sys; done = subprocess.run(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024);"
        "sys.exit(done.returncode)"
    )
    return int(run(sys.executable, "-c", parent, *command))


def solve_to_nowhere(timed, home, group, *arguments, rounds=3):
    """The number of matches. They are formatted and then thrown away, as they would fill a disk."""
    timings = home / "timings.json"
    job = "-f", "tsv", "-o", os.devnull, "--palindromes", "twice", "--timings", timings
    timed(group, timings, *FASTSEARCH, "solve", *arguments, *job, rounds=rounds)
    return json.loads(timings.read_text())["matches"]
