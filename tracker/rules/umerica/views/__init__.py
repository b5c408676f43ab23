"""An Umerica sheet as the screen shows it."""
