"""Tables with a puzzle to a row, boards on lines, and the names of the puzzles in them."""

import csv
import gzip
import io
import json
from unittest.mock import patch

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from files import RECORD, chunks_of, described, names, npy, read, runs_of, xlsx, zipped
from hypothesis import given
from hypothesis import strategies as st

import fastsearch
import oracle
from fastsearch.inputs import chunks, plan
from fastsearch.inputs.formats import Format
from fastsearch.read import chunks as reading
from fastsearch.read import formats
from fastsearch.read.records import fields, values
from fastsearch.read.text import contents
from layouts import alone
from support import GRID, PUZZLE, WORDS, crowded, parse_csv, posix, process, rows, write

pytestmark = pytest.mark.kernels
PUZZLES = [
    (["OWLX", "ZHEN", "MKRT", "BADG"], ["owl", "hen", "honey badger"]),
    (["ÉLAN", "ZYAK", "MR.B", "WOCJ"], ["élan", "yak"]),
    (["TACQ", "ZGOD", "MRTB", "WOCJ"], ["cat's", "dog", "cow"]),
]


NINE = [
    "".join(chr(65 + (row * row + col * 5 + row * col) % 26) for col in range(9))
    for row in range(9)
]
DOWN = ["".join(row[col] for row in NINE[: 3 + col % 3]).lower() for col in range(9)]


def frame(grid=list, words=list):
    return pd.DataFrame(
        {"id": f"p{n}", "level": n, "grid": grid(lines), "words": words(bank)}
        for n, (lines, bank) in enumerate(PUZZLES)
    )


def cells(lines):
    return list(map(list, lines))


def spaced(lines):
    return "\n".join(map(" ".join, lines))


def as_objects(bank):
    return [{"clue": "a [sly] one", "word": word} for word in bank]


def csv_of(table, **options):
    return table.to_csv(index=False, **options)


def parquet_of(table):
    table.to_parquet(file := io.BytesIO())
    return file.getvalue()


TABLES = {
    "lists.parquet": lambda: parquet_of(frame()),
    "cells.parquet": lambda: parquet_of(frame(cells, as_objects)),
    "texts.parquet": lambda: parquet_of(frame(spaced, ", ".join).astype({"grid": "category"})),
    "python.csv": lambda: frame(cells, as_objects).to_csv(),
    "numpy.csv": lambda: csv_of(frame(np.array, np.array)),
    "nested.csv": lambda: csv_of(pd.read_parquet(io.BytesIO(parquet_of(frame(cells))))),
    "json.tsv": lambda: csv_of(frame(json.dumps, json.dumps), sep="\t"),
    "lines.csv": lambda: csv_of(frame("\r\n".join, "\n".join), lineterminator="\r\n"),
    "packed.txt": lambda: csv_of(frame("".join, "; ".join), sep="|").replace("|", "\t"),
    "quoted.csv": lambda: csv_of(frame("/".join, ",".join), quoting=csv.QUOTE_ALL),
    "titled.csv": lambda: (
        "\ufeffsep=;\nTerm 2;;;\n;;;\n"
        + csv_of(frame("/".join, ", ".join).rename(columns=str.title), sep=";").replace(
            "\n", ";\n;;\n"
        )
    ),
    "windows.csv": lambda: csv_of(frame(spaced, ", ".join)).encode("cp1252"),
    "wide.csv": lambda: csv_of(frame(spaced, ", ".join), sep="\t").encode("utf-16"),
    "mac.csv": lambda: csv_of(frame("/".join, ", ".join), lineterminator="\r"),
    "packed.csv.gz": lambda: gzip.compress(csv_of(frame()).encode()),
    "other.csv": lambda: csv_of(frame().rename(columns={"grid": "Board", "words": "targets"})),
    "sheet.xlsx": lambda: xlsx(
        Sheet=[["Term 2"], [], list(frame()), *frame(spaced, ", ".join).values.tolist()]
    ),
    "texts.jsonl": lambda: frame("/".join, ", ".join).to_json(orient="records", lines=True),
    "all.json": lambda: frame("".join, as_objects).to_json(orient="records"),
}


