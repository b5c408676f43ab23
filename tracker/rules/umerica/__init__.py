"""Umerica: piecemeal armor on top of Dungeon Crawl Classics (DCC) combat.

Start at `system.py`, which hands the game to the rest of the program. The numbers are
in `sheet.py` and `items.py`. An attack runs from `attack.py` through `blow.py` to
`armor.py` and `health.py`. Each command is declared beside its rule.
"""
