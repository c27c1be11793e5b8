"""Which files a run takes, in which order, and with which words."""

import gzip
import os
from pathlib import Path

import files
import pytest

from fastsearch.inputs import chunks
from fastsearch.read.text import contents
from support import PUZZLE, posix, rows, write, write_crowded

pytestmark = pytest.mark.kernels
pytestmark = posix  # Names are compared with their slashes.


@pytest.fixture
def names(table):
    def names(*arguments, **options):
        return [row[0] for row in table("solve", *arguments, "--word", "fig", **options)]

    return names


def test_natural_order_to_any_depth(names):
    expected = ["in/a/z.txt", "in/P1.TXT", "in/p2.txt", "in/p3/x/1.pzl", "in/p10.csv", "in/q.in"]
    for name in expected[::-1]:
        write(name, PUZZLE)
    assert names("in") == expected == names("in/")
    assert names("in/q.in", "in/a", "in/p2.txt") == ["in/q.in", "in/a/z.txt", "in/p2.txt"]


def test_what_is_passed_over(names, run):
    for name in "in/a.txt", "in/.b.txt", "in/.git/c.txt", "in/d.md", "in/e.grid", "else/f.txt":
        write(name, PUZZLE)
    write("in/g.txt.GZ", gzip.compress(PUZZLE.encode()))
    os.symlink("../else", "in/link")
    os.symlink("../else/f.txt", "in/h.txt")
    os.symlink(".", "in/loop")
    os.mkfifo("in/pipe.txt")
    os.mkfifo("in/a.words")
    assert names("in") == ["in/a.txt", "in/g.txt.GZ", "in/h.txt"]
    assert "passed over 6 files" in run("solve", "in").err
    assert names("in", "--glob", "*.grid") == ["in/e.grid"]


def test_words_beside_a_puzzle(table):
    write("in/a.txt", PUZZLE)
    write("in/a.words", "fig\n")
    write("in/b.txt.gz", gzip.compress(rows().encode()))
    write("in/b.words", "bay\n")
    write("in/c.txt", rows() + "\nplum\n")
    write("in/d.txt", "QCATQ\nQQQQQ\n")
    assert [row[1] for row in table("solve", "in")] == [
        "fig",
        "bay",
        "plum",
        "cat",
    ]
    assert [row[1] for row in table("solve", "in/a.txt")] == ["fig"]


def test_lists_add_up_and_replace_a_puzzles_own(table):
    write("p.txt", PUZZLE)
    assert [
        row[1]
        for row in table(
            "solve", "p.txt", "-w", write("w", "Fig\n"), "--word", "FIG", "--word", "um"
        )
    ] == ["um", "Fig"]
    found = {row[1] for row in table("solve", "p.txt", "--english", "--word", "zk")}
    assert {"plum", "zk"} <= found and "a" not in found
    assert "a" in {row[1] for row in table("solve", "p.txt", "--english", "--min-length", 1)}


def test_the_runs_own_lists_and_results_are_no_puzzles(run):
    write("in/p.txt", PUZZLE)
    write("in/words.txt", "fig\nplums\n")
    for _ in range(2):
        for command in "solve", "sweep", "check":
            for ending in "tsv", "csv", "jsonl", "txt":
                output = ["-o", f"in/{command}.{ending}", "--timings", "in/t.json"]
                done = run(
                    command,
                    "in",
                    "-w",
                    "in/words.txt",
                    *output,
                    "-q",
                    status=int(command == "check"),
                )
                assert not done.err and '"puzzles": 1,' in Path("in/t.json").read_text()


@pytest.mark.parametrize("output", ["in/p.txt", "in/p.words", "w.txt", "link.tsv"])
@pytest.mark.parametrize("source", ["in", "in/p.txt"])
@pytest.mark.parametrize("flag", ["-o", "--timings"])
def test_no_input_is_overwritten(output, source, flag, run):
    files = {"in/p.txt": PUZZLE, "in/p.words": "fig\n", "w.txt": "bay\n"}
    for name, text in files.items():
        write(name, text)
    os.symlink("in/p.txt", "link.tsv")
    assert "overwritten" in run("solve", source, "-w", "w.txt", flag, output, status=2).err
    assert {name: Path(name).read_text() for name in files} == files


