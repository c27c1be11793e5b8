"""PDF files, drawn here in many layouts, read back exactly or are refused."""

import io
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from string import ascii_uppercase

import pypdfium2
import pytest
from matplotlib.textpath import TextPath
from PIL import Image
from reportlab.lib.colors import Color
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

import fastsearch
from drawing import (
    HEIGHT,
    WIDTH,
    Worksheet,
    contents,
    lines,
    masked,
    merged,
    pdf,
    raw_page,
    read,
    rounded,
    side_by_side,
)
from fastsearch import InputError
from fastsearch.read import documents
from fastsearch.read.documents.pdf import pdfium
from support import write

A, B, C, D = map(Worksheet.seeded, range(4))
PROSE = [
    "Otters hold hands when they sleep, so that they do not drift apart, and they keep",
    "a stone under one arm. A heron stands still for hours, waiting for fish, frogs, or voles.",
]
COVER = lines("A book of puzzles", size=30)


def assert_reads(data, *sheets):
    assert list(map(contents, read(data)[0])) == list(map(contents, sheets))


def refusal(data):
    [error] = read(data)[0]
    assert isinstance(error, InputError)
    return str(error)


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 70, 400, 280, 280)


def drawn(sheet, *steps):
    """The sheet after some calls of the canvas, which do not outlast it."""

    def draw(canvas):
        canvas.saveState()
        for name, *arguments in steps:
            getattr(canvas, name)(*arguments)
        sheet(canvas)
        canvas.restoreState()

    return draw


def only_grid(sheet, left=70, top=680):
    return lambda canvas: sheet.draw_grid(canvas, left, top)


@pytest.mark.parametrize("seed", range(60))
def test_any_layout(seed):
    sheet = Worksheet.in_any_layout(seed)
    [puzzle], notes = read(pdf(sheet))
    assert contents(puzzle) == contents(sheet)
    assert (puzzle.name, puzzle.title) == ("p:1", "River life")
    assert "passed over" not in notes


@pytest.mark.parametrize("bank", ["below", "above", "left", "right"])
@pytest.mark.parametrize("count, across", [(2, 1), (2, 2), (4, 2)])
def test_several_on_a_page(bank, count, across):
    columns = 1 if bank in ("left", "right") else 3
    sheets = [Worksheet.seeded(n, bank=bank, columns=columns) for n in range(count)]
    puzzles, _ = read(pdf(side_by_side(*sheets, across=across)))
    assert list(map(contents, puzzles)) == list(map(contents, sheets))
    assert [puzzle.name for puzzle in puzzles] == [f"p:1.{n + 1}" for n in range(count)]


@pytest.mark.parametrize("letters", ["centred", "left"])
def test_cells_so_narrow_that_letters_touch(letters):
    sheet = replace(A, grid=["WWIMMWQOWIMW", *A.grid[1:]], cell=(13.3, 15), letters=letters)
    assert_reads(pdf(sheet), sheet)


def test_rows_typed_with_commas():
    page = lines(*(", ".join(row) for row in A.grid), "", *A.words)
    assert_reads(pdf(page), A)


def test_letters_beyond_ascii_and_cells_of_two():
    grid = [list(row) for row in A.grid]
    grid[5][:6], grid[0][11] = ["Ñ", "Ω", "Ж", "QU", "ß", "7"], "CH"
    sheet = replace(A, grid=grid, font="DejaVu", cell=(28, 22), words=[*A.words, "crème", "fish"])
    assert_reads(pdf(replace(sheet, words=[*A.words, "cre\u0300me", "\ufb01sh"])), sheet)


def test_one_note_names_the_cover_and_every_kind_of_key():
    def key(sheet, mark):
        return replace(sheet, grid=masked(sheet.grid, lambda r, c: r in (1, 2, c), mark))

    round_one = replace(D, grid=rounded(D.grid))
    small = side_by_side(A, key(B, " "), key(C, "."), round_one)
    lower = replace(C, grid=[row.lower() for row in C.grid])
    dense = replace(B, grid=masked(B.grid, lambda r, c: r != 0 and (r + c) % 9))
    puzzles, notes = read(pdf(COVER, A, B, C, round_one, small, key(A, "-"), lower, dense))
    assert [puzzle.name for puzzle in puzzles] == ["p:2", "p:3", "p:4", "p:5"]
    assert (
        notes.count("passed over") == 1 and "page 1 (" in notes and "pages 6-9 (answers)" in notes
    )


