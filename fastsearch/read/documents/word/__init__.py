"""The text of a Word document, with its places."""
