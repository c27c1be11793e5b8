"""Makes puzzles: chooses words, lays them in a grid, and fills the rest."""
