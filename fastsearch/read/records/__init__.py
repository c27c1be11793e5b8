"""Records: a JSON object, a row of a table, or a line that is a board. One reader serves them all.

`json`, `csv`, `arrow` and `lines` each offer their `source` of Records to `reader`. That has
`values` read the plain grids and words a column at a time, and `fields` and `keys` all the others
one by one. `tables` tells a table from a page, and `roles` says which field is which.
"""
