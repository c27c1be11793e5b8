"""Pictures, drawn here in fonts that the model never saw, read back exactly or are refused."""

import io
import random
import struct
import sys
import zipfile
from pathlib import Path
from string import ascii_uppercase

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps
from reportlab.lib.utils import ImageReader

import fastsearch
import oracle
from drawing import Worksheet, contents, lines, pdf, read
from fastsearch import InputError
from fastsearch.read.pictures.load import pixels_of
from support import lines_of, write

pytestmark = pytest.mark.filterwarnings("ignore:.*read from a picture")
FONTS = ["DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral", "cmss10"]
WORDS = ["OTTER", "HERON", "MINK", "VOLE"]


def filled(chance, rows, cols):
    return ["".join(chance.choices(ascii_uppercase, k=cols)) for _ in range(rows)]


GRID = [
    word + row[len(word) :]
    for word, row in zip(WORDS + [""] * 5, filled(random.Random(0), 9, 11), strict=True)
]


def middle(row, col, cell=(44, 44)):
    return (col + 2) * cell[0], (row + 3) * cell[1]


def drawn(
    grid=GRID,
    font=FONTS[0],
    size=26,
    cell=(44, 44),
    ruled=False,
    ink="black",
    paper="white",
    heavier=0,
):
    image = Image.new("RGB", middle(len(grid) + 1, len(grid[0]) + 1, cell), paper)
    draw = ImageDraw.Draw(image)
    face = ImageFont.truetype(Path(matplotlib.get_data_path(), f"fonts/ttf/{font}.ttf"), size)
    draw.text((image.width / 2, cell[1]), "By the river", ink, face, "mm")
    for row, col in np.ndindex(len(grid), len(grid[0])):
        place = np.array(middle(row, col, cell))
        draw.text(tuple(place), grid[row][col], ink, face, "mm", stroke_width=heavier)
        if ruled:
            draw.rectangle(
                [*(place - np.divide(cell, 2)), *(place + np.divide(cell, 2))], None, ink
            )
    return image


def changed(row, col, text, grid=GRID):
    cells = list(map(list, grid))
    cells[row][col] = text
    return cells


def blotted():
    image, (x, y) = drawn(), middle(5, 3)
    ImageDraw.Draw(image).ellipse((x - 13, y - 13, x + 13, y + 13), "black")
    return image


def photographed(image, tilt=0.04, turn=1.5, blur=0.7):
    """From a little below, in uneven light."""
    width, height = image.size
    quad = -tilt * width, 0, 0, height, width, height, (1 + tilt) * width, 0
    image = image.transform(image.size, Image.QUAD, quad, Image.BICUBIC, fillcolor="white")
    image = image.rotate(turn, Image.BICUBIC, True, fillcolor="white")
    light = np.linspace(0.6, 0.95, image.width)[:, None]
    noise = np.random.default_rng(0).normal(0, 3, (image.height, image.width, 1))
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(blur))) * light + noise
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def reading(image, name="p.png", **options):
    """The rows, or None if it is refused."""
    image.save(name, **options)
    try:
        [puzzle] = fastsearch.load_puzzles(name)
    except InputError as error:
        assert "explain" in str(error)
        return None
    return lines_of(puzzle)


@pytest.mark.parametrize("font", FONTS)
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_fonts_and_cases(font, case):
    grid = list(map(case, GRID))
    assert reading(drawn(grid, font, ruled=len(font) % 2)) == grid


@pytest.mark.parametrize(
    "look",
    [
        {"cell": (34, 52)},
        {"size": 14, "cell": (22, 22), "ruled": True},
        {"size": 110, "cell": (200, 200)},
        {"ink": "white", "paper": "navy"},
        {"ink": "crimson", "paper": "khaki", "ruled": True},
    ],
    ids=str,
)
def test_looks(look):
    assert reading(drawn(**look)) == GRID


@pytest.mark.parametrize("name", ["p.jpg", "p.webp"])
def test_a_photo(name):
    assert reading(photographed(drawn(ruled=True)), name, quality=70) == GRID


def test_a_heavy_type():
    assert reading(drawn(font=FONTS[1], size=34, cell=(52, 52), heavier=1)) == GRID


def test_a_highlighter():
    marked = Image.new("RGB", drawn().size, "white")
    ImageDraw.Draw(marked).line([middle(0, 0), middle(6, 6)], "deepskyblue", 14)
    assert reading(ImageChops.multiply(drawn(), marked)) == GRID


