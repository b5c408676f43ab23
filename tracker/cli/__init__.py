"""The command line. Start at `arguments.py`, which declares every sub-command."""
