"""Sweeps of real dictionaries, with their capitals, apostrophes and accents.

They are those of Debian's packages wamerican-insane, wngerman, wfrench and wpolish. One that is not
installed is skipped.
"""

import re
from collections import Counter
from pathlib import Path

import pytest

from answers import read_table
from plain_script import joined_lines, new_automaton
from workloads import FASTSEARCH, as_rows, as_text, random_grids, write_folder


@pytest.fixture(scope="module")
def library(home, words, sized):
    grids = random_grids(words, sized(1000))
    return write_folder(home / "library", map(as_text, grids)), list(map(as_rows, grids))


def by_hand(entries, grids):
    """The matches of each folded word. The grids are of A to Z, so no other word has any."""
    keys = {re.sub("[-'. ]", "", entry.casefold()) for entry in entries}
    automaton = new_automaton([key for key in keys if key.isascii() and len(key) >= 3])
    return Counter(word for rows in grids for _, word in automaton.iter(joined_lines(rows)))


@pytest.mark.parametrize("name", ["american-english-insane", "ngerman", "french", "polish"])
def test_dictionary(name, library, timed, home, sized):
    if not (source := Path("/usr/share/dict", name)).exists():
        pytest.skip(f"{source} is not installed")
    entries = source.read_text("utf-8").splitlines()
    entries = entries[:: len(entries) // sized(len(entries))]
    (path := home / name).write_text("\n".join(entries) + "\n", "utf-8")
    (folder, grids), output = library, home / "out.tsv"
    job = folder, "-w", path, "--min-length", 3, "--palindromes", "twice", "-o", output
    timed("sweep 1,000 files", output, *FASTSEARCH, "sweep", *job)
    rows = read_table(output).select(["word", "matches"]).to_pydict()
    keys = (re.sub("[-'. ]", "", word.casefold()) for word in rows["word"])
    assert dict(zip(keys, rows["matches"], strict=True)) == by_hand(entries, grids)