@pytest.mark.parametrize(
    "pattern, expected",
    [("?.txt", "abc"), ("./*.txt", "a"), ("s/*.txt", "b"), ("s/**/*.txt", "bc"), ("**/t/*", "c")],
)
def test_globs(pattern, expected, names):
    for name in "in/a.txt", "in/s/b.txt", "in/s/t/c.txt":
        write(name, PUZZLE)
    assert "".join(Path(name).stem for name in names("in", "--glob", pattern)) == expected


def test_a_name_that_starts_with_a_dash(run):
    assert "PLUM" in run("solve", "-f", "words", "--", write("-p.txt", PUZZLE)).out


def test_a_folder_of_results_alone_is_an_error(run):
    run("solve", write("p.txt", PUZZLE), "-o", "out/")
    run("solve", "p.txt", "--word", "kiwi", "-o", "out/none.jsonl")
    assert run("check", "out", status=2).err.startswith("out: no puzzles")


def test_nothing_to_read(run):
    write("in/notes.md", "")
    write("out.tsv", "old")
    message = run("solve", "in", "absent", "-o", "out.tsv", status=2).err
    assert "in: no puzzles" in message and "absent: no such file" in message
    assert Path("out.tsv").read_text() == "old"
    assert run("solve", write("empty.txt", ""), "-f", "csv").out.count("\n") == 1


def test_bad_files_cost_only_themselves(run, table, monkeypatch):
    expected = write_crowded(1, 20)
    write("in/5b.txt", "ABC\nAB\nABC\n")
    os.symlink("nowhere", "in/7b.txt")
    os.symlink("9b.txt", "in/9b.txt")
    monkeypatch.setattr(chunks, "CHUNK_FILES", 6)
    monkeypatch.setattr(contents, "MOST_BYTES", 100)
    job = "solve", "in", "-w", "words.txt"
    assert table(*job, status=2) == expected
    places = [line.split(": ")[0] for line in run(*job, "-q", status=2).err.splitlines()]
    assert places == ["in/5b.txt:2", "in/7b.txt", "in/9b.txt"]


def test_a_file_that_vanishes():
    write_crowded(1, 3)
    planned = list(files.chunks_of("in"))
    os.remove("in/1.txt")
    found = files.described(files.runs_of(planned))
    assert files.names(found) == ["in/0.txt", "!in/1.txt", "in/2.txt"]


def test_other_endings_where_there_is_no_usual_one(names):
    for name in "in/a", "in/deep/b", "in/c.md":
        write(name, PUZZLE)
    write("in/old.csv", "puzzle,word,row,col\n")
    assert names("in") == ["in/a", "in/deep/b"]
    assert names(os.path.dirname(write("in/e.txt", PUZZLE))) == ["in/e.txt"]


@pytest.mark.parametrize(
    "text",
    [
        rows(" ") + "\n1 match in 1 puzzle (fastsearch)\n",
        "a.txt      14 matches    14 of 14 words\n\n1,168 matches in 12 puzzles (fastsearch)\n",
        "a.txt\n  missing  zzz\n\n1 fault in 2 puzzles; 1 puzzle to mend; places (fastsearch)\n",
        "0 faults in 12 puzzles (fastsearch)\n",
        "puzzle,title,rows,cols,words,found,matches,missing,leftover,error\n",
        '{"puzzle":"a","title":null,"rows":null,"cols":null}\n',
        '{"puzzle":"a","title":"\\"b","rows":2,"cols":2}\n',
        "dictionary\tlength\tlisted\twords\tmatches\n",
        "dictionary,direction,matches\na,E,1\n",
        "dictionary,listed,words,matches,puzzles\n",
        '{"dictionary":"a","length":3,"listed":1}\n',
        '{"dictionary":"a","direction":"E","matches":1}\n',
        '{"dictionary":"a","listed":3,"words":1}\n',
    ],
)
def test_results_are_known_by_their_content(text):
    write("in/a.txt", PUZZLE + "\n2 matches in 1 puzzle\n")
    write("in/b.txt", text)
    assert files.names(files.read("in")) == ["in/a.txt"]