def test_a_key_alone_is_not_a_puzzle():
    with pytest.raises(InputError, match="only an answer key"):
        read(pdf(replace(A, grid=masked(A.grid, lambda r, c: r in (1, 5, c) or c == 3))))


@pytest.mark.parametrize("degrees", [90, 180, 270, 20])
def test_turned_text(degrees):
    turn = ("translate", WIDTH / 2, HEIGHT / 2), ("rotate", degrees), ("scale", 0.6, 0.6)
    assert_reads(pdf(drawn(A, *turn, ("translate", -WIDTH / 2, -HEIGHT / 2))), A)


def test_a_turned_page():
    document, file = pypdfium2.PdfDocument(pdf(A)), io.BytesIO()
    document[0].set_rotation(90)
    document.save(file)
    document.close()
    assert_reads(file.getvalue(), A)


def invisible(canvas):
    text = canvas.beginText(72, 340)
    text.setTextRenderMode(3)
    text.textLine("SECRET")
    canvas.drawText(text)


@pytest.mark.parametrize(
    "extra",
    [
        drawn(invisible),
        drawn(lines("SECRET", top=340, size=9), ("setFillGray", 1)),
        drawn(lines("SECRET", top=340, size=9), ("setFillAlpha", 0)),
        drawn(lines("SAMPLE", top=150, left=400, size=80), ("rotate", 40)),
        lines("SECRET", top=-30),
        lines("Rivers and their wildlife", top=25, size=9),
        lines("Puzzles for Year Four", top=770, size=9),
        lines("ANIMALS OF THE RIVER", top=408, size=13),
        lines("RIVERBANK PRESS", top=200, size=9),
        lines(*PROSE, top=300),
    ],
)
def test_text_that_is_no_part_of_the_puzzle(extra):
    [puzzle], _ = read(pdf([A, extra]))
    assert (contents(puzzle), puzzle.title) == (contents(A), A.title)


def test_white_letters_on_black_are_seen():
    assert_reads(pdf(drawn(A, ("rect", 0, 0, WIDTH, HEIGHT, 0, 1), ("setFillGray", 1))), A)


def test_a_bank_that_runs_onto_the_next_page():
    start = [only_grid(A), lines(*A.words[:6], top=150)]
    data = pdf(start, lines(*A.words[6:], top=740), B)
    assert_reads(data, A, B)
    assert "passed over" not in read(data)[1]


@pytest.mark.parametrize("step", [1, -1])
def test_a_bank_on_the_facing_page(step):
    pages = [page for sheet in (A, B) for page in [only_grid(sheet), lines(*sheet.words)][::step]]
    assert_reads(pdf(COVER, *pages), A, B)


@pytest.mark.parametrize("cut", [1, 6, 11])
def test_a_grid_that_runs_onto_the_next_page(cut):
    first = only_grid(replace(A, grid=A.grid[:cut]), top=60 + 22 * cut)
    second = [only_grid(replace(A, grid=A.grid[cut:]), top=730), lines(*A.words, top=440)]
    assert_reads(pdf(first, second), A)


def test_a_typewriter_font_whose_letters_overhang():
    def typed(canvas):
        canvas.setFont("Courier-BoldOblique", 10)
        for n, line in enumerate(words):
            canvas.drawString(70, 380 - 14 * n, line)

    words = ["EEL", "WATER VOLE", "PIKE", "SEA LAMPREY", "MINK"]
    assert_reads(pdf([only_grid(A), typed]), replace(A, words=words))


