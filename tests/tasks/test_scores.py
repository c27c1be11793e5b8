"""Scores, and the random grids that are scored."""

import json
from pathlib import Path

import numpy as np
import pytest

import fastsearch
import oracle
from support import crowded, parse_csv, write

pytestmark = pytest.mark.kernels
GRID = "I T S X\nQ U I Z\nC A T X\nC A T X\n"


@pytest.mark.parametrize("bend", [False, True])
def test_against_the_oracle(bend):
    grids, words = crowded(5, 130)
    lists = {"some": words[:20], "others": words[10:]}
    find = oracle.bent if bend else oracle.matches
    scores = {
        name: [sum(map(len, {match[0] for match in find(grid, own)})) for grid in grids]
        for name, own in lists.items()
    }

    def sweep(**options):
        return fastsearch.sweep(grids, lists, bend=bend, score="letters", **options)

    every = sweep(by="puzzle")
    assert [row.score for row in every] == [
        s for both in zip(*scores.values(), strict=True) for s in both
    ]
    assert [row.score for row in sweep(by="dictionary")] == list(map(sum, scores.values()))
    best = [sorted(every[n::2], key=lambda row: -row.score)[:2] for n in (0, 1)]
    assert sweep(by="puzzle", top=2) == best[0] + best[1]


@pytest.mark.parametrize(
    "rule, points", [("words", 3), ("letters", 10), ("boggle", 3), ("Scrabble", 30), ("Weight", 57)]
)
def test_rules(rule, points, run):
    write("w.csv", "word,weight\nits,2\nit's,5\nquiz,50\ncat,2\ndog,900\n")
    job = write("g.txt", GRID), "-w", "w.csv", "--by", "puzzle", "--score", rule, "-f", "csv"
    assert parse_csv(run("sweep", *job).out)[0][-1] == points


@pytest.mark.parametrize(
    "name, text",
    [
        ("w.csv", "My list\n\nWeight;Word\r\n0,1;cat\r\n;\r\n1000,2;quiz\r\n"),
        ("w.csv", 'word,clue,weight\ncat,"a pet, furry",1e-1\nquiz,a test,"1,000.2"\n'),
        ("w.txt", "word\tweight\nCAT\t-4\ncat\t.1\nquiz\t1000.2\n"),
        ("w.txt", "word weight\ncat 0.1\nquiz 1000.2\n"),
        ("w.json", '[{"word": "cat", "weight": 0.1}, {"word": "quiz", "weight": 1000.2}]'),
    ],
)
def test_weights_as_people_save_them(name, text, run):
    job = write("g.txt", GRID), "-w", write(name, text), "--score", "weight", "-f", "jsonl"
    assert json.loads(run("sweep", *job, "--by", "dictionary").out)["score"] == 1000.3


@pytest.mark.parametrize(
    "text, cause",
    [
        ("cat\nquiz\n", "no column 'weight'"),
        ("word,rank\ncat,1\nquiz,2\n", "correct --score"),
        ("word,weight\ncat,1\nquiz,\ndog,3\n", "the weight of 'quiz'"),
    ],
)
def test_bad_weights(text, cause, run):
    job = write("g.txt", GRID), "-w", write("w.csv", text), "--score", "weight", "--by", "puzzle"
    assert cause in run("sweep", *job, status=2).err


def test_points_from_python():
    lists, points = {"w": ["cat", "quiz", "its"]}, {"CAT": 2, "quiz": -7}
    assert fastsearch.sweep([GRID], lists, by="puzzle", score=points)[0].score == -5


def test_the_longest_word_has_the_most_letters():
    [row] = fastsearch.sweep([["ITS", "QIZ"]], {"w": ["its", "quiz"]}, by="puzzle", qu=True)
    assert row.longest == "quiz"


@pytest.mark.parametrize("bend", [False, True])
def test_random_grids(bend):
    options = {"size": (5, 6), "per_puzzle": 0, "seed": 1, "bend": bend}
    for target in "a.npy", "a.jsonl", "folder":
        fastsearch.generate(target, 300, **options)
    stack = np.load("a.npy").astype("U1")
    for target in "a.jsonl", "folder":
        assert np.array_equal([each.grid for each in fastsearch.load_puzzles(target)], stack)
    fastsearch.generate("rude.npy", 300, allow_rude=True, **options)
    rude = (
        fastsearch.sweep(f, rude=True, by="dictionary", bend=bend) for f in ("a.npy", "rude.npy")
    )
    assert [rows[0].puzzles > 0 for rows in rude] == [False, True]


def test_letters_are_as_common_as_in_the_list():
    fastsearch.generate("a.npy", 100, words=["яяяб"], per_puzzle=0, seed=1)
    assert 0.73 < (np.load("a.npy") == "Я").mean() < 0.77


def test_one_file_of_puzzles(run):
    run("generate", "a.jsonl", "--count", "5", "--seed", "1")
    before = Path("a.jsonl").read_bytes()
    assert "0 faults in 5 puzzles" in run("check", "a.jsonl", "--rude").out
    assert "never overwrites" in run("generate", "a.jsonl", "--count", "1", status=2).err
    assert "--per-puzzle 0" in run("generate", "a.npy", "--count", "1", status=2).err
    assert Path("a.jsonl").read_bytes() == before and not Path("a.npy").exists()


def test_a_score_below_zero_is_written(run):
    job = write("g.txt", GRID), "-w", write("w.csv", "word,worth\ncat,-7\nquiz,2\n")
    assert run("sweep", *job, "--by", "puzzle", "--score", "worth", "-f", "csv").out.endswith(
        ",-5\n"
    )


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.parquet"])
def test_files_that_generate_does_not_write(name, run):
    assert ".jsonl or .npy" in run("generate", name, "--count", "1", status=2).err
