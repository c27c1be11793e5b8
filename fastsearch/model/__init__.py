"""The glossary as types: directions, puzzles, matches, and the arrays that hold many."""
