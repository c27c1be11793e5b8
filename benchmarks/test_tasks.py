"""sweep, check and generate, the first two beside solve on the same puzzles."""

import shutil
from collections import Counter

import pytest

import fastsearch
from answers import read_table
from plain_script import joined_lines, new_automaton
from workloads import FASTSEARCH, as_rows, as_text, random_grids, run, with_own_words, write_folder


@pytest.fixture(scope="module")
def library(home, words, sized):
    """(a folder, the matches of each word in it)."""
    grids, automaton = random_grids(words, sized(100_000)), new_automaton(words)
    counts = Counter(
        word for grid in grids for _, word in automaton.iter(joined_lines(as_rows(grid)))
    )
    return write_folder(home / "library", map(as_text, grids)), counts


@pytest.mark.parametrize("command", ["sweep", "solve"])
def test_sweep(command, library, timed, home):
    (folder, expected), output = library, home / "out.tsv"
    job = folder, "-w", home / "words.txt", "--palindromes", "twice", "-o", output
    timed("sweep 100,000 files", output, *FASTSEARCH, command, *job, rounds=3)
    table = read_table(output)
    if command == "solve":
        table = (
            table.group_by("word")
            .aggregate([("row", "count")])
            .rename_columns({"row_count": "matches"})
        )
    assert (
        dict(zip(table["word"].to_pylist(), table["matches"].to_pylist(), strict=True)) == expected
    )


@pytest.fixture(scope="module", params=["sound", "half the words missing"])
def book(request, home, words, sized):
    folder = home / request.param
    if request.param == "sound":
        fastsearch.generate(folder, sized(10_000), seed=1)
    else:
        write_folder(folder, with_own_words(random_grids(words, sized(10_000)), words))
    (home / "block.txt").write_text("\n".join(words[:: len(words) // 1000][:1000]))
    return folder


@pytest.mark.parametrize("command", ["solve", "check"])
def test_check(command, book, timed, home):
    block = ["--block", home / "block.txt"] * (command == "check")
    job = *FASTSEARCH, command, book, *block
    timed(f"check 10,000 files, {book.name}", home / "out.tsv", *job, "-o", home / "out.tsv")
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
