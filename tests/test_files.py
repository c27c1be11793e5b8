"""Structured files, encodings and word lists."""

import gzip
import io
import json
import os

import numpy as np
import openpyxl
import pytest

import fastsearch
import oracle
from fastsearch.inputs import chunks as plan
from support import BANK, GRID, PUZZLE, WORDS, crowded, lines_of, posix, process, rows, write

LETTERS = [list(row) for row in GRID]
RECORD = json.dumps({"grid": GRID, "words": WORDS})


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


PUZZLES = {
    "a.json": RECORD,
    "a.txt": json.dumps({"Matrix": LETTERS, "wordsToSearchFor": WORDS}, indent=2),
    "list.json": f"[{RECORD}]",
    "title.json": json.dumps({"puzzle": "Fruit", "grid": rows(" "), "words": ", ".join(WORDS)}),
    "solved.json": json.dumps({"puzzle": GRID, "solution": LETTERS, "words": WORDS}),
    "list.jsonl": f"[\n{RECORD}\n]",
    "a.jsonl": f"\n{RECORD}\n\n",
    "a.jsonl.gz": gzip.compress(RECORD.encode()),
    "a.ipuz": "ipuz("
    + json.dumps(
        {
            "kind": ["http://ipuz.org/wordsearch#1"],
            "puzzle": [[{"cell": letter} for letter in row] for row in GRID],
            "solution": dict.fromkeys(WORDS, "somewhere"),
        }
    )
    + ")",
    "a.xlsx": xlsx(
        Fruit=[["Orchard fruit"], [], *([None, *row] for row in LETTERS), [], ["Words:"], WORDS],
        Empty=[],
    ),
    "a.txt.gz": gzip.compress(PUZZLE.encode()),
    "utf16.txt": PUZZLE.replace("\n", "\r\n").encode("utf-16"),
    "utf16.jsonl": (RECORD + "\r\n").encode("utf-16"),
}
LISTS = {
    "lines": BANK,
    "one line": " ".join(WORDS),
    "separators": "PLUM, PEAR;\nFIG\tBAY\n",
    "windows": "\ufeff# fruit\r\n\r\n" + " \r\n".join(WORDS),
    "comments": "PLUM # ripe\nPEAR\n  # more\nFIG\nBAY\n",
    "bullets": "- PLUM\n* PEAR\n•FIG\n- [ ] BAY\n",
    "numbers": "1. PLUM\n2) PEAR\n(3) FIG\n4.BAY\n",
    "counts": "PLUM 900\nPEAR\t80\nFIG,7\nBAY 0.5\n",
    "thousands": "PLUM 1,200\nPEAR 3,400,000\nFIG 7\nBAY 1\n",
    "tick boxes": "[ ] PLUM\n[x] PEAR\n*FIG\t# ripe\nBAY\n",
    "lettered": "Words:\na. PLUM\nb. PEAR\nc. FIG\nd. BAY\n",
    "ragged table": "word\tcount\nPLUM\t1\t\nPEAR\t2\tx\nFIG\nBAY\t1\n",
    "counts first": "   900 PLUM\n    80 PEAR\n     7 FIG\n     1 BAY\n",
    "table": ',Word,clue\n0,PLUM,"red, or blue"\n1,PEAR,a\n2,FIG,b\n3,BAY,\n',
    "spaced table": "word count\n" + "".join(f"{word} 1\n" for word in WORDS),
    "column.csv": "word\n" + BANK,
    "hunspell": "5\nPLUM/MS\nPEAR/M\tpo:noun\nFIG\nBAY/S\n",
    "quoted": '"PLUM","PEAR","FIG","BAY"\n',
    "a.json": json.dumps(WORDS),
    "a.xlsx": xlsx(Words=[["word", "count"], *([word, 1] for word in WORDS)]),
    "a.gz": gzip.compress(BANK.encode()),
}


@pytest.mark.parametrize("name", PUZZLES)
def test_puzzles(name):
    puzzle = fastsearch.load_puzzle(write(name, PUZZLES[name]))
    assert (puzzle.name, lines_of(puzzle), puzzle.words) == (name, GRID, WORDS)


@pytest.mark.parametrize("name", LISTS)
def test_word_lists(name):
    assert fastsearch.load_words(write(name, LISTS[name])) == WORDS


