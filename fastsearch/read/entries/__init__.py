"""The one grammar for entries, wherever they stand.

`partings` tells how a line parts and where its clue is. `kernels.read.entries` then cuts a whole
list, and decides on its ordinals. `places` reads the lines of an answer key.
"""
