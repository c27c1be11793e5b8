"""What a line can be known to be from its shape alone. A line has any number of these flags."""

_BITS = (1 << bit for bit in range(62))

# Gaps, which hold nothing.
BLANK = next(_BITS)
EMPTY = next(_BITS)  # separators alone: blank, or a row of holes
RULE = next(_BITS)  # +---+ and the like
GAPS = BLANK | EMPTY | RULE

# Every other line is one of these.
ROW = next(_BITS)  # parted cells
TOKEN = next(_BITS)  # no gap in it: a word, or a packed row
TEXT = next(_BITS)
FILLED = ROW | TOKEN | TEXT

# How it could be part of a grid.
TIP = next(_BITS)  # one cell, as at the tip of a shaped grid
SIDED_TIP = next(_BITS)  # the same, with text beside it
PACKED = next(_BITS)  # It is or holds a token that could be a packed row.
UNSPACED = next(_BITS)  # letters in one case and holes, some of which may be blank
DASHES = next(_BITS)  # a rule that could be a row of holes
LEFT = next(_BITS)  # Text stands before its cells,
RIGHT = next(_BITS)  # or after them,
SECOND_ROW = next(_BITS)  # and that text holds a row too.
GROUPED = next(_BITS)  # Bars group its spaced cells.
LABELLED = next(_BITS)  # It starts with a number that can be no cell.
OPENED = next(_BITS)  # It starts with the sign that it ends with.
CLOSED = next(_BITS)  # It ends with a sign that may only mark the end of a row.
DAMAGED = next(_BITS)  # text that is mostly single letters
NUMBERS = next(_BITS)  # a few numbers and nothing else
SIZE = next(_BITS)  # 5x7
INDENTED = next(_BITS)  # so far that it may stand beside a grid
SPACED_OUT = next(_BITS)  # A blank line follows it.

# The rest tell of its text. In a row, that is the text beside the cells.
WORDED = next(_BITS)  # It has some.
CAPITALS = next(_BITS)
SMALL = next(_BITS)
MIXED = next(_BITS)
CASES = CAPITALS, SMALL, MIXED
BULLETED = next(_BITS)
ORDINAL = next(_BITS)  # Its bullet is, or may be, a number or a letter.
LISTED = next(_BITS)  # several entries
CELLED = next(_BITS)  # in cells, so that a comma may be part of an entry
COMMA_CELLS = next(_BITS)  # and most of those cells hold commas
THREE_WORDS = next(_BITS)  # or more, parted by single spaces
FOUR_WORDS = next(_BITS)
STOPPED = next(_BITS)  # words that end as a sentence does
CLUED = next(_BITS)  # cat: it purrs
BRACKETED = next(_BITS)  # The clue, or else the word, is in brackets.
PLACED = next(_BITS)  # cat (3, 5)
NUMBERED = next(_BITS)  # 12 cat
COUNTED = next(_BITS)  # cat 12
JOINED = next(_BITS)  # cat, dog and hen
LED = next(_BITS)  # a label, and then entries
KEYED = next(_BITS)  # CAT SE @ (3, 5)

# Lines that are never entries.
COLON = next(_BITS)  # It ends in one.
ASIDE = next(_BITS)  # a page number, a copyright line, a blank for a name, a comment
NEVER_WORDS = COLON | ASIDE

# Cues: wording that makes a label or a footer of a line, unless its place makes it an entry.
BANK_LABEL = next(_BITS)
GRID_LABEL = next(_BITS)
KEY_LABEL = next(_BITS)
HEADING = next(_BITS)  # Puzzle 2
FOOTER = next(_BITS)  # Good luck!, or a fact such as Level: 3
MARKER = next(_BITS)  # END
WRAP = next(_BITS)
PROSE = next(_BITS)
CUES = BANK_LABEL | GRID_LABEL | KEY_LABEL | HEADING | FOOTER | MARKER | WRAP | PROSE

# Labels with text after them.
BANK_LINE = next(_BITS)  # Words: cat, dog
TITLE_LINE = next(_BITS)  # Title: Our pets
