"""What a player may do. A fight with no players never loads it."""
