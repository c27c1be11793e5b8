"""Word documents, as tables and as paragraphs."""

import io
import zipfile
from dataclasses import replace

import docx
import pytest

from drawing import Worksheet, contents, read, rounded
from fastsearch import InputError
from fastsearch.read import documents

A, B = Worksheet.seeded(0, 9, 9), Worksheet.seeded(1, 9, 9)


def saved(*steps):
    document, file = docx.Document(), io.BytesIO()
    for step in steps:
        step(document)
    document.save(file)
    return file.getvalue()


def fill(parent, rows):
    table = parent.add_table(len(rows), max(map(len, rows)))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=False):
            cell.text = text
    return table


def in_threes(words):
    return [words[n : n + 3] for n in range(0, len(words), 3)]


def tables(document, sheet):
    fill(document, sheet.grid)
    document.add_paragraph("Word Bank")
    fill(document, in_threes(sheet.words))


def spaced(document, sheet):
    for row in sheet.grid:
        document.add_paragraph(" ".join(row))
    for word in sheet.words:
        document.add_paragraph(word, "List Bullet")


def packed(document, sheet):
    document.add_paragraph("\n".join(sheet.grid))
    document.add_paragraph()
    document.add_paragraph(", ".join(sheet.words))


def tabbed(document, sheet):
    for row in [*sheet.grid, *in_threes(sheet.words)]:
        document.add_paragraph("\t".join(row))


def nested(document, sheet):
    left, right = document.add_table(1, 2).rows[0].cells
    fill(left, sheet.grid)
    right.text = "\n".join(sheet.words)


def merged(document, sheet):
    table = fill(document, [[*row, ""] for row in sheet.grid])
    table.cell(0, 9).merge(table.cell(8, 9)).text = "\n".join(sheet.words)


def titled(layout, sheet):
    return lambda document: (document.add_heading(sheet.title, 1), layout(document, sheet))


@pytest.mark.parametrize("layout", [tables, spaced, packed, tabbed, nested, merged])
def test_layouts(layout):
    [puzzle], _ = read(saved(titled(layout, A)))
    assert (contents(puzzle), puzzle.title, puzzle.name) == (contents(A), A.title, "p:1")


@pytest.mark.parametrize("layout", [tables, spaced])
def test_a_round_grid(layout):
    sheet = replace(A, grid=rounded(A.grid))
    assert contents(read(saved(titled(layout, sheet)))[0][0]) == contents(sheet)


def test_pages_and_keys():
    def new_page(document):
        document.add_page_break()

    first, second = titled(tables, A), titled(tables, B)
    puzzles, notes = read(saved(first, new_page, second, new_page, first))
    assert [(p.name, contents(p)) for p in puzzles] == [("p:1", contents(A)), ("p:2", contents(B))]
    assert "page 3 (answers)" in notes
    puzzles, _ = read(saved(first, second))
    assert [(p.name, contents(p)) for p in puzzles] == [
        ("p:1.1", contents(A)),
        ("p:1.2", contents(B)),
    ]


def test_runs_are_joined_and_hidden_text_is_left_out():
    def more(document):
        paragraph = document.add_paragraph("STICKLE")
        paragraph.add_run("SECRET").font.hidden = True
        paragraph.add_run("back").font.all_caps = True

    [puzzle], _ = read(saved(titled(spaced, A), more))
    assert list(puzzle.words) == [*A.words, "STICKLEBACK"]


def zipped(body, name="word/document.xml"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, body)
    return file.getvalue()


@pytest.mark.parametrize(
    "data, cause",
    [
        (saved(lambda document: document.add_paragraph("Dear parents")), "pictures are not read"),
        (saved(titled(tables, A))[:2000], "not a readable"),
        (zipped("<a/>", "other.xml"), "not a readable"),
        (zipped("<a><b>"), "not a readable"),
        (zipped('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "not a readable"),
        (zipped("<a>" * 5000 + "</a>" * 5000), "nested too deeply"),
    ],
    ids=["no grid", "cut short", "no body", "bad XML", "entities", "too deep"],
)
def test_refusals(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_the_limit_on_unpacked_size(monkeypatch):
    monkeypatch.setattr(documents.docx, "MAX_XML_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        read(saved(titled(tables, A)))
