"""Rows that only their neighbours show to be rows."""

import re

from .lines import ROW, RULE, TEXT, TOKEN, Line, Page, is_single, with_sides


def keep_blank_edges(text: str) -> str:
    """In word-search-generator's solutions, the key counts rows and columns that are blank."""
    if " @ (" not in text:
        return text
    text = re.sub(r"(?m)^[^,\n](?:,[^,\n])++$", lambda row: row[0].replace(" ", "."), text)
    return re.sub(r"(?m)^ (─+) \n((?:.*\n)+?)(?= \1 $)", _dotted, text, count=1)


def _dotted(framed: re.Match[str]) -> str:
    rows = [row.ljust(len(framed[1]) + 2) for row in framed[2].splitlines()]
    if any(row[::2].strip() for row in rows):
        return framed[0]
    return "\n" + "".join(" ".join(row[1::2].replace(" ", ".")) + "\n" for row in rows)


def keep_rows_of_holes(page: Page) -> None:
    """`###` and `- - -` are rules, unless they are as wide as a row next to them."""
    lines = page.lines
    dashed = any(
        "-" in line.cells
        for line in lines
        if line.kind in (ROW, TOKEN)
        and line.filled > 2
        and (line.kind == ROW or line.text.count("-") > 1)
    )
    for order in range(len(lines)), reversed(range(len(lines))):
        for at in order:
            line = lines[at]
            if line.kind != RULE or len(marks := set(line.cells) - {""}) != 1:
                continue
            alike = [n for n in (at - 1, at + 1) if _is_like(page, n, line)]
            if not alike or not marks <= set("#_-") or line.separator == "|":
                continue
            if marks == {"-"} and not dashed:
                rules = RULE in (page.kind_at(at - 2), page.kind_at(at + 2))
                if len(alike) < 2 or rules:
                    continue
                doubt = "this line was read as a row of holes; if it is a rule, remove it"
                page.note("rule", at, doubt)
            lines[at] = line._replace(kind=lines[alike[0]].kind)


def _is_like(page: Page, at: int, rule: Line) -> bool:
    if page.kind_at(at) not in (ROW, TOKEN):
        return False
    row = page.lines[at]
    if row.text.isalpha() and row.text.istitle():
        return False  # It is a title, and this its underline.
    return row.separator == rule.separator and len(row.cells) == len(rule.cells)


def join_tips(page: Page) -> None:
    """The tip of a shaped grid has too few letters to be told by itself from the words beside."""
    lines = page.lines
    for at, line in enumerate(lines):
        if line.kind == ROW and (line.right or line.left or line.separator != " "):
            for step in -1, 1:
                near = at + step
                while page.kind_at(near) == TEXT and (tip := _tip(lines[near], line)):
                    lines[near] = tip
                    near += step


def _tip(line: Line, row: Line) -> Line | None:
    if row.separator == " ":
        tip = with_sides(line.raw, 1)
        return tip if tip and bool(tip.left) == bool(row.left) else None
    inside = [n for n, cell in enumerate(row.cells) if cell and is_single(cell)]
    if line.separator != row.separator or isinstance(row.cells, str) or not inside:
        return None
    cells = [cell for cell in line.cells[max(inside[0] - 1, 0) : inside[-1] + 2] if cell]
    return (
        line._replace(kind=ROW)
        if cells and all(map(is_single, cells)) and "".join(cells).isalpha()
        else None
    )
