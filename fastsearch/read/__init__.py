"""Bytes in, Puzzles out.

`chunks` reads one chunk of the plan. It offers plain text to the compiled path of `layout`, and
each other file to the module that `formats` names for it. `words` reads word lists.
"""
