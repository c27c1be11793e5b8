"""Word lists as engines need them: folded, cleared of repeats, and spelled in small codes."""
