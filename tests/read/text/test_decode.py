"""Bytes to text."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastsearch
from fastsearch.model.log import Log
from fastsearch.read.text.decode import decode
from support import lines_of, write


def test_encodings():
    write("w.txt", "AÑO\nXXX\n".encode("cp1252"))
    with pytest.warns(UserWarning, match="--encoding"):
        assert lines_of(fastsearch.load_puzzle("w.txt")) == ["AÑO", "XXX"]
    write("r.txt", "КОТ\nДОМ\n".encode("cp1251"))
    assert lines_of(fastsearch.load_puzzle("r.txt", encoding="cp1251")) == ["КОТ", "ДОМ"]
    with pytest.raises(fastsearch.InputError, match=r"r\.txt:1: .*not utf-8"):
        fastsearch.load_puzzle("r.txt", encoding="utf-8")


@given(
    st.text("AÉÑß ,\n’“Ã©Â£", min_size=1, max_size=12)
    | st.text("ΦΩКТ上中שם \n", min_size=1, max_size=12),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "utf-16-be", "cp1252"]),
)
def test_short_text_comes_back(text, codec):
    data = codecs.BOM_UTF16_BE * (codec == "utf-16-be") + text.encode(codec, "replace")
    is_utf8 = data.decode(errors="ignore").encode() == data
    expected = data.decode("utf-8" if is_utf8 else codec).removeprefix("\ufeff")
    assert decode(data, "p", None, log := Log()) == expected
    assert bool(log.notes) == (codec == "cp1252" and not is_utf8)


@pytest.mark.parametrize(
    "data",
    [
        "上上\r\nĊĊ\r\n".encode("utf-16") + b"\0\xd8A\0",
        "上上\nĊĊ\n".encode("utf-32") + b"\xff" * 4,
        "ÉÉ\rAA\r".encode("utf-8-sig") + b"\xe9A",
        "ÉÉ\nAA\n".encode() + b"\x81A",
    ],
)
def test_damage_is_placed_on_its_line(data):
    with pytest.raises(fastsearch.InputError, match=r"p\.txt:3: this is not"):
        fastsearch.load_puzzle(write("p.txt", data))
