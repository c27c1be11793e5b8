import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet
import pytest

from fastsearch.inputs import chunks as plan
from fastsearch.model.letters import width_of
from support import (
    COMMAND,
    ENGINES,
    PUZZLE,
    linux,
    parse_csv,
    posix,
    write,
    write_crowded,
)

HOSTILE = [
    "=1+1",
    "+a",
    "-a",
    "@a",
    'a,"b"',
    "a\tb",
    "a\nb",
    "a\\b",
    "\x1b[31m",
    "<b>&",
    "é\u202e\x9b",
]


def hostile_puzzles():
    """Each text is both a name and, with --exact, a word, which is found if cells can hold it."""
    words = [text for text in HOSTILE if "\n" not in text]
    records = [
        {"id": text, "grid": [[*filter(str.isprintable, text)]], "words": [text]} for text in words
    ]
    records.append({"id": "a\nb", "grid": ["ab"], "words": ["ab"]})
    return write("h.json", json.dumps(records))


@pytest.mark.parametrize("form", ["tsv", "csv", "jsonl", "text", "words", "html"])
def test_every_engine_and_thread_count_writes_the_same(form, run, monkeypatch):
    write_crowded(1, 60)
    monkeypatch.setattr(plan, "CHUNK_FILES", 7)
    job = "solve", "in", hostile_puzzles(), "-w", "words.txt", "-f", form, "--origin", 1
    outputs = {run(*job, "--engine", e, "--threads", n).out for e in ENGINES for n in (1, 4)}
    assert len(outputs) == 1 and len(outputs.pop()) > 50


@pytest.mark.kernels
def test_the_row_formats_hold_the_matches(run, monkeypatch):
    expected = write_crowded(2, 40)
    monkeypatch.setattr(plan, "CHUNK_FILES", 7)
    for ending in "tsv", "csv", "jsonl", "parquet":
        run("solve", "in", "-w", "words.txt", "-o", f"out.{ending}")
    records = pyarrow.parquet.read_table("out.parquet").to_pylist()
    assert list(records[0]) == ["puzzle", "word", "row", "col", "direction", "end_row", "end_col"]
    assert [tuple(record.values()) for record in records] == expected
    assert list(map(json.loads, Path("out.jsonl").read_text().splitlines())) == records
    assert parse_csv(Path("out.csv").read_text()) == expected
    assert Path("out.tsv").read_text().replace("\t", ",") == Path("out.csv").read_text()


def test_large_numbers_and_origin(table):
    write("p.txt", "x" * 100_008 + "ab\n" + "x" * 100_010)
    found = table("solve", "p.txt", "--word", "ba", "--origin", 1)
    assert found == [("p.txt", "ba", 1, 100_010, "W", 1, 100_009)]


@pytest.mark.kernels
@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_names_and_words_of_every_length(form, run):
    words = ["a" * length for length in range(1, 50)]
    names = [write("n" * length, "b\n" + "a\n" * 49) for length in (1, 13, 14, 15, 16, 31, 32, 33)]
    job = "solve", *names, "-w", write("w", "\n".join(words)), "--directions", "S", "-f", form
    text = run(*job, "--layout", "grid").out
    records = map(json.loads, text.splitlines())
    found = parse_csv(text) if form == "csv" else [tuple(each.values()) for each in records]
    assert found == [
        (name, word, row, 0, "S", row + len(word) - 1, 0)
        for name in names
        for row in range(1, 50)
        for word in words[: 50 - row]
    ]


def test_no_matches_is_a_valid_file(run):
    run("solve", write("p.txt", PUZZLE), "--word", "kiwi", "-o", "out.parquet")
    assert pyarrow.parquet.read_table("out.parquet").shape == (0, 7)


