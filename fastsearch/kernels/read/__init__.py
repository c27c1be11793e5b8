"""Kernels that cut text into lines, cells, entries and fields."""
