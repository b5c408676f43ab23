"""Five by Five, with Jeff Moore's alternate weapon, armor and damage rules.

Start at `system.py`. The ranks are in `ranks.py`, and the game's one kind of roll is in
`roll.py`.
"""
