"""The compiled core: bare loops over flat arrays.

A kernel is a plain Python function that numba compiles. It neither allocates nor raises; its
caller passes every buffer, from a `new_...` function beside it that says why the size is enough.
Call one with `native.call`.
"""
