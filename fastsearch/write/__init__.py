"""Results out: a Sink for each output format, and the files that they go to."""
