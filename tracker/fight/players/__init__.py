"""What the players may know: who is seen, under which label, and what is said."""
