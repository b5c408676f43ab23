"""The players at their own terminals."""