def test_columns_one_space_apart_and_entries_that_wrap():
    def typed(canvas):
        canvas.setFont("Courier", 10)
        for n, line in enumerate(["EEL        PIKE", "WATER VOLE SWAN", "MINK       SEA LAMPREY"]):
            canvas.drawString(70, 380 - 14 * n, line)

    words = ["EEL", "PIKE", "WATER VOLE", "SWAN", "MINK", "SEA LAMPREY"]
    assert_reads(pdf([only_grid(A), typed]), replace(A, words=words))
    left = lines("EEL", "PIKE", "SWAN", "WATER", top=380, step=30)
    right = lines("MINK", "NEWT", "REED", "LILY", top=380, step=30, left=200)
    words = ["EEL", "PIKE", "SWAN", "WATER VOLE", "MINK", "NEWT", "REED", "LILY"]
    assert_reads(pdf([only_grid(A), left, right, lines("VOLE", top=277)]), replace(A, words=words))


@pytest.mark.parametrize("letters", ["centred", "spaced", "packed"])
def test_a_short_row_is_refused(letters):
    grid = [*A.grid[:4], A.grid[4][:-1], *A.grid[5:]]
    font = "Courier" if letters == "packed" else "Helvetica"
    message = refusal(pdf(replace(A, grid=grid, letters=letters, font=font)))
    assert message.startswith("p:1: row 5 of the grid has 11 letters")


@pytest.mark.parametrize("rows", [1, 12])
def test_letters_printed_over_others_are_refused(rows):
    assert "the grid" in refusal(pdf([A, only_grid(replace(B, grid=B.grid[::-1][:rows]))]))


def test_a_font_that_does_not_name_its_letters_is_refused():
    greek = str.maketrans(ascii_uppercase, "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩЖЯ")
    data = pdf(replace(A, grid=[row.translate(greek) for row in A.grid], font="DejaVu"))
    assert "font does not say" in refusal(data.replace(b"/ToUnicode", b"/Forgotten"))


@pytest.mark.parametrize(
    "page",
    [
        picture,
        [picture, lines(*A.words, top=380)],
        [picture, lines(*["PIKE", "SWAN", "REED", "MINK", "NEWT"], top=380)],
    ],
)
def test_a_picture_that_is_no_grid(page):
    with pytest.raises(InputError, match=r"^p: .*no grid"):
        read(pdf(page))
    puzzles, notes = read(pdf(A, page))
    assert list(map(contents, puzzles)) == [contents(A)]
    assert "page 2 (no grid that can be read)" in notes


@pytest.mark.parametrize(
    "data, cause",
    [
        (pdf(A, encrypt="secret"), "encrypted"),
        (pdf(A)[:900], "damaged"),
        (b"", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    ],
    ids=["encrypted", "cut short", "empty", "locked docx"],
)
def test_a_file_that_cannot_be_opened(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_a_bad_page_costs_only_itself():
    data = pdf(A, B, C).replace(b"/Type /Page\n", b"/Type /Torn\n", 2)
    first, error, last = read(data.replace(b"/Type /Torn", b"/Type /Page", 1))[0]
    assert (contents(first), contents(last)) == (contents(A), contents(C))
    assert error.puzzle == "p:2" and "damaged" in error.cause


def test_a_list_of_words_of_one_length_is_no_grid():
    words = [
        "ANGLER",
        "BEAVER",
        "DIPPER",
        "HERONS",
        "MAYFLY",
        "MINNOW",
        "OTTERS",
        "SALMON",
        "WILLOW",
    ]
    with pytest.raises(InputError, match="no grid"):
        read(pdf(only_grid(replace(A, grid=words, font="Courier", letters="packed"))))


def test_the_limit_on_pages():
    with pytest.raises(InputError, match="pages; cut it into parts"):
        read(pdf(*[[]] * (documents.tokens.MAX_PAGES + 1)))


def test_the_limit_on_characters():
    crowded = lines(*(f"{n:03}" + "x" * 997 for n in range(501)), step=1)
    assert "over the limit of 500,000 characters" in refusal(pdf(crowded))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux bounds the memory.")
def test_a_page_that_unpacks_past_the_limit_costs_only_itself(monkeypatch):
    monkeypatch.setattr(pdfium, "MAX_BYTES", 160 << 20)
    packer = zlib.compressobj(1, wbits=12)  # It does not start with the usual x.
    packed = b"".join(packer.compress(b" " * (1 << 20)) for _ in range(300)) + packer.flush()
    twice = raw_page(zlib.compress(packed), b"/Filter[/FlateDecode/FlateDecode]")
    first, error, last = read(merged(pdf(A), twice, pdf(B)))[0]
    assert (contents(first), contents(last)) == (contents(A), contents(B))
    assert str(error).startswith("p:2: the page is damaged, or over the limit of 160 MiB")


def test_a_large_attachment_is_not_opened():
    with pypdfium2.PdfDocument(pdf(A)) as document:
        document.new_attachment("film").set_data(bytes(70 << 20))
        document.save(file := io.BytesIO())
    assert_reads(file.getvalue(), A)


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(InputError, match=r"fastsearch\[documents\]"):
        read(pdf(A))


def test_threads_may_read_at_once():
    data = pdf(A, B, C, D)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: assert_reads(data, A, B, C, D), range(8)))


