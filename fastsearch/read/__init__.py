"""Files in, Puzzles out.

`walk` and `plan` cut the input into chunks, and `chunks` reads one. Clean text goes to a kernel
(`clean`). Everything else goes to `files`, which picks a reader by content: `records` for JSON,
`arrays`, `sheets`, or `layouts` for a page of text.
"""
