"""Runs rules, and works with their history: undo, corrections, odds, simulation."""
