"""Layers that take the middle of the screen."""
