"""Runs rules, and works with the history that they leave: undo, corrections, odds and recaps."""
