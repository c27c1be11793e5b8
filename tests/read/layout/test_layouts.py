"""The layout reader, on tables of cases."""

import re
import warnings
from pathlib import Path

import pytest

import fastsearch
from fastsearch.inputs import ReadOptions
from fastsearch.model.log import Log
from fastsearch.read.layout import read_cells
from layout_cases import ERRORS, GRIDS, GUESSES, LINE, PUZZLES, SHAPES
from layouts import Read, alone, summary, together
from support import BANK, GRID, PUZZLE, ROOT, WORDS, lines_of, rows, write

OTHER = Read(["CRABQ", "QZJOQ", "EELXZ"], ["CRAB", "EEL"])


def load(text, **options):
    with warnings.catch_warnings(action="error"):
        return fastsearch.load_puzzle(write("p.txt", text), **options)


@pytest.mark.parametrize("name", GRIDS)
def test_grids(name):
    puzzle = load(GRIDS[name])
    assert (lines_of(puzzle), puzzle.words) == (GRID, [])


@pytest.mark.parametrize("name", PUZZLES)
def test_puzzles_with_words(name):
    puzzle = load(PUZZLES[name])
    assert (lines_of(puzzle), puzzle.words) == (GRID, WORDS)


@pytest.mark.parametrize("name", SHAPES)
def test_shapes(name):
    text, expected = SHAPES[name]
    assert lines_of(load(text)) == expected


@pytest.mark.parametrize("name", GUESSES)
def test_guesses_are_told(name):
    text, expected, says = GUESSES[name]
    with pytest.warns(UserWarning, match=f"p.txt.*{says}"):
        assert lines_of(fastsearch.load_puzzle(write("p.txt", text))) == expected


@pytest.mark.parametrize("name", ERRORS)
def test_errors(name):
    text, line, says = ERRORS[name]
    with pytest.raises(fastsearch.InputError, match=f"^p.txt:{line}: .*{says}"):
        load(text)


def test_overruling():
    assert lines_of(load("FRUITS\n\n" + rows(), layout="grid")) == ["FRUITS", *GRID]
    assert lines_of(load("2 2\n1 3\n4 5\n", layout="grid")) == ["22", "13", "45"]
    assert lines_of(load(LINE + "\n" + BANK, shape="4x6")) == GRID
    with pytest.raises(fastsearch.InputError, match="not 5x5"):
        load(LINE, shape=(5, 5))


@pytest.mark.parametrize("count", ["2\n\n", ""])
def test_several_contest_cases(count):
    write("c.in", count + "4 6\n" + rows() + "4\n" + BANK + "\n1 3\nCAT\n1\nice cream\n")
    puzzles = [(p.name, lines_of(p), p.words) for p in fastsearch.load_puzzles("c.in")]
    assert puzzles == [("c.in:1", GRID, WORDS), ("c.in:2", ["CAT"], ["ice cream"])]


def test_irregular_files_among_clean_ones(table):
    texts = [text for odd in PUZZLES.values() for text in (PUZZLES["blank line"], odd)]
    texts[9:9] = [PUZZLES["blank line"]] * 40
    for number, text in enumerate(texts):
        write(f"in/{number}.txt", text)
    found = table("solve", "in", "--engine", "numba")
    assert [Path(row[0]).stem for row in found[::4]] == list(map(str, range(len(texts))))
    assert [row[1:] for row in found] == [row[1:] for row in found[:4]] * len(texts)


def test_one_note_names_the_first_file(run):
    for number in range(3):
        write(f"in/{number}.txt", "abcd\n")
    notes = run("solve", "in", "--word", "ab", "-q").err.splitlines()
    assert len(notes) == 1 and "0.txt" in notes[0]


def test_shape_overrules_a_header():
    assert lines_of(load("2 3\nCATDOG\n", shape="3x2")) == ["CA", "TD", "OG"]


@pytest.mark.parametrize(
    "above, title",
    [
        ("", None),
        ("4 6\n", None),
        ("Name: ______\nIn the orchard\nBy Ann\n\n", "In the orchard"),
        ("Find the words:\n", None),
        ("Year 3\nTitle: Fruit\n\n", "Fruit"),
        ("# Fruit\n", "Fruit"),
        ("Fruit,,,,,\n", "Fruit"),
        ("PLUM\n\n", "PLUM"),
    ],
)
def test_titles(above, title):
    text = above + rows(" ") + "\n" + BANK
    assert alone(text) == ([Read(GRID, WORDS, title)], [])


