"""Pages of text: what is read silently, what with a note, and what is refused."""

from itertools import zip_longest

from support import BANK, GRID, WORDS, rows

RULE = "+---" * 6 + "+\n"
LINE = "".join(GRID) + "\n"
COMMAS = ", ".join(WORDS) + "\n"


def numbered(template, separator=" ", first=1):
    return "".join(
        template.format(n, separator.join(row)) + "\n" for n, row in enumerate(GRID, first)
    )


def padded(*lines):
    return "".join(line + "," * (5 - line.count(",")) + "\r\n" for line in lines)


def beside(left, right, gap):
    pairs = zip_longest(left.splitlines(), right, fillvalue="")
    return "".join(row.ljust(len(left.split("\n")[0])) + gap + word + "\n" for row, word in pairs)


GRIDS = {
    "packed": rows(),
    "no last line feed": rows().strip(),
    "spaced": rows(" ", after="  "),
    "indented": "\n\n" + rows("  ", before="    "),
    "indented by a tab": rows(" ", before="\t"),
    "sloppy indent": " " + rows(" "),
    "double-spaced": rows(" ", end="\n\n"),
    "packed and double-spaced": rows(end="\n\n"),
    "tabs": rows("\t", after="\t"),
    "commas and spaces": rows(", "),
    "closing commas": rows(",", after=","),
    "semicolons": ";;;;;\n" + rows(";") + ";;;;;\n",
    "quoted": rows('","', '"', '"'),
    "margins": ",,,,,,,,\n" + rows(",", before=",,", after=","),
    "a row to a cell": rows(before='"', after='",,'),
    "bars": rows("|"),
    "ruled": RULE + rows(" | ", "| ", " |", "\n" + RULE),
    "framed": "┌─────┐\n" + rows(" ", "│ ", " │") + "└─────┘\n",
    "markdown": "| | | | | | |\n|-|-|-|-|-|-|\n" + rows("|", "|", "|"),
    "numbered": "  1 2 3 4 5 6\n" + numbered("{} {}"),
    "numbered from 0": "    0 1 2 3 4 5\n  +------------\n" + numbered("{} | {}", first=0),
    "numbered on all sides": "  1 2 3 4 5 6\n" + numbered("{0} {1} {0}") + "  1 2 3 4 5 6\n",
    "lettered columns": ",A,B,C,D,E,F\n" + numbered("{},{}", ","),
    "lettered rows": "  1 2 3 4 5 6\n"
    + "".join(f"{n} {' '.join(r)}\n" for n, r in zip("ABCD", GRID, strict=True)),
    "numbered and packed": numbered("{}: {}", ""),
    "numbered with a corner": "row,1,2,3,4,5,6\n" + numbered("{},{}", ","),
    "numbered below": numbered("{} {}") + "  1 2 3 4 5 6\n",
    "underlined cells": " ___________\n" + rows("|", "|", "|\n|_|_|_|_|_|_|"),
    "full-width commas": rows("，"),
    "a title about words": "Sight Words: Grade 1\n\n" + rows(" "),
    "an instruction": "Find the words: they go across and down.\n\n" + rows(" "),
    "a title with a comma in a cell": '"Orchard, fruit",,,,,\n' + rows(","),
    "a form to fill in": "Name:\tDate:\n" + rows(" "),
    "title": "Orchard, week 3\n\n" + rows(" "),
    "touching title": "In the orchard\n" + rows(),
    "one-word title": "ORCHARD\n\n" + rows(),
    "underlined title": "Fruit\n=====\n" + rows(" "),
    "comment": "# fruit\n" + rows(" "),
    "size": "4 6\n" + rows(),
    "size with x": "4 X 6\n\n" + rows(" "),
    "size below a title": "FRUIT\n4x6\n" + rows(),
    "size in a sheet": padded("4,6") + rows(","),
    "size on two lines": "4\n6\n" + LINE,
    "size, double-spaced": "4x6\n\n" + rows(end="\n\n"),
    "two titles": "Wordsearch\nOrchard\n\n" + rows(),
    "row ends": rows(after="-"),
    "semicolons for row ends": rows(" ", after=";"),
    "rows of a program": rows("', '", "['", "'],"),
    "rows that run on": "4 6\nPLUMXB QEZKGA\nJWAVIY LIMRFN\n",
    "a frame of stars": "*" * 15 + "\n" + rows(" ", "* ", " *") + "*" * 15,
    "cells in brackets": rows("][", "[", "]"),
    "old Mac": rows("\xa0", end="\r"),
}
PUZZLES = {
    "blank line": rows() + "\n" + BANK,
    "label": rows(" ") + "Words: " + COMMAS,
    "label below packed rows": rows() + "Word Bank:\n" + BANK,
    "label with no colon": rows(" ") + "\nFind these words\n\n" + BANK,
    "bare label": rows() + "\nWORDS\n" + COMMAS,
    "touching bare label": rows() + "Words\n" + BANK,
    "foreign label": rows(" ") + "Wörter: " + COMMAS,
    "one line": rows(" ") + "\n" + " ".join(WORDS),
    "counted rows": "4x6\n" + rows() + BANK,
    "counted rows and words": "4 6 4\n" + rows(" ") + BANK,
    "contest": "1\n\n4 6\n" + rows() + "4\n" + BANK,
    "contest with words on a line": "1\n4 6\n" + rows() + "4\n" + " ".join(WORDS),
    "words above": ",".join(WORDS) + "\n" + rows(","),
    "labelled words above": "Words:\n" + BANK + "\n" + rows(),
    "words above numbers": COMMAS + "  1 2 3 4 5 6\n" + numbered("{} {}"),
    "words above a size": COMMAS + "4x6\n" + rows(),
    "instruction below": rows(" ") + "\nWords can go any way.\n\nWords to find (4)\n" + BANK,
    "label with a dash": rows(" ") + "\nWords - " + COMMAS,
    "tight label": rows(" ") + "\nPalabras:" + ",".join(WORDS),
    "counted words in a sheet": rows(",") + padded("", "4", *WORDS),
    "instruction above": "Find the words:\n" + rows() + "\n" + BANK,
    "double-spaced": rows(" ", end="\n\n") + BANK,
    "Excel": "\ufeff"
    + padded("Orchard fruit", "", *map(",".join, GRID), "", "", "Words", *WORDS, ""),
    "Excel with a cell of words": rows(",") + padded("") + f'"{COMMAS.strip()}",,,,,\n',
    "worksheet": "Name: ______  Date: ____\n\nORCHARD WORD SEARCH\n\n"
    + rows("  ", "  ")
    + "\nWord Bank:\n"
    + "".join(f" • {word}\n" for word in WORDS),
    "tick boxes in columns": rows(" ") + "\n☐ PLUM   ☐ PEAR\n☐ FIG    ☐ BAY\n",
    "numbered words": rows() + "\n1. PLUM   2. PEAR\n3. FIG    4. BAY\n",
    "touching words": rows(" ") + BANK,
    "unlabelled words above": BANK + "\n" + rows(),
    "a title in another case": "Orchard\n" + rows() + "\n" + BANK,
    "counts in another order": "4\n" + BANK + "4 6\n" + rows(),
    "beside": "Orchard\n\n" + beside(rows(" "), WORDS, "    "),
    "beside, and longer": beside(rows(" "), ["Words:", *WORDS], "    "),
    "beside, in a sheet": beside(rows(","), WORDS, ",,"),
    "beside packed rows": beside(rows(), WORDS, "    "),
    "at the left": beside("".join(f"{w:4}\n" for w in WORDS), rows(" ").splitlines(), "   "),
    "tags": "[words]\n" + BANK + "[grid]\n" + rows(","),
    "flag and count": "4 6\n" + rows() + "NO_WRAP\n4\n" + BANK,
    "footers": rows(" ") + "\n" + BANK + "\nGood luck!\n© 2026 Example Press\n\n- 3 -\n",
    "markers": "# START\n" + rows(" ") + " ".join(WORDS) + "\n# END\n",
    "clues": rows(" ") + "\n" + "".join(f"{word}: a fruit\n" for word in WORDS),
    "places": rows(" ") + "\n" + "".join(f"{word} (1, 2) down\n" for word in WORDS),
    "blanks to tick": rows(" ") + "\nPLUM ____   PEAR ____\nFIG ____   BAY ____\n",
    "a sentence": rows(" ") + "\nFind: PLUM, PEAR, FIG and BAY.\n",
    "a count on the line": rows(" ") + "\n4 " + " ".join(WORDS),
    "slashes": rows(" ") + "\n" + " / ".join(WORDS),
    "kinds of word": rows(" ") + "\nStone: PLUM\nPip: PEAR\nOther: FIG, BAY\n",
    "a line before the words": rows(" ") + "\nLook in the grid for\n\n" + BANK,
    "beside rules": beside(RULE + rows(" | ", "| ", " |", "\n" + RULE), WORDS, "   "),
    "beside double-spaced rows": beside(rows(" ", end="\n\n"), WORDS, "    "),
    "markdown": "# Fruit\n```\n" + rows(" ") + "```\n**Words:**\n" + BANK,
    "generator": "-----\n WORD SEARCH\n-----\n"
    + rows(" ")
    + "\nFind these words: "
    + COMMAS
    + "* Words can go E, and, S.\n\nAnswer Key: PLUM E @ (1, 1), PEAR SE @ (1,\n1)\n",
}
# (text, the rows that it should give)
SHAPES = {
    "holes": ("A.B\n#C_\n", ["A.B", ".C."]),
    "a row of holes": ("ABC\n###\n___\n", ["ABC", "...", "..."]),
    "empty cells": ("A,,B\n,,\n,C,\n", ["A.B", "...", ".C."]),
    "shaped": ("  A\nB C D\nE   F\n", [".A.", "BCD", "E.F"]),
    "shaped and wide": ("   猫\n一 二 三\n", [".猫.", "一二三"]),
    "dashes for filler": ("- A -\n- - -\n- B -\n", [".A.", "...", ".B."]),
    "dots for holes": ("· A •\nB C D\n", [".A.", "BCD"]),
    "packed and shaped": ("  CAT\n ZDOGQ\n  HEN\n", [".CAT.", "ZDOGQ", ".HEN."]),
    "shaped, above even words": (
        "  C\n DOG\nXYZAB\n\nCO\nOZ\n",
        ["..C..", ".DOG.", "XYZAB"],
    ),
    "cells of two letters": ("X QU I\nCH A T\n", ["XQUI", "CHAT"]),
    "digits": ("1 2 3\n4 5 6\n7 8 9\n", ["123", "456", "789"]),
    "digits that could count": ("1 2 3\n1 5 6\n2 8 9\n", ["123", "156", "289"]),
    "digits and letters": ("1 2 3\nA B C\nD E F\n", ["123", "ABC", "DEF"]),
    "packed digits": ("22\n34\n56\n", ["22", "34", "56"]),
    "ten numbered rows": ("".join(f"{n}\tC A T\n" for n in range(1, 11)), ["CAT"] * 10),
    "numbered holes": (",1,2,3\n1,C,A,T\n2,,,\n3,X,Y,Z\n", ["CAT", "...", "XYZ"]),
    "numbered blanks": ("  1 2 3\n1 C A T\n2 D O G\n3\n", ["CAT", "DOG", "..."]),
    "one numbered row": ("  1 2 3\n1 C A T\n", ["CAT"]),
    "numbered digits": ("1|4 5 6\n2|7 8 9\n", ["456", "789"]),
    "tens and units": ("                    1\n  1 2 3 4 5 6 7 8 9 0\n1 " + "A " * 10, ["A" * 10]),
    "bars with no frame": ("C|A|T\n|O|\nD|O|G\n", ["CAT", ".O.", "DOG"]),
    "an empty column in a frame": ("| |A|\n| |B|\n", [".A", ".B"]),
    "empty edges that a header counts": ("3x4\n,A,T,\n,O,G,\n,,,\n", [".AT.", ".OG.", "...."]),
    "one-letter words": ("大 熊 猫\n小 狗 子\n\n猫, 狗, 熊\n", ["大熊猫", "小狗子"]),
    "one row": ("C A T\n", ["CAT"]),
    "one row and its words": ("C A T D O G\n\nCAT\nDOG\n", ["CATDOG"]),
    "one column": ("C\nA\nT\n", ["C", "A", "T"]),
    "side alone": ("2\nABCD\n", ["AB", "CD"]),
    "square on two lines, counted words": ("2\n2\nAB\nCD\n1\nABC\n", ["AB", "CD"]),
    "empty": (" \n\n", []),
}
# (text, rows, what the note says)
GUESSES = {
    "title like a row": ("FRUITS\n\n" + rows(), GRID, "--layout"),
    "spaced title": ("F R U I T\n\n" + rows(" "), GRID, "--layout"),
    "a label spelled like the words": (rows() + "\nWORDS\n" + BANK, GRID, "'WORDS'.*heading"),
    "a title on the words above": ("Orchard\n" + BANK + "\n" + rows(" "), GRID, "heading"),
    "header that does not fit": ("6 4\n" + rows(), GRID, "--layout"),
    "row numbers alone": (numbered("{} {}"), GRID, "row numbers"),
    "column numbers alone": ("1 2 3 4 5 6\n" + rows(" "), GRID, "column numbers"),
    "square": ("abcdefghi\n\ncat\nrat\n", ["abc", "def", "ghi"], "--shape"),
    "square and a long word": ("abcdefghi\n\nhippopotamus\n", ["abc", "def", "ghi"], "--shape"),
    "title or damaged spaced row": ("CA T\nD O G\nX Y Z\n", ["DOG", "XYZ"], "--layout"),
    "rule or holes": ("C A T\n- - -\nD O G\n", ["CAT", "...", "DOG"], "rule"),
    "title or damaged row": ("MY PET\n" + rows(), GRID, "--layout"),
    "title of two rows": ("WORD\nHUNT\n\n" + rows(), GRID, "--layout"),
    "words on packed rows": (rows() + BANK, GRID, "equal length"),
    "footer": (rows(" ") + "\n" + BANK + "\nAnn Lee\n", GRID, "footer"),
    "heading": (rows(" ") + "\nFRUIT\n\n" + BANK, GRID, "heading"),
    "end marker": (rows(" ") + "\n" + "PLUM\nPEAR\nEND\n", GRID, "'END' was kept"),
    "empty row": ("A,B,,,,\n,,,,,\n" + rows(","), ["AB....", "......", *GRID], "holes"),
    "one letter above": ("A,,,,,\n,,,,,\n" + rows(","), GRID, "title"),
    "wrong count": (rows(" ") + "\n7\n" + BANK, GRID, "4 words"),
    "answers": (rows(" ") + "\n" + BANK + "\nPLUM\n E  G\n  A I\n   RF\n", GRID, "answers"),
    "square on its words": ("ABCDE" * 5 + "\nABC CDE\n", ["ABCDE"] * 5, "--shape"),
    "no square": ("abcde\n", ["abcde"], "--shape"),
    "rows after a blank line": (
        rows(grid=GRID[:2]) + "\n" + rows(grid=GRID[2:]),
        GRID[:2],
        "--layout",
    ),
    "header of digits": ("2 2\n1 3\n4 5\n", ["13", "45"], "--layout"),
    "stars": ("C*T\n**G\n", ["C*T", "**G"], "hole"),
    "missing words above": ("- kiwi\n- lime\n\n" + rows(" "), GRID, "Words:"),
    "missing words after a label": ("Words: Kiwi, Lime\n\n" + rows(" "), GRID, "as the words"),
    "unknown key": (rows(" ") + "\nSolution:\n" + rows(" "), GRID, "answer key"),
}
# (text, line, what the error says)
ERRORS = {
    "short row": ("ABCD\nEFGH\nIJK\nMNOP\n", 3, "3 cells where others have 4"),
    "short row among equal ones": ("CATS\nXXXX\nXXX\nXXXX\n", 3, "3 cells"),
    "short first row": ("ABC\nABCD\nABCD\n", 1, "3 cells"),
    "short spaced row": ("A B C\nA B\nA B C\n", 2, "2 cells"),
    "short CSV row": ("A,,C\nA,B\nA,B,C\n", 2, "2 cells"),
    "short double-spaced row": ("ABC\n\nABC\n\nAB\n\nABC\n", 5, "2 cells"),
    "not lined up": ("A B C\n A B\nA B C\n", 2, "2 cells"),
    "a space in a packed row": ("ABCD\nEF GH\nIJKL\nMNOP\n", 2, "no row"),
    "blank line among rows": ("A B C\nA B C\n\nA B C\n", 4, "looks like a row"),
    "row number skipped": ("  1 2 3\n1 C A T\n2 D O G\n4 X Y Z\n", 4, "4 follows 2"),
    "colon in the last row": ("C A T\nD O G\nX Y Z:\n", 3, "'Z:'"),
    "broken first case": ("1\n2 3\nCAT\nDO\n1\nCAT\n", 4, "2 cells and the header says 3"),
    "too few rows": ("5x6\n" + rows(), 1, "4 rows"),
    "too few rows before words": ("3x3\nCAT\nDOG\n\nCOW\n", 1, "2 rows"),
    "too many rows": ("3x6\n" + rows(" "), 1, "more rows than the 3"),
    "too few words": ("4 6 5\n" + rows() + BANK, 1, "5 words"),
    "too few cases": ("2\n4 6\n" + rows() + "4\n" + BANK, 1, "2 cases and the file has 1"),
    "absurd size": ("200000x200000\nA B\n", 1, "limit"),
    "prose": ("\nDear reader, this is\nno puzzle at all.\n", 2, "no grid"),
    "a word in a cell": ("A,B,C,D,E\nA,B,C,LONG,E\nA,B,C,D,E\n", 2, "'LONG'"),
    "word list": (BANK, 1, "-w"),
    "a word in a row": ("A B C\nA LONG C\nA B C\nA B C\n", 2, "'LONG'"),
    "control character": ("ABC\nA\x1bC\n", 2, r"U\+001B"),
    "long word": (rows() + "\nPLUM\n" + "A" * 1001, 7, "1,000 letters"),
}