@pytest.mark.parametrize("chunk", [40, 1 << 20])
@pytest.mark.parametrize("name", TABLES)
def test_a_puzzle_to_a_row(name, chunk, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", chunk)
    path = write("in/" + name, TABLES[name]())
    expected = [(f"{path}:p{n}", *puzzle, None) for n, puzzle in enumerate(PUZZLES)]
    assert read(path) == read("in") == expected
    zipped_up = read(write("a.zip", zipped({name: TABLES[name]()})))
    assert [each[1:] for each in zipped_up] == [each[1:] for each in expected]


@posix
@pytest.mark.parametrize("name", ["lists.parquet", "lines.csv", "packed.txt"])
def test_on_standard_input(name):
    with open(write(name, TABLES[name]()), "rb") as file:
        done = process("solve", "-", "--by", "puzzle", "-f", "csv", stdin=file)
    assert [row[::5] for row in parse_csv(done.stdout)] == [(f"'-:p{n}", 2) for n in range(3)]


@pytest.mark.parametrize(
    "name", ["lists.parquet", "python.csv", "numpy.csv", "lines.csv", "texts.jsonl"]
)
def test_plain_rows_never_reach_python(name, monkeypatch, table):
    monkeypatch.setattr(fields, "puzzles_of", None)
    expected = [match for puzzle in PUZZLES for match in oracle.matches(*puzzle)]
    assert [row[1:] for row in table("solve", write(name, TABLES[name]()))] == expected


@pytest.mark.parametrize(
    "form",
    [
        lambda table: table,
        lambda table: table.assign(level=[1, "two", None]).set_index("id"),
        pa.Table.from_pandas,
        lambda table: pa.Table.from_pandas(table).to_batches()[0],
        lambda table: pl.DataFrame(table.to_dict("records")),
        lambda table: iter(table.to_dict("records")),
        lambda table: pd.read_parquet(io.BytesIO(parquet_of(table))).to_dict("records"),
    ],
)
@pytest.mark.parametrize("grid", [list, cells, spaced])
def test_in_memory(form, grid):
    found = fastsearch.summarize(form(frame(grid)))
    assert [(row.puzzle, *row[4:9]) for row in found] == [
        (f"p{n}", *oracle.summary(*puzzle)) for n, puzzle in enumerate(PUZZLES)
    ]
    assert [row.word for row in fastsearch.check(form(frame(grid)))] == ["honey badger", "cat's"]


def test_records_with_no_id_go_by_their_index():
    given = [{"grid": GRID, "words": WORDS}, GRID, {"grid": ["AB", "C"]}, {"grid": GRID}]
    with pytest.warns(UserWarning, match="row 1 has 1 cell"):
        found = fastsearch.summarize(given, ["fig"])
    assert [(row.puzzle, row.found) for row in found] == [(0, 1), (1, 1), (2, None), (3, 1)]
    assert fastsearch.summarize(given[0])[0].found == 4


@pytest.mark.parametrize("chunk", [40, 1 << 20])
@pytest.mark.parametrize(
    "bad, cause",
    [
        ('b,"AB\nCD,ab\n', "never closed"),
        ("b,AB/CD,ab,cd\n", "4 cells and the header 3"),
        ("b,,ab\n", "has no grid"),
        ("b,ABCDE,ab\n", "do not fill a square"),
        ("b,\"['AB', 'CD'\",ab\n", "neither JSON nor Python"),
        ("b,\"['AB' ... 'CD']\",ab\n", "neither JSON nor Python"),
    ],
)
def test_a_bad_row_costs_only_itself(bad, cause, chunk, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", chunk)
    good = ',"AB\nCD",5"nail\n'
    found = read(write("t.csv", "id,grid,words\n" + 3 * good + bad + 3 * good))
    _, message = found.pop(3)
    assert message.startswith("t.csv:8: ") and cause in message
    assert found == [(f"t.csv:{n}", ["AB", "CD"], ['5"nail'], None) for n in (1, 2, 3, 5, 6, 7)]


def test_a_whole_page_in_a_cell():
    pages = [f"Fruit\n\n{PUZZLE}", "Nothing but prose,\n\nas you can see here.", PUZZLE]
    write("t.parquet", parquet_of(pd.DataFrame({"prompt": pages, "words": [None, None, "fig"]})))
    first, bad, last = read("t.parquet", fields={"grid": "Prompt"})
    assert (first[1:], last[1:]) == ((GRID, WORDS, "Fruit"), (GRID, ["fig"], None))
    assert bad[0] == "t.parquet:2" and "no grid found" in bad[1]
    write("t.csv", csv_of(pd.DataFrame({"puzzle": pages[::2]})))
    assert [each[1:] for each in read("t.csv")] == [(GRID, WORDS, "Fruit"), (GRID, WORDS, None)]


@pytest.mark.parametrize("grid", [list, spaced, "/".join, "".join, lambda lines: "see appendix"])
@pytest.mark.parametrize(
    "save", [csv_of, parquet_of, lambda t: xlsx(S=[list(t), *t.astype(str).values.tolist()])]
)
def test_a_table_that_is_not_understood_is_never_a_grid(grid, save, run):
    table = pd.concat([frame(grid)] * 9).rename(columns={"grid": "state", "id": "name"})
    path = write("t.csv", save(table.assign(name=[f"ws{n:05}" for n in range(27)])))
    assert "--field grid=NAME" in run("solve", path, status=2).err
    if grid(GRID) != "see appendix":
        found = read(path, fields={"grid": "state", "id": "name"})
        assert found[-1] == ("t.csv:ws00026", *PUZZLES[2], None)
        assert (
            "no column is named 'nope'"
            in read(path, fields={"grid": "state", "words": "nope"})[0][1]
        )


@pytest.mark.parametrize(
    "text",
    [
        "Puzzle,,,,,,Words\n"
        + "".join(f"{','.join(r)},{w}\n" for r, w in zip(GRID, WORDS, strict=True)),
        "Puzzle\n" + PUZZLE,
        "grid\n" + PUZZLE,
        "[grid]\n" + rows() + "[words]\n" + "\n".join(WORDS),
        "Words:\nkey\tgrid\nhint\tpuzzle\n\n" + "KEYGRIDHINTPUZZL\n" * 2,
        "PLUM,PEAR\nFIG,BAY\n" + rows(","),
        "Puzzle\nName/Date\n\n" + PUZZLE,
        "grid,words\n" + "".join(f"{r},{w}\n" for r, w in zip(NINE, DOWN, strict=True)),
        "Data\tAnimals\n" + "\n".join(NINE) + "\n\nWords: " + ", ".join(DOWN[:3]),
        "puzzle\n" + "\n".join(NINE) + "\n\n" + "\n".join(DOWN[:3]),
    ],
)
def test_pages_that_look_a_little_like_tables(text):
    assert [each[1:] for each in read(write("p.csv", text))] == alone(text)[0]


@pytest.mark.parametrize("count, side", [(9, 3), (150, 10), (400, 15)])
@pytest.mark.parametrize("part", ["", " "])
def test_packed_grids_are_never_the_rows_of_one(count, side, part):
    boards = np.random.default_rng(1).choice(list("ABCDEFGHIJ"), (count, side, side))
    lines = [f"{part.join(map(''.join, each))},{''.join(each[:3, 0])}\n" for each in boards]
    path = write("t.csv", "Grid,Words\n" + "".join(lines))
    assert [row[2:6] for row in fastsearch.summarize(path)] == [(side, side, 1, 1)] * count
    for header in "letters,words\n", "":
        assert "--field" in read(write("t.csv", header + "".join(lines)))[0][1]


def test_short_rows_after_an_open_quote_are_kept():
    text = 'id,grid,words,note\na,AB/CD,"ab\nb,AB/CD,cd\nc,AB/CD,{ab}\n'
    assert [each[2] for each in read(write("t.csv", text))[1:]] == [["cd"], ["ab"]]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_a_table_in_a_named_encoding(encoding):
    path = write("t.csv", csv_of(frame()).encode(encoding))
    assert [each[1:3] for each in read(path, encoding=encoding)] == PUZZLES


def test_numbers_as_ids():
    table = frame().assign(id=[101, 102, 103]).set_index("id")
    assert [row.puzzle for row in fastsearch.summarize(table)] == ["101", "102", "103"]
    assert read(write("t.parquet", parquet_of(table)))[-1][0] == "t.parquet:103"
    assert fastsearch.summarize(frame().assign(id=[101, None, 7]))[0].puzzle == "101"
    assert read(write("one.csv", csv_of(frame()[:1])) + ":p0")[0][1:3] == PUZZLES[0]


def test_the_text_of_polars():
    table = pl.DataFrame(frame("/".join).to_dict("records")).cast({"grid": pl.Categorical})
    kept = fastsearch.solve_files(table, keep=["id", "words"]).to_pandas()
    assert set(kept["id"]) == {"p0", "p1", "p2"}


def test_a_title_is_no_packed_grid():
    records = [{"puzzle": "Halloween", "board": GRID}, {"puzzle": "Halloween", "rows": GRID}]
    first, second = read(write("p.jsonl", "\n".join(map(json.dumps, records))))
    assert first[1] == GRID and "--field" in second[1]


CELL = st.text("aÉ上 ,;/\n'\"[]\\-1.", max_size=7)
LISTS = st.lists(
    st.text("aÉ '", max_size=2) | st.lists(st.text("a, ", max_size=1), max_size=2), max_size=3
)
VALUE = (
    CELL | LISTS.map(repr) | LISTS.map(json.dumps) | st.sampled_from(["ab/cd", "a b\nc d", "abcd"])
)


@given(st.lists(st.tuples(VALUE, VALUE), min_size=3, max_size=6))
def test_the_kernels_and_python_give_one_answer(some):
    csv.writer(file := io.StringIO()).writerows([("grid", "words"), *some])
    path = write("t.csv", file.getvalue())
    with_kernels = read(path, fields={"grid": "grid"})
    with patch.object(values, "_is_cell", lambda: np.zeros(1 << 16, np.uint8)):
        assert read(path, fields={"grid": "grid"}) == with_kernels
    assert len(with_kernels) == (sum(bool("".join(row).strip(" ")) for row in some) or 1)


@pytest.mark.parametrize("chunk", [20, 1 << 20])
def test_a_board_to_a_line(chunk, monkeypatch, run):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", chunk)
    lines = (
        "catxoxdog",
        "",
        "c a t x o x d o g",
        "cat/xox/dog",
        "cat xox dog",
        "catxoxdo",
        "qu,a,b,c",
    )
    text = "\ufeff" + "\r\n".join(lines)
    *same, bad, last = read(write("b.txt", text), layout="lines")
    assert same == [(f"b.txt:{n}", ["cat", "xox", "dog"], [], None) for n in (1, 2, 3, 4)]
    assert bad[1].startswith("b.txt:6: ") and last[:2] == ("b.txt:6", ["qua", "bc"])
    write("b.txt", "catxdogx\nxdogxcat\n")
    assert read("b.txt", layout="lines", shape="2x4")[1][1] == ["xdog", "xcat"]
    assert "--layout lines" in run("solve", "b.txt", "--shape", "2x4", status=2).err


def test_a_long_table_among_many_small_files(monkeypatch):
    for module, name in (plan, "_MOST_MEASURED"), (contents, "MOST_BYTES"), (reading, "MOST_BYTES"):
        monkeypatch.setattr(module, name, 1 if module is plan else 2000)
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 1000)
    write("in/a.csv", rows(","))
    write("in/b.csv", "grid\n" + "AB/CD\n" * 1000)
    assert [chunk.paths for chunk in chunks_of("in")] == [["in/a.csv", "in/b.csv"]]
    assert names(read("in")) == ["in/a.csv", *(f"in/b.csv:{n}" for n in range(1, 1001))]


@posix
def test_every_name_can_be_given_back(monkeypatch, run):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 100)
    inner = {
        "a/p.txt": PUZZLE + "\n" + PUZZLE,
        "s.jsonl": f"{RECORD}\n{{\n{RECORD}\n",
        "q.txt": PUZZLE,
    }
    write("in/a:1.zip", zipped(inner | {"t.csv": TABLES["lines.csv"]()}))
    write("in/s.npy", npy(np.array([cells(grid) for grid in crowded(1, 1)[0]] * 9)))
    write("in/s.words", "abc\n")
    write("in/t.parquet", TABLES["lists.parquet"]())
    write("in/w.xlsx", xlsx(One=cells(GRID), Two=[["grid"], ["AB/CD"], ["EF/GH"]]))
    found = read("in") + read("in/a:1.zip")
    assert len(found) == 23 and [read(each[0]) for each in found] == [[each] for each in found]
    assert read(*(each[0] for each in found[::-1])) == found[::-1]
    assert "has no puzzle of this name" in run("solve", "in/s.npy:10", status=2).err


def test_results_in_parquet_are_no_puzzles(run):
    write("in/t.parquet", TABLES["lists.parquet"]())
    for job in ["solve"], ["solve", "--by", "puzzle"], ["sweep", "--by", "direction"]:
        run(*job, "in", "-o", f"in/{job[-1]}.parquet", "-q")
        assert len(read("in")) == 3
    assert "overwritten" in run("solve", "in", "-o", "in/t.parquet", status=2).err


def test_a_format_is_added_in_one_place(monkeypatch):
    """By the recipe of docs/design.md."""

    def read_toy(data, path, options, log):
        yield fastsearch.Puzzle(path, np.array(cells(data.decode().split()[1:])), ["cat"])

    monkeypatch.setattr(
        formats, "FORMATS", [Format(read_toy, (".toy",), (b"TOY",)), *formats.FORMATS]
    )
    for name in "a.toy", "b.txt", "c.toy.gz":
        write("in/" + name, gzip.compress(b"TOY CAT DOG") if "gz" in name else "TOY CAT DOG")
    write("in/d.txt", PUZZLE)
    found = described(runs_of(chunks_of("in")))
    assert [each[1:3] for each in found] == [(["CAT", "DOG"], ["cat"])] * 3 + [(GRID, WORDS)]
