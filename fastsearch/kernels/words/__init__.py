"""Kernels that spell a list in codes, and build its automaton."""
