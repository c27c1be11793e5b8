"""The questions that the rules may ask of a page, and the tape on which they are written."""
