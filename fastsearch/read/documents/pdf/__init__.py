"""The text of a PDF, with its places."""
