"""Remakes fastsearch/data/letters.npz, the model that tells the letters of a picture.

It needs the extra `pictures`, and Debian's packages of the openly licensed fonts below:

    sudo apt-get install $(python datasets/make_letters.py --packages)
    python datasets/make_letters.py

DejaVu, STIX and Computer Modern are left out, because the tests draw their pictures in those.
"""

import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from fastsearch.read.pictures.model import LETTERS, PATH, activations, features_of, softmax
from fastsearch.read.pictures.patches import patch_of

FAMILIES = """anonymous-pro b612 cabin cantarell clear-sans comfortaa comic-neue courier-prime
    crosextra-caladea crosextra-carlito dosis ebgaramond fantasque-sans firacode freefont-ttf go
    inconsolata inter jetbrains-mono karla lato league-spartan liberation2 linuxlibertine noto-mono
    open-sans oxygen paratype play quicksand roboto-slab roboto-unhinted sil-andika sil-charis tuffy
    urw-base35 vollkorn
    adf-gillius adf-universalis agave allerta averia-sans-gwf averia-serif-gwf bebas-neue
    hermit humor-sans junction klee league-mono lemonada manrope monofur mononoki
    national-park opendin quattrocento roadgeek rocknroll seto sora tiresias
    tomsontalks yanone-kaffeesatz yusei-magic"""
PACKAGES = [f"fonts-{family}" for family in FAMILIES.split()]
# These are the commonest on worksheets, or are drawn like the commonest.
COMMON = "liberation2|urw-base35|freefont|carlito|comic-neue|open-sans|roboto-unhinted"
NO_LETTERS = (
    r"(?i)symbol|D050000|Z003|initial|-In|_I\.|_K\.|_C\.|smallcaps|SC\b|allsc|hairline|thin"
)
# What must not be taken for a letter. Look-alikes, such as 0 and the Cyrillic А, are left out.
OTHERS = (
    "23456789&@#?%$*+=<>•ÑÉÈÊÁÀÂÃÄÅÇÍÓÔÕÖØÚÜÆŒŁŠŽČĄĘİĞŞÐÞñéèêáàâãäåçíîïóôõöøúüßæłšžčąęğş"
    "ÌÎÏËÒÙÛÝĆŃŚŹŻŘŐìëòùûýćńśźżřő1111111ììííïгггг"  # The nearest to a letter come more often.
    "БГДЖЗИЙЛПФЦЧШЩЪЫЭЮЯбгджзийлфцчшщъыэюяΔΘΛΞΣΨΩβδζθλξπσφψ"
)
TURNABLE = "ABCDEFGJKLPQRTUVYaefghjkmrty"  # They are no other letter when turned or mirrored.
EM = 64  # pixels, at which fonts are drawn
HEAVIER = {0: 0.76, 1: 0.12, 2: 0.08, 3: 0.04}  # pixels added round a stroke, and how often
HEAVIEST = 0.72  # of the box of a B that may be ink. With more, its holes have closed.
BENT_SHARE, BEND = 0.5, 0.035  # of the glyphs; of the em
SAMPLES, OTHER_SHARE = 280_000, 0.22
LAYERS = 400, 160
EPOCHS, BATCH, RATE = 14, 256, 2e-3


def font_files(package):
    listed = subprocess.run(["dpkg", "-L", package], capture_output=True, text=True, check=True)
    files = [path for path in listed.stdout.splitlines() if path.endswith((".ttf", ".otf"))]
    return sorted(path for path in files if not re.search(NO_LETTERS, path.rpartition("/")[2]))