@pytest.mark.parametrize("by, between", [("", "=======\n"), (" ", "\n"), (",", "\n\nPage 1\n\n")])
def test_several_puzzles(by, between):
    text = rows(by) + "\n" + BANK + between + rows(by, grid=OTHER.grid) + "\nCRAB\nEEL\n"
    assert alone(text) == ([Read(GRID, WORDS), OTHER], [])
    names = [puzzle.name for puzzle in fastsearch.load_puzzles(write("p.txt", text))]
    assert names == ["p.txt:1", "p.txt:2"]


@pytest.mark.parametrize("word", ["WORDS", "WRAP", "GRID", "SOLUTION", "PAGE", "1984"])
def test_a_word_of_the_bank_may_look_like_a_label(word):
    for words in ["PLUM", word, "FIG"], ["PLUM", "FIG", word]:
        assert load(rows(" ") + "\n" + "\n".join(words)).words == words


@pytest.mark.parametrize("word", ["WORDS", "WRAP", "GRID", "END"])
def test_so_may_a_word_above_the_grid(word):
    words = ["PLUM", "PEAR", word, "FIG"]
    assert load("\n".join(words) + "\n\n" + rows(" ")).words == words


@pytest.mark.parametrize(
    "words", [["end"], ["wrap"], ["key", "end", "fig"], ["end it now!", "fig"], ["fig key", "wrap"]]
)
def test_so_may_the_first_word_if_it_is_in_the_grid(words):
    grid = ["ENDITNOW", "WRAPXFIG", "KEYQQQQQ"]
    assert load(rows(" ", grid=grid) + "\n" + "\n".join(words)).words == words


@pytest.mark.parametrize(
    "bank, words",
    [
        ("kiwi\nmango\nlemon\n", "kiwi mango lemon"),
        ("Fruit\nWord Bank:\nKiwi\nMango\n", "Kiwi Mango"),
        ("plum, kiwi, mango, pear, lemon\n", "plum kiwi mango pear lemon"),
        ("The plum and the pear in the orchard\n", ""),
    ],
)
def test_a_bank_above_may_be_mostly_missing(bank, words):
    text = bank + "\n" + rows(" ")
    assert load(text).words == words.split()


@pytest.mark.parametrize(
    "bank",
    [
        "Can you spot these, big and small:\nplum\npear\nfig",
        "Find words going S, NE, W, N, E, and, NW:\nplum\npear\nfig",
        "Look up, down, across, and diagonally.\n\nplum, pear, fig",
        "Fruits to find\nplum\npear\nfig\n\nWell done!\nexample.org\n12/03/2026",
        "plum (purple)\npear (green)\nfig (sweet)",
        "plum = ciruela\npear = pera\nfig = higo",
        "1. **plum**\n2. `pear`\n3. fig [ ]",
        "| Word | Found |\n|---|---|\n| plum | |\n| pear | |\n| fig | |",
        "plum, pear and fig.",
        '["plum", "pear", "fig"]',
        "plum\npear\nfig\n0",
        '"plum\npear",fig',
        "plum    1\npear    2\nfig     1",
    ],
)
def test_what_surrounds_the_words_is_passed_over(bank):
    text = "```text\n" * ("`" in bank) + rows() + "\n" + bank
    puzzle = Read(GRID, ["plum", "pear", "fig"])
    assert alone(text) == ([puzzle], [])


SHOWN = rows(" ", grid=[row[:2] + "...." for row in GRID])
NOTED = "".join(" ".join(row) + "    checked\n" for row in GRID)


@pytest.mark.parametrize(
    "text, says",
    [
        (SHOWN + "\nPuzzle:\n" + rows(" ") + "\n" + BANK, "answers"),
        (rows(" ") + "\n" + BANK + "\nRemarks:\n\nhand this sheet back\n", "remark"),
        (rows(" ") + "\n" + BANK + "That was the last.\n", "remark"),
        (NOTED + "\n" + BANK, "remark"),
        (rows(" ") + "\n" + BANK + "\nSolved:\nPLUM  \nQE  GA\nJWA IY\n   RF\n", "answers"),
        (rows(" ") + "\nTREES\n" + "".join(f"- {word}\n" for word in WORDS), "heading"),
        ("Bay Leaf\n" + BANK + "\n" + rows(" "), "heading"),
    ],
)
def test_what_might_be_part_of_the_puzzle_gets_a_note(text, says):
    [puzzle], [note] = alone(text)
    assert puzzle[:2] == (GRID, WORDS) and says in note


def test_large_packed_grids_may_share_rows():
    grid = [letter * 4 + "QRSTUVWX" for letter in "ABCDEFGH"]
    grids = [grid, grid[::-1]]
    puzzles, _ = alone("".join(rows(grid=each) + "\nRST\nUVWX\n\n" for each in grids))
    assert [puzzle.grid for puzzle in puzzles] == grids


