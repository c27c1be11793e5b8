"""Lists and objects from their text, as JSON, Python or numpy writes them."""

import json
import re
from typing import Any

from ...model.errors import InputError

_NEXT_VALUE = r"\S"
# A string; what numpy puts round an array or a string; or a gap between two items.
_TOKEN = r"""(?x) ('(?:[^'\\]|\\.)*+' | "(?:[^"\\]|\\.)*+" | [\])]) (\s*+(?=['"\[({]|array))?
    | \b(?:array|list|np\.\w+)(?=\() | ,\s*+dtype=[^)]*+"""
_BARE_LIST = r"[\[{][^\W\d][\w ,.'-]*+[\]}]"  # as Spark and PostgreSQL write one


def parse_json(text: str, several: bool = False) -> Any:
    """With `several`, objects that follow one another, as jq prints them, are taken as a list."""
    try:
        if not (several and text.lstrip().startswith("{")):
            return json.loads(text)
        objects, at, following = [], 0, re.compile(_NEXT_VALUE)
        while start := following.search(text, at):
            value, at = json.JSONDecoder().raw_decode(text, start.start())
            objects.append(value)
        return objects
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno} ({error.msg}); correct it"
        raise InputError(cause, line=error.lineno) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a puzzle") from None
    except ValueError:
        raise InputError("the JSON holds a number too long to read; make it a string") from None


def unwritten(value: Any) -> Any:
    """The list or object that a value is the text of, or else the value itself."""
    if hasattr(value, "tolist"):
        return unwritten(value.tolist())
    if isinstance(value, tuple | list):
        return [each.tolist() if hasattr(each, "tolist") else each for each in value]
    if not isinstance(value, str) or not is_written(value):
        return value
    if re.fullmatch(_BARE_LIST, value):
        return [item.strip() for item in value[1:-1].split(",")]
    try:
        return parse_json(value)
    except InputError:
        from ast import literal_eval

    try:
        text = re.sub(_TOKEN, lambda token: (token[1] or "") + "," * bool(token[2]), value.strip())
        return literal_eval(text)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        raise InputError(
            f"{value[:30]!r} starts as a list, but is neither JSON nor Python; correct it"
        ) from None


def is_written(text: str) -> bool:
    return bool(
        re.fullmatch(_BARE_LIST, text)
        or re.match(
            r"""\s*+(?:[\[{]\s*+(?:['"\[{(]|[\]}]\s*+$|array|list|np\.)|\[\s*+\d++\s*+,|\(['"])""",
            text,
        )
    )
