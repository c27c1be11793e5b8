"""Bytes in, Puzzles out.

`named` plans the input, and `chunks` reads one chunk of it. That gives each file to the module that
`formats` names for it, and then to `paired` for its word list. `lists` reads word lists.
"""
