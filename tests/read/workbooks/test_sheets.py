"""Workbooks."""

import io
import sys

import openpyxl
import pytest
import xlwt
from files import LETTERS, names, read, saved, workbook, xlsx, zipped

import fastsearch
from fastsearch.model.log import Log
from support import GRID, WORDS, write


def test_sheets_are_puzzles_and_fail_alone(run):
    write(
        "b.xlsx",
        xlsx(
            One=[["C", "A", "T"], [], [1, 2.0]],
            Bad=[["C A T X"], ["D O G X"], ["H E N"], ["O W L X"]],
            Notes=[["Nothing to see here."], ["Nor on this line."]],
            Two=[["TAC"], ["XXX"]],
        ),
    )
    done = run("solve", "b.xlsx", "--word", "cat", "--word", "12", "-f", "csv", status=2)
    assert done.out.split()[1:] == [
        "b.xlsx:One,cat,0,0,E,0,2",
        "b.xlsx:One,12,2,0,E,2,1",
        "b.xlsx:Two,cat,0,2,W,0,0",
    ]
    assert "b.xlsx:3: sheet 'Bad'" in done.err and "Notes: this sheet was passed over" in done.err


SHEET = [*LETTERS, [], *([word] for word in WORDS)]


def ods(*tables):
    """Each table is the XML of its rows."""
    prefixes = "office", "table", "text", "manifest"
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in prefixes
    )
    body = "".join(
        f'<table:table table:name="{n}">{xml}</table:table>' for n, xml in enumerate(tables)
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f"{body}</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_row(cells, rows=1, cols=1):
    repeated = f'table:number-columns-repeated="{cols}"'
    inner = "".join(
        f'<table:table-cell {repeated} office:value-type="string">'
        f"<text:p>{cell}</text:p></table:table-cell>"
        if cell
        else f"<table:table-cell {repeated}/>"
        for cell in cells or [""]
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{inner}</table:table-row>'


def test_opendocument():
    rest = ods_row([], rows=1_000_000, cols=16_000)
    assert read(write("p.ods", ods("".join(map(ods_row, SHEET)) + rest))) == [
        ("p.ods", GRID, WORDS, None)
    ]
    [(_, message)] = read(write("p.ods", ods(ods_row("A", rows=9_000, cols=9_000))))
    assert "over the limit" in message
    unsaved = ods_row("AB").replace(
        "</table:table-row>", '<table:table-cell table:formula="of:=1"/></table:table-row>'
    )
    [(_, message)] = read(write("p.ods", ods(ods_row("ABC") + unsaved)))
    assert "C2 has no saved value" in message


def test_hidden_sheets_and_far_formatting():
    book = workbook(Fruit=SHEET, Scratch=LETTERS)
    book["Scratch"].sheet_state = "hidden"
    book["Fruit"]["XFD1048576"].number_format = "0.0"
    assert read(write("p.xlsx", saved(book))) == [("p.xlsx", GRID, WORDS, None)]


def test_a_far_cell_costs_its_sheet():
    book = workbook(One=SHEET, Two=SHEET)
    book["One"]["CA1000000"] = "stray"
    found = read(write("p.xlsx", saved(book)))
    assert names(found) == ["!p.xlsx:One", "p.xlsx:Two"] and "CA1000000" in found[0][1]


def test_a_grid_far_from_the_corner():
    book = workbook(One=[])
    for row, cells in enumerate(LETTERS, 50_000):
        for col, letter in enumerate(cells, 5_000):
            book["One"].cell(row, col, letter)
    assert read(write("p.xlsx", saved(book)))[0][1] == GRID


def test_escapes():
    write("w.xlsx", xlsx(One=[["PLUM_x000D_\nPEAR"], ["FIG_x000D_"], ["BAY"]]))
    assert fastsearch.load_words("w.xlsx") == WORDS
    found = read(write("p.xlsx", xlsx(One=[["A", "_x0001_"], ["B", "C"]], Two=SHEET)))
    assert names(found) == ["!p.xlsx:One", "p.xlsx:Two"] and "control" in found[0][1]


@pytest.mark.parametrize("value", ["=A1", "#N/A"])
def test_a_formula_with_no_value_is_no_hole(value):
    book = workbook(One=SHEET)
    book["One"]["J9"] = value
    assert read(write("p.xlsx", saved(book)), log=(log := Log()))[0][1] == GRID
    assert "J9" in log.notes["formula"].text
    book["One"]["F2"] = value
    [(_, message)] = read(write("p.xlsx", saved(book)))
    assert "F2 has no saved value" in message
    [(_, message)] = read(write("p.xlsx", xlsx(One=[[value] * 3] * 3)))
    assert "A1 has no saved value" in message


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    [(_, message)] = read(write("p.xlsx", xlsx(One=SHEET)))
    assert "fastsearch[excel]" in message


@pytest.mark.parametrize("is_first", [False, True])
def test_words_on_a_sheet_of_their_own(is_first):
    sheets = {"Grid": LETTERS, "List": [["Words"], *([word] for word in WORDS)]}
    book = xlsx(**dict(reversed(sheets.items()) if is_first else sheets.items()))
    [puzzle] = fastsearch.load_puzzles(write("b.xlsx", book))
    assert (puzzle.name, puzzle.words) == ("b.xlsx:Grid", WORDS)


def test_a_cell_is_one_entry_and_a_tick_box_is_none():
    words = ["PLUM", "PEAR, RIPE", "FIG", "BAY"]
    book = xlsx(A=[*LETTERS, [], *([n % 2 == 0, word] for n, word in enumerate(words))])
    assert fastsearch.load_puzzle(write("b.xlsx", book)).words == words


def test_two_grids_side_by_side_are_not_merged_in_silence():
    book = xlsx(A=[[*row, None, *row] for row in LETTERS])
    with pytest.warns(UserWarning, match="side by side"):
        assert fastsearch.load_puzzle(write("b.xlsx", book)).grid.shape == (4, 13)


def test_each_list_goes_to_the_grid_that_holds_it():
    other, second = ["CRABQ", "QZJOQ", "EELXZ"], ["CRAB", "EEL"]
    lists = {
        name: [["Word"], *([word] for word in words)]
        for name, words in (("C", WORDS), ("D", second))
    }
    book = xlsx(A=LETTERS, B=list(map(list, other)), **lists)
    assert [puzzle.words for puzzle in fastsearch.load_puzzles(write("b.xlsx", book))] == [
        WORDS,
        second,
    ]


def test_a_list_that_the_grid_does_not_bear_out_gets_a_note():
    book = xlsx(A=LETTERS, B=[["Grade three"], ["Autumn term"]])
    with pytest.warns(UserWarning, match="b.xlsx:B: .*holds few"):
        assert fastsearch.load_puzzle(write("b.xlsx", book)).words == ["Grade three", "Autumn term"]


def in_xlsx(cells, hidden_row=None, hidden_col=None, merged=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for (row, col), value in cells.items():
        book.active.cell(row + 1, col + 1, value)
    for top, left, bottom, right in merged:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    if hidden_row:
        book.active.row_dimensions[hidden_row + 1].hidden = True
        book.active.column_dimensions["ABCDEFG"[hidden_col]].hidden = True
    book.save(file)
    return write("b.xlsx", file.getvalue())


def in_xls(cells, hidden_row=None, hidden_col=None, merged=()):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("S")
    for (row, col), value in cells.items():
        sheet.write(row, col, xlwt.Formula(value[1:]) if str(value)[0] == "=" else value)
    for top, left, bottom, right in merged:
        sheet.merge(top, bottom, left, right)
    if hidden_row:
        sheet.row(hidden_row).hidden = sheet.col(hidden_col).hidden = True
    book.save(file)
    return write("b.xls", file.getvalue())


def placed(rows, step=1):
    return {
        (step * r, step * c): x for r, row in enumerate(rows) for c, x in enumerate(row) if x != ""
    }


@pytest.mark.parametrize("save", [in_xlsx, in_xls])
def test_a_sheet_is_read_as_it_is_shown(save):
    padded = [[*row[:2], "Q", *row[2:]] for row in [*LETTERS[:2], "QQQQQQ", *LETTERS[2:]]]
    assert read(save(placed(padded), 2, 2))[0][1] == GRID
    wide = placed(LETTERS, 2)
    merged = [(row, col, row + 1, col + 1) for row, col in wide]
    assert read(save(wide | placed([[]] * 9 + [WORDS]), merged=merged))[0][1:3] == (GRID, WORDS)
    assert read(save(placed([*LETTERS, [], ["FIG"], [True], [False]])))[0][2] == [
        "FIG",
        "TRUE",
        "FALSE",
    ]
    assert read(save(placed([*LETTERS, [], ["FIG", True], ["BAY", False]])))[0][2] == ["FIG", "BAY"]
    assert "B2 has no saved value" in read(save(placed(LETTERS) | {(1, 1): "=A1"}))[0][1]
