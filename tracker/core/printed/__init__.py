"""What any game's importers need to read text that was printed, typed or pasted.

`text` tidies it, `numbers` reads its dice and bonuses, `reading` gathers one
combatant with the report of what was guessed, and `record` reads labelled values,
such as a spreadsheet's row.
"""
