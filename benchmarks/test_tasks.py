"""sweep, check and generate."""

import random
import shutil
from collections import Counter

import pytest

import fastsearch
from answers import read_table
from plain_script import joined_lines, new_automaton
from workloads import FASTSEARCH, as_rows, as_text, random_grids, run, with_own_words, write_folder

KINDS = ("word", "puzzle", "length", "direction", "dictionary")


@pytest.fixture(scope="module")
def library(home, words, sized):
    """(a folder, the matches of each word in it)."""
    grids, automaton = random_grids(words, 1000), new_automaton(words)
    copies = max(1, sized(50))
    counts = Counter(
        word for grid in grids for _, word in automaton.iter(joined_lines(as_rows(grid)))
    )
    folder = write_folder(home / "library", list(map(as_text, grids)) * copies)
    return folder, {word: count * copies for word, count in counts.items()}


@pytest.mark.parametrize("by, lists", [*((by, 6) for by in KINDS), ("word", 1), ("word", 50)])
def test_sweep(by, lists, library, timed, home, words):
    """Each list is a random two thirds of the words."""
    (folder, counts), output, chance = library, home / "out.tsv", random.Random(1)
    job, expected = [folder, "--by", by, "--palindromes", "twice", "-o", output], {}
    for number in range(lists):
        listed = chance.sample(words, len(words) * 2 // 3)
        (path := home / f"list{number}.txt").write_text("\n".join(listed))
        job += "-w", path
        expected[str(path)] = sum(counts.get(word, 0) for word in listed)
    timed("sweep 50,000 files", output, *FASTSEARCH, "sweep", *job)
    totals = read_table(output).group_by("dictionary").aggregate([("matches", "sum")]).to_pydict()
    assert dict(zip(totals["dictionary"], totals["matches_sum"], strict=True)) == expected


def test_check(timed, home, words, sized):
    """Half of the words are missing, so each of those is also sought with a misprint."""
    book = write_folder(home / "book", with_own_words(random_grids(words, sized(10_000)), words))
    (home / "block.txt").write_text("\n".join(words[:: len(words) // 1000][:1000]))
    job = *FASTSEARCH, "check", book, "--block", home / "block.txt"
    timed("check", home / "out.tsv", *job, "-o", home / "out.tsv")
    run(*job, "-o", home / "expected.tsv", "--engine", "pyahocorasick")
    assert (home / "out.tsv").read_bytes() == (home / "expected.tsv").read_bytes()


def test_generate(benchmark, home, sized):
    benchmark.group, folder = "generate 1,000 puzzles", home / "new"
    benchmark.pedantic(
        lambda: run(*FASTSEARCH, "generate", folder, "--count", sized(1000), "--seed", 1),
        setup=lambda: shutil.rmtree(folder, ignore_errors=True),
        rounds=3,
    )
    assert len(list(folder.iterdir())) == sized(1000) and not fastsearch.check(folder)
