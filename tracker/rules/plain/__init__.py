"""The plain game: what D&D, Old-School Essentials, Cairn and their kin share.

Start at `system.py`. It uses the whole d20 kit, and is a good model for another game.
"""