def test_a_wrapped_entry_that_runs_on_in_the_grid_is_one():
    sheet = replace(Worksheet.seeded(1), words=[], title="")
    sheet.grid[11] = "WATERVOLEXXQ"
    title = lines("Animals of the river and", "the lake", top=750, size=22, step=26)
    bank = lines("OTTER", "MINK", "NEWT", "WATER", "VOLE", "HERON", "EEL", top=380)
    [puzzle], _ = read(pdf([sheet, title, bank]))
    assert puzzle.words == ["OTTER", "MINK", "NEWT", "WATER VOLE", "HERON", "EEL"]
    assert puzzle.title == "Animals of the river and"


def shown(text, x, y):
    return f"BT /F 12 Tf {x} {y} Td ({text}) Tj ET\n"


SECRET, WHITE_BOX = shown("SECRET", 72, 355), "q 1 g 70 351 90 14 re f Q\n"


@pytest.mark.parametrize(
    "extra, seen",
    [
        (SECRET, ["SECRET"]),
        (SECRET + WHITE_BOX, []),
        (WHITE_BOX + SECRET, ["SECRET"]),
        (SECRET + WHITE_BOX + shown("MENDED", 72, 355), ["MENDED"]),
        (f"/OC /Off BDC {SECRET} EMC", []),
        (f"q 0 0 9 9 re W n {SECRET} Q", []),
        ("70 351 90 14 re f " + SECRET, []),
    ],
    ids=["plain", "covered", "on a box", "corrected", "layer", "clipped", "black on black"],
)
def test_only_text_that_leaves_a_mark_is_read(extra, seen):
    cells = [(x, r, c) for r, row in enumerate(A.grid) for c, x in enumerate(row)]
    grid = "".join(shown(x, 72 + 22 * c, 700 - 22 * r) for x, r, c in cells)
    bank = "".join(shown(word, 72, 400 - 15 * n) for n, word in enumerate(A.words[:3]))
    assert_reads(raw_page((grid + bank + extra).encode()), replace(A, words=A.words[:3] + seen))


def test_a_font_that_this_machine_lacks_is_still_read():
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    sheet = replace(A, words=["OTTER", "MINK", "水VOLE"], font="STSong-Light", columns=1)
    assert_reads(pdf(sheet), sheet)


def test_clues_that_repeat_their_words():
    words = [word for word in A.words if fastsearch.solve(A.grid, [word]).found]
    clued = [f"{word}: {word if n < 2 else 'BY THE WATER'}" for n, word in enumerate(words)]
    assert_reads(pdf([only_grid(A), lines(*clued, top=380)]), replace(A, words=words))


def test_a_bank_goes_on_below_a_running_head():
    head = lines("Riverside puzzles", top=745, size=16)
    clued = [f"{word}: it lives by the river" for word in A.words[:5]]
    first = [head, only_grid(A), lines(*clued[:4], top=120)]
    assert_reads(pdf(first, [head, lines(clued[4], top=715)]), replace(A, words=A.words[:5]))


