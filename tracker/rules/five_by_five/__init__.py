"""Five by Five, with Jeff Moore's alternate weapon, armor and damage rules."""
