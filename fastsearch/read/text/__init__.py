"""Bytes to text that the kernels can take."""