@pytest.mark.parametrize("last", ["THE END", "HAVE FUN", "OAK SCHOOL"])
def test_a_footer_in_capitals_is_no_word_in_silence(last):
    [puzzle], notes = alone(rows(" ") + "\n" + BANK + "\n" + last + "\n")
    assert puzzle.words == WORDS or last in notes[0]


def test_a_first_entry_like_a_sentence_is_not_dropped_in_silence():
    [puzzle], notes = alone(rows(" ") + "\nWe all went home.\nPlum\nPear\nFig\n")
    assert puzzle.words[0] == "We all went home." or "went home" in notes[0]


def test_a_column_of_notes_does_not_join_the_bank():
    table = [*map(list, GRID), [], *([word, "ripe in May"] for word in WORDS)]
    [puzzle] = read_cells(table, "p", ReadOptions(), log := Log())
    assert puzzle.words == WORDS and list(log.notes) == ["column"]


def test_an_empty_inner_column_with_words_beside_the_grid():
    table = [[*row[:2], "", *row[2:], "", word] for row, word in zip(GRID, WORDS, strict=True)]
    [puzzle] = read_cells(table, "p", ReadOptions(), Log())
    assert summary(puzzle) == Read([f"{row[:2]}.{row[2:]}" for row in GRID], WORDS)


def test_a_long_book_in_one_file():
    text = (rows(" ") + "\n" + BANK + "\n\n") * 5000
    assert together([text]) == [[Read(GRID, WORDS)] * 5000]


@pytest.mark.parametrize(
    "bank, words",
    [
        ("plum ____\nteacher ____\npear ____\nfig ____", "plum,teacher,pear,fig"),
        ("plum = purple\ndate = brown\npear = green\nfig = sweet", "plum,date,pear,fig"),
        ("plum (page 3)\npear (page 12)\nfig (page 14)", "plum,pear,fig"),
        ("plum - purple\npear - see www.example.org\nfig - sweet", "plum,pear,fig"),
        ("plum, pear, fig     Page 1", "plum,pear,fig"),
        ("plum, C # major, pear, fig", "plum,C # major,pear,fig"),
        ("1. plum\n2. T. rex\n3. 7-Up\n4. 3.14\n5. fig", "plum,T. rex,7-Up,3.14,fig"),
        ("- plum\n- e. coli\n- fig", "plum,e. coli,fig"),
        ("A. plum\nB. pear\nC. fig", "plum,pear,fig"),
        ("o\tplum\no\tpear\no\tfig", "plum,pear,fig"),
        ("1,plum,,\n2,pear,,\n3,fig,,", "plum,pear,fig"),
        ("1 plum    3 fig\n2 pear    4 bay", "plum,fig,pear,bay"),
        ("FALSE,plum\nTRUE,pear\nFALSE,fig", "plum,pear,fig"),
        ("words = ['plum', 'pear', 'fig']", "plum,pear,fig"),
        ("Words: plum, pear and fig\nDirections: N, S, E, W", "plum,pear,fig"),
        ("Words: plum, fig, salt and pepper", "plum,fig,salt and pepper"),
        ("Find plum, pear and fig.", "plum,pear,fig"),
        ("Soft - plum, fig\nOther - pear, bay", "plum,fig,pear,bay"),
    ],
)
def test_entries_come_out_whole(bank, words):
    assert load(rows(" ") + "\n" + bank).words == words.split(",")


def test_a_title_directly_above_a_label():
    assert alone("Fruit\nWords: PLUM, FIG\n" + rows(" ")) == (
        [Read(GRID, ["PLUM", "FIG"], "Fruit")],
        [],
    )


def test_the_limit_on_a_word_counts_letters_and_not_code_points():
    [puzzle], _ = alone(rows(" ") + "\nWords: PLUM, " + "กำ" * 501)
    assert puzzle.words == ["PLUM", "กำ" * 501]


def test_columns_keep_their_phrases():
    bank = "PLUM TREE    PEAR\nFIG          BAY LEAF\n"
    assert load(rows(" ") + "\n" + bank).words == ["PLUM TREE", "PEAR", "FIG", "BAY LEAF"]


def test_cells_with_places():
    beside = ["Word bank", "☐ PLUM TREE", "☐ PEAR", ""]
    table = [["Fruit", "", "Page 3"], []]
    table += [["", *row, "", word] for row, word in zip(GRID, beside, strict=True)]
    [puzzle] = read_cells(table, "p", ReadOptions(), Log())
    assert summary(puzzle) == Read(GRID, ["PLUM TREE", "PEAR"], "Fruit")


