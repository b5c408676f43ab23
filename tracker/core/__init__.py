"""What every rule system shares: dice, state, commands, events and turns. Pure, with no I/O."""