class Face:
    def __init__(self, path, heavier):
        self._font, self._drawn, self._heavier = ImageFont.truetype(path, EM), {}, heavier
        self._missing = self._draw("\uffff").tobytes()
        self.weight = 0.15 if re.search("(?i)ital|obli|it\\.", path) else 1
        self.weight *= HEAVIER[heavier]

    def is_legible(self):
        if not all(map(self.glyph, LETTERS)):
            return False
        bold = self.glyph("B")
        return not self._heavier or np.mean(bold.crop(bold.getbbox())) < 255 * HEAVIEST

    @cached_property
    def has_small_letters(self):
        """Some draw capitals in their place."""
        return self.glyph("n").getbbox()[1] > self.glyph("h").getbbox()[1] + EM / 16

    def glyph(self, text):
        """None if the font lacks it."""
        if text not in self._drawn:
            image = self._draw(text)
            self._drawn[text] = (
                image if image.getbbox() and image.tobytes() != self._missing else None
            )
        return self._drawn[text]

    def tall(self, text):
        _, top, _, bottom = self.glyph("h" if text.islower() else "H").getbbox()
        return bottom - top

    def _draw(self, text):
        image = Image.new("L", (2 * EM, 2 * EM))
        ImageDraw.Draw(image).text(
            (EM, EM), text, 255, self._font, "mm", stroke_width=self._heavier
        )
        return image


def other_than_a_letter(face, chance):
    """(an image or None, the letter that gives its scale)."""
    kind, letter = chance.random(), chance.choice(list(TURNABLE))
    if kind < 0.66:
        text = chance.choice(list(OTHERS))
        return face.glyph(text), text
    if kind < 0.74:
        return face.glyph(letter + chance.choice(list(TURNABLE))), letter
    if kind < 0.84:
        letter = chance.choice(list("ABEFGJKPQRTYafgkrty"))
        return face.glyph(letter).rotate(90 * chance.integers(1, 4)), letter
    if kind < 0.87:
        letter = chance.choice(list("BCDEFGKNPRaefhkr"))
        return ImageOps.mirror(face.glyph(letter)), letter
    image = face.glyph(letter).copy() if kind < 0.95 else Image.new("L", (2 * EM, 2 * EM))
    draw, reach = ImageDraw.Draw(image), chance.uniform(0.25, 0.5, 2) * EM
    if chance.random() < 0.5:
        shape = draw.ellipse if chance.random() < 0.6 else draw.rectangle
        shape([*(EM - reach), *(EM + reach)], 255)
    else:
        points = EM + chance.uniform(-0.6, 0.6, (chance.integers(4, 8), 2)) * EM
        draw.line(points.ravel().tolist(), 255, int(chance.integers(3, 9)))
    return image, letter


