"""400 puzzles as PDF, each letter drawn on its own: in a book with their answers, and singly."""

import numpy as np
from reportlab.pdfgen.canvas import Canvas

from answers import unordered
from workloads import FASTSEARCH, random_grids, run, with_own_words, write_folder


def draw_grid(canvas, rows, left, top, cell):
    canvas.setFont("Helvetica", 0.6 * cell)
    for row, col in np.ndindex(len(rows), len(rows[0])):
        canvas.drawCentredString(left + col * cell, top - row * cell, rows[row][col])


def write_book(path, texts):
    canvas, grids = Canvas(str(path), (612, 792)), []
    for number, text in enumerate(texts, 1):
        grid, bank = text.split("\n\n")
        grids.append([row.split() for row in grid.splitlines()])
        canvas.setFont("Helvetica-Bold", 24)
        canvas.drawCentredString(306, 730, f"Puzzle {number}")
        draw_grid(canvas, grids[-1], 96, 680, 30)
        canvas.setFont("Helvetica", 10)
        for n, word in enumerate(bank.split()):
            canvas.drawString(60 + n % 4 * 130, 200 - n // 4 * 20, word)
        canvas.drawCentredString(306, 30, str(number))
        canvas.showPage()
    for n, rows in enumerate(grids if len(grids) > 1 else ()):
        draw_grid(canvas, rows, 60 + n % 2 * 270, 700 - n % 4 // 2 * 330, 15)
        if n % 4 == 3:
            canvas.showPage()
    canvas.save()


def by_number(path):
    """Rewrite a table so that its puzzles, be they pages or files, are numbered from 1."""
    header, *rows = path.read_text().splitlines(keepends=True)
    numbers = {}
    parts = (row.split("\t", 1) for row in rows)
    lines = [f"{numbers.setdefault(name, len(numbers) + 1)}\t{rest}" for name, rest in parts]
    path.write_text(header + "".join(lines))
    return path


def test_a_book(timed, benchmark, home, words, sized):
    texts = list(with_own_words(random_grids(words, sized(400)), words))
    book, output, expected = home / "book.pdf", home / "out.tsv", home / "expected.tsv"
    write_book(book, texts)
    timed("a book as PDF", output, *FASTSEARCH, "solve", book, "-o", output, rounds=3)
    if not benchmark.disabled:
        pages = len(texts) * 5 // 4
        benchmark.extra_info["pages_a_second"] = round(pages / benchmark.stats["median"])
    run(*FASTSEARCH, "solve", write_folder(home / "pages", texts), "-o", expected)
    assert unordered(by_number(output)) == unordered(by_number(expected))


def test_a_folder_of_pages(timed, home, words, sized):
    texts = list(with_own_words(random_grids(words, sized(400)), words))
    folder, output, expected = home / "pdfs", home / "out.tsv", home / "expected.tsv"
    folder.mkdir()
    for number, text in enumerate(texts):
        write_book(folder / f"{number}.pdf", [text])
    timed("400 PDFs", output, *FASTSEARCH, "solve", folder, "-o", output, rounds=3)
    run(*FASTSEARCH, "solve", write_folder(home / "singles", texts), "-o", expected)
    assert unordered(by_number(output)) == unordered(by_number(expected))
