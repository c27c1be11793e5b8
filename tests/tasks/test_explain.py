"""The roles that `explain` shows."""

import json

from files import LETTERS, xlsx

from support import BANK, GRID, rows, write


def roles(found):
    return [(line, role) for _, line, role, _ in found]


def test_every_line_that_is_not_blank_has_a_role(table):
    text = "Pets\n\nC A T X    cat\nX D O G    dog\n\nPage 1\n\nAnswer Key: CAT E @ (1, 1)\n"
    found = table("explain", write("p.txt", text))
    beside = [(3, "grid"), (3, "words"), (4, "grid"), (4, "words")]
    assert roles(found) == [(1, "title"), *beside, (6, "other"), (8, "key")]
    assert all(shown == text.splitlines()[line - 1] for _, line, _, shown in found)


def test_a_refused_file_shows_what_was_understood(run):
    done = run("explain", write("p.txt", "Pets\n\nC A T\nD O\nC O W\n"), status=2)
    assert "grid   D O" in done.out and done.err.startswith("p.txt:4: this row has 2 cells")


def test_every_files_note_is_given(run):
    for name in "ab":
        write(f"in/{name}.txt", rows(" ") + "\n" + BANK + "\nAnn Lee\n")
    assert run("explain", "in").err.count("'Ann Lee' was passed over") == 2


def test_sheets_and_json(table):
    write("a.xlsx", xlsx(A=[*LETTERS, [], ["PLUM"]]))
    write("b.json", json.dumps({"grid": GRID, "words": ["PLUM"]}))
    for name in "a.xlsx", "b.json":
        assert [role for _, role in roles(table("explain", name))] == ["grid"] * 4 + ["words"]


def test_its_report_is_no_puzzle(run):
    write("in/a.txt", rows(" ") + "\n" + BANK)
    for name in "in/roles.txt", "in/roles.csv":
        run("explain", "in/a.txt", "-o", name)
    assert run("solve", "in", "-f", "csv").out == run("solve", "in/a.txt", "-f", "csv").out


def test_a_folder_is_shown_as_its_files_are(table):
    texts = ["Pets\n\nC A T X    cat\nX D O G    dog\n", rows(" ") + "\nWords:\n" + BANK] * 3
    names = [write(f"in/{number}.txt", text) for number, text in enumerate(texts)]
    assert table("explain", "in") == [row for name in names for row in table("explain", name)]