@pytest.mark.parametrize(
    "text, words",
    [
        ("ice cream\nhot dog\n", ["ice cream", "hot dog"]),
        ("ice cream, hot dog, apple pie", ["ice cream", "hot dog", "apple pie"]),
        ("a b c d\ne f g h\ni j\n", list("abcdefghij")),
        ("word\ngame\n", ["word", "game"]),
        ("1984\nCatch 22\nAC/DC x\n7up\n", None),
        ("1. 123\n2. Catch 22\n", ["123", "Catch 22"]),
        ("- 123\n- 456\n", ["123", "456"]),
        ("the\t100\nof\t90\n1990\t5\n", ["the", "of", "1990"]),
        ("1\nAC\\/DC/M\n", ["AC/DC"]),
        ("2\n415\n427\n", ["2", "415", "427"]),
        ("x-ray\n-ing\nC#\nA. Lincoln\n", ["x-ray", "-ing", "C#", "A. Lincoln"]),
    ],
)
def test_what_word_lists_keep(text, words):
    assert fastsearch.load_words(write("w", text)) == (words or text.splitlines())


def test_a_table_with_no_numbers_is_a_guess():
    with pytest.warns(UserWarning, match="as a table"):
        assert fastsearch.load_words(write("w", "word, line\nbook, page\n")) == ["book"]


def test_phrases_that_were_words(run, table):
    write("p.txt", rows())
    write("w", "PLUM PEAR\nFIG BAY\n")
    assert "--split-words" in run("solve", "p.txt", "-w", "w").err
    assert "--split-words" in run("solve", write("own.txt", rows() + "\nPLUM PEAR\nFIG\n")).err
    assert not run("solve", "p.txt", "-w", write("v", "PLUM JAM\nFIG\n")).err
    assert len(table("solve", "p.txt", "-w", "w", "--split-words")) == 4


def test_encodings():
    write("w.txt", "AÑO\nXXX\n".encode("cp1252"))
    with pytest.warns(UserWarning, match="--encoding"):
        assert lines_of(fastsearch.load_puzzle("w.txt")) == ["AÑO", "XXX"]
    write("r.txt", "КОТ\nДОМ\n".encode("cp1251"))
    assert lines_of(fastsearch.load_puzzle("r.txt", encoding="cp1251")) == ["КОТ", "ДОМ"]
    with pytest.raises(fastsearch.InputError, match=r"r\.txt:1: .*not utf-8"):
        fastsearch.load_puzzle("r.txt", encoding="utf-8")


@pytest.mark.parametrize("dtype", ["S1", "U1", ">U1", "U2"])
@pytest.mark.parametrize("order", "CF")
def test_arrays(dtype, order):
    write("one.npy", npy(np.array(LETTERS, dtype, order=order)))
    write("two.npy", npy(np.array([LETTERS, LETTERS[::-1]], dtype, order=order)))
    found = [
        (p.name, lines_of(p))
        for name in ("one.npy", "two.npy")
        for p in fastsearch.load_puzzles(name)
    ]
    assert found == [("one.npy", GRID), ("two.npy:1", GRID), ("two.npy:2", GRID[::-1])]


def test_sheets_are_puzzles_and_fail_alone(run):
    write(
        "b.xlsx",
        xlsx(
            One=[["C", "A", "T"], [], [1, 2.0]],
            Bad=[["A", "B"], ["A", "BB", "C"]],
            Two=[["TAC"], ["XXX"]],
        ),
    )
    done = run("solve", "b.xlsx", "--word", "cat", "--word", "12", "-f", "csv", status=2)
    assert done.out.split()[1:] == [
        "b.xlsx:One,cat,0,0,E,0,2",
        "b.xlsx:One,12,2,0,E,2,1",
        "b.xlsx:Two,cat,0,2,W,0,0",
    ]
    assert "b.xlsx:2: sheet 'Bad'" in done.err


