"""The plain game's importers.

`stat_blocks` has the labels of printed text, and makes a `Record` of each block.
`records`, `weapons` and `entries` say what a record's cells mean.
"""