@pytest.mark.kernels
def test_text_stays_text(run):
    job = "solve", hostile_puzzles(), "--exact", "-f"
    records = list(map(json.loads, run(*job, "jsonl").out.splitlines()))
    assert {"=1+1", "-a", 'a,"b"', "<b>&"} <= {record["word"] for record in records}
    for form, separator in ("csv", ","), ("tsv", "\t"):
        table = csv.DictReader(io.StringIO(run(*job, form).out, newline=""), delimiter=separator)
        guarded = [(r["puzzle"], "'" * (r["word"][0] in "=+-@") + r["word"]) for r in records]
        assert [(row["puzzle"], row["word"]) for row in table] == guarded
    for form in "text", "words", "html", "jsonl":
        assert not re.search("[\x1b\x9b\u202e]", run(*job, form).out)
    assert "<b>" not in run(*job, "html").out
    by_puzzle = list(map(json.loads, run(*job, "jsonl", "--by", "puzzle").out.splitlines()))
    assert {"\x1b[31m", "a\tb"} <= {record["missing"] for record in by_puzzle}
    assert "\x1b" not in run("solve", "\x1b[2J.txt", status=2).err


@linux
def test_a_name_that_is_not_utf8(run):
    write(os.fsdecode(b"in/\xff.txt"), PUZZLE)
    for form in "tsv", "jsonl", "text", "html", "parquet":
        run("solve", "in", "-f", form, "-o", "out")
        assert b"\\xff.txt" in Path("out").read_bytes()


def test_one_puzzle_as_text(run):
    out = run("solve", write("p.txt", PUZZLE + "KIWI\n")).out
    assert "P L U M X B" in out and "P L U M · B" in out
    assert re.search(r"PEAR +\(0, 0\) SE", out) and "Missing: KIWI" in out and "XQZKJWVLIMN" in out


def test_several_puzzles_as_text_put_trouble_first(run):
    write("in/a.txt", "Fruit bowl\n\n" + PUZZLE)
    write("in/b.txt", PUZZLE + "KIWI\n")
    write("in/c.txt", "A B C\nA B\nA B C\n")
    assert re.fullmatch(
        r"in/b.txt +4x6 +4 of 5 words +4 matches\n +missing: +KIWI\n"
        r"in/c.txt +not read: line 2: .*\n"
        r"in/a.txt +4x6 +4 of 4 words +4 matches +Fruit bowl\n"
        r"\n8 matches in 2 puzzles; 1 failed \(fastsearch\)\n",
        run("solve", "in", status=2).out,
    )


def test_a_report_shows_all_trouble_and_few_others(run):
    for number in range(50):
        write(f"in/{number}.txt", PUZZLE)
    write("in/x.txt", "")
    write("in/y.txt", "QQQ\nZZZ\n")
    lines = run("solve", "in").out.splitlines()
    assert lines[0].endswith("empty") and lines[1].endswith("no words of its own")
    assert len(lines) == 25 and "30 more" in lines[22]
    assert run("solve", "in", "--by", "puzzle").out.count("leftover") == 51


def test_pages_without_titles_are_numbered(run):
    for name, title in ("a", ""), ("b", "<h2/> & co\n\n"), ("c", ""):
        write(f"in/{name}.txt", title + PUZZLE)
    for command in "convert", "solve":
        headings = re.findall("<h2>(.*?)</h2>", run(command, "in", "-f", "html").out)
        assert headings == ["Puzzle 1", "&lt;h2/&gt; &amp; co", "Puzzle 3"]
    assert "PEAR" not in run("convert", "in", "-f", "html", "--hide-words").out
    assert "--hide-words" in run("convert", "in", "--hide-words", status=2).err


def test_a_wrapped_word_as_text(run):
    out = run("solve", write("p.txt", "W L Q O\nQ Q Q Q\nZ Z Z Z\n"), "--word", "owl", "--wrap").out
    assert "W L · O" in out and "owl (0, 3) E, wraps to (0, 1)" in out


def test_wide_letters_line_up(run):
    lines = run("solve", write("p.txt", "猫 A 犬 Z\nB कि C Z\n"), "--word", "q").out.splitlines()
    assert len({width_of(line) for line in lines if line.endswith(" Z")}) == 1


