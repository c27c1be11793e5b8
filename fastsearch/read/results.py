"""Tells fastsearch's own output from puzzles, by content, so that a walk can pass over it."""

import os
import re

_ENDS = 512
_START = re.compile(
    rb"""puzzle[\t,](word[\t,]row|fault[\t,]word)[\t,]
       | dictionary[\t,](word|puzzle)[\t,]matches[\t,]
       | \{"puzzle":"(?:[^"\\]|\\.)*+","(word|fault)":
       | \{"dictionary":"(?:[^"\\]|\\.)*+","(word|puzzle)":
       | \{\n\ \ "fastsearch":\ "
       | <!doctype\ html>\n<meta\ name="generator"\ content="fastsearch"
       | [\d,]+\ puzzles?,\ [\d,]+\ words?,\ \d+\ threads?,
       | PAR1\x15""",
    re.VERBOSE,
)
# The closing line of every text report.
_END = re.compile(rb"(^|\n)[\d,]+ (match|matches|faults?) in [\d,]+ puzzles?[^\n]*\r?\n\Z")


def is_result(data: bytes) -> bool:
    return bool(_START.match(data) or _END.search(data[-_ENDS:]))


def is_result_file(path: str) -> bool:
    """An empty file counts: a JSON Lines result with no rows is one."""
    with open(path, "rb") as file:
        start = file.read(16 * _ENDS)
        file.seek(max(0, os.fstat(file.fileno()).st_size - _ENDS))
        return not start or bool(_START.match(start) or _END.search(file.read()))
