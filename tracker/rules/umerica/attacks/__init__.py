"""An attack, and the rules of weapons that take part in one."""
