"""The guesses that a user should hear of. {line} is the line in question."""

POINTER = "; fastsearch explain shows how the file was read"

_AS_ROWS = "give --layout grid"
_ONE_UNDER_OTHER = "if two grids stand side by side, put one below the other"
NOTES = {
    # Grids.
    "title": "{line} was passed over as a title; if it is a row, " + _AS_ROWS,
    "header": "this line was read as the size of the grid; if it is a row, " + _AS_ROWS,
    "number": "{line} was passed over, as it is neither the grid's size, rows first, nor a count "
    "of its words; if it is a row, " + _AS_ROWS,
    "row numbers": "the first column was read as row numbers; if it is part of the grid, "
    + _AS_ROWS,
    "column numbers": "this line was read as column numbers; if it is a row, " + _AS_ROWS,
    "words": "lines as long as the rows were read as words; if they are rows, remove the blank "
    "line above them or " + _AS_ROWS,
    "touching": "the grid was taken to be the {:,} lines of equal length from here on; if the "
    "lines next to them are rows too, correct their length and " + _AS_ROWS,
    "two grids": "a second puzzle was taken to start here; if these are more rows of the first, "
    "remove the blank line above them or " + _AS_ROWS,
    "side by side": "these rows were read as one grid, though a gap runs down them; "
    + _ONE_UNDER_OTHER,
    "one line": "one line of {:,} letters was read as a grid of {}x{}; "
    "--shape ROWSxCOLUMNS overrules",
    "shape": "--shape was not applied, as this grid is on several lines",
    "shaped": "the gaps and indents of these rows were read as holes; space the letters evenly if "
    "there are none",
    "rule": "this line was read as a row of holes; remove it if it is a rule",
    "empty row": "the empty row here was read as holes; if it parts the grid from a title or from "
    "another grid, type a heading in it",
    "star": "* was read as a letter; if it marks a hole, write . for it",
    "answers": "these lines were passed over, as they show another grid's answers",
    # Words.
    "side": "these lines were read as the words, though the grid holds few of them; if they are "
    "not, put Words: above the right ones",
    "heading": "{line} was passed over as a heading; if it is a word, put Words: directly above it",
    "footer": "{line} was passed over as a footer; if it holds words, move them into the bank",
    "remark": "{line} was passed over as a remark; if it holds words, move them into the bank",
    "kept": "{line} was kept as a word, though it is not in the grid and could be a heading or a "
    "footer; if it is one, remove it",
    "list above": "the list that starts {line} was passed over; if it holds words, move them into "
    "the bank or put Words: above it",
    "column": "only the first column of this list was read, as the grid holds no word of the "
    "others; if they hold words, move them into the first",
    "column kept": "the grid holds no word from the last column of this list; if that is notes, or "
    "a second puzzle, move it away",
    "count": "{} was passed over as a count, but the bank has {}; correct the one or the other",
    "shared": "all these words went to this puzzle, though some are in the one before, which has "
    "none; put each puzzle's words next to its grid",
    "key": "the lines from here on were passed over, as an answer key in an unknown form; the form "
    "that is read is CAT SE @ (3, 5)",
}
NOTE_BITS = {kind: 1 << bit for bit, kind in enumerate(NOTES)}
