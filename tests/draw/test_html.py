import json
import re
from html.parser import HTMLParser

import pytest

import fastsearch
import oracle
from fastsearch.draw import paper
from support import GRID, PUZZLE, WORDS, write


def tags_of(page):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    return tags


def texts(tag, page):
    return re.findall(f"<{tag}\\b[^>]*>(.*?)</{tag}>", page)


@pytest.mark.parametrize("command", ["solve", "convert"])
def test_pages_are_self_contained_and_keep_text_as_text(command, run):
    record = {"title": "<i>&", "grid": [["<", "A"]], "words": ["<script>", "A"]}
    tags = tags_of(run(command, write("a.json", json.dumps(record)), "-f", "html").out)
    assert not any(tag in ("script", "i") or {"src", "href"} & set(more) for tag, more in tags)


def test_each_match_is_ringed(run):
    tags = tags_of(run("solve", write("a.txt", PUZZLE), write("b.txt", PUZZLE), "-f", "html").out)
    angles = {"E": 0, "SE": 45, "S": 90, "N": -90}
    expected = [
        f"translate({10 * c} {10 * r}) rotate({angles[d]})"
        for _, r, c, d, *_ in sorted(oracle.matches(GRID, WORDS))
    ]
    assert [attributes["transform"] for tag, attributes in tags if tag == "rect"] == expected * 2


def test_the_key_matches_the_puzzles_sheet_for_sheet(run):
    write("in/a.txt", "River life\n\n" + PUZZLE + "OTTER\n")
    write("in/b.txt", "")
    write("in/c.txt", PUZZLE)
    pages, key = (run(command, "in", "-f", "html").out for command in ("convert", "solve"))
    assert texts("h2", pages) == texts("h2", key) and len(texts("h2", key)) == 3
    assert texts("h2", key)[0] == "River life" and "a.txt" in texts("p", key)[0]
    assert texts("bdi", pages) == [*WORDS, "OTTER", *WORDS]
    assert sorted(texts("bdi", key)) == sorted(texts("bdi", pages))
    assert texts("text", pages) == [*"".join(GRID)] * 2 and "<rect" not in pages


def test_a_grid_too_large_to_print_gets_a_note(run):
    done = run("convert", write("a.txt", ("AB" * 80 + "\n") * 3), "-f", "html")
    assert "150x150" in done.err and "3x160" in done.out


def test_a_wrapped_word_has_an_open_ring_for_each_stretch(run):
    write("a.txt", "T E R X O T\nQ Z K A W J\n\nOTTER\n")
    pages = [
        run("solve", "a.txt", "--wrap", "-f", "html").out,
        run("check", "a.txt", "--wrap", "--directions", "S", "-f", "html", status=1).out,
        fastsearch.solve(["TERXOT", "QZKAWJ"], ["OTTER"], wrap=True)._repr_html_(),
    ]
    for page in pages:
        assert [(at["transform"], at["d"]) for tag, at in tags_of(page) if tag == "path"] == [
            ("translate(40 0) rotate(0)", "M15.0 -4H0a4 4 0 0 0 0 8H15.0"),
            ("translate(0 0) rotate(0)", "M-5.0 -4H20.0a4 4 0 0 1 0 8H-5.0"),
        ]
        assert "(0, 4) E, wraps to (0, 2)" in page and "<rect" not in page


@pytest.mark.parametrize("rows, cols", [(5, 5), (15, 15), (40, 40), (8, 40), (40, 8)])
@pytest.mark.parametrize("words", [0, 20, 60])
def test_a_sheet_fits_a4_and_letter_in_type_that_can_be_read(rows, cols, words):
    fit = paper.fit("River life", "", (rows, cols), ["KINGFISHERS"] * words)
    cell = fit.grid_width / (cols + 1)
    bank = -(-words // fit.columns) * fit.list_points * 1.4 * 25.4 / 72
    assert fit.grid_width <= 210 - 28 and 9 + cell * (rows + 1) + 3 + bank <= 279 - 28
    assert cell > 4 and fit.list_points >= 7
