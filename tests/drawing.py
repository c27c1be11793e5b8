"""Draws worksheets as PDF, in many layouts, for the tests of documents."""

import io
import random
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase

import matplotlib
import pypdfium2
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from fastsearch.inputs import ReadOptions
from fastsearch.model.log import Log
from fastsearch.read.documents import read_document

WIDTH, HEIGHT = 612, 792
ENTRIES = [
    "OTTER", "HERON", "MINK", "NEWT", "TROUT", "PIKE", "MAYFLY", "WILLOW", "KINGFISHER", "EEL",
    "REED", "PERCH", "SWAN", "DRAGONFLY", "MOORHEN", "FROG", "BEAVER", "LILY", "WATER VOLE",
    "SEA LAMPREY", "GREAT CRESTED GREBE",
]  # fmt: skip
pdfmetrics.registerFont(
    TTFont("DejaVu", Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
)


@dataclass
class Worksheet:
    """A puzzle and how to draw it. A space in the grid is a hole."""

    grid: list
    words: list
    title: str = "River life"
    font: str = "Helvetica"
    cell: tuple = (22, 22)
    size: float = 14
    letters: str = "centred"  # or left, spaced, packed
    bank: str = "below"  # or above, left, right
    columns: int = 3
    centred: bool = False
    marker: str = ""  # box, number or bullet
    label: str = ""
    numbered: bool = False
    shadow: float = 0
    chance: random.Random = field(default_factory=lambda: random.Random(0))

    @classmethod
    def seeded(cls, seed, rows=12, cols=12, **layout):
        """Some of the words are in the grid, and the rest are missing."""
        chance = random.Random(seed)
        grid = [chance.choices(ascii_uppercase, k=cols) for _ in range(rows)]
        words = chance.sample(ENTRIES, chance.randint(8, 12))
        for n, word in enumerate(word.replace(" ", "") for word in words[:8]):
            if n < 4 and len(word) <= cols:
                grid[n][: len(word)] = word
            elif 4 + len(word) <= rows and n < cols:
                for row, letter in enumerate(word, 4):
                    grid[row][n] = letter
        return cls(["".join(row) for row in grid], words, chance=chance, **layout)

    @classmethod
    def in_any_layout(cls, seed):
        chance = random.Random(seed)
        pick = chance.choice
        rows, cols = chance.randint(9, 15), chance.randint(9, 14)
        bank = pick(["below", "below", "above", "left", "right"])
        letters = pick(["centred", "centred", "left", "spaced", "packed"])
        fonts = ["Courier", "Helvetica", "Helvetica-Bold", "Times-Roman", "DejaVu"]
        sheet = cls.seeded(
            seed,
            rows,
            cols,
            font="Courier" if letters == "packed" else pick(fonts),
            cell=(chance.uniform(15, 24), chance.uniform(16, 24)),
            size=chance.uniform(10, 14),
            letters=letters,
            bank=bank,
            columns=1 if bank in ("left", "right") else chance.randint(1, 4),
            centred=chance.random() < 0.3,
            marker=pick(["", "", "box", "number", "bullet"]),
            label=pick(["", "Word Bank", "Find these words:"]),
            numbered=letters in ("centred", "left") and chance.random() < 0.25,
            shadow=pick([0, 0, 0, 0.3, 1]),
        )
        if letters in ("centred", "left") and not sheet.numbered and chance.random() < 0.3:
            sheet.grid = rounded(sheet.grid)
        return sheet

    def __call__(self, canvas):
        canvas.setFont("Helvetica-Bold", 22)
        canvas.drawCentredString(WIDTH / 2, 730, self.title)
        height = len(self.grid) * self.cell[1]
        left, top = {"left": (230, 680), "above": (70, 440)}.get(self.bank, (70, 680))
        self.draw_grid(canvas, left, top)
        places = {"below": (50, top - height - 25), "above": (50, 695)}
        self.draw_bank(
            canvas, *places.get(self.bank, (40 if self.bank == "left" else 425, top + 3))
        )

    def draw_grid(self, canvas, left, top):
        across, down = self.cell
        canvas.setFont(self.font, self.size)
        draw = canvas.drawCentredString if self.letters == "centred" else canvas.drawString
        if self.letters in ("spaced", "packed"):
            between = " " if self.letters == "spaced" else ""
            texts = [(0, r, between.join(row)) for r, row in enumerate(self.grid)]
        else:
            texts = [(c, r, x) for r, row in enumerate(self.grid) for c, x in enumerate(row)]
        if self.numbered:
            texts += [(c, -1, str(c + 1)) for c in range(len(self.grid[0]))]
            texts += [(-1.2, r, str(r + 1)) for r in range(len(self.grid))]
        self.chance.shuffle(texts)
        for shift in {0, self.shadow}:
            for col, row, text in texts:
                draw(left + col * across + shift, top - row * down - shift, text)

    def draw_bank(self, canvas, left, top):
        if self.label:
            canvas.setFont("Helvetica-Bold", 13)
            canvas.drawString(left, top, self.label)
            top -= 20
        for n, word in enumerate(self.words):
            x, y = left + n % self.columns * 140, top - n // self.columns * 15
            text = {"number": f"{n + 1}. ", "bullet": "• "}.get(self.marker, "") + word
            if self.marker == "box" and not self.centred:
                canvas.setFont("ZapfDingbats", 9)
                canvas.drawString(x - 11, y, "❏")
            canvas.setFont(self.font, 9)
            if self.centred:
                canvas.drawCentredString(x + 55, y, text)
            else:
                canvas.drawString(x, y, text)


def masked(grid, keep, mark=" "):
    return [
        "".join(letter if keep(r, c) else mark for c, letter in enumerate(row))
        for r, row in enumerate(grid)
    ]


def rounded(grid):
    rows, cols = len(grid), len(grid[0])
    return masked(
        grid, lambda r, c: ((2 * r + 1) / rows - 1) ** 2 + ((2 * c + 1) / cols - 1) ** 2 <= 1
    )


def side_by_side(*sheets, across=2):
    """Several pages made smaller to share one."""

    def draw(canvas):
        for n, sheet in enumerate(sheets):
            canvas.saveState()
            canvas.translate(n % across * WIDTH / 2, HEIGHT / 2 - n // across * HEIGHT / 2)
            canvas.scale(0.5, 0.5)
            sheet(canvas)
            canvas.restoreState()

    return draw


def lines(*texts, top=700, size=11, step=15, left=72):
    def draw(canvas):
        canvas.setFont("Helvetica", size)
        for n, text in enumerate(texts):
            canvas.drawString(left, top - n * step, text)

    return draw


def pdf(*pages, **options):
    """A page is a function that draws on a canvas, or a list of them."""
    file = io.BytesIO()
    canvas = Canvas(file, (WIDTH, HEIGHT), invariant=True, **options)
    for page in pages:
        for draw in page if isinstance(page, list) else [page]:
            draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def read(data):
    """A document's puzzles and errors, and its notes as one text."""
    log = Log()
    return list(read_document(data, "p", ReadOptions(), log)), "\n".join(
        map(str, log.notes.values())
    )


def contents(puzzle):
    """The cells and the sorted words of a Puzzle or a Worksheet."""
    return [[cell.strip() for cell in row] for row in puzzle.grid], sorted(puzzle.words)


def raw_page(content, about=b""):
    """A PDF of one page from its operators. /F is a font, and /Off a layer that is off."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<<"
        b"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/Properties<</Off 5 0 R>>>>>>",
        b"<</Length %d%b>>stream\n%b\nendstream" % (len(content), about, content),
        b"<</Type/OCG/Name(Answers)>>",
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.5\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def merged(*files):
    with pypdfium2.PdfDocument.new() as whole:
        for data in files:
            with pypdfium2.PdfDocument(data) as part:
                whole.import_pages(part)
        whole.save(file := io.BytesIO())
    return file.getvalue()
