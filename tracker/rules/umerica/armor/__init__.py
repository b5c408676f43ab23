"""Piecemeal armor: its numbers, how it soaks and breaks, and putting it on."""
