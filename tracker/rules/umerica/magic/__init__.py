"""Spells, and what wizards and clerics pay for them."""
