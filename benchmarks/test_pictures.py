"""Folders of pictures: screenshots, and photos of 12 million pixels."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from workloads import FASTSEARCH, random_grids, run, with_own_words, write_folder


def screenshot(rows, cell=48):
    image = Image.new("RGB", ((len(rows[0]) + 4) * cell, (len(rows) + 4) * cell), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(0.6 * cell)
    for row, col in np.ndindex(len(rows), len(rows[0])):
        draw.text(((col + 2.5) * cell, (row + 2.5) * cell), rows[row][col], "black", font, "mm")
    return image


def photo(rows):
    image = Image.new("RGB", (3000, 4000), "wheat")
    image.paste(screenshot(rows, 140), (170, 500))
    return image.rotate(2, Image.Resampling.BILINEAR, fillcolor="wheat")


def found(path):
    """The rows of a table, without the folders and endings of their files."""
    parts = (row.split("\t", 1) for row in path.read_text().splitlines()[1:])
    return sorted((name.rpartition("/")[2].partition(".")[0], rest) for name, rest in parts)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("draw", "ending", "count"), [(screenshot, ".png", 50), (photo, ".jpg", 20)]
)
def test_a_folder(timed, home, words, sized, draw, ending, count, threads):
    texts = list(with_own_words(random_grids(words, sized(count)), words))
    typed = write_folder(home / f"typed{ending}{threads}", texts)
    (folder := home / f"pictures{ending}{threads}").mkdir()
    for path in typed.iterdir():
        grid, bank = path.read_text().split("\n\n")
        draw([row.split() for row in grid.splitlines()]).save(folder / (path.stem + ending))
        (folder / f"{path.stem}.words").write_text(bank)
    output, expected = home / "out.tsv", home / "expected.tsv"
    command = *FASTSEARCH, "solve", folder, "--threads", threads, "-o", output
    timed(f"{count} of {draw.__name__}", output, *command, rounds=1)
    run(*FASTSEARCH, "solve", typed, "-o", expected)
    assert found(output) == found(expected)
