"""Puzzles and results as pictures: for a terminal, a web page or a chart.

Text from files is never trusted. It goes through `escapes.visible` before it is shown.
"""
