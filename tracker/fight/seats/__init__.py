"""A player's use of a fight: what a seat may do, and what it is told."""