def test_a_line_above_the_label_is_no_entry():
    bank = lines("Category: rivers", "Words to find:", *A.words, top=380)
    assert_reads(pdf([only_grid(A), bank]), A)


def test_a_bank_that_runs_up_the_side():
    assert_reads(pdf([only_grid(A), drawn(lines(*A.words, top=-400, left=450), ("rotate", 90))]), A)


@pytest.mark.parametrize(
    "texts, entry",
    [
        (["• GREAT", "CRESTED", "GREBE"], "GREAT CRESTED GREBE"),
        (["• DEMOI-", "SELLE"], "DEMOI-SELLE"),
    ],
)
def test_an_entry_of_several_lines(texts, entry):
    bank = lines("• OTTER", "• MINK", *texts, "• EEL", "• PIKE", top=380)
    words = ["OTTER", "MINK", entry, "EEL", "PIKE"]
    assert_reads(pdf([only_grid(A), bank]), replace(A, words=words))


def test_an_entry_that_pushes_its_row_down():
    left = lines("OTTER", "SPOTTED", "FLYCATCHER", "EEL", top=380)
    right = lines("MINK", "NEWT", "", "PIKE", top=380, left=170)
    words = ["OTTER", "SPOTTED FLYCATCHER", "EEL", "MINK", "NEWT", "PIKE"]
    assert_reads(pdf([only_grid(A), left, right]), replace(A, words=words))


def test_a_logo_that_cannot_be_read_does_not_cost_the_grid():
    def logo(canvas):
        canvas.setFont("DejaVu", 30)
        canvas.drawString(72, 300, "PLU\uef00E")

    assert_reads(pdf([only_grid(A), logo]), replace(A, words=[]))


def test_a_grid_under_other_words_is_a_puzzle():
    pasted = replace(A, words=["FIG", "PEAR", "PLUM", "LIME"], title="Fruit")
    assert_reads(pdf(A, pasted, A, pasted, replace(pasted, title="Answers")), A, pasted)


def test_the_same_holds_in_a_text_file():
    banks = [A.words[:4], ["FIG", "PEAR", "PLUM"]]
    text = "\n\n".join("\n".join([*map(" ".join, A.grid), "", *bank]) for bank in banks)
    assert [list(each.words) for each in fastsearch.load_puzzles(write("p.txt", text))] == banks


def test_answers_that_fit_no_puzzle_are_named():
    key = replace(B, grid=masked(B.grid, lambda r, c: r in (1, 5, c) or c == 3))
    assert "page 2 (answers that fit no earlier grid" in read(pdf(A, key))[1]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("slip", [0, 1])
@pytest.mark.parametrize("where", ["alone", "after", "without a grid", "upside down"])
def test_a_printed_key_is_checked(where, slip):
    found = {m.word: m for m in fastsearch.solve(A.grid, A.words)}
    sheet, wrong = replace(A, words=list(found)), next(iter(found))
    places = [(w, (m.row + slip * (w == wrong), m.col), m.direction) for w, m in found.items()]
    listed = lines(*(f"{word} {cell} {way}" for word, cell, way in places), top=380)
    line = ", ".join(f"{word} {way} @ {cell}" for word, cell, way in places)
    turned = drawn(lines(f"Answer Key: {line}", top=-100, left=-580, size=5), ("rotate", 180))
    pages = {
        "alone": [[only_grid(A), listed]],
        "after": [sheet, [only_grid(A), listed]],
        "without a grid": [sheet, listed],
        "upside down": [[sheet, turned]],
    }[where]
    faults = fastsearch.check(write("p.pdf", pdf(*pages))).to_pandas()
    assert (
        faults[["puzzle", "fault", "word"]].values.tolist()
        == [[f"p.pdf:{len(pages)}", "key", wrong]] * slip
    )


@pytest.mark.parametrize(
    "paper, ink",
    [((0, 0.51, 0), (1, 0, 0)), ((1, 1, 0.5), (1, 1, 1))],
    ids=["red on green", "white on yellow"],
)
def test_text_that_differs_from_its_paper_only_in_hue(paper, ink):
    box = drawn(lambda canvas: canvas.rect(60, 150, 200, 250, 0, 1), ("setFillColorRGB", *paper))
    bank = drawn(lines(*A.words, top=380), ("setFillColorRGB", *ink))
    assert_reads(pdf([only_grid(A), box, bank]), A)