def test_a_list_beside_the_grid_is_no_column_of_it():
    image = ImageOps.expand(drawn(), (0, 0, 60, 0), "white")
    for row, word in enumerate(WORDS * 2):
        ImageDraw.Draw(image).text(middle(row, 10.8), word, "black", anchor="lm", font_size=20)
    assert reading(image) == GRID


@pytest.mark.parametrize("name", ["p.jpg", "p.tif", "p.avif"])
def test_a_turn_mark(name):
    exif = Image.Exif()
    exif[0x0112] = 8
    assert reading(drawn().transpose(Image.ROTATE_270), name, exif=exif) == GRID


@pytest.mark.parametrize("mode", ["L", "P", "I;16", "transparent"])
def test_modes(mode):
    grey = drawn().convert("L")
    if mode == "transparent":
        image = Image.merge("LA", [Image.new("L", grey.size), ImageOps.invert(grey)])
    elif mode == "I;16":
        image = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    else:
        image = grey.convert(mode)
    assert reading(image) == GRID


@pytest.mark.parametrize("text", [*"ÉÑÖÇØ1478Ж&ße", "QU", " "])
def test_what_is_no_letter_of_the_grid_is_refused(text):
    assert reading(drawn(changed(4, 6, text))) is None


@pytest.mark.parametrize("way", list(Image.Transpose))
def test_a_turned_or_mirrored_picture_is_refused(way):
    assert reading(drawn().transpose(way)) is None


@pytest.mark.parametrize("edge", range(4))
@pytest.mark.parametrize("flaw", ["pale", "apart"])
def test_no_edge_is_lost(edge, flaw):
    pixels = np.array(drawn())
    side = np.rot90(pixels, edge)
    start = (3 if edge == 0 else 2) * 44 - 22
    line = side[start : start + 44].copy()
    side[start : start + 44] = 255 if flaw == "apart" else 255 - (255 - line) // 6
    if flaw == "apart":
        side[start - 20 : start + 24] = line
    assert reading(Image.fromarray(pixels)) in (None, GRID)


@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize("flaw", ["struck", "inverted", "cropped"])
def test_no_spoilt_row_is_lost(flaw, ruled):
    image, (left, y), (right, _) = drawn(ruled=ruled), middle(8, -0.5), middle(8, 10.5)
    band = int(left), y - 22, int(right), y + 22
    if flaw == "struck":
        ImageDraw.Draw(image).line([left, y, right, y], "black", 3)
    elif flaw == "inverted":
        image.paste(ImageOps.invert(image.crop(band)), band)
    else:
        image = image.crop((0, 0, image.width, y - 4))
    assert reading(image) in (None, GRID)


@pytest.mark.parametrize(
    "grid",
    [
        [*GRID, "     X     "],
        ["ABCD", *(row[:4] for row in GRID)],
        [label + row for label, row in zip("IHGFEDCBA", GRID, strict=True)],
        [row.replace("I", "1") for row in GRID],
        [row.lower().replace("i", "ì") for row in GRID],
    ],
    ids=["tip", "labels", "labels that count down", "ones", "graves"],
)
def test_grids_that_are_not_what_they_seem(grid):
    assert reading(drawn(grid)) is None


def test_a_title_in_another_colour_is_no_row():
    grid = ["WORDSEARCHX", *GRID]
    image = drawn(grid)
    image.paste(drawn(grid, ink="red").crop((0, 0, image.width, middle(0, 0)[1] + 22)))
    assert reading(image) in (None, GRID)


@pytest.mark.parametrize("size", [5, 9])
def test_two_grids_are_refused(size):
    both = drawn().crop((0, 0, 1200, drawn().height))
    both.paste("white", (drawn().width, 0, *both.size))
    both.paste(drawn([row[:size] for row in GRID[::-1][:size]]), (drawn().width, 0))
    assert reading(both) is None


@pytest.mark.parametrize("size", [4, 9])
@pytest.mark.parametrize("look", [{"ink": "white", "paper": "black"}, {"ink": "gainsboro"}])
def test_a_second_grid_in_other_colours_is_refused(look, size):
    both = ImageOps.expand(drawn(), (0, 0, drawn().width, 0), "white")
    both.paste(drawn([row[:size] for row in GRID[::-1][:size]], **look), (drawn().width, 0))
    assert reading(both) is None


def framed(image, first_row=0):
    ImageDraw.Draw(image).rectangle([*middle(first_row - 0.5, -0.5), *middle(8.5, 10.5)], None, 0)
    return image


@pytest.mark.parametrize("box", ["frame", "rules"])
@pytest.mark.parametrize("lines", [1, 2])
def test_a_title_outside_the_box_is_no_row(box, lines):
    image = framed(drawn(), lines)
    if box == "rules":
        below = 0, int(middle(lines - 0.5, 0)[1]), *image.size
        image.paste(drawn(ruled=True).crop(below), below)
    assert reading(image) in (None, GRID[lines:])


