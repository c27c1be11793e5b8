"""Maps a task over chunks of input, on threads or on Dask, in order and with timings."""
