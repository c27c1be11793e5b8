"""One module for each thing that users ask for. None has a scan of its own."""
