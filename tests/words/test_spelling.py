"""What is ignored when a word is compared with cells."""

import pytest

import fastsearch
from support import ENGINES

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "cells, word, is_found",
    [
        (["ந", "ன்", "றி"], "நன்றி!", True),
        (["அ", "ன்", "பு", "ம்"], "அன்பும்?!", True),
        (list("하나"), "\u1112\u1161!\u1102\u1161", False),
        (list("하나"), "\u1112\u1161\u1102\u1161!", True),
        (list("\ufe91\ufef4\ufe96"), "بيت", True),
        (list("SEALION"), "sea lion [3, 4]!", True),
        (list("CAT"), "(cat)", False),
        (list("CAT"), "c(x)at", False),
        (list("IJS"), "\u0133s", True),
        (list("\u0132S"), "ijs", True),
        (list("FIN"), "\ufb01n", True),
    ],
)
def test_spellings(engine, cells, word, is_found):
    found = fastsearch.solve([cells], [word], directions="E", engine=engine).found
    assert found == [word] * is_found
    assert not fastsearch.solve([cells], [word], exact=True).found
