"""The command language: lines to commands and back, completion and help.

`words` splits a line, `names` finds combatants, and `parser` makes the `Command`.
`corrections` reads `amend`, `void`, `insert` and `burn`.
"""