def test_a_title_that_stands_a_little_apart_is_no_row():
    image, band = drawn(), (0, middle(0, 0)[1] - 22, drawn().width, middle(0, 0)[1] + 22)
    image.paste(image.crop(band), (0, band[1] - 7))
    assert reading(image) in (None, GRID[1:])


@pytest.mark.parametrize("look", ["ruled", "framed", "plain"])
@pytest.mark.parametrize("edge", ["bottom", "right"])
def test_a_cropped_line_is_not_lost(look, edge):
    image = framed(drawn()) if look == "framed" else drawn(ruled=look == "ruled")
    x, y = middle(8, 10)
    for cut in {"ruled": (-12, -6, 0, 6), "framed": (-22, -12, 0), "plain": (-6, 0, 6)}[look]:
        size = (image.width, y + cut) if edge == "bottom" else (x + cut, image.height)
        assert reading(image.crop((0, 0, *size))) in (None, GRID), cut


@pytest.mark.parametrize("look", ["ruled", "framed", "plain"])
def test_a_close_crop_is_read(look):
    image = framed(drawn()) if look == "framed" else drawn(ruled=look == "ruled")
    assert reading(image.crop((*middle(-0.6, -0.6), *middle(8.6, 10.6)))) == GRID


@pytest.mark.parametrize("colour", ["black", "tomato"])
def test_a_covered_row_leaves_the_size_unsure(run, colour):
    image = drawn()
    ImageDraw.Draw(image).rectangle([*middle(7.6, -0.5), *middle(8.4, 10.5)], colour)
    image.save("p.png")
    assert "unsure, at its last row" in run("solve", "p.png", "--word", "otter", status=2).err


@pytest.mark.parametrize("kind", ["TIFF", "GIF", "BMP", "AVIF"])
def test_other_formats_go_by_their_bytes_and_their_endings(kind, table):
    assert reading(drawn(), "p.dat", format=kind) == GRID
    write("in/p.words", "MINK")
    drawn().save(f"in/p.{kind.lower()}")
    assert len(table("solve", "in")) == 1


@pytest.mark.parametrize("name", ["p.tif", "p.gif", "p.png", "p.webp", "p.avif"])
def test_several_frames_are_refused(name):
    drawn().save(name, save_all=True, append_images=[drawn(GRID[::-1])])
    with pytest.raises(InputError, match=r"several pages|animation"):
        list(fastsearch.load_puzzles(name))


@pytest.mark.parametrize("name", ["p.heic", "p.jpg", "p"])
def test_heic_is_refused_by_name(name, run):
    write(name, b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(200))
    assert "HEIC picture is not read; save it as JPEG" in run("solve", name, status=2).err


def test_a_grid_that_starts_like_a_bitmap_is_text():
    write("p.txt", "BMAT\nIIQQ\nQQQQ\n\nmat\n")
    assert lines_of(*fastsearch.load_puzzles("p.txt"))[0] == "BMAT"


@pytest.mark.parametrize("count", [1, 900], ids=["oddly typed", "cut short"])
def test_odd_tags_do_no_harm(count, recwarn):
    turn = struct.pack("<HHII", 0x0112, 3, 1, 8)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 4 * count, b"abc")
    exif = b"Exif\0\0II*\0\x08\0\0\0\x02\0" + turn + resolution_as_text + bytes(4)
    drawn().transpose(Image.ROTATE_270).save(data := io.BytesIO(), "JPEG", exif=exif)
    assert pixels_of(data.getvalue()).shape[1::-1] == drawn().size and not recwarn


def test_a_damaged_tiff_makes_no_noise(capfd):
    drawn().save(data := io.BytesIO(), "TIFF", compression="tiff_lzw")
    with pytest.raises(InputError, match="damaged"):
        pixels_of(data.getvalue()[:200] + b"\xff" * 900 + data.getvalue()[1100:])
    assert not capfd.readouterr().err