def test_letters_in_one_cell_are_no_row_of_the_grid():
    table = [[*row, "", "x y z"] for row in GRID] + [[""] * 7 + ["x y z"]]
    with pytest.raises(fastsearch.InputError, match="no row"):
        read_cells(table, "p", ReadOptions(), Log())


KEYED = "WORD SEARCH\n{}\nWord List:\n{}\n\nAnswer Key (*Secret Words): \n{}\n"


@pytest.mark.parametrize(
    "grid, key",
    [
        (" , , , \n ,C,A,T\n , , , \n", '"CAT E @ (2, 2)"'),
        ("X,X,X,X\nX,C,A,T\nX,X,X,X\n", '"TAC E @ (2, 2)"'),
        (" ─────── \n         \n   C A T \n         \n ─────── \n", "CAT E @ (2, 2)"),
    ],
)
def test_a_generators_key_is_right(grid, key):
    puzzle = load(KEYED.format(grid, "CAT", key))
    assert puzzle.grid.shape == (3, 4) and not fastsearch.check(puzzle)


def test_a_placeholder_is_no_word():
    assert load(KEYED.format(rows(","), "<ALL SECRET WORDS>", "")).words == []


def test_answers_after_all_the_puzzles_are_no_puzzles():
    grids = [GRID, GRID[::-1]]
    shown = [[row[:2] + "...." for row in grid] for grid in grids]
    text = "\n\n".join(rows(" ", grid=grid) for grid in grids + shown)
    puzzles, [note] = alone(text)
    assert [puzzle.grid for puzzle in puzzles] == grids and "answers" in note


def test_a_note_is_given_by_every_run(run):
    write("p.txt", rows(" ") + "\n" + BANK + "\nAnn Lee\n")
    assert all("Ann Lee" in run("solve", "p.txt").err for _ in range(2))


MANUAL = (ROOT / "docs" / "formats.md").read_text("utf-8")


@pytest.mark.parametrize("text", re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL))
def test_the_manuals_examples(text):
    puzzles, notes = alone(text)
    assert puzzles and not notes
    for puzzle in fastsearch.load_puzzles(write("p.txt", text)):
        assert fastsearch.solve(puzzle, ["cat", "dog"]).found == ["cat", "dog"]
        assert [word.lower() for word in puzzle.words] == ["cat", "dog"] * bool(puzzle.words)


@pytest.mark.parametrize("text, reading", re.findall(r"\| `([^`]+)` \| (\dx\d.*|error) \|", MANUAL))
def test_the_manuals_rules_of_doubt(text, reading):
    puzzles, notes = alone(text.replace("/", "\n"))
    if reading == "error":
        assert isinstance(puzzles, fastsearch.InputError)
    else:
        [(grid, _, _)] = puzzles
        assert f"{len(grid)}x{len(grid[0])}" + ", note" * bool(notes) == reading


def test_a_packed_puzzle_printed_twice_is_not_misread_in_silence():
    with pytest.warns(UserWarning, match="read as words"):
        list(fastsearch.load_puzzles(write("p.txt", PUZZLE + "\n" + PUZZLE)))


SQUARE, WIDE = ["newt", "zvxp", "mrkb", "qdgh"], ["yakwjo", "xqzkvb", "owlpfc"]
STARRED = ["****ELM*****", "************", "PINE*BIRCH**"]


@pytest.mark.parametrize(
    "lines, expected",
    [
        (["2", "4 4", *SQUARE, "3 6", *WIDE], [(SQUARE, []), (WIDE, [])]),
        (
            ["2", "3", "6", *WIDE, "fox", "4", "4", *SQUARE, "new"],
            [(WIDE, ["fox"]), (SQUARE, ["new"])],
        ),
        (["# grid", "#", *WIDE, "#", "yak owl"], [(WIDE, ["yak", "owl"])]),
        (["sep=;", *map(";".join, WIDE)], [(WIDE, [])]),
        (["   C1 C2 C3", "R1  y  a  k", "R2  o  w  l"], [(["yak", "owl"], [])]),
        (list(map(",".join, STARRED)), [(STARRED, [])]),
        (
            [" ".join("YAKOWLHENQQQQQQQ"), "", "yak", "owl"],
            [(["YAKOWLHENQQQQQQQ"], ["yak", "owl"])],
        ),
    ],
)
def test_counts_comments_and_labels(lines, expected):
    assert [read[:2] for read in alone("\n".join(lines))[0]] == expected


def test_a_draft_must_be_mended():
    error, _ = alone("Draft of p.png\n\nC A T\nD ? G\n")
    assert error.line == 4 and "still holds a ?" in error.cause
    assert alone("Draft of p.png\n\nC A T\nD O G\n")[0][0].grid == ["CAT", "DOG"]
