"""What every game shares: dice, state, commands, turns and effects. It does no I/O."""
