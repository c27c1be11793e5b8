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


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", LISTS)
def test_word_lists(name):
    assert fastsearch.load_words(write(name, LISTS[name])) == WORDS


@pytest.mark.filterwarnings("ignore")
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
    with pytest.warns(UserWarning, match="above a table"):
        assert (
            fastsearch.load_words(write("w", "Week 3\n\nword,count\nFIG,2\nBAY,1\n")) == WORDS[2:]
        )


RIGHT = {
    "titles": ("Gone with the Wind\nThe Lord of the Rings\n2001: A Space Odyssey\n", None),
    "a title with a colon": ("Star Wars: A New Hope\nAlien: The Return\n", None),
    "numbers in some entries": ("Apollo 11\nGemini\n3. Oktober\n", None),
    "headings": ("Sea:\nwhale\n\nLand, and air:\nhen\n", ["whale", "hen"]),
    "a header of other names": ("lemma;freq\ncat;3\ndog;2\n", ["cat", "dog"]),
    "a clue with a colon": ("word - clue\ncow - it says:\ncat - it purrs\n", ["cow", "cat"]),
    "a field with a colon": ("cat,says:\ndog,barks\n", ["cat", "says:", "dog", "barks"]),
    "word among words": (
        "cat, dog, word, hen\nant, bee\n",
        ["cat", "dog", "word", "hen", "ant", "bee"],
    ),
    "a number among words": ("cow, hen\ncat, 7\n", ["cow", "hen", "cat", "7"]),
    "two words": ("word, sentence\n", ["word", "sentence"]),
    "double spacing": ("Ice Cream\n\nCake\n\nPie\n", ["Ice Cream", "Cake", "Pie"]),
    "answers after clues": ("Clue,Answer\npurrs,cat\nbarks,dog\n", ["cat", "dog"]),
    "no total": ("cat,3\ntotal,2\n", ["cat", "total"]),
    "an index": ("0,cat\n1,dog\n", ["cat", "dog"]),
    "markdown": ("| Word | Clue |\n|---|---|\n| cat | it purrs |\n", ["cat"]),
    "quoted signs": ('clue,word\n"pet # 1,\nfurry:",cat\n"# 2",dog\n', ["cat", "dog"]),
    "quoted hash": ('"# 9 Dream"\n"C # sharp"\n', ["# 9 Dream", "C # sharp"]),
    "columns": (
        "CAT   SEA EEL   DOG   ANT\nHEN   FOX\n",
        ["CAT", "SEA EEL", "DOG", "ANT", "HEN", "FOX"],
    ),
    "a late phrase": (
        "cat\n" * 50 + '"hot dog"\n- hen\n\nfox',
        ["cat"] * 50 + ["hot dog", "hen", "fox"],
    ),
}
TOLD = {
    "definitions": (
        "AA\ta rough kind of lava\nOX\ta beast, that pulls\n",
        ["AA", "OX"],
        "--column",
    ),
    "clues": ("cat - it likes milk\ndog - it likes bones\n", ["cat", "dog"], "--column"),
    "two headers": ("Pets,,About\nword,n,clue\ncat,1,x\n", ["cat"], "--whole-lines"),
    "an unknown header": ("beast,legs\ncat,4\nhen,2\n", ["cat", "hen"], "header"),
    "a total": ("word,n\ncat,3\nsum,2\nTotal,5\n", ["cat", "sum"], "total"),
    "labels": ("Pets: a, b, c\nMore words: d, e, f\n", list("abcdef"), "--whole-lines"),
    "kinds": ("cat,noun\ndog,noun\ngo,verb\n", ["cat", "dog", "go"], "--column"),
    "languages": ("english,french\ncat,chat\n", ["cat"], "--column"),
    "pairs": ("a,b\nc,d\ne,f\n", list("abcdef"), "--column"),
    "missions": ("Apollo 11\nApollo 13\n", ["Apollo 11", "Apollo 13"], "--column"),
    "counts": ("7 Up\n5 Alive\n", ["Up", "Alive"], "--whole-lines"),
    "one comma": (
        "Oslo\nRome\nWashington, D.C.\n",
        ["Oslo", "Rome", "Washington", "D.C."],
        "--whole-lines",
    ),
    "sayings": ("a stitch in time\n", ["a", "stitch", "in", "time"], "--whole-lines"),
    "a title": ("Week Three\n\ncat\ndog\n", ["cat", "dog"], "--whole-lines"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", RIGHT)
def test_lists_that_need_no_guess(name):
    text, words = RIGHT[name]
    assert fastsearch.load_words(write("w", text)) == (words or text.splitlines())


@pytest.mark.parametrize("name", TOLD)
def test_a_guess_names_the_option_that_overrules_it(name):
    text, words, option = TOLD[name]
    with pytest.warns(UserWarning, match=option):
        assert fastsearch.load_words(write("w", text)) == words
    assert fastsearch.load_words("w", whole_lines=True) == list(filter(None, text.splitlines()))


@pytest.mark.parametrize("column", ["Swedish", 2, "2"])
@pytest.mark.parametrize("separator", [",", "\t", " | "])
def test_a_chosen_column(column, separator):
    write("w", "Pets\nword,swedish\ncat,katt\ndog,hund\n".replace(",", separator))
    with pytest.warns(UserWarning, match="above a table"):
        assert fastsearch.load_words("w", column=column) == ["katt", "hund"]


@pytest.mark.parametrize(
    "column, says", [("latin", "'word', 'n'"), (3, "2 columns"), (0, "1 or more")]
)
def test_a_column_that_is_not_there(column, says):
    with pytest.raises(fastsearch.InputError, match=says):
        fastsearch.load_words(write("w", "word,n\ncat,1\n"), column=column)


def test_a_cell_of_a_workbook_is_one_entry():
    cells = ["Washington, D.C.", "a stitch in time", "Oslo"]
    book = xlsx(One=[[cell] for cell in cells], Two=[["word", "n"], ["Rome", 1]])
    assert fastsearch.load_words(write("w.xlsx", book)) == [*cells, "Rome"]


def test_stems_that_are_no_words():
    write("de.aff", "SET UTF-8\nNEEDAFFIX h\nONLYINCOMPOUND o\n")
    write("de.dic", "5\nArbeit/S\nArbeits/oS\ngeb/h\nRad/o\nRad\nSan Marino\n")
    assert fastsearch.load_words("de.dic") == ["Arbeit", "Rad", "San Marino"]


AFFIXES = """SET UTF-8
NEEDAFFIX n
CIRCUMFIX c
FORBIDDENWORD !
OCONV 1
OCONV ĳ ij
PFX U Y 2
PFX U 0 un .
PFX U 0 l' .
PFX G Y 1
PFX G 0 ge/c .
SFX T Y 1
SFX T 0 t/c .
SFX S Y 2
SFX S y ies [^aeiou]y
  SFX S 0 s [^y]
SFX R N 1
SFX R 0 er/S .
SFX E Y 1
SFX E 0 0 .
"""
STEMS = "7\ntry/SU\nlock/RU\nmach/nGT\nchat/nES\ntĳd\nlockers/!\nfarm/R\n"


def test_the_forms_of_a_dictionary(monkeypatch):
    write("x.aff", AFFIXES)
    forms = "try untry tries untries lock unlock locker gemacht chat chats tijd farm farmer farmers"
    assert sorted(fastsearch.load_words(write("x.dic", STEMS))) == sorted(forms.split())
    monkeypatch.setattr("fastsearch.read.lists.hunspell.MAX_WORDS", 10)
    with pytest.warns(UserWarning, match="only the stems.*limit"):
        assert fastsearch.load_words("x.dic") == ["try", "lock", "chat", "tijd", "farm"]


def test_phrases_that_were_words(run, table):
    write("p.txt", rows())
    write("w", "PLUM PEAR\nFIG BAY\n")
    assert "--split-words" in run("solve", "p.txt", "-w", "w").err
    assert "--split-words" in run("solve", write("own.txt", rows() + "\nPLUM PEAR\nFIG\n")).err
    assert not run("solve", "p.txt", "-w", write("v", "PLUM JAM\nFIG\n")).err
    assert len(table("solve", "p.txt", "-w", "w", "--split-words")) == 4


@pytest.mark.parametrize("content", ["", "\n# nothing\n", "word,count\n"])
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
def test_bare_words_are_read_as_the_rules_would(lines, end):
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


def test_two_columns_of_numbers_with_colons():
    path = write("w.txt", "1: cat      2: hen\n3: owl      4: badger\n5: newt\n")
    assert list(fastsearch.load_words(path)) == ["cat", "hen", "owl", "badger", "newt"]
