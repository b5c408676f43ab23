"""What any game's importers need to read text that was printed, typed or pasted.

text, page           tidy it into rows
blocks, names        find stat blocks by a game's labels; `typed_sheets` finds sheets
data                 finds creatures in parsed JSON or YAML
record, rows         hold one combatant's labelled values, and have a game read them
numbers, hit_points, attacks, damage, abilities      read one kind of value each
reading              gathers the combatant, with the report of what was guessed
"""
