import os
import re
import sys
from pathlib import Path

import pytest

import fastsearch
from support import write, write_crowded

JOB = "sweep", "in", "-w", "words.txt"


def labels(path):
    """matplotlib writes each text of an SVG file in a comment."""
    return re.findall("<!-- (.*?) -->", Path(path).read_text("utf-8"))


@pytest.fixture(autouse=True)
def puzzles():
    write_crowded(1, 30)


@pytest.mark.parametrize("by", ["word", "puzzle", "length", "direction", "dictionary"])
def test_each_kind_shows_every_dictionary_and_leaves_the_rows_alone(run, by):
    job = *JOB, "-w", write("none.txt", "zebra\n"), "--by", by
    assert run(*job, "--plot", "c.svg").out == run(*job).out
    assert {f"Matches by {by}", "Matches", "words.txt", "none.txt"} <= set(labels("c.svg"))


def test_the_top_rows_are_drawn_beside_a_folder_of_parts(run, table):
    run(*JOB, "--by", "puzzle", "-o", "parts/", "--threads", 2, "--plot", "c.svg")
    best = [row[1] for row in table(*JOB, "--by", "puzzle", "--top", 20)]
    assert [label for label in labels("c.svg") if label.startswith("in" + os.sep)] == best
    assert "top 20 of 30 puzzles" in labels("c.svg") and os.listdir("parts")


@pytest.mark.filterwarnings("error")
def test_text_stays_text():
    words = [r"$\bad{$", "日本語", "a\x1bb"]
    fastsearch.sweep([["ab", "cd"]], {"$x^$": words}, zeros=True, plot=Path("c.svg"))
    assert {"$x^$", r"$\bad{$", "日本語", r"a\x1bb"} <= set(labels("c.svg"))


@pytest.mark.parametrize("name, start", [("in/c.PNG", b"\x89PNG"), ("in/c.pdf", b"%PDF")])
def test_other_formats_can_be_drawn_again(run, name, start):
    for _ in range(2):
        run(*JOB, "--by", "direction", "--plot", name)
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize("name", ["c.gif", "", "absent/c.png"])
def test_a_bad_name_is_refused_before_the_run(run, name):
    assert not run(*JOB, "--plot", name, status=2).out


def test_a_missing_library_is_named_before_the_run(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    done = run(*JOB, "--plot", "c.png", status=2)
    assert "fastsearch[plot]" in done.err and not done.out


def test_a_failed_run_overwrites_nothing(run):
    write("c.svg", "cat\n")
    run("sweep", "in", "-w", "c.svg", "--plot", "c.svg", status=2)
    run("sweep", "absent", "-w", "words.txt", "--plot", "c.svg", status=2)
    assert Path("c.svg").read_text() == "cat\n"