@pytest.mark.parametrize("name", ["p.jsonl", "p.jsonl.gz", "p.json"])
@pytest.mark.parametrize("chunk", [100, 1 << 18])
def test_json_lines_keep_their_numbers(name, chunk, monkeypatch, run, table):
    monkeypatch.setattr(plan, "CHUNK_BYTES", chunk)
    grids, words = crowded(1, 30)
    lines = [
        json.dumps({"grid": grid, "words": words}) + "\r\n" * (1 + n % 3)
        for n, grid in enumerate(grids)
    ]
    lines[7] = json.dumps({"id": "seven", "grid": grids[7], "words": words}) + "\n"
    lines[20] = '{"grid": ["AB",\n'
    text = "".join(lines).encode()
    write(name, gzip.compress(text) if name.endswith(".gz") else text)
    assert table("solve", name, status=2) == [
        (f"{name}:{'seven' if n == 7 else n + 1}", *match)
        for n, grid in enumerate(grids)
        if n != 20
        for match in oracle.matches(grid, words)
    ]
    line = "".join(lines[:20]).count("\n") + 1
    assert f"{name}:{line}: not valid JSON" in run("solve", name, status=2).err


@pytest.mark.parametrize("name", ["s.npy", "s.npy.gz"])
def test_a_stack_in_slices(name, monkeypatch, table):
    monkeypatch.setattr(plan, "CHUNK_BYTES", 200)
    data = npy(np.array([LETTERS] * 25, "S1"))
    write(name, gzip.compress(data) if name.endswith(".gz") else data)
    write("s.words", "fig\n")
    assert [row[:2] for row in table("solve", name)] == [
        (f"{name}:{n}", "fig") for n in range(1, 26)
    ]


@pytest.mark.parametrize(
    "name, content, says",
    [
        ("a.json", '{"grid": ["AB",\n"C" "D"]}', ":2: not valid JSON"),
        ("a.json", '{"words": ["cat"]}', "no grid"),
        ("a.json", '{"grid": ["AB", "C"]}', "row 1"),
        ("a.json", '{"grid": ["AB"], "words": [["A"]]}', "must be a string"),
        ("a.json", '{"grid": [[' + "9" * 5000 + "]]}", "too long"),
        ("a.json", "[" * 100_000, "too deeply"),
        ("a.json", "CAT\nDOG\n", "not valid JSON"),
        (
            "a.ipuz",
            '{"kind": ["http://ipuz.org/crossword#1"], "puzzle": [[1]]}',
            "not a word search",
        ),
        ("a.npy", npy(np.array([[None]])), "pickled"),
        ("a.npy", npy(np.zeros((2, 2))), "float64"),
        ("a.npy", npy(np.array(LETTERS))[:-4], "cut short"),
        ("a.npy", npy(np.array(LETTERS)).replace(b"shape", b"sh(pe"), "damaged"),
        ("a.xlsx", xlsx(A=LETTERS)[:-99], "workbook"),
        ("a.xlsx", "CAT\nDOG\n", "not that of"),
        ("a.txt.gz", gzip.compress(PUZZLE.encode())[:-9], "gzip"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0", "not plain text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
@pytest.mark.parametrize("engine", ["auto", "numba"])
def test_bad_files(name, content, says, engine, run):
    message = run("solve", write(name, content), "--word", "cat", "--engine", engine, status=2).err
    assert message.startswith(name) and says in message


@pytest.mark.parametrize("content", ["", "\n# nothing\n"])
def test_an_empty_list_is_an_error(content, run):
    assert (
        "w: the word list is empty"
        in run("solve", write("p.txt", PUZZLE), "-w", write("w", content), status=2).err
    )


@pytest.mark.parametrize(
    "content, names",
    [
        (PUZZLE.encode(), {"-"}),
        (gzip.compress(PUZZLE.encode()), {"-"}),
        (json.dumps({"grid": GRID}, indent=1).encode(), {"-"}),
        (npy(np.array(LETTERS)), {"-"}),
        (f"{RECORD}\n".encode() * 9000, {f"-:{n}" for n in range(1, 9001)}),
    ],
    ids=["text", "gzip", "json", "npy", "jsonl"],
)
def test_standard_input(content, names):
    with open(write("input", content), "rb") as file:
        done = process("solve", "-", "--word", "fig", "-f", "jsonl", stdin=file)
    assert {json.loads(line)["puzzle"] for line in done.stdout.splitlines()} == names


@posix
def test_words_from_a_pipe(table):
    reader, writer = os.pipe()
    os.write(writer, b"fig\n")
    os.close(writer)
    assert [
        row[1] for row in table("solve", write("p.txt", PUZZLE), "-w", f"/dev/fd/{reader}")
    ] == ["fig"]
    os.close(reader)
