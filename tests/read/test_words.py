"""Word lists as people keep them."""

import gzip
import json
import os

import pytest
from files import RECORD, chunks_of, read, runs_of, xlsx, zipped
from hypothesis import given
from hypothesis import strategies as st

import fastsearch
from fastsearch.inputs import chunks
from support import BANK, PUZZLE, WORDS, posix, rows, write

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
    "excel.csv": "sep=;\nword;count\n" + "".join(f"{word};1\n" for word in WORDS),
    "fenced": f"```text\n{BANK}```\n",
    "column.csv": "word\n" + BANK,
    "hunspell": "5\nPLUM/MS\nPEAR/M\tpo:noun\nFIG\nBAY/S\n",
    "quoted": '"PLUM","PEAR","FIG","BAY"\n',
    "a.json": json.dumps(WORDS),
    "a.xlsx": xlsx(Words=[["word", "count"], *([word, 1] for word in WORDS)]),
    "a.gz": gzip.compress(BANK.encode()),
}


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


def test_a_title_above_a_table():
    with pytest.warns(UserWarning, match="above the header"):
        assert (
            fastsearch.load_words(write("w", "Week 3\n\nword,count\nFIG,2\nBAY,1\n")) == WORDS[2:]
        )


def test_phrases_that_were_words(run, table):
    write("p.txt", rows())
    write("w", "PLUM PEAR\nFIG BAY\n")
    assert "--split-words" in run("solve", "p.txt", "-w", "w").err
    assert "--split-words" in run("solve", write("own.txt", rows() + "\nPLUM PEAR\nFIG\n")).err
    assert not run("solve", "p.txt", "-w", write("v", "PLUM JAM\nFIG\n")).err
    assert len(table("solve", "p.txt", "-w", "w", "--split-words")) == 4


@pytest.mark.parametrize("content", ["", "\n# nothing\n"])
def test_an_empty_list_is_an_error(content, run):
    assert (
        "w: the word list is empty"
        in run("solve", write("p.txt", PUZZLE), "-w", write("w", content), status=2).err
    )


@posix
def test_words_from_a_pipe(table):
    reader, writer = os.pipe()
    os.write(writer, b"fig\n")
    os.close(writer)
    assert [
        row[1] for row in table("solve", write("p.txt", PUZZLE), "-w", f"/dev/fd/{reader}")
    ] == ["fig"]
    os.close(reader)


@pytest.mark.parametrize(
    "text, words",
    [
        ('word,count\n"otter, sea",3\n"the ""rat""","1,200"\n', ["otter, sea", 'the "rat"']),
        ("word;count\notter, sea;3\nrat;1\n", ["otter, sea", "rat"]),
        ('"salt; pepper","a|b",plain\r\n', ["salt; pepper", "a|b", "plain"]),
        ('"ice\r\ncream"\r\n"hot dog"\r\n', ["ice cream", "hot dog"]),
        ('"The Lord of the Rings"\n', ["The Lord of the Rings"]),
        ('"1. cat"\n"2. dog"\n', ["cat", "dog"]),
        ('"cat\ndog\n', ["cat", "dog"]),
    ],
)
def test_quoted_entries(text, words):
    assert fastsearch.load_words(write("w.csv", text)) == words


@given(
    st.lists(st.text("aZé1'-.", max_size=4), min_size=1, max_size=5),
    st.sampled_from(["\n", "\r\n"]),
)
def test_the_quick_way_follows_the_rules(lines, end):
    def loaded(text):
        try:
            return fastsearch.load_words(write("w", text))
        except fastsearch.InputError as error:
            return error.cause

    text = end.join(lines)
    assert loaded(text) == loaded("\ufeff" + text) == loaded(text + "\n# a comment\n")


@pytest.mark.parametrize(
    "affixes, flags, forbidden",
    [
        ("FORBIDDENWORD !", "S", "S!"),
        ("FLAG long\nFORBIDDENWORD ab", "xaby", "xyab"),
        ("FLAG num\nFORBIDDENWORD 12", "112,120", "7,12"),
        ("FLAG UTF-8\nFORBIDDENWORD ż", "ź", "źż"),
        ("AF 2\nAF S # 1\nAF S! # 2\nFORBIDDENWORD !", "1", "2"),
    ],
)
@pytest.mark.parametrize("name, codec", [("ISO8859-2", "iso8859-2"), ("UTF-8", "utf-8-sig")])
def test_hunspell(affixes, flags, forbidden, name, codec):
    write("pl.aff", f"SET {name}\n{affixes}\n".encode(codec))
    write("pl.dic", f"3\n\ta comment\nłoś\nkot/{flags}\nkott/{forbidden}\n".encode(codec))
    with pytest.warns(UserWarning, match="stems.*unmunch"):
        assert fastsearch.load_words("pl.dic") == ["łoś", "kot"]


@pytest.mark.parametrize("name", ["p.jsonl", "p.jsonl.gz", "p.zip"])
def test_a_list_beside_a_stream_is_held_once(name, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 500)
    data = f"{RECORD}\n".encode() * 40
    write("p.jsonl", data)
    write("p.jsonl.gz", gzip.compress(data))
    write("p.zip", zipped({"p.jsonl": data, "p.words": "kiwi\n"}))
    write("p.words", "kiwi\n")
    for planned in chunks_of(name), (chunk.for_worker() for chunk in chunks_of(name)):
        first, *rest = (run.banks for run in runs_of(planned))
        assert list(first.words) == ["kiwi"] and rest
        assert all(banks.is_shared and banks.words is first.words for banks in rest)
    write("p.words", "\n")
    assert read("p.jsonl") == [
        ("p.words", "p.words: the word list is empty; put one word on each line")
    ]


def test_lists_beside_many_files():
    lists = {1: "fig\r\nbay\r\n", 2: "ice cream, été", 4: "", 5: "kiwi"}
    for number in range(7):
        write(f"in/{number}.txt", PUZZLE if number != 5 else f"[{RECORD},{RECORD}]")
    for number, text in lists.items():
        write(f"in/{number}.words", text)
    assert [each[2] if len(each) > 2 else each[0] for each in read("in")] == [
        WORDS, ["fig", "bay"], ["ice cream", "été"], WORDS, "in/4.txt", ["kiwi"], ["kiwi"], WORDS,
    ]  # fmt: skip
