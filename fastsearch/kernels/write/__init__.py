"""Kernels that turn matches into rows and objects."""