def holding(*rows):
    return replace(A, grid=[row.ljust(12, "X") for row in rows] + A.grid[len(rows) :])


@pytest.mark.parametrize(
    "left, right",
    [
        (["OTTER", "SNOW", "BALL", "GREAT CRESTED GREBE"], []),
        (["OTTER", "SNOW", "BALL", "EEL"], ["MINK", "NEWT", "PIKE", "FROG"]),
        (["OTTER", "ICE CREAM", "CONE", "EEL"], ["MINK", "NEWT", "PIKE", "FROG"]),
    ],
)
def test_entries_that_run_on_by_chance_stay_apart(left, right):
    sheet = replace(holding("SNOWBALL", "ICECREAMCONE", "MINK", "NEWT"), words=left + right)
    data = pdf([only_grid(sheet), lines(*left, top=380), lines(*right, top=380, left=250)])
    assert_reads(data, sheet)
    assert "joined" not in read(data)[1]


def test_joined_lines_are_noted():
    bank = lines("OTTER", "MINK", "WATER", "VOLE", "EEL", top=380)
    notes = read(pdf(B, [only_grid(holding("WATERVOLE")), bank]))[1]
    assert "joined into one entry on page 2, as in 'WATER VOLE'" in notes


def test_a_gap_in_the_next_column_does_not_join_words_that_are_hidden_apart():
    left, right = ["OTTER", "KINGFISHER", "DRAGONFLY", "EEL"], ["MINK", "NEWT", "", "PIKE"]
    sheet = holding("KINGFISHER", "DRAGONFLY", "MINK", "NEWT")
    data = pdf([only_grid(sheet), lines(*left, top=380), lines(*right, top=380, left=170)])
    assert_reads(data, replace(sheet, words=[*left, *filter(None, right)]))


def test_a_heading_among_bullets_is_not_joined_to_an_entry():
    bank = lines("• OTTER", "• MINK", "Birds", "• HERON", "• SWAN", top=380)
    [puzzle], _ = read(pdf([only_grid(A), bank]))
    assert "MINK" in puzzle.words


def test_a_form_field_counts_and_hides_what_it_covers():
    def page(canvas):
        replace(A, words=[])(canvas)
        lines("Words:", "OTTER", "HERON", "TOAD", top=250, step=20)(canvas)
        canvas.acroForm.textfield(
            "WALRUS", Color(1, 1, 1), x=70, y=186, height=16, borderWidth=0, fontSize=11
        )
        canvas.acroForm.textfield("UNSEEN", x=70, y=166, height=16, annotationFlags="noview")

    assert read(pdf(page))[0][0].words == ["OTTER", "HERON", "WALRUS"]


def test_a_grid_of_outlines():
    def page(canvas):
        for row, letters in enumerate(A.grid):
            for col, letter in enumerate(letters):
                outline, path = (
                    TextPath((80 + 26 * col, 700 - 26 * row), letter, 16),
                    canvas.beginPath(),
                )
                for points, code in outline.iter_segments(curves=False):
                    {1: path.moveTo, 2: path.lineTo, 79: lambda *_, p=path: p.close()}[code](
                        *points
                    )
                canvas.drawPath(path, stroke=0, fill=1)

    assert contents(read(pdf(page))[0][0])[0] == contents(A)[0]


def test_a_walk_takes_every_kind(run):
    write("in/a.txt", "C A T\nQ Q Q\n\ncat\n")
    for name, page in {"a": A, "b": B, "cover": COVER}.items():
        write(f"in/{name}.pdf", pdf(page))
    done = run("solve", "in", "--by", "puzzle", "-f", "csv")
    assert [line.partition(",")[0] for line in done.out.split("\n")[1:-1]] == [
        "in/a.txt",
        "in/b.pdf:1",
    ]
    assert "passed over 2 files" in done.err
