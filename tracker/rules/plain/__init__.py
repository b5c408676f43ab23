"""The plain game: what D&D, Old-School Essentials, Cairn and their kin share.

Start at `system.py`. This is the smallest game, and a good model for another.
"""
