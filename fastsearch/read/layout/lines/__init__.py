"""What one line can be known to be, from its shape alone."""
