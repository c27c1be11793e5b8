"""Finds the faults of puzzles, a group at a time and with array operations."""
