"""Makes Match objects from arrays, through Python's stable C interface.

For one grid and a large list, Python takes several times as long to make the objects as the scan
takes to find them. This is the one kernel that touches objects, so it keeps the GIL.
"""

import ctypes
from functools import cache
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np

from ...aot import call_c, helper, kernel_with_gil
from ...model.arrays import I64
from ...model.directions import DIRECTIONS
from ...model.matches import Match, Matches
from ..steps import steps_of

_TP_MEMBERS = 72  # The number by which PyType_GetSlot knows a type's table of slots.
_DIRECTION_LIST = list(DIRECTIONS)
ALLOCATE, GET_ITEM, SET_ITEM, SET_SLOT, NEW_INT, RELEASE = range(6)
_FUNCTIONS = (
    "PyType_GenericAlloc", "PyList_GetItem", "PyList_SetItem", "PyMember_SetOne",
    "PyLong_FromLongLong", "Py_DecRef",
)  # fmt: skip


class Addresses(NamedTuple):
    functions: I64
    slots: I64  # the PyMemberDef of each field of Match, in order
    match_class: int
    directions: int


class _MemberDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p), ("type", ctypes.c_int), ("offset", ctypes.c_ssize_t),
        ("flags", ctypes.c_int), ("doc", ctypes.c_char_p),
    )  # fmt: skip


def match_objects(matches: Matches, words: list[str]) -> list[Match]:
    """For matches that do not wrap. `words` has the word of each."""
    objects: list = [None] * len(matches)
    fill_matches(matches, id(words), id(objects), _addresses())
    return objects


@cache
def _addresses() -> Addresses:
    signature = ctypes.PYFUNCTYPE(ctypes.POINTER(_MemberDef), ctypes.py_object, ctypes.c_int)
    table = signature(("PyType_GetSlot", ctypes.pythonapi))(Match, _TP_MEMBERS)
    members = takewhile(lambda member: member.name, map(table.__getitem__, count()))
    slots = {member.name.decode(): ctypes.addressof(member) for member in members}
    functions = [ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value for name in _FUNCTIONS]
    fields = [slots[name] for name in Match.__match_args__]
    return Addresses(np.array(functions), np.array(fields), id(Match), id(_DIRECTION_LIST))


@kernel_with_gil
def fill_matches(matches: Matches, words: int, objects: int, c: Addresses) -> int:
    """`words` and `objects` are lists. If a call fails it stops, and Python raises that error."""
    for i in range(len(matches.row)):
        match = call_c(c.functions[ALLOCATE], c.match_class, 0, 0)
        word = call_c(c.functions[GET_ITEM], words, i, 0)
        direction = call_c(c.functions[GET_ITEM], c.directions, matches.direction_index[i], 0)
        if not (match and word and direction):
            return 0
        call_c(c.functions[SET_ITEM], objects, i, match)  # The list now owns it.
        call_c(c.functions[SET_SLOT], match, c.slots[0], word)
        call_c(c.functions[SET_SLOT], match, c.slots[3], direction)
        row, col, last = matches.row[i], matches.col[i], matches.length[i] - 1
        down, across = steps_of(matches.direction_index[i])
        filled = set_number(c, match, 1, row) and set_number(c, match, 4, row + down * last)
        if not (
            filled and set_number(c, match, 2, col) and set_number(c, match, 5, col + across * last)
        ):
            return 0
    return 0


@helper
def set_number(c: Addresses, match: int, field: int, value: int) -> bool:
    number = call_c(c.functions[NEW_INT], value, 0, 0)
    if number:
        call_c(c.functions[SET_SLOT], match, c.slots[field], number)
        call_c(c.functions[RELEASE], number, 0, 0)
    return number != 0
