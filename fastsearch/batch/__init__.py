"""Runs a job over files, a chunk at a time, on threads or on a Dask cluster."""
