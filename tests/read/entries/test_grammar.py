"""A list is cut alike as a word list, as a bank in any place, and as the cell of a record."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastsearch
from layouts import alone, together
from support import write

pytestmark = [pytest.mark.kernels, pytest.mark.filterwarnings("ignore")]
PLAIN = ["lantern", "copper", "violin", "harbour", "tulip", "walrus", "red fox", "cat's paw"]
ODD = [
    "t. rex",
    "e. coli",
    "J. Smith",
    "7 up",
    "1066",
    "apollo 11",
    "x ray",
    "circle",
    "key",
    "end",
]
MARKERS = [
    "{w}", "- {w}", "* **{w}**", "• {w}", "[ ] {w}", "- [x] {w}", "{n}. {w}", "{n}) {w}",
    "({n}) {w}", "#{n} {w}", "{n}-{w}", "{n} - {w}", "{n}. ☐ {w}", "{a}) {w}", "{a}. {w}",
    "{A}. _{w}_",
]  # fmt: skip
CLUES = ["", "", ": it is quite small", " = you may see it", " - one of many", " (it is hard)"]
JOINS = [
    ", ".join, "; ".join, "\t".join, " / ".join, "    ".join,
    lambda words: f"{', '.join(words[:-1])} and {words[-1]}.",
]  # fmt: skip
MANY = [
    "dog",
    "owl",
    "acorn",
    "badger",
    "pebble",
    "heron",
    "newt",
    "meadow",
    "stoat",
    "otter",
    "elk",
]


def grid_of(words):
    """Each word stands in a row of its own, backwards."""
    rows = ["".join(filter(str.isalnum, word)).upper()[::-1].rjust(14, "Q") for word in words]
    return "".join(" ".join(row) + "\n" for row in rows)


def pages(text, words):
    grid = grid_of(words)
    return [
        page
        for label in ("", "Words:\n")
        for page in (f"{grid}\n{label}{text}\n", f"Our spring fair\n\n{label}{text}\n\n{grid}")
    ]


def drawn(seed):
    chance = random.Random(seed)
    words = chance.sample(chance.sample(PLAIN, 4) + chance.sample(ODD, 2), 6)
    if chance.random() < 0.3:
        return chance.choice(JOINS)(words), words
    line = chance.choice(MARKERS) + chance.choice(CLUES)
    marked = (
        line.format(w=word, n=n + 1, a="abcdef"[n], A="ABCDEF"[n]) for n, word in enumerate(words)
    )
    return "\n".join(marked), words


@given(st.integers(0, 1 << 32))
def test_every_entry_comes_back_everywhere(seed):
    text, words = drawn(seed)
    assert fastsearch.load_words(write("list.txt", text)) == words
    [row] = fastsearch.summarize({"grid": ["Q"], "words": text})
    assert row.missing == "; ".join(words)
    banks = [[read.words for read in page] for page in together(pages(text, words))]
    assert banks == [[words]] * 4


@pytest.mark.parametrize(
    "text, words",
    [
        ("e. coli\nt. rex", ["e. coli", "t. rex"]),
        ("3-D\n7-Up\n4-H", ["3-D", "7-Up", "4-H"]),
        ("a. lincoln\nb. obama\nnewt\nowl\nhen", ["a. lincoln", "b. obama", "newt", "owl", "hen"]),
        ("a. newt   c. owl\nb. hen   d. elk", ["newt", "owl", "hen", "elk"]),
        ("250. newt\n260. owl\n520. hen", ["newt", "owl", "hen"]),
        ("١. newt\n٢. owl", ["newt", "owl"]),
        (
            "1 Kings\n2 Kings\n1 John\n2 John\nRuth",
            ["1 Kings", "2 Kings", "1 John", "2 John", "Ruth"],
        ),
        ("1-D\n2-D\n3-D", ["1-D", "2-D", "3-D"]),
        ("1.newt\n2.7-Up\n3.owl\n4.3 bears", ["newt", "7-Up", "owl", "3 bears"]),
        ("1.3 bears\n2.newt\n3.owl", ["3 bears", "newt", "owl"]),
        ("1. newt\n2. owl\n3.5 inch\n4. hen", ["newt", "owl", "3.5 inch", "hen"]),
        ("1.disk, 2.5 inch\n2.tape, reel\n3.drum", ["disk", "2.5 inch", "tape", "reel", "drum"]),
        ("1.5kg\n2.5kg\n3.5kg", ["1.5kg", "2.5kg", "3.5kg"]),
        ("1 - newt\tit lives in a pond\n2 - owl\tit hoots, they say", ["newt", "owl"]),
        *[(gap.join(f"• {word}" for word in MANY), MANY) for gap in ("\t", "; ", "  ", " ")],
        ("1. newt 2. owl 3. t. rex", ["newt", "owl", "t. rex"]),
        ("newt, owl, salt and pepper", ["newt", "owl", "salt and pepper"]),
    ],
)
def test_a_marker_belongs_to_the_list(text, words):
    assert fastsearch.load_words(write("list.txt", text)) == words
    assert alone(f"{grid_of(words)}\nWords:\n{text}\n")[0][0].words == words


@pytest.mark.parametrize(
    "text, words",
    [
        ("A. Lincoln\nB. Obama\nC. Darwin", ["A. Lincoln", "B. Obama", "C. Darwin"]),
        ("9. newt\n4. owl\n12. hen\n1. elk", ["newt", "owl", "hen", "elk"]),
        ("1066: newt\n1215: owl", ["newt", "owl"]),
        ("i. newt\nii. owl\niii. hen", ["newt", "owl", "hen"]),
        ("7) newt\n3) owl\n1) hen", ["newt", "owl", "hen"]),
        ("1. It hoots (owl)\n2. It clucks (hen)", ["owl", "hen"]),
        ("newt, owl, salt and pepper.", ["newt", "owl", "salt and pepper"]),
        ("circle square oval star", ["circle", "square", "oval", "star"]),
        ("7 up 48\nnewt 73\nowl 21\nhen 2", ["7 up", "newt", "owl", "hen"]),
        ("1 apollo 11\n2 newt\n3 owl", ["apollo 11", "newt", "owl"]),
        ("Placed: 2\n1. newt\n2. owl", ["newt", "owl"]),
    ],
)
def test_the_grid_has_the_last_word(text, words):
    assert alone(f"{grid_of(words)}\n{text}\n")[0][0].words == words


def test_a_misprint_never_makes_the_remarks_a_bank():
    grid = grid_of(["gold", "iron", "tin", "lexd", "aufesnpb"])
    [read], _ = alone(f"{grid}\nGold (Au)\nIron (Fe)\nTin (Sn)\nLead (Pb)\n")
    assert read.words == ["Gold", "Iron", "Tin", "Lead"]


def test_signs_that_are_no_emphasis():
    words = ["A*", "_private", "(s)he"]
    assert fastsearch.load_words(write("list.txt", "\n".join(words))) == words


def test_a_bank_that_stands_in_the_grid_as_it_is_printed():
    [read], notes = alone("C A T Q Z\nD O G X J\nH E N V K\nO W L Q Z\n\nCat\nDog\nHen\nOwl\n")
    assert (read.words, notes) == (["Cat", "Dog", "Hen", "Owl"], [])


@pytest.mark.parametrize("marker", ["{n}.", "{n})", "{a}."])
@pytest.mark.parametrize("rest", [["by Ann Lee"], ["Otter", "Stoat"]])
def test_the_end_of_a_bank_is_numbered_as_its_start_is(marker, rest):
    words = ["Newt", "Badger", "Red Fox", "Heron", "Acorn", "Good Luck"]
    marked = [f"{marker.format(n=n + 1, a='abcdef'[n])} {word}" for n, word in enumerate(words)]
    grid = grid_of(["newtbadger", "redfoxheron", "acornotter", "goodluck", "stoat"]).splitlines()
    beside = [f"{row}    {entry}" for row, entry in zip(grid, marked, strict=False)]
    [read], _ = alone("\n".join([*beside, " " * 31 + marked[-1], *rest, ""]))
    assert read.words[:6] == words
