"""Letters: what one is, which ones are alike, and the small codes that engines match."""
