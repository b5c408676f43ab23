"""Layers that ask on the bottom lines and leave the fight in view."""