def flawed(chance):
    """(a picture of any quality, its rows)."""
    grid = filled(chance, chance.randint(5, 14), chance.randint(5, 14))
    row, col = chance.randrange(len(grid)), chance.randrange(len(grid[0]))
    if chance.random() < 0.25:
        grid = changed(row, col, chance.choice("ÁÈÏÕÜÑŁÇ23469ДЯ"), grid)
    grid = ["".join(each) for each in grid]
    if chance.random() < 0.3:
        grid = [each.lower() for each in grid]
    size = chance.randint(11, 34)
    cell = tuple(round(size * chance.uniform(1.25, 2)) for _ in range(2))
    image = drawn(grid, chance.choice(FONTS[:4]), size, cell, chance.random() < 0.4)
    if chance.random() < 0.2:
        stroke = [np.add(middle(row, col, cell), chance.gauss(0, size)) for _ in range(2)]
        ImageDraw.Draw(image).line(np.ravel(stroke).tolist(), "navy", chance.randint(1, 3))
    if chance.random() < 0.6:
        wear = chance.uniform(0, 0.07), chance.uniform(-5, 5), size * chance.uniform(0, 0.05)
        image = photographed(image, *wear)
    return image, grid


def test_nothing_is_misread():
    exact = 0
    for seed in range(40):
        chance = random.Random(seed)
        image, grid = flawed(chance)
        rows = reading(image, "p.jpg", quality=chance.randint(40, 95))
        assert rows in (None, grid), seed
        exact += rows == grid
    assert exact >= 16


def test_a_draft_can_be_saved_and_mended(run, table):
    blotted().save("p.png")
    assert "row 6, column 4" in run("solve", "p.png", "--word", "otter", status=2).err
    draft = run("explain", "p.png", status=2).out
    assert draft.count("?") == 1
    write("in/p.txt", draft.replace("?", GRID[5][3]))
    write("in/p.words", "\n".join(WORDS))
    assert [row[1:] for row in table("solve", "in")] == oracle.matches(GRID, WORDS)


def test_a_bad_picture_costs_only_itself(run, table):
    write("in/good.words", "\n".join(WORDS))
    drawn().save("in/good.PNG")
    write("in/cut.png", Path("in/good.PNG").read_bytes()[:3000])
    drawn().save("in/other.jpg", "PCX")
    Image.new("1", (10_001, 10_000)).save("in/huge.png")
    Image.new("L", (1, 1)).save("in/dot.webp")
    assert [row[1:] for row in table("solve", "in", status=2)] == oracle.matches(GRID, WORDS)
    said = run("solve", "in", status=2).err
    assert said.count("is damaged") == 2 and "100,000,000 pixels" in said and "no upright" in said
    assert "9 x 11 letters was read from a picture" in said


def test_an_archive_of_pictures(table):
    drawn().save("p.png")
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in "ab":
            archive.write("p.png", f"{name}.png")
            archive.writestr(f"{name}.words", "MINK")
    assert [row[:2] for row in table("solve", "a.zip")] == [
        (f"a.zip/{n}.png", "MINK") for n in "ab"
    ]


def test_without_the_extra(run, monkeypatch):
    drawn().save("p.png")
    write("p.pdf", pdf(placed(drawn())))
    monkeypatch.setitem(sys.modules, "cc3d", None)
    in_this_process = "fastsearch.read.pictures.child.answers_of"
    monkeypatch.setattr(in_this_process, lambda answer, *given, **_: answer(*given))
    for name in "p.png", "p.pdf":
        assert 'pip install ".[pictures]"' in run("solve", name, "--word", "a", status=2).err


def placed(image):
    image.save(data := io.BytesIO(), "PNG")
    return lambda canvas: canvas.drawImage(ImageReader(data), 70, 380, 360, 350)


def bank():
    return lines(*WORDS, top=330)


@pytest.mark.parametrize("is_turned", [False, True])
def test_a_page_with_its_bank_as_text(is_turned):
    def turn(canvas):
        canvas.transform(*((0, 1, -1, 0, 800, 0) if is_turned else (1, 0, 0, 1, 0, 0)))

    [puzzle], notes = read(pdf([turn, lines("Our river", top=750), placed(drawn()), bank()]))
    assert (lines_of(puzzle), list(puzzle.words), puzzle.title) == (GRID, WORDS, "Our river")
    assert "p:1: a grid of 9 x 11" in notes


def test_a_scanned_page_and_its_key():
    [puzzle], notes = read(pdf(placed(drawn()), placed(blotted())))
    assert lines_of(puzzle) == GRID and "page 2 (answers)" in notes


def test_a_doubtful_page_is_refused_unless_it_only_adorns_a_book_of_text(run):
    sheet = Worksheet.seeded(0)
    [_, error], _ = read(pdf(sheet, [placed(blotted()), bank()]))
    assert "explain" in str(error)
    [puzzle], notes = read(pdf(placed(blotted()), sheet))
    assert contents(puzzle) == contents(sheet) and "page 1 (no word list" in notes
    write("p.pdf", pdf(placed(blotted())))
    assert f"\n{' '.join(changed(5, 3, '?')[5])}\n" in run("explain", "p.pdf", status=2).out
