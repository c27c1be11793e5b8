"""Kernels that find and count matches."""
