"""Results out: a module for each format, and the files that they go to.

Text from files is never trusted. Each format keeps it text in its own way.
"""

ROW_FORMATS = ("tsv", "csv", "jsonl", "parquet")
