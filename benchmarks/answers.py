"""Boils result files down, so that every timing can check its answer."""

import zlib

import numpy as np
from pyarrow import csv, json, parquet


def unordered(path):
    """The same for two text files with the same lines in any order."""
    with open(path, "rb") as file:
        return path.stat().st_size, sum(map(zlib.crc32, file))


def read_table(path):
    if path.suffix in (".tsv", ".csv"):
        delimiter = "\t" if path.suffix == ".tsv" else ","
        return csv.read_csv(path, parse_options=csv.ParseOptions(delimiter=delimiter))
    return json.read_json(path) if path.suffix == ".jsonl" else parquet.read_table(path)


def places(path):
    """The same for the same matches in the same order, whatever their format, names and script."""
    table = read_table(path)
    columns = (
        table[name].to_numpy().astype(np.int32) for name in ("row", "col", "end_row", "end_col")
    )
    return len(table), [zlib.crc32(column) for column in columns]
