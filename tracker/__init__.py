"""A terminal combat tracker for tabletop game masters."""
