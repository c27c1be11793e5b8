"""Bytes in, Puzzles out.

`chunks` reads one chunk of the plan. It gives text to `layout`, and each other file to the module
that `formats` names for it. `words` reads word lists.
"""
