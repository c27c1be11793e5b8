"""Words and grids in, matches and solutions out. No files are read or written here."""