def bent(image, chance):
    """As another designer might have drawn it, with its bars and bowls a little elsewhere."""
    knots = [0, 3 * EM // 4, EM, 5 * EM // 4, 2 * EM]
    moved = np.stack(np.meshgrid(knots, knots, indexing="ij"), -1).astype(float)
    moved[1:-1, :, 0] += chance.normal(0, BEND * EM / 2, (3, 1))
    moved[:, 1:-1, 1] += chance.normal(0, BEND * EM / 2, 3)
    moved += chance.normal(0, BEND * EM / 3, moved.shape)
    mesh = [
        (
            (knots[x], knots[y], knots[x + 1], knots[y + 1]),
            moved[[x, x, x + 1, x + 1], [y, y + 1, y + 1, y]].ravel().tolist(),
        )
        for x, y in np.ndindex(4, 4)
    ]
    return image.transform(image.size, Image.Transform.MESH, mesh, Image.Resampling.BILINEAR)


def worn(image, tall, chance):
    """The patch of a glyph as a screen, a scanner or a camera might give it."""
    height = np.exp(chance.uniform(np.log(8), np.log(36)))
    stretch, shear, turn = np.exp(chance.normal(0, 0.09)), *chance.normal(0, [0.04, 0.025])
    steps = np.array([[stretch, shear + turn], [-turn, 1]]) * tall / height / 2
    side = int(2.2 * height) + 4
    corner = EM + chance.uniform(-2, 2, 2) - steps.sum(axis=1) * side
    place = np.column_stack([steps, corner]).ravel().tolist()
    image = image.transform(
        (2 * side,) * 2, Image.Transform.AFFINE, place, Image.Resampling.BILINEAR
    )
    if chance.random() < 0.6:
        image = image.filter(
            ImageFilter.GaussianBlur(float(2 * height * chance.uniform(0.01, 0.055)))
        )
    ink = np.asarray(image.reduce(2), np.float32)
    ink = ink / max(ink.max(), 1)
    ink += chance.normal(0, chance.uniform(0, 0.06), ink.shape).astype(np.float32) * (ink > 0)
    if chance.random() < 0.3:  # A copier makes strokes thicker or thinner, and their edges hard.
        ink = np.clip((ink - chance.uniform(0.3, 0.55)) * chance.uniform(2, 8) + 0.5, 0, 1) * (
            ink > 0.1
        )
    return patch_of(np.float32(ink), np.eye(2) * height * chance.uniform(0.88, 1.14))


def samples_of(package, count):
    chance = np.random.default_rng(PACKAGES.index(package))
    faces = [Face(path, heavier) for path in font_files(package) for heavier in HEAVIER]
    faces = [face for face in faces if face.is_legible()]
    weights = np.array([face.weight for face in faces])
    patches, classes = [], []
    for face in chance.choice(faces, count, p=weights / weights.sum()):
        kind = len(LETTERS) if chance.random() < OTHER_SHARE else chance.integers(len(LETTERS))
        if kind < len(LETTERS):
            image, text = face.glyph(LETTERS[kind]), LETTERS[kind]
        else:
            image, text = other_than_a_letter(face, chance)
        if image and (face.has_small_letters or not text.islower()):
            image = bent(image, chance) if chance.random() < BENT_SHARE else image
            patches.append(worn(image, face.tall(text), chance))
            classes.append(kind)
    features = [
        features_of(np.array(patches[at : at + BATCH])) for at in range(0, len(patches), BATCH)
    ]
    return np.concatenate(features).astype(np.float16), np.array(classes)


def trained(features, classes):
    """By Adam, with a rate that falls to nothing."""
    chance, weights = np.random.default_rng(0), []
    for before, after in pairwise([features.shape[1], *LAYERS, len(LETTERS) + 1]):
        matrix = chance.normal(0, (2 / before) ** 0.5, (before, after))
        weights += matrix.astype(np.float32), np.zeros(after, np.float32)
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    steps = EPOCHS * len(classes) // BATCH
    for step in range(steps):
        rows = chance.integers(len(classes), size=BATCH)
        layers = activations(features[rows].astype(np.float32), weights)
        error = softmax(layers.pop()) + np.float32(1e-12)  # Denormal numbers would be slow.
        error[np.arange(BATCH), classes[rows]] -= 1
        slopes = []
        for layer, matrix in zip(reversed(layers), weights[-2::-2], strict=True):
            slopes[:0] = layer.T @ error + 0.01 * matrix, error.sum(axis=0)
            error = error @ matrix.T * (layer > 0) if layer is not layers[0] else error
        rate = RATE * min(step / 200, 1 - step / steps)
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            slope += 1e-10
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weight -= rate * mean / (np.sqrt(square) + 1e-6)
    return weights


def main():
    shares = np.array([4 if re.search(COMMON, package) else 1 for package in PACKAGES])
    with ProcessPoolExecutor() as pool:
        parts = list(pool.map(samples_of, PACKAGES, SAMPLES * shares // shares.sum()))
    features, classes = map(np.concatenate, zip(*parts, strict=True))
    weights = trained(features, classes)
    np.savez_compressed(PATH, *(each.astype(np.float16) for each in weights))
    guesses = activations(features[::20].astype(np.float32), weights)[-1].argmax(axis=1)
    print(f"{np.mean(guesses == classes[::20]):.1%} of its own samples are told right")


if __name__ == "__main__":
    print(*PACKAGES) if "--packages" in sys.argv else main()
