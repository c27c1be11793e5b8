"""Word documents, as tables and as paragraphs."""

import io
import zipfile
from dataclasses import replace

import docx
import pypdfium2
import pytest
from docx.enum.section import WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor

import fastsearch
from drawing import Worksheet, contents, pdf, read, rounded
from fastsearch import InputError
from fastsearch.read.documents.word import parts
from support import write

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
        (
            saved(lambda document: document.add_paragraph("Dear parents")),
            "no grid that can be read",
        ),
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
    monkeypatch.setattr(parts, "MAX_XML_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        read(saved(titled(tables, A)))


def test_a_section_says_how_it_starts():
    document = docx.Document()
    for sheet in (A, B):
        if sheet is B:
            document.add_section(WD_SECTION.NEW_PAGE)
        fill(document, sheet.grid)
        document.add_section(WD_SECTION.CONTINUOUS)
        for word in sheet.words:
            document.add_paragraph(word)
    document.save(file := io.BytesIO())
    puzzles, _ = read(file.getvalue())
    assert [(p.name, contents(p)) for p in puzzles] == [("p:1", contents(A)), ("p:2", contents(B))]


def test_styles_hide_text_and_make_headings():
    def more(document):
        base = document.styles.add_style("Lehrer", WD_STYLE_TYPE.PARAGRAPH)
        base.font.hidden = True
        document.styles.add_style("Notiz", WD_STYLE_TYPE.PARAGRAPH).base_style = base
        document.add_paragraph("SECRET", "Notiz")
        document.add_paragraph().add_run("WHITE").font.color.rgb = RGBColor(255, 255, 255)
        document.styles["Heading 2"].style_id = "Titre2"
        document.add_paragraph("FIN", "Heading 2").add_run("ALE")

    assert contents(read(saved(titled(spaced, A), more))[0][0]) == contents(A)


def test_a_column_that_a_title_cuts_in_two():
    def cut(document):
        table = fill(document, [["River life"], *([*row[:3], "", *row[3:]] for row in A.grid)])
        table.cell(0, 0).merge(table.cell(0, 2))
        table.cell(0, 3).merge(table.cell(0, 9))
        for row in range(1, 10):
            table.cell(row, 2).merge(table.cell(row, 3))

    assert contents(read(saved(cut))[0][0])[0] == contents(A)[0]


def test_a_right_to_left_table_is_mirrored():
    def mirrored(document):
        table = fill(document, [row[::-1] for row in A.grid])
        table._tbl.tblPr.append(OxmlElement("w:bidiVisual"))

    assert contents(read(saved(mirrored))[0][0])[0] == contents(A)[0]


@pytest.mark.parametrize("choice", ["", "<w:r><w:t>DACE</w:t></w:r>"])
def test_one_alternative_is_read(choice):
    def more(document):
        xml = (
            f'<m:AlternateContent xmlns:m="m" {nsdecls("w")}><m:Choice>{choice}</m:Choice>'
            "<m:Fallback><w:r><w:t>DACE</w:t></w:r></m:Fallback></m:AlternateContent>"
        )
        document.add_paragraph()._p.append(parse_xml(xml))

    assert list(read(saved(titled(spaced, A), more))[0][0].words) == [*A.words, "DACE"]


def test_the_main_part_may_have_any_name():
    def rename(document):
        document.part.partname = type(document.part.partname)("/text/main.xml")

    path = write("p.docx", saved(titled(tables, A), rename))
    assert contents(fastsearch.load_puzzle(path)) == contents(A)


def open_document():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        archive.writestr("content.xml", "<a/>")
    return file.getvalue()


OLD = b"\xd0\xcf\x11\xe0" + bytes(600)
OTHERS = {
    "p.doc": OLD,
    "p": OLD + "WordDocument\0".encode("utf-16-le"),
    "p.odt": open_document(),
    "p.rtf": rb"{\rtf1 C A T\par}",
}


@pytest.mark.parametrize("name", OTHERS)
def test_other_word_processors_get_the_right_advice(name):
    with pytest.raises(InputError, match=r"save it as \.docx"):
        fastsearch.load_puzzle(write(name, OTHERS[name]))


def test_a_grid_that_is_a_picture_and_white_text_under_a_logo():
    page = io.BytesIO()
    pypdfium2.PdfDocument(pdf(replace(B, words=[], title="")))[0].render(2).to_pil().save(
        page, "PNG"
    )

    def write_both(document):
        document.sections[0].header.paragraphs[0].add_run().add_picture(page, width=300_000)
        spaced(document, A)
        document.add_paragraph().add_run("WALRUS").font.color.rgb = RGBColor(255, 255, 255)
        document.add_picture(page, width=5_000_000)
        document.add_paragraph(", ".join(B.words))

    found = [(contents(puzzle)[0], list(puzzle.words)) for puzzle in read(saved(write_both))[0]]
    assert found == [(contents(sheet)[0], sheet.words) for sheet in (A, B)]