@pytest.mark.parametrize("form, most", [("text", 60_000), ("html", 2_000_000)])
def test_a_huge_answer_is_cut_short_and_says_so(form, most, run):
    out = run("solve", write("p.txt", ("A" * 400 + "\n") * 400), "--word", "aa", "-f", form).out
    assert "400x400" in out and "637,602" in out and len(out) < most


def test_words(run):
    write("a.txt", PUZZLE.replace("FIG", "fig"))
    assert (
        run("solve", "a.txt", write("b.txt", PUZZLE), "-f", "words").out == "BAY\nfig\nPEAR\nPLUM\n"
    )


def test_timings(run):
    expected = write_crowded(1, 3)
    write("in/bad.txt", "ABC\nAB\nABC\n")
    done = run("solve", "in", "-w", "words.txt", "--timings", "t.json", status=2)
    timings = json.loads(Path("t.json").read_text())
    assert (timings["puzzles"], timings["failed"], timings["matches"]) == (3, 1, len(expected))
    assert timings["engine"] == "numba" and timings["errors"][0]["line"] == 2
    assert timings["seconds"] > 0 and {"read", "scan", "write"} <= set(timings["phases"])
    assert "3 puzzles, 1 failed" in done.err and "puzzles a second" in done.err


@pytest.mark.parametrize(
    "arguments, says",
    [
        (["-o", "out.json"], "give -f"),
        (["-o", "no/out.tsv"], "make its folder"),
        (["-o", "parts/", "-f", "html"], "name a file"),
        (["-o", "x", "--timings", "x"], "two outputs"),
        (["--directions", "up"], "unknown direction"),
        (["--threads", "0"], "1 or more"),
        (["--encoding", "klingon"], "unknown encoding"),
        (["--shape", "wide"], "ROWSxCOLUMNS"),
        (["--word", ""], "empty"),
        (["--by", "puzzle", "-f", "html"], "cannot be written as html"),
        (["--\x1b[2J"], "--\\x1b[2J"),
        (["--word=-."], "no letters"),
        (["-f", "tsv", "-o", "o.tsv.gz"], "does not pack"),
    ],
)
def test_wrong_usage(arguments, says, run):
    assert says in run("solve", write("p.txt", PUZZLE), *arguments, status=2).err
    assert os.listdir() == ["p.txt"]


def test_a_missing_extra_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert (
        'pip install ".[parquet]"'
        in run("solve", write("p.txt", PUZZLE), "-o", "o.parquet", status=2).err
    )


def test_part_files_never_mix_two_runs(run, monkeypatch):
    expected = write_crowded(3, 30)
    for files, ending in (4, "tsv"), (20, "csv"):
        monkeypatch.setattr(plan, "CHUNK_FILES", files)
        run("solve", "in", "-w", "words.txt", "-o", "parts/", "-f", ending)
    marker, *parts = sorted(os.listdir("parts"))
    assert (marker, parts) == ("_SUCCESS", [f"part-{n:07}.csv" for n in range(len(parts))])
    assert [
        row for part in sorted(Path("parts").glob("part*")) for row in parse_csv(part.read_text())
    ] == expected
    assert "other files" in run("solve", "in", "-o", "in/", status=2).err


def in_terminal(*arguments, **env):
    import pty

    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", 0) as screen:
            try:
                while block := screen.read(4096):
                    shown += block
            except OSError:  # Linux ends a terminal so.
                pass
    return shown.decode()


@posix
def test_on_a_terminal():
    write("p.txt", PUZZLE)
    assert "\x1b[1;31mP" in in_terminal("solve", "p.txt")
    assert "\x1b" not in in_terminal("solve", "p.txt", NO_COLOR="1")
    shown = in_terminal("solve", hostile_puzzles(), "--exact", "-f", "tsv", "--by", "puzzle")
    assert "\\x1b[31m" in shown and "\x1b" not in shown
